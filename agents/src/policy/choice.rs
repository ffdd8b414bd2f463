//! From a network's outputs to an action. The trainer draws its actions here too.

use sidestep_core::random::Stream;

sidestep_core::names! {
    /// How a policy picks its action.
    pub enum Choice {
        /// The likeliest action, or the mean of a continuous one.
        Best = "best",
        /// A draw from the distribution that the network gives.
        Sample = "sample",
    }
}

/// The action that picks from each of `parts` by its own run of `logits`, which are overwritten.
pub fn of_parts(
    how: Choice,
    parts: impl IntoIterator<Item = usize>,
    mut logits: &mut [f32],
    rng: &mut Stream,
) -> u32 {
    let (mut action, mut stride) = (0, 1);
    for choices in parts {
        let own = logits.split_off_mut(..choices).expect("each part has its logits");
        action += stride * if how == Choice::Best { best(own) } else { sample(own, rng) };
        stride *= choices as u32;
    }
    action
}

/// The index of the greatest logit, and the first of equals.
pub fn best(logits: &[f32]) -> u32 {
    (1..logits.len()).fold(0, |best, index| if logits[index] > logits[best] { index } else { best }) as u32
}

/// An index, drawn by the softmax of `logits`, which are overwritten.
pub fn sample(logits: &mut [f32], rng: &mut Stream) -> u32 {
    let (top, mut total) = (logits[best(logits) as usize], 0.0);
    for logit in logits.iter_mut() {
        total += libm::expf(*logit - top);
        *logit = total;
    }
    let draw = rng.uniform() * f64::from(total);
    logits[..logits.len() - 1].iter().filter(|&&sum| f64::from(sum) <= draw).count() as u32
}

/// How likely each index is to be picked.
pub(super) fn chances(how: Choice, logits: &[f32]) -> Vec<f32> {
    let best = best(logits) as usize;
    let weight = |(index, logit): (usize, &f32)| match how {
        Choice::Best => f32::from(index == best),
        Choice::Sample => libm::expf(logit - logits[best]),
    };
    let weights: Vec<f32> = logits.iter().enumerate().map(weight).collect();
    let total: f32 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// What a draw adds to the mean of one axis of a continuous action.
pub fn noise(log_std: f32, rng: &mut Stream) -> f32 {
    libm::expf(log_std) * rng.normal() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_follow_the_softmax() {
        let (mut rng, mut counts) = (Stream::default(), [0.0; 4]);
        for _ in 0..20_000 {
            let mut logits = [0.1, 0.0, 0.6, 0.3].map(|chance| 500.0 + libm::logf(chance));
            counts[sample(&mut logits, &mut rng) as usize] += 1.0 / 20_000.0;
        }
        assert_eq!(counts[1], 0.0);
        assert!(counts.iter().zip([0.1, 0.0, 0.6, 0.3]).all(|(a, b): (&f64, f64)| (a - b).abs() < 0.015));
    }
}
