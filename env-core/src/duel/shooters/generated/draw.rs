//! From a seed to its recipe. The numbers here are the family: how common each thing is, and its range.

use arrayvec::ArrayVec;

use super::bins::{Bins, Cut, MOST_BINS, MOST_COUNTS, Table};
use super::features::{COUNT, FEATURES};
use super::neighbours::{MOST_VISITS, Neighbours};
use super::network::Network;
use super::profile::{Kernel, Learning};
use super::recipe::{Kind, MOST_LEARNERS, MOST_WAYS, Recipe, Viewpoint};
use super::rule::Rule;
use super::way::Way;
use crate::duel::shooters::pattern::Likeness;
use crate::random::{Key, Purpose, Stream};

/// Each with its share in percent.
const KINDS: [(usize, Kind); 7] = [
    (20, Kind::Simple),
    (14, Kind::Bins),
    (11, Kind::Neighbours),
    (8, Kind::Pattern),
    (6, Kind::Network),
    (8, Kind::Contest),
    (33, Kind::Expert),
];

impl Recipe {
    /// The recipe of `seed`.
    pub fn of(seed: u64) -> Self {
        let dice = &mut Key { seed, ..Key::default() }.stream(Purpose::Recipe);
        let kind = one_of(dice, &KINDS);
        let ways = match kind {
            Kind::Contest => rivals(dice),
            Kind::Expert => experts(dice),
            alone => ArrayVec::from_iter([way(dice, alone)]),
        };
        let is_expert = kind == Kind::Expert;
        let wave_interval = match is_expert {
            true => one_of(dice, &[(1, 2), (2, 3), (3, 5)]),
            false => one_of(dice, &[(3, 1), (2, 2), (2, 3)]),
        };
        let needs_waves = ways.iter().filter_map(Way::learning).any(|learning| learning.virtual_worth > 0.0);
        let stale_share = if is_expert { 0 } else { 2 };
        let viewpoints = [(4, Viewpoint::Present), (4, Viewpoint::Muzzle), (stale_share, Viewpoint::Stale)];
        Self {
            seed,
            kind,
            ways,
            score_decay: decay(spread(dice, if is_expert { 60.0 } else { 5.0 }, 1000.0)),
            wave_interval: needs_waves.then_some(wave_interval),
            precise_escape: dice.chance(if is_expert { 0.85 } else { 0.35 }),
            exact_spans: dice.chance(if is_expert { 0.85 } else { 0.25 }),
            viewpoint: one_of(dice, &viewpoints),
            bias: if !is_expert && dice.chance(0.15) { dice.between(-0.05, 0.05) } else { 0.0 },
            noise: if !is_expert && dice.chance(0.25) { spread(dice, 0.005, 0.08) } else { 0.0 },
        }
    }
}

fn way(dice: &mut Stream, kind: Kind) -> Way {
    match kind {
        Kind::Bins => Way::Bins(bins(dice)),
        Kind::Neighbours => Way::Neighbours(neighbours(dice)),
        Kind::Pattern => pattern(dice),
        Kind::Network => Way::Network(network(dice)),
        Kind::Simple | Kind::Contest | Kind::Expert => Way::Rule(rule(dice)),
    }
}

/// Any ways at all.
fn rivals(dice: &mut Stream) -> ArrayVec<Way, MOST_WAYS> {
    let kinds =
        [(5, Kind::Simple), (4, Kind::Bins), (2, Kind::Neighbours), (2, Kind::Pattern), (1, Kind::Network)];
    let count = 2 + dice.below(MOST_WAYS - 1);
    let rival = |place| {
        let kind = if place < MOST_LEARNERS { one_of(dice, &kinds) } else { Kind::Simple };
        way(dice, kind)
    };
    (0..count).map(rival).collect()
}

/// A main gun that forgets nothing and an anti-surfer gun, and often one or two more.
fn experts(dice: &mut Stream) -> ArrayVec<Way, MOST_WAYS> {
    let mut ways = ArrayVec::from_iter([main_gun(dice), anti_surfer(dice)].map(Way::Neighbours));
    match dice.below(6) {
        0 | 1 => ways.push(Way::Neighbours(anti_flattener(dice))),
        2 => ways.push(Way::Neighbours(anti_surfer(dice))),
        3 => ways.push(pattern(dice)),
        _ => {}
    }
    if dice.chance(0.3) {
        ways.push(Way::Rule(Rule::Random { reach: dice.between(0.8, 1.0) as f32 }));
    }
    ways
}

fn main_gun(dice: &mut Stream) -> Neighbours {
    Neighbours {
        weights: tuned_weights(dice),
        memory: MOST_VISITS,
        voters: spread(dice, 16.0, 80.0) as usize,
        falloff: 1 + dice.below(3) as u32,
        lottery: 0,
        shunned: 0,
        learning: Learning {
            virtual_worth: dice.between(0.2, 1.0) as f32,
            hit_worth: 1.0,
            half_life: None,
            kernel: one_of(dice, &[(2, Kernel::Bump), (2, Kernel::Plateau), (1, Kernel::Tails)]),
            width: dice.between(1.0, 1.8) as f32,
            prior: None,
        },
    }
}

fn anti_surfer(dice: &mut Stream) -> Neighbours {
    let main = main_gun(dice);
    let learning = Learning {
        virtual_worth: if dice.chance(0.2) { dice.between(0.05, 0.3) as f32 } else { 0.0 },
        hit_worth: dice.between(-2.0, -0.2) as f32,
        half_life: Some(spread(dice, 4.0, 150.0) as f32),
        ..main.learning
    };
    let memory = spread(dice, 100.0, 1000.0) as usize;
    let voters = spread(dice, 3.0, 48.0) as usize;
    let lottery = one_of(dice, &[(2, 0), (1, 2), (1, 6)]);
    Neighbours { memory, voters, lottery, learning, ..main }
}

fn anti_flattener(dice: &mut Stream) -> Neighbours {
    let anti_surfer = anti_surfer(dice);
    let voters = spread(dice, 32.0, 96.0) as usize;
    let shunned = (voters as f64 * dice.between(0.1, 0.33)) as usize;
    let lottery = 1 + dice.below(4) as u32;
    Neighbours { voters, shunned, lottery, falloff: 1, ..anti_surfer }
}

fn rule(dice: &mut Stream) -> Rule {
    let lead = if dice.chance(0.5) { 1.0 } else { dice.between(0.4, 1.25) };
    let reach = dice.between(0.4, 1.0) as f32;
    let rules = [
        (2, Rule::HeadOn),
        (3, Rule::Linear { lead }),
        (3, Rule::Circular { lead }),
        (2, Rule::WallBlind { lead }),
        (3, Rule::Averaged { turns: spread(dice, 3.0, 100.0) }),
        (2, Rule::Oscillating { reach, period: spread(dice, 30.0, 400.0) }),
        (3, Rule::Random { reach }),
        (1, Rule::Fixed { factor: dice.between(-0.8, 1.0) as f32 }),
        (1, Rule::Echo { sign: one_of(dice, &[(3, 1.0), (1, -1.0)]) }),
    ];
    one_of(dice, &rules)
}

fn bins(dice: &mut Stream) -> Bins {
    let bins = MOST_BINS - 2 * dice.below(17);
    let count = one_of(dice, &[(3, 1), (1, 2), (1, 3)]);
    let tables = (0..count).map(|_| table(dice, MOST_COUNTS / (bins * count))).collect();
    let learning = learning(dice);
    let decay = learning.half_life.map_or(1.0, |half_life| decay(half_life.into()));
    Bins { tables, bins, decay, learning }
}

fn table(dice: &mut Stream, most_segments: usize) -> Table {
    let mut table = Table::default();
    let count = one_of(dice, &[(1, 0), (2, 1), (3, 2), (4, 3), (4, 4), (2, 5)]);
    for feature in features(dice, count) {
        let classes = 2 + dice.below(4);
        if table.segments() * classes <= most_segments {
            table.cuts.push(Cut { feature: feature as u8, classes: classes as u8 });
        }
    }
    table
}

fn neighbours(dice: &mut Stream) -> Neighbours {
    Neighbours {
        weights: any_weights(dice),
        memory: spread(dice, 150.0, MOST_VISITS as f64) as usize,
        voters: spread(dice, 1.0, 80.0) as usize,
        falloff: dice.below(4) as u32,
        lottery: one_of(dice, &[(6, 0), (1, 1), (1, 6)]),
        shunned: 0,
        learning: learning(dice),
    }
}

fn pattern(dice: &mut Stream) -> Way {
    if dice.chance(0.2) {
        return Way::Habits;
    }
    // Newest first.
    let mut speeds =
        one_of(dice, &[(2, [8, 0, 0, 0]), (2, [8, 4, 0, 0]), (2, [8, 4, 2, 1]), (1, [4, 4, 4, 4])]);
    speeds.reverse();
    let likeness = Likeness {
        memory: spread(dice, 500.0, 4096.0) as usize,
        speeds,
        turns: one_of(dice, &[(2, 0), (1, 2), (1, 8)]),
        last_speed: one_of(dice, &[(1, 0), (1, 16), (1, 64)]),
    };
    Way::Pattern { likeness, matches: spread(dice, 1.0, 20.0) as usize }
}

fn network(dice: &mut Stream) -> Network {
    Network {
        weights: any_weights(dice),
        rate: spread(dice, 0.03, 0.6) as f32,
        seed: dice.below(1 << 30) as u64,
        learning: Learning { half_life: None, ..learning(dice) },
    }
}

fn learning(dice: &mut Stream) -> Learning {
    let faint = dice.between(0.05, 0.5) as f32;
    let against = dice.between(-2.0, -0.2) as f32;
    Learning {
        virtual_worth: one_of(dice, &[(4, 0.0), (3, faint), (3, 1.0)]),
        hit_worth: one_of(dice, &[(6, 1.0), (1, 3.0), (3, against)]),
        half_life: dice.chance(0.55).then(|| spread(dice, 1.0, 300.0) as f32),
        kernel: one_of(dice, &[(2, Kernel::Bump), (1, Kernel::Plateau), (2, Kernel::Tails)]),
        width: spread(dice, 0.5, 3.0) as f32,
        prior: dice.chance(0.3).then(|| dice.between(-0.4, 1.0) as f32),
    }
}

/// Most of the features, each at about its worth.
fn tuned_weights(dice: &mut Stream) -> [u8; COUNT] {
    let count = 8 + dice.below(7);
    let mut weights = [0; COUNT];
    for feature in features(dice, count) {
        weights[feature] = (FEATURES[feature].worth * spread(dice, 0.5, 1.9)) as u8;
    }
    weights
}

/// A few features, at any weights.
fn any_weights(dice: &mut Stream) -> [u8; COUNT] {
    let count = 2 + dice.below(8);
    let mut weights = [0; COUNT];
    for feature in features(dice, count) {
        weights[feature] = spread(dice, 30.0, 200.0) as u8;
    }
    weights
}

/// `count` different features, each as likely to come next as it is worth.
fn features(dice: &mut Stream, count: usize) -> ArrayVec<usize, COUNT> {
    let mut left: [_; COUNT] = std::array::from_fn(|feature| (FEATURES[feature].worth as usize, feature));
    let next = |_| {
        let feature = one_of(dice, &left);
        left[feature].0 = 0;
        feature
    };
    (0..count).map(next).collect()
}

/// One of `choices`, each of which comes after its share.
fn one_of<T: Copy>(dice: &mut Stream, choices: &[(usize, T)]) -> T {
    let mut lot = dice.below(choices.iter().map(|(share, _)| share).sum());
    for &(share, choice) in choices {
        if lot < share {
            return choice;
        }
        lot -= share;
    }
    unreachable!("the lot is below the sum of the shares")
}

/// From `low` to `high`, with every doubling as likely as any other.
fn spread(dice: &mut Stream, low: f64, high: f64) -> f64 {
    low * libm::pow(high / low, dice.uniform())
}

/// The share that is left after each step, if half is left after `half_life` of them.
fn decay(half_life: f64) -> f32 {
    libm::pow(0.5, 1.0 / half_life) as f32
}
