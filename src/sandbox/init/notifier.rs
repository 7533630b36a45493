//! Answers the system calls that the seccomp filter reports to init. See seccomp_unotify(2).
//!
//! Landlock confines signals only from ABI 6, and outside a user namespace `RLIMIT_NPROC` counts
//! all of the user's processes. So in that tier init allows or denies each signal, process and
//! thread. These decisions rest on register values alone, never on the program's memory, which
//! another thread could change after the check.
//!
//! In every tier, init also notes the fatal signals that a run aims at itself, and each wait for a child.

use super::bypass::FilterBypass;
use super::caller_memory::{CallerMemory, WritableProc};
use super::own_signals::{OwnSignals, Target};
use super::process_tree::ProcessTree;
use super::scratch_calls;
use crate::sandbox::procfs;
use crate::sandbox::tier::Tier;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, getpgid};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

// Indices of 64-bit fields in the kernel's structs.
const SIGACTION_HANDLER: u64 = 0;
const SIGACTION_FLAGS: u64 = 1;
/// The signal is the field's low half.
const SIGEVENT_SIGNAL: u64 = 1;
const RLIMIT_HARD: u64 = 1;

/// Receives and answers seccomp user notifications. Its descriptor is readable while a program is
/// suspended in a call.
pub struct SeccompNotifier {
    listener: OwnedFd,
    tier: Tier,
    proc: WritableProc,
    bypass: FilterBypass,
}

impl SeccompNotifier {
    /// `listener` is the descriptor that installing the filter returned.
    pub fn new(listener: OwnedFd, tier: Tier, proc: WritableProc, bypass: FilterBypass) -> Self {
        Self {
            listener,
            tier,
            proc,
            bypass,
        }
    }

    /// Whether a program is waiting for an answer.
    pub fn has_suspended_call(&self) -> bool {
        let mut fds = [PollFd::new(&self.listener, PollFlags::IN)];
        poll(&mut fds, Some(&Timespec::default())).is_ok()
            && fds[0].revents().contains(PollFlags::IN)
    }

    /// Allows or denies one suspended call. Under Landlock a signal must stay within the process group of
    /// `leader`, the run's first process, and a new process or thread must not take `tree` past
    /// `max_tasks`. A fatal signal that the call sends or arranges is added to `own_signals`.
    /// `before_wait` is called before a wait for a child goes ahead.
    pub fn answer_next(
        &self,
        leader: Pid,
        tree: &ProcessTree,
        max_tasks: u32,
        own_signals: &mut OwnSignals,
        before_wait: impl FnOnce(),
    ) {
        // Receiving and sending fail only if the caller has died, which leaves nothing to answer.
        let Ok(call) = self.receive() else {
            return;
        };
        if scratch_calls::try_answer(&call, self.listener.as_fd(), self.bypass) {
            return;
        }
        if [libc::SYS_wait4, libc::SYS_waitid].contains(&call.data.nr.into()) {
            before_wait();
        }
        let refusal = match self.tier {
            Tier::Landlock => refusal(&call.data, leader, tree, max_tasks),
            Tier::Container | Tier::None => None,
        };
        let mut response = libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error: 0,
            flags: 0,
        };
        if let Some(errno) = refusal {
            response.error = -errno;
        } else {
            // If the caller's memory cannot be reached, the call goes ahead unobserved.
            let _ = self.observe(&call, own_signals);
            response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        }
        // SAFETY: this request reads a `seccomp_notif_resp`.
        let _ = unsafe {
            self.bypass
                .ioctl(self.as_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response)
        };
    }

    /// Does what has to precede an allowed call.
    fn observe(&self, call: &libc::seccomp_notif, own_signals: &mut OwnSignals) -> io::Result<()> {
        let [first, second, third, ..] = call.data.args;
        match libc::c_long::from(call.data.nr) {
            libc::SYS_kill | libc::SYS_tkill | libc::SYS_rt_sigqueueinfo => {
                own_signals.add(second as i32, target_of(first as i32));
            }
            libc::SYS_tgkill | libc::SYS_rt_tgsigqueueinfo => {
                own_signals.add(third as i32, target_of(first as i32));
            }
            libc::SYS_pidfd_send_signal | libc::SYS_prctl => {
                own_signals.add(second as i32, Target::WholeRun);
            }
            libc::SYS_timer_create => {
                let signal = self.memory_of(call)?.field(second, SIGEVENT_SIGNAL)?;
                own_signals.add(signal as i32, target_of(call.pid as i32));
            }
            number @ (libc::SYS_setrlimit | libc::SYS_prlimit64) => {
                let address = if number == libc::SYS_setrlimit {
                    second
                } else {
                    third
                };
                let seconds = self.memory_of(call)?.field(address, RLIMIT_HARD)?;
                own_signals.add_cpu_limit(Duration::from_secs(seconds));
            }
            libc::SYS_rt_sigaction => restart_after_handler(&self.memory_of(call)?, second)?,
            _ => {}
        }
        Ok(())
    }

    fn memory_of(&self, call: &libc::seccomp_notif) -> io::Result<CallerMemory> {
        let memory = self.proc.memory_of(call.pid)?;
        // The caller may have died, and its pid passed to another process, before the `open`.
        let mut id = call.id;
        // SAFETY: this request reads a `u64`.
        unsafe {
            self.bypass
                .ioctl(self.as_fd(), libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut id)
        }?;
        Ok(memory)
    }

    fn receive(&self) -> io::Result<libc::seccomp_notif> {
        // SAFETY: the struct is plain integers, and the kernel requires it to be zeroed.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills a `seccomp_notif`.
        unsafe {
            self.bypass
                .ioctl(self.as_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call)
        }?;
        Ok(call)
    }
}

impl AsFd for SeccompNotifier {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}

/// The errno with which the Landlock tier denies `call`, if it does.
fn refusal(
    call: &libc::seccomp_data,
    leader: Pid,
    tree: &ProcessTree,
    max_tasks: u32,
) -> Option<i32> {
    match libc::c_long::from(call.nr) {
        libc::SYS_kill | libc::SYS_tkill | libc::SYS_tgkill => {
            (!is_in_process_group(call.args[0] as i32, leader)).then_some(libc::EPERM)
        }
        libc::SYS_timer_create
        | libc::SYS_wait4
        | libc::SYS_waitid
        | libc::SYS_setrlimit
        | libc::SYS_prlimit64
        | libc::SYS_rt_sigaction => None,
        // `clone`, `fork` or `vfork`.
        _ => (tree.task_count() >= max_tasks).then_some(libc::EAGAIN),
    }
}

/// Whom a signal reaches, from the first argument of kill(2), which may also name a thread.
fn target_of(id: i32) -> Target {
    if id <= 0 {
        return Target::WholeRun;
    }
    // An id that names nothing yet may name a process by the time that the call goes ahead.
    Target::Process(procfs::process_of_thread(id).unwrap_or(id))
}

/// Adds `SA_RESTART` to the `sigaction` at `address`, which is about to be set for SIGCHLD.
///
/// Otherwise the handler makes a call that is waiting for init fail with EINTR. No program expects
/// that of `fork` or `kill`, and dash gives up on its pipeline. No flag of the filter prevents it
/// before init has received the call.
fn restart_after_handler(memory: &CallerMemory, address: u64) -> io::Result<()> {
    let handler = memory.field(address, SIGACTION_HANDLER)? as libc::sighandler_t;
    if handler == libc::SIG_DFL || handler == libc::SIG_IGN {
        return Ok(());
    }
    let flags = memory.field(address, SIGACTION_FLAGS)?;
    memory.set_field(address, SIGACTION_FLAGS, flags | libc::SA_RESTART as u64)
}

/// Whether `target`, the first argument of kill(2), names only processes in the group of `leader`.
/// That group is the whole run, since the filter denies `setpgid` and `setsid`.
fn is_in_process_group(target: i32, leader: Pid) -> bool {
    match target {
        // The caller's own group.
        0 => true,
        // A group by its number, or with -1, every process of the user.
        ..0 => target == -leader.as_raw_nonzero().get(),
        _ => getpgid(Pid::from_raw(target)) == Ok(leader),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signal_to_a_group_may_reach_only_the_run() {
        let leader = Pid::from_raw(500).unwrap();
        for (target, allowed) in [(0, true), (-500, true), (-501, false), (-1, false)] {
            assert_eq!(is_in_process_group(target, leader), allowed, "{target}");
        }
    }
}
