//! A gun from another crate, which this test is.

use serde_json::json;
use sidestep_agents::league::{League, NamedAgent, Side};
use sidestep_core::config::Settings;
use sidestep_core::duel::{Duel, Gun, NamedGun, Sight};
use sidestep_core::random::Stream;

use crate::{Scratch, column};

/// Always aims this far off head-on.
#[derive(Clone)]
struct Fixed(f64);

impl Gun for Fixed {
    fn aim(&mut self, _: &Sight<'_>, _: &mut Stream) -> f64 {
        self.0
    }
}

#[test]
fn a_gun_that_returns_zeros_has_the_counts_of_head_on_and_is_ranked_beside_it() {
    let guns = [
        NamedGun::own("wide", || Fixed(1.0)).unwrap(),
        NamedGun::own("zeros", || Fixed(0.0)).unwrap(),
        NamedGun::named("head-on").unwrap(),
    ];
    let league =
        League::<Duel>::new(&Settings::default().and("rounds", 2), 4, 0).unwrap().against(&guns).unwrap();
    let mut leaderboard =
        league.play(&["still", "random"].map(|name| NamedAgent::named(name).unwrap())).unwrap();
    for [_, zeros, head_on] in leaderboard.cells().as_chunks().0 {
        assert_eq!([&zeros.shooter, &head_on.shooter], ["zeros", "head-on"]);
        assert_eq!((&zeros.battles, &zeros.by_round), (&head_on.battles, &head_on.by_round));
    }
    leaderboard.ranked = Side::Shooters;
    let places: Vec<_> = leaderboard.ranking().places.iter().map(|place| (place.rank, place.agent)).collect();
    assert_eq!(places, [(1, "zeros"), (1, "head-on"), (3, "wide")]);

    // The command line cannot make these guns, yet it merges their result with one of its own.
    let scratch = Scratch::new();
    scratch.write("mine.json", serde_json::to_string(&leaderboard).unwrap());
    scratch.json("eval --agents still,random --shooters again=head-on --set rounds=2 --out @built-in");
    let merged = scratch.json("report @mine.json @built-in --rank shooters --out @merged");
    assert_eq!(column(&merged["ranking"], "shooter"), json!(["zeros", "head-on", "again", "wide"]));
    assert_eq!(column(&merged["ranking"], "rank"), json!([1, 1, 1, 4]));
    assert_eq!(scratch.json("report @merged --rank shooters"), merged);
}

#[test]
fn two_versions_of_a_gun_under_one_label_are_never_pooled() {
    let scratch = Scratch::new();
    for (file, aim) in [("old", 0.0), ("new", 1.0)] {
        let guns = [NamedGun::own("mine", move || Fixed(aim)).unwrap()];
        let league = League::<Duel>::new(&Settings::default().and("rounds", 1), 2, 0).unwrap();
        let mut result = league.against(&guns).unwrap().play(&[NamedAgent::named("still").unwrap()]).unwrap();
        scratch.write(file, json!(result).to_string());
        result.identify_shooter("mine", file);
        scratch.write(&format!("known-{file}"), json!(result).to_string());
    }
    scratch
        .refused("report @old @new", &["`mine`", "two versions", &scratch.path("old"), &scratch.path("new")]);
    let merged = scratch.json("report @known-old @known-new --rank shooters --out @merged");
    assert_eq!(column(&merged["ranking"], "hit_rate"), json!([1.0, 0.0]));
    assert_eq!(merged["config"]["shooter"].as_array().unwrap().len(), 2);
    assert_eq!(scratch.json("report @merged @known-new --rank shooters")["ranking"], merged["ranking"]);
}

#[test]
fn a_gun_is_the_same_gun_in_a_release_that_counted_killing_blows_in_full() {
    let scratch = Scratch::new();
    let guns = [NamedGun::own("mine", || Fixed(0.0)).unwrap()];
    let league = League::<Duel>::new(&Settings::default().and("rounds", 1), 2, 0).unwrap();
    let mut result =
        json!(league.against(&guns).unwrap().play(&[NamedAgent::named("still").unwrap()]).unwrap());
    scratch.write("new", result.to_string());
    result.as_object_mut().unwrap().remove("shooter_identities");
    for battle in result["cells"][0]["battles"].as_array_mut().unwrap() {
        battle["damage"] = json!(112);
    }
    scratch.write("old", result.to_string());
    let merged = scratch.json("report @old @new");
    assert_eq!(merged["cells"][0]["damage_per_round"], 100.0);
    assert!(merged.get("agents_with_overkill").is_none());
}
