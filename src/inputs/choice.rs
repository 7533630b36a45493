//! The sizes and the shape that a user asks of an input, with `gen` or in a recipe under `generated`.

use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::base::random::Random;
use crate::spec::{DrawRequest, Spec, VarId};
use std::str::FromStr;

/// The largest size that is drawn if the user has set none.
const DEFAULT_SIZE: i64 = 10;

/// A value of `--size` or `--max-size`: `1000` for every size, or `N=1000` for one.
#[derive(Clone, Debug, PartialEq)]
pub struct SizeArgument {
    pub name: Option<String>,
    /// `max` is the largest `i64`.
    pub value: i64,
}

impl FromStr for SizeArgument {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let (name, value) = match text.split_once('=') {
            Some((name, value)) => (Some(name.trim().to_owned()), value.trim()),
            None => (None, text),
        };
        let value = match value.parse::<i64>() {
            Ok(size @ 0..) => size,
            _ if value == "max" => i64::MAX,
            _ => return Err("write a whole number or `max`, alone or as in N=1000"),
        };
        Ok(Self { name, value })
    }
}

/// The last of the `sizes` that names no variable.
pub fn unnamed_size(sizes: &[SizeArgument]) -> Option<i64> {
    sizes
        .iter()
        .rfind(|size| size.name.is_none())
        .map(|size| size.value)
}

/// The `sizes` that name a variable.
pub fn named_sizes(sizes: &[SizeArgument]) -> impl Iterator<Item = (&str, i64)> {
    sizes
        .iter()
        .filter_map(|size| Some((size.name.as_deref()?, size.value)))
}

/// The error for a named size where a generator makes the inputs.
pub fn generator_has_no_names(name: &str) -> Error {
    Error::input(format!("only a spec has a size called `{name}`"))
        .help("give a bare number, which a generator gets as {size}")
}

/// The text of a random input of `spec`, at a size and in a shape that the user has asked for.
pub fn draw_input(spec: &Spec, request: &DrawRequest<'_>, random: &mut Random) -> Result<Vec<u8>> {
    let drawn = spec.draw(request, random);
    // Ctrl-C makes a draw fail too.
    interrupt::check()?;
    let tree = drawn.map_err(|why| Error::input(why).help("try another size or shape"))?;
    Ok(spec.render(&tree))
}

/// Sizes and a shape, checked against the spec.
pub struct InputChoice<'a> {
    every_size: Option<i64>,
    fixed: Vec<(VarId, i64)>,
    shape: &'a str,
}

impl<'a> InputChoice<'a> {
    /// `spec` is `None` if a generator makes the inputs.
    pub fn new(
        spec: Option<&Spec>,
        sizes: &[SizeArgument],
        shape: Option<&'a str>,
    ) -> Result<Self> {
        let mut fixed: Vec<(VarId, i64)> = Vec::new();
        for (name, value) in named_sizes(sizes) {
            let size = spec
                .ok_or_else(|| generator_has_no_names(name))?
                .size_named(name)?;
            let value = if value == i64::MAX { size.max } else { value };
            if !(size.min..=size.max).contains(&value) {
                return Err(Error::input(format!("{name} cannot be {value}"))
                    .help(format!("the spec allows {} to {}", size.min, size.max)));
            }
            fixed.retain(|&(id, _)| id != size.id);
            fixed.push((size.id, value));
        }
        match (spec, shape) {
            (Some(spec), Some(shape)) => spec.check_shape(shape)?,
            (None, Some(_)) => {
                return Err(
                    Error::input("a generator has no shapes").help("leave out --shape, or --gen")
                );
            }
            (_, None) => {}
        }
        Ok(Self {
            every_size: unnamed_size(sizes),
            fixed,
            shape: shape.unwrap_or("random"),
        })
    }

    pub fn generator_size(&self) -> i64 {
        self.every_size.unwrap_or(DEFAULT_SIZE)
    }

    /// Where only named sizes are set, other lengths stay small and plain values keep their whole range.
    pub fn request(&self) -> DrawRequest<'_> {
        let request = DrawRequest {
            fixed: &self.fixed,
            shape: Some(self.shape),
            ..DrawRequest::ANY
        };
        match self.every_size {
            Some(size) => DrawRequest {
                max_size: size,
                maximise_sizes: true,
                ..request
            },
            None if self.fixed.is_empty() => DrawRequest {
                max_size: DEFAULT_SIZE,
                ..request
            },
            None => DrawRequest {
                max_count: DEFAULT_SIZE,
                ..request
            },
        }
    }

    /// Fails if the spec's conditions have moved a named size in `input` off its value.
    pub fn require_met(&self, spec: &Spec, input: &[u8]) -> Result<()> {
        if self.fixed.is_empty() {
            return Ok(());
        }
        let values = spec
            .read(input, "")
            .map_or(Vec::new(), |tree| spec.values(&tree));
        for &(id, wanted) in &self.fixed {
            if !values.contains(&(id, wanted)) {
                let cause = format!(
                    "{} cannot be {wanted} with the other sizes as they are",
                    spec.name_of(id)
                );
                return Err(Error::input(cause).help(
                    "set the sizes that it depends on too, as in --size N=100 --size M=500",
                ));
            }
        }
        Ok(())
    }
}
