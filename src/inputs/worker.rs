//! One thread's use of the input tools: it keeps a sandbox for each of their programs.

use super::choice::draw_input;
use super::generator::Generator;
use super::tools::InputTools;
use super::validators::ValidatorSandboxes;
use crate::base::data::Data;
use crate::base::error::{Error, Result};
use crate::base::random::Random;
use crate::base::text::{clipped, printable};
use crate::base::verdict::Verdict;
use crate::build::{Runner, WarmRunner};
use crate::judge::{CaseRunner, TrustedOutput};
use crate::problem::Case;
use crate::spec::DrawRequest;
use std::sync::Arc;
use std::time::Instant;

/// How many invalid inputs in a row end the search for a valid one.
const MOST_INVALID_INPUTS: u64 = 100;

pub struct InputWorker<'a> {
    pub tools: &'a InputTools<'a>,
    generator_sandbox: Option<Runner>,
    /// `None` if every run of the generator is to be cold.
    warm_generator: Option<WarmRunner>,
    validator_sandboxes: ValidatorSandboxes,
    reference: Option<CaseRunner<'a>>,
}

/// A request for the valid input at index `number` of those that `seed` gives.
pub struct InputRequest<'a> {
    /// How a spec draws it.
    pub draw: DrawRequest<'a>,
    /// What a generator gets for its `{size}`.
    pub generator_size: i64,
    pub seed: u64,
    pub number: u64,
    /// After this time, an invalid input is not replaced by another.
    pub last_retry: Option<Instant>,
}

/// What the reference makes of an input.
pub enum ReferenceAnswer {
    Answer(Arc<[u8]>),
    /// It ran out of time or memory, as a brute force may on a valid input.
    TooSlow,
    /// It crashed, which is an error only if the input turns out to be valid.
    Crashed(Error),
    /// The jury or the machine failed. An invalid input may be the cause of that too.
    Broken(Error),
}

impl<'a> InputWorker<'a> {
    pub fn new(tools: &'a InputTools<'a>) -> Self {
        Self {
            tools,
            generator_sandbox: None,
            warm_generator: None,
            validator_sandboxes: ValidatorSandboxes::default(),
            reference: tools
                .reference
                .as_ref()
                .map(|program| CaseRunner::without_memory_figures(tools.judge, program)),
        }
    }

    /// A worker that keeps a Python generator and Python validators warm.
    pub fn warm(tools: &'a InputTools<'a>) -> Self {
        Self {
            warm_generator: Some(WarmRunner::default()),
            validator_sandboxes: ValidatorSandboxes::warm(),
            ..Self::new(tools)
        }
    }

    /// What `generator`, which is the tools' own, prints for a seed and a size.
    pub fn generate(&mut self, generator: &Generator, seed: u64, size: i64) -> Result<Vec<u8>> {
        let warm = self.warm_generator.as_mut();
        generator.generate(&mut self.generator_sandbox, warm, seed, size)
    }

    pub fn valid_input(&mut self, request: &InputRequest<'_>) -> Result<Arc<[u8]>> {
        let InputRequest { seed, number, .. } = *request;
        let tools = self.tools;
        let mut random = Random::new(seed, number);
        let mut last_reason = String::new();
        let mut last_refused: Option<Arc<[u8]>> = None;
        let mut attempt = 0;
        while attempt < MOST_INVALID_INPUTS {
            let input: Arc<[u8]> = if let Some(generator) = &tools.generator {
                // The first seed is the user's own. Later ones fit a C `int`.
                let seed = if attempt == 0 {
                    seed.wrapping_add(number)
                } else {
                    random.bits() >> 33
                };
                self.generate(generator, seed, request.generator_size)?
                    .into()
            } else if let Some(spec) = &tools.spec {
                draw_input(spec, &request.draw, &mut random)?.into()
            } else {
                break;
            };
            let is_valid_by_construction = tools.generator.is_none() && tools.validators.is_empty();
            if is_valid_by_construction {
                return Ok(input);
            }
            // A shape such as `min` gives the same input every time.
            if last_refused.as_ref() != Some(&input) {
                match self.rejection_reason(&input, "the input")? {
                    Some(reason) => last_reason = reason,
                    None => return Ok(input),
                }
            }
            last_refused = Some(input);
            attempt += 1;
            if request
                .last_retry
                .is_some_and(|time| Instant::now() >= time)
            {
                break;
            }
        }
        Err(Error::input(format!(
            "none of {attempt} inputs of this size and shape was valid; {last_reason}"
        ))
        .help("try another size or shape"))
    }

    /// Why the input called `name` is invalid, if it is. The validators decide. The spec is
    /// checked too if there are none, if it is a subtask's, or if the problem validates with it.
    pub fn rejection_reason(&mut self, input: &Arc<[u8]>, name: &str) -> Result<Option<String>> {
        let tools = self.tools;
        let by_spec = match &tools.spec {
            Some(spec) if tools.problem.validates_with_spec() => spec.validate(input, name).err(),
            // A validator need not know the bounds that `subtasks` states.
            Some(spec) if tools.validators.is_empty() || spec.is_of_subtask() => {
                spec.read(input, name).err()
            }
            _ => None,
        };
        if by_spec.is_some() {
            return Ok(by_spec);
        }
        // A new input is validated like the last case, which usually has the widest constraints.
        let cases = tools.problem.cases();
        let model_case = cases.iter().find(|case| case.name == name).or(cases.last());
        let input = Data::Bytes(input.clone());
        let reason =
            tools
                .validators
                .rejection_reason(&mut self.validator_sandboxes, &input, model_case)?;
        Ok(reason.map(|reason| format!("{name}: {reason}")))
    }

    /// The input as a case of the problem.
    pub fn case(&self, input: &Arc<[u8]>, answer: Option<Arc<[u8]>>, name: &str) -> Case {
        self.tools.problem.extra_case(
            name.to_owned(),
            Data::Bytes(input.clone()),
            answer.map(Data::Bytes),
        )
    }

    /// The reference's answer or timeout in a warm run. `None` if there is no reference, or if a
    /// cold run must decide.
    pub fn ask_reference_warm(&mut self, input: &Arc<[u8]>) -> Result<Option<ReferenceAnswer>> {
        let case = self.case(input, None, "");
        let (Some(runner), Some(program)) = (&mut self.reference, &self.tools.reference) else {
            return Ok(None);
        };
        let limits = self.tools.judge.limits(program, &case)?;
        Ok(match runner.answer_warm(&case, &limits)? {
            Some(TrustedOutput::Answer(answer)) => Some(ReferenceAnswer::Answer(answer.into())),
            Some(TrustedOutput::Failed { .. }) => Some(ReferenceAnswer::TooSlow),
            None => None,
        })
    }

    /// Runs the reference on the input called `name`. `None` if there is no reference.
    pub fn ask_reference(
        &mut self,
        input: &Arc<[u8]>,
        name: &str,
    ) -> Result<Option<ReferenceAnswer>> {
        self.run_reference(&self.case(input, None, name), input)
    }

    /// Runs the reference on `case`, whose input is `input`.
    fn run_reference(&mut self, case: &Case, input: &[u8]) -> Result<Option<ReferenceAnswer>> {
        let (Some(runner), Some(program)) = (&mut self.reference, &self.tools.reference) else {
            return Ok(None);
        };
        let name = &case.name;
        let limits = self.tools.judge.limits(program, case)?;
        let mut output = runner.answer(case, &limits)?;
        // Retry once, since a fault of the machine may be transient. A broken jury fails again.
        if matches!(
            output,
            TrustedOutput::Failed {
                verdict: Verdict::JudgeError,
                ..
            }
        ) {
            output = runner.answer(case, &limits)?;
        }
        let input_start = || clipped(&printable(&input[..input.len().min(400)]), 200);
        Ok(Some(match output {
            TrustedOutput::Answer(answer) => ReferenceAnswer::Answer(answer.into()),
            TrustedOutput::Failed {
                verdict: Verdict::TimeLimit | Verdict::MemoryLimit,
                ..
            } => ReferenceAnswer::TooSlow,
            TrustedOutput::Failed {
                verdict: Verdict::JudgeError,
                message,
            } => {
                let cause = format!(
                    "with the reference on {name}: {message}\nthe input: {}",
                    input_start()
                );
                let help = "this is not the submission's fault; remove the cause and run again";
                ReferenceAnswer::Broken(Error::judge(cause).help(help))
            }
            TrustedOutput::Failed { message, .. } => {
                let start = input_start();
                let cause = format!(
                    "the reference {} failed on {name}: {message}\nthe input: {start}",
                    program.label
                );
                let help =
                    "correct the reference, or keep the inputs within its reach with --max-size";
                ReferenceAnswer::Crashed(Error::judge(cause).help(help))
            }
        }))
    }

    /// The reference's answer, without which the command cannot go on. `None` if there is no reference.
    pub fn answer(&mut self, input: &Arc<[u8]>, name: &str) -> Result<Option<Arc<[u8]>>> {
        self.answer_case(&self.case(input, None, name), input)
    }

    /// Like [`Self::answer`], with the arguments and the work files of `case`, whose input is `input`.
    pub(super) fn answer_case(&mut self, case: &Case, input: &[u8]) -> Result<Option<Arc<[u8]>>> {
        let name = &case.name;
        match self.run_reference(case, input)? {
            None => Ok(None),
            Some(ReferenceAnswer::Answer(answer)) => Ok(Some(answer)),
            Some(ReferenceAnswer::Crashed(error) | ReferenceAnswer::Broken(error)) => Err(error),
            Some(ReferenceAnswer::TooSlow) => Err(Error::judge(format!(
                "the reference ran out of time or memory on {name}"
            ))
            .help("raise -t or -m, or ask for a smaller size")),
        }
    }
}
