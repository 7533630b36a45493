//! Unpacks a zip, a tar or a 7z archive into the cache, once for each content.

mod errors;
mod extract;
mod kind;
mod limits;
mod members;
mod names;
mod sequential;
mod timestamps;

pub use kind::without_suffix;
pub use limits::Limits;
pub use names::NameDecoder;

use super::cache::{Cache, Entry};
use crate::base::digest::Digester;
use crate::base::encoding::Decoder;
use crate::base::error::{Error, Result, ResultExt};
use extract::Summary;
use kind::Kind;
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use zip::ZipArchive;

/// The folder of a cache entry that holds the archive's files.
const FILES_FOLDER: &str = "files";
/// The file of a cache entry that holds its [`Summary`].
const SUMMARY_FILE: &str = "summary.json";

/// An archive whose files lie in the cache.
#[derive(Debug)]
pub struct Unpacked {
    /// The folder that stands for the archive's root.
    pub folder: PathBuf,
    /// The names of the symbolic links that were not unpacked.
    pub skipped_links: Vec<String>,
    /// Keeps the folder from being evicted.
    pub entry: Entry,
}

/// Whether `path` is a file with the extension or the magic number of a zip.
pub fn is_zip(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let extension = path.extension().unwrap_or_default();
    if extension.eq_ignore_ascii_case("zip") {
        return true;
    }
    let mut magic = [0; 4];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut magic));
    read.is_ok() && magic == *b"PK\x03\x04"
}

/// Whether `path` is a file that [`unpack`] takes.
pub fn is_archive(path: &Path) -> bool {
    is_zip(path) || (path.is_file() && Kind::of_name(path).is_some())
}

/// Unpacks the archive at `path`, or finds it already unpacked. Files keep their modification times,
/// and whether they are executable. `decoder` is told if the encoding of their names was guessed.
pub fn unpack(path: &Path, limits: Limits, cache: &Cache, decoder: &Decoder) -> Result<Unpacked> {
    let metadata = fs::metadata(path).reading(path)?;
    if !metadata.is_file() {
        return Err(Error::in_file(path, "not a regular file").help("name a zip file"));
    }
    limits.check_size(path, metadata.len())?;

    let file = File::open(path).reading(path)?;
    let mut key = Digester::new("zip 3");
    key.value(&limits).value(&decoder.stated());
    key.stream(&file).reading(path)?;
    let entry = cache.get_or_create("archives", key.finish(), |entry_folder| {
        let target = entry_folder.join(FILES_FOLDER);
        let summary = match Kind::of_name(path) {
            Some(Kind::Tar) => sequential::extract_tar(path, limits, decoder, &target)?,
            Some(Kind::SevenZip) => sequential::extract_7z(path, limits, decoder, &target)?,
            Some(Kind::Zip) | None => extract_zip(file, path, limits, decoder, &target)?,
        };
        let json = serde_json::to_vec(&summary).writing(entry_folder)?;
        fs::write(entry_folder.join(SUMMARY_FILE), json).writing(entry_folder)
    })?;

    let json = fs::read(entry.path.join(SUMMARY_FILE)).trying("read the cache")?;
    let summary: Summary = serde_json::from_slice(&json).trying("read the cache")?;
    decoder.record_unpacking(path, &entry.path.join(FILES_FOLDER));
    if let Some(guess) = summary.guessed_encoding {
        decoder.record_guess(guess, path);
    }
    Ok(Unpacked {
        folder: entry.path.join(FILES_FOLDER),
        skipped_links: summary.skipped_links,
        entry,
    })
}

fn extract_zip(
    file: File,
    path: &Path,
    limits: Limits,
    decoder: &Decoder,
    target: &Path,
) -> Result<Summary> {
    let mut zip =
        ZipArchive::new(BufReader::new(file)).map_err(|cause| errors::damaged(path, cause))?;
    let listing = members::list(&zip, path, limits, decoder)?;
    Ok(Summary {
        skipped_links: extract::extract(&mut zip, path, &listing, limits, target)?,
        guessed_encoding: if listing.name_decoder.has_guess_failed() {
            None
        } else {
            listing.name_decoder.guess()
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use zip::write::SimpleFileOptions;

    #[test]
    fn names_that_no_guess_can_read_are_in_the_formats_own_code_page() {
        let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for name in ["Jos@/a.c", "Ren@/a.c", "Ren#/a.c"] {
            writer
                .start_file(name, SimpleFileOptions::default())
                .unwrap();
        }
        let mut bytes = writer.finish().unwrap().into_inner();
        for (stand_in, byte) in [("@/a.c", 0x82), ("#/a.c", 0x8a)] {
            for at in memchr::memmem::find_iter(&bytes.clone(), stand_in) {
                bytes[at] = byte;
            }
        }
        let folder = tempfile::tempdir().unwrap();
        let zip = folder.path().join("class.zip");
        fs::write(&zip, bytes).unwrap();
        let cache = Cache::within(folder.path());
        let unpacked = unpack(&zip, Limits::default(), &cache, &Decoder::default()).unwrap();
        for name in ["José/a.c", "René/a.c", "Renè/a.c"] {
            assert!(unpacked.folder.join(name).is_file(), "{name}");
        }
    }

    #[test]
    fn a_guess_is_noted_from_the_cache_too_and_a_stated_encoding_unpacks_anew() {
        let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default();
        writer.start_file("@@.in", options).unwrap();
        let mut bytes = writer.finish().unwrap().into_inner();
        for at in memchr::memmem::find_iter(&bytes.clone(), "@@.") {
            bytes[at..at + 2].copy_from_slice(b"\xc7\xd1");
        }
        let folder = tempfile::tempdir().unwrap();
        let zip = folder.path().join("cases.zip");
        fs::write(&zip, bytes).unwrap();
        let cache = Cache::within(folder.path());

        // The flag, the file's name, and the number of notes.
        for (flag, name, notes) in [
            (None, "한.in", 1),
            (None, "한.in", 1),
            (Some("latin1"), "ÇÑ.in", 0),
        ] {
            let decoder = Decoder::new(flag.map(|label| label.parse().unwrap()));
            let unpacked = unpack(&zip, Limits::default(), &cache, &decoder).unwrap();
            assert!(unpacked.folder.join(name).is_file(), "{name}");
            let noted = decoder.take_notes();
            assert_eq!(noted.len(), notes);
            assert!(noted.iter().all(|note| note.contains("cases.zip as CP949")));
        }
    }
}
