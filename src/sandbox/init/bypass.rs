//! Lets init make the system calls that its own seccomp filter denies to programs.
//!
//! The filter is installed once, in init, and every program inherits it, so it cannot tell the two
//! apart. Instead it allows certain calls when an argument that the call does not use holds a
//! random secret. A program loses its copy of the secret at `exec`.

use crate::sandbox::entropy::random_u64;
use libc::c_long;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};

/// The secret by which the seccomp filter recognises init's own system calls.
#[derive(Clone, Copy)]
pub struct FilterBypass {
    pub secret: u64,
}

impl FilterBypass {
    /// The argument, counted from 0, in which [`FilterBypass::syscall`] passes the secret.
    pub const ARGUMENT: u8 = 5;
    /// The argument in which `clone` passes it, because libc's wrapper cannot set the sixth.
    pub const CLONE_ARGUMENT: u8 = 4;

    pub fn new() -> io::Result<Self> {
        Ok(Self {
            secret: random_u64()?,
        })
    }

    /// Makes system call `number`, with the secret as its sixth argument.
    ///
    /// # Safety
    /// `args` must be valid for that call, and the call must take at most five arguments.
    pub unsafe fn syscall(self, number: c_long, args: [usize; 5]) -> io::Result<c_long> {
        let [a0, a1, a2, a3, a4] = args;
        // SAFETY: the caller guarantees the first five arguments, and the call ignores the sixth.
        let result = unsafe { libc::syscall(number, a0, a1, a2, a3, a4, self.secret) };
        if result < 0 {
            Err(io::Error::last_os_error())
        } else {
            Ok(result)
        }
    }

    /// Makes the ioctl(2) `request` on `fd`.
    ///
    /// # Safety
    /// `T` must be the type that `request` reads or fills.
    pub unsafe fn ioctl<T>(
        self,
        fd: BorrowedFd<'_>,
        request: libc::Ioctl,
        argument: &mut T,
    ) -> io::Result<c_long> {
        let address = std::ptr::from_mut(argument) as usize;
        let args = [fd.as_raw_fd() as usize, request as usize, address, 0, 0];
        // SAFETY: the descriptor is open, and the caller guarantees the argument's type.
        unsafe { self.syscall(libc::SYS_ioctl, args) }
    }
}
