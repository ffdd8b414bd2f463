//! A chart's axis: what it spans, how it is stretched, and how its ticks read.

use std::ops::Range;

use plotters::coord::combinators::{IntoLogRange, LogCoord};
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

const ROOT_TICKS: [f64; 7] = [0.0, 0.01, 0.05, 0.1, 0.25, 0.5, 1.0];

/// How values are spread along an axis.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    /// Evenly, around the values.
    Linear,
    /// Evenly, from zero.
    FromZero,
    /// Evenly, from one, with ticks at whole numbers.
    Count,
    /// Shares, by square root. A surfer's 2% and a sitting target's 90% can then both be read.
    Root,
    /// By logarithm, over whole powers of ten.
    Log,
}

/// One axis.
#[derive(Clone)]
pub struct Axis {
    pub title: String,
    scale: Scale,
    percent: bool,
    span: Range<f64>,
}

impl Axis {
    /// An axis with room for all `values`. Shares are shown in percent.
    pub fn new(title: &str, scale: Scale, values: impl IntoIterator<Item = f64>) -> Self {
        let ends = values.into_iter().map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = ends.unwrap_or((1.0, 1.0));
        let span = match scale {
            Scale::Linear => {
                let margin = (0.05 * (high - low)).max(1e-3 * high.abs()).max(1e-9);
                low - margin..high + margin
            }
            Scale::FromZero => 0.0..(1.08 * high).max(0.01),
            Scale::Count => 1.0 - 0.04 * high..1.04 * high,
            Scale::Root => 0.0..1.05 * ROOT_TICKS[1..].iter().find(|&&tick| tick >= high).unwrap_or(&high),
            Scale::Log => 10f64.powf((low / 1.5).log10().floor())..10f64.powf((1.5 * high).log10().ceil()),
        };
        Self { title: title.into(), scale, percent: ["hit rate", "survival"].contains(&title), span }
    }

    /// A value in its units, to three digits.
    pub fn read(&self, value: f64) -> String {
        self.format_ext(&format!("{value:.2e}").parse().unwrap_or(value))
    }

    fn stretch(&self, value: f64) -> f64 {
        match self.scale {
            Scale::Linear | Scale::FromZero | Scale::Count => value,
            Scale::Root => value.sqrt(),
            Scale::Log => value.log10(),
        }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.stretch(self.span.start)..self.stretch(self.span.end))
            .map(&self.stretch(*value), pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        match self.scale {
            Scale::Linear | Scale::FromZero => RangedCoordf64::from(self.range()).key_points(hint),
            Scale::Count => {
                let ticks = RangedCoordf64::from(self.range()).key_points(hint);
                ticks.into_iter().filter(|&tick| tick > 0.5 && (tick - tick.round()).abs() < 1e-6).collect()
            }
            Scale::Log => LogCoord::from(self.range().log_scale()).key_points(hint),
            Scale::Root => ROOT_TICKS.into_iter().filter(|tick| self.span.contains(tick)).collect(),
        }
    }

    fn range(&self) -> Range<f64> {
        self.span.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, &value: &f64) -> String {
        let (value, unit) = match value.abs() {
            _ if self.percent => (100.0 * value, "%"),
            1e9.. => (value / 1e9, "G"),
            1e6.. => (value / 1e6, "M"),
            1e4.. => (value / 1e3, "k"),
            ..1e-12 => (0.0, ""),
            _ => (value, ""),
        };
        // The narrower type drops the noise in a tick's last digits.
        format!("{}{unit}", value as f32)
    }
}
