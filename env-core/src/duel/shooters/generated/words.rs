//! A recipe in words.

use super::bins::{Bins, Table};
use super::features::{COUNT, FEATURES};
use super::mlp::{HIDDEN, Mlp};
use super::neighbours::Neighbours;
use super::profile::{Kernel, Learning};
use super::recipe::{Recipe, Viewpoint};
use super::rule::Rule;
use super::way::Way;
use crate::duel::learning::BLOCK;
use crate::duel::learning::pattern::Likeness;

impl Recipe {
    /// How its gun aims: a paragraph for each way that it has, and one for all that they share.
    pub fn description(&self) -> Vec<String> {
        let ways = self.ways.iter().map(|way| self.way(way).join(" "));
        let mut paragraphs: Vec<_> = match self.ways.len() {
            1 => ways.collect(),
            count => {
                let contest = format!(
                    "It scores {count} ways to aim on every shot, and fires the best. Each score keeps {:.1}% \
                     of itself a shot.",
                    100.0 * self.score_decay
                );
                let numbered = (1..).zip(ways).map(|(number, way)| format!("{number}. {way}"));
                [contest].into_iter().chain(numbered).collect()
            }
        };
        paragraphs.push(self.manner().join(" "));
        paragraphs
    }

    fn way(&self, way: &Way) -> Vec<String> {
        let mut sentences = match way {
            &Way::Rule(rule) => vec![format!("It fires {}.", self::rule(rule))],
            Way::Bins(way) => bins(way),
            Way::Neighbours(way) => neighbours(way),
            Way::Network(way) => network(way),
            Way::Pattern { likeness, matches } => pattern(likeness, *matches),
            Way::Habits => {
                vec!["It plays forward the recent moments of driving most like the present.".into()]
            }
        };
        sentences.extend(way.learning().into_iter().flat_map(|learning| self.learning(learning)));
        sentences
    }

    fn learning(&self, learning: &Learning) -> Vec<String> {
        let &Learning { virtual_worth, hit_worth, half_life, kernel, width, prior } = learning;
        let sources = match self.wave_interval.filter(|_| virtual_worth > 0.0) {
            None => "It learns from real shots alone.".into(),
            Some(interval) => {
                let often = if interval == 1 { "turn".into() } else { format!("{interval} turns") };
                format!(
                    "It learns from real shots, and from a wave every {often} that counts {virtual_worth:.2}."
                )
            }
        };
        let hits = match hit_worth {
            ..0.0 => Some(format!("A hit counts {:.1} against its angle.", -hit_worth)),
            1.0 => None,
            _ => Some(format!("A hit counts {hit_worth:.0} times.")),
        };
        let shape = match kernel {
            Kernel::Bump => "a bump",
            Kernel::Plateau => "a plateau",
            Kernel::Tails => "a peak with long tails",
        };
        let sentences = [
            Some(sources),
            hits,
            half_life.map(|visits| format!("A visit counts half after {visits:.1} more.")),
            Some(format!("Each visit is {shape}, {width:.1} times as wide as the dodger.")),
            prior.map(|factor| format!("At first it expects the guess factor {factor:.2}.")),
        ];
        sentences.into_iter().flatten().collect()
    }

    fn manner(&self) -> Vec<String> {
        let uses_visits = |way: &Way| way.learning().is_some() || matches!(way, Way::Rule(Rule::Echo { .. }));
        let uses_factors = |way: &Way| {
            uses_visits(way)
                || matches!(
                    way,
                    Way::Rule(Rule::Oscillating { .. } | Rule::Random { .. } | Rule::Fixed { .. })
                )
        };
        let escape = match self.precise_escape {
            true => "Its escape angle allows for walls and for turning round.",
            false => "Its escape angle is the crude one.",
        };
        let visits = match self.exact_spans {
            true => "A shot's visit is the exact span that would have hit.",
            false => "A shot's visit is the dodger's centre.",
        };
        let viewpoint = match self.viewpoint {
            Viewpoint::Present => "It aims from where it stands.",
            Viewpoint::Muzzle => "It aims from where it will stand as it fires.",
            Viewpoint::Stale => "It aims by the dodger's position of a turn ago.",
        };
        let side = if self.bias > 0.0 { "clockwise" } else { "counter-clockwise" };
        let sentences = [
            self.ways.iter().any(uses_factors).then(|| escape.into()),
            self.ways.iter().any(uses_visits).then(|| visits.into()),
            Some(viewpoint.into()),
            (self.bias != 0.0).then(|| format!("It is off by {:.2}° {side}.", self.bias.abs().to_degrees())),
            (self.noise != 0.0).then(|| format!("Its aim wavers by {:.2}°.", self.noise.to_degrees())),
        ];
        sentences.into_iter().flatten().collect()
    }
}

fn rule(rule: Rule) -> String {
    let leading = |lead: f64, aim: &str| format!("with {:.0}% of the lead of {aim}", 100.0 * lead);
    match rule {
        Rule::HeadOn => "head-on".into(),
        Rule::Linear { lead } => leading(lead, "a linear aim"),
        Rule::Circular { lead } => leading(lead, "a circular aim"),
        Rule::WallBlind { lead } => leading(lead, "a linear aim that is blind to walls"),
        Rule::Averaged { turns } => format!("ahead by the mean lateral speed of about {turns:.0} turns"),
        Rule::Oscillating { reach, period } => {
            format!("in a sweep between the guess factors ±{reach:.2}, there and back in {period:.0} turns")
        }
        Rule::Random { reach } => format!("at random between the guess factors ±{reach:.2}"),
        Rule::Fixed { factor } => format!("at the guess factor {factor:.2}"),
        Rule::Echo { sign: ..0.0 } => "opposite the dodger's guess factor on the last shot".into(),
        Rule::Echo { .. } => "at the dodger's guess factor on the last shot".into(),
    }
}

fn bins(Bins { tables, bins, .. }: &Bins) -> Vec<String> {
    let table = |table: &Table| {
        let cuts = table.cuts.iter();
        let cuts =
            cuts.map(|cut| format!("{} ({} classes)", FEATURES[usize::from(cut.feature)].name, cut.classes));
        match table.cuts.len() {
            0 => "One table holds all situations together.".into(),
            _ => format!("One table is segmented by {}.", listed(cuts)),
        }
    };
    let aim = format!("It fires at the most visited of {bins} bins.");
    [aim].into_iter().chain(tables.iter().map(table)).collect()
}

fn neighbours(way: &Neighbours) -> Vec<String> {
    let &Neighbours { ref weights, memory, voters, falloff, lottery, shunned, .. } = way;
    let sentences = [
        Some(format!("It fires at the densest angle of the nearest {voters} of its last {memory} visits.")),
        Some(format!("Nearness is by {}.", weighted(weights))),
        (falloff > 0).then(|| format!("A vote falls with its distance to the power {falloff}.")),
        (lottery > 0).then(|| format!("Each is weighed by a lot to the power {lottery}.")),
        (shunned > 0).then(|| format!("The nearest {shunned} count against their angles.")),
    ];
    sentences.into_iter().flatten().collect()
}

fn network(Mlp { weights, rate, .. }: &Mlp) -> Vec<String> {
    vec![
        format!(
            "It fires where a network of {HIDDEN} hidden units, learning at the rate {rate:.2}, expects the dodger."
        ),
        format!("Its inputs are {}.", weighted(weights)),
    ]
}

fn pattern(likeness: &Likeness, matches: usize) -> Vec<String> {
    let &Likeness { memory, speeds, turns, .. } = likeness;
    let lead_up = BLOCK * speeds.iter().filter(|&&weight| weight > 0).count();
    let steering = if turns > 0 { format!(", and the steering of {BLOCK}") } else { String::new() };
    vec![
        format!(
            "It plays forward the best {matches} of the matches for the present in the last {memory} turns."
        ),
        format!("It compares the speeds of {lead_up} turns{steering}."),
    ]
}

/// The features that have a weight, heaviest first.
fn weighted(weights: &[u8; COUNT]) -> String {
    let mut used: Vec<_> = weights.iter().zip(&FEATURES).filter(|&(&weight, _)| weight > 0).collect();
    used.sort_by_key(|&(&weight, _)| std::cmp::Reverse(weight));
    listed(used.into_iter().map(|(weight, feature)| format!("{} ({weight})", feature.name)))
}

fn listed(items: impl Iterator<Item = String>) -> String {
    match &items.collect::<Vec<_>>()[..] {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        alone => alone.concat(),
    }
}
