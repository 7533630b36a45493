//! A program in a sandbox of its own, ready to run again and again.

use super::build_sandbox::OUTPUT_FOLDER;
use super::program::Program;
use crate::base::error::{Result, ResultExt};
use crate::base::units::Size;
use crate::sandbox::{
    Command, Confinement, FinishedRun, Input, Limits, MemoryFloor, Peer, Sandbox, Tier,
};
use std::fs;
use std::io::{ErrorKind, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

/// A program may always keep this much in files, however low its output limit is.
const MIN_SCRATCH_SIZE: Size = Size::mib(64);
/// Room in the scratch folder for other files, beside an output file of the largest size allowed.
const SCRATCH_MARGIN: Size = Size::mib(1);
/// A memory limit that lies far above [`MemoryFloor::High`].
const GENEROUS_MEMORY: Size = Size::mib(256);

/// Starting a sandbox costs more than a short run, so one is kept for all of a program's runs.
pub struct Runner {
    sandbox: Sandbox,
    /// Starts the program, without any run's arguments.
    command: Command,
    /// The program's own files that must appear in its working folder, by their paths in the
    /// sandbox.
    data_files: Vec<PathBuf>,
    scratch: ScratchState,
}

/// Who empties the scratch folder, which is the program's working folder.
enum ScratchState {
    /// It is emptied before each run.
    EmptiedEachRun,
    /// The caller holds it, at this path, and the data files have yet to be linked into it.
    Held(PathBuf),
    /// The caller holds it, and it has the links to the data files.
    HeldAndLinked,
}

impl Runner {
    /// Starts a sandbox for `program`. `limits` sizes the scratch folder, and the heap and stack of
    /// a runtime such as the JVM. Under a tight memory limit, `memory_floor` is ignored and the
    /// low floor is used.
    fn start(
        program: &Program,
        tier: Tier,
        limits: &Limits,
        memory_floor: MemoryFloor,
    ) -> Result<Self> {
        let memory_floor = if limits.memory < GENEROUS_MEMORY {
            MemoryFloor::Low
        } else {
            memory_floor
        };
        let confinement = Confinement {
            memory_floor,
            ..program.confinement(tier, scratch_size(limits))
        };
        let sandbox = Sandbox::start(&confinement)?;
        let program_folder = confinement.program_path();
        Ok(Self {
            command: program.command(program_folder, sandbox.scratch_path(), limits),
            data_files: data_files(program, program_folder)?,
            sandbox,
            scratch: ScratchState::EmptiedEachRun,
        })
    }

    /// The runner in `slot`, which is started first if the slot is empty. A runner keeps the scratch
    /// folder's size and the floor that it was started with, so later runs must not lower the memory limit.
    pub fn get_or_start<'a>(
        slot: &'a mut Option<Self>,
        program: &Program,
        tier: Tier,
        limits: &Limits,
        memory_floor: MemoryFloor,
    ) -> Result<&'a mut Self> {
        match slot {
            Some(runner) => Ok(runner),
            None => Ok(slot.insert(Self::start(program, tier, limits, memory_floor)?)),
        }
    }

    /// Runs the program once with `arguments`, and waits for it to end.
    pub fn run(
        &mut self,
        arguments: &[String],
        limits: &Limits,
        input: &mut Input,
        stdout: &mut dyn Write,
    ) -> Result<FinishedRun> {
        self.run_copying_stderr(arguments, limits, input, stdout, &mut std::io::sink())
    }

    /// Like [`Runner::run`], and also writes all of stderr to `stderr` as it arrives.
    pub fn run_copying_stderr(
        &mut self,
        arguments: &[String],
        limits: &Limits,
        input: &mut Input,
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> Result<FinishedRun> {
        self.link_data_files()?;
        // The command is extended in place, which saves copying it for every case.
        let base_length = self.command.argv.len();
        self.command.argv.extend(arguments.iter().map(Into::into));
        let finished = self
            .sandbox
            .run(&self.command, limits, input, stdout, stderr);
        self.command.argv.truncate(base_length);
        finished
    }

    /// Prepares the program as one side of an interactive run: the submission or the interactor.
    pub fn peer(&mut self, arguments: &[String], limits: &Limits) -> Result<Peer<'_>> {
        self.link_data_files()?;
        let mut command = self.command.clone();
        command.argv.extend(arguments.iter().map(Into::into));
        Ok(Peer {
            sandbox: &mut self.sandbox,
            command,
            limits: *limits,
        })
    }

    /// Empties the program's working folder, and gives a path by which the caller can reach it.
    /// Its files then stay from one run to the next, until this is called again. After a run,
    /// whatever is found there is the program's work: follow no link.
    pub fn hold_scratch(&mut self) -> Result<PathBuf> {
        let path = self.sandbox.hold_scratch()?;
        self.scratch = ScratchState::Held(path.clone());
        Ok(path)
    }

    /// Links the program's data files into its working folder, if they are not there yet. A file
    /// that the caller has put there under the same name stays.
    fn link_data_files(&mut self) -> Result<()> {
        if self.data_files.is_empty() {
            return Ok(());
        }
        let scratch = match &self.scratch {
            ScratchState::HeldAndLinked => return Ok(()),
            // Holding it empties it now, so that the links are not removed before the run.
            ScratchState::EmptiedEachRun => self.sandbox.hold_scratch()?,
            ScratchState::Held(path) => {
                let path = path.clone();
                self.scratch = ScratchState::HeldAndLinked;
                path
            }
        };
        for file in &self.data_files {
            match symlink(file, scratch.join(file.file_name().unwrap_or_default())) {
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
                linked => linked.trying("put a program's files into its working folder")?,
            }
        }
        Ok(())
    }
}

/// The capacity of the scratch folder of a program that runs under `limits`.
pub(super) fn scratch_size(limits: &Limits) -> Size {
    limits.output.max(MIN_SCRATCH_SIZE) + SCRATCH_MARGIN
}

/// The top-level files and folders that `program` expects in its working folder, as paths within
/// `program_folder`, where the sandbox shows its cache entry.
fn data_files(program: &Program, program_folder: &Path) -> Result<Vec<PathBuf>> {
    if !program.has_data {
        return Ok(Vec::new());
    }
    let mut files: Vec<PathBuf> = Vec::new();
    let entries = fs::read_dir(&program.entry.path).trying("list a program's files")?;
    for entry in entries.flatten() {
        // The compiler's `out/` is not the program's data, and it may want that name for a file.
        let is_compiler_output = program.language.is_some() && entry.file_name() == OUTPUT_FOLDER;
        if !is_compiler_output {
            files.push(program_folder.join(entry.file_name()));
        }
    }
    Ok(files)
}
