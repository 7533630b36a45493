//! What the problem's own files say, beyond what loading has kept of them.

use crate::base::error::Result;
use crate::base::yaml::{self, Node};
use crate::formats::{self, PROBLEM_YAML, TribunalYaml};
use crate::problem::Problem;

/// The version of the format that is written.
pub const FORMAT_VERSION: &str = "2025-09";

pub struct Origin {
    /// The name of its package format, if it has one.
    format: Option<&'static str>,
    problem_yaml: Option<Node>,
    /// Its `tribunal.yaml` as written.
    pub tribunal_yaml: Option<Node>,
    /// Its `tribunal.yaml` as understood.
    pub settings: TribunalYaml,
}

impl Origin {
    pub fn of(problem: &Problem) -> Result<Self> {
        let mut origin = Self {
            format: formats::format_of(&problem.root).map(|format| format.name),
            problem_yaml: None,
            tribunal_yaml: None,
            settings: TribunalYaml::default(),
        };
        let path = problem.root.join(PROBLEM_YAML);
        if path.is_file() {
            origin.problem_yaml = Some(yaml::read(&path, &problem.decoder)?);
        }
        let path = formats::settings_file_of(&problem.root);
        if path.is_file() {
            let document = yaml::read(&path, &problem.decoder)?;
            origin.settings = TribunalYaml::from_document(&document)?;
            origin.tribunal_yaml = Some(document);
        }
        Ok(origin)
    }

    pub fn is_icpc(&self) -> bool {
        self.format == Some(formats::ICPC)
    }

    pub fn is_polygon(&self) -> bool {
        self.format == Some(formats::POLYGON)
    }

    /// The value of a key in its `problem.yaml`.
    pub fn stated(&self, key: &str) -> Option<&Node> {
        self.problem_yaml.as_ref()?.get(key)
    }

    /// A number under `limits:` in its `problem.yaml`.
    pub fn stated_limit(&self, key: &str) -> Option<f64> {
        self.stated("limits")?.get(key)?.as_number()
    }

    /// Whether its `tribunal.yaml` has outputs judged in another way than its format does.
    pub fn overrides_judging(&self) -> bool {
        self.settings.overrides.change_how_outputs_are_judged()
    }

    /// Whether its files can be copied, because they already say in the right format how it is
    /// judged.
    pub fn keeps_its_files(&self) -> bool {
        let version = self
            .stated("problem_format_version")
            .and_then(Node::as_text);
        version == Some(FORMAT_VERSION) && !self.overrides_judging()
    }
}
