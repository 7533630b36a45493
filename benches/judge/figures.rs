//! Timing work, and printing each figure beside its target.

use std::time::Instant;

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn seconds(work: &mut impl FnMut()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

/// Times the two in turn, so that both meet the same load, and reports the median ratio, whose
/// target is `most`.
pub fn compare_times(
    label: &str,
    rounds: usize,
    most: f64,
    mut ours: impl FnMut(),
    mut baseline: impl FnMut(),
) {
    let pairs: Vec<(f64, f64)> = (0..rounds)
        .map(|_| (seconds(&mut ours), seconds(&mut baseline)))
        .collect();
    report_times(label, &pairs, most);
}

/// Reports the median ratio of our seconds to the baseline's.
pub fn report_times(label: &str, pairs: &[(f64, f64)], most: f64) {
    let middle = |pick: fn(&(f64, f64)) -> f64| median(pairs.iter().map(pick).collect());
    let label = format!(
        "{label}, {:.3} s against {:.3} s",
        middle(|pair| pair.0),
        middle(|pair| pair.1)
    );
    report(&label, middle(|pair| pair.0 / pair.1), "times", most);
}

/// Reports the median ratio of the rates in two columns of `rounds`.
pub fn report_rates<const N: usize>(
    name: &str,
    rounds: &[[f64; N]],
    (ours, baseline): (usize, usize),
    least: f64,
) {
    let middle = |pick: &dyn Fn(&[f64; N]) -> f64| median(rounds.iter().map(pick).collect());
    let label = format!(
        "{name}, {:.0} a second against {:.1}",
        middle(&|round| round[ours]),
        middle(&|round| round[baseline])
    );
    let ratio = middle(&|round| round[ours] / round[baseline]);
    report_at_least(&label, ratio, "times", least);
}

/// Prints a figure whose target is to be at most `most` in size.
pub fn report(label: &str, figure: f64, unit: &str, most: f64) {
    print(label, figure, unit, most, figure.abs() <= most);
}

pub fn report_at_least(label: &str, figure: f64, unit: &str, least: f64) {
    print(label, figure, unit, least, figure >= least);
}

fn print(label: &str, figure: f64, unit: &str, target: f64, is_met: bool) {
    let mark = if is_met { "met" } else { "MISSED" };
    println!("  {label}: {figure:.2} {unit} (target {target:.2}: {mark})");
}
