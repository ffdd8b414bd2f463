//! Where on one wave the bullet may be.

use serde::{Deserialize, Serialize};

use super::shadows::PENUMBRA;
use crate::cpu::vectorised;
use crate::duel::learning::math::bounded;
use crate::duel::{Span, Wave};
use crate::stored::{IN_FLIGHT, Length};
use crate::validate;

/// The bins reach a little past the escape angle, as a robot's body does.
pub const REACH: f64 = 1.25;
pub(super) const BINS: usize = 160;

/// The chance that a bullet lies below each edge of the bins.
pub(super) type Table = [f32; BINS + 1];

/// The table of a shot at random within the escape angle.
pub(super) static EVEN: Table = {
    let (mut table, mut edge) = ([0.0; BINS + 1], 0);
    while edge <= BINS {
        table[edge] = (0.5 + (edge as f32 / BINS as f32 - 0.5) * REACH as f32).clamp(0.0, 1.0);
        edge += 1;
    }
    table
};

/// Turns the weight below each edge into a chance. The share `doubt` of that is spread evenly. With no weight, all is.
#[inline(always)]
pub(super) fn normalise(table: &mut Table, doubt: f32) {
    let total = table[BINS];
    let (scale, doubt) = if total > 0.0 { ((1.0 - doubt) / total, doubt) } else { (0.0, 1.0) };
    for (below, even) in table.iter_mut().zip(&EVEN) {
        *below = *below * scale + doubt * even;
    }
}

/// Writes the table of [`Danger::at`].
#[inline(always)]
pub(super) fn tabulate_aims(table: &mut Table, wave: &Wave, offsets: impl IntoIterator<Item = f64>) {
    table.fill(0.0);
    for offset in offsets {
        // An aim is one bin wide, so the weight below an edge climbs from 0 to 1 across it.
        let start = (place(offset, wave.escape_angle) - 0.5) as f32;
        let weight_below = |edge: i32| bounded(edge as f32 - start, 0.0, 1.0);
        for (edge, below) in table.iter_mut().enumerate() {
            *below += weight_below(edge as i32) - weight_below(0);
        }
    }
    normalise(table, 0.05);
}

/// Where an offset lies in a table: in which bin, and how far across it.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    bin: usize,
    share: f64,
}

impl Spot {
    #[inline]
    pub fn new(offset: f64, escape_angle: f64) -> Self {
        let place = place(offset, escape_angle).clamp(0.0, BINS as f64);
        let bin = (place as usize).min(BINS - 1);
        Self { bin, share: place - bin as f64 }
    }

    /// The chance by `table` that the bullet lies below it.
    #[inline]
    pub fn below(self, table: &[f32]) -> f64 {
        f64::from(table[self.bin]) + f64::from(table[self.bin + 1] - table[self.bin]) * self.share
    }
}

/// The chances of where one wave's bullet is.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Danger {
    /// The chance that it lies below each edge of the bins, so that any span takes two look-ups.
    below: Vec<f32>,
    pub(super) escape_angle: f64,
    /// Where it cannot be. They do not overlap.
    pub shadows: Vec<Span>,
    /// Where it is half as likely, if that is counted on. They do not overlap, and take in the shadows.
    #[serde(default)]
    pub(super) penumbras: Vec<Span>,
}

validate!(Danger: below in Length::exactly(BINS + 1), shadows in IN_FLIGHT, penumbras in IN_FLIGHT);

impl Danger {
    /// The bytes of one, with a few shadows.
    pub(crate) const FOOTPRINT: usize = size_of::<(Self, Table, [Span; 8])>();

    pub(super) fn of_table(table: &Table, escape_angle: f64) -> Self {
        Self { below: table.to_vec(), escape_angle, shadows: Vec::new(), penumbras: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn table(&self) -> &Table {
        self.below[..].try_into().expect("a danger has a chance for each edge")
    }

    /// The danger whose `chances` are those of equal bins from −[`REACH`] to [`REACH`] escape angles.
    pub fn of_chances<const N: usize>(wave: &Wave, chances: &[f32; N], doubt: f32) -> Self {
        let mut table: Table = [0.0; _];
        for bin in 0..BINS {
            table[bin + 1] = table[bin] + chances[bin * N / BINS];
        }
        normalise(&mut table, doubt);
        Self::of_table(&table, wave.escape_angle)
    }

    /// A bullet that is at one of `offsets`, but for a trace of doubt that makes far and narrow
    /// better than near and wide.
    pub fn at(wave: &Wave, offsets: impl IntoIterator<Item = f64>) -> Self {
        let mut table: Table = [0.0; _];
        vectorised(
            #[inline(always)]
            || tabulate_aims(&mut table, wave, offsets),
        );
        Self::of_table(&table, wave.escape_angle)
    }

    /// The chance that the bullet lies in `span`.
    #[inline]
    pub fn within(&self, span: Span) -> f64 {
        let between = |low: f64, high: f64| if low < high { self.below(high) - self.below(low) } else { 0.0 };
        let shaded = self.shades().map(|shade| between(span.low.max(shade.low), span.high.min(shade.high)));
        shaded.fold(between(span.low, span.high), |chance, shaded| chance - self.opacity() * shaded)
    }

    /// The shadows and the penumbras. Each takes the share [`opacity`](Self::opacity) off the chance that lies in it.
    #[inline]
    pub(super) fn shades(&self) -> impl Iterator<Item = &Span> {
        self.shadows.iter().chain(&self.penumbras)
    }

    /// A shadow lies within a penumbra, which has taken half already.
    #[inline]
    pub(super) fn opacity(&self) -> f64 {
        if self.penumbras.is_empty() { 1.0 } else { PENUMBRA }
    }

    /// The chance that a shot at random lies in `span`.
    #[inline]
    pub(crate) fn exposure(&self, span: Span) -> f64 {
        let shaded: f64 = self.shades().map(|&shade| span.overlap(shade)).sum();
        (span.width() - self.opacity() * shaded) / (2.0 * self.escape_angle)
    }

    /// The danger at even steps across the escape angle, the worst being 1.
    pub fn samples(&self) -> Vec<f32> {
        const STEPS: i32 = 24;
        let step = self.escape_angle / f64::from(STEPS);
        let chances =
            (-STEPS..=STEPS).map(|index| self.within(Span::around(f64::from(index) * step, step / 2.0)));
        let worst = chances.clone().fold(f64::MIN_POSITIVE, f64::max);
        chances.map(|chance| (chance / worst) as f32).collect()
    }

    #[inline]
    fn below(&self, offset: f64) -> f64 {
        Spot::new(offset, self.escape_angle).below(&self.below)
    }
}

/// Where `offset` lies among the bins' edges.
#[inline]
fn place(offset: f64, escape_angle: f64) -> f64 {
    (offset / (escape_angle * REACH) + 1.0) * (BINS / 2) as f64
}
