//! A session in which a client's policy plays a league.
//!
//! Every battle against every shooter is a row of one batch, so the policy is asked once a step.

use std::time::Instant;

use ndarray::{Axis, s};
use rayon::prelude::*;
use sidestep_agents::league::{DEFAULT_BATTLES, League, MAX_BATTLES, Match, Timing};
use sidestep_agents::{GameName, Registry, for_game};
use sidestep_core::config::{Any, Config, Rule, Settings};
use sidestep_core::{ActionSpace, Actions, Game, Outcome};

use crate::limits::Lease;
use crate::protocol::{Array, Op, Refusal, Reply, Request};
use crate::session::{Opened, Opening, Service};
use crate::spaces::{CONFIG, describe, observations};

/// Room for what is noted of a round that is being recorded.
const NOTES: usize = 1 << 20;

sidestep_core::config! {
    /// The keys of `league`.
    struct Entry {
        /// The game.
        game: GameName = GameName::default(), in Any;
        /// The game's config. Each of its shooters is met.
        config: Settings = Settings::default(), in CONFIG;
        /// The policy's name on the leaderboard.
        name: String = "policy".into(), in Rule(
            "a text of 1 to 1000 bytes",
            |name: &String| (1..=1000).contains(&name.trim().len()),
        );
        /// The battles against each shooter.
        battles: u32 = DEFAULT_BATTLES, in 1..=MAX_BATTLES;
        /// Fixes every start and every random draw.
        seed: u64 = 0, in 0..=u64::MAX;
        /// Whether the first, last and worst round of each cell are recorded.
        record: bool = false, in Any;
        /// The most threads to work on.
        threads: usize = 1024, in 1..=1024;
    }
}

sidestep_core::config! {
    /// The keys of `result`.
    struct Effort {
        /// The seconds that the policy took to decide, in all.
        seconds: f64 = 0.0, in 0.0..=1e9;
    }
}

/// Reads a `league`.
pub(crate) fn opening(request: &Request) -> Result<Opening, Refusal> {
    let entry: Entry = request.keys(&[])?;
    let shooters = for_game!(entry.game, G => G::SHOOTERS.len());
    let (threads, rows) = (entry.threads, shooters * entry.battles as usize);
    let open = move |lease| for_game!(entry.game, G => Contest::<G>::open(entry, lease));
    Ok(Opening { threads, rows, open: Box::new(open) })
}

struct Contest<G: Registry> {
    entry: Entry,
    league: League<G>,
    /// One for each shooter, in the order of the rows.
    matches: Vec<Match<G>>,
    width: usize,
    space: ActionSpace,
    started: Instant,
    decisions: usize,
    _lease: Lease,
}

impl<G: Registry> Service for Contest<G> {
    fn answer(&mut self, request: &Request) -> Result<Reply, Refusal> {
        match request.op {
            Op::Step => request.with_actions(self.space, self.rows(), |actions| self.step(actions))?,
            Op::Result => self.result(&request.keys(&[])?),
            op => Err(Refusal::invalid(format!("a session that was opened by `league` has no `{op}`"))),
        }
    }
}

impl<G: Registry> Contest<G> {
    fn open(entry: Entry, mut lease: Lease) -> Result<Opened, Refusal> {
        let config = G::Config::from_settings(&entry.config)?;
        let league = League::<G>::new(&entry.config, entry.battles, entry.seed)?;
        let (fixtures, width) = (league.fixtures(), G::fields(&config).len());
        let camera = if entry.record { G::footprint(&config) + NOTES } else { 0 };
        let footprint = G::footprint(&config) + 3 * width * size_of::<f32>() + camera;
        lease.reserve(fixtures.len() * entry.battles as usize, footprint)?;

        let shooters: Vec<_> = fixtures.iter().map(|fixture| fixture.shooter.clone()).collect();
        let matches = fixtures.iter().map(|fixture| Match::new(&entry.name, fixture, 0..entry.battles));
        let contest = Self {
            matches: matches.map(|game| if entry.record { game.recorded() } else { game }).collect(),
            entry,
            league,
            width,
            space: G::action_space(&config),
            started: Instant::now(),
            decisions: 0,
            _lease: lease,
        };
        let reply =
            contest.present(describe::<G>(&config).and("envs", contest.rows()).and("shooters", shooters));
        Ok((Box::new(contest), reply))
    }

    fn rows(&self) -> usize {
        self.matches.len() * self.entry.battles as usize
    }

    fn playing(&self) -> usize {
        self.matches.iter().map(Match::playing).sum()
    }

    fn step(&mut self, actions: Actions<'_>) -> Result<Reply, Refusal> {
        // All at once, so that a bad action of the last match stops the first from moving.
        actions.check(self.space, self.rows()).map_err(Refusal::invalid)?;
        self.decisions += self.playing();
        let battles = self.entry.battles as usize;
        self.matches.par_iter_mut().enumerate().try_for_each(|(index, game)| {
            let rows = index * battles..(index + 1) * battles;
            let own = match actions {
                Actions::Discrete(choices) => Actions::Discrete(choices.slice_move(s![rows])),
                Actions::Continuous(axes) => Actions::Continuous(axes.slice_move(s![rows, ..])),
            };
            game.step(own).map(drop).map_err(Refusal::internal)
        })?;
        Ok(self.present(Reply::default()))
    }

    /// `reply`, with all that the policy is shown before its next decision.
    fn present(&self, reply: Reply) -> Reply {
        let outcomes: Vec<Outcome> = self.matches.iter().flat_map(Match::outcomes).copied().collect();
        let observations = observations(self.rows(), self.width, |mut out| {
            let shares = out.axis_chunks_iter_mut(Axis(0), self.entry.battles as usize);
            self.matches.iter().zip(shares).for_each(|(game, out)| game.observe(out));
        });
        reply.and("playing", self.playing()).with([
            observations,
            Array::flags("round_starts", outcomes.iter().map(|outcome| outcome.round_started)),
            Array::flags("battle_starts", outcomes.iter().map(|outcome| outcome.battle_started)),
        ])
    }

    fn result(&self, effort: &Effort) -> Result<Reply, Refusal> {
        if let playing @ 1.. = self.playing() {
            return Err(Refusal::invalid(format!(
                "{playing} battles are not over; `step` until `playing` is 0"
            )));
        }
        let mut timing = Timing { seconds: self.started.elapsed().as_secs_f64(), ..Timing::default() };
        if effort.seconds > 0.0 {
            let microseconds = 1e6 * effort.seconds / self.decisions as f64;
            timing.microseconds_per_decision.insert(self.entry.name.clone(), microseconds);
        }
        let cells = self.matches.iter().map(|game| game.cell().clone());
        let recordings = self.matches.iter().flat_map(Match::recordings);
        let files = recordings.map(|recording| Array::blob(&recording.name, recording.bytes));
        Ok(Reply::default().and("result", self.league.leaderboard(cells, timing)).with(files))
    }
}
