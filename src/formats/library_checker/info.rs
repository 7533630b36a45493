//! `info.toml`.

use crate::base::encoding::Decoder;
use crate::base::error::{Error, Result};
use crate::base::text::clipped;
use crate::base::units::Size;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;

pub const FILE: &str = "info.toml";
const LARGEST_FILE: Size = Size::mib(1);

/// Each field is the key of its name.
#[derive(Deserialize)]
pub struct Info {
    pub title: Option<String>,
    /// In seconds.
    pub timelimit: f64,
    pub checker: Option<String>,
    pub verifier: Option<String>,
    pub tests: Vec<Tests>,
    #[serde(default)]
    pub solutions: Vec<ListedSolution>,
    /// The bounds, which the statement and the programs share.
    #[serde(default)]
    pub params: BTreeMap<String, Parameter>,
    #[serde(flatten)]
    pub other_keys: BTreeMap<String, IgnoredAny>,
}

/// The cases of one generator, or the files `STEM_00.in` and so on if the name is `STEM.in`.
#[derive(Deserialize)]
pub struct Tests {
    pub name: String,
    pub number: usize,
}

#[derive(Deserialize)]
pub struct ListedSolution {
    pub name: String,
    /// The verdict that some case must give it.
    pub expect: Option<Failure>,
    #[serde(default)]
    pub allow_wa: bool,
    #[serde(default)]
    pub allow_tle: bool,
    #[serde(default)]
    pub allow_re: bool,
}

#[derive(Clone, Copy, Deserialize)]
pub enum Failure {
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "RE")]
    RuntimeError,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a number or a string")]
pub enum Parameter {
    Integer(i64),
    Real(f64),
    Text(String),
}

impl Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Real(value) => write!(f, "{value:?}"),
            Self::Text(value) => f.write_str(value),
        }
    }
}

impl Info {
    pub fn read(root: &Path, decoder: &Decoder) -> Result<Self> {
        let path = root.join(FILE);
        let text = decoder.read(&path, LARGEST_FILE)?;
        toml::from_str(&text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let line = 1 + text
                .bytes()
                .take(start)
                .filter(|&byte| byte == b'\n')
                .count();
            Error::in_file(
                &path,
                format!("line {line}: {}", clipped(error.message(), 200)),
            )
            .help("correct it")
        })
    }

    /// The content of `params.h`.
    pub fn params_header(&self) -> String {
        let define = |(name, value): (&String, &Parameter)| match value {
            Parameter::Integer(_) => format!("#define {name} (long long){value}\n"),
            Parameter::Real(_) => format!("#define {name} {value}\n"),
            Parameter::Text(_) => format!("#define {name} \"{value}\"\n"),
        };
        self.params.iter().map(define).collect()
    }
}
