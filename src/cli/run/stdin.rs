//! Tribunal's own standard input, as the input of a program.
//!
//! Input that has ended by the time the program starts is given to it whole, as a case would be.
//! Otherwise a person or another program may be waiting for an answer, so it is passed on as it
//! arrives. A copy is kept for `--save` and for a second run.

use crate::base::data::Data;
use crate::base::error::{Error, Result, ResultExt};
use crate::base::files::read_within;
use crate::base::interrupt;
use crate::base::parallel::lock;
use crate::base::units::Size;
use crate::sandbox::Input;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The most input that is held in memory.
const MAX_KEPT: Size = Size::mib(256);
const CHUNK_BYTES: usize = 64 << 10;
/// How long a pipe may be silent before the program is started without the rest of its input.
const PIPE_WAIT: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct StandardInput {
    /// What has been read so far. It stops growing once it is larger than [`MAX_KEPT`].
    recording: Arc<Mutex<Vec<u8>>>,
    /// The thread that passes it on.
    forwarder: Option<JoinHandle<()>>,
}

impl StandardInput {
    pub fn is_typed(&self) -> bool {
        io::stdin().is_terminal()
    }

    /// All the input, if it ends without a pause. With `waits`, pauses do not count.
    pub fn take_if_complete(&mut self, waits: bool) -> Result<Option<Data>> {
        let mut recording = lock(&self.recording);
        let mut chunk = vec![0; CHUNK_BYTES];
        while !is_too_large(&recording) {
            interrupt::check()?;
            if !is_readable() {
                if waits {
                    continue;
                }
                return Ok(None);
            }
            match read_chunk(&mut chunk) {
                [] => return Ok(Some(Data::Bytes(std::mem::take(&mut *recording).into()))),
                bytes => recording.extend_from_slice(bytes),
            }
        }
        if waits { Err(too_large()) } else { Ok(None) }
    }

    /// A pipe that gets what has been read, and then the rest as it arrives.
    pub fn forward(&mut self) -> Result<Input> {
        let (input, mut pipe) = Input::pipe().trying("prepare the input")?;
        let recording = self.recording.clone();
        let forward = move || {
            // Writing fails once the program has ended, and the rest is then only recorded.
            let earlier = lock(&recording).clone();
            let mut is_open = pipe.write_all(&earlier).is_ok();
            let mut chunk = vec![0; CHUNK_BYTES];
            loop {
                let bytes = read_chunk(&mut chunk);
                let mut kept = lock(&recording);
                if bytes.is_empty() || (!is_open && is_too_large(&kept)) {
                    return;
                }
                if !is_too_large(&kept) {
                    kept.extend_from_slice(bytes);
                }
                drop(kept);
                is_open = is_open && pipe.write_all(bytes).is_ok();
            }
        };
        self.forwarder = Some(
            thread::Builder::new()
                .spawn(forward)
                .trying("start a thread")?,
        );
        Ok(input)
    }

    /// A program that has crashed has not read all of a pipe. A person has typed all that the program
    /// asked for, and is not waited for.
    pub fn wait_for_end_of_pipe(&self) -> Result<()> {
        let is_forwarding = || {
            self.forwarder
                .as_ref()
                .is_some_and(|thread| !thread.is_finished())
        };
        while !self.is_typed() && is_forwarding() {
            interrupt::check()?;
            thread::sleep(PIPE_WAIT);
        }
        Ok(())
    }

    /// The input so far.
    pub fn recorded(&self) -> Result<Data> {
        let recording = lock(&self.recording);
        if is_too_large(&recording) {
            return Err(too_large());
        }
        Ok(Data::Bytes(recording.as_slice().into()))
    }
}

/// All that `reader` gives, which is the file at `path`.
pub fn read_to_end(reader: impl Read, path: &Path) -> Result<Data> {
    let bytes = read_within(reader, MAX_KEPT).reading(path)?;
    Ok(Data::Bytes(bytes.ok_or_else(too_large)?.into()))
}

/// Whether standard input has something to read, or has ended, within a short wait.
fn is_readable() -> bool {
    let stdin = io::stdin();
    let timeout = Timespec::try_from(PIPE_WAIT).unwrap_or_default();
    poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&timeout)).is_ok_and(|ready| ready > 0)
}

/// One read, past the standard library's buffer, which `poll` does not see. Empty at EOF or an error.
fn read_chunk(buffer: &mut [u8]) -> &[u8] {
    let length = rustix::io::retry_on_intr(|| rustix::io::read(io::stdin(), &mut *buffer));
    &buffer[..length.unwrap_or(0)]
}

fn is_too_large(bytes: &[u8]) -> bool {
    Size::bytes(bytes.len() as u64) > MAX_KEPT
}

fn too_large() -> Error {
    Error::input(format!(
        "an input of more than {MAX_KEPT} cannot be kept from a pipe"
    ))
    .help("write it to a file, and give that to --input")
}
