//! Lists a zip's members from its central directory, and checks them before anything is written.

use super::errors::{bad_name, damaged, quoted, too_large};
use super::limits::Limits;
use super::names::NameDecoder;
use crate::base::encoding::Decoder;
use crate::base::error::{Error, Result};
use std::io::{Read, Seek};
use std::path::Path;
use zip::{CompressionMethod, ZipArchive};

/// Linux's limit on one component of a path, in bytes.
const MAX_COMPONENT_LENGTH: usize = 255;
/// Half of Linux's limit on a path, which leaves room for the cache's own path in front.
pub const MAX_PATH_LENGTH: usize = 2048;

/// The members of a zip that has passed every check.
pub struct Listing {
    /// Its files and symbolic links. Folders are implied by their paths.
    pub members: Vec<Member>,
    /// What decoded their names, and must decode the links' targets alike.
    pub name_decoder: NameDecoder,
}

pub struct Member {
    /// Its position in the central directory.
    pub index: usize,
    /// A relative path without `.` or `..`, which is safe to join to a folder.
    pub name: String,
}

/// Checks all that `zip` says of itself against `limits`. `path` names it in errors.
pub fn list(
    zip: &ZipArchive<impl Read + Seek>,
    path: &Path,
    limits: Limits,
    decoder: &Decoder,
) -> Result<Listing> {
    limits.check_entries(path, zip.len())?;
    if zip.has_duplicate_names() {
        return Err(Error::in_file(path, "two entries have the same name").help("pack it again"));
    }
    let headers = (0..zip.len())
        .map(|index| zip.by_index_data(index))
        .collect::<std::result::Result<Vec<_>, _>>()
        .map_err(|cause| damaged(path, cause))?;
    let name_decoder = NameDecoder::new(headers.iter().map(|header| header.name_raw()), decoder);

    let mut members: Vec<Member> = Vec::new();
    let mut total_size: u64 = 0;
    for (index, header) in headers.iter().enumerate() {
        let written_name = if name_decoder.has_guess_failed() {
            // The zip crate reads a name as the format prescribes: as UTF-8, or in code page 437.
            let name = header.name().map_err(|cause| damaged(path, cause))?;
            name.replace('\\', "/")
        } else {
            decode_path(&name_decoder, header.name_raw())
        };
        let name = safe_name(&written_name, path, limits)?;
        let is_folder = written_name.ends_with('/') || name.is_empty();
        if is_folder {
            continue;
        }
        if header.encrypted() {
            return Err(
                Error::in_file(path, format!("{} is encrypted", quoted(&name)))
                    .help("unpack the zip with its password, and give the folder"),
            );
        }
        let supported = [CompressionMethod::Stored, CompressionMethod::Deflated];
        if !supported.contains(&header.compression()) {
            let name = quoted(&name);
            let cause = format!("{name} is compressed by a method other than deflate");
            return Err(Error::in_file(path, cause).help("unpack the zip, and give the folder"));
        }
        total_size = total_size.saturating_add(header.size());
        limits.check_size(path, total_size)?;
        members.push(Member { index, name });
    }
    Ok(Listing {
        members,
        name_decoder,
    })
}

/// A path as the zip holds it, with `/` for the backslashes that some archivers write.
pub fn decode_path(name_decoder: &NameDecoder, raw: &[u8]) -> String {
    name_decoder.decode(raw).replace('\\', "/")
}

/// Normalises a member's name, and refuses the archive if no file may be created under that name.
pub fn safe_name(written_name: &str, archive: &Path, limits: Limits) -> Result<String> {
    let Some(name) = resolve("", written_name) else {
        return Err(bad_name(archive, written_name, "leads out of the archive"));
    };
    if name.split('/').count() > limits.depth {
        let excess = format!("folders more than {} deep", limits.depth);
        return Err(too_large(archive, excess));
    }
    let is_too_long = name.len() > MAX_PATH_LENGTH
        || name
            .split('/')
            .any(|part| part.len() > MAX_COMPONENT_LENGTH);
    if is_too_long || name.contains('\0') {
        return Err(bad_name(archive, &name, "cannot be the name of a file"));
    }
    Ok(name)
}

/// Where `path` leads from the zip's folder `folder`. `None` if that is outside the zip.
pub fn resolve(folder: &str, path: &str) -> Option<String> {
    let has_drive_letter = path.get(1..3) == Some(":/");
    if path.starts_with('/') || has_drive_letter {
        return None;
    }
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_resolved_only_inside_the_zip() {
        for (folder, path, resolved) in [
            ("", "./a//b", Some("a/b")),
            ("a/b", "../c", Some("a/c")),
            ("a", "../../c", None),
            ("", "/etc/passwd", None),
            ("", "C:/1.in", None),
        ] {
            assert_eq!(resolve(folder, path).as_deref(), resolved, "{path}");
        }
    }
}
