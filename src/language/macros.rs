//! The macros that `-D` and `-U` set, as each language's flags or as environment variables.

use super::definition::Language;
use super::template::{Template, Values};
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::str::FromStr;

/// The argument of one `-D`.
#[derive(Clone, Debug)]
pub struct Definition {
    name: String,
    value: Option<String>,
}

/// The macros of one build. A name that is both defined and undefined ends up undefined.
#[derive(Clone, Copy, Default)]
pub struct Macros<'a> {
    pub defined: &'a [Definition],
    pub undefined: &'a [String],
}

impl FromStr for Definition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value) = match text.split_once('=') {
            Some((name, value)) => (name, Some(value.to_owned())),
            None => (text, None),
        };
        // A C macro may have parameters, as in `debug(...)=`.
        macro_name(name.split('(').next().unwrap_or_default())?;
        let name = name.to_owned();
        Ok(Self { name, value })
    }
}

impl Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Some(value) => write!(f, "{}={value}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// Accepts a macro's name, which is an identifier or a Java property such as `a.b`.
pub fn macro_name(text: &str) -> Result<String, String> {
    let is_start = |first: char| first.is_ascii_alphabetic() || first == '_';
    let is_part = |next: char| next.is_ascii_alphanumeric() || "_.".contains(next);
    if text.starts_with(is_start) && text.chars().all(is_part) {
        Ok(text.to_owned())
    } else {
        Err("a macro's name has letters, digits and `_`, as LOCAL does".to_owned())
    }
}

impl Macros<'_> {
    /// `language` with these macros in its own flags and environment.
    pub fn applied_to(&self, language: &Language) -> Language {
        let mut changed = language.clone();
        for template in [
            &mut changed.flags,
            &mut changed.fallback_flags,
            &mut changed.jury_flags,
        ] {
            if !template.is_empty() {
                let mut flags = template.words().to_vec();
                self.apply_to_flags(language, &mut flags);
                *template = Template::from_words(flags);
            }
        }
        if language.define.is_empty() {
            self.apply_to_env(&mut changed.env);
        }
        changed
    }

    /// Makes `flags` define and undefine the macros, if `language` has a flag for that.
    pub fn apply_to_flags(&self, language: &Language, flags: &mut Vec<String>) {
        for definition in self.defined {
            remove_definition(&language.define, &definition.name, flags);
            flags.extend(fill(
                &language.define,
                &definition.name,
                &definition.to_string(),
            ));
        }
        for name in self.undefined {
            remove_definition(&language.define, name, flags);
            flags.extend(fill(&language.undefine, name, name));
        }
    }

    /// Sets and removes the macros as variables, for a program that has no flag for them.
    pub fn apply_to_env(&self, env: &mut BTreeMap<String, String>) {
        for Definition { name, value } in self.defined {
            env.insert(name.clone(), value.as_deref().unwrap_or("1").to_owned());
        }
        for name in self.undefined {
            env.remove(name);
        }
    }
}

/// The words of `flag` for the macro `name`, which with its value is `whole`.
fn fill(flag: &Template, name: &str, whole: &str) -> Vec<String> {
    flag.fill(Values::default().set("name", name).set("macro", whole))
}

/// Removes the words that define `name` with any value. Rust's `online_judge` is in lower case, so
/// that spelling counts too.
fn remove_definition(define: &Template, name: &str, flags: &mut Vec<String>) {
    if define.is_empty() {
        return;
    }
    let mut spellings = vec![name];
    if name == "ONLINE_JUDGE" {
        spellings.push("online_judge");
    }
    for spelling in spellings {
        let wanted = fill(define, spelling, spelling);
        let is_definition = |words: &[String]| {
            let without_values = words.iter().map(|word| word.split('=').next());
            without_values.eq(wanted.iter().map(|word| word.split('=').next()))
        };
        while let Some(start) = flags.windows(wanted.len()).position(is_definition) {
            flags.drain(start..start + wanted.len());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::builtin_rows;

    #[test]
    fn each_language_spells_a_macro_in_its_own_way() {
        let defined: [Definition; 2] = ["LOCAL".parse().unwrap(), "N=5".parse().unwrap()];
        let macros = Macros {
            defined: &defined,
            undefined: &["ONLINE_JUDGE".to_owned()],
        };
        for (id, before, after) in [
            (
                "cpp",
                "-O2 -DN=1 -DONLINE_JUDGE",
                "-O2 -DLOCAL -DN=5 -UONLINE_JUDGE",
            ),
            ("rust", "--cfg online_judge -O", "-O --cfg LOCAL --cfg N"),
            ("java", "-DONLINE_JUDGE=true -DNN", "-DNN -DLOCAL -DN=5"),
            ("python", "-B", "-B"),
        ] {
            let mut flags: Vec<String> = before.split(' ').map(String::from).collect();
            macros.apply_to_flags(&builtin_rows()[id], &mut flags);
            assert_eq!(flags.join(" "), after);
        }
    }

    #[test]
    fn a_retry_with_the_jury_flags_has_the_macros_too() {
        let macros = Macros {
            defined: &["EVAL".parse().unwrap()],
            undefined: &[],
        };
        let cpp = macros.applied_to(&builtin_rows()["cpp"]);
        assert!(cpp.jury_flags.mentions("-DEVAL"));
    }

    #[test]
    fn a_name_cannot_be_an_option_or_a_file() {
        for text in ["", "=1", "-o", "@file", "a b", "1a"] {
            assert!(text.parse::<Definition>().is_err(), "{text}");
        }
        assert!("debug(...)=".parse::<Definition>().is_ok());
    }
}
