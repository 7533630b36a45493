//! Files grouped by their author: what a layout or a pattern makes of a download.

use super::model::{ContestRules, StatedFacts, Unmatched};
use super::notes::add_list_note;
use super::person::Person;
use super::tree::Node;
use crate::base::file_names::natural_order;
use std::collections::BTreeSet;
use std::path::Path;

/// Why a program is left out when neither its name nor its folder's names a problem.
pub const NO_PROBLEM_REASON: &str =
    "its name matches no problem; rename it, or add the name to a problem's `aliases`";
/// Why a program is left out when it lies in one problem's folder and is named after another.
pub const TWO_PROBLEMS_REASON: &str =
    "its name and its folder tell different problems; rename or move it";

/// What one person handed in at one place. A person may have several uploads.
pub struct Upload<'a> {
    pub person: Person,
    pub items: Vec<UploadItem<'a>>,
    /// The folder that holds this person's files and nobody else's, if there is one.
    pub home: Option<&'a Path>,
    /// The index of the problem to assume if no name in the upload tells one.
    pub default_problem: Option<usize>,
}

/// A file or folder of an upload, and what the layout says of it.
pub struct UploadItem<'a> {
    pub node: &'a Node,
    /// The name that its author gave it, without what the platform added. Empty if the layout has
    /// already used all that the name says.
    pub original_name: String,
    /// The index of its problem, if the layout tells that.
    pub problem: Option<usize>,
    /// Greater for a later attempt, if the layout tells that.
    pub attempt_number: Option<u64>,
    /// The folder in the cache that it was copied into, beside the files that it needs.
    pub reassembled_folder: Option<&'a Node>,
    pub facts: StatedFacts,
}

impl<'a> UploadItem<'a> {
    /// An item with no attempt number.
    pub fn new(node: &'a Node, original_name: &str, problem: Option<usize>) -> Self {
        Self {
            node,
            original_name: original_name.to_owned(),
            problem,
            attempt_number: None,
            reassembled_folder: None,
            facts: StatedFacts::default(),
        }
    }

    pub fn with_facts(self, facts: StatedFacts) -> Self {
        Self { facts, ..self }
    }

    pub fn with_attempt_number(self, attempt_number: Option<u64>) -> Self {
        Self {
            attempt_number,
            ..self
        }
    }
}

/// The uploads found so far, and the files that belong to none.
#[derive(Default)]
pub struct Grouping<'a> {
    pub uploads: Vec<Upload<'a>>,
    pub unmatched: Vec<Unmatched>,
    /// The names of the layouts that were recognised, for a note.
    pub layouts: BTreeSet<&'static str>,
    pub contest: ContestRules,
    /// What the download itself shows to be missing from it.
    pub warnings: Vec<String>,
}

impl<'a> Grouping<'a> {
    /// Lists `node` as unmatched.
    pub fn reject(&mut self, node: &Node, reason: &str) {
        self.unmatched.push(node.unmatched(reason));
    }

    /// Warns of the submissions that the file `list` names and the download lacks. Each has its id
    /// and its author, who keeps their row.
    pub fn add_missing(&mut self, list: &Node, mut missing: Vec<(String, Person)>) {
        missing.sort_by(|a, b| natural_order(&a.0, &b.0));
        let labels: Vec<String> = missing
            .iter()
            .map(|(id, person)| format!("{id} of {}", person.name))
            .collect();
        let heading = format!(
            "listed in {}, but missing from the download",
            list.display_path
        );
        add_list_note(&mut self.warnings, &heading, &labels);
        for (_, person) in missing {
            self.start_upload(person, None, None);
        }
    }

    /// Adds an upload with no items yet, and returns its index in `uploads`.
    pub fn start_upload(
        &mut self,
        person: Person,
        home: Option<&'a Path>,
        default_problem: Option<usize>,
    ) -> usize {
        self.uploads.push(Upload {
            person,
            items: Vec::new(),
            home,
            default_problem,
        });
        self.uploads.len() - 1
    }

    /// Adds an upload of one file, which lies among other people's.
    pub fn add_file(&mut self, person: Person, file: UploadItem<'a>) {
        let index = self.start_upload(person, None, None);
        self.uploads[index].items.push(file);
    }

    /// Adds an upload of one folder, which is all `person`'s own.
    pub fn add_folder(
        &mut self,
        person: Person,
        folder: UploadItem<'a>,
        default_problem: Option<usize>,
    ) {
        let index = self.start_upload(person, Some(&folder.node.path), default_problem);
        self.uploads[index].items.push(folder);
    }
}
