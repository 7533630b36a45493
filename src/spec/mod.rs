//! The input spec: one short text that validates, generates, shrinks and scales a problem's input.
//!
//! A spec such as `N; A[N]; where 1 <= N, A <= 100; sorted(A)` goes through this pipeline:
//!
//! ```text
//! spec text --syntax--> syntax tree --compile--> Model
//!                                                  |
//! input text -----------read-----.                 v
//! random numbers -------generate--+-- values --> walk --> InputTree --render--> input text
//! an edited InputTree --repair---'                            |
//!       ^---------------edit----------------------------------'
//! ```
//!
//! The `model` holds the input's variables and lists, with the conditions on them. One `walk` goes
//! through it in reading order, takes each value from a source, checks every condition, and builds
//! an [`InputTree`] of the values. Reading an input, drawing a random one and repairing an edited
//! one differ only in that source, so all three agree on what is valid.
//!
//! [`Spec`] is the way in for the rest of the crate. `docs/input-spec.md` describes the language.

mod compile;
mod edit;
mod error;
mod extents;
mod generate;
mod model;
mod read;
mod repair;
mod sizes;
mod spacing;
mod syntax;
mod test_ranges;
mod tree;
mod union_find;
mod valid_values;
mod walk;

#[cfg(any(test, fuzzing))]
mod examples;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
#[cfg(test)]
mod independent_readings;
#[cfg(test)]
mod tests;

pub use edit::{Dimension, Removal};
pub use error::{Flaw, SpecError};
pub use extents::{Extents, MeasureError};
pub use generate::{DrawRequest, HUGE_FIRST_TEST};
pub use model::VarId;
pub use sizes::SizeVariable;
pub use syntax::{KEYWORDS, evaluate, numbers_in, quoted, without_tex};
pub use tree::InputTree;

use crate::base::digest::{Digest, Digester};
use crate::base::encoding::Decoder;
use crate::base::error::{Error, Result};
use crate::base::files::short_path;
use crate::base::interrupt;
use crate::base::random::Random;
use crate::base::text::clipped;
use crate::base::units::Size;
use error::{Location, Span, SpecResult, with_caret};
use generate::{AdversarialShape, BuiltinShape};
use model::Model;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

pub const MAX_SPEC_BYTES: usize = 16 << 10;
/// The largest file that is read as a spec, if only to say that it is too long for one.
const MAX_SPEC_FILE: Size = Size::mib(1);
/// An input of this size or more would take too much memory as a tree to be measured.
const MAX_MEASURED_INPUT: Size = Size::mib(32);
/// How many times drawing an input starts over before it gives up.
const DRAW_ATTEMPTS: usize = 60;
/// When no shape is asked for, one draw in this many uses one of the spec's own shapes.
const OWN_SHAPE_ONE_IN: usize = 6;
/// How much of a broken rule a message quotes.
const MAX_QUOTED_RULE_CHARS: usize = 60;

/// A compiled input spec, which is known to have at least one valid input.
#[derive(Clone, Debug)]
pub struct Spec {
    text: String,
    /// What messages call the text: a file's path, or an option such as `--spec`.
    origin: String,
    model: Model,
    own_shapes: Vec<OwnShape>,
    /// Numbers worth testing with: those in the text, and the ends of each variable's range. They
    /// are in no order, and may repeat.
    pub constants: Vec<i64>,
    /// Set if the spec was read from a statement: the sentences about the input that it lacks.
    unread: Option<Vec<String>>,
    /// Set if a subtask's conditions have been added: where they start in `text`.
    subtask_start: Option<usize>,
}

/// A shape that the spec defines with `shape NAME: CONDITIONS`.
#[derive(Clone, Debug)]
struct OwnShape {
    name: String,
    /// The spec compiled with the shape's conditions added. Its trees fit the spec's main model
    /// too.
    model: Model,
}

impl Spec {
    /// Compiles a spec that is given either as its text, which messages then call `origin`, or as
    /// the path of a file relative to `folder`.
    pub fn load(
        file_or_text: &str,
        folder: &Path,
        origin: &str,
        decoder: &Decoder,
    ) -> Result<Self> {
        let path = folder.join(file_or_text.trim());
        // A spec needs bounds, so it is never one word. One word is a path even if no file is
        // there.
        let is_one_word = !file_or_text.trim().contains(char::is_whitespace);
        if path.is_file() || is_one_word {
            Self::parse(&decoder.read(&path, MAX_SPEC_FILE)?, &short_path(&path))
        } else {
            Self::parse(file_or_text, origin)
        }
    }

    /// Compiles a spec's text, which messages call `origin`.
    pub fn parse(text: &str, origin: &str) -> Result<Self> {
        if text.len() > MAX_SPEC_BYTES {
            let message = format!("{origin}: a spec may have at most {MAX_SPEC_BYTES} bytes");
            return Err(Error::input(message).help("check that this is the spec, not an input"));
        }
        let compiled = Self::compile(text, origin);
        // Compiling draws an input, which Ctrl-C makes fail.
        interrupt::check()?;
        compiled.map_err(|error| {
            let message = with_caret(origin, text.as_bytes(), error.span.start, &error.message);
            Error::input(message).help("docs/input-spec.md describes the syntax")
        })
    }

    /// Like [`Self::parse`], but with an error that a program can act on. The caller must keep the
    /// text within [`MAX_SPEC_BYTES`].
    pub fn compile(text: &str, origin: &str) -> SpecResult<Self> {
        let ast = syntax::parse(text)?;
        let model = compile::compile(&ast, &[])?;
        let mut own_shapes = Vec::new();
        for shape in &ast.shapes {
            own_shapes.push(OwnShape {
                name: shape.name.clone(),
                model: compile::compile(&ast, &shape.conditions)?,
            });
        }

        generate::check_feasible(&model)?;
        for shape in &own_shapes {
            generate::check_feasible(&shape.model)?;
        }

        let mut constants = numbers_in(text);
        for var in &model.vars {
            constants.extend([var.range.low, var.range.high]);
        }
        Ok(Self {
            text: text.to_owned(),
            origin: origin.to_owned(),
            model,
            own_shapes,
            constants,
            unread: None,
            subtask_start: None,
        })
    }

    /// Whether [`Self::narrowed`] has added a subtask's conditions to the spec.
    pub fn is_of_subtask(&self) -> bool {
        self.subtask_start.is_some()
    }

    /// The spec of a subtask, whose inputs must also meet the `conditions`. Messages call them `origin`.
    pub fn narrowed(&self, conditions: &str, origin: &str) -> Result<Self> {
        // They are parsed as one more shape, and then hold for every shape.
        let start = format!("{}\nshape subtask: ", self.text);
        let text = format!("{start}{conditions}");
        let compile = || -> SpecResult<Self> {
            let ast = syntax::parse(&text)?;
            let (shapes, added) = ast.shapes.split_at(self.own_shapes.len());
            let compile_with = |own: &[syntax::Condition]| -> SpecResult<Model> {
                let all: Vec<syntax::Condition> = added
                    .iter()
                    .flat_map(|shape| &shape.conditions)
                    .chain(own)
                    .cloned()
                    .collect();
                let mut model = compile::compile(&ast, &all)?;
                generate::check_feasible(&model)?;
                for (var, wider) in model.vars.iter_mut().zip(&self.model.vars) {
                    var.size_cap = wider.size_cap;
                }
                Ok(model)
            };
            // A shape may have no input in this subtask.
            let own_shapes = shapes.iter().filter_map(|shape| {
                Some(OwnShape {
                    name: shape.name.clone(),
                    model: compile_with(&shape.conditions).ok()?,
                })
            });
            Ok(Self {
                model: compile_with(&[])?,
                own_shapes: own_shapes.collect(),
                text: text.clone(),
                subtask_start: Some(start.len()),
                ..self.clone()
            })
        };
        if conditions.len() > MAX_SPEC_BYTES {
            return Err(Error::input(format!(
                "{origin}: the conditions may have at most {MAX_SPEC_BYTES} bytes"
            ))
            .help("shorten them"));
        }
        let narrowed = compile();
        interrupt::check()?;
        narrowed.map_err(|error| {
            let offset = error.span.start.saturating_sub(start.len());
            Error::input(with_caret(
                origin,
                conditions.as_bytes(),
                offset,
                &error.message,
            ))
            .help("write conditions as they stand after `where` in the spec")
        })
    }

    /// Marks the spec as read from a statement. `unread` are the sentences that it does not express.
    pub fn with_unread(self, unread: Vec<String>) -> Self {
        Self {
            unread: Some(unread),
            ..self
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The rule that `input` breaks, if it breaks any.
    pub fn broken_rule(&self, input: &[u8]) -> Option<SpecError> {
        read::read(&self.model, input)
            .err()
            .map(|invalid| invalid.error)
    }

    /// Whether tribunal has read the spec from a statement, so that nobody has vouched for it.
    pub fn is_from_statement(&self) -> bool {
        self.unread.is_some()
    }

    /// The statement's sentences about the input that the spec does not express. An input that the
    /// spec accepts may break them.
    pub fn unread(&self) -> &[String] {
        self.unread.as_deref().unwrap_or_default()
    }

    /// A hash of the spec's text, which decides all that the spec accepts and draws.
    pub fn digest(&self) -> Digest {
        Digester::new("spec 1").field(&self.text).finish()
    }

    /// Validates and parses an input, which messages call `name`. The error is a message that
    /// points at the offending token, and quotes the rule that it breaks.
    pub fn read(&self, input: &[u8], name: &str) -> std::result::Result<InputTree, String> {
        read::read(&self.model, input).map_err(|invalid| {
            let message = self.with_rule_quoted(&invalid.error);
            with_caret(name, input, invalid.offset, &message)
        })
    }

    /// Like [`Self::read`], but as strict about spaces and line ends as an input validator is.
    pub fn validate(&self, input: &[u8], name: &str) -> std::result::Result<(), String> {
        let canonical = self.render(&self.read(input, name)?);
        spacing::first_flaw(input, &canonical).map_or(Ok(()), |flaw| Err(format!("{name}: {flaw}")))
    }

    /// The bytes of each test, in a valid input whose first line is the number of its tests. Empty
    /// for any other input.
    pub fn test_ranges(&self, input: &[u8]) -> Vec<Range<usize>> {
        match read::read(&self.model, input) {
            Ok(tree) => test_ranges::of(&self.model, &tree, input),
            Err(_) => Vec::new(),
        }
    }

    /// The text of an input that this spec has read or drawn.
    pub fn render(&self, tree: &InputTree) -> Vec<u8> {
        tree::render(&self.model, tree)
    }

    /// Draws a random valid input. It fails, with a message that quotes a rule, if the conditions
    /// leave too little room at the requested size. It also fails after the request's deadline or
    /// Ctrl-C, which the caller can tell by itself.
    pub fn draw(
        &self,
        request: &DrawRequest<'_>,
        random: &mut Random,
    ) -> std::result::Result<InputTree, String> {
        let own_shape = match request.shape {
            Some(name) => self.own_shapes.iter().find(|shape| shape.name == name),
            None => {
                let index = random.below(self.own_shapes.len() * OWN_SHAPE_ONE_IN);
                self.own_shapes.get(index)
            }
        };
        let model = own_shape.map_or(&self.model, |shape| &shape.model);
        let mut request = *request;
        // The spec's own shape hides an adversarial one of the same name.
        if own_shape.is_some() && request.shape.and_then(AdversarialShape::named).is_some() {
            request.shape = Some("random");
        }
        generate::draw(model, &request, random, DRAW_ATTEMPTS)
            .map_err(|error| self.with_rule_quoted(&error))
    }

    /// The names of the shapes that make a difference for this spec, its own before the built-in
    /// ones.
    pub fn shape_names(&self) -> Vec<&str> {
        let own_shapes = self.own_shapes.iter();
        let mut names: Vec<&str> = own_shapes.map(|shape| shape.name.as_str()).collect();
        names.extend(generate::builtin_shape_names(&self.model));
        names
    }

    /// The names of the further shapes that could make a program slow on this spec's inputs.
    pub fn adversarial_shape_names(&self) -> Vec<&'static str> {
        let names = AdversarialShape::fitting(&self.model).map(|shape| shape.name);
        names.filter(|name| !self.has_own_shape(name)).collect()
    }

    fn has_own_shape(&self, name: &str) -> bool {
        self.own_shapes.iter().any(|shape| shape.name == name)
    }

    /// What an input of the shape called `name` holds, in plain words. `None` if there is no such shape.
    pub fn describe_shape(&self, name: &str) -> Option<String> {
        if self.has_own_shape(name) {
            return Some(format!("the spec's shape `{name}`"));
        }
        let builtin = BuiltinShape::named(name).map(|shape| shape.description);
        let adversarial = AdversarialShape::named(name).map(|shape| shape.description);
        builtin.or(adversarial).map(str::to_owned)
    }

    /// Fails unless there is a shape called `name`.
    pub fn check_shape(&self, name: &str) -> Result<()> {
        if self.describe_shape(name).is_some() {
            return Ok(());
        }
        let mut names = self.shape_names();
        names.extend(self.adversarial_shape_names());
        Err(Error::input(format!("there is no shape `{name}`"))
            .help(format!("choose one of {}", names.join(", "))))
    }

    /// The variables that decide how large an input is, in reading order.
    pub fn size_variables(&self) -> Vec<SizeVariable> {
        sizes::size_variables(&self.model)
    }

    /// The size variable that the user calls `name`.
    pub fn size_named(&self, name: &str) -> Result<SizeVariable> {
        let sizes = self.size_variables();
        if let Some(size) = sizes.iter().find(|size| size.name == name) {
            return Ok(size.clone());
        }
        let names: Vec<&str> = sizes.iter().map(|size| size.name.as_str()).collect();
        let help = match names[..] {
            [] => "the spec has no sizes".to_owned(),
            _ => format!("choose one of {}", names.join(", ")),
        };
        Err(Error::input(format!(
            "there is no size `{}`",
            clipped(name, MAX_QUOTED_RULE_CHARS)
        ))
        .help(help))
    }

    /// Keeps the size called `name` at or below `cap` in the inputs that are drawn or edited.
    pub fn cap_size(&mut self, name: &str, cap: i64) -> Result<()> {
        let id = self.size_named(name)?.id;
        let of_shapes = self.own_shapes.iter_mut().map(|shape| &mut shape.model);
        for model in of_shapes.chain([&mut self.model]) {
            model.vars[id].size_cap = Some(cap);
        }
        Ok(())
    }

    /// [`Self::range`], within the variable's cap.
    pub fn drawn_range(&self, id: VarId) -> (i64, i64) {
        sizes::drawn_range(&self.model.vars[id])
    }

    /// Whether a variable decides how long a list is, or how many vertices a graph has.
    pub fn is_count(&self, id: VarId) -> bool {
        self.model.vars[id].is_count
    }

    /// What the spec calls a variable.
    pub fn name_of(&self, id: VarId) -> &str {
        &self.model.vars[id].name
    }

    /// Whether an input writes a variable as a number, rather than as a letter or a word.
    pub fn is_numeric(&self, id: VarId) -> bool {
        self.model.vars[id].kind.is_numeric()
    }

    /// The smallest and the largest value that a variable can have in any input.
    pub fn range(&self, id: VarId) -> (i64, i64) {
        let range = self.model.vars[id].range;
        (range.low, range.high)
    }

    /// Every value of an input with its variable, in reading order. A real is scaled to an integer,
    /// and a letter or a word is its index in the spec's alphabet or set.
    pub fn values(&self, tree: &InputTree) -> Vec<(VarId, i64)> {
        tree::all_values(&self.model, tree)
    }

    /// A copy of an input in which each value is what `change` returns, or the nearest valid one.
    /// `change` gets the value's index in [`Self::values`], its variable, and the value. `None` if
    /// the result cannot be made valid.
    pub fn change_values(
        &self,
        tree: &InputTree,
        change: impl FnMut(usize, VarId, i64) -> i64,
    ) -> Option<InputTree> {
        edit::change_values(&self.model, tree, change)
    }

    /// The counts in an input that [`Self::remove_elements`] can lower, outermost first.
    pub fn dimensions(&self, tree: &InputTree) -> Vec<Dimension> {
        edit::dimensions(&self.model, tree)
    }

    /// A copy of an input without some of the `elements` that `dimension` counts, numbered from 0.
    /// `None` if the result cannot be made valid.
    pub fn remove_elements(
        &self,
        tree: &InputTree,
        dimension: &Dimension,
        elements: Range<i64>,
        removal: Removal,
    ) -> Option<InputTree> {
        edit::remove_elements(&self.model, tree, dimension, elements, removal)
    }

    /// Validates an input, which messages call `name`, and finds each variable's extreme values in
    /// it.
    pub fn measure_extents(
        &self,
        input: impl Read,
        name: &str,
    ) -> std::result::Result<Extents, MeasureError> {
        let limit = MAX_MEASURED_INPUT.as_bytes();
        let mut bytes = Vec::new();
        if input.take(limit).read_to_end(&mut bytes).is_err() || bytes.len() as u64 == limit {
            return Err(MeasureError::TooLargeOrUnreadable);
        }
        let tree = self.read(&bytes, name).map_err(MeasureError::Invalid)?;
        Ok(Extents::of(&self.model, &tree))
    }

    /// Describes each constant bound that `extents` fall short of, as in
    /// `N = 100 (the largest is 20)`.
    pub fn unreached_bounds(&self, extents: &Extents) -> Vec<String> {
        extents.unreached_bounds(&self.model)
    }

    /// The error's message followed by the rule that it points at, as in
    /// ``A = 2 is out of order (`sorted(A)` at spec:1:64)``.
    fn with_rule_quoted(&self, error: &SpecError) -> String {
        let Span { start, end } = error.span;
        let Location { line, column } = Location::of(self.text.as_bytes(), start);
        let rule = self.text.get(start..end).unwrap_or_default();
        let first_line = rule.lines().next().unwrap_or_default();
        let quoted = clipped(first_line, MAX_QUOTED_RULE_CHARS);
        if self.subtask_start.is_some_and(|subtask| start >= subtask) {
            return format!("{} (`{quoted}` of its subtask)", error.message);
        }
        let origin = &self.origin;
        format!("{} (`{quoted}` at {origin}:{line}:{column})", error.message)
    }
}
