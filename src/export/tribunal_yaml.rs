//! The exported `tribunal.yaml`: the settings that the format has no place for.

use super::files::{Files, to_yaml};
use super::origin::Origin;
use crate::base::error::Result;
use crate::base::units::Size;
use crate::formats::{SETTINGS_FILE, TribunalYaml};
use crate::problem::{Overrides, Problem};
use serde_json::{Map, Value};

const LARGEST_SPEC_FILE: Size = Size::mib(1);

/// Every key of the origin's file is exported in some form, or the user is told that it is not.
/// `moved_reference` is the reference's path in the `submissions/` of a converted package.
pub fn write(
    problem: &Problem,
    origin: &Origin,
    moved_reference: Option<String>,
    files: &mut Files,
) -> Result<()> {
    let Some(document) = &origin.tribunal_yaml else {
        return Ok(());
    };
    if document.entries().all(|(_, value)| value.is_empty()) {
        return Ok(());
    }
    let TribunalYaml {
        path,
        // It goes into `problem.yaml`.
        title: _,
        // They become `submissions/`.
        solutions: _,
        // A problem with this key does not load without its interactor, which is exported.
        interactive: _,
        // They are copied as written.
        aliases: _,
        validate_with_spec: _,
        url,
        reference,
        generated,
        subtasks,
        spec,
        overrides,
    } = &origin.settings;
    let Overrides {
        // These go into `problem.yaml`.
        time_limit: _,
        memory_limit: _,
        output_limit: _,
        // These have changed the judging plan, from which the package is converted or refused.
        compare: _,
        tolerance: _,
        exact_integers: _,
        ignore_case: _,
        judge_command: _,
        checker: _,
        interactor: _,
        protocol: _,
        input_file: _,
        output_file: _,
        // It is copied as written.
        encoding: _,
        keep_bytes,
    } = overrides;

    let mut keys: Map<String, Value> = Map::new();
    let mut heading = String::new();
    let mut copied_keys = vec!["aliases", "encoding", "validate_with_spec"];
    if origin.keeps_its_files() {
        copied_keys.extend(["reference", "generated", "subtasks"]);
    } else {
        if reference.is_some() {
            match moved_reference {
                Some(name) => _ = keys.insert("reference".into(), name.into()),
                None => {
                    let remark = left_out("reference", "it names none of the solutions");
                    heading = format!("# {remark}\n");
                }
            }
        }
        if !subtasks.is_empty() {
            files.warn(left_out("subtasks", "converting renames the groups"));
        }
        if !generated.is_empty() {
            files.warn(left_out(
                "generated",
                "converting moves the cases and their generators",
            ));
        }
    }
    for key in copied_keys {
        if let Some(value) = document.get(key) {
            keys.insert(key.into(), value.to_json());
        }
    }
    if let Some(url) = url {
        keys.insert("url".into(), url.to_json());
    }
    keys.insert("version".into(), 1.into());
    if *keep_bytes == Some(true) {
        keys.insert("keep_bytes".into(), true.into());
    }
    if let Some(text_or_file) = spec {
        // A file of the origin's may not come along, so its content does.
        let file = path.with_file_name("").join(text_or_file.trim());
        let text = if file.is_file() {
            problem.decoder.read(&file, LARGEST_SPEC_FILE)?
        } else {
            text_or_file.clone()
        };
        keys.insert("spec".into(), text.into());
    }
    files.put_text(SETTINGS_FILE, &(heading + &to_yaml(&keys.into())?));
    Ok(())
}

fn left_out(key: &str, reason: &str) -> String {
    format!("`{key}` of {SETTINGS_FILE} is left out, as {reason}")
}
