//! Which config each environment of a batch plays under.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::config::{Config, Settings};
use crate::{BatchError, Game};

/// A config for each environment, all with the same spaces. Those that have equal configs share one.
#[derive(Clone, Debug)]
pub struct EnvConfigs<G: Game> {
    /// The base comes first, whether or not an environment has it.
    distinct: Vec<Hashed<G::Config>>,
    /// Each environment's place in `distinct`.
    places: Vec<u32>,
}

/// A config that is cheap to copy and to look up, so that a change to one environment does little work for the others.
#[derive(Clone, Debug, PartialEq)]
struct Hashed<C> {
    hash: u64,
    config: Arc<C>,
}

impl<C: Config> Hashed<C> {
    fn new(config: C) -> Self {
        let mut hasher = DefaultHasher::new();
        serde_json::json!(config).hash(&mut hasher);
        Self { hash: hasher.finish(), config: config.into() }
    }
}

impl<C: Config> Eq for Hashed<C> {}

impl<C> Hash for Hashed<C> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}

/// Some environments, by index, and the config that they are to have.
type Change<C> = (Vec<usize>, C);

impl<G: Game> EnvConfigs<G> {
    /// `base` for so many `envs`.
    pub fn new(base: G::Config, envs: usize) -> Self {
        Self { distinct: vec![Hashed::new(base)], places: vec![0; envs] }
    }

    /// The inverse of [`distinct`](Self::distinct) and [`places`](Self::places).
    pub fn from_parts(distinct: Vec<G::Config>, places: Vec<u32>) -> Result<Self, BatchError> {
        if let Some(index) = places.iter().position(|&place| place as usize >= distinct.len()) {
            return Err(BatchError::NoConfig { index });
        }
        let base = distinct.first().ok_or(BatchError::NoConfig { index: 0 })?;
        distinct[1..].iter().try_for_each(|config| check_spaces::<G>(base, config))?;
        Ok(Self { distinct: distinct.into_iter().map(Hashed::new).collect(), places }.compacted())
    }

    /// The config that the environments' own keys are laid over.
    pub fn base(&self) -> &G::Config {
        &self.distinct[0].config
    }

    /// The config of the environment at `index`.
    #[inline]
    pub fn of(&self, index: usize) -> &G::Config {
        &self.distinct[self.places[index] as usize].config
    }

    /// The base, and then every other config that some environment has.
    pub fn distinct(&self) -> impl ExactSizeIterator<Item = &G::Config> {
        self.distinct.iter().map(|hashed| &*hashed.config)
    }

    /// Each environment's place among those.
    pub fn places(&self) -> &[u32] {
        &self.places
    }

    /// These configs, with `settings` laid over the base and every environment.
    pub fn with(&self, settings: &Settings) -> Result<Self, BatchError> {
        let changed = self.distinct().map(|config| config.with(settings)).collect::<Result<Vec<_>, _>>()?;
        // All have the same spaces and got the same keys, so the first stands for all.
        check_spaces::<G>(self.base(), &changed[0])?;
        let distinct = changed.into_iter().map(Hashed::new).collect();
        Ok(Self { distinct, places: self.places.clone() }.compacted())
    }

    /// The environments that are `chosen`, grouped by their present config, with `settings` laid over that.
    pub fn changes(
        &self,
        settings: &Settings,
        chosen: impl Fn(usize) -> bool,
    ) -> Result<Vec<Change<G::Config>>, BatchError> {
        let mut groups: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for index in (0..self.places.len()).filter(|&index| chosen(index)) {
            groups.entry(self.places[index]).or_default().push(index);
        }
        if groups.is_empty() {
            // Bad settings are refused even if they are for nobody.
            check_spaces::<G>(self.base(), &self.base().with(settings)?)?;
        }
        let change = |envs: Vec<usize>| self.of(envs[0]).with(settings).map(|config| (envs, config));
        Ok(groups.into_values().map(change).collect::<Result<_, _>>()?)
    }

    /// These configs, but for the environments that `changes` name.
    pub fn with_changes(&self, changes: &[Change<G::Config>]) -> Result<Self, BatchError> {
        let mut changed = self.clone();
        for (envs, config) in changes {
            check_spaces::<G>(self.base(), config)?;
            envs.iter().for_each(|&index| changed.places[index] = changed.distinct.len() as u32);
            changed.distinct.push(Hashed::new(config.clone()));
        }
        Ok(changed.compacted())
    }

    /// Without repeats, and without what no environment has, so that a long curriculum does not grow.
    fn compacted(&self) -> Self {
        let mut distinct = Vec::new();
        let mut known = HashMap::with_capacity(self.distinct.len());
        let mut moved_to = vec![None; self.distinct.len()];
        let mut keep = |place: u32| {
            let config = &self.distinct[place as usize];
            *moved_to[place as usize].get_or_insert_with(|| {
                *known.entry(config).or_insert_with(|| {
                    distinct.push(config.clone());
                    distinct.len() as u32 - 1
                })
            })
        };
        keep(0);
        let places = self.places.iter().copied().map(keep).collect();
        Self { distinct, places }
    }
}

/// Refuses a config whose observations or actions are not those of `base`.
pub(crate) fn check_spaces<G: Game>(base: &G::Config, config: &G::Config) -> Result<(), BatchError> {
    let key = if G::action_space(config) != G::action_space(base) {
        "action"
    } else if G::fields(config) != G::fields(base) {
        "observation"
    } else {
        return Ok(());
    };
    Err(BatchError::ChangesSpaces { key: key.into() })
}
