//! The page that plays one round.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use minijinja::context;
use serde::Serialize;
use sidestep_agents::gun::GunGame;
use sidestep_agents::record::arena::{Header, Log, Plan, RoundError};
use sidestep_agents::record::{About, GAME, PLAIN};
use sidestep_agents::versus::Versus;
use sidestep_core::Game;
use sidestep_core::arena::Arena;
use sidestep_core::duel::Duel;
use sidestep_core::duel::trace::{Trace, TraceError};

use crate::traces;

/// What a page shows, in any game.
struct Replay {
    template: &'static str,
    about: Option<About>,
    /// What the players are, the dodger first.
    roles: Vec<String>,
    /// Which of them the agent is.
    agent: usize,
    /// Whether the second has a belief to show too.
    has_second_belief: bool,
    setting: String,
    turns_per_second: u32,
    packed: String,
}

/// The page of the recording or trace in `file`. `report` is the address of a page to lead back to.
pub fn page(file: &Path, report: Option<&str>) -> anyhow::Result<String> {
    let replay = Replay::parse(&traces::read_lines(file)?).with_context(|| file.display().to_string())?;
    let Replay { template, about, roles, agent: seat, has_second_belief, setting, turns_per_second, packed } =
        replay;
    let (title, mut facts, names) = match about {
        None => (file.file_name().unwrap_or_default().to_string_lossy().into(), Vec::new(), roles.clone()),
        Some(About { agent, shooter, variant, seed, battle, round, pick, .. }) => {
            let mut facts = vec![
                format!("the {pick} round"),
                format!("battle {}, round {}", battle.saturating_add(1), round.saturating_add(1)),
            ];
            facts.extend([format!("seed {seed}")].into_iter().chain((variant != PLAIN).then_some(variant)));
            let names = (0..roles.len()).map(|player| if player == seat { &agent } else { &shooter }.clone());
            (format!("{agent} against {shooter}"), facts, names.collect())
        }
    };
    facts.push(setting);
    let packed = minijinja::Value::from_safe_string(packed);
    super::render(
        template,
        context! { title, facts, names, roles, has_second_belief, turns_per_second, packed, report },
    )
}

impl Replay {
    fn parse(text: &str) -> anyhow::Result<Self> {
        const FOREIGN: &str = "neither a recording nor a trace; allowed: a file that `eval --record` saved, \
                               or a real engine's trace";
        match text.parse() {
            Err(RoundError::Foreign) => match text.parse() {
                Err(TraceError::Foreign) => bail!(FOREIGN),
                // Such as a result, which has `format` and `engine` too.
                Err(error @ TraceError::Line { line: 1, .. }) => Err(error).context(FOREIGN),
                trace => Self::duel(&trace?),
            },
            round => Self::arena(&round?),
        }
    }

    fn duel(trace: &Trace) -> anyhow::Result<Self> {
        let (about, setup) = (About::of(trace.notes()), trace.setup());
        let game = trace.notes().get(GAME).and_then(|game| game.as_str());
        let has_dodger = about.is_some() && game != Some(Versus::NAME);
        let roles = if has_dodger { ["dodger", "shooter"] } else { ["robot 1", "robot 2"] };
        let stage = context! { field => setup.field, rules => setup.rules, has_dodger };
        let second_beliefs = trace.second_beliefs();
        let has_second_belief = second_beliefs.iter().any(Option::is_some);
        Ok(Self {
            template: "duel.html",
            about,
            roles: roles.map(String::from).into(),
            agent: (game == Some(GunGame::NAME)).into(),
            has_second_belief,
            setting: format!("{} rules", setup.rules),
            turns_per_second: Duel::TURNS_PER_SECOND,
            packed: pack(&(
                stage,
                trace.frames(),
                if has_second_belief { second_beliefs } else { Vec::new() },
            ))?,
        })
    }

    fn arena(Log { header, entries, .. }: &Log) -> anyhow::Result<Self> {
        let Header { map, tile, radius, health, .. } = header;
        let hunters = (1..entries[0].frame.bodies.len()).map(|hunter| format!("hunter {hunter}"));
        Ok(Self {
            template: "arena.html",
            about: About::of(&header.notes),
            roles: ["dodger".into()].into_iter().chain(hunters).collect(),
            agent: 0,
            has_second_belief: false,
            setting: Arena::NAME.into(),
            turns_per_second: Arena::TURNS_PER_SECOND,
            packed: pack(&(context! { ahead => Plan::AHEAD, map, tile, radius, health }, entries))?,
        })
    }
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
