//! The user's settings: built-in languages, overlaid by a file per user and then a file per folder.

use crate::base::encoding::{Decoder, Encoding};
use crate::base::error::{Error, Result, ResultExt};
use crate::base::files::stays_within;
use crate::base::units::{Size, parse_size, parse_time};
use crate::base::yaml::{self, Fields, Node};
use crate::language::{self, Language, Languages, Template, TrustedTools};
use crate::store::cache::DEFAULT_CAPACITY;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

const FOLDER_FILE: &str = ".tribunal.yaml";
/// The keys that a folder's file may set. It may have come from anyone, so a key belongs here only
/// if it can choose neither what runs outside the sandbox nor what the sandbox shows.
const FOLDER_KEYS: &[&str] = &[
    "version",
    "cache_size",
    "machine_factor",
    "build_time_limit",
    "checker_time_limit",
    "encoding",
    "languages",
];
/// The same for the keys of a language. [`TrustedTools`] limits what `tools` can do.
const FOLDER_LANGUAGE_KEYS: &[&str] = &[
    "name",
    "aliases",
    "package_code",
    "extensions",
    "shared_extensions",
    "secondary",
    "optional",
    "tested_with",
    "tools",
    "install",
    "build",
    "flags",
    "fallback_flags",
    "newer_standard",
    "jury_flags",
    "older_standard",
    "debug_flags",
    "static_flags",
    "linkers",
    "build_env",
    "build_time_factor",
    "define",
    "undefine",
    "imports",
    "import_patterns",
    "include_flag",
    "quote_flag",
    "include_env",
    "main",
    "needs_main",
    "precompile",
    "keeps_cache",
    "crates",
    "run",
    "env",
    "debug_env",
    "forks",
    "time_factor",
    "error_reports",
    "error_exits",
    "out_of_memory",
    "thread_crash",
    "stack_overflow",
    "stack_overflow_hint",
    "frame",
    "sample",
];
/// The keys without which a language cannot work.
const REQUIRED_KEYS: &[&str] = &["tools", "run"];
/// A factor on a time outside this range is surely a typing error.
const FACTORS: RangeInclusive<f64> = 0.01..=100.0;

#[derive(Clone)]
pub struct Config {
    pub languages: Languages,
    pub cache_size: Size,
    /// How many times slower than this machine the real judge is.
    pub machine_factor: f64,
    pub build_time_limit: Duration,
    /// For a problem that states none of its own.
    pub checker_time_limit: Duration,
    /// The encoding of files that are not UTF-8, unless a flag or the problem states another.
    pub encoding: Option<Encoding>,
    /// The files that were read.
    pub files: Vec<PathBuf>,
    /// The folders of libraries that `-I` names. No file can set them.
    pub include_folders: Vec<PathBuf>,
}

/// Which of the two files is being read.
#[derive(Clone, Copy, PartialEq)]
enum FileKind {
    /// `~/.config/tribunal/config.yaml`.
    User,
    /// The nearest `.tribunal.yaml`, which the user may not have written.
    Folder,
}

/// The languages by id.
type LanguageRows = BTreeMap<String, Language>;

impl Config {
    pub fn load(decoder: &Decoder) -> Result<Self> {
        Self::from_files(
            user_file().filter(|path| path.exists()),
            folder_file(),
            decoder,
        )
    }

    /// The defaults under the user's own file, and that under a folder's `.tribunal.yaml`.
    pub fn from_files(
        user: Option<PathBuf>,
        folder: Option<PathBuf>,
        decoder: &Decoder,
    ) -> Result<Self> {
        let mut rows: LanguageRows = language::builtin_rows().clone();
        let mut config = Self {
            languages: Languages::new(rows.clone()),
            cache_size: DEFAULT_CAPACITY,
            machine_factor: 1.0,
            build_time_limit: Duration::from_secs(30),
            checker_time_limit: Duration::from_secs(10),
            encoding: None,
            files: Vec::new(),
            include_folders: Vec::new(),
        };
        if let Some(path) = user {
            config.apply_file(path, FileKind::User, &mut rows, decoder)?;
        }
        if let Some(path) = folder {
            config.apply_file(path, FileKind::Folder, &mut rows, decoder)?;
        }
        Ok(config)
    }

    /// Replaces the settings that the file states, and keeps the others.
    fn apply_file(
        &mut self,
        path: PathBuf,
        kind: FileKind,
        rows: &mut LanguageRows,
        decoder: &Decoder,
    ) -> Result<()> {
        let document = yaml::read_settings(&path, &decoder.with_setting(self.encoding))?;
        let mut fields = Fields::of(&document)?;
        yaml::check_version(&mut fields)?;
        if let Some(size) = fields.parsed("cache_size", parse_size)? {
            self.cache_size = size;
        }
        if let Some(factor) = fields.read("machine_factor", read_factor)? {
            self.machine_factor = factor;
        }
        if let Some(limit) = fields.parsed("build_time_limit", parse_time)? {
            self.build_time_limit = limit;
        }
        if let Some(limit) = fields.parsed("checker_time_limit", parse_time)? {
            self.checker_time_limit = limit;
        }
        if let Some(encoding) = fields.parsed("encoding", str::parse)? {
            self.encoding = Some(encoding);
        }
        if let Some(languages) = fields.get("languages") {
            Fields::of(languages)?;
            let before = self.languages.clone();
            for (id, stated) in languages.entries() {
                let mut row = self.language_row(id, stated, kind, rows.get(id))?;
                drop_outdated_keys(&mut row, stated);
                if kind == FileKind::Folder && stated.entry("tools").is_some() {
                    let own = rows.get(id).map(|earlier| (id, earlier.tools.as_slice()));
                    let all = before.all().iter().flat_map(|language| &language.tools);
                    row.trusted_tools = Some(TrustedTools::new(own, all));
                }
                if is_whole_row(stated) {
                    rows.retain(|_, other| !(other.replaceable && share_extension(other, &row)));
                }
                rows.insert(id.to_owned(), row);
            }
            self.languages = Languages::new(rows.clone());
        }
        fields.refuse_unknown_keys()?;
        if kind == FileKind::Folder {
            refuse_keys_outside(FOLDER_KEYS, &document, "")?;
        }
        self.files.push(path);
        Ok(())
    }

    /// The language `id` under the keys that a file has `stated` for it. `earlier` is its row so
    /// far.
    fn language_row(
        &self,
        id: &str,
        stated: &Node,
        kind: FileKind,
        earlier: Option<&Language>,
    ) -> Result<Language> {
        Fields::of(stated)?.read("time_factor", read_factor)?;
        let row: Language = match stated.as_mapping() {
            Some(_) => yaml::deserialize(stated)?,
            None => Language::default(),
        };
        if kind == FileKind::Folder {
            check_folder_row(id, stated, &row)?;
        }
        if let Some(earlier) = earlier
            && !(earlier.replaceable && is_whole_row(stated))
        {
            return overlay(earlier, &row, stated).trying("combine a language's settings");
        }
        match REQUIRED_KEYS.iter().find(|key| stated.entry(key).is_none()) {
            None => Ok(row),
            Some(missing) => Err(stated
                .located(format!("the new language `{id}` has no `{missing}`"))
                .help(format!(
                    "add it, or use the name of a known language: {}",
                    self.languages.ids()
                ))),
        }
    }
}

/// Whether a language's `stated` keys are enough to build on nothing else.
fn is_whole_row(stated: &Node) -> bool {
    REQUIRED_KEYS.iter().all(|key| stated.entry(key).is_some())
}

fn share_extension(left: &Language, right: &Language) -> bool {
    let mut extensions = left.extensions.iter();
    extensions.any(|extension| right.extensions.contains(extension))
}

/// Drops the earlier values of `row` that hold only together with a key that has now been `stated`.
fn drop_outdated_keys(row: &mut Language, stated: &Node) {
    let has = |key: &str| stated.entry(key).is_some();
    // The user's texts need not lie within the reports that the built-in ones lie in.
    if has("out_of_memory") && !has("error_reports") {
        row.error_reports.clear();
        if !has("error_exits") {
            row.error_exits.clear();
        }
    }
    // Whoever chooses a standard may mean to refuse programs in a newer one.
    let chooses_standard = has("flags") || has("fallback_flags") || has("build");
    if chooses_standard && !has("newer_standard") {
        row.newer_standard = Template::default();
    }
}

/// Where the user's own file lies, whether or not it exists.
pub fn user_file() -> Option<PathBuf> {
    let folder = match std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from) {
        Some(folder) if folder.is_absolute() => folder,
        _ => std::env::home_dir()?.join(".config"),
    };
    Some(folder.join("tribunal/config.yaml"))
}

/// The nearest `.tribunal.yaml` in or above the current folder.
fn folder_file() -> Option<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    here.ancestors()
        .map(|folder| folder.join(FOLDER_FILE))
        .find(|path| path.is_file())
}

/// `earlier`, with the values of `row` for the keys that were `stated`. Going through JSON lets a
/// key choose its field.
fn overlay(earlier: &Language, row: &Language, stated: &Node) -> serde_json::Result<Language> {
    let mut combined = serde_json::to_value(earlier)?;
    let mut values = serde_json::to_value(row)?;
    for (key, _) in stated.entries() {
        combined[key] = values[key].take();
    }
    serde_json::from_value(combined)
}

fn read_factor(stated: &Node) -> Result<f64> {
    let factor = stated.number()?;
    if FACTORS.contains(&factor) {
        return Ok(factor);
    }
    let help = format!("use a factor from {} to {}", FACTORS.start(), FACTORS.end());
    Err(stated.error(format!("{factor} is out of range")).help(help))
}

/// Refuses what a folder's file may not state for the language `id`.
fn check_folder_row(id: &str, stated: &Node, row: &Language) -> Result<()> {
    let for_language = format!(" for `{id}`");
    refuse_keys_outside(FOLDER_LANGUAGE_KEYS, stated, &for_language)?;
    if row.tools.iter().any(|tool| tool.contains('/')) {
        let what = format!("a tool by its path{for_language}");
        return Err(not_for_a_folder(stated.file(), &what));
    }
    // Each of these becomes a part of a path that is used outside the sandbox.
    let mut names = row
        .all_extensions()
        .chain(&row.linkers)
        .map(String::as_str)
        .chain([id, &row.package_code]);
    let mut header = row.precompiled_header.as_deref().into_iter();
    let path = names
        .find(|name| name.contains('/') || *name == "..")
        .or_else(|| header.find(|name| !stays_within(Path::new(name))));
    match path {
        Some(path) => Err(not_for_a_folder(
            stated.file(),
            &format!("the path `{path}`{for_language}"),
        )),
        None => Ok(()),
    }
}

/// Refuses any key of `mapping` that is not `allowed`. In the error, `suffix` follows the key.
fn refuse_keys_outside(allowed: &[&str], mapping: &Node, suffix: &str) -> Result<()> {
    for (key, _) in mapping.entries() {
        if !allowed.contains(&key) {
            return Err(not_for_a_folder(
                mapping.file(),
                &format!("`{key}`{suffix}"),
            ));
        }
    }
    Ok(())
}

fn not_for_a_folder(file: &Path, what: &str) -> Error {
    let cause = format!("a folder's configuration cannot set {what}");
    let user_file = user_file().unwrap_or_default();
    Error::in_file(file, cause).help(format!("move it to {}", user_file.display()))
}
