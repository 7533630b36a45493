//! Makes the inputs that a `tribunal.yaml` lists under `generated` once more, for `gen --rebuild`.

use super::choice::{InputChoice, SizeArgument, draw_input};
use super::generator::printed_input;
use crate::base::error::{Error, Result};
use crate::base::random::Random;
use crate::build::{self, Runner, Source};
use crate::context::Context;
use crate::judge::{Helper, Role};
use crate::problem::Problem;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Component, Path};
use std::sync::Arc;

/// A recipe that starts with this word is drawn from the spec, unless a generator has that name.
const SPEC_RECIPE: &str = "spec";

/// Runs the command of each generated case, and hands `take` the case's name and its input.
pub fn regenerate(
    context: &Context<'_>,
    problem: &Problem,
    mut take: impl FnMut(&str, Arc<[u8]>) -> Result<()>,
) -> Result<()> {
    // By its file's name, each generator that has been built, with its sandbox.
    let mut generators: BTreeMap<String, (Helper, Option<Runner>)> = BTreeMap::new();
    for (case, command) in &problem.generated {
        let words: Vec<String> = command.split_whitespace().map(str::to_owned).collect();
        let (name, arguments) = match words.split_first() {
            Some((name, arguments)) if is_plain_path(name) && is_plain_path(case) => {
                (name, arguments)
            }
            _ => {
                let cause = format!("`{case}: {command}` is not a recipe");
                return Err(Error::in_file(&problem.root.join("tribunal.yaml"), cause).help(
                    "name a case under data/ and a program under generators/, as in `secret/big: gen.rs 100 7`",
                ));
            }
        };
        let path = problem.root.join("generators").join(name);
        if name == SPEC_RECIPE && !path.exists() {
            let input = draw_from_spec(problem, case, arguments)
                .map_err(|error| error.prefixed(format!("the recipe of {case}")))?;
            take(case, input.into())?;
            continue;
        }
        let (generator, sandbox) = match generators.entry(name.clone()) {
            Entry::Occupied(built) => built.into_mut(),
            Entry::Vacant(unbuilt) => {
                let role = Role::PackageGenerator;
                let source = Source::Path(path);
                let program = build::build_helper(context, role.name(), &source)?;
                unbuilt.insert((Helper::new(context, role, program), None))
            }
        };
        take(
            case,
            printed_input(generator, sandbox, arguments, None)?.into(),
        )?;
    }
    Ok(())
}

/// The input that `tribunal gen` prints with these `arguments`, within the bounds of the case's subtask.
fn draw_from_spec(problem: &Problem, case: &str, arguments: &[String]) -> Result<Vec<u8>> {
    let unreadable = |cause: String| {
        Error::input(cause).help("write it as in `spec --seed 1 --size N=1000 --shape path`")
    };
    let mut seed: Option<u64> = None;
    let mut sizes: Vec<SizeArgument> = Vec::new();
    let mut shape: Option<&str> = None;
    let mut words = arguments
        .iter()
        .flat_map(|word| match word.split_once('=') {
            Some((flag, value)) if flag.starts_with("--") => vec![flag, value],
            _ => vec![word.as_str()],
        });
    while let Some(flag) = words.next() {
        match (flag, words.next()) {
            ("--seed", Some(value)) => {
                seed = Some(
                    value
                        .parse()
                        .map_err(|_| unreadable(format!("`{value}` is no seed")))?,
                )
            }
            ("--size", Some(value)) => sizes.push(
                value
                    .parse()
                    .map_err(|_| unreadable(format!("`{value}` is no size")))?,
            ),
            ("--shape", Some(value)) => shape = Some(value),
            _ => {
                return Err(unreadable(format!(
                    "`{flag}` is not --seed, --size or --shape with a value"
                )));
            }
        }
    }
    let seed = seed.ok_or_else(|| unreadable("it has no --seed".to_owned()))?;
    let spec = problem.read_spec()?.ok_or_else(|| {
        Error::input("there is no spec to draw from").help("add a `spec` to tribunal.yaml")
    })?;
    let spec = problem.spec_within(&spec, &problem.subtasks_of(case))?;
    let choice = InputChoice::new(Some(&spec), &sizes, shape)?;
    let input = draw_input(&spec, &choice.request(), &mut Random::new(seed, 0))?;
    choice.require_met(&spec, &input)?;
    Ok(input)
}

/// Whether a path has only names in it: no root, and no `..`.
fn is_plain_path(path: &str) -> bool {
    Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
}
