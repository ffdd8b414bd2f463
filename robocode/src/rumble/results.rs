//! What a rumble stores: the counts of every battle. All figures are made from these.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::ensure;
use serde::{Deserialize, Serialize};

/// The `game` of a rumble's result.
pub const GAME: &str = "rumble";
const FORMAT: u64 = 1;

/// The result of one rumble, or of several that have been merged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    format: u64,
    game: String,
    /// Its name and version.
    pub engine: String,
    /// Of each battle.
    pub rounds: u32,
    /// What each agent is, by its name.
    pub identities: BTreeMap<String, String>,
    /// The opponents that count for nobody.
    pub unplayable: Vec<Unplayable>,
    /// The battles against the others.
    pub battles: Vec<Battle>,
}

/// An opponent that cannot load, crashes or hangs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unplayable {
    /// Its name.
    pub robot: String,
    /// What went wrong.
    pub reason: String,
}

/// One battle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Battle {
    /// The agent's name.
    pub agent: String,
    /// The opponent's.
    pub opponent: String,
    /// The rumble's.
    pub seed: u64,
    /// Its number, from 0.
    pub battle: u32,
    /// What the engine counted.
    #[serde(flatten)]
    pub counts: Counts,
}

/// The sums over a battle's rounds. A pair is the agent's, and then the opponent's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// The time that a Java robot had for a turn.
    pub turn_millis: f64,
    /// Until each round was decided.
    pub turns: u64,
    /// The engine's.
    pub points: [f64; 2],
    /// The rounds that each won. If both die at once, both have.
    pub wins: [u32; 2],
    /// That which each one's bullets did.
    pub damage: [f64; 2],
    /// The turns for which each was too slow.
    pub skipped_turns: [u64; 2],
    /// The rounds in which the agent threw an exception, and so lost its energy.
    pub crashes: u32,
}

impl Results {
    pub(super) fn new(engine: String, rounds: u32) -> Self {
        let (identities, unplayable, battles) = Default::default();
        Self { format: FORMAT, game: GAME.into(), engine, rounds, identities, unplayable, battles }
    }

    /// The result in a JSON document, or `None` if that is no rumble's.
    pub fn from_json(text: &str) -> Option<anyhow::Result<Self>> {
        #[derive(Deserialize)]
        struct Head {
            format: u64,
            game: String,
        }
        let Head { format, .. } = serde_json::from_str(text).ok().filter(|head: &Head| head.game == GAME)?;
        let read = || {
            ensure!(
                format <= FORMAT,
                "its format is {format}, and this version reads up to {FORMAT}; upgrade Sidestep"
            );
            let results: Self = serde_json::from_str(text)?;
            let is_sound = |Battle { counts, .. }: &Battle| {
                counts.points.iter().chain(&counts.damage).all(|count| (0.0..1e12).contains(count))
                    && counts.wins.iter().all(|&wins| wins <= results.rounds)
            };
            ensure!(results.rounds > 0 && results.battles.iter().all(is_sound), "its counts are damaged");
            Ok(results)
        };
        Some(read())
    }

    /// Takes in the battles of `other` that are not here yet.
    pub fn merge(&mut self, other: Self) -> anyhow::Result<()> {
        ensure!(
            self.engine == other.engine,
            "one was played in {}, and another in {}",
            self.engine,
            other.engine
        );
        ensure!(
            self.rounds == other.rounds,
            "one has {} rounds a battle, and another {}",
            self.rounds,
            other.rounds
        );
        for (agent, identity) in other.identities {
            let known = self.identities.entry(agent.clone()).or_insert_with(|| identity.clone());
            ensure!(*known == identity, "two different agents are named `{agent}`; rename one with LABEL=");
        }
        let mut unplayable = BTreeSet::new();
        self.unplayable.extend(other.unplayable);
        self.unplayable.retain(|listed| unplayable.insert(listed.robot.clone()));

        let mut seen = BTreeSet::new();
        self.battles.extend(other.battles);
        self.battles.retain(|Battle { agent, opponent, seed, battle, .. }| {
            !unplayable.contains(opponent) && seen.insert((agent.clone(), opponent.clone(), *seed, *battle))
        });
        Ok(())
    }
}

impl Counts {
    /// The agent's share of the points, in percent.
    pub fn score(&self) -> f64 {
        let [own, other] = self.points;
        if own + other > 0.0 { 100.0 * own / (own + other) } else { 50.0 }
    }
}
