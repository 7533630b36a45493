//! The supervisor's connections to one running program of an interactive run.

use super::channel::{Reply, Request};
use super::excerpt::Excerpt;
use super::input::stdin_pipe;
use super::output::{OutputPipe, OutputReader};
use super::run::{Command, Limits, Outcome};
use super::supervisor::Sandbox;
use rustix::event::{PollFd, PollFlags};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::{Errno, ioctl_fionread};
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, OwnedFd};

/// Once this much input is queued for one program, the other's stdout is not read, so that the
/// other blocks when its pipe fills.
const MAX_QUEUED_BYTES: usize = 32 << 20;

/// A running submission or interactor: its sandbox, and the pipes to its standard streams. No read
/// or write on the pipes blocks.
pub struct Endpoint<'a> {
    sandbox: &'a mut Sandbox,
    /// The write end of the program's stdin; `None` once it has been closed to signal EOF.
    stdin: Option<PipeWriter>,
    /// A copy of the program's end of its stdin. While it is open, writing cannot raise SIGPIPE,
    /// and `FIONREAD` on it tells how much the program has not read yet.
    stdin_read_end: PipeReader,
    /// Input that has not fitted into the stdin pipe yet.
    queued_input: VecDeque<u8>,
    /// The read end of the program's stdout; `None` after EOF.
    stdout: Option<OwnedFd>,
    pub stderr: OutputReader<'a>,
    /// Set once the sandbox's init process has reported the program's end.
    pub outcome: Option<Outcome>,
}

/// One value for each descriptor of an [`Endpoint`] that can be polled.
#[derive(Clone, Copy)]
pub struct PerDescriptor<T> {
    /// The control socket, on which init replies.
    pub channel: T,
    pub stderr: T,
    pub stdout: T,
    pub stdin: T,
}

impl<T> PerDescriptor<T> {
    pub fn values(&self) -> [&T; 4] {
        [&self.channel, &self.stderr, &self.stdout, &self.stdin]
    }

    /// Calls `convert` on each value, in the order of [`PerDescriptor::values`].
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> PerDescriptor<U> {
        PerDescriptor {
            channel: convert(self.channel),
            stderr: convert(self.stderr),
            stdout: convert(self.stdout),
            stdin: convert(self.stdin),
        }
    }
}

impl<'a> Endpoint<'a> {
    /// Opens the three pipes, and starts `command` in `sandbox`.
    pub fn start(
        sandbox: &'a mut Sandbox,
        command: &Command,
        limits: &Limits,
        stderr: &'a mut Excerpt,
    ) -> io::Result<Self> {
        let (stdin_read_end, stdin) = stdin_pipe()?;
        fcntl_setfl(&stdin, OFlags::NONBLOCK)?;
        let stdout = OutputPipe::open()?;
        let stderr = OutputReader::open_unlimited(stderr)?;
        let stdio = [
            stdin_read_end.as_fd(),
            stdout.write_end.as_fd(),
            stderr.write_end(),
        ];
        sandbox.start_run(command, limits, stdio)?;
        // Our copy of stdout's write end is dropped here, so the program's closing it reads as EOF.
        Ok(Self {
            sandbox,
            stdin: Some(stdin),
            stdin_read_end,
            queued_input: VecDeque::new(),
            stdout: Some(stdout.read_end),
            stderr,
            outcome: None,
        })
    }

    pub fn has_ended(&self) -> bool {
        self.outcome.is_some()
    }

    pub fn is_stdin_open(&self) -> bool {
        self.stdin.is_some()
    }

    pub fn is_stdout_open(&self) -> bool {
        self.stdout.is_some()
    }

    pub fn has_queued_input(&self) -> bool {
        !self.queued_input.is_empty()
    }

    pub fn is_input_queue_full(&self) -> bool {
        self.queued_input.len() >= MAX_QUEUED_BYTES
    }

    /// Whether the program has read everything that was written to its stdin pipe.
    pub fn is_stdin_pipe_empty(&self) -> io::Result<bool> {
        Ok(ioctl_fionread(&self.stdin_read_end)? == 0)
    }

    /// The program will see EOF after the bytes that are already in the pipe.
    pub fn close_stdin(&mut self) {
        self.stdin = None;
    }

    /// Reads from the program's stdout, and returns the length read, which is 0 if there is
    /// nothing.
    pub fn read_stdout(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(stdout) = &self.stdout else {
            return Ok(0);
        };
        match rustix::io::read(stdout, buffer) {
            Err(Errno::AGAIN) if !self.has_ended() => Ok(0),
            // Once the program has ended, an empty pipe counts as EOF, whoever else holds it open.
            Ok(0) | Err(Errno::AGAIN) => {
                self.stdout = None;
                Ok(0)
            }
            result => Ok(result?),
        }
    }

    /// Queues `bytes` for the program's stdin, and writes as much as the pipe takes.
    pub fn send_input(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.queued_input.extend(bytes);
        self.flush_input()
    }

    /// Writes as much queued input as the pipe takes. If the program has ended or its stdin is
    /// closed, the input is discarded.
    pub fn flush_input(&mut self) -> io::Result<()> {
        if let Some(stdin) = &self.stdin
            && !self.has_ended()
        {
            while !self.queued_input.is_empty() {
                let (front, _) = self.queued_input.as_slices();
                let written = match rustix::io::write(stdin, front) {
                    Err(Errno::AGAIN) => return Ok(()),
                    result => result?,
                };
                self.queued_input.drain(..written);
            }
        }
        self.queued_input.clear();
        Ok(())
    }

    /// Asks init to kill the program, unless it has ended.
    pub fn stop(&self) -> io::Result<()> {
        if self.has_ended() {
            return Ok(());
        }
        self.send_request(&Request::Stop)
    }

    pub fn send_request(&self, request: &Request) -> io::Result<()> {
        self.sandbox.channel.send(request, &[])
    }

    /// Waits for the next reply from the program's init.
    pub fn receive_reply(&mut self) -> io::Result<Reply> {
        let (reply, _) = self.sandbox.receive_reply()?;
        Ok(reply)
    }

    /// The descriptors that are worth polling at present. `peer` is the other program, which
    /// receives this one's output.
    pub fn poll_fds(&self, peer: &Endpoint<'_>) -> PerDescriptor<Option<PollFd<'_>>> {
        let mut fds = PerDescriptor {
            channel: None,
            stderr: Some(PollFd::from_borrowed_fd(
                self.stderr.read_end(),
                PollFlags::IN,
            )),
            stdout: None,
            stdin: None,
        };
        if !self.has_ended() {
            fds.channel = Some(PollFd::new(&self.sandbox.channel, PollFlags::IN));
        }
        if let Some(stdout) = &self.stdout
            && !peer.is_input_queue_full()
        {
            fds.stdout = Some(PollFd::new(stdout, PollFlags::IN));
        }
        if let Some(stdin) = &self.stdin
            && self.has_queued_input()
        {
            fds.stdin = Some(PollFd::new(stdin, PollFlags::OUT));
        }
        fds
    }
}
