//! `submissions/submissions.yaml`: for patterns of solutions' names, what is expected of them.

use crate::base::error::Result;
use crate::base::verdict::Verdict::{self, Accepted, RuntimeError, TimeLimit, WrongAnswer};
use crate::base::yaml::Node;
use crate::problem::{Expectation, Solution, matches_or_holds};
use globset::{GlobBuilder, GlobMatcher};

pub const FILE: &str = "submissions.yaml";
/// An entry's key that is in neither of these two lists is a pattern of cases.
const DESCRIPTIVE_KEYS: &[&str] = &["language", "entrypoint", "authors", "model_solution"];
const EXPECTATION_KEYS: &[&str] = &[
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];
/// A pattern is compiled to a regular expression, which these keep small.
const LONGEST_PATTERN: usize = 1000;
const MOST_BRACES: usize = 20;

/// What the file says of the solutions that one pattern matches.
pub struct PatternEntry {
    matcher: GlobMatcher,
    language: Option<String>,
    entry_point: Option<String>,
    /// `read` gives those under a pattern of cases. The caller adds the one about all cases.
    pub expectations: Vec<Expectation>,
    /// Whether it has any of the [`EXPECTATION_KEYS`] itself.
    expects_of_all_cases: bool,
}

/// The [`EXPECTATION_KEYS`] of an entry. Each field is the key of its name.
pub struct StatedExpectation {
    permitted: Option<Vec<Verdict>>,
    required: Option<Vec<Verdict>>,
    /// The least and the most.
    score: Option<(f64, f64)>,
    message: Option<String>,
    use_for_time_limit: TimeLimitUse,
}

/// How a solution's time bounds the time limit.
#[derive(Clone, Copy, PartialEq)]
enum TimeLimitUse {
    /// As its verdicts imply.
    Implied,
    Never,
    /// The limit must leave room for it.
    Lower,
    /// The limit must stop it.
    Upper,
}

impl PatternEntry {
    pub fn read(pattern: &str, stated: &Node) -> Result<Self> {
        let mut expectations: Vec<Expectation> = Vec::new();
        for (key, value) in stated.entries() {
            if !DESCRIPTIVE_KEYS.contains(&key) && !EXPECTATION_KEYS.contains(&key) {
                let mut expectation =
                    StatedExpectation::read(value)?.with_defaults(&Expectation::default());
                expectation.scope = Some(matcher(key, value)?);
                expectations.push(expectation);
            }
        }
        Ok(Self {
            matcher: matcher(pattern, stated)?,
            language: text_of("language", stated)?,
            entry_point: text_of("entrypoint", stated)?,
            expectations,
            expects_of_all_cases: EXPECTATION_KEYS.iter().any(|key| stated.get(key).is_some()),
        })
    }

    /// Returns how many solutions the pattern matches.
    pub fn apply(&self, solutions: &mut [Solution]) -> usize {
        let mut matched = 0;
        for solution in solutions {
            if !matches_or_holds(&self.matcher, &solution.name) {
                continue;
            }
            matched += 1;
            solution.expectations.extend_from_slice(&self.expectations);
            solution.language = self.language.clone().or(solution.language.take());
            solution.entry_point = self.entry_point.clone().or(solution.entry_point.take());
            if self.expects_of_all_cases {
                solution.sufficient_verdict = None;
            }
        }
        matched
    }
}

impl StatedExpectation {
    pub fn read(stated: &Node) -> Result<Self> {
        if stated.as_mapping().is_none() && !stated.is_empty() {
            let keys = EXPECTATION_KEYS.join(", ");
            return Err(stated.mismatch(format!("must hold keys such as {keys}")));
        }
        Ok(Self {
            permitted: stated.get("permitted").map(read_verdicts).transpose()?,
            required: stated.get("required").map(read_verdicts).transpose()?,
            score: stated.get("score").map(read_score).transpose()?,
            message: text_of("message", stated)?,
            use_for_time_limit: match stated.get("use_for_time_limit") {
                Some(value) => read_time_limit_use(value)?,
                None => TimeLimitUse::Implied,
            },
        })
    }

    /// The expectation, with the verdicts of `defaults` where it states none.
    pub fn with_defaults(self, defaults: &Expectation) -> Expectation {
        let mut permitted = self.permitted.unwrap_or(defaults.permitted.clone());
        let mut required = self.required.unwrap_or(defaults.required.clone());
        match self.use_for_time_limit {
            TimeLimitUse::Lower if permitted.is_empty() => {
                permitted = vec![Accepted, WrongAnswer, RuntimeError];
            }
            TimeLimitUse::Lower => permitted.retain(|&verdict| verdict != TimeLimit),
            TimeLimitUse::Upper => required = vec![TimeLimit],
            TimeLimitUse::Implied | TimeLimitUse::Never => {}
        }
        let mut expectation = Expectation::new(&permitted, &required);
        if self.use_for_time_limit == TimeLimitUse::Never {
            expectation.bound = None;
        }
        expectation.score = self.score;
        expectation.message = self.message;
        expectation
    }
}

fn read_time_limit_use(value: &Node) -> Result<TimeLimitUse> {
    match (value.as_switch(), value.as_text()) {
        (Some(true), _) => Ok(TimeLimitUse::Implied),
        (Some(false), _) => Ok(TimeLimitUse::Never),
        (_, Some("lower")) => Ok(TimeLimitUse::Lower),
        (_, Some("upper")) => Ok(TimeLimitUse::Upper),
        _ => Err(value.mismatch("must be false, `lower` or `upper`")),
    }
}

fn read_score(value: &Node) -> Result<(f64, f64)> {
    let ends = match value.as_list() {
        Some([least, most]) => least.as_number().zip(most.as_number()),
        _ => value.as_number().map(|score| (score, score)),
    };
    ends.ok_or_else(|| value.mismatch("must be a number or a list of two"))
}

fn read_verdicts(value: &Node) -> Result<Vec<Verdict>> {
    let verdict = |word: String| match word.as_str() {
        "AC" => Ok(Accepted),
        "WA" => Ok(WrongAnswer),
        "TLE" => Ok(TimeLimit),
        "RTE" => Ok(RuntimeError),
        _ => Err(value.error(format!("`{word}` is not one of AC, WA, TLE and RTE"))),
    };
    value.words().into_iter().map(verdict).collect()
}

/// An empty text counts as absent.
fn text_of(key: &str, entry: &Node) -> Result<Option<String>> {
    let text = entry.get(key).map(Node::string).transpose()?;
    Ok(text.filter(|text| !text.is_empty()))
}

/// `pattern` is the key of `entry`.
fn matcher(pattern: &str, entry: &Node) -> Result<GlobMatcher> {
    let invalid = |cause: String| entry.error(cause).help("correct that pattern");
    if pattern.len() > LONGEST_PATTERN || pattern.matches('{').count() > MOST_BRACES {
        return Err(invalid(format!(
            "a pattern has at most {LONGEST_PATTERN} characters and {MOST_BRACES} braces"
        )));
    }
    let glob = GlobBuilder::new(without_spaces_in_braces(pattern).trim_end_matches('/'))
        .literal_separator(true)
        .empty_alternates(true)
        .build()
        .map_err(|cause| invalid(cause.to_string()))?;
    Ok(glob.compile_matcher())
}

/// Drops the spaces around the alternatives in `{a, b}`.
fn without_spaces_in_braces(pattern: &str) -> String {
    const MARKS: [char; 3] = ['{', ',', '}'];
    let mut result = String::new();
    let mut depth: usize = 0;
    for piece in pattern.split_inclusive(MARKS) {
        let (word, mark) = piece.split_at(piece.trim_end_matches(MARKS).len());
        result += if depth > 0 { word.trim() } else { word };
        result += mark;
        match mark {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    result
}
