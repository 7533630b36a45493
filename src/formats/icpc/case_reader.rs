//! Reads the settings files under `data/`, and makes a case of an input and the files beside it.

use super::case_settings::CaseSettings;
use super::layout::{GROUP_FILE, LEGACY_GROUP_FILE, unsupported};
use super::{default_validator, keys};
use crate::base::data::Data;
use crate::base::encoding::Decoder;
use crate::base::error::{Error, Result};
use crate::base::units::Size;
use crate::base::yaml::{self, Node};
use crate::build::Package;
use crate::formats::errors::first_few;
use crate::problem::{Case, CaseFeedback, Problem, WorkFile};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Folders that nest deeper than this are surely a link that loops.
const DEEPEST_FOLDER: usize = 16;
const LONGEST_HINT: Size = Size::mib(1);

pub struct CaseReader {
    root: PathBuf,
    decoder: Decoder,
    /// Has the constants, which settings files may use.
    package: Package,
    /// Whether the output validator's arguments go to a program, and not to the default comparison.
    has_output_validator: bool,
    /// Arguments of the output validator for all cases, from `problem.yaml`.
    validator_flags: Vec<String>,
    /// The keys that a group's file may have.
    group_keys: Vec<&'static str>,
    /// Each unknown key so far, with the files that have it.
    unknown_keys: BTreeMap<String, Vec<String>>,
    /// By a case's name, for the cases so far that have any.
    pub feedback: BTreeMap<String, CaseFeedback>,
}

impl CaseReader {
    /// The problem must have its output validator. `scoring_keys` are those of the rules in force.
    pub fn new(
        problem: &Problem,
        validator_flags: &[String],
        scoring_keys: &[&'static str],
    ) -> Self {
        Self {
            root: problem.root.clone(),
            decoder: problem.decoder.clone(),
            package: problem.package.clone(),
            has_output_validator: problem.plan.jury.decides_verdicts(),
            validator_flags: validator_flags.to_vec(),
            group_keys: [keys::CASE, scoring_keys].concat(),
            unknown_keys: BTreeMap::new(),
            feedback: BTreeMap::new(),
        }
    }

    /// The `test_group.yaml` or else the `testdata.yaml` of a folder. `name` is its path from
    /// `data/`.
    pub fn group_file(&mut self, folder: &Path, name: &str) -> Result<Option<Node>> {
        if name.matches('/').count() > DEEPEST_FOLDER {
            let cause = format!("groups nest more than {DEEPEST_FOLDER} deep");
            return Err(Error::in_file(folder, cause).help("look for a link that loops"));
        }
        let paths = [GROUP_FILE, LEGACY_GROUP_FILE].map(|name| folder.join(name));
        match paths.iter().find(|path| path.exists()) {
            Some(path) => self.read(path, &self.group_keys.clone()).map(Some),
            None => Ok(None),
        }
    }

    /// A secret case in the root group, without points. `inherited` are its folder's settings, and
    /// `beside` finds its file with an extension.
    pub fn case(
        &mut self,
        name: String,
        input: &Path,
        inherited: &CaseSettings,
        beside: impl Fn(&str) -> Option<PathBuf>,
    ) -> Result<Case> {
        let settings = match beside("yaml") {
            Some(path) => inherited.overridden_by(&self.read(&path, keys::CASE)?)?,
            None => inherited.clone(),
        };
        let mut feedback = settings.feedback;
        // The legacy format keeps a hint in a file of its own.
        if let Some(path) = beside("hint") {
            feedback.hint = Some(self.decoder.read(&path, LONGEST_HINT)?);
        }
        if feedback != CaseFeedback::default() {
            self.feedback.insert(name.clone(), feedback);
        }
        let answer = beside("ans").map(Data::File);
        let mut case = Case::new(name, Data::File(input.to_owned()), answer);
        case.rules.args = settings.args.unwrap_or_default();
        case.validator_args = settings.input_validator_args.unwrap_or_default();
        let mut arguments = self.validator_flags.clone();
        arguments.extend(settings.output_validator_args.unwrap_or_default());
        if self.has_output_validator {
            case.rules.checker_args = arguments;
            case.rules.comparison = default_validator::without_arguments();
        } else {
            case.rules.comparison = default_validator::comparison(&arguments).map_err(|cause| {
                Error::in_file(input, cause).help("correct the output validator's arguments")
            })?;
        }
        if let Some(folder) = beside("files") {
            case.work_files = WorkFile::all_in(&folder)?;
        }
        Ok(case)
    }

    /// A note for each unknown key in the files that were read.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.unknown_keys.iter().map(|(key, files)| {
            format!(
                "the key `{key}` is unknown here, and ignored: {}",
                first_few(files)
            )
        })
    }

    fn read(&mut self, path: &Path, known_keys: &[&str]) -> Result<Node> {
        let text = yaml::read_text(path, &self.decoder)?;
        let file = yaml::parse(&self.package.substitute_constants(&text), path)?;
        if file.get("static_validation_score").is_some() {
            return Err(unsupported(path, "a static validator"));
        }
        let name = path.strip_prefix(&self.root).unwrap_or(path);
        let stated = file.entries().filter(|(_, value)| !value.is_empty());
        for key in keys::unknown(stated, known_keys) {
            let files = self.unknown_keys.entry(key).or_default();
            files.push(name.display().to_string());
        }
        Ok(file)
    }
}
