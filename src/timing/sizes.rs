//! Turns one size, `n`, into a value for each of an input's size variables.

use crate::base::units::counted;
use crate::spec::{SizeVariable, VarId};
use std::collections::HashSet;

/// A value for each size variable, in the order of [`Sizes::variables`].
pub type SizeValues = Vec<(VarId, i64)>;

/// Sizes other than those that grow in proportion.
pub struct SizeChoice {
    /// Such as `most-T` or `least-N`.
    pub name: String,
    pub values: SizeValues,
}

/// The size variables of a problem's input.
pub struct Sizes {
    pub variables: Vec<SizeVariable>,
    /// The user's cap on the sizes that are measured.
    pub max_size: Option<i64>,
}

impl Sizes {
    /// A generator has one variable: its `{size}`.
    pub fn of_generator(max_size: Option<i64>) -> Self {
        let size = SizeVariable {
            id: 0,
            name: "size".to_owned(),
            min: 1,
            max: max_size.unwrap_or(1),
            max_drawn: max_size.unwrap_or(1),
            is_count: true,
            shares_bounded_sum: false,
        };
        Self {
            variables: vec![size],
            max_size,
        }
    }

    /// The variable that stands for `n` when all grow together. It is the first of the counts that
    /// can be largest, but not a number of test cases if there is anything else.
    pub fn main_variable(&self) -> Option<&SizeVariable> {
        let last_to_first = self.variables.iter().rev();
        last_to_first.max_by_key(|size| (!size.shares_bounded_sum, size.is_count, size.max))
    }

    /// The largest value of `variable` that may be measured.
    pub fn highest(&self, variable: &SizeVariable) -> i64 {
        let cap = self.max_size.unwrap_or(i64::MAX);
        variable.max_drawn.min(cap).max(variable.min)
    }

    /// The values at which the main variable is `n`, and each other has the same share of its
    /// maximum.
    pub fn in_proportion(&self, n: i64) -> SizeValues {
        let main_max = i128::from(self.main_variable().map_or(1, |main| main.max_drawn.max(1)));
        let value = |variable: &SizeVariable| {
            let value = if variable.shares_bounded_sum {
                // More test cases would only make each of them smaller.
                1
            } else {
                let rounded =
                    (i128::from(variable.max_drawn) * i128::from(n) + main_max / 2) / main_max;
                rounded as i64
            };
            (variable.id, value.clamp(variable.min, variable.max_drawn))
        };
        self.variables.iter().map(value).collect()
    }

    /// Whether the user has capped any size.
    pub fn are_capped(&self) -> bool {
        self.max_size.is_some() || self.variables.iter().any(|size| size.max_drawn < size.max)
    }

    /// The values of the largest input that may be measured.
    pub fn largest(&self) -> SizeValues {
        self.in_proportion(self.main_variable().map_or(1, |main| self.highest(main)))
    }

    /// The other ways for an input to be as large as it may. Where a sum or a product is bounded, one
    /// size can only be largest if another is small.
    pub fn extreme_choices(&self) -> Vec<SizeChoice> {
        let mut choices: Vec<SizeChoice> = Vec::new();
        for variable in &self.variables {
            if variable.shares_bounded_sum {
                choices.push(self.with_one_changed("most", variable, self.highest(variable)));
            } else if self.variables.len() > 1 {
                choices.push(self.with_one_changed("least", variable, variable.min));
            }
        }
        let mut counts = self
            .variables
            .iter()
            .filter(|size| size.is_count && !size.shares_bounded_sum);
        if let (Some(first), Some(_)) = (counts.next(), counts.next()) {
            choices.push(self.with_square_root(first));
        }
        self.without_repeats(choices)
    }

    /// The extreme choices, and those in which one size is middling, as a pattern of half the text's
    /// length is.
    pub fn unequal_choices(&self) -> Vec<SizeChoice> {
        let mut choices = self.extreme_choices();
        if self.variables.len() > 1 {
            for variable in &self.variables {
                choices.push(self.with_one_changed("half", variable, self.highest(variable) / 2));
            }
            choices.extend(
                self.variables
                    .iter()
                    .map(|variable| self.with_square_root(variable)),
            );
        }
        self.without_repeats(choices)
    }

    /// Whether the `values` ask for several tests under a bound on the sum of their sizes.
    pub fn has_many_tests(&self, values: &[(VarId, i64)]) -> bool {
        let mut named = self.variables.iter().zip(values);
        named.any(|(variable, &(_, value))| variable.shares_bounded_sum && value > 1)
    }

    fn with_square_root(&self, variable: &SizeVariable) -> SizeChoice {
        self.with_one_changed("root", variable, self.highest(variable).max(0).isqrt())
    }

    /// The largest sizes, but with `variable` at `value`. `change` starts the choice's name.
    fn with_one_changed(&self, change: &str, variable: &SizeVariable, value: i64) -> SizeChoice {
        let changed = |(id, largest): (VarId, i64)| {
            if id == variable.id {
                (id, value.max(variable.min))
            } else {
                (id, largest)
            }
        };
        SizeChoice {
            name: format!("{change}-{}", variable.name),
            values: self.largest().into_iter().map(changed).collect(),
        }
    }

    fn without_repeats(&self, mut choices: Vec<SizeChoice>) -> Vec<SizeChoice> {
        let mut seen: HashSet<SizeValues> = HashSet::from([self.largest()]);
        choices.retain(|choice| seen.insert(choice.values.clone()));
        choices
    }

    /// How the `values` differ from the largest, as in `with M = 50 and otherwise at the largest
    /// size`. The largest go unnamed, since the spec's conditions may lower them.
    pub fn in_words(&self, values: &[(VarId, i64)]) -> Option<String> {
        if self.variables.is_empty() {
            return None;
        }
        let mut named: Vec<String> = Vec::new();
        let mut has_largest = false;
        for (variable, &(_, value)) in self.variables.iter().zip(values) {
            if variable.shares_bounded_sum && value > 1 {
                named.push(counted(value as usize, "test"));
            } else if variable.shares_bounded_sum {
                named.push("a single test".to_owned());
            } else if value < variable.max || self.max_size.is_some() {
                named.push(format!("{} = {value}", variable.name));
            } else {
                has_largest = true;
            }
        }
        Some(match (named.join(", "), has_largest) {
            (named, _) if named.is_empty() => "at the largest size".to_owned(),
            (named, true) => format!("with {named} and otherwise at the largest size"),
            (named, false) => format!("with {named}"),
        })
    }

    /// The values as text, such as `N=100,M=200`.
    pub fn describe(&self, values: &[(VarId, i64)]) -> String {
        let named = self.variables.iter().zip(values);
        let parts: Vec<String> = named
            .map(|(variable, (_, value))| format!("{}={value}", variable.name))
            .collect();
        parts.join(",")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Spec;

    const GRAPH: &str = "N M; A[N]; B[M]; where 2 <= N <= 1000; 1 <= M <= 4000; 0 <= A, B <= 9";
    const GRID: &str = "H W; G[H][W]; where 1 <= H, W <= 50; G in \".#\"";
    const KNAPSACK: &str = "N C; A[N]; where 1 <= N <= 100; 1 <= C <= 10^9; 0 <= A <= 9";
    const TESTS: &str =
        "T; repeat T { N; A[N] }; where 1 <= T <= 500; 1 <= N <= 400; sum(N) <= 500; 0 <= A <= 9";

    fn sizes(spec: &str, max_size: Option<i64>) -> Sizes {
        Sizes {
            variables: Spec::parse(spec, "spec").unwrap().size_variables(),
            max_size,
        }
    }

    #[test]
    fn all_sizes_grow_in_proportion_to_the_main_one() {
        for (spec, main, n, expected) in [
            (GRAPH, "M", 402, "N=101,M=402"),
            (GRAPH, "M", 1, "N=2,M=1"),
            (GRID, "H", 20, "H=20,W=20"),
            (KNAPSACK, "N", 10, "N=10,C=100000000"),
            (TESTS, "N", 300, "T=1,N=300"),
        ] {
            let sizes = sizes(spec, None);
            assert_eq!(sizes.main_variable().unwrap().name, main);
            assert_eq!(sizes.describe(&sizes.in_proportion(n)), expected);
        }
    }

    #[test]
    fn each_size_gets_its_turn_to_be_small_and_the_tests_to_be_many() {
        let shown = |spec, choose: fn(&Sizes) -> Vec<SizeChoice>| {
            let sizes = sizes(spec, None);
            let show =
                |choice: SizeChoice| format!("{} {}", choice.name, sizes.describe(&choice.values));
            choose(&sizes).into_iter().map(show).collect::<Vec<_>>()
        };
        assert_eq!(
            shown(TESTS, Sizes::extreme_choices),
            ["most-T T=500,N=400", "least-N T=1,N=1"]
        );
        assert_eq!(
            shown(GRID, Sizes::unequal_choices),
            [
                "least-H H=1,W=50",
                "least-W H=50,W=1",
                "root-H H=7,W=50",
                "half-H H=25,W=50",
                "half-W H=50,W=25",
                "root-W H=50,W=7"
            ]
        );
        assert!(shown("N; where 1 <= N <= 9", Sizes::unequal_choices).is_empty());
    }

    #[test]
    fn the_largest_input_obeys_the_cap_and_the_bounds() {
        for (sizes, expected) in [
            (sizes(GRAPH, None), "N=1000,M=4000"),
            (sizes(GRAPH, Some(40)), "N=10,M=40"),
            (sizes(GRAPH, Some(9999)), "N=1000,M=4000"),
            (Sizes::of_generator(Some(70)), "size=70"),
            (Sizes::of_generator(None), "size=1"),
        ] {
            assert_eq!(sizes.describe(&sizes.largest()), expected);
        }
    }
}
