//! The limits and the tests, and how to make the inputs that are not there.

use super::sources;
use super::xml::{Element, FILE};
use crate::base::data::Data;
use crate::base::error::{Error, Result};
use crate::base::units::{self, Size};
use crate::formats::errors::{first_few, irregular_case_file};
use crate::formats::list_limits;
use crate::problem::{Case, GeneratedCase, Problem, plain_file_name};
use std::collections::HashMap;
use std::path::PathBuf;

/// The only test set that is judged.
pub const TESTSET: &str = "tests";
/// The bound on a path pattern, of which every case holds a copy.
const LONGEST_PATTERN: usize = 255;

/// `set` is the `<testset>` that is judged.
pub fn read(problem: &mut Problem, package: Element<'_>, set: Element<'_>) -> Result<()> {
    read_limits(problem, set)?;
    let properties = package.all("properties/property");
    problem.recipe.tidies_inputs = properties
        .iter()
        .any(|property| property.is("name", "tests-wellformed") && property.is("value", "true"));

    let tests = set.all("tests/test");
    let inputs = PathPattern::of(set, "input", "")?;
    let answers = PathPattern::of(set, "answer", ".a")?;
    let executables = sources::executables(package);
    let mut missing: Vec<String> = Vec::new();
    for index in 0..test_count(set, tests.len())? {
        let name = format!("{:02}", index + 1);
        let input = inputs.path(index)?;
        let answer = answers.path(index)?;
        for path in [&input, &answer] {
            if !path.is_file() && path.symlink_metadata().is_ok() {
                return Err(irregular_case_file(path));
            }
        }
        // A package may count its tests without listing them.
        let test = tests.get(index).copied();
        if !input.is_file() {
            match test.filter(|test| test.get("cmd").is_some()) {
                Some(test) => {
                    let generated = generated_case(&name, test, &executables)?;
                    problem.recipe.inputs.push(generated);
                }
                None => missing.push(name.clone()),
            }
        }
        let answer = answer.is_file().then_some(Data::File(answer));
        let mut case = Case::new(name, Data::File(input), answer);
        case.is_sample = test.is_some_and(|test| test.is("sample", "true"));
        let group = test.and_then(|test| test.get("group"));
        case.validator_args.default = validator_args(Some(TESTSET), group);
        problem.plan.cases.push(case);
    }
    if missing.is_empty() {
        return Ok(());
    }
    let cause = format!(
        "these tests are not here, and no command makes them: {}",
        first_few(&missing)
    );
    Err(Error::in_file(&problem.root.join(FILE), cause).help("download the package again"))
}

/// Polygon states them in milliseconds and in bytes.
fn read_limits(problem: &mut Problem, set: Element<'_>) -> Result<()> {
    if let Some(limit) = set.first("time-limit") {
        let time = units::seconds(limit.number(limit.text())? / 1000.0);
        problem.declare_time_limit(Some(time.map_err(|cause| limit.error(cause))?));
    }
    if let Some(limit) = set.first("memory-limit") {
        let bytes = limit.number(limit.text())?;
        let memory = units::mebibytes(bytes / Size::mib(1).as_bytes() as f64);
        problem.declare_memory_limit(Some(memory.map_err(|cause| limit.error(cause))?));
    }
    Ok(())
}

/// The flags that tell a testlib validator where a test belongs.
fn validator_args(testset: Option<&str>, group: Option<&str>) -> Vec<String> {
    let mut arguments: Vec<String> = Vec::new();
    for (flag, name) in [("--testset", testset), ("--group", group)] {
        if let Some(name) = name {
            arguments.extend([flag.to_owned(), name.to_owned()]);
        }
    }
    arguments
}

/// The inputs of a validator's own tests that it must refuse.
pub fn invalid_inputs(validator: Element<'_>) -> Result<Vec<Case>> {
    let Some(set) = validator
        .first("testset")
        .filter(|set| set.first("input-path-pattern").is_some())
    else {
        return Ok(Vec::new());
    };
    let inputs = PathPattern::of(set, "input", "")?;
    let mut cases: Vec<Case> = Vec::new();
    for (index, test) in set.all("tests/test").into_iter().enumerate() {
        let path = inputs.path(index)?;
        if test.is("verdict", "invalid") && path.is_file() {
            let name = path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            let mut case = Case::new(name, Data::File(path), None);
            case.validator_args.default = validator_args(test.get("testset"), test.get("group"));
            cases.push(case);
        }
    }
    Ok(cases)
}

/// The `<test-count>`, which must agree with the number of `<test>` elements if there are any.
fn test_count(set: Element<'_>, elements: usize) -> Result<usize> {
    let stated = match set.first("test-count") {
        Some(count) => count.number(count.text())? as usize,
        None => elements,
    };
    list_limits::check_cases(stated).map_err(|cause| set.error(cause))?;
    if elements > 0 && elements != stated {
        Err(set.error(format!("it counts {stated} tests, but lists {elements}")))
    } else {
        Ok(stated)
    }
}

/// How the test's `cmd` makes the input of the case with this name.
fn generated_case(
    case: &str,
    test: Element<'_>,
    executables: &HashMap<&str, Element<'_>>,
) -> Result<GeneratedCase> {
    let command = test.require("cmd")?;
    // Commands are written for Windows, where a backslash or a `#` is a letter like any other.
    let mut words: Vec<String> = command.split_whitespace().map(String::from).collect();
    if command.contains('"') {
        words = shlex::split(command).unwrap_or(words);
    }
    let mut words = words.into_iter();
    let name = words.next().unwrap_or_default();
    let source = executables.get(name.as_str()).ok_or_else(|| {
        test.error(format!(
            "the generator `{name}` is not among the package's executables"
        ))
    })?;
    let file = test.get("from-file").map(plain_file_name).transpose();
    Ok(GeneratedCase {
        case: case.to_owned(),
        generator: source.locate(source.require("path")?)?,
        language: sources::language(*source),
        arguments: words.collect(),
        file: file.map_err(|cause| test.error(format!("`from-file`: {cause}")))?,
    })
}

/// The path of each test's input or answer, such as `tests/%02d.a`.
struct PathPattern<'a> {
    element: Element<'a>,
    before: &'a str,
    /// The least number of digits.
    width: usize,
    after: &'a str,
}

impl<'a> PathPattern<'a> {
    /// `role` is `input` or `answer`. Without a pattern, the files lie in `tests/`.
    fn of(set: Element<'a>, role: &str, default_extension: &'a str) -> Result<Self> {
        let Some(element) = set.first(&format!("{role}-path-pattern")) else {
            return Ok(Self {
                element: set,
                before: "tests/",
                width: 2,
                after: default_extension,
            });
        };
        if element.text().len() > LONGEST_PATTERN {
            return Err(element.error(format!("it may have at most {LONGEST_PATTERN} bytes")));
        }
        let parts = || -> Option<Self> {
            let (before, rest) = element.text().split_once('%')?;
            let (width, after) = rest.split_once('d')?;
            let width: u8 = if width.is_empty() {
                0
            } else {
                width.parse().ok()?
            };
            Some(Self {
                element,
                before,
                width: width.into(),
                after,
            })
        };
        parts().ok_or_else(|| element.error("it needs a place for the number, as in tests/%02d"))
    }

    fn path(&self, index: usize) -> Result<PathBuf> {
        let Self {
            before,
            width,
            after,
            ..
        } = *self;
        self.element
            .locate(&format!("{before}{:0width$}{after}", index + 1))
    }
}
