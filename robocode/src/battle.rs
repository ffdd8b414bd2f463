//! One battle: answers the puppets, and scores the snapshots.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use sidestep_agents::Dodger;
use sidestep_agents::league::{Cell, Fixture};
use sidestep_core::duel::shooters::Gunner;
use sidestep_core::duel::{Command, DODGER, Duel, DuelConfig, Percept, SHOOTER, Shooter};
use sidestep_core::random::{Key, Purpose, spread_seed};

use crate::engine::Engine;
use crate::messages::{Message, Snapshot};
use crate::score::Score;
use crate::site::PUPPETS;
use crate::{Agent, java_class};

/// One agent in one fixture.
pub struct Pairing<'a> {
    pub agent: &'a Agent,
    pub fixture: Fixture<Duel>,
}

/// What a battle came to.
pub struct Played {
    pub cell: Cell,
    pub decisions: u64,
    pub deciding: Duration,
    pub warnings: BTreeSet<String>,
}

/// Those who answer for the puppets.
struct Players<'a> {
    config: &'a DuelConfig,
    key: Key,
    dodger: Option<Box<dyn Dodger<Duel> + 'a>>,
    dodger_gun: Gunner,
    shooter: Shooter,
    /// The turn that each seat is to be told of next.
    due: [u32; 2],
}

impl Pairing<'_> {
    /// The class of the Java robot in each seat.
    pub fn classes(&self) -> [Option<&str>; 2] {
        [self.agent.class(), java_class(&self.fixture.shooter)]
    }

    pub fn play(&self, engine: &mut Engine<'_>, battle: u32, progress: &dyn Fn()) -> anyhow::Result<Played> {
        let [agent, shooter] = [DODGER, SHOOTER].map(|seat| self.name(seat));
        self.run(engine, battle, progress).with_context(|| format!("in {agent} against {shooter}"))
    }

    fn run(&self, engine: &mut Engine<'_>, battle: u32, progress: &dyn Fn()) -> anyhow::Result<Played> {
        let (config, seed) =
            (&self.fixture.config, spread_seed(Purpose::League, self.fixture.seed, battle.into()));
        let [first, second] =
            [DODGER, SHOOTER].map(|seat| engine.find(self.classes()[seat].unwrap_or(PUPPETS[seat])));
        let ([width, height], engine_seed) = (config.field, spread_seed(Purpose::Start, seed, config.run));
        engine.answer(&[
            &first?,
            &second?,
            &width,
            &height,
            &config.rounds,
            &config.gun_cooling_rate,
            &engine_seed,
        ])?;

        let key = Key { run: config.run, seed, ..Key::default() };
        let mut players = Players {
            config,
            key,
            dodger: self.agent.dodger(config, key),
            dodger_gun: Gunner::default(),
            shooter: Shooter::default(),
            due: [0; 2],
        };
        let cell = Cell::new(&self.agent.name, &self.fixture);
        let mut played = Played { cell, decisions: 0, deciding: Duration::ZERO, warnings: BTreeSet::new() };
        let (mut score, mut rounds) = (Score::default(), 0);
        loop {
            match engine.hear()? {
                Message::Percept(told) => {
                    let (seat, start) = (told.seat, Instant::now());
                    let Command { drive, gun_turn, fire, .. } =
                        players.decide(seat, &told.percept(config.setup()))?;
                    if seat == DODGER {
                        played.deciding += start.elapsed();
                        played.decisions += 1;
                    }
                    // Java spells infinity otherwise.
                    let [speed, turn, gun_turn, fire] =
                        [drive.speed, drive.turn, gun_turn, fire].map(|value| value.clamp(-1e3, 1e3));
                    engine.answer(&[&speed, &turn, &gun_turn, &fire])?;
                }
                Message::Snapshot(turn) => {
                    self.check(&turn, &mut played.warnings)?;
                    let energy = turn.robots[SHOOTER].energy;
                    let is_java = self.classes()[SHOOTER].is_some();
                    let can_fire = if is_java { energy > 0.0 } else { players.shooter.can_fire(energy) };
                    let ended = score.count(&turn, can_fire, config.max_turns);
                    engine.answer(&[&if ended.is_some() { "stop" } else { "go" }])?;
                    if let Some(tally) = ended {
                        played.cell.count(battle, turn.round, tally);
                        (players.due, rounds) = ([0; 2], rounds + 1);
                        progress();
                    }
                }
                Message::Hung { seat, seconds } => {
                    bail!("{} hangs: it gave no command for {seconds} seconds", self.name(seat))
                }
                Message::Refused(reason) => bail!(reason),
                Message::Ready(_) => {
                    ensure!(rounds == config.rounds, "the engine gave up after {rounds} rounds");
                    return Ok(played);
                }
            }
        }
    }

    /// Fails if a robot has crashed. The engine lets one go on that throws in an event handler.
    fn check(&self, turn: &Snapshot, warnings: &mut BTreeSet<String>) -> anyhow::Result<()> {
        for (seat, robot) in turn.robots.iter().enumerate() {
            if robot.crashed {
                let lines = robot
                    .console
                    .lines()
                    .filter(|line| !line.starts_with("====") && !line.starts_with("Round "));
                let console = lines.take(12).collect::<Vec<_>>().join("\n");
                bail!("{} crashed in round {}:\n{console}", self.name(seat), turn.round + 1);
            }
            let notices = robot.console.lines().filter_map(|line| line.strip_prefix("SYSTEM: "));
            let throws = notices.filter(|notice| notice.contains(" occurred on "));
            warnings
                .extend(throws.map(|notice| format!("{} threw and played on: {notice}", self.name(seat))));
        }
        Ok(())
    }

    fn name(&self, seat: usize) -> String {
        let own = if seat == DODGER { &self.agent.name } else { &self.fixture.shooter };
        self.classes()[seat].map_or_else(|| format!("`{own}`"), |class| format!("`java:{class}`"))
    }
}

impl Players<'_> {
    fn decide(&mut self, seat: usize, percept: &Percept) -> anyhow::Result<Command> {
        ensure!(percept.turn == self.due[seat], "the engine skipped turn {}", self.due[seat]);
        self.due[seat] += 1;
        let new_round = (percept.turn == 0).then_some(Key { round: percept.round, ..self.key });

        let Some(dodger) = self.dodger.as_mut().filter(|_| seat == DODGER) else {
            if let Some(key) = new_round {
                self.shooter.start_round(self.config, key);
            }
            return Ok(self.shooter.decide(percept));
        };
        if let Some(key) = new_round {
            dodger.start_round(key.round, key.stream(Purpose::Agent));
            if let Some(gun) = self.config.dodger_gun {
                self.dodger_gun.start_round(gun, self.config, key, Purpose::DodgerGun);
            }
        }
        let drive = dodger.decide(percept);
        Ok(if self.config.dodger_gun.is_some() {
            self.dodger_gun.decide(percept, drive)
        } else {
            drive.into()
        })
    }
}
