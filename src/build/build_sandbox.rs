//! A sandbox to build in: files are copied in, commands run under limits, and files are copied out.
//!
//! A compiler works on a contestant's text, and a build script is anybody's program. So whatever is
//! found in the folder after a run is untrusted, and no link there is followed.

use super::command_line::fill_command;
use super::files::{
    FileMap, copy_as_executable, create_scratch_folder, set_mode, write_into_scratch,
};
use crate::base::error::{Error, Result, ResultExt};
use crate::base::units::{Size, show_time};
use crate::context::Context;
use crate::language::{Template, Toolchain, Values};
use crate::sandbox::{
    Command, Confinement, Exceeded, Excerpt, ExitStatus, FinishedRun, Input, Limits, MemoryFloor,
    Outcome, OutsideKill, Sandbox, host,
};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The folder that a build leaves its product in.
pub const OUTPUT_FOLDER: &str = "out";
const MEMORY_LIMIT: Size = Size::mib(2048);
const OUTPUT_LIMIT: Size = Size::mib(64);
const SCRATCH_SIZE: Size = Size::mib(1024);
/// How often a command is tried in all, while the machine keeps disturbing it.
const MAX_TRIES: usize = 2;
/// What a JVM exits with when it gets SIGTERM.
const JVM_TERMINATED: ExitStatus = ExitStatus::Exited(128 + 15);
/// The compilers that run on a JVM.
const JVM_COMPILERS: &[&str] = &["java", "javac", "kotlinc", "scalac"];

/// A sandbox that shows one toolchain, and keeps its working folder from one command to the next.
pub struct BuildSandbox {
    sandbox: Sandbox,
    toolchain: Toolchain,
    /// The working folder, by the path at which we reach it from outside.
    folder: PathBuf,
    limits: Limits,
}

/// How a build command ended. Each variant holds what it printed, or a message in place of that.
pub enum BuildOutcome {
    Succeeded(String),
    Failed(String),
    /// Exceeding a limit may depend on the machine and its load, so this outcome is never cached.
    ExceededLimit(String),
}

impl BuildSandbox {
    /// Starts a sandbox whose working folder holds only an empty `out/`. It shows `library` too, if
    /// there is one, and each command gets `time_factor` times the configured build time limit.
    pub fn start(
        context: &Context<'_>,
        toolchain: &Toolchain,
        library: Option<&Path>,
        time_factor: u32,
    ) -> Result<Self> {
        let mut readable = toolchain.readable.clone();
        readable.extend(library.map(Path::to_owned));
        let mut sandbox = Sandbox::start(&Confinement {
            tier: context.tier,
            toolchain: readable,
            program_folder: None,
            may_fork: true,
            scratch_capacity: SCRATCH_SIZE,
            memory_floor: MemoryFloor::High,
        })?;
        let folder = sandbox.hold_scratch()?;
        create_scratch_folder(&folder, Path::new(OUTPUT_FOLDER))?;
        let time_limit = context.config.build_time_limit * time_factor;
        Ok(Self {
            sandbox,
            toolchain: toolchain.clone(),
            folder,
            limits: Limits {
                tasks: 1024,
                open_files: 1024,
                ..Limits::new(time_limit, MEMORY_LIMIT, OUTPUT_LIMIT)
            },
        })
    }

    /// Adds a file to the working folder. Like every `add_` method, it may be called only before
    /// the first run, which could leave links there.
    pub fn add_file(&self, name: impl AsRef<Path>, content: &[u8]) -> Result<()> {
        write_into_scratch(&self.folder, name.as_ref(), content)
    }

    pub fn add_files(&self, files: &FileMap) -> Result<()> {
        for (name, content) in files {
            self.add_file(name, content)?;
        }
        Ok(())
    }

    /// Adds the files of a program that has its own build script: all executable, and with no
    /// `out/` beside them.
    pub fn add_scripted_project(&self, files: &FileMap) -> Result<()> {
        fs::remove_dir(self.folder.join(OUTPUT_FOLDER)).trying("prepare a build")?;
        for (name, content) in files {
            self.add_file(name, content)?;
            set_mode(&self.folder.join(name), 0o777).writing(Path::new(name))?;
        }
        Ok(())
    }

    /// Adds a copy of every file beneath `from`, in the subfolder `name`.
    pub fn add_tree(&self, name: &str, from: &Path) -> Result<()> {
        for file in WalkDir::new(from) {
            let file = file.reading(from)?;
            if file.file_type().is_file()
                && let Ok(relative) = file.path().strip_prefix(from)
            {
                let content = fs::read(file.path()).reading(file.path())?;
                self.add_file(Path::new(name).join(relative), &content)?;
            }
        }
        Ok(())
    }

    /// Runs the command `template`, filled in with `values`. If the machine kills or starves it, it
    /// is run once more, since that must not pass for a compile error.
    pub fn run(
        &mut self,
        template: &Template,
        env: &BTreeMap<String, String>,
        values: &Values,
    ) -> Result<BuildOutcome> {
        let scratch = self.sandbox.scratch_path();
        let command = fill_command(template, env, values.clone(), &self.toolchain, scratch);
        let scratch_prefix = format!("{}/", scratch.display());
        let mut input = Input::empty().trying("prepare a build")?;
        for _ in 0..MAX_TRIES {
            let mut stdout = Excerpt::default();
            let FinishedRun { outcome, stderr } = self.sandbox.run(
                &command,
                &self.limits,
                &mut input,
                &mut stdout,
                &mut std::io::sink(),
            )?;
            let output = (stdout.text() + &stderr.text()).replace(&scratch_prefix, "");
            if let Some(limit) = outcome.inherited_limit {
                let cause = format!("the build failed, perhaps because of {limit}\n{output}");
                return Err(Error::judge(cause.trim_end()).help("run tribunal without that limit"));
            }
            if !was_disturbed(&command, &outcome, &output) {
                return Ok(self.classify(&outcome, output));
            }
        }
        let cause = host::likely_cause_of_kill();
        Err(
            Error::judge(format!("the compiler was killed or starved twice; {cause}"))
                .help("try again when the machine has memory and a core to spare"),
        )
    }

    fn classify(&self, outcome: &Outcome, output: String) -> BuildOutcome {
        if let Some(exceeded) = outcome.exceeded {
            let limit = match exceeded {
                Exceeded::Cpu | Exceeded::Wall => {
                    format!("time limit of {}", show_time(self.limits.cpu))
                }
                Exceeded::Memory => format!("memory limit of {MEMORY_LIMIT}"),
                Exceeded::Output | Exceeded::Scratch => "output limit".to_owned(),
                Exceeded::Tasks => "process limit".to_owned(),
            };
            BuildOutcome::ExceededLimit(format!("the build exceeded its {limit}\n{output}"))
        } else if outcome.succeeded() {
            BuildOutcome::Succeeded(output)
        } else if output.trim().is_empty() {
            BuildOutcome::Failed(format!("the compiler {}", outcome.exit_status))
        } else {
            BuildOutcome::Failed(output)
        }
    }

    /// The regular files beneath the top-level subfolder `name`, by their paths within it.
    pub fn list_files(&self, name: &str) -> Vec<PathBuf> {
        let top = self.folder.join(name);
        let walk = WalkDir::new(&top).follow_root_links(false).min_depth(1);
        let entries = walk.sort_by_file_name().into_iter().flatten();
        entries
            .filter(|entry| entry.file_type().is_file())
            .filter_map(|file| Some(file.path().strip_prefix(&top).ok()?.to_owned()))
            .collect()
    }

    /// Copies `file`, which [`BuildSandbox::list_files`] has found in the subfolder `name`, to
    /// `destination`. The copy is executable, since under Landlock a linker cannot make it so.
    pub fn copy_out(&self, name: &str, file: &Path, destination: &Path) -> Result<()> {
        copy_as_executable(&self.folder.join(name).join(file), destination)
    }

    /// Copies all regular files beneath the subfolder `name` into the folder `destination`.
    pub fn copy_tree_out(&self, name: &str, destination: &Path) -> Result<()> {
        for file in self.list_files(name) {
            self.copy_out(name, &file, &destination.join(&file))?;
        }
        Ok(())
    }

    /// Lets the files in `out/` be run in this sandbox. Under Landlock a linker cannot do that.
    pub fn make_output_executable(&self) -> Result<()> {
        for file in self.list_files(OUTPUT_FOLDER) {
            let path = self.folder.join(OUTPUT_FOLDER).join(file);
            set_mode(&path, 0o755).writing(&path)?;
        }
        Ok(())
    }
}

/// Whether something outside the build ended it or kept it from running, such as the kernel's OOM
/// killer. `output` is what the build printed.
fn was_disturbed(command: &Command, outcome: &Outcome, output: &str) -> bool {
    // A script can exit with any code, but a source cannot choose the code of its compiler.
    let is_jvm = command.argv.first().is_some_and(|program| {
        JVM_COMPILERS
            .iter()
            .any(|name| Path::new(program).ends_with(name))
    });
    // The build's own report of a kill is believed only if the sandbox could not observe one.
    let claims_kill = outcome.outside_kill == OutsideKill::Unknown
        && outcome.exceeded.is_none()
        && (outcome.exit_status == ExitStatus::TERMINATED
            || output.lines().any(reports_killed_child));
    outcome.starved
        || outcome.killed_from_outside()
        || (is_jvm && outcome.exit_status == JVM_TERMINATED)
        || claims_kill
}

/// Whether `line` is one such as `g++: fatal error: Killed signal terminated program cc1plus`. A
/// diagnostic about a source starts with a file and a line number instead.
fn reports_killed_child(line: &str) -> bool {
    let [driver, _, message] = line.splitn(3, ": ").collect::<Vec<_>>()[..] else {
        return false;
    };
    let reports = [
        "Killed signal terminated program ",
        "Terminated signal terminated program ",
    ];
    !driver.contains([':', ' ']) && reports.iter().any(|report| message.starts_with(report))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_driver_can_report_a_killed_child() {
        for (start, expected) in [
            ("g++: fatal error", true),
            ("a.c:1:9: error", false),
            ("    1 | // g++: fatal error", false),
        ] {
            let line = format!("{start}: Killed signal terminated program cc1plus");
            assert_eq!(reports_killed_child(&line), expected, "{line}");
        }
    }
}
