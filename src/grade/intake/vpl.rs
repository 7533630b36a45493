//! The download of Moodle's Virtual Programming Lab: `NAME ID LOGIN/TIME/FILES`, with what the server
//! printed in `TIME.ceg` beside each submission.

use super::model::StatedFacts;
use super::person::Person;
use super::submission_time::SubmissionTime;
use super::tree::Node;
use super::upload::{Grouping, UploadItem};
use regex_lite::Regex;
use std::sync::LazyLock;

/// Older versions leave out the login.
static STUDENT_FOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.+?) (\d+)(?: (\S+))?$").expect("the pattern is valid"));

/// Whether `node` is one student's folder in such a download.
pub fn is_student_folder(node: &Node) -> bool {
    let is_submission = |child: &Node| time_of(child).is_some() || child.name.ends_with(".ceg");
    STUDENT_FOLDER.is_match(&node.name)
        && node.children.iter().any(|child| time_of(child).is_some())
        && node.children.iter().all(is_submission)
}

fn time_of(folder: &Node) -> Option<SubmissionTime> {
    if folder.is_folder() {
        SubmissionTime::parse(&folder.name)
    } else {
        None
    }
}

/// Adds each submission in a student's `folder`. `problem` and `default_problem` are what the folder's
/// path says of the problem.
pub fn add_student<'a>(
    folder: &'a Node,
    problem: Option<usize>,
    default_problem: Option<usize>,
    grouping: &mut Grouping<'a>,
) {
    let Some(groups) = STUDENT_FOLDER.captures(&folder.name) else {
        return;
    };
    grouping.layouts.insert("Moodle's VPL");
    // A roster is likelier to have the login than Moodle's own number.
    let person = Person::with_id(
        &groups[1],
        groups.get(3).map_or(&groups[2], |login| login.as_str()),
    );
    for submission in &folder.children {
        let Some(time) = time_of(submission) else {
            continue;
        };
        let facts = StatedFacts {
            submitted_at: Some(time),
            ..StatedFacts::default()
        };
        let item = UploadItem::new(submission, "", problem).with_attempt_number(time.serial());
        grouping.add_folder(person.clone(), item.with_facts(facts), default_problem);
    }
}
