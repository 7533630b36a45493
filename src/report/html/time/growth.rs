//! How the time and the memory grow in one series: in words, as a plot and as a table.

use super::table::scrolling_table;
use crate::base::units::{Size, millis, show_time};
use crate::report::html::plot::{Marker, Plot, PlotPoint, Tick};
use crate::report::model::growth_wording::{
    memory_growth, predicted_time, time_classes, time_exponent,
};
use crate::timing::{Point, Series};
use maud::{Markup, html};
use std::time::Duration;

/// Keeps a series of a single size from dividing by zero.
const MIN_LOG_SIZE_RANGE: f64 = 1e-9;

/// One point of the plot, and one row of the table.
struct Entry {
    size: i64,
    marker: Marker,
    /// The low end, the time itself, and the high end.
    times_ms: [f64; 3],
    time_in_words: String,
    /// `None` for a prediction.
    memory: Option<Size>,
}

pub fn tile(series: &Series, shape: &str, limit: Duration) -> Markup {
    let fit = series.time();
    let entries = entries(series);
    let growing = series.variables.join(", ");
    html! {
        div {
            h3 { "Growing " (growing) ": " (time_classes(&fit)) }
            p.faint {
                @if let Some(exponent) = time_exponent(&fit) { "Exponent " (exponent) " · " }
                "shape " (shape) " · memory " (memory_growth(series))
                @for (name, value) in &series.held { " · " (name) " stays at " (value) }
                @if fit.predicted.is_some() {
                    br;
                    "At " (series.describe_size(series.upper_bound)) ": " (predicted_time(&fit))
                }
            }
            (plot(series, &entries, limit).svg())
            p.legend {
                span { (Marker::Measured.symbol()) } "\u{a0}measured"
                span { (Marker::Stopped.symbol()) } "\u{a0}stopped"
                span { (Marker::Predicted.symbol()) } "\u{a0}predicted, with its range"
            }
            details {
                summary { "Table of the points" }
                (scrolling_table(&format!("Times as {growing} grow"), rows(series, &entries)))
            }
        }
    }
}

fn entries(series: &Series) -> Vec<Entry> {
    let of_run = |point: &Point, marker: Marker, time_in_words: String| Entry {
        size: point.size,
        marker,
        times_ms: [millis(point.cpu); 3],
        time_in_words,
        memory: Some(point.memory),
    };
    let mut entries: Vec<Entry> = Vec::new();
    for point in &series.points {
        entries.push(of_run(point, Marker::Measured, show_time(point.cpu)));
    }
    for point in &series.stopped {
        entries.push(of_run(
            point,
            Marker::Stopped,
            format!("stopped at {}", show_time(point.cpu)),
        ));
    }
    let fit = series.time();
    if let Some(times_ms) = fit.predicted
        && series
            .points
            .last()
            .is_some_and(|last| last.size < series.upper_bound)
    {
        entries.push(Entry {
            size: series.upper_bound,
            marker: Marker::Predicted,
            times_ms,
            time_in_words: format!("predicted {}", predicted_time(&fit)),
            memory: None,
        });
    }
    entries
}

fn rows(series: &Series, entries: &[Entry]) -> Markup {
    html! {
        tr { th { "Size" } th { "Time" } th.number { "Memory" } }
        @for entry in entries {
            tr {
                td { (series.describe_size(entry.size)) }
                td { (entry.time_in_words) }
                td.number { @if let Some(memory) = entry.memory { (memory) } }
            }
        }
    }
}

/// The times by size, on a logarithmic axis that ends at the largest size allowed.
fn plot(series: &Series, entries: &[Entry], limit: Duration) -> Plot {
    let min_size = entries.first().map_or(1, |entry| entry.size.max(1));
    let max_size = series.upper_bound;
    let log_range = (max_size as f64 / min_size as f64)
        .ln()
        .max(MIN_LOG_SIZE_RANGE);
    let position_of = |size: i64| (size.max(1) as f64 / min_size as f64).ln() / log_range;
    let points = entries.iter().map(|entry| PlotPoint {
        position: position_of(entry.size),
        times_ms: entry.times_ms,
        marker: entry.marker,
        class: "mark",
        tooltip: format!(
            "{}: {}",
            series.describe_size(entry.size),
            entry.time_in_words
        ),
    });

    let middle = (min_size as f64 * max_size as f64).sqrt();
    let magnitude = 10f64.powf(middle.log10().floor());
    let middle_size = ((middle / magnitude).round() * magnitude) as i64;
    let ticks = [min_size, middle_size, max_size].map(|size| Tick {
        position: position_of(size),
        label: short_number(size),
    });
    let mut others = series.variables.clone();
    others.retain(|name| *name != series.axis);
    let mut caption = series.axis.clone();
    if !others.is_empty() {
        caption += &format!(", with {} in proportion", others.join(", "));
    }
    Plot {
        points: points.collect(),
        limit,
        ticks: ticks.into(),
        caption,
    }
}

/// Such as `200000` or `1.0e18`, so that three labels fit beside each other on a phone.
fn short_number(size: i64) -> String {
    if size < 10_000_000 {
        size.to_string()
    } else {
        format!("{:.1e}", size as f64)
    }
}
