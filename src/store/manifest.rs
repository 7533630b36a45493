//! Tells whether the files of a cache entry are still those that were put there.
//!
//! A cleaner, a full disk or a power cut can delete a cached program or cut it short. Running what
//! is left would charge a contestant with the crash.

use crate::base::digest::{Digest, Digester};
use crate::base::error::{Error, Result};
use crate::base::units::Size;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// A larger file is known by its size and its time alone, since reading a precompiled header for
/// every build would cost much of what it saves.
const LARGEST_DIGESTED_FILE: Size = Size::mib(16);

/// The files that an entry had when it was made. A file that has been added since does not matter.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    /// Their paths within the entry's folder.
    names: Vec<OsString>,
    content: Digest,
}

/// The state of an entry's files at a moment when they were whole.
#[derive(Debug)]
pub struct Snapshot {
    folder: PathBuf,
    names: Vec<OsString>,
    /// A digest of each file's inode, size and time, which is far quicker to check than its content.
    metadata: Digest,
}

impl Manifest {
    pub fn of_folder(folder: &Path) -> io::Result<Self> {
        let mut names: Vec<OsString> = Vec::new();
        for file in WalkDir::new(folder) {
            let file = file?;
            if file.file_type().is_file()
                && let Ok(name) = file.path().strip_prefix(folder)
            {
                names.push(name.into());
            }
        }
        let content = content_digest(folder, &names)?;
        Ok(Self { names, content })
    }

    /// A snapshot of `folder`, if it holds the manifest's files with their content.
    pub fn verify(self, folder: &Path) -> Option<Snapshot> {
        // The metadata is read first, so that a change while the content is read is noticed later.
        let metadata = metadata_digest(folder, &self.names).ok()?;
        if content_digest(folder, &self.names).ok()? != self.content {
            return None;
        }
        Some(Snapshot {
            folder: folder.to_owned(),
            names: self.names,
            metadata,
        })
    }
}

impl Snapshot {
    /// Fails if a file has been deleted, replaced or written to since the snapshot was taken.
    pub fn require_unchanged(&self) -> Result<()> {
        if metadata_digest(&self.folder, &self.names).is_ok_and(|now| now == self.metadata) {
            return Ok(());
        }
        Err(damage_error(&self.folder))
    }
}

/// The judge error for an entry whose files were deleted or changed while it was in use.
pub fn damage_error(folder: &Path) -> Error {
    let cause = format!(
        "the cache entry {} was deleted or changed while it was in use",
        folder.display()
    );
    Error::judge(cause).help("run the command again, and it will make the entry anew")
}

fn content_digest(folder: &Path, names: &[OsString]) -> io::Result<Digest> {
    let mut digester = Digester::new("entry content 1");
    for name in names {
        let file = File::open(folder.join(name))?;
        let metadata = file.metadata()?;
        if Size::bytes(metadata.len()) > LARGEST_DIGESTED_FILE {
            digester.value(&size_and_time(&metadata));
        } else {
            digester.stream(file)?;
        }
        digester.value(&is_executable(&metadata));
    }
    Ok(digester.finish())
}

fn metadata_digest(folder: &Path, names: &[OsString]) -> io::Result<Digest> {
    let mut digester = Digester::new("entry metadata 1");
    for name in names {
        let metadata = folder.join(name).symlink_metadata()?;
        digester.value(&(metadata.ino(), metadata.mode(), size_and_time(&metadata)));
    }
    Ok(digester.finish())
}

/// The size, and the seconds and nanoseconds of the last modification.
fn size_and_time(metadata: &Metadata) -> [i64; 3] {
    [
        metadata.len() as i64,
        metadata.mtime(),
        metadata.mtime_nsec(),
    ]
}

fn is_executable(metadata: &Metadata) -> bool {
    metadata.mode() & 0o100 != 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn any_loss_is_noticed_and_an_added_file_is_no_damage() {
        type Change = fn(&Path) -> io::Result<()>;
        let changes: [(Change, bool); 5] = [
            (|_| Ok(()), true),
            (|file| fs::write(file.with_file_name("other"), "x"), true),
            (|file| fs::write(file, "con"), false),
            (|file| fs::remove_file(file), false),
            (|file| fs::remove_dir_all(file.parent().unwrap()), false),
        ];
        for (number, (change, is_whole)) in changes.into_iter().enumerate() {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join("out/program");
            fs::create_dir(folder.path().join("out")).unwrap();
            fs::write(&file, "content").unwrap();
            let manifest = || Manifest::of_folder(folder.path()).unwrap();
            let stored = manifest();
            let snapshot = manifest().verify(folder.path()).unwrap();
            change(&file).unwrap();
            assert_eq!(snapshot.require_unchanged().is_ok(), is_whole, "{number}");
            assert_eq!(stored.verify(folder.path()).is_some(), is_whole, "{number}");
        }
    }

    #[test]
    fn zeroes_in_place_of_the_content_are_noticed_though_size_and_time_agree() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("program");
        fs::write(&path, "content").unwrap();
        let manifest = Manifest::of_folder(folder.path()).unwrap();
        let time = path.metadata().unwrap().modified().unwrap();
        fs::write(&path, [0; 7]).unwrap();
        File::open(&path).unwrap().set_modified(time).unwrap();
        assert!(manifest.verify(folder.path()).is_none());
    }
}
