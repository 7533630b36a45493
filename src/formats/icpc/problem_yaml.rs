//! `problem.yaml`: a package's version, kind, titles, constants and limits.

use super::keys;
use super::layout::{PROBLEM_YAML, unsupported};
use super::limits::Limits;
use crate::base::encoding::Decoder;
use crate::base::error::Result;
use crate::base::yaml::{self, Node};
use crate::problem::{Margins, Problem};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

/// What the format appends to a language's code where a library comes with it.
const LIBRARY_SUFFIXES: [&str; 3] = ["numpy", "gmp", "algs4"];

/// The keys under `limits` in whose place tribunal has limits of its own.
const UNUSED_LIMITS: [&str; 2] = ["compilation_memory", "validation_output"];

/// What the legacy format sets a time limit by, unless a package says otherwise.
const LEGACY_MARGINS: Margins = Margins {
    accepted: 5.0,
    too_slow: 2.0,
    resolution: Duration::from_secs(1),
};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Version {
    #[default]
    Legacy,
    /// The folders and metadata of 2025-09, with either version's keys for groups.
    Draft,
    /// 2025-09.
    Current,
}

/// What the words of `type` and of the legacy `validation` say.
#[derive(Default)]
pub struct Kind {
    pub is_scored: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    has_custom_validator: bool,
    /// Whether the output validator gives each case its score.
    pub validator_scores: bool,
}

#[derive(Default)]
pub struct ProblemYaml {
    pub version: Version,
    pub kind: Kind,
    /// The legacy format's arguments for the output validator, which come before any group's.
    pub validator_flags: Vec<String>,
    /// By language code, or under the empty string if the language is not stated.
    titles: BTreeMap<String, String>,
    /// The only languages that submissions may use. Empty allows all.
    languages: Vec<String>,
    /// Whether the best score is the lowest.
    minimises: bool,
    /// By `name` and by `name.variant`.
    constants: BTreeMap<String, String>,
    limits: Limits,
}

impl ProblemYaml {
    /// A package without the file is a legacy one with every default.
    pub fn read(root: &Path, decoder: &Decoder, notes: &mut Vec<String>) -> Result<Self> {
        let path = root.join(PROBLEM_YAML);
        if !path.exists() {
            return Ok(Self::default());
        }
        let document = yaml::read(&path, decoder)?;
        for key in keys::unknown(document.entries(), keys::PROBLEM) {
            notes.push(format!(
                "{PROBLEM_YAML} has the unknown key `{key}`, which is ignored"
            ));
        }
        for key in UNUSED_LIMITS {
            if document
                .get("limits")
                .is_some_and(|limits| limits.get(key).is_some())
            {
                notes.push(format!(
                    "`limits.{key}` of {PROBLEM_YAML} is not used, as tribunal has a limit of its \
                     own"
                ));
            }
        }
        let words = |key: &str| document.get(key).map_or(Ok(Vec::new()), Node::plain_words);
        let version = match words("problem_format_version")?.join(" ").as_str() {
            "" | "legacy" | "legacy-icpc" => Version::Legacy,
            "2023-07" | "2023-07-draft" | "draft" => Version::Draft,
            "2025-09" | "2025-09-draft" => Version::Current,
            other => return Err(unsupported(&path, &format!("the format version `{other}`"))),
        };
        let kind = Kind::read(&document)?;
        let mut languages = words("languages")?;
        languages.retain(|code| code != "all");
        // A language with a library, such as `python3numpy`, is judged as the language itself.
        let without_library = |code: &String| {
            LIBRARY_SUFFIXES
                .iter()
                .find_map(|suffix| code.strip_suffix(suffix))
                .map(str::to_owned)
        };
        languages.extend(Vec::from_iter(languages.iter().filter_map(without_library)));
        // `grading` is the older name of `scoring`.
        let scoring = document.entry("scoring").or(document.entry("grading"));
        let objective = scoring.and_then(|scoring| scoring.get("objective")?.as_text());
        Ok(Self {
            version,
            validator_flags: words("validator_flags")?,
            titles: document.get("name").map(read_titles).unwrap_or_default(),
            languages,
            minimises: objective == Some("min"),
            constants: document
                .get("constants")
                .map(read_constants)
                .unwrap_or_default(),
            limits: match document.get("limits") {
                Some(limits) => Limits::read(limits, kind.is_multi_pass)?,
                None => Limits::default(),
            },
            kind,
        })
    }

    /// Gives the problem all that the file decides by itself.
    pub fn apply(&self, problem: &mut Problem) {
        problem.titles = self.titles.clone();
        problem.plan.scoring.is_scored = self.kind.is_scored;
        problem.plan.scoring.minimises = self.minimises;
        problem.plan.rules.languages = self.languages.clone();
        problem.package.constants = self.constants.clone();
        if self.kind.is_multi_pass {
            problem.plan.rules.max_passes = self.limits.max_passes();
        }
        problem.margins = self.limits.margins(match self.version {
            Version::Legacy => LEGACY_MARGINS,
            Version::Draft | Version::Current => Margins::default(),
        });
        self.limits.apply(problem);
    }
}

impl Kind {
    fn read(document: &Node) -> Result<Self> {
        let mut words = document.get("type").map(Node::words).unwrap_or_default();
        if let Some(validation) = document.get("validation") {
            words.extend(validation_words(validation)?);
        }
        let mut kind = Self::default();
        for word in words {
            match word.as_str() {
                "pass-fail" | "default" => {}
                "scoring" => kind.is_scored = true,
                "interactive" => kind.is_interactive = true,
                "multi-pass" => kind.is_multi_pass = true,
                "custom" => kind.has_custom_validator = true,
                "score" => kind.validator_scores = true,
                _ => {
                    let what = format!("a problem of the kind `{word}`");
                    return Err(unsupported(document.file(), &what));
                }
            }
        }
        Ok(kind)
    }

    pub fn needs_output_validator(&self) -> bool {
        self.has_custom_validator || self.is_interactive || self.is_multi_pass
    }
}

/// A draft of the format wrote the words as switches: `{interactive: true}`.
fn validation_words(validation: &Node) -> Result<Vec<String>> {
    if validation.as_mapping().is_none() {
        return Ok(validation.words());
    }
    let mut words: Vec<String> = Vec::new();
    for (name, value) in validation.entries() {
        let word = match name {
            "multipass" => "multi-pass",
            "scoring" => "score",
            same => same,
        };
        if value.switch()? {
            words.extend(["custom", word].map(str::to_owned));
        }
    }
    Ok(words)
}

/// `name` is one title, or a title for each language.
fn read_titles(name: &Node) -> BTreeMap<String, String> {
    let one_line = |title: &Node| title.words().join(" ");
    if name.as_mapping().is_none() {
        return [(String::new(), one_line(name))].into();
    }
    name.entries()
        .map(|(language, title)| (language.to_owned(), one_line(title)))
        .collect()
}

/// A constant is a value, or a mapping of variants of which `value` is the plain one.
fn read_constants(stated: &Node) -> BTreeMap<String, String> {
    let text = |value: &Node| match value.as_text() {
        Some(text) => text.to_owned(),
        None => value.to_json().to_string(),
    };
    let mut constants: BTreeMap<String, String> = BTreeMap::new();
    for (name, constant) in stated.entries() {
        for (variant, value) in constant.entries() {
            constants.insert(format!("{name}.{variant}"), text(value));
        }
        let plain = constant.entry("value").unwrap_or(constant);
        constants.insert(name.to_owned(), text(plain));
    }
    constants
}
