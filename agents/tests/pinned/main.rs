//! The shipped agents, and the games `gun` and `versus`, play as their golden files say, bit for bit.

#[path = "../../../env-core/tests/pinned/batch.rs"]
mod batch;
mod league;
#[path = "../../../env-core/tests/pinned/table.rs"]
mod table;

use sidestep_agents::gun::GunGame;
use sidestep_agents::versus::Versus;

/// Each is a game, how long and under which autoreset it is played, and config keys.
const GAMES: [&str; 16] = [
    "gun steps=150 envs=3 dodger=still,random",
    "gun steps=150 envs=3 dodger=random power=[0.1,3] shooter_movement=orbit reward=hits frame_skip=2",
    "gun steps=150 dodger=random rules=tank-royale dodger_gun=linear shooter_movement=random",
    "gun steps=40 envs=19 dodger=gun-prediction autoreset=same-step max_turns=300",
    "gun steps=150 dodger=surfer episode=battle",
    "gun steps=150 dodger=goto-surfer episode=battle",
    "gun steps=150 dodger=neural-surfer episode=battle",
    "versus steps=1500 envs=4 opponent=rammer,mirror,shielder,random+linear",
    "versus steps=1500 opponent=surfer+knn observation=heard reward=energy",
    "versus steps=1500 opponent=champion",
    "versus steps=600 gun=knn opponent=random+linear observation=surf action=orbit frame_skip=3",
    "versus steps=100 body=random opponent=random+linear",
    "versus steps=1500 envs=2 seats=2",
    "versus steps=1500 envs=2 seats=2 observation=scan gun_cooling_rate=0.5 field=[400,400]",
    "versus steps=300 seats=2 observation=surf frame_skip=3 autoreset=disabled max_turns=400",
    "versus steps=200 envs=19 seats=2 observation=percept autoreset=same-step max_turns=150",
];

#[test]
fn the_games_match_their_golden_file() {
    table::check("tests/pinned/games.txt", batch::COLUMNS, &GAMES.map(String::from), |case| {
        match case.split_once(' ').unwrap() {
            ("gun", words) => batch::play::<GunGame>(words),
            (_, words) => batch::play::<Versus>(words),
        }
    });
}

#[test]
fn the_agents_match_their_golden_file() {
    table::check("tests/pinned/digests.txt", ["counts"], &league::cases(), |case| [league::play(case)]);
}
