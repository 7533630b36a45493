//! The first two lines of `tribunal test`: what is judged, and under which rules.

use crate::base::files::short_path;
use crate::base::text::printable;
use crate::base::units::show_time;
use crate::build::Source;
use crate::problem::{JuryProgram, Problem, TimeLimitSource};
use crate::report::model::TestReport;
use crate::report::terminal::fit::prose;
use crate::report::terminal::style::{BOLD, DIM, dot_separated, paint};
use crate::sandbox::Tier;

pub fn render(report: &TestReport<'_>) -> String {
    let mut subject = paint(BOLD, printable(report.submission));
    if let Some(program) = report.program
        && let Some(language) = &program.language
    {
        subject += &format!(" ({})", printable(&language.name));
    }
    subject += &format!(" on {}", paint(BOLD, printable(&report.problem.id)));
    let sandbox = match report.tier {
        Tier::None => "no sandbox".to_owned(),
        tier => format!("{tier} sandbox"),
    };
    prose(&format!(
        "{}\n{}\n",
        dot_separated(&[subject, sandbox]),
        paint(DIM, rules(report))
    ))
}

fn rules(report: &TestReport<'_>) -> String {
    let problem = report.problem;
    let declares_time_limit = problem.time_limit_source != TimeLimitSource::Default;
    let rules = [
        rule(show_time(report.time_limit()), declares_time_limit),
        rule(
            problem.memory_limit().to_string(),
            problem.declares_memory_limit,
        ),
        output_rule(problem),
    ];
    rules.join(" · ")
}

/// How an output is judged: by an interactor, a checker or the built-in comparison.
fn output_rule(problem: &Problem) -> String {
    let jury = &problem.plan.jury;
    if let Some(interactor) = &jury.interactor {
        format!("interacts with {}", program_name(problem, interactor))
    } else if let Some(checker) = &jury.checker {
        format!("checked by {}", program_name(problem, checker))
    } else {
        rule(
            problem.default_comparison.to_string(),
            problem.plan.rules.comparison_is_declared,
        )
    }
}

/// Says so if a rule comes from neither the problem nor the user.
fn rule(description: String, is_declared: bool) -> String {
    if is_declared {
        description
    } else {
        description + " (default)"
    }
}

/// A program in the problem's folder is named by its path within that folder.
fn program_name(problem: &Problem, jury_program: &JuryProgram) -> String {
    if let Source::Path(path) = &jury_program.program
        && let Ok(relative_path) = path.strip_prefix(&problem.root)
    {
        return printable(short_path(relative_path));
    }
    printable(jury_program.program.label())
}
