//! The colours and symbols that all commands use.

use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::timing::Compliance;
use anstyle::{AnsiColor, Style};
use std::fmt::Display;
use unicode_width::UnicodeWidthStr;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const NOTE: Style = AnsiColor::Cyan.on_default();

/// `text` between the escape codes that turn `style` on and off.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// The code of a verdict, such as `WA`, in its colour.
pub fn verdict(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Accepted => GOOD,
        Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::CompileError => BAD,
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit | Verdict::Unchecked => {
            CAUTION
        }
        Verdict::JudgeError => AnsiColor::Magenta.on_default(),
        Verdict::Skipped => DIM,
    };
    paint(style.bold(), verdict)
}

/// `safe`, `borderline` or `over`, in its colour.
pub fn compliance(compliance: Compliance) -> String {
    let style = match compliance {
        Compliance::Safe => GOOD,
        Compliance::Borderline => CAUTION,
        Compliance::Over => BAD,
    };
    paint(style.bold(), compliance.word())
}

pub fn tick() -> String {
    paint(GOOD, "✓")
}

pub fn cross() -> String {
    paint(BAD, "✗")
}

pub fn tick_or_cross(is_ok: bool) -> String {
    if is_ok { tick() } else { cross() }
}

pub fn warning_sign() -> String {
    paint(CAUTION, "!")
}

/// Says that `count` things are not shown, as in `… 3 more cases`.
pub fn omitted(count: usize, noun: &str) -> String {
    paint(DIM, format!("… {}", counted(count, noun)))
}

/// The width of the terminal in columns, or `None` if stdout goes elsewhere.
pub fn terminal_width() -> Option<usize> {
    let (_rows, columns) = console::Term::stdout().size_checked()?;
    Some(columns.into())
}

/// How many columns of a terminal `text` takes. Its colour codes take none.
pub fn visible_width(text: &str) -> usize {
    anstream::adapter::strip_str(text)
        .map(UnicodeWidthStr::width)
        .sum()
}

/// A bar of `width` columns that shows what share of a limit was used.
pub fn usage_bar(share: f64, width: usize) -> String {
    let style = match share {
        ..0.5 => GOOD,
        ..=1.0 => CAUTION,
        _ => BAD,
    };
    let filled = ((share * width as f64).round() as usize).min(width);
    paint(style, "━".repeat(filled)) + &paint(DIM, "╌".repeat(width - filled))
}

/// A share in whole percent, or `<1%` where that would round to zero.
pub fn percent(share: f64) -> String {
    if share < 0.005 {
        "<1%".to_owned()
    } else {
        format!("{:.0}%", share * 100.0)
    }
}

/// The parts of a heading or a summary, on one line.
pub fn dot_separated(parts: &[String]) -> String {
    parts.join(&paint(DIM, " · "))
}

/// `text` without its colour codes.
pub fn without_colours(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_keeps_its_width_beyond_the_limit() {
        for (share, bar) in [(0.0, "╌╌╌╌"), (0.5, "━━╌╌"), (7.0, "━━━━")] {
            assert_eq!(without_colours(&usage_bar(share, 4)), bar);
        }
    }
}
