//! Each released dodger has the counts that it had in the release, bit for bit.

#[path = "../../../env-core/tests/pinned/table.rs"]
mod table;

use sidestep_agents::Roster;
use sidestep_agents::league::{Entrant, League};
use sidestep_core::arena::Arena;
use sidestep_core::duel::Duel;

use table::Digest;

const SURF_OPTIONS: [&str; 4] = [
    "waves=1:distance=300",
    "waves=3:exact_spans=off",
    "gun_heat_waves=off:weighted_models=off",
    "flattener=off:shadows=off",
];
const FULL_DUEL: &str = "shooter_movement=orbit dodger_gun=circular power=[0.5,3]";

/// Each case is a game, an agent, and config keys.
fn cases() -> Vec<String> {
    let mut cases = Vec::new();
    for rules in ["classic", "tank-royale"] {
        for agent in ["still", "random", "gun-prediction", "surfer", "goto-surfer", "oracle", "learned"] {
            cases.push(format!("duel {agent} rules={rules} rounds=2 max_turns=400"));
            cases.push(format!("duel {agent} rules={rules} rounds=2 shooter=random {FULL_DUEL}"));
        }
    }
    for agent in ["surfer", "goto-surfer"] {
        // Long enough for the surfer's own memories to fill.
        cases.push(format!("duel {agent} shooter=guess-factor rounds=35"));
        for options in SURF_OPTIONS {
            cases.push(format!("duel {agent}:{options} rounds=2 shooter=knn {FULL_DUEL}"));
        }
    }
    for agent in ["straight", "greedy", "uniform", "brainworks", "brainworks:reaction=5:early=off", "learned"]
    {
        cases.push(format!("arena {agent} rounds=2 max_turns=400 hunters=2"));
    }
    cases
}

#[test]
fn the_dodgers_play_as_released() {
    table::check(include_str!("digests.txt"), &cases(), |case| {
        match case.splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["duel", agent, words] => play::<Duel>(agent, words),
            ["arena", agent, words] => play::<Arena>(agent, words),
            _ => unreachable!("{case}"),
        }
    });
}

/// Digests the counts of one battle against each shooter.
fn play<G: Roster>(agent: &str, words: &str) -> Digest {
    let league = League::<G>::new(&table::settings(words), 1, 3).unwrap();
    // The release knew no name but `learned` for what is now `learned-1`.
    let entrant = Entrant::named(&agent.replace("learned", "learned-1")).or_else(|_| Entrant::named(agent));
    let leaderboard = league.play(&[entrant.unwrap()]).unwrap();
    let mut digest = Digest::default();
    for cell in leaderboard.cells() {
        digest.text(&cell.shooter);
        cell.battles.iter().for_each(|battle| digest.tally(&battle.tally));
        cell.by_round.shots.iter().chain(&cell.by_round.hits).for_each(|&count| digest.word(count));
    }
    digest
}
