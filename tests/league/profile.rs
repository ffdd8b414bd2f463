//! Where on the waves a dodger was, and where it was hit. The charts are tested in a browser.

use std::fs;

use sidestep_agents::record::{About, Histogram, Profile, Recording, Segment};

use crate::Scratch;

const HEAD_ON: usize = Histogram::BINS / 2;

impl Scratch {
    fn about(&self, stem: &str) -> About {
        Recording::open(fs::read(self.path(&format!("{stem}.jsonl.gz"))).unwrap()).unwrap().unwrap().about
    }
}

fn waves(profile: &Profile, segment: Segment) -> u64 {
    profile.segments.get(&segment).map_or(0, |histogram| histogram.waves.iter().sum())
}

#[test]
fn a_still_dodger_is_hit_head_on_at_the_distance_that_it_started_from() {
    for game in ["duel --agents still --shooters head-on", "gun --agents head-on --opponents still"] {
        let scratch = Scratch::new();
        let result = scratch.json(&format!("eval --game {game} --battles 30 --set rounds=1 --record @."));
        let profile = scratch.about(scratch.list(".")[0].trim_end_matches(".jsonl.gz")).profile.unwrap();
        let (all, cell) = (&profile.segments[&Segment::All], &result["cells"][0]);
        assert_eq!(cell["hits"], all.hits[HEAD_ON], "{game}");
        assert_eq!(waves(&profile, Segment::All), all.waves[HEAD_ON]);
        assert_eq!(waves(&profile, Segment::Reversal), 0);

        let mut hits = [0; 3];
        for battle in cell["battles"].as_array().unwrap() {
            let distance = battle["distance"].as_f64().unwrap() / battle["turns"].as_f64().unwrap();
            hits[usize::from(distance >= 300.0) + usize::from(distance >= 500.0)] +=
                battle["hits"].as_u64().unwrap();
        }
        let bands = [Segment::Close, Segment::Middle, Segment::Far];
        assert_eq!(bands.map(|band| profile.segments[&band].hits[HEAD_ON]), hits);
        assert!((1..waves(&profile, Segment::All)).contains(&waves(&profile, Segment::Wall)));
    }
}

#[test]
fn a_linear_gun_hits_a_dodger_that_goes_on_and_a_head_on_gun_one_that_comes_back() {
    for rules in ["classic", "tank-royale"] {
        let scratch = Scratch::new();
        let line = "eval --agents random --shooters head-on,linear --set rounds=5 --record @.";
        scratch.json(&format!("{line} --set rules={rules}"));
        let [head_on, linear] = ["head-on", "linear"].map(|gun| {
            let profile = scratch.about(&format!("random-vs-{gun}-first")).profile.unwrap();
            let hits = profile.segments[&Segment::All].hits;
            let sum: f64 =
                (0..Histogram::BINS).map(|bin| hits[bin] as f64 * Histogram::guess_factor(bin)).sum();
            sum / hits.iter().sum::<u64>() as f64
        });
        assert!(head_on.abs() < 0.05 && linear > 0.3, "{rules}: {head_on} and {linear}");
    }
}

#[test]
fn a_report_counts_every_round_once_whichever_were_kept() {
    let scratch = Scratch::new();
    let line = "eval --agents random --shooters linear --battles 3 --set rounds=2";
    scratch.json(&format!("{line} --record @all --out @a"));
    scratch.json(&format!("{line} --record @worst --out @b --keep worst"));
    scratch.json(&format!("{line} --record @other --out @c --seed 1"));
    scratch.json(&format!("{line} --out @plain --seed 2"));
    let [first, worst, other] =
        ["all/random-vs-linear-first", "worst/random-vs-linear-worst", "other/random-vs-linear-last"]
            .map(|stem| scratch.about(stem).profile.unwrap());
    assert_eq!(first, worst);
    assert!(scratch.read("b/index.html").contains("over 6 rounds"));
    assert!(!scratch.read("plain/index.html").contains("All waves"));

    scratch.json("report @a @b @c @plain --out @merged");
    let page = scratch.read("merged/index.html");
    let total = waves(&first, Segment::All) + waves(&other, Segment::All);
    assert!(page.contains("over 12 rounds") && page.contains(&format!(">{total} waves")));
}

#[test]
fn a_recording_of_the_real_engine_still_opens_with_its_profile() {
    let scratch = Scratch::new();
    scratch.stored("robocode-1.jsonl.gz");
    scratch.json("replay @robocode-1.jsonl.gz");
    assert!(scratch.read("robocode-1.html").contains("in real Robocode"));
    let About { profile, first_hits, tally, .. } = scratch.about("robocode-1");
    assert_eq!(profile.unwrap().segments[&Segment::All].hits.iter().sum::<u64>(), tally.hits);
    assert!(u64::from(first_hits[&Segment::All]) <= tally.turns);
}
