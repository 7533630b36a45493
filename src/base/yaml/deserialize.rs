//! Fills a type that derives `Deserialize` from a node, with errors in the user's terms.
//!
//! The type says what it wants at each key, and the node checks that itself. Serde's own
//! complaints, which name Rust's types, thus never arise.

use super::node::{Content, Node};
use crate::base::error::{Error, Result};
use serde::de::value::{SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, MapAccess, Visitor};
use std::collections::btree_map;
use std::fmt::{self, Display};

/// The type may hold text, numbers, switches, options, lists, maps, structs and enums without
/// data. A struct refuses unknown keys.
pub fn deserialize<T: DeserializeOwned>(node: &Node) -> Result<T> {
    T::deserialize(Reader(node)).map_err(|failure| failure.at(node))
}

#[derive(Debug)]
enum Failure {
    /// It names its key and line.
    Located(Error),
    /// The cause that a type's own conversion gave, which does not know where the value stood.
    Unlocated(String),
}

type Outcome<T> = std::result::Result<T, Failure>;

impl Failure {
    fn at(self, node: &Node) -> Error {
        match self {
            Failure::Located(error) => error,
            Failure::Unlocated(cause) => node.error(cause),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Located(error)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Located(error) => error.fmt(f),
            Failure::Unlocated(cause) => cause.fmt(f),
        }
    }
}

impl std::error::Error for Failure {}

impl de::Error for Failure {
    fn custom<T: Display>(cause: T) -> Self {
        Failure::Unlocated(cause.to_string())
    }
}

/// A node as a source for serde.
struct Reader<'a>(&'a Node);

impl<'de> IntoDeserializer<'de, Failure> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        match self.0.content() {
            Content::Empty => visitor.visit_unit(),
            Content::Text(text) => visitor.visit_str(text),
            Content::List(items) => {
                visitor.visit_seq(SeqDeserializer::new(items.iter().map(Reader)))
            }
            Content::Mapping(entries) => visitor.visit_map(Entries {
                rest: entries.iter(),
                value: self.0,
            }),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_bool(self.0.switch()?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_f64(self.0.number()?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_string(self.0.string()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        if self.0.is_null {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        if self.0.as_list().is_none() {
            return Err(self.0.mismatch("must be a list such as [a, b]").into());
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        if self.0.as_mapping().is_none() {
            return Err(self.0.mismatch("must hold `key: value` pairs").into());
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        match self.0.entries().find(|(key, _)| !fields.contains(key)) {
            Some((key, value)) => Err(value.unknown_key(key, fields).into()),
            None => self.deserialize_map(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        match self.0.as_text() {
            Some(name) if variants.contains(&name) => {
                visitor.visit_enum(StrDeserializer::new(name))
            }
            _ => {
                let rule = format!("must be one of {}", variants.join(", "));
                Err(self.0.mismatch(rule).into())
            }
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 char str bytes byte_buf unit unit_struct newtype_struct
        tuple tuple_struct identifier ignored_any
    }
}

/// The entries of a mapping, as a source for serde.
struct Entries<'a> {
    rest: btree_map::Iter<'a, String, Node>,
    /// The value of the key that was read last.
    value: &'a Node,
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Failure;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Outcome<Option<K::Value>> {
        let Some((key, value)) = self.rest.next() else {
            return Ok(None);
        };
        self.value = value;
        seed.deserialize(StrDeserializer::new(key)).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Outcome<V::Value> {
        seed.deserialize(Reader(self.value))
            .map_err(|failure| failure.at(self.value).into())
    }
}
