//! The rounds of every parser, grouped into the targets in `fuzz/`.

mod settings;
mod sources;

use crate::base::fuzz::{Round, guided};
use crate::grade::intake;
use crate::{compare, formats, infer, report, spec};
use std::fs;
use std::path::Path;

/// Lists each target's rounds once, for `cargo fuzz` and as seeded unit tests. A line has the test's
/// name, how many rounds the test makes, and the round.
macro_rules! targets {
    ($($target:literal { $($test:ident: $count:literal, $round:path;)+ })+) => {
        const TARGETS: &[(&str, &[Round])] = &[$(($target, &[$($round),+])),+];

        $($(
            #[test]
            fn $test() {
                tests::on_main_stack(|| crate::base::fuzz::run($count, $round));
            }
        )+)+
    };
}

targets! {
    "class" {
        submission_names: 2000, intake::fuzz::names;
        classes: 400, intake::fuzz::classes;
    }
    "markup" {
        markup: 400, report::fuzz::statements;
    }
    "output" {
        comparisons: 5000, compare::fuzz::comparisons;
        standard_checkers: 5000, compare::fuzz::standard_checkers;
    }
    "package" {
        packages: 900, formats::fuzz::folders;
        zips: 300, formats::fuzz::zips;
        case_names: 3000, formats::fuzz::file_names;
    }
    "settings" {
        assignments: 300, settings::assignments;
        configurations: 100, settings::configurations;
        requests: 500, settings::requests;
        units: 3000, settings::units;
    }
    "source" {
        source_code: 500, sources::sources;
    }
    "spec" {
        specs: 500, spec::fuzz::specs;
        inputs: 3000, spec::fuzz::inputs;
    }
    "statement" {
        statements: 200, infer::fuzz::statements;
    }
}

/// Panics if `data` makes one of the target's parsers break a promise.
pub fn run(target: &str, data: &[u8]) {
    guided::run(rounds_of(target), data);
}

/// Writes the inputs that the fuzzer starts from into the target's folder under `corpora`.
pub fn write_corpus(target: &str, corpora: &Path) {
    let folder = corpora.join(target);
    fs::create_dir_all(&folder).unwrap();
    for (number, (data, _)) in guided::corpus(rounds_of(target), u8::MAX)
        .iter()
        .enumerate()
    {
        fs::write(folder.join(number.to_string()), data).unwrap();
    }
}

fn rounds_of(target: &str) -> &'static [Round] {
    TARGETS.iter().find(|(name, _)| *name == target).unwrap().1
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::thread;

    /// Files are read on the main thread. In a debug build, the deepest YAML that is allowed needs
    /// more than the 2 MiB of a test's thread.
    pub fn on_main_stack(work: impl FnOnce() + Send + 'static) {
        let thread = thread::Builder::new().stack_size(8 << 20).spawn(work);
        thread.unwrap().join().unwrap();
    }

    #[test]
    fn each_target_has_a_file_and_replays_its_corpus() {
        on_main_stack(|| {
            for (name, rounds) in TARGETS {
                let file = format!("{}/fuzz/{name}.rs", env!("CARGO_MANIFEST_DIR"));
                assert!(Path::new(&file).exists(), "{file}");
                for (data, is_accepted) in guided::corpus(rounds, 10) {
                    assert_eq!(guided::run(rounds, &data), is_accepted, "{name}: {data:?}");
                }
            }
        });
    }
}
