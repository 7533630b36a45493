//! How to make the inputs and answers that a package leaves out, as Polygon's standard ones do.

use super::plan::JudgingPlan;
use super::solutions::Solution;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// The inputs to generate. Until they exist, their cases name files that do not.
    pub inputs: Vec<GeneratedCase>,
    /// Whether generated inputs lose their surplus spaces and blank lines, as on Polygon.
    pub tidies_inputs: bool,
    /// How to get the answers that are missing.
    pub answers: Option<AnswerSource>,
}

/// The command that generates one case's input.
#[derive(Clone, Debug)]
pub struct GeneratedCase {
    /// The case's name.
    pub case: String,
    pub generator: PathBuf,
    /// The generator's language, where the package overrides its extension.
    pub language: Option<String>,
    pub arguments: Vec<String>,
    /// The file that the generator writes the input to. `None` if it prints the input.
    pub file: Option<String>,
}

/// The solution that writes the answers, and how it is run.
#[derive(Clone, Debug)]
pub struct AnswerSource {
    pub solution: Solution,
    /// The package's own rules and interactor, without cases. No flag or setting changes these,
    /// since the answers belong to the package.
    pub plan: JudgingPlan,
}

impl AnswerSource {
    /// `package_plan` is the plan as the package states it, before any override.
    pub fn new(solution: Solution, package_plan: &JudgingPlan) -> Self {
        let mut plan = package_plan.clone().into_pass_fail();
        plan.cases.clear();
        // The solution is trusted, so nothing checks or grades it.
        plan.jury.checker = None;
        plan.jury.grader = None;
        Self { solution, plan }
    }
}

impl Recipe {
    /// Whether the package has all of its data.
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.answers.is_none()
    }
}
