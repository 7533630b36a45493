//! Reads the folders and archives that the user named into a tree of [`Node`]s.
//!
//! A contestant's broken archive or unreadable folder becomes an unusable node, so that it cannot stop
//! the grading of everyone else.

use super::disguised;
use super::model::Request;
use super::names::composed;
use super::source_text::language_of;
use super::tree::{Node, NodeKind};
use crate::base::error::{Error, ErrorKind, Fault, Result, ResultExt};
use crate::base::file_names::{is_junk, natural_order};
use crate::base::interrupt;
use crate::base::units::Size;
use crate::build::imports;
use crate::language::Languages;
use crate::store::archive::{self, Limits, NameDecoder};
use crate::store::cache::Pins;
use crate::store::results;
use rustix::process::{Resource, getrlimit, setrlimit};
use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, DirEntry, File, Metadata};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::WalkDir;

const MAX_FOLDER_DEPTH: usize = 40;
/// How deep archives may lie within archives, below the source that the user named.
const MAX_ARCHIVE_DEPTH: usize = 3;
/// What an archive among the submissions may hold, together with all the archives inside it.
const CONTESTANT_ARCHIVE_LIMITS: Limits = Limits {
    size: Size::mib(1024),
    entries: 50_000,
    depth: 32,
    follows_links: false,
};
/// With this many sources or more, each is taken for one contestant's and not for a whole class's.
const MIN_SOURCES_OF_CONTESTANTS: usize = 3;
const OTHER_ARCHIVE_EXTENSIONS: &[&str] = &["rar", "gz", "xz", "bz2", "zst", "egg", "alz"];
/// What `grade --out` writes. Beside the store, these are no submissions.
const REPORT_NAMES: &[&str] = &[
    "assignment.yaml",
    "feedback",
    "feedback.zip",
    "gradebook.csv",
    "gradebook.previous.csv",
    "hacks",
    "index.html",
    "junit.xml",
    "results.damaged",
    "results.json",
    "upload.csv",
];

/// The trees of all the sources.
pub struct Scanned {
    /// One for each distinct source, in the order given.
    pub roots: Vec<Node>,
    /// Keeps the unpacked archives from being evicted.
    pub pins: Pins,
}

/// Reads every source of the request, and unpacks the archives in them.
pub fn read_trees(request: &Request<'_>) -> Result<Scanned> {
    raise_open_file_limit();
    let mut scanner = Scanner::new(request, request.cache.pins()?);
    let mut seen: HashSet<PathBuf> = HashSet::new();
    let mut roots: Vec<Node> = Vec::new();
    for source in request.sources {
        let real_path = source.canonicalize().reading(source)?;
        if seen.insert(real_path.clone()) {
            roots.push(scanner.read_root(source, real_path)?);
        }
    }
    Ok(Scanned {
        roots,
        pins: scanner.pins,
    })
}

/// Grading with many jobs at once can need more than the usual 1,024 open files.
fn raise_open_file_limit() {
    let mut limit = getrlimit(Resource::Nofile);
    limit.current = limit.maximum;
    let _ = setrlimit(Resource::Nofile, limit);
}

/// Identifies a file, by whatever path it is reached.
#[derive(PartialEq, Eq, Hash)]
struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    fn of(metadata: &Metadata) -> Self {
        Self {
            device: metadata.dev(),
            inode: metadata.ino(),
        }
    }
}

/// How far below the user's source a folder lies.
#[derive(Clone, Copy, Default)]
struct Depth {
    /// Counts folders and archives alike.
    folders: usize,
    archives: usize,
}

/// The state of a walk through the sources.
struct Scanner<'a> {
    request: &'a Request<'a>,
    /// The output folder, the roster and the problems, which may lie among the submissions.
    excluded: HashSet<FileId>,
    /// What is left of [`CONTESTANT_ARCHIVE_LIMITS`] for the contestant's archive that is being read.
    archive_budget: Limits,
    pins: Pins,
}

impl<'a> Scanner<'a> {
    fn new(request: &'a Request<'a>, pins: Pins) -> Self {
        let problems = request.problems.iter();
        let excluded = problems
            .map(|problem| problem.root.as_path())
            .chain(request.output_folder)
            .chain(request.roster)
            .chain(request.other_files.iter().map(PathBuf::as_path))
            .filter_map(|path| Some(FileId::of(&path.metadata().ok()?)))
            .collect();
        Self {
            request,
            excluded,
            archive_budget: CONTESTANT_ARCHIVE_LIMITS,
            pins,
        }
    }

    /// Reads `source`, as the user typed it, which lies at `real_path`.
    fn read_root(&mut self, source: &Path, real_path: PathBuf) -> Result<Node> {
        let metadata = real_path.metadata().reading(source)?;
        let raw_path = source.as_os_str().as_bytes();
        let raw_name = source.file_name().or(real_path.file_name());
        let raw_name = raw_name.unwrap_or_default().as_bytes();
        let names = self.name_decoder([raw_path, raw_name], source);
        let name = composed(&names.decode(raw_name));
        let display_path = composed(names.decode(raw_path).trim_end_matches('/'));

        let mut root = new_node(name, real_path, display_path, &metadata);
        if metadata.is_dir() {
            self.read_folder(&mut root, Depth::default())?;
        } else if archive::is_archive(source) {
            // A link in a class's archive could lead to a classmate's file.
            let limits = Limits {
                follows_links: false,
                ..Limits::default()
            };
            let is_one_contestant = self.request.sources.len() >= MIN_SOURCES_OF_CONTESTANTS;
            match self.read_archive(&mut root, source, limits, Depth::default()) {
                Err(error) if error.fault == Fault::Input && is_one_contestant => {
                    root.kind = NodeKind::UnreadArchive(reason_for(error, source));
                }
                result => result?,
            }
        } else {
            self.read_file(&mut root, &metadata)?;
        }
        Ok(root)
    }

    /// Fills in the children of `folder`, at every depth.
    fn read_folder(&mut self, folder: &mut Node, depth: Depth) -> Result<()> {
        interrupt::check()?;
        if depth.folders > MAX_FOLDER_DEPTH {
            let cause = format!("folders more than {MAX_FOLDER_DEPTH} deep");
            return Err(Error::input(cause));
        }
        let entries: Vec<DirEntry> = fs::read_dir(&folder.path)
            .and_then(Iterator::collect)
            .reading(&folder.path)?;
        let raw_names: Vec<OsString> = entries.iter().map(DirEntry::file_name).collect();
        let all_names = raw_names.iter().map(|name| name.as_bytes());
        let names = self.name_decoder(all_names, folder.display_path.as_ref());

        let holds_reports = raw_names.iter().any(|name| name == results::FILE_NAME);

        for (entry, raw_name) in entries.iter().zip(&raw_names) {
            let name = composed(&names.decode(raw_name.as_bytes()));
            let path = entry.path();
            let metadata = entry.metadata().reading(&path)?;
            let is_report = holds_reports
                && (REPORT_NAMES.contains(&&*name) || name.starts_with(results::FILE_NAME));
            let is_excluded = is_junk(&name)
                || is_report
                || self.excluded.contains(&FileId::of(&metadata))
                || (metadata.is_dir() && is_generated(&path));
            if is_excluded {
                continue;
            }
            let display_path = format!("{}/{name}", folder.display_path);
            let mut child = new_node(name, path.clone(), display_path, &metadata);
            match self.read_child(&mut child, &metadata, depth) {
                Err(error) if error.fault == Fault::Input => {
                    let reason = reason_for(error, &path);
                    child.kind = if metadata.is_file() && archive::is_archive(&path) {
                        NodeKind::UnreadArchive(reason)
                    } else {
                        NodeKind::Unusable(reason)
                    };
                    child.children.clear();
                }
                result => result?,
            }
            // The output folder of an earlier grading.
            if child.children.is_empty()
                && metadata.is_dir()
                && path.join(results::FILE_NAME).exists()
            {
                continue;
            }
            folder.children.push(child);
        }
        // `display_path`, unlike `name`, still has an archive's extension.
        let prefix = folder.display_path.len();
        let children = &mut folder.children;
        children
            .sort_by(|a, b| natural_order(&a.display_path[prefix..], &b.display_path[prefix..]));
        Ok(())
    }

    /// Settles the kind and the children of one entry of a folder that lies at `parent_depth`.
    fn read_child(
        &mut self,
        child: &mut Node,
        metadata: &Metadata,
        parent_depth: Depth,
    ) -> Result<()> {
        let mut depth = parent_depth;
        depth.folders += 1;
        if metadata.is_dir() {
            return self.read_folder(child, depth);
        }
        let is_archive = metadata.is_file() && archive::without_suffix(&child.name).is_some();
        if !is_archive {
            return self.read_file(child, metadata);
        }
        depth.archives += 1;
        if depth.archives > MAX_ARCHIVE_DEPTH {
            let cause = format!("archives are nested more than {MAX_ARCHIVE_DEPTH} deep");
            return Err(Error::input(cause));
        }
        if depth.archives == 1 {
            self.archive_budget = CONTESTANT_ARCHIVE_LIMITS;
        }
        let path = child.path.clone();
        self.read_archive(child, &path, self.archive_budget, depth)
    }

    /// Settles the kind of anything that is neither a folder nor an archive.
    fn read_file(&mut self, file: &mut Node, metadata: &Metadata) -> Result<()> {
        file.kind = classify_file(&file.path, metadata, self.request.languages);
        if metadata.is_file()
            && matches!(file.kind, NodeKind::Unusable(_))
            && let Some(converted) = disguised::convert(&file.path, &file.name, self.request)?
        {
            file.kind = NodeKind::Converted;
            file.name = converted.name;
            file.path = converted.path;
            self.pins.add(converted.entry)?;
        }
        Ok(())
    }

    /// Unpacks the archive at `path`, and makes `node` the folder of its files.
    fn read_archive(
        &mut self,
        node: &mut Node,
        path: &Path,
        limits: Limits,
        depth: Depth,
    ) -> Result<()> {
        let unpacked = archive::unpack(path, limits, self.request.cache, self.request.decoder)?;
        self.pins.add(unpacked.entry)?;
        if depth.archives > 0 {
            self.charge_archive_budget(&unpacked.folder);
        }
        let any_stem = || Some(node.name.rsplit_once('.')?.0);
        if let Some(stem) = archive::without_suffix(&node.name).or_else(any_stem) {
            node.name = stem.to_owned();
        }
        node.kind = NodeKind::Archive;
        node.path = unpacked.folder;
        self.read_folder(node, depth)?;
        for link in &unpacked.skipped_links {
            if !link.split('/').any(is_junk) {
                add_link(node, &composed(link));
            }
        }
        Ok(())
    }

    /// Takes all in the unpacked `folder`, hidden and ignored files included, out of what the archives
    /// inside the current contestant's archive may hold.
    fn charge_archive_budget(&mut self, folder: &Path) {
        let budget = &mut self.archive_budget;
        for entry in WalkDir::new(folder).min_depth(1).into_iter().flatten() {
            budget.entries = budget.entries.saturating_sub(1);
            if let Ok(metadata) = entry.metadata()
                && metadata.is_file()
            {
                budget.size = Size::bytes(budget.size.as_bytes().saturating_sub(metadata.len()));
            }
        }
    }

    /// A decoder for `names`. If it has to guess, the note names `place`.
    fn name_decoder<'n>(
        &self,
        names: impl IntoIterator<Item = &'n [u8]>,
        place: &Path,
    ) -> NameDecoder {
        let name_decoder = NameDecoder::new(names, self.request.decoder);
        if let Some(guess) = name_decoder.guess() {
            self.request.decoder.record_guess(guess, place);
        }
        name_decoder
    }
}

/// A node that is an empty folder until it has been read.
fn new_node(name: String, path: PathBuf, display_path: String, metadata: &Metadata) -> Node {
    Node {
        name,
        path,
        display_path,
        modified: metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH),
        kind: NodeKind::Folder,
        children: Vec::new(),
    }
}

/// The kind of anything that is neither a folder nor an archive.
fn classify_file(path: &Path, metadata: &Metadata, languages: &Languages) -> NodeKind {
    let extension = lowercase_extension(path);
    let extension = extension.as_str();
    if metadata.is_symlink() {
        NodeKind::Link
    } else if !metadata.is_file() {
        NodeKind::Unusable("not a regular file".to_owned())
    } else if language_of(path, languages).is_some() {
        NodeKind::Source
    } else if imports::is_header(path) {
        NodeKind::Header
    } else if ["", "out", "bin"].contains(&extension) && starts_like_executable(path) {
        NodeKind::Executable
    } else if OTHER_ARCHIVE_EXTENSIONS.contains(&extension) {
        NodeKind::UnreadArchive(
            "an archive other than a zip, a tar or a 7z; unpack it in place".to_owned(),
        )
    } else {
        NodeKind::Unusable("not a source file in a known language".to_owned())
    }
}

/// Whether the file has ELF's magic number or a `#!` line.
fn starts_like_executable(path: &Path) -> bool {
    let mut magic = [0; 4];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut magic));
    read.is_ok() && (magic == *b"\x7fELF" || magic.starts_with(b"#!"))
}

/// Adds a node for an archive's symbolic link, which was not unpacked, so that it can be reported.
/// `link` is its path from `folder`.
fn add_link(folder: &mut Node, link: &str) {
    if let Some((first, rest)) = link.split_once('/')
        && let Some(inner) = folder.children.iter_mut().find(|child| child.name == first)
    {
        return add_link(inner, rest);
    }
    folder.children.push(Node {
        name: link.to_owned(),
        path: folder.path.join(link),
        display_path: format!("{}/{link}", folder.display_path),
        modified: folder.modified,
        kind: NodeKind::Link,
        children: Vec::new(),
    });
}

/// Why the node at `path`, whose reading failed with `error`, is unusable. The reason is shown beside
/// the node's path, so it does not begin with that path again.
fn reason_for(mut error: Error, path: &Path) -> String {
    if error.kind == ErrorKind::InvalidFile && error.path.as_deref() == Some(path) {
        error.path = None;
    }
    error.with_help()
}

/// Whether `folder` is build output or a virtual environment. It is known by the files that tools
/// leave there and not by its name alone, since a contestant may be called `target`.
fn is_generated(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).exists();
    let has_marker = has("CACHEDIR.TAG") || has("pyvenv.cfg") || has("CMakeCache.txt");
    // CMake may have been run in the source folder itself.
    if has_marker && !has("CMakeLists.txt") {
        return true;
    }
    folder.ends_with("target") && folder.with_file_name("Cargo.toml").exists()
}

fn lowercase_extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}
