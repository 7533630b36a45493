//! Gradescope's export: a folder for each submission, and one file that says whose each is.

use super::model::{StatedFacts, Unmatched};
use super::names::composed;
use super::person::Person;
use super::submission_time::SubmissionTime;
use super::tree::{LINK_REASON, Node};
use super::upload::{Grouping, UploadItem};
use crate::base::encoding::Decoder;
use crate::base::units::Size;
use crate::base::yaml;
use std::collections::HashMap;

pub const METADATA_FILE: &str = "submission_metadata.yml";
const MAX_METADATA_SIZE: Size = Size::mib(256);
/// The keys of a submission that are read.
const KEYS: [&str; 2] = [":submitters:", ":created_at:"];

/// Adds every submission in `folder` if it is such an export, and tells whether it is. `problem` and
/// `default_problem` are what the folder's path says of the problem.
pub fn try_add_export<'a>(
    folder: &'a Node,
    problem: Option<usize>,
    default_problem: Option<usize>,
    decoder: &Decoder,
    grouping: &mut Grouping<'a>,
) -> bool {
    let Some(file) = folder.child(METADATA_FILE) else {
        return false;
    };
    grouping.layouts.insert("Gradescope");
    let read = if file.path.is_symlink() {
        Err(LINK_REASON.to_owned())
    } else {
        decoder
            .read(&file.path, MAX_METADATA_SIZE)
            .map_err(|error| error.with_help())
    };
    let text = read.unwrap_or_else(|reason| {
        let path = file.display_path.clone();
        grouping.unmatched.push(Unmatched { path, reason });
        String::new()
    });
    let mut entries = entries_in(&text);
    for submission in folder.children.iter().filter(|child| child.is_folder()) {
        let entry = entries.remove(submission.name.as_str());
        let entry = entry.and_then(|text| yaml::parse(&text, &file.path).ok());
        let people = entry.as_ref().map(submitters).unwrap_or_default();
        if people.is_empty() {
            grouping.reject(
                submission,
                &format!("{METADATA_FILE} does not say whose it is"),
            );
        }
        let time = entry
            .as_ref()
            .and_then(|entry| entry.get(":created_at")?.as_text());
        let facts = StatedFacts {
            submitted_at: time.and_then(SubmissionTime::parse),
            ..StatedFacts::default()
        };
        // Each member of a group is marked for its submission.
        for person in people {
            let item = UploadItem::new(submission, "", problem).with_facts(facts.clone());
            grouping.add_folder(person, item, default_problem);
        }
    }
    let mut missing: Vec<(String, Person)> = Vec::new();
    for (name, text) in entries {
        let people = yaml::parse(&text, &file.path)
            .map(|entry| submitters(&entry))
            .unwrap_or_default();
        missing.extend(people.into_iter().map(|person| (name.to_owned(), person)));
    }
    grouping.add_missing(file, missing);
    true
}

fn submitters(entry: &yaml::Node) -> Vec<Person> {
    let list = entry.get(":submitters").and_then(yaml::Node::as_list);
    list.unwrap_or_default().iter().filter_map(person).collect()
}

fn person(submitter: &yaml::Node) -> Option<Person> {
    let field =
        |key: &str| Some(composed(submitter.get(key)?.as_text()?)).filter(|text| !text.is_empty());
    match (field(":name"), field(":sid").or_else(|| field(":email"))) {
        (name, Some(id)) => Some(Person::with_id(&name.unwrap_or_default(), &id)),
        (name, None) => Some(Person::named(&name?)),
    }
}

/// By each submission's folder, the YAML of its [`KEYS`]. The rest is left unparsed: it holds all that
/// the autograder ever printed, which can be huge, and some exports have `...` lines within it.
fn entries_in(text: &str) -> HashMap<&str, String> {
    let mut entries: HashMap<&str, String> = HashMap::new();
    let mut folder = "";
    let mut is_wanted = false;
    for line in text.lines() {
        let Some(indented) = line.strip_prefix("  ") else {
            folder = line.trim_end().strip_suffix(':').unwrap_or(folder);
            continue;
        };
        if indented.starts_with(':') {
            is_wanted = KEYS.iter().any(|key| indented.starts_with(key));
        }
        if is_wanted {
            *entries.entry(folder).or_default() += &format!("{indented}\n");
        }
    }
    entries
}
