//! What a problem package adds to the programs that are built for it.

use crate::language::{Definition, Language, Languages, Macros};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

/// The parts of a problem package that affect builds. The default adds nothing.
#[derive(Clone, Debug, Default)]
pub struct Package {
    /// The `include/` folder, whose files are added to every submission.
    pub include_folder: Option<PathBuf>,
    /// Whether a submission that has a `main` does without those files.
    pub driver_is_optional: bool,
    /// Folders of headers that the jury's programs may include.
    pub library_folders: Vec<PathBuf>,
    /// Sources that the jury's programs get from here and not from the disk, by their real paths: a
    /// header that the format's own tools would write, or a mutant of the reference.
    pub virtual_files: BTreeMap<PathBuf, String>,
    /// The `constants:` of `problem.yaml`, by `name` and by `name.variant`.
    pub constants: BTreeMap<String, String>,
    /// Whether its time limit was set with PyPy in mind, so that Python should run with that.
    pub prefers_pypy: bool,
    /// The time that it grants for compiling a submission, or zero. The configuration may grant more.
    pub build_time_limit: Duration,
    /// The macro that the package's own judge defines in place of `ONLINE_JUDGE`. Programs choose
    /// between files and the standard streams by it.
    pub judge_macro: Option<Definition>,
}

impl Package {
    /// Replaces each `{{name}}` that names a constant.
    pub fn substitute_constants(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.substitute_constants_in_bytes(text.into())).into_owned()
    }

    /// The package as its own checkers, validators and generators see it.
    pub fn for_helpers(&self) -> Self {
        Self {
            constants: self.constants.clone(),
            library_folders: self.library_folders.clone(),
            virtual_files: self.virtual_files.clone(),
            ..Self::default()
        }
    }

    /// `language` as the submissions of `package` are built in it.
    pub(super) fn language_for<'a>(
        package: Option<&Self>,
        language: &'a Language,
    ) -> Cow<'a, Language> {
        match package.and_then(Self::macros) {
            Some(macros) => Cow::Owned(macros.applied_to(language)),
            None => Cow::Borrowed(language),
        }
    }

    /// The macros that define its `judge_macro` and undefine `ONLINE_JUDGE`, if it has such a macro.
    pub(super) fn macros(&self) -> Option<Macros<'_>> {
        static USUAL_MACRO: LazyLock<[String; 1]> = LazyLock::new(|| ["ONLINE_JUDGE".to_owned()]);
        Some(Macros {
            defined: std::slice::from_ref(self.judge_macro.as_ref()?),
            undefined: &*USUAL_MACRO,
        })
    }

    /// [`Package::substitute_constants`] for content that need not be UTF-8.
    pub(super) fn substitute_constants_in_bytes(&self, content: Vec<u8>) -> Vec<u8> {
        if self.constants.is_empty() {
            return content;
        }
        let mut result: Vec<u8> = Vec::with_capacity(content.len());
        let mut rest: &[u8] = &content;
        while let Some(start) = memchr::memmem::find(rest, b"{{") {
            result.extend(&rest[..start]);
            let inside = &rest[start + 2..];
            let is_name_byte = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
            let (name, after_name) =
                inside.split_at(inside.iter().take_while(is_name_byte).count());
            if let Some(after_braces) = after_name.strip_prefix(b"}}")
                && let Some(value) = self.constant(&String::from_utf8_lossy(name))
            {
                result.extend(value.as_bytes());
                rest = after_braces;
            } else {
                // Pass over one brace only, since `{{{n}}}` is a constant in braces.
                result.push(b'{');
                rest = &rest[start + 1..];
            }
        }
        result.extend(rest);
        result
    }

    /// The format lets `name.value` stand for `name`.
    fn constant(&self, name: &str) -> Option<&String> {
        self.constants
            .get(name)
            .or_else(|| self.constants.get(name.strip_suffix(".value")?))
    }

    /// The folder whose files join a submission in `language`: `include/LANGUAGE/`, or else
    /// `include/default/`.
    pub fn included_for(&self, language: &Language) -> Option<PathBuf> {
        let included = self.include_folder.as_ref()?;
        folder_names(language)
            .map(|name| included.join(name))
            .find(|folder| folder.is_dir())
    }
}

/// What the folder of a language's included files may be called, the best first.
fn folder_names(language: &Language) -> impl Iterator<Item = &str> {
    let aliases = language.aliases.iter().map(String::as_str);
    [language.icpc_code(), &language.id]
        .into_iter()
        .chain(aliases)
        .chain(["default"])
}

/// Whether `folder` holds files to include in submissions, and not a project's headers.
pub fn is_include_folder(folder: &Path) -> bool {
    let mut names = Languages::builtin().all().iter().flat_map(folder_names);
    folder.ends_with("include") && folder.is_dir() && names.any(|name| folder.join(name).is_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_constants_are_replaced_and_only_once() {
        let constants =
            [("n", "5"), ("n.tex", "{{n}}")].map(|(name, value)| (name.into(), value.into()));
        let package = Package {
            constants: constants.into(),
            ..Package::default()
        };
        assert_eq!(
            package
                .substitute_constants("{{n}} {{n.value}} {{n.tex}} {{{n}}} {{m}} {{ n }} {{n} é{{"),
            "5 5 {{n}} {5} {{m}} {{ n }} {{n} é{{"
        );
    }
}
