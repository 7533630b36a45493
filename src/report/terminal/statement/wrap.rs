//! Wraps a statement's styled text into lines, by the columns that it takes on a terminal.

use crate::base::text::printable;
use crate::report::terminal::style::paint;
use anstyle::Style;
use unicode_width::UnicodeWidthChar;

/// It is shown as a space, but does not separate words.
pub const NO_BREAK_SPACE: char = '\u{a0}';

/// Printable characters, with a line feed wherever a line must end.
#[derive(Default)]
pub struct StyledText(Vec<StyledChar>);

#[derive(Clone, Copy)]
struct StyledChar {
    character: char,
    style: Style,
}

/// One line of wrapped text.
#[derive(Default)]
pub struct Line {
    /// With colour codes, and without a line feed.
    pub text: String,
    /// How many columns of a terminal it takes.
    pub width: usize,
}

/// The lines of a text that has one style throughout.
pub fn wrapped(text: &str, style: Style, max_width: usize) -> Vec<String> {
    let mut styled = StyledText::default();
    styled.push(text, style);
    let lines = styled.wrap(max_width);
    lines.into_iter().map(|line| line.text).collect()
}

impl StyledText {
    /// Appends `text`, made printable. Its line feeds and tabs count as spaces.
    pub fn push(&mut self, text: &str, style: Style) {
        // `printable` would escape a no-break space.
        for (index, part) in text.split(NO_BREAK_SPACE).enumerate() {
            if index > 0 {
                self.push_char(NO_BREAK_SPACE, style);
            }
            for character in printable(part.replace(['\n', '\t'], " ")).chars() {
                self.push_char(character, style);
            }
        }
    }

    /// Forces a line break. Several in a row make no empty line.
    pub fn end_line(&mut self) {
        self.push_char('\n', Style::new());
    }

    /// Lines end between words, and inside a word only if it is longer than a line.
    pub fn wrap(&self, max_width: usize) -> Vec<Line> {
        let mut filler = LineFiller {
            max_width,
            ..LineFiller::default()
        };
        for forced_line in self.0.split(|styled| styled.character == '\n') {
            for word in forced_line.split(|styled| styled.character == ' ') {
                filler.push_word(word);
            }
            filler.end_line();
        }
        filler.finished
    }

    fn push_char(&mut self, character: char, style: Style) {
        self.0.push(StyledChar { character, style });
    }
}

/// Puts as many words on each line as fit.
#[derive(Default)]
struct LineFiller {
    max_width: usize,
    finished: Vec<Line>,
    current: Vec<StyledChar>,
    current_width: usize,
}

impl LineFiller {
    fn push_word(&mut self, word: &[StyledChar]) {
        let Some(first) = word.first() else { return };
        if self.current_width + 1 + width_of(word) > self.max_width {
            self.end_line();
        }
        if let Some(previous) = self.current.last() {
            // An underline runs between the words of a link, but not beyond its ends.
            let style = if previous.style == first.style {
                first.style
            } else {
                Style::new()
            };
            self.push_char(StyledChar {
                character: ' ',
                style,
            });
        }
        for &styled in word {
            self.push_char(styled);
        }
    }

    /// Starts a new line first if the character does not fit.
    fn push_char(&mut self, styled: StyledChar) {
        let width = width_of(&[styled]);
        if self.current_width > 0 && self.current_width + width > self.max_width {
            self.end_line();
        }
        self.current.push(styled);
        self.current_width += width;
    }

    fn end_line(&mut self) {
        if self.current.is_empty() {
            return;
        }
        self.finished.push(Line {
            text: painted(&self.current),
            width: self.current_width,
        });
        self.current.clear();
        self.current_width = 0;
    }
}

fn width_of(text: &[StyledChar]) -> usize {
    text.iter()
        .filter_map(|styled| styled.character.width())
        .sum()
}

/// The text with colour codes around each run of one style.
fn painted(text: &[StyledChar]) -> String {
    let mut painted = String::new();
    for run in text.chunk_by(|left, right| left.style == right.style) {
        let characters: String = run.iter().map(|styled| styled.character).collect();
        painted += &paint(run[0].style, characters.replace(NO_BREAK_SPACE, " "));
    }
    painted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_where_they_can() {
        let cases: [(&str, &[&str]); 6] = [
            ("aa  bb\ncc", &["aa bb", "cc"]),
            ("a bbbbbbb c", &["a", "bbbbb", "bb c"]),
            ("aa b\u{a0}c", &["aa", "b c"]),
            ("가나다 a", &["가나", "다 a"]),
            ("\x1b[2J", &["\\x1b[", "2J"]),
            ("  ", &[]),
        ];
        for (text, lines) in cases {
            assert_eq!(wrapped(text, Style::new(), 5), lines, "{text:?}");
        }
    }

    #[test]
    fn a_space_is_styled_only_between_words_of_one_style() {
        let underlined = Style::new().underline();
        let mut text = StyledText::default();
        text.push("a link ", underlined);
        text.push("ends", Style::new());
        let line = &text.wrap(80)[0];
        assert_eq!(line.text, paint(underlined, "a link") + " ends");
        assert_eq!(line.width, 11);
    }
}
