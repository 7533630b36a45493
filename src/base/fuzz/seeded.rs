//! Runs a round on mutations of valid inputs, as a unit test.
//!
//! Each test runs a fixed number of rounds, on the same inputs every time. Set `FUZZ_SECONDS` to
//! run it for that long instead, and `FUZZ_SEED` to try other inputs.

use super::mutator::{InputLog, Mutator};
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

/// A round that takes this long is taken to hang.
const HANG_TIMEOUT: Duration = Duration::from_secs(60);
/// A round that takes this long has its inputs printed.
const SLOW_ROUND: Duration = Duration::from_secs(2);
/// A test stops after this many rounds have failed.
const MAX_FAILURES: usize = 8;

/// Calls `round` `rounds` times, each with a newly seeded [`Mutator`], and fails if any call
/// panics.
///
/// `round` returns whether the code under test accepted its input. Some inputs must be accepted and
/// some rejected, or else the mutations are testing only one path.
pub fn run(rounds: u64, mut round: impl FnMut(&mut Mutator) -> bool) {
    let seed = number_from_env("FUZZ_SEED").unwrap_or(0);
    let seconds = number_from_env("FUZZ_SECONDS");
    let inputs = InputLog::default();
    let watchdog = start_watchdog(inputs.clone());
    let started = Instant::now();
    let is_finished = |rounds_done: u64| match seconds {
        Some(seconds) => started.elapsed().as_secs() >= seconds,
        None => rounds_done >= rounds,
    };
    let mut done: u64 = 0;
    let mut accepted: u64 = 0;
    let mut failures: Vec<String> = Vec::new();
    while failures.len() < MAX_FAILURES && !is_finished(done) {
        let mut mutator = Mutator::new(seed, done, inputs.clone());
        let round_started = Instant::now();
        match catch_unwind(AssertUnwindSafe(|| round(&mut mutator))) {
            Ok(true) => accepted += 1,
            Ok(false) => {}
            Err(_) => failures.push(format!("round {done} fails on {:?}", shown(&inputs))),
        }
        let elapsed = round_started.elapsed();
        if elapsed > SLOW_ROUND {
            println!("round {done} takes {elapsed:?} on {:?}", shown(&inputs));
        }
        inputs.lock().unwrap().clear();
        watchdog.send(()).unwrap();
        done += 1;
    }
    println!("{done} rounds, {accepted} accepted");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(0 < accepted && accepted < done);
}

fn number_from_env(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap())
}

/// Starts a thread that prints `inputs` and aborts the process, unless the returned sender is used
/// or dropped within every [`HANG_TIMEOUT`].
fn start_watchdog(inputs: InputLog) -> Sender<()> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        loop {
            match receiver.recv_timeout(HANG_TIMEOUT) {
                Ok(()) => {}
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    // The test harness captures `eprintln!`, and aborting would lose that text.
                    _ = writeln!(std::io::stderr(), "a fuzzer hangs on {:?}", shown(&inputs));
                    std::process::abort();
                }
            }
        }
    });
    sender
}

fn shown(inputs: &InputLog) -> Vec<String> {
    let inputs = inputs.lock().unwrap();
    inputs
        .iter()
        .map(|input| String::from_utf8_lossy(input).into_owned())
        .collect()
}
