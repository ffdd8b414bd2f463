//! The page of a training run's learning curves.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use indicatif::HumanCount;
use minijinja::context;
use sidestep_agents::store;

use super::axis::{Axis, Scale};
use super::chart::{self, Mark, Series};
use crate::flags::{Limit, read_text};

/// A longer run's rows are averaged down to this many points.
const MOST_POINTS: usize = 300;

/// The steps, the seconds, and then the figures, any of which may be missing.
type Row = (u64, f64, Vec<Option<f64>>);

/// Draws the `metrics.csv` of the folder `run` as the `index.html` beside it, whose path it returns.
pub fn save(run: &Path) -> anyhow::Result<PathBuf> {
    let (metrics, index) = (run.join("metrics.csv"), run.join(super::INDEX));
    let name = std::path::absolute(run)?.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let page =
        page(&name, &read_text(&metrics, Limit::METRICS)?).with_context(|| metrics.display().to_string())?;
    store::save(&index, page.as_bytes())?;
    Ok(index)
}

fn page(name: &str, metrics: &str) -> anyhow::Result<String> {
    let mut table = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(metrics.as_bytes());
    let headings = table.headers()?.clone();
    ensure!(
        headings.is_empty() || headings.iter().take(2).eq(["steps", "seconds"]),
        "not a run's metrics; allowed: CSV whose columns begin with `steps,seconds`"
    );
    let rows: Vec<Row> = table.records().map(|row| row?.deserialize(None)).collect::<Result<_, _>>()?;
    let (steps, seconds) = rows.last().map_or((0, 0.0), |row| (row.0, row.1));

    let x = Axis::new("steps", Scale::FromZero, rows.iter().map(|row| row.0 as f64));
    let mut curves = Vec::new();
    for (column, heading) in headings.iter().skip(2).enumerate() {
        let (title, points) = (heading.replace('_', " "), points(&rows, column));
        if let Some(&(_, last)) = points.last() {
            let y = Axis::new(&title, Scale::Linear, points.iter().map(|point| point.1));
            let last = y.read(last);
            curves.push(context! { title, last, chart => chart::draw(&x, &y, &[Series { mark: Mark::new(0), points }])? });
        }
    }
    let facts = [format!("{} steps", HumanCount(steps)), format!("{:.1} minutes", seconds / 60.0)];
    super::render("curves.html", context! { name, facts, curves })
}

/// One figure against the steps.
fn points(rows: &[Row], column: usize) -> Vec<(f64, f64)> {
    let point =
        |row: &Row| Some((row.0 as f64, row.2[column].filter(|&figure| (figure as f32).is_finite())?));
    let points: Vec<_> = rows.iter().filter_map(point).collect();
    let mean = |run: &[(f64, f64)]| {
        let share = 1.0 / run.len() as f64;
        run.iter().fold((0.0, 0.0), |sum, point| (sum.0 + share * point.0, sum.1 + share * point.1))
    };
    points.chunks(points.len().div_ceil(MOST_POINTS).max(1)).map(mean).collect()
}
