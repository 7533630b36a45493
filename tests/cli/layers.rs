//! Imports run one way: down the table in `docs/architecture.md`, and in no circle within a module.

use crate::support::in_repository;
use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use walkdir::WalkDir;

/// A source file by its module path, such as `["judge", "score"]`.
type Module = Vec<String>;

/// For each source file but the crate's roots and the test-only ones, the files that it refers to.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let root = in_repository("src/");
    let mut sources: BTreeMap<Module, String> = BTreeMap::new();
    for entry in WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        let name = path
            .to_str()
            .unwrap()
            .strip_prefix(&root)
            .unwrap_or_default();
        let Some(stem) = name.strip_suffix(".rs") else {
            continue;
        };
        let module: Module = stem
            .trim_end_matches("/mod")
            .split('/')
            .map(String::from)
            .collect();
        if !module
            .iter()
            .any(|name| ["main", "lib", "tests", "fuzz"].contains(&name.as_str()))
        {
            sources.insert(module, fs::read_to_string(&path).unwrap());
        }
    }
    let not_code = Regex::new(
        r"//[^\n]*|pub\((super|crate|in [\w:]+)\)|(?s)#\[cfg\(test\)\]\s*(pub )?mod \w+ \{.*",
    )
    .unwrap();
    let mut imports = BTreeMap::new();
    for (module, source) in &sources {
        let mut used = BTreeSet::new();
        for path in paths_in(&not_code.replace_all(source, "")) {
            let mut target = module.clone();
            for name in &path {
                match name.as_str() {
                    "crate" => target.clear(),
                    "super" => drop(target.pop()),
                    "self" => {}
                    _ if sources
                        .contains_key(&[&target[..], std::slice::from_ref(name)].concat()) =>
                    {
                        target.push(name.clone())
                    }
                    // Another crate, or an item of the module reached so far.
                    _ => break,
                }
            }
            if target != *module && !target.is_empty() {
                used.insert(target);
            }
        }
        imports.insert(module.clone(), used);
    }
    imports
}

/// Every path with a `::` in the code, with the braces of `use` lists expanded.
fn paths_in(code: &str) -> Vec<Vec<String>> {
    let tokens = Regex::new(r"\w+|::|\S").unwrap();
    let mut paths = Vec::new();
    let mut path: Vec<String> = Vec::new();
    // The paths in front of the `use` lists that are open.
    let mut prefixes: Vec<Vec<String>> = Vec::new();
    let mut follows_colons = false;
    for token in tokens.find_iter(code).map(|token| token.as_str()) {
        let is_name = token.starts_with(|first: char| first.is_alphabetic() || first == '_');
        if token == "{" && follows_colons {
            prefixes.push(std::mem::take(&mut path));
        } else if token != "::" && !(is_name && follows_colons) {
            if path.len() > 1 {
                paths.push(path.clone());
            }
            path.clear();
            if token == "}" {
                prefixes.pop();
            } else if is_name {
                path = prefixes.last().cloned().unwrap_or_default();
            }
        }
        if is_name {
            path.push(token.to_owned());
        }
        follows_colons = token == "::";
    }
    paths
}

#[test]
fn a_module_imports_only_from_the_rows_below_it() {
    let page = fs::read_to_string(in_repository("docs/architecture.md")).unwrap();
    let mut rows: BTreeMap<&str, usize> = BTreeMap::new();
    for (row, line) in page
        .lines()
        .filter(|line| line.starts_with("| `"))
        .enumerate()
    {
        let first_cell = line.split('|').nth(1).unwrap();
        rows.extend(
            first_cell
                .split('`')
                .skip(1)
                .step_by(2)
                .map(|name| (name, row)),
        );
    }
    let row = |module: &Module| {
        *rows
            .get(module[0].as_str())
            .unwrap_or_else(|| panic!("the table lacks `{}`", module[0]))
    };
    let mut upward = Vec::new();
    for (module, used) in &imports() {
        let is_upward = |other: &&Module| other[0] != module[0] && row(other) <= row(module);
        upward.extend(
            used.iter()
                .filter(is_upward)
                .map(|other| format!("{} imports {}", module.join("::"), other.join("::"))),
        );
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports = imports();
    let score = ["judge", "score"].map(String::from).to_vec();
    assert!(imports[&score].contains(["judge", "result"].map(String::from).as_slice()));
    let mut circles = Vec::new();
    for (module, used) in &imports {
        for first in used {
            if leads_to(&imports, first, module) {
                circles.push(format!(
                    "{} imports {}",
                    module.join("::"),
                    first.join("::")
                ));
            }
        }
    }
    assert!(circles.is_empty(), "{circles:#?}");
}

/// Whether `start` imports `goal`, directly or through other files.
fn leads_to(imports: &BTreeMap<Module, BTreeSet<Module>>, start: &Module, goal: &Module) -> bool {
    let mut seen = BTreeSet::new();
    let mut pending = vec![start];
    while let Some(module) = pending.pop() {
        if seen.insert(module) {
            pending.extend(&imports[module]);
        }
    }
    seen.contains(goal)
}
