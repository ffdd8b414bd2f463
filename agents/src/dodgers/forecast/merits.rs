//! How well each expert has predicted this battle's bullets.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::Span;
use sidestep_core::duel::learning::math::ln;
use sidestep_core::duel::tracker::EndedWave;
use sidestep_core::stored::Length;
use sidestep_core::validate;

use super::curve::{BINS, Curve};
use super::experts::{EXPERTS, Opinions};

/// The shares of the long and of the recent evidence that outlast a wave.
const LONG: f32 = 0.998;
const RECENT: f32 = 0.98;
/// The share of the mean height at found bullets that outlasts a find.
const LATEST: f32 = 0.6;
/// An expert's chance in a bin goes as the square of its height there, plus this.
const FLOOR: f32 = 0.02 * (255.0 * 255.0);
/// Half the width of a found bullet, in guess factors.
const BLUR: f32 = 0.05;

/// The record of a battle.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Merits {
    /// For each expert: the long and the recent evidence, as logarithms of how much likelier it made what
    /// happened than an even spread did; the hits that it would have scored; and its latest heights at bullets.
    each: Vec<[f32; 4]>,
    waves: f32,
    finds: f32,
    recent_finds: f32,
    /// The waves since the last find.
    drought: f32,
}

validate!(Merits: each in Length::exactly(EXPERTS));

impl Default for Merits {
    fn default() -> Self {
        Self { each: vec![[0.0; 4]; EXPERTS], waves: 0.0, finds: 0.0, recent_finds: 0.0, drought: 0.0 }
    }
}

impl Merits {
    /// The length of [`numbers`](Self::numbers).
    pub const NUMBERS: usize = 4 * EXPERTS + 5;

    /// Takes in a wave of which the experts had `opinions`, and the dodger covered the offsets `covered`.
    /// A wave that passes counts too, against those who put the bullet there.
    pub fn judge(&mut self, opinions: &Opinions, ended: &EndedWave, covered: Option<Span>) {
        let Curve(tested) = match (ended.found, covered.map(|span| ended.wave.guess_factors(span))) {
            (Some(offset), _) => Curve::bump(ended.wave.guess_factor(offset) as f32, BLUR),
            (None, Some([low, high])) => Curve::plateau(low as f32, high as f32),
            (None, None) => return,
        };
        let width: f32 = tested.iter().sum();
        let first = tested.iter().position(|&share| share > 0.0).unwrap_or(0);
        let end = tested.iter().rposition(|&share| share > 0.0).map_or(0, |last| last + 1);
        let is_found = ended.found.is_some();
        // The tiny term is for a bullet beyond the bins, or a dodger that covered them all.
        let likelihood = |chance: f32| 1e-4 + if is_found { chance } else { 1.0 - chance.min(1.0) };

        for ([long, recent, scored, latest], row) in self.each.iter_mut().zip(opinions.rows()) {
            let (mut height_there, mut square_there) = (0.0, 0.0);
            for (&height, share) in row[first..].iter().zip(&tested[first..end]) {
                height_there += f32::from(height) * share;
                square_there += f32::from(height) * f32::from(height) * share;
            }
            let squares: u32 = row.iter().map(|&height| u32::from(height) * u32::from(height)).sum();
            let chance = (square_there + FLOOR * width) / (squares as f32 + FLOOR * BINS as f32);
            let evidence = ln(likelihood(chance) / likelihood(width / BINS as f32));
            *long = LONG * *long + evidence;
            *recent = RECENT * *recent + evidence;
            if is_found {
                *latest = LATEST * *latest + (1.0 - LATEST) * (height_there / 255.0) / width.max(1.0);
            } else {
                *scored = LONG * *scored + chance;
            }
        }
        self.waves += 1.0;
        self.finds += f32::from(is_found);
        self.recent_finds = RECENT * self.recent_finds + f32::from(is_found);
        self.drought = if is_found { 0.0 } else { self.drought + 1.0 };
    }

    /// All of it, in numbers of about ±1.
    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        let each = self.each.iter().flat_map(|&[long, recent, scored, latest]| {
            [
                2.0 * squash(long, 8.0),
                2.0 * squash(recent, 3.0),
                2.0 * squash(scored, 10.0) - 1.0,
                2.0 * latest - 1.0,
            ]
        });
        each.chain([
            2.0 * squash(self.waves, 200.0),
            2.0 * squash(self.finds, 10.0),
            2.0 * squash(self.finds / (self.waves + 10.0), 0.05),
            2.0 * squash(self.recent_finds, 3.0),
            2.0 * squash(self.drought, 30.0),
        ])
    }
}

/// Any number, within ±1. One of `half` becomes 1/2.
fn squash(value: f32, half: f32) -> f32 {
    value / (value.abs() + half)
}
