//! The waves that a learning gun sends after its target, to see where it should have aimed.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::cpu::prefetch_first;
use crate::duel::{Setup, Target};
use crate::geometry::Point;

/// An aim that could have been taken, with the gun's `note` of the moment.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct VirtualWave<T> {
    /// Single precision is ample for learning, and halves what a turn reads.
    origin: [f32; 2],
    /// The way to the target then, of any length.
    axis: [f32; 2],
    speed: f32,
    turn: u32,
    pub note: T,
}

/// The waves on their way, oldest first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VirtualWaves<T> {
    pub(crate) waves: VecDeque<VirtualWave<T>>,
    /// The turn of the last wave that was faster than the one before it.
    overtaking: u32,
}

impl<T> Default for VirtualWaves<T> {
    fn default() -> Self {
        Self { waves: VecDeque::new(), overtaking: 0 }
    }
}

impl<T: Copy> VirtualWaves<T> {
    /// The bytes that the waves of one round can take.
    pub fn footprint(setup: &Setup) -> usize {
        setup.longest_flight() * size_of::<VirtualWave<T>>()
    }

    /// Drops the waves of the last round, and makes room for one from every turn.
    pub fn start_round(&mut self, setup: &Setup) {
        self.clear(setup.longest_flight());
    }

    /// The same for waves that go with real shots, or with aims that came too late for one.
    pub(crate) fn start_round_of_shots(&mut self, setup: &Setup) {
        self.clear(2 * setup.most_bullets());
    }

    fn clear(&mut self, room: usize) {
        self.waves.clear();
        self.waves.reserve_exact(room);
        self.overtaking = 0;
    }

    /// Starts to bring into the cache the waves that break next, and the one that was sent last.
    #[inline]
    pub(crate) fn prefetch_ends(&self) {
        let (older, newer) = self.waves.as_slices();
        prefetch_first::<4, _>(older);
        let newest = if newer.is_empty() { older } else { newer };
        prefetch_first::<2, _>(&newest[newest.len().saturating_sub(1)..]);
    }

    /// Starts a wave from the gun at `turn`.
    #[inline]
    pub fn send(&mut self, target: &Target, turn: u32, speed: f64, note: T) {
        let narrow = |point: Point| [point.x as f32, point.y as f32];
        let (gun, speed) = (target.gun, speed as f32);
        if self.waves.back().is_some_and(|last| last.speed < speed) {
            self.overtaking = turn;
        }
        let axis = narrow(target.motion.position - gun);
        self.waves.push_back(VirtualWave { origin: narrow(gun), axis, speed, turn, note });
    }

    /// Ends each wave that has come within `margin` of the target's centre, and hands `visit` its
    /// note and the target's clockwise offset on it.
    #[inline]
    pub fn break_on(&mut self, target: &Target, turn: u32, margin: f64, mut visit: impl FnMut(T, f64)) {
        let widen = |[x, y]: [f32; 2]| Point::new(x.into(), y.into());
        let mut index = 0;
        while let Some(wave) = self.waves.get(index) {
            let way = target.motion.position - widen(wave.origin);
            let reach = f64::from(turn.saturating_sub(wave.turn)) * f64::from(wave.speed) + margin;
            if reach * reach > way.dot(way) {
                visit(wave.note, widen(wave.axis).angle_to(way));
                // Taking the first is much the commonest, and much the cheapest.
                if index == 0 {
                    self.waves.pop_front()
                } else {
                    self.waves.remove(index)
                };
            } else if wave.turn >= self.overtaking {
                // Waves outrun their gun, so with no faster one behind, all the rest lie inside this one.
                break;
            } else {
                index += 1;
            }
        }
    }
}
