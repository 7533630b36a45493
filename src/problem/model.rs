//! A loaded problem: its judging plan, and what describes it to people and to a setter's tools.

use super::case::{Case, CaseFeedback, ExampleOutput};
use super::jury::InputValidator;
use super::overrides::Overrides;
use super::plan::JudgingPlan;
use super::recipe::Recipe;
use super::scoring::{Group, Scoring};
use super::solutions::Solution;
use crate::base::data::{Data, NormalisationLog, Reading};
use crate::base::encoding::Decoder;
use crate::base::error::{Error, Result};
use crate::base::files::short_path;
use crate::base::units::Size;
use crate::build::Package;
use crate::compare::{Comparison, Mode};
use crate::spec::Spec;
use crate::store::cache::Entry;
use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// The short name, which is usually its folder's.
    pub id: String,
    /// By language code, or under the empty string if the language is not stated.
    pub titles: BTreeMap<String, String>,
    /// Other names that contestants give their files.
    pub aliases: Vec<String>,
    /// The statement's file for each language code.
    pub statements: BTreeMap<String, PathBuf>,
    /// The folder that it was loaded from, which for a zip lies in the cache.
    pub root: PathBuf,
    /// Whether it is one of the problems inside the binary.
    pub is_bundled: bool,

    /// All that decides a verdict or a score.
    pub plan: JudgingPlan,
    /// Cases that `--samples` or `--case` took out of the plan. They must stay secret all the same.
    pub unselected_cases: Vec<Case>,
    /// By a case's name, for the cases that have any.
    pub case_feedback: BTreeMap<String, CaseFeedback>,
    /// The comparison for inputs that are not among its cases, such as generated ones.
    pub default_comparison: Comparison,
    /// Why comparing outputs would misjudge it. Only a user who says how to judge may go on.
    pub refusal: Option<Error>,
    /// It is known to be interactive, and nobody has given the interactor.
    pub lacks_interactor: bool,
    /// A note on a source beside the cases that is named like a checker or an interactor. It is
    /// shown unless the problem ends up with such a program.
    pub unused_jury_note: Option<String>,
    /// What its `tribunal.yaml` overrides.
    pub file_overrides: Overrides,

    pub time_limit_source: TimeLimitSource,
    /// Whether the memory limit is the problem's or the user's, and not our default.
    pub declares_memory_limit: bool,
    /// Whether the package limits its checker's time. Otherwise the configuration does.
    pub declares_checker_time_limit: bool,
    /// Whether its format lets the solutions' times decide a time limit that is not declared.
    pub may_derive_time_limit: bool,
    pub margins: Margins,

    /// The constants and included files that the package adds to the programs built for it.
    pub package: Package,
    pub validators: Vec<InputValidator>,
    /// Inputs that some validator must refuse.
    pub invalid_inputs: Vec<Case>,
    /// Outputs that the checker must accept, or must reject.
    pub example_outputs: Vec<ExampleOutput>,
    pub solutions: Vec<Solution>,
    /// The solution that answers generated inputs.
    pub reference: Option<PathBuf>,
    /// Whether nothing names the reference, so that it is merely the first accepted solution.
    pub is_reference_guessed: bool,
    pub spec: Option<SpecSetting>,
    /// For a case's name, the generator and arguments with which `gen --rebuild` remakes its input.
    pub generated: BTreeMap<String, String>,
    /// How to generate the data that the package lacks; empty once it exists.
    pub recipe: Recipe,

    /// A JSON file with the SHA-256 of each case's `NAME.in` and `NAME.out`, as Library Checker has.
    pub checksums: Option<PathBuf>,
    /// What the user should hear about how the files were read.
    pub notes: Vec<String>,
    /// Decodes its files, under `--encoding` or its own `encoding:`.
    pub decoder: Decoder,
    /// What was changed in the cases' text. It fills as they are read, so loading need not open them.
    pub normalisation_log: Arc<NormalisationLog>,
    /// Keeps its unpacked and generated files from being evicted from the cache.
    pub cache_entries: Vec<Arc<Entry>>,
}

/// Where a problem's time limit comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TimeLimitSource {
    /// Nobody has stated one.
    #[default]
    Default,
    /// The package, `tribunal.yaml` or a flag states it.
    Declared,
    /// It was worked out from the solutions' times.
    Derived,
}

/// The `spec:` of a `tribunal.yaml`.
#[derive(Clone, Debug)]
pub struct SpecSetting {
    /// The input spec itself, or the name of a file that holds it.
    pub text_or_file: String,
    /// The `tribunal.yaml` in which it stands.
    pub settings_file: PathBuf,
    /// Whether a case that it refuses is invalid.
    pub is_validator: bool,
    /// For a test group or a folder of cases, the further conditions that its inputs meet.
    pub subtasks: BTreeMap<String, String>,
}

/// How far the time limit should lie from the solutions' times.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Margins {
    /// The limit is at least this many times an accepted solution's time.
    pub accepted: f64,
    /// A too-slow solution takes at least this many times the limit.
    pub too_slow: f64,
    /// The limit is a multiple of this.
    pub resolution: Duration,
}

impl Default for Margins {
    /// Those of the ICPC's 2025-09 format.
    fn default() -> Self {
        Self {
            accepted: 2.0,
            too_slow: 1.5,
            resolution: Duration::from_secs(1),
        }
    }
}

impl Problem {
    pub fn cases(&self) -> &[Case] {
        &self.plan.cases
    }

    pub fn scoring(&self) -> &Scoring {
        &self.plan.scoring
    }

    pub fn groups(&self) -> &[Group] {
        &self.plan.scoring.groups
    }

    pub fn time_limit(&self) -> Duration {
        self.plan.rules.time_limit
    }

    pub fn memory_limit(&self) -> Size {
        self.plan.rules.memory_limit
    }

    /// The title in `language`, else in English, else in any language, else the id.
    pub fn title(&self, language: &str) -> &str {
        self.titles
            .get(language)
            .or(self.titles.get("en"))
            .or(self.titles.values().next())
            .unwrap_or(&self.id)
    }

    /// Sets the time limit that a package or the user states, if there is one.
    pub fn declare_time_limit(&mut self, limit: Option<Duration>) {
        if let Some(limit) = limit {
            self.plan.rules.time_limit = limit;
            self.time_limit_source = TimeLimitSource::Declared;
        }
    }

    /// Sets the time limit that the solutions' times imply.
    pub fn derive_time_limit(&mut self, limit: Duration) {
        self.plan.rules.time_limit = limit;
        self.time_limit_source = TimeLimitSource::Derived;
    }

    /// Sets the memory limit that a package or the user states, if there is one.
    pub fn declare_memory_limit(&mut self, limit: Option<Size>) {
        if let Some(limit) = limit {
            self.plan.rules.memory_limit = limit;
            self.declares_memory_limit = true;
        }
    }

    /// Raises the time and memory limits for a debug build.
    pub fn relax_limits_for_sanitizers(&mut self) {
        self.declare_time_limit(Some(debug_time_limit(self.time_limit())));
        self.declare_memory_limit(Some(debug_memory_limit(self.memory_limit())));
    }

    /// Fails, with what loading found in their place, unless there are cases.
    pub fn require_cases(&self) -> Result<()> {
        if !self.cases().is_empty() {
            return Ok(());
        }
        if let Some(refusal) = &self.refusal {
            return Err(refusal.clone());
        }
        let mut cause = "no cases were found".to_owned();
        for note in &self.notes {
            cause += &format!("; {note}");
        }
        Err(Error::in_file(&self.root, cause)
            .help("add pairs such as 1.in and 1.out; a package keeps them under data/secret/"))
    }

    /// Narrows the plan to the `wanted` cases.
    pub fn select_cases(&mut self, wanted: impl Fn(&Case) -> bool) {
        let (plan, unselected) = std::mem::take(&mut self.plan).select_cases(wanted);
        self.plan = plan;
        self.unselected_cases.extend(unselected);
    }

    /// A case for an input that is not the problem's own, such as a generated one. It follows the
    /// rules of the last case, which usually has the widest constraints.
    pub fn extra_case(&self, name: String, input: Data, answer: Option<Data>) -> Case {
        let mut case = Case::new(name, input, answer);
        if let Some(last) = self.cases().last() {
            case.group = last.group;
            case.rules = last.rules.clone();
            case.validator_args = last.validator_args.clone();
        }
        case.rules.comparison = self.default_comparison;
        case
    }

    /// Each case's comparison, and the default one.
    pub fn comparisons_mut(&mut self) -> impl Iterator<Item = &mut Comparison> {
        let of_cases = self
            .plan
            .cases
            .iter_mut()
            .map(|case| &mut case.rules.comparison);
        of_cases.chain([&mut self.default_comparison])
    }

    /// Has the cases' files read as the present rules call for: byte for byte under `keep_bytes`,
    /// and otherwise as UTF-8 with LF line ends and a finished last line.
    pub fn normalise_cases(&mut self) {
        self.plan.rules.encoding = self.decoder.stated();
        self.normalisation_log = Arc::new(self.normalisation_log.with_decoder(&self.decoder));
        let keep_bytes = self.plan.rules.keep_bytes;
        let is_compared = !self.plan.jury.decides_verdicts();
        let reading = |ends_last_line: bool| case_reading(keep_bytes, ends_last_line);
        for case in &mut self.plan.cases {
            // An output that equals the answer byte for byte must pass an exact comparison.
            let is_exact = is_compared && case.rules.comparison.mode == Mode::Exact;
            case.input = case.input.read_as(reading(true), &self.normalisation_log);
            if let Some(answer) = &mut case.answer {
                *answer = answer.read_as(reading(!is_exact), &self.normalisation_log);
            }
        }
    }

    /// A file that is none of its cases, read as the input of one would be.
    pub fn input_from(&self, file: &Path) -> Data {
        let reading = case_reading(self.plan.rules.keep_bytes, true);
        Data::File(file.to_owned()).read_as(reading, &self.normalisation_log)
    }

    /// Parses its input spec, if it has one.
    pub fn read_spec(&self) -> Result<Option<Spec>> {
        let Some(SpecSetting {
            text_or_file,
            settings_file,
            ..
        }) = &self.spec
        else {
            return Ok(None);
        };
        let origin = if self.is_bundled {
            format!("the spec of {}", self.id)
        } else {
            format!("{} (spec)", short_path(settings_file))
        };
        let folder = settings_file.parent().unwrap_or(settings_file);
        Spec::load(text_or_file, folder, &origin, &self.decoder).map(Some)
    }

    /// The keys under `subtasks` that apply to the case called `name`, which need not exist yet.
    pub fn subtasks_of(&self, name: &str) -> Vec<&str> {
        let case = self.cases().iter().find(|case| case.name == name);
        let groups: Vec<&str> = case
            .iter()
            .flat_map(|case| self.scoring().ancestors(case.group))
            .map(|index| self.groups()[index].name.as_str())
            .collect();
        let keys = self.spec.iter().flat_map(|setting| setting.subtasks.keys());
        keys.map(String::as_str)
            .filter(|key| groups.contains(key) || Path::new(name).starts_with(key))
            .collect()
    }

    /// `spec`, which is the problem's, with the conditions of these `subtasks` added.
    pub fn spec_within(&self, spec: &Spec, subtasks: &[&str]) -> Result<Spec> {
        let (Some(setting), [_, ..]) = (&self.spec, subtasks) else {
            return Ok(spec.clone());
        };
        let conditions: Vec<&str> = subtasks
            .iter()
            .filter_map(|key| setting.subtasks.get(*key))
            .map(String::as_str)
            .collect();
        let origin = format!(
            "{} (subtask {})",
            short_path(&setting.settings_file),
            subtasks.join(", ")
        );
        spec.narrowed(&conditions.join("\n"), &origin)
    }

    /// Whether the spec stands beside the input validators, or in their place.
    pub fn validates_with_spec(&self) -> bool {
        self.spec
            .as_ref()
            .is_some_and(|setting| setting.is_validator)
    }

    /// Whether `path` is a case's input or answer, under any name.
    pub fn has_case_file(&self, path: &Path) -> bool {
        let cases = self.cases().iter().chain(&self.unselected_cases);
        let files = cases.flat_map(|case| [Some(&case.input), case.answer.as_ref()]);
        is_same_file_as_any(path, files.flatten().filter_map(Data::path))
    }

    /// Whether `path` is one of the jury's solutions, under any name.
    pub fn has_solution(&self, path: &Path) -> bool {
        is_same_file_as_any(
            path,
            self.solutions
                .iter()
                .map(|solution| solution.path.as_path()),
        )
    }
}

/// Sanitizers slow a program down severalfold.
pub fn debug_time_limit(usual: Duration) -> Duration {
    usual * 5
}

/// Sanitizers keep records of their own, and hold on to freed memory.
pub fn debug_memory_limit(usual: Size) -> Size {
    usual.times(2) + Size::mib(512)
}

fn is_same_file_as_any<'a>(path: &Path, mut others: impl Iterator<Item = &'a Path>) -> bool {
    let inode = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    inode(path).is_some_and(|wanted| others.any(|other| inode(other) == Some(wanted)))
}

fn case_reading(keep_bytes: bool, ends_last_line: bool) -> Reading {
    if keep_bytes {
        Reading::Bytes
    } else {
        Reading::Text { ends_last_line }
    }
}
