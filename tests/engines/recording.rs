//! Rounds that are recorded in the real engine.

use std::fs;
use std::path::Path;

use sidestep_agents::record::{About, Segment};
use sidestep_core::duel::trace::{Frame, Trace};
use sidestep_core::duel::{Belief, DODGER};

use crate::common::{self, refused};
use crate::robocode::{HOME, pack};

/// The words of `line`, where a leading `@` stands for `folder`.
fn words(folder: &Path, line: &str) -> Vec<String> {
    let path = |name| folder.join(name).display().to_string();
    line.split_whitespace().map(|word| word.strip_prefix('@').map_or(word.into(), path)).collect()
}

/// Opens a recording, and checks that it is the round that was counted.
fn open(file: &Path) -> (Trace, About) {
    let trace: Trace = common::unzip(file).parse().unwrap();
    let about = About::of(&trace.notes).unwrap();
    let hits = trace.frames.iter().flat_map(|frame| &frame.hits).filter(|bullet| bullet.owner != DODGER);
    assert_eq!((trace.frames.len() as u64 - 1, hits.count() as u64), (about.tally.turns, about.tally.hits));
    let [start, next] = [0, 1].map(|turn| trace.frames[turn].robots[DODGER].position);
    assert!(start.distance(next) < 1.001);
    (trace, about)
}

/// The share of the shots at `seat` that its `beliefs` have a wave for, in the turn that they are fired.
fn heard<'a>(trace: &Trace, seat: usize, beliefs: impl Iterator<Item = &'a Option<Belief>>) -> f64 {
    let mut found = Vec::new();
    for (frame, belief) in trace.frames.iter().zip(beliefs) {
        for shot in frame.shots.iter().filter(|shot| shot.owner != seat) {
            let mut waves = belief.iter().flat_map(|belief| &belief.waves);
            found.push(waves.any(|wave| wave.origin.distance(shot.position) < 1e-6 && wave.radius < 20.0));
        }
    }
    found.iter().filter(|&&found| found).count() as f64 / found.len() as f64
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_league_keeps_rounds_with_the_waves_that_each_dodger_could_hear() {
    let scratch = tempfile::tempdir().unwrap();
    let line = "robocode --agents spin=java:sample.SpinBot,surfer --shooters circular --battles 1 --set rounds=3 \
                --set max_turns=400 --record @rounds --keep first,worst --out @out";
    let result = common::json(words(scratch.path(), line));
    let page = fs::read_to_string(scratch.path().join("out/index.html")).unwrap();
    assert_eq!(scratch.path().join("rounds").read_dir().unwrap().count(), 4);

    for (agent, cell) in ["spin", "surfer"].into_iter().zip(result["cells"].as_array().unwrap()) {
        let (trace, about) = open(&scratch.path().join(format!("rounds/{agent}-vs-circular-worst.jsonl.gz")));
        assert!(page.contains(&format!("{agent}-vs-circular-worst.html")));
        assert!(heard(&trace, DODGER, trace.frames.iter().map(|frame| &frame.belief)) > 0.9);
        // Only our own dodger can tell where it expected a bullet.
        let mut waves = trace.frames.iter().flat_map(|frame| &frame.belief).flat_map(|belief| &belief.waves);
        assert_eq!(waves.any(|wave| !wave.danger.is_empty()), agent == "surfer");

        let profile = about.profile.unwrap();
        assert_eq!(profile.rounds, 3);
        assert_eq!(cell["hits"], profile.segments[&Segment::All].hits.iter().sum::<u64>());
    }
    refused(words(scratch.path(), "verify @rounds"), &["has no commands"]);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_rumble_picks_a_pairings_rounds_from_all_its_battles_and_keeps_them_for_later() {
    let scratch = tempfile::tempdir().unwrap();
    let run = |line: &str| common::json(words(scratch.path(), line));
    pack(&scratch.path().join("walls.jar"), &Path::new(HOME).join("robots"), &["sample/Walls.class"], &[]);
    let line = "rumble --robots @walls.jar --set rounds=2 --set turn_millis=10 --out @out";
    let alone = run(&format!("{line} --agents old=java:sample.SpinBot --record @one --keep first"));
    let both = run(&format!("{line} --agents new=java:sample.SpinBot --record @two --battles 2"));
    assert_eq!(both["battles"][0]["points"], alone["battles"][0]["points"]);

    let (earlier, _) = open(&scratch.path().join("one/old-vs-walls-first.jsonl.gz"));
    let [first, last, worst] = ["first", "last", "worst"]
        .map(|pick| open(&scratch.path().join(format!("two/new-vs-walls-{pick}.jsonl.gz"))));
    assert_eq!(first.0.frames, earlier.frames);
    assert_eq!([(first.1.battle, first.1.round), (last.1.battle, last.1.round)], [(0, 0), (1, 1)]);
    let share = |about: &About| about.tally.points / (about.tally.points + about.tally.enemy_points);
    assert!(share(&worst.1) <= share(&first.1).min(share(&last.1)));
    assert_eq!(worst.1.profile.unwrap().rounds, 4);
    assert!(heard(&last.0, 1, last.0.second_beliefs.iter()) > 0.5);

    run("report @out/leaderboard.json --replays @two --out @again");
    for folder in ["out", "again"] {
        let page = fs::read_to_string(scratch.path().join(folder).join("index.html")).unwrap();
        assert!(page.contains("over 4 rounds") && page.contains("new-vs-walls-worst.html"), "{folder}");
    }
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_challenge_links_its_rounds_and_profiles_the_side_that_dodges() {
    let scratch = tempfile::tempdir().unwrap();
    let jar = scratch.path().join("walls.jar");
    pack(&jar, &Path::new(HOME).join("robots"), &["sample/Walls.class"], &[]);
    let line = "rumble --challenge @file.rrc --robots @walls.jar --set turn_millis=10 \
                --agents me=still+linear --record @rounds --out @out";
    // Both play the same battle into one folder, and neither may take the other's rounds.
    for (scoring, dodger, shooter) in [("BULLET_DAMAGE", "walls", 0), ("MOVEMENT_CHALLENGE", "me", 1)] {
        fs::write(scratch.path().join("file.rrc"), format!("Walls\n{scoring}\n1\nwalls")).unwrap();
        common::json(words(scratch.path(), line));
        let (trace, about) = open(&scratch.path().join("rounds/me-vs-walls-worst.jsonl.gz"));
        let is_hit = |frame: &&Frame| frame.hits.iter().any(|bullet| bullet.owner == shooter);
        let hits = about.profile.unwrap().segments[&Segment::All].hits.iter().sum::<u64>();
        assert_eq!(hits, trace.frames.iter().filter(is_hit).count() as u64, "{scoring}");

        let turn = trace.frames.iter().position(|frame| is_hit(&frame)).unwrap();
        let page = fs::read_to_string(scratch.path().join("out/index.html")).unwrap();
        assert!(
            page.contains(&format!("<h3>{dodger} ")) && page.contains(&format!(".html#turn={turn}\"")),
            "{scoring}"
        );
    }
}
