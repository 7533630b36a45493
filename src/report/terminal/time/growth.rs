//! How time and memory grow with the size of the input, as `--scale` measures it.

use super::curve;
use crate::base::text::printable;
use crate::report::model::growth_wording::{
    is_predicted_over, memory_growth, predicted_time, time_classes, time_exponent,
};
use crate::report::terminal::fit::prose;
use crate::report::terminal::style::{BAD, BOLD, DIM, paint};
use crate::report::terminal::table::Align::Left;
use crate::report::terminal::table::Table;
use crate::timing::Series;
use std::collections::BTreeSet;
use std::time::Duration;

/// A row for each series, and the curve of the first, in which all size variables grow together.
pub fn render(shape: &str, all_series: &[Series], limit: Duration) -> String {
    let title = paint(BOLD, "growth");
    let mut text = format!("\n  {title} on the slowest shape, `{}`\n", printable(shape));
    text += &table(all_series, limit).render();
    text += &held_variables(all_series);
    if let Some(series) = all_series.first() {
        text += &curve::draw(series, limit);
    }
    text
}

fn table(all_series: &[Series], limit: Duration) -> Table {
    let mut table = Table::with_header([
        ("growing", Left),
        ("time", Left),
        ("exponent", Left),
        ("at the maximum", Left),
        ("memory", Left),
    ]);
    for series in all_series {
        let fit = series.time();
        let mut prediction = predicted_time(&fit);
        if is_predicted_over(&fit, limit) {
            prediction = paint(BAD, prediction);
        }
        table.add_row([
            printable(series.variables.join(", ")),
            time_classes(&fit),
            time_exponent(&fit).unwrap_or_default(),
            prediction,
            memory_growth(series),
        ]);
    }
    table
}

/// A line with the values of the variables that did not grow, if there are any.
fn held_variables(all_series: &[Series]) -> String {
    let held: BTreeSet<String> = all_series
        .iter()
        .flat_map(|series| &series.held)
        .map(|(name, value)| format!("{name} = {value}"))
        .collect();
    if held.is_empty() {
        return String::new();
    }
    let values = printable(Vec::from_iter(held).join(", "));
    let note = format!("While one grows alone, the others stay at {values}.");
    prose(&format!("  {}\n", paint(DIM, note)))
}
