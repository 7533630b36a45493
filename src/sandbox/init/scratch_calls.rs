//! Makes two kinds of system call on behalf of a program in the Landlock tier, which could not
//! confine them to the scratch folder by itself.
//!
//! - `chmod`, which Landlock does not restrict. C++ copies a file by creating an unreadable one and
//!   then changing its mode.
//! - `open` with `O_TMPFILE`, by which the C library's `tmpfile` always aims at the host's `/tmp`.
//!
//! The program's own call never goes ahead. Init acts on a descriptor that it has opened and checked
//! itself, so a thread that changes the path meanwhile gains nothing.

use super::bypass::FilterBypass;
use libc::{c_long, seccomp_notif};
use rustix::fs::{Mode, OFlags};
use std::ffi::{CStr, CString, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::PathBuf;

/// The bits of a mode that a program may set: not setuid, setgid or sticky.
const PERMISSION_BITS: u64 = 0o777;

/// A suspended call that init makes in the program's place.
enum ScratchCall {
    /// `chmod` of the file at `path` beneath `base`, or of `base` itself if there is no path.
    ChangeMode {
        /// One of the caller's descriptors, or `AT_FDCWD`.
        base: i32,
        /// The address of a C string in the caller's memory.
        path: Option<u64>,
        mode: u64,
    },
    OpenUnnamed {
        flags: i32,
        mode: u64,
    },
}

impl ScratchCall {
    fn of(call: &seccomp_notif) -> Option<Self> {
        let args = call.data.args;
        match c_long::from(call.data.nr) {
            libc::SYS_fchmod => Some(Self::ChangeMode {
                base: args[0] as i32,
                path: None,
                mode: args[1],
            }),
            libc::SYS_fchmodat => Some(Self::ChangeMode {
                base: args[0] as i32,
                path: Some(args[1]),
                mode: args[2],
            }),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => Some(Self::ChangeMode {
                base: libc::AT_FDCWD,
                path: Some(args[0]),
                mode: args[1],
            }),
            libc::SYS_openat => Some(Self::OpenUnnamed {
                flags: args[2] as i32,
                mode: args[3],
            }),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => Some(Self::OpenUnnamed {
                flags: args[1] as i32,
                mode: args[2],
            }),
            _ => None,
        }
    }
}

/// Makes and answers `call`, which arrived on `listener`. Returns false, having done nothing, if it
/// is of another kind. Init's working folder must be the scratch folder.
pub fn try_answer(call: &seccomp_notif, listener: BorrowedFd<'_>, bypass: FilterBypass) -> bool {
    let result = match ScratchCall::of(call) {
        None => return false,
        Some(ScratchCall::ChangeMode { base, path, mode }) => {
            // Elsewhere the call succeeds without effect, as compilers expect it to succeed.
            let _ = open_target(call.pid, base, path)
                .and_then(|file| change_mode_if_in_scratch(&file, mode, bypass));
            Ok(0)
        }
        Some(ScratchCall::OpenUnnamed { flags, mode }) => open_unnamed(flags, mode, bypass)
            .and_then(|file| give_to_caller(&file, flags, call, listener, bypass)),
    };
    let mut response = libc::seccomp_notif_resp {
        id: call.id,
        val: *result.as_ref().unwrap_or(&0),
        error: result.map_or_else(|error| -error.raw_os_error().unwrap_or(libc::EIO), |_| 0),
        flags: 0,
    };
    // Sending fails only if the caller has died, which leaves nothing to answer.
    // SAFETY: this request reads a `seccomp_notif_resp`.
    let _ = unsafe { bypass.ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    true
}

/// Opens, with `O_PATH`, the file that the thread `caller` means by `base` and `path`.
fn open_target(caller: u32, base: i32, path: Option<u64>) -> io::Result<File> {
    let mut target = PathBuf::from(if base == libc::AT_FDCWD {
        format!("/proc/{caller}/cwd")
    } else {
        format!("/proc/{caller}/fd/{base}")
    });
    if let Some(address) = path {
        let mut bytes = vec![0; libc::PATH_MAX as usize];
        // The read is short where the string lies near the end of a mapping.
        let length = File::open(format!("/proc/{caller}/mem"))?.read_at(&mut bytes, address)?;
        let path = CStr::from_bytes_until_nul(&bytes[..length]).map_err(io::Error::other)?;
        target.push(OsStr::from_bytes(path.to_bytes()));
    }
    let flags = OFlags::PATH | OFlags::CLOEXEC;
    Ok(rustix::fs::open(&target, flags, Mode::empty())?.into())
}

/// Changes the mode of a regular file whose only name is in the scratch folder. Folders keep
/// theirs, because init must be able to measure them.
fn change_mode_if_in_scratch(file: &File, mode: u64, bypass: FilterBypass) -> io::Result<()> {
    let link = format!("/proc/self/fd/{}", file.as_raw_fd());
    let metadata = file.metadata()?;
    let is_in_scratch = fs::read_link(&link)?.starts_with(std::env::current_dir()?);
    if !is_in_scratch || !metadata.is_file() || metadata.nlink() != 1 {
        return Ok(());
    }
    let link = CString::new(link)?;
    let mode = (mode & PERMISSION_BITS) as usize;
    let args = [libc::AT_FDCWD as usize, link.as_ptr() as usize, mode, 0, 0];
    // SAFETY: the path is a C string that outlives the call.
    unsafe { bypass.syscall(libc::SYS_fchmodat, args) }.map(drop)
}

/// Creates a file without a name in the scratch folder, whichever folder the caller asked for.
fn open_unnamed(flags: i32, mode: u64, bypass: FilterBypass) -> io::Result<OwnedFd> {
    let kept_flags = flags & (libc::O_ACCMODE | libc::O_APPEND | libc::O_EXCL);
    let args = [
        libc::AT_FDCWD as usize,
        c".".as_ptr() as usize,
        (kept_flags | libc::O_TMPFILE | libc::O_CLOEXEC) as usize,
        (mode & PERMISSION_BITS) as usize,
        0,
    ];
    // SAFETY: the path is a C string, and the result is a new descriptor that nobody else owns.
    unsafe {
        let descriptor = bypass.syscall(libc::SYS_openat, args)?;
        Ok(OwnedFd::from_raw_fd(descriptor as i32))
    }
}

/// Copies `file` into the descriptor table of the process that made `call` with `flags`, and
/// returns its number there.
fn give_to_caller(
    file: &OwnedFd,
    flags: i32,
    call: &seccomp_notif,
    listener: BorrowedFd<'_>,
    bypass: FilterBypass,
) -> io::Result<c_long> {
    let mut request = libc::seccomp_notif_addfd {
        id: call.id,
        flags: 0,
        srcfd: file.as_raw_fd() as u32,
        newfd: 0,
        newfd_flags: (flags & libc::O_CLOEXEC) as u32,
    };
    // SAFETY: this request reads a `seccomp_notif_addfd`.
    unsafe { bypass.ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut request) }
}
