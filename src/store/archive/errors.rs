//! The reasons for which an archive is refused. Each error names the archive as its file.

use super::kind::Kind;
use crate::base::error::Error;
use crate::base::text::{clipped, printable};
use std::fmt::Display;
use std::path::Path;

/// The archive breaks a limit. `excess` is worded to follow "a zip may not hold".
pub fn too_large(archive: &Path, excess: impl Display) -> Error {
    Error::in_file(archive, format!("{} may not hold {excess}", noun(archive)))
        .help("if you trust it, unpack it yourself and give the folder")
}

/// A member cannot be unpacked under its name. `flaw` is worded to follow that name.
pub fn bad_name(archive: &Path, name: &str, flaw: &str) -> Error {
    Error::in_file(archive, format!("the entry {} {flaw}", quoted(name)))
        .help("pack it again with plain, relative names")
}

/// The archive cannot be parsed or decompressed.
pub fn damaged(archive: &Path, cause: impl Display) -> Error {
    Error::in_file(
        archive,
        format!("damaged, or not {} ({cause})", noun(archive)),
    )
    .help("download or pack it again")
}

/// A member's name, made short and safe to show in a message.
pub fn quoted(name: &str) -> String {
    format!("`{}`", clipped(&printable(name), 100))
}

fn noun(archive: &Path) -> &'static str {
    match Kind::of_name(archive) {
        None | Some(Kind::Zip) => "a zip",
        Some(Kind::Tar) => "a tar archive",
        Some(Kind::SevenZip) => "a 7z archive",
    }
}
