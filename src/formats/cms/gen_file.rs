//! `gen/GEN`, which lists a task's cases and subtasks.

use crate::formats::list_limits;

/// Where one case's input comes from.
#[derive(Debug, PartialEq)]
pub enum Origin {
    /// The generator's arguments.
    Generated(Vec<String>),
    /// A file's path from the task's folder.
    Copied(String),
}

/// The cases between two `#ST:` lines. Those before the first have no points.
#[derive(Debug, Default, PartialEq)]
pub struct Section {
    pub points: Option<f64>,
    pub cases: Vec<Origin>,
}

/// The sections that have cases. The error is a cause that names the line.
pub fn parse(text: &str) -> Result<Vec<Section>, String> {
    let mut sections: Vec<Section> = Vec::new();
    let mut current = Section::default();
    let mut earlier_cases: usize = 0;
    for (number, line) in (1..).zip(text.lines()) {
        let (command, comment) = line.split_once('#').unwrap_or((line, ""));
        let comment = comment.trim();
        if !command.trim().is_empty() {
            current.cases.push(Origin::Generated(
                command.split_whitespace().map(str::to_owned).collect(),
            ));
        } else if let Some(path) = comment.strip_prefix("COPY:") {
            current.cases.push(Origin::Copied(path.trim().to_owned()));
        } else if let Some(points) = comment.strip_prefix("ST:") {
            let points = points
                .trim()
                .parse::<u32>()
                .map_err(|_| format!("line {number}: a subtask's points must be a whole number"))?;
            earlier_cases += current.cases.len();
            sections.push(std::mem::take(&mut current));
            current.points = Some(points.into());
        }
        list_limits::check_cases(earlier_cases + current.cases.len())
            .and(list_limits::check_groups(sections.len()))
            .map_err(|cause| format!("line {number}: {cause}"))?;
    }
    sections.push(current);
    if let Some(points) = sections.iter().find_map(|section| {
        section
            .points
            .filter(|&points| points > 0.0 && section.cases.is_empty())
    }) {
        return Err(format!("the subtask of `#ST: {points}` has no case"));
    }
    sections.retain(|section| !section.cases.is_empty());
    Ok(sections)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_and_copies_are_cases() {
        let sections =
            parse("# n seed\n\n#ST: 0\n# COPY: a.txt\n#ST: 100\n5  1 # small\n").unwrap();
        let generated = Origin::Generated(vec!["5".into(), "1".into()]);
        assert_eq!(
            sections,
            [
                Section {
                    points: Some(0.0),
                    cases: vec![Origin::Copied("a.txt".into())]
                },
                Section {
                    points: Some(100.0),
                    cases: vec![generated]
                }
            ]
        );
        assert!(parse("1\n#ST: many").unwrap_err().starts_with("line 2"));
    }

    #[test]
    fn too_many_cases_or_subtasks_are_refused_at_the_first_line_past_the_limit() {
        for (lines, most, refusal) in [
            (
                "1\n",
                100_000,
                "line 100001: a package may have at most 100000 cases",
            ),
            (
                "#ST: 1\n1\n",
                1000,
                "line 2001: a package may have at most 1000 groups",
            ),
        ] {
            assert!(parse(&lines.repeat(most)).is_ok());
            assert_eq!(parse(&lines.repeat(most + 9)).unwrap_err(), refusal);
        }
    }
}
