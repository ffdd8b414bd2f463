//! Moving AI's scenario files: a path-finding problem to a line.

use anyhow::{Context, bail, ensure};
use serde::Serialize;
use sidestep_core::arena::planner::Grid;
use sidestep_core::arena::{Cell, Map};

/// The most tiles along a side. Moving AI's largest maps have about 1,500.
pub const MAX_SIDE: usize = 2048;

/// One line of a scenario.
#[derive(Clone, Copy, Serialize)]
pub struct Problem {
    pub start: Cell,
    pub goal: Cell,
    /// The length that the file gives.
    pub optimal: f64,
    /// The width and height that the file gives, if they are not the map's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scaled_to: Option<(usize, usize)>,
}

/// A map that is stretched or shrunk to `size`, as Moving AI's format demands.
pub struct Scaled<'a> {
    pub map: &'a Map,
    pub size: (usize, usize),
}

impl Grid for Scaled<'_> {
    fn size(&self) -> (usize, usize) {
        self.size
    }

    /// A cell is the tile under its top left corner, as in HOG2, which made the benchmarks.
    fn is_open(&self, Cell(x, y): Cell) -> bool {
        let (width, height) = self.map.size();
        let column = x as usize * width / self.size.0;
        let row = y as usize * height / self.size.1;
        self.map.is_open(Cell(column as i32, row as i32))
    }
}

/// The problems of a scenario file, in order.
pub fn problems(text: &str, map: &Map) -> anyhow::Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let words: Vec<_> = line.split_whitespace().collect();
        if words.first().is_some_and(|word| !word.eq_ignore_ascii_case("version")) {
            problems.push(problem(&words, map).with_context(|| format!("line {number}"))?);
        }
    }
    ensure!(!problems.is_empty(), "the file has no problems in it");
    Ok(problems)
}

fn problem(words: &[&str], map: &Map) -> anyhow::Result<Problem> {
    // The map's name may have spaces in it, so the numbers are counted from the end.
    let [_bucket, _, .., width, height, start_x, start_y, goal_x, goal_y, optimal] = *words else {
        bail!(
            "{} fields; expected 9: bucket, map, width, height, start x and y, goal x and y, optimal length",
            words.len()
        );
    };
    let side = |word| whole_below(word, MAX_SIDE + 1).map(|side| side.filter(|&side| side > 0));
    let size = side(width)?.zip(side(height)?).with_context(|| {
        format!("the problem is for a map of {width} × {height}; allowed: 1 to {MAX_SIDE} tiles along a side")
    })?;
    let scaled_to = (size != map.size()).then_some(size);
    let cell = |name, x, y| {
        let inside = whole_below(x, size.0)?.zip(whole_below(y, size.1)?);
        let cell = inside.map(|(x, y)| Cell(x as i32, y as i32));
        cell.filter(|&cell| Scaled { map, size }.is_open(cell)).with_context(|| {
            let scaling =
                scaled_to.map_or(String::new(), |_| format!(", scaled to the problem's {width} × {height}"));
            format!("the {name} ({x}, {y}) is not a floor tile of the map{scaling}")
        })
    };
    Ok(Problem {
        start: cell("start", start_x, start_y)?,
        goal: cell("goal", goal_x, goal_y)?,
        optimal: number(optimal)?,
        scaled_to,
    })
}

fn number(word: &str) -> anyhow::Result<f64> {
    let number = word.parse().ok().filter(|number: &f64| number.is_finite());
    number.with_context(|| format!("`{word}` is not a number"))
}

/// The number that `word` is, if that is whole, not negative, and less than `end`.
fn whole_below(word: &str, end: usize) -> anyhow::Result<Option<usize>> {
    let number = number(word)?;
    Ok((number.fract() == 0.0 && (0.0..end as f64).contains(&number)).then_some(number as usize))
}
