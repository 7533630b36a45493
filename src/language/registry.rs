//! All the configured languages, looked up by name, by file extension or by tool.

use super::definition::Language;
use super::foreign;
use super::search_path::find_on_path;
use crate::base::error::{Error, Result};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

/// The languages that need no configuration, by id.
pub fn builtin_rows() -> &'static BTreeMap<String, Language> {
    static ROWS: LazyLock<BTreeMap<String, Language>> = LazyLock::new(|| {
        serde_saphyr::from_str(include_str!("builtin.yaml")).expect("the built-in rows are valid")
    });
    &ROWS
}

/// The languages in the order of their ids, except that a secondary one, such as PyPy, comes last,
/// so that an extension selects it only if the other is not installed.
#[derive(Clone, Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    /// Gives each language its key as its id, and as its name if it has none.
    pub fn new(by_id: BTreeMap<String, Language>) -> Self {
        let mut languages: Vec<Language> = Vec::new();
        for (id, mut language) in by_id {
            if language.name.is_empty() {
                language.name = id.clone();
            }
            language.id = id;
            languages.push(language);
        }
        languages.sort_by_key(|language| language.secondary);
        Self(languages)
    }

    /// The built-in languages, for code that must not depend on the configuration.
    pub fn builtin() -> &'static Self {
        static ALL: LazyLock<Languages> = LazyLock::new(|| Languages::new(builtin_rows().clone()));
        &ALL
    }

    pub fn all(&self) -> &[Language] {
        &self.0
    }

    /// The language with this id or alias, ignoring letter case.
    pub fn named(&self, name: &str) -> Result<&Language> {
        let name = name.to_lowercase();
        let by_alias = || {
            self.0
                .iter()
                .find(|language| language.aliases.contains(&name))
        };
        if let Some(language) = self.with_id(&name).or_else(by_alias) {
            return Ok(language);
        }
        Err(match foreign::name_for_icpc_code(&name) {
            Some(language) => foreign::unsupported(&format!("`{name}`"), language),
            None => Error::input(format!("there is no language `{name}`"))
                .help(format!("choose one of {}", self.ids())),
        })
    }

    /// All the ids, separated by commas, for a message.
    pub fn ids(&self) -> String {
        let ids: Vec<&str> = self.0.iter().map(|language| language.id.as_str()).collect();
        ids.join(", ")
    }

    /// The language that the extension of `path` selects: as written first (`.C` is C++), and then
    /// in lower case.
    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        self.with_extension(extension)
            .or_else(|| self.with_extension(&extension.to_lowercase()))
    }

    /// The language whose compiler or interpreter is called `name`, with or without a version:
    /// `python2.7` is looked for as it is, then as `python2`, then as `python`.
    pub fn of_tool(&self, name: &str) -> Option<&Language> {
        let unversioned = name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
        let with_major_version = match name.split_once('.') {
            Some((before_dot, _)) if before_dot.starts_with(unversioned) => before_dot,
            _ => unversioned,
        };
        let spellings = [name, with_major_version, unversioned];
        spellings.into_iter().find_map(|spelling| {
            let has_tool =
                |language: &&Language| language.tools.iter().any(|tool| tool == spelling);
            self.with_id(spelling)
                .or_else(|| self.0.iter().find(has_tool))
        })
    }

    /// The usual language for the files of a secondary `language`: Python for PyPy.
    pub fn primary_of(&self, language: &Language) -> Option<&Language> {
        let primary = self.with_extension(language.extensions.first()?)?;
        (language.secondary && !primary.secondary).then_some(primary)
    }

    fn with_id(&self, id: &str) -> Option<&Language> {
        self.0.iter().find(|language| language.id == id)
    }

    /// Of several languages with this extension, the first that is installed, or else the first.
    fn with_extension(&self, extension: &str) -> Option<&Language> {
        let has_extension =
            |language: &&Language| language.extensions.iter().any(|own| own == extension);
        let candidates: Vec<&Language> = self.0.iter().filter(has_extension).collect();
        let is_installed = |language: &Language| {
            language
                .tools
                .iter()
                .any(|tool| find_on_path(tool).is_some())
        };
        if candidates.len() > 1
            && let Some(installed) = candidates.iter().find(|language| is_installed(language))
        {
            return Some(installed);
        }
        candidates.first().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_found_by_alias_extension_or_versioned_tool() {
        let languages = Languages::builtin();
        for (found, id) in [
            (languages.named("C++").ok(), "cpp"),
            (languages.of_file(Path::new("a.C")), "cpp"),
            (languages.of_file(Path::new("a.RS")), "rust"),
            (languages.of_tool("python3.12"), "python"),
            (languages.of_tool("python2.6"), "python2"),
            (languages.of_tool("node18"), "javascript"),
        ] {
            assert_eq!(found.unwrap().id, id);
        }
        assert!(languages.named("scala").unwrap_err().is_unsupported());
    }
}
