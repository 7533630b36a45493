//! No statement causes a panic, and a spec that is read from one accepts what it draws.

use super::examples::examples;
use super::inference::infer;
use crate::base::fuzz::Mutator;
use crate::spec::DrawRequest;
use crate::spec::fuzz::{MAX_INPUT_BYTES, assert_round_trips};
use crate::statement::markup::Markup;

/// What the mutator inserts.
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "$", "`", "(", ")", "_{", "}", "...", " and ", "\\le ", "≤", " lines ", "<pre>", "<sub>", "-th", "10^{18}", "é", "|",
];

pub fn statements(mutator: &mut Mutator) -> bool {
    let examples: Vec<(&str, Markup)> = examples()
        .map(|example| (example.statement, example.markup))
        .collect();
    let (statement, markup) = mutator.pick(&examples);
    let inference = infer(&mutator.text(statement, WORDS), markup, &[]);
    let Some(spec) = inference.ok().and_then(|inference| inference.spec.ok()) else {
        return false;
    };
    let small = DrawRequest {
        max_count: 4,
        ..DrawRequest::ANY
    };
    if let Ok(tree) = spec.draw(&small, &mut mutator.random)
        && spec.render(&tree).len() <= MAX_INPUT_BYTES
    {
        assert_round_trips(&spec, &tree, mutator);
    }
    true
}
