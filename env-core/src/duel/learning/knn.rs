//! The nearest-neighbour model of the surfers, of `neural-surfer`'s experts and of `champion`'s gun.
//!
//! A model remembers the situations in which waves started, each with its outcome: where on the wave the bullet or the
//! robot turned out to be. To predict a new wave, it finds the most similar situations, and weighs their outcomes by
//! how similar and how recent they are. No one setting suits every enemy, so each user keeps an [`Ensemble`] of
//! models, which it describes by implementing [`Query`].

use std::fmt::Debug;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::memory::Memory;
use super::nearest::{MOST_NEIGHBOURS, Nearest, Neighbour};
use super::search::Search;
use super::traits::Traits;

/// What a model learns from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// Where bullets were found.
    Bullets,
    /// Where the robot was as the waves of real shots reached it.
    Visits,
    /// Where it would have been on a wave from any turn, which is what most guns learn from.
    Turns,
}

/// The settings of one model.
#[derive(Clone, Copy, Debug)]
pub struct KnnModel {
    /// What it learns from.
    pub source: Source,
    /// How much each feature of a situation matters, from 0 to 255.
    pub weights: &'static [u8],
    /// How many situations it remembers.
    pub capacity: usize,
    /// How many of them it consults.
    pub neighbours: usize,
    /// The distance at which a neighbour's weight has fallen to a half, before the [`Falloff`].
    pub near: f32,
    /// The age, in entries, at which a neighbour's weight has fallen to a half.
    pub recent: f32,
    /// How far a neighbour's weight is spread to either side of its outcome, in a unit that the user chooses.
    pub spread: f32,
}

/// The power of the distance with which a neighbour's weight falls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Falloff {
    /// The first.
    Linear,
    /// The second.
    Square,
    /// The fourth.
    Fourth,
}

impl KnnModel {
    #[inline(always)]
    fn weight(&self, falloff: Falloff, neighbour: Neighbour) -> f32 {
        let (distance, age) = (neighbour.distance as f32, neighbour.age as f32);
        // The `surf` observation saves time by using reciprocals, which round differently from a division.
        let (unlike, old) = match falloff {
            Falloff::Square => (1.0 + distance * (1.0 / self.near), 1.0 + age * (1.0 / self.recent)),
            Falloff::Linear | Falloff::Fourth => (1.0 + distance / self.near, 1.0 + age / self.recent),
        };
        let power = match falloff {
            Falloff::Linear => unlike,
            Falloff::Square => unlike * unlike,
            Falloff::Fourth => (unlike * unlike) * (unlike * unlike),
        };
        1.0 / (power * old)
    }
}

/// A situation that an [`Ensemble`] can remember, and be asked about.
pub trait Query {
    /// What is remembered of how a situation ended.
    type Outcome: Copy + Debug + Default + Serialize + DeserializeOwned;
    /// The models of the ensemble.
    const MODELS: &[KnnModel];
    /// How they all weigh their neighbours.
    const FALLOFF: Falloff;

    /// This situation as `model` sees it.
    fn traits(&self, model: &KnnModel) -> Traits;
}

/// The outcomes of the neighbours that one model has found, with their weights.
#[derive(Clone, Debug)]
pub struct Neighbourhood<T> {
    pub(super) outcomes: [T; MOST_NEIGHBOURS],
    pub(super) weights: [f32; MOST_NEIGHBOURS],
    /// How many of those are in use.
    pub(super) count: usize,
}

impl<T: Copy + Default> Default for Neighbourhood<T> {
    #[inline(always)]
    fn default() -> Self {
        Self { outcomes: [T::default(); _], weights: [0.0; _], count: 0 }
    }
}

impl<T: Copy> Neighbourhood<T> {
    /// Each outcome with its weight.
    pub fn iter(&self) -> impl Iterator<Item = (T, f32)> {
        self.outcomes[..self.count].iter().copied().zip(self.weights.iter().copied())
    }
}

/// The memories of the `N` models of a [`Query`]. A model is known by its index.
#[derive(Clone, Debug)]
pub struct Ensemble<Q: Query, const N: usize>([Memory<Q::Outcome>; N]);

impl<Q: Query, const N: usize> Default for Ensemble<Q, N> {
    fn default() -> Self {
        const { assert!(Q::MODELS.len() == N) };
        Self(std::array::from_fn(|index| Memory::new(Q::MODELS[index].capacity)))
    }
}

impl<Q: Query, const N: usize> Ensemble<Q, N> {
    /// The bytes that it keeps on the heap.
    pub fn footprint() -> usize {
        Q::MODELS.iter().map(|model| Memory::<Q::Outcome>::footprint(model.capacity)).sum()
    }

    /// Teaches the models that learn from `source` that `situation` ended in `outcome`.
    #[inline(always)]
    pub fn remember(&mut self, source: Source, situation: &Q, outcome: Q::Outcome) {
        for (memory, model) in self.0.iter_mut().zip(Q::MODELS) {
            if model.source == source {
                memory.remember(situation.traits(model), outcome);
            }
        }
    }

    /// The situations that the model `index` finds most like `situation`.
    #[inline]
    pub fn search(&self, index: usize, situation: &Q) -> Nearest {
        let model = &Q::MODELS[index];
        self.0[index].search(situation.traits(model), model.neighbours)
    }

    /// The same for every model, making use of what their last `searches` found.
    #[inline(always)]
    pub(crate) fn search_all(&self, situation: &Q, searches: &mut [Search; N]) {
        // With many environments, no memory is in the cache. So each step prefetches what the next one reads.
        for (index, (model, memory)) in Q::MODELS.iter().zip(&self.0).enumerate() {
            if let Some(next) = self.0.get(index + 1) {
                next.prefetch_search();
            }
            searches[index].run(memory, situation.traits(model), model.neighbours);
            memory.prefetch_notes(&searches[index].nearest);
        }
    }

    /// Fills `neighbourhood` with the `nearest` entries that the model `index` has found, in their order.
    #[inline(always)]
    pub fn weigh(&self, index: usize, nearest: &Nearest, neighbourhood: &mut Neighbourhood<Q::Outcome>) {
        let model = &Q::MODELS[index];
        neighbourhood.count = nearest.iter().len();
        self.0[index].copy_notes(nearest, &mut neighbourhood.outcomes);
        for (weight, neighbour) in neighbourhood.weights.iter_mut().zip(nearest.iter()) {
            *weight = model.weight(Q::FALLOFF, neighbour);
        }
    }

    /// The memories that learn from `source`.
    #[inline(always)]
    pub(crate) fn memories_of(&self, source: Source) -> impl Iterator<Item = &Memory<Q::Outcome>> {
        self.0
            .iter()
            .zip(Q::MODELS)
            .filter(move |(_, model)| model.source == source)
            .map(|(memory, _)| memory)
    }
}

impl<Q: Query, const N: usize> Serialize for Ensemble<Q, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&self.0)
    }
}

impl<'de, Q: Query, const N: usize> Deserialize<'de> for Ensemble<Q, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let memories = Vec::<Memory<Q::Outcome>>::deserialize(deserializer)?;
        let fault = format!("an ensemble has {} memories; allowed: {N}", memories.len());
        memories.try_into().map(Self).map_err(|_| D::Error::custom(fault))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A number from 0 to 1.
    #[derive(Clone, Debug)]
    struct Level(f32);

    const MODEL: KnnModel = KnnModel {
        source: Source::Visits,
        weights: &[100],
        capacity: 4,
        neighbours: 2,
        near: 10.0,
        recent: 2.0,
        spread: 1.0,
    };

    impl Query for Level {
        type Outcome = u8;
        const MODELS: &[KnnModel] = &[MODEL, KnnModel { source: Source::Bullets, ..MODEL }];
        const FALLOFF: Falloff = Falloff::Square;

        fn traits(&self, model: &KnnModel) -> Traits {
            Traits::new([self.0], model.weights)
        }
    }

    fn recall(ensemble: &Ensemble<Level, 2>, index: usize) -> Vec<(u8, f32)> {
        let mut neighbourhood = Neighbourhood::default();
        ensemble.weigh(index, &ensemble.search(index, &Level(0.5)), &mut neighbourhood);
        neighbourhood.iter().collect()
    }

    #[test]
    fn a_model_weighs_the_nearest_outcomes_of_its_own_source() {
        let mut ensemble = Ensemble::default();
        for (outcome, level) in [(1, 0.5), (2, 0.9), (3, 0.6)] {
            ensemble.remember(Source::Visits, &Level(level), outcome);
        }
        assert_eq!(recall(&ensemble, 0), [(1, 0.5), (3, 0.25)]);
        assert_eq!(recall(&ensemble, 1), []);

        let mut stored = serde_json::to_value(&ensemble).unwrap();
        assert_eq!(recall(&Ensemble::deserialize(&stored).unwrap(), 0), recall(&ensemble, 0));
        stored.as_array_mut().unwrap().pop();
        let refusal = Ensemble::<Level, 2>::deserialize(&stored).unwrap_err().to_string();
        assert_eq!(refusal, "an ensemble has 1 memories; allowed: 2");
    }

    #[test]
    fn a_weight_halves_with_each_power_of_the_falloff() {
        let weight = |falloff| MODEL.weight(falloff, Neighbour { distance: 10, age: 2 });
        assert_eq!([Falloff::Linear, Falloff::Square, Falloff::Fourth].map(weight), [0.25, 0.125, 0.03125]);
    }
}
