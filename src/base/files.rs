//! Reads a user's file within a size limit, and works with the paths that users give.

use crate::base::error::{Error, Result, ResultExt};
use crate::base::units::Size;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// Reads a whole regular file, refusing one larger than `limit`.
pub fn read_limited(path: &Path, limit: Size) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).reading(path)?;
    if !metadata.is_file() {
        return Err(Error::in_file(path, "not a regular file")
            .help("name a file, not a folder, pipe or device"));
    }
    if metadata.len() > limit.as_bytes() {
        // Rounded, a size just past the limit would read as the limit itself.
        let size = match Size::bytes(metadata.len()) {
            size if size.ratio_to(limit) < 1.1 => format!("{} bytes", metadata.len()),
            size => size.to_string(),
        };
        return Err(Error::in_file(
            path,
            format!("{size} is more than the {limit} that such a file may have"),
        )
        .help("check that this is the right file"));
    }
    File::open(path)
        .and_then(|file| read_start(file, limit))
        .reading(path)
}

/// As many bytes from the start of `reader` as it has, up to `length`.
pub fn read_start(reader: impl Read, length: Size) -> io::Result<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    reader.take(length.as_bytes()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// All that `reader` gives, or `None` if that is more than `limit`.
pub fn read_within(reader: impl Read, limit: Size) -> io::Result<Option<Vec<u8>>> {
    let bytes = read_start(reader, limit + Size::bytes(1))?;
    Ok((bytes.len() as u64 <= limit.as_bytes()).then_some(bytes))
}

/// A path as the user would type it: relative to the current folder if it lies beneath it.
pub fn short_path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let short = path
        .strip_prefix(here)
        .ok()
        .filter(|rest| !rest.as_os_str().is_empty());
    short.unwrap_or(path).to_string_lossy().into_owned()
}

/// Whether a path stays beneath the folder that it is joined to.
pub fn stays_within(path: &Path) -> bool {
    path.components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// The absolute path without links, or `path` itself if it does not exist.
pub fn real_path_or_given(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
