//! Goals, and what a turn pays.

use proptest::prelude::*;
use sidestep_core::Game;
use sidestep_core::arena::{Arena, DODGER, Move};

use crate::stage::{arena, edited, rng_of, wander};

fn onward(arena: &Arena) -> Move {
    Move::nearest(arena.percept().route.way())
}

proptest! {
    #![proptest_config(crate::cases(100))]

    #[test]
    fn dying_never_pays(seed: u64, start in 0..100, reward in "progress|goals", gamma in 0.9..=1.0) {
        let (mut arena, mut rng) = (arena("generated", &format!("reward={reward}"), seed), rng_of(seed));
        prop_assume!((0..start).all(|_| !arena.turn(onward(&arena)).over));
        let mut doomed = edited(&arena, |world| {
            let mut fatal = crate::stage::rocket(world.bodies[DODGER].position, Default::default(), 1.0);
            fatal.flight.damage = 1e9;
            world.missiles.push(fatal);
        });
        let death = doomed.turn(Move::Stand);
        prop_assert!(death.over);

        // However the round goes on, and wherever it ends.
        let (mut sum, mut discount) = (0.0, 1.0);
        for _ in 0..600 {
            let turn = arena.turn(wander(&arena, &mut rng));
            sum += discount * turn.reward;
            discount *= gamma;
            prop_assert!(sum >= death.reward - 1e-9);
            if turn.over {
                break;
            }
        }
    }

    #[test]
    fn the_way_leads_safely_to_one_reachable_goal_after_another(seed: u64, map in "generated|ledges|rooms") {
        let mut arena = arena(&map, "hunters=0 reward=goals", seed);
        for reached in 1..=10 {
            let (goal, distance) = (arena.world().goal, arena.percept().route.remaining());
            prop_assert!(arena.world().map.reachable().contains(&goal));
            let turns = (1.2 * distance / 16.0) as u32 + 1;
            let paid = (0..turns).map(|_| arena.turn(onward(&arena)).reward).find(|&reward| reward != 0.0);
            prop_assert_eq!((paid, arena.tally().goals), (Some(1.0), reached));
            prop_assert_ne!(arena.world().goal, goal);
        }
    }
}

#[test]
fn the_clock_of_goals_per_minute_runs_on_after_a_death() {
    let mut arena = arena("open", "health=1 max_turns=1000", 0);
    let lived = (1..).find(|_| arena.turn(Move::Stand).over).unwrap();
    assert_eq!((arena.tally().deaths, arena.tally().forfeited_turns), (1, 1000 - lived));
}
