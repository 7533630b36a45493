//! What intake is asked to read, and what it finds.

use super::roster_table::RosterTable;
use super::submission_time::SubmissionTime;
use crate::base::encoding::Decoder;
use crate::language::Languages;
use crate::problem::{Overrides, Problem};
use crate::store::cache::{Cache, Pins};
use jiff::SignedDuration;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// Where the submissions are, and how to read them.
pub struct Request<'a> {
    /// The folders, archives or single files that the user named.
    pub sources: &'a [PathBuf],
    /// The problems that a submission may be for.
    pub problems: &'a [Problem],
    /// The value of `--pattern`, which replaces the recognition of layouts.
    pub pattern: Option<&'a str>,
    /// The CSV file or workbook that lists the class.
    pub roster: Option<&'a Path>,
    /// A folder that is no submission even if it lies among them: the output folder.
    pub output_folder: Option<&'a Path>,
    /// Other files of the teacher's that may lie among them, such as the assignment file.
    pub other_files: &'a [PathBuf],
    /// Tells which files are source code.
    pub languages: &'a Languages,
    /// Where archives are unpacked.
    pub cache: &'a Cache,
    /// Decodes the roster, DOMjudge's JSON and file names, and records its guesses.
    pub decoder: &'a Decoder,
}

/// Who handed in what.
pub struct Intake {
    /// In the order of their names. Includes those on the roster who handed in nothing.
    pub contestants: Vec<Contestant>,
    /// By contestant, then problem, then oldest first.
    pub attempts: Vec<Attempt>,
    /// In the order of their paths.
    pub unmatched: Vec<Unmatched>,
    /// What the user should be told, such as the layout that was recognised and roster mismatches.
    pub notes: Vec<String>,
    /// Signs that the matching is wrong.
    pub warnings: Vec<String>,
    /// The roster as it was written.
    pub roster: Option<RosterTable>,
    /// What a contest's archive says of the contest.
    pub contest: ContestRules,
    /// Keeps the unpacked archives, in which the attempts may lie, from being evicted.
    pub pins: Pins,
}

impl Intake {
    /// The indices of the contestants who have an attempt.
    pub fn present(&self) -> HashSet<usize> {
        self.attempts
            .iter()
            .map(|attempt| attempt.contestant)
            .collect()
    }

    /// Each contestant's attempts at each problem, oldest first.
    pub fn attempts_by_entry(&self) -> impl Iterator<Item = &[Attempt]> {
        self.attempts
            .chunk_by(|a, b| (a.contestant, a.problem) == (b.contestant, b.problem))
    }
}

/// A student or a team.
pub struct Contestant {
    /// Unique: people who share a name get a suffix.
    pub name: String,
    /// From the roster, or from the download if no roster has ids. The two kinds are never mixed.
    pub id: Option<String>,
    /// Every name, id and login that the download or the roster has for them.
    pub known_as: Vec<String>,
    /// The index of their row in the roster's table.
    pub roster_row: Option<usize>,
    /// Moodle's number for them in this assignment.
    pub participant_number: Option<String>,
    /// What they handed in that is part of no attempt.
    pub unused_files: Vec<Unmatched>,
}

/// The rules that a contest's archive states.
#[derive(Clone, Default)]
pub struct ContestRules {
    /// What a rejected attempt at a solved problem costs.
    pub penalty: Option<SignedDuration>,
    /// The limits of some problems, by their indices.
    pub limits: BTreeMap<usize, Overrides>,
}

/// What a download states about an attempt.
#[derive(Clone, Default, PartialEq)]
pub struct StatedFacts {
    pub submitted_at: Option<SubmissionTime>,
    /// Canvas says that it was late, but not by how much.
    pub is_marked_late: bool,
    /// How long after the contest's start it was made.
    pub contest_time: Option<SignedDuration>,
    /// The language's id. In an [`Attempt`] it is set only where the file's extension says otherwise.
    pub language: Option<String>,
    /// The file or class at which it starts. In an [`Attempt`] it is set only for a Java class.
    pub entry_point: Option<String>,
    /// Whether all its files are one submission, however many have a `main`.
    pub is_one_submission: bool,
}

/// One program that a contestant handed in for a problem.
pub struct Attempt {
    /// An index into [`Intake::contestants`].
    pub contestant: usize,
    /// An index into [`Request::problems`].
    pub problem: usize,
    /// A source file, an executable or a project folder.
    pub path: PathBuf,
    /// The path as the user knows it, such as `submissions.zip/Kim_12_assignsubmission_file/a.cpp`.
    pub display_path: String,
    /// The folder that holds only this contestant's files, if there is one. The program may import
    /// from inside it, and from nowhere else.
    pub home: Option<PathBuf>,
    pub facts: StatedFacts,
}

/// A file or folder that is part of no attempt.
#[derive(Clone)]
pub struct Unmatched {
    /// The path as the user knows it.
    pub path: String,
    /// Why it is not judged, and what would change that.
    pub reason: String,
}
