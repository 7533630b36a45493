//! A program that is ready to run: a solution, checker, generator or validator alike.

use super::command_line::fill_command;
use super::sources::is_library_file;
use crate::base::digest::{Digest, Digester};
use crate::base::encoding::Encoding;
use crate::base::error::Result;
use crate::base::text::shell_word;
use crate::base::units::Size;
use crate::language::{Language, Template, Toolchain, Values, crash_report};
use crate::sandbox::{self, Command, Confinement, ExitStatus, Limits, MemoryFloor, Tier};
use crate::store::cache::Entry;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// What a runtime such as the JVM takes besides its heap.
const RUNTIME_OVERHEAD_MIB: u64 = 56;
const MIN_HEAP_MIB: u64 = 4;
/// The least room above a soft limit: for the program's code, which Go does not count, and for what
/// the program allocates during a collection.
const MIN_SOFT_LIMIT_MARGIN_MIB: u64 = 8;
/// The JVM refuses a larger `-Xss`.
const MAX_RUNTIME_STACK: Size = Size::mib(1024);
const MIN_RUNTIME_STACK: Size = Size::mib(1);

/// `a.cpp:12`, Python's `a.py", line 12`, and the shell's `a.sh: line 12`.
const USUAL_FRAME: &str = r#"(?P<file>[^\s"(:]+)(?::|", line |: line )(?P<line>\d+)"#;

/// What a build gives.
pub enum Built {
    Program(Box<Program>),
    /// The compiler's diagnostics, with the files under their authors' names.
    CompileError(String),
}

/// A program whose files lie in the cache, and the command that starts it.
#[derive(Debug)]
pub struct Program {
    /// Its path or command, as the user gave it.
    pub label: String,
    /// `None` for an executable, a command, or a folder with its own scripts.
    pub language: Option<Language>,
    /// The installed tools that it needs at run time.
    pub toolchain: Toolchain,
    /// The cache entry that holds its sources and what was built from them.
    pub(super) entry: Entry,
    /// The command that starts it, in which `{dir}` is the entry's folder.
    pub(super) run: Template,
    /// The placeholders of `run` that the build has settled, such as `{main}` and `{flags}`.
    pub(super) values: Values,
    pub(super) env: BTreeMap<String, String>,
    /// Whether it is allowed to start processes.
    pub(super) may_fork: bool,
    /// For each source's name in the entry, the name that its author knows it by.
    pub(super) original_names: BTreeMap<String, String>,
    /// The staged sources that the build may have done without.
    pub(super) extra_files: BTreeSet<String>,
    /// Whether it expects to find its own files in its working folder.
    pub(super) has_data: bool,
    pub(super) guessed_encoding: Option<Encoding>,
    /// What the compiler warned of, in a debug build.
    pub warnings: Option<String>,
}

/// A line of a program's source, at which it crashed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceLine {
    /// The file's name as its author knows it.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// The line's content, without its indentation.
    pub text: String,
}

impl From<Program> for Built {
    fn from(program: Program) -> Self {
        Built::Program(Box::new(program))
    }
}

impl Program {
    /// A program of no language, with no environment and no known sources, that may not fork.
    /// Callers fill in what differs.
    pub(super) fn new(label: String, entry: Entry, toolchain: Toolchain, run: Template) -> Self {
        Self {
            label,
            language: None,
            toolchain,
            entry,
            run,
            values: Values::default(),
            env: BTreeMap::new(),
            may_fork: false,
            original_names: BTreeMap::new(),
            extra_files: BTreeSet::new(),
            has_data: false,
            guessed_encoding: None,
            warnings: None,
        }
    }

    /// The encoding that one of its sources was converted from, if that was a guess. A wrong guess
    /// changes the program's strings, and so may explain a wrong answer.
    pub fn guessed_encoding(&self) -> Option<Encoding> {
        self.guessed_encoding
    }

    /// Fails if its files in the cache have been deleted or changed since it was built, so that
    /// whatever it has done since says nothing about its author's code.
    pub fn require_intact(&self) -> Result<()> {
        self.entry.snapshot.require_unchanged()
    }

    /// What its language multiplies the time limit by.
    pub fn time_factor(&self) -> f64 {
        self.language
            .as_ref()
            .and_then(|language| language.time_factor)
            .unwrap_or(1.0)
    }

    /// Whether it is started through an interpreter or a virtual machine, and not directly.
    pub fn has_runtime(&self) -> bool {
        let executable = self.run.words().first();
        self.language.is_some() && executable.is_some_and(|path| !path.starts_with("{dir}"))
    }

    /// Whether its runtime is told a heap size, and so fails by itself short of the memory limit.
    pub fn has_heap_limit(&self) -> bool {
        self.run.mentions("{heap_mib}")
    }

    /// Whether its runtime is told a size near which to collect garbage, and may go beyond it.
    pub fn has_soft_limit(&self) -> bool {
        self.env
            .values()
            .any(|value| value.contains("{soft_limit_mib}"))
    }

    /// Whether `stderr` speaks of a lack of memory in its language's words, whoever printed them.
    pub fn mentions_out_of_memory(&self, stderr: &str) -> bool {
        let language = self.language.as_ref();
        language.is_some_and(|language| crash_report::mentions_out_of_memory(language, stderr))
    }

    /// Whether its runtime has ended it for lack of memory, by `stderr` and `exit_status`. After
    /// an exit with 0, the question is whether the runtime so ended one of its threads.
    pub fn ran_out_of_memory(&self, stderr: &str, exit_status: ExitStatus) -> bool {
        let Some(language) = &self.language else {
            return false;
        };
        let is_runtime_exit = language.error_exits.is_empty()
            || exit_status == ExitStatus::SUCCESS
            || language
                .error_exits
                .contains(&exit_status.code_or_signal_name());
        is_runtime_exit && crash_report::ends_out_of_memory(language, stderr)
    }

    /// Whether its runtime says on `stderr` that a thread crashed, which need not end the program.
    pub fn reports_thread_crash(&self, stderr: &str) -> bool {
        let language = self.language.as_ref();
        language.is_some_and(|language| crash_report::reports_thread_crash(language, stderr))
    }

    /// Whether its runtime is told a stack size, and so reports an overflow by itself.
    pub fn has_stack_setting(&self) -> bool {
        self.run.mentions("{stack_") || self.env.values().any(|value| value.contains("{stack_"))
    }

    /// Whether `stderr` speaks of a stack overflow in its language's words.
    pub fn mentions_stack_overflow(&self, stderr: &str) -> bool {
        let language = self.language.as_ref();
        language.is_some_and(|language| crash_report::mentions_stack_overflow(language, stderr))
    }

    /// What its sandbox must show and allow, with a scratch folder of the size `scratch`.
    pub fn confinement(&self, tier: Tier, scratch: Size) -> Confinement {
        Confinement {
            tier,
            toolchain: self.toolchain.readable.clone(),
            program_folder: Some(self.entry.path.clone()),
            may_fork: self.may_fork,
            scratch_capacity: scratch,
            memory_floor: MemoryFloor::Low,
        }
    }

    /// The command that starts it under `limits`. `folder` and `scratch` are its own
    /// folder and its working folder, as the sandbox shows them.
    pub(super) fn command(&self, folder: &Path, scratch: &Path, limits: &Limits) -> Command {
        let memory = limits.memory;
        let stack = runtime_stack(limits.stack(), sandbox::host::stack_cap());
        let mut values = self.values.clone();
        values
            .set("dir", folder.display())
            .set("quoted_dir", shell_word(&folder.to_string_lossy()))
            .set("heap_mib", runtime_heap_mib(memory))
            .set("soft_limit_mib", soft_limit_mib(memory))
            .set("stack_kib", stack.as_kib())
            .set("stack_bytes", stack.as_bytes());
        fill_command(&self.run, &self.env, values, &self.toolchain, scratch)
    }

    /// Equal for programs that behave alike, whatever they and their files are called.
    pub fn digest(&self) -> Digest {
        // The entry is named by a digest of the sources and of how they were built.
        let build_key = self.entry.path.file_name();
        Digester::new("program 2")
            .value(&build_key)
            .value(&self.toolchain.digest())
            .value(&self.run)
            .value(&self.values)
            .value(&self.env)
            .value(&self.may_fork)
            .value(&self.has_data)
            .value(&self.guessed_encoding)
            .value(&self.time_factor())
            .value(&self.language.as_ref().map(|language| {
                (
                    &language.error_reports,
                    &language.error_exits,
                    &language.out_of_memory_messages,
                    &language.thread_crash_messages,
                )
            }))
            .finish()
    }

    /// The same program without its author's file names, so that its results can be shared with
    /// everyone who submitted the same code.
    pub fn without_original_names(mut self) -> Self {
        for (staged, original) in &mut self.original_names {
            original.clone_from(staged);
        }
        self
    }

    /// The staged names of its sources, without those from the user's libraries.
    fn own_files(&self) -> impl Iterator<Item = &String> {
        self.original_names
            .keys()
            .filter(|name| !is_library_file(name))
    }

    /// Its own sources, each under its author's name with its path in the cache.
    pub fn source_files(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        self.own_files().map(|staged| {
            (
                self.original_names[staged].as_str(),
                self.entry.path.join(staged),
            )
        })
    }

    /// All of its own sources that are UTF-8 and surely part of it, one after another.
    pub fn source_text(&self) -> String {
        self.own_files()
            .filter(|name| !self.extra_files.contains(*name))
            .filter_map(|name| fs::read_to_string(self.entry.path.join(name)).ok())
            .collect()
    }

    /// `message`, which the program printed, with its files under the names that their author knows
    /// and without the folder in which the sandbox showed them.
    pub fn with_original_names(&self, message: &str) -> String {
        let message = message
            .replace(&format!("{}/", self.entry.path.display()), "")
            .replace("/program/", "");
        restore_names(&self.original_names, &message)
    }

    /// The innermost line of the program's own source that the stack trace in `stderr` points at.
    pub fn failing_line(&self, stderr: &str) -> Option<SourceLine> {
        let language = self.language.as_ref();
        let frame = match language.and_then(|language| language.frame_pattern.as_ref()) {
            Some(pattern) => pattern.compile().ok()?,
            None => Regex::new(USUAL_FRAME).ok()?,
        };
        let mut own_frames = frame.captures_iter(stderr).filter_map(|groups| {
            let path = Path::new(groups.name("file")?.as_str());
            // Of several files with one name, the one whose folders match too is meant.
            let staged = self
                .own_files()
                .filter(|name| Path::new(name).file_name() == path.file_name())
                .max_by_key(|name| (path.ends_with(name), name.len()))?;
            Some((staged, groups.name("line")?.as_str().parse::<usize>().ok()?))
        });
        // Python alone lists the innermost call last.
        let (staged, line) = if stderr.contains("most recent call last") {
            own_frames.last()?
        } else {
            own_frames.next()?
        };
        let source = fs::read(self.entry.path.join(staged)).ok()?;
        let source = String::from_utf8_lossy(&source);
        let text = source.lines().nth(line.checked_sub(1)?)?;
        Some(SourceLine {
            file: self.original_names[staged].clone(),
            line,
            text: text.trim().to_owned(),
        })
    }
}

/// Replaces each staged name in `message`. `names` pairs each staged name with the author's.
pub fn restore_names<'a>(
    names: impl IntoIterator<Item = (&'a String, &'a String)>,
    message: &str,
) -> String {
    let mut message = message.to_owned();
    for (staged, original) in names {
        if staged != original {
            message = message.replace(staged, original);
        }
    }
    message
}

/// The heap to give a runtime, so that it collects garbage before it reaches the limit `memory`.
fn runtime_heap_mib(memory: Size) -> u64 {
    let limit_mib = memory.as_kib() / 1024;
    let after_overhead = limit_mib.saturating_sub(RUNTIME_OVERHEAD_MIB);
    after_overhead.max(limit_mib / 4).max(MIN_HEAP_MIB)
}

/// The total size at which a runtime such as Go's should collect garbage, to stay under the limit
/// `memory`. It is close to the limit, since a program that needs more collects without pause.
fn soft_limit_mib(memory: Size) -> u64 {
    let limit_mib = memory.as_kib() / 1024;
    let margin_mib = (limit_mib / 10).max(MIN_SOFT_LIMIT_MARGIN_MIB);
    limit_mib.saturating_sub(margin_mib).max(MIN_HEAP_MIB)
}

/// The stack size to tell a runtime. The real stack is as large as the limit `memory`, or as
/// `host_cap` if the host has one. This is a little less, so that the runtime notices an overflow.
fn runtime_stack(memory: Size, host_cap: Option<Size>) -> Size {
    let a_little_less = |size: Size| Size::kib(size.as_kib() / 16 * 15);
    let stack = a_little_less(memory.min(MAX_RUNTIME_STACK)).max(MIN_RUNTIME_STACK);
    match host_cap {
        Some(cap) => stack.min(a_little_less(cap)),
        None => stack,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_soft_limit_is_just_under_the_memory_limit() {
        for (memory, soft_limit) in [(1024, 922), (256, 231), (64, 56), (1, 4)] {
            assert_eq!(soft_limit_mib(Size::mib(memory)), soft_limit);
        }
    }

    #[test]
    fn a_runtime_gets_a_heap_and_a_stack_inside_the_limits() {
        // The memory limit, the host's cap on the stack, the heap and the stack, all in MiB.
        for (memory, cap, heap, stack) in [
            (256, None, 200, 240),
            (64, None, 16, 60),
            (4096, None, 4040, 960),
            (256, Some(16), 200, 15),
            (1, None, 4, 1),
        ] {
            let memory = Size::mib(memory);
            assert_eq!(runtime_heap_mib(memory), heap);
            assert_eq!(runtime_stack(memory, cap.map(Size::mib)), Size::mib(stack));
        }
    }
}
