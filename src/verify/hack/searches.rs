//! The two searches for an input on which one program does badly: for a failure, and for slowness.

use super::result::{Counterexample, Hacking, Subject};
use super::targets::Target;
use crate::base::error::Result;
use crate::base::interrupt;
use crate::base::units::show_time;
use crate::base::verdict::Verdict;
use crate::build::Program;
use crate::inputs::{InputRequest, InputTools, InputWorker, ReferenceAnswer};
use crate::judge::CaseRunner;
use crate::spec::DrawRequest;
use crate::stress::{Budget, Finding, Shrinking, Stress};
use crate::timing::Timing;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A search for a slow input runs the largest inputs, so it gets this many budgets.
const BUDGETS_FOR_SLOW_INPUT: u32 = 4;
/// A spec without upper bounds has no largest input that could be drawn.
const LONGEST_DRAW: Duration = Duration::from_secs(5);
const TIMED_RUNS: usize = 3;
/// How many time limits a timed run may last.
const TIMED_RUN_CAP: f64 = 1.5;
/// An input within the limit is reported only if it takes this many times as long as the slowest case.
const NOTABLY_SLOWER: f64 = 1.5;

pub struct HackSettings {
    pub seed: u64,
    /// The time of one search.
    pub budget: Duration,
    pub max_size: Option<i64>,
    pub most_mutants: usize,
    pub jobs: usize,
}

pub struct Searches<'a> {
    pub tools: &'a InputTools<'a>,
    pub settings: &'a HackSettings,
    /// The name of the case whose bounds the tools keep to.
    pub representative: &'a str,
}

/// A run in which a program fails or is slow. The fields are those of a [`Counterexample`].
struct BadRun {
    verdict: Option<Verdict>,
    message: String,
    input: Arc<[u8]>,
    answer: Option<Arc<[u8]>>,
}

impl Searches<'_> {
    /// Searches for a failure and then for a slow input, as far as the target asks for them.
    pub fn find_counterexample(
        &self,
        target: &Target<'_>,
        hacking: &mut Hacking,
    ) -> Result<Option<Counterexample>> {
        let mut found: Option<BadRun> = None;
        if target.is_stressed {
            found = self.failure(target, hacking)?;
        }
        if found.is_none()
            && let Some(time) = target.time_to_beat
        {
            let needs_largest_size = self
                .tools
                .generator
                .as_ref()
                .is_some_and(|generator| generator.takes_size);
            if needs_largest_size && self.settings.max_size.is_none() {
                hacking.warnings.push(format!(
                    "{} was not timed; give the generator's largest size with --max-size",
                    target.subject
                ));
            } else {
                found = self.slow_input(&target.program, time)?;
                // An input on which a wrong solution is only slow would not reject it.
                if matches!(target.subject, Subject::Wrong(_)) {
                    found = found.filter(|found| found.verdict.is_some());
                }
            }
        }
        Ok(found.map(|found| self.counterexample(target.subject.clone(), found)))
    }

    /// The inputs of the counterexamples so far are tried first, so that a few new cases
    /// reject many programs.
    fn failure(&self, target: &Target<'_>, hacking: &mut Hacking) -> Result<Option<BadRun>> {
        let program: &Program = &target.program;

        let mut runner = CaseRunner::without_memory_figures(self.tools.judge, program);
        let worker = InputWorker::new(self.tools);
        for Counterexample { input, answer, .. } in
            hacking.counterexamples.iter().filter(|earlier| {
                earlier.answer.is_some() && earlier.representative == self.representative
            })
        {
            let case = worker.case(input, answer.clone(), "");
            let result = runner
                .judge(&case, &self.tools.judge.limits(program, &case)?)?
                .requiring_full_points();
            if result.verdict.is_charged() {
                return Ok(Some(BadRun {
                    verdict: Some(result.verdict),
                    message: result.message,
                    input: input.clone(),
                    answer: answer.clone(),
                }));
            }
        }
        let HackSettings {
            seed,
            budget,
            max_size,
            jobs,
            ..
        } = *self.settings;
        let stress = Stress {
            tools: self.tools,
            program,
            seed,
            max_size,
            shrink_budget: Some(budget),
        };
        let (coverage, mut finding) = stress.search(
            Budget {
                time: Some(budget),
                iterations: None,
            },
            jobs,
        )?;
        hacking.passed_inputs += coverage.passed;
        // Mutants are too many to run on so many large inputs.
        if finding.is_none() && !matches!(target.subject, Subject::Mutant(_)) {
            finding = self.failure_at_largest_size(&stress, hacking)?;
        }

        Ok(finding.map(|finding| {
            let failure = finding.failure;
            let remark = if finding.shrinking == Shrinking::Flaky {
                ", though not in every run"
            } else {
                ""
            };
            BadRun {
                verdict: Some(failure.result.verdict),
                message: failure.result.message + remark,
                input: failure.input,
                answer: failure.expected,
            }
        }))
    }

    /// Tries the largest input of each shape, which a short search with slow programs never reaches.
    fn failure_at_largest_size(
        &self,
        stress: &Stress<'_>,
        hacking: &mut Hacking,
    ) -> Result<Option<Finding>> {
        let (Some(spec), None) = (&self.tools.spec, &self.tools.generator) else {
            return Ok(None);
        };
        let mut worker = InputWorker::new(self.tools);
        for (number, shape) in (0..).zip(spec.shape_names()) {
            let drawn = worker.valid_input(&InputRequest {
                draw: DrawRequest {
                    max_size: self.settings.max_size.unwrap_or(i64::MAX),
                    maximise_sizes: true,
                    shape: Some(shape),
                    deadline: Some(Instant::now() + LONGEST_DRAW),
                    ..DrawRequest::ANY
                },
                generator_size: 0,
                seed: self.settings.seed,
                number,
                last_retry: Some(Instant::now()),
            });
            interrupt::check()?;
            // A shape may have no valid input, or none that can be drawn in time.
            let Ok(input) = drawn else {
                continue;
            };
            let name = format!("the largest input of the shape `{shape}`");
            if !matches!(
                worker.ask_reference(&input, &name)?,
                Some(ReferenceAnswer::Answer(_))
            ) {
                let warning =
                    "the reference has no answer for the largest inputs, so they were not tried"
                        .to_owned();
                if !hacking.warnings.contains(&warning) {
                    hacking.warnings.push(warning);
                }
                break;
            }
            if let Some(finding) = stress.shrink_given(input.to_vec(), &name)? {
                return Ok(Some(finding));
            }
            hacking.passed_inputs += 1;
        }
        Ok(None)
    }

    /// An input on which `program` breaks a limit, or leaves too little margin and takes well over
    /// `slowest_case`.
    fn slow_input(&self, program: &Program, slowest_case: Duration) -> Result<Option<BadRun>> {
        let HackSettings {
            seed,
            budget,
            max_size,
            ..
        } = *self.settings;
        let timing = Timing {
            tools: self.tools,
            runs: TIMED_RUNS,
            cap: TIMED_RUN_CAP,
            budget: budget * BUDGETS_FOR_SLOW_INPUT,
            scale: false,
            worst: true,
            max_size,
            seed,
        };
        let (results, _) = timing.measure(std::slice::from_ref(program))?;
        interrupt::check()?;
        let Some(timed) = results.first() else {
            return Ok(None);
        };
        let Some((times, extra)) = timed.failed_input().or(timed.worst()) else {
            return Ok(None);
        };
        let time = times.cpu().min;
        let how_long = format!(
            "{} of {} on {}",
            show_time(time),
            show_time(timed.limit),
            extra.description
        );
        let (verdict, message) = match times.fault() {
            Some((verdict, message)) => (Some(*verdict), message.clone()),
            None if time > timed.limit => {
                (Some(Verdict::TimeLimit), format!("at least {how_long}"))
            }
            None if time > timed.safe_limit && time > slowest_case.mul_f64(NOTABLY_SLOWER) => {
                (None, how_long)
            }
            None => return Ok(None),
        };
        let answer =
            match InputWorker::new(self.tools).ask_reference(&extra.text, "the slow input")? {
                Some(ReferenceAnswer::Answer(answer)) => Some(answer),
                _ => None,
            };
        Ok(Some(BadRun {
            verdict,
            message,
            input: extra.text.clone(),
            answer,
        }))
    }

    fn counterexample(&self, subject: Subject, found: BadRun) -> Counterexample {
        let BadRun {
            verdict,
            message,
            input,
            answer,
        } = found;
        Counterexample {
            subject,
            representative: self.representative.to_owned(),
            verdict,
            message,
            input,
            answer,
            may_be_invalid: !self.tools.unchecked_rules().is_empty(),
            saved: None,
        }
    }
}
