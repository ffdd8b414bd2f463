//! The shortest way to the goal, from everywhere.

use std::cell::RefCell;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::grid::{Grid, index};
use super::{Cell, Map, Move, TILE};
use crate::geometry::Point;
use crate::stored::{NUMBER, unit_vector};
use crate::validate;

/// The costs of a straight and a diagonal step: whole numbers, in a ratio within 1e-4 of √2.
const STRAIGHT: u32 = 70;
const DIAGONAL: u32 = 99;
/// A cell's entry is its cost, above this many bits for the step by which the search came to it.
const STEP_BITS: u32 = 4;
const UNREACHED: u32 = u32::MAX;

thread_local! {
    /// Shared by a thread's environments, so that it stays in the cache.
    static QUEUE: RefCell<VecDeque<Cell>> = const { RefCell::new(VecDeque::new()) };
}

/// The dodger's way to its goal.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Route {
    entries: Vec<u32>,
    farthest: f64,
    /// Kept while the dodger stays in its cell: in a large batch, `entries` is out of the cache.
    leg: Option<Leg>,
    way: Point,
    remaining: f64,
}

validate!(Route: farthest in NUMBER, way in unit_vector, remaining in NUMBER);

/// One step of the way, and how far it is from there.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
struct Leg {
    from: Cell,
    to: Cell,
    beyond: f64,
}

validate!(Leg: beyond in NUMBER);

impl Route {
    /// The direction to run in, at length 1.
    #[inline]
    pub fn way(&self) -> Point {
        self.way
    }

    /// How far it is to the goal.
    #[inline]
    pub fn remaining(&self) -> f64 {
        self.remaining
    }

    /// No place is farther from the goal than this.
    pub(super) fn farthest(&self) -> f64 {
        self.farthest
    }

    /// Works out the way to `goal` from every cell.
    pub(super) fn lead_to(&mut self, map: &Map, goal: Cell) {
        let (width, height) = map.size();
        let at = |Cell(x, y)| y as usize * width + x as usize;
        self.leg = None;
        let entries = &mut self.entries;
        entries.clear();
        entries.resize(width * height, UNREACHED);
        entries[at(goal)] = 0;
        QUEUE.with_borrow_mut(|queue| {
            queue.reserve(entries.len());
            queue.push_back(goal);
            while let Some(cell) = queue.pop_front() {
                let so_far = entries[at(cell)] >> STEP_BITS;
                for step in map.exits(cell) {
                    let cost = so_far + if step.is_diagonal() { DIAGONAL } else { STRAIGHT };
                    let next = cell.beside(step);
                    if cost < entries[at(next)] >> STEP_BITS {
                        entries[at(next)] = cost << STEP_BITS | step as u32;
                        queue.push_back(next);
                    }
                }
            }
        });
        let most = entries.iter().map(|&entry| if entry == UNREACHED { 0 } else { entry }).max();
        self.farthest = length(most.unwrap_or(0)) + TILE;
    }

    /// Looks the way up for a dodger at `position`.
    #[inline]
    pub(super) fn follow(&mut self, map: &Map, position: Point, goal: Cell) {
        let here = Map::cell(position);
        let leg = self.leg.filter(|leg| leg.from == here).unwrap_or_else(|| {
            // Off the reachable floor there is no way but as the crow flies.
            self.look_up(map, here).unwrap_or(Leg { from: here, to: goal, beyond: self.farthest })
        });
        let way = Map::centre(leg.to) - position;
        self.leg = Some(leg);
        self.way = way.unit();
        self.remaining = (way.length() + leg.beyond).min(self.farthest);
    }

    fn look_up(&self, map: &Map, from: Cell) -> Option<Leg> {
        let entry = |cell| self.entries.get(index(map.size(), cell)?).filter(|&&entry| entry != UNREACHED);
        let (x, y) = Move::ALL.get((entry(from)? % (1 << STEP_BITS)) as usize)?.offset();
        let to = Cell(from.0 - x, from.1 - y);
        Some(Leg { from, to, beyond: length(*entry(to)?) })
    }
}

#[inline]
fn length(entry: u32) -> f64 {
    f64::from(entry >> STEP_BITS) * (TILE / f64::from(STRAIGHT))
}
