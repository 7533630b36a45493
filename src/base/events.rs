//! Progress reports. The code that builds and judges prints nothing itself: it sends these events
//! to a listener, which decides how to show them.

/// One report from a running command.
pub enum Event<'a> {
    /// A new phase of the work begins, such as compiling or judging.
    Phase {
        title: &'a str,
        /// How many [`Event::Step`]s will follow, if that is known.
        steps: Option<u64>,
    },
    /// One step of the current phase is done.
    Step,
    /// What is happening at this moment. It replaces the previous status.
    Status(&'a str),
    /// Something that the user should know, though nothing is wrong.
    Note(&'a str),
    /// Something that is probably wrong, but does not stop the command.
    Warning(&'a str),
    /// Lines that the note or the warning before them has announced.
    Listing(&'a str),
    /// A line for the log of a long-running command, such as a cluster worker.
    #[cfg(feature = "cluster")]
    Log(&'a str),
}

/// The callback that receives events. Any thread may call it.
pub type Listener<'a> = &'a (dyn Fn(Event<'_>) + Sync);

impl Event<'_> {
    /// Whether it moves the progress bar, which a job within a larger one must leave alone.
    pub fn is_progress(&self) -> bool {
        matches!(self, Event::Phase { .. } | Event::Step)
    }
}
