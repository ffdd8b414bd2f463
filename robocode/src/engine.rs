//! One running Robocode, and the link to it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout};

use anyhow::{Context, bail};
use rayon::prelude::*;
use sidestep_core::duel::{Command, Setup};

use crate::java::JavaRobot;
use crate::messages::{About, Message};
use crate::workspace::{Jvm, Task, Workspace};

pub struct Engine<'a> {
    jvm: Jvm<'a>,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    line: String,
    pub about: About,
}

/// Who presides over a battle.
pub enum Official {
    /// Reports every turn, and lifts the clock.
    Referee,
    /// Reports every round, and leaves Java robots on the clock.
    Umpire { turn_nanos: u64, is_recorded: bool },
}

/// Why a Java robot cannot play, by its own fault.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Fault(pub String);

/// The engine has died or given up. No robot is known to be the cause, which may be the machine's.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Breakdown(String);

impl<'a> Engine<'a> {
    /// Starts one, and waits until it has loaded its robots.
    pub fn start(workspace: &'a Workspace, task: Task<'_>) -> anyhow::Result<Self> {
        let (jvm, input, output) = workspace.launch(task)?;
        let (output, line, about) = (BufReader::new(output), String::new(), About::default());
        let mut engine = Self { jvm, input, output, line, about };
        match engine.receive().context("Robocode did not start")? {
            Message::Ready(about) => Ok(Self { about, ..engine }),
            Message::Unplayable(reason) => bail!(Fault(reason)),
            Message::Refused(reason) => bail!(reason),
            _ => bail!("Robocode began a battle unasked"),
        }
    }

    /// Fails unless each of the named `robots` loads by itself. So it fails before any battle, and no enemy is blamed.
    pub fn check<'r>(
        workspace: &Workspace,
        robots: impl Iterator<Item = (&'r String, Option<&'r JavaRobot>)>,
    ) -> anyhow::Result<()> {
        let distinct: BTreeMap<_, _> =
            robots.filter_map(|(name, robot)| Some((robot?.identity(), (name, robot)))).collect();
        distinct.into_par_iter().try_for_each(|(_, (name, robot))| {
            let engine = Engine::start(workspace, Task::Play([robot, None]));
            engine.map(drop).with_context(|| format!("`{name}` cannot play"))
        })
    }

    /// Begins a battle, in which the robot in the first seat `may_fire` or not.
    pub fn begin(
        &mut self,
        setup: &Setup,
        rounds: u32,
        seed: u64,
        may_fire: bool,
        official: Official,
    ) -> anyhow::Result<()> {
        let official = match official {
            Official::Referee => "referee".into(),
            Official::Umpire { turn_nanos, is_recorded } => format!("umpire\t{turn_nanos}\t{is_recorded}"),
        };
        let Setup { field, gun_cooling_rate, .. } = setup;
        self.answer(&[&field.x, &field.y, &rounds, gun_cooling_rate, &seed, &may_fire, &official])
    }

    /// Answers a puppet.
    pub fn command(&mut self, Command { drive, gun_turn, fire, .. }: Command) -> anyhow::Result<()> {
        // Java writes infinity differently.
        let [speed, turn, gun_turn, fire] =
            [drive.speed, drive.turn, gun_turn, fire].map(|value| value.clamp(-1e3, 1e3));
        self.answer(&[&speed, &turn, &gun_turn, &fire])
    }

    /// Waits for the next message.
    pub fn receive(&mut self) -> anyhow::Result<Message> {
        self.line.clear();
        if self.output.read_line(&mut self.line)? == 0 {
            return Err(self.breakdown("the JVM exited"));
        }
        serde_json::from_str(&self.line)
            .map_err(|error| self.breakdown(&format!("the bridge said {:.200?} ({error})", self.line)))
    }

    /// Answers the last message.
    pub fn answer(&mut self, words: &[&dyn Display]) -> anyhow::Result<()> {
        let line = words.iter().map(ToString::to_string).collect::<Vec<_>>().join("\t") + "\n";
        self.input.write_all(line.as_bytes()).map_err(|_| self.breakdown("the JVM exited"))
    }

    /// A [`Breakdown`] that says `what` happened, with the JVM's last words.
    pub fn breakdown(&self, what: &str) -> anyhow::Error {
        let reason = match self.jvm.last_words() {
            words if words.is_empty() => what.into(),
            words => format!("{what}, and last said:\n{words}"),
        };
        Breakdown(reason).into()
    }
}
