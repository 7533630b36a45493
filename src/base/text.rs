//! Makes text safe and short enough to show.

use std::fmt::Write;

/// One line that cannot act on a terminal: control characters and invalid bytes become escapes.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                '\t' => write!(shown, "\\t"),
                '\r' => write!(shown, "\\r"),
                '\n' => write!(shown, "\\n"),
                '\0'..'\x20' | '\x7f' => write!(shown, "\\x{:02x}", character as u32),
                // Controls, direction overrides and characters without width.
                '\u{80}'..='\u{a0}'
                | '\u{200b}'..='\u{200f}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2060}'..='\u{2069}'
                | '\u{feff}'
                // These two are no characters, and XML forbids them.
 | '\u{fffe}' | '\u{ffff}' => {
                    write!(shown, "\\u{{{:x}}}", character as u32)
                }
                _ => write!(shown, "{character}"),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// Several lines made [`printable`], with tabs as spaces.
pub fn printable_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines()
        .map(|line| printable(line.replace('\t', "    ")))
}

/// At most `most` characters, the last being `…` if any were cut.
pub fn clipped(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    text.chars()
        .take(most.saturating_sub(1))
        .chain(['…'])
        .collect()
}

/// `text` on one line, with single spaces between its words and none at either end.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<&str>>().join(" ")
}

/// The end of `text`, of about `length` bytes. It begins with a whole character.
pub fn last_bytes(text: &str, length: usize) -> &str {
    &text[text.floor_char_boundary(text.len().saturating_sub(length))..]
}

/// Names one of `count` things and counts the others: `a.in`, or `a.in and 3 more`.
pub fn first_and_more(first: &str, count: usize) -> String {
    match count {
        ..=1 => first.to_owned(),
        _ => format!("{first} and {} more", count - 1),
    }
}

/// A word as it must be typed in a shell.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| printable(word), |quoted| quoted.into_owned())
}

/// The text with the password of any database URL in it replaced.
pub fn without_passwords(text: &str) -> String {
    const IN_USER_INFO: &str = r"(postgres(?:ql)?:/+[^:\s]*:)[^\n]*(@)";
    const IN_QUERY: &str = r"(postgres(?:ql)?:\S*password=)[^&\s]*()";
    let mut text = text.to_owned();
    // Most texts hold no URL, and need not pay for compiling the patterns.
    if text.contains("postgres") {
        for pattern in [IN_USER_INFO, IN_QUERY]
            .into_iter()
            .flat_map(regex_lite::Regex::new)
        {
            text = pattern.replace_all(&text, "$1…$2").into_owned();
        }
    }
    text
}

/// What a word processor makes of a straight quotation mark.
pub const CURLY_QUOTES: [char; 4] = ['“', '”', '‘', '’'];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_is_shown_is_allowed_in_xml() {
        let every_character: String = ('\0'..=char::MAX).collect();
        let is_allowed = |shown| matches!(shown, ' '..='\u{fffd}' | '\u{10000}'..);
        assert!(printable(every_character).chars().all(is_allowed));
    }

    #[test]
    fn nothing_shown_can_drive_a_terminal() {
        assert_eq!(printable(b"5\xc0\0\x1b[2J\r"), r"5\xc0\x00\x1b[2J\r");
        assert_eq!(printable("한\u{9b}\u{202e}"), r"한\u{9b}\u{202e}");
    }
}
