//! Loads a Polygon package, part by part.

use super::testset::{self, TESTSET};
use super::xml::{self, Element, FILE, LONGEST_QUOTE};
use super::{programs, resources, scoring, solutions};
use crate::base::error::{Error, Result};
use crate::base::files::read_limited;
use crate::base::text::clipped;
use crate::base::units::Size;
use crate::build::Source;
use crate::formats::load_context::LoadContext;
use crate::problem::{JuryProgram, Problem, plain_file_name};
use std::path::Path;

const LARGEST_FILE: Size = Size::mib(16);
/// A `run-count` above this is surely a typing error.
const MOST_PASSES: u32 = 100;
const CODEFORCES_PARTIAL_SCALE: u32 = 200;
/// Polygon's names of languages, and their ISO codes. Any other language goes by Polygon's name for
/// it.
const LANGUAGE_CODES: &[(&str, &str)] = &[
    ("arabic", "ar"),
    ("chinese", "zh"),
    ("english", "en"),
    ("french", "fr"),
    ("german", "de"),
    ("italian", "it"),
    ("japanese", "ja"),
    ("kazakh", "kk"),
    ("korean", "ko"),
    ("persian", "fa"),
    ("polish", "pl"),
    ("portuguese", "pt"),
    ("romanian", "ro"),
    ("russian", "ru"),
    ("spanish", "es"),
    ("turkish", "tr"),
    ("ukrainian", "uk"),
    ("uzbek", "uz"),
    ("vietnamese", "vi"),
];

pub fn load(root: &Path, context: &LoadContext<'_>) -> Result<Problem> {
    let path = root.join(FILE);
    let content = context.decoder.read(&path, LARGEST_FILE)?;
    let document = xml::parse(&content, &path)?;
    let package = Element::root(&document, &path);
    let sets = package.all("judging/testset");
    let judged_set = sets.iter().find(|set| set.is("name", TESTSET));
    let (Some(judging), Some(&set)) = (package.first("judging"), judged_set) else {
        let cause = format!("there is no test set called `{TESTSET}`");
        return Err(Error::in_file(&path, cause).help("give the folder of cases to -p"));
    };

    let mut problem = Problem::at(root);
    for other in &sets {
        if !other.is("name", TESTSET) && other.first("tests/test").is_some() {
            let name = clipped(other.get("name").unwrap_or_default(), LONGEST_QUOTE);
            problem.notes.push(format!(
                "the test set `{name}` is left out: only `{TESTSET}` is judged"
            ));
        }
    }
    read_names_and_statements(&mut problem, package)?;
    read_judging(&mut problem, judging)?;
    testset::read(&mut problem, package, set)?;
    scoring::read(&mut problem, set)?;
    programs::read(&mut problem, package)?;
    programs::tell_checker_of_groups(&mut problem, set);
    resources::read(&mut problem, package, context)?;
    use_codeforces_partial_scale(&mut problem);
    solutions::read(&mut problem, package, set)?;
    if problem.recipe.answers.is_none()
        && let Some(case) = problem.cases().iter().find(|case| case.answer.is_none())
    {
        let name = &case.name;
        let cause = format!("test {name} has no answer, and there is no main solution to write it");
        return Err(
            Error::in_file(&path, cause).help("download the full package, which has the answers")
        );
    }
    if let Some(feature) = unsupported_feature(&problem, package, judging) {
        let refusal = Error::in_file(&path, format!("{feature} is not supported"));
        problem.refusal = Some(refusal.help("judge this problem in Polygon"));
    }
    drop_revision(&mut problem);
    Ok(problem)
}

/// Reads testlib's `_pc(N)` as Codeforces does, with a note if the checker or the interactor uses it.
fn use_codeforces_partial_scale(problem: &mut Problem) {
    problem.plan.rules.partial_scale = CODEFORCES_PARTIAL_SCALE;
    let gives_partial_marks = |jury: &JuryProgram| match &jury.program {
        Source::Path(path) => read_limited(path, LARGEST_FILE)
            .is_ok_and(|code| memchr::memmem::find(&code, b"_pc(").is_some()),
        _ => false,
    };
    let jury = &problem.plan.jury;
    if jury
        .checker
        .iter()
        .chain(&jury.interactor)
        .any(gives_partial_marks)
    {
        problem.notes.push(format!(
            "`_pc(N)` is taken as N out of {CODEFORCES_PARTIAL_SCALE}, as on Codeforces"
        ));
    }
}

/// A download is called `NAME-REVISION$linux`, which nobody would type. If the short name among
/// the aliases is `NAME`, that becomes the id.
pub fn drop_revision(problem: &mut Problem) {
    let stem = problem.id.split('$').next().unwrap_or_default();
    if let Some((name, revision)) = stem.rsplit_once('-')
        && revision.parse::<u32>().is_ok()
        && let Some(index) = problem.aliases.iter().position(|alias| alias == name)
    {
        std::mem::swap(&mut problem.id, &mut problem.aliases[index]);
    }
}

fn read_names_and_statements(problem: &mut Problem, package: Element<'_>) -> Result<()> {
    if let Some(Ok(short_name)) = package.get("short-name").map(plain_file_name)
        && short_name != problem.id
    {
        problem.aliases.push(short_name);
    }
    for statement in package.all("statements/statement") {
        let Some(written) = statement.get("path") else {
            continue;
        };
        let path = statement.locate(written)?;
        if statement.is("type", "application/x-tex") && path.is_file() {
            problem.statements.insert(language_code(statement), path);
        }
    }
    for name in package.all("names/name") {
        if let Some(title) = name.get("value") {
            problem.titles.insert(language_code(name), title.to_owned());
        }
        let language = name.get("language").unwrap_or_default();
        let legend = name.locate(&format!("statement-sections/{language}/legend.tex"))?;
        if legend.is_file() {
            problem
                .statements
                .entry(language_code(name))
                .or_insert(legend);
        }
    }
    Ok(())
}

/// The code of the element's `language` attribute.
fn language_code(element: Element<'_>) -> String {
    let language = element.get("language").unwrap_or_default();
    let known = LANGUAGE_CODES.iter().find(|(name, _)| *name == language);
    known.map_or(language, |(_, code)| code).to_owned()
}

/// The files that stand in for the standard streams, and the number of passes.
fn read_judging(problem: &mut Problem, judging: Element<'_>) -> Result<()> {
    let file = |key: &str, stream: &str| {
        let name = judging.get(key).filter(|name| *name != stream);
        name.map(plain_file_name)
            .transpose()
            .map_err(|cause| judging.error(format!("`{key}`: {cause}")))
    };
    let rules = &mut problem.plan.rules;
    rules.input_file = file("input-file", "stdin")?;
    rules.output_file = file("output-file", "stdout")?;
    rules.max_passes = match judging.get("run-count").unwrap_or("1").parse() {
        Ok(passes @ 1..=MOST_PASSES) => passes,
        _ => return Err(judging.error(format!("`run-count` must be from 1 to {MOST_PASSES}"))),
    };
    Ok(())
}

/// What the package asks for and tribunal would misjudge, worded for a message.
fn unsupported_feature(
    problem: &Problem,
    package: Element<'_>,
    judging: Element<'_>,
) -> Option<&'static str> {
    let gives_percent = judging.is("treat-points-from-checker-as-percent", "true");
    let plan = &problem.plan;
    let interactive_runs = package.all("assets/interactor/runs/run").len();
    let is_interactive_in_some_runs =
        (1..plan.rules.max_passes as usize).contains(&interactive_runs);
    if plan.rules.max_passes > 1 && plan.jury.interactor.is_none() {
        Some("a `run-count` above 1 without an interactor")
    } else if package.first("assets/scorer").is_some() {
        Some("a scorer, which adds up the tests' points,")
    } else if is_interactive_in_some_runs {
        Some("an interactor for only some of the runs")
    } else if gives_percent && plan.scoring.is_scored && plan.jury.checker.is_some() {
        Some("a checker that gives its points in percent")
    } else {
        None
    }
}
