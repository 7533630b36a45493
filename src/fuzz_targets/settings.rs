//! A damaged settings file, request or quantity is read or refused, and is never the judge's fault.

use crate::base::encoding::Decoder;
use crate::base::error::{Fault, Result};
use crate::base::fuzz::Mutator;
use crate::base::units::{parse_size, parse_time, show_time};
use crate::config::Config;
use crate::grade::assignment;
use crate::import;
use std::fs;
use std::path::Path;

const ASSIGNMENT: &str = r#"version: 1
submissions: [.]
problems: [{path: rookpath, weight: 2, scoring: cases, time_limit: 3}, pipemoves]
timezone: Asia/Seoul
start: 2026-03-01T09:00:00+09:00
deadline: 2026-03-01 23:59
late: {per_day: 10%, until: 3d}
extensions: {kim: 2026-03-03}
submitted: {lee: 2026-02-28 10:00}
similar_above: 0.7
adjustments:
  - {contestant: lee, problem: rookpath, score: 80, reason: "One index off"}
"#;
const CONFIGURATION: &str = r#"version: 1
cache_size: 2GiB
build_time_limit: 30s
machine_factor: 1.5
encoding: cp949
languages:
  cpp: {flags: "-O2 '-DA=1 2'", time_factor: 3, build_time_factor: 2, main: '(main)\(', error_exits: [1, SIGABRT]}
  perl: {extensions: [pl], tools: [perl], run: "{tool} {dir}/{main}", import_patterns: ['use (\w+)']}
"#;
const TASK: &str = r#"{"name": "A. Sum", "url": "https://example.org", "timeLimit": 1000, "memoryLimit": 256,
"input": {"type": "file", "fileName": "in.txt"}, "tests": [{"input": "1 2\n", "output": "3\n"}]}"#;
/// What the mutator inserts.
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "~", "[]", "{}", "null", "true", ".inf", ".nan", "&a ", "*a", "\n  ", "\n- ", "9999-12-31", "0000-01-01", "%", "d", "Z", "../",
];

pub fn assignments(mutator: &mut Mutator) -> bool {
    reads(mutator, ASSIGNMENT, |file| {
        assignment::read(file, &Decoder::default())
    })
}

pub fn configurations(mutator: &mut Mutator) -> bool {
    let is_users_own = mutator.random.percent(50);
    reads(mutator, CONFIGURATION, |file| {
        let file = Some(file.to_owned());
        let (user, folder) = if is_users_own {
            (file, None)
        } else {
            (None, file)
        };
        Config::from_files(user, folder, &Decoder::default())
    })
}

/// Whatever its title, a problem must be saved directly within the given folder.
pub fn requests(mutator: &mut Mutator) -> bool {
    let mutates_head = mutator.random.percent(30);
    let body = if mutates_head {
        TASK.into()
    } else {
        mutator.bytes(TASK.as_bytes(), WORDS)
    };
    let head = format!(
        "POST / HTTP/1.1\r\nHost: localhost:1\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    let head = if mutates_head {
        mutator.bytes(head.as_bytes(), WORDS)
    } else {
        head.into()
    };
    let Ok(Some(task)) = import::request::parse(&[head, body].concat()) else {
        return false;
    };
    let folder = tempfile::tempdir().unwrap();
    import::save(&task, folder.path())
        .inspect(|saved| assert_eq!(saved.folder.parent(), Some(folder.path())))
        .is_ok()
}

pub fn units(mutator: &mut Mutator) -> bool {
    let valid = mutator.pick(&["2", "1.5s", "500 ms", "3min", "512KiB", "1 GB"]);
    let text = mutator.text(valid, &["e", ".", "h", "k", "+"]);
    let time = parse_time(&text);
    if let Ok(time) = time {
        assert!(parse_time(&show_time(time)).is_ok());
    }
    let size = parse_size(&text);
    if let Ok(size) = size {
        assert!(parse_size(&size.to_string()).is_ok());
    }
    time.is_ok() || size.is_ok()
}

/// Whether `read` accepts a file with a mutation of `valid`.
fn reads<T>(mutator: &mut Mutator, valid: &str, read: impl FnOnce(&Path) -> Result<T>) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("settings.yaml");
    fs::write(&file, mutator.bytes(valid.as_bytes(), WORDS)).unwrap();
    read(&file)
        .inspect_err(|error| assert_eq!(error.fault, Fault::Input, "{error}"))
        .is_ok()
}
