//! Which config each row of a batch plays under.

use crate::config::{Config, Settings};
use crate::{BatchError, Game};

/// A config for each row, all with the same spaces. Rows that have equal configs share one.
#[derive(Clone, Debug)]
pub struct RowConfigs<G: Game> {
    /// The base comes first, whether or not a row has it.
    distinct: Vec<G::Config>,
    /// Each row's place in `distinct`.
    places: Vec<u32>,
}

impl<G: Game> RowConfigs<G> {
    /// `base` for each of `rows` rows.
    pub fn new(base: G::Config, rows: usize) -> Self {
        Self { distinct: vec![base], places: vec![0; rows] }
    }

    /// Row i has `variants[i % variants.len()]`, laid over `base`. Without any, all have `base`.
    pub fn with_variants(base: G::Config, variants: &[Settings], rows: usize) -> Result<Self, BatchError> {
        let mut distinct = vec![base];
        for variant in variants {
            distinct.push(distinct[0].with(variant)?);
        }
        let places = (0..rows).map(|row| row.checked_rem(variants.len()).map_or(0, |index| index as u32 + 1));
        Self::from_parts(distinct, places.collect())
    }

    /// The inverse of [`distinct`](Self::distinct) and [`places`](Self::places).
    pub fn from_parts(distinct: Vec<G::Config>, places: Vec<u32>) -> Result<Self, BatchError> {
        if let Some(row) = places.iter().position(|&place| place as usize >= distinct.len()) {
            return Err(BatchError::NoConfig { row });
        }
        let base = distinct.first().ok_or(BatchError::NoConfig { row: 0 })?;
        distinct[1..].iter().try_for_each(|config| check_spaces::<G>(base, config))?;
        Ok(Self { distinct, places }.compacted())
    }

    /// The config that the rows' own keys are laid over.
    pub fn base(&self) -> &G::Config {
        &self.distinct[0]
    }

    /// The config of `row`.
    #[inline]
    pub fn of(&self, row: usize) -> &G::Config {
        &self.distinct[self.places[row] as usize]
    }

    /// The base, and then every other config that some row has.
    pub fn distinct(&self) -> &[G::Config] {
        &self.distinct
    }

    /// Each row's place among those.
    pub fn places(&self) -> &[u32] {
        &self.places
    }

    /// These configs, with `settings` laid over the base and every row.
    pub fn with(&self, settings: &Settings) -> Result<Self, BatchError> {
        Ok(Self { distinct: self.changed(settings)?, places: self.places.clone() }.compacted())
    }

    /// These configs, with `settings` laid over the rows that are `chosen`.
    pub fn with_rows(&self, settings: &Settings, chosen: impl Fn(usize) -> bool) -> Result<Self, BatchError> {
        let distinct = [self.distinct.clone(), self.changed(settings)?].concat();
        let shift = |row| if chosen(row) { self.distinct.len() as u32 } else { 0 };
        let places = self.places.iter().enumerate().map(|(row, place)| place + shift(row)).collect();
        Ok(Self { distinct, places }.compacted())
    }

    fn changed(&self, settings: &Settings) -> Result<Vec<G::Config>, BatchError> {
        let changed =
            self.distinct.iter().map(|config| config.with(settings)).collect::<Result<Vec<_>, _>>()?;
        // All have the same spaces and got the same keys, so the first stands for all.
        check_spaces::<G>(self.base(), &changed[0])?;
        Ok(changed)
    }

    /// Without repeats, and without what no row has, so that a long curriculum does not grow.
    fn compacted(self) -> Self {
        let mut kept = vec![self.distinct[0].clone()];
        let mut moved_to = vec![None; self.distinct.len()];
        let mut keep = |config: &G::Config| {
            kept.iter().position(|known| known == config).unwrap_or_else(|| {
                kept.push(config.clone());
                kept.len() - 1
            }) as u32
        };
        let places = self.places.iter().map(|&place| {
            *moved_to[place as usize].get_or_insert_with(|| keep(&self.distinct[place as usize]))
        });
        let places = places.collect();
        Self { distinct: kept, places }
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
