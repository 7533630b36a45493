//! Holds a problem's inputs against its input spec, and against the bounds of each subtask.

use super::findings::Findings;
use crate::base::data::Data;
use crate::base::error::Result;
use crate::base::parallel;
use crate::base::text::clipped;
use crate::base::units::{Size, counted};
use crate::formats::is_icpc_package;
use crate::problem::{Case, Problem};
use crate::spec::{Extents, MeasureError, Spec};
use std::collections::BTreeMap;

/// The most characters of the spec's reason for refusing a case.
const LONGEST_REFUSAL: usize = 300;
/// From this size up, an input would take too much memory to read by its spec.
const LARGEST_INPUT: Size = Size::mib(32);

/// What a spec makes of some cases.
#[derive(Default)]
struct Measured {
    extents: Extents,
    refusals: Vec<String>,
    too_large: usize,
}

/// Finds where the cases and the spec disagree, or else the bounds that no case reaches.
pub fn inspect(problem: &Problem, spec: &Spec, findings: &mut Findings, jobs: usize) -> Result<()> {
    let is_validator = problem.validates_with_spec();
    findings.validated |= is_validator;
    let Measured {
        extents,
        mut refusals,
        too_large,
    } = read(spec, &Vec::from_iter(problem.cases()), jobs)?;
    let unreached = spec.unreached_bounds(&extents);
    let accepts_all = refusals.is_empty();
    if is_validator {
        let strict = parallel::map(problem.cases(), jobs, |(), case| {
            strict_refusal(problem, spec, case)
        })?;
        findings.faults.extend(strict.into_iter().flatten());
    }
    if !accepts_all {
        // Unless it is the validator, the spec is likelier to be wrong than all these cases.
        if !is_validator {
            findings.warnings.push(refusals.swap_remove(0));
        }
    } else if too_large > 0 && (is_validator || !unreached.is_empty()) {
        findings.warnings.push(format!(
            "the bounds were not checked, with {} too large for that",
            counted(too_large, "input")
        ));
    } else {
        findings.warnings.extend(
            unreached
                .iter()
                .map(|bound| format!("no case reaches {bound}")),
        );
    }
    inspect_subtasks(problem, spec, findings, jobs)
}

/// Takes out of the deliberately `invalid` inputs those that the spec refuses, if it is a validator.
pub fn drop_refused(problem: &Problem, spec: &Spec, invalid: &mut Vec<Case>) -> Result<()> {
    if !problem.validates_with_spec() {
        return Ok(());
    }
    for case in std::mem::take(invalid) {
        if strict_refusal(problem, spec, &case)?.is_none() {
            invalid.push(case);
        }
    }
    Ok(())
}

fn inspect_subtasks(
    problem: &Problem,
    spec: &Spec,
    findings: &mut Findings,
    jobs: usize,
) -> Result<()> {
    let keys = problem
        .spec
        .iter()
        .flat_map(|setting| setting.subtasks.keys());
    let mut members: BTreeMap<&str, Vec<&Case>> =
        keys.map(|key| (key.as_str(), Vec::new())).collect();
    if members.is_empty() {
        return Ok(());
    }
    for case in problem.cases() {
        for key in problem.subtasks_of(&case.name) {
            members.entry(key).or_default().push(case);
        }
    }
    for (key, cases) in members {
        if cases.is_empty() {
            findings.faults.push(format!(
                "`{key}` under `subtasks` is no group and no folder of cases"
            ));
            continue;
        }
        let narrowed = problem.spec_within(spec, &[key])?;
        let reading = read(&narrowed, &cases, jobs)?;
        if reading.refusals.is_empty() && reading.too_large == 0 {
            // A subtask need reach only the bounds that are its own.
            let general = spec.unreached_bounds(&reading.extents);
            let unreached = narrowed.unreached_bounds(&reading.extents).into_iter();
            let own = unreached.filter(|bound| !general.contains(bound));
            findings
                .warnings
                .extend(own.map(|bound| format!("no case of {key} reaches {bound}")));
        }
        for refusal in reading.refusals {
            if !findings.faults.contains(&refusal) {
                findings.faults.push(refusal);
            }
        }
    }
    Ok(())
}

fn read(spec: &Spec, cases: &[&Case], jobs: usize) -> Result<Measured> {
    let by_case = parallel::map(cases, jobs, |(), case| {
        Ok(spec.measure_extents(case.input.open()?, &case.name))
    })?;
    let mut measured = Measured::default();
    for extents in by_case {
        match extents {
            Ok(extents) => measured.extents.merge(extents),
            Err(MeasureError::TooLargeOrUnreadable) => measured.too_large += 1,
            Err(MeasureError::Invalid(why)) => measured.refusals.push(refusal(&why)),
        }
    }
    Ok(measured)
}

/// Why the spec, as a validator, refuses the case. Other judges give an ICPC package's inputs as they are
/// stored, so there the stored bytes count.
fn strict_refusal(problem: &Problem, spec: &Spec, case: &Case) -> Result<Option<String>> {
    let input = match case.input.path() {
        Some(path) if is_icpc_package(&problem.root) => Data::File(path.to_owned()),
        _ => case.input.clone(),
    };
    if input.size()? >= LARGEST_INPUT {
        return Ok(None);
    }
    Ok(spec
        .validate(&input.read_all("an input")?, &case.name)
        .err()
        .map(|why| refusal(&why)))
}

fn refusal(why: &str) -> String {
    format!(
        "the input spec refuses {}",
        clipped(why.lines().next().unwrap_or_default(), LONGEST_REFUSAL)
    )
}
