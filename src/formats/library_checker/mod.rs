//! Library Checker's problems, whose data is generated from `info.toml`.

mod info;
mod statement;

pub use info::FILE;

use super::drivers::Drivers;
use super::errors::would_misjudge;
use super::folder::{entries, file_within};
use super::load_context::LoadContext;
use super::{list_limits, unused_keys};
use crate::base::data::Data;
use crate::base::error::{Error, Result, ResultExt};
use crate::base::text::clipped;
use crate::base::units;
use crate::base::verdict::Verdict;
use crate::build::{LARGEST_SOURCE, Source, imports};
use crate::language::Languages;
use crate::problem::{
    AnswerSource, Case, Expectation, GeneratedCase, InputValidator, JuryProgram, Problem, Protocol,
    Solution,
};
use info::{Failure, Info, ListedSolution};
use std::path::{Path, PathBuf};

const REFERENCE: &str = "sol/correct.cpp";

pub fn load(root: &Path, context: &LoadContext<'_>) -> Result<Problem> {
    let info = Info::read(root, &context.decoder)?;
    let mut problem = Problem::at(root);
    unused_keys::note(
        &mut problem,
        FILE,
        info.other_keys.keys().map(String::as_str),
        &["forum"],
    );
    problem
        .titles
        .extend(info.title.clone().map(|title| (String::new(), title)));
    let time_limit = units::seconds(info.timelimit)
        .map_err(|cause| invalid(root, format!("`timelimit`: {cause}")))?;
    problem.declare_time_limit(Some(time_limit));
    problem.checksums = Some(root.join("hash.json")).filter(|path| path.is_file());
    if root.join(statement::FILE).is_file() {
        for language in ["en", "ja"] {
            problem
                .statements
                .insert(language.to_owned(), root.join(statement::FILE));
        }
    }
    read_headers(&mut problem, &info)?;
    read_driver(&mut problem, context)?;
    read_jury(&mut problem, &info)?;
    read_cases(&mut problem, &info)?;
    read_solutions(&mut problem, &info)?;
    Ok(problem)
}

/// The statement in `language` as plain Markdown, if `file` is a `task.md` with this `source`.
pub fn expanded_statement(
    problem: &Problem,
    file: &Path,
    source: &str,
    language: &str,
) -> Result<Option<String>> {
    if !file.ends_with(statement::FILE) || !file.with_file_name(FILE).is_file() {
        return Ok(None);
    }
    let info = Info::read(&problem.root, &problem.decoder)?;
    Ok(Some(statement::expand(source, language, &info.params)))
}

fn invalid(root: &Path, cause: String) -> Error {
    Error::in_file(&root.join(FILE), cause).help("correct it")
}

/// The path of a file that `info.toml` names, which must be one of the problem's own.
fn listed_file(root: &Path, name: &str) -> Result<PathBuf> {
    file_within(root, name).ok_or_else(|| {
        let cause = format!("`{}` is not one of the problem's files", clipped(name, 120));
        invalid(root, cause)
    })
}

/// `params.h`, and the repository's `common/` folder with testlib and the random generator.
fn read_headers(problem: &mut Problem, info: &Info) -> Result<()> {
    let root = problem.root.canonicalize().reading(&problem.root)?;
    problem
        .package
        .virtual_files
        .insert(root.join("params.h"), info.params_header());
    // A problem lies in the folder of its category, which lies beside `common/`.
    let mut nearby = root.ancestors().take(3).map(|folder| folder.join("common"));
    match nearby.find(|folder| folder.join("random.h").is_file()) {
        Some(common) => problem.package.library_folders.push(common),
        None => {
            let note = "Library Checker's common/ folder is neither in the problem nor beside it, \
                        so its programs may not compile";
            problem.notes.push(note.to_owned());
        }
    }
    Ok(())
}

/// With a `grader/`, a C++ submission may be just the function that `grader.cpp` calls.
fn read_driver(problem: &mut Problem, context: &LoadContext<'_>) -> Result<()> {
    let cpp = Languages::builtin().named("cpp")?;
    let mut drivers = Drivers::default();
    for file in entries(&problem.root.join("grader"))? {
        if !file.path.is_file() {
            continue;
        }
        drivers.copy(cpp, &file.path)?;
        let source = context.decoder.read(&file.path, LARGEST_SOURCE)?;
        for name in imports::included_names(source.as_bytes()) {
            for common in &problem.package.library_folders {
                if !name.contains('/') && common.join(&name).is_file() {
                    drivers.copy(cpp, &common.join(&name))?;
                }
            }
        }
    }
    problem.package.driver_is_optional = true;
    drivers.install(problem, context)
}

fn read_jury(problem: &mut Problem, info: &Info) -> Result<()> {
    let root = problem.root.clone();
    let program = |stated: &Option<String>, usual: &str| match stated {
        Some(name) => listed_file(&root, name).map(Some),
        None => Ok(file_within(&root, usual)),
    };
    match program(&info.checker, "checker.cpp")? {
        Some(path) => {
            problem.plan.jury.checker = Some(JuryProgram {
                program: Source::Path(path),
                protocol: Some(Protocol::Testlib),
            })
        }
        None => {
            problem.refusal = Some(would_misjudge(
                &root.join(FILE),
                "a Library Checker problem without its checker.cpp",
            ))
        }
    }
    let validator = program(&info.verifier, "verifier.cpp")?;
    problem
        .validators
        .extend(validator.map(|path| InputValidator {
            path,
            protocol: Protocol::Testlib,
        }));
    Ok(())
}

/// Data that Library Checker's own script has left in `in/` and `out/` is used as it is.
fn read_cases(problem: &mut Problem, info: &Info) -> Result<()> {
    let root = problem.root.clone();
    let counts = info.tests.iter().map(|tests| tests.number);
    list_limits::check_cases(counts.fold(0, usize::saturating_add))
        .map_err(|cause| invalid(&root, cause))?;
    for tests in &info.tests {
        let stem = Path::new(&tests.name)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        for index in 0..tests.number {
            let name = format!("{stem}_{index:02}");
            let mut input = root.join(format!("in/{name}.in"));
            if tests.name.ends_with(".in") {
                input = listed_file(&root, &format!("gen/{name}.in"))?;
            } else if !input.is_file() {
                problem.recipe.inputs.push(GeneratedCase {
                    case: name.clone(),
                    generator: listed_file(&root, &format!("gen/{}", tests.name))?,
                    language: None,
                    arguments: vec![index.to_string()],
                    file: None,
                });
            }
            let answer = Some(root.join(format!("out/{name}.out"))).filter(|path| path.is_file());
            problem.plan.cases.push(Case {
                is_sample: stem == "example",
                ..Case::new(name, Data::File(input), answer.map(Data::File))
            });
        }
    }
    Ok(())
}

fn read_solutions(problem: &mut Problem, info: &Info) -> Result<()> {
    let accepted = vec![Expectation::new(&[Verdict::Accepted], &[])];
    let reference = Solution::new(
        REFERENCE.to_owned(),
        listed_file(&problem.root, REFERENCE)?,
        accepted,
    );
    problem.reference = Some(reference.path.clone());
    if problem.cases().iter().any(|case| case.answer.is_none()) {
        problem.recipe.answers = Some(AnswerSource::new(reference.clone(), &problem.plan));
    }
    problem.solutions.push(reference);
    for listed in &info.solutions {
        let name = format!("sol/{}", listed.name);
        if name != REFERENCE {
            let path = listed_file(&problem.root, &name)?;
            problem
                .solutions
                .push(Solution::new(name, path, vec![expectation(listed)]));
        }
    }
    Ok(())
}

fn expectation(listed: &ListedSolution) -> Expectation {
    let required = Vec::from_iter(listed.expect.map(|failure| match failure {
        Failure::WrongAnswer => Verdict::WrongAnswer,
        Failure::TimeLimit => Verdict::TimeLimit,
        Failure::RuntimeError => Verdict::RuntimeError,
    }));
    let mut permitted = vec![Verdict::Accepted];
    for (is_allowed, verdict) in [
        (listed.allow_wa, Verdict::WrongAnswer),
        (listed.allow_tle, Verdict::TimeLimit),
        (listed.allow_re, Verdict::RuntimeError),
    ] {
        if is_allowed || required.contains(&verdict) {
            permitted.push(verdict);
        }
    }
    Expectation::new(&permitted, &required)
}
