//! Fuzz tests: no spec or input causes a panic, and reading, drawing and editing agree on what is
//! valid.

use super::examples::{Format, formats};
use super::{DrawRequest, InputTree, Removal, Spec};
use crate::base::fuzz::Mutator;

/// The pieces of the spec language that the fuzzer splices into real specs.
#[rustfmt::skip]
const SPEC_FRAGMENTS: &[&str] = &[
    "N", "M", "A", "i", " ", ";", "|", "^", " * N", " - 1", " + i", " / 0", " % 2", "^N", "-", " != ", " = ", " < ", " >= ",
    "≤", "[N]", "[0]", "[i]", "_i", "min(N, 2)", "max(", "repeat N: ", "repeat 2 {", " | 3 z", "\"a-z\"", "\"\"", "\"z-a\"",
    " in {1, 5}", "; sum(N) <= 9", "; sum(A) <= N", "; distinct(A)", "; permutation(A)", "; decreasing(A)", "; real(N, 2)",
    "; real(A, 18)", "; tree(N, u, v)", ", connected", ", directed", ", acyclic", ", simple", "\nshape s: N = 2", "10^18",
    ",000", "[i+1]", "[j]", "_{i-1}", "_1", " ... ", "0..", " (1 <= i < N)", "; if N = 1: ", " or ", "\\le ", "\\frac{N}{2}", "$",
    "; count(A, 1) = 1", "; sum(A) = N", "; words(s)", "; padded(N, 2)", "token(", "; \"\"; ", "repeat z until end: ", "; A[A] > 0",
];

/// A mutated lower bound can ask for millions of values, which is right but slow to read back.
pub const MAX_INPUT_BYTES: usize = 10_000;

/// Asserts that `tree` and two random edits of it are each read back unchanged from their text.
pub fn assert_round_trips(spec: &Spec, tree: &InputTree, mutator: &mut Mutator) {
    let random = &mut mutator.random;
    let shortened = random
        .pick(&spec.dimensions(tree))
        .filter(|dimension| dimension.length > 0)
        .and_then(|dimension| {
            let start = random.between(0, dimension.length - 1);
            let removal = random
                .pick(&[
                    Removal::MergeVertices,
                    Removal::RemoveReferringRows,
                    Removal::KeepIndices,
                ])
                .unwrap();
            spec.remove_elements(tree, &dimension, start..start + 1, removal)
        });
    let changed = spec.change_values(
        tree,
        |_, _, value| if random.percent(20) { value / 2 } else { value },
    );
    for tree in [tree].into_iter().chain(&shortened).chain(&changed) {
        assert_eq!(spec.read(&spec.render(tree), "input").as_ref(), Ok(tree));
    }
}

pub fn specs(mutator: &mut Mutator) -> bool {
    let formats: Vec<Format> = formats().collect();
    let Format { text, sample, .. } = mutator.pick(&formats);
    let Ok(spec) = Spec::parse(&mutator.text(text, SPEC_FRAGMENTS), "spec") else {
        return false;
    };
    spec.size_variables();
    for _ in 0..3 {
        let draw = DrawRequest {
            max_count: mutator.pick(&[1, 4, 12]),
            max_value: mutator.pick(&[2, 100, i64::MAX]),
            maximise_sizes: mutator.random.percent(20),
            shape: mutator
                .random
                .pick(&[spec.shape_names(), spec.adversarial_shape_names()].concat()),
            constants: &[i64::MIN, 5, i64::MAX],
            ..DrawRequest::ANY
        };
        match spec.draw(&draw, &mut mutator.random) {
            Ok(tree) if spec.render(&tree).len() > MAX_INPUT_BYTES => break,
            Ok(tree) => assert_round_trips(&spec, &tree, mutator),
            Err(_) => {}
        }
    }
    if let Ok(tree) = spec.read(sample.as_bytes(), "input") {
        assert_round_trips(&spec, &tree, mutator);
    }
    true
}

pub fn inputs(mutator: &mut Mutator) -> bool {
    let formats: Vec<Format> = formats().collect();
    let Format { name, text, sample } = mutator.pick(&formats);
    let spec = &Spec::parse(text, name).unwrap();
    let input = mutator.bytes(sample.as_bytes(), &[]);
    spec.read(&input, "input")
        .map(|tree| assert_round_trips(spec, &tree, mutator))
        .is_ok()
}
