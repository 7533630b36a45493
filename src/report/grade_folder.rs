//! The folder that `grade --out` names: what the last grading left there, and every report of this one.

use super::earlier_results::EarlierResults;
use super::model::GradeReport;
use super::model::grade::feedback_paths;
use super::upload::Upload;
use super::{csv, feedback, html, json, junit};
use crate::base::error::{Error, Result, ResultExt};
use crate::base::files::short_path;
use crate::grade::assignment::{self, Assignment};
use crate::grade::intake::Intake;
use crate::grade::listed;
use crate::problem::Problem;
use crate::store::atomic;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

const ASSIGNMENT_FILE: &str = "assignment.yaml";
const GRADEBOOK_FILE: &str = "gradebook.csv";
const RESULTS_FILE: &str = "results.json";
const UPLOAD_FILE: &str = "upload.csv";

pub struct OutputFolder<'a> {
    path: &'a Path,
    assignment: &'a Assignment,
    earlier: EarlierResults,
    /// The people, or else the submissions, that are in the last gradebook and not in this class.
    dropped: Vec<String>,
    upload: Upload<'a>,
}

impl<'a> OutputFolder<'a> {
    /// Fails if the roster would be overwritten, or lacks the column that is named. It reads no earlier
    /// results, so it needs no lock.
    pub fn check(path: &Path, assignment: &Assignment, intake: &'a Intake) -> Result<Upload<'a>> {
        if is_roster(&path.join(GRADEBOOK_FILE), assignment) {
            return Err(Error::in_file(
                &path.join(GRADEBOOK_FILE),
                "this is the roster, and the gradebook would overwrite it",
            )
            .help("rename it, or choose another folder for --out"));
        }
        Upload::plan(intake, assignment.upload_column.as_deref())
    }

    /// Reads the last grading's results, and writes nothing yet. Fails as [`OutputFolder::check`] does.
    pub fn open(
        path: &'a Path,
        assignment: &'a Assignment,
        intake: &'a Intake,
        problems: &[Problem],
    ) -> Result<Self> {
        let upload = Self::check(path, assignment, intake)?;
        let json = fs::read(path.join(RESULTS_FILE)).unwrap_or_default();
        let earlier: EarlierResults = serde_json::from_slice(&json).unwrap_or_default();
        Ok(Self {
            path,
            assignment,
            dropped: earlier.missing_from(intake, problems),
            earlier,
            upload,
        })
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.upload.warnings.clone();
        let place = short_path(&self.place_for_last_gradebook());
        if let Some(names) = listed(self.dropped.iter().map(String::as_str).collect()) {
            warnings.push(format!(
                "the last gradebook has {names}, and these submissions do not; it is kept as {place}. To add \
                 latecomers, name their folder beside the class's"
            ));
        } else if self.keeps_last_gradebook() {
            warnings.push(format!(
                "the folder's {GRADEBOOK_FILE} is from no known grading, so it is kept as {place}"
            ));
        }
        if self.has_other_assignment_file() {
            let file = short_path(&self.path.join(ASSIGNMENT_FILE));
            warnings.push(format!(
                "{file} differs from these flags, and is neither used nor changed, so no deadline or adjustment in it counts; `tribunal grade {file}` grades by it, \
                 and if you delete it these flags are recorded"
            ));
        }
        warnings
    }

    /// A teacher may repeat the flags after editing the file, or go on with the file after changing the flags.
    fn has_other_assignment_file(&self) -> bool {
        let settings = |text: &str| -> Vec<String> {
            let lines = text
                .lines()
                .filter(|line| !line.starts_with('#') && !line.is_empty());
            lines.map(str::to_owned).collect()
        };
        let differs = |stored: Vec<u8>| {
            settings(&String::from_utf8_lossy(&stored))
                != settings(&assignment::to_yaml(self.assignment, self.path))
        };
        self.assignment.file.is_none()
            && fs::read(self.path.join(ASSIGNMENT_FILE)).is_ok_and(differs)
    }

    fn keeps_last_gradebook(&self) -> bool {
        let would_lose_marks = !self.dropped.is_empty() || self.earlier.standings.is_empty();
        would_lose_marks && self.path.join(GRADEBOOK_FILE).is_file()
    }

    /// The name of the filled-in roster, if one will be written.
    pub fn upload_file(&self) -> Option<&'static str> {
        self.upload.is_possible().then_some(UPLOAD_FILE)
    }

    pub fn write(&self, report: &GradeReport<'_>) -> Result<()> {
        let book = report.book;
        let gradebook = self.path.join(GRADEBOOK_FILE);
        if self.keeps_last_gradebook() {
            atomic::write(
                &self.place_for_last_gradebook(),
                &fs::read(&gradebook).reading(&gradebook)?,
            )?;
        }
        atomic::write(&gradebook, &csv::gradebook(book)?)?;
        atomic::write(&self.path.join("junit.xml"), junit::xml(book)?.as_bytes())?;
        atomic::stream(&self.path.join("index.html"), |file| {
            html::grade::write(report, file)
        })?;
        self.write_feedback(report)?;
        self.write_upload(report)?;
        let assignment_file = self.path.join(ASSIGNMENT_FILE);
        if self.assignment.file.is_none() && assignment_file.symlink_metadata().is_err() {
            atomic::write(
                &assignment_file,
                assignment::to_yaml(self.assignment, self.path).as_bytes(),
            )?;
        }
        atomic::stream(&self.path.join(RESULTS_FILE), |file| {
            json::write(&json::grade::document(report), file)
        })
    }

    fn place_for_last_gradebook(&self) -> PathBuf {
        let mut place = self.path.join("gradebook.previous.csv");
        let mut number: usize = 1;
        while place.exists() {
            number += 1;
            place = self.path.join(format!("gradebook.previous-{number}.csv"));
        }
        place
    }

    fn write_feedback(&self, report: &GradeReport<'_>) -> Result<()> {
        let paths = feedback_paths(report.book);
        let texts = feedback::texts(report.book, self.assignment.reveal);
        self.remove_stale_feedback(&paths)?;
        for (path, text) in paths.iter().zip(&texts) {
            atomic::write(&self.path.join(path), text.as_bytes())?;
        }
        atomic::stream(&self.path.join("feedback.zip"), |file| {
            file.write_all(&feedback::zip(report.book, &paths, &texts)?)
        })
    }

    /// Removes the files that the last grading wrote and this one does not, such as those of someone
    /// who has left the class. The teacher's own files stay.
    fn remove_stale_feedback(&self, current_paths: &[String]) -> Result<()> {
        let mut stale: HashSet<&String> = self
            .earlier
            .standings
            .iter()
            .map(|standing| &standing.feedback)
            .collect();
        for path in current_paths {
            stale.remove(path);
        }
        // Only what the folder lists is removed, so no path in `results.json` can reach outside it.
        let Ok(entries) = fs::read_dir(self.path.join("feedback")) else {
            return Ok(());
        };
        for entry in entries.flatten() {
            if stale.contains(&format!("feedback/{}", entry.file_name().display())) {
                fs::remove_file(entry.path()).writing(&entry.path())?;
            }
        }
        Ok(())
    }

    /// An earlier grading's file is removed if none takes its place, or old marks might be uploaded.
    fn write_upload(&self, report: &GradeReport<'_>) -> Result<()> {
        let path = self.path.join(UPLOAD_FILE);
        match self.upload.file(report.book)? {
            Some(content) => atomic::write(&path, &content),
            None if self.earlier.upload.is_some()
                && path.is_file()
                && !is_roster(&path, self.assignment) =>
            {
                fs::remove_file(&path).writing(&path)
            }
            None => Ok(()),
        }
    }
}

fn is_roster(file: &Path, assignment: &Assignment) -> bool {
    let roster = assignment
        .roster
        .as_ref()
        .and_then(|roster| roster.canonicalize().ok());
    roster.is_some() && roster == file.canonicalize().ok()
}
