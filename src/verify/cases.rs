//! What is wrong with a problem's cases, or worth a setter's attention.

use super::against_spec;
use super::findings::Findings;
use crate::base::data::Data;
use crate::base::digest::{Digest, Digester};
use crate::base::error::{Result, ResultExt};
use crate::base::files::short_path;
use crate::base::parallel;

use crate::context::Context;
use crate::formats::is_icpc_package;
use crate::inputs::{ValidatorSandboxes, Validators};
use crate::problem::{
    Case, CasePoints, CaseRules, ExampleOutput, JudgingPlan, Problem, ValidatorArgs,
};

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

/// Cases that look the same to a submission: the same input, arguments and work files. It is
/// never empty, and in judging order.
type SameInput<'a> = Vec<&'a Case>;

pub fn inspect(context: Context<'_>, problem: &Problem, jobs: usize) -> Result<Findings> {
    let validators = Validators::build(&context, problem, jobs)?;
    let by_input = group_by_input(problem.cases(), jobs)?;
    let mut findings = Findings {
        validated: !validators.is_empty(),
        faults: invalid_inputs(&context, &by_input, &validators, jobs)?,
        warnings: validators.not_run.clone(),
    };

    for case in problem.cases() {
        if case.answer.is_none() && problem.plan.jury.interactor.is_none() {
            findings.faults.push(format!("{} has no answer", case.name));
        }
    }
    for name in problem.generated.keys() {
        if !problem.root.join(format!("data/{name}.in")).exists() {
            findings.warnings.push(format!("{name} is listed under `generated` and is missing; `tribunal gen --rebuild` makes it"));
        }
    }
    for cases in &by_input {
        findings.add_duplicates(&problem.plan, cases)?;
    }
    let spec = problem.read_spec()?;
    let mut invalid_inputs: Vec<Case> = problem.invalid_inputs.clone();
    if let Some(spec) = &spec {
        against_spec::inspect(problem, spec, &mut findings, jobs)?;
        against_spec::drop_refused(problem, spec, &mut invalid_inputs)?;
    }
    findings.faults.extend(unrefused_inputs(
        &context,
        &invalid_inputs,
        &validators,
        jobs,
    )?);
    findings.check_stored_bytes(problem, &validators)?;
    let mut sandboxes = ValidatorSandboxes::default();
    for ExampleOutput { case, .. } in &problem.example_outputs {
        findings
            .faults
            .extend(invalidity(&validators, &mut sandboxes, &case.input, case)?);
    }
    Ok(findings)
}

fn group_by_input(cases: &[Case], jobs: usize) -> Result<Vec<SameInput<'_>>> {
    let digests = parallel::map(cases, jobs, |(), case| {
        let case = Case {
            answer: None,
            ..case.clone()
        }
        .try_map(Data::digest)?;
        Ok(Digester::new("same input")
            .value(&(case.input, case.rules.args, case.work_files))
            .finish())
    })?;
    let mut positions: HashMap<Digest, usize> = HashMap::new();
    let mut groups: Vec<SameInput<'_>> = Vec::new();
    for (case, digest) in cases.iter().zip(digests) {
        let position = *positions.entry(digest).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[position].push(case);
    }
    Ok(groups)
}

/// A fault for each case that a validator refuses.
fn invalid_inputs(
    context: &Context<'_>,
    by_input: &[SameInput<'_>],
    validators: &Validators,
    jobs: usize,
) -> Result<Vec<String>> {
    let faults = parallel::map(
        by_input,
        jobs,
        |sandboxes: &mut ValidatorSandboxes, cases| {
            // Subtasks often share an input, which need not be validated twice with the same arguments.
            let mut reasons: HashMap<&ValidatorArgs, Option<String>> = HashMap::new();
            let mut faults: Vec<String> = Vec::new();
            for case in cases {
                if !reasons.contains_key(&case.validator_args) {
                    let reason = validators.rejection_reason(sandboxes, &case.input, Some(case))?;
                    reasons.insert(&case.validator_args, reason);
                }
                if let Some(reason) = &reasons[&case.validator_args] {
                    faults.push(format!("{} is not a valid input: {reason}", case.name));
                }
                context.step();
            }
            Ok(faults)
        },
    )?;
    Ok(faults.concat())
}

/// Why `input` is not valid for `case`, as a fault.
fn invalidity(
    validators: &Validators,
    sandboxes: &mut ValidatorSandboxes,
    input: &Data,
    case: &Case,
) -> Result<Option<String>> {
    let reason = validators.rejection_reason(sandboxes, input, Some(case))?;
    Ok(reason.map(|reason| format!("{} is not a valid input: {reason}", case.name)))
}

/// A fault for each of the package's deliberately invalid inputs that every validator accepts.
fn unrefused_inputs(
    context: &Context<'_>,
    invalid: &[Case],
    validators: &Validators,
    jobs: usize,
) -> Result<Vec<String>> {
    let faults = parallel::map(invalid, jobs, |sandboxes: &mut ValidatorSandboxes, case| {
        context.step();
        let is_refused = validators
            .rejection_reason(sandboxes, &case.input, Some(case))?
            .is_some();
        // A validator that was not run might have refused it.
        if is_refused || !validators.not_run.is_empty() {
            return Ok(None);
        }
        let name = case.input.path().map_or(case.name.clone(), short_path);
        Ok(Some(format!("no validator refuses {name}")))
    })?;
    Ok(faults.into_iter().flatten().collect())
}

impl Findings {
    /// Among `cases` with the same input, finds those whose answers contradict each other, and
    /// those that test nothing new.
    fn add_duplicates(&mut self, plan: &JudgingPlan, cases: &[&Case]) -> Result<()> {
        let [first, _, ..] = cases else { return Ok(()) };
        let mut first_with_purpose: HashMap<Digest, &Case> = HashMap::new();
        let mut input_files: HashSet<PathBuf> = HashSet::new();
        for case in cases {
            if !plan.jury.decides_verdicts()
                && rejects_answer_of(first, case)?
                && rejects_answer_of(case, first)?
            {
                self.faults.push(format!(
                    "{} and {} have the same input but different answers",
                    first.name, case.name
                ));
                continue;
            }
            // A link to an earlier case is deliberate.
            let real_path = case.input.path().and_then(|path| path.canonicalize().ok());
            let is_link = real_path.is_some_and(|path| !input_files.insert(path));
            let original = first_with_purpose
                .entry(purpose_of(plan, case)?)
                .or_insert(case);
            if original.name != case.name && !is_link {
                self.warnings.push(format!(
                    "{} has the same input as {}",
                    case.name, original.name
                ));
            }
        }
        Ok(())
    }
}

/// A digest of what may set a case apart from another with the same input.
fn purpose_of(plan: &JudgingPlan, case: &Case) -> Result<Digest> {
    let mut purpose = Digester::new("purpose");
    purpose.value(&CaseRules {
        points: CasePoints::default(),
        ..case.rules.clone()
    });
    if plan.scoring.is_scored {
        purpose.value(&case.group);
    }
    // A checker or an interactor may read the answer file as further input.
    if let Some(answer) = &case.answer
        && plan.jury.decides_verdicts()
    {
        purpose.value(&answer.digest()?);
    }
    Ok(purpose.finish())
}

/// Whether `case` would reject the answer of `other` as an output.
fn rejects_answer_of(case: &Case, other: &Case) -> Result<bool> {
    let (Some(answer), Some(output)) = (&case.answer, &other.answer) else {
        return Ok(false);
    };
    let difference = case.rules.comparison.assess(answer.open()?, output.open()?);
    Ok(difference.trying("compare two answers")?.is_some())
}

impl Findings {
    /// Tribunal mends line ends as it reads, but other judges give an ICPC package's inputs as they are stored.
    fn check_stored_bytes(&mut self, problem: &Problem, validators: &Validators) -> Result<()> {
        if validators.is_empty() || !is_icpc_package(&problem.root) {
            return Ok(());
        }
        let mut sandboxes = ValidatorSandboxes::default();
        for case in problem.cases() {
            let Some(stored) = case.input.path().map(|path| Data::File(path.to_owned())) else {
                continue;
            };
            if stored.digest()? != case.input.digest()? {
                let fault = invalidity(validators, &mut sandboxes, &stored, case)?;
                self.faults.extend(fault.map(|fault| {
                    format!("with the line ends and the encoding of its file, {fault}")
                }));
            }
        }
        Ok(())
    }
}
