//! A value in a YAML file, and its conversion to text, a number, a switch or a list of words.

use crate::base::error::{Error, Result};
use crate::base::text::{CURLY_QUOTES, clipped};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

/// The most characters of a user's key or value that a message quotes.
pub(super) const LONGEST_QUOTE: usize = 100;
/// The most characters of a cause, which may quote a value in full.
const LONGEST_CAUSE: usize = 400;
/// What a word processor makes of a hyphen.
const LONG_DASHES: [char; 4] = ['‑', '–', '—', '−'];
/// It gives both readings, since `1,000 ms` and `1,5 s` are both written.
pub(super) const COMMA_HELP: &str =
    "a number has no comma: write 1.5 for one and a half, and 1000 for a thousand";

/// A value, with the place where it was written.
#[derive(Clone, Debug)]
pub struct Node {
    pub(super) content: Content,
    /// Whether plain YAML would read it as null. `Null` and `NULL` are text here all the same,
    /// since they are likelier to be a name, and so is every null among the words of a list.
    pub(super) is_null: bool,
    pub(super) place: Place,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// A key with nothing, `~` or `null` after it.
    Empty,
    /// Any other scalar, as written but without its quotes.
    Text(String),
    List(Vec<Node>),
    /// A key that is left out, as in a `generators.yaml` case without a name, is the empty string.
    Mapping(BTreeMap<String, Node>),
}

/// Where a value was written.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub file: Arc<Path>,
    /// The keys that lead to it, such as `limits.memory`. An item of a list has those of the list.
    pub key: Arc<str>,
    pub line: u64,
}

impl Node {
    pub fn content(&self) -> &Content {
        &self.content
    }

    pub fn file(&self) -> &Path {
        &self.place.file
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.content, Content::Empty)
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        match &self.content {
            Content::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_mapping(&self) -> Option<&BTreeMap<String, Node>> {
        match &self.content {
            Content::Mapping(entries) => Some(entries),
            _ => None,
        }
    }

    /// The items of a list. Any other value counts as a list of itself.
    pub fn one_or_many(&self) -> &[Node] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    /// A mapping's keys and values, sorted by key. Any other value has none.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        let entries = self.as_mapping().into_iter().flatten();
        entries.map(|(key, value)| (key.as_str(), value))
    }

    /// The value of `key` in a mapping, even an empty one.
    pub fn entry(&self, key: &str) -> Option<&Node> {
        self.as_mapping()?.get(key)
    }

    /// The value of `key` in a mapping, unless it is empty.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).filter(|value| !value.is_empty())
    }

    pub fn string(&self) -> Result<String> {
        match self.as_text() {
            Some(text) => Ok(text.to_owned()),
            None => Err(self
                .mismatch("must be one piece of text")
                .help("write the text, in quotes if it holds a colon or a bracket")),
        }
    }

    /// The text as `parse` reads it, with the cause that `parse` gives for refusing it.
    pub fn parsed<T>(
        &self,
        parse: impl FnOnce(&str) -> std::result::Result<T, String>,
    ) -> Result<T> {
        parse(self.string()?.trim()).map_err(|cause| self.with_typing_help(self.error(cause)))
    }

    /// The value as a finite number, in any of YAML's notations.
    pub fn as_number(&self) -> Option<f64> {
        self.scalar().filter(|number: &f64| number.is_finite())
    }

    pub fn number(&self) -> Result<f64> {
        self.as_number()
            .ok_or_else(|| self.with_typing_help(self.mismatch("must be a number")))
    }

    /// A number that is not negative.
    pub fn points(&self) -> Result<f64> {
        match self.as_number() {
            Some(points) if points >= 0.0 => Ok(points),
            _ => Err(self.with_typing_help(self.mismatch("must be a number of points"))),
        }
    }

    pub fn whole_number(&self) -> Result<u32> {
        self.scalar()
            .ok_or_else(|| self.mismatch("must be a whole number"))
    }

    /// The value as `true` or `false`, which YAML also spells `yes`, `off` and so on.
    pub fn as_switch(&self) -> Option<bool> {
        self.scalar()
    }

    pub fn switch(&self) -> Result<bool> {
        self.as_switch()
            .ok_or_else(|| self.mismatch("must be true or false"))
    }

    fn scalar<T: DeserializeOwned>(&self) -> Option<T> {
        serde_saphyr::from_str(self.as_text()?).ok()
    }

    /// The words of a text, or of every text in a list. A mapping becomes one word, in JSON, which
    /// the caller will not know and can quote.
    pub fn words(&self) -> Vec<String> {
        match &self.content {
            Content::Empty => Vec::new(),
            Content::Text(text) => text.split_whitespace().map(str::to_owned).collect(),
            Content::List(items) => items.iter().flat_map(Node::words).collect(),
            Content::Mapping(entries) if entries.is_empty() => Vec::new(),
            Content::Mapping(_) => vec![self.to_json().to_string()],
        }
    }

    /// Like [`Node::words`], but refuses anything other than a text or a list of texts.
    pub fn plain_words(&self) -> Result<Vec<String>> {
        self.arguments()?;
        Ok(self.words())
    }

    /// A program's arguments: the words of a text, or the items of a list, which may hold spaces.
    pub fn arguments(&self) -> Result<Vec<String>> {
        let refusal = |what: &str| {
            self.located(format!("`{}` takes words, not {what}", self.place.key))
                .help(
                    "write a list such as [a, b], with quotes around a word that holds a colon or \
                     a bracket",
                )
        };
        match &self.content {
            Content::Mapping(entries) if !entries.is_empty() => Err(refusal("a mapping")),
            Content::List(items) => items
                .iter()
                .map(|item| match item.as_text() {
                    Some(text) => Ok(text.to_owned()),
                    None => Err(refusal(&format!("{} in a list", item.description()))),
                })
                .collect(),
            _ => Ok(self.words()),
        }
    }

    /// The value with every scalar as a JSON string.
    pub fn to_json(&self) -> Value {
        match &self.content {
            Content::Empty => Value::Null,
            Content::Text(text) => text.as_str().into(),
            Content::List(items) => items.iter().map(Node::to_json).collect(),
            Content::Mapping(_) => self
                .entries()
                .map(|(key, value)| (key, value.to_json()))
                .collect(),
        }
    }

    /// An error of the form `KEY: CAUSE (line N)`.
    pub fn error(&self, cause: impl Display) -> Error {
        self.located(format!("{}: {cause}", self.place.key))
    }

    /// An error of the form `KEY is VALUE, but RULE (line N)`. A rule reads like `must be a
    /// number`.
    pub fn mismatch(&self, rule: impl Display) -> Error {
        let key = &self.place.key;
        self.located(format!("`{key}` is {}, but {rule}", self.description()))
    }

    /// An error of the form `CAUSE (line N)`, for a cause that names the key itself.
    pub fn located(&self, cause: impl Display) -> Error {
        let cause = clipped(&cause.to_string(), LONGEST_CAUSE);
        // A comma between curly quotes splits the value, whose rest is then taken for a key.
        let remark = if self.starts_with_curly_quote() || self.place.key.ends_with(CURLY_QUOTES) {
            "; curly quotation marks do not quote, so type straight ones"
        } else {
            ""
        };
        Error::in_file(
            self.file(),
            format!("{cause} (line {}){remark}", self.place.line),
        )
        .help("correct that value")
    }

    /// `refusal` of this value as a number, a time or the like, with the likely cause as its next step.
    fn with_typing_help(&self, refusal: Error) -> Error {
        let text = self.as_text().unwrap_or_default();
        let is_digit = |character: char| character.is_ascii_digit();
        let has_comma_in_number = text.split_once(',').is_some_and(|(before, after)| {
            before.ends_with(is_digit) && after.starts_with(is_digit)
        });
        if text.contains(LONG_DASHES) {
            refusal.help("type a plain hyphen for each long dash")
        } else if has_comma_in_number {
            refusal.help(COMMA_HELP)
        } else {
            refusal
        }
    }

    pub fn starts_with_curly_quote(&self) -> bool {
        self.as_text()
            .is_some_and(|text| text.starts_with(CURLY_QUOTES))
    }

    /// The error for a value whose key is none of the `known` ones.
    pub(super) fn unknown_key(&self, key: &str, known: &[&str]) -> Error {
        let key = clipped(key, LONGEST_QUOTE);
        self.located(format!("unknown field `{key}`"))
            .help(format!("use one of {}", known.join(", ")))
    }

    fn description(&self) -> String {
        match &self.content {
            Content::Empty => "empty".to_owned(),
            Content::Text(text) if text.is_empty() => "empty".to_owned(),
            Content::Text(text) => format!("`{}`", clipped(text.trim_end(), LONGEST_QUOTE)),
            Content::List(_) => "a list".to_owned(),
            Content::Mapping(_) => "a mapping".to_owned(),
        }
    }
}
