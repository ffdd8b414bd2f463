//! What a rumble stores: the counts of every battle. All figures are made from these.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sidestep_agents::league::{LeagueError, Namesakes, check_format, stored_identity};

use super::Challenge;

/// The `game` of a rumble's result.
const GAME: &str = "rumble";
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
    /// The key of that name: a Java robot's time for a turn, or 0 for the engine's own measure. Earlier
    /// releases did not store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn_millis: Option<f64>,
    /// What scores the battles, unless they are the ladder's game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub challenge: Option<Challenge>,
    /// What each agent is, by its name.
    pub identities: BTreeMap<String, String>,
    /// The same for the opponents. Earlier releases did not store these.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub opponent_identities: BTreeMap<String, String>,
    /// The opponents that have played no battle.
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
    /// The part of each one's points that it got for outliving the other. Earlier releases did not store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub survival_points: Option<[f64; 2]>,
    /// That which each one's bullets did.
    pub damage: [f64; 2],
    /// The turns for which each was too slow.
    pub skipped_turns: [u64; 2],
    /// The rounds in which the agent threw an exception, and so lost its energy.
    pub crashes: u32,
    /// The same for the opponent. In earlier releases, that made it unplayable.
    #[serde(default)]
    pub opponent_crashes: u32,
}

impl Results {
    pub(super) fn new(engine: String, rounds: u32, turn_millis: f64) -> Self {
        let (identities, opponent_identities, unplayable, battles) = Default::default();
        let (format, game, turn_millis) = (FORMAT, GAME.into(), Some(turn_millis));
        Self {
            format,
            game,
            engine,
            rounds,
            turn_millis,
            challenge: None,
            identities,
            opponent_identities,
            unplayable,
            battles,
        }
    }

    /// The result in a JSON document, or `None` if that is no rumble's.
    pub fn from_json(text: &str) -> Option<anyhow::Result<Self>> {
        #[derive(Deserialize)]
        struct Head {
            format: Value,
            game: String,
        }
        let Head { format, .. } = serde_json::from_str(text).ok().filter(|head: &Head| head.game == GAME)?;
        let read = || {
            check_format(&format, FORMAT, LeagueError::NotAResult("it has no `format` number".into()))?;
            let results: Self = serde_json::from_str(text)?;
            let is_sound = |Battle { counts, .. }: &Battle| {
                let sums = [counts.points, counts.damage, counts.survival_points.unwrap_or_default()];
                sums.as_flattened().iter().all(|count| (0.0..1e12).contains(count))
                    && counts.wins.iter().all(|&wins| wins <= results.rounds)
            };
            ensure!(results.rounds > 0 && results.battles.iter().all(is_sound), "its counts are damaged");
            ensure!(results.fits_challenge(), "its battles are not those of its challenge");
            Ok(results)
        };
        Some(read())
    }

    /// One result of all that are `named`, as by their files. An error names those at fault.
    ///
    /// Robots of one name that differ in identity get a name each. A battle that is given twice counts once,
    /// and one that was played twice counts twice, since the real engine does not repeat it.
    pub fn merge(named: Vec<(String, Self)>) -> anyhow::Result<Self> {
        let clocked = named.iter().find(|(_, results)| results.clock().is_some());
        let (first_name, first) = clocked.or(named.first()).context("there is no result to merge")?;
        let [mut agents, mut opponents]: [Namesakes; 2] = Default::default();
        for (name, results) in &named {
            first.check_alike(results).with_context(|| format!("cannot merge {first_name} and {name}"))?;
            results
                .identities
                .iter()
                .for_each(|(name, identity)| agents.add(name, &stored_identity(identity)));
            results
                .opponent_identities
                .iter()
                .for_each(|(name, identity)| opponents.add(name, &stored_identity(identity)));
        }
        let turn_millis = named.iter().find_map(|(_, results)| results.turn_millis);
        let challenge = first.challenge.clone();
        let mut merged =
            Self { turn_millis, challenge, ..Self::new(first.engine.clone(), first.rounds, 0.0) };
        for (_, results) in named {
            merged.take_in(results, &agents, &opponents);
        }
        ensure!(
            merged.fits_challenge(),
            "cannot merge these challenges: they have different jars for one reference robot"
        );

        let mut seen: HashMap<_, Vec<Counts>> = HashMap::new();
        merged.battles.retain(|Battle { agent, opponent, seed, battle, counts }| {
            let earlier = seen.entry((agent.clone(), opponent.clone(), *seed, *battle)).or_default();
            let is_new = !earlier.contains(counts);
            earlier.push(*counts);
            is_new
        });
        // An opponent that has played in any rumble can play.
        let mut settled: HashSet<_> = merged.battles.iter().map(|battle| battle.opponent.clone()).collect();
        merged.unplayable.retain(|listed| settled.insert(listed.robot.clone()));
        Ok(merged)
    }

    /// Fails if there is no battle, and says why.
    pub fn ensure_played(&self) -> anyhow::Result<()> {
        let causes =
            self.unplayable.iter().map(|Unplayable { robot, reason }| format!("\n`{robot}`: {reason}"));
        let causes: String =
            if self.unplayable.is_empty() { " no robot meets itself".into() } else { causes.collect() };
        ensure!(!self.battles.is_empty(), "no battle could be played:{causes}");
        Ok(())
    }

    /// Adds all of `other`, under the names that tell its robots from their namesakes.
    fn take_in(&mut self, other: Self, agents: &Namesakes, opponents: &Namesakes) {
        let rename = |namesakes: &Namesakes, identities: &BTreeMap<String, String>, name: &str| {
            identities
                .get(name)
                .map_or(name.into(), |identity| namesakes.name(name, &stored_identity(identity)))
        };
        let agent = |name: &str| rename(agents, &other.identities, name);
        let opponent = |name: &str| rename(opponents, &other.opponent_identities, name);
        self.identities
            .extend(other.identities.iter().map(|(name, identity)| (agent(name), identity.clone())));
        for (name, identity) in &other.opponent_identities {
            self.opponent_identities.insert(opponent(name), identity.clone());
        }
        for one in other.unplayable {
            self.unplayable.push(Unplayable { robot: opponent(&one.robot), ..one });
        }
        for one in other.battles {
            self.battles.push(Battle { agent: agent(&one.agent), opponent: opponent(&one.opponent), ..one });
        }
    }

    /// Whether any challenge can score every battle.
    fn fits_challenge(&self) -> bool {
        self.challenge.as_ref().is_none_or(|challenge| {
            let robots: HashSet<_> = challenge.robots().collect();
            self.battles
                .iter()
                .all(|one| robots.contains(&one.opponent) && one.counts.survival_points.is_some())
        })
    }

    fn check_alike(&self, other: &Self) -> anyhow::Result<()> {
        match (&self.challenge, &other.challenge) {
            (Some(ours), Some(theirs)) => ours.check_alike(theirs)?,
            (ours, theirs) => ensure!(ours == theirs, "one is a challenge, and another is not"),
        }
        let (ours, theirs) = (&self.engine, &other.engine);
        ensure!(ours == theirs, "one was played in {ours}, and another in {theirs}");
        let (ours, theirs) = (self.rounds, other.rounds);
        ensure!(ours == theirs, "one has {ours} rounds a battle, and another {theirs}");
        if let Some((ours, theirs)) = self.clock().zip(other.clock()) {
            ensure!(
                ours == theirs,
                "their clocks differ: `turn_millis` is {ours} in one and {theirs} in another"
            );
        }
        Ok(())
    }

    /// The key `turn_millis`. Where it was not stored, the battles tell: the engine measures to the
    /// nanosecond, and people set round numbers.
    fn clock(&self) -> Option<f64> {
        let is_round = |millis: f64| (100.0 * millis - (100.0 * millis).round()).abs() < 1e-6;
        let played = self.battles.first().map(|battle| battle.counts.turn_millis);
        self.turn_millis.or(played.map(|millis| if is_round(millis) { millis } else { 0.0 }))
    }
}

impl Counts {
    /// The agent's share of the points, in percent.
    pub fn score(&self) -> f64 {
        let [own, other] = self.points;
        if own + other > 0.0 { 100.0 * own / (own + other) } else { 50.0 }
    }

    /// As in the engine's table of results, which has whole numbers. A challenge is scored from that.
    pub(super) fn rounded(self) -> Self {
        Self { points: self.points.map(f64::round), damage: self.damage.map(f64::round), ..self }
    }
}
