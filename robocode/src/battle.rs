//! One battle: answers the puppets, and scores the snapshots.

use std::collections::BTreeSet;
use std::time::Instant;

use anyhow::{Context, bail};
use sidestep_agents::league::{CellLog, Cost, Fixture, Round};
use sidestep_core::duel::{DODGER, Duel, SHOOTER};
use sidestep_core::random::{Key, Purpose, spread_seed};

use crate::agent::{Dodger, Driver};
use crate::engine::{Engine, Official};
use crate::film::Camera;
use crate::java::JavaRobot;
use crate::messages::{Message, Snapshot};
use crate::score::Score;
use crate::seats::Seats;

/// One agent in one fixture.
pub struct Pairing<'a> {
    pub agent: &'a Dodger,
    /// Which of the agents of its name it is.
    pub run: u32,
    pub fixture: Fixture<Duel>,
    /// The Java robot that shoots, in place of the fixture's gun.
    pub java_shooter: Option<&'a JavaRobot>,
    pub is_recorded: bool,
}

/// What a battle came to.
pub struct Played {
    pub log: CellLog,
    pub cost: Cost,
    pub warnings: BTreeSet<String>,
}

impl Pairing<'_> {
    /// The Java robot in each seat.
    pub fn robots(&self) -> [Option<&JavaRobot>; 2] {
        [self.agent.java(), self.java_shooter]
    }

    /// Whether the calling program plays either side.
    pub fn is_outside(&self) -> bool {
        let has_outside_gun = self.fixture.config.gun_in(Key::default()).is_outside();
        matches!(self.agent.driver, Driver::Outside) || (has_outside_gun && self.java_shooter.is_none())
    }

    pub fn play(&self, engine: &mut Engine<'_>, battle: u32, progress: &dyn Fn()) -> anyhow::Result<Played> {
        let [agent, shooter] = [DODGER, SHOOTER].map(|seat| self.name(seat));
        self.run(engine, battle, progress).with_context(|| format!("in {agent} against {shooter}"))
    }

    fn run(&self, engine: &mut Engine<'_>, battle: u32, progress: &dyn Fn()) -> anyhow::Result<Played> {
        let config = &self.fixture.config;
        let key = self.fixture.key_of(battle);
        let setup = config.setup_in(key);
        let engine_seed = spread_seed(Purpose::Start, key.seed, key.run);
        engine.begin(
            &setup,
            config.schedule.rounds,
            engine_seed,
            self.agent.may_fire(),
            Official::Referee,
        )?;

        let mut seats = Seats::new(self.agent, config, key);
        let mut log = CellLog::new(&self.agent.name, &self.fixture);
        log.cell.run = self.run;
        let mut played = Played { log, cost: Cost::default(), warnings: BTreeSet::new() };
        let mut camera = self.is_recorded.then(|| Camera::new(&engine.about.version, setup));
        let (mut score, mut rounds) = (Score::default(), 0);
        loop {
            match engine.receive()? {
                Message::Percept(told) => {
                    let (seat, start) = (told.seat, Instant::now());
                    let percept = told.into_percept(setup);
                    let command = seats.decide(seat, &percept)?;
                    if seat == DODGER {
                        played.cost += Cost { time: start.elapsed(), decisions: 1 };
                        if let Some(camera) = &mut camera {
                            camera.believe(percept.turn, seats.belief(&percept));
                        }
                    }
                    engine.command(command)?;
                }
                Message::Start(start) => {
                    engine.answer(&[&"go"])?;
                    if let Some(camera) = &mut camera {
                        camera.see(start);
                    }
                }
                Message::Snapshot(turn) => {
                    self.check(&turn, &mut played.warnings)?;
                    let energy = turn.robots[SHOOTER].energy;
                    let is_java = self.java_shooter.is_some();
                    let can_fire = if is_java { energy > 0.0 } else { seats.can_fire(energy) };
                    let ended = score.count(&turn, can_fire, config.schedule.max_turns);
                    engine.answer(&[&if ended.is_some() { "stop" } else { "go" }])?;
                    let place = (battle, turn.round);
                    if let Some(camera) = &mut camera {
                        camera.see(turn);
                    }
                    if let Some(tally) = ended {
                        played.log.count(Round {
                            place,
                            tally,
                            film: camera.as_mut().map(Camera::end_round),
                        });
                        seats.end_round();
                        rounds += 1;
                        progress();
                    }
                }
                Message::Hung { seat, seconds } => {
                    bail!("{} hangs: it gave no command for {seconds} seconds", self.name(seat))
                }
                Message::Refused(reason) => bail!(reason),
                Message::Ready(_) if rounds == config.schedule.rounds => return Ok(played),
                _ => return Err(engine.breakdown(&format!("the engine gave up after {rounds} rounds"))),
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
        format!("`{}`", if seat == DODGER { &self.agent.name } else { &self.fixture.shooter })
    }
}
