//! Walks `data/sample` and `data/secret` for the cases, and for the groups that they fall into.

use super::case_reader::CaseReader;
use super::case_settings::CaseSettings;
use super::layout::LEGACY_GROUP_FILE;
use super::legacy_groups::{self, LegacyScoring};
use super::problem_yaml::{ProblemYaml, Version};
use super::{keys, scored_groups, validator_tests};
use crate::base::encoding::Decoder;
use crate::base::error::Result;
use crate::base::yaml::{self, Node};
use crate::formats::errors::{first_few, irregular_case_file};
use crate::formats::folder::{Entry, entries};
use crate::formats::naming;
use crate::problem::{CasePoints, CheckerScore, Group, PASS_FAIL_SCORE, Problem};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// What a folder hands down to its cases and subfolders.
#[derive(Clone, Default)]
struct Inherited {
    settings: CaseSettings,
    /// It stays at its default under the rules of 2025-09, where no scoring key is inherited.
    legacy_scoring: LegacyScoring,
    /// The index of the innermost group; `None` outside `data/`.
    group: Option<usize>,
}

/// The walk, which adds the cases and groups to the problem as it meets them.
struct Walk<'a> {
    problem: &'a mut Problem,
    reader: CaseReader,
    /// Under the legacy rules, what becomes of a score that the output validator gives.
    legacy_checker_score: CheckerScore,
    /// The answers that no case uses, by their paths from `data/`.
    unpaired_answers: Vec<String>,
}

/// The problem must have its output validator.
pub fn load(problem: &mut Problem, metadata: &ProblemYaml) -> Result<()> {
    let data = problem.root.join("data");
    let has_legacy_rules = match metadata.version {
        Version::Legacy => true,
        Version::Draft => has_legacy_keys(&data, &problem.decoder)?,
        Version::Current => false,
    };
    let scoring_keys = if has_legacy_rules {
        keys::LEGACY_GROUP
    } else {
        keys::SCORED_GROUP
    };
    problem.plan.scoring.groups.clear();
    problem.plan.scoring.has_verdict_rules = has_legacy_rules;
    let mut walk = Walk {
        reader: CaseReader::new(problem, &metadata.validator_flags, scoring_keys),
        legacy_checker_score: legacy_checker_score(problem, metadata),
        unpaired_answers: Vec::new(),
        problem,
    };
    let root = walk.enter(&data, "", &Inherited::default())?;
    for name in ["sample", "secret"] {
        walk.visit(&data.join(name), name, &root)?;
    }
    let Walk {
        mut reader,
        unpaired_answers,
        ..
    } = walk;

    if has_legacy_rules {
        legacy_groups::complete(&mut problem.plan, &root.legacy_scoring);
    } else {
        scored_groups::complete(&mut problem.plan, &data)?;
    }
    if !problem.scoring().is_scored {
        problem.plan.scoring.groups[0].max_score = PASS_FAIL_SCORE;
    }
    if let Some(last) = problem.cases().last() {
        problem.default_comparison = last.rules.comparison;
    }
    problem.case_feedback = std::mem::take(&mut reader.feedback);
    validator_tests::load(problem, &mut reader, &root.settings)?;

    problem.notes.extend(reader.notes());
    let misplaced = validator_tests::misplaced_inputs(&data)?;
    if !misplaced.is_empty() {
        problem.notes.push(format!(
            "never run, as cases belong in data/sample and data/secret: {}",
            first_few(&misplaced)
        ));
    }
    if !unpaired_answers.is_empty() {
        problem.notes.push(format!(
            "left out, as a package pairs NAME.in with NAME.ans: {}",
            first_few(&unpaired_answers)
        ));
    }
    Ok(())
}

/// A draft may follow either version's rules for groups, and only its keys tell which.
fn has_legacy_keys(data: &Path, decoder: &Decoder) -> Result<bool> {
    let secret = data.join("secret");
    let groups = entries(&secret)?.into_iter().map(|entry| entry.path);
    for folder in [data.to_owned(), secret].into_iter().chain(groups) {
        let path = folder.join(LEGACY_GROUP_FILE);
        if path.exists() {
            let file = yaml::read(&path, decoder)?;
            if keys::LEGACY_GROUP
                .iter()
                .any(|key| file.entry(key).is_some())
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn legacy_checker_score(problem: &Problem, metadata: &ProblemYaml) -> CheckerScore {
    // A draft has no word for a validator that scores, so any validator of a scored problem may.
    let may_score = metadata.version == Version::Draft
        && metadata.kind.is_scored
        && problem.plan.jury.decides_verdicts();
    if metadata.kind.validator_scores {
        CheckerScore::Required
    } else if may_score {
        CheckerScore::Optional
    } else {
        CheckerScore::Forbidden
    }
}

impl Walk<'_> {
    fn has_legacy_rules(&self) -> bool {
        self.problem.scoring().has_verdict_rules
    }

    /// Reads a folder's settings, and adds a group if the folder is one. `name` is its path from
    /// `data/`.
    fn enter(&mut self, folder: &Path, name: &str, outer: &Inherited) -> Result<Inherited> {
        let file: Option<Node> = self.reader.group_file(folder, name)?;
        let mut inherited = outer.clone();
        if let Some(file) = &file {
            inherited.settings = outer.settings.overridden_by(file)?;
        }
        let blank = Group::new(name, outer.group, 0.0);
        let group = if self.has_legacy_rules() {
            if let Some(file) = &file {
                inherited.legacy_scoring = outer.legacy_scoring.overridden_by(file)?;
            }
            Some(inherited.legacy_scoring.group(blank)?)
        } else {
            scored_groups::group(blank, folder, file.as_ref(), self.problem.scoring())?
        };
        if let Some(group) = group {
            let groups = &mut self.problem.plan.scoring.groups;
            inherited.group = Some(groups.len());
            groups.push(group);
        }
        Ok(inherited)
    }

    /// Adds the cases in a folder and beneath it.
    fn visit(&mut self, folder: &Path, name: &str, outer: &Inherited) -> Result<()> {
        let inherited = self.enter(folder, name, outer)?;
        let entries = entries_in_judging_order(folder)?;
        let paths: HashMap<&str, &PathBuf> = entries
            .iter()
            .map(|entry| (entry.name.as_str(), &entry.path))
            .collect();
        let find = |stem: &str, extension: &str| {
            let path = paths.get(format!("{stem}.{extension}").as_str())?;
            Some(path.to_path_buf())
        };
        for Entry { name: file, path } in &entries {
            match file.rsplit_once('.') {
                Some((stem, "in")) => {
                    let case_name = format!("{name}/{stem}");
                    let beside = |extension: &str| find(stem, extension);
                    let mut case =
                        self.reader
                            .case(case_name, path, &inherited.settings, beside)?;
                    case.is_sample = name.starts_with("sample");
                    case.group = inherited.group.unwrap_or_default();
                    if self.has_legacy_rules() {
                        case.rules.points = CasePoints {
                            full: inherited.legacy_scoring.accept_score,
                            checker_score: self.legacy_checker_score,
                        };
                    }
                    self.problem.plan.cases.push(case);
                }
                Some((stem, "ans" | "out")) => {
                    let is_paired = find(stem, "in").is_some() && find(stem, "ans").is_some();
                    if !is_paired {
                        self.unpaired_answers.push(format!("{name}/{file}"));
                    }
                }
                Some((_, "files")) => {}
                _ if path.is_dir() => self.visit(path, &format!("{name}/{file}"), &inherited)?,
                _ => {}
            }
        }
        Ok(())
    }
}

/// The format orders cases and subfolders by the bytes of their names. The extensions of the cases'
/// files come back in lower case.
fn entries_in_judging_order(folder: &Path) -> Result<Vec<Entry>> {
    let mut entries = entries(folder)?;
    for Entry { name, path } in &mut entries {
        if let Some(dot) = name.rfind('.')
            && naming::is_among(&name[dot..], &[".in", ".ans", ".out"])
        {
            name[dot..].make_ascii_lowercase();
            if !path.is_file() {
                return Err(irregular_case_file(path));
            }
        }
    }
    entries.sort_by(|left, right| {
        let left = left.name.trim_end_matches(".in");
        left.cmp(right.name.trim_end_matches(".in"))
    });
    Ok(entries)
}
