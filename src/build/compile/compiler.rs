//! Runs a language's `build` command, with whatever speeds it up, and retries it with other flags.

use super::compilation::Compilation;
use super::{cargo, crates, linker, precompiled};
use crate::base::error::{Error, Result};
use crate::build::build_sandbox::{BuildOutcome, OUTPUT_FOLDER};
use crate::build::sources::Sources;
use crate::language::{Imports, Template};
use crate::store::cache::Entry;
use std::path::Path;

/// The folder of the build's sandbox in which a compiler such as Go's keeps its own cache.
const COMPILER_CACHE_FOLDER: &str = "cache";
/// Compiling a standard library gets this many times the build time limit.
const STANDARD_LIBRARY_TIME_FACTOR: u32 = 10;
/// What GCC, Clang and rustc print when it is the link that failed.
const LINK_FAILURE_SIGNS: &[&str] = &[
    "collect2",
    "linker command failed",
    "linking with",
    "-fuse-ld",
    "static link",
];

/// Builds the sources, and copies the product to `out/` in `entry_folder`.
pub fn run(compilation: &Compilation<'_>, entry_folder: &Path) -> Result<BuildOutcome> {
    let language = compilation.language;
    let is_rust = language.imports == Some(Imports::Rust);
    if is_rust && compilation.sources.is_cargo_project() {
        return cargo::build_project(compilation, entry_folder);
    }
    if language.build.is_empty() {
        return Ok(BuildOutcome::Succeeded(String::new()));
    }
    let mut tries = Tries {
        compilation,
        entry_folder,
        exceeded: None,
    };
    match (tries.with_each_set_of_flags()?, tries.exceeded) {
        // The retry that was stopped might succeed another time, so this must not be cached.
        (BuildOutcome::Failed(diagnostics), Some(message)) => Ok(BuildOutcome::ExceededLimit(
            format!("{}\n\nin a further try, {message}", diagnostics.trim_end()),
        )),
        (outcome, _) => Ok(outcome),
    }
}

/// The tries at building one program.
struct Tries<'a> {
    compilation: &'a Compilation<'a>,
    entry_folder: &'a Path,
    /// The message of the latest try that a limit has stopped.
    exceeded: Option<String>,
}

impl Tries<'_> {
    /// Builds with the usual flags, and after a failure with each other set in turn.
    fn with_each_set_of_flags(&mut self) -> Result<BuildOutcome> {
        let language = self.compilation.language;
        let first = self.with_each_file_list(&language.flags)?;
        let BuildOutcome::Failed(mut diagnostics) = first else {
            return Ok(first);
        };
        if !language.newer_standard.is_empty() && !is_link_failure(&diagnostics) {
            let words = [language.flags.words(), language.newer_standard.words()].concat();
            match self.with_each_file_list(&Template::from_words(words))? {
                success @ BuildOutcome::Succeeded(_) => return Ok(success),
                BuildOutcome::Failed(newer) if gets_further(&newer, &diagnostics) => {
                    diagnostics = newer
                }
                _ => {}
            }
        }
        for flags in self.compilation.retry_flags() {
            let retry = self.with_each_file_list(&flags)?;
            if let BuildOutcome::Succeeded(_) = retry {
                return Ok(retry);
            }
        }
        Ok(BuildOutcome::Failed(diagnostics))
    }

    /// Builds the files that surely make up the program, and after a failure adds each set of extra
    /// files in turn. If all fail, the diagnostics are those for the likeliest choice.
    fn with_each_file_list(&mut self, base_flags: &Template) -> Result<BuildOutcome> {
        let compilation = self.compilation;
        let first = self.once(&[], base_flags)?;
        // In C, a further file can only supply what the linker misses.
        let may_lack_files = matches!(&first, BuildOutcome::Failed(output)
            if compilation.language.imports != Some(Imports::C) || is_link_failure(output));
        if !may_lack_files {
            return Ok(first);
        }
        let mut likelier: Option<BuildOutcome> = None;
        for extra in &compilation.sources.extras {
            let outcome = self.once(&extra.names, base_flags)?;
            if let BuildOutcome::Succeeded(_) = outcome {
                return Ok(outcome);
            }
            if extra.is_likely_needed {
                likelier.get_or_insert(outcome);
            }
        }
        Ok(likelier.unwrap_or(first))
    }

    fn once(&mut self, extra_files: &[String], base_flags: &Template) -> Result<BuildOutcome> {
        let sources = self.compilation.sources.with_extra(extra_files);
        let chosen = self.compilation.with_sources(sources);
        let outcome = build_with(&chosen, base_flags, self.entry_folder)?;
        if let BuildOutcome::ExceededLimit(message) = &outcome {
            self.exceeded = Some(message.clone());
        }
        Ok(outcome)
    }
}

/// One try in a sandbox of its own, whose product is copied out if it succeeds.
fn build_with(
    compilation: &Compilation<'_>,
    base_flags: &Template,
    entry_folder: &Path,
) -> Result<BuildOutcome> {
    let language = compilation.language;
    let library = if language.imports == Some(Imports::Rust) {
        crates::library(compilation)?
    } else {
        precompiled::library(compilation, base_flags)?
    };
    let mut sandbox = compilation.start_sandbox(&compilation.sources.files, library.as_ref(), 1)?;
    if language.has_compiler_cache {
        // Each build gets its own copy, because a shared cache could be poisoned.
        let warm_cache = warm_compiler_cache(compilation)?;
        sandbox.add_tree(COMPILER_CACHE_FOLDER, &warm_cache.path)?;
        warm_cache.snapshot.require_unchanged()?;
    }
    let mut flags = compilation.flags(base_flags);
    flags.extend(compilation.include_flags());
    flags.extend(library.iter().flat_map(|library| library.flags.clone()));
    let mut run = |link_flags: &[String]| {
        let mut values = compilation.values(base_flags);
        values.set_words("flags", [&flags, link_flags].concat());
        sandbox.run(&language.build, &language.build_env, &values)
    };

    // Only the ordinary link may reject a program. A static one also fails where the static C
    // library is missing, and where a global has the name of something in that library.
    let link_flags = linker::fastest_flags(compilation)?;
    let mut outcome = run(&link_flags)?;
    if let BuildOutcome::Failed(output) = &outcome
        && !link_flags.is_empty()
        && is_link_failure(output)
    {
        outcome = run(&[])?;
    }
    // A library that was damaged meanwhile would give a compile error.
    if let Some(library) = &library {
        library.entry.snapshot.require_unchanged()?;
    }
    if let BuildOutcome::Succeeded(_) = outcome {
        sandbox.copy_tree_out(OUTPUT_FOLDER, &entry_folder.join(OUTPUT_FOLDER))?;
    }
    Ok(outcome)
}

fn is_link_failure(output: &str) -> bool {
    // An indented line quotes the source.
    let mut lines = output.lines().filter(|line| !line.starts_with(' '));
    lines.any(|line| LINK_FAILURE_SIGNS.iter().any(|sign| line.contains(sign)))
}

/// Whether the `newer` standard's diagnostics have fewer errors in the source than the `usual` ones,
/// so that the program was written for it. A compiler that lacks the standard names no line.
fn gets_further(newer: &str, usual: &str) -> bool {
    let error_count = |output: &str| {
        let places = output
            .lines()
            .filter_map(|line| line.split_once(": error: "));
        places
            .filter(|(place, _)| {
                place.ends_with(|last: char| last.is_ascii_digit()) && place.contains(':')
            })
            .count()
    };
    is_link_failure(newer) || (1..error_count(usual)).contains(&error_count(newer))
}

/// The compiler's own cache as building the smoke test leaves it. Go compiles its standard library
/// into that cache, which would otherwise take seconds of every build.
fn warm_compiler_cache(compilation: &Compilation<'_>) -> Result<Entry> {
    let context = compilation.context;
    let language = compilation.language;
    let key = compilation.settings_key("tool cache 3").finish();
    context.cache.get_or_create("libraries", key, |folder| {
        context.status(&format!("preparing the {} library, once", language.name));
        let smoke_test = compilation.with_sources(Sources::smoke_test(language));
        let files = &smoke_test.sources.files;
        let mut sandbox = smoke_test.start_sandbox(files, None, STANDARD_LIBRARY_TIME_FACTOR)?;
        let values = smoke_test.values(&language.flags);
        let outcome = sandbox.run(&language.build, &language.build_env, &values)?;
        // With half a library, every later build would spend its own time on the rest.
        if let BuildOutcome::ExceededLimit(message) = outcome {
            let cause = format!("cannot prepare the {} library: {message}", language.name);
            return Err(Error::judge(cause.trim_end()).help("raise build_time_limit"));
        }
        sandbox.copy_tree_out(COMPILER_CACHE_FOLDER, folder)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newer_standards_errors_are_shown_only_if_they_are_fewer() {
        let typo = "a.cpp:9:1: error: expected ';'\n";
        let both = format!("a.cpp:3:5: error: no member named 'contains'\n{typo}");
        assert!(gets_further(typo, &both));
        assert!(!gets_further(typo, typo));
        let unknown = "g++-10: error: unrecognized command-line option '-std=gnu++2b'\n";
        assert!(!gets_further(unknown, &both));
    }
}
