//! The table of a submission's slowest cases, fitted to the width of the terminal.

use crate::base::text::{clipped, printable};
use crate::report::model::time_wording::measured_time;
use crate::report::terminal::fit;
use crate::report::terminal::style::{self, percent, usage_bar};
use crate::report::terminal::table::Align::{Left, Right};
use crate::report::terminal::table::Table;
use crate::timing::CaseTimes;
use std::time::Duration;

const MAX_LISTED_CASES: usize = 5;

/// The sizes of the two columns that can shrink.
#[derive(Clone, Copy)]
struct Layout {
    name_length: usize,
    bar_width: usize,
}

impl Layout {
    const WIDEST: Self = Self {
        name_length: 40,
        bar_width: 10,
    };
    const NARROWEST: Self = Self {
        name_length: 10,
        bar_width: 5,
    };

    /// The next layout to try: the bars shrink first, and then the names.
    fn narrower(mut self) -> Option<Self> {
        if self.bar_width > Self::NARROWEST.bar_width {
            self.bar_width = Self::NARROWEST.bar_width;
        } else if self.name_length > Self::NARROWEST.name_length {
            self.name_length -= 1;
        } else {
            return None;
        }
        Some(self)
    }
}

/// `cases` has the slowest first.
pub fn render(cases: &[&CaseTimes], limit: Duration) -> String {
    let (listed, faster) = cases.split_at(cases.len().min(MAX_LISTED_CASES));
    let mut text = fitted_table(listed, limit, fit::max_width()).render();
    if !faster.is_empty() {
        text += &format!("  {}\n", style::omitted(faster.len(), "faster case"));
    }
    text
}

/// The table in the widest layout that fits, or else in the narrowest.
fn fitted_table(cases: &[&CaseTimes], limit: Duration, max_width: usize) -> Table {
    let mut layout = Layout::WIDEST;
    loop {
        let table = table(cases, limit, layout);
        match layout.narrower() {
            Some(narrower) if table.width() > max_width => layout = narrower,
            _ => return table,
        }
    }
}

fn table(cases: &[&CaseTimes], limit: Duration, layout: Layout) -> Table {
    let mut table = Table::with_header([
        ("case", Left),
        ("runs", Right),
        ("min", Right),
        ("median", Right),
        ("max", Right),
        ("spread", Right),
        ("", Left),
        ("limit", Right),
        ("memory", Right),
    ]);
    for case in cases {
        let cpu = case.cpu();
        let runs = case.measurements.len();
        let spread = if runs > 1 {
            percent(cpu.spread())
        } else {
            String::new()
        };
        let share_of_limit = cpu.median.div_duration_f64(limit);
        table.add_row([
            short_name(&case.name, layout.name_length),
            runs.to_string(),
            measured_time(case, cpu.min),
            measured_time(case, cpu.median),
            measured_time(case, cpu.max),
            spread,
            usage_bar(share_of_limit, layout.bar_width),
            percent(share_of_limit),
            case.memory().to_string(),
        ]);
    }
    table
}

/// A name that is too long loses its first folder, such as `secret/`, and then its end.
fn short_name(name: &str, max_length: usize) -> String {
    let name = printable(name);
    if name.chars().count() > max_length
        && let Some((_folder, rest)) = name.split_once('/')
    {
        return clipped(rest, max_length);
    }
    clipped(&name, max_length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_loses_its_folder_before_its_end() {
        for (max_length, name) in [(12, "secret/large"), (11, "large"), (4, "lar…")] {
            assert_eq!(short_name("secret/large", max_length), name);
        }
    }

    #[test]
    fn the_table_shrinks_only_as_far_as_it_must_and_can() {
        let case = CaseTimes {
            name: "x".repeat(60),
            ..CaseTimes::default()
        };
        let width = |max_width| fitted_table(&[&case], Duration::from_secs(1), max_width).width();
        let widest = width(usize::MAX);
        assert_eq!(width(widest), widest);
        assert_eq!(width(widest - 1), widest - 5);
        assert_eq!(width(widest - 12), widest - 12);
        assert_eq!(width(0), widest - 35);
    }
}
