//! DMOJ's `init.yml`, as far as it names cases for plain comparison and a signature grader.

use super::drivers::Drivers;
use super::errors::would_misjudge;
use super::folder::file_within;
use super::load_context::LoadContext;
use super::{naming, pairs, plain, unused_keys};
use crate::base::data::Data;
use crate::base::error::Result;
use crate::base::units::Size;
use crate::base::yaml::{self, Node};
use crate::build::LARGEST_SOURCE;
use crate::language::Languages;
use crate::problem::{Case, Problem};
use std::path::{Path, PathBuf};

pub const FILE: &str = "init.yml";
/// Unless its value is `standard`, each of these asks for more than a comparison.
const UNSUPPORTED_KEYS: &[&str] = &[
    "checker",
    "interactive",
    "custom_judge",
    "generator",
    "symlinks",
];

/// The keys that are read of any entry, and those that decide no verdict.
const KNOWN_KEYS: &[&str] = &[
    "in",
    "out",
    "points",
    "output_prefix_length",
    "short_circuit",
];

/// The keys that are read only where they hold for the whole problem.
const TOP_KEYS: &[&str] = &[
    "archive",
    "signature_grader",
    "binary_data",
    "output_limit_length",
];

/// The lists of cases, in judging order. `batched` holds the cases of one subtask.
const CASE_LISTS: &[&str] = &["pretest_test_cases", "test_cases", "batched"];

/// What `init.yml` says.
#[derive(Default)]
struct InitYml<'a> {
    /// The zip that holds the cases' files.
    archive: Option<FileName<'a>>,
    /// Empty if DMOJ is to find the cases by their names.
    cases: Vec<CaseFiles<'a>>,
    /// What it asks for beyond a comparison, in words.
    unsupported: Option<String>,
    has_points: bool,
    /// The keys of all entries, less the [`TOP_KEYS`] of the file itself.
    keys: Vec<&'a str>,
}

struct CaseFiles<'a> {
    input: FileName<'a>,
    answer: Option<FileName<'a>>,
}

/// A relative path, and where `init.yml` gives it.
struct FileName<'a> {
    name: &'a str,
    node: &'a Node,
}

pub fn load(root: &Path, context: &LoadContext<'_>) -> Result<Problem> {
    let document = yaml::read(&root.join(FILE), &context.decoder)?;
    let mut settings = InitYml {
        archive: FileName::at("archive", &document),
        ..InitYml::default()
    };
    settings.add_entry(&document, TOP_KEYS);

    let read = |folder: &Path, context: &LoadContext<'_>| {
        let mut problem = settings.to_problem(root, folder, context)?;
        let rules = &mut problem.plan.rules;
        rules.keep_bytes = document
            .get("binary_data")
            .map_or(Ok(false), Node::switch)?;
        if let Some(length) = document.get("output_limit_length") {
            rules.output_limit = Some(Size::bytes(length.whole_number()?.into()));
        }
        if let Some(grader) = document.get("signature_grader") {
            read_driver(&mut problem, grader, folder, context)?;
        }
        Ok(problem)
    };
    match &settings.archive {
        Some(zip) => context.load_in_zip(&zip.find_in(root)?, read),
        None => read(root, context),
    }
}

/// DMOJ compiles the `entry` beside a C or C++ submission, into which it includes the `header`. Unless
/// `allow_main` is set, the submission's own `main` is renamed.
fn read_driver(
    problem: &mut Problem,
    grader: &Node,
    case_folder: &Path,
    context: &LoadContext<'_>,
) -> Result<()> {
    let read = |key: &str| -> Result<(String, String)> {
        let file = FileName::at(key, grader)
            .ok_or_else(|| grader.mismatch(format!("must name its `{key}` file")))?;
        let path = file
            .find_in(&problem.root)
            .or_else(|_| file.find_in(case_folder))?;
        Ok((
            file.name.to_owned(),
            context.decoder.read(&path, LARGEST_SOURCE)?,
        ))
    };
    let (entry_name, entry) = read("entry")?;
    // The build renames a submission after any source file that a driver names in quotes. It passes over
    // a name with a folder, so the `#line` below gives the entry one.
    let entry_name = format!("grader/{entry_name}");
    let (header_name, header) = read("header")?;
    let allows_main = grader.get("allow_main").map_or(Ok(false), Node::switch)?;
    let rename_main = if allows_main {
        ""
    } else {
        "#define main main_of_the_submission\n"
    };
    let mut drivers = Drivers::default();
    for id in ["c", "cpp"] {
        let language = Languages::builtin().named(id)?;
        drivers.put(language, &header_name, header.clone().into());
        drivers.put(
            language,
            &format!("main.{id}"),
            format!("#define SIGNATURE_GRADER 1\n#line 1 {entry_name:?}\n{entry}").into(),
        );
        let unit = format!(
            "#define SIGNATURE_GRADER 1\n#include {header_name:?}\n{rename_main}#include \"submission.{id}\"\n"
        );
        drivers.put(language, &format!("with_header.{id}"), unit.into());
    }
    problem.plan.rules.languages = drivers.languages();
    drivers.install(problem, context)
}

impl<'a> InitYml<'a> {
    /// The file itself, a subtask and a case are all entries, and may have the same keys.
    /// The caller reads the `other_keys` itself.
    fn add_entry(&mut self, entry: &'a Node, other_keys: &[&str]) {
        let is_stated = |key: &&str| {
            entry
                .get(key)
                .is_some_and(|value| value.as_text() != Some("standard"))
        };
        if let Some(key) = UNSUPPORTED_KEYS.iter().copied().find(is_stated) {
            self.unsupported = Some(format!("DMOJ's `{key}`"));
        }
        self.has_points |= entry.get("batched").is_some() || entry.get("points").is_some();
        self.keys.extend(
            entry
                .entries()
                .map(|(key, _)| key)
                .filter(|key| !other_keys.contains(key)),
        );
        if let Some(input) = FileName::at("in", entry) {
            let answer = FileName::at("out", entry);
            self.cases.push(CaseFiles { input, answer });
        } else if entry.get("out").is_some() && self.unsupported.is_none() {
            self.unsupported = Some("a case that has no `in`".to_owned());
        }
        for key in CASE_LISTS {
            for inner in entry.get(key).and_then(Node::as_list).unwrap_or_default() {
                self.add_entry(inner, &[]);
            }
        }
    }

    /// `case_folder` is the problem's `root`, or its unpacked archive.
    fn to_problem(
        &self,
        root: &Path,
        case_folder: &Path,
        context: &LoadContext<'_>,
    ) -> Result<Problem> {
        let mut problem = Problem::at(root);
        if let Some(feature) = &self.unsupported {
            let what = format!("a problem with {feature}, which is not supported");
            problem.refusal = Some(would_misjudge(&root.join(FILE), &what));
        }
        let known = [KNOWN_KEYS, UNSUPPORTED_KEYS, CASE_LISTS].concat();
        unused_keys::note(&mut problem, FILE, self.keys.iter().copied(), &known);
        if self.has_points {
            problem.notes.push(format!(
                "the points of {FILE} are not used, so the problem is passed or failed as a whole"
            ));
        }
        let data = |file: &FileName<'_>| file.find_in(case_folder).map(Data::File);
        for CaseFiles { input, answer } in &self.cases {
            let name = input.name.trim_end_matches(".in").to_owned();
            let answer = answer.as_ref().map(data).transpose()?;
            problem.plan.cases.push(Case {
                is_sample: naming::is_sample(input.name),
                ..Case::new(name, data(input)?, answer)
            });
        }
        if self.cases.is_empty() {
            let scan = context.scan(case_folder)?;
            let cases = pairs::pair(&scan, &|_| true, context, &mut problem.notes)?;
            plain::set_cases(&mut problem, cases, &scan, context);
        }
        Ok(problem)
    }
}

impl<'a> FileName<'a> {
    fn at(key: &str, entry: &'a Node) -> Option<Self> {
        let node = entry.get(key)?;
        let name = node.as_text()?;
        Some(Self { name, node })
    }

    /// The file's path, which must exist and lie beneath `folder`.
    fn find_in(&self, folder: &Path) -> Result<PathBuf> {
        file_within(folder, self.name).ok_or_else(|| {
            let cause = format!("`{}` is not one of the problem's files", self.name);
            let error = self.node.error(cause);
            error.help("add the file, or correct its name")
        })
    }
}
