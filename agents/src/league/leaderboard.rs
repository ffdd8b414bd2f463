//! The result of a league: its cells, and what they were played under.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;
use std::mem;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sidestep_core::config::{Settings, Spec, canonical};
use sidestep_core::{Game, Measure, Tally};

use super::estimate::{Sample, figure};
use super::identity::{OWN, may_be_renamed};
use super::{ByRound, Cell, Estimate, LeagueError, Side};
use crate::record::About;

/// The `engine` of battles that Sidestep played itself.
pub(super) const NATIVE: &str = "sidestep";

/// The result of a league. It serialises as the document that `eval --json` prints.
#[derive(Clone, Debug)]
pub struct Leaderboard {
    /// The game's name.
    pub game: &'static str,
    /// The game's figures, of which the first ranks.
    pub measures: &'static [Measure],
    /// What played the battles: `sidestep`, or a real engine.
    pub engine: String,
    /// The config, or under a suite the keys that its variants start from.
    pub config: Settings,
    /// The variants of the config. Without a suite there is one.
    pub variants: Vec<Variant>,
    /// All that depends on the clock.
    pub timing: Timing,
    /// Whom its [`ranking`](Self::ranking) and its document rank. It begins as the agents.
    pub ranked: Side,
    pub(super) cells: Vec<Cell>,
    /// By agent and run.
    pub(super) identities: BTreeMap<(String, u32), String>,
    pub(super) shooter_identities: BTreeMap<String, String>,
}

/// One named config of a league.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    /// Its name.
    pub name: String,
    /// All its keys.
    pub config: Settings,
}

/// How long things took.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timing {
    /// The whole league.
    pub seconds: f64,
    /// The mean of each agent that was timed.
    pub microseconds_per_decision: BTreeMap<String, f64>,
}

/// All the runs of one agent against one shooter: a cell as the leaderboard shows it.
#[derive(Clone, Debug)]
pub struct Pool<'a> {
    /// The agent's name.
    pub agent: &'a str,
    /// The shooter's.
    pub shooter: &'a str,
    /// The variant's.
    pub variant: &'a str,
    /// A cell for each run.
    pub runs: Vec<&'a Cell>,
    /// A number for each run. Two have the same if they are known to be of one player, on other starts.
    pub(super) training_seeds: Vec<u32>,
}

impl Leaderboard {
    pub(super) fn new<G: Game>(config: Settings, variants: Vec<Variant>, timing: Timing) -> Self {
        Self {
            game: G::NAME,
            measures: G::MEASURES,
            engine: NATIVE.into(),
            config,
            variants,
            timing,
            ranked: Side::Agents,
            cells: Vec::new(),
            identities: BTreeMap::new(),
            shooter_identities: BTreeMap::new(),
        }
    }

    /// A result of the same league, in which nothing has been played.
    pub(super) fn blank(&self) -> Self {
        let (cells, identities, shooter_identities) = Default::default();
        Self { cells, identities, shooter_identities, ..self.clone() }
    }

    /// Whether both hold the same battles of the same players, however long those took.
    pub fn has_the_battles_of(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|result| result.pools().into_iter().flat_map(|pool| pool.runs));
        (&self.variants, &self.engine, &self.identities, &self.shooter_identities)
            == (&other.variants, &other.engine, &other.identities, &other.shooter_identities)
            && ours.eq(theirs)
    }

    /// This result with the cells against `shooters` alone, in any letter case.
    pub fn only_against(mut self, shooters: &[impl AsRef<str>]) -> Result<Self, LeagueError> {
        let met = distinct(self.cells.iter().map(|cell| cell.shooter.as_str()));
        let find = |name: &str| {
            let exact = met.iter().find(|&&known| known == name);
            let found =
                exact.or_else(|| met.iter().find(|known| canonical(known, '-') == canonical(name, '-')));
            let unmet = || LeagueError::UnmetShooter { name: name.into(), allowed: met.join(", ") };
            found.map(|&known| known.to_owned()).ok_or_else(unmet)
        };
        let chosen =
            shooters.iter().map(|name| find(name_of(name.as_ref()))).collect::<Result<HashSet<_>, _>>()?;

        self.cells.retain(|cell| chosen.contains(&cell.shooter));
        let runs: HashSet<_> = self.cells.iter().map(|cell| (&cell.agent, cell.run)).collect();
        self.identities.retain(|(agent, run), _| runs.contains(&(agent, *run)));
        self.shooter_identities.retain(|shooter, _| chosen.contains(shooter));
        self.variants.retain(|variant| self.cells.iter().any(|cell| cell.variant == variant.name));
        for variant in &mut self.variants {
            let kept: Value =
                variant.spellings().filter(|&spelling| chosen.contains(name_of(spelling))).collect();
            variant.config.set(opponent_key(&variant.config), kept);
        }
        if let [only] = &self.variants[..] {
            self.config = only.config.clone();
        }
        Ok(self)
    }

    /// Every run of every agent against every shooter.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The agents whose damage is partly from an earlier release, which counted a killing blow in full.
    pub fn agents_with_overkill(&self) -> Vec<&str> {
        let shows_damage = self.measures.iter().any(|measure| measure.name == Measure::DAMAGE_PER_ROUND.name);
        let has_overkill =
            |cell: &&Cell| shows_damage && cell.battles.iter().any(|battle| battle.has_overkill);
        distinct(self.cells.iter().filter(has_overkill).map(|cell| cell.agent.as_str()))
    }

    /// The cell that a recorded round was counted in. A merge may have renamed its variant, and added
    /// suffixes to its players' names.
    pub fn cell_of(&self, about: &About) -> Option<&Cell> {
        let played = |cell: &&Cell| {
            may_be_renamed(&cell.agent, &about.agent)
                && may_be_renamed(&cell.shooter, &about.shooter)
                && cell.seed == about.seed
                && cell.tally_of(about.battle) == Some(about.battle_tally)
        };
        self.cells
            .iter()
            .filter(played)
            .min_by_key(|cell| (cell.agent.len() + cell.shooter.len(), cell.variant != about.variant))
    }

    /// The cells with their runs pooled, in the order played.
    pub fn pools(&self) -> Vec<Pool<'_>> {
        let mut pools: Vec<Pool<'_>> = Vec::new();
        let mut places = BTreeMap::new();
        for cell in &self.cells {
            let Cell { agent, shooter, variant, .. } = cell;
            let place = *places.entry((agent, variant, shooter)).or_insert_with(|| {
                pools.push(Pool { agent, shooter, variant, runs: Vec::new(), training_seeds: Vec::new() });
                pools.len() - 1
            });
            pools[place].runs.push(cell);
        }
        let training_seeds = self.training_seeds();
        for pool in &mut pools {
            pool.runs.sort_by_key(|cell| cell.run);
            pool.training_seeds =
                pool.runs.iter().map(|cell| training_seeds[&(pool.agent, cell.run)]).collect();
        }
        pools
    }

    /// For each run of each agent, the first that is the same player on another league's seed. Two runs of one
    /// seed have played some battle differently, so they count as two players whatever their identities say.
    fn training_seeds(&self) -> HashMap<(&str, u32), u32> {
        let mut players: HashMap<_, Vec<(u32, HashSet<u64>)>> = HashMap::new();
        let mut first_runs = HashMap::new();
        for (agent, run, seed) in distinct(self.cells.iter().map(|cell| (&*cell.agent, cell.run, cell.seed)))
        {
            let mut first_run = run;
            if let Some(identity) = self.identity(agent, run).filter(|&identity| identity != OWN) {
                let alike = players.entry((agent, identity)).or_default();
                match alike.iter_mut().find_map(|(first, seeds)| seeds.insert(seed).then_some(*first)) {
                    Some(first) => first_run = first,
                    None => alike.push((run, HashSet::from([seed]))),
                }
            }
            first_runs.insert((agent, run), first_run);
        }
        first_runs
    }

    /// Takes in `cells`, and joins those that hold battles of one run in one fixture.
    pub(super) fn add_all(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let mut places = HashMap::new();
        for cell in mem::take(&mut self.cells).into_iter().chain(cells) {
            let key = (cell.agent.clone(), cell.run, cell.variant.clone(), cell.shooter.clone());
            let place = *places.entry(key).or_insert(self.cells.len());
            match self.cells.get_mut(place) {
                Some(known) => known.join(cell),
                None => self.cells.push(cell),
            }
        }
    }
}

impl Variant {
    /// The shooters of its config, each once, by the names that their cells have.
    pub(super) fn shooters(&self) -> Vec<&str> {
        distinct(self.spellings().map(name_of))
    }

    /// The shooters of its config as they are written there, with labels and options.
    pub(super) fn spellings(&self) -> impl Iterator<Item = &str> {
        let listed = self.config.get(opponent_key(&self.config)).and_then(Value::as_array);
        listed.into_iter().flatten().filter_map(Value::as_str)
    }

    /// How the config writes the shooter whose cells have this `name`.
    pub(super) fn spelling_of(&self, name: &str) -> Option<&str> {
        self.spellings().find(|spelling| name_of(spelling) == name)
    }
}

/// The key under which a game's whole `config` lists the opponents. Results call them all shooters.
pub fn opponent_key(config: &Settings) -> &'static str {
    ["dodger", "opponent"].into_iter().find(|key| config.get(key).is_some()).unwrap_or("shooter")
}

/// What cells call the shooter that a config writes as `spelling`.
pub(crate) fn name_of(spelling: &str) -> &str {
    Spec::split_label(spelling).0.unwrap_or(spelling)
}

impl Pool<'_> {
    /// The sums over all battles.
    pub fn tally(&self) -> Tally {
        self.runs.iter().flat_map(|cell| &cell.battles).map(|battle| battle.tally).sum()
    }

    /// How many battles there were.
    pub fn battles(&self) -> usize {
        self.runs.iter().map(|cell| cell.battles.len()).sum()
    }

    /// How many different players its runs may be of.
    pub fn players(&self) -> usize {
        distinct(&self.training_seeds).len()
    }

    /// The shots and hits of each round.
    pub fn by_round(&self) -> ByRound {
        let mut sum = ByRound::default();
        self.runs.iter().for_each(|cell| sum.add(&cell.by_round));
        sum
    }

    /// Its figure of `measure`. A cell with no shots has no hit rate.
    pub fn figure(&self, measure: &Measure) -> Option<f64> {
        figure(measure, &self.tally())
    }

    /// The hit rate or the ranking figure, with its interval.
    pub fn estimate(&self, measure: &Measure) -> Estimate {
        Sample::new(measure, &[(0, self)]).estimate()
    }
}

/// Each of `items` once, in the order that they first come.
pub(super) fn distinct<T: Copy + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|&item| seen.insert(item)).collect()
}
