//! Reads an assignment file. Every error names the line.

use super::model::{Adjustment, AssignedProblem, Assignment, LatePolicy, PersonalTime};
use crate::base::encoding::Decoder;
use crate::base::error::{Error, Result};
use crate::base::units::parse_time;
use crate::base::yaml::{self, Fields, Node};
use crate::formats::{is_bundled, read_overrides};
use crate::problem::Overrides;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use regex_lite::Regex;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

const HIGHEST_WEIGHT: f64 = 1e6;
const HOME_HELP: &str = "write your home folder out, since only a shell knows ~";
const BACKSLASH_HELP: &str =
    "write it without a backslash: put / between folders, and /mnt/c for C: under WSL";
const SECONDS_PER_DAY: f64 = 24.0 * 60.0 * 60.0;

/// A date, and perhaps the hour and minute, the second, and an offset from UTC.
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(\d{4}-\d\d-\d\d)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d))? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$")
        .expect("the pattern is valid")
});

/// Whether the user's argument is an assignment file, and not a submission.
pub fn is_assignment_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    (extension == "yaml" || extension == "yml") && !path.is_dir()
}

pub fn read(path: &Path, decoder: &Decoder) -> Result<Assignment> {
    let document = yaml::read_settings(path, decoder)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut fields = Fields::of(&document)?;
    yaml::check_version(&mut fields)?;
    let timezone = fields.parsed("timezone", parse_zone)?;
    let zone = timezone.clone().unwrap_or_else(TimeZone::system);
    let existing = |value: &Node| existing_path(value, folder);
    let all_existing = |value: &Node| value.one_or_many().iter().map(existing).collect();
    let last_moment = |value: &Node| value.parsed(|text| parse_moment(text, &zone, Rounding::Up));
    let first_moment =
        |value: &Node| value.parsed(|text| parse_moment(text, &zone, Rounding::Down));
    let problems = |value: &Node| {
        value
            .one_or_many()
            .iter()
            .map(|entry| read_problem(entry, folder))
            .collect()
    };
    let adjustments = |value: &Node| value.one_or_many().iter().map(read_adjustment).collect();
    let overrides = read_all_overrides(&mut fields, folder)?;
    let assignment = Assignment {
        file: Some(path.to_owned()),
        submissions: fields
            .read("submissions", all_existing)?
            .unwrap_or_default(),
        problems: fields.read("problems", problems)?.unwrap_or_default(),
        roster: fields.read("roster", existing)?,
        out: fields.read("out", |value| new_path(value, folder))?,
        pattern: fields.read("pattern", Node::string)?,
        encoding: overrides.encoding,
        overrides,
        attempt: fields.read("attempt", yaml::deserialize)?,
        scoring: fields.read("scoring", yaml::deserialize)?,
        ranking: fields.read("ranking", yaml::deserialize)?,
        reveal: fields.read("reveal", Node::switch)?.unwrap_or(false),
        hack: fields.read("hack", Node::switch)?.unwrap_or(false),
        hack_budget: fields.parsed("hack_budget", parse_time)?,
        similar_above: fields.parsed("similar_above", parse_fraction)?,
        starter: fields.read("starter", all_existing)?.unwrap_or_default(),
        upload_column: fields.read("upload_column", Node::string)?,
        timezone,
        start: fields.read("start", first_moment)?,
        deadline: fields.read("deadline", last_moment)?,
        late: fields.read("late", read_late_policy)?,
        extensions: personal_times(fields.get("extensions"), last_moment)?,
        submitted: personal_times(fields.get("submitted"), first_moment)?,
        adjustments: fields.read("adjustments", adjustments)?.unwrap_or_default(),
    };
    fields.refuse_unknown_keys()?;
    if assignment.deadline.is_none()
        && let Some(value) = document.get("late").or(document.get("extensions"))
    {
        return Err(value
            .error("it needs a `deadline`")
            .help("add one, as in `deadline: 2026-03-01 23:59`"));
    }
    let is_early = |extension: &&PersonalTime| Some(extension.time) < assignment.deadline;
    if let Some(early) = assignment.extensions.iter().find(is_early) {
        return Err(early
            .place
            .located("this extension ends before the deadline")
            .help("correct its date"));
    }
    Ok(assignment)
}

fn existing_path(value: &Node, folder: &Path) -> Result<PathBuf> {
    let typed = value.string()?;
    let path = joined(folder, &typed);
    if path.exists() {
        return Ok(path);
    }
    let help = if has_backslash(&typed) {
        BACKSLASH_HELP
    } else if typed.starts_with("~/") {
        HOME_HELP
    } else {
        "correct it; a path is relative to this file"
    };
    Err(value.error(format!("there is no `{typed}`")).help(help))
}

/// The path of a folder that need not exist yet.
fn new_path(value: &Node, folder: &Path) -> Result<PathBuf> {
    if value.starts_with_curly_quote() {
        return Err(value.error("the quotation marks would be part of the name"));
    }
    let typed = value.string()?;
    if typed.starts_with("~/") && !folder.join("~").is_dir() {
        return Err(value
            .error("this would make a folder called `~`")
            .help(HOME_HELP));
    }
    let path = joined(folder, &typed);
    if has_backslash(&typed) && !path.is_dir() {
        return Err(value
            .error(format!("this would make a folder called `{typed}`"))
            .help(BACKSLASH_HELP));
    }
    Ok(path)
}

/// Between double quotes, YAML reads a backslash and a letter as a control character.
fn has_backslash(typed: &str) -> bool {
    typed.contains('\\') || typed.contains(char::is_control)
}

/// `typed` within `folder`, without the detour of `results/../class`, since reports show the path.
fn joined(folder: &Path, typed: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for part in Path::new(typed).components() {
        // After a symbolic link, `..` does not lead back to where the link lies.
        let is_in_real_folder =
            || path.file_name().is_some() && path.is_dir() && !path.is_symlink();
        match part {
            Component::CurDir => {}
            Component::ParentDir if is_in_real_folder() => _ = path.pop(),
            _ => path.push(part),
        }
    }
    if path.as_os_str().is_empty() && !typed.is_empty() {
        PathBuf::from(".")
    } else {
        path
    }
}

/// A path, or a mapping with one.
fn read_problem(entry: &Node, folder: &Path) -> Result<AssignedProblem> {
    let locate = |value: &Node| -> Result<PathBuf> {
        let typed = value.string()?;
        let under_problems = folder.join("problems").join(&typed);
        match existing_path(value, folder) {
            Err(_) if under_problems.is_dir() => Ok(under_problems),
            Err(_) if is_bundled(&typed) => Ok(typed.into()),
            found => found,
        }
    };
    if entry.as_text().is_some() {
        return Ok(AssignedProblem {
            path: locate(entry)?,
            ..AssignedProblem::default()
        });
    }
    let mut fields = Fields::of(entry)?;
    let path = fields.read("path", locate)?;
    let weight = fields.parsed("weight", parse_weight)?;
    let scoring = fields.read("scoring", yaml::deserialize)?;
    let overrides = read_all_overrides(&mut fields, folder)?;
    fields.refuse_unknown_keys()?;
    let path = path.ok_or_else(|| missing_key(entry, "path"))?;
    Ok(AssignedProblem {
        path,
        weight,
        scoring,
        overrides,
    })
}

/// The keys that `tribunal.yaml` has too, and `judge_command`. They act as flags do.
fn read_all_overrides(fields: &mut Fields<'_>, folder: &Path) -> Result<Overrides> {
    let mut overrides = read_overrides(fields)?;
    overrides.judge_command = fields.read("judge_command", Node::string)?;
    for program in overrides
        .checker
        .iter_mut()
        .chain(&mut overrides.interactor)
    {
        let path = folder.join(&*program);
        if path.exists() {
            *program = path.to_string_lossy().into_owned();
        }
    }
    Ok(overrides)
}

fn read_late_policy(value: &Node) -> Result<LatePolicy> {
    let mut fields = Fields::of(value)?;
    let per_day = fields.parsed("per_day", parse_fraction)?.unwrap_or(0.0);
    let until = fields.parsed("until", parse_days)?;
    fields.refuse_unknown_keys()?;
    Ok(LatePolicy { per_day, until })
}

fn personal_times(
    value: Option<&Node>,
    read_time: impl Fn(&Node) -> Result<Timestamp>,
) -> Result<Vec<PersonalTime>> {
    let Some(value) = value else {
        return Ok(Vec::new());
    };
    if value.as_mapping().is_none() {
        return Err(value.mismatch("must hold `contestant: time` pairs"));
    }
    let personal = |(contestant, time): (&str, &Node)| {
        Ok(PersonalTime {
            contestant: contestant.to_owned(),
            time: read_time(time)?,
            place: time.clone(),
        })
    };
    value.entries().map(personal).collect()
}

fn read_adjustment(entry: &Node) -> Result<Adjustment> {
    let mut fields = Fields::of(entry)?;
    let contestant = fields.get("contestant").cloned();
    let problem = fields.get("problem").cloned();
    let score = fields.read("score", Node::points)?;
    let reason = fields.read("reason", Node::string)?;
    let help =
        "use contestant, problem, score and reason, with quotes around a reason that holds a comma";
    fields
        .refuse_unknown_keys()
        .map_err(|error| error.help(help))?;
    Ok(Adjustment {
        contestant: contestant.ok_or_else(|| missing_key(entry, "contestant"))?,
        problem,
        score: score.ok_or_else(|| missing_key(entry, "score"))?,
        reason: reason.unwrap_or_default(),
    })
}

fn missing_key(entry: &Node, key: &str) -> Error {
    entry
        .error(format!("this entry has no `{key}`"))
        .help("add it")
}

fn parse_zone(name: &str) -> std::result::Result<TimeZone, String> {
    TimeZone::get(name)
        .map_err(|_| format!("`{name}` is no time zone; write one such as Asia/Seoul or UTC"))
}

/// Which moment of a stated day or minute is meant.
#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    Down,
    /// A deadline of 23:59 lasts until midnight.
    Up,
}

fn parse_moment(
    text: &str,
    zone: &TimeZone,
    rounding: Rounding,
) -> std::result::Result<Timestamp, String> {
    let refusal = || format!("`{text}` is no time; write it as in 2026-03-01 23:59");
    let groups = TIME.captures(text).ok_or_else(refusal)?;
    let unstated = match rounding {
        Rounding::Down => ["00", "00", "00", "0"],
        Rounding::Up => ["23", "59", "59", "999999999"],
    };
    let part = |index: usize| {
        groups
            .get(index + 2)
            .map_or(unstated[index], |found| found.as_str())
    };
    let local = format!(
        "{}T{:0>2}:{}:{}.{}",
        &groups[1],
        part(0),
        part(1),
        part(2),
        unstated[3]
    );
    let moment = match groups.get(5) {
        Some(offset) => format!("{local}{}", offset.as_str()).parse::<Timestamp>(),
        None => local
            .parse::<DateTime>()
            .and_then(|time| zone.to_timestamp(time)),
    };
    moment.map_err(|_| refusal())
}

/// Reads `10%` or `0.1`.
pub fn parse_fraction(text: &str) -> std::result::Result<f64, String> {
    let fraction = match text.strip_suffix('%') {
        Some(percent) => percent.trim().parse::<f64>().map(|percent| percent / 100.0),
        None => text.parse::<f64>(),
    };
    let fraction = fraction
        .ok()
        .filter(|fraction| (0.0..=1.0).contains(fraction));
    fraction.ok_or_else(|| format!("`{text}` is no share; write one such as 10% or 0.1"))
}

pub fn parse_weight(text: &str) -> std::result::Result<f64, String> {
    let weight = text
        .parse::<f64>()
        .ok()
        .filter(|weight| (0.0..=HIGHEST_WEIGHT).contains(weight));
    weight.ok_or_else(|| format!("`{text}` is no factor; write one such as 2 or 0.5"))
}

/// Reads `3d`, `3 days` or `12h`.
fn parse_days(text: &str) -> std::result::Result<SignedDuration, String> {
    let (count, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let seconds_per_unit = match unit {
        "d" | "day" | "days" => Some(SECONDS_PER_DAY),
        "h" | "hour" | "hours" => Some(SECONDS_PER_DAY / 24.0),
        _ => None,
    };
    let count = count
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|count| *count >= 0.0);
    let time = count
        .zip(seconds_per_unit)
        .and_then(|(count, unit)| SignedDuration::try_from_secs_f64(count * unit).ok());
    time.ok_or_else(|| format!("`{text}` is no length of time; write one such as 3d or 12h"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_lasts_to_the_end_of_what_it_states() {
        let seoul = parse_zone("Asia/Seoul").unwrap();
        for (text, expected) in [
            ("2026-03-01 23:59", Some("2026-03-01T14:59:59.999999999Z")),
            ("2026-03-01", Some("2026-03-01T14:59:59.999999999Z")),
            ("2026-03-01T9:00:30", Some("2026-03-01T00:00:30.999999999Z")),
            (
                "2026-03-01 10:00 +01:00",
                Some("2026-03-01T09:00:59.999999999Z"),
            ),
            ("2026-02-30 10:00", None),
            ("2026-03-01 25:00", None),
            ("03/01/2026", None),
        ] {
            let moment = parse_moment(text, &seoul, Rounding::Up).ok();
            assert_eq!(moment, expected.map(|time| time.parse().unwrap()), "{text}");
        }
    }

    #[test]
    fn a_bare_ten_is_neither_a_share_nor_a_length_of_time() {
        assert_eq!(parse_fraction("10 %"), Ok(0.1));
        assert_eq!(parse_days("1.5d"), Ok(SignedDuration::from_hours(36)));
        assert!(
            parse_fraction("10").is_err()
                && parse_days("10").is_err()
                && parse_days("1e999d").is_err()
        );
    }
}
