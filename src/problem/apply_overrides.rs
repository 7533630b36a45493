//! Applies flags or a `tribunal.yaml` to a problem. Both go through this one function.

use super::jury::{JuryProgram, Protocol};
use super::model::Problem;
use super::overrides::Overrides;
use crate::build::Source;
use crate::compare::{Comparison, Standard};
use std::path::Path;

/// Who sets the overrides.
#[derive(Clone, Copy, PartialEq)]
pub enum OverrideSource<'a> {
    /// The command line, whose paths start from the current folder.
    Flags,
    /// A `tribunal.yaml`, whose paths start from this folder.
    File(&'a Path),
}

impl Problem {
    /// A file is applied first, when the problem is found, and the flags after it.
    pub fn apply(&mut self, overrides: &Overrides, source: OverrideSource<'_>) {
        if let OverrideSource::File(_) = source {
            self.file_overrides = overrides.clone();
        }
        if overrides.say_how_to_judge() {
            self.refusal = None;
        }
        self.declare_time_limit(overrides.time_limit);
        self.declare_memory_limit(overrides.memory_limit);
        self.decoder = self.decoder.with_setting(overrides.encoding);
        let rules = &mut self.plan.rules;
        rules.output_limit = overrides.output_limit.or(rules.output_limit);
        rules.input_file = overrides.input_file.clone().or(rules.input_file.take());
        rules.output_file = overrides.output_file.clone().or(rules.output_file.take());
        rules.keep_bytes = overrides.keep_bytes.unwrap_or(rules.keep_bytes);
        rules.comparison_is_declared |=
            overrides.choose_comparison() || overrides.ignore_case.is_some();

        match source {
            // A user who types a comparison wants it used: it replaces the problem's checker, and
            // adjusts a standard checker that is named beside it.
            OverrideSource::Flags => {
                if overrides.choose_comparison() {
                    self.drop_checker();
                }
                self.replace_jury(overrides, Path::new(""));
                self.adjust_comparisons(overrides);
            }
            // In a file, a checker takes precedence over a comparison, whether the package or the
            // file names it.
            OverrideSource::File(folder) => {
                self.adjust_comparisons(overrides);
                self.replace_jury(overrides, folder);
            }
        }
        self.normalise_cases();
    }

    /// Judges every output with the built-in version of one of testlib's standard checkers.
    pub fn use_standard_checker(&mut self, standard: Standard) {
        self.plan.jury.checker = None;
        self.plan.rules.comparison_is_declared = true;
        for comparison in self.comparisons_mut() {
            *comparison = Comparison {
                standard: Some(standard),
                ..Comparison::default()
            };
        }
    }

    fn drop_checker(&mut self) {
        if let Some(checker) = self.plan.jury.checker.take() {
            let label = checker.program.label();
            self.notes.push(format!(
                "outputs are compared as you say, and {label} is not asked"
            ));
        }
    }

    fn replace_jury(&mut self, overrides: &Overrides, folder: &Path) {
        if overrides.judge_command.is_some() || overrides.checker.is_some() {
            // Another checker would take Polygon's `--group` for a file's name.
            for case in &mut self.plan.cases {
                case.rules.checker_group = None;
            }
        }
        if let Some(command) = &overrides.judge_command {
            self.plan.jury.checker = Some(JuryProgram {
                program: Source::Command(command.clone()),
                protocol: Some(Protocol::Oj),
            });
        }
        let typed = |text: &str| Some(JuryProgram::typed(text, folder, overrides.protocol));
        if let Some(checker) = &overrides.checker {
            match Standard::named(checker) {
                // A file of that name comes first, as with any program.
                Some(standard) if !folder.join(checker).is_file() => {
                    self.use_standard_checker(standard)
                }
                _ => self.plan.jury.checker = typed(checker),
            }
        }
        if let Some(interactor) = &overrides.interactor {
            self.plan.jury.interactor = typed(interactor);
        }
        // A protocol that is stated alone is that of the package's own programs.
        if let (Some(protocol), None, None, None) = (
            overrides.protocol,
            &overrides.checker,
            &overrides.interactor,
            &overrides.judge_command,
        ) {
            let jury = &mut self.plan.jury;
            for program in jury.checker.iter_mut().chain(&mut jury.interactor) {
                program.protocol = Some(protocol);
            }
        }
    }

    fn adjust_comparisons(&mut self, overrides: &Overrides) {
        let mut overrides = overrides.clone();
        // The file's `exact_integers` also holds for a tolerance that a flag gives.
        if overrides.tolerance.is_some() {
            overrides.exact_integers = overrides
                .exact_integers
                .or(self.file_overrides.exact_integers);
        }
        for comparison in self.comparisons_mut() {
            *comparison = overrides.adjust(*comparison);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::error::Error;
    use crate::compare::Mode;

    fn file() -> OverrideSource<'static> {
        OverrideSource::File(Path::new(""))
    }

    fn with_checker() -> Problem {
        let mut problem = Problem::default();
        problem.plan.jury.checker =
            Some(JuryProgram::typed("./check --strict", Path::new(""), None));
        problem
    }

    fn tolerance() -> Overrides {
        Overrides {
            tolerance: Some(0.5),
            ..Overrides::default()
        }
    }

    #[test]
    fn a_comparison_replaces_the_checker_as_a_flag_and_not_in_a_file() {
        for (source, keeps_checker) in [(OverrideSource::Flags, false), (file(), true)] {
            let mut problem = with_checker();
            problem.apply(&tolerance(), source);
            assert_eq!(problem.plan.jury.checker.is_some(), keeps_checker);
            assert_eq!(problem.notes.is_empty(), keeps_checker);
        }
    }

    #[test]
    fn a_comparison_adjusts_a_standard_checker_as_a_flag_and_not_in_a_file() {
        let overrides = Overrides {
            checker: Some("ncmp".to_owned()),
            ..tolerance()
        };
        for (source, stays_standard) in [(OverrideSource::Flags, false), (file(), true)] {
            let mut problem = Problem::default();
            problem.apply(&overrides, source);
            assert_eq!(
                problem.default_comparison.standard.is_some(),
                stays_standard
            );
            assert_eq!(
                problem.default_comparison.tolerance.is_none(),
                stays_standard
            );
        }
    }

    #[test]
    fn flags_win_over_the_file_and_keep_what_they_do_not_set() {
        let mut problem = Problem::default();
        let in_file = Overrides {
            compare: Some(Mode::Lines),
            exact_integers: Some(true),
            ignore_case: Some(true),
            ..Overrides::default()
        };
        problem.apply(&in_file, file());
        problem.apply(
            &Overrides {
                compare: Some(Mode::Tokens),
                ..tolerance()
            },
            OverrideSource::Flags,
        );
        let comparison = problem.default_comparison;
        assert_eq!(comparison.mode, Mode::Tokens);
        assert!(comparison.ignore_case && comparison.tolerance.unwrap().exact_integers);
    }

    #[test]
    fn only_saying_how_to_judge_overrules_a_refusal() {
        let ignore_case = Overrides {
            ignore_case: Some(true),
            ..Overrides::default()
        };
        for (overrides, is_refused) in [(ignore_case, true), (tolerance(), false)] {
            let mut problem = Problem {
                refusal: Some(Error::input("no")),
                ..Problem::default()
            };
            problem.apply(&overrides, OverrideSource::Flags);
            assert_eq!(problem.refusal.is_some(), is_refused);
        }
    }
}
