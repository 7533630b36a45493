//! Where things lie in the cache, and its locks.
//!
//! | Folder | Holds |
//! |---|---|
//! | `entries/KIND/KEY/` | One entry, such as a build or an unpacked zip |
//! | `manifests/KIND/KEY` | The files that the entry was made with, by which damage is noticed |
//! | `staging/` | Entries being filled. Renaming one into place makes it appear whole. |
//! | `facts/KEY` | A few bytes, such as where a compiler lies |
//! | `locks/` | Lock files. `size` also holds the entries' total size. |
//! | `results/` | The results of `grade` without `--out` |

use crate::base::digest::Digest;
use crate::base::error::{Result, ResultExt};
use crate::base::interrupt;
use std::fs::{self, DirBuilder, File, TryLockError};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Clone, Debug)]
pub struct Folders {
    pub root: PathBuf,
}

impl Folders {
    pub fn results(&self) -> PathBuf {
        self.root.join("results")
    }

    /// A new folder under `staging/`, with a shared lock on it.
    pub fn temporary_folder(&self) -> Result<(TempDir, File)> {
        let parent = self.root.join("staging");
        create_private_folder(&parent)?;
        let staged = tempfile::tempdir_in(&parent).writing(&parent)?;
        let lock = File::open(staged.path()).writing(&parent)?;
        lock.lock_shared().writing(&parent)?;
        Ok((staged, lock))
    }

    /// Deletes an entry by moving it into a temporary folder, so that nobody finds half of it.
    pub fn remove(&self, entry: &Path) -> Result<()> {
        let (trash, _lock) = self.temporary_folder()?;
        let _ = fs::remove_file(self.manifest_path(entry));
        fs::rename(entry, trash.path().join("removed")).writing(entry)
    }

    pub fn manifest_path(&self, entry: &Path) -> PathBuf {
        let kind_and_key = entry.strip_prefix(self.root.join("entries"));
        self.root
            .join("manifests")
            .join(kind_and_key.unwrap_or(Path::new("")))
    }

    pub fn entry_path(&self, kind: &str, key: Digest) -> PathBuf {
        self.root.join("entries").join(kind).join(key.to_string())
    }

    /// Waits for the exclusive lock called `name`. It polls, so that Ctrl-C is noticed.
    pub fn lock(&self, name: &str) -> Result<File> {
        let folder = self.root.join("locks");
        create_private_folder(&folder)?;
        let path = folder.join(name);
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
            .writing(&path)?;
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            interrupt::check()?;
            std::thread::sleep(LOCK_POLL_INTERVAL);
        }
        Ok(file)
    }
}

/// Only the user may enter, since the cache holds contestants' programs and unpacked answers.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    builder.recursive(true).mode(0o700);
    builder.create(path).writing(path)
}

/// What lies directly in `folder`; nothing if it cannot be read.
pub fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    entries.flatten().map(|entry| entry.path()).collect()
}
