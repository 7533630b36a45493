//! Runs the steps of intake in order.

use super::model::{Attempt, Contestant, Intake, Request};
use super::names::{self, folded};
use super::notes::add_list_note;
use super::pattern::Pattern;
use super::people::{self, IdentifiedWork};
use super::problem_index::ProblemIndex;
use super::programs::{self, PersonalWork};
use super::tree::Node;
use super::upload::Grouping;
use super::{doubts, drivers, layout, reassemble, roster, scan};
use crate::base::error::Result;
use crate::base::file_names::natural_order;
use crate::base::interrupt;

/// Finds every attempt in the request's sources. A file that cannot be matched to a person and a
/// problem is listed in the result, and is no error.
pub fn collect(request: &Request<'_>) -> Result<Intake> {
    let problems = ProblemIndex::new(request.problems);
    let pattern = request.pattern.map(Pattern::parse).transpose()?;
    let mut notes: Vec<String> = Vec::new();
    let roster = match request.roster {
        Some(path) => Some(roster::read(path, request.decoder, &mut notes)?),
        None => None,
    };
    let scanned = scan::read_trees(request)?;

    let grouping = group_by_person(&scanned.roots, pattern.as_ref(), &problems, request);
    if !grouping.layouts.is_empty() {
        let layouts = Vec::from_iter(grouping.layouts).join("; ");
        notes.insert(0, format!("layout: {layouts}"));
    }

    let mut unmatched = grouping.unmatched;
    let mut work: Vec<PersonalWork> = Vec::new();
    for upload in grouping.uploads {
        interrupt::check()?;
        let reassembled = reassemble::copy_if_linked(&upload, request)?;
        let upload = match &reassembled {
            Some(copies) => copies.substitute_into(upload),
            None => upload,
        };
        let found = programs::find(upload, &problems, request);
        unmatched.extend_from_slice(&found.unused_files);
        work.push(found);
        if let Some(copies) = reassembled {
            scanned.pins.add(copies.entry)?;
        }
    }
    unmatched.sort_by(|a, b| natural_order(&a.path, &b.path));
    // The members of a group share their files.
    unmatched.dedup_by(|a, b| a.path == b.path);
    let programs = work.iter().flat_map(|work| &work.programs);
    let converted: Vec<String> = programs
        .filter(|program| program.is_converted)
        .map(|program| {
            format!(
                "{} as .{}",
                program.display_path,
                program.path.extension().unwrap_or_default().display()
            )
        })
        .collect();
    add_list_note(&mut notes, "read as source code", &converted);

    let entries = roster.as_ref().map(|roster| &roster.entries[..]);
    let mut warnings = grouping.warnings;
    let mut identified = people::identify(work, entries, &mut notes, &mut warnings);
    let attempts = ordered_attempts(&mut identified, &problems, &mut notes);
    let contestants: Vec<Contestant> = identified.into_iter().map(|work| work.contestant).collect();
    note_assumed_problem(&attempts, &contestants, &problems, &mut notes);
    let without_driver: Vec<String> = drivers::attempts_without_driver(&attempts, request);
    add_list_note(
        &mut warnings,
        "judged as whole programs, since the problem's include/ has nothing for their language",
        &without_driver,
    );
    let mut intake = Intake {
        contestants,
        attempts,
        unmatched,
        notes,
        warnings,
        roster: roster.map(|roster| roster.table),
        contest: grouping.contest,
        pins: scanned.pins,
    };
    intake.warnings.extend(doubts::warnings(&intake));
    Ok(intake)
}

/// Groups the files beneath `roots` by the user's pattern, or else by each root's own layout.
fn group_by_person<'a>(
    roots: &'a [Node],
    pattern: Option<&Pattern>,
    problems: &ProblemIndex,
    request: &Request<'_>,
) -> Grouping<'a> {
    let mut grouping = Grouping::default();
    let are_several = roots.len() > 1;
    for root in roots {
        match pattern {
            Some(pattern) => pattern.group(root, problems, &mut grouping),
            None => layout::group(root, are_several, problems, request.decoder, &mut grouping),
        }
    }
    grouping
}

/// Everyone's programs by contestant, then problem, then oldest first. A note says where only the
/// files' times, which copying can change, decided that order.
fn ordered_attempts(
    identified: &mut [IdentifiedWork],
    problems: &ProblemIndex,
    notes: &mut Vec<String>,
) -> Vec<Attempt> {
    let mut attempts: Vec<Attempt> = Vec::new();
    let mut ordered_by_time: Vec<String> = Vec::new();
    for (contestant, work) in identified.iter_mut().enumerate() {
        work.programs.sort_by_key(|program| program.problem);
        for versions in work.programs.chunk_by_mut(|a, b| a.problem == b.problem) {
            programs::sort_oldest_first(versions);
            if !programs::is_ordered_by_number(versions) {
                let problem = problems.id(versions[0].problem);
                ordered_by_time.push(format!("{} ({problem})", work.contestant.name));
            }
        }
        attempts.extend(work.programs.drain(..).map(|program| Attempt {
            contestant,
            problem: program.problem,
            path: program.path,
            display_path: program.display_path,
            home: program.home,
            facts: program.facts,
        }));
    }
    let heading = "several files taken as one person's attempts, in the order of their times";
    add_list_note(notes, heading, &ordered_by_time);
    attempts
}

/// With a single problem every program is taken for it. This notes those whose names suggest that
/// they were written for something else.
fn note_assumed_problem(
    attempts: &[Attempt],
    contestants: &[Contestant],
    problems: &ProblemIndex,
    notes: &mut Vec<String>,
) {
    let Some(problem) = problems.only() else {
        return;
    };
    let mut doubtful: Vec<String> = Vec::new();
    for attempt in attempts {
        let stem = attempt.path.file_stem().unwrap_or_default();
        let stem = stem.to_string_lossy();
        let author = &contestants[attempt.contestant].name;
        let is_explained = names::is_generic(&stem)
            || folded(&stem).contains(&folded(author))
            || problems.has_name_within(&attempt.display_path);
        if !is_explained {
            doubtful.push(attempt.display_path.clone());
        }
    }
    let id = problems.id(problem);
    let heading = format!("taken for {id}, the only problem, though the name does not say so");
    add_list_note(notes, &heading, &doubtful);
}
