//! Getting there, although each search is cut off.

use serde::{Deserialize, Serialize};

use super::{Grid, Limits, Planner};
use crate::arena::Cell;
use crate::stored::COUNT;

/// Walks to a target by one capped search after another, and gets there if there is a way.
///
/// Capped searches alone can lead into the same dead end for ever. So one that is cut off no nearer
/// than those before it doubles the caps of the next, and one that gets through halves them again.
///
/// ```
/// use sidestep_core::arena::planner::{Limits, Planner, Pursuit};
/// use sidestep_core::arena::{Cell, Map};
///
/// let maze: Map = ".#...\n.#.#.\n...#.".parse()?; // Or any `Grid` of your own.
/// let limits = Limits { max_expansions: 2, ..Limits::default() };
/// let (mut planner, mut pursuit) = (Planner::default(), Pursuit::default());
///
/// let (mut here, target) = (Cell(0, 0), Cell(4, 2));
/// while here != target {
///     match pursuit.next(here) {
///         Some(next) => here = next, // Or walk toward it, and ask again on the next frame.
///         None => pursuit.replan(&mut planner, &maze, (here, target), limits, || 0.5),
///     }
/// }
/// # Ok::<(), sidestep_core::arena::MapError>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Pursuit {
    /// Apart from the rest, since it is read on every turn.
    next: Option<Cell>,
    /// The cells to walk after it, last first.
    ahead: Vec<Cell>,
    doublings: u32,
    nearest: Option<f64>,
}

crate::validate!(Pursuit: doublings in COUNT);

impl Pursuit {
    /// Searches anew, as [`Planner::search`] does.
    pub fn replan(
        &mut self,
        planner: &mut Planner,
        grid: &impl Grid,
        (here, target): (Cell, Cell),
        limits: Limits,
        roll: impl FnMut() -> f64,
    ) {
        let raise = |cap: u64| cap.saturating_mul(2u64.saturating_pow(self.doublings));
        let (max_iterations, max_expansions) = (raise(limits.max_iterations), raise(limits.max_expansions));
        let plan =
            planner.search(grid, here, target, Limits { max_iterations, max_expansions, ..limits }, roll);
        self.ahead.clear();
        self.ahead.extend(plan.cells[1..].iter().rev());
        self.next = self.ahead.pop();

        let gap = plan.cells.last().unwrap_or(&here).distance(target);
        if plan.reached || !plan.cut_off {
            self.doublings = self.doublings.saturating_sub(1);
            self.nearest = None;
        } else if self.nearest.is_some_and(|nearest| gap >= nearest) {
            self.doublings += 1;
        } else {
            self.nearest = Some(gap);
        }
    }

    /// The cell to head for from `here`, or nothing when it is time to [`replan`](Self::replan).
    #[inline]
    pub fn next(&mut self, here: Cell) -> Option<Cell> {
        if self.next == Some(here) {
            self.next = self.ahead.pop();
        }
        self.next
    }

    /// The cells still to walk.
    pub fn path(&self) -> impl Iterator<Item = Cell> {
        self.next.iter().chain(self.ahead.iter().rev()).copied()
    }

    /// Forgets all, and makes room for a path of `cells`.
    pub(crate) fn restart(&mut self, cells: usize) {
        self.ahead.clear();
        self.ahead.reserve(cells);
        self.next = None;
        self.doublings = 0;
        self.nearest = None;
    }
}
