//! The result of each command, gathered in one value that all of its forms are made from.

mod cache;
mod command_line;
mod doctor;
pub mod grade;
pub mod growth_wording;
pub mod labels;
pub mod mark;
mod problem;
mod run;
pub mod statement;
pub mod stress;
mod test;
mod time;
pub mod time_wording;
mod verify;

pub use cache::CacheReport;
pub use command_line::{as_typed, replay_command};
pub use doctor::DoctorReport;
pub use grade::GradeReport;
pub use problem::location;
pub use run::RunReport;
pub use statement::Statement;
pub use stress::StressReport;
pub use test::TestReport;
pub use time::{NotCompiled, TimeReport};
pub use verify::{Unverified, VerifyOutcome};
