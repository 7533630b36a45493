//! Reads the input's lines from prose: "The first line contains n. Each of the next n lines ...".

use super::layout::{Item, Line, Range, Repeat, place_of, placed_items};
use super::noun_phrases::count_text;
use super::prose_head::{EACH, Head, LINE_NOUNS, ORDINALS, VERBS};
use super::prose_items::ItemReader;
use super::sections::Section;
use super::sentences::Sentence;
use super::tokens::Token;
use super::variables::{MAX_VARIABLES, Variables};

const TEST_NOUNS: &str = "test tests testcases test-cases cases testcase scenarios datasets";
/// The most repeats within one another.
const MAX_DEPTH: usize = 3;
/// Only this much of the story is searched for the forms of a line.
const MAX_STORY_SENTENCES: usize = 100;

/// Lays out the lines that `sentences` describe, and rewrites those sentences for `facts`.
pub fn read_lines(sentences: &mut [Sentence], variables: &mut Variables) -> Vec<Line> {
    let mut builder = Builder::default();
    for index in 0..sentences.len() {
        if sentences[index].section != Section::Input || variables.all.len() > MAX_VARIABLES {
            continue;
        }
        let next = sentences
            .get(index + 1)
            .filter(|next| next.section == Section::Input);
        let mut reader = ItemReader {
            tokens: &sentences[index].tokens,
            next_tokens: next.map_or(&[], |next| &next.tokens),
            sentence: index,
            variables,
        };
        if let Some(rewritten) = builder.read_sentence(&mut reader) {
            sentences[index].tokens = rewritten;
            sentences[index].declares_line = true;
        }
        builder.notice_tests(&sentences[index]);
    }
    // "In the format that is described above" leaves the forms to the story.
    if builder.announced.is_some() {
        let story = sentences
            .iter()
            .enumerate()
            .take_while(|(_, sentence)| sentence.section != Section::Input);
        for (index, sentence) in story.take(MAX_STORY_SENTENCES) {
            builder.add_forms(&mut ItemReader {
                tokens: &sentence.tokens,
                next_tokens: &[],
                sentence: index,
                variables,
            });
        }
    }
    builder.fill_announced_rows(variables);
    builder.finish()
}

#[derive(Default)]
struct Builder {
    top_level: Vec<Line>,
    /// The repeats that later lines go into, outermost first.
    open: Vec<Repeat>,
    /// The count of lines that a sentence has announced without their content, and that sentence.
    announced: Option<(String, usize)>,
}

impl Builder {
    fn current(&mut self) -> &mut Vec<Line> {
        self.open
            .last_mut()
            .map_or(&mut self.top_level, |repeat| &mut repeat.body)
    }

    /// Adds the line that the sentence describes, if it describes one, and gives its new tokens.
    fn read_sentence(&mut self, reader: &mut ItemReader<'_>) -> Option<Vec<Token>> {
        if self.add_forms(reader) {
            return Some(reader.tokens.to_vec());
        }
        let (head, phrase) = Head::of(reader);
        let continues_rows = self.announced.is_some() && head.may_continue_rows();
        let is_first = self.current().is_empty();
        let goes_on = head.has("then after follow follows following")
            && phrase
                .as_ref()
                .is_some_and(|phrase| phrase.is_new(&reader.finder()));
        let places_content =
            head.row_count.is_some() || continues_rows || goes_on || head.picks_one_line(is_first);
        if !places_content {
            self.notice_announcement(reader);
            return None;
        }

        let has_new_names = !reader.finder().new_names(reader.tokens).is_empty();
        let is_restated = head.has(EACH)
            && !head.has(ORDINALS)
            && head.row_count.is_none()
            && !continues_rows
            && !is_first
            && !has_new_names;
        let (items, mut rewritten) = match phrase {
            Some(phrase) if !is_restated => reader.read_phrases(phrase),
            _ if (has_new_names && head.has(VERBS))
                || (head.is_single_line() && self.announced.is_none()) =>
            {
                let items = if has_new_names {
                    reader.read_bare_names()
                } else {
                    reader.read_unnamed()
                };
                let rewritten = [&reader.subject_tokens(&items), reader.tokens].concat();
                (items, rewritten)
            }
            _ => (Vec::new(), reader.tokens.to_vec()),
        };
        if let Some((position, _)) = head.row_count
            && let Some(place) = rewritten
                .iter()
                .position(|token| *token == reader.tokens[position])
        {
            rewritten.remove(place);
        }
        if !items.is_empty() {
            self.add_line(&head, items, continues_rows, reader.variables);
            return Some(rewritten);
        }
        let (_, count) = head.row_count.clone()?;
        // "Each test case consists of two lines" is followed by those lines.
        if count.parse::<u8>().is_err()
            || !head.has("consists consist described contains")
            || head.has("next following")
        {
            self.fill_announced_rows(reader.variables);
            self.announced = Some((count, reader.sentence));
        }
        Some(rewritten)
    }

    fn add_line(
        &mut self,
        head: &Head<'_>,
        items: Vec<Item>,
        continues_rows: bool,
        variables: &mut Variables,
    ) {
        let repeats_each = head.has(EACH)
            && head.has(LINE_NOUNS)
            && !head.has(TEST_NOUNS)
            && !head.has("first second third only single last");
        let count = match &head.row_count {
            Some((_, count)) => {
                self.announced.take_if(|(announced, _)| announced == count);
                Some(count.clone())
            }
            None if continues_rows => self.announced.take().map(|(count, _)| count),
            None if repeats_each => self.latest_count(),
            None => None,
        };
        if count.is_none() && head.is_first_line() {
            self.open_block();
        }
        self.fill_announced_rows(variables);
        self.push(count, items);
    }

    /// Adds the forms that the sentence shows to the announced lines. Tells whether it shows any.
    fn add_forms(&mut self, reader: &mut ItemReader<'_>) -> bool {
        let has_no_place = self.announced.is_none() && latest_forms(self.current()).is_none();
        if has_no_place || reader.variables.all.len() > MAX_VARIABLES {
            return false;
        }
        let forms = reader.read_forms();
        if forms.is_empty() {
            return false;
        }
        if let Some((count, _)) = self.announced.take() {
            self.push_line(Some(count), Line::Forms(Vec::new()));
        }
        if let Some(known) = latest_forms(self.current()) {
            for form in forms {
                if known.iter().all(|other| other[0] != form[0]) {
                    known.push(form);
                }
            }
        }
        true
    }

    /// Notes "Then q queries follow", which later sentences lay out.
    fn notice_announcement(&mut self, reader: &ItemReader<'_>) {
        let count = reader
            .tokens
            .iter()
            .find(|token| matches!(token, Token::Name(_) | Token::Expression(_)));
        if self.announced.is_none()
            && reader
                .tokens
                .iter()
                .any(|token| token.is_word("follow follows"))
            && let Some(count) =
                count.and_then(|count| count_text(count, reader.variables, reader.sentence))
            && !self.is_test_count(&count)
        {
            self.announced = Some((count, reader.sentence));
        }
    }

    fn is_test_count(&self, count: &str) -> bool {
        self.open
            .last()
            .is_some_and(|repeat| repeat.range.last == count && repeat.body.is_empty())
    }

    fn push(&mut self, count: Option<String>, items: Vec<Item>) {
        self.push_line(count, Line::Items(items));
    }

    fn push_line(&mut self, count: Option<String>, mut line: Line) {
        let length = match &line {
            Line::Items(items) if let Some(Item::List { range, .. }) = items.first() => {
                Some(range.last.clone())
            }
            _ => None,
        };
        let size = count.clone().or(length);
        if let Some(count) = count
            && !self.is_test_count(&count)
        {
            line = Line::Repeat(Repeat {
                range: Range::up_to(&count),
                body: vec![line],
                is_tests: false,
            });
        }
        // A line whose size is read in the latest repeat belongs to that repeat.
        match self.current().last_mut() {
            Some(Line::Repeat(repeat))
                if size.is_some_and(|size| place_of(&repeat.body, &size).is_some()) =>
            {
                repeat.body.push(line)
            }
            _ => self.current().push(line),
        }
    }

    /// Lines that were announced and never laid out hold one token each, as a grid's rows do.
    fn fill_announced_rows(&mut self, variables: &mut Variables) {
        if let Some((count, sentence)) = self.announced.take()
            && !self.is_test_count(&count)
        {
            let name = variables.declare("row", &[], sentence);
            self.push(Some(count), vec![Item::Value(name)]);
        }
    }

    /// The first variable of the latest line of single values, which most likely counts what follows.
    fn latest_count(&mut self) -> Option<String> {
        self.current().iter().rev().find_map(|line| match line {
            Line::Items(items) if let Some(Item::Value(name)) = items.first() => Some(name.clone()),
            _ => None,
        })
    }

    /// Opens a repeat, since a "first line" after other lines is the first of a block that repeats.
    fn open_block(&mut self) {
        // "The next 2m lines" may be m blocks of two lines.
        let announced = self.announced.take().map(|(count, _)| {
            count
                .trim_start_matches(|c: char| c.is_ascii_digit() || " *".contains(c))
                .to_owned()
        });
        if self.current().is_empty() || self.open.len() == MAX_DEPTH {
            return;
        }
        if let Some(count) = announced
            .filter(|count| !count.is_empty())
            .or_else(|| self.latest_count())
        {
            let is_tests = self.open.is_empty() && placed_items(&self.top_level).len() == 1;
            self.open.push(Repeat {
                range: Range::up_to(&count),
                body: Vec::new(),
                is_tests,
            });
        }
    }

    /// If the first line is said to count the tests, all later lines belong to each test.
    fn notice_tests(&mut self, sentence: &Sentence) {
        if let [Line::Items(items)] = &self.top_level[..]
            && let [Item::Value(count)] = &items[..]
            && self.open.is_empty()
            && sentence.has_word(TEST_NOUNS)
            && sentence.has_word("number amount count follow follows each")
        {
            self.open.push(Repeat {
                range: Range::up_to(count),
                body: Vec::new(),
                is_tests: true,
            });
        }
    }

    fn finish(mut self) -> Vec<Line> {
        while let Some(repeat) = self.open.pop() {
            if !repeat.body.is_empty() {
                self.current().push(Line::Repeat(repeat));
            }
        }
        self.top_level
    }
}

/// The forms of the last of `lines`, if it has several.
fn latest_forms(lines: &mut [Line]) -> Option<&mut Vec<Vec<Item>>> {
    match lines.last_mut()? {
        Line::Forms(forms) => Some(forms),
        Line::Repeat(repeat) => latest_forms(&mut repeat.body),
        Line::Items(_) => None,
    }
}
