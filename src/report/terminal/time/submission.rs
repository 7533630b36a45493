//! All that `tribunal time` says about one submission.

use super::{cases, growth};
use crate::base::text::printable;
use crate::base::units::{Size, show_time};
use crate::base::verdict::Verdict;
use crate::compare::Window;
use crate::report::model::time_wording::{conclusion, inputs_covered, warnings};
use crate::report::model::{NotCompiled, TimeReport};
use crate::report::terminal::excerpt;
use crate::report::terminal::fit::prose;
use crate::report::terminal::style::{self, BOLD, DIM, dot_separated, paint, warning_sign};
use crate::timing::{ExtraInput, ProgramTimes};

const MAX_DIAGNOSTICS_LINES: usize = 20;

pub fn compile_error(not_compiled: &NotCompiled) -> String {
    format!(
        "{} {}\n{}",
        style::verdict(Verdict::CompileError),
        paint(BOLD, printable(&not_compiled.submission)),
        excerpt::first_lines(&not_compiled.diagnostics, MAX_DIAGNOSTICS_LINES)
    )
}

/// `saved` is the file in which `--save` kept the submission's slowest input.
pub fn render(report: &TimeReport<'_>, timed: &ProgramTimes<'_>, saved: Option<&str>) -> String {
    let mut text = heading(report, timed);
    text += &cases::render(&timed.slowest_first(), timed.limit);
    if let Some(measured) = &timed.growth {
        text += &growth::render(&measured.shape, &measured.series, timed.limit);
    }
    if let Some((case, input)) = timed.input_to_keep() {
        let title = match case.fault() {
            Some(_) => "failing input",
            None => "slowest input",
        };
        let detail = match saved {
            Some(path) => printable(path),
            None => format!(
                "{}; --save DIR keeps it as a case",
                Size::bytes(input.text.len() as u64)
            ),
        };
        text += &extra_input(title, Some(&detail), input);
        if let Some((_, failed)) = timed.failed_input()
            && failed.text != input.text
        {
            text += &extra_input("failing input", None, failed);
        }
    }
    let compliance = style::compliance(timed.compliance());
    text += &prose(&format!("\n{compliance} {}\n", conclusion(timed)));
    for warning in warnings(timed) {
        text += &prose(&format!("{} {}\n", warning_sign(), printable(warning)));
    }
    if let Some(covered) = inputs_covered(timed) {
        text += &prose(&format!("{}\n", paint(DIM, covered)));
    }
    text
}

fn heading(report: &TimeReport<'_>, timed: &ProgramTimes<'_>) -> String {
    let submission = paint(BOLD, printable(&timed.program.label));
    let mut parts = vec![
        format!("{submission} on {}", printable(&report.problem.id)),
        format!("limit {}", show_time(timed.limit)),
    ];
    if report.machine_factor != 1.0 {
        parts.push(format!(
            "times × {} (machine_factor)",
            report.machine_factor
        ));
    }
    dot_separated(&parts) + "\n"
}

/// What an input holds, and its first lines.
fn extra_input(title: &str, detail: Option<&str>, input: &ExtraInput) -> String {
    let start = Window::start_of(&*input.text).unwrap_or_default();
    format!(
        "\n{}{}\n{}",
        excerpt::heading(title, detail),
        prose(&format!("  {}", printable(&input.description))),
        excerpt::numbered_lines(&start)
    )
}
