//! Tribunal's side of a sandbox: starts init, sends it runs, and reads what they print.

use super::channel::{Channel, INIT_NAME, Reply, Request, Setup};
use super::confinement::{CONTAINER_SCRATCH, Confinement, MemoryFloor};
use super::entropy::random_u64;
use super::excerpt::Excerpt;
use super::inherited::Failure;
use super::input::{Input, LateWallClock};
use super::output::{BULK_READ_BYTES, OutputReader, READ_BUFFER_BYTES, Tee};
use super::run::{Command, Exceeded, Limits, Outcome, UNLIMITED_TIME};
use super::tier::Tier;
use crate::base::error::{Error, Result, ResultExt};
use crate::base::interrupt;
use crate::base::units::Size;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

/// How long the output pipes go unpolled at the start of a run. A short run ends within this time,
/// and so wakes the supervisor only once.
const FIRST_READ_DELAY: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 5_000_000,
};
/// How long the output pipes go unpolled after a small read. The kernel charges the writer for
/// waking a pipe's reader, which would slow a program that flushes every line.
const SMALL_READ_DELAY: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 1_000_000,
};
/// How often a [`LateWallClock`] is read.
const LATE_CLOCK_INTERVAL: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 50_000_000,
};
/// A disk with less free space than this counts as full. It is not 0, because a compiler deletes
/// the file that it could not finish.
const MIN_FREE_DISK: Size = Size::mib(8);

/// The next step when init cannot be executed, or dies without a word.
const START_HELP: &str = "check that /proc is mounted, that `ulimit -a` leaves room for another \
    process, and that no seccomp profile kills tribunal's child";

/// Whether a sandbox has started in this process, indexed by [`Tier`].
static TIER_HAS_STARTED: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];

/// A confined init process, which runs any number of programs, one at a time. Dropping it kills
/// whatever is running, and waits for init to remove the scratch folder and exit.
pub struct Sandbox {
    /// The control socket to init.
    pub(super) channel: Channel,
    init: Child,
    /// The scratch folder, as the program sees it.
    scratch: PathBuf,
    /// The scratch folder's descriptor, once [`Sandbox::hold_scratch`] has been called. While it
    /// is set, init does not empty the folder between runs.
    held_scratch: Option<OwnedFd>,
    read_buffer: Vec<u8>,
    scratch_capacity: Size,
    /// The limits of the latest run.
    limits: Option<Limits>,
}

/// The result of one run. Its stdout has gone to the caller's sink.
pub struct FinishedRun {
    pub outcome: Outcome,
    pub stderr: Excerpt,
}

impl Sandbox {
    /// Starts init, and waits until it has confined itself.
    pub fn start(confinement: &Confinement) -> Result<Self> {
        let action = format!("start the {} sandbox", confinement.tier);
        let with_start_help = |error: Error| error.help(START_HELP);
        let mut sandbox = Self::spawn_init(confinement)
            .trying(&action)
            .map_err(with_start_help)?;
        let (reply, _) = sandbox
            .channel
            .receive()
            .trying(&action)
            .map_err(with_start_help)?;
        if let Reply::Failed { cause, help } = reply {
            return Err(cause)
                .trying(&action)
                .map_err(|error| Error { help, ..error });
        }
        TIER_HAS_STARTED[confinement.tier as usize].store(true, Relaxed);
        Ok(sandbox)
    }

    /// Whether this process has started a sandbox of `tier`, which proves that the host allows it.
    pub fn has_ever_started(tier: Tier) -> bool {
        TIER_HAS_STARTED[tier as usize].load(Relaxed)
    }

    /// Checks that `tier` works on this host by starting an empty sandbox. Nothing less will do:
    /// some systems let a user create a namespace and then deny its use.
    pub fn probe(tier: Tier) -> Result<()> {
        let empty = Confinement {
            tier,
            toolchain: Vec::new(),
            program_folder: None,
            may_fork: false,
            scratch_capacity: Size::mib(1),
            memory_floor: MemoryFloor::High,
        };
        Self::start(&empty).map(drop)
    }

    fn spawn_init(confinement: &Confinement) -> io::Result<Self> {
        let (channel, init_socket) = Channel::pair()?;
        let setup = Setup {
            confinement: confinement.clone(),
            scratch: choose_scratch_path(confinement.tier)?,
            max_landlock_abi: std::env::var("TRIBUNAL_LANDLOCK_ABI")
                .ok()
                .and_then(|abi| abi.parse().ok()),
        };
        channel.send(&setup, &[])?;
        // Init is executed, not just forked, because the kernel starts a child's peak RSS at its
        // parent's, and tribunal may be large. Its own process group keeps Ctrl-C away from it.
        let init = process::Command::new("/proc/self/exe")
            .arg0(INIT_NAME)
            .env_clear()
            .process_group(0)
            .stdin(init_socket)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self {
            channel,
            init,
            scratch: setup.scratch,
            held_scratch: None,
            read_buffer: vec![0; READ_BUFFER_BYTES],
            scratch_capacity: confinement.scratch_capacity,
            limits: None,
        })
    }

    /// The scratch folder, as the program sees it. It is the program's working folder, and the only
    /// one that it may write to.
    pub fn scratch_path(&self) -> &Path {
        &self.scratch
    }

    /// Empties the scratch folder, and returns a path by which tribunal can reach it. From then on
    /// its files stay from one run to the next, until this is called again.
    ///
    /// After a run, the program may have put anything there: follow no symbolic link in it.
    pub fn hold_scratch(&mut self) -> Result<PathBuf> {
        let action = "prepare the scratch folder";
        self.held_scratch = None;
        self.channel
            .send(&Request::ResetScratch, &[])
            .trying(action)?;
        let (_, mut fds) = self.receive_reply().trying(action)?;
        let folder = fds.pop().ok_or("none was sent").trying(action)?;
        // A container's scratch folder is mounted in another namespace, and has no other path here.
        let path = PathBuf::from(format!("/proc/self/fd/{}", folder.as_raw_fd()));
        self.held_scratch = Some(folder);
        Ok(path)
    }

    /// Runs a program to its end, and writes its output, up to the output limit, to `stdout`.
    /// All of its stderr goes to `stderr_copy`.
    ///
    /// A crash or an exceeded limit is an [`Outcome`]. An error means that the sandbox failed or
    /// that tribunal was interrupted.
    pub fn run(
        &mut self,
        command: &Command,
        limits: &Limits,
        input: &mut Input,
        stdout: &mut dyn Write,
        stderr_copy: &mut dyn Write,
    ) -> Result<FinishedRun> {
        interrupt::check()?;
        let mut stderr = Tee(Excerpt::default(), stderr_copy);
        let outcome = self.supervise(command, limits, input, stdout, &mut stderr);
        interrupt::check()?;
        let outcome = outcome.map_err(|cause| self.shut_down_after(&cause))?;
        self.finish_run(outcome, stderr.0)
    }

    /// Asks init to start a program with `stdio` as its stdin, stdout and stderr. Does not wait.
    pub(super) fn start_run(
        &mut self,
        command: &Command,
        limits: &Limits,
        stdio: [BorrowedFd<'_>; 3],
    ) -> io::Result<()> {
        self.limits = Some(*limits);
        let request = Request::Run {
            command: command.clone(),
            limits: *limits,
            keep_scratch: self.held_scratch.is_some(),
        };
        self.channel.send(&request, &stdio)
    }

    /// The result of a run that has ended, or an error if a full disk may be what made it fail.
    pub(super) fn finish_run(&self, mut outcome: Outcome, stderr: Excerpt) -> Result<FinishedRun> {
        if outcome.exceeded.is_none() && !outcome.succeeded() && self.is_disk_full() {
            return Err(Error::judge(format!(
                "the disk that holds {} is full",
                self.scratch.display()
            ))
            .help("free some space, or point TMPDIR elsewhere"));
        }
        if let Some(limits) = &self.limits
            && !outcome.succeeded()
        {
            let failure = Failure {
                outcome: &outcome,
                stderr: &stderr.text(),
                limits,
                scratch_capacity: self.scratch_capacity,
            };
            outcome.inherited_limit = failure.suspected_limit();
        }
        Ok(FinishedRun { outcome, stderr })
    }

    /// Closes the control socket after an I/O error, and returns the error to report. A run may
    /// still be under way, and its reply must not be taken for that of a later run.
    pub(super) fn shut_down_after(&self, cause: &io::Error) -> Error {
        self.channel.shut_down();
        Error::judge(format!("the sandbox failed: {cause}"))
    }

    /// Waits for init's next reply and its attached descriptors. [`Reply::Failed`] is an error.
    pub(super) fn receive_reply(&mut self) -> io::Result<(Reply, Vec<OwnedFd>)> {
        match self.channel.receive()? {
            (Reply::Failed { cause, .. }, _) => Err(io::Error::other(cause)),
            reply => Ok(reply),
        }
    }

    /// Outside a container the scratch folder is on a shared disk, which others may have filled.
    fn is_disk_full(&self) -> bool {
        if self.scratch == Path::new(CONTAINER_SCRATCH) {
            return false;
        }
        rustix::fs::statvfs(&self.scratch).is_ok_and(|disk| {
            let free = Size::bytes(disk.f_bavail.saturating_mul(disk.f_frsize));
            // A file system without a fixed size reports 0 blocks.
            disk.f_blocks > 0 && free < MIN_FREE_DISK
        })
    }

    /// Starts a run, and collects its output and its outcome.
    fn supervise(
        &mut self,
        command: &Command,
        limits: &Limits,
        input: &mut Input,
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> io::Result<Outcome> {
        let mut stdout = OutputReader::open(stdout, limits.output)?;
        let mut stderr = OutputReader::open_unlimited(stderr)?;
        let started = Instant::now();
        // A program may wait as long as input is arriving. Init cannot tell when that ends, so the
        // wall limit is then enforced here.
        let mut wall_clock = input.is_arriving().then(|| LateWallClock::new(limits.wall));
        let init_limits = Limits {
            wall: if wall_clock.is_some() {
                UNLIMITED_TIME
            } else {
                limits.wall
            },
            ..*limits
        };
        let stdio = [input.rewound()?, stdout.write_end(), stderr.write_end()];
        self.start_run(command, &init_limits, stdio)?;
        let mut is_overdue = || wall_clock.as_mut().map(|clock| clock.is_overdue(input));
        self.read_output_while_running(None, &mut stdout, &mut stderr, &mut is_overdue)?;

        let (Reply::Ended(mut outcome), _) = self.receive_reply()? else {
            return Err(io::Error::other("init answered out of turn"));
        };
        if outcome.stopped && is_overdue() == Some(true) {
            outcome.exceeded.get_or_insert(Exceeded::Wall);
        }
        self.read_remaining(&mut stdout, &mut stderr)?;
        if stdout.is_over_limit() && matches!(outcome.exceeded, None | Some(Exceeded::Wall)) {
            outcome.exceeded = Some(Exceeded::Output);
        }
        outcome.mark_starved_if_suspended(started.elapsed());
        Ok(outcome)
    }

    /// Empties both pipes after the program has exited.
    pub(super) fn read_remaining(
        &mut self,
        stdout: &mut OutputReader<'_>,
        stderr: &mut OutputReader<'_>,
    ) -> io::Result<()> {
        stdout.read_remaining(&mut self.read_buffer)?;
        stderr.read_remaining(&mut self.read_buffer)
    }

    /// Returns when init has a reply waiting, or has been told to stop the run, which happens at
    /// the output limit, on an interrupt and once the run `is_overdue`. That gives `None` if init
    /// keeps the wall clock. With a `fork_server`, the reply is awaited on that socket instead.
    pub(super) fn read_output_while_running(
        &mut self,
        fork_server: Option<BorrowedFd<'_>>,
        stdout: &mut OutputReader<'_>,
        stderr: &mut OutputReader<'_>,
        is_overdue: &mut dyn FnMut() -> Option<bool>,
    ) -> io::Result<()> {
        // With a delay, the pipes are read when it has passed; without one, as soon as they can be.
        let mut read_delay = Some(&FIRST_READ_DELAY);
        loop {
            let mut fds: Vec<BorrowedFd<'_>> = vec![fork_server.unwrap_or(self.channel.as_fd())];
            fds.extend(interrupt::poll_fd());
            if read_delay.is_none() {
                fds.extend([stdout.read_end(), stderr.read_end()]);
            }
            let timeout = read_delay.or(is_overdue().and(Some(&LATE_CLOCK_INTERVAL)));
            let has_reply = poll_and_test_first(&fds, timeout)?;
            if has_reply {
                return Ok(());
            }
            let bytes_read = stdout.read_once(&mut self.read_buffer)?
                + stderr.read_once(&mut self.read_buffer)?;
            read_delay = match bytes_read {
                1..BULK_READ_BYTES => Some(&SMALL_READ_DELAY),
                _ => None,
            };
            if stdout.is_over_limit() || interrupt::check().is_err() || is_overdue() == Some(true) {
                return self.channel.send(&Request::Stop, &[]);
            }
        }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.channel.shut_down();
        let _ = self.init.wait();
    }
}

/// Where a new sandbox's program will find its scratch folder.
fn choose_scratch_path(tier: Tier) -> io::Result<PathBuf> {
    if tier == Tier::Container {
        return Ok(PathBuf::from(CONTAINER_SCRATCH));
    }
    let temp_dir = std::path::absolute(std::env::temp_dir())?;
    Ok(temp_dir.join(format!("tribunal-{:016x}", random_u64()?)))
}

/// Waits until any of `fds` is readable or `timeout` passes, and tells whether `fds[0]` is
/// readable.
fn poll_and_test_first(fds: &[BorrowedFd<'_>], timeout: Option<&Timespec>) -> io::Result<bool> {
    let mut polled: Vec<PollFd<'_>> = fds
        .iter()
        .map(|fd| PollFd::new(fd, PollFlags::IN))
        .collect();
    match poll(&mut polled, timeout) {
        Ok(_) => Ok(!polled[0].revents().is_empty()),
        Err(Errno::INTR) => Ok(false),
        Err(errno) => Err(errno.into()),
    }
}
