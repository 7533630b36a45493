//! One language: how its files are recognised, built and run.

use super::pattern::Pattern;
use super::template::Template;
use super::tool_files;
use super::trust::TrustedTools;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

/// A row of `builtin.yaml`, or of `languages:` in the user's configuration. The serialised names of
/// the fields are the configuration's keys.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    // How it is named and recognised.
    /// The row's key, such as `cpp`, which `--lang` takes.
    #[serde(skip)]
    pub id: String,
    /// The name to show, such as `C++`.
    pub name: String,
    /// Other names that `--lang` takes.
    pub aliases: Vec<String>,
    /// What the ICPC package format calls it, if not `id`.
    pub package_code: String,
    /// The extensions that select it, the usual one first.
    pub extensions: Vec<String>,
    /// Its files may have these too, but they do not decide the language: `.py` for Python 2.
    pub shared_extensions: Vec<String>,
    /// Chosen by extension only where no other language's toolchain is installed, like PyPy.
    pub secondary: bool,
    /// Few machines have it, so its absence is no failure of the judge.
    pub optional: bool,
    /// A user's row for the language replaces this built-in row, and is not merged with it. Such a
    /// row may date from a release in which the language was not built in.
    pub replaceable: bool,
    /// The toolchain with which it passes the conformance suite; empty if it has not been tested.
    pub tested_with: String,

    // How its toolchain is found.
    /// The compilers or interpreters to look for on `PATH`, in order of preference.
    pub tools: Vec<String>,
    /// Present if a folder's file has set `tools`, which are then trusted only as far as this says.
    #[serde(skip)]
    pub trusted_tools: Option<TrustedTools>,
    /// Other programs that the tool starts, such as the linker `cc` for Rust.
    #[serde(rename = "needs")]
    pub required_programs: Vec<String>,
    /// Arguments that make the tool print its real path or its installation's, and then any further
    /// installation prefixes, one to a line.
    #[serde(rename = "locate")]
    pub locate_arguments: Template,
    /// Arguments that make the tool print its version, if not `--version`.
    #[serde(rename = "version")]
    pub version_arguments: Template,
    /// What a version manager reads to choose the real tool: a `$VARIABLE`, a file's path, or a
    /// dotfile such as `.python-version` in the current folder or one above it.
    #[serde(rename = "chosen_by")]
    pub version_selectors: Vec<String>,
    /// What the sandbox must show of the tool's installation besides `bin`, `lib` and the like.
    #[serde(rename = "parts")]
    pub installation_folders: Vec<String>,
    /// Further paths that the sandbox must show. Each may end in `*`.
    #[serde(rename = "paths")]
    pub extra_paths: Vec<String>,
    /// The advice to show when no tool is found.
    #[serde(rename = "install")]
    pub install_hint: String,

    // How a program is built.
    /// The command that compiles or checks the sources, and leaves its product in `out/`. It may
    /// be empty.
    pub build: Template,
    /// What `{flags}` stands for in `build` and `run`.
    pub flags: Template,
    /// Tried in place of `flags` if the build fails, as for an older edition of Rust.
    pub fallback_flags: Template,
    /// Added to `flags` for a second try if the build fails, as for C++23.
    pub newer_standard: Template,
    /// Tried last, and only for the jury's sources, which may predate today's compilers.
    pub jury_flags: Template,
    /// Added to `flags` for one more try at the jury's sources, whose names may clash with a newer library's.
    pub older_standard: Template,
    /// Added to the flags under `--debug`.
    pub debug_flags: Template,
    /// Added to the flags to link statically, except under `--debug`.
    pub static_flags: Template,
    /// Names for `-fuse-ld`, in order of preference.
    pub linkers: Vec<String>,
    /// Environment variables for `build`.
    pub build_env: BTreeMap<String, String>,
    /// Multiplies the build time limit, for a slow compiler.
    pub build_time_factor: Option<NonZeroU8>,
    /// The flag for `-D`, with `{name}`, or with `{macro}` for `NAME=VALUE`. Without one, a macro is
    /// a variable in the program's environment.
    pub define: Template,
    /// The flag for `-U`, with `{name}`.
    pub undefine: Template,
    /// How its sources name their local modules, if that is one of the syntaxes known by name.
    pub imports: Option<Imports>,
    /// Otherwise, the forms of an import. The group holds modules or paths, with commas between them.
    pub import_patterns: Vec<Pattern>,
    /// The extensions of files that may be imported but are no programs, such as Pascal's `.inc`.
    pub module_extensions: Vec<String>,
    /// The flag that makes the compiler search `{folder}` for imports.
    pub include_flag: Template,
    /// The same for only the names in `#include "…"`.
    pub quote_flag: Template,
    /// The variable that makes the runtime search a list of folders for imports.
    pub include_env: Option<String>,
    /// The variables of the user's shell that list folders of libraries, such as `CPATH`.
    pub include_variables: Vec<String>,
    /// How a source defines the start of a program, if not by a function called `main`. In a language
    /// that links its sources, the group ends with the function's name.
    #[serde(rename = "main")]
    pub main_pattern: Option<Pattern>,
    /// Whether a source without such a start can only be a module of another program.
    pub needs_main: bool,
    /// A header worth precompiling, such as `bits/stdc++.h`.
    #[serde(rename = "precompile")]
    pub precompiled_header: Option<String>,
    /// Whether the compiler keeps its compiled standard library in a `cache/` folder, as Go does.
    #[serde(rename = "keeps_cache")]
    pub has_compiler_cache: bool,
    /// The crates that a single Rust file may use, by name.
    pub crates: BTreeMap<String, Crate>,

    // How a program is run.
    /// The command that starts a built program.
    pub run: Template,
    /// Environment variables for `run`.
    pub env: BTreeMap<String, String>,
    /// Added to `env` under `--debug`.
    pub debug_env: BTreeMap<String, String>,
    /// Whether a program may start processes, as a shell script must.
    pub forks: bool,
    /// Multiplies the time limit.
    pub time_factor: Option<f64>,
    /// The forms in which its runtime reports an error on stderr.
    pub error_reports: Vec<Pattern>,
    /// How its runtime ends a program after such a report: exit codes, or signals such as `SIGABRT`.
    /// Empty if that is not known.
    pub error_exits: Vec<String>,
    /// Texts by which the error of the last report is known to be a lack of memory. One that begins
    /// with `^` must begin the error.
    #[serde(rename = "out_of_memory")]
    pub out_of_memory_messages: Vec<String>,
    /// Texts that introduce the report of a thread's crash, after which the program goes on.
    #[serde(rename = "thread_crash")]
    pub thread_crash_messages: Vec<String>,
    /// Texts by which its runtime or its sanitizer reports a stack overflow.
    #[serde(rename = "stack_overflow")]
    pub stack_overflow_messages: Vec<String>,
    /// What to say of such an overflow, if not the usual hint.
    pub stack_overflow_hint: Option<String>,
    /// The form of a frame in a stack trace, with the groups `file` and `line`, if not `FILE:LINE`.
    #[serde(rename = "frame")]
    pub frame_pattern: Option<Pattern>,
    /// The source of a trivial, correct program. If even this fails to build or run, the toolchain
    /// is at fault and not the contestant.
    #[serde(rename = "sample")]
    pub smoke_test: String,
}

/// The syntax by which a source names the other files that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Imports {
    /// `#include`, in C and C++.
    C,
    /// `mod`, `#[path]` and `include!`.
    Rust,
    /// `import` and `from … import`.
    Python,
    /// The name of a class that lies in a file beside the source.
    Java,
    /// A relative path in `require` or `import`.
    Javascript,
}

/// A dependency from crates.io, in either of the forms that `Cargo.toml` takes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "write a version, or both `version` and a list of `features`"
)]
pub enum Crate {
    Version(String),
    Detailed {
        version: String,
        features: Vec<String>,
    },
}

impl Language {
    /// Whether its files may have the extension of `path`, as written or in lower case.
    pub fn accepts_extension(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        self.all_extensions()
            .any(|own| *own == extension || *own == extension.to_lowercase())
    }

    /// Its own extensions, and then those that it shares.
    pub fn all_extensions(&self) -> impl Iterator<Item = &String> {
        self.extensions.iter().chain(&self.shared_extensions)
    }

    /// Whether a program is built from all the sources that it is given, which therefore need not
    /// import each other.
    pub fn links_sources(&self) -> bool {
        self.build.mentions("{sources}")
    }

    /// This row, which another machine sent, with `local`'s way of finding the toolchain. A worker
    /// thus builds with the sender's flags, but never lets the sender choose what runs outside the
    /// sandbox or what the sandbox shows.
    #[cfg(feature = "cluster")]
    pub fn with_toolchain_of(self, local: &Language) -> Self {
        let local = local.clone();
        Self {
            id: local.id,
            tools: local.tools,
            trusted_tools: local.trusted_tools,
            required_programs: local.required_programs,
            locate_arguments: local.locate_arguments,
            version_arguments: local.version_arguments,
            version_selectors: local.version_selectors,
            installation_folders: local.installation_folders,
            extra_paths: local.extra_paths,
            install_hint: local.install_hint,
            ..self
        }
    }

    /// The files and folders that its `paths` name on this machine, sorted.
    pub fn configured_paths(&self) -> Vec<PathBuf> {
        let patterns = self.extra_paths.iter();
        let mut paths: Vec<PathBuf> = patterns
            .flat_map(|pattern| tool_files::matching(pattern))
            .collect();
        paths.sort();
        paths
    }

    /// Its language code in the ICPC package format, such as `python3`.
    pub fn icpc_code(&self) -> &str {
        if self.package_code.is_empty() {
            &self.id
        } else {
            &self.package_code
        }
    }
}
