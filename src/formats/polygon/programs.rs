//! The checker, the interactor and the validators.

use super::sources::{is_python_2, source_path};
use super::testset;
use super::xml::{Element, FILE, LONGEST_QUOTE};
use crate::base::encoding::Decoder;
use crate::base::error::Result;
use crate::base::text::clipped;
use crate::build::{LARGEST_SOURCE, Source};
use crate::compare::Standard;
use crate::formats::errors::would_misjudge;
use crate::language::Languages;
use crate::problem::{InputValidator, JuryProgram, Problem, Protocol};
use regex_lite::Regex;
use std::path::Path;
use std::sync::LazyLock;

/// Python that counts its arguments, or unpacks them all into names.
static COUNTS_ARGUMENTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"len\((sys\.)?argv|argv\[1:\]|(?m:=\s*(sys\.)?argv\s*$)|argparse")
        .expect("the pattern is valid")
});

/// The cases must have been read.
pub fn read(problem: &mut Problem, package: Element<'_>) -> Result<()> {
    if let Some(checker) = package.first("assets/checker") {
        match checker.get("name").and_then(Standard::named) {
            Some(standard) => problem.use_standard_checker(standard),
            None => problem.plan.jury.checker = jury_program(problem, checker, "checker")?,
        }
    } else {
        refuse(problem, "a package without a checker");
    }
    if let Some(interactor) = package.first("assets/interactor") {
        problem.plan.jury.interactor = jury_program(problem, interactor, "interactor")?;
        // The files are the interactor's, and the submission talks through its standard streams.
        problem.plan.rules.input_file = None;
        problem.plan.rules.output_file = None;
    }
    for path in ["assets/validators/validator", "assets/validator"] {
        for validator in package.all(path) {
            read_validator(problem, validator)?;
        }
    }
    Ok(())
}

/// Has the checker called with `--group NAME`, unless it would mistake that for a file.
pub fn tell_checker_of_groups(problem: &mut Problem, set: Element<'_>) {
    let Some(JuryProgram {
        program: Source::Path(path),
        ..
    }) = &problem.plan.jury.checker
    else {
        return;
    };
    let text_of = |path: &Path| {
        Decoder::default()
            .read(path, LARGEST_SOURCE)
            .unwrap_or_default()
    };
    let takes_flags = match Languages::builtin()
        .of_file(path)
        .map(|language| language.id.as_str())
    {
        // Older versions of testlib take a fourth argument for the report's file.
        Some("cpp") => text_of(&path.with_file_name("testlib.h")).contains("checker.setGroup"),
        Some("python") => !COUNTS_ARGUMENTS.is_match(&text_of(path)),
        _ => false,
    };
    if takes_flags {
        for (case, test) in problem.plan.cases.iter_mut().zip(set.all("tests/test")) {
            case.rules.checker_group = test.get("group").map(str::to_owned);
        }
    }
}

fn read_validator(problem: &mut Problem, validator: Element<'_>) -> Result<()> {
    match source_path(validator)? {
        Some(path) if path.is_file() && !is_python_2(validator) => {
            let protocol = Protocol::Testlib;
            problem.validators.push(InputValidator { path, protocol });
            let invalid_inputs = testset::invalid_inputs(validator)?;
            problem.invalid_inputs.extend(invalid_inputs);
        }
        _ => {
            let note = "a validator is not run, as its source is missing or in Python 2";
            problem.notes.push(note.to_owned());
        }
    }
    Ok(())
}

/// `None` if the program cannot be run, and then the problem gets a refusal.
fn jury_program(
    problem: &mut Problem,
    program: Element<'_>,
    role: &str,
) -> Result<Option<JuryProgram>> {
    let source = source_path(program)?.filter(|path| path.is_file());
    let obstacle = match (source, program.get("type")) {
        (None, _) => "has no source in the package".to_owned(),
        (_, Some(kind)) if kind != "testlib" => {
            format!("is of the type `{}`", clipped(kind, LONGEST_QUOTE))
        }
        _ if is_python_2(program) => "is in Python 2".to_owned(),
        (Some(path), _) => {
            return Ok(Some(JuryProgram {
                program: Source::Path(path),
                protocol: Some(Protocol::Testlib),
            }));
        }
    };
    refuse(problem, &format!("a problem whose {role} {obstacle}"));
    Ok(None)
}

fn refuse(problem: &mut Problem, what: &str) {
    problem.refusal = Some(would_misjudge(&problem.root.join(FILE), what));
}
