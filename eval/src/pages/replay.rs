//! The page that plays one round.

mod outcome;
mod zap;

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use minijinja::context;
use serde::Serialize;
use sidestep_agents::Member;
use sidestep_agents::gun::GunGame;
use sidestep_agents::record::arena::{Header, Log, Plan, RoundError};
use sidestep_agents::record::{About, GAME, PLAIN};
use sidestep_agents::versus::Versus;
use sidestep_core::arena::Arena;
use sidestep_core::duel::Duel;
use sidestep_core::duel::trace::{Trace, TraceError};
use sidestep_core::{Game, Inspect};

use self::outcome::Ending;
use crate::files::read_lines;

/// What every replay's page holds, and no other page.
pub const SIGNATURE: &str = r#"<script id="round" type="application/gzip""#;

/// What a page shows, in any game.
struct Replay {
    template: &'static str,
    about: Option<About>,
    /// What the players are, the dodger first.
    roles: Vec<String>,
    /// Who they are.
    names: Vec<String>,
    /// The menu of whose belief is shown, if two have one.
    believers: Vec<String>,
    outcome: String,
    setting: String,
    turns_per_second: u32,
    packed: String,
}

/// The page of the recording or trace in `file`. `report` is the address of a page to lead back to.
pub fn page(file: &Path, report: Option<&str>) -> anyhow::Result<String> {
    let replay = Replay::parse(&read_lines(file)?).with_context(|| file.display().to_string())?;
    let Replay { template, about, roles, names, believers, outcome, setting, turns_per_second, packed } =
        replay;
    let (title, mut facts) = match about {
        None => (file.file_name().unwrap_or_default().to_string_lossy().into(), Vec::new()),
        Some(About { agent, shooter, generated, variant, seed, battle, round, pick, .. }) => {
            let mut facts = vec![
                format!("the {pick} round"),
                format!("battle {}, round {}", battle.saturating_add(1), round.saturating_add(1)),
            ];
            facts.extend([format!("seed {seed}")].into_iter().chain((variant != PLAIN).then_some(variant)));
            let named =
                |one: &Member| format!("the {} is {}, of the kind {}", one.role, one.spec(), one.kind);
            facts.extend(generated.iter().map(named));
            (format!("{agent} against {shooter}"), facts)
        }
    };
    facts.push(setting);
    let packed = minijinja::Value::from_safe_string(packed);
    super::render(
        template,
        context! { title, facts, outcome, names, roles, believers, turns_per_second, packed, report },
    )
}

impl Replay {
    fn parse(text: &str) -> anyhow::Result<Self> {
        const FOREIGN: &str = "neither a recording nor a trace; allowed: a file that `--record` saved, \
                               or a real engine's trace";
        match text.parse() {
            Err(RoundError::Foreign) => match text.parse() {
                Err(TraceError::Foreign) => bail!(FOREIGN),
                // Such as a result, which has `format` and `engine` too.
                Err(error @ TraceError::Line { line: 1, .. }) => Err(error).context(FOREIGN),
                trace => Self::duel(trace?),
            },
            round => Self::arena(&round?),
        }
    }

    fn duel(trace: Trace) -> anyhow::Result<Self> {
        let engine = if trace.is_observed() { " in real Robocode" } else { "" };
        let Trace { setup, notes, frames, mut second_beliefs, .. } = trace;
        let about = About::of(&notes);
        let game = notes.get(GAME).and_then(|game| game.as_str());
        let ending = match about {
            None => Ending::Unknown,
            Some(_) if game == Some(Versus::NAME) => Ending::Limit,
            Some(_) => Ending::LimitOrLastShot,
        };
        let has_dodger = ending == Ending::LimitOrLastShot;
        let roles = if has_dodger { ["dodger", "shooter"] } else { ["robot 1", "robot 2"] }.map(String::from);
        let names = names(about.as_ref(), &roles, (game == Some(GunGame::NAME)).into());
        let mut distinct_names = names.clone();
        if names[0] == names[1] {
            distinct_names = roles.iter().map(|role| format!("{} ({role})", names[0])).collect();
        }

        let mut outcome = outcome::duel(&frames, setup.rules, ending, &distinct_names);
        if let (Some(About { tally, .. }), Ending::Limit) = (&about, ending) {
            let (own, theirs) = (tally.points, tally.enemy_points);
            outcome += &format!(
                " Points: {own:.1} for {}, {theirs:.1} for {}.",
                distinct_names[0], distinct_names[1]
            );
        }
        if second_beliefs.iter().all(Option::is_none) {
            (second_beliefs, distinct_names) = Default::default();
        }
        let stage = context! { field => setup.field, rules => setup.rules, has_dodger };
        Ok(Self {
            template: "duel.html",
            about,
            roles: roles.into(),
            names,
            believers: distinct_names,
            outcome,
            setting: format!("{} rules{engine}", setup.rules),
            turns_per_second: Duel::TURNS_PER_SECOND,
            packed: pack(&(stage, &frames, second_beliefs, zap::zaps(&frames)))?,
        })
    }

    fn arena(log: &Log) -> anyhow::Result<Self> {
        let Header { map, tile, radius, health, notes, .. } = &log.header;
        let hunters = (1..log.entries[0].frame.bodies.len()).map(|hunter| format!("hunter {hunter}"));
        let roles: Vec<_> = ["dodger".into()].into_iter().chain(hunters).collect();
        let about = About::of(notes);
        let names = names(about.as_ref(), &roles, 0);
        Ok(Self {
            template: "arena.html",
            outcome: outcome::arena(log, &names[0]),
            about,
            roles,
            names,
            believers: Vec::new(),
            setting: Arena::NAME.into(),
            turns_per_second: Arena::TURNS_PER_SECOND,
            packed: pack(&(context! { ahead => Plan::AHEAD, map, tile, radius, health }, &log.entries))?,
        })
    }
}

/// Who had each of the `roles`, if the agent had the one at `seat`. A real engine's trace has only roles.
fn names(about: Option<&About>, roles: &[String], seat: usize) -> Vec<String> {
    let Some(About { agent, shooter, .. }) = about else { return roles.into() };
    (0..roles.len()).map(|player| if player == seat { agent } else { shooter }.clone()).collect()
}

/// `round` as rounded JSON, gzipped, in base64. Nothing in that can end the element that holds it.
fn pack(round: &impl Serialize) -> anyhow::Result<String> {
    let mut zip = io::BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    round.serialize(&mut serde_json::Serializer::with_formatter(&mut zip, Rounded))?;
    Ok(BASE64_STANDARD.encode(zip.into_inner()?.finish()?))
}

/// Writes places to a hundredth, and angles and other small numbers to a thousandth.
struct Rounded;

impl serde_json::ser::Formatter for Rounded {
    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        let (parts, limit) = (if value.abs() < 10.0 { 1000.0 } else { 100.0 }, f64::from(f32::MAX));
        write!(out, "{}", (value.clamp(-limit, limit) * parts).round() / parts)
    }

    fn write_f32<W: ?Sized + Write>(&mut self, out: &mut W, danger: f32) -> io::Result<()> {
        write!(out, "{}", (f64::from(danger) * 100.0).round() / 100.0)
    }
}
