//! Fills a struct from a mapping, key by key, and finds the keys that no field has asked for.

use super::node::Node;
use crate::base::error::Result;

/// A mapping whose values are settings and not names, so that `Null` and `NULL` count as absent
/// too.
pub struct Fields<'a> {
    mapping: &'a Node,
    known_keys: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    /// Refuses a value that is neither a mapping nor null.
    pub fn of(mapping: &'a Node) -> Result<Self> {
        if mapping.as_mapping().is_none() && !mapping.is_null {
            return Err(mapping.mismatch("must hold `key: value` pairs"));
        }
        Ok(Self {
            mapping,
            known_keys: Vec::new(),
        })
    }

    pub fn get(&mut self, key: &'static str) -> Option<&'a Node> {
        self.known_keys.push(key);
        self.mapping.get(key).filter(|value| !value.is_null)
    }

    /// The value of `key`, if it has one, as `convert` reads it.
    pub fn read<T>(
        &mut self,
        key: &'static str,
        convert: impl FnOnce(&'a Node) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(convert).transpose()
    }

    /// The text of `key`, if it has one, as the parser of a flag reads it.
    pub fn parsed<T>(
        &mut self,
        key: &'static str,
        parse: impl FnOnce(&str) -> std::result::Result<T, String>,
    ) -> Result<Option<T>> {
        self.read(key, |value| value.parsed(parse))
    }

    /// Fails if the mapping has a key that was not asked for.
    pub fn refuse_unknown_keys(self) -> Result<()> {
        let mut entries = self.mapping.entries();
        match entries.find(|(key, _)| !self.known_keys.contains(key)) {
            Some((key, value)) => Err(value.unknown_key(key, &self.known_keys)),
            None => Ok(()),
        }
    }
}
