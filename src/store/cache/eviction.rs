//! Keeps the cache within its capacity, by removing the entries that nobody is using.

use super::folders::{Folders, paths_in};
use crate::base::error::{Result, ResultExt};
use crate::base::units::Size;
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

/// The lock that guards eviction. Its file holds the entries' total size, in bytes.
const SIZE_LOCK: &str = "size";
/// A staging folder is unlocked for an instant after its creation, so a younger one is left alone.
const MIN_ABANDONED_AGE: Duration = Duration::from_secs(60);

/// An entry as [`list`] describes it.
pub struct EntryInfo {
    /// Such as `builds` or `archives`.
    pub kind: String,
    /// The disk space that it takes.
    pub size: Size,
    path: PathBuf,
    last_used: SystemTime,
}

/// Whether a living process has pinned the entry. Ask while holding the entry's exclusive lock,
/// which keeps anyone from pinning it afterwards.
pub fn is_pinned(folders: &Folders, entry: &Path) -> bool {
    paths_in(&folders.root.join("staging"))
        .iter()
        .any(|folder| pin_path(folder, entry).exists() && lock_if_unused(folder).is_none())
}

/// Measures every entry.
pub fn list(folders: &Folders) -> Vec<EntryInfo> {
    let describe = |path: PathBuf| {
        Some(EntryInfo {
            kind: path.parent()?.file_name()?.to_string_lossy().into_owned(),
            size: disk_usage(&path),
            last_used: path.symlink_metadata().ok()?.modified().ok()?,
            path,
        })
    };
    let kinds = paths_in(&folders.root.join("entries"));
    let entries = kinds.iter().flat_map(|kind| paths_in(kind));
    entries.filter_map(describe).collect()
}

/// Removes all that is not in use, and returns the size of the entries that stay.
pub fn clear(folders: &Folders) -> Result<Size> {
    let mut size_file = folders.lock(SIZE_LOCK)?;
    let _ = fs::remove_dir_all(folders.root.join("facts"));
    if let Some(_lock) = lock_if_unused(&folders.results()) {
        let _ = fs::remove_dir_all(folders.results());
    }
    let remaining = evict_down_to(folders, Size::ZERO);
    write_total_size(folders, &mut size_file, remaining)?;
    Ok(remaining)
}

/// Adds a new entry's size to the running total, so that the whole cache is measured only when
/// it seems full. It is then cut to four fifths, which leaves room for more than one entry.
pub fn add_to_total_size(folders: &Folders, added: Size, capacity: Size) -> Result<()> {
    let mut size_file = folders.lock(SIZE_LOCK)?;
    let total = match read_total_size(&mut size_file) {
        Some(before) if before + added <= capacity => before + added,
        _ => evict_down_to(folders, Size::bytes(capacity.as_bytes() / 5 * 4)),
    };
    write_total_size(folders, &mut size_file, total)
}

fn write_total_size(folders: &Folders, size_file: &mut File, total: Size) -> Result<()> {
    size_file
        .rewind()
        .and_then(|()| size_file.set_len(0))
        .and_then(|()| write!(size_file, "{}", total.as_bytes()))
        .writing(&folders.root)
}

/// Removes unused entries, least recently used first, until the rest take at most `target`.
/// Returns what they take.
fn evict_down_to(folders: &Folders, target: Size) -> Size {
    remove_abandoned_staging(folders);
    let mut entries = list(folders);
    entries.sort_by_key(|entry| entry.last_used);
    let mut total: u64 = entries.iter().map(|entry| entry.size.as_bytes()).sum();
    for entry in entries {
        if total > target.as_bytes()
            && let Some(_lock) = lock_if_unused(&entry.path)
            && !is_pinned(folders, &entry.path)
            && folders.remove(&entry.path).is_ok()
        {
            total -= entry.size.as_bytes();
        }
    }
    Size::bytes(total)
}

/// Removes the staging folders that killed processes have left behind.
fn remove_abandoned_staging(folders: &Folders) {
    let age = |path: &Path| {
        path.symlink_metadata()
            .ok()?
            .modified()
            .ok()?
            .elapsed()
            .ok()
    };
    for folder in paths_in(&folders.root.join("staging")) {
        let is_old = age(&folder).is_some_and(|age| age > MIN_ABANDONED_AGE);
        if is_old && lock_if_unused(&folder).is_some() {
            let _ = fs::remove_dir_all(&folder);
        }
    }
}

/// The file by which the pins in `folder` hold the entry at the path `entry`.
pub fn pin_path(folder: &Path, entry: &Path) -> PathBuf {
    let key = entry.file_name().unwrap_or_default();
    folder.join(key).with_extension("pin")
}

/// An exclusive lock on `folder`, if no process holds any lock on it.
fn lock_if_unused(folder: &Path) -> Option<File> {
    let lock = File::open(folder).ok()?;
    lock.try_lock().ok()?;
    Some(lock)
}

/// `None` if no total has been written yet, or it is damaged.
fn read_total_size(size_file: &mut File) -> Option<Size> {
    let mut text = String::new();
    size_file.read_to_string(&mut text).ok()?;
    Some(Size::bytes(text.parse().ok()?))
}

/// The space that `folder` takes, as `du` counts it.
pub fn disk_usage(folder: &Path) -> Size {
    const STAT_BLOCK_BYTES: u64 = 512;
    let files = WalkDir::new(folder).into_iter().flatten();
    let blocks = files.filter_map(|file| Some(file.metadata().ok()?.blocks()));
    Size::bytes(blocks.sum::<u64>() * STAT_BLOCK_BYTES)
}
