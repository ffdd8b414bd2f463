//! What a chart shows. `script/charts.js` has Chart.js draw it.

use serde::Serialize;
use sidestep_core::Measure;

/// What a page calls the figure `name`. In `versus` both robots fire, so a hit rate must say whose it is.
pub fn label(name: &str, is_versus: bool) -> String {
    let whose = if is_versus && name == Measure::HIT_RATE.name { " (hits taken)" } else { "" };
    name.replace('_', " ") + whose
}

/// Lines or points over two axes.
#[derive(Serialize)]
pub struct Chart {
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

/// One axis.
#[derive(Serialize)]
pub struct Axis {
    title: String,
    scale: Scale,
    percent: bool,
}

impl Axis {
    /// Shares are known by their title, and shown in percent.
    pub fn new(title: &str, scale: Scale) -> Self {
        let percent = ["hit rate", "score share", "survival"].iter().any(|share| title.contains(share));
        Self { title: title.into(), scale, percent }
    }
}

/// How values are spread along an axis.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    /// Evenly, around the values.
    Linear,
    /// Evenly, from zero.
    FromZero,
    /// Evenly, with ticks at whole numbers.
    Count,
    /// Shares, by square root. A surfer's 2% and a sitting target's 90% can then both be read.
    Root,
    /// By logarithm.
    Log,
}

/// Points that are joined by a line.
#[derive(Serialize)]
pub struct Series {
    pub name: String,
    pub mark: Mark,
    pub points: Vec<Point>,
}

/// The narrow type of `y` drops the noise in a mean's last digits, which an axis would zoom in on.
#[derive(Serialize)]
pub struct Point {
    pub x: f64,
    pub y: f32,
    /// The first and the last whole `x` that it stands for, if those are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pools: Option<[usize; 2]>,
}

/// How one series is told from the others: by shape as well as by colour.
#[derive(Clone, Copy, Serialize)]
pub struct Mark {
    glyph: char,
    colour: &'static str,
}

impl Mark {
    /// The mark of the series with this number.
    pub fn new(series: usize) -> Self {
        const GLYPHS: [char; 10] = ['●', '■', '▲', '◆', '▼', '○', '□', '△', '◇', '▽'];
        const COLOURS: [&str; 7] =
            ["#2f86d6", "#d97b00", "#009e73", "#d05fa2", "#8c6ff0", "#e0503c", "#7f8794"];
        Self { glyph: GLYPHS[series % GLYPHS.len()], colour: COLOURS[series % COLOURS.len()] }
    }
}
