//! Init, the process between tribunal and the programs of one sandbox. It confines itself once, and
//! then serves the supervisor's requests until the control socket closes.
//!
//! It stays single-threaded and small, because it forks, and because the kernel starts every
//! program's peak RSS at init's.

mod bpf;
mod bypass;
mod caller_memory;
mod container;
mod core_wait;
mod descendant_exits;
mod landlock;
mod meter;
mod monitor;
mod notifier;
mod oom_counter;
mod own_signals;
mod policy;
mod process_tree;
mod reap;
mod rootfs;
mod rss;
mod scratch;
mod scratch_calls;
mod seccomp;
mod spawn;
mod task_clock;

use super::channel::{Channel, INIT_NAME, Reply, Request, Setup};
use super::confinement::MemoryFloor;
use super::run::{Command, Limits, Outcome};
use super::tier::Tier;
use crate::base::error::{Result, ResultExt};
use bypass::FilterBypass;
use caller_memory::WritableProc;
use landlock::LandlockRules;
use meter::UsageMeter;
use monitor::RunMonitor;
use oom_counter::OomCounter;
use process_tree::ProcessTree;
use rss::RssReducer;
use rustix::process::{self, DumpableBehavior};
use scratch::Scratch;
use spawn::Spawner;
use std::os::fd::{AsFd, OwnedFd};
use task_clock::TaskClock;

/// If this process was executed under init's name, acts as init and never returns. Otherwise does
/// nothing. It must be the first thing that `main` calls.
pub fn serve_if_asked() {
    let process_name = std::env::args_os().next();
    if process_name.is_none_or(|name| name != INIT_NAME) {
        return;
    }
    // Descriptors that tribunal inherited must not reach a program.
    // SAFETY: nothing in this process owns a descriptor above stderr yet.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
    // The supervisor passes the control socket as stdin.
    let Ok(socket) = rustix::io::fcntl_dupfd_cloexec(std::io::stdin(), 3) else {
        std::process::exit(1);
    };
    let mut channel = Channel::new(socket);
    // `exit` runs no destructor, so `Init` is dropped, and its scratch folder removed, before it.
    let served = Init::set_up(&mut channel).and_then(|mut init| init.serve(&mut channel));
    if let Err(error) = served {
        let reply = Reply::Failed {
            cause: error.to_string(),
            help: error.help,
        };
        let _ = channel.send(&reply, &[]);
        std::process::exit(1);
    }
    std::process::exit(0);
}

/// What init keeps from one run to the next.
struct Init {
    spawner: Spawner,
    monitor: RunMonitor,
    scratch: Scratch,
}

impl Init {
    /// Reads the supervisor's [`Setup`], and confines this process accordingly. The seccomp filter
    /// comes last, because it denies system calls that the earlier steps need.
    fn set_up(channel: &mut Channel) -> Result<Self> {
        let (setup, _) = channel.receive::<Setup>().trying("read the set-up")?;
        let confinement = &setup.confinement;
        let tier = confinement.tier;
        let _ = rustix::thread::set_name(c"judge-init");
        spawn::reset_and_block_signals();
        spawn::lift_soft_limits();
        let oom_counter = OomCounter::open();
        let bypass = FilterBypass::new().trying("draw a random number")?;

        // In the container tier, everything after this runs in a new process.
        let pid_namespace = match tier {
            Tier::Container => Some(container::enter_namespaces()?),
            Tier::Landlock | Tier::None => None,
        };
        let proc = WritableProc::open(tier);
        let rss_reducer = RssReducer::open();
        let tree = if let Some(pid_namespace) = pid_namespace {
            container::confine(&pid_namespace, confinement)?;
            ProcessTree::in_container(pid_namespace, bypass)
        } else {
            ProcessTree::on_host(bypass)?
        };
        let landlock_rules = match tier {
            Tier::Landlock => Some(LandlockRules::set_up(&setup)?),
            Tier::Container | Tier::None => None,
        };
        let scratch = Scratch::create(&setup, bypass).map_err(|error| match tier {
            Tier::Container => error,
            Tier::Landlock | Tier::None => {
                error.help("point TMPDIR at a writable folder with free space")
            }
        })?;
        let task_clock = if confinement.may_fork {
            TaskClock::open()
        } else {
            None
        };
        // Programs share init's uid, and could otherwise write to its memory through /proc/PID/mem.
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable).trying("hide init")?;
        let notifier = seccomp::install_filter(confinement, proc, bypass)?;
        if confinement.memory_floor == MemoryFloor::Low {
            rss_reducer.reduce();
        }
        Ok(Self {
            spawner: Spawner::new(tier, landlock_rules, confinement.scratch_capacity, bypass),
            monitor: RunMonitor {
                tree,
                notifier,
                task_clock,
                oom_counter,
                bypass,
                // Without a filter, nothing stops a program from forking.
                may_fork: confinement.may_fork || tier == Tier::None,
            },
            scratch,
        })
    }

    /// Answers requests until the supervisor closes the control socket.
    fn serve(&mut self, channel: &mut Channel) -> Result<()> {
        channel.send(&Reply::Ready, &[]).trying("answer")?;
        while let Ok((request, fds)) = channel.receive::<Request>() {
            match request {
                Request::Run {
                    command,
                    limits,
                    keep_scratch,
                } => {
                    if !keep_scratch {
                        self.scratch.reset()?;
                    }
                    let outcome = self.run(&command, &limits, fds, channel)?;
                    channel.send(&Reply::Ended(outcome), &[]).trying("answer")?;
                }
                Request::ResetScratch => {
                    self.scratch.reset()?;
                    let folder = self.scratch.open()?;
                    channel
                        .send(&Reply::Ready, &[folder.as_fd()])
                        .trying("answer")?;
                }
                // These were meant for a run that ended while they were in transit.
                Request::Stop | Request::IsBlockedOnInput => {}
            }
        }
        Ok(())
    }

    /// Runs one program, until all of its processes are gone.
    fn run(
        &mut self,
        command: &Command,
        limits: &Limits,
        stdio: Vec<OwnedFd>,
        channel: &mut Channel,
    ) -> Result<Outcome> {
        let meter = UsageMeter::start(self.monitor.task_clock.as_ref());
        let child = self.spawner.spawn(command, limits, stdio)?;
        self.spawner.prepare_next_ruleset();
        self.monitor
            .watch(&child, meter, limits, &self.scratch, channel)
    }
}
