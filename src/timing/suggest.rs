//! The time limit that a problem's solutions imply, by the rule of the ICPC package format: the
//! lowest round limit that leaves the accepted solutions their margin.

use super::case_times::CaseTimes;
use super::extra_input::Purpose;
use super::program_times::ProgramTimes;
use crate::base::stats::round_up;
use crate::problem::Margins;
use std::time::Duration;

/// A solution's median time on its slowest case.
#[derive(Clone, Debug)]
pub struct SolutionTime {
    pub name: String,
    /// Divided by the factor of its language, so that it compares with the problem's limit.
    pub time: Duration,
    /// It was stopped, or not run on every case, so it may be slower still.
    pub is_lower_bound: bool,
}

impl SolutionTime {
    /// `None` if no case was run.
    fn of(timed: &ProgramTimes<'_>) -> Option<Self> {
        // The rule is about the problem's cases. The small and the largest inputs, which `time` adds
        // without being asked, count only if no case was run.
        let counts = |case: &&CaseTimes| match &case.extra {
            None => true,
            Some(input) => {
                !input.may_be_invalid && !matches!(input.purpose, Purpose::Small | Purpose::Largest)
            }
        };
        let slowest = if timed.own_cases_run() > 0 {
            timed.slowest_first().into_iter().find(counts)?
        } else {
            timed.slowest()?
        };
        Some(Self {
            name: timed.program.label.clone(),
            time: slowest.cpu().median.div_f64(timed.program.time_factor()),
            is_lower_bound: slowest.is_capped() || timed.not_run() > 0,
        })
    }
}

/// The two solutions that bound the time limit.
pub struct Suggestion {
    pub margins: Margins,
    pub slowest_accepted: SolutionTime,
    /// The fastest of the solutions that are meant to exceed the limit.
    pub fastest_too_slow: Option<SolutionTime>,
}

impl Suggestion {
    /// Each solution comes with whether it is meant to be too slow. `None` without an accepted one.
    pub fn of<'a>(
        margins: Margins,
        solutions: impl Iterator<Item = (&'a ProgramTimes<'a>, bool)>,
    ) -> Option<Self> {
        let mut accepted: Vec<SolutionTime> = Vec::new();
        let mut too_slow: Vec<SolutionTime> = Vec::new();
        for (timed, is_too_slow) in solutions {
            if is_too_slow {
                too_slow.extend(SolutionTime::of(timed));
            } else {
                accepted.extend(SolutionTime::of(timed));
            }
        }
        Self::of_times(margins, accepted, too_slow)
    }

    fn of_times(
        margins: Margins,
        accepted: Vec<SolutionTime>,
        too_slow: Vec<SolutionTime>,
    ) -> Option<Self> {
        Some(Self {
            margins,
            slowest_accepted: accepted.into_iter().max_by_key(|solution| solution.time)?,
            fastest_too_slow: too_slow.into_iter().min_by_key(|solution| solution.time),
        })
    }

    /// The lowest limit that leaves the accepted solutions their margin.
    pub fn at_least(&self) -> Duration {
        self.slowest_accepted.time.mul_f64(self.margins.accepted)
    }

    /// The highest limit that the too-slow solutions exceed by their margin.
    pub fn at_most(&self) -> Option<Duration> {
        let fastest = self.fastest_too_slow.as_ref()?;
        Some(fastest.time.div_f64(self.margins.too_slow))
    }

    /// The suggested limit.
    pub fn limit(&self) -> Duration {
        round_up(self.at_least(), self.margins.resolution)
    }

    /// Whether the suggested limit also rejects every too-slow solution by its margin.
    pub fn separates(&self) -> bool {
        self.at_most().is_none_or(|at_most| self.limit() <= at_most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn suggestion(margins: Margins, accepted: &[u64], too_slow: &[u64]) -> Option<Suggestion> {
        let solution = |&milliseconds: &u64| SolutionTime {
            name: String::new(),
            time: Duration::from_millis(milliseconds),
            is_lower_bound: false,
        };
        let times = |all: &[u64]| all.iter().map(solution).collect();
        Suggestion::of_times(margins, times(accepted), times(too_slow))
    }

    #[test]
    fn the_limit_is_the_lowest_round_one_that_leaves_the_margin() {
        let usual = Margins::default();
        let fine = Margins {
            resolution: Duration::from_millis(100),
            ..usual
        };
        let wide = Margins {
            accepted: 5.0,
            too_slow: 2.0,
            ..usual
        };
        // The times of the accepted and the too-slow solutions; the limit, and if it separates
        // them.
        for (margins, accepted, too_slow, expected) in [
            (usual, &[3][..], &[][..], (1000, true)),
            (usual, &[120, 500], &[9000, 1500], (1000, true)),
            (usual, &[120, 500], &[9000, 1499], (1000, false)),
            (usual, &[501, 120], &[2000], (2000, false)),
            (fine, &[501, 120], &[2000], (1100, true)),
            (wide, &[501], &[6000], (3000, true)),
        ] {
            let suggestion = suggestion(margins, accepted, too_slow).unwrap();
            let found = (suggestion.limit().as_millis(), suggestion.separates());
            assert_eq!(found, expected, "{accepted:?} {too_slow:?}");
        }
    }

    #[test]
    fn there_is_no_suggestion_without_an_accepted_solution() {
        assert!(suggestion(Margins::default(), &[], &[2000]).is_none());
    }
}
