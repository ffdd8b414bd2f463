//! The games `gun` and `versus`.

#[path = "../../../env-core/tests/core/common.rs"]
mod common;
#[path = "../../../env-core/tests/core/conformance.rs"]
mod conformance;

mod champion;
mod direct;
mod generated;
mod gun;
mod opponents;
mod rivals;
mod versus;

use sidestep_agents::gun::GunGame;
use sidestep_agents::seat::{Files, spell_out};
use sidestep_agents::versus::Versus;
use sidestep_core::config::Settings;

/// Lets the words of a test name the shipped policies.
fn with_policies(settings: Settings) -> Settings {
    spell_out(&settings, Files::Closed).unwrap()
}

conformance::conform! {
    gun_alone: super::GunGame = "dodger=random max_turns=200",
    gun_in_full: super::GunGame =
        "dodger=learned-1,still power=[0.1,3] shooter_movement=orbit dodger_gun=linear rules=tank-royale max_turns=180",
    gun_generated: super::GunGame = "dodger=generated shooter_movement=orbit max_turns=200",
    versus_generated: super::Versus = "opponent=generated+generated max_turns=200",
    versus_whole: super::Versus = "opponent=rammer,mirror,shielder,random+learned",
    versus_champion: super::Versus = "opponent=champion max_turns=200",
    versus_both_seats: super::Versus = "seats=2 gun_cooling_rate=0.5 reward=energy",
    versus_direct: super::Versus = "seats=2 action=direct observation=scan field=[400,400] gun_cooling_rate=0.5",
    versus_direct_waves: super::Versus = "action=direct opponent=rammer,random+linear frame_skip=3",
    versus_driving: super::Versus = "gun=knn opponent=learned-1+linear observation=scan action=orbit frame_skip=3",
    versus_firing: super::Versus = "body=random opponent=random+linear max_turns=200",
    expected_hits: sidestep_core::duel::Duel = "shooter=learned-1,linear reward=expected-hits observation=scan",
    policy_as_shooter: sidestep_core::duel::Duel = "shooter=learned power=[1,3] observation=scan",
}
