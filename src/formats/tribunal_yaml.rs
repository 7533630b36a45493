//! `tribunal.yaml`: the settings that a problem's own format has no place for.

use super::errors::refuse_without_interactor;
use super::icpc::layout::PROBLEM_YAML;
use super::icpc::submissions::{self, FolderRules};
use super::load_context::LoadContext;
use super::naming;
use crate::base::encoding::Decoder;
use crate::base::error::{Error, Result};
use crate::base::units::{parse_size, parse_time};
use crate::base::yaml::{self, Fields, Node};
use crate::build::Source;
use crate::compare::{Mode, Tolerance};
use crate::problem::{OverrideSource, Overrides, Problem, SpecSetting, plain_file_name};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const FILE: &str = "tribunal.yaml";

/// Each field is the key of its name, but for `path` and `overrides`.
#[derive(Default)]
pub struct TribunalYaml {
    /// Where the file lies, or would lie.
    pub path: PathBuf,
    /// The keys that are also flags.
    pub overrides: Overrides,
    pub title: Option<String>,
    /// Other names that contestants give their files.
    pub aliases: Vec<String>,
    /// Where the problem comes from. Only people read it, so it may hold anything.
    pub url: Option<Node>,
    /// Says that the problem needs an interactor, so that it is not judged without one.
    pub interactive: bool,
    /// The folder that stands in for the package's `submissions/`.
    pub solutions: Option<PathBuf>,
    /// The solution that answers generated inputs, by its path among the solutions.
    pub reference: Option<PathBuf>,
    /// The input spec, or the name of a file that holds it.
    pub spec: Option<String>,
    /// Makes a case that the spec refuses a fault in `verify`.
    pub validate_with_spec: bool,
    /// For a test group or a folder of cases, the conditions that it adds to the spec.
    pub subtasks: BTreeMap<String, String>,
    /// For a case's name, the generator and arguments that make its input.
    pub generated: BTreeMap<String, String>,
}

/// The `tribunal.yaml` of the problem at `root`, whether or not it exists. That of `foo/test` lies
/// in `foo`, unless `test` has its own or either folder is an ICPC package.
pub fn path_for(root: &Path) -> PathBuf {
    let own = root.join(FILE);
    let Ok(folder) = root.canonicalize() else {
        return own;
    };
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let belongs_to_parent = naming::is_case_folder(&name)
        && !own.exists()
        && !root.join(PROBLEM_YAML).exists()
        && !folder.with_file_name(PROBLEM_YAML).exists();
    if belongs_to_parent {
        folder.with_file_name(FILE)
    } else {
        own
    }
}

impl TribunalYaml {
    /// The settings of the problem at `root`, which are empty if it has no such file.
    pub fn read_for(root: &Path, decoder: &Decoder) -> Result<Self> {
        let path = path_for(root);
        if path.exists() {
            Self::from_document(&yaml::read_settings(&path, decoder)?)
        } else {
            Ok(Self {
                path,
                ..Self::default()
            })
        }
    }

    pub fn from_document(document: &Node) -> Result<Self> {
        let mut fields = Fields::of(document)?;
        yaml::check_version(&mut fields)?;
        let path = |value: &Node| value.string().map(PathBuf::from);
        let settings = Self {
            path: document.file().to_owned(),
            title: fields.read("title", trimmed)?,
            aliases: fields.read("aliases", read_aliases)?.unwrap_or_default(),
            url: fields.get("url").cloned(),
            overrides: read_overrides(&mut fields)?,
            interactive: fields.read("interactive", Node::switch)?.unwrap_or(false),
            solutions: fields.read("solutions", path)?,
            reference: fields.read("reference", path)?,
            spec: fields.read("spec", Node::string)?,
            validate_with_spec: fields
                .read("validate_with_spec", Node::switch)?
                .unwrap_or(false),
            subtasks: fields
                .read("subtasks", yaml::deserialize)?
                .unwrap_or_default(),
            generated: fields
                .read("generated", yaml::deserialize)?
                .unwrap_or_default(),
        };
        fields.refuse_unknown_keys()?;
        for (key, is_set) in [
            ("validate_with_spec", settings.validate_with_spec),
            ("subtasks", !settings.subtasks.is_empty()),
        ] {
            if is_set && settings.spec.is_none() {
                return Err(
                    Error::in_file(&settings.path, format!("`{key}` needs a `spec`"))
                        .help("add one"),
                );
            }
        }
        Ok(settings)
    }

    /// Lays the settings over what the problem's format has loaded.
    pub(super) fn apply(self, problem: &mut Problem, context: &LoadContext<'_>) -> Result<()> {
        if let Some(title) = &self.title {
            problem.titles.insert(String::new(), title.clone());
        }
        problem.aliases.extend_from_slice(&self.aliases);
        let folder = self.path.parent().unwrap_or(&self.path);
        problem.apply(&self.overrides, OverrideSource::File(folder));
        self.check_program_paths(problem, context);
        let jury = &mut problem.plan.jury;
        for named in jury.checker.iter_mut().chain(&mut jury.interactor) {
            if let Source::Command(text) = &named.program {
                named.program = Source::ProblemCommand {
                    text: text.clone(),
                    settings_file: self.path.clone(),
                };
            }
        }
        if self.interactive && problem.plan.jury.interactor.is_none() {
            refuse_without_interactor(problem, &self.path);
        }
        let solutions_folder = self.load_solutions(problem)?;
        self.choose_reference(problem, solutions_folder, context)?;
        problem.generated = self.generated;
        problem.spec = self.spec.map(|text_or_file| SpecSetting {
            text_or_file,
            settings_file: self.path,
            is_validator: self.validate_with_spec,
            subtasks: self.subtasks,
        });
        Ok(())
    }

    /// Refuses the problem if the checker or the interactor that this file names does not exist.
    /// One that is found only from the current folder is used, with a note.
    fn check_program_paths(&self, problem: &mut Problem, context: &LoadContext<'_>) {
        let jury = &problem.plan.jury;
        for (key, stated, loaded) in [
            ("checker", &self.overrides.checker, &jury.checker),
            ("interactor", &self.overrides.interactor, &jury.interactor),
        ] {
            let (Some(name), Some(loaded)) = (stated, loaded) else {
                continue;
            };
            let Source::Path(path) = &loaded.program else {
                continue;
            };
            if !path.exists() {
                let mut help = format!("give its path from the folder of {FILE}");
                if name.starts_with(['~', '$']) {
                    help += "; `~` and variables are not expanded there";
                }
                let cause = format!("the {key} `{name}` does not exist");
                problem.refusal = Some(Error::in_file(&self.path, cause).help(help));
            } else if !self.path.with_file_name(name).exists() {
                problem.notes.push(format!(
                    "the {key} `{name}` is not beside {}, so the one in the current folder is used",
                    context.short_path(&self.path)
                ));
            }
        }
    }

    /// Returns the folder of solutions. There may be none: a problem that was handed out without
    /// its solutions can still be judged.
    fn load_solutions(&self, problem: &mut Problem) -> Result<Option<PathBuf>> {
        let names = self.solutions.as_deref().into_iter();
        let folder = names
            .chain([Path::new("submissions")])
            .map(|name| problem.root.join(name))
            .find(|folder| folder.is_dir());
        if let Some(folder) = &folder
            && (self.solutions.is_some() || problem.solutions.is_empty())
        {
            let notes = &mut problem.notes;
            problem.solutions =
                submissions::load(folder, FolderRules::Current, &problem.decoder, notes)?;
        }
        Ok(folder)
    }

    /// The one that the file names, else the format's own, else the first accepted solution.
    fn choose_reference(
        &self,
        problem: &mut Problem,
        solutions: Option<PathBuf>,
        context: &LoadContext<'_>,
    ) -> Result<()> {
        if let Some(name) = &self.reference {
            let path = solutions.as_ref().unwrap_or(&problem.root).join(name);
            if path.exists() {
                problem.reference = Some(path);
            } else if solutions.is_some() {
                let path = context.original_path(&path);
                let cause = format!("the reference {} does not exist", path.display());
                return Err(Error::in_file(&self.path, cause).help("correct `reference`"));
            }
        }
        if problem.reference.is_none() {
            let mut solutions = problem.solutions.iter();
            let first_accepted = solutions.find(|solution| solution.is_accepted());
            problem.reference = first_accepted.map(|solution| solution.path.clone());
            problem.is_reference_guessed = true;
        }
        Ok(())
    }
}

/// Reads the keys that are also flags, each like the flag of its name.
pub fn read_overrides(fields: &mut Fields<'_>) -> Result<Overrides> {
    Ok(Overrides {
        time_limit: fields.parsed("time_limit", parse_time)?,
        memory_limit: fields.parsed("memory_limit", parse_size)?,
        output_limit: fields.parsed("output_limit", parse_size)?,
        compare: fields.read("compare", read_mode)?,
        tolerance: fields.parsed("tolerance", Tolerance::parse_epsilon)?,
        exact_integers: fields.read("exact_integers", Node::switch)?,
        ignore_case: fields.read("ignore_case", Node::switch)?,
        judge_command: None,
        checker: fields.read("checker", Node::string)?,
        interactor: fields.read("interactor", Node::string)?,
        protocol: fields.read("protocol", yaml::deserialize)?,
        input_file: fields.parsed("input_file", plain_file_name)?,
        output_file: fields.parsed("output_file", plain_file_name)?,
        keep_bytes: fields.read("keep_bytes", Node::switch)?,
        encoding: fields.parsed("encoding", str::parse)?,
    })
}

fn read_mode(value: &Node) -> Result<Mode> {
    match trimmed(value)?.to_lowercase().as_str() {
        "tokens" => Ok(Mode::Tokens),
        "lines" => Ok(Mode::Lines),
        "exact" => Ok(Mode::Exact),
        _ => Err(value.mismatch("must be one of tokens, lines, exact")),
    }
}

/// One name, or a list of them.
fn read_aliases(value: &Node) -> Result<Vec<String>> {
    value.one_or_many().iter().map(trimmed).collect()
}

fn trimmed(value: &Node) -> Result<String> {
    Ok(value.string()?.trim().to_owned())
}
