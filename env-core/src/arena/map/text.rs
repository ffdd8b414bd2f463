//! Maps as text: a row of tiles to a line, with or without Moving AI's header.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::{Map, Supply, cells};
use crate::arena::grid::Grid;
use crate::arena::{Cell, Tile};

/// Why a map was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct MapError {
    /// The line at fault, from 1.
    pub line: usize,
    /// What is wrong there.
    pub fault: MapFault,
}

/// What can be wrong with a map.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum MapFault {
    #[error("the map is empty; it needs at least one row of tiles")]
    Empty,
    #[error("the map is ragged: this row has {found} tiles, and its width is {width}")]
    Ragged { found: usize, width: usize },
    #[error("the map has {found} rows, and its header gives a height of {height}")]
    Height { found: usize, height: usize },
    #[error("the map is too large: {found} tiles along a side; allowed: up to {most}")]
    Oversized { found: usize, most: usize },
    #[error("the header needs `{expected}` here")]
    Header { expected: &'static str },
    #[error(
        "unknown tile {symbol:?} in column {column}; the tiles are . G S (floor), # @ O T (wall), ~ W (pit), \
         H (health) and A (ammunition)"
    )]
    Symbol { symbol: char, column: usize },
    #[error("the map that starts here has no room for a goal: it needs two floor tiles side by side")]
    NoGoal,
    #[error("the power-up in column {column} cannot be reached from the largest stretch of floor")]
    Unreachable { column: usize },
    #[error("too many power-ups; allowed: up to {}", Map::MAX_SUPPLIES)]
    Supplies,
}

impl MapFault {
    fn at(self, line: usize) -> MapError {
        MapError { line, fault: self }
    }
}

/// A line's number and text.
type Line<'a> = (usize, &'a str);

impl Map {
    /// Reads a map with up to `max_side` tiles along a side. `parse` allows [`Map::MAX_SIDE`].
    pub fn read(text: &str, max_side: usize) -> Result<Self, MapError> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let lines = text.split(['\n', '\r']).map(str::trim);
        let mut lines = (1..).zip(lines).filter(|(_, line)| !line.is_empty()).peekable();
        let fits = |found: usize, line: usize| match found <= max_side {
            true => Ok(found),
            false => Err(MapFault::Oversized { found, most: max_side }.at(line)),
        };
        let (mut declared, mut last) = (None, 1);
        if let Some((line, _)) = lines.next_if(|&(_, line)| after("type", line).is_some()) {
            last = line;
            let width_first = lines.peek().is_some_and(|&(_, line)| after("width", line).is_some());
            let mut side = |expected| header(&mut lines, &mut last, expected).and_then(|n| fits(n, last));
            let early_width = width_first.then(|| side("width NUMBER")).transpose()?;
            declared = Some((side("height NUMBER")?, early_width.map_or_else(|| side("width NUMBER"), Ok)?));
            let (line, text) = lines.next().unwrap_or((last + 1, ""));
            last = after("map", text).map(|_| line).ok_or(MapFault::Header { expected: "map" }.at(line))?;
        }

        let &(first, top) = lines.peek().ok_or(MapFault::Empty.at(last))?;
        let width = declared.map_or(top.chars().count(), |(_, width)| width);
        let (mut tiles, mut supplies, mut row_lines) = (Vec::new(), Vec::new(), Vec::new());
        for (line, row) in lines {
            let found = fits(row.chars().count(), line)?;
            let y = fits(row_lines.len() + 1, line)? - 1;
            for (x, symbol) in row.chars().enumerate() {
                let (tile, supply) =
                    meaning(symbol).ok_or(MapFault::Symbol { symbol, column: x + 1 }.at(line))?;
                tiles.push(tile);
                supplies.extend(supply.map(|supply| (Cell(x as i32, y as i32), supply)));
            }
            if found != width {
                return Err(MapFault::Ragged { found, width }.at(line));
            }
            if supplies.len() > Self::MAX_SUPPLIES {
                return Err(MapFault::Supplies.at(line));
            }
            row_lines.push(line);
        }
        if let Some((height, _)) = declared.filter(|&(height, _)| height != row_lines.len()) {
            let line = row_lines[height.min(row_lines.len() - 1)];
            return Err(MapFault::Height { found: row_lines.len(), height }.at(line));
        }

        let map = Self::new(width, &tiles, supplies);
        if map.reachable().len() < 2 {
            return Err(MapFault::NoGoal.at(first));
        }
        match map.supplies().iter().find(|(cell, _)| !map.reachable().contains(cell)) {
            Some(&(Cell(x, y), _)) => {
                Err(MapFault::Unreachable { column: x as usize + 1 }.at(row_lines[y as usize]))
            }
            None => Ok(map),
        }
    }
}

/// The number on the next line of a header, which is to look like `expected`.
fn header<'a>(
    lines: &mut impl Iterator<Item = Line<'a>>,
    last: &mut usize,
    expected: &'static str,
) -> Result<usize, MapError> {
    let (line, text) = lines.next().unwrap_or((*last + 1, ""));
    *last = line;
    let number = after(expected.trim_end_matches(" NUMBER"), text).and_then(|number| number.parse().ok());
    let whole = number.filter(|number: &f64| *number >= 0.0 && number.fract() == 0.0);
    whole.map(|number| number as usize).ok_or(MapFault::Header { expected }.at(line))
}

/// What follows `word`, if `line` starts with it.
fn after<'a>(word: &str, line: &'a str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then(|| rest.trim())
}

fn meaning(symbol: char) -> Option<(Tile, Option<Supply>)> {
    Some(match symbol.to_ascii_uppercase() {
        '.' | 'G' | 'S' => (Tile::Floor, None),
        '#' | '@' | 'O' | 'T' => (Tile::Wall, None),
        '~' | 'W' => (Tile::Pit, None),
        'H' => (Tile::Floor, Some(Supply::Health)),
        'A' => (Tile::Floor, Some(Supply::Ammunition)),
        _ => return None,
    })
}

impl FromStr for Map {
    type Err = MapError;

    fn from_str(text: &str) -> Result<Self, MapError> {
        Self::read(text, Self::MAX_SIDE)
    }
}

/// The canonical text of a map: `.`, `#`, `~`, `H` and `A`, and no header.
impl fmt::Display for Map {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cell in cells(self.size()) {
            let marked = self.supplies()[..self.0.marked].iter().find(|(place, _)| *place == cell);
            out.write_char(match (self.tile(cell), marked) {
                (_, Some((_, Supply::Health))) => 'H',
                (_, Some((_, Supply::Ammunition))) => 'A',
                (Tile::Floor, None) => '.',
                (Tile::Wall, None) => '#',
                (Tile::Pit, None) => '~',
            })?;
            if cell.0 as usize + 1 == self.size().0 {
                out.write_char('\n')?;
            }
        }
        Ok(())
    }
}

impl From<Map> for String {
    fn from(map: Map) -> Self {
        map.to_string()
    }
}
