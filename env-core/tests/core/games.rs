//! The configs of this crate's games that are held to the table in `conformance.rs`.

use crate::conformance::conform;

conform! {
    duel: sidestep_core::duel::Duel = "",
    duel_in_lanes: sidestep_core::duel::Duel = "shooter=linear,head-on dodger_gun=linear power=[0.1,3] reward=hits",
    duel_in_full: sidestep_core::duel::Duel =
        "shooter_movement=random power=[0.1,3] dodger_gun=virtual-guns action=continuous observation=oracle reward=near-miss",
    duel_rammed: sidestep_core::duel::Duel =
        "shooter_movement=ram action=orbit observation=scan reward=hits frame_skip=2 gun_cooling_rate=0.7 field=[400,400]",
    duel_drawn: sidestep_core::duel::Duel =
        "observation=percept shooter=a=knn:memory=9,pattern:matches=3 shooter_movement=orbit,ram field=[[400,400],[900,700]]",
    duel_generated: sidestep_core::duel::Duel =
        "shooter=generated dodger_gun=generated shooter_movement=orbit power=[0.1,3] gun_cooling_rate=0.3",
    duel_heard: sidestep_core::duel::Duel = "observation=heard action=orbit rules=tank-royale shooter=linear",
    duel_surfed: sidestep_core::duel::Duel =
        "observation=surf frame_skip=2 shooter=linear dodger_gun=head-on field=[400,400]",
    tank_royale: sidestep_core::duel::Duel = "rules=tank-royale shooter_movement=orbit dodger_gun=linear",
    arena: sidestep_core::arena::Arena = "",
    arena_crowded: sidestep_core::arena::Arena = "hunters=3 map=generated health=30 frame_skip=2",
    arena_with_own_weapons: sidestep_core::arena::Arena =
        "hunters=2 running_speed=800 weapons=[{name='ring',speed=200,missiles=9,spread=360},{name='dart',speed=9000,range=300}]",
}
