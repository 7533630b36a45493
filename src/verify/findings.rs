//! What verifying has found, apart from how the solutions fare.

#[derive(Default)]
pub struct Findings {
    /// Whether any input validator was asked, or a spec that stands for one.
    pub validated: bool,
    /// Each of these fails the verification.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
}
