//! Writes a small working package for a setter to start from.
//!
//! Each folder in `templates/` is a layer of files. A package is several layers laid over each other,
//! so that kinds of problem can share their common files. Each program is there in every language.

use crate::base::error::{Error, Result, ResultExt};
use crate::build::Package;
use crate::export::uuid;
use crate::store::atomic;
use include_dir::{Dir, include_dir};
use rustix::rand::{GetRandomFlags, getrandom};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

const PROGRAM_EXTENSIONS: [&str; 3] = ["cpp", "py", "rs"];

/// Fills a new or empty folder from `layers`, with the programs that have this `extension`. Returns the
/// files' paths within it.
pub fn write_package(
    folder: &Path,
    layers: &[&str],
    extension: &str,
) -> Result<Vec<&'static Path>> {
    let exists = folder.symlink_metadata().is_ok();
    let is_empty_folder = fs::read_dir(folder).is_ok_and(|mut files| files.next().is_none());
    if exists && !is_empty_folder {
        return Err(
            Error::in_file(folder, "this already exists").help("name a new or empty folder")
        );
    }
    fs::create_dir_all(folder).writing(folder)?;
    let placeholders = Package {
        constants: placeholder_values(folder)?,
        ..Package::default()
    };
    let mut files = files_of(layers);
    files.retain(|name, _| {
        let own = name.extension().unwrap_or_default();
        own == extension || PROGRAM_EXTENSIONS.iter().all(|other| own != *other)
    });
    for (name, text) in &files {
        atomic::write(
            &folder.join(name),
            placeholders.substitute_constants(text).as_bytes(),
        )?;
    }
    Ok(files.into_keys().collect())
}

/// What `{{title}}` and `{{uuid}}` in the templates become.
fn placeholder_values(folder: &Path) -> Result<BTreeMap<String, String>> {
    let real_folder = folder.canonicalize().reading(folder)?;
    let title = real_folder
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    // A JSON string is a YAML string too, whatever characters it holds.
    let quoted_title = serde_json::Value::from(title).to_string();
    let mut random = [0u8; 16];
    getrandom(&mut random, GetRandomFlags::empty()).trying("draw a UUID")?;
    Ok([
        ("title".to_owned(), quoted_title),
        ("uuid".to_owned(), uuid(random)),
    ]
    .into())
}

/// Each file's text by its path. A later layer's file replaces an earlier one's.
fn files_of(layers: &[&str]) -> BTreeMap<&'static Path, &'static str> {
    let mut files: BTreeMap<&Path, &str> = BTreeMap::new();
    for layer in layers {
        let mut pending: Vec<&Dir<'_>> = TEMPLATES.get_dir(layer).into_iter().collect();
        while let Some(folder) = pending.pop() {
            for file in folder.files() {
                if let Ok(name) = file.path().strip_prefix(layer)
                    && let Some(text) = file.contents_utf8()
                {
                    files.insert(name, text);
                }
            }
            pending.extend(folder.dirs());
        }
    }
    files
}
