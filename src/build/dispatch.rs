//! The ways into a build. Each looks at what kind of source it has, and hands it on.

use super::command::{check_problem_command, stage_command};
use super::compile::compile;
use super::options::BuildOptions;
use super::package::Package;
use super::prebuilt::stage_executable;
use super::program::{Built, Program};
use super::scripts;
use super::source::Source;
use super::sources::{self, Gathered};
use crate::base::error::{Error, Result};
use crate::context::Context;

/// Builds a program, or finds it in the cache.
///
/// Code that does not compile gives [`Built::CompileError`]. Files that cannot be given to a
/// compiler at all, being too large or a mix of languages, give an error of the kind `InvalidFile`
/// that has their path. No other error is the program's fault.
pub fn build(context: &Context<'_>, source: &Source, options: &BuildOptions<'_>) -> Result<Built> {
    let mut built = build_by_kind(context, source, options)?;
    if let Built::Program(program) = &mut built {
        let language = program.language.as_ref();
        if language.is_none_or(|language| language.define.is_empty()) {
            let of_package = options.package.and_then(|package| package.macros());
            for macros in of_package.into_iter().chain([options.macros]) {
                macros.apply_to_env(&mut program.env);
            }
        }
    }
    Ok(built)
}

fn build_by_kind(
    context: &Context<'_>,
    source: &Source,
    options: &BuildOptions<'_>,
) -> Result<Built> {
    let label = source.label();
    match source {
        #[cfg(feature = "cluster")]
        Source::Bundle(bundle) => bundle.build(context),
        Source::Command(text) => stage_command(context, text, options, label).map(Built::from),
        Source::ProblemCommand {
            text,
            settings_file,
        } => {
            check_problem_command(context, text, settings_file)?;
            stage_command(context, text, options, label).map(Built::from)
        }
        Source::Path(path) => match sources::gather(context, path, options)? {
            Gathered::Executable => stage_executable(context, path, label).map(Built::from),
            Gathered::Sources(language, sources) => {
                compile(context, language, *sources, options, label)
            }
        },
    }
}

/// Builds a helper that the user has named, for which a compile error is a judge error. `role` is
/// what that error calls it, such as "validator".
pub fn build_helper(context: &Context<'_>, role: &str, source: &Source) -> Result<Program> {
    build(context, source, &BuildOptions::default())?.or_judge_error(role, source)
}

/// Like [`build_helper`], for a package's own checker, validator or generator. It gets the
/// package's constants but not its included files, and may be a folder with `build` and `run`
/// scripts.
pub fn build_jury(
    context: &Context<'_>,
    role: &str,
    source: &Source,
    package: &Package,
) -> Result<Program> {
    let package = package.for_helpers();
    let options = BuildOptions::for_jury(Some(&package));
    let built = if let Source::Path(path) = source
        && let Some(folder) = scripts::folder_with_scripts(path)
    {
        let sources = scripts::gather(context, &folder, &options)?;
        scripts::build(context, &sources, source.label())?
    } else {
        build(context, source, &options)?
    };
    built.or_judge_error(role, source)
}

impl Built {
    /// The program, when the judge cannot do without it: a compile error becomes a judge error that
    /// names its `role`, such as "checker", and its `source`.
    pub fn or_judge_error(self, role: &str, source: &Source) -> Result<Program> {
        match self {
            Built::Program(program) => Ok(*program),
            Built::CompileError(diagnostics) => {
                let label = source.label();
                let cause = format!("the {role} {label} does not compile:\n{diagnostics}");
                Err(Error::judge(cause).help(format!("correct the {role}")))
            }
        }
    }
}
