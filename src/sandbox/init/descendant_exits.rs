//! Learns how the processes of a run ended when their parents, and not init, reaped them.
//!
//! From Linux 6.15 a pidfd keeps its process's exit status. Init opens one for every process at
//! each sample and before each wait for a child, so that even the shortest-lived is seen.

use super::bypass::FilterBypass;
use super::reap::decode_wait_status;
use crate::sandbox::run::ExitStatus;
use std::collections::BTreeMap;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};

/// `_IOWR(0xFF, 11, struct pidfd_info)`, for the struct's first version.
const PIDFD_GET_INFO: usize = 0xc040_ff0b;
const PIDFD_INFO_EXIT: u64 = 1 << 3;
/// Leaves init enough descriptors for its other work.
const MAX_WATCHED: usize = 256;

/// The first, 64-byte version of the kernel's `pidfd_info`.
#[derive(Default)]
#[repr(C)]
struct PidfdInfo {
    mask: u64,
    cgroup: u64,
    process_and_user_ids: [u32; 11],
    wait_status: i32,
}

/// The processes of one run, other than its first.
pub struct DescendantExits {
    bypass: FilterBypass,
    /// By pid, a pidfd for each process that has been seen and whose end is not known yet.
    watched: BTreeMap<i32, OwnedFd>,
    /// By pid, how each process that is gone ended.
    pub ended: BTreeMap<i32, ExitStatus>,
}

impl DescendantExits {
    pub fn new(bypass: FilterBypass) -> Self {
        Self {
            bypass,
            watched: BTreeMap::new(),
            ended: BTreeMap::new(),
        }
    }

    /// Watches `pids` from now on, and records the end of each watched process that has been reaped.
    pub fn update(&mut self, pids: &[i32], leader: i32) {
        for (pid, pidfd) in std::mem::take(&mut self.watched) {
            if !pids.contains(&pid)
                && let Some(status) = self.exit_status(pidfd.as_fd())
            {
                self.ended.insert(pid, status);
            } else {
                self.watched.insert(pid, pidfd);
            }
        }
        for &pid in pids {
            if pid != leader && !self.watched.contains_key(&pid) && self.watched.len() < MAX_WATCHED
            {
                self.watched
                    .extend(self.open(pid).map(|pidfd| (pid, pidfd)));
            }
        }
    }

    /// `None` until the process has been reaped, and always on an older kernel.
    pub fn exit_status(&self, pidfd: BorrowedFd<'_>) -> Option<ExitStatus> {
        let mut info = PidfdInfo {
            mask: PIDFD_INFO_EXIT,
            ..PidfdInfo::default()
        };
        // SAFETY: the request fills as many bytes as `info` has.
        unsafe {
            self.bypass
                .ioctl(pidfd, PIDFD_GET_INFO as libc::Ioctl, &mut info)
        }
        .ok()?;
        if info.mask & PIDFD_INFO_EXIT == 0 {
            return None;
        }
        Some(decode_wait_status(info.wait_status))
    }

    fn open(&self, pid: i32) -> Option<OwnedFd> {
        // SAFETY: the call takes no pointer, and returns a new descriptor that nobody else owns.
        unsafe {
            let fd = self
                .bypass
                .syscall(libc::SYS_pidfd_open, [pid as usize, 0, 0, 0, 0]);
            Some(OwnedFd::from_raw_fd(fd.ok()? as i32))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_info_has_the_size_that_the_request_states() {
        assert_eq!(size_of::<PidfdInfo>(), (PIDFD_GET_INFO >> 16) & 0x3fff);
    }
}
