//! `gen/GEN`, which lists a task's cases and subtasks.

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
            sections.push(std::mem::take(&mut current));
            current.points = Some(points.into());
        }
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
}
