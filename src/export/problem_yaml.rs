//! The exported `problem.yaml`.

use super::files::Files;
use super::origin::{FORMAT_VERSION, Origin};
use super::refusal::refusal;
use super::uuid::uuid;
use crate::base::digest::Digester;
use crate::base::error::Result;
use crate::base::units::Size;
use crate::base::yaml::Node;
use crate::formats::{PROBLEM_YAML, code_or_english};
use crate::problem::{Margins, Problem, TimeLimitSource};
use serde_json::{Map, Value, json};

/// Keys that mean the same in every version of the format.
const COPIED_KEYS: &[&str] = &[
    "uuid",
    "version",
    "credits",
    "source",
    "license",
    "rights_owner",
    "embargo_until",
    "keywords",
    "languages",
    "constants",
];
const COPIED_LIMITS: &[&str] = &[
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
];
/// Where a problem states no output limit, it is judged with this or twice the answer.
const LEAST_OUTPUT_LIMIT: Size = Size::mib(64);
/// Time limits are kept to the microsecond. This is in seconds.
const TIME_PRECISION: f64 = 1e-6;

/// Leaves a copied `problem.yaml` alone unless another file overrides it.
pub fn write(problem: &Problem, origin: &Origin, files: &mut Files) -> Result<()> {
    if origin.keeps_its_files() && !is_overridden(problem, origin) {
        return Ok(());
    }
    let mut keys = descriptive_keys(origin);
    keys.entry("uuid").or_insert(stable_uuid(problem).into());
    keys.insert("problem_format_version".into(), FORMAT_VERSION.into());
    let languages = &problem.plan.rules.languages;
    if !languages.is_empty() {
        keys.entry("languages").or_insert(json!(languages));
    }
    keys.insert("type".into(), kinds(problem).into());
    keys.insert("name".into(), titles(problem).into());
    keys.insert("limits".into(), limits(problem, origin)?);
    files.put_yaml(PROBLEM_YAML, &keys.into())
}

/// Whether another file states a title or a limit in place of `problem.yaml`.
fn is_overridden(problem: &Problem, origin: &Origin) -> bool {
    let seconds = problem.time_limit().as_secs_f64();
    let has_other_time_limit = problem.time_limit_source == TimeLimitSource::Declared
        && origin
            .stated_limit("time_limit")
            .is_none_or(|stated| (stated - seconds).abs() > TIME_PRECISION);
    let settings = &origin.settings;
    has_other_time_limit
        || settings.overrides.memory_limit.is_some()
        || settings.overrides.output_limit.is_some()
        || settings.title.is_some()
}

/// What the origin's `problem.yaml` says and loading does not keep, with legacy keys renamed.
fn descriptive_keys(origin: &Origin) -> Map<String, Value> {
    let mut keys: Map<String, Value> = Map::new();
    for &key in COPIED_KEYS {
        if let Some(value) = origin.stated(key) {
            keys.insert(key.into(), value.to_json());
        }
    }
    if let Some(value) = origin.stated("allow_file_writing") {
        let is_allowed = value.as_switch().unwrap_or(false);
        keys.insert("allow_file_writing".into(), is_allowed.into());
    }
    if let Some(author) = origin.stated("author") {
        keys.entry("credits").or_insert(author.to_json());
    }
    if let Some(name) = origin.stated("source").and_then(Node::as_text)
        && let Some(url) = origin.stated("source_url")
    {
        keys.insert(
            "source".into(),
            json!({ "name": name, "url": url.to_json() }),
        );
    }
    if let Some(text) = origin.stated("keywords").and_then(Node::as_text) {
        keys.insert("keywords".into(), text.split_whitespace().collect());
    }
    keys
}

/// A UUID that is the same each time the problem is exported.
fn stable_uuid(problem: &Problem) -> String {
    let digest = Digester::new("uuid")
        .field(&problem.id)
        .field(problem.title("en"))
        .finish();
    uuid(digest.as_bytes().first_chunk().copied().unwrap_or_default())
}

/// The words of `type`.
fn kinds(problem: &Problem) -> Vec<&'static str> {
    let mut kinds = if problem.scoring().is_scored {
        vec!["scoring"]
    } else {
        vec!["pass-fail"]
    };
    if problem.plan.jury.interactor.is_some() {
        kinds.push("interactive");
    }
    if problem.plan.rules.max_passes > 1 {
        kinds.push("multi-pass");
    }
    kinds
}

/// The format wants a title for just the languages of the statements.
fn titles(problem: &Problem) -> Map<String, Value> {
    let mut codes: Vec<&str> = problem
        .statements
        .keys()
        .map(|key| code_or_english(key))
        .collect();
    if codes.is_empty() {
        codes.push("en");
    }
    let titles = codes
        .into_iter()
        .map(|code| (code.to_owned(), problem.title(code).into()));
    titles.collect()
}

pub fn limits(problem: &Problem, origin: &Origin) -> Result<Value> {
    let memory = whole_mebibytes(problem.memory_limit());
    if Size::mib(memory).as_kib() != problem.memory_limit().as_kib() {
        return Err(refusal(
            problem,
            "a memory limit that is no whole number of MiB",
        ));
    }
    let Margins {
        accepted,
        too_slow,
        mut resolution,
    } = problem.margins;
    // A stated limit must be a multiple of the resolution.
    let time_limit = problem.time_limit();
    if !time_limit
        .as_micros()
        .is_multiple_of(resolution.as_micros())
    {
        resolution = time_limit;
    }
    let mut limits = json!({
        "memory": memory,
        "output": whole_mebibytes(output_limit(problem)?),
        "time_limit": time_limit.as_secs_f64(),
        "time_resolution": resolution.as_secs_f64(),
        "time_multipliers": { "ac_to_time_limit": accepted, "time_limit_to_tle": too_slow },
    });
    if problem.plan.rules.max_passes > 1 {
        limits["validation_passes"] = problem.plan.rules.max_passes.into();
    }
    for key in COPIED_LIMITS {
        match origin.stated_limit(key) {
            Some(value) if value.fract() == 0.0 => limits[key] = json!(value as u64),
            Some(value) => limits[key] = json!(value),
            None => {}
        }
    }
    Ok(limits)
}

/// The stated output limit, or else the largest that any case is judged with.
fn output_limit(problem: &Problem) -> Result<Size> {
    if let Some(stated) = problem.plan.rules.output_limit {
        return Ok(stated);
    }
    let mut limit = LEAST_OUTPUT_LIMIT;
    for answer in problem.cases().iter().flat_map(|case| &case.answer) {
        limit = limit.max(answer.size()?.times(2));
    }
    Ok(limit)
}

/// Rounded up.
fn whole_mebibytes(size: Size) -> u64 {
    size.as_bytes().div_ceil(Size::mib(1).as_bytes())
}
