//! Tests of whole statements, which `examples.txt` holds with the specs that they must give.

use super::examples::{Example, examples};
use super::inference::{Failure, Inference, infer};
use crate::statement::markup::Markup;

fn inferred(statement: &str, markup: Markup, samples: &[&str]) -> Inference {
    let samples: Vec<String> = samples.iter().map(|sample| sample.to_string()).collect();
    infer(statement, markup, &samples).ok().unwrap()
}

/// The spec, and then each unread sentence after a question mark.
fn summary(inference: &Inference) -> String {
    let spec = inference.spec.as_ref().map_or("none\n", |spec| spec.text());
    let unread = inference
        .unread
        .iter()
        .map(|sentence| format!("? {sentence}\n"));
    [spec.to_owned()].into_iter().chain(unread).collect()
}

#[test]
fn each_example_gives_its_spec_and_its_unread_sentences() {
    assert!(examples().count() >= 15);
    let mut wrong = String::new();
    for Example {
        title,
        markup,
        statement,
        expected,
    } in examples()
    {
        for saved in [statement.to_owned(), statement.replace('\n', "\r\n")] {
            let found = summary(&inferred(&saved, markup, &[]));
            if found.trim_end() != expected.trim_end() {
                wrong += &format!("== {title}\n{found}\n");
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_bound_that_a_sample_breaks_is_given_up_and_listed() {
    let statement = "The only line contains an integer n (1 ≤ n ≤ 20).";
    let found = summary(&inferred(statement, Markup::Text, &["500\n"]));
    assert!(found.contains("n <= 1000  # a guess"), "{found}");
    assert!(found.contains(&format!("? {statement}")), "{found}");
}

#[test]
fn lines_that_the_samples_do_not_have_give_no_spec() {
    let statement = "The only line contains an integer n (1 ≤ n ≤ 20).";
    let inference = inferred(statement, Markup::Text, &["3\n1 2 3\n"]);
    assert_eq!(inference.spec.err(), Some(Failure::SamplesDoNotFit));
    assert_eq!(inference.unread, [statement]);
}

#[test]
fn a_format_block_that_is_too_long_is_not_read() {
    let statement = format!("## Input\n```\n{}\n```", "N A_1 ... A_N ".repeat(4000));
    let inference = inferred(&statement, Markup::Markdown, &[]);
    assert_eq!(inference.spec.err(), Some(Failure::NoLines));
}

#[test]
fn a_statement_with_too_many_sentences_is_refused() {
    let statement = "The next line contains an integer n.\n".repeat(5000);
    let inference = inferred(&statement, Markup::Text, &[]);
    assert_eq!(inference.spec.err(), Some(Failure::TooLong));
}

#[test]
fn a_sample_with_a_huge_number_of_empty_rows_does_not_hang() {
    let statement = "## Input\n```\nN M\nA_{1,1} ... A_{1,M}\n:\nA_{N,1} ... A_{N,M}\n```";
    let inference = inferred(statement, Markup::Markdown, &["1000000000000000000 0\n"]);
    assert!(inference.spec.is_err());
}
