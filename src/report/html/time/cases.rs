//! One submission's time on each case, as a plot and as a table.

use super::table::scrolling_table;
use crate::base::units::{counted, millis, show_time};
use crate::report::html::plot::{Marker, Plot, PlotPoint, even_position};
use crate::report::model::time_wording::measured_time;
use crate::timing::{CaseTimes, ProgramTimes};
use maud::{Markup, html};

/// The other cases are listed on request.
const CASES_LISTED_AT_FIRST: usize = 5;
const MAX_SHOWN_CASES: usize = 2000;

pub fn render(timed: &ProgramTimes<'_>) -> Markup {
    let mut cases = timed.slowest_first();
    cases.truncate(MAX_SHOWN_CASES);
    let (slowest, faster) = cases.split_at(cases.len().min(CASES_LISTED_AT_FIRST));
    let dot = Marker::Measured.symbol();
    html! {
        h3 { "Time per case" }
        (plot(timed, &cases).svg())
        p.legend {
            span.safe { (dot) } "\u{a0}within " (show_time(timed.safe_limit))
            span.borderline { (dot) } "\u{a0}within the limit"
            span.over { (dot) } "\u{a0}over"
            span { (Marker::Stopped.symbol()) } "\u{a0}stopped"
            span { "│" } "\u{a0}fastest to slowest run"
        }
        (table("Slowest cases", slowest))
        @if !faster.is_empty() {
            details {
                summary { (counted(faster.len(), "faster case")) }
                (table("Faster cases", faster))
            }
        }
    }
}

fn table(title: &str, cases: &[&CaseTimes]) -> Markup {
    let rows = html! {
        tr {
            th { (title) }
            @for title in ["Runs", "Median", "Memory"] { th.number { (title) } }
        }
        @for case in cases {
            @let cpu = case.cpu();
            tr {
                td {
                    (case.name)
                    @if let Some(input) = &case.extra {
                        small {
                            (input.description)
                            @if input.may_be_invalid { " (possibly invalid)" }
                        }
                    }
                }
                td.number { (case.measurements.len()) }
                td.number {
                    (measured_time(case, cpu.median))
                    @if case.is_capped() {
                        small { "stopped" }
                    } @else if case.measurements.len() > 1 {
                        small { (show_time(cpu.min)) " to " (show_time(cpu.max)) }
                    }
                }
                td.number { (case.memory()) }
            }
        }
    };
    scrolling_table(title, rows)
}

fn plot(timed: &ProgramTimes<'_>, cases: &[&CaseTimes]) -> Plot {
    let mut points: Vec<PlotPoint> = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let cpu = case.cpu();
        let class = if cpu.median > timed.limit {
            "over"
        } else if cpu.max > timed.safe_limit {
            "borderline"
        } else {
            "safe"
        };
        points.push(PlotPoint {
            position: even_position(index, cases.len()),
            times_ms: [cpu.min, cpu.median, cpu.max].map(millis),
            marker: if case.is_capped() {
                Marker::Stopped
            } else {
                Marker::Measured
            },
            class,
            tooltip: format!("{}: {}", case.name, measured_time(case, cpu.median)),
        });
    }
    Plot {
        points,
        limit: timed.limit,
        ticks: Vec::new(),
        caption: "cases, slowest first".to_owned(),
    }
}
