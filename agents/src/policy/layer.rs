//! A linear layer whose every output is summed in one fixed order: by input, and then the bias.
//!
//! A matrix library picks its order of sums, and whether to fuse them with the products, by the
//! batch's size and the CPU. One flipped bit can flip an action, and with it a whole battle.
//!
//! So the lanes of a vector hold neighbouring outputs, never parts of one sum. An input of 0 adds
//! nothing and is skipped, which after a ReLU leaves most of the weights unread.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};

/// The outputs in one cache line, and in the widest vector.
const LANES: usize = 16;
/// This many lines of outputs are summed at once, so that no addition waits for the one before.
const GROUP: usize = 4;

/// The weights from one input to neighbouring outputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([f32; LANES]);

/// An input that is not 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Term {
    /// Where its weights start.
    line: u32,
    value: f32,
}

/// One linear layer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    /// The lines of the first input, then those of the second, and so on. Spare lanes are 0.
    lines: Vec<Line>,
    bias: Array1<f32>,
}

impl Layer {
    /// `weight` is [outputs, inputs], as in PyTorch, and `bias` must have a number for each output.
    pub fn new(weight: ArrayView2<'_, f32>, bias: Array1<f32>) -> Self {
        assert_eq!(weight.nrows(), bias.len());
        let stride = bias.len().div_ceil(LANES);
        let mut lines = vec![Line::default(); weight.ncols() * stride];
        for ((output, input), &weight) in weight.indexed_iter() {
            lines[input * stride + output / LANES].0[output % LANES] = weight;
        }
        Self { lines, bias }
    }

    pub fn inputs(&self) -> usize {
        self.lines.len() / self.stride()
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    /// Its weights, as [outputs, inputs].
    pub fn weight(&self) -> Array2<f32> {
        Array2::from_shape_fn((self.outputs(), self.inputs()), |(output, input)| {
            self.lines[input * self.stride() + output / LANES].0[output % LANES]
        })
    }

    /// Its bias.
    pub fn bias(&self) -> ArrayView1<'_, f32> {
        self.bias.view()
    }

    /// Replaces the inputs in `values` with the outputs. `terms` is scratch space.
    #[inline(always)]
    pub(super) fn apply(&self, values: &mut Vec<f32>, terms: &mut Vec<Term>) {
        let stride = self.stride();
        if terms.len() < values.len() {
            terms.resize(values.len(), Term::default());
        }
        // Each is written down and then kept or not. A branch would be mispredicted.
        let mut count = 0;
        for (input, &value) in values.iter().enumerate() {
            terms[count] = Term { line: (input * stride) as u32, value };
            count += usize::from(value != 0.0);
        }

        values.clear();
        let grouped = stride - stride % GROUP;
        for first in (0..grouped).step_by(GROUP) {
            values.extend_from_slice(self.sums::<GROUP>(first, &terms[..count]).as_flattened());
        }
        for first in grouped..stride {
            values.extend_from_slice(self.sums::<1>(first, &terms[..count]).as_flattened());
        }
        values.truncate(self.outputs());
        for (sum, bias) in values.iter_mut().zip(self.bias.as_slice().expect("standard layout")) {
            *sum += bias;
        }
    }

    /// `N` lines of outputs, from the line `first` on.
    #[inline(always)]
    fn sums<const N: usize>(&self, first: usize, terms: &[Term]) -> [[f32; LANES]; N] {
        let mut sums = [[0.0; LANES]; N];
        for term in terms {
            let lines = &self.lines[term.line as usize + first..][..N];
            // As one flat run. Given a loop in a loop, the compiler gathers across the lines, many times slower.
            let weights: &[f32] = bytemuck::cast_slice(lines);
            for (sum, weight) in sums.as_flattened_mut().iter_mut().zip(weights) {
                *sum += term.value * weight;
            }
        }
        sums
    }

    /// The lines that each input has.
    #[inline]
    fn stride(&self) -> usize {
        self.outputs().div_ceil(LANES)
    }
}

#[cfg(test)]
mod tests {
    use sidestep_core::random::Stream;
    use sidestep_core::vectorised;

    use super::*;

    #[test]
    fn a_layer_has_the_bits_of_summing_each_output_in_turn() {
        let mut rng = Stream::default();
        for (inputs, outputs) in [(1, 1), (5, 16), (104, 192), (70, 9), (33, 87)] {
            let mut draw = || rng.between(-1.0, 1.0) as f32;
            let weight = Array2::from_shape_simple_fn((outputs, inputs), &mut draw);
            let bias = Array1::from_shape_simple_fn(outputs, &mut draw);
            let mut values: Vec<f32> = (0..inputs).map(|_| draw().max(0.0)).collect();
            let plain = |output: usize| {
                values.iter().zip(weight.row(output)).fold(0.0, |sum, (value, weight)| sum + value * weight)
                    + bias[output]
            };
            let expected: Vec<f32> = (0..outputs).map(plain).collect();

            let layer = Layer::new(weight.view(), bias.clone());
            vectorised(|| layer.apply(&mut values, &mut Vec::new()));
            assert_eq!(values, expected);
            assert_eq!(layer.weight(), weight);
        }
    }
}
