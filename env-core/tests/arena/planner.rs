//! The planner, against a plain search for the shortest paths.

use std::collections::{HashMap, VecDeque};
use std::f64::consts::SQRT_2;

use proptest::prelude::*;
use sidestep_core::arena::Cell;
use sidestep_core::arena::planner::{Grid, Limits, Plan, Planner, Pursuit};

use crate::stage::rng_of;

#[derive(Clone, Debug)]
struct Field {
    width: usize,
    open: Vec<bool>,
}

impl Grid for Field {
    fn size(&self) -> (usize, usize) {
        (self.width, self.open.len() / self.width)
    }

    fn is_open(&self, Cell(x, y): Cell) -> bool {
        self.open[y as usize * self.width + x as usize]
    }
}

impl Field {
    /// One corridor, which folds back on itself until it fills a square.
    fn snake(side: usize) -> Self {
        let open = |x, y| y % 2 == 0 || x == if y % 4 == 1 { side - 1 } else { 0 };
        Self { width: side, open: (0..side * side).map(|at| open(at % side, at / side)).collect() }
    }

    /// The cost of a legal step.
    fn step(&self, from: Cell, to: Cell) -> Option<f64> {
        let (width, height) = self.size();
        let open = |x, y| (x as usize) < width && (y as usize) < height && self.is_open(Cell(x, y));
        let clear = open(to.0, to.1) && open(from.0, to.1) && open(to.0, from.1);
        match (from.0.abs_diff(to.0), from.1.abs_diff(to.1)) {
            (0, 1) | (1, 0) if clear => Some(1.0),
            (1, 1) if clear => Some(SQRT_2),
            _ => None,
        }
    }

    fn shortest(&self, start: Cell, goal: Cell) -> Option<f64> {
        let (mut costs, mut queue) = (HashMap::from([(start, 0.0)]), VecDeque::from([start]));
        while let Some(cell) = queue.pop_front() {
            for next in (0..9).map(|side| Cell(cell.0 + side % 3 - 1, cell.1 + side / 3 - 1)) {
                let Some(cost) = self.step(cell, next).map(|step| costs[&cell] + step) else { continue };
                if costs.get(&next).is_none_or(|&known| cost < known - 1e-9) {
                    costs.insert(next, cost);
                    queue.push_back(next);
                }
            }
        }
        costs.get(&goal).copied()
    }

    /// One search, whose path is checked to be legal.
    fn plan(&self, start: Cell, goal: Cell, limits: Limits, seed: u64) -> Plan {
        let mut rng = rng_of(seed);
        let plan = Planner::default().search(self, start, goal, limits, || rng.uniform()).clone();
        let length: f64 = plan.cells.windows(2).map(|pair| self.step(pair[0], pair[1]).unwrap()).sum();
        assert!(plan.cells[0] == start && (plan.length - length).abs() < 1e-9);
        assert_eq!(plan.reached, plan.cells.last() == Some(&goal));
        plan
    }

    /// Whether one search after another leads to `goal`.
    fn pursue(&self, mut here: Cell, goal: Cell, limits: Limits) -> bool {
        let (mut pursuit, mut planner, mut rng) = (Pursuit::default(), Planner::default(), rng_of(0));
        (0..100 * self.open.len()).any(|_| {
            match pursuit.next(here) {
                Some(next) => here = self.step(here, next).map(|_| next).unwrap(),
                None => pursuit.replan(&mut planner, self, (here, goal), limits, || rng.uniform()),
            }
            here == goal
        })
    }
}

fn problem() -> impl Strategy<Value = (Field, Cell, Cell)> {
    (1..40usize, 1..40usize, 0.0..0.4, any::<u64>()).prop_map(|(width, height, blocked, seed)| {
        let mut rng = rng_of(seed);
        let mut open: Vec<_> = (0..width * height).map(|_| !rng.chance(blocked)).collect();
        let [start, goal] = [(); 2].map(|()| {
            let at = rng.below(open.len());
            open[at] = true;
            Cell((at % width) as i32, (at / width) as i32)
        });
        (Field { width, open }, start, goal)
    })
}

fn tight_limits() -> impl Strategy<Value = Limits> {
    (0.0..2.0, 1..10u64, 1..100u64).prop_map(|(blur, max_iterations, max_expansions)| Limits {
        blur,
        max_iterations,
        max_expansions,
    })
}

proptest! {
    #![proptest_config(crate::cases(500))]

    #[test]
    fn without_blur_or_caps_it_finds_the_shortest_path_if_there_is_one((field, start, goal) in problem()) {
        let (plan, shortest) = (field.plan(start, goal, Limits::EXACT, 0), field.shortest(start, goal));
        prop_assert_eq!((plan.reached, plan.cut_off), (shortest.is_some(), false));
        prop_assert!(shortest.is_none_or(|shortest| (plan.length - shortest).abs() < 1e-9));
    }

    #[test]
    fn blur_bounds_the_detour((field, start, goal) in problem(), blur in 0.0..2.0, seed: u64) {
        let plan = field.plan(start, goal, Limits { blur, ..Limits::EXACT }, seed);
        if let Some(shortest) = field.shortest(start, goal) {
            prop_assert!(plan.reached && plan.length <= shortest * (1.0 + blur) + 1e-9);
        }
    }

    #[test]
    fn a_search_keeps_to_its_caps_and_still_moves((field, start, goal) in problem(), limits in tight_limits()) {
        let plan = field.plan(start, goal, limits, 0);
        prop_assert!(plan.iterations <= limits.max_iterations && plan.expansions <= limits.max_expansions);
        if start != goal && field.shortest(start, goal).is_some() {
            prop_assert!(plan.cells.len() > 1 && (plan.reached || plan.cut_off));
        }
    }

    #[test]
    fn replanning_reaches_every_reachable_target((field, start, goal) in problem(), limits in tight_limits()) {
        if field.shortest(start, goal).is_some() {
            prop_assert!(field.pursue(start, goal, limits) && field.pursue(start, goal, Limits::default()));
        }
    }
}

#[test]
fn replanning_gets_through_a_corridor_that_no_capped_search_sees_the_end_of() {
    let (snake, start, goal) = (Field::snake(129), Cell(0, 0), Cell(0, 128));
    assert!(snake.plan(start, goal, Limits::default(), 0).cut_off);
    assert!(snake.pursue(start, goal, Limits::default()));
}

#[test]
fn the_effort_of_an_exact_search_grows_with_the_cells_alone() {
    let mut rng = rng_of(3);
    let rubble = Field { width: 257, open: (0..257 * 257).map(|_| !rng.chance(0.25)).collect() };
    for mut field in [Field::snake(257), rubble] {
        // The whole field must be searched, since the goal is shut in.
        field.open[256 * 257..].fill(false);
        [0, 1, 2, 257, 258, 259].into_iter().for_each(|at| field.open[at] = true);
        let plan = field.plan(Cell(0, 0), Cell(256, 256), Limits::EXACT, 0);
        let cells = field.open.iter().filter(|&&open| open).count() as u64;
        assert!((cells / 2..3 * cells).contains(&plan.expansions), "{} for {cells}", plan.expansions);
    }
}

#[test]
fn a_start_or_goal_outside_the_grid_is_not_reached() {
    let (field, outside) = (Field::snake(5), Cell(-1, 9));
    assert_eq!(field.plan(outside, Cell(0, 0), Limits::EXACT, 0).cells, [outside]);
    assert!(!field.plan(Cell(0, 0), outside, Limits::EXACT, 0).reached);
}
