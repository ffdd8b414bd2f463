//! A challenge's file, its scores and its merges, from made-up battles.

use serde_json::{Value, json};
use sidestep_core::random::Stream;
use sidestep_robocode::rumble::{Challenge, Results, Standings};

use crate::rumble::{battle, rumble};
use crate::{Scratch, column};

const FILE: &str = "Two groups\nAVERAGE_BULLET_DAMAGE\n35 rounds\n\nEasy {\n  a.One 1.0\n  a.Two 2.0TC\n}\n\
                    # a.Old 0.1\nHard {\n  b.Three 3\n}\n";

fn parsed(text: &str) -> Value {
    json!(text.parse::<Challenge>().unwrap())
}

/// A battle whose points are `own` and `other`.
fn played(agent: &str, opponent: &str, season: usize, [own, other]: [f64; 2]) -> Value {
    let mut battle = battle(agent, opponent, season, [0.0; 2]);
    [battle["points"], battle["survival_points"]] = [json!([own, other]), json!([0, 0])];
    battle
}

/// A result of `battles` in the challenge of `text`.
fn result(text: &str, battles: impl IntoIterator<Item = Value>) -> String {
    rumble(battles.into_iter().collect(), json!({ "challenge": parsed(text) }))
}

#[test]
fn a_file_is_read_as_roborunner_reads_it() {
    let expected = json!({
        "name": "Two groups", "scoring": "BULLET_DAMAGE", "rounds": 35, "field": [800, 600],
        "groups": [
            { "name": "Easy", "robots": ["a.One 1.0", "a.Two 2.0TC"] },
            { "name": "Hard", "robots": ["b.Three 3"] },
        ],
    });
    assert_eq!(parsed(FILE), expected);
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", " \r\r"),
        (" 1.0", "\t1.0,"),
        ("35 rounds", "35"),
        ("BULLET", "bullet"),
        ("3\n}", "3"),
    ] {
        assert_eq!(parsed(&FILE.replace(from, to)), expected, "{to:?}");
    }
    let groups = json!([{ "name": "G", "robots": ["a.A 1", "a.B 1"] }, { "name": "", "robots": ["a.D 1"] }]);
    assert_eq!(
        parsed("\nENERGY_CONSERVED\n500\n1000\na.A 1\nG {\na.B 1\na.C 1 # slow\n}\nEmpty {\n}\n900\na.D 1"),
        json!({ "name": "", "scoring": "MOVEMENT_CHALLENGE", "rounds": 500, "field": [1000, 900], "groups": groups })
    );
}

#[test]
fn reference_robots_are_found_by_their_exact_versions_and_a_bad_file_is_refused() {
    let scratch = Scratch::new();
    for jar in ["a.One_1.0", "a.One_1.0-beta", "a.Two_2.0", "a.Two_2.0TC", "b.Three_3", "b.Four_4-beta"] {
        scratch.write(&format!("{jar}.jar"), "");
    }
    let list = "rumble --list --robots @ --challenge @file.rrc";
    scratch.write("file.rrc", format!("\u{feff}{FILE}"));
    assert_eq!(scratch.json(list)["opponents"], json!(["a.One_1.0", "a.Two_2.0TC", "b.Three_3"]));
    scratch.refused(&format!("{list} --sample 2"), &["--sample"]);
    for (from, to, cause) in [
        ("b.Three 3", "b.Four 4\nb.Five 5", "lacks these jars of the challenge: b.Four_4.jar, b.Five_5.jar"),
        ("a.Two 2.0TC", "a.Two", "could be any of a.Two_2.0, a.Two_2.0TC"),
        ("b.Three 3", "b.Three 3, a.One 1.0", "is a melee"),
        ("BULLET", "RAM", "`AVERAGE_RAM_DAMAGE` is no way of scoring; allowed: PERCENT_SCORE"),
        ("35 rounds", "many", "`many` is no number of rounds"),
        ("35 rounds", "0", "`rounds` cannot be 0"),
        ("35 rounds", "35\n100", "cannot be 100; allowed: 400 to 5000"),
        ("  ", "#", "it lists 0 robots"),
        (FILE, "", "must begin with three lines"),
    ] {
        scratch.write("file.rrc", FILE.replace(from, to));
        scratch.refused(list, &[cause]);
    }
}

#[test]
fn seasons_are_added_up_before_a_share_is_taken_and_each_group_counts_once() {
    let scratch = Scratch::new();
    let text = "C\nPERCENT_SCORE\n35\nEasy {\none\ntwo\n}\nHard {\nthree\n}\nLost {\nfour\n}";
    // By APS the order would be the other.
    let season = |number, first: [f64; 2]| {
        let even = [("one", first), ("two", [40.0, 60.0]), ("three", [60.0, 40.0])];
        let uneven = [("one", [90.0, 10.0]), ("two", [90.0, 10.0]), ("three", [20.0, 80.0])];
        let all = [("even", even), ("uneven", uneven)].map(|(agent, battles)| {
            battles.map(|(opponent, points)| played(agent, opponent, number, points))
        });
        result(text, all.concat())
    };
    scratch.write("first", season(0, [300.0, 0.0]));
    scratch.write("second", season(1, [20.0, 80.0]));
    assert_eq!(scratch.json("report @first")["ranking"][0]["score_ci"], json!([null, null]));

    let merged = scratch.json("report @first @second @first --out @out");
    assert_eq!(column(&merged["ranking"], "score"), json!([60.0, 55.0]));
    assert_eq!(column(&merged["ranking"][0]["groups"], "score"), json!([60.0, 60.0, null]));
    assert_eq!(merged["ranking"][0]["lead"]["value"], 5.0);
    assert_eq!(column(&merged["differences"], "difference"), json!([-50.0, 40.0, -10.0]));
    assert_eq!(scratch.json("report @out"), merged);
    for file in ["out/leaderboard.md", "out/index.html"] {
        for words in ["Easy", "Seasons: 2,", "asks for 35 rounds", "scores are of a part only"] {
            assert!(scratch.read(file).contains(words), "{file}: {words}");
        }
    }
}

#[test]
fn a_challenge_merges_only_with_itself() {
    let scratch = Scratch::new();
    let text = "C\nPERCENT_SCORE\n35\nfoe";
    let battles = || [played("me", "foe", 0, [1.0, 1.0])];
    let with_jar = |jar: &str| {
        rumble(battles().into(), json!({ "challenge": parsed(text), "opponent_identities": { "foe": jar } }))
    };
    scratch.write("ours", with_jar("sha256:a"));
    for (theirs, cause) in [
        (result(&text.replace("PERCENT", "SURVIVAL"), battles()), "by SURVIVAL_SCORE"),
        (result(&format!("{text}\n1000"), battles()), "[1000, 600]"),
        (result(&format!("{text}\nother"), battles()), "differ in their groups or reference robots"),
        (result(&text.replace("foe", "other"), battles()), "its battles are not those of its challenge"),
        (rumble(battles().into(), json!({})), "one is a challenge, and another is not"),
        (with_jar("sha256:b"), "different jars for one reference robot"),
    ] {
        scratch.write("theirs", theirs);
        scratch.refused("report @ours @theirs", &[cause]);
    }
}

#[test]
fn intervals_cover_the_truth_with_few_seasons() {
    const TRIALS: u32 = 1000;
    let mut rng = Stream::default();
    let robots = ["a", "b", "c", "d", "e", "f"];
    let text = "C\nPERCENT_SCORE\n35\nMany {\na\nb\nc\nd\n}\nFew {\ne\nf\n}";
    for seasons in [2, 3, 10] {
        let battles =
            (0..seasons).flat_map(|season| robots.map(|robot| played("me", robot, season, [0.0; 2])));
        let mut results = Results::from_json(&result(text, battles)).unwrap().unwrap();
        let mut covered = 0;
        for _ in 0..TRIALS {
            // Skewed, and more spread against each later robot. The mean points are always 80 to 20.
            for (battle, spread) in results.battles.iter_mut().zip((1..=6).cycle()) {
                let luck = rng.between(0.0, 1.0).powi(2) + rng.between(0.0, 1.0).powi(2) - 2.0 / 3.0;
                battle.counts.points = [80.0 + rng.between(-9.0, 9.0), 20.0 + 3.0 * f64::from(spread) * luck];
            }
            let [low, high] = Standings::new(&results).ranking[0].challenge.as_ref().unwrap().score_ci;
            covered += u32::from((low..=high).contains(&80.0));
        }
        println!("{seasons} seasons: {covered} of {TRIALS}");
        assert!((935..=995).contains(&covered), "{seasons} seasons: {covered} of {TRIALS}");
    }
}

#[test]
fn a_stored_challenge_opens_with_its_scores() {
    let scratch = Scratch::new();
    scratch.stored("rumble-1-challenge.json");
    let stored: Value = serde_json::from_str(&scratch.read("rumble-1-challenge.json")).unwrap();
    let opened = scratch.json("report @rumble-1-challenge.json");
    assert_eq!([&opened["challenge"], &opened["battles"]], [&stored["challenge"], &stored["battles"]]);
    for rank in 0..2 {
        let [now, then] = [&opened, &stored].map(|one| one["ranking"][rank]["score"].as_f64().unwrap());
        assert!((now - then).abs() < 1e-9, "{now} for {then}");
    }
}
