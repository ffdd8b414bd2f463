//! `sidestep path`: the hunters' planner on Moving AI's benchmark problems.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use rayon::prelude::*;
use serde::Serialize;
use sidestep_core::arena::planner::{Grid, Limits, Plan, Planner};
use sidestep_core::arena::{Cell, Map};
use sidestep_core::random::{Key, Purpose};

use crate::flags::{Limit, Threads, read_text};
use crate::output;

/// The most tiles along a side. Moving AI's largest maps have about 1,500.
const MAX_SIDE: usize = 2048;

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

#[derive(Clone, Copy, Serialize)]
struct Problem {
    start: Cell,
    goal: Cell,
    /// The length that the file gives.
    optimal: f64,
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
            let mut dice =
                Key { seed, battle: number as u64, ..Key::default() }.stream(Purpose::ShooterMovement);
            let plan = planner.search(&map, problem.start, problem.goal, limits, || dice.uniform());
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
        for Solution { problem: Problem { start, goal, optimal }, plan } in paths {
            let [start, goal] = [start, goal].map(|Cell(x, y)| format!("{x}, {y}"));
            let reached = if plan.reached { "yes" } else { "no" }.into();
            let [length, optimal] = [plan.length, optimal].map(|length| format!("{length:.3}"));
            let [iterations, expansions] = [plan.iterations, plan.expansions].map(|count| count.to_string());
            table.add_row([start, goal, reached, length, optimal, iterations, expansions]);
        }
        output::print(table)
    }
}

/// The problems of a scenario file, in order.
fn problems(text: &str, map: &Map) -> anyhow::Result<Vec<Problem>> {
    let lines =
        (1..).zip(text.lines()).map(|(number, line)| (number, line.split_whitespace().collect::<Vec<_>>()));
    let problems = lines
        .filter(|(_, words)| words.first().is_some_and(|word| !word.eq_ignore_ascii_case("version")))
        .map(|(number, words)| problem(&words, map).with_context(|| format!("line {number}")))
        .collect::<anyhow::Result<Vec<_>>>()?;
    ensure!(!problems.is_empty(), "the file has no problems in it");
    Ok(problems)
}

fn problem(words: &[&str], map: &Map) -> anyhow::Result<Problem> {
    // The map's name may have spaces in it, so the numbers are counted from the end.
    let [_bucket, _, .., width, height, start_x, start_y, goal_x, goal_y, optimal] = *words else {
        anyhow::bail!(
            "{} fields; expected 9: bucket, map, width, height, start x and y, goal x and y, optimal length",
            words.len()
        );
    };
    let number = |word: &str| {
        word.parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .with_context(|| format!("`{word}` is not a number"))
    };
    let (columns, rows) = map.size();
    ensure!(
        (number(width)?, number(height)?) == (columns as f64, rows as f64),
        "the problem is for a map of {width} × {height}, and this one is {columns} × {rows}"
    );
    let cell = |name, x, y| {
        let (across, down) = (number(x)?, number(y)?);
        let cell = Cell(across as i32, down as i32);
        let whole = across.fract() == 0.0 && down.fract() == 0.0;
        ensure!(whole && map.is_open(cell), "the {name} ({x}, {y}) is not a floor tile of the map");
        Ok(cell)
    };
    Ok(Problem {
        start: cell("start", start_x, start_y)?,
        goal: cell("goal", goal_x, goal_y)?,
        optimal: number(optimal)?,
    })
}
