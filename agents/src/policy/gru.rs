//! A gated recurrent unit, as PyTorch defines it, with the same bits on every CPU.

use super::layer::{Layer, Term};

/// The gates that each unit has, in the order of their weights: reset, update and new.
pub const GATES: usize = 3;

/// One layer of memory.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gru {
    /// From what it reads to its gates.
    pub input: Layer,
    /// From its memory to its gates.
    pub hidden: Layer,
}

impl Gru {
    /// How many numbers it remembers.
    pub fn width(&self) -> usize {
        self.hidden.outputs() / GATES
    }

    /// Reads `values` into `memory`, and replaces them with it. `gates` and `terms` are scratch space.
    #[inline(always)]
    pub(super) fn apply(
        &self,
        values: &mut Vec<f32>,
        memory: &mut [f32],
        gates: &mut Vec<f32>,
        terms: &mut Vec<Term>,
    ) {
        self.input.apply(values, terms);
        gates.clear();
        gates.extend_from_slice(memory);
        self.hidden.apply(gates, terms);

        let width = memory.len();
        let (switches, recalled) = gates.split_at_mut(2 * width);
        let (read_switches, read) = values.split_at(2 * width);
        for (switch, read) in switches.iter_mut().zip(read_switches) {
            *switch = sigmoid(*switch + read);
        }
        let (resets, updates) = switches.split_at(width);
        for ((new, reset), read) in recalled.iter_mut().zip(resets).zip(read) {
            *new = tanh(read + reset * *new);
        }
        for ((old, update), new) in memory.iter_mut().zip(updates).zip(recalled.iter()) {
            *old = new + update * (*old - new);
        }
        values.clear();
        values.extend_from_slice(memory);
    }
}

#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[inline(always)]
fn tanh(x: f32) -> f32 {
    let grown = exp(2.0 * x);
    (grown - 1.0) / (grown + 1.0)
}

/// eˣ in arithmetic alone, so that a loop over it runs on vectors, as one over `libm`'s does not.
///
/// With n the whole number nearest to x / ln 2, it is 2ⁿ · eʳ for a rest r within ±0.35. The first
/// factor is written straight into a float's exponent, and a short series gives the second.
#[inline(always)]
#[allow(clippy::manual_clamp, reason = "`clamp` would let a NaN into the memory, for good")]
fn exp(x: f32) -> f32 {
    /// A gate is fully open or shut long before this.
    const LIMIT: f32 = 30.0;
    /// A float of this size has no bits for a fraction, so adding it leaves n in the lowest ones.
    const ROUNDER: f32 = (3 << 22) as f32;
    /// ln 2 in two parts, of which the first is so short that its product with n is exact.
    const LN_2_HEAD: f32 = 355.0 / 512.0;
    const LN_2_TAIL: f32 = (std::f64::consts::LN_2 - LN_2_HEAD as f64) as f32;
    /// 1/k!, from k = 6 down.
    const SERIES: [f32; 7] = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];

    let x = x.max(-LIMIT).min(LIMIT);
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let n = rounded - ROUNDER;
    let rest = x - n * LN_2_HEAD - n * LN_2_TAIL;
    let mut series = 1.0 / 5040.0;
    for term in SERIES {
        series = series * rest + term;
    }
    let exponent = rounded.to_bits() << (f32::MANTISSA_DIGITS - 1);
    series * f32::from_bits(exponent.wrapping_add(1f32.to_bits()))
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, Array2};
    use sidestep_core::random::Stream;
    use sidestep_core::vectorised;

    use super::*;

    #[test]
    fn the_gates_curves_are_right_to_the_last_few_bits() {
        for step in -400_000..=400_000 {
            let x = step as f32 * 1e-4;
            let exact = f64::from(x);
            assert!((f64::from(tanh(x)) - exact.tanh()).abs() < 2e-7, "{x}");
            assert!((f64::from(sigmoid(x)) - 1.0 / (1.0 + (-exact).exp())).abs() < 2e-7, "{x}");
        }
        assert_eq!([f32::NEG_INFINITY, 0.0, f32::MAX].map(tanh), [-1.0, 0.0, 1.0]);
        assert!(tanh(f32::NAN).is_finite() && sigmoid(f32::NAN).is_finite());
    }

    #[test]
    fn vectors_give_the_bits_of_working_out_each_unit_in_turn() {
        let mut rng = Stream::default();
        for (inputs, width) in [(1, 1), (19, 16), (40, 75)] {
            let mut draw = || rng.between(-1.0, 1.0) as f32;
            let [input, hidden] = [inputs, width].map(|takes| {
                let weight = Array2::from_shape_simple_fn((GATES * width, takes), &mut draw);
                Layer::new(weight.view(), Array1::from_shape_simple_fn(GATES * width, &mut draw))
            });
            let [mut values, mut memory] = [inputs, width].map(|count| (0..count).map(|_| draw()).collect());

            let [read, recalled] = [(&input, &values), (&hidden, &memory)].map(|(layer, given)| {
                let mut gates = Vec::clone(given);
                layer.apply(&mut gates, &mut Vec::new());
                gates
            });
            let plain = |unit: usize| {
                let unit = std::hint::black_box(unit);
                let [reset, update] = [unit, width + unit].map(|gate| sigmoid(read[gate] + recalled[gate]));
                let new = tanh(read[2 * width + unit] + reset * recalled[2 * width + unit]);
                new + update * (memory[unit] - new)
            };
            let expected: Vec<f32> = (0..width).map(plain).collect();

            let gru = Gru { input, hidden };
            vectorised(
                #[inline(always)]
                || gru.apply(&mut values, &mut memory, &mut Vec::new(), &mut Vec::new()),
            );
            assert_eq!((&values, &memory), (&expected, &expected));
        }
    }
}
