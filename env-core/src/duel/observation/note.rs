//! What the `waves` observation keeps of each wave in flight, as columns.

use serde::{Deserialize, Serialize};

use crate::duel::{Span, Wave};
use crate::geometry::Point;
use crate::lanes::{Real, Slot};

/// How many places on a wave are suspected, for each reason.
pub(super) const SUSPECTS: usize = 4;

/// All that a view needs of a [`Wave`] itself.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Front<R: Real = f64> {
    pub turn: R,
    pub origin: Point<R>,
    pub speed: R,
    pub axis: Point<R>,
    pub power: R,
    pub escape_angle: R,
    pub direction: R,
    /// The offsets of a linear and of a circular shot.
    pub linear: R,
    pub circular: R,
}

/// Where a wave's bullet may well be, by what happened in like situations.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Suspect<R: Real = f64> {
    pub guess_factor: R,
    /// From 0 to 1.
    pub weight: R,
}

/// The likeliest such places, in order.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Suspects<R: Real = f64> {
    first: Suspect<R>,
    second: Suspect<R>,
    third: Suspect<R>,
    fourth: Suspect<R>,
}

/// A wave, and what is thought of it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)] // What every turn reads of every wave comes first.
pub(super) struct Note<R: Real = f64> {
    /// The offsets on which its bullet would have hit so far.
    pub covered: Span<R>,
    pub front: Front<R>,
    /// A random number from −1 to 1.
    pub noise: R,
    /// By the bullets found before, and by where the dodger has been.
    pub suspects: Suspects<R>,
    pub habits: Suspects<R>,
}

crate::numbers! {
    Front { turn, origin, speed, axis, power, escape_angle, direction, linear, circular }
    Suspect { guess_factor, weight }
    Suspects { first, second, third, fourth }
    Note { covered, front, noise, suspects, habits }
}

impl From<&Wave> for Front {
    #[inline(always)]
    fn from(wave: &Wave) -> Self {
        let &Wave { origin, speed, axis, power, escape_angle, simple_aims: [_, linear, circular], .. } = wave;
        let (turn, direction) = (wave.turn.into(), wave.target.direction);
        Self { turn, origin, speed, axis, power, escape_angle, direction, linear, circular }
    }
}

impl<R: Real> Front<R> {
    /// As [`Wave::radius`].
    #[inline(always)]
    pub fn radius(&self, turn: R) -> R {
        (turn - self.turn + 1.0) * self.speed
    }

    /// As [`Wave::turns_to`].
    #[inline(always)]
    pub fn turns_to(&self, position: Point<R>, turn: R) -> R {
        (self.origin.distance(position) - self.radius(turn)) / self.speed
    }
}

impl<R: Real> Suspects<R> {
    #[inline(always)]
    pub fn all(&self) -> [Suspect<R>; SUSPECTS] {
        [self.first, self.second, self.third, self.fourth]
    }
}

impl From<[Suspect; SUSPECTS]> for Suspects {
    #[inline(always)]
    fn from([first, second, third, fourth]: [Suspect; SUSPECTS]) -> Self {
        Self { first, second, third, fourth }
    }
}

impl<R: Real> Slot for Note<R> {
    type Item = Note;

    #[inline(always)]
    fn get(&self, lane: usize) -> Note {
        self.lane(lane)
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, note: Note) {
        self.set_lane(lane, note);
    }
}

/// The places of the greatest of `weights`, in order, each with its weight. Those of no weight are given as place 0.
///
/// Weights are never negative, so they sort as their bits do. With its place in its last five bits, each differs from all
/// the others, and the next is the greatest that is below the last. That takes no branch, and runs on vectors.
#[inline(always)]
pub(super) fn weightiest(weights: &[f32; 32]) -> [(usize, f32); SUSPECTS] {
    let mut keys = [0; 32];
    for (place, key) in keys.iter_mut().enumerate() {
        *key = (weights[place].to_bits() | 31) ^ place as u32;
    }
    let (mut best, mut last) = ([(0, 0.0); SUSPECTS], 0u32);
    for best in &mut best {
        // Keys below the last wrap around to above all the others.
        let mut greatest = 0;
        for key in keys {
            greatest = key.wrapping_sub(last).max(greatest);
        }
        last = last.wrapping_add(greatest);
        let place = !last as usize % 32;
        *best = (if last > 31 { place } else { 0 }, weights[place]);
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Stream;

    #[test]
    fn the_weightiest_are_those_that_sorting_finds() {
        let mut rng = Stream::default();
        for _ in 0..2000 {
            // With few values, many tie, and many are 0.
            let values = [2, 5, 1000][rng.below(3)];
            let weights = std::array::from_fn(|_| (rng.below(values) * rng.below(2)) as f32);
            let mut sorted = weights;
            sorted.sort_by(|a, b| b.total_cmp(a));
            let found = weightiest(&weights);
            assert_eq!(found.map(|(_, weight)| weight), sorted[..SUSPECTS]);
            assert!(found.iter().all(|&(place, weight)| weight == 0.0 || weights[place] == weight));
        }
    }
}
