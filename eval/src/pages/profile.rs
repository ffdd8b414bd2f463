//! The section of a report that shows where on the waves each dodger was, and where it was hit.

use std::fmt::Write;

use minijinja::{Value, context};
use sidestep_agents::record::{Histogram, Profile, Segment};

use crate::league::replays::Link;

/// A chart reaches at least this share of its waves, so that a flat profile looks low.
const LEAST_TOP: f64 = 0.15;

/// The section for the recordings of `links`, in their order, or nothing if none has a profile. The dodgers are
/// the agents, unless those `are_guns`.
pub fn section(links: &[&Link], are_guns: bool) -> Option<Value> {
    let links: Vec<_> = links.iter().copied().filter(|link| link.about.profile.is_some()).collect();
    let enemies = groups(&links, |link| name(link, are_guns));
    let view = |links: &[&Link]| -> Vec<Value> {
        let rows = groups(links, |link| name(link, !are_guns));
        rows.iter().map(|(dodger, links)| row(dodger, links)).collect()
    };
    // The first view pools all the enemies.
    let mut views = vec![view(&links)];
    if enemies.len() > 1 {
        views.extend(enemies.iter().map(|(_, links)| view(links)));
    }
    let enemies: Vec<_> = enemies.into_iter().map(|(name, _)| name).collect();
    let (wall, reversal) = (Segment::WALL as u32, Segment::REVERSAL as u32);
    (!links.is_empty()).then(|| context! { enemies, views, wall, reversal })
}

fn name(link: &Link, of_agent: bool) -> &str {
    if of_agent { &link.about.agent } else { &link.about.shooter }
}

/// `links` by their `key`, in the order that the keys first come.
fn groups<'a, K: PartialEq>(links: &[&'a Link], key: impl Fn(&'a Link) -> K) -> Vec<(K, Vec<&'a Link>)> {
    let mut groups: Vec<(K, Vec<_>)> = Vec::new();
    for &link in links {
        let own = key(link);
        match groups.iter_mut().rfind(|(known, _)| *known == own) {
            Some((_, group)) => group.push(link),
            None => groups.push((own, vec![link])),
        }
    }
    groups
}

/// The charts of one dodger, over the cells of `links`.
fn row(dodger: &str, links: &[&Link]) -> Value {
    let mut sum = Profile::default();
    // Every recording of a run has the profile of that whole run, so only one of them counts.
    for (_, run) in groups(links, |link| (&link.about.agent, &link.about.shooter, link.about.run)) {
        let profiles = run.iter().filter_map(|link| link.about.profile.as_ref());
        profiles.max_by_key(|profile| profile.rounds).into_iter().for_each(|profile| sum.add(profile));
    }
    let panel = |segment: &Segment| {
        let hits = links.iter().filter_map(|link| Some((link, link.about.first_hits.get(segment)?)));
        let example = hits.max_by_key(|(link, _)| link.about.tally.hits);
        context! {
            title => title(*segment),
            chart => sum.segments.get(segment).and_then(chart),
            example => example.map(|(link, turn)| format!("{}#turn={turn}", link.address)),
        }
    };
    context! { dodger, rounds => sum.rounds, panels => Segment::ALL.iter().map(panel).collect::<Vec<_>>() }
}

fn title(segment: Segment) -> String {
    match segment {
        Segment::All => "All waves".into(),
        Segment::Close => format!("Distance under {}", Segment::CLOSE),
        Segment::Middle => format!("Distance {} to {}", Segment::CLOSE, Segment::FAR),
        Segment::Far => format!("Distance over {}", Segment::FAR),
        Segment::Wall => "Near a wall".into(),
        Segment::Reversal => "After a reversal".into(),
    }
}

/// The bars of a histogram that has any waves, in a box that is a unit wide for each bin and 100 high.
fn chart(histogram: &Histogram) -> Option<Value> {
    let [waves, hits] = [histogram.waves, histogram.hits].map(|bins| bins.map(|count| count as f64));
    let total: f64 = waves.iter().sum();
    let (peak, &most) = waves.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)).filter(|_| total > 0.0)?;
    let height = |count: f64| 100.0 * count / most.max(LEAST_TOP * total);
    let bars = |counts: &[f64]| {
        let filled = counts.iter().enumerate().filter(|&(_, &count)| count > 0.0);
        filled.fold(String::new(), |mut path, (bin, &count)| {
            let _ = write!(path, "M{bin}.1 100v-{:.1}h.8V100z", height(count));
            path
        })
    };
    let percent = |count: f64| format!("{:.0}%", 100.0 * count / total);
    Some(context! {
        bins => Histogram::BINS,
        waves => total as u64,
        hit_rate => percent(hits.iter().sum()),
        peak => format!("{:.1}", Histogram::guess_factor(peak)).replace('-', "−"),
        peak_share => percent(most),
        wave_bars => bars(&waves),
        hit_bars => bars(&hits),
        flat => format!("{:.1}", 100.0 - height(total / Histogram::BINS as f64)),
    })
}
