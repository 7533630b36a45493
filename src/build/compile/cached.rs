//! Takes a build through the cache, and makes sure that a compile error is not the toolchain's
//! fault.

use super::compilation::Compilation;
use super::{compiler, crates};
use crate::base::error::{Error, Result};
use crate::build::build_sandbox::BuildOutcome;
use crate::build::files::{write_file, write_files};
use crate::build::options::BuildOptions;
use crate::build::package::Package;
use crate::build::program::{Built, Program, restore_names};
use crate::build::sources::Sources;
use crate::context::Context;
use crate::language::Language;
use crate::store::cache::{Entry, Lookup};
use std::fs;
use std::path::Path;

/// The file that holds the compiler's output, in the cache entry of a build that failed.
const DIAGNOSTICS_FILE: &str = ".diagnostics";
/// The same in the entry of a debug build that succeeded, if the compiler warned of something.
const WARNINGS_FILE: &str = ".warnings";

/// Why something is built, which decides what its failure means.
#[derive(Clone, Copy)]
enum Purpose {
    /// Somebody's program. A failure is a compile error, provided that the smoke test builds.
    Program,
    /// The language's smoke test. A failure means that the toolchain is broken.
    SmokeTest,
}

/// Builds `sources`, or finds the result in the cache. The `options` that say how to find and read
/// sources play no part.
pub fn compile(
    context: &Context<'_>,
    language: &Language,
    sources: Sources,
    options: &BuildOptions<'_>,
    label: String,
) -> Result<Built> {
    let language = Package::language_for(options.package, language);
    let compilation = Compilation::new(context, &language, sources, options)?;
    build_through_cache(compilation, Purpose::Program, label)
}

/// Builds the language's smoke test, a trivial program that is known to be right, and fails if the
/// toolchain cannot. `None` if the language has none.
pub fn build_smoke_test(context: &Context<'_>, language: &Language) -> Result<Option<Program>> {
    if language.smoke_test.is_empty() {
        return Ok(None);
    }
    let compilation = Compilation::new(
        context,
        language,
        Sources::smoke_test(language),
        &BuildOptions::default(),
    )?;
    let label = format!("a sample {} program", language.name);
    match build_through_cache(compilation, Purpose::SmokeTest, label)? {
        Built::Program(program) => Ok(Some(*program)),
        Built::CompileError(diagnostics) => Err(broken_toolchain(language, &diagnostics)),
    }
}

fn build_through_cache(
    compilation: Compilation<'_>,
    purpose: Purpose,
    label: String,
) -> Result<Built> {
    let context = compilation.context;
    // The smoke test is built while a program's entry is locked, so it must be of another kind.
    let kind = match purpose {
        Purpose::Program => "builds",
        Purpose::SmokeTest => "samples",
    };
    let entry = match context.cache.look_up(kind, compilation.cache_key())? {
        Lookup::Hit(entry) => entry,
        Lookup::Miss(vacant) => {
            context.status(&format!("building {label}"));
            let folder = vacant.folder();
            match compiler::run(&compilation, folder)? {
                BuildOutcome::Succeeded(output) => {
                    write_files(folder, &compilation.sources.files)?;
                    if compilation.debug && output.to_lowercase().contains("warning") {
                        write_file(&folder.join(WARNINGS_FILE), output.as_bytes())?;
                    }
                }
                BuildOutcome::Failed(diagnostics) => {
                    check_toolchain(&compilation, purpose, &diagnostics)?;
                    write_file(&folder.join(DIAGNOSTICS_FILE), diagnostics.as_bytes())?;
                }
                BuildOutcome::ExceededLimit(message) => {
                    return Ok(compile_error(&compilation, &message));
                }
            }
            vacant.commit()?
        }
    };
    let diagnostics = fs::read_to_string(entry.path.join(DIAGNOSTICS_FILE));
    entry.snapshot.require_unchanged()?;
    if let Ok(diagnostics) = diagnostics {
        return Ok(compile_error(&compilation, &diagnostics));
    }
    Ok(Built::from(into_program(compilation, entry, label)))
}

/// After `compilation` has failed with `diagnostics`, gives an error if the toolchain is to blame.
fn check_toolchain(
    compilation: &Compilation<'_>,
    purpose: Purpose,
    diagnostics: &str,
) -> Result<()> {
    match purpose {
        Purpose::Program => build_smoke_test(&compilation.context, compilation.language).map(drop),
        Purpose::SmokeTest => Err(broken_toolchain(compilation.language, diagnostics)),
    }
}

fn broken_toolchain(language: &Language, diagnostics: &str) -> Error {
    let name = &language.name;
    let cause = format!("the {name} toolchain cannot build even an empty program:\n{diagnostics}");
    Error::judge(cause).help(
        "check its installation and the configured flags, and that its files are readable by all users",
    )
}

/// The compiler's `diagnostics` as the author should see them.
fn compile_error(compilation: &Compilation<'_>, diagnostics: &str) -> Built {
    let names = compilation.sources.original_names();
    let mut message = restore_names(&names, diagnostics.trim_end());
    if crates::is_crate_missing(compilation.language, diagnostics) {
        message += "\n\n";
        message += crates::MISSING_CRATE_ADVICE;
    }
    Built::CompileError(message)
}

/// The program that a successful `compilation` has left in `entry`.
fn into_program(compilation: Compilation<'_>, entry: Entry, label: String) -> Program {
    let language = compilation.language;
    let sources = &compilation.sources;
    let mut values = compilation.values(&language.flags);
    // At run time it follows `{dir}/`, so it needs no guard against being read as an option.
    values.set("main", &sources.main);
    let mut env = language.env.clone();
    let mut warnings: Option<String> = None;
    if compilation.debug {
        env.extend(language.debug_env.clone());
        warnings = fs::read_to_string(entry.path.join(WARNINGS_FILE)).ok();
    }
    if let Some(variable) = &language.include_env {
        for folder in &sources.include_folders {
            let path = Path::new("{dir}")
                .join(folder)
                .to_string_lossy()
                .into_owned();
            let list = env.entry(variable.clone());
            list.and_modify(|list| *list += &format!(":{path}"))
                .or_insert(path);
        }
    }
    Program {
        language: Some(language.clone()),
        values,
        env,
        may_fork: language.forks || sources.may_fork,
        original_names: sources.original_names(),
        warnings: warnings.map(|text| restore_names(&sources.original_names(), &text)),
        extra_files: sources.extra_names().cloned().collect(),
        has_data: sources.has_data,
        guessed_encoding: sources.guessed_encoding,
        ..Program::new(label, entry, compilation.toolchain, language.run.clone())
    }
}
