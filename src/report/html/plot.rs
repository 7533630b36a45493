//! Times against the limit, as SVG with a logarithmic time axis.
//!
//! Horizontal positions are percentages, and the drawing is never scaled, so that its labels keep
//! their size on a narrow screen. The style sheet leaves a margin for those at the left.

use crate::base::units::{millis, show_time};
use maud::{Markup, html};
use std::time::Duration;

// The height and the edges of the grid, in pixels.
const HEIGHT: f64 = 230.0;
const TOP: f64 = 18.0;
const BOTTOM: f64 = HEIGHT - 38.0;
/// The points keep this percentage of the width clear at each side.
const INSET_PERCENT: f64 = 3.0;

/// Shorter times are drawn as this one, since a logarithmic axis has no zero.
const MIN_TIME_MS: f64 = 0.1;
/// The time axis covers no more than this many time limits.
const MAX_TIME_IN_LIMITS: f64 = 1000.0;
/// The space above the highest point, in powers of ten.
const HEADROOM: f64 = 0.2;

pub struct Plot {
    pub points: Vec<PlotPoint>,
    pub limit: Duration,
    pub ticks: Vec<Tick>,
    /// What the horizontal axis shows.
    pub caption: String,
}

pub struct PlotPoint {
    /// From 0 at the left to 1 at the right.
    pub position: f64,
    /// The low end of the whisker, the point itself, and the high end.
    pub times_ms: [f64; 3],
    pub marker: Marker,
    /// The CSS class that gives it its colour.
    pub class: &'static str,
    pub tooltip: String,
}

/// How a point's time is known, which decides how it is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Marker {
    /// A dot.
    Measured,
    /// A triangle that points up, since the true time is longer.
    Stopped,
    /// A ring.
    Predicted,
}

impl Marker {
    /// The character that stands for it in a legend.
    pub fn symbol(self) -> &'static str {
        match self {
            Marker::Measured => "●",
            Marker::Stopped => "▲",
            Marker::Predicted => "○",
        }
    }
}

/// A label under the horizontal axis.
pub struct Tick {
    /// From 0 at the left to 1 at the right.
    pub position: f64,
    pub label: String,
}

/// The position of the point at `index`, among `count` that are evenly spaced.
pub fn even_position(index: usize, count: usize) -> f64 {
    let gaps = count.max(2) - 1;
    index as f64 / gaps as f64
}

impl Plot {
    pub fn svg(&self) -> Markup {
        let axis = self.time_axis();
        let limit_y = axis.y(millis(self.limit));
        // The limit's label stands on the side where the points are lowest.
        let highest = self
            .points
            .iter()
            .max_by(|a, b| a.times_ms[1].total_cmp(&b.times_ms[1]));
        let (label_x, label_anchor) = match highest {
            Some(point) if point.position < 0.5 => ("100%", "end"),
            _ => ("4", "start"),
        };
        html! {
            svg height=(HEIGHT) role="img" aria-label={ "CPU time by " (self.caption) } {
                @for ms in axis.powers_of_ten() {
                    @let y = axis.y(ms);
                    line.grid x1="0" x2="100%" y1=(y) y2=(y) {}
                    text x="-6" y=(y + 4.0) text-anchor="end" { (grid_label(ms)) }
                }
                line.limit x1="0" x2="100%" y1=(limit_y) y2=(limit_y) {}
                text.limit x=(label_x) y=(limit_y - 5.0) text-anchor=(label_anchor) { "limit " (show_time(self.limit)) }
                @for tick in &self.ticks {
                    text x=(x(tick.position)) y=(BOTTOM + 16.0) text-anchor=(tick.anchor()) {
                        (tick.label)
                    }
                }
                text x="50%" y=(HEIGHT - 4.0) text-anchor="middle" { (self.caption) }
                @for point in &self.points { (point.svg(&axis)) }
            }
        }
    }

    /// An axis that covers the points and the limit, and at least one power of ten.
    fn time_axis(&self) -> TimeAxis {
        let limit_ms = millis(self.limit);
        let mut min_ms = limit_ms;
        let mut max_ms = limit_ms;
        for ms in self.points.iter().flat_map(|point| point.times_ms) {
            let ms = ms.clamp(MIN_TIME_MS, limit_ms * MAX_TIME_IN_LIMITS);
            min_ms = min_ms.min(ms);
            max_ms = max_ms.max(ms);
        }
        let bottom = min_ms.log10().floor();
        let top = (max_ms.log10() + HEADROOM).max(bottom + 1.0);
        TimeAxis { bottom, top }
    }
}

impl PlotPoint {
    fn svg(&self, axis: &TimeAxis) -> Markup {
        let x = x(self.position);
        let [low, middle, high] = self.times_ms.map(|ms| axis.y(ms));
        html! {
            g class=(self.class) {
                title { (self.tooltip) }
                @if low != high { line.whisker x1=(x) x2=(x) y1=(low) y2=(high) {} }
                @match self.marker {
                    Marker::Measured => circle.dot cx=(x) cy=(middle) r="3.5" {},
                    Marker::Predicted => circle.hollow cx=(x) cy=(middle) r="3.5" {},
                    // A path cannot take a percentage, but a nested drawing can.
                    Marker::Stopped => svg x=(x) y=(middle) { path.dot d="M0 -7L6 4H-6Z" {} },
                }
            }
        }
    }
}

impl Tick {
    /// The labels at the ends lean inward, so that a long one stays within the plot.
    fn anchor(&self) -> &'static str {
        if self.position <= 0.0 {
            "start"
        } else if self.position >= 1.0 {
            "end"
        } else {
            "middle"
        }
    }
}

/// The horizontal coordinate of a position from 0 to 1.
fn x(position: f64) -> String {
    format!(
        "{:.2}%",
        INSET_PERCENT + position * (100.0 - 2.0 * INSET_PERCENT)
    )
}

/// The ends of the vertical axis, as decimal logarithms of milliseconds.
struct TimeAxis {
    bottom: f64,
    top: f64,
}

impl TimeAxis {
    /// A time beyond the axis is drawn at its top.
    fn y(&self, ms: f64) -> f64 {
        let fraction = (ms.max(MIN_TIME_MS).log10() - self.bottom) / (self.top - self.bottom);
        rounded_to_tenths(BOTTOM - fraction.min(1.0) * (BOTTOM - TOP))
    }

    /// The times that get a grid line, in milliseconds.
    fn powers_of_ten(&self) -> impl Iterator<Item = f64> {
        (self.bottom as i32..=self.top as i32).map(|exponent| 10f64.powi(exponent))
    }
}

fn grid_label(ms: f64) -> String {
    show_time(Duration::from_secs_f64(ms / 1000.0)).replace(".0 ", " ")
}

/// Keeps coordinates short, since a plot may have thousands.
fn rounded_to_tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_time_is_drawn_outside_the_grid() {
        let axis = TimeAxis {
            bottom: -1.0,
            top: 3.0,
        };
        assert_eq!(axis.y(0.0), BOTTOM);
        assert_eq!(axis.y(10.0), (BOTTOM + TOP) / 2.0);
        assert_eq!(axis.y(f64::INFINITY), TOP);
    }

    #[test]
    fn even_positions_span_the_axis() {
        assert_eq!(
            [0, 1, 2].map(|index| even_position(index, 3)),
            [0.0, 0.5, 1.0]
        );
        assert_eq!(even_position(0, 1), 0.0);
    }
}
