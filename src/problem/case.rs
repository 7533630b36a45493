//! One test case: its files, and the judging options that may differ from case to case.

use super::scoring::CasePoints;
use crate::base::data::Data;
use crate::base::error::{Result, ResultExt};
use crate::compare::Comparison;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use walkdir::WalkDir;

/// `File` is how a file is referred to: as readable [`Data`] while judging, by its digest in a
/// key, and by its chunks on the way to a worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case<File = Data> {
    /// Such as `secret/small/03`.
    pub name: String,
    /// Whether contestants may see it.
    pub is_sample: bool,
    /// The index of its test group among the problem's groups.
    pub group: usize,
    pub validator_args: ValidatorArgs,
    pub rules: CaseRules,
    pub input: File,
    pub answer: Option<File>,
    /// What the submission finds in its working folder, each folder before its content.
    pub work_files: Vec<WorkFile<File>>,
}

/// A new per-case judging option is a new field here. It then reaches the judge, the key of the
/// case's stored runs and a cluster's workers with no further code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseRules {
    pub points: CasePoints,
    /// How the output is compared with the answer where there is no checker.
    pub comparison: Comparison,
    /// Command-line arguments of the checker or the interactor.
    pub checker_args: Vec<String>,
    /// The group that a Polygon package's checker is told of with `--group`.
    #[serde(default)]
    pub checker_group: Option<String>,
    /// Command-line arguments of the submission.
    pub args: Vec<String>,
}

/// Command-line arguments of the input validators. They play no part in judging a submission.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ValidatorArgs {
    /// For every validator that `by_name` does not list.
    pub default: Vec<String>,
    pub by_name: BTreeMap<String, Vec<String>>,
}

/// A file or folder from a case's `.files` folder in an ICPC package.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorkFile<File = Data> {
    /// The path from the working folder.
    pub path: OsString,
    /// `None` for a folder.
    pub content: Option<File>,
}

/// What a contestant who fails a case is told, beyond its verdict. It plays no part in judging.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseFeedback {
    /// Whether they may see the case as they may a sample: a package's `full_feedback`.
    pub is_full: bool,
    pub hint: Option<String>,
}

/// An output from a package's `valid_output/` or `invalid_output/`, which tests its checker.
#[derive(Clone, Debug)]
pub struct ExampleOutput {
    pub case: Case,
    pub output: Data,
    /// Whether the checker must accept the output, or must reject it.
    pub is_valid: bool,
}

impl Case {
    /// A secret case in the root group, with the default rules.
    pub fn new(name: String, input: Data, answer: Option<Data>) -> Self {
        Self {
            name,
            is_sample: false,
            group: 0,
            validator_args: ValidatorArgs::default(),
            rules: CaseRules::default(),
            input,
            answer,
            work_files: Vec::new(),
        }
    }
}

impl<File> Case<File> {
    /// The input, the answer and the content of each work file.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        let work_files = self
            .work_files
            .iter()
            .filter_map(|file| file.content.as_ref());
        [&self.input]
            .into_iter()
            .chain(&self.answer)
            .chain(work_files)
    }

    /// The same case, with each file referred to in another way.
    pub fn try_map<Other, E>(
        &self,
        mut convert: impl FnMut(&File) -> std::result::Result<Other, E>,
    ) -> std::result::Result<Case<Other>, E> {
        let input = convert(&self.input)?;
        let answer = self.answer.as_ref().map(&mut convert).transpose()?;
        let mut work_files: Vec<WorkFile<Other>> = Vec::new();
        for file in &self.work_files {
            work_files.push(WorkFile {
                path: file.path.clone(),
                content: file.content.as_ref().map(&mut convert).transpose()?,
            });
        }
        Ok(Case {
            name: self.name.clone(),
            is_sample: self.is_sample,
            group: self.group,
            validator_args: self.validator_args.clone(),
            rules: self.rules.clone(),
            input,
            answer,
            work_files,
        })
    }

    /// Blanks the fields that cannot change a run, so that a renamed or regrouped case is still
    /// the same case. Any field that is not named here counts.
    pub fn without_labels(self) -> Self {
        Self {
            name: String::new(),
            is_sample: false,
            group: 0,
            validator_args: ValidatorArgs::default(),
            ..self
        }
    }
}

impl WorkFile {
    /// Lists the files and folders beneath `folder`, following links.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let mut files: Vec<Self> = Vec::new();
        for entry in WalkDir::new(folder)
            .min_depth(1)
            .follow_links(true)
            .sort_by_file_name()
        {
            let entry = entry.reading(folder)?;
            let content = if entry.file_type().is_file() {
                Some(Data::File(entry.path().to_owned()))
            } else if entry.file_type().is_dir() {
                None
            } else {
                // Reading a pipe or a device might never end.
                continue;
            };
            let path = entry.path().strip_prefix(folder).reading(folder)?.into();
            files.push(Self { path, content });
        }
        Ok(files)
    }
}
