//! `--max-size`, which `stress`, `time` and `verify --hack` share.

use crate::base::error::Result;
use crate::inputs::{InputTools, SizeArgument, generator_has_no_names, named_sizes, unnamed_size};
use clap::Args;

#[derive(Args)]
pub struct SizeCaps {
    /// Cap every size in generated inputs, and a generator's {size}; or one size, as in N=100. May be repeated
    #[arg(long, value_name = "[NAME=]VALUE", value_parser = parse_cap)]
    max_size: Vec<SizeArgument>,
}

impl SizeCaps {
    /// The cap on all sizes.
    pub fn of_all(&self) -> Option<i64> {
        unnamed_size(&self.max_size)
    }

    /// The tools, with the named sizes of their spec capped.
    pub fn applied_to<'a>(&self, mut tools: InputTools<'a>) -> Result<InputTools<'a>> {
        for (name, cap) in named_sizes(&self.max_size) {
            match (&mut tools.spec, &tools.generator) {
                (Some(spec), None) => spec.cap_size(name, cap)?,
                _ => return Err(generator_has_no_names(name)),
            }
        }
        Ok(tools)
    }
}

fn parse_cap(text: &str) -> std::result::Result<SizeArgument, &'static str> {
    match text.parse()? {
        SizeArgument {
            name: None,
            value: 0,
        } => Err("a cap on every size must be at least 1"),
        cap => Ok(cap),
    }
}
