//! The shrinker's contact with the outside: whether an input fails, and how much time is left.

use crate::base::error::{Error, Result};
use crate::base::interrupt;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

/// Tells whether an input is valid and fails in the same way as the one being shrunk.
pub trait StillFails {
    fn still_fails(&mut self, input: &Arc<[u8]>) -> Result<bool>;
}

/// Why shrinking ends early.
#[derive(Debug)]
pub enum Stop {
    OutOfTime,
    /// Ctrl-C, or a failure of the machine.
    Error(Error),
}

/// The result of any part of shrinking. After a [`Stop`], the session still has the best input.
pub type Step<T> = std::result::Result<T, Stop>;

/// The shrinking of one input within a deadline.
pub struct Session<'a> {
    /// The smallest input so far that fails.
    pub best: Arc<[u8]>,
    /// How many different inputs have been tried.
    pub tries: usize,
    /// The reading of the clock at which shrinking stops.
    pub deadline: Duration,
    clock: &'a dyn Fn() -> Duration,
    test: &'a mut dyn StillFails,
    /// Whether each input that was tried fails, by its hash. Passes often repeat an edit.
    results: HashMap<u64, bool>,
    hasher: RandomState,
}

impl<'a> Session<'a> {
    /// `input` is known to fail. `clock` tells the time since any fixed moment.
    pub fn new(
        test: &'a mut dyn StillFails,
        input: Arc<[u8]>,
        clock: &'a dyn Fn() -> Duration,
        deadline: Duration,
    ) -> Self {
        Self {
            best: input,
            tries: 0,
            deadline,
            clock,
            test,
            results: HashMap::new(),
            hasher: RandomState::new(),
        }
    }

    pub fn now(&self) -> Duration {
        (self.clock)()
    }

    /// Stops at the deadline, and after Ctrl-C.
    pub fn check_time(&self) -> Step<()> {
        interrupt::check().map_err(Stop::Error)?;
        if self.now() < self.deadline {
            Ok(())
        } else {
            Err(Stop::OutOfTime)
        }
    }

    /// Whether `input` still fails. No input is tried twice.
    pub fn fails(&mut self, input: &Arc<[u8]>) -> Step<bool> {
        let hash = self.hasher.hash_one(input);
        if let Some(&fails) = self.results.get(&hash) {
            return Ok(fails);
        }
        self.tries += 1;
        let fails = self.test.still_fails(input).map_err(Stop::Error)?;
        self.results.insert(hash, fails);
        Ok(fails)
    }
}
