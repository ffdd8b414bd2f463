//! The result of a league: its cells, and what they were played under.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sidestep_core::config::{Settings, Spec, canonical};
use sidestep_core::{Game, Measure};

use super::identity::{OWN, identity_of, is_built_in, may_be_renamed, stored_identity};
use super::{Cell, LeagueError, Pool, Side, Variant, distinct, name_of, opponent_key};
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

/// How long things took.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timing {
    /// The whole league.
    pub seconds: f64,
    /// The mean of each agent that was timed.
    pub microseconds_per_decision: BTreeMap<String, f64>,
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
            let kept: Value = variant.entries().filter(|&entry| chosen.contains(name_of(entry))).collect();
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
        self.cells.iter().filter(played).min_by_key(|cell| {
            (cell.agent.len() + cell.shooter.len(), cell.variant != about.variant, cell.run != about.run)
        })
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

    /// Gives all cells of `agent` an identity: any text that is equal for the same player, and
    /// differs for another.
    ///
    /// [`merge`](Self::merge) takes results of one name, seed and identity for parts of one run. Two
    /// identities of one name get a name each, unless both are a [`digest`](super::digest): those are pooled as
    /// training seeds. [`League::play`](super::League::play) calls this for each
    /// agent that has an identity.
    pub fn identify(&mut self, agent: &str, identity: &str) {
        for cell in self.cells.iter().filter(|cell| cell.agent == agent) {
            self.identities.insert((agent.into(), cell.run), identity.into());
        }
    }

    /// The same for a shooter. Two of those are never pooled.
    pub fn identify_shooter(&mut self, shooter: &str, identity: &str) {
        if self.cells.iter().any(|cell| cell.shooter == shooter) {
            self.shooter_identities.insert(shooter.into(), identity.into());
        }
    }

    /// The identity of one run of `agent`, if it has one.
    pub fn identity(&self, agent: &str, run: u32) -> Option<&str> {
        self.identities.get(&(agent.into(), run)).map(String::as_str)
    }

    /// Gives an identity to every player that lacks one, in a result that has just been played.
    pub(super) fn identify_the_rest(&mut self) {
        for cell in &self.cells {
            self.identities.entry((cell.agent.clone(), cell.run)).or_insert_with(|| OWN.into());
            if !self.shooter_identities.contains_key(&cell.shooter)
                && let Some(identity) = self.spec_of(&cell.shooter).map(identity_of)
            {
                self.shooter_identities.insert(cell.shooter.clone(), identity);
            }
        }
    }

    /// What a run of `agent` is. Earlier releases stored no identity where the name was the spec.
    pub(super) fn known_agent(&self, agent: &str, run: u32) -> Option<String> {
        self.identity(agent, run).or_else(|| is_built_in(agent).then_some(agent)).map(stored_identity)
    }

    /// What `shooter` is. Earlier releases stored only its spec.
    pub(super) fn known_shooter(&self, shooter: &str) -> Option<String> {
        let stored = self.shooter_identities.get(shooter).map(String::as_str);
        stored.or_else(|| self.spec_of(shooter)).filter(|&identity| identity != OWN).map(stored_identity)
    }

    /// The spec of `shooter`, if it is in the config, and the same in every variant.
    pub(super) fn spec_of(&self, shooter: &str) -> Option<&str> {
        let entries = self.variants.iter().filter_map(|variant| variant.entry_of(shooter));
        let mut specs = entries.map(|entry| Spec::split_label(entry).1);
        let first = specs.next()?;
        specs.all(|spec| spec == first).then_some(first)
    }
}
