//! `sidestep path`: the hunters' planner on Moving AI's benchmark problems.

use std::path::PathBuf;

use anyhow::Context;
use rayon::prelude::*;
use serde::Serialize;
use sidestep_core::arena::planner::{Limits, Plan, Planner};
use sidestep_core::arena::{Cell, Map};
use sidestep_core::random::{Key, Purpose};
use sidestep_eval::files::{Limit, read_text};
use sidestep_eval::flags::Threads;
use sidestep_eval::output;

use crate::scenario::{MAX_SIDE, Problem, Scaled, problems};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(after_help = "For the shortest paths: --blur 0 --max-iterations 0 --max-expansions 0")]
pub struct Args {
    /// A map, in Moving AI's format or the arena's
    map: PathBuf,
    /// Its problems, as a Moving AI .scen file
    scenarios: PathBuf,
    /// Raise each cell's heuristic by a random share of up to this
    #[arg(long, value_name = "B", default_value_t = Limits::default().blur, value_parser = blur)]
    blur: f64,
    /// Cut a search off after this many iterations; 0 lifts the cap
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_iterations)]
    max_iterations: u64,
    /// Cut a search off after this many expansions; 0 lifts the cap
    #[arg(long, value_name = "N", default_value_t = Limits::default().max_expansions)]
    max_expansions: u64,
    /// The seed of the blur
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON, with every path's cells
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Solution {
    #[serde(flatten)]
    problem: Problem,
    #[serde(flatten)]
    plan: Plan,
}

#[derive(Serialize)]
struct Solutions {
    #[serde(flatten)]
    limits: Limits,
    seed: u64,
    paths: Vec<Solution>,
}

fn blur(text: &str) -> anyhow::Result<f64> {
    let blur = text.parse().ok().filter(|blur| (0.0..=Limits::MAX_BLUR).contains(blur));
    blur.with_context(|| format!("allowed: a number from 0 to {}", Limits::MAX_BLUR))
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { blur, max_iterations, max_expansions, seed, .. } = self;
        let limits = Limits { blur, max_iterations, max_expansions };
        let map = Map::read(&read_text(&self.map, Limit::MAP)?, MAX_SIDE)
            .with_context(|| self.map.display().to_string())?;
        let problems = problems(&read_text(&self.scenarios, Limit::SCENARIO)?, &map)
            .with_context(|| self.scenarios.display().to_string())?;

        let solve = |planner: &mut Planner, (number, &problem): (usize, &Problem)| {
            let mut rng =
                Key { seed, battle: number as u64, ..Key::default() }.stream(Purpose::ShooterMovement);
            let draw = || rng.uniform();
            let plan = match problem.scaled_to {
                None => planner.search(&map, problem.start, problem.goal, limits, draw),
                Some(size) => {
                    planner.search(&Scaled { map: &map, size }, problem.start, problem.goal, limits, draw)
                }
            };
            Solution { problem, plan: plan.clone() }
        };
        let numbered = problems.par_iter().enumerate();
        let paths = self.threads.pool()?.install(|| numbered.map_init(Planner::default, solve).collect());
        if self.json {
            // On one line: indented, the paths of a large map would take gigabytes.
            return output::print(serde_json::to_string(&Solutions { limits, seed, paths })?);
        }
        let mut table =
            output::table(["start", "goal", "reached", "length", "optimal", "iterations", "expansions"]);
        for Solution { problem: Problem { start, goal, optimal, .. }, plan } in paths {
            let [start, goal] = [start, goal].map(|Cell(x, y)| format!("{x}, {y}"));
            let reached = if plan.reached { "yes" } else { "no" }.into();
            let [length, optimal] = [plan.length, optimal].map(|length| format!("{length:.3}"));
            let [iterations, expansions] = [plan.iterations, plan.expansions].map(|count| count.to_string());
            table.add_row([start, goal, reached, length, optimal, iterations, expansions]);
        }
        output::print(table)?;
        match problems.iter().find_map(|problem| problem.scaled_to) {
            Some((width, height)) => {
                output::print(format!("\nThe map was scaled to the problems' {width} × {height}."))
            }
            None => Ok(()),
        }
    }
}
