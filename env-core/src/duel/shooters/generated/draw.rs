//! From a seed to its recipe. The numbers here are the family: how common each thing is, and its range.

use arrayvec::ArrayVec;

use super::bins::{Bins, Cut, MOST_BINS, MOST_COUNTS, Table};
use super::features::{COUNT, FEATURES};
use super::mlp::Mlp;
use super::neighbours::{MOST_VISITS, Neighbours};
use super::profile::{Kernel, Learning};
use super::recipe::{GunKind, MOST_LEARNERS, MOST_WAYS, Recipe, Viewpoint};
use super::rule::Rule;
use super::way::Way;
use crate::duel::family::{FamilyKind, one_of, spread};
use crate::duel::learning::pattern::Likeness;
use crate::random::{Key, Purpose, Stream};

/// Each kind of gun, with its share in percent.
const KINDS: [(usize, GunKind); 7] = [
    (20, GunKind::Simple),
    (14, GunKind::Bins),
    (11, GunKind::Neighbours),
    (8, GunKind::Pattern),
    (6, GunKind::Network),
    (8, GunKind::Contest),
    (33, GunKind::Expert),
];

/// The stream that the gun of `seed` is drawn from. Its kind is the first draw.
fn stream_of(seed: u64) -> Stream {
    Key { seed, ..Key::default() }.stream(Purpose::Recipe)
}

impl FamilyKind for GunKind {
    const SEEDS_KEY: &'static str = "gun_seeds";

    fn of(seed: u64) -> Self {
        one_of(&mut stream_of(seed), &KINDS)
    }
}

impl Recipe {
    /// The recipe of `seed`.
    pub fn of(seed: u64) -> Self {
        let rng = &mut stream_of(seed);
        let kind = one_of(rng, &KINDS);
        let ways = match kind {
            GunKind::Contest => rivals(rng),
            GunKind::Expert => experts(rng),
            alone => ArrayVec::from_iter([way(rng, alone)]),
        };
        let is_expert = kind == GunKind::Expert;
        let wave_interval = match is_expert {
            true => one_of(rng, &[(1, 2), (2, 3), (3, 5)]),
            false => one_of(rng, &[(3, 1), (2, 2), (2, 3)]),
        };
        let needs_waves = ways.iter().filter_map(Way::learning).any(|learning| learning.virtual_worth > 0.0);
        let stale_share = if is_expert { 0 } else { 2 };
        let viewpoints = [(4, Viewpoint::Present), (4, Viewpoint::Muzzle), (stale_share, Viewpoint::Stale)];
        Self {
            seed,
            kind,
            ways,
            score_decay: decay(spread(rng, if is_expert { 60.0 } else { 5.0 }, 1000.0)),
            wave_interval: needs_waves.then_some(wave_interval),
            precise_escape: rng.chance(if is_expert { 0.85 } else { 0.35 }),
            exact_spans: rng.chance(if is_expert { 0.85 } else { 0.25 }),
            viewpoint: one_of(rng, &viewpoints),
            bias: if !is_expert && rng.chance(0.15) { rng.between(-0.05, 0.05) } else { 0.0 },
            noise: if !is_expert && rng.chance(0.25) { spread(rng, 0.005, 0.08) } else { 0.0 },
        }
    }
}

fn way(rng: &mut Stream, kind: GunKind) -> Way {
    match kind {
        GunKind::Bins => Way::Bins(bins(rng)),
        GunKind::Neighbours => Way::Neighbours(neighbours(rng)),
        GunKind::Pattern => pattern(rng),
        GunKind::Network => Way::Network(network(rng)),
        GunKind::Simple | GunKind::Contest | GunKind::Expert => Way::Rule(rule(rng)),
    }
}

/// Any ways at all.
fn rivals(rng: &mut Stream) -> ArrayVec<Way, MOST_WAYS> {
    let kinds = [
        (5, GunKind::Simple),
        (4, GunKind::Bins),
        (2, GunKind::Neighbours),
        (2, GunKind::Pattern),
        (1, GunKind::Network),
    ];
    let count = 2 + rng.below(MOST_WAYS - 1);
    let rival = |place| {
        let kind = if place < MOST_LEARNERS { one_of(rng, &kinds) } else { GunKind::Simple };
        way(rng, kind)
    };
    (0..count).map(rival).collect()
}

/// A main gun that forgets nothing and an anti-surfer gun, and often one or two more.
fn experts(rng: &mut Stream) -> ArrayVec<Way, MOST_WAYS> {
    let mut ways = ArrayVec::from_iter([main_gun(rng), anti_surfer(rng)].map(Way::Neighbours));
    match rng.below(6) {
        0 | 1 => ways.push(Way::Neighbours(anti_flattener(rng))),
        2 => ways.push(Way::Neighbours(anti_surfer(rng))),
        3 => ways.push(pattern(rng)),
        _ => {}
    }
    if rng.chance(0.3) {
        ways.push(Way::Rule(Rule::Random { reach: rng.between(0.8, 1.0) as f32 }));
    }
    ways
}

fn main_gun(rng: &mut Stream) -> Neighbours {
    Neighbours {
        weights: tuned_weights(rng),
        memory: MOST_VISITS,
        voters: spread(rng, 16.0, 80.0) as usize,
        falloff: 1 + rng.below(3) as u32,
        lottery: 0,
        shunned: 0,
        learning: Learning {
            virtual_worth: rng.between(0.2, 1.0) as f32,
            hit_worth: 1.0,
            half_life: None,
            kernel: one_of(rng, &[(2, Kernel::Bump), (2, Kernel::Plateau), (1, Kernel::Tails)]),
            width: rng.between(1.0, 1.8) as f32,
            prior: None,
        },
    }
}

fn anti_surfer(rng: &mut Stream) -> Neighbours {
    let main = main_gun(rng);
    let learning = Learning {
        virtual_worth: if rng.chance(0.2) { rng.between(0.05, 0.3) as f32 } else { 0.0 },
        hit_worth: rng.between(-2.0, -0.2) as f32,
        half_life: Some(spread(rng, 4.0, 150.0) as f32),
        ..main.learning
    };
    let memory = spread(rng, 100.0, 1000.0) as usize;
    let voters = spread(rng, 3.0, 48.0) as usize;
    let lottery = one_of(rng, &[(2, 0), (1, 2), (1, 6)]);
    Neighbours { memory, voters, lottery, learning, ..main }
}

fn anti_flattener(rng: &mut Stream) -> Neighbours {
    let anti_surfer = anti_surfer(rng);
    let voters = spread(rng, 32.0, 96.0) as usize;
    let shunned = (voters as f64 * rng.between(0.1, 0.33)) as usize;
    let lottery = 1 + rng.below(4) as u32;
    Neighbours { voters, shunned, lottery, falloff: 1, ..anti_surfer }
}

fn rule(rng: &mut Stream) -> Rule {
    let lead = if rng.chance(0.5) { 1.0 } else { rng.between(0.4, 1.25) };
    let reach = rng.between(0.4, 1.0) as f32;
    let rules = [
        (2, Rule::HeadOn),
        (3, Rule::Linear { lead }),
        (3, Rule::Circular { lead }),
        (2, Rule::WallBlind { lead }),
        (3, Rule::Averaged { turns: spread(rng, 3.0, 100.0) }),
        (2, Rule::Oscillating { reach, period: spread(rng, 30.0, 400.0) }),
        (3, Rule::Random { reach }),
        (1, Rule::Fixed { factor: rng.between(-0.8, 1.0) as f32 }),
        (1, Rule::Echo { sign: one_of(rng, &[(3, 1.0), (1, -1.0)]) }),
    ];
    one_of(rng, &rules)
}

fn bins(rng: &mut Stream) -> Bins {
    let bins = MOST_BINS - 2 * rng.below(17);
    let count = one_of(rng, &[(3, 1), (1, 2), (1, 3)]);
    let tables = (0..count).map(|_| table(rng, MOST_COUNTS / (bins * count))).collect();
    let learning = learning(rng);
    let decay = learning.half_life.map_or(1.0, |half_life| decay(half_life.into()));
    Bins { tables, bins, decay, learning }
}

fn table(rng: &mut Stream, most_segments: usize) -> Table {
    let mut table = Table::default();
    let count = one_of(rng, &[(1, 0), (2, 1), (3, 2), (4, 3), (4, 4), (2, 5)]);
    for feature in features(rng, count) {
        let classes = 2 + rng.below(4);
        if table.segments() * classes <= most_segments {
            table.cuts.push(Cut { feature: feature as u8, classes: classes as u8 });
        }
    }
    table
}

fn neighbours(rng: &mut Stream) -> Neighbours {
    Neighbours {
        weights: any_weights(rng),
        memory: spread(rng, 150.0, MOST_VISITS as f64) as usize,
        voters: spread(rng, 1.0, 80.0) as usize,
        falloff: rng.below(4) as u32,
        lottery: one_of(rng, &[(6, 0), (1, 1), (1, 6)]),
        shunned: 0,
        learning: learning(rng),
    }
}

fn pattern(rng: &mut Stream) -> Way {
    if rng.chance(0.2) {
        return Way::Habits;
    }
    // Newest first.
    let mut speeds =
        one_of(rng, &[(2, [8, 0, 0, 0]), (2, [8, 4, 0, 0]), (2, [8, 4, 2, 1]), (1, [4, 4, 4, 4])]);
    speeds.reverse();
    let likeness = Likeness {
        memory: spread(rng, 500.0, 4096.0) as usize,
        speeds,
        turns: one_of(rng, &[(2, 0), (1, 2), (1, 8)]),
        last_speed: one_of(rng, &[(1, 0), (1, 16), (1, 64)]),
    };
    Way::Pattern { likeness, matches: spread(rng, 1.0, 20.0) as usize }
}

fn network(rng: &mut Stream) -> Mlp {
    Mlp {
        weights: any_weights(rng),
        rate: spread(rng, 0.03, 0.6) as f32,
        seed: rng.below(1 << 30) as u64,
        learning: Learning { half_life: None, ..learning(rng) },
    }
}

fn learning(rng: &mut Stream) -> Learning {
    let faint = rng.between(0.05, 0.5) as f32;
    let against = rng.between(-2.0, -0.2) as f32;
    Learning {
        virtual_worth: one_of(rng, &[(4, 0.0), (3, faint), (3, 1.0)]),
        hit_worth: one_of(rng, &[(6, 1.0), (1, 3.0), (3, against)]),
        half_life: rng.chance(0.55).then(|| spread(rng, 1.0, 300.0) as f32),
        kernel: one_of(rng, &[(2, Kernel::Bump), (1, Kernel::Plateau), (2, Kernel::Tails)]),
        width: spread(rng, 0.5, 3.0) as f32,
        prior: rng.chance(0.3).then(|| rng.between(-0.4, 1.0) as f32),
    }
}

/// Most of the features, each at about its worth.
fn tuned_weights(rng: &mut Stream) -> [u8; COUNT] {
    let count = 8 + rng.below(7);
    let mut weights = [0; COUNT];
    for feature in features(rng, count) {
        weights[feature] = (FEATURES[feature].worth * spread(rng, 0.5, 1.9)) as u8;
    }
    weights
}

/// A few features, at any weights.
fn any_weights(rng: &mut Stream) -> [u8; COUNT] {
    let count = 2 + rng.below(8);
    let mut weights = [0; COUNT];
    for feature in features(rng, count) {
        weights[feature] = spread(rng, 30.0, 200.0) as u8;
    }
    weights
}

/// `count` different features, each as likely to come next as it is worth.
fn features(rng: &mut Stream, count: usize) -> ArrayVec<usize, COUNT> {
    let mut left: [_; COUNT] = std::array::from_fn(|feature| (FEATURES[feature].worth as usize, feature));
    let next = |_| {
        let feature = one_of(rng, &left);
        left[feature].0 = 0;
        feature
    };
    (0..count).map(next).collect()
}

/// The share that is left after each step, if half is left after `half_life` of them.
fn decay(half_life: f64) -> f32 {
    libm::pow(0.5, 1.0 / half_life) as f32
}
