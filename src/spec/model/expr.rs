//! Integer expressions over a spec's variables.

use super::id::VarId;
use super::interval::Interval;
use super::values::{Place, Values};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Euclidean division, which rounds down for a positive divisor.
    Divide,
    /// Never negative.
    Remainder,
    Power,
    Min,
    Max,
}

impl Operator {
    /// Never fails: overflow saturates, and division by zero or a negative exponent gives zero.
    pub fn apply(self, left: i128, right: i128) -> i128 {
        match self {
            Operator::Add => left.saturating_add(right),
            Operator::Subtract => left.saturating_sub(right),
            Operator::Multiply => left.saturating_mul(right),
            Operator::Divide => left.checked_div_euclid(right).unwrap_or(0),
            Operator::Remainder => left.checked_rem_euclid(right).unwrap_or(0),
            Operator::Power if right < 0 => 0,
            Operator::Power => {
                // From 128 up, only the exponent's parity can change the saturated result.
                let exponent = right.min(128 + right % 2);
                left.saturating_pow(exponent as u32)
            }
            Operator::Min => left.min(right),
            Operator::Max => left.max(right),
        }
    }
}

/// An expression such as `N - 1`. It is evaluated in 128 bits, so a product of two values is exact.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Constant(i128),
    Var(VarId),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Element(Box<Element>),
}

/// A value of a variable other than its latest, such as `A[i - 1]` or `A[r]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub var: VarId,
    /// The position in the list around the variable's own list, from 1.
    pub row: Expr,
    /// The position in the variable's own list, from 1.
    pub column: Expr,
    pub presence: Presence,
}

/// What it means if an [`Element`] is not in the input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    /// It always is: it has the current position in an earlier list of the same length.
    Parallel,
    /// The input is invalid, as when `r` in `A[r]` is too large.
    Required,
    /// The condition does not apply here, as `A[i - 1] < A[i]` does not to the first element.
    Optional,
}

/// An expression of the form `var + offset`.
#[derive(Clone, Copy)]
pub struct OffsetVar {
    pub var: VarId,
    pub offset: i128,
}

impl Expr {
    /// Builds `self operator right`, folding constants and dropping `+ 0`, `- 0` and `* 1`.
    pub fn combine(self, operator: Operator, right: Expr) -> Expr {
        match (operator, self, right) {
            (_, Expr::Constant(left), Expr::Constant(right)) => {
                Expr::Constant(operator.apply(left, right))
            }
            (Operator::Add | Operator::Subtract, left, Expr::Constant(0)) => left,
            (Operator::Multiply, left, Expr::Constant(1)) => left,
            (_, left, right) => Expr::Binary(operator, Box::new(left), Box::new(right)),
        }
    }

    pub fn plus(self, amount: i128) -> Expr {
        self.combine(Operator::Add, Expr::Constant(amount))
    }

    pub fn negated(self) -> Expr {
        Expr::Constant(0).combine(Operator::Subtract, self)
    }

    /// `None` if the expression looks up an element that is not there.
    pub fn value(&self, values: &Values) -> Option<i128> {
        match self {
            Expr::Constant(value) => Some(*value),
            Expr::Var(id) => Some(values[*id].into()),
            Expr::Binary(operator, left, right) => {
                Some(operator.apply(left.value(values)?, right.value(values)?))
            }
            Expr::Element(element) => {
                let from_zero =
                    |position: &Expr| usize::try_from(position.value(values)?.checked_sub(1)?).ok();
                let place = Place {
                    row: from_zero(&element.row)?,
                    column: from_zero(&element.column)?,
                };
                values.element(element.var, place).map(i128::from)
            }
        }
    }

    /// The value of an expression that looks up no element, such as a length. Otherwise 0 stands
    /// for a missing value.
    pub fn evaluate(&self, values: &Values) -> i128 {
        self.value(values).unwrap_or(0)
    }

    /// The elements that the expression looks up, each after those in its subscripts.
    pub fn elements(&self) -> Vec<&Element> {
        match self {
            Expr::Constant(_) | Expr::Var(_) => Vec::new(),
            Expr::Binary(_, left, right) => [left.elements(), right.elements()].concat(),
            Expr::Element(element) => [
                element.row.elements(),
                element.column.elements(),
                vec![element],
            ]
            .concat(),
        }
    }

    /// The variables whose latest values it uses, from left to right and once for each occurrence.
    pub fn vars(&self) -> Vec<VarId> {
        match self {
            Expr::Constant(_) => Vec::new(),
            Expr::Var(id) => vec![*id],
            Expr::Binary(_, left, right) => [left.vars(), right.vars()].concat(),
            Expr::Element(element) => [element.row.vars(), element.column.vars()].concat(),
        }
    }

    /// Whether the value may rise and fall many times as the variable `id` grows: `%` occurs in the
    /// expression, or the variable does in a subscript.
    pub fn oscillates_with(&self, id: VarId) -> bool {
        match self {
            Expr::Constant(_) | Expr::Var(_) => false,
            Expr::Binary(Operator::Remainder, ..) => true,
            Expr::Binary(_, left, right) => left.oscillates_with(id) || right.oscillates_with(id),
            Expr::Element(_) => self.vars().contains(&id),
        }
    }

    /// Recognises a variable plus or minus constants, such as `N` or `N - 1`.
    pub fn as_offset_var(&self) -> Option<OffsetVar> {
        match self.split_offset() {
            (&Expr::Var(var), offset) => Some(OffsetVar { var, offset }),
            _ => None,
        }
    }

    /// The expression without the constants that are added to it, and their total: `N` and 0 for
    /// `N - 1 + 1`. A constant is 0 with an offset.
    pub fn split_offset(&self) -> (&Expr, i128) {
        let mut base = self;
        let mut offset: i128 = 0;
        while let Expr::Binary(operator @ (Operator::Add | Operator::Subtract), left, right) = base
            && let Expr::Constant(amount) = **right
        {
            offset = operator.apply(offset, amount);
            base = left;
        }
        match base {
            Expr::Constant(value) => (&Expr::Constant(0), offset.saturating_add(*value)),
            _ => (base, offset),
        }
    }

    /// How much greater than `other` the expression is, if that is a constant.
    pub fn excess_over(&self, other: &Expr) -> Option<i128> {
        let (base, offset) = self.split_offset();
        let (other_base, other_offset) = other.split_offset();
        (base == other_base).then_some(offset.saturating_sub(other_offset))
    }

    /// The values that the expression can take, given each variable's range. This is interval
    /// arithmetic: an operator is tried on each pair of its operands' critical values.
    pub fn range(&self, range_of: &impl Fn(VarId) -> Interval) -> Interval<i128> {
        match self {
            Expr::Constant(value) => Interval::new(*value, *value),
            Expr::Var(id) => {
                let range = range_of(*id);
                Interval::new(range.low.into(), range.high.into())
            }
            Expr::Element(element) => Expr::Var(element.var).range(range_of),
            Expr::Binary(Operator::Remainder, _, divisor) => {
                let divisor = divisor.range(range_of);
                Interval::new(0, divisor.high.max(divisor.low.saturating_neg()))
            }
            Expr::Binary(operator, left, right) => {
                let rights = critical_values(right.range(range_of));
                let mut range = Interval::new(i128::MAX, i128::MIN);
                for left in critical_values(left.range(range_of)) {
                    for result in rights.map(|right| operator.apply(left, right)) {
                        range = Interval::new(range.low.min(result), range.high.max(result));
                    }
                }
                range
            }
        }
    }
}

/// The values of an operand at which a result can be least or greatest. Beside the ends, a quotient
/// and a power turn around zero, and a negative base needs the largest exponent of either parity.
fn critical_values(operand: Interval<i128>) -> [i128; 6] {
    let Interval { low, high } = operand;
    [low, -1, 0, 1, high.saturating_sub(1), high].map(|value| value.max(low).min(high))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Operator::{Add, Divide, Max, Min, Multiply, Power, Remainder, Subtract};

    #[test]
    fn the_range_of_an_operation_holds_each_of_its_results() {
        let intervals = || (-4..=4).flat_map(|low| (low..=4).map(move |high| (low, high)));
        for operator in [Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max] {
            for (left, right) in intervals().flat_map(|a| intervals().map(move |b| (a, b))) {
                let range = Expr::Binary(operator, Expr::Var(0).into(), Expr::Var(1).into())
                    .range(&|id| Interval::new([left, right][id].0, [left, right][id].1));
                for (a, b) in
                    (left.0..=left.1).flat_map(|a| (right.0..=right.1).map(move |b| (a, b)))
                {
                    let result = operator.apply(a.into(), b.into());
                    assert!(
                        (range.low..=range.high).contains(&result),
                        "{a} {operator:?} {b}"
                    );
                }
            }
        }
    }
}
