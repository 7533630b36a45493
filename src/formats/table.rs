//! The package formats: how each is recognised, and what loads it.

use super::load_context::LoadContext;
use super::{cms, dmoj, icpc, library_checker, polygon, tribunal_yaml, unsupported};
use crate::base::error::Result;
use crate::problem::Problem;
use std::path::Path;

pub const ICPC: &str = "ICPC";
pub const POLYGON: &str = "Polygon";
const SINOL: &str = "sinol";

pub struct Format {
    pub name: &'static str,
    /// A folder is in this format if it has every path of one of these sets. A path that ends in
    /// `/` must be a folder.
    markers: &'static [&'static [&'static str]],
    /// Reads the package in a folder. The problem's `tribunal.yaml` is applied afterwards.
    pub(super) load: fn(&Path, &LoadContext<'_>) -> Result<Problem>,
}

/// A folder with the markers of several formats is read as the first of them.
const FORMATS: &[Format] = &[
    Format {
        name: ICPC,
        markers: icpc::layout::MARKERS,
        load: icpc::load,
    },
    Format {
        name: POLYGON,
        markers: &[&[polygon::xml::FILE]],
        load: polygon::load,
    },
    Format {
        name: "DMOJ",
        markers: &[&[dmoj::FILE]],
        load: dmoj::load,
    },
    Format {
        name: "Terry",
        markers: &[&["task.yaml", "managers/"]],
        load: unsupported::load_terry,
    },
    Format {
        name: "CMS",
        markers: cms::MARKERS,
        load: cms::load,
    },
    Format {
        name: "TPS",
        markers: &[
            &["problem.json", "solutions.json"],
            &["problem.json", "subtasks.json"],
        ],
        load: unsupported::load_tps,
    },
    Format {
        name: "Library Checker",
        markers: &[&[library_checker::FILE, "gen/"]],
        load: library_checker::load,
    },
    Format {
        name: SINOL,
        markers: &[&["prog/", "in/"], &["prog/", "config.yml"]],
        load: unsupported::load_sinol,
    },
];

/// The format of the package in `folder`, if it holds one.
pub fn format_of(folder: &Path) -> Option<&'static Format> {
    // The kernel resolves a path that ends in a slash only if it is a folder.
    let has_all = |paths: &&[&str]| paths.iter().all(|path| folder.join(path).exists());
    FORMATS
        .iter()
        .find(|format| format.markers.iter().any(has_all))
        .filter(|format| format.name != SINOL || unsupported::has_sinol_files(folder))
}

pub fn is_icpc_package(folder: &Path) -> bool {
    format_of(folder).is_some_and(|format| format.name == ICPC)
}

/// Whether the folder says that it is one problem: it is a package, or has a `tribunal.yaml`.
pub fn is_problem_folder(folder: &Path) -> bool {
    format_of(folder).is_some() || folder.join(tribunal_yaml::FILE).exists()
}

/// The names of the files that mark a format.
pub fn marker_files() -> impl Iterator<Item = &'static str> {
    let sets = FORMATS.iter().flat_map(|format| format.markers);
    sets.flat_map(|paths| paths.iter().copied())
        .filter(|path| !path.ends_with('/'))
}

/// Whether `path` is a folder that follows no package format.
pub fn is_plain_folder(path: &Path) -> bool {
    path.is_dir() && format_of(path).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    /// The format of a folder with these files and folders.
    fn recognised(paths: &[&str]) -> Option<&'static str> {
        let folder = tempfile::tempdir().unwrap();
        for path in paths {
            if path.ends_with('/') {
                fs::create_dir_all(folder.path().join(path)).unwrap();
            } else {
                fs::write(folder.path().join(path), "").unwrap();
            }
        }
        format_of(folder.path()).map(|format| format.name)
    }

    #[test]
    fn no_format_is_hidden_by_an_earlier_one() {
        for format in FORMATS {
            for paths in format.markers {
                let mut paths = paths.to_vec();
                if format.name == SINOL {
                    paths.push("prog/sumchk.cpp");
                }
                assert_eq!(recognised(&paths), Some(format.name), "{paths:?}");
            }
        }
    }

    #[test]
    fn a_set_of_markers_counts_only_as_a_whole() {
        assert_eq!(recognised(&["domjudge-problem.ini"]), None);
        assert_eq!(recognised(&["domjudge-problem.ini", "data"]), None);
        assert_eq!(recognised(&["data/secret/"]), None);
        assert_eq!(recognised(&["problem.xml", "problem.yaml"]), Some(ICPC));
    }
}
