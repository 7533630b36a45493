//! How many cases and groups a package's settings may list. A few bytes of settings can list any
//! number, and each takes memory before any file is opened.

const MOST_CASES: usize = 100_000;
/// Ordering the groups by their dependencies takes more than quadratic time.
const MOST_GROUPS: usize = 1000;

/// The error is a cause, which the caller places in its file.
pub fn check_cases(count: usize) -> Result<(), String> {
    check(count, MOST_CASES, "cases")
}

pub fn check_groups(count: usize) -> Result<(), String> {
    check(count, MOST_GROUPS, "groups")
}

fn check(count: usize, most: usize, things: &str) -> Result<(), String> {
    if count > most {
        return Err(format!("a package may have at most {most} {things}"));
    }
    Ok(())
}
