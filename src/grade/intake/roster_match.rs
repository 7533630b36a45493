//! Matches the people found in the downloads with the entries of the roster.

use super::names::folded;
use super::notes::add_list_note;
use super::person::Person;
use super::programs::PersonalWork;
use super::roster_columns::RosterEntry;
use std::collections::{HashMap, HashSet};

/// A run of fewer digits within a name is not tried as a student number.
const MIN_ID_DIGITS: usize = 4;

/// Gives `people` the roster's names and ids where the match is certain, notes the others, and adds
/// those on the roster who handed in nothing.
pub fn apply(
    people: &mut Vec<PersonalWork>,
    roster: &[RosterEntry],
    notes: &mut Vec<String>,
    warnings: &mut Vec<String>,
) {
    let index = RosterIndex::new(roster);
    add_list_note(
        warnings,
        "the download and the roster disagree on whose number this is, so check these marks",
        &contradictions(people, roster, &index),
    );
    let joined = join_same_entry(people, &index);
    add_list_note(
        warnings,
        "taken for one person, since they fit the same row of the roster",
        &joined,
    );
    let matches: Vec<&[usize]> = people
        .iter()
        .map(|work| index.entries_for(&work.person))
        .collect();
    let mut counts = vec![MatchCount::default(); roster.len()];
    for entries in &matches {
        for &entry in *entries {
            counts[entry].possible += 1;
        }
        if let [only] = **entries {
            counts[only].sole += 1;
        }
    }

    let mut unlisted: Vec<String> = Vec::new();
    let mut ambiguous: Vec<String> = Vec::new();
    for (PersonalWork { person, .. }, entries) in people.iter_mut().zip(matches) {
        match *entries {
            [] => unlisted.push(person.name.clone()),
            [entry] if counts[entry].is_assigned() => {
                let own_name = std::mem::replace(&mut person.name, roster[entry].name.clone());
                person.replaced_names.push(own_name);
                person.replaced_names.extend(person.id.clone());
                person.id = roster[entry].id.clone().or(person.id.take());
                person.roster_entry = Some(entry);
            }
            _ => ambiguous.push(person.name.clone()),
        }
    }
    ambiguous.dedup();
    add_list_note(notes, "not on the roster", &unlisted);
    let heading = "given no id, since the name does not single out one row of the roster";
    add_list_note(notes, heading, &ambiguous);

    for (position, (entry, count)) in roster.iter().zip(&counts).enumerate() {
        let same_name = index.entries_named(&entry.name).iter();
        let unassigned = same_name.filter(|&&other| !counts[other].is_assigned());
        // Two Kims who cannot be told apart still account for two entries called Kim.
        let is_accounted_for = count.possible > 0 && count.possible >= unassigned.count();
        if !count.is_assigned() && !is_accounted_for {
            let mut person = Person::named(&entry.name);
            person.id = entry.id.clone();
            person.roster_entry = Some(position);
            people.push(PersonalWork::nothing_from(person));
        }
    }
}

/// As in `kimmin (99) is taken for Kim, Min`, for each person whose name and number point different ways.
fn contradictions(
    people: &[PersonalWork],
    roster: &[RosterEntry],
    index: &RosterIndex,
) -> Vec<String> {
    let entries_with_id = |person: &Person| index.entries_with_id(person.id.as_deref()?);
    // Otherwise the download's ids are of another kind than the roster's, and prove nothing.
    let are_ids_listed = people
        .iter()
        .any(|work| entries_with_id(&work.person).is_some());
    let mut found: Vec<String> = Vec::new();
    for PersonalWork { person, .. } in people {
        let &[entry] = index.entries_for(person) else {
            continue;
        };
        let has_other_id = are_ids_listed
            && person.id.is_some()
            && entries_with_id(person).is_none_or(|entries| !entries.contains(&entry));
        let numbers = person
            .participant_number
            .as_deref()
            .zip(roster[entry].participant_number());
        let named = index.entries_named(&person.name);
        let has_other_number = numbers.is_some_and(|(own, listed)| {
            own != listed || !(named.is_empty() || named.contains(&entry))
        });
        if has_other_id || has_other_number {
            let number = person.disambiguator().unwrap_or_default();
            found.push(format!(
                "{} ({number}) is taken for {}",
                person.name, roster[entry].name
            ));
        }
    }
    found
}

/// Joins those who fit the same single entry and are not shown to be several, such as a course system's
/// `leeann_12` and the folder `alee` that came by mail. Returns each join in words.
fn join_same_entry(people: &mut Vec<PersonalWork>, index: &RosterIndex) -> Vec<String> {
    let mut first_with_entry: HashMap<usize, usize> = HashMap::new();
    let mut joined: Vec<String> = Vec::new();
    for work in std::mem::take(people) {
        if let &[entry] = index.entries_for(&work.person) {
            let first = *first_with_entry.entry(entry).or_insert(people.len());
            if let Some(earlier) = people.get_mut(first)
                && may_be_one(&earlier.person, &work.person)
            {
                joined.push(format!("{} and {}", earlier.person.name, work.person.name));
                let person = &mut earlier.person;
                person.replaced_names.push(work.person.name);
                person.id = person.id.take().or(work.person.id);
                person.participant_number = person
                    .participant_number
                    .take()
                    .or(work.person.participant_number);
                earlier.programs.extend(work.programs);
                earlier.unused_files.extend(work.unused_files);
                continue;
            }
        }
        people.push(work);
    }
    joined
}

/// Whether two who fit the same roster entry may be one person. They are two if each has an id or a
/// participant number, or if neither has and they are namesakes, who were kept apart before.
fn may_be_one(one: &Person, other: &Person) -> bool {
    let has_number = |person: &Person| person.id.is_some() || person.participant_number.is_some();
    match (has_number(one), has_number(other)) {
        (true, true) => false,
        (false, false) => folded(&one.name) != folded(&other.name),
        _ => true,
    }
}

/// How many people match one entry of the roster.
#[derive(Clone, Copy, Default)]
struct MatchCount {
    /// Those who may be this entry.
    possible: usize,
    /// Those of them who match no other entry.
    sole: usize,
}

impl MatchCount {
    /// Whether the entry is given to someone, which takes exactly one person who can be no other.
    fn is_assigned(self) -> bool {
        self.sole == 1
    }
}

/// The positions of a roster's entries, by each id and each spelling of a name.
#[derive(Default)]
struct RosterIndex {
    by_id: HashMap<String, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
}

impl RosterIndex {
    fn new(roster: &[RosterEntry]) -> Self {
        let mut index = Self::default();
        for (position, entry) in roster.iter().enumerate() {
            let add = |table: &mut HashMap<String, Vec<usize>>, keys: HashSet<String>| {
                for key in keys.into_iter().filter(|key| !key.is_empty()) {
                    table.entry(key).or_default().push(position);
                }
            };
            let ids = entry.identifiers.iter().map(|id| normalised_id(id));
            add(&mut index.by_id, ids.collect());
            let spellings = entry.spellings.iter();
            let names = spellings.flat_map(|name| [folded(name), with_words_sorted(name)]);
            add(&mut index.by_name, names.collect());
        }
        index
    }

    /// The entries that `person` may be, by the most reliable clue that finds any.
    fn entries_for(&self, person: &Person) -> &[usize] {
        let with_id = |id: &str| self.entries_with_id(id);
        // Moodle's grading worksheet writes the number as `Participant 12`.
        let with_participant_number = |number: &str| with_id(&format!("participant {number}"));
        // As in `20231234_김민준`.
        let mut numbers_in_name = person
            .name
            .split(|character: char| !character.is_ascii_digit())
            .filter(|digits| digits.len() >= MIN_ID_DIGITS);

        let with_name = self.by_name.get(&folded(&person.name));
        let with_name = with_name.or_else(|| self.by_name.get(&with_words_sorted(&person.name)));
        // A course system's own number for one person may be the student number of another.
        let fits_name = |entries: &&Vec<usize>| {
            with_name.is_none_or(|named| entries.iter().any(|entry| named.contains(entry)))
        };

        let entries = (person.id.as_deref().and_then(with_id).filter(fits_name))
            .or_else(|| with_participant_number(person.participant_number.as_ref()?))
            .or_else(|| with_id(&person.name))
            .or(with_name)
            .or_else(|| numbers_in_name.find_map(with_id));
        entries.map_or(&[], Vec::as_slice)
    }

    /// An e-mail address also stands for the login before its `@`.
    fn entries_with_id(&self, id: &str) -> Option<&Vec<usize>> {
        let by_login = || self.by_id.get(&normalised_id(id.split_once('@')?.0));
        self.by_id.get(&normalised_id(id)).or_else(by_login)
    }

    fn entries_named(&self, name: &str) -> &[usize] {
        self.by_name.get(&folded(name)).map_or(&[], Vec::as_slice)
    }
}

/// An id or login in lower case and without leading zeroes, which spreadsheets drop.
fn normalised_id(id: &str) -> String {
    id.trim_start_matches('0').to_lowercase()
}

/// A key under which `Kim, Min` and `min_kim` are equal.
fn with_words_sorted(name: &str) -> String {
    let mut words: Vec<String> = name.split([' ', ',', '_', '.']).map(folded).collect();
    words.sort();
    words.concat()
}
