//! The user's cache: folders that are made once and found again by a digest of all that went into
//! them. Several processes may use it at once.
//!
//! | Folder | Holds |
//! |---|---|
//! | `entries/KIND/KEY/` | One entry, such as a build or an unpacked zip |
//! | `manifests/KIND/KEY` | The files that the entry was made with, by which damage is noticed |
//! | `staging/` | Entries being filled. Renaming one into place makes it appear whole. |
//! | `facts/KEY` | A few bytes, such as where a compiler lies |
//! | `locks/` | Lock files. `size` also holds the entries' total size. |
//! | `results/` | The results of `grade` without `--out` |
//!
//! Whoever uses an entry holds a shared lock on its folder, or pins it. When the cache is full, the
//! other entries that were used longest ago are evicted.

use super::atomic;
use super::manifest::{Manifest, Snapshot, damage_error};
use crate::base::digest::Digest;
use crate::base::error::{Error, Result, ResultExt};
use crate::base::interrupt;
use crate::base::parallel;
use crate::base::units::Size;
use std::fs::{self, DirBuilder, File, Metadata, Permissions, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};
use tempfile::{NamedTempFile, TempDir};
use walkdir::WalkDir;

pub const DEFAULT_CAPACITY: Size = Size::mib(2048);
/// The folder under `tribunal/`. A release that lays entries out differently uses another.
const LAYOUT_VERSION: &str = "v1";
/// The lock that guards eviction. Its file holds the entries' total size, in bytes.
const SIZE_LOCK: &str = "size";
const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(5);
/// A staging folder is unlocked for an instant after its creation, so a younger one is left alone.
const MIN_ABANDONED_AGE: Duration = Duration::from_secs(60);

/// A handle on the cache folder.
#[derive(Clone, Debug)]
pub struct Cache {
    root: PathBuf,
    /// The total size of entries beyond which some are evicted.
    pub capacity: Size,
}

/// An entry in use. It is not evicted while this value lives.
#[derive(Debug)]
pub struct Entry {
    /// The entry's folder, whose name is its key.
    pub path: PathBuf,
    /// Its files as they were found whole. A lock does not stop another program from deleting them.
    pub snapshot: Arc<Snapshot>,
    _shared_lock: File,
}

/// Keeps any number of entries from being evicted, with one open file for them all. It is a locked
/// staging folder that holds an empty file for each entry.
#[derive(Debug)]
pub struct Pins {
    folder: TempDir,
    /// One for each pinned entry.
    snapshots: Mutex<Vec<Arc<Snapshot>>>,
    _shared_lock: File,
}

impl Pins {
    /// Keeps `entry` for as long as this value lives, and closes the entry's own lock.
    pub fn add(&self, entry: Entry) -> Result<()> {
        let pin = pin_path(self.folder.path(), &entry.path);
        parallel::lock(&self.snapshots).push(entry.snapshot.clone());
        fs::write(&pin, "").writing(&pin)
    }

    /// Fails if a file of any pinned entry has been deleted or changed since the entry was opened.
    pub fn require_unchanged(&self) -> Result<()> {
        let snapshots = parallel::lock(&self.snapshots);
        snapshots
            .iter()
            .try_for_each(|snapshot| snapshot.require_unchanged())
    }
}

/// What [`Cache::look_up`] finds.
pub enum Lookup<'a> {
    Hit(Entry),
    Miss(VacantEntry<'a>),
}

/// The sole right to create an entry. Dropping it leaves the cache as it was.
pub struct VacantEntry<'a> {
    cache: &'a Cache,
    /// Where the entry will lie.
    destination: PathBuf,
    staged: TempDir,
    /// On the staged folder. It follows the folder through the rename.
    shared_lock: File,
    /// Makes others who want the same entry wait.
    _creation_lock: File,
}

/// An entry as [`Cache::list`] describes it.
pub struct EntryInfo {
    /// Such as `builds` or `archives`.
    pub kind: String,
    /// The disk space that it takes.
    pub size: Size,
    path: PathBuf,
    last_used: SystemTime,
}

impl Cache {
    /// Opens the cache under `$XDG_CACHE_HOME` or `~/.cache`, and creates it if need be.
    pub fn open(capacity: Size) -> Result<Self> {
        let help = "set XDG_CACHE_HOME to a folder that you can write to";
        let base = std::env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
            .or_else(|| Some(std::env::home_dir()?.join(".cache")));
        let Some(base) = base else {
            return Err(Error::judge("there is no home folder to keep the cache in").help(help));
        };
        let root = base.join("tribunal").join(LAYOUT_VERSION);
        let root = create_private_folder(&root)
            .and_then(|()| root.canonicalize().writing(&root))
            .map_err(|error| error.help(help))?;
        Ok(Self { root, capacity })
    }

    /// A cache in a test's own folder.
    #[cfg(any(test, fuzzing))]
    pub fn within(folder: &Path) -> Self {
        Self {
            root: folder.to_owned(),
            capacity: DEFAULT_CAPACITY,
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where `grade` keeps results when it has no folder of its own.
    pub fn results_folder(&self) -> PathBuf {
        self.root.join("results")
    }

    /// The entry of this `kind` and `key`, if it exists and is whole. It counts as used now.
    pub fn get(&self, kind: &str, key: Digest) -> Option<Entry> {
        let path = self.entry_path(kind, key);
        let lock = File::open(&path).ok()?;
        lock.lock_shared().ok()?;
        // It may have been evicted while we waited for the lock.
        if fs::metadata(&path).ok()?.ino() != lock.metadata().ok()?.ino() {
            return None;
        }
        let snapshot = self.verify(&path)?;
        let _ = lock.set_modified(SystemTime::now());
        Some(Entry {
            path,
            snapshot: Arc::new(snapshot),
            _shared_lock: lock,
        })
    }

    /// Finds the entry, or reserves the right to create it. Of several callers with one key, one
    /// gets a miss and the others wait for it.
    ///
    /// Keys of one `kind` share 256 locks. So while holding a miss, look up only other kinds: a
    /// second key of the same kind could deadlock.
    pub fn look_up(&self, kind: &str, key: Digest) -> Result<Lookup<'_>> {
        if let Some(entry) = self.get(kind, key) {
            return Ok(Lookup::Hit(entry));
        }
        let creation_lock = self.lock(&format!("{kind}-{:02x}", key.as_bytes()[0]))?;
        if let Some(entry) = self.get(kind, key) {
            return Ok(Lookup::Hit(entry));
        }
        let destination = self.entry_path(kind, key);
        if destination.exists() {
            // It is damaged, or was made by a release that wrote no manifests.
            self.remove(&destination)?;
        }
        let (staged, shared_lock) = self.temporary_folder()?;
        Ok(Lookup::Miss(VacantEntry {
            cache: self,
            destination,
            staged,
            shared_lock,
            _creation_lock: creation_lock,
        }))
    }

    /// Finds the entry, or has `fill` write it into an empty folder. It locks as
    /// [`Cache::look_up`] does, and nothing is kept if `fill` fails.
    pub fn get_or_create(
        &self,
        kind: &str,
        key: Digest,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Entry> {
        match self.look_up(kind, key)? {
            Lookup::Hit(entry) => Ok(entry),
            Lookup::Miss(vacant) => {
                fill(vacant.folder())?;
                vacant.commit()
            }
        }
    }

    /// The folders of all entries of one `kind`. They are not locked, so any may vanish.
    #[cfg(feature = "cluster")]
    pub fn entries_of(&self, kind: &str) -> Vec<PathBuf> {
        paths_in(&self.root.join("entries").join(kind))
    }

    /// A snapshot of the entry in `folder`, if it has the files that it was made with.
    pub fn verify(&self, folder: &Path) -> Option<Snapshot> {
        let bytes = fs::read(self.manifest_path(folder)).ok()?;
        postcard::from_bytes::<Manifest>(&bytes)
            .ok()?
            .verify(folder)
    }

    /// A temporary folder on the cache's file system, and the lock that keeps others from deleting
    /// it as abandoned.
    pub fn temporary_folder(&self) -> Result<(TempDir, File)> {
        let parent = self.root.join("staging");
        create_private_folder(&parent)?;
        let staged = tempfile::tempdir_in(&parent).writing(&parent)?;
        let lock = File::open(staged.path()).writing(&parent)?;
        lock.lock_shared().writing(&parent)?;
        Ok((staged, lock))
    }

    /// An empty set of pins.
    pub fn pins(&self) -> Result<Pins> {
        let (folder, lock) = self.temporary_folder()?;
        Ok(Pins {
            folder,
            snapshots: Mutex::default(),
            _shared_lock: lock,
        })
    }

    /// Whether a living process has pinned the entry. Ask while holding the entry's exclusive lock,
    /// which keeps anyone from pinning it afterwards.
    fn is_pinned(&self, entry: &Path) -> bool {
        let folders = paths_in(&self.root.join("staging"));
        folders
            .iter()
            .any(|folder| pin_path(folder, entry).exists() && lock_if_unused(folder).is_none())
    }

    /// The bytes that [`Cache::write_fact`] stored under `key`.
    pub fn read_fact(&self, key: Digest) -> Option<Vec<u8>> {
        fs::read(self.root.join("facts").join(key.to_string())).ok()
    }

    /// Stores a few bytes under `key`. A failure only costs time later, so it is ignored.
    pub fn write_fact(&self, key: Digest, fact: &[u8]) {
        let folder = self.root.join("facts");
        if create_private_folder(&folder).is_ok()
            && let Ok(mut file) = NamedTempFile::new_in(&folder)
            && file.write_all(fact).is_ok()
        {
            let _ = file.persist(folder.join(key.to_string()));
        }
    }

    /// Measures every entry.
    pub fn list(&self) -> Vec<EntryInfo> {
        let describe = |path: PathBuf| {
            Some(EntryInfo {
                kind: path.parent()?.file_name()?.to_string_lossy().into_owned(),
                size: disk_usage(&path),
                last_used: path.symlink_metadata().ok()?.modified().ok()?,
                path,
            })
        };
        let kinds = paths_in(&self.root.join("entries"));
        let entries = kinds.iter().flat_map(|kind| paths_in(kind));
        entries.filter_map(describe).collect()
    }

    /// Removes all that is not in use, and returns the size of the entries that stay.
    pub fn clear(&self) -> Result<Size> {
        let mut size_file = self.lock(SIZE_LOCK)?;
        let _ = fs::remove_dir_all(self.root.join("facts"));
        if let Some(_lock) = lock_if_unused(&self.results_folder()) {
            let _ = fs::remove_dir_all(self.results_folder());
        }
        let remaining = self.evict_down_to(Size::ZERO);
        self.write_total_size(&mut size_file, remaining)?;
        Ok(remaining)
    }

    /// Adds a new entry's size to the running total, so that the whole cache is measured only when
    /// it seems full. It is then cut to four fifths, which leaves room for more than one entry.
    fn add_to_total_size(&self, added: Size) -> Result<()> {
        let mut size_file = self.lock(SIZE_LOCK)?;
        let total = match read_total_size(&mut size_file) {
            Some(before) if before + added <= self.capacity => before + added,
            _ => self.evict_down_to(Size::bytes(self.capacity.as_bytes() / 5 * 4)),
        };
        self.write_total_size(&mut size_file, total)
    }

    fn write_total_size(&self, size_file: &mut File, total: Size) -> Result<()> {
        size_file
            .rewind()
            .and_then(|()| size_file.set_len(0))
            .and_then(|()| write!(size_file, "{}", total.as_bytes()))
            .writing(&self.root)
    }

    /// Removes unused entries, least recently used first, until the rest take at most `target`.
    /// Returns what they take.
    fn evict_down_to(&self, target: Size) -> Size {
        self.remove_abandoned_staging();
        let mut entries = self.list();
        entries.sort_by_key(|entry| entry.last_used);
        let mut total: u64 = entries.iter().map(|entry| entry.size.as_bytes()).sum();
        for entry in entries {
            if total > target.as_bytes()
                && let Some(_lock) = lock_if_unused(&entry.path)
                && !self.is_pinned(&entry.path)
                && self.remove(&entry.path).is_ok()
            {
                total -= entry.size.as_bytes();
            }
        }
        Size::bytes(total)
    }

    /// Removes the staging folders that killed processes have left behind.
    fn remove_abandoned_staging(&self) {
        let age = |path: &Path| {
            path.symlink_metadata()
                .ok()?
                .modified()
                .ok()?
                .elapsed()
                .ok()
        };
        for folder in paths_in(&self.root.join("staging")) {
            let is_old = age(&folder).is_some_and(|age| age > MIN_ABANDONED_AGE);
            if is_old && lock_if_unused(&folder).is_some() {
                let _ = fs::remove_dir_all(&folder);
            }
        }
    }

    /// Deletes an entry by moving it into a temporary folder, so that nobody finds half of it.
    fn remove(&self, entry: &Path) -> Result<()> {
        let (trash, _lock) = self.temporary_folder()?;
        let _ = fs::remove_file(self.manifest_path(entry));
        fs::rename(entry, trash.path().join("removed")).writing(entry)
    }

    fn manifest_path(&self, entry: &Path) -> PathBuf {
        let kind_and_key = entry.strip_prefix(self.root.join("entries"));
        self.root
            .join("manifests")
            .join(kind_and_key.unwrap_or(Path::new("")))
    }

    fn entry_path(&self, kind: &str, key: Digest) -> PathBuf {
        self.root.join("entries").join(kind).join(key.to_string())
    }

    /// Waits for the exclusive lock called `name`. It polls, so that Ctrl-C is noticed.
    fn lock(&self, name: &str) -> Result<File> {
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

impl VacantEntry<'_> {
    /// The empty folder to write the entry's files into.
    pub fn folder(&self) -> &Path {
        self.staged.path()
    }

    /// Makes the filled folder the entry, and evicts others if the cache is then full.
    pub fn commit(self) -> Result<Entry> {
        let cache = self.cache;
        let destination = self.destination;
        let staged = self.staged.path();
        make_world_readable(staged)?;
        let manifest = Manifest::of_folder(staged).writing(staged)?;
        // If the folder was deleted while it was being filled, a later file has made it again.
        let inode = |metadata: io::Result<Metadata>| metadata.ok().map(|folder| folder.ino());
        if inode(staged.metadata()) != inode(self.shared_lock.metadata()) {
            return Err(damage_error(&destination));
        }
        let size = disk_usage(staged);
        let manifest_path = cache.manifest_path(&destination);
        for path in [&destination, &manifest_path] {
            create_private_folder(path.parent().unwrap_or(&cache.root))?;
        }
        let bytes = postcard::to_stdvec(&manifest).writing(&manifest_path)?;
        atomic::write(&manifest_path, &bytes)?;
        fs::rename(staged, &destination).writing(&destination)?;
        let _ = self.staged.keep();
        cache.add_to_total_size(size)?;
        let snapshot = manifest
            .verify(&destination)
            .ok_or_else(|| damage_error(&destination))?;
        Ok(Entry {
            path: destination,
            snapshot: Arc::new(snapshot),
            _shared_lock: self.shared_lock,
        })
    }
}

/// Only the user may enter, since the cache holds contestants' programs and unpacked answers.
fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    builder.recursive(true).mode(0o700);
    builder.create(path).writing(path)
}

/// What lies directly in `folder`; nothing if it cannot be read.
fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    entries.flatten().map(|entry| entry.path()).collect()
}

/// The file by which the [`Pins`] in `folder` hold the entry at the path `entry`.
fn pin_path(folder: &Path, entry: &Path) -> PathBuf {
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

/// Lets the sandbox's user read everything beneath `folder`, whatever our umask is.
fn make_world_readable(folder: &Path) -> Result<()> {
    for entry in WalkDir::new(folder) {
        let entry = entry.writing(folder)?;
        if entry.path_is_symlink() {
            continue;
        }
        let is_executable = entry.metadata().writing(folder)?.mode() & 0o100 != 0;
        let mode = if is_executable { 0o755 } else { 0o644 };
        fs::set_permissions(entry.path(), Permissions::from_mode(mode)).writing(entry.path())?;
    }
    Ok(())
}

/// The space that `folder` takes, as `du` counts it.
fn disk_usage(folder: &Path) -> Size {
    const STAT_BLOCK_BYTES: u64 = 512;
    let files = WalkDir::new(folder).into_iter().flatten();
    let blocks = files.filter_map(|file| Some(file.metadata().ok()?.blocks()));
    Size::bytes(blocks.sum::<u64>() * STAT_BLOCK_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::digest::Digester;

    fn key(name: &str) -> Digest {
        Digester::new(name).finish()
    }

    fn write_file(folder: &Path) -> Result<()> {
        fs::write(folder.join("file"), "content").writing(folder)
    }

    #[test]
    fn an_entry_is_filled_once_and_only_a_success_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::within(folder.path());
        let fail = |_: &Path| Err(Error::judge("failed"));
        assert!(cache.get_or_create("kind", key("a"), fail).is_err());
        assert!(cache.list().is_empty());
        cache.get_or_create("kind", key("a"), write_file).unwrap();
        let entry = cache.get_or_create("kind", key("a"), fail).unwrap();
        assert!(entry.path.join("file").is_file());
    }

    #[test]
    fn a_damaged_entry_is_made_again_and_its_holder_finds_out() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::within(folder.path());
        let held = cache.get_or_create("kind", key("a"), write_file).unwrap();
        fs::write(held.path.join("file"), "con").unwrap();
        let fresh = cache.get_or_create("kind", key("a"), write_file).unwrap();
        assert_eq!(fs::read(fresh.path.join("file")).unwrap(), b"content");
        assert!(fresh.snapshot.require_unchanged().is_ok());
        assert!(held.snapshot.require_unchanged().is_err());
    }

    #[test]
    fn an_entry_that_was_deleted_while_being_filled_is_not_kept() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::within(folder.path());
        let lose_the_first_files = |staged: &Path| {
            fs::remove_dir(staged).unwrap();
            fs::create_dir(staged).unwrap();
            write_file(staged)
        };
        assert!(
            cache
                .get_or_create("kind", key("a"), lose_the_first_files)
                .is_err()
        );
        assert!(cache.list().is_empty());
    }

    #[test]
    fn a_pinned_entry_stays_until_its_pins_are_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::within(folder.path());
        let key = Digester::new("pinned").finish();
        let entry = cache.get_or_create("kind", key, |_| Ok(())).unwrap();
        let path = entry.path.clone();
        let pins = cache.pins().unwrap();
        pins.add(entry).unwrap();
        cache.clear().unwrap();
        assert!(path.exists());
        drop(pins);
        assert!(!cache.is_pinned(&path));
    }

    #[test]
    fn an_entry_in_use_is_never_evicted() {
        let folder = tempfile::tempdir().unwrap();
        let mut cache = Cache::within(folder.path());
        cache.capacity = Size::ZERO;
        let held = cache.get_or_create("kind", key("a"), write_file).unwrap();
        fs::create_dir(cache.entry_path("kind", key("unused"))).unwrap();
        cache.get_or_create("kind", key("b"), write_file).unwrap();
        assert!(held.path.join("file").is_file());
        assert!(cache.get("kind", key("unused")).is_none());
    }
}
