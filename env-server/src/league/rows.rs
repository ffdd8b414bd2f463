//! The battles of a league session as rows, whoever plays them, and their result.

use std::time::Instant;

use rayon::prelude::*;
use sidestep_agents::Registry;
use sidestep_agents::league::{CellLog, Fixture, League, LiveBattle, Round, Timing};
use sidestep_core::config::Settings;
use sidestep_core::{ActionSpace, Env};

use super::Entry;
use crate::limits::Lease;
use crate::protocol::{Array, Op, Refusal, Reply, Request};
use crate::session::ENVS_PER_THREAD;
use crate::spaces::{describe, observations};

/// Room for what is noted of a round that is being recorded.
const NOTES: usize = 1 << 20;

sidestep_core::config! {
    /// The keys of `result`.
    struct Effort {
        /// The seconds that the policy took to decide, in all.
        seconds: f64 = 0.0, in 0.0..=1e9;
    }
}

/// Who dodges in every row.
#[derive(Default)]
pub(super) struct Player {
    pub name: String,
    pub identity: Option<String>,
    /// The keys that it plays under, whatever the config says.
    pub settings: Settings,
    /// The bytes that the server keeps of it for each row.
    pub footprint: usize,
}

/// The battles of a league. Row i is battle i mod n of fixture i div n, where each fixture has n battles.
pub(super) struct Rows<G: Registry> {
    player: Player,
    league: League<G>,
    /// Under the player's settings.
    fixtures: Vec<Fixture<G>>,
    /// One for each fixture.
    logs: Vec<CellLog>,
    battles: Vec<LiveBattle<G>>,
    /// How many actions the client has given to battles that were not over.
    pub decisions: usize,
    width: usize,
    started: Instant,
    _lease: Lease,
}

impl<G: Registry> Rows<G> {
    pub fn new(entry: &Entry, league: League<G>, player: Player, mut lease: Lease) -> Result<Self, Refusal> {
        let fixtures = league.fixtures().iter().map(|fixture| fixture.under(&player.settings));
        let fixtures = fixtures.collect::<Result<Vec<_>, _>>()?;
        let width = G::fields(&fixtures[0].config).len();

        let game = fixtures.iter().map(|fixture| G::footprint(&fixture.config)).max().unwrap_or_default();
        let recording = if entry.record { game + NOTES } else { 0 };
        let frames = 3 * width * size_of::<f32>();
        lease
            .reserve(fixtures.len() * entry.battles as usize, game + recording + frames + player.footprint)?;

        let logs = fixtures.iter().map(|fixture| CellLog::new(&player.name, fixture)).collect();
        let mut battles = Vec::new();
        for fixture in &fixtures {
            battles.extend((0..entry.battles).map(|number| LiveBattle::new(fixture, number, entry.record)));
        }
        let started = Instant::now();
        Ok(Self { player, league, fixtures, logs, battles, decisions: 0, width, started, _lease: lease })
    }

    /// The actions of a client's policy. One batch cannot hold variants that differ in their spaces.
    pub fn common_space(&self) -> Result<ActionSpace, Refusal> {
        let spaces = |fixture: &Fixture<G>| (G::fields(&fixture.config), G::action_space(&fixture.config));
        let first = &self.fixtures[0];
        let common = spaces(first);
        match self.fixtures.iter().find(|fixture| spaces(fixture) != common) {
            None => Ok(common.1),
            Some(other) => Err(Refusal::invalid(format!(
                "the variants `{}` and `{}` differ in their observations or actions, so no one policy \
                 plays both; set `observation` and `action` for all",
                first.variant, other.variant
            ))),
        }
    }

    /// What the reply to `league` says of the session.
    pub fn describe(&self) -> Reply {
        let shooters: Vec<_> = self.fixtures.iter().map(|fixture| &fixture.shooter).collect();
        let variants: Vec<_> = self.fixtures.iter().map(|fixture| &fixture.variant).collect();
        describe::<G>(&self.fixtures[0].config)
            .and("config", self.league.leaderboard([], Timing::default()).config)
            .and("envs", self.count())
            .and("shooters", shooters)
            .and("variants", variants)
    }

    pub fn count(&self) -> usize {
        self.battles.len()
    }

    /// How many battles are not over.
    pub fn playing(&self) -> usize {
        self.battles.iter().filter(|battle| !battle.is_over()).count()
    }

    pub fn env(&self, row: usize) -> &Env<G> {
        self.battles[row].env()
    }

    /// Has `play` move on each battle that is not over, given its row and its config, and counts the rounds that end.
    pub fn advance(&mut self, play: impl Fn(usize, &mut LiveBattle<G>, &G::Config) -> Option<Round> + Sync) {
        let (fixtures, each) = (&self.fixtures, self.battles.len() / self.fixtures.len());
        let rows = self.battles.par_iter_mut().enumerate().with_min_len(ENVS_PER_THREAD);
        let ended: Vec<_> = rows
            .filter(|(_, battle)| !battle.is_over())
            .filter_map(|(row, battle)| Some((row / each, play(row, battle, &fixtures[row / each].config)?)))
            .collect();
        ended.into_iter().for_each(|(fixture, round)| self.logs[fixture].count(round));
    }

    /// All that a policy is shown between two steps.
    pub fn for_policy(&self) -> [Array; 3] {
        let observations = observations(self.count(), self.width, |mut out| {
            let out =
                out.as_slice_mut().expect("observations are in standard layout").par_chunks_mut(self.width);
            let rows = out.zip_eq(&self.battles).with_min_len(ENVS_PER_THREAD);
            rows.for_each(|(out, battle)| battle.env().game().observe(out));
        });
        let envs = || self.battles.iter().map(LiveBattle::env);
        [
            observations,
            Array::flags("round_starts", envs().map(|env| env.turn() == 0)),
            Array::flags("battle_starts", envs().map(|env| env.turn() == 0 && env.key().round == 0)),
        ]
    }

    /// Answers any request but a `step`.
    pub fn answer(&self, request: &Request) -> Result<Reply, Refusal> {
        match request.op {
            Op::Result => self.result(&request.keys(&[])?),
            op => Err(Refusal::invalid(format!("a session that was opened by `league` has no `{op}`"))),
        }
    }

    fn result(&self, effort: &Effort) -> Result<Reply, Refusal> {
        if let playing @ 1.. = self.playing() {
            return Err(Refusal::invalid(format!(
                "{playing} battles are not over; `step` until `playing` is 0"
            )));
        }
        let Player { name, identity, .. } = &self.player;
        let mut timing = Timing { seconds: self.started.elapsed().as_secs_f64(), ..Timing::default() };
        if effort.seconds > 0.0 && self.decisions > 0 {
            let microseconds = 1e6 * effort.seconds / self.decisions as f64;
            timing.microseconds_per_decision.insert(name.clone(), microseconds);
        }
        let mut result = self.league.leaderboard(self.logs.iter().map(|log| log.cell.clone()), timing);
        if let Some(identity) = identity {
            result.identify(name, identity);
        }
        let recordings = self.logs.iter().flat_map(CellLog::recordings);
        let files = recordings.map(|recording| Array::blob(&recording.name, recording.bytes));
        Ok(Reply::default().and("result", result).with(files))
    }
}
