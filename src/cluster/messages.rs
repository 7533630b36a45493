//! What the dispatcher and the workers tell each other, as JSON in the queue's tables.

use super::chunks::ChunkedFile;
use crate::grade::AttemptResult;
use crate::judge::{CaseResult, StopPolicy};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::time::Duration;

/// Only equal releases work together. The last number changes with any type that travels.
pub const RELEASE: &str = concat!(env!("CARGO_PKG_VERSION"), "/4");

/// Asks a worker to judge one program on one problem.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub spec: JobSpec,
    /// For each case, its result if an earlier grading has it.
    pub known_results: Vec<Option<CaseResult>>,
}

/// All that decides a job's result. The job's id is a digest of it.
#[derive(Clone, Serialize, Deserialize)]
pub struct JobSpec {
    /// An encoded `ProblemPayload`.
    pub problem: ChunkedFile,
    /// An encoded `SourceBundle`.
    pub program: ChunkedFile,
    pub build_time_limit: Duration,
    pub stop: StopPolicy,
    /// How many of the cases are the problem's own. Those after them are hacks.
    pub original_cases: usize,
}

/// A worker's answer to a job.
#[derive(Serialize, Deserialize)]
pub struct JobReport {
    pub result: AttemptResult,
    /// The problem's own programs do not build, so no job on it can succeed.
    pub is_problem_broken: bool,
    /// How many cases the worker ran.
    pub executed: u64,
    /// How many cases' results came with the job.
    pub reused: u64,
}

/// A worker's answer, in place of a [`JobReport`], to a job that it cannot decode.
#[derive(Serialize, Deserialize)]
pub struct JobRefusal {
    pub reason: String,
}

/// What a worker says of itself. Other releases read it too, so its field names do not change.
#[derive(Clone, Serialize, Deserialize)]
pub struct WorkerProfile {
    pub name: String,
    pub release: String,
    /// The ids of its languages, and the architecture of the executables that it runs.
    #[serde(rename = "abilities")]
    pub capabilities: BTreeSet<String>,
}

/// What a job asks of a worker. Jobs with equal requirements share a queue.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Requirements {
    pub release: String,
    /// These must be among the worker's capabilities.
    pub required_capabilities: BTreeSet<String>,
}

impl Requirements {
    /// The name of their queue, such as `tribunal 0.1.0/2 ["cpp"]`.
    pub fn queue_name(&self) -> String {
        let required_capabilities =
            serde_json::to_string(&self.required_capabilities).unwrap_or_default();
        format!("tribunal {} {required_capabilities}", self.release)
    }

    /// The inverse of [`Requirements::queue_name`]; `None` for another application's queue.
    pub fn of_queue(name: &str) -> Option<Self> {
        let (release, required_capabilities) = name.strip_prefix("tribunal ")?.split_once(' ')?;
        Some(Self {
            release: release.to_owned(),
            required_capabilities: serde_json::from_str(required_capabilities).unwrap_or_default(),
        })
    }

    pub fn are_met_by(&self, worker: &WorkerProfile) -> bool {
        self.release == worker.release && self.required_capabilities.is_subset(&worker.capabilities)
    }
}
