//! Precompiles `bits/stdc++.h`, which takes most of a typical C++ build.

use super::compilation::{Compilation, Library};
use super::host_libraries;
use crate::base::error::Result;
use crate::build::build_sandbox::{BuildOutcome, OUTPUT_FOLDER};
use crate::build::files::FileMap;
use crate::language::{Template, Values};
use std::path::Path;
use std::sync::Mutex;

/// Precompiling costs about as much as two or three plain builds, so it waits until this many have
/// shown that more are coming.
const BUILDS_BEFORE_PRECOMPILING: u8 = 2;
/// Precompiling gets this many times the build time limit.
const TIME_FACTOR: u32 = 4;

/// Held by the thread that is precompiling.
static PRECOMPILING: Mutex<()> = Mutex::new(());

/// The language's precompiled header, if it would help a build with `base_flags`. It is made here if
/// it is due.
pub fn library(compilation: &Compilation<'_>, base_flags: &Template) -> Result<Option<Library>> {
    let Some(header) = &compilation.language.precompiled_header else {
        return Ok(None);
    };
    if !can_use(compilation, header) {
        return Ok(None);
    }
    let cache = compilation.context.cache;
    let mut digester = compilation.settings_key("precompiled header 3");
    // A library of the user's may bring its own version of the header.
    let libraries = host_libraries::of_configured_paths(compilation.language);
    let key = digester
        .field(header)
        .value(&libraries)
        .value(base_flags)
        .finish();
    let earlier_builds = match cache.read_fact(key).as_deref() {
        Some(&[count]) => count,
        _ => 0,
    };
    if earlier_builds < BUILDS_BEFORE_PRECOMPILING {
        if !compilation.precompiles_now {
            cache.write_fact(key, &[earlier_builds + 1]);
            return Ok(None);
        }
        cache.write_fact(key, &[BUILDS_BEFORE_PRECOMPILING]);
    }
    // While another thread precompiles, a plain build is better than an idle core.
    let guard = PRECOMPILING.try_lock();
    if guard.is_err() && cache.get("libraries", key).is_none() {
        return Ok(None);
    }
    let fill = |folder: &Path| precompile(compilation, base_flags, header, folder);
    let entry = cache.get_or_create("libraries", key, fill)?;
    let flags = vec![format!("-I{}", entry.path.display())];
    Ok(Some(Library { entry, flags }))
}

/// Whether the main source includes `header`, and would build the same with a precompiled one.
fn can_use(compilation: &Compilation<'_>, header: &str) -> bool {
    let sources = &compilation.sources;
    let main_source = String::from_utf8_lossy(&sources.files[&sources.main]);
    let Some((before_include, _)) = main_source.split_once(header) else {
        return false;
    };
    // Code compiled beforehand would miss the optimisations of an earlier `#pragma GCC` or
    // `_Pragma`, so that the program's speed would depend on the state of the cache.
    let is_gcc_pragma = |line: &str| line.contains("ragma") && line.contains("GCC");
    // A copy of the header beside the source comes first, and may differ.
    let has_own_copy = sources.files.keys().any(|name| name.ends_with(header));
    // Only GCC finds a precompiled header on the include path by itself.
    let is_clang = compilation.toolchain.version.contains("clang");
    !before_include.lines().any(is_gcc_pragma) && !has_own_copy && !is_clang
}

/// Writes `HEADER.gch` into `entry_folder`. If the compiler fails, the folder stays empty, and
/// builds read the header as usual.
fn precompile(
    compilation: &Compilation<'_>,
    base_flags: &Template,
    header: &str,
    entry_folder: &Path,
) -> Result<()> {
    let language = compilation.language;
    compilation
        .context
        .status(&format!("precompiling {header}, once"));
    let include = format!("#include <{header}>\n");
    let files = FileMap::from([("all.h".to_owned(), include.into_bytes())]);
    let mut sandbox = compilation.start_sandbox(&files, None, TIME_FACTOR)?;

    let mut words = vec!["{tool}".to_owned()];
    words.extend(compilation.flags(base_flags));
    words.extend(["-x", "c++-header", "all.h", "-o", "out/all.gch"].map(String::from));
    let command = Template::from_words(words);
    let outcome = sandbox.run(&command, &language.build_env, &Values::default())?;
    if let BuildOutcome::Succeeded(_) = outcome {
        let destination = entry_folder.join(format!("{header}.gch"));
        for file in sandbox.list_files(OUTPUT_FOLDER) {
            sandbox.copy_out(OUTPUT_FOLDER, &file, &destination)?;
        }
    }
    Ok(())
}
