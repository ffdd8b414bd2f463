//! One running Robocode, and the link to it.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout};

use anyhow::{Context, bail};
use sidestep_core::duel::{Command, Setup};

use crate::messages::{Message, Repository};
use crate::site::{Errand, Jvm, PUPPETS, Site};

pub struct Engine<'a> {
    jvm: Jvm<'a>,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    line: String,
    repository: Repository,
}

/// Who presides over a battle.
pub enum Official {
    /// Reports every turn, and lifts the clock.
    Referee { dodger_may_fire: bool },
    /// Reports every round, and leaves Java robots on the clock.
    Umpire { agent_is_puppet: bool, turn_nanos: u64 },
}

/// The engine has refused its robots, or died. Unlike any other error, that may be the doing of one robot.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Breakdown(pub String);

impl<'a> Engine<'a> {
    /// Starts one, and waits until it has found its robots.
    pub fn start(site: &'a Site, errand: Errand<'_>) -> anyhow::Result<Self> {
        let (jvm, input, output) = site.launch(errand)?;
        let (output, line, repository) = (BufReader::new(output), String::new(), Repository::default());
        let mut engine = Self { jvm, input, output, line, repository };
        match engine.hear().context("Robocode did not start")? {
            Message::Ready(repository) => Ok(Self { repository, ..engine }),
            Message::Refused(reason) => bail!(Breakdown(reason)),
            _ => bail!("Robocode began a battle unasked"),
        }
    }

    pub fn version(&self) -> &str {
        &self.repository.version
    }

    /// The time that a robot has for a turn.
    pub fn turn_nanos(&self) -> u64 {
        self.repository.turn_nanos
    }

    /// Each robot's class and any version, by its number.
    pub fn robots(&self) -> &[String] {
        &self.repository.robots
    }

    /// The name of the robot of this number, or why it cannot play one on one.
    pub fn single(&self, robot: usize) -> Result<String, String> {
        match self.repository.teams[robot] {
            true => Err("a team cannot play; allowed: one robot to a side".into()),
            false => Ok(self.repository.robots[robot].clone()),
        }
    }

    /// The engine's number for the robot `name`: a class, with or without its version.
    pub fn find(&self, name: &str) -> anyhow::Result<usize> {
        let robots = &self.repository.robots;
        if let Some(index) = robots.iter().position(|robot| robot == name) {
            return Ok(index);
        }
        let fits = |robot: &str| {
            robot.eq_ignore_ascii_case(name)
                || robot.split_once(' ').is_some_and(|(class, _)| class.eq_ignore_ascii_case(name))
        };
        let list = |is_listed: &dyn Fn(&str) -> bool| {
            let listed = robots.iter().filter(|robot| is_listed(robot));
            let mut names: Vec<_> = listed.map(|robot| format!("java:{robot}")).collect();
            names.sort();
            names.join(", ")
        };
        match (0..robots.len()).filter(|&index| fits(&robots[index])).collect::<Vec<_>>()[..] {
            [index] => Ok(index),
            [] => bail!(
                "unknown robot `java:{name}`; --robots names the folder that holds its jar, or the top folder \
                 of its compiled package. It must be compiled for this Java or an earlier one. Allowed now: {}",
                list(&|robot| !PUPPETS.contains(&robot))
            ),
            _ => bail!("`java:{name}` could be any of {}; name one", list(&fits)),
        }
    }

    /// Begins a battle between the `robots` of these numbers.
    pub fn begin(
        &mut self,
        [first, second]: [usize; 2],
        setup: &Setup,
        rounds: u32,
        seed: u64,
        official: Official,
    ) -> anyhow::Result<()> {
        let official = match official {
            Official::Referee { dodger_may_fire } => format!("referee\t{dodger_may_fire}"),
            Official::Umpire { agent_is_puppet, turn_nanos } => {
                format!("umpire\t{agent_is_puppet}\t{turn_nanos}")
            }
        };
        let Setup { field, gun_cooling_rate, .. } = setup;
        self.answer(&[&first, &second, &field.x, &field.y, &rounds, gun_cooling_rate, &seed, &official])
    }

    /// Answers a puppet.
    pub fn command(&mut self, Command { drive, gun_turn, fire, .. }: Command) -> anyhow::Result<()> {
        // Java spells infinity otherwise.
        let [speed, turn, gun_turn, fire] =
            [drive.speed, drive.turn, gun_turn, fire].map(|value| value.clamp(-1e3, 1e3));
        self.answer(&[&speed, &turn, &gun_turn, &fire])
    }

    /// Waits for the next message.
    pub fn hear(&mut self) -> anyhow::Result<Message> {
        self.line.clear();
        if self.output.read_line(&mut self.line)? == 0 {
            return Err(self.gone());
        }
        serde_json::from_str(&self.line)
            .with_context(|| Breakdown(format!("the bridge said {:.200?}", self.line)))
    }

    /// Answers the last message.
    pub fn answer(&mut self, words: &[&dyn Display]) -> anyhow::Result<()> {
        let line = words.iter().map(ToString::to_string).collect::<Vec<_>>().join("\t") + "\n";
        self.input.write_all(line.as_bytes()).map_err(|_| self.gone())
    }

    fn gone(&self) -> anyhow::Error {
        let reason = match self.jvm.last_words() {
            words if words.is_empty() => "the JVM exited".into(),
            words => format!("the JVM exited, and last said:\n{words}"),
        };
        Breakdown(reason).into()
    }
}
