//! Runs programs in confinement, and reports how they ended and what they used.
//!
//! # Processes
//!
//! ```text
//!  tribunal                          judge-init                     the program
//! ┌────────────┐   control socket   ┌────────────┐  vfork, exec   ┌─────────────┐
//! │ supervisor │◄──────────────────►│    init    │───────────────►│ and all its │
//! │ (a thread) │                    │            │◄───────────────│ descendants │
//! └────────────┘                    └────────────┘ pidfd, seccomp └─────────────┘
//!     ▲    │                                        notifications      ▲    │
//!     │    └─────────────────────── stdin ─────────────────────────────┘    │
//!     └──────────────────────── stdout, stderr ─────────────────────────────┘
//! ```
//!
//! - The **supervisor** ([`Sandbox`]) is one of tribunal's threads, with the user's privileges. It
//!   supplies the program's input, reads its output and enforces the output limit.
//! - **Init** (`init/`) is this binary, executed again. It confines itself once, and then serves
//!   one run after another: it starts the program, enforces the other limits, and kills whatever
//!   is left. In the container tier it is pid 1 of a new pid namespace, and the process that
//!   created the namespace stays outside and only waits for it.
//! - The **program** is a child of init, and inherits init's confinement. It may be a submission,
//!   a compiler, a checker or anything else that tribunal runs.
//!
//! # Channels
//!
//! - The **control socket** (`channel`) carries the supervisor's requests and init's replies. When
//!   it closes, init kills the program and exits, so nothing outlives tribunal.
//! - **Stdin** is a sealed memfd ([`Input`]), and **stdout** and **stderr** are pipes. The
//!   supervisor creates all three and passes them over the control socket; init reads none of them.
//! - A **pidfd** tells init that the program has exited. A **seccomp notification** descriptor tells
//!   it of the fatal signals that a run sends itself, and in the Landlock tier lets it allow or deny
//!   each signal, fork and new thread.
//!
//! An interactive problem ([`run_interactive`]) takes two sandboxes. Stdin is then a pipe too, and
//! one thread supervises both and copies each program's stdout to the other's stdin.
//!
//! A [`ForkServer`] is one long run that takes requests of its own, and forks for each.
//!
//! Nothing in this module knows what a right answer is.
#![allow(unsafe_code)]

mod cgroup;
mod channel;
mod confinement;
mod endpoint;
mod entropy;
mod excerpt;
mod fork_server;
pub mod host;
mod inherited;
pub mod init;
mod input;
mod interactive;
mod output;
mod procfs;
mod relay;
mod run;
mod supervisor;
mod tier;
mod transcript;

pub use confinement::{Confinement, MemoryFloor, is_system_path};
pub use excerpt::Excerpt;
pub use fork_server::ForkServer;
pub use input::Input;
pub use interactive::{InteractiveRun, Peer, run_interactive};
pub use output::Tee;
pub use run::{Command, Exceeded, ExitStatus, InheritedLimit, Limits, Outcome, OutsideKill, Usage};
pub use supervisor::{FinishedRun, Sandbox};
pub use tier::Tier;
pub use transcript::{Speaker, Transcript};
