//! A program's standard input: a sealed memfd, or a pipe for input that is still being typed.
//!
//! A program can `fstat`, `mmap`, seek and reopen it like the test file itself. But it cannot
//! change it, and the link in `/proc/self/fd` does not reveal the folder that holds the answers.

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, Mode, SealFlags, fchmod, fcntl_add_seals, memfd_create};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

/// A read-only copy of some input, held in memory. It can serve any number of runs, one after
/// another. A pipe serves only one.
pub struct Input {
    file: File,
    is_pipe: bool,
}

impl Input {
    /// Reads all of `content` into a new memfd, and seals it.
    pub fn copy_of(mut content: impl Read) -> io::Result<Self> {
        let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
        let mut file = File::from(memfd_create("input", flags)?);
        io::copy(&mut content, &mut file)?;
        let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
        fcntl_add_seals(&file, seals)?;
        // Before Linux 6.7, only a read-only descriptor of a sealed file allows `MAP_SHARED`.
        let read_only = File::open(format!("/proc/self/fd/{}", file.as_raw_fd()));
        Ok(Self {
            file: read_only.unwrap_or(file),
            is_pipe: false,
        })
    }

    pub fn empty() -> io::Result<Self> {
        Self::copy_of(&[][..])
    }

    /// An input that the caller writes while the program runs, through the end that is returned.
    pub fn pipe() -> io::Result<(Self, PipeWriter)> {
        let (read_end, write_end) = stdin_pipe()?;
        let file = File::from(OwnedFd::from(read_end));
        Ok((
            Self {
                file,
                is_pipe: true,
            },
            write_end,
        ))
    }

    /// Whether it is a pipe to which more may yet be written.
    pub(super) fn is_arriving(&self) -> bool {
        let mut fds = [PollFd::new(&self.file, PollFlags::empty())];
        self.is_pipe && poll(&mut fds, Some(&Timespec::default())) == Ok(0)
    }

    /// The descriptor, with its offset back at the start. Every run shares that offset, hence
    /// `&mut`.
    pub(super) fn rewound(&mut self) -> io::Result<BorrowedFd<'_>> {
        if !self.is_pipe {
            self.file.rewind()?;
        }
        Ok(self.file.as_fd())
    }
}

/// A pipe whose read end can be a program's stdin.
pub(super) fn stdin_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (read_end, write_end) = io::pipe()?;
    // Opening /dev/stdin reopens the pipe and checks its mode, and the program may run under
    // another uid than the pipe's owner.
    fchmod(&read_end, Mode::from_raw_mode(0o644))?;
    Ok((read_end, write_end))
}

/// A wall limit that starts only when the input has ended.
pub(super) struct LateWallClock {
    limit: Duration,
    started: Option<Instant>,
}

impl LateWallClock {
    pub fn new(limit: Duration) -> Self {
        Self {
            limit,
            started: None,
        }
    }

    pub fn is_overdue(&mut self, input: &Input) -> bool {
        !input.is_arriving() && self.started.get_or_insert_with(Instant::now).elapsed() > self.limit
    }
}
