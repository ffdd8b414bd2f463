//! Ranks, leads, and figures that there are none of.

use serde_json::{Value, json};
use sidestep_agents::league::{Cell, Leaderboard, League, NamedAgent, Side, Timing};
use sidestep_core::Tally;
use sidestep_core::config::Settings;
use sidestep_core::duel::{Duel, DuelConfig};
use sidestep_core::random::Stream;

use crate::{SMALL, Scratch, column};

/// Three made-up battles of each of `agents` against two guns.
fn made_up(agents: usize, rng: &mut Stream) -> Leaderboard {
    let league = League::<Duel>::new(&Settings::default().and("shooter", "linear,knn"), 3, 0).unwrap();
    let mut cells = Vec::new();
    for agent in 0..agents {
        let [least, spread] = [rng.below(60), 1 + rng.below(30)];
        for fixture in league.fixtures() {
            let mut cell = Cell::new(&format!("agent-{agent}"), fixture);
            for battle in 0..3 {
                let hits = (least + rng.below(spread)) as u64;
                cell.count(battle, 0, Tally { rounds: 1, turns: 100, shots: 100, hits, ..Tally::default() });
            }
            cells.push(cell);
        }
    }
    league.leaderboard(cells, Timing::default())
}

#[test]
fn no_two_agents_that_clearly_differ_share_a_rank() {
    let mut rng = Stream::default();
    let [mut shared, mut chains] = [0; 2];
    for _ in 0..200 {
        let leaderboard = made_up(8, &mut rng);
        let ranking = leaderboard.ranking();
        let rank = |agent| ranking.places.iter().find(|place| place.agent == agent).unwrap().rank;
        for pair in ranking.differences.iter().filter(|pair| rank(pair.agent) == rank(pair.other)) {
            assert!(pair.is_tie, "{pair:?}");
            shared += 1;
        }
        for (index, pair) in ranking.places.windows(2).enumerate() {
            let lead = ranking.lead(index).unwrap();
            assert_eq!(lead.value, pair[1].score.value - pair[0].score.value);
            assert_eq!(lead.interval[0] <= 0.0, pair[0].tied_with.contains(&pair[1].agent));
            chains += usize::from(lead.interval[0] <= 0.0 && pair[0].rank != pair[1].rank);
        }
    }
    assert!(shared > 100 && chains > 20, "{shared} ties and {chains} broken chains");
}

#[test]
fn the_arenas_worst_is_not_tied_to_its_best_and_every_lead_is_shown() {
    let scratch = Scratch::new();
    let line = "eval --game arena --agents greedy,brainworks,uniform,straight --battles 3 --set rounds=2";
    let result = scratch.json(&format!("{line} --out @out"));
    let places = result["ranking"].as_array().unwrap();
    assert_eq!([&places[3]["agent"], &places[3]["lead"]], [&json!("straight"), &Value::Null]);
    assert_ne!(places[3]["rank"], 1);

    let table = scratch.read("out/leaderboard.md");
    for (pair, row) in places.windows(2).zip(table.lines().skip(2)) {
        let [upper, lower] = [0, 1].map(|index| pair[index]["goals_per_minute"].as_f64().unwrap());
        let [low, high] = [0, 1].map(|end| pair[0]["lead_ci"][end].as_f64().unwrap());
        assert_eq!(pair[0]["lead"], upper - lower);
        assert!(row.contains(&format!("{:.2} ({low:.2} to {high:.2})", upper - lower)), "{row}");
    }
}

#[test]
fn past_a_thousand_agents_only_neighbours_are_listed_as_pairs() {
    let leaderboard = made_up(1001, &mut Stream::default());
    let ranking = leaderboard.ranking();
    assert_eq!(ranking.differences.len(), 1000);
    let [upper, lower] = [999, 1000].map(|index| ranking.places[index].score.value);
    assert_eq!(ranking.lead(999).unwrap().value, lower - upper);
    assert_eq!(leaderboard.ranking_of(Side::Shooters, None).over.len(), 1001);
}

#[test]
fn a_cell_with_no_shots_has_no_rate() {
    let scratch = Scratch::new();
    // A gun is hot for the first 30 turns.
    let result = scratch.json(&format!("{SMALL} --set max_turns=10 --out @out"));
    assert_eq!(column(&result["cells"], "shots"), json!([0, 0, 0, 0]));
    assert_eq!(column(&result["cells"], "hit_rate"), json!([null, null, null, null]));
    assert_eq!(column(&result["ranking"], "hit_rate"), json!([null, null]));
    assert_eq!(scratch.json("report @out"), result);
    let table = scratch.read("out/leaderboard.md");
    assert!(table.contains("no shots") && !table.contains("| 0.00% |"), "{table}");
    assert!(scratch.read("out/index.html").contains("no shots"));
    assert!(scratch.read("out/leaderboard.csv").contains("still,head-on,default,1,3,0,0,,"));
}

#[test]
fn an_agent_that_was_never_shot_at_is_placed_last() {
    let scratch = Scratch::new();
    let mut result = scratch.json(SMALL);
    for cell in result["cells"].as_array_mut().unwrap().iter_mut().filter(|cell| cell["agent"] == "random") {
        for battle in cell["battles"].as_array_mut().unwrap() {
            battle["shots"] = json!(0);
            battle["hits"] = json!(0);
        }
    }
    scratch.write("unshot.json", result.to_string());
    let ranking = &scratch.json("report @unshot.json")["ranking"];
    assert_eq!(
        [column(ranking, "agent"), column(ranking, "rank")],
        [json!(["still", "random"]), json!([1, 2])]
    );
    assert_eq!(ranking[0]["lead"], Value::Null);
}

#[test]
fn shooters_are_ranked_over_the_same_cells_by_how_often_they_hit() {
    let scratch = Scratch::new();
    let line = "eval --agents still,random --shooters random,wide=knn:neighbours=64 --set rounds=2";
    let by_agents = scratch.json(&format!("{line} --out @agents"));
    let result = scratch.json(&format!("{line} --rank shooters --out @shooters"));
    assert_eq!(result["cells"], by_agents["cells"]);
    assert_eq!(column(&result["ranking"], "shooter"), json!(["wide", "random"]));
    assert_eq!(column(&result["ranked_over"], "agent"), json!(["still", "random"]));
    let rate = |cell: usize| result["cells"][cell]["hit_rate"].as_f64().unwrap();
    assert_eq!(result["ranking"][0]["hit_rate"], (rate(1) + rate(3)) / 2.0);
    assert!(result["ranking"][0]["lead"].as_f64().unwrap() > 0.0);

    assert_eq!(scratch.json("report @agents --rank Shooters"), result);
    assert_eq!(scratch.json("report @shooters"), by_agents);
    assert!(scratch.read("shooters/leaderboard.md").lines().nth(2).unwrap().contains("wide"));
    scratch.refused("eval --rank guns", &["guns", "agents", "shooters"]);
}

#[test]
fn report_ranks_over_the_chosen_shooters_alone() {
    let scratch = Scratch::new();
    let line = "eval --agents still,random --set rounds=1 --shooters";
    scratch
        .json(&format!("{line} head-on,wide=knn:neighbours=64,linear,knn:neighbours=8,memory=99 --out @all"));
    let options = "knn:neighbours=8,memory=99";
    for (asked, played) in [("Head_On,wide", "head-on,wide=knn:neighbours=64"), (options, options)] {
        assert_eq!(
            scratch.json(&format!("report @all --shooters {asked}")),
            scratch.json(&format!("{line} {played}"))
        );
    }
    scratch.refused("report @all --shooters pattern", &["`pattern`", "head-on, wide, linear"]);
}

#[test]
fn the_cost_over_all_variants_is_not_shown_as_any_one_variants() {
    let scratch = Scratch::new();
    scratch.stored("suite-1.toml");
    scratch.json("eval --agents still --suite @suite-1.toml --set rounds=1 --out @out");
    let tables = scratch.read("out/leaderboard.md");
    let (overall, variants) = tables.split_once("## slow").unwrap();
    assert!(overall.contains("µs per decision") && !variants.contains("µs per decision"));
}

#[test]
fn one_battle_ties_only_equals() {
    let line = "eval --agents surfer,still,twin=still --shooters head-on --battles 1 --set rounds=1";
    assert_eq!(column(&Scratch::new().json(line)["ranking"], "rank"), json!([1, 2, 2]));
}

#[test]
fn a_lead_is_over_the_starts_that_both_met_or_is_not_called_paired() {
    let scratch = Scratch::new();
    let play = |name: &str, flags: &str| {
        scratch
            .json(&format!("eval --agents {name}=random --suite unseen --set rounds=1 {flags} --out @{name}"))
    };
    play("many", "--battles 9");
    play("few", "--battles 3");
    let merged = scratch.json("report @many @few");
    assert_ne!(merged["ranking"][0]["hit_rate"], merged["ranking"][1]["hit_rate"]);
    assert_eq!(
        [&merged["ranking"][0]["lead"], &merged["differences"][0]["paired"]],
        [&json!(0.0), &json!(true)]
    );

    for (name, flags) in [("seeded", "--battles 9 --seed 2"), ("rerun", "--battles 9 --set run=1")] {
        play(name, flags);
        let merged = scratch.json(&format!("report @many @{name} --out @both"));
        assert_eq!(merged["differences"][0]["paired"], false, "{name}");
        assert!(scratch.read("both/leaderboard.md").contains("met other starts"));
    }
}

#[test]
fn a_shooters_row_has_its_own_share_and_says_whose_survival_it_shows() {
    let scratch = Scratch::new();
    let line =
        "eval --game versus --agents still+head-on --opponents rammer,idle=still+random --set rounds=1";
    let result = scratch.json(&format!("{line} --rank shooters --out @out"));
    let (best, cell) = (&result["ranking"][0], &result["cells"][0]);
    let share = |row: &Value| row["score_share"].as_f64().unwrap();
    assert_eq!([&best["shooter"], &cell["shooter"]], ["rammer", "rammer"]);
    assert!(
        share(best) > 0.5
            && (share(best) + share(cell) - 1.0).abs() < 1e-12
            && best["lead"].as_f64() > Some(0.0)
    );
    assert_eq!([&best["target_survival"], &best["survival"]], [&cell["survival"], &Value::Null]);
    let shown = format!("{:.2}% |", 100.0 * share(best));
    assert_eq!(scratch.read("out/leaderboard.md").lines().filter(|row| row.contains(&shown)).count(), 2);

    scratch
        .json("eval --game gun --agents linear --opponents still --set rounds=1 --rank shooters --out @guns");
    assert!(scratch.read("guns/leaderboard.md").starts_with("| rank | dodger |"));
    let page = scratch.read("guns/index.html");
    assert!(page.contains("Leaderboard of the dodgers") && page.contains("Ranking of the dodgers"));
}

#[test]
fn a_policy_is_charged_for_what_feeds_it() {
    let mut slow = NamedAgent::<Duel>::named("slow=learned-1").unwrap();
    assert!((slow.observer)(&DuelConfig::default()).is_some());
    slow.observer = |_| Some(Box::new(|_, _| std::thread::sleep(std::time::Duration::from_millis(1))));
    let settings = Settings::default().and("shooter", "linear").and("rounds", 1).and("max_turns", 50);
    let result = League::<Duel>::new(&settings, 2, 0).unwrap().play(&[slow]).unwrap();
    assert!(result.timing.microseconds_per_decision["slow"] > 990.0);
}
