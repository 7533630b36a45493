//! Lists the people or files that a note, a warning or an error applies to.

use crate::base::text::first_and_more;

/// How many names are shown after a heading, and how many in the middle of a sentence.
const MOST_AFTER_HEADING: usize = 20;
const MOST_IN_SENTENCE: usize = 12;

/// Adds the note `heading: a, b and 3 more`, unless there are no `names`.
pub fn add_list_note(notes: &mut Vec<String>, heading: &str, names: &[String]) {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    if let Some(list) = list_of(&names, MOST_AFTER_HEADING) {
        notes.push(format!("{heading}: {list}"));
    }
}

/// As in `kim, lee and 3 more`. `None` if there are no `names`.
pub fn listed(names: Vec<&str>) -> Option<String> {
    list_of(&names, MOST_IN_SENTENCE)
}

fn list_of(names: &[&str], most_shown: usize) -> Option<String> {
    if names.is_empty() {
        return None;
    }
    let (shown, rest) = names.split_at(names.len().min(most_shown));
    // The shown names together take the place of the first thing.
    Some(first_and_more(&shown.join(", "), 1 + rest.len()))
}
