//! Turns the text of a YAML file into a tree of nodes.

use super::node::{COMMA_HELP, Content, LONGEST_QUOTE, Node, Place};
use super::syntax_error;
use crate::base::error::{Error, Result};
use crate::base::text::clipped;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, NonFiniteFloatPolicy, Options, Spanned};
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

/// The mapping that `text` holds; an empty text holds an empty one. Errors name `file`.
pub fn parse(text: &str, file: &Path) -> Result<Node> {
    // The parser's offsets start after a byte-order mark.
    let text = text.trim_start_matches('\u{feff}');
    let mut options = Options::default();
    options.non_finite_float_policy = NonFiniteFloatPolicy::PassThrough;
    options.with_snippet = false;
    let document: Option<Spanned<Parsed>> = serde_saphyr::from_str_with_options(text, options)
        .map_err(|cause| syntax_error::describe(&cause, text, file))?;
    let place = Place {
        file: file.into(),
        key: "".into(),
        line: 1,
    };
    match document {
        None => Ok(Node {
            content: Content::Mapping(BTreeMap::new()),
            is_null: false,
            place,
        }),
        Some(document) if matches!(document.value, Parsed::Mapping(_)) => {
            if let Some(rest) = rest_of_split_number(&document.value, text) {
                let written = clipped(written_at(rest, text), LONGEST_QUOTE);
                let line = rest.line();
                let cause = format!(
                    "`{written}` stands alone after a comma, as if it were a key (line {line})"
                );
                return Err(Error::in_file(file, cause).help(COMMA_HELP));
            }
            Ok(to_node(document, place, text))
        }
        Some(_) => {
            Err(Error::in_file(file, "expected a mapping").help("write lines such as `key: value`"))
        }
    }
}

/// A value as the parser hands it over, with aliases and merges resolved.
enum Parsed {
    Null,
    /// A scalar that the parser took for a number or a truth value. Its text is not handed over.
    Converted,
    Text(String),
    List(Vec<Spanned<Parsed>>),
    Mapping(Vec<(Spanned<Option<String>>, Spanned<Parsed>)>),
}

/// The place of the `5` in a mapping such as `{score: 7,5}`. The comma ends the value there, and
/// YAML takes the rest of the number for a key, so that the score would silently be 7.
fn rest_of_split_number(parsed: &Parsed, source: &str) -> Option<Location> {
    let search = |inner: &Spanned<Parsed>| rest_of_split_number(&inner.value, source);
    let entries = match parsed {
        Parsed::Mapping(entries) => entries,
        Parsed::List(items) => return items.iter().find_map(search),
        _ => return None,
    };
    let is_digit = |character: char| character.is_ascii_digit();
    for ((_, number), (key, value)) in entries.iter().zip(entries.iter().skip(1)) {
        let key_start = key.defined.span().byte_offset().unwrap_or_default() as usize;
        if let (Parsed::Converted, Parsed::Null) = (&number.value, &value.value)
            && let Some((before, after)) = source.split_at_checked(key_start)
            && let Some(before_comma) = before.strip_suffix(',')
            && before_comma.ends_with(is_digit)
            && after.starts_with(is_digit)
        {
            return Some(key.defined);
        }
    }
    entries.iter().find_map(|(_, value)| search(value))
}

/// Adds the places, and takes the text of converted scalars back from `source`.
fn to_node(parsed: Spanned<Parsed>, place: Place, source: &str) -> Node {
    let is_null = matches!(parsed.value, Parsed::Null);
    let content = match parsed.value {
        Parsed::Null => match written_at(parsed.defined, source) {
            name @ ("Null" | "NULL") => Content::Text(name.to_owned()),
            _ => Content::Empty,
        },
        Parsed::Converted => Content::Text(written_at(parsed.defined, source).to_owned()),
        Parsed::Text(text) => Content::Text(text),
        Parsed::List(items) => {
            let items = items.into_iter().map(|item| to_item(item, &place, source));
            Content::List(items.collect())
        }
        Parsed::Mapping(entries) => {
            let mut mapping: BTreeMap<String, Node> = BTreeMap::new();
            for (key, value) in entries {
                let name = key.value.unwrap_or_default();
                let keys = match &*place.key {
                    "" => name.clone(),
                    outer => format!("{outer}.{name}"),
                };
                let place = Place {
                    file: place.file.clone(),
                    key: clipped(&keys, LONGEST_QUOTE).into(),
                    line: key.defined.line(),
                };
                mapping.insert(name, to_node(value, place, source));
            }
            Content::Mapping(mapping)
        }
    };
    Node {
        content,
        is_null,
        place,
    }
}

/// Like [`to_node`] for an item of a list. Among a program's arguments, `null` is a word like any
/// other.
fn to_item(parsed: Spanned<Parsed>, list: &Place, source: &str) -> Node {
    let written = written_at(parsed.defined, source);
    let place = Place {
        line: parsed.referenced.line(),
        ..list.clone()
    };
    let mut item = to_node(parsed, place, source);
    if item.is_empty() {
        // The location of an item that was left out may cover the punctuation around it.
        let word = if matches!(written, "~" | "null") {
            written
        } else {
            ""
        };
        item.content = Content::Text(word.to_owned());
    }
    item
}

/// The scalar at `location`. A converted one has quotes only after a tag, as in `!!int "1"`.
fn written_at(location: Location, source: &str) -> &str {
    let span = location.span();
    let start = span.byte_offset().unwrap_or_default() as usize;
    let length = span.byte_len().unwrap_or_default() as usize;
    let written = source.get(start..start + length).unwrap_or_default();
    written.trim_matches(['"', '\''])
}

impl<'de> Deserialize<'de> for Parsed {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> std::result::Result<Self, D::Error> {
        parser.deserialize_any(ParsedVisitor)
    }
}

struct ParsedVisitor;

macro_rules! visit_converted {
    ($($method:ident: $kind:ty),+) => {
        $(fn $method<E>(self, _: $kind) -> std::result::Result<Parsed, E> {
            Ok(Parsed::Converted)
        })+
    };
}

impl<'de> Visitor<'de> for ParsedVisitor {
    type Value = Parsed;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a list or a mapping")
    }

    visit_converted!(visit_bool: bool, visit_f64: f64);
    visit_converted!(visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);

    fn visit_str<E>(self, text: &str) -> std::result::Result<Parsed, E> {
        Ok(Parsed::Text(text.to_owned()))
    }

    fn visit_unit<E>(self) -> std::result::Result<Parsed, E> {
        Ok(Parsed::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> std::result::Result<Parsed, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Parsed::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Parsed, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(Parsed::Mapping(entries))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn parsed(text: &str) -> Node {
        parse(text, Path::new("f.yaml")).unwrap()
    }

    #[test]
    fn scalars_keep_their_text() {
        let words: Vec<&str> = "é n Y 010 1.10 1e999 .inf 0x1F 1_000 null ~ 123456789012345678901"
            .split(' ')
            .collect();
        assert_eq!(
            parsed(&format!("a: [{}]", words.join(", "))).to_json(),
            json!({ "a": words })
        );
        let text = "no: &x {01: off}\nb:\nc: {<<: *x, d: ~, e: NULL, f: [], g: 'null'}";
        assert_eq!(
            parsed(text).to_json(),
            json!({
                "no": { "01": "off" },
                "b": null,
                "c": { "01": "off", "d": null, "e": "NULL", "f": [], "g": "null" },
            })
        );
        assert_eq!(
            parsed("\u{feff}a: &n 1.50 # é\nb: [*n, !!int '7', !!str 8]\nc:\n- \n- x").to_json(),
            json!({ "a": "1.50", "b": ["1.50", "7", "8"], "c": ["", "x"] })
        );
    }

    #[test]
    fn only_a_number_that_a_comma_splits_in_braces_is_refused() {
        for text in [
            "{a: 7,5}",
            "é: [{b: x, time: 1,5s, c: 2}]",
            "a:\n  b: {c: 1,000 ms}",
        ] {
            let error = parse(text, Path::new("f.yaml")).unwrap_err();
            assert!(error.to_string().contains("stands alone"), "{text}");
        }
        for text in [
            "a: 7,5",
            "a: 1\n2d:",
            "a: [7,5]",
            "a: {1,2}",
            "{a: 1,2: 3}",
            "{a: 1, 2}",
            "{a: n = 1,2}",
        ] {
            parsed(text);
        }
    }

    #[test]
    fn a_file_holds_a_mapping_or_nothing() {
        assert_eq!(parsed("# nothing").to_json(), json!({}));
        assert!(parse("[1]", Path::new("f.yaml")).is_err());
    }

    #[test]
    fn an_error_names_the_file_the_key_the_value_and_the_line() {
        let document = parsed("name: x\nlimits:\n  memory: 256MB\n  args:\n  - a\n  - [b]\n");
        let limits = document.get("limits").unwrap();
        let memory = limits.get("memory").unwrap();
        let args = limits.get("args").unwrap();
        for (error, message) in [
            (
                memory.number().unwrap_err(),
                "f.yaml: `limits.memory` is `256MB`, but must be a number (line 3)",
            ),
            (
                limits.switch().unwrap_err(),
                "f.yaml: `limits` is a mapping, but must be true or false (line 2)",
            ),
            (
                args.arguments().unwrap_err(),
                "f.yaml: `limits.args` takes words, not a list in a list (line 4)",
            ),
            (
                args.one_or_many()[1].error("too short"),
                "f.yaml: limits.args: too short (line 6)",
            ),
        ] {
            assert_eq!(error.to_string(), message);
        }
    }
}
