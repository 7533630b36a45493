//! A judging plan with its own programs built, ready to judge any number of submissions.

use super::checker::Checker;
use super::comparison;
use super::helper::{Helper, Role};
use crate::base::error::Result;
use crate::base::units::Size;
use crate::base::verdict::Verdict;
use crate::build::{self, Package, Program, Source};
use crate::context::Context;
use crate::problem::{Case, ExampleOutput, JudgingPlan, JuryProgram, Problem};
use crate::sandbox::{Limits, host};
use crate::store::cache::Entry;
use std::sync::Arc;
use std::time::Duration;

/// Where a problem states no output limit, it is this or twice the answer, whichever is larger.
const DEFAULT_OUTPUT_LIMIT: Size = Size::mib(64);

pub struct Judge<'a> {
    pub context: Context<'a>,
    pub plan: &'a JudgingPlan,
    /// Whether the result of an accepted case keeps its stderr and its dialogue.
    pub keeps_passing_details: bool,
    pub(super) jury: Arc<BuiltJury>,
    /// The cache entries that the cases lie in, if they were unpacked or generated.
    pub(super) case_entries: &'a [Arc<Entry>],
}

/// The programs of a plan's jury, built.
pub(super) struct BuiltJury {
    pub checker: Option<Checker>,
    pub interactor: Option<Checker>,
    pub grader: Option<Helper>,
}

impl<'a> Judge<'a> {
    /// A judge for the problem's own plan.
    pub fn new(context: Context<'a>, problem: &'a Problem) -> Result<Self> {
        let context = context.with_decoder(&problem.decoder);
        Ok(Self {
            case_entries: &problem.cache_entries,
            ..Self::of_plan(context, &problem.plan, &problem.package)?
        })
    }

    /// Builds the plan's jury, with the constants of `package` filled into their sources.
    pub fn of_plan(context: Context<'a>, plan: &'a JudgingPlan, package: &Package) -> Result<Self> {
        let helper = |role: Role, source: &Source| -> Result<Helper> {
            let program = build::build_jury(&context, role.name(), source, package)?;
            Ok(Helper::new(&context, role, program).with_checker_limits(&plan.rules))
        };
        let checker = |role: Role, jury: &Option<JuryProgram>| -> Result<Option<Checker>> {
            let Some(jury) = jury else { return Ok(None) };
            Ok(Some(Checker::new(
                helper(role, &jury.program)?,
                jury.protocol,
                plan,
            )))
        };
        let jury = BuiltJury {
            checker: checker(Role::Checker, &plan.jury.checker)?,
            interactor: checker(Role::Interactor, &plan.jury.interactor)?,
            grader: match &plan.jury.grader {
                Some(source) => Some(helper(Role::Grader, source)?),
                None => None,
            },
        };
        mention_host_conditions(&context, plan);
        Ok(Self {
            context,
            plan,
            keeps_passing_details: false,
            jury: Arc::new(jury),
            case_entries: &[],
        })
    }

    /// Has these texts kept in the checker's message, however long that is. The judge must be new.
    pub fn keep_in_messages(&mut self, texts: &[String]) {
        if let Some(jury) = Arc::get_mut(&mut self.jury) {
            for checker in jury.checker.iter_mut().chain(&mut jury.interactor) {
                checker.promised_messages = texts.to_vec();
            }
        }
    }

    /// A judge for a plan that has the same jury, with another time limit or fewer cases.
    pub fn with_plan<'b>(&self, plan: &'b JudgingPlan) -> Judge<'b>
    where
        'a: 'b,
    {
        Judge {
            context: self.context,
            plan,
            keeps_passing_details: self.keeps_passing_details,
            jury: self.jury.clone(),
            case_entries: self.case_entries,
        }
    }

    /// The CPU time that `program` gets on a case, which its language may multiply.
    pub fn time_limit(&self, program: &Program) -> Duration {
        self.plan.rules.time_limit.mul_f64(program.time_factor())
    }

    /// The limits of `program` on `case`.
    pub fn limits(&self, program: &Program, case: &Case) -> Result<Limits> {
        let rules = &self.plan.rules;
        let output_limit = match (rules.output_limit, &case.answer) {
            (Some(declared), _) => declared,
            (None, Some(answer)) => answer.size()?.times(2).max(DEFAULT_OUTPUT_LIMIT),
            (None, None) => DEFAULT_OUTPUT_LIMIT,
        };
        Ok(Limits::new(
            self.time_limit(program),
            rules.memory_limit,
            output_limit,
        ))
    }

    /// The verdict and message for an output that the package gives as valid or invalid.
    pub fn check_example(&self, example: &ExampleOutput) -> Result<(Verdict, String)> {
        let case = &example.case;
        let mut output = comparison::as_output(&example.output, case)?;
        let result = match self.jury.checker.as_ref().or(self.jury.interactor.as_ref()) {
            Some(checker) => checker
                .open(&mut None, case)?
                .check(&case.input, &mut output)?,
            None => comparison::compare(case, &mut output)?,
        };
        Ok((result.verdict, result.message))
    }
}

/// Tells the user of whatever about this machine may change a verdict.
fn mention_host_conditions(context: &Context<'_>, plan: &JudgingPlan) {
    if let Some(cap) = host::stack_cap()
        && cap < plan.rules.memory_limit
    {
        context.warn(&format!(
            "this shell caps the stack at {cap}, below the memory limit, so deep recursion may crash; see `ulimit -Hs`"
        ));
    }
    if let Some(limit) = host::cgroup_memory_limit()
        && limit < plan.rules.memory_limit
    {
        context.warn(&format!(
            "tribunal's container or cgroup has {limit} of memory, below the memory limit of {}, \
             so a program that needs more gets JE; give it more memory",
            plan.rules.memory_limit
        ));
    }
    let factor = context.config.machine_factor;
    if factor != 1.0 {
        context.note(&format!(
            "times are multiplied by the machine factor {factor}"
        ));
    }
}
