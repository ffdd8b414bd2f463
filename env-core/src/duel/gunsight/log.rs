//! What a battle's shots have shown of the target.

use serde::{Deserialize, Serialize};

use super::shot::{CURVES, Curve, Outlook, ShotPlan};
use super::{AIMS, factor};
use crate::duel::aiming;
use crate::duel::learning::math::{at_least, to_byte};
use crate::duel::learning::{Memory, Traits};
use crate::duel::rules::{HALF_WIDTH, escape_angle};
use crate::duel::{Setup, Target};

/// For the traits of a `Situation`.
const WEIGHTS: [u8; 10] = [110, 50, 60, 90, 120, 70, 50, 40, 60, 20];
/// The shots that are remembered, and those of them whose bullets the target found.
const VISITS: usize = 768;
const FINDS: usize = 128;
/// What is left after each shot: of the recent past, and of the longer one.
pub(super) const DECAYS: [f32; 2] = [0.9, 0.985];

/// Sets of aims are bits, as in [`Hindsight`](crate::Hindsight).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Log {
    pub visits: Memory<u32>,
    pub finds: Memory<u32>,
    /// How often each aim would have hit of late.
    pub recent: [f32; AIMS],
    /// By how much each curve has stood above its mean where the target turned out to be.
    pub merits: [f32; CURVES],
    /// By each of the `DECAYS`.
    pub hit_rates: [f32; 2],
    pub shots: u32,
}

impl Default for Log {
    fn default() -> Self {
        Self {
            visits: Memory::new(VISITS),
            finds: Memory::new(FINDS),
            recent: [0.0; AIMS],
            merits: [0.0; CURVES],
            hit_rates: [0.0; 2],
            shots: 0,
        }
    }
}

impl Log {
    pub const FOOTPRINT: usize = size_of::<Self>() + Memory::<u32>::footprint(VISITS + FINDS);

    /// For a bullet at `speed`.
    pub fn outlook(&self, setup: &Setup, target: &Target, speed: f64) -> Outlook {
        self.visits.prefetch_search();
        let traits = Traits::new(target.situation(setup, speed), &WEIGHTS);
        let scale = target.direction * escape_angle(speed);
        let predicted = aiming::circular(setup, target, speed) / scale;
        let half_width = (2.0 * HALF_WIDTH / target.distance.max(HALF_WIDTH) / scale).abs();
        let on_course =
            std::array::from_fn(|aim| (1.0 - (factor(aim) - predicted).abs() / half_width) as f32);
        self.finds.prefetch_search();
        let (alike, found) = crate::cpu::vectorised(
            #[inline(always)]
            || (chances(&self.visits, traits, 32, 300.0), chances(&self.finds, traits, 8, 4.0)),
        );
        let (chances, mut curves) = ([on_course, alike, self.recent, found], [[0; AIMS]; CURVES]);
        for (height, &chance) in curves.as_flattened_mut().iter_mut().zip(chances.as_flattened()) {
            *height = to_height(chance);
        }
        Outlook { traits, curves, forecast: None }
    }

    /// Notes the aims that would have hit in place of `plan`.
    pub fn note_ended(&mut self, plan: &ShotPlan, hits: u32) {
        let hit = |aim: usize| (hits >> aim & 1) as f32;
        self.visits.remember(plan.outlook.traits, hits);
        self.shots = self.shots.saturating_add(1);
        for (aim, mean) in self.recent.iter_mut().enumerate() {
            blend(mean, DECAYS[0], hit(aim));
        }
        for (rate, decay) in self.hit_rates.iter_mut().zip(DECAYS) {
            blend(rate, decay, hit(plan.aim.into()));
        }
        for (mean, curve) in self.merits.iter_mut().zip(&plan.outlook.curves).filter(|_| hits != 0) {
            blend(mean, DECAYS[1], merit(curve, hits));
        }
    }

    /// Notes that the target has learned where the bullet of `plan` flew.
    pub fn note_found(&mut self, plan: &ShotPlan) {
        let with_neighbours = (0b111u64 << plan.aim >> 1) as u32;
        self.finds.remember(plan.outlook.traits, with_neighbours);
    }
}

/// A chance as a curve holds it. Roots keep small chances apart.
#[inline(always)]
pub(super) fn to_height(chance: f32) -> u8 {
    to_byte(255.0 * at_least(chance, 0.0).sqrt())
}

/// Adds `value` to a running mean. The tiny term keeps a long run of zeros from decaying into slow subnormal numbers.
#[inline(always)]
pub(super) fn blend(mean: &mut f32, decay: f32, value: f32) {
    *mean = decay * *mean + (1.0 - decay) * value + 1e-20;
}

/// By how much `curve` stands above its mean at the aims that would have hit, of which there must be one.
#[inline]
pub(super) fn merit(curve: &Curve, hits: u32) -> f32 {
    let mean = |aims: u32| {
        each(aims).map(|aim| f32::from(curve[aim])).sum::<f32>() / (255 * aims.count_ones()) as f32
    };
    mean(hits) - mean(ALL)
}

/// The set of all aims.
const ALL: u32 = (1 << AIMS) - 1;

/// The aims of a set.
#[inline(always)]
fn each(aims: u32) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(aims & ALL), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// How often each aim is among those of the nearest entries. One that is `half_life` entries old counts half.
#[inline(always)]
fn chances(memory: &Memory<u32>, traits: Traits, neighbours: usize, half_life: f32) -> [f32; AIMS] {
    let (mut sums, mut total) = ([0.0; u32::BITS as usize], f32::MIN_POSITIVE);
    for (neighbour, aims) in memory.nearest(traits, neighbours) {
        let unlikeness = neighbour.distance as f32 + 25.0;
        let weight = 1.0 / (unlikeness * unlikeness * (neighbour.age as f32 + half_life));
        // Adding 0 to the other aims takes less time than picking these out.
        for (aim, sum) in sums.iter_mut().enumerate() {
            *sum += if aims & 1 << aim != 0 { weight } else { 0.0 };
        }
        total += weight;
    }
    std::array::from_fn(|aim| sums[aim] / total)
}
