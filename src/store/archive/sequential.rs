//! Unpacks the archives whose members can only be read in order: tar and 7z. Like a zip's, all their
//! members are checked before any is written, and only folders and regular files are ever created.

use super::errors::damaged;
use super::extract::{COPY_BUFFER_BYTES, Destination, Summary};
use super::limits::Limits;
use super::members::{decode_path, safe_name};
use super::names::NameDecoder;
use crate::base::encoding::Decoder;
use crate::base::error::{Error, Result, ResultExt};
use crate::base::interrupt;
use flate2::read::MultiGzDecoder;
use sevenz_rust2::{ArchiveEntry, ArchiveReader, Password};
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// What a tar's headers and padding may add to each member.
const TAR_BYTES_PER_MEMBER: u64 = 4096;
/// The most memory that a 7z's index or dictionary may ask for.
const SEVEN_ZIP_MEMORY_KIB: usize = 256 * 1024;
/// The bits of a Unix mode that give a file's type, and their value for a symbolic link.
const FILE_TYPE_BITS: u32 = 0o170_000;
const LINK_TYPE: u32 = 0o120_000;
const OWNER_EXECUTES: u32 = 0o100;

/// What an archive says of one of its members.
struct Header {
    raw_name: Vec<u8>,
    kind: MemberKind,
    size: u64,
    is_executable: bool,
    modified: Option<SystemTime>,
}

#[derive(PartialEq)]
enum MemberKind {
    File,
    Link,
    /// A folder, which the paths of its files imply, or a device.
    Other,
}

/// Writes the members of the archive at `path` beneath `root`.
struct Writer<'a> {
    path: &'a Path,
    root: &'a Path,
    limits: Limits,
    names: NameDecoder,
    skipped_links: Vec<String>,
    buffer: Vec<u8>,
}

pub fn extract_tar(path: &Path, limits: Limits, decoder: &Decoder, root: &Path) -> Result<Summary> {
    let mut headers: Vec<Header> = Vec::new();
    let mut total_size: u64 = 0;
    for_each_in_tar(path, limits, |header, _content| {
        total_size = total_size.saturating_add(header.size);
        headers.push(header);
        limits.check_entries(path, headers.len())?;
        limits.check_size(path, total_size)
    })?;
    let mut writer = Writer::new(path, root, limits, &headers, decoder)?;
    for_each_in_tar(path, limits, |header, content| {
        writer.write(&header, content)
    })?;
    Ok(writer.finish())
}

fn for_each_in_tar(
    path: &Path,
    limits: Limits,
    mut visit: impl FnMut(Header, &mut dyn Read) -> Result<()>,
) -> Result<()> {
    // People call a plain tar `.tar.gz`, and the other way round.
    let mut magic = [0; 2];
    let has_magic = File::open(path)
        .reading(path)?
        .read_exact(&mut magic)
        .is_ok();
    let file = BufReader::new(File::open(path).reading(path)?);
    let stream: Box<dyn Read> = if has_magic && magic == [0x1f, 0x8b] {
        Box::new(MultiGzDecoder::new(file))
    } else {
        Box::new(file)
    };
    // This bounds the long names and other records that are no members.
    let longest = limits.size.as_bytes() + limits.entries as u64 * TAR_BYTES_PER_MEMBER;
    let mut archive = tar::Archive::new(stream.take(longest));
    for entry in archive.entries().map_err(|cause| damaged(path, cause))? {
        interrupt::check()?;
        let mut entry = entry.map_err(|cause| damaged(path, cause))?;
        let stated = entry.header();
        let kind = match stated.entry_type() {
            kind if kind.is_file() || kind.is_contiguous() => MemberKind::File,
            kind if kind.is_symlink() || kind.is_hard_link() => MemberKind::Link,
            _ => MemberKind::Other,
        };
        let since_epoch = stated.mtime().ok().map(Duration::from_secs);
        let header = Header {
            raw_name: entry.path_bytes().into_owned(),
            kind,
            size: entry.size(),
            is_executable: stated.mode().is_ok_and(|mode| mode & OWNER_EXECUTES != 0),
            modified: since_epoch.and_then(|time| SystemTime::UNIX_EPOCH.checked_add(time)),
        };
        visit(header, &mut entry)?;
    }
    Ok(())
}

pub fn extract_7z(path: &Path, limits: Limits, decoder: &Decoder, root: &Path) -> Result<Summary> {
    let file = BufReader::new(File::open(path).reading(path)?);
    let mut reader =
        ArchiveReader::new_with_memory_limit(file, Password::empty(), SEVEN_ZIP_MEMORY_KIB)
            .map_err(|cause| unreadable_7z(path, cause))?;
    reader.set_thread_count(1);
    let headers: Vec<Header> = reader.archive().files.iter().map(header_in_7z).collect();
    let total_size = headers
        .iter()
        .map(|header| header.size)
        .fold(0, u64::saturating_add);
    limits.check_entries(path, headers.len())?;
    limits.check_size(path, total_size)?;

    let mut writer = Writer::new(path, root, limits, &headers, decoder)?;
    let mut failure: Option<Error> = None;
    let ending = reader.for_each_entries(|entry, content| {
        if failure.is_none() {
            failure = writer.write(&header_in_7z(entry), content).err();
        }
        if failure.is_none() {
            // The next member starts where this one ends, even if this one was not written.
            std::io::copy(content, &mut std::io::sink())?;
        }
        Ok(failure.is_none())
    });
    if let Some(error) = failure {
        return Err(error);
    }
    ending.map_err(|cause| unreadable_7z(path, cause))?;
    Ok(writer.finish())
}

/// The library's own messages are its `Debug` output, which is not for users.
fn unreadable_7z(path: &Path, error: sevenz_rust2::Error) -> Error {
    use sevenz_rust2::Error::{
        Io, MaxMemLimited, PasswordRequired, Unsupported, UnsupportedCompressionMethod,
    };
    match error {
        Io(cause, _) => damaged(path, cause),
        PasswordRequired
        | Unsupported(_)
        | UnsupportedCompressionMethod(_)
        | MaxMemLimited { .. } => Error::in_file(
            path,
            "it is encrypted, or compressed in a way that tribunal does not read",
        )
        .help("unpack it, and give the folder"),
        _ => damaged(path, "its header or a checksum is wrong"),
    }
}

fn header_in_7z(entry: &ArchiveEntry) -> Header {
    // An archiver on Unix keeps the mode in the upper half of the attributes.
    let mode = entry.windows_attributes >> 16;
    let kind = if entry.is_directory || entry.is_anti_item {
        MemberKind::Other
    } else if mode & FILE_TYPE_BITS == LINK_TYPE {
        MemberKind::Link
    } else {
        MemberKind::File
    };
    Header {
        raw_name: entry.name.clone().into_bytes(),
        kind,
        size: entry.size,
        is_executable: mode & OWNER_EXECUTES != 0,
        modified: entry
            .has_last_modified_date
            .then(|| entry.last_modified_date.into()),
    }
}

impl<'a> Writer<'a> {
    /// Checks the names in `headers`, and creates `root`.
    fn new(
        path: &'a Path,
        root: &'a Path,
        limits: Limits,
        headers: &[Header],
        decoder: &Decoder,
    ) -> Result<Self> {
        let writer = Self {
            path,
            root,
            limits,
            names: NameDecoder::new(headers.iter().map(|header| &header.raw_name[..]), decoder),
            skipped_links: Vec::new(),
            buffer: vec![0; COPY_BUFFER_BYTES],
        };
        for header in headers {
            writer.name_of(header)?;
        }
        fs::create_dir(root).writing(root)?;
        Ok(writer)
    }

    fn name_of(&self, header: &Header) -> Result<String> {
        safe_name(
            &decode_path(&self.names, &header.raw_name),
            self.path,
            self.limits,
        )
    }

    fn write(&mut self, header: &Header, mut content: &mut dyn Read) -> Result<()> {
        let name = self.name_of(header)?;
        if header.kind == MemberKind::Other || name.is_empty() {
            return Ok(());
        }
        let destination = Destination {
            archive: self.path,
            name: &name,
            path: &self.root.join(&name),
        };
        destination.create_parent()?;
        if header.kind == MemberKind::Link {
            self.skipped_links.push(name);
            return Ok(());
        }
        // A tar to which a file was added again holds it twice, and the later one counts.
        let _ = fs::remove_file(destination.path);
        let mut file = destination.create_file(header.is_executable)?;
        destination.copy(&mut content, header.size, &mut file, &mut self.buffer)?;
        if file.metadata().writing(destination.path)?.len() < header.size {
            return Err(damaged(self.path, "it ends too early"));
        }
        if let Some(time) = header.modified {
            let _ = file.set_modified(time);
        }
        Ok(())
    }

    fn finish(self) -> Summary {
        Summary {
            skipped_links: self.skipped_links,
            guessed_encoding: self.names.guess(),
        }
    }
}
