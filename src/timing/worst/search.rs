//! Proposes inputs: the adversarial shapes, unequal sizes, and then edits of the slowest.

use super::edit::{
    Change, Edit, with_random_run_changed, with_run_changed, with_value_at_other_bound,
};
use super::slowest::{INPUT_NAME, Lead, SlowestSoFar};
use crate::base::error::Result;
use crate::base::interrupt;
use crate::base::random::Random;
use crate::judge::Measurement;
use crate::spec::{HUGE_FIRST_TEST, InputTree, Spec, VarId};
use crate::timing::deadline::Deadline;
use crate::timing::extra_input::{ExtraInput, Purpose};
use crate::timing::program_times::ProgramTimes;
use crate::timing::shapes::slowest_shape;
use crate::timing::sized_inputs::{GENERATOR_SHAPE, SizedInputs, draw_request};
use crate::timing::sizes::SizeValues;
use crate::timing::stopwatch::Stopwatch;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The stream of random numbers for the search. Generated inputs have the low ones.
const SEARCH_STREAM: u64 = u64::MAX;
/// The search ends after this many proposals in a row that are no slower.
const MOST_MISSES: u64 = 1500;
/// One proposal in this many is a new random input, which may lead away from a local maximum.
const RANDOM_INPUT_INTERVAL: u64 = 8;
/// A generator is asked for at most this many inputs.
const MOST_GENERATOR_SEEDS: u64 = 1500;

/// The shapes that are tried with unequal sizes, beside the slowest so far.
const SHAPES_FOR_UNEQUAL_SIZES: [&str; 4] = ["last-differs", HUGE_FIRST_TEST, "min", "max"];
/// How the description of an input ends once random edits have made it slower.
const EDITED: &str = ", then edited at random";

/// How many single values are changed in turn to make an input valid.
const REPAIR_ATTEMPTS: usize = 40;
/// The first so many of those are the input's last values. The others are chosen at random.
const REPAIR_ATTEMPTS_AT_END: usize = 8;
/// The repairs of one input may take one of this many parts of the time that is left.
const TIME_PARTS_FOR_REPAIRS: usize = 25;
/// How many repaired versions of one input are timed.
const MOST_REPAIRS: usize = 3;

/// Adds the slowest input that it finds to `timed`. A run may last `cap_factor` time limits.
pub fn find_slowest_input<'a>(
    inputs: &mut SizedInputs<'a>,
    watch: &mut Stopwatch<'a>,
    timed: &mut ProgramTimes<'a>,
    cap_factor: f64,
    deadline: Deadline,
) -> Result<()> {
    let slowest_shape = slowest_shape(inputs, watch, timed, deadline)?;
    let known = slowest_known_input(inputs, timed)?;
    let mut search = WorstSearch {
        slowest: SlowestSoFar::new(
            inputs.worker.tools.problem,
            watch,
            timed,
            cap_factor,
            deadline,
        ),
        largest: inputs.sizes.largest(),
        random: Random::new(inputs.seed, SEARCH_STREAM),
        inputs,
        deadline,
    };
    if let Some((input, runs)) = known {
        // A stopped run does not tell how slow its input is, so the slowest shape gets the first try.
        if let Some(spec) = search.inputs.spec
            && runs.iter().any(|run| run.is_capped)
        {
            search.try_shape(spec, slowest_shape, &search.largest.clone())?;
        }
        search.slowest.offer_timed(input, runs);
    }

    let Some(spec) = search.inputs.spec else {
        return search.try_generator_seeds();
    };
    search.try_shapes(spec)?;
    search.try_unequal_sizes(spec)?;
    search.try_whole_variables(spec)?;
    search.try_random_edits(spec)
}

/// The slowest input that the program has been timed on, with its runs. A case of the problem counts
/// only if the spec accepts it, and the user has not capped the sizes.
fn slowest_known_input(
    inputs: &SizedInputs<'_>,
    timed: &ProgramTimes<'_>,
) -> Result<Option<(ExtraInput, Vec<Measurement>)>> {
    let own_cases = inputs.worker.tools.problem.cases();
    let mut may_use_case = !inputs.sizes.are_capped();
    for times in timed.slowest_first() {
        if let Some(input) = &times.extra {
            return Ok(Some((input.clone(), times.measurements.clone())));
        }
        if may_use_case
            && let Some(spec) = inputs.spec
            && let Some(case) = own_cases.iter().find(|case| case.name == times.name)
        {
            let text = case.input.read_all("a case")?;
            if spec.read(&text, "").is_ok() {
                let input = ExtraInput {
                    text: text.into(),
                    shape: "case".to_owned(),
                    description: format!("the case {}", case.name),
                    may_be_invalid: false,
                    purpose: Purpose::Search,
                };
                return Ok(Some((input, times.measurements.clone())));
            }
            may_use_case = false;
        }
    }
    Ok(None)
}

struct WorstSearch<'run, 'a> {
    inputs: &'run mut SizedInputs<'a>,
    slowest: SlowestSoFar<'run, 'a>,
    /// The sizes of the largest inputs.
    largest: SizeValues,
    random: Random,
    deadline: Deadline,
}

impl WorstSearch<'_, '_> {
    /// A generator's inputs cannot be edited, so only its seed varies.
    fn try_generator_seeds(&mut self) -> Result<()> {
        for number in 0..MOST_GENERATOR_SEEDS {
            if !self.slowest.can_be_beaten() {
                break;
            }
            if let Some(text) =
                self.inputs
                    .input(&self.largest, GENERATOR_SHAPE, number, self.deadline)?
            {
                let input =
                    self.inputs
                        .described(text, GENERATOR_SHAPE, &self.largest, Purpose::Search);
                self.slowest.try_candidate(input, Lead::Narrow)?;
            }
        }
        Ok(())
    }

    /// The adversarial shapes, and then the general ones that have not been timed. The validators may
    /// have refused those, and a repair may help.
    fn try_shapes(&mut self, spec: &Spec) -> Result<()> {
        let mut shapes = spec.adversarial_shape_names();
        shapes.retain(|&shape| shape != HUGE_FIRST_TEST);
        let general = self.inputs.shapes.iter();
        let untimed: Vec<&str> = general
            .copied()
            .filter(|shape| !self.slowest.has_timed(shape))
            .collect();
        for shape in shapes.into_iter().chain(untimed) {
            self.try_shape(spec, shape, &self.largest.clone())?;
        }
        Ok(())
    }

    fn try_unequal_sizes(&mut self, spec: &Spec) -> Result<()> {
        let fitting = [spec.shape_names(), spec.adversarial_shape_names()].concat();
        let slowest = self.slowest.input().map(|input| input.shape.clone());
        let mut shapes = SHAPES_FOR_UNEQUAL_SIZES.to_vec();
        shapes.extend(
            slowest
                .as_deref()
                .filter(|shape| !SHAPES_FOR_UNEQUAL_SIZES.contains(shape)),
        );
        let choices = self.inputs.sizes.unequal_choices();
        for shape in shapes.into_iter().filter(|shape| fitting.contains(shape)) {
            for choice in &choices {
                if shape != HUGE_FIRST_TEST || self.inputs.sizes.has_many_tests(&choice.values) {
                    self.try_shape(spec, shape, &choice.values)?;
                }
            }
        }
        Ok(())
    }

    fn try_shape(&mut self, spec: &Spec, shape: &str, sizes: &[(VarId, i64)]) -> Result<()> {
        if !self.slowest.can_be_beaten() {
            return Ok(());
        }
        let request = draw_request(sizes, Some(shape), self.deadline);
        let Ok(drawn) = spec.draw(&request, &mut self.random) else {
            return interrupt::check();
        };
        let unchanged: Arc<[u8]> = spec.render(&drawn).into();
        let mut input = self
            .inputs
            .described(unchanged, shape, sizes, Purpose::Search);
        if self.is_valid(&input.text)? {
            self.slowest.try_candidate(input, Lead::Wide)?;
            return Ok(());
        }
        input.description += ", with one value changed for the validator";
        for text in self.repairs(spec, &drawn)? {
            self.slowest.try_candidate(
                ExtraInput {
                    text,
                    ..input.clone()
                },
                Lead::Narrow,
            )?;
        }
        Ok(())
    }

    /// Changes all the values of one variable at a time. A shape treats all variables alike, while the
    /// slowest input may need, say, the lowest `l` with the highest `r`.
    fn try_whole_variables(&mut self, spec: &Spec) -> Result<()> {
        let Some(mut slowest) = self.slowest_tree(spec) else {
            return Ok(());
        };
        let mut variables: BTreeSet<VarId> = spec
            .values(&slowest)
            .into_iter()
            .map(|(id, _)| id)
            .collect();
        variables.retain(|id| {
            self.inputs
                .sizes
                .variables
                .iter()
                .all(|size| size.id != *id)
                && !spec.is_count(*id)
        });
        for variable in variables {
            for (change, adjective) in Change::OF_WHOLE_VARIABLES {
                if !self.slowest.can_be_beaten() {
                    return Ok(());
                }
                let edit = Edit {
                    variable,
                    run: 0..usize::MAX,
                    change,
                };
                let ending = format!(", then {} made {adjective}", spec.name_of(variable));
                if let Some(tree) = with_run_changed(spec, &slowest, &edit, None, &mut self.random)
                    && self.try_edited(spec, &tree, &ending, Lead::Wide)?
                {
                    slowest = tree;
                }
            }
        }
        Ok(())
    }

    fn try_random_edits(&mut self, spec: &Spec) -> Result<()> {
        let Some(mut slowest) = self.slowest_tree(spec) else {
            return Ok(());
        };
        let mut misses = 0;
        while misses < MOST_MISSES && self.slowest.can_be_beaten() {
            interrupt::check()?;
            misses += 1;
            let winner = if misses.is_multiple_of(RANDOM_INPUT_INTERVAL) {
                self.try_random_input(spec)?
            } else {
                let max_size = self.inputs.sizes.max_size;
                match with_random_run_changed(spec, &slowest, max_size, &mut self.random) {
                    Some(tree) if self.try_edited(spec, &tree, EDITED, Lead::Narrow)? => Some(tree),
                    _ => None,
                }
            };
            if let Some(tree) = winner {
                slowest = tree;
                misses = 0;
            }
        }
        Ok(())
    }

    /// Draws an input of no shape, and returns it if it is the new slowest input.
    fn try_random_input(&mut self, spec: &Spec) -> Result<Option<InputTree>> {
        let request = draw_request(&self.largest, None, self.deadline);
        let Ok(tree) = spec.draw(&request, &mut self.random) else {
            return Ok(None);
        };
        let text = spec.render(&tree).into();
        let input = self
            .inputs
            .described(text, "random", &self.largest, Purpose::Search);
        let wins =
            self.is_valid(&input.text)? && self.slowest.try_candidate(input, Lead::Narrow)?;
        Ok(wins.then_some(tree))
    }

    /// Whether an edit of the slowest input is slower still. `ending` is added to that input's description.
    fn try_edited(
        &mut self,
        spec: &Spec,
        tree: &InputTree,
        ending: &str,
        lead: Lead,
    ) -> Result<bool> {
        let Some(original) = self.slowest.input() else {
            return Ok(false);
        };
        let description = original
            .description
            .strip_suffix(ending)
            .unwrap_or(&original.description);
        let input = ExtraInput {
            text: spec.render(tree).into(),
            shape: original.shape.clone(),
            description: format!("{description}{ending}"),
            may_be_invalid: self.inputs.may_be_invalid(),
            purpose: Purpose::Search,
        };
        Ok(input.text != original.text
            && self.is_valid(&input.text)?
            && self.slowest.try_candidate(input, lead)?)
    }

    /// The values of the slowest input, unless no edit of it could be timed.
    fn slowest_tree(&self, spec: &Spec) -> Option<InputTree> {
        if !self.slowest.can_be_beaten() {
            return None;
        }
        spec.read(&self.slowest.input()?.text, "").ok()
    }

    /// A few valid inputs that differ from an invalid `tree` in one value. The slowest inputs often lie
    /// right at the edge of what is allowed.
    fn repairs(&mut self, spec: &Spec, tree: &InputTree) -> Result<Vec<Arc<[u8]>>> {
        let deadline = self.deadline.first_of(TIME_PARTS_FOR_REPAIRS);
        let value_count = spec.values(tree).len();
        let mut repairs: Vec<Arc<[u8]>> = Vec::new();
        for attempt in 0..REPAIR_ATTEMPTS {
            if repairs.len() == MOST_REPAIRS || deadline.has_passed() {
                break;
            }
            let index = if attempt < REPAIR_ATTEMPTS_AT_END {
                value_count.saturating_sub(attempt + 1)
            } else {
                self.random.below(value_count)
            };
            if let Some(changed) = with_value_at_other_bound(spec, tree, index) {
                let text: Arc<[u8]> = spec.render(&changed).into();
                if self.is_valid(&text)? {
                    repairs.push(text);
                }
            }
        }
        Ok(repairs)
    }

    /// Whether the validators accept an input that the spec has made.
    fn is_valid(&mut self, input: &Arc<[u8]>) -> Result<bool> {
        // Ctrl-C is otherwise noticed by a run, and an input that was seen before gets none.
        interrupt::check()?;
        let worker = &mut self.inputs.worker;
        if worker.tools.validators.is_empty() {
            return Ok(true);
        }
        Ok(worker.rejection_reason(input, INPUT_NAME)?.is_none())
    }
}
