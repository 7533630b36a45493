//! The time limit that `--suggest` proposes, with the arithmetic behind it.

use crate::base::text::printable;
use crate::base::units::show_time;
use crate::report::model::time_wording::lower_bound_sign;
use crate::report::terminal::fit::prose;
use crate::report::terminal::style::{BOLD, DIM, paint, warning_sign};
use crate::report::terminal::table::Align::Left;
use crate::report::terminal::table::Table;
use crate::timing::Suggestion;

pub fn render(suggestion: &Suggestion) -> String {
    let title = format!("Suggested limit: {}", show_time(suggestion.limit()));
    let mut text = format!(
        "{}, the least multiple of {} that is\n",
        paint(BOLD, title),
        show_time(suggestion.margins.resolution)
    );
    text += &bounds(suggestion).render();
    if let Some(warning) = warning(suggestion) {
        text += &prose(&format!("{} {warning}\n", warning_sign()));
    }
    text
}

/// The bounds on the limit, each with the solution that it comes from.
fn bounds(suggestion: &Suggestion) -> Table {
    let mut table = Table::new([Left, Left, Left]);

    let accepted = &suggestion.slowest_accepted;
    let sign = lower_bound_sign(accepted.is_lower_bound);
    let product = format!(
        "{sign}{} × {} = {sign}{}",
        show_time(accepted.time),
        suggestion.margins.accepted,
        show_time(suggestion.at_least())
    );
    let name = paint(DIM, printable(&accepted.name));
    table.add_row(["at least".to_owned(), product, name]);

    if let Some(too_slow) = &suggestion.fastest_too_slow
        && let Some(upper_bound) = suggestion.at_most()
    {
        let sign = lower_bound_sign(too_slow.is_lower_bound);
        let quotient = format!(
            "{sign}{} ÷ {} = {sign}{}",
            show_time(too_slow.time),
            suggestion.margins.too_slow,
            show_time(upper_bound)
        );
        let name = paint(DIM, printable(&too_slow.name));
        table.add_row(["at most".to_owned(), quotient, name]);
    }
    table
}

/// Why the suggested limit may let a too-slow solution pass.
fn warning(suggestion: &Suggestion) -> Option<&'static str> {
    match &suggestion.fastest_too_slow {
        None => Some("there is no too-slow solution, so nothing shows that this limit rejects one"),
        Some(_) if suggestion.separates() => None,
        Some(too_slow) if too_slow.is_lower_bound => {
            Some("the too-slow solution was stopped too early to tell; raise --cap or --budget")
        }
        Some(_) => Some(
            "no limit separates the accepted from the too-slow solutions; add larger cases, or \
             use a finer time_resolution",
        ),
    }
}
