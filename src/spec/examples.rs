//! The specs in `formats.txt`, for tests and fuzzing.

/// The input format of a real problem, from `formats.txt`.
#[derive(Clone, Copy)]
pub struct Format {
    pub name: &'static str,
    /// The spec.
    pub text: &'static str,
    /// A valid input.
    pub sample: &'static str,
}

pub fn formats() -> impl Iterator<Item = Format> {
    include_str!("formats.txt")
        .split("\n== ")
        .skip(1)
        .map(|entry| {
            let (name, rest) = entry.split_once('\n').unwrap();
            let (text, sample) = rest.split_once("--\n").unwrap();
            Format { name, text, sample }
        })
}
