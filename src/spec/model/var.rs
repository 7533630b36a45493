//! A variable of a spec: which values it may take, and how an input writes them.

use super::comparison::Comparison;
use super::expr::Expr;
use super::id::{ScopeId, VarId};
use super::interval::Interval;
use super::rule::{GuardedBound, Rule};
use crate::spec::error::{Span, Spanned};
use std::io::Write;

/// What a variable's value, which is always an `i64`, stands for.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum VarKind {
    #[default]
    Integer,
    /// A fixed-point number: with 2 decimals, the value 25 is `0.25`.
    Real { decimals: u32 },
    /// One letter of a string, as an index into this alphabet.
    Letter(Vec<u8>),
    /// A keyword such as `add` or `del`, as an index into these words.
    Word(Vec<String>),
    /// The length of the string that follows. It is hidden: the input does not write it.
    StringLength,
    /// How many repetitions a `repeat n until end` has. Hidden.
    RepeatCount,
    /// Which alternative of a line such as `1 p x | 2 l r` is used, from 0. Hidden.
    Selector,
    /// The number of the current repetition of a list, from 1. Hidden.
    Position,
    /// How much of the limit in `sum(N) <= limit` the next term should take at most, or under
    /// `sum(A) >= limit` at least. Hidden.
    SumBudget,
}

impl VarKind {
    /// Whether the value is worked out along the way, rather than read or drawn, and is not stored.
    pub fn is_computed(&self) -> bool {
        matches!(self, VarKind::Position | VarKind::SumBudget)
    }

    /// Whether the value is a length that the input shows without writing it.
    pub fn is_hidden_length(&self) -> bool {
        matches!(self, VarKind::StringLength | VarKind::RepeatCount)
    }

    /// Whether the input writes the value as a number.
    pub fn is_numeric(&self) -> bool {
        matches!(self, VarKind::Integer | VarKind::Real { .. })
    }
}

/// One alternative of a line such as `1 p x | 2 l r`. Messages and the manual call it a form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Alternative {
    /// The hidden variable that says which alternative the line uses.
    pub selector: VarId,
    /// Which alternative this is, from 0.
    pub index: usize,
}

/// What an index refers to. With `1 <= u <= N`, `u` picks one of the `N` vertices, numbered from 1.
#[derive(Clone, Copy, Debug)]
pub struct IndexOf {
    /// The variable that says how many elements there are.
    pub count: VarId,
    /// The index of the first element: 0 or 1.
    pub first: i64,
}

/// A variable, which has one value in each repetition of its scope.
///
/// `conditions`, `rules` and `allowed_values` alone decide whether a value is valid. The fields after them
/// are derived from all of the spec's conditions, and serve to choose good values.
#[derive(Clone, Debug, Default)]
pub struct Var {
    pub name: String,
    /// Where the spec's lines introduce it.
    pub span: Span,
    pub kind: VarKind,
    /// The innermost list that it is in, or the root.
    pub scope: ScopeId,
    /// Its index among the stored values of one repetition of its scope.
    pub slot: usize,
    /// The alternative that it belongs to, if its line has several.
    pub alternative: Option<Alternative>,
    /// How many of the lists around it are its own: 1 for an array or a string, and 2 for a grid or a
    /// line of words.
    pub own_lists: usize,
    /// Under `padded(h, 2)`, how many digits the input writes, with leading zeros.
    pub width: Option<usize>,
    /// Whether its earlier values are kept, for conditions that look them up.
    pub has_history: bool,

    /// The comparisons in which it is the last variable to be read.
    pub conditions: Vec<Spanned<Comparison>>,
    /// Likewise, the conditions with guards or alternatives.
    pub rules: Vec<Spanned<Rule>>,
    /// The members of `x in {1, 2}` or `S in "a-z"`, sorted.
    pub allowed_values: Option<Spanned<Vec<i64>>>,

    /// Expressions in earlier variables that the value may not be below. They come from its own
    /// conditions, and from what later variables need in order to have a valid value.
    pub lower_bounds: Vec<Expr>,
    /// Likewise, expressions that the value may not be above.
    pub upper_bounds: Vec<Expr>,
    /// The bounds that its rules give.
    pub guarded_bounds: Vec<GuardedBound>,
    /// Inequalities that could not be solved for it, such as `N * M <= 10^6` for `M`.
    pub unsolved_bounds: Vec<Comparison>,
    /// An interval that holds its values in all valid inputs.
    pub range: Interval,
    /// Whether it decides how long a list is, or how many vertices a graph has.
    pub is_count: bool,
    /// Whether it says how large the input is: it is a count, or a free parameter such as a
    /// knapsack's capacity.
    pub is_size: bool,
    /// The user's cap on this one size. Inputs are drawn within it, and are valid beyond it too.
    pub size_cap: Option<i64>,
    /// Set if its values are indices, such as the vertices of an edge.
    pub index_of: Option<IndexOf>,
}

impl Var {
    /// How many decimals the input writes; 0 for all but reals.
    pub fn decimals(&self) -> u32 {
        match self.kind {
            VarKind::Real { decimals } => decimals,
            _ => 0,
        }
    }

    /// Every pair of a lower and an upper bound.
    pub fn bound_pairs(&self) -> impl Iterator<Item = (&Expr, &Expr)> {
        let lower_bounds = self.lower_bounds.iter();
        lower_bounds.flat_map(|lower| self.upper_bounds.iter().map(move |upper| (lower, upper)))
    }

    /// Appends `value` to `text` as an input writes it. A letter or a word that is not in the
    /// variable's table is written as `?`.
    pub fn write(&self, value: i64, text: &mut Vec<u8>) {
        // Writing to a `Vec` cannot fail, so the results of `write!` are dropped.
        match &self.kind {
            VarKind::Letter(alphabet) => {
                text.push(alphabet.get(value as usize).copied().unwrap_or(b'?'));
            }
            VarKind::Word(words) => {
                let word = words.get(value as usize).map_or("?", String::as_str);
                text.extend_from_slice(word.as_bytes());
            }
            VarKind::Real { decimals } => {
                let sign = if value < 0 { "-" } else { "" };
                let scale = 10u64.pow(*decimals);
                let whole = value.unsigned_abs() / scale;
                let fraction = value.unsigned_abs() % scale;
                let width = *decimals as usize;
                let _ = write!(text, "{sign}{whole}.{fraction:0width$}");
            }
            _ => {
                let _ = match self.width {
                    Some(width) => write!(text, "{value:0width$}"),
                    None => write!(text, "{value}"),
                };
            }
        }
    }

    /// `value` as an input writes it, for a message.
    pub fn format(&self, value: i64) -> String {
        let mut text = Vec::new();
        self.write(value, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }
}
