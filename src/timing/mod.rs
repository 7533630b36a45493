//! `tribunal time`: whether programs stay within the time limit, how their time grows, and which
//! input is slowest for them. Only one program runs at a time.
//!
//! [`Timing`] is the way in. `rounds` times the problem's cases, and `extremes` adds small inputs and
//! the largest ones. On request, `scale` then times ever larger inputs, and `worst` searches for the
//! slowest input. Each writes what it learns into the program's [`ProgramTimes`] as it goes, so that
//! there is something to show after Ctrl-C.
//!
//! The verdict of a run comes from the judge, in its `Measurement`. `compliance`, `doubts` and
//! `suggest` draw their conclusions from those, and start no process.

mod case_times;
mod compliance;
mod coverage;
mod deadline;
mod doubts;
mod extra_input;
mod extremes;
mod job;
mod program_times;
mod rounds;
mod scale;
mod series;
mod shapes;
mod sized_inputs;
mod sizes;
mod stopwatch;
mod suggest;
mod worst;

pub use case_times::CaseTimes;
pub use compliance::Compliance;
pub use coverage::{InputOrigin, Shortfall};
pub use extra_input::ExtraInput;
pub use job::Timing;
pub use program_times::ProgramTimes;
pub use series::{Point, Series};
pub use suggest::Suggestion;
