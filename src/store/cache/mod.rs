//! The user's cache: folders that are made once and found again by a digest of all that went into
//! them. Several processes may use it at once.
//!
//! Whoever uses an entry holds a shared lock on its folder, or pins it. When the cache is full, the
//! other entries that were used longest ago are evicted.

mod eviction;
mod folders;

pub use eviction::EntryInfo;

use super::atomic;
use super::manifest::{Manifest, Snapshot, damage_error};
use crate::base::digest::Digest;
use crate::base::error::{Error, Result, ResultExt};
use crate::base::parallel;
use crate::base::units::Size;
use eviction::{disk_usage, pin_path};
use folders::{Folders, create_private_folder};
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;
use tempfile::{NamedTempFile, TempDir};
use walkdir::WalkDir;

pub const DEFAULT_CAPACITY: Size = Size::mib(2048);
/// The folder under `tribunal/`. A release that lays entries out differently uses another.
const LAYOUT_VERSION: &str = "v1";

/// A handle on the cache folder.
#[derive(Clone, Debug)]
pub struct Cache {
    folders: Folders,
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
        Ok(Self {
            folders: Folders { root },
            capacity,
        })
    }

    /// A cache in a test's own folder.
    #[cfg(any(test, fuzzing))]
    pub fn within(folder: &Path) -> Self {
        Self {
            folders: Folders {
                root: folder.to_owned(),
            },
            capacity: DEFAULT_CAPACITY,
        }
    }

    pub fn root(&self) -> &Path {
        &self.folders.root
    }

    /// Where `grade` keeps results when it has no folder of its own.
    pub fn results_folder(&self) -> PathBuf {
        self.folders.results()
    }

    /// The entry of this `kind` and `key`, if it exists and is whole. It counts as used now.
    pub fn get(&self, kind: &str, key: Digest) -> Option<Entry> {
        let path = self.folders.entry_path(kind, key);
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
        let creation_lock = self
            .folders
            .lock(&format!("{kind}-{:02x}", key.as_bytes()[0]))?;
        if let Some(entry) = self.get(kind, key) {
            return Ok(Lookup::Hit(entry));
        }
        let destination = self.folders.entry_path(kind, key);
        if destination.exists() {
            // It is damaged, or was made by a release that wrote no manifests.
            self.folders.remove(&destination)?;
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
        folders::paths_in(&self.folders.root.join("entries").join(kind))
    }

    /// A snapshot of the entry in `folder`, if it has the files that it was made with.
    pub fn verify(&self, folder: &Path) -> Option<Snapshot> {
        let bytes = fs::read(self.folders.manifest_path(folder)).ok()?;
        postcard::from_bytes::<Manifest>(&bytes)
            .ok()?
            .verify(folder)
    }

    /// A temporary folder on the cache's file system, and the lock that keeps others from deleting
    /// it as abandoned.
    pub fn temporary_folder(&self) -> Result<(TempDir, File)> {
        self.folders.temporary_folder()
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

    /// The bytes that [`Cache::write_fact`] stored under `key`.
    pub fn read_fact(&self, key: Digest) -> Option<Vec<u8>> {
        fs::read(self.folders.root.join("facts").join(key.to_string())).ok()
    }

    /// Stores a few bytes under `key`. A failure only costs time later, so it is ignored.
    pub fn write_fact(&self, key: Digest, fact: &[u8]) {
        let folder = self.folders.root.join("facts");
        if create_private_folder(&folder).is_ok()
            && let Ok(mut file) = NamedTempFile::new_in(&folder)
            && file.write_all(fact).is_ok()
        {
            let _ = file.persist(folder.join(key.to_string()));
        }
    }

    /// Measures every entry.
    pub fn list(&self) -> Vec<EntryInfo> {
        eviction::list(&self.folders)
    }

    /// Removes all that is not in use, and returns the size of the entries that stay.
    pub fn clear(&self) -> Result<Size> {
        eviction::clear(&self.folders)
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
        let manifest_path = cache.folders.manifest_path(&destination);
        for path in [&destination, &manifest_path] {
            create_private_folder(path.parent().unwrap_or(&cache.folders.root))?;
        }
        let bytes = postcard::to_stdvec(&manifest).writing(&manifest_path)?;
        atomic::write(&manifest_path, &bytes)?;
        fs::rename(staged, &destination).writing(&destination)?;
        let _ = self.staged.keep();
        eviction::add_to_total_size(&cache.folders, size, cache.capacity)?;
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
        assert!(!eviction::is_pinned(&cache.folders, &path));
    }

    #[test]
    fn an_entry_in_use_is_never_evicted() {
        let folder = tempfile::tempdir().unwrap();
        let mut cache = Cache::within(folder.path());
        cache.capacity = Size::ZERO;
        let held = cache.get_or_create("kind", key("a"), write_file).unwrap();
        fs::create_dir(cache.folders.entry_path("kind", key("unused"))).unwrap();
        cache.get_or_create("kind", key("b"), write_file).unwrap();
        assert!(held.path.join("file").is_file());
        assert!(cache.get("kind", key("unused")).is_none());
    }
}
