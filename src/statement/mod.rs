//! Parses a problem's statement, in Markdown, LaTeX or HTML, into one tree that the terminal and
//! the HTML page display, and from which a spec is inferred.
//!
//! [`constants`] fills in the package's constants, the parser of its [`markup`] turns the result into
//! a [`tree`], and [`formula`] turns the tree's TeX formulas into plain text.

mod constants;
pub mod formula;
mod html;
mod latex;
pub mod markdown;
pub mod markup;
mod nesting;
mod scanner;
mod symbols;
mod tex_in_text;
pub mod tree;
