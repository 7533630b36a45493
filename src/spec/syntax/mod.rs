//! Turns a spec's text into a syntax tree. It knows which names are variables, but not yet what
//! they hold.
//!
//! `lexer` makes tokens, also of TeX, and `stream` hands them out one at a time. `parser` is a
//! recursive-descent parser, whose parts are `lines`, `conditions` and `terms`. `runs` reads what is
//! written with dots, and `commas` decides what a comma between comparisons means.

pub mod ast;
mod commas;
mod conditions;
mod evaluate;
mod lexer;
mod lines;
mod names;
mod number;
mod parser;
mod runs;
mod spelling;
mod stream;
mod terms;
mod tex;
mod thousands;

pub use ast::Condition;
pub use evaluate::evaluate;
pub use number::numbers_in;
pub use parser::parse;
pub use spelling::{quoted, without_tex};
pub use stream::KEYWORDS;
