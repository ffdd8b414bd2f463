//! Where on one wave the bullet may be.

use crate::duel::{Span, Wave};

/// The bins reach a little past the escape angle, as a robot's body does.
pub const REACH: f64 = 1.25;
const BINS: usize = 160;

/// Weights over a wave's offsets, while they are being gathered.
#[derive(Clone, Debug)]
pub struct Density {
    bins: [f32; BINS],
    escape_angle: f64,
}

impl Density {
    /// No weight anywhere on `wave`.
    pub fn new(wave: &Wave) -> Self {
        Self { bins: [0.0; BINS], escape_angle: wave.escape_angle }
    }

    /// Adds `weight` in a bump at `offset` that falls to nothing within `half_width`.
    pub fn add(&mut self, offset: f64, half_width: f64, weight: f32) {
        let middle = (place(offset, self.escape_angle) - 0.5) as f32;
        let width = ((half_width / self.escape_angle * BINS as f64 / (2.0 * REACH)) as f32).max(1.0);
        let first = ((middle - width + 1.0) as usize).min(BINS);
        let bins = self.bins[first..].iter_mut().take(2 * width as usize + 2);
        for (bin, index) in bins.zip(first as i32..) {
            *bin += weight / width * (1.0 - (index as f32 - middle).abs() / width).max(0.0);
        }
    }

    /// Raises the peaks over the rest, since a gun fires at its best guess and not in proportion.
    pub fn sharpen(&mut self, squarings: u32) {
        for _ in 0..squarings {
            let peak = self.bins.iter().fold(f32::MIN_POSITIVE, |peak, &bin| peak.max(bin));
            self.bins =
                self.bins.map(|bin| if bin > 1e-6 * peak { (bin / peak) * (bin / peak) } else { 0.0 });
        }
    }

    /// These weights as chances, of which the share `doubt` is spread evenly over the escape angle.
    /// With no weight, all is.
    pub fn danger(&self, doubt: f32) -> Danger {
        let total: f32 = self.bins.iter().sum();
        let (scale, doubt) = if total > 0.0 { ((1.0 - doubt) / total, doubt) } else { (0.0, 1.0) };
        let (mut sum, mut below) = (0.0, Vec::with_capacity(BINS + 1));
        for edge in 0..=BINS {
            let even = 0.5 + (edge as f32 / BINS as f32 - 0.5) * REACH as f32;
            below.push(sum * scale + doubt * even.clamp(0.0, 1.0));
            sum += self.bins.get(edge).unwrap_or(&0.0);
        }
        Danger { below, escape_angle: self.escape_angle, shadows: Vec::new() }
    }
}

/// The chances of where one wave's bullet is.
#[derive(Clone, Debug)]
pub struct Danger {
    /// The chance that it lies below each edge of the bins, so that any span takes two look-ups.
    pub(crate) below: Vec<f32>,
    pub(crate) escape_angle: f64,
    /// Where it cannot be. They do not overlap.
    pub shadows: Vec<Span>,
}

impl Danger {
    /// The bytes of one, with a few shadows.
    pub(crate) const FOOTPRINT: usize = size_of::<(Self, [f32; BINS + 1], [Span; 8])>();

    /// The danger whose `chances` are those of equal bins from −[`REACH`] to [`REACH`] escape angles.
    pub fn of_chances<const N: usize>(wave: &Wave, chances: &[f32; N], doubt: f32) -> Self {
        let bins = std::array::from_fn(|bin| chances[bin * N / BINS]);
        Density { bins, escape_angle: wave.escape_angle }.danger(doubt)
    }

    /// A bullet that is at one of `offsets`, but for a trace of doubt that makes far and narrow
    /// better than near and wide.
    pub fn at(wave: &Wave, offsets: impl IntoIterator<Item = f64>) -> Self {
        let mut density = Density::new(wave);
        offsets.into_iter().for_each(|offset| density.add(offset, 0.0, 1.0));
        density.danger(0.05)
    }

    /// The blend of one wave's `dangers` in these shares.
    pub fn blend(wave: &Wave, dangers: &[Self], shares: &[f32]) -> Self {
        let mut below = vec![0.0; BINS + 1];
        for (danger, share) in dangers.iter().zip(shares) {
            below.iter_mut().zip(&danger.below).for_each(|(sum, chance)| *sum += share * chance);
        }
        Self { below, escape_angle: wave.escape_angle, shadows: Vec::new() }
    }

    /// The chance that the bullet lies in `span`.
    #[inline]
    pub fn within(&self, span: Span) -> f64 {
        let between = |low: f64, high: f64| if low < high { self.below(high) - self.below(low) } else { 0.0 };
        let shaded =
            self.shadows.iter().map(|shadow| between(span.low.max(shadow.low), span.high.min(shadow.high)));
        shaded.fold(between(span.low, span.high), |chance, shaded| chance - shaded)
    }

    /// The chance that a shot at random lies in `span`.
    #[inline]
    pub(crate) fn exposure(&self, span: Span) -> f64 {
        let shaded = |shadow: &Span| (span.high.min(shadow.high) - span.low.max(shadow.low)).max(0.0);
        (span.width() - self.shadows.iter().map(shaded).sum::<f64>()) / (2.0 * self.escape_angle)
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
        let place = place(offset, self.escape_angle).clamp(0.0, BINS as f64);
        let bin = (place as usize).min(BINS - 1);
        f64::from(self.below[bin]) + f64::from(self.below[bin + 1] - self.below[bin]) * (place - bin as f64)
    }
}

/// Where `offset` lies among the bins' edges.
#[inline]
fn place(offset: f64, escape_angle: f64) -> f64 {
    (offset / (escape_angle * REACH) + 1.0) * (BINS / 2) as f64
}
