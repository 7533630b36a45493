//! Finds which shapes of input are slowest for a program.
//!
//! The times on the largest inputs tell. If the program did not get through those, the shapes are
//! compared at growing sizes, until the slowest takes long enough to measure.

use super::deadline::Deadline;
use super::extra_input::Purpose;
use super::program_times::ProgramTimes;
use super::sized_inputs::SizedInputs;
use super::stopwatch::Stopwatch;
use crate::base::error::Result;
use std::time::Duration;

/// The ranking may take one of this many parts of a mode's time.
const BUDGET_PARTS: usize = 5;
/// A run is long enough if it takes one of this many parts of a mode's time: 33 ms of 20 s.
const PARTS_PER_LONG_RUN: u32 = 600;
/// Whatever the budget, this is long enough.
const LONGEST_RUN_NEEDED: Duration = Duration::from_millis(60);
/// A run is stopped at this many times that length.
const CAP_FACTOR: u32 = 8;
/// A run of less than this many times that length is cheap, and is repeated against noise.
const REPEAT_FACTOR: u32 = 2;

/// The first size is the highest one halved this often, but at least [`LEAST_FIRST_SIZE`].
const FIRST_SIZE_HALVINGS: u32 = 12;
const LEAST_FIRST_SIZE: i64 = 4;
/// While runs are this many times too short, the size is quadrupled and not doubled.
const FAR_TOO_SHORT_FACTOR: u32 = 30;
/// But not if sizes end at or below this, which hints at an algorithm that grows steeply.
const LARGEST_STEEP_SIZE: i64 = 1000;

/// Among near ties, the spec's own shapes and the plainer ones should win. They come first, so a
/// time is multiplied by this for each place that its shape is further down, up to so many places.
const DISCOUNT_PER_PLACE: f64 = 0.97;
const MOST_DISCOUNTED_PLACES: usize = 4;

/// The slowest of the general shapes. `mode_deadline` ends the mode that needs it.
pub fn slowest_shape<'a>(
    inputs: &mut SizedInputs<'a>,
    watch: &mut Stopwatch<'_>,
    timed: &ProgramTimes<'_>,
    mode_deadline: Deadline,
) -> Result<&'a str> {
    let ranked = if timed.coverage.has_finished_largest {
        ranked_on_largest_inputs(&inputs.shapes, timed)
    } else {
        ranked_at_growing_sizes(inputs, watch, mode_deadline)?
    };
    Ok(ranked.first().copied().unwrap_or_default())
}

fn ranked_on_largest_inputs<'a>(shapes: &[&'a str], timed: &ProgramTimes<'_>) -> Vec<&'a str> {
    let mut times: Vec<(&str, Duration)> = Vec::new();
    for (place, &shape) in shapes.iter().enumerate() {
        let of_shape = timed.cases.iter().find(|case| {
            let input = case.extra.as_ref();
            input.is_some_and(|input| input.purpose == Purpose::Largest && input.shape == shape)
        });
        times.extend(of_shape.map(|case| (shape, discounted(case.cpu().min, place))));
    }
    let mut ranked = shapes.to_vec();
    rerank(&mut ranked, &mut times);
    ranked
}

fn ranked_at_growing_sizes<'a>(
    inputs: &mut SizedInputs<'a>,
    watch: &mut Stopwatch<'_>,
    mode_deadline: Deadline,
) -> Result<Vec<&'a str>> {
    let long_enough = (mode_deadline.left() / PARTS_PER_LONG_RUN).min(LONGEST_RUN_NEEDED);
    let deadline = mode_deadline.first_of(BUDGET_PARTS);
    let shapes = inputs.shapes.clone();
    let mut ranked = shapes.clone();
    let Some(main) = inputs.sizes.main_variable() else {
        return Ok(ranked);
    };
    let highest = inputs.sizes.highest(main);
    let mut size = first_size(main.min, highest);
    while shapes.len() > 1 && !deadline.has_passed() {
        let sizes = inputs.sizes.in_proportion(size);
        let mut times: Vec<(&str, Duration)> = Vec::new();
        for (place, &shape) in shapes.iter().enumerate() {
            if deadline.has_passed() {
                break;
            }
            watch
                .context()
                .status(&format!("shape {shape} at size {size}"));
            let Some(input) = inputs.input(&sizes, shape, 0, deadline)? else {
                continue;
            };
            let case = inputs.unchecked_case(&input, shape);
            let cap = long_enough * CAP_FACTOR;
            let mut time = watch.run(&case, cap)?.cpu;
            if time < long_enough * REPEAT_FACTOR {
                time = time.min(watch.run(&case, cap)?.cpu);
            }
            times.push((shape, discounted(watch.local(time), place)));
        }
        rerank(&mut ranked, &mut times);
        let slowest = times.first().map_or(Duration::ZERO, |&(_, time)| time);
        if size == highest || slowest >= long_enough {
            break;
        }
        size = next_size(size, highest, slowest, long_enough);
    }
    Ok(ranked)
}

fn first_size(lowest: i64, highest: i64) -> i64 {
    let halved = highest >> FIRST_SIZE_HALVINGS;
    halved.max(lowest).max(LEAST_FIRST_SIZE).min(highest)
}

/// The size after one at which the `slowest` shape did not take `long_enough`.
fn next_size(size: i64, highest: i64, slowest: Duration, long_enough: Duration) -> i64 {
    let can_leap = slowest * FAR_TOO_SHORT_FACTOR < long_enough && highest > LARGEST_STEEP_SIZE;
    let factor = if can_leap { 4 } else { 2 };
    size.saturating_mul(factor).min(highest)
}

fn discounted(time: Duration, place: usize) -> Duration {
    time.mul_f64(DISCOUNT_PER_PLACE.powi(place.min(MOST_DISCOUNTED_PLACES) as i32))
}

/// Sorts both lists, slowest first. Shapes without a time come last, and keep their order.
fn rerank(ranked: &mut [&str], times: &mut [(&str, Duration)]) {
    times.sort_by(|(_, one), (_, other)| other.cmp(one));
    ranked.sort_by_key(|shape| {
        let place = times.iter().position(|(timed, _)| timed == shape);
        place.unwrap_or(usize::MAX)
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    #[test]
    fn the_first_size_is_small_but_within_the_bounds() {
        assert_eq!(first_size(1, 200_000), 48);
        assert_eq!(first_size(1, 100), 4);
        assert_eq!(first_size(10, 100), 10);
        assert_eq!(first_size(0, 3), 3);
    }

    #[test]
    fn the_size_leaps_only_while_runs_are_far_too_short() {
        assert_eq!(next_size(48, 200_000, ms(1), ms(33)), 192);
        assert_eq!(next_size(48, 200_000, ms(2), ms(33)), 96);
        assert_eq!(next_size(4, 20, ms(1), ms(33)), 8);
        assert_eq!(next_size(16, 20, ms(1), ms(33)), 20);
    }

    #[test]
    fn a_later_shape_must_be_clearly_slower_to_win() {
        for (max_time, expected) in [
            (104, ["random", "max", "min", "sparse"]),
            (120, ["max", "random", "min", "sparse"]),
        ] {
            let mut ranked = ["random", "min", "max", "sparse"];
            let mut times = [
                ("random", discounted(ms(100), 0)),
                ("max", discounted(ms(max_time), 2)),
            ];
            rerank(&mut ranked, &mut times);
            assert_eq!(ranked, expected);
        }
    }
}
