//! Shrinks inputs against closures, on a clock that advances by one millisecond with each try.

use super::cut::{cut_quickly, cut_thoroughly};
use super::descent::Pass;
use super::form::Form;
use super::lower::{lower_each, lower_together, zero_all};
use super::rebalance::{concentrate, trade_digits};
use super::shrinker::Shrinker;
use super::{Session, ShrinkOptions, SpecForm, Step, StillFails, Stop, TextForm, shrink};
use crate::base::error::{Error, Result};
use crate::base::random::Random;
use crate::spec::{DrawRequest, InputTree, Spec};
use std::cell::Cell;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

const ARRAY: &str = "N; A[N]; where 1 <= N <= 1000; |A| <= 10^9";
const POSITIVE_ARRAY: &str = "N; A[N]; where 1 <= N <= 1000; 1 <= A <= 1000";
const TESTS: &str = "T; repeat T { N; A[N] }; where 1 <= T, N <= 20; 0 <= A <= 1000";
const PAIRS: &str = "N; repeat N { X Y }; where 1 <= N <= 50; 0 <= X, Y <= 1000";
const EDGES: &str = "N M; repeat M { U V }; where 2 <= N <= 50; 1 <= M <= 50; 1 <= U < V <= N";
const GRID: &str = "H W; S[H][W]; where 1 <= H, W <= 20; S in \".#\"";

const UNLIMITED: u64 = u64::MAX;
const DESCENT: ShrinkOptions = ShrinkOptions {
    exploration_seed: None,
    bisects: true,
};
const EXPLORING: ShrinkOptions = ShrinkOptions {
    exploration_seed: Some(1),
    ..DESCENT
};

/// Whether a pretended wrong program fails on a valid input.
type Bug = fn(&str) -> bool;

impl<F: FnMut(&[u8]) -> bool> StillFails for F {
    fn still_fails(&mut self, input: &Arc<[u8]>) -> Result<bool> {
        Ok(self(input))
    }
}

fn integers(text: &str) -> Vec<i64> {
    let tokens = text.split_whitespace();
    tokens.filter_map(|token| token.parse().ok()).collect()
}

/// The integers after the first, which counts them.
fn array(text: &str) -> Vec<i64> {
    integers(text).split_off(1)
}

fn sum(text: &str) -> i64 {
    array(text).iter().sum()
}

fn array_input(values: &[i64]) -> String {
    let tokens: Vec<String> = values.iter().map(i64::to_string).collect();
    format!("{}\n{}\n", values.len(), tokens.join(" "))
}

struct Outcome {
    best: String,
    ending: Step<()>,
    /// Every input that was tried, in order.
    tried: Vec<String>,
}

/// Gives `work` a session in which the inputs fail that `spec` accepts and that trigger `bug`.
fn in_session(
    spec: &Spec,
    input: &str,
    bug: Bug,
    most_tries: u64,
    work: impl FnOnce(&mut Session<'_>) -> Step<()>,
) -> Outcome {
    let fails = |text: &str| spec.read(text.as_bytes(), "").is_ok() && bug(text);
    assert!(fails(input), "{input:?} is no failing input");
    let now = Cell::new(Duration::ZERO);
    let clock = || now.get();
    let mut tried: Vec<String> = Vec::new();
    let mut still_fails = |input: &[u8]| {
        let text = str::from_utf8(input).unwrap();
        now.set(now.get() + Duration::from_millis(1));
        tried.push(text.to_owned());
        fails(text)
    };
    let deadline = Duration::from_millis(most_tries);
    let mut session = Session::new(&mut still_fails, input.as_bytes().into(), &clock, deadline);
    let ending = work(&mut session);
    let best = String::from_utf8(session.best.to_vec()).unwrap();
    assert!(fails(&best), "{input:?} became {best:?}, which passes");
    assert!(best.len() <= input.len(), "{input:?} grew to {best:?}");
    Outcome {
        best,
        ending,
        tried,
    }
}

fn parsed(spec: &str) -> Spec {
    Spec::parse(spec, "spec").unwrap()
}

fn form_and_tree<'a>(spec: &'a Spec, input: &str) -> (SpecForm<'a>, InputTree) {
    let form = SpecForm {
        spec,
        constants: &[],
    };
    (form, spec.read(input.as_bytes(), "input").unwrap())
}

fn by_spec(spec: &str, input: &str, bug: Bug, options: ShrinkOptions, most_tries: u64) -> Outcome {
    let spec = parsed(spec);
    let (form, tree) = form_and_tree(&spec, input);
    in_session(&spec, input, bug, most_tries, |session| {
        shrink(&form, tree, session, options)
    })
}

/// Here the shrinker does not see the spec, which only stands in for a validator.
fn by_text(spec: &str, input: &str, bug: Bug, options: ShrinkOptions, most_tries: u64) -> Outcome {
    in_session(&parsed(spec), input, bug, most_tries, |session| {
        shrink(&TextForm, TextForm::parse(&session.best), session, options)
    })
}

fn after_pass<'a>(pass: Pass<SpecForm<'a>>, spec: &'a Spec, input: &str, bug: Bug) -> String {
    let (form, tree) = form_and_tree(spec, input);
    let outcome = in_session(spec, input, bug, UNLIMITED, |session| {
        pass(&mut Shrinker::new(&form, tree, session, true))
    });
    outcome.best
}

#[test]
fn both_forms_reach_the_smallest_input_of_common_formats() {
    let table: [(&str, &str, Bug, &str); 6] = [
        (
            ARRAY,
            "6\n31 -4 977 12 0 58\n",
            |text| array(text).iter().any(|&a| a > 500),
            "1\n501\n",
        ),
        (
            ARRAY,
            "5\n31 -400 977 12 58\n",
            |text| array(text).iter().any(|&a| a < -20),
            "1\n-21\n",
        ),
        (
            POSITIVE_ARRAY,
            "6\n31 44 977 12 70 58\n",
            |text| array(text).len() >= 3,
            "3\n1 1 1\n",
        ),
        (
            TESTS,
            "3\n2\n15 80\n3\n41 777 23\n1\n64\n",
            |text| integers(text).contains(&777),
            "1\n1\n777\n",
        ),
        (
            PAIRS,
            "4\n10 20\n35 610\n88 88\n70 41\n",
            |text| {
                array(text)
                    .chunks(2)
                    .any(|pair| pair[0] == pair[1] && pair[0] > 0)
            },
            "1\n1 1\n",
        ),
        (
            GRID,
            "3 4\n....\n.##.\n#...\n",
            |text| text.contains("##"),
            "1 2\n##\n",
        ),
    ];
    for (spec, input, bug, smallest) in table {
        for shrink in [by_spec, by_text] {
            let outcome = shrink(spec, input, bug, DESCENT, UNLIMITED);
            assert_eq!(outcome.best, smallest, "{input:?}");
            assert!(outcome.ending.is_ok());
        }
    }
}

#[test]
fn the_vertices_of_a_graph_are_renumbered_in_both_forms() {
    let has_path_of_two_edges: Bug = |text| {
        let ends = integers(text).split_off(2);
        let mut heads = ends.chunks(2).map(|edge| edge[1]);
        heads.any(|head| ends.chunks(2).any(|edge| edge[0] == head))
    };
    let input = "30 4\n2 9\n11 17\n17 28\n5 30\n";
    for shrink in [by_spec, by_text] {
        let outcome = shrink(EDGES, input, has_path_of_two_edges, DESCENT, UNLIMITED);
        assert_eq!(outcome.best, "3 2\n1 2\n2 3\n");
    }
}

#[test]
fn the_text_form_guesses_what_a_count_counts() {
    // A text, and one of the texts that removing the second element of some axis must give.
    for (text, expected) in [
        ("3\n10 20 30\n", "2\n10 30\n"),
        ("3 10 20 30\n", "2 10 30\n"),
        ("3\nabc\n", "2\nac\n"),
        ("3\n10 20 30\n40 50 60\n", "2\n10 30\n40 60\n"),
        ("3\n10 20 30\n40 50 60\n", "2\n10 30\n40 50 60\n"),
        ("3\n10 20\n30 40\n50 60\n", "2\n10 20\n50 60\n"),
        ("3\n0 1 2\n3 0 3\n2 3 0\n", "2\n0 2\n2 0\n"),
        ("4\n1 2\n2 3\n3 4\n", "3\n1 2\n2 3\n"),
        ("3\nadd 10\npop\nadd 20\n", "2\nadd 10\nadd 20\n"),
        ("2\na\nb c\nd\ne f\n", "1\na\nb c\n"),
        ("a b\nc d\ne f\n", "a b\ne f\n"),
        ("word\n", "wrd\n"),
    ] {
        let lines = TextForm::parse(text.as_bytes());
        let mut results: Vec<String> = Vec::new();
        for axis in TextForm.axes(&lines).iter().filter(|axis| axis.length > 1) {
            for cut in &axis.cuts {
                if let Some(edited) = TextForm.without(&lines, cut, 1..2) {
                    results.push(String::from_utf8(TextForm.render(&edited)).unwrap());
                }
            }
        }
        assert!(
            results.contains(&expected.to_owned()),
            "{text:?}: {results:?}"
        );
    }
}

#[test]
fn each_pass_makes_its_own_kind_of_progress() {
    let spec = parsed(ARRAY);
    let has_odd_ones: Bug = |text| [1, 3, 5, 7].iter().all(|odd| array(text).contains(odd));
    let has_equal_pair: Bug = |text| array(text)[0] == array(text)[1] && array(text)[0] >= 40;
    // A pass, the array before it, the bug, and the array after it.
    type Row<'a> = (Pass<SpecForm<'a>>, &'a [i64], Bug, &'a [i64]);
    let table: [Row<'_>; 11] = [
        (
            zero_all,
            &[70, -80, 90],
            |text| array(text).len() == 3,
            &[0, 0, 0],
        ),
        (
            cut_quickly,
            &[1, 2, 3, 4, 5, 6, 7, 8],
            |text| array(text).contains(&3),
            &[3],
        ),
        // The quick cut gives up among the elements that are needed, and the thorough one does not.
        (
            cut_quickly,
            &[1, 2, 3, 5, 7],
            has_odd_ones,
            &[1, 2, 3, 5, 7],
        ),
        (
            cut_thoroughly,
            &[1, 2, 3, 5, 7],
            has_odd_ones,
            &[1, 3, 5, 7],
        ),
        (
            concentrate,
            &[30; 40],
            |text| sum(text) >= 1200,
            &[999_999_999],
        ),
        (
            concentrate,
            &[-30; 40],
            |text| sum(text) <= -1200,
            &[-999_999_999],
        ),
        (
            trade_digits,
            &[5003, 5004],
            |text| sum(text) == 10_007,
            &[9998, 9],
        ),
        (
            lower_together,
            &[700, 9000, 80],
            |text| matches!(array(text)[..], [a, b, c] if c < a && a < b),
            &[1, 2, 0],
        ),
        (
            lower_together,
            &[7005, 7000],
            |text| array(text)[0] - array(text)[1] == 5,
            &[6, 1],
        ),
        (lower_together, &[873, 873], has_equal_pair, &[40, 40]),
        (
            lower_each,
            &[873, -55, 12],
            |text| array(text)[0] > 321 && sum(text) > 0,
            &[322],
        ),
    ];
    for (pass, before, bug, after) in table {
        let input = array_input(before);
        assert_eq!(
            after_pass(pass, &spec, &input, bug),
            array_input(after),
            "{before:?}"
        );
    }
}

#[test]
fn without_bisection_a_value_only_loses_digits() {
    let options = ShrinkOptions {
        bisects: false,
        ..DESCENT
    };
    let needs_odd_value: Bug = |text| sum(text) > 321 && sum(text) % 2 == 1;
    let outcome = by_spec(ARRAY, "1\n87651\n", needs_odd_value, options, UNLIMITED);
    assert_eq!(outcome.best, "1\n999\n");
}

#[test]
fn exploration_leaves_a_local_minimum() {
    let bug: Bug = |text| matches!(array(text)[..], [4000, 5000, 6000] | [1, 2]);
    let input = "3\n4000 5000 6000\n";
    assert_eq!(by_spec(ARRAY, input, bug, DESCENT, UNLIMITED).best, input);
    assert_eq!(
        by_spec(ARRAY, input, bug, EXPLORING, UNLIMITED).best,
        "2\n1 2\n"
    );
}

#[test]
fn a_shrunk_input_is_valid_and_still_fails() {
    // Failures without any structure lead the passes to all sorts of inputs.
    let bug: Bug = |text| text.bytes().map(usize::from).sum::<usize>() % 3 != 0 && text.len() > 12;
    let request = DrawRequest {
        max_count: 8,
        maximise_sizes: true,
        ..DrawRequest::ANY
    };
    let mut shrunk = 0;
    for text in [ARRAY, TESTS, PAIRS, EDGES, GRID] {
        let spec = parsed(text);
        for seed in 0..4 {
            let tree = spec.draw(&request, &mut Random::new(seed, 0)).unwrap();
            let input = String::from_utf8(spec.render(&tree)).unwrap();
            if !bug(&input) {
                continue;
            }
            // `in_session` checks the results.
            by_text(text, &input, bug, EXPLORING, 200);
            for tried in by_spec(text, &input, bug, EXPLORING, 200).tried {
                assert!(spec.read(tried.as_bytes(), "").is_ok(), "{tried:?}");
            }
            shrunk += 1;
        }
    }
    assert!(shrunk >= 10, "{shrunk}");
}

#[test]
fn the_same_seed_tries_the_same_inputs_and_none_twice() {
    let input = array_input(&[310, 44, 977, 120, 700, 58]);
    let tried = || by_spec(ARRAY, &input, |text| sum(text) > 1500, EXPLORING, 400).tried;
    let first = tried();
    assert_eq!(first, tried());
    assert_eq!(first.iter().collect::<HashSet<_>>().len(), first.len());
}

#[test]
fn the_deadline_ends_shrinking_with_the_best_input_so_far() {
    let input = array_input(&(1..=200).collect::<Vec<i64>>());
    let bug: Bug = |text| array(text).contains(&77);
    let mut lengths: Vec<usize> = Vec::new();
    for most_tries in [0, 4, 8] {
        let outcome = by_spec(ARRAY, &input, bug, EXPLORING, most_tries);
        assert!(matches!(outcome.ending, Err(Stop::OutOfTime)));
        assert_eq!(outcome.tried.len() as u64, most_tries);
        lengths.push(outcome.best.len());
    }
    assert_eq!(lengths[0], input.len());
    assert!(
        lengths[0] > lengths[1] && lengths[1] > lengths[2],
        "{lengths:?}"
    );
}

#[test]
fn a_deadline_that_ends_a_stalled_exploration_counts_as_finished() {
    let input = array_input(&[310, 44, 977, 120, 700, 58]);
    let bug: Bug = |text| sum(text) >= 2000;
    let shrink = |options, most_tries| by_spec(POSITIVE_ARRAY, &input, bug, options, most_tries);
    let descent_tries = shrink(DESCENT, UNLIMITED).tried.len() as u64;
    let barely_explored = shrink(EXPLORING, descent_tries + 1);
    assert!(matches!(barely_explored.ending, Err(Stop::OutOfTime)));

    let stalled = shrink(EXPLORING, descent_tries + 500);
    assert!(stalled.ending.is_ok());
    let complete = shrink(EXPLORING, UNLIMITED);
    assert!(complete.tried.len() > stalled.tried.len());
    assert_eq!(stalled.best, complete.best);
}

#[test]
fn an_error_ends_shrinking_at_once() {
    struct Interrupted;
    impl StillFails for Interrupted {
        fn still_fails(&mut self, _: &Arc<[u8]>) -> Result<bool> {
            Err(Error::interrupted())
        }
    }
    let input = b"2\n10 20\n";
    let mut test = Interrupted;
    let clock = || Duration::ZERO;
    let mut session = Session::new(&mut test, input[..].into(), &clock, Duration::MAX);
    let ending = shrink(&TextForm, TextForm::parse(input), &mut session, EXPLORING);
    assert!(matches!(ending, Err(Stop::Error(error)) if error.is_interrupted()));
    assert_eq!((session.tries, &session.best[..]), (1, &input[..]));
}
