//! Measurements put into words, the same for the terminal, the page and the JSON.

use super::growth_wording::{is_predicted_over, predicted_time};
use crate::base::text::{first_and_more, printable};
use crate::base::units::{counted, show_time};
use crate::timing::{CaseTimes, Compliance, InputOrigin, ProgramTimes, Shortfall};
use std::time::Duration;

/// Below this multiple of the limit, a ratio would read as `1.0 times`, so the excess is given.
const BARELY_OVER_RATIO: f64 = 1.1;

/// What goes before a figure that may be larger in truth, as the time of a stopped run is.
pub fn lower_bound_sign(is_lower_bound: bool) -> &'static str {
    if is_lower_bound { ">" } else { "" }
}

/// A time that was measured on `case`, after a `>` if a run was stopped.
pub fn measured_time(case: &CaseTimes, time: Duration) -> String {
    format!("{}{}", lower_bound_sign(case.is_capped()), show_time(time))
}

/// The rest of the sentence that begins with `safe`, `borderline` or `over`, which says why.
pub fn conclusion(timed: &ProgramTimes<'_>) -> String {
    let Some(slowest) = timed.slowest() else {
        return "nothing was measured".to_owned();
    };
    if let Some((case, (verdict, message))) = timed.fault() {
        let case = printable(case);
        return format!("and not accepted: {verdict} on {case}: {message}");
    }
    let time = measured_time(slowest, slowest.cpu().median);
    let limit = show_time(timed.limit);
    let safe_limit = show_time(timed.safe_limit);
    let shortfall = timed.coverage.shortfall();
    match timed.compliance() {
        Compliance::Over => how_far_over(timed.slowest_valid().unwrap_or(slowest), timed.limit),
        Compliance::Borderline if timed.possible_failure().is_some() => match timed.slowest_valid()
        {
            Some(valid) => format!(
                "at {} of {limit} on the inputs that are surely valid, but see the warning below",
                measured_time(valid, valid.cpu().median)
            ),
            None => "because of an input that is possibly invalid".to_owned(),
        },
        Compliance::Borderline if timed.will_outgrow_margin() => {
            format!("at {time} of {limit} so far, but larger inputs should exceed {safe_limit}")
        }
        Compliance::Borderline if timed.not_run() > 0 => {
            format!("at {time} of {limit} so far, but not every case was run")
        }
        Compliance::Borderline if slowest.cpu().max <= timed.safe_limit && shortfall.is_some() => {
            let cause = match shortfall {
                Some(Shortfall::NoValidInput) => "no valid input of the largest size was found",
                Some(Shortfall::Capped) => "--max-size left out the largest inputs",
                _ => "time ran out before all the largest inputs were run; raise --budget",
            };
            format!("at {time} of {limit} so far, but {cause}")
        }
        Compliance::Borderline => {
            format!("at {time} of {limit}; safe means every run within {safe_limit}")
        }
        Compliance::Safe => format!("at {time} of {limit}; every run stayed within {safe_limit}"),
    }
}

/// The rest of the sentence that begins with `over`.
fn how_far_over(slowest: &CaseTimes, time_limit: Duration) -> String {
    let median = slowest.cpu().median;
    let ratio = median.div_duration_f64(time_limit);
    let time = measured_time(slowest, median);
    let limit = show_time(time_limit);
    if ratio >= BARELY_OVER_RATIO {
        let more_than = if slowest.is_capped() {
            "more than "
        } else {
            ""
        };
        format!("at {more_than}{ratio:.1} times the limit: {time} against {limit}")
    } else if slowest.is_capped() {
        format!(
            "the limit of {limit}, where the run was stopped; raise --budget or --cap to see by \
             how much"
        )
    } else {
        let excess = show_time(median.saturating_sub(time_limit));
        format!("by {excess}: {time} against a limit of {limit}")
    }
}

/// Why the figures may mislead, including that the largest input is predicted to be too slow.
pub fn warnings(timed: &ProgramTimes<'_>) -> Vec<String> {
    let mut warnings = timed.doubts();
    warnings.extend(possible_failure(timed));
    warnings.extend(unreached_sizes(timed));
    // In the first series, all size variables grow together.
    if let Some(growth) = &timed.growth
        && let Some(series) = growth.series.first()
    {
        let fit = series.time();
        if is_predicted_over(&fit, timed.limit) {
            warnings.push(format!(
                "at {} it is predicted to be over the limit: {}",
                series.describe_size(series.upper_bound),
                predicted_time(&fit)
            ));
        }
    }
    warnings
}

fn possible_failure(timed: &ProgramTimes<'_>) -> Option<String> {
    let case = timed.possible_failure()?;
    let failure = match case.fault() {
        Some((verdict, _)) => format!("gets {verdict}"),
        None => format!("takes {}", measured_time(case, case.cpu().median)),
    };
    let unread = &timed.coverage.unread;
    Some(format!(
        "it {failure} on {}, which is possibly invalid; check it against what the spec leaves out: {}",
        case.name,
        first_and_more(unread.first()?, unread.len())
    ))
}

fn unreached_sizes(timed: &ProgramTimes<'_>) -> Option<String> {
    let sizes = timed.coverage.unreached_sizes.iter().flatten();
    let bounds: Vec<String> = sizes
        .map(|size| format!("{} ≤ {}", size.name, size.max))
        .collect();
    // The largest inputs are left out once a program has failed.
    if bounds.is_empty() || !timed.coverage.has_finished_largest {
        return None;
    }
    Some(format!(
        "no case comes near the constraints ({}), and no generated input does",
        bounds.join(", ")
    ))
}

/// What is said last if nothing could make inputs.
pub const ONLY_THESE_CASES: &str = "The result holds only for these cases. With a --spec or a statement, the largest inputs are tried too.";

/// A sentence on the inputs that the program was run on. `None` if those were only the cases.
pub fn inputs_covered(timed: &ProgramTimes<'_>) -> Option<String> {
    let coverage = &timed.coverage;
    let origin = match coverage.origin {
        InputOrigin::Cases => return None,
        InputOrigin::Spec => "the spec",
        InputOrigin::Statement => "the statement's spec",
        InputOrigin::Generator => "the generator",
    };
    // Nothing says how large a generator's inputs are.
    let large = match (coverage.origin, coverage.max_size) {
        (_, Some(max_size)) => format!("of size {max_size}"),
        _ if !coverage.named_caps.is_empty() => format!("with {}", coverage.named_caps.join(", ")),
        (InputOrigin::Generator, None) => "of whatever size it chose".to_owned(),
        (_, None) => "of the largest size".to_owned(),
    };
    let mut generated: Vec<String> = Vec::new();
    for (count, kind) in [
        (coverage.small_inputs, "small"),
        (coverage.largest_inputs, &large),
        (coverage.searched_inputs, "in the search"),
    ] {
        if count > 0 {
            generated.push(format!("{count} {kind}"));
        }
    }
    let mut parts: Vec<String> = Vec::new();
    if timed.own_cases_run() > 0 || generated.is_empty() {
        parts.push(counted(timed.own_cases_run(), "case"));
    }
    if !generated.is_empty() {
        parts.push(format!("inputs from {origin}: {}", generated.join(", ")));
    }
    let mut sentence = format!("Tried {}.", parts.join(", and "));
    if coverage.refused_inputs > 0 {
        let kinds = counted(coverage.refused_inputs, "kind");
        sentence += &format!(" No valid one was found for {kinds} of large input.");
    }
    Some(sentence)
}
