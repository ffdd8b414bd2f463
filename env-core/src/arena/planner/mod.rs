//! The hunters' planner, for any grid: IDA* with a blurred heuristic and capped effort.
//!
//! A path takes eight directions, at a cost of 1 or √2, and cuts no corners.
//!
//! ```
//! use sidestep_core::arena::Cell;
//! use sidestep_core::arena::planner::{Grid, Limits, Planner};
//!
//! /// Your own world: a fence with a gate at its foot.
//! struct Farm;
//!
//! impl Grid for Farm {
//!     fn size(&self) -> (usize, usize) {
//!         (5, 4)
//!     }
//!
//!     fn is_open(&self, Cell(x, y): Cell) -> bool {
//!         x != 2 || y == 3
//!     }
//! }
//!
//! let mut planner = Planner::default();
//! let roll = || 0.5; // Your own random numbers, in [0, 1).
//! let plan = planner.search(&Farm, Cell(0, 0), Cell(4, 0), Limits::default(), roll);
//! assert!(plan.reached && plan.cells.contains(&Cell(2, 3)));
//! ```

mod pursuit;

use std::f64::consts::SQRT_2;

use serde::{Deserialize, Serialize};

pub use self::pursuit::Pursuit;
use super::grid::index;
pub use super::grid::{Grid, Sides};
use super::{Cell, Move};

/// The least that the bound rises by. Path lengths lie so close together that rising to the very
/// next one would spend an iteration on almost every cell.
const RISE: f64 = 1.0;
/// Two lengths nearer than this differ only by rounding.
const ROUNDING: f64 = 1e-9;

/// What makes a search cheap and hard to predict.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Each cell's heuristic is raised by a random share of up to this. A search that is not cut
    /// off finds a path that is longer than the shortest by this share at most.
    pub blur: f64,
    /// The most times that a bound is searched. 0 lifts the cap.
    pub max_iterations: u64,
    /// The most cells to expand. 0 lifts the cap.
    pub max_expansions: u64,
}

impl Limits {
    /// The most blur that a config or the command line may ask for.
    pub const MAX_BLUR: f64 = 100.0;
    /// No blur and no caps: the shortest path, always.
    pub const EXACT: Self = Self { blur: 0.0, max_iterations: 0, max_expansions: 0 };
}

impl Default for Limits {
    fn default() -> Self {
        Self { blur: 0.2, max_iterations: 100, max_expansions: 5000 }
    }
}

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Plan {
    /// The length of the path.
    pub length: f64,
    /// Whether it ends at the goal. If not, it ends at the nearest cell that was found.
    pub reached: bool,
    /// Whether a cap ended the search.
    pub cut_off: bool,
    /// The bounds that were searched.
    pub iterations: u64,
    /// The cells that were expanded, each as often as it was.
    pub expansions: u64,
    /// The path, the start included.
    pub cells: Vec<Cell>,
}

/// What one search knows of a cell.
#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    search: u64,
    cost: f64,
    /// The blurred heuristic, drawn once for the search.
    guess: f64,
    /// The step that led here.
    step: Move,
}

/// A path that waits to be taken further.
#[derive(Clone, Copy, Debug)]
struct Branch {
    cell: Cell,
    cost: f64,
    estimate: f64,
}

/// A search's working memory. Keep one, and later searches allocate nothing.
#[derive(Clone, Debug, Default)]
pub struct Planner {
    search: u64,
    visits: Vec<Visit>,
    /// The depth-first stack of this iteration.
    stack: Vec<Branch>,
    /// The branches that exceeded its bound.
    fringe: Vec<Branch>,
    plan: Plan,
}

impl Planner {
    /// Searches from `start` toward `goal`. `roll` gives random numbers in [0, 1).
    ///
    /// Each iteration goes depth first until the cost so far and the heuristic exceed a bound, which
    /// then rises. Plain IDA* would do nearly all its work again and again on a grid. So a table
    /// drops any path to a cell that is no better than the best known, and an iteration takes up
    /// the branches that the last one cut, in place of walking to them again from the start.
    pub fn search(
        &mut self,
        grid: &impl Grid,
        start: Cell,
        goal: Cell,
        limits: Limits,
        mut roll: impl FnMut() -> f64,
    ) -> &Plan {
        let size = grid.size();
        self.forget(size.0 * size.1);
        let Some(first) = index(size, start).filter(|_| grid.is_open(start)) else {
            self.plan.cells.push(start);
            return &self.plan;
        };
        let Self { search, visits, stack, fringe, plan } = self;
        let mut nearest = (start.distance(goal), start);
        visits[first] = Visit { search: *search, cost: 0.0, guess: nearest.0, step: Move::Stand };
        fringe.push(Branch { cell: start, cost: 0.0, estimate: nearest.0 });

        let at = |Cell(x, y)| y as usize * size.0 + x as usize;
        let spent = |count: u64, cap: u64| cap != 0 && count >= cap;
        let mut bound = f64::NEG_INFINITY;
        'deepening: while !plan.reached && !fringe.is_empty() {
            if spent(plan.iterations, limits.max_iterations) {
                plan.cut_off = true;
                break;
            }
            plan.iterations += 1;
            let least = fringe.iter().map(|branch| branch.estimate).fold(f64::INFINITY, f64::min);
            bound = (bound + RISE).max(least + ROUNDING);
            std::mem::swap(stack, fringe);

            while let Some(branch) = stack.pop() {
                if branch.cost > visits[at(branch.cell)].cost {
                    continue;
                }
                if branch.estimate > bound {
                    fringe.push(branch);
                    continue;
                }
                if branch.cell == goal {
                    // The bound may have risen past a shorter path, so the iteration goes on for those.
                    plan.reached = true;
                    bound = branch.cost - ROUNDING;
                    continue;
                }
                if spent(plan.expansions, limits.max_expansions) {
                    plan.cut_off = true;
                    break 'deepening;
                }
                plan.expansions += 1;
                let siblings = stack.len();
                for step in grid.exits(branch.cell) {
                    let cell = branch.cell.beside(step);
                    let cost = branch.cost + if step.is_diagonal() { SQRT_2 } else { 1.0 };
                    let visit = &mut visits[at(cell)];
                    if visit.search != *search {
                        let distance = cell.distance(goal);
                        nearest = if distance < nearest.0 { (distance, cell) } else { nearest };
                        visit.search = *search;
                        visit.guess = distance * (1.0 + limits.blur * roll());
                    } else if cost > visit.cost - ROUNDING {
                        continue;
                    }
                    visit.cost = cost;
                    visit.step = step;
                    let next = Branch { cell, cost, estimate: cost + visit.guess };
                    if next.estimate > bound { fringe.push(next) } else { stack.push(next) }
                }
                stack[siblings..].sort_by(|a, b| b.estimate.total_cmp(&a.estimate));
            }
        }

        let mut end = nearest.1;
        if end == start && plan.cut_off {
            // The way leads off before it leads back, so the most promising branch will have to do.
            let branches = stack.iter().chain(fringe.iter());
            end = branches.min_by(|a, b| a.estimate.total_cmp(&b.estimate)).map_or(end, |branch| branch.cell);
        }
        plan.reached = end == goal;
        let back = |&cell: &Cell| {
            let (x, y) = visits[at(cell)].step.offset();
            (cell != start).then_some(Cell(cell.0 - x, cell.1 - y))
        };
        plan.cells.extend(std::iter::successors(Some(end), back));
        plan.cells.reverse();
        plan.length = plan.cells.windows(2).fold(0.0, |length, pair| length + pair[0].distance(pair[1]));
        plan
    }

    fn forget(&mut self, cells: usize) {
        self.search += 1;
        self.stack.clear();
        self.fringe.clear();
        self.plan = Plan { cells: std::mem::take(&mut self.plan.cells), ..Plan::default() };
        self.plan.cells.clear();
        if self.visits.len() < cells {
            self.visits.resize(cells, Visit::default());
            self.stack.reserve(cells);
            self.fringe.reserve(cells);
            self.plan.cells.reserve(cells);
        }
    }
}
