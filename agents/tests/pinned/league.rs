//! The counts of each shipped agent in a league.

use sidestep_agents::dodgers::generated::{DodgerKind, DodgerRecipe};
use sidestep_agents::league::{League, NamedAgent};
use sidestep_agents::{GameName, for_game};

use crate::table::{self, Digest};

const SURF_OPTIONS: [&str; 4] = [
    "waves=1:distance=300",
    "waves=3:exact_spans=off",
    "gun_heat_waves=off:weighted_models=off",
    "flattener=off:shadows=off",
];
const FULL_DUEL: &str = "shooter_movement=orbit dodger_gun=circular power=[0.5,3]";

/// Each case is a game, an agent, and config keys.
pub fn cases() -> Vec<String> {
    let mut cases = Vec::new();
    for rules in ["classic", "tank-royale"] {
        for agent in [
            "still",
            "random",
            "gun-prediction",
            "surfer",
            "goto-surfer",
            "neural-surfer",
            "oracle",
            "learned-1",
            "learned-2",
            "learned",
        ] {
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
    cases.push("duel neural-surfer shooter=generated rounds=10".into());
    cases.push(format!("duel unaided shooter=generated rounds=3 {FULL_DUEL}"));
    for agent in ["learned-1", "learned", "virtual-guns"] {
        cases.push(format!("gun {agent} dodger=random,surfer rounds=2"));
    }
    for agent in ["champion", "learned-1", "learned"] {
        cases.push(format!("versus {agent} opponent=shielder,surfer+knn rounds=2 max_turns=1000"));
    }
    for (kind, rules) in DodgerKind::ALL.iter().zip(["classic", "classic", "tank-royale"].iter().cycle()) {
        let dodgers: Vec<_> =
            (0..4).map(|place| format!("d{place}=generated:seed={}", seed_of(*kind, place))).collect();
        cases.push(format!(
            "gun circular dodger={} rounds=3 shooter_movement=orbit rules={rules}",
            dodgers.join(",")
        ));
    }
    cases.push("versus generated+generated opponent=generated+generated rounds=2".into());
    for agent in ["straight", "greedy", "uniform", "brainworks", "brainworks:reaction=5:early=off", "learned"]
    {
        cases.push(format!("arena {agent} rounds=2 max_turns=400 hunters=2"));
    }
    cases
}

/// The seed at this `place` among those of `kind`.
fn seed_of(kind: DodgerKind, place: usize) -> u64 {
    (0..).filter(|&seed| DodgerRecipe::of(seed).kind() == kind).nth(place).unwrap()
}

/// Digests the counts of one battle against each opponent.
pub fn play(case: &str) -> Digest {
    let [game, agent, words] = case.splitn(3, ' ').collect::<Vec<_>>()[..] else { unreachable!("{case}") };
    let leaderboard = for_game!(game.parse::<GameName>().unwrap(), G => {
        let league = League::<G>::new(&table::settings(words), 1, 3).unwrap();
        league.play(&[NamedAgent::named(agent).unwrap()]).unwrap()
    });
    let mut digest = Digest::default();
    for cell in leaderboard.cells() {
        digest.text(&cell.shooter);
        cell.battles.iter().for_each(|battle| digest.tally(&battle.tally));
        cell.by_round.shots.iter().chain(&cell.by_round.hits).for_each(|&count| digest.word(count));
    }
    digest
}
