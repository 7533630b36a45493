//! What the name of a file or a folder says: input or answer, of which case, sample or not.

use crate::base::file_names::words_and_numbers;

const INPUT_WORDS: &[&str] = &["in", "inp", "input", "inputs", "입력"];
const ANSWER_WORDS: &[&str] = &[
    "out", "output", "outputs", "ans", "answer", "answers", "expected", "출력", "정답",
];
/// Some judges give answers these extensions, but other files have them too.
const DOUBTFUL_ANSWER_EXTENSIONS: &[&str] = &["a", "ok", "sol", "res", "exp"];
/// These say nothing of a file's role.
const NEUTRAL_EXTENSIONS: &[&str] = &["txt", "dat"];
const SAMPLE_WORDS: &[&str] = &["sample", "samples", "example", "examples", "dummy", "예제"];
const SECRET_WORDS: &[&str] = &["secret", "hidden", "private"];
/// Folders that hold a problem's cases, and whose name says nothing about the problem.
pub const CASE_FOLDERS: &[&str] = &[
    "test",
    "tests",
    "testcase",
    "testcases",
    "test_cases",
    "test-cases",
    "testdata",
    "cases",
    "data",
    "sample",
    "samples",
    "examples",
    "secret",
    "테스트",
    "예제",
];
/// A folder with one of these in its name is part of a problem, not a problem.
const GROUP_WORDS: &[&str] = &[
    "subtask", "sub", "st", "group", "batch", "set", "small", "large", "big", "hidden", "public",
    "private",
];
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Input,
    Answer,
}

/// What the path of a case's file says.
#[derive(Debug, PartialEq)]
pub struct CaseFileName {
    pub role: Role,
    /// The path without the words that tell the role.
    pub case: String,
    /// The path with `*` in place of the role's word, which distinguishes `1.in` from `in1.txt`.
    pub pattern: String,
    /// Other files have such names too, as `libm.a` and `Makefile` do.
    pub may_not_be_a_case: bool,
}

/// Whether `words` has `word`, in any letter case.
pub fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub fn role_of(word: &str) -> Option<Role> {
    if is_among(word, INPUT_WORDS) {
        Some(Role::Input)
    } else if is_among(word, ANSWER_WORDS) {
        Some(Role::Answer)
    } else {
        None
    }
}

/// Contestants are shown a sample, so a path with a word such as `secret` is never one.
pub fn is_sample(path: &str) -> bool {
    !is_secret(path) && words_and_numbers(path).any(|(_, word)| is_among(word, SAMPLE_WORDS))
}

pub fn is_secret(path: &str) -> bool {
    words_and_numbers(path).any(|(_, word)| is_among(word, SECRET_WORDS))
}

/// Whether a folder of this name holds only samples, as `sample_tests` and `a-samples` do. One called
/// `sample_mean` is a problem.
pub fn is_sample_folder(name: &str) -> bool {
    let words: Vec<&str> = words_and_numbers(name).map(|(_, word)| word).collect();
    let is_generic = |word: &&str| is_among(word, SAMPLE_WORDS) || is_group_folder(word);
    let ends_in_plural = words
        .last()
        .is_some_and(|word| is_among(word, &["samples", "examples"]));
    is_sample(name) && (ends_in_plural || words.iter().all(is_generic))
}

pub fn is_case_folder(name: &str) -> bool {
    is_among(name, CASE_FOLDERS)
}

/// Whether a folder of this name holds some of one problem's cases, as `tests`, `subtask2` and `3`
/// do.
pub fn is_group_folder(name: &str) -> bool {
    is_case_folder(name)
        || words_and_numbers(name).any(|(_, word)| is_among(word, GROUP_WORDS))
        || is_small_number(name)
}

/// A number of one or two digits is probably that of a case or a group. A longer one is likelier a
/// judge's problem number.
pub fn is_small_number(name: &str) -> bool {
    name.len() <= 2 && name.parse::<u8>().is_ok()
}

/// `None` unless the file may be an input or an answer. `path` is relative, with slashes.
pub fn parse(path: &str) -> Option<CaseFileName> {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    let mut folder_role: Option<Role> = None;
    let mut other_folders = String::new();
    for folder in folders.split('/').filter(|folder| !folder.is_empty()) {
        match role_of(folder) {
            Some(role) => folder_role = Some(role),
            None => other_folders.extend([folder, "/"]),
        }
    }
    let Split {
        before,
        role,
        after,
        may_not_be_a_case,
    } = split_at_role(file, folder_role)?;
    // `a_in_1` is the case `a_1`, with one separator and not two.
    let rest = if before.is_empty() || before.ends_with(SEPARATORS) {
        after.trim_start_matches(SEPARATORS)
    } else {
        after
    };
    let case = match format!("{before}{rest}").trim_end_matches(SEPARATORS) {
        "" => other_folders.trim_end_matches('/').to_owned(),
        name => format!("{other_folders}{name}"),
    };
    Some(CaseFileName {
        role,
        case,
        pattern: format!("{other_folders}{before}*{after}"),
        may_not_be_a_case,
    })
}

/// A file's name, less a neutral extension, on either side of the word that tells its role.
struct Split<'a> {
    before: &'a str,
    role: Role,
    after: &'a str,
    may_not_be_a_case: bool,
}

/// `folder_role` is the role that a folder such as `input/` gives to the files in it.
fn split_at_role(file: &str, folder_role: Option<Role>) -> Option<Split<'_>> {
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let is_neutral = is_among(extension, NEUTRAL_EXTENSIONS);
    let name = if is_neutral { stem } else { file };
    let doubtful = |before, role, after| Split {
        before,
        role,
        after,
        may_not_be_a_case: true,
    };

    // `in.cpp` and `out.png` are no cases, but `p.in.1a` is one.
    let has_case_extension = is_neutral
        || extension.is_empty()
        || role_of(extension).is_some()
        || extension.starts_with(|first: char| first.is_ascii_digit());
    if !has_case_extension {
        if folder_role.is_none() && is_among(extension, DOUBTFUL_ANSWER_EXTENSIONS) {
            return Some(doubtful(stem, Role::Answer, ""));
        }
        return None;
    }
    let with_roles = words_and_numbers(name)
        .filter_map(|(at, word)| Some((at..at + word.len(), role_of(word)?)));
    if let Some((word, role)) = with_roles.last() {
        let before = &name[..word.start];
        let after = &name[word.end..];
        // `in.txt`, `x.in` and `in3` are clear, but `fade-in-notes.txt` may be anything.
        let is_clear = folder_role.is_some()
            || after.is_empty() && (before.is_empty() || before.ends_with('.'))
            || name.contains(|character: char| character.is_ascii_digit());
        return Some(Split {
            before,
            role,
            after,
            may_not_be_a_case: !is_clear,
        });
    }
    if let Some(role) = folder_role {
        return Some(Split {
            before: name,
            role,
            after: "",
            may_not_be_a_case: false,
        });
    }
    match stem {
        "I" | "i" if !is_neutral => Some(doubtful("", Role::Input, extension)),
        "O" | "o" if !is_neutral => Some(doubtful("", Role::Answer, extension)),
        _ if is_neutral || extension.is_empty() => Some(doubtful(stem, Role::Input, "")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Role::*;

    #[test]
    fn a_path_gives_the_role_and_the_case() {
        // The path; the role, the case, and whether other files have such names too.
        for (path, expected) in [
            ("a/1.in", Some((Input, "a/1", false))),
            ("a_out_1.txt", Some((Answer, "a_1", false))),
            ("output/07.txt", Some((Answer, "07", false))),
            ("x/input.txt", Some((Input, "x", false))),
            ("p.in.1a", Some((Input, "p.1a", false))),
            ("fade-in-notes.txt", Some((Input, "fade-notes", true))),
            ("01.a", Some((Answer, "01", true))),
            ("O.3", Some((Answer, "3", true))),
            ("Makefile", Some((Input, "Makefile", true))),
            ("in.cpp", None),
            ("input/01.a", None),
        ] {
            let name = parse(path);
            let found = name
                .as_ref()
                .map(|name| (name.role, name.case.as_str(), name.may_not_be_a_case));
            assert_eq!(found, expected, "{path}");
        }
    }
}
