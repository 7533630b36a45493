//! Reads an attempt's source, and decides whose fault it is if that fails.

use super::intake::Attempt;
use crate::base::error::{Error, ErrorKind, Fault, Result};
use crate::base::files::real_path_or_given;
use crate::build::{BuildOptions, Built, Program, Source};
use crate::context::Context;
use crate::judge::{self, Prepared, share_machine};
use crate::problem::Problem;
use std::path::Path;

/// Builds an attempt on this machine.
pub fn build_attempt(
    context: &Context<'_>,
    problem: &Problem,
    attempt: &Attempt,
    precompiles_now: bool,
) -> Result<Prepared<Program>> {
    let _sharing = share_machine();
    read_attempt(attempt, problem, |source, options| {
        let options = &BuildOptions {
            precompiles_now,
            ..*options
        };

        Ok(
            match judge::build_submission(context, problem, source, options)? {
                // Identical programs share their results, which must not carry another's file name.
                Built::Program(program) => Prepared::Ready(program.without_original_names()),
                Built::CompileError(diagnostics) => Prepared::CompileError(diagnostics),
            },
        )
    })
}

/// Has `read` build or pack the attempt, with its author's other files in reach and nobody else's.
///
/// An error about the content of the author's own files, such as a source that is too large or a
/// mix of languages, becomes a compile error. Any other error is not the contestant's fault.
pub fn read_attempt<T>(
    attempt: &Attempt,
    problem: &Problem,
    read: impl FnOnce(&Source, &BuildOptions<'_>) -> Result<Prepared<T>>,
) -> Result<Prepared<T>> {
    let own_files = attempt.home.as_ref().unwrap_or(&attempt.path);
    let own_files = own_files
        .canonicalize()
        .unwrap_or_else(|_| attempt.path.clone());
    let options = BuildOptions {
        upload: Some(&own_files),
        language: attempt.facts.language.as_deref(),
        entry_point: attempt.facts.entry_point.as_deref(),
        ..BuildOptions::default()
    };
    read(&Source::Path(attempt.path.clone()), &options).or_else(|error| {
        let places = Places {
            attempt: &attempt.path,
            shown_attempt: Path::new(&attempt.display_path),
            own_files: &own_files,
            problem: &real_path_or_given(&problem.root),
        };
        match places.diagnostics_for(&error) {
            Some(diagnostics) => Ok(Prepared::CompileError(diagnostics)),
            None => Err(error),
        }
    })
}

/// The paths that tell whose file an error is about.
struct Places<'a> {
    /// The attempt's file or project folder, which may lie in the cache.
    attempt: &'a Path,
    /// What the reports call it.
    shown_attempt: &'a Path,
    /// The folder of all that its author handed in.
    own_files: &'a Path,
    /// The problem's folder, which may lie within the author's.
    problem: &'a Path,
}

impl Places<'_> {
    /// The error as the contestant should read it, if it is the contestant's fault.
    fn diagnostics_for(&self, error: &Error) -> Option<String> {
        let path = error.path.as_deref()?;
        if error.fault != Fault::Input
            || error.kind != ErrorKind::InvalidFile
            || path == self.problem
        {
            None
        } else if path.starts_with(self.attempt) {
            Some(
                error
                    .clone()
                    .relocated(self.attempt, self.shown_attempt)
                    .to_string(),
            )
        } else if path.starts_with(self.own_files) && path != self.own_files {
            Some(
                error
                    .clone()
                    .relocated(self.own_files, Path::new(""))
                    .to_string(),
            )
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::error::ResultExt;

    #[test]
    fn only_the_content_of_the_authors_own_files_is_the_authors_fault() {
        let places = Places {
            attempt: Path::new("/cache/kim/a.c"),
            shown_attempt: Path::new("class.zip/kim/a.c"),
            own_files: Path::new("/cache/kim"),
            problem: Path::new("/cache/kim/problem"),
        };
        let invalid = |path: &str| Error::in_file(Path::new(path), "too large");
        let unreadable = Err::<(), _>("denied").reading(places.attempt).unwrap_err();
        for (error, diagnostics) in [
            (
                invalid("/cache/kim/a.c"),
                Some("class.zip/kim/a.c: too large"),
            ),
            (invalid("/cache/kim/lib/b.h"), Some("lib/b.h: too large")),
            (invalid("/cache/kimball/a.c"), None),
            (invalid("/cache/kim/problem"), None),
            (invalid("/cache/kim/a.c").with_fault(Fault::Judge), None),
            (Error::input("/cache/kim/a.c: too large"), None),
            (unreadable, None),
        ] {
            assert_eq!(
                places.diagnostics_for(&error).as_deref(),
                diagnostics,
                "{error}"
            );
        }
    }
}
