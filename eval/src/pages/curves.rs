//! The page of a training run's learning curves.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use indicatif::HumanCount;
use minijinja::context;
use sidestep_agents::store;
use sidestep_core::Measure;

use super::chart::{Axis, Chart, Mark, Point, Scale, Series, label};
use crate::files::{Limit, RESULT, read_text};

/// A longer run's rows are averaged down to this many points.
const MOST_POINTS: usize = 300;

/// What every page of curves holds, and no other page.
const SIGNATURE: &str = "<title>Learning curves of ";

/// The steps, the seconds, and then the figures, any of which may be missing.
type Row = (u64, f64, Vec<Option<f64>>);

/// Draws the `metrics.csv` of the folder `run` as the `index.html` beside it, whose path it returns.
/// If that name is a leaderboard's or another file's, the curves are `curves.html`.
pub fn save(run: &Path) -> anyhow::Result<PathBuf> {
    let metrics = run.join("metrics.csv");
    let mut index = run.join(super::INDEX);
    if run.join(RESULT).exists() || !super::may_replace(&index, SIGNATURE) {
        index = run.join("curves.html");
    }
    ensure!(
        super::may_replace(&index, SIGNATURE),
        "the page would replace {}, which is not a page of curves; move that file away",
        index.display()
    );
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

    let is_versus = headings.iter().any(|heading| heading == Measure::SCORE_SHARE.name);
    let mut charts: Vec<Chart> = Vec::new();
    for (column, heading) in headings.iter().skip(2).enumerate() {
        let name = label(heading, is_versus);
        let mut series = Series { name, mark: Mark::new(0), points: points(&rows, column) };
        if series.points.is_empty() {
            continue;
        }
        // A figure on test guns goes beside the same on the run's own.
        let own = series.name.strip_prefix("test ");
        if let Some(chart) = charts.iter_mut().find(|chart| Some(&*chart.series[0].name) == own) {
            series.mark = Mark::new(chart.series.len());
            chart.series.push(series);
        } else {
            let y = Axis::new(&series.name, Scale::Linear);
            charts.push(Chart { x: Axis::new("steps", Scale::Count), y, series: vec![series] });
        }
    }
    let facts = [format!("{} steps", HumanCount(steps)), format!("{:.1} minutes", seconds / 60.0)];
    super::render("curves.html", context! { name, facts, charts })
}

/// One figure against the steps.
fn points(rows: &[Row], column: usize) -> Vec<Point> {
    let point =
        |row: &Row| Some((row.0 as f64, row.2[column].filter(|&figure| (figure as f32).is_finite())?));
    let points: Vec<_> = rows.iter().filter_map(point).collect();
    let mean = |run: &[(f64, f64)]| {
        let steps: f64 = run.iter().map(|point| point.0).sum();
        let figures: f64 = run.iter().map(|point| point.1).sum();
        Point { x: steps / run.len() as f64, y: (figures / run.len() as f64) as f32, pools: None }
    };
    // The runs are of even length, so that none is a noisy remainder.
    let count = points.len().min(MOST_POINTS);
    let start = |run: usize| run * points.len() / count;
    (0..count).map(|run| mean(&points[start(run)..start(run + 1)])).collect()
}
