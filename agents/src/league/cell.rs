//! The counts of one agent against one shooter.

use serde::{Deserialize, Serialize};
use sidestep_core::config::{Config, Settings};
use sidestep_core::{Game, Tally};

use super::Fixture;

/// The keys that say how an agent sees and acts. Agents on one leaderboard may differ in them.
pub(super) const AGENT_KEYS: [&str; 4] = ["observation", "action", "gunsight", "frame_skip"];

/// One run of one agent against one shooter, or some of its battles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// The agent's name.
    pub agent: String,
    /// The shooter's.
    pub shooter: String,
    /// The variant's.
    pub variant: String,
    /// Which of the runs that share the agent's name, from 0.
    pub run: u32,
    /// The league's seed.
    pub seed: u64,
    /// The `observation`, `action`, `frame_skip` and `run` that it played under.
    pub settings: Settings,
    /// The battles, in order.
    pub battles: Vec<Battle>,
    /// The same shots and hits, by round.
    pub by_round: ByRound,
}

/// The counts of one battle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Battle {
    /// Its number, from 0. With the seed, it fixes every start.
    pub battle: u32,
    /// The sums over its rounds.
    #[serde(flatten)]
    pub tally: Tally,
    /// Whether its damage may include overkill: earlier releases counted a killing blow in full.
    #[serde(skip)]
    pub(super) has_overkill: bool,
}

impl Battle {
    /// Whether `other` is this battle played the same way, however each counted its killing blows.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        let damage = if self.tally.deaths > 0 { self.tally.damage } else { other.tally.damage };
        self.tally == Tally { damage, ..other.tally }
    }
}

/// The shots and hits of each round, summed over battles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ByRound {
    /// Shots in the first round, the second, and so on.
    pub shots: Vec<u64>,
    /// Hits.
    pub hits: Vec<u64>,
}

impl Cell {
    /// A cell in which nothing has been played yet.
    pub fn new<G: Game>(agent: &str, fixture: &Fixture<G>) -> Self {
        let mut settings = Settings::default();
        // Merged results may differ in `run`, without which no battle could be played again.
        let is_own = |key: &str| AGENT_KEYS.contains(&key) || key == "run";
        for (key, value) in fixture.config.settings().iter().filter(|(key, _)| is_own(key)) {
            settings.set(key, value.clone());
        }
        Self {
            agent: agent.into(),
            shooter: fixture.shooter.clone(),
            variant: fixture.variant.clone(),
            run: 0,
            seed: fixture.seed,
            settings,
            battles: Vec::new(),
            by_round: ByRound::default(),
        }
    }

    /// Counts one round of one battle, both numbered from 0.
    pub fn count(&mut self, battle: u32, round: u32, tally: Tally) {
        match self.find(battle) {
            Ok(index) => self.battles[index].tally += tally,
            Err(index) => self.battles.insert(index, Battle { battle, tally, has_overkill: false }),
        }
        self.by_round.count(round as usize, tally.shots, tally.hits);
    }

    /// The counts of the battle of this number, if it is here.
    pub fn tally_of(&self, battle: u32) -> Option<Tally> {
        self.battle(battle).map(|battle| battle.tally)
    }

    pub(super) fn battle(&self, number: u32) -> Option<&Battle> {
        self.find(number).ok().map(|index| &self.battles[index])
    }

    fn find(&self, battle: u32) -> Result<usize, usize> {
        self.battles.binary_search_by_key(&battle, |known| known.battle)
    }

    /// Takes in the battles of `other` that are not here yet. Where both have a battle, the lesser damage is
    /// kept, since that is the one without overkill.
    pub(super) fn join(&mut self, mut other: Self) {
        for theirs in &mut other.battles {
            if let Ok(index) = self.find(theirs.battle) {
                theirs.tally.damage = theirs.tally.damage.min(self.battles[index].tally.damage);
                theirs.has_overkill &= self.battles[index].has_overkill;
                self.battles[index] = *theirs;
            }
        }
        let new: Vec<_> = other.battles.iter().filter(|battle| self.find(battle.battle).is_err()).collect();
        if other.battles.len() - new.len() == self.battles.len() {
            *self = other;
        } else if !new.is_empty() {
            // Sums over battles cannot be taken apart, so those of an overlap are left out.
            if new.len() == other.battles.len() {
                self.by_round.add(&other.by_round);
            }
            self.battles.extend(new);
            self.battles.sort_by_key(|battle| battle.battle);
        }
    }
}

impl ByRound {
    /// Later rounds of a battle are left out, which bounds the size of a result.
    const MOST: usize = 1000;

    fn count(&mut self, round: usize, shots: u64, hits: u64) {
        if round < Self::MOST {
            for (counts, more) in [(&mut self.shots, shots), (&mut self.hits, hits)] {
                counts.resize(counts.len().max(round + 1), 0);
                counts[round] = counts[round].saturating_add(more);
            }
        }
    }

    /// Adds the counts of `other`.
    pub fn add(&mut self, other: &Self) {
        for (round, (&shots, &hits)) in other.shots.iter().zip(&other.hits).enumerate() {
            self.count(round, shots, hits);
        }
    }
}
