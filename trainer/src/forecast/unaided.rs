//! The networks of `unaided`, in libtorch. `agents/src/dodgers/unaided` explains them.
//!
//! Where that takes one wave at a time, this takes whole battles. Tensors are [battle, wave, …], and each wave's
//! forecast is kept from the waves that it did not see by a mask of [battle, wave, past wave].

use sidestep_agents::dodgers::samples::{self, BINS, BINS_PER_FACTOR, Sample};
use sidestep_agents::dodgers::unaided::{
    AIMS, CURVES, DECAYS, ENCODER_OUTPUTS, FAINT, FEATURES, GAIN, GATE_INPUTS, GATE_OUTPUTS, GUNS, HEADS,
    KEY, LIMITS, Networks, SPREAD, SURPRISE,
};
use sidestep_core::Tally;
use sidestep_core::random::Stream;
use tch::{Device, Kind, Tensor};

use super::{Model, factors, gain, policy, triangles};
use crate::mlp::{Mlp, linear};

const ENCODER: [usize; 2] = [128, 128];
const GATE: [usize; 2] = [256, 256];
/// The numbers of one head: its key, and then `found`, `late`, `forgetting` and `doubt`.
const HEAD: usize = KEY + 4;

/// It learns from whole battles.
pub(super) struct UnaidedModel {
    encoder: Mlp,
    gate: Mlp,
    device: Device,
}

impl Model for UnaidedModel {
    type Played = Networks;
    type Example = Vec<Sample>;
    const BATTLES: u64 = 64;
    const STEPS: usize = 100;
    const MINIBATCH: usize = 8;
    // Each takes about 200 KB.
    const KEPT: usize = 4096;
    const WEIGHT_DECAY: f64 = 0.1;

    fn new(rng: &mut Stream, device: Device) -> Self {
        let mut encoder = Mlp::new(FEATURES, &ENCODER, ENCODER_OUTPUTS, rng, device);
        // Keys that were all alike would have no gradient.
        let [weight, _] = linear(ENCODER[1], ENCODER_OUTPUTS, 1.0, rng, device);
        let bias = Tensor::from_slice(&first_queries()).to(device).detach().set_requires_grad(true);
        encoder.layers[ENCODER.len()] = [weight, bias];
        Self { encoder, gate: Mlp::new(GATE_INPUTS, &GATE, GATE_OUTPUTS, rng, device), device }
    }

    fn mlps(&self) -> Vec<(&'static str, &Mlp)> {
        vec![("duel-unaided-encoder", &self.encoder), ("duel-unaided-gate", &self.gate)]
    }

    fn played(&self) -> Networks {
        Networks { encoder: policy(&self.encoder).into(), gate: policy(&self.gate).into() }
    }

    fn play(networks: &Networks, seed: u64, number: u64) -> (Tally, Vec<Vec<Sample>>) {
        let (tally, battle) = samples::samples(networks, seed, number);
        (tally, vec![battle])
    }

    fn gain(&self, battles: &[&Vec<Sample>]) -> Tensor {
        let battles = Battles::new(battles, self.device);
        let gains = gain(&self.chances(&battles), &battles.bullets).unsqueeze(2);
        (gains * &battles.has_bullet).sum(None) / battles.has_bullet.sum(None)
    }
}

/// The encoder's first biases. They only start the heads and the bumps off apart from each other.
fn first_queries() -> Vec<f32> {
    let spread = |count: usize, low: f32, high: f32| {
        (0..count).map(move |index| low + (high - low) * index as f32 / (count - 1) as f32)
    };
    let found = (0..HEADS).map(|head| if head % 3 == 0 { 6.0 } else { 0.0 });
    let keys = [0.0; KEY * HEADS].into_iter();
    let heads = keys.chain(found).chain([0.0; HEADS]).chain(spread(HEADS, -1.5, -7.0)).chain([-4.0; HEADS]);
    let bumps = spread(AIMS, -0.8, 1.0).chain([1.5; AIMS]);
    heads.clone().chain(heads).chain(bumps).chain([1.3; CURVES]).collect()
}

/// The fields of each [`Sample`] as [battle, wave, number]. Short battles end in zeros.
struct Battles {
    features: Tensor,
    rooms: Tensor,
    is_found: Tensor,
    tested: Tensor,
    places: Tensor,
    bullets: Tensor,
    has_bullet: Tensor,
    /// The number of the newest wave that each forecast saw.
    newest: Tensor,
    /// As [battle, wave, past wave]: how many waves had ended since that one, or below 0 if it was not seen.
    ages: Tensor,
    /// Likewise, 1 where it ended too late for the gun.
    is_late: Tensor,
}

impl Battles {
    fn new(battles: &[&Vec<Sample>], device: Device) -> Self {
        let waves = battles.iter().map(|battle| battle.len()).max().unwrap_or(0);
        let mut floats = Vec::new();
        let widths = [FEATURES, 2, 1, 2, 2, 1, 1, 1, 1];
        let width: usize = widths.iter().sum();
        for (index, battle) in battles.iter().enumerate() {
            for Sample { lesson, bullet } in *battle {
                let (aimed, horizon) = (&lesson.aimed, lesson.horizon);
                floats.extend(aimed.features);
                floats.extend([aimed.scale.room_astern, aimed.scale.room_ahead, lesson.is_found.into()]);
                floats.extend(lesson.tested);
                floats.extend([lesson.place.of_escape, lesson.place.of_room]);
                floats.extend([bullet.unwrap_or(0.0), bullet.is_some().into()]);
                floats.extend([horizon.unseen as f32, horizon.late as f32]);
            }
            floats.resize((index + 1) * waves * width, 0.0);
        }
        let all = Tensor::from_slice(&floats).view([-1, waves as i64, width as i64]).to(device);
        let [features, rooms, is_found, tested, places, bullets, has_bullet, unseen, late] =
            parts(&all, widths, 2);
        let numbers = Tensor::arange(waves as i64, (Kind::Float, device));
        let newest = numbers.unsqueeze(1) - unseen - 1.0;
        let ages = &newest - numbers;
        let is_late = ages.lt_tensor(&late).to_kind(Kind::Float);
        Self { features, rooms, is_found, tested, places, bullets, has_bullet, newest, ages, is_late }
    }
}

impl UnaidedModel {
    /// The chances of the bins, as [battle, wave, bin].
    fn chances(&self, battles: &Battles) -> Tensor {
        let queries =
            rowwise(&self.encoder, &battles.features).clamp(f64::from(LIMITS[0]), f64::from(LIMITS[1]));
        let [heads, middles, narrowness, sharpness] =
            parts(&queries, [2 * HEAD * HEADS, AIMS, AIMS, CURVES], 2);
        let recalled = recall(&heads, battles);
        let recalled = &recalled / (recalled.amax(3, true) + f64::from(FAINT));
        let away = (factors(self.device) - middles.unsqueeze(3)) * narrowness.exp().unsqueeze(3);
        let curves = Tensor::cat(&[recalled, (away.square() + 1.0).reciprocal()], 2);

        let evidence = evidence(&(&curves * sharpness.exp().unsqueeze(3)).softmax(3, None), battles);
        let means = curves.mean_dim(3, false, None) * 4.0 - 1.0;
        let guns = rowwise(&self.gate, &Tensor::cat(&[&evidence, &means, &battles.features], 2));
        let [weights, priors, shares] = parts(&guns.unflatten(2, [GUNS as i64, -1]), [CURVES, BINS, 1], 3);
        let logits = (weights * f64::from(GAIN)).matmul(&curves) + priors;
        (logits.softmax(3, None) * shares.softmax(2, None)).sum_dim_intlist(2, false, None)
    }
}

/// The heads' curves, as [battle, wave, head, bin].
fn recall(heads: &Tensor, battles: &Battles) -> Tensor {
    let (device, waves) = (heads.device(), heads.size()[1]);
    // From here on, the axes are [battle, group, head, wave, …].
    let heads = heads.unflatten(2, [2, HEAD as i64, HEADS as i64]).permute([0, 2, 4, 1, 3]);
    let [keys, found, late, forgetting, doubt] = parts(&heads, [KEY, 1, 1, 1, 1], 4);
    let for_all = |tensor: &Tensor| tensor.unsqueeze(1).unsqueeze(1);
    let (forgetting, squares) =
        (forgetting.clamp_max(0.0).exp(), keys.square().sum_dim_intlist(4, true, None));

    // All of a score but `late` is a sum of products of something about each wave, and so one matrix product.
    let numbers = Tensor::arange(waves, (Kind::Float, device)).unsqueeze(1).expand_as(&found);
    let own = -&squares - &forgetting * for_all(&battles.newest);
    let ones = own.ones_like();
    let asking = Tensor::cat(&[&(&keys * 2.0), &found, &forgetting, &own, &ones], 4);
    let is_found = for_all(&battles.is_found).expand_as(&found);
    let asked = Tensor::cat(&[&keys, &is_found, &numbers, &ones, &-squares], 4);
    let scores = asking.matmul(&asked.transpose(3, 4)).addcmul(&late, &for_all(&battles.is_late));
    let weights = scores.masked_fill(&for_all(&battles.ages.lt(0.0)), f64::NEG_INFINITY).exp();

    // A last column of ones gives the total weight.
    let in_bins = |place: &Tensor| (place - factors(device)) * f64::from(BINS_PER_FACTOR);
    let drawn = triangles(&(in_bins(&battles.places.transpose(1, 2).unsqueeze(3)) / SPREAD as f64));
    let sums = weights.flatten(2, 3).matmul(&drawn.pad([0, 1], "constant", 1.0));
    let [heights, totals] = parts(&sums.unflatten(2, [HEADS as i64, waves]), [BINS, 1], 4);
    let heights = (heights / (totals + doubt.exp())).permute([0, 1, 3, 2, 4]);

    let [astern, ahead] = parts(&battles.rooms.clamp_min(0.1), [1, 1], 2);
    let of_room = factors(device) / astern.where_self(&factors(device).lt(0.0), &ahead);
    let stretch = triangles(&in_bins(&of_room.unsqueeze(3))).transpose(2, 3);
    Tensor::cat(&[heights.select(1, 0), heights.select(1, 1).matmul(&stretch)], 2)
}

/// What the gate is told of the evidence, if the curves give the bins these `chances`.
fn evidence(chances: &Tensor, battles: &Battles) -> Tensor {
    let (factors, half_bin) = (factors(chances.device()), 0.5 / f64::from(BINS_PER_FACTOR));
    let [low, high] = parts(&battles.tested, [1, 1], 2);
    let tested = (high.minimum(&(&factors + half_bin)) - low.maximum(&(factors - half_bin))).relu();
    let (tested, found) = (tested * f64::from(BINS_PER_FACTOR), &battles.is_found);
    let likelihood =
        |within: Tensor| (-&within + 1.0).relu().lerp_tensor(&within, found) + f64::from(SURPRISE);
    let within = (chances * tested.unsqueeze(2)).sum_dim_intlist(3, false, None);
    let each = (likelihood(within) / likelihood(tested.mean_dim(2, true, None))).log();
    let terms = Tensor::cat(&[&each, &(&each * found), found, &found.ones_like()], 2);

    let ages = battles.ages.masked_fill(&battles.ages.lt(0.0), f64::INFINITY);
    let sums = Tensor::cat(&DECAYS.map(|decay| (&ages * f64::from(decay).ln()).exp().matmul(&terms)), 2);
    sums.abs().log1p() * sums.sign()
}

/// `mlp` applied to each wave of [battle, wave, input].
fn rowwise(mlp: &Mlp, inputs: &Tensor) -> Tensor {
    mlp.forward(&inputs.flatten(0, 1)).tr().unflatten(0, &inputs.size()[..2]).contiguous()
}

/// `tensor` cut into parts of these `widths` along `axis`.
fn parts<const N: usize>(tensor: &Tensor, widths: [usize; N], axis: i64) -> [Tensor; N] {
    let parts = tensor.split_with_sizes(widths.map(|width| width as i64), axis);
    parts.try_into().expect("there is a part for each width")
}

#[cfg(test)]
mod tests {
    use sidestep_agents::dodgers::unaided::{GunModel, Horizon};

    use super::*;
    use crate::forecast::Learner;

    #[test]
    fn the_networks_learn_and_forecast_alike_with_and_without_libtorch() {
        let mut learner = Learner::<UnaidedModel>::new(5, Device::Cpu);
        // In the second the dodger fires back, and so shoots bullets down.
        let mut battles = [0, 6].map(|number| samples::samples(&learner.model.played(), 5, number).1);
        battles[0].truncate(150);
        battles[1].truncate(100);
        let battles = battles.each_ref();
        let before = learner.step(&battles, 3e-3);
        let after = (0..15).map(|_| learner.step(&battles, 3e-3)).last().unwrap();
        assert!(after > before + 0.1, "from {before} to {after}");

        let trained = learner.model.chances(&Battles::new(&battles, Device::Cpu));
        for (index, battle) in battles.iter().enumerate() {
            assert!(battle.iter().any(|sample| sample.lesson.horizon.late > 0));
            let mut models = vec![GunModel::new(learner.model.played())];
            for (wave, Sample { lesson, .. }) in battle.iter().enumerate() {
                let Horizon { unseen, late } = lesson.horizon;
                let played =
                    models[wave - unseen as usize].chances(&lesson.aimed, Horizon { unseen: 0, late });
                let trained = crate::mlp::floats(&trained.get(index as i64).get(wave as i64));
                assert!(played.iter().zip(trained).all(|(a, b)| (a - b).abs() < 1e-4), "wave {wave}");
                models.push_mut(models[wave].clone()).learn(lesson);
            }
        }
    }
}
