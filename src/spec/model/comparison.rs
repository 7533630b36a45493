//! Comparisons of two expressions, and solving one for a variable.

use super::expr::{Expr, Operator};
use super::id::VarId;
use super::values::Values;

/// `<`, `<=`, `=`, `!=`, `>=` or `>`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Relation {
    pub fn holds(self, left: i128, right: i128) -> bool {
        match self {
            Relation::Less => left < right,
            Relation::AtMost => left <= right,
            Relation::Equal => left == right,
            Relation::Unequal => left != right,
            Relation::AtLeast => left >= right,
            Relation::Greater => left > right,
        }
    }

    /// The relation that says the same once the sides are swapped: `>` for `<`.
    pub fn mirrored(self) -> Self {
        match self {
            Relation::Less => Relation::Greater,
            Relation::AtMost => Relation::AtLeast,
            Relation::AtLeast => Relation::AtMost,
            Relation::Greater => Relation::Less,
            symmetric => symmetric,
        }
    }

    /// Whether it is `<` or `>`.
    pub fn is_strict(self) -> bool {
        matches!(self, Relation::Less | Relation::Greater)
    }

    /// Whether it is `<` or `<=`.
    pub fn is_ascending(self) -> bool {
        matches!(self, Relation::Less | Relation::AtMost)
    }

    /// Whether it is neither `=` nor `!=`.
    pub fn is_order(self) -> bool {
        !matches!(self, Relation::Equal | Relation::Unequal)
    }

    /// Sorts `values` in the direction of this order.
    pub fn sort(self, values: &mut [i64]) {
        values.sort_unstable();
        if !self.is_ascending() {
            values.reverse();
        }
    }

    /// Whether both relations ascend, or both descend.
    pub fn has_direction_of(self, other: Self) -> bool {
        (self.is_ascending() && other.is_ascending())
            || (self.mirrored().is_ascending() && other.mirrored().is_ascending())
    }
}

/// Which end of a variable's range a bound limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Lower,
    Upper,
}

impl Side {
    fn opposite(self) -> Self {
        match self {
            Side::Lower => Side::Upper,
            Side::Upper => Side::Lower,
        }
    }
}

/// `limit <= x` or `x <= limit`, for some variable `x` that is not in `limit`.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub side: Side,
    pub limit: Expr,
}

/// A condition such as `N * M <= 10^6`.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

impl Comparison {
    pub fn new(left: Expr, relation: Relation, right: Expr) -> Self {
        Self {
            left,
            relation,
            right,
        }
    }

    /// `left <= right`
    pub fn at_most(left: Expr, right: Expr) -> Self {
        Self::new(left, Relation::AtMost, right)
    }

    /// It does not hold if it looks up an element that is not there.
    pub fn holds(&self, values: &Values) -> bool {
        let sides = self.left.value(values).zip(self.right.value(values));
        sides.is_some_and(|(left, right)| self.relation.holds(left, right))
    }

    /// The variables on both sides, once for each occurrence.
    pub fn vars(&self) -> Vec<VarId> {
        [self.left.vars(), self.right.vars()].concat()
    }

    /// The same condition in terms of `<=` alone: `a < b` gives `a + 1 <= b`, and `a = b` gives two
    /// comparisons. `a != b` cannot be put so, and gives none.
    pub fn as_inequalities(&self) -> Vec<Comparison> {
        let left = self.left.clone();
        let right = self.right.clone();
        match self.relation {
            Relation::Less => vec![Self::at_most(left.plus(1), right)],
            Relation::AtMost => vec![Self::at_most(left, right)],
            Relation::Equal => vec![
                Self::at_most(left.clone(), right.clone()),
                Self::at_most(right, left),
            ],
            Relation::Unequal => Vec::new(),
            Relation::AtLeast => vec![Self::at_most(right, left)],
            Relation::Greater => vec![Self::at_most(right.plus(1), left)],
        }
    }

    /// Solves a `<=` comparison for the variable `id`: `2 * x + 1 <= N` gives the upper bound
    /// `(N - 1) / 2`. `None` unless the variable occurs exactly once, and only under `+`, `-` and
    /// multiplication by a positive constant.
    pub fn solve_for(&self, id: VarId) -> Option<Bound> {
        if self.vars().iter().filter(|&&var| var == id).count() != 1 {
            return None;
        }
        let (mut with_var, mut side, mut limit) = if self.left.vars().contains(&id) {
            (&self.left, Side::Upper, self.right.clone())
        } else {
            (&self.right, Side::Lower, self.left.clone())
        };
        // Move the outermost operator across the `<=` until only the variable is left.
        while let Expr::Binary(operator, left, right) = with_var {
            let is_var_on_left = left.vars().contains(&id);
            let (inner, operand) = if is_var_on_left {
                (left, Expr::clone(right))
            } else {
                (right, Expr::clone(left))
            };
            limit = match (operator, &operand) {
                (Operator::Add, _) => limit.combine(Operator::Subtract, operand),
                (Operator::Subtract, _) if is_var_on_left => limit.combine(Operator::Add, operand),
                (Operator::Subtract, _) => {
                    side = side.opposite();
                    operand.combine(Operator::Subtract, limit)
                }
                (Operator::Multiply, &Expr::Constant(factor @ 1..)) => match side {
                    Side::Upper => limit.combine(Operator::Divide, operand),
                    // A lower bound must round up.
                    Side::Lower => limit.plus(factor - 1).combine(Operator::Divide, operand),
                },
                _ => return None,
            };
            with_var = inner;
        }
        (*with_var == Expr::Var(id)).then_some(Bound { side, limit })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Expr::Constant;
    use Operator::{Multiply, Remainder, Subtract};

    #[test]
    fn an_inequality_is_solved_for_its_variable() {
        let x = || Expr::Var(0);
        let three_x = || Constant(3).combine(Multiply, x());
        let ten_less_x = Constant(10).combine(Subtract, x());
        for (left, right, expected) in [
            (x().plus(1), Constant(10), Some((Side::Upper, 9))),
            (three_x(), Constant(10), Some((Side::Upper, 3))),
            (Constant(10), three_x(), Some((Side::Lower, 4))),
            (ten_less_x, Constant(3), Some((Side::Lower, 7))),
            (x().combine(Multiply, x()), Constant(10), None),
            (x().combine(Remainder, Constant(2)), Constant(0), None),
        ] {
            let comparison = Comparison::at_most(left, right);
            let expected = expected.map(|(side, limit)| Bound {
                side,
                limit: Constant(limit),
            });
            assert_eq!(comparison.solve_for(0), expected, "{comparison:?}");
        }
    }
}
