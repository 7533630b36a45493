//! The judging options that hold for every case of a problem.

use crate::base::encoding::Encoding;
use crate::base::units::Size;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Duration;

/// A new problem-wide judging option is a new field here. It then reaches the judge, the key of
/// every stored run and a cluster's workers with no further code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// CPU time for one case, before the language's time factor.
    pub time_limit: Duration,
    /// Peak resident memory.
    pub memory_limit: Size,
    /// `None` lets the judge choose a limit by the size of each case's answer.
    pub output_limit: Option<Size>,
    /// The total size of a submission's source files.
    pub code_limit: Option<Size>,
    /// The ICPC codes of the only languages allowed. Empty allows every language.
    pub languages: Vec<String>,
    /// CPU time for one run of the checker, the interactor or the grader.
    pub checker_time_limit: Duration,
    /// Memory for one run of the checker, the interactor or the grader.
    pub checker_memory_limit: Size,
    /// How often a submission may be run on one case. It exceeds 1 in a multi-pass problem.
    pub max_passes: u32,
    /// The N of testlib's `_pc(N)` that earns all of a case's points.
    #[serde(default = "default_partial_scale")]
    pub partial_scale: u32,
    /// Whether the checker finds the submission's sources in its working folder, as in ICPC 2025-09.
    #[serde(default)]
    pub checker_sees_sources: bool,
    /// The file that a submission reads in place of standard input.
    pub input_file: Option<String>,
    /// The file that a submission writes in place of standard output.
    pub output_file: Option<String>,
    /// Whether the problem or the user has chosen the cases' comparison. Only then is what a
    /// testlib interactor writes compared with the answer.
    pub comparison_is_declared: bool,
    /// Cases and sources keep their encodings and line ends.
    pub keep_bytes: bool,
    /// The encoding of files that are not UTF-8. `None` leaves it to be guessed.
    pub encoding: Option<Encoding>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            time_limit: Duration::from_secs(2),
            memory_limit: Size::mib(1024),
            output_limit: None,
            code_limit: None,
            languages: Vec::new(),
            checker_time_limit: Duration::from_secs(10),
            checker_memory_limit: Size::mib(2048),
            max_passes: 1,
            partial_scale: default_partial_scale(),
            checker_sees_sources: false,
            input_file: None,
            output_file: None,
            comparison_is_declared: false,
            keep_bytes: false,
            encoding: None,
        }
    }
}

fn default_partial_scale() -> u32 {
    100
}

/// Accepts a name that Linux allows for a file and that leads into no other folder.
pub fn plain_file_name(name: &str) -> Result<String, String> {
    const NAME_MAX: usize = 255;
    let has_no_folder = Path::new(name).file_name().is_some_and(|file| file == name);
    if has_no_folder && name.len() <= NAME_MAX && !name.contains('\0') {
        Ok(name.to_owned())
    } else {
        Err("give a plain file name, such as input.txt".to_owned())
    }
}
