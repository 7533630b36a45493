//! The statements in `examples.txt` with the specs that they must give, for tests and fuzzing.

use crate::statement::markup::Markup;

#[cfg_attr(not(test), expect(dead_code))]
pub struct Example {
    pub title: &'static str,
    pub markup: Markup,
    pub statement: &'static str,
    pub expected: &'static str,
}

pub fn examples() -> impl Iterator<Item = Example> {
    include_str!("examples.txt")
        .split("\n== ")
        .skip(1)
        .map(|entry| {
            let (title, rest) = entry.split_once('\n').unwrap();
            let (statement, expected) = rest.split_once("\n--\n").unwrap();
            let markup = Markup::of_file(title.split(':').next().unwrap().as_ref()).unwrap();
            Example {
                title,
                markup,
                statement,
                expected,
            }
        })
}
