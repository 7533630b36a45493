//! `grade --hack`: stresses the accepted submissions, and turns their counterexamples into further
//! cases. A hack's input is kept as `hack-N.in`, so that later gradings use it too.

use super::attempt_source::build_attempt;
use super::intake::Intake;
use super::row::Row;
use super::run::GradingRun;
use crate::base::data::Data;
use crate::base::digest::{Digest, Digester};
use crate::base::error::{Result, ResultExt};
use crate::base::events::Event;
use crate::base::files::short_path;
use crate::base::text::printable;
use crate::build::{Program, Source};
use crate::context::Context;
use crate::infer::stated_or_inferred_spec;
use crate::inputs::{InputTools, InputWorker, ReferenceAnswer, Validators};
use crate::judge::{self, CaseRunner, Judge, Prepared};
use crate::problem::{Case, Problem};
use crate::spec::Spec;
use crate::store::atomic;
use crate::stress::{Budget, Stress};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Fixed, so that every submission faces the same inputs.
const SEED: u64 = 1;

/// Within a problem's folder of hacks, where those go that do not count.
const UNCONFIRMED_FOLDER: &str = "unconfirmed";

/// The settings of `--hack`.
pub struct HackOptions {
    /// How long each submission is stressed, and again how long its counterexample is shrunk.
    pub budget: Duration,
    /// Holds a folder of hacks for each problem.
    pub folder: PathBuf,
}

/// A counterexample that has become a case.
pub struct Hack {
    /// The problem's index.
    pub problem: usize,
    /// Its index among the problem's cases.
    pub case: usize,
    /// The file that holds its input.
    pub path: PathBuf,
    pub input: String,
    /// The names of those who pass every original case and fail this one.
    pub defeated: Vec<String>,
}

/// Adds to each problem's cases the hacks that were kept earlier, and those found in `rows` now.
pub fn add_to_problems(
    run: &GradingRun<'_>,
    options: &HackOptions,
    problems: &mut [Problem],
    rows: &[Row<'_>],
) -> Result<Vec<Hack>> {
    let mut hacks: Vec<Hack> = Vec::new();
    for (index, problem) in problems.iter_mut().enumerate() {
        let is_accepted = |row: &&Row<'_>| {
            row.attempt.problem == index
                && row.judged_score.is_some()
                && row.judgement.has_full_marks(problem.scoring())
        };
        let accepted: Vec<&Row<'_>> = rows.iter().filter(is_accepted).collect();
        for case in hack_problem(run, options, problem, &accepted)? {
            let path = case.input.path().map(Path::to_owned).unwrap_or_default();
            let input = String::from_utf8_lossy(&fs::read(&path).reading(&path)?).into_owned();
            hacks.push(Hack {
                problem: index,
                case: problem.cases().len(),
                path,
                input,
                defeated: Vec::new(),
            });
            problem.plan.cases.push(case);
        }
    }
    Ok(hacks)
}

/// Fills in whom each hack defeats. For each problem, `original_cases` says how many cases are not hacks.
pub fn record_defeated(
    hacks: &mut [Hack],
    rows: &[Row<'_>],
    intake: &Intake,
    original_cases: &[usize],
) {
    for hack in hacks {
        let is_defeated = |row: &&Row<'_>| {
            row.attempt.problem == hack.problem
                && row.judged_score.is_some()
                && row.judgement.cases[hack.case].verdict.is_failure()
                && row.passes_first(original_cases[hack.problem])
        };
        let name = |row: &Row<'_>| intake.contestants[row.attempt.contestant].name.clone();
        hack.defeated = rows.iter().filter(is_defeated).map(name).collect();
    }
}

/// The problem's kept hacks and the new ones against the `accepted` rows, as cases.
fn hack_problem(
    run: &GradingRun<'_>,
    options: &HackOptions,
    problem: &Problem,
    accepted: &[&Row<'_>],
) -> Result<Vec<Case>> {
    let spec = match problem.reference {
        Some(_) => stated_or_inferred_spec(problem, &run.context)?,
        None => None,
    };
    let (Some(spec), Some(reference)) = (spec, &problem.reference) else {
        let id = &problem.id;
        run.context.warn(&format!(
            "{id} cannot be hacked: it needs a `spec` and a `reference` in its \
             tribunal.yaml, or a statement in place of the spec"
        ));
        return Ok(Vec::new());
    };
    // The progress bar counts submissions, so each search's own progress is dropped.
    let without_progress = |event: Event<'_>| {
        if !event.is_progress() {
            (run.context.events)(event);
        }
    };
    let context = Context {
        events: &without_progress,
        ..run.context
    };
    let judge = Judge::new(context, problem)?;
    let reference = judge::build_reference(&context, problem, &Source::Path(reference.clone()))?;
    let validators = Validators::of_package(&context, problem)?;
    let search_key = search_key(
        &judge,
        problem,
        &spec,
        &reference,
        &validators,
        options.budget,
    )?;
    let tools = InputTools {
        validators,
        reference: Some(reference),
        ..InputTools::of_spec(problem, &judge, Some(spec))
    };
    // A spec that was read from the statement may allow invalid inputs, so it alone lowers no mark.
    let hacks_lower_marks = problem.spec.is_some() || !tools.validators.is_empty();
    let mut folder = options.folder.join(&problem.id);
    if !hacks_lower_marks {
        folder.push(UNCONFIRMED_FOLDER);
    }
    let mut hacks = HackFolder::open(folder, &tools)?;

    run.context
        .phase(&format!("hacking {}", problem.id), Some(accepted.len()));
    let mut stressed: HashSet<Digest> = HashSet::new();
    for row in accepted {
        run.context.step();
        let Prepared::Ready(program) = build_attempt(&context, problem, row.attempt, false)? else {
            continue;
        };
        // Under this key the store remembers that the search found nothing.
        let survival_key = Digester::new("survived 2")
            .value(&(search_key, program.digest()))
            .finish();
        if !stressed.insert(survival_key)
            || run.store.get(survival_key) == Some(true)
            || hacks.defeat(&program)?
        {
            continue;
        }
        let stress = Stress {
            tools: &tools,
            program: &program,
            seed: SEED,
            max_size: None,
            shrink_budget: Some(options.budget),
        };
        let budget = Budget {
            time: Some(options.budget),
            iterations: None,
        };
        match stress.search(budget, run.jobs) {
            Ok((_, None)) => run.store.put(survival_key, &true)?,
            Ok((_, Some(finding))) => {
                let failure = finding.failure;
                hacks.add(
                    &failure.input,
                    failure.expected.as_deref().unwrap_or_default(),
                )?;
            }
            Err(error) if error.is_interrupted() => return Err(error),
            Err(error) => run.context.warn(&format!(
                "{} could not be stressed: {error}",
                row.attempt.display_path
            )),
        }
    }
    if hacks_lower_marks {
        return Ok(hacks.cases);
    }
    warn_of_unconfirmed(&hacks, accepted, &context)?;
    Ok(Vec::new())
}

/// Names the `accepted` submissions that fail hacks which do not count.
fn warn_of_unconfirmed(
    hacks: &HackFolder<'_>,
    accepted: &[&Row<'_>],
    context: &Context<'_>,
) -> Result<()> {
    let problem = hacks.tools.problem;
    let mut defeated: Vec<&str> = Vec::new();
    for row in accepted {
        if let Prepared::Ready(program) = build_attempt(context, problem, row.attempt, false)?
            && hacks.defeat(&program)?
        {
            defeated.push(&row.attempt.display_path);
        }
    }
    if !defeated.is_empty() {
        context.warn(&format!(
            "these submissions fail inputs in {}, which lower no mark since only the \
             statement's spec says that they are valid; to count them, check that \
             spec, put it in the tribunal.yaml of {}, and grade again:",
            short_path(&hacks.path),
            problem.id
        ));
        let lines: Vec<String> = defeated.into_iter().map(printable).collect();
        context.list(&lines.join("\n"));
    }
    Ok(())
}

/// A digest of all but the submission that decides what a search finds.
fn search_key(
    judge: &Judge<'_>,
    problem: &Problem,
    spec: &Spec,
    reference: &Program,
    validators: &Validators,
    budget: Duration,
) -> Result<Digest> {
    // The key of an empty generated case covers the limits, the comparison, the checker and the host.
    let empty_case = problem.extra_case(String::new(), Data::Bytes(Arc::default()), None);
    let validators = validators.digest(&empty_case);
    let rules = judge.case_keys(&[empty_case], 1)?;
    Ok(Digester::new("search 2")
        .value(&(rules, spec.digest(), reference.digest(), validators, budget))
        .finish())
}

/// One problem's folder of hacks.
struct HackFolder<'a> {
    path: PathBuf,
    tools: &'a InputTools<'a>,
    /// The highest number in use. Deleting a hack leaves a gap.
    last_number: u32,
    /// The hacks that count.
    cases: Vec<Case>,
}

impl<'a> HackFolder<'a> {
    /// Takes up the hacks that the folder holds. The constraints or the reference may have been
    /// corrected since they were found, so each is validated and answered again.
    fn open(path: PathBuf, tools: &'a InputTools<'a>) -> Result<Self> {
        let numbers = hack_numbers(&path);
        let mut folder = Self {
            path,
            tools,
            last_number: numbers.last().copied().unwrap_or(0),
            cases: Vec::new(),
        };
        let mut worker = InputWorker::new(tools);
        let leave_out = |why: String| {
            tools
                .judge
                .context
                .warn(&format!("{why}; this hack is left out, and can be deleted"))
        };
        for number in numbers {
            let path = folder.input_path(number);
            let input: Arc<[u8]> = fs::read(&path).reading(&path)?.into();
            let name = short_path(&path);
            if let Some(reason) = worker.rejection_reason(&input, &name)? {
                leave_out(reason);
            } else if let Some(ReferenceAnswer::Answer(answer)) =
                worker.ask_reference(&input, &name)?
            {
                folder.add_case(number, &answer)?;
            } else {
                leave_out(format!("the reference cannot answer {name}"));
            }
        }
        Ok(folder)
    }

    /// Keeps a new hack under the next number.
    fn add(&mut self, input: &[u8], answer: &[u8]) -> Result<()> {
        self.last_number = self.last_number.saturating_add(1);
        atomic::write(&self.input_path(self.last_number), input)?;
        self.add_case(self.last_number, answer)
    }

    /// Whether `program` fails one of the hacks so far, so that it needs no search of its own.
    fn defeat(&self, program: &Program) -> Result<bool> {
        let judge = self.tools.judge;
        let mut runner = CaseRunner::without_memory_figures(judge, program);
        for case in &self.cases {
            let verdict = runner.judge(case, &judge.limits(program, case)?)?.verdict;
            if verdict.is_charged() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Writes the answer beside the input with this number, and makes the two a case.
    fn add_case(&mut self, number: u32, answer: &[u8]) -> Result<()> {
        let input_path = self.input_path(number);
        let answer_path = input_path.with_extension("ans");
        atomic::write(&answer_path, answer)?;
        let name = format!("hack/hack-{number}");
        self.cases.push(self.tools.problem.extra_case(
            name,
            Data::File(input_path),
            Some(Data::File(answer_path)),
        ));
        Ok(())
    }

    fn input_path(&self, number: u32) -> PathBuf {
        self.path.join(format!("hack-{number}.in"))
    }
}

/// The `N` of each `hack-N.in` in `folder`, in ascending order.
fn hack_numbers(folder: &Path) -> Vec<u32> {
    let number_of = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let digits = name.strip_prefix("hack-")?.strip_suffix(".in")?;
        // `hack-01.in` is not ours, and would not be found again by its number.
        digits
            .parse::<u32>()
            .ok()
            .filter(|number| number.to_string() == digits)
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut numbers: Vec<u32> = entries.filter_map(number_of).collect();
    numbers.sort_unstable();
    numbers
}
