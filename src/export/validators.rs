//! The exported validators. A program of another protocol is wrapped in scripts that speak the
//! ICPC's.
//!
//! An ICPC output validator is called with the input as `$1`, the answer as `$2` and a folder for
//! feedback as `$3`. Every ICPC validator exits with 42 to accept and with 43 to reject.

use super::files::Files;
use super::origin::Origin;
use super::refusal::refusal;
use super::scripts::{INPUT_VALIDATORS, OUTPUT_VALIDATOR, Scripts};
use super::sources::{self, copy_as_folder, copy_program, read_source};
use crate::base::error::{Error, Result};
use crate::base::files::short_path;
use crate::build::Source;
use crate::problem::{Jury, JuryProgram, Problem, Protocol};
use std::path::Path;

/// The exit codes that reject, as a shell's pattern. Any other but 0 is the jury's own fault.
const TESTLIB_REJECTIONS: &str = "1|2|4|8";
/// 1 to 125. From 126 up, a shell is saying that the program is missing or was killed.
const OJ_REJECTIONS: &str = "?|??|1[01]?|12[0-5]";
/// What testlib's and oj's programs are called with: the input, the output and the answer.
const FILE_ARGUMENTS: &str = "\"$1\" \"$3/output\" \"$2\"";
/// The calls with which a testlib program gives points.
const TESTLIB_POINTS_CALLS: &[&str] = &["quitp", "_pc(", "_points"];

/// Whether the exported package has an output validator, and does not use the default one.
pub fn has_output_validator(problem: &Problem, origin: &Origin) -> bool {
    problem.plan.jury.decides_verdicts() || standard_checker_source(problem, origin).is_some()
}

/// Makes one output validator of the problem's checker and interactor, if it has either.
pub fn write_output_validator(problem: &Problem, origin: &Origin, files: &mut Files) -> Result<()> {
    let Jury {
        checker,
        interactor,
        // `scoring` refuses the groups that use it.
        grader: _,
    } = &problem.plan.jury;
    let checker = checker
        .clone()
        .or_else(|| standard_checker_source(problem, origin));
    match (interactor, &checker) {
        (None, None) => return Ok(()),
        (Some(only), None) | (None, Some(only)) if only.protocol == Some(Protocol::Icpc) => {
            return copy_as_folder(OUTPUT_VALIDATOR, source_path(problem, only)?, files);
        }
        _ if problem.plan.rules.max_passes > 1 => {
            return Err(refusal(
                problem,
                "a multi-pass problem outside the ICPC protocol",
            ));
        }
        _ => {}
    }

    let mut scripts = Scripts::default();
    if let Some(interactor) = interactor {
        let start = add_jury_program(problem, "interactor", interactor, &mut scripts, files)?;
        if interactor.protocol != Some(Protocol::Testlib) || checker.is_none() {
            let what = "an interactor other than an ICPC one, or a testlib one with a checker,";
            return Err(refusal(problem, what));
        }
        scripts.run += &format!("{start} {FILE_ARGUMENTS} 2>> \"$3/judgemessage.txt\"\n");
        scripts.run += &exit_unless_accepted(TESTLIB_REJECTIONS);
        // Closing our ends lets the submission see that the dialogue is over.
        scripts.run += "exec < /dev/null > /dev/null\n";
    } else {
        scripts.run += "cat > \"$3/output\"\n";
    }
    if let Some(checker) = &checker {
        let start = add_jury_program(problem, "checker", checker, &mut scripts, files)?;
        if checker.protocol == Some(Protocol::Cms) {
            return Err(refusal(
                problem,
                "a CMS checker, which may give part of a case's points,",
            ));
        }
        let is_told_groups = problem
            .cases()
            .iter()
            .any(|case| case.rules.checker_group.is_some());
        let group_flag = if is_told_groups {
            " ${4+\"$4\" \"$5\"}"
        } else {
            ""
        };
        scripts.run +=
            &format!("{start} {FILE_ARGUMENTS}{group_flag} >> \"$3/judgemessage.txt\" 2>&1\n");
        scripts.run += &match checker.protocol {
            Some(Protocol::Testlib) => exit_unless_accepted(TESTLIB_REJECTIONS),
            Some(Protocol::Oj) => exit_unless_accepted(OJ_REJECTIONS),
            _ => return Err(refusal(problem, "an ICPC checker behind an interactor")),
        };
    }
    scripts.run += "exit 42\n";
    scripts.put_into(OUTPUT_VALIDATOR, files);
    Ok(())
}

pub fn write_input_validators(problem: &Problem, files: &mut Files) -> Result<()> {
    for validator in &problem.validators {
        if validator.protocol == Protocol::Icpc {
            copy_program(INPUT_VALIDATORS, &validator.path, files)?;
            continue;
        }
        let folder = sources::free_folder_for(&validator.path, INPUT_VALIDATORS, files);
        let mut scripts = Scripts::default();
        let start = add_source(
            problem,
            &folder,
            "validator",
            &validator.path,
            &mut scripts,
            files,
        )?;
        scripts.run = format!("{start} \"$@\" || exit 43\nexit 42\n");
        scripts.put_into(&folder, files);
    }
    Ok(())
}

/// Tribunal has testlib's standard checkers built in, but a Polygon package brings the source too.
fn standard_checker_source(problem: &Problem, origin: &Origin) -> Option<JuryProgram> {
    let path = problem.root.join("files/check.cpp");
    let is_the_checker = problem.default_comparison.standard.is_some()
        && origin.is_polygon()
        && !origin.overrides_judging();
    if !is_the_checker || !path.is_file() {
        return None;
    }
    Some(JuryProgram {
        program: Source::Path(path),
        protocol: Some(Protocol::Testlib),
    })
}

/// Refuses a program that is a command, or whose protocol is not known.
fn source_path<'a>(problem: &Problem, program: &'a JuryProgram) -> Result<&'a Path> {
    match &program.program {
        Source::Path(path) if program.protocol.is_some() => Ok(path),
        Source::Path(path) => {
            let cause = "its protocol is not stated, so it cannot be exported";
            Err(Error::in_file(path, cause)
                .help("set `protocol` in tribunal.yaml to icpc, testlib or oj"))
        }
        other => Err(refusal(
            problem,
            &format!("the command `{}`", other.label()),
        )),
    }
}

/// Adds a checker or an interactor to the output validator. Returns the command that starts it.
fn add_jury_program(
    problem: &Problem,
    role: &str,
    program: &JuryProgram,
    scripts: &mut Scripts,
    files: &mut Files,
) -> Result<String> {
    let path = source_path(problem, program)?;
    let start = add_source(problem, OUTPUT_VALIDATOR, role, path, scripts, files)?;
    let source = problem.decoder.decode(&read_source(path)?, path).text;
    let gives_points = TESTLIB_POINTS_CALLS
        .iter()
        .any(|call| source.contains(call));
    if program.protocol == Some(Protocol::Testlib) && gives_points {
        return Err(refusal(
            problem,
            &format!("a testlib {role} that gives points"),
        ));
    }
    Ok(start)
}

/// Copies a source into `folder`, and has `scripts` build it. Returns the command that starts it.
/// A checker and an interactor lie side by side, since BAPCtools takes no subfolder in a program.
fn add_source(
    problem: &Problem,
    folder: &str,
    role: &str,
    path: &Path,
    scripts: &mut Scripts,
    files: &mut Files,
) -> Result<String> {
    let Some(start) = scripts.compile(role, path) else {
        let name = short_path(path);
        let what = format!("the {role} {name}, which is no single C, C++, Rust or Python file,");
        return Err(refusal(problem, &what));
    };
    sources::refuse_name_clash(folder, path, files)?;
    copy_as_folder(folder, path, files)?;
    Ok(start)
}

/// A line that ends the script unless the command before it has exited with 0.
fn exit_unless_accepted(rejections: &str) -> String {
    format!("case $? in 0) ;; {rejections}) exit 43 ;; *) exit 1 ;; esac\n")
}
