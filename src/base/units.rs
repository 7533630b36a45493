//! Sizes, times and scores, as people type and read them. A time is a `std::time::Duration`. An
//! error here is a message for the user who typed the value.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};
use std::time::Duration;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// An amount of memory or data. It is serialised as a number of bytes, and its arithmetic
/// saturates.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Size(u64);

impl Size {
    pub const ZERO: Size = Size(0);

    pub const fn bytes(count: u64) -> Self {
        Size(count)
    }

    pub const fn kib(count: u64) -> Self {
        Size(count.saturating_mul(KIB))
    }

    pub const fn mib(count: u64) -> Self {
        Size(count.saturating_mul(MIB))
    }

    pub const fn as_bytes(self) -> u64 {
        self.0
    }

    pub const fn as_kib(self) -> u64 {
        self.0 / KIB
    }

    pub fn times(self, factor: u64) -> Self {
        Size(self.0.saturating_mul(factor))
    }

    /// This size divided by `whole`, where a `whole` of zero counts as one byte.
    pub fn ratio_to(self, whole: Size) -> f64 {
        self.0 as f64 / whole.0.max(1) as f64
    }
}

impl std::ops::Add for Size {
    type Output = Size;

    fn add(self, other: Size) -> Size {
        Size(self.0.saturating_add(other.0))
    }
}

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, name) = if self.0 < KIB {
            (1, "B")
        } else if self.0 < MIB {
            (KIB, "KiB")
        } else if self.0 < 10 * GIB {
            // Memory limits are usually stated in MiB, even when they are 1024 or 2048.
            (MIB, "MiB")
        } else {
            (GIB, "GiB")
        };
        let value = self.0 as f64 / unit as f64;
        let is_whole = self.0.is_multiple_of(unit);
        let decimals = if is_whole || value >= 100.0 { 0 } else { 1 };
        f.pad(&format!("{value:.decimals$} {name}"))
    }
}

/// A time for people: `0.7 ms`, `340 ms`, `1.25 s`, `2 s`.
pub fn show_time(time: Duration) -> String {
    // The bounds are where rounding would give `10.0 ms` and `1000 ms`.
    match time.as_micros() {
        ..9_950 => format!("{:.1} ms", millis(time)),
        9_950..999_500 => format!("{:.0} ms", millis(time)),
        _ if time.subsec_nanos() == 0 => format!("{} s", time.as_secs()),
        _ => format!("{:.2} s", time.as_secs_f64()),
    }
}

/// Milliseconds to the microsecond, as the JSON reports them.
pub fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// A score for people: `60`, `33.33`. One below 1 gets up to four decimals.
pub fn show_score(score: f64) -> String {
    let scale = if score.abs() < 1.0 { 1e4 } else { 1e2 };
    // Adding zero turns -0 into 0.
    ((score * scale).round() / scale + 0.0).to_string()
}

/// A count with a regular English noun: `1 case`, `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Parses `2`, `1.5s`, `500ms` or `3min`; a bare number is seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let unknown = || format!("`{text}` is not a time; write seconds, or a unit as in 500ms or 2s");
    let (number, unit) = split_unit(text).ok_or_else(unknown)?;
    let seconds_per_unit: f64 = match unit.as_str() {
        "" | "s" | "sec" | "second" | "seconds" => 1.0,
        "ms" => 0.001,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        _ => return Err(unknown()),
    };
    seconds(number * seconds_per_unit)
}

/// A time of `count` seconds, to the microsecond, if that is a plausible limit.
pub fn seconds(count: f64) -> Result<Duration, String> {
    if (0.001..=86_400.0).contains(&count) {
        Ok(Duration::from_micros((count * 1e6).round() as u64))
    } else {
        Err(format!(
            "{count} seconds is out of range; a time lies between 1 ms and 24 hours"
        ))
    }
}

/// Parses `256`, `512MiB` or `1GiB`; a bare number is MiB, and judges' `MB` means MiB too.
pub fn parse_size(text: &str) -> Result<Size, String> {
    let unknown = || format!("`{text}` is not a size; write MiB, or a unit as in 512KiB or 1GiB");
    let (number, unit) = split_unit(text).ok_or_else(unknown)?;
    let mib_per_unit: f64 = match unit.as_str() {
        "k" | "kb" | "kib" => 1.0 / 1024.0,
        "" | "m" | "mb" | "mib" => 1.0,
        "g" | "gb" | "gib" => 1024.0,
        _ => return Err(unknown()),
    };
    mebibytes(number * mib_per_unit)
}

/// A size of `count` MiB, to the byte, if that is a plausible limit.
pub fn mebibytes(count: f64) -> Result<Size, String> {
    if (1.0 / 1024.0..=1_048_576.0).contains(&count) {
        Ok(Size((count * MIB as f64).round() as u64))
    } else {
        Err(format!(
            "{count} MiB is out of range; a size lies between 1 KiB and 1 TiB"
        ))
    }
}

/// The number in `text`, and the letters after it in lower case.
fn split_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    Some((
        number.trim().parse().ok()?,
        text[number.len()..].to_ascii_lowercase(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_take_units() {
        assert_eq!(parse_time("500ms"), Ok(Duration::from_millis(500)));
        assert_eq!(parse_time("1.5"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_size("1GiB"), Ok(Size::mib(1024)));
        assert_eq!(parse_size("256 MB"), Ok(Size::mib(256)));
    }

    #[test]
    fn absurd_limits_are_refused() {
        for text in ["0", "-1", "nan", "inf", "1e300", "", "2 parsecs", "１"] {
            assert!(parse_time(text).is_err(), "{text}");
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn figures_read_naturally() {
        assert_eq!(Size::mib(1024).to_string(), "1024 MiB");
        assert_eq!(Size::kib(1536).to_string(), "1.5 MiB");
        assert_eq!(show_time(Duration::from_micros(730)), "0.7 ms");
        assert_eq!(show_time(Duration::from_millis(1250)), "1.25 s");
        assert_eq!(show_time(Duration::from_secs(2)), "2 s");
        assert_eq!(Size::mib(10 << 10).to_string(), "10 GiB");
        assert_eq!(show_score(100.0 / 3.0), "33.33");
        assert_eq!(show_score(-0.00001), "0");
    }
}
