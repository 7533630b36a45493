//! Every key of every settings file is on its page. The error for an unknown key lists them all.

use super::Page;
use crate::support::{Workspace, in_repository};
use regex_lite::Regex;

#[test]
fn every_key_of_every_settings_file_is_documented() {
    let user_file = ".config/tribunal/config.yaml";
    for (page, file, content) in [
        ("problems", "tribunal.yaml", "zzz: 1"),
        ("configuration", user_file, "zzz: 1"),
        ("configuration", user_file, "languages: {c: {zzz: 1}}"),
        ("assignment", "a.yaml", "zzz: 1"),
        ("assignment", "a.yaml", "problems: [{path: test, zzz: 1}]"),
        ("assignment", "a.yaml", "late: {per_day: 10%, zzz: 1}"),
        (
            "assignment",
            "a.yaml",
            "adjustments: [{contestant: a, score: 1, reason: b, zzz: 1}]",
        ),
    ] {
        let workspace = Workspace::with_case("1", "1");
        let command = if file == "a.yaml" {
            "grade a.yaml"
        } else {
            "test -c cat -p ."
        };
        let run = workspace.write(file, content).run(command);
        let list = Regex::new(r"help: use (?:one of )?(\w+(?:, \w+)*(?: and \w+)?)").unwrap();
        let listed =
            list.captures(&run.exits(2).stderr).expect(&run.stderr)[1].replace(" and", ",");
        let keys: Vec<&str> = listed.split(", ").collect();
        assert!(keys.len() >= 2, "{listed}");
        let spans = Page::read(in_repository(&format!("docs/{page}.md")).as_ref()).spans;
        let missing: Vec<&&str> = keys
            .iter()
            .filter(|key| !spans.iter().any(|span| span == *key))
            .collect();
        assert!(missing.is_empty(), "docs/{page}.md lacks {missing:?}");
    }
}
