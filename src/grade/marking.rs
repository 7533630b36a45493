//! The assignment's rules for marks, with its names resolved to this class's contestants and problems.

use super::assignment::{Assignment, LatePolicy, PersonalTime};
use super::intake::{Attempt, Contestant, ContestantIndex, Intake, StatedFacts, listed};
use super::lateness::Lateness;
use super::rules::{AttemptRule, Ranking};
use super::scoring_mode::{ScoringMode, rounded};
use crate::base::error::Result;
use crate::base::yaml::Node;
use crate::problem::Problem;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

/// What a rejected attempt costs under the ICPC's rules.
const USUAL_PENALTY: SignedDuration = SignedDuration::from_mins(20);

#[derive(Clone, Copy)]
pub struct ProblemMarking {
    pub scoring: ScoringMode,
    /// What its score is multiplied by.
    pub weight: f64,
}

/// A score that the teacher has set. It is final: neither the weight nor a late penalty applies.
pub struct AdjustedScore {
    pub score: f64,
    pub reason: String,
    /// What the row refers to if nothing was handed in.
    pub(super) stand_in: Attempt,
}

pub struct Marking {
    /// The mode of the problems that have none of their own.
    pub usual_scoring: ScoringMode,
    /// One for each problem.
    pub problems: Vec<ProblemMarking>,
    pub attempt_rule: AttemptRule,
    pub ranking: Ranking,
    /// What each rejected attempt at a solved problem adds to the penalty.
    pub rejection_penalty: SignedDuration,
    pub zone: TimeZone,
    pub deadline: Option<Timestamp>,
    pub late: Option<LatePolicy>,
    start: Option<Timestamp>,
    /// By contestant.
    extensions: HashMap<usize, Timestamp>,
    stated_times: HashMap<usize, Timestamp>,
    /// By contestant and problem.
    pub(super) adjustments: BTreeMap<(usize, usize), AdjustedScore>,
}

impl ProblemMarking {
    /// The most that `problem` can earn, with its weight.
    pub fn max_score(self, problem: &Problem) -> f64 {
        rounded(self.scoring.max_score(problem.scoring()) * self.weight)
    }
}

impl Marking {
    /// Fails, giving the line, if `assignment` names a contestant or a problem that does not exist.
    pub fn new(
        assignment: &Assignment,
        problems: &[Problem],
        markings: Vec<ProblemMarking>,
        intake: &Intake,
    ) -> Result<Self> {
        let people = People::of(intake);
        let mut adjustments: BTreeMap<(usize, usize), AdjustedScore> = BTreeMap::new();
        for stated in &assignment.adjustments {
            let place = &stated.contestant;
            let contestant = people.find(&place.string()?, place)?;
            let problem = find_problem(stated.problem.as_ref(), problems, place)?;
            let max_score = markings[problem].max_score(&problems[problem]);
            if stated.score > max_score {
                let cause = format!(
                    "a score of {} is above the {max_score} that {} is worth",
                    stated.score, problems[problem].id
                );
                return Err(place.located(cause));
            }
            let adjustment = AdjustedScore {
                score: rounded(stated.score),
                reason: stated.reason.clone(),
                stand_in: Attempt {
                    contestant,
                    problem,
                    path: PathBuf::new(),
                    display_path: String::new(),
                    home: None,
                    facts: StatedFacts::default(),
                },
            };
            if adjustments
                .insert((contestant, problem), adjustment)
                .is_some()
            {
                return Err(place
                    .located("this score is adjusted twice")
                    .help("remove one of the entries"));
            }
        }
        Ok(Self {
            usual_scoring: assignment.scoring.unwrap_or_default(),
            problems: markings,
            attempt_rule: assignment.attempt.unwrap_or_default(),
            ranking: assignment.ranking.unwrap_or_default(),
            rejection_penalty: intake.contest.penalty.unwrap_or(USUAL_PENALTY),
            zone: assignment.timezone.clone().unwrap_or_else(TimeZone::system),
            deadline: assignment.deadline,
            late: assignment.late,
            start: assignment.start,
            extensions: people.times(&assignment.extensions)?,
            stated_times: people.times(&assignment.submitted)?,
            adjustments,
        })
    }

    /// When it was handed in, as the assignment states or else the download. A file's modification time is never used.
    pub fn submitted_at(&self, attempt: &Attempt) -> Option<Timestamp> {
        let stated = self.stated_times.get(&attempt.contestant).copied();
        stated.or_else(|| attempt.facts.submitted_at?.in_zone(&self.zone))
    }

    pub fn deadline_of(&self, contestant: usize) -> Option<Timestamp> {
        self.extensions.get(&contestant).copied().or(self.deadline)
    }

    /// An attempt without a time counts as on time.
    pub fn lateness(&self, attempt: &Attempt) -> Lateness {
        match (
            self.submitted_at(attempt),
            self.deadline_of(attempt.contestant),
        ) {
            (Some(submitted), Some(deadline)) => Lateness::of(submitted, deadline, self.late),
            _ => Lateness::default(),
        }
    }

    /// Whether it was made before the contest's start, or too late to earn anything.
    pub fn is_out_of_time(&self, attempt: &Attempt) -> bool {
        self.lateness(attempt).is_too_late || self.is_before_start(attempt)
    }

    fn is_before_start(&self, attempt: &Attempt) -> bool {
        self.ranking == Ranking::Icpc
            && self
                .contest_time(attempt)
                .is_some_and(|time| time.is_negative())
    }

    /// How long after the contest's start it was made.
    pub fn contest_time(&self, attempt: &Attempt) -> Option<SignedDuration> {
        let since_start = || Some(self.submitted_at(attempt)?.duration_since(self.start?));
        attempt.facts.contest_time.or_else(since_start)
    }

    /// Warnings about missing or surprising submission times, each with what the marks will assume.
    pub fn warnings(&self, intake: &Intake) -> Vec<String> {
        let authors = |is_meant: &dyn Fn(&Attempt) -> bool| {
            let attempts = intake.attempts.iter().filter(|attempt| is_meant(attempt));
            let indices: BTreeSet<usize> = attempts.map(|attempt| attempt.contestant).collect();
            listed(
                indices
                    .into_iter()
                    .map(|index| &*intake.contestants[index].name)
                    .collect(),
            )
        };
        let has_no_time =
            |attempt: &Attempt| self.deadline.is_some() && self.submitted_at(attempt).is_none();
        let mut warnings: Vec<String> = Vec::new();
        if let Some(names) = authors(&has_no_time) {
            warnings.push(format!(
                "no time can be read from the download for {names}, so they count as on time; `submitted:` in the \
                 assignment file states one"
            ));
        }
        if let Some(names) =
            authors(&|attempt| has_no_time(attempt) && attempt.facts.is_marked_late)
        {
            warnings.push(format!(
                "the download marks {names} as late, but not by how much, so nothing is taken off"
            ));
        }
        if self.late.is_none()
            && let Some(names) = authors(&|attempt| self.lateness(attempt).days > 0)
        {
            warnings.push(format!(
                "{names} handed in late, which costs nothing until the assignment file has `late:`"
            ));
        }
        if let Some(names) = authors(&|attempt| self.is_before_start(attempt)) {
            warnings.push(format!(
                "{names} handed in before the `start`, which solves nothing"
            ));
        }
        if self.ranking == Ranking::Icpc
            && let Some(names) = authors(&|attempt| self.contest_time(attempt).is_none())
        {
            warnings.push(format!(
                "no contest time is known for {names}, so their solves count at minute 0; an assignment \
                 file can state the `start:`"
            ));
        }
        warnings
    }
}

/// Resolves the names in an assignment file to contestants, with errors that give the line.
struct People<'a> {
    contestants: &'a [Contestant],
    index: ContestantIndex<'a>,
}

impl<'a> People<'a> {
    fn of(intake: &'a Intake) -> Self {
        Self {
            contestants: &intake.contestants,
            index: ContestantIndex::new(&intake.contestants),
        }
    }

    /// The one contestant who is meant by the name that was `typed` at `place`.
    fn find(&self, typed: &str, place: &Node) -> Result<usize> {
        let typed = typed.trim();
        let names_of = |indices: &[usize]| {
            let names = indices.iter().map(|&index| &*self.contestants[index].name);
            listed(names.collect()).unwrap_or_default()
        };
        match self.index.find(typed) {
            [only] => Ok(*only),
            [] => {
                let all = names_of(&Vec::from_iter(0..self.contestants.len()));
                Err(place
                    .error(format!("nobody is called `{typed}`"))
                    .help(format!("use a name or an id that --dry-run lists: {all}")))
            }
            several => Err(place
                .error(format!("several people are called `{typed}`"))
                .help(format!("choose one of {}", names_of(several)))),
        }
    }

    fn times(&self, stated: &[PersonalTime]) -> Result<HashMap<usize, Timestamp>> {
        let mut times: HashMap<usize, Timestamp> = HashMap::new();
        for one in stated {
            if times
                .insert(self.find(&one.contestant, &one.place)?, one.time)
                .is_some()
            {
                return Err(one
                    .place
                    .located(format!("`{}` is named twice", one.contestant))
                    .help("remove one of the entries"));
            }
        }
        Ok(times)
    }
}

/// The problem that `stated` names, or the only one. The error for a missing name points at `entry`.
fn find_problem(stated: Option<&Node>, problems: &[Problem], entry: &Node) -> Result<usize> {
    let ids: Vec<&str> = problems.iter().map(|problem| problem.id.as_str()).collect();
    let help = format!("the problems are {}", ids.join(", "));
    let Some(stated) = stated else {
        return match problems {
            [_] => Ok(0),
            _ => Err(entry.located("this adjustment has no `problem`").help(help)),
        };
    };
    let typed = stated.string()?;
    if let Some(index) = ids.iter().position(|id| *id == typed) {
        return Ok(index);
    }
    let mut with_alias =
        (0..problems.len()).filter(|&index| problems[index].aliases.contains(&typed));
    let cause = match (with_alias.next(), with_alias.next()) {
        (Some(only), None) => return Ok(only),
        (Some(_), Some(_)) => format!("several problems are called `{typed}`"),
        (None, _) => format!("no problem is called `{typed}`"),
    };
    Err(stated.error(cause).help(help))
}
