//! The spec and the built programs with which one command makes, validates and answers inputs.

use super::generator::Generator;
use super::validators::Validators;
use crate::build::Program;
use crate::judge::Judge;
use crate::problem::Problem;
use crate::spec::Spec;

pub struct InputTools<'a> {
    pub problem: &'a Problem,
    /// The problem's judge, which also runs the reference.
    pub judge: &'a Judge<'a>,
    pub spec: Option<Spec>,
    /// Makes the inputs if there is one; otherwise the spec does.
    pub generator: Option<Generator>,
    pub validators: Validators,
    /// The program that gives the right answers.
    pub reference: Option<Program>,
}

impl<'a> InputTools<'a> {
    /// Tools that can make no input.
    pub fn none(problem: &'a Problem, judge: &'a Judge<'a>) -> Self {
        Self::of_spec(problem, judge, None)
    }

    /// Tools with only a spec: no generator, validator or reference.
    pub fn of_spec(problem: &'a Problem, judge: &'a Judge<'a>, spec: Option<Spec>) -> Self {
        Self {
            problem,
            judge,
            spec,
            generator: None,
            validators: Validators::none(&judge.context),
            reference: None,
        }
    }

    /// The statement's sentences about the input that nothing enforces, so that an input which the
    /// spec allows may be invalid.
    pub fn unchecked_rules(&self) -> &[String] {
        match &self.spec {
            Some(spec) if self.validators.is_empty() => spec.unread(),
            _ => &[],
        }
    }

    /// The spec, if it and no generator makes the inputs.
    pub fn drawing_spec(&self) -> Option<&Spec> {
        match self.generator {
            Some(_) => None,
            None => self.spec.as_ref(),
        }
    }

    /// Whether anything can tell a wrong output from a right one.
    pub fn checks_outputs(&self) -> bool {
        self.reference.is_some() || self.problem.plan.jury.decides_verdicts()
    }
}
