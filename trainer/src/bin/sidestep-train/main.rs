//! `sidestep-train`, which `./x train` builds and runs.

mod flags;

use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::Parser;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use sidestep_agents::{Registry, for_game};
use sidestep_core::config::Settings;
use sidestep_eval::pages::curves;
use sidestep_eval::{output, signals};
use sidestep_trainer::{Folder, Progress, Run, TrainError, TrainPlan};

use self::flags::Args;

/// The steps of the progress bar.
const BAR: u64 = 1000;
/// How often the page of learning curves is drawn.
const REDRAW: Duration = Duration::from_secs(60);
/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

static STOP: AtomicBool = AtomicBool::new(false);

#[global_allocator]
static ALLOCATOR: sidestep_eval::Allocator = sidestep_eval::Allocator;

fn main() -> ExitCode {
    output::exit(run(&Args::parse()))
}

fn run(args: &Args) -> anyhow::Result<ExitCode> {
    signals::survive_file_size_limit()?;
    signals::on_stop(|| STOP.store(true, Ordering::Relaxed))?;
    let resumed = args.resume.then(|| Folder::open(&args.out)).transpose()?;
    let settings = args.settings(resumed.as_ref())?;
    let game = flags::game(&settings)?;
    args.threads.pool()?.install(|| for_game!(game, G => train::<G>(args, &settings, resumed)))
}

fn train<G: Registry>(args: &Args, settings: &Settings, resumed: Option<Folder>) -> anyhow::Result<ExitCode> {
    let plan = TrainPlan::<G>::new(settings)?;
    if plan.trains_on_test_guns() {
        output::note(
            "warning: this run trains on test guns, whose seeds are those from 2^31 up, so no rate on test guns \
             is one on unseen guns. Keep `gun_seeds` below 2147483648.",
        );
    }
    let mut run = match resumed {
        Some(folder) => Run::resume(plan, args.device, folder)?,
        None => Run::start(plan, args.device, &args.out)?,
    };
    if run.progress().spent >= 1.0 {
        output::note("This run has spent its budget. Give a larger --minutes or --steps to go on.");
    }

    let bar =
        ProgressBar::new(BAR).with_style(ProgressStyle::with_template("{bar:24} {percent:>3}% {wide_msg}")?);
    let mut drawn = Instant::now();
    let trained = run.train(|progress| {
        if drawn.elapsed() >= REDRAW {
            bar.suspend(|| draw_curves(args));
            drawn = Instant::now();
        }
        bar.set_position((progress.spent * BAR as f64) as u64);
        bar.set_message(describe::<G>(progress));
        if STOP.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    bar.finish_and_clear();
    draw_curves(args);
    if let Err(error @ TrainError::Diverged { .. }) = trained {
        output::note(format!("error: {error}. Try a lower `learning_rate`."));
        return Ok(ExitCode::FAILURE);
    }
    trained?;

    let progress = run.progress();
    let policy = run.folder().policy();
    if args.json {
        let figure = |name| progress.report.and_then(|report| report.figure(name));
        output::print_json(&serde_json::json!({
            "policy": policy.display().to_string(),
            "steps": progress.steps,
            "seconds": progress.seconds,
            "finished": progress.spent >= 1.0,
            "hit_rate": figure("hit_rate"),
            "test_hit_rate": figure("test_hit_rate"),
            "test_score_share": figure("test_score_share"),
        }))?;
    } else {
        output::print(format!("{}\nSaved {}", describe::<G>(progress), policy.display()))?;
    }
    if progress.spent < 1.0 {
        output::note("Stopped early. Add --resume to go on.");
        return Ok(ExitCode::from(INTERRUPTED));
    }
    Ok(ExitCode::SUCCESS)
}

/// A page that cannot be drawn is no reason to stop training.
fn draw_curves(args: &Args) {
    if let Err(error) = curves::save(&args.out) {
        output::note(format!("warning: {error:#}"));
    }
}

/// The steps, the time, the hit rates, and what the game ranks by if that is something else.
fn describe<G: Registry>(progress: Progress<'_>) -> String {
    let figure = |name| progress.report.and_then(|report| report.figure(name));
    let mut parts = vec![format!("{} steps in {:.0} s", HumanCount(progress.steps), progress.seconds)];
    parts.extend(figure("hit_rate").map(|rate| format!("hit rate {:.2}%", 100.0 * rate)));
    parts.extend(figure("test_hit_rate").map(|rate| format!("on test guns {:.2}%", 100.0 * rate)));
    let ranked_by = Some(G::MEASURES[0].name).filter(|name| *name != "hit_rate");
    parts.extend(ranked_by.and_then(|name| Some(format!("{} {:.2}", name.replace('_', " "), figure(name)?))));
    parts.extend(figure("test_score_share").map(|share| format!("against the fixed robots {share:.2}")));
    parts.join(", ")
}
