//! Writes a checked zip's members to the disk, each through a [`Destination`], as tar and 7z do too.
//!
//! Only folders and regular files are ever created, so no name can lead out through a link.

use super::errors::{bad_name, damaged, quoted};
use super::limits::Limits;
use super::members::{Listing, MAX_PATH_LENGTH, decode_path, resolve};
use super::timestamps::modification_time;
use crate::base::encoding::Encoding;
use crate::base::error::{Result, ResultExt};
use crate::base::interrupt;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use zip::ZipArchive;

pub const COPY_BUFFER_BYTES: usize = 128 * 1024;
/// How many links in a row are sure to be followed to a file.
const MAX_LINK_CHAIN: usize = 8;

/// What unpacking found out. It is cached beside the files, so that a cache hit can report it too.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub skipped_links: Vec<String>,
    pub guessed_encoding: Option<Encoding>,
}

/// A symbolic link among a zip's members.
struct Link {
    name: String,
    /// Relative to the link's own folder.
    target: String,
}

/// Writes the members of `listing` beneath the new folder `root`, and returns the names of the
/// symbolic links that it skipped. `zip_path` names the zip in errors.
pub fn extract(
    zip: &mut ZipArchive<impl Read + Seek>,
    zip_path: &Path,
    listing: &Listing,
    limits: Limits,
    root: &Path,
) -> Result<Vec<String>> {
    fs::create_dir(root).writing(root)?;
    let mut links: Vec<Link> = Vec::new();
    let mut buffer = vec![0; COPY_BUFFER_BYTES];
    for member in &listing.members {
        let mut content = zip
            .by_index(member.index)
            .map_err(|cause| damaged(zip_path, cause))?;
        let destination = Destination {
            archive: zip_path,
            name: &member.name,
            path: &root.join(&member.name),
        };
        destination.create_parent()?;
        if content.is_symlink() {
            let mut target: Vec<u8> = Vec::new();
            content
                .take(MAX_PATH_LENGTH as u64)
                .read_to_end(&mut target)
                .map_err(|cause| damaged(zip_path, cause))?;
            links.push(Link {
                name: member.name.clone(),
                target: decode_path(&listing.name_decoder, &target),
            });
            continue;
        }
        let is_executable = content.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let mut file = destination.create_file(is_executable)?;
        let stated_size = content.size();
        destination.copy(&mut content, stated_size, &mut file, &mut buffer)?;
        if let Some(time) = modification_time(content.extra_data_fields(), content.last_modified())
        {
            let _ = file.set_modified(time);
        }
    }
    if limits.follows_links {
        replace_with_hard_links(root, &mut links)?;
    }
    Ok(links.into_iter().map(|link| link.name).collect())
}

/// Where one member is written, and what errors call it.
pub struct Destination<'a> {
    pub archive: &'a Path,
    /// The member's name within the archive.
    pub name: &'a str,
    /// Its place on the disk.
    pub path: &'a Path,
}

impl Destination<'_> {
    pub fn create_parent(&self) -> Result<()> {
        let parent = self.path.parent().unwrap_or(self.path);
        self.check_created(fs::create_dir_all(parent))
    }

    pub fn create_file(&self, is_executable: bool) -> Result<File> {
        let mode = if is_executable { 0o700 } else { 0o600 };
        let mut options = File::options();
        options.write(true).create_new(true).mode(mode);
        self.check_created(options.open(self.path))
    }

    /// Blames the archive if another member is in the way, and this machine for any other failure.
    fn check_created<T>(&self, created: io::Result<T>) -> Result<T> {
        match created.as_ref().map_err(io::Error::kind) {
            Err(ErrorKind::AlreadyExists | ErrorKind::NotADirectory) => Err(bad_name(
                self.archive,
                self.name,
                "has the name of another entry",
            )),
            _ => created.writing(self.path),
        }
    }

    /// Copies `content` to `file`, and fails if it exceeds `stated_size`. The stated sizes have
    /// been checked against the limit, so this is all that is needed to stop a zip bomb.
    pub fn copy(
        &self,
        content: &mut impl Read,
        stated_size: u64,
        file: &mut File,
        buffer: &mut [u8],
    ) -> Result<()> {
        let mut copied: u64 = 0;
        loop {
            interrupt::check()?;
            let length = content
                .read(buffer)
                .map_err(|cause| damaged(self.archive, cause))?;
            if length == 0 {
                return Ok(());
            }
            copied += length as u64;
            if copied > stated_size {
                let cause = format!("{} is larger than it claims", quoted(self.name));
                return Err(damaged(self.archive, cause));
            }
            file.write_all(&buffer[..length]).writing(self.path)?;
        }
    }
}

/// Makes a hard link for each symbolic link that leads to a file beneath `root`, and removes it
/// from `links`. A link to another link succeeds in the round after that one.
fn replace_with_hard_links(root: &Path, links: &mut Vec<Link>) -> Result<()> {
    let try_to_link = |link: &Link| {
        let folder = link.name.rsplit_once('/').map_or("", |(folder, _)| folder);
        resolve(folder, &link.target)
            .is_some_and(|file| fs::hard_link(root.join(file), root.join(&link.name)).is_ok())
    };
    for _ in 0..MAX_LINK_CHAIN {
        interrupt::check()?;
        links.retain(|link| !try_to_link(link));
    }
    Ok(())
}
