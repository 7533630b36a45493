//! Receives problems from the Competitive Companion browser extension, and writes them as folders.
//!
//! The extension sends each problem as JSON, in an HTTP POST to a port of localhost. [`Server`]
//! receives it, and [`save`] writes its samples and limits.

mod connection;
mod folder;
pub mod request;
mod server;

pub use folder::{Saved, save};
pub use server::Server;
