//! What a chart shows. `script/charts.js` has Chart.js draw it.

use serde::Serialize;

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
        Self { title: title.into(), scale, percent: ["hit rate", "survival"].contains(&title) }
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
