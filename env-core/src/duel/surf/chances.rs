//! Looks up a [`Danger`] in each lane.

use super::danger::{BINS, Danger, REACH, Table};
use crate::duel::Span;
use crate::lanes::{Lanes, MOST_LANES, Mask, Real};

/// A danger in each lane. [`Danger::within`] and [`Danger::exposure`] are the plain twins of its look-ups.
///
/// The chance of lying below an offset only grows with the offset. So two spans overlap in chance as they do in
/// offset, and once the ends of a shadow have been looked up, taking it off a span needs no more look-ups.
pub(super) struct Chances<'a, L: Lanes> {
    below: [&'a Table; MOST_LANES],
    escape_angle: L::Single,
    bins_per_radian: L::Single,
    opacity: L::Single,
    /// Each shadow and penumbra as offsets, and as the chances below those. A lane that has fewer has empty ones.
    shadows: Vec<[Span<L::Single>; 2]>,
}

impl<'a, L: Lanes> Chances<'a, L> {
    /// A lane that has no danger has no chance anywhere.
    #[inline(always)]
    pub fn new(danger: impl Fn(usize) -> Option<&'a Danger>) -> Self {
        let (mut below, mut shadows) = ([&[0.0; BINS + 1]; MOST_LANES], 0);
        for (lane, below) in below[..L::WIDTH].iter_mut().enumerate() {
            if let Some(danger) = danger(lane) {
                *below = danger.table();
                shadows = shadows.max(danger.shades().count());
            }
        }
        let escape_angle = L::Single::from_fn(|lane| danger(lane).map_or(1.0, |danger| danger.escape_angle));
        let bins_per_radian = L::Single::from(BINS as f64 / (2.0 * REACH)) / escape_angle;
        let opacity = L::Single::from_fn(|lane| danger(lane).map_or(1.0, Danger::opacity));
        let mut chances =
            Self { below, escape_angle, bins_per_radian, opacity, shadows: Vec::with_capacity(shadows) };
        for index in 0..shadows {
            let mut offsets = Span::empty();
            for lane in 0..L::WIDTH {
                if let Some(shadow) = danger(lane).and_then(|danger| danger.shades().nth(index)) {
                    offsets.set_lane(lane, *shadow);
                }
            }
            chances.shadows.push([offsets, chances.below_ends(offsets)]);
        }
        chances
    }

    /// The chance that the bullet lies in `span`.
    #[inline(always)]
    pub fn within(&self, span: Span<L::Single>) -> L::Single {
        if !span.exists().any() {
            return 0.0.into();
        }
        let ends = self.below_ends(span);
        let mut chance = ends.width().at_least(0.0);
        for [_, shadow] in &self.shadows {
            chance = chance - self.opacity * ends.overlap(*shadow);
        }
        L::Single::when(span.exists(), chance)
    }

    /// The chance that a shot at random does.
    #[inline(always)]
    pub fn exposure(&self, span: Span<L::Single>) -> L::Single {
        let mut width = span.width().at_least(0.0);
        for [shadow, _] in &self.shadows {
            width = width - self.opacity * span.overlap(*shadow);
        }
        width / (self.escape_angle * 2.0)
    }

    #[inline(always)]
    fn below_ends(&self, span: Span<L::Single>) -> Span<L::Single> {
        Span { low: self.below(span.low), high: self.below(span.high) }
    }

    #[inline(always)]
    fn below(&self, offset: L::Single) -> L::Single {
        /// Adding this leaves a small whole number in the low bits of an `f32`, which are quicker to read than to convert.
        const SHIFTER: f64 = (1 << 23) as f64;

        let place = (offset * self.bins_per_radian + (BINS / 2) as f64).bounded(0.0, BINS as f64);
        let bin = place.whole_part().at_most((BINS - 1) as f64);
        let shifted = bin + SHIFTER;
        let [start, end] = L::from_pairs(
            #[inline(always)]
            |lane| {
                let bin = ((shifted.lane(lane) as f32).to_bits() as usize % 256).min(BINS - 1);
                *self.below[lane][bin..].first_chunk().expect("a bin has two edges")
            },
        );
        start + (end - start) * (place - bin)
    }
}
