//! The commands that a report suggests, quoted as a person would type them.

use crate::base::text::printable;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

/// The command with these `arguments`, without `--json`, and with `--seed` if tribunal chose one.
pub fn replay_command(arguments: impl Iterator<Item = OsString>, new_seed: Option<u64>) -> String {
    let mut words = vec!["tribunal".to_owned()];
    let typed = arguments.filter(|word| word != "--json");
    words.extend(typed.map(as_typed));
    if let Some(seed) = new_seed {
        let end_of_options = words.iter().position(|word| word == "--");
        words.insert(
            end_of_options.unwrap_or(words.len()),
            format!("--seed {seed}"),
        );
    }
    words.join(" ")
}

/// `word` as it is typed in a shell, in one pair of quotes at most. A library's quoting splits a spec
/// at every `^`.
pub fn as_typed(word: impl AsRef<OsStr>) -> String {
    quoted(word.as_ref().as_bytes())
}

fn quoted(word: &[u8]) -> String {
    let text = printable(word);
    if text.as_bytes() != word {
        return with_escapes(word);
    }
    let is_plain =
        |character: char| character.is_alphanumeric() || "_-+=.,:/@%".contains(character);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text;
    }
    if let Some((option, value)) = text.split_once('=')
        && option.starts_with("--")
        && option.chars().all(is_plain)
    {
        return format!("{option}={}", quoted(value.as_bytes()));
    }
    if text.contains('\'') && !text.contains(['"', '$', '`', '\\', '!']) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// The shell's `$'…'` form, which keeps a word with line breaks or control characters on one line.
fn with_escapes(word: &[u8]) -> String {
    let escaped = word.iter().map(|&byte| match byte {
        b'"' => "\"".to_owned(),
        _ => byte.escape_ascii().to_string(),
    });
    format!("$'{}'", escaped.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_gets_the_quotes_that_a_person_would_give_it() {
        for (word, typed) in [
            ("풀이/a.cpp", "풀이/a.cpp"),
            ("-DN=5", "-DN=5"),
            ("", "''"),
            ("N; where 1 <= N <= 10^5", "'N; where 1 <= N <= 10^5'"),
            ("--spec=N; N = 1", "--spec='N; N = 1'"),
            ("s in 'ab'", "\"s in 'ab'\""),
            ("echo '$1'", r"'echo '\''$1'\'''"),
            ("N\nit's \"\x1b\\", r#"$'N\nit\'s "\x1b\\'"#),
        ] {
            assert_eq!(quoted(word.as_bytes()), typed);
        }
    }

    #[test]
    fn a_new_seed_is_added_among_the_options() {
        let replay = |line: &str, seed| replay_command(line.split(' ').map(OsString::from), seed);
        assert_eq!(
            replay("stress a.c --json", Some(7)),
            "tribunal stress a.c --seed 7"
        );
        assert_eq!(
            replay("stress -- -a.c", Some(7)),
            "tribunal stress --seed 7 -- -a.c"
        );
        assert_eq!(
            replay("stress --seed 3 a.c", None),
            "tribunal stress --seed 3 a.c"
        );
    }
}
