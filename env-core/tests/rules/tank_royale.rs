//! Tank Royale's rules that the traces exercise thinly or not at all.

use sidestep_core::duel::rules::tank_royale::{Bot, Event, Intent, World};
use sidestep_core::duel::{Rules, Setup};

/// Bot 1 faces east from (100, 300) with a cold gun. Bot 2 stands out of its way.
fn world(energies: [f64; 2]) -> World {
    let bot = |id, y, energy| Bot { id, x: 100.0, y, energy, ..Bot::default() };
    let mut world = World::default();
    let setup = Setup { rules: Rules::TankRoyale, ..Setup::default() };
    world.start(setup, [bot(1, 300.0, energies[0]), bot(2, 500.0, energies[1])]);
    world
}

fn drive(target_speed: f64) -> Option<Intent> {
    Some(Intent { target_speed, ..Intent::default() })
}

fn fire(firepower: f64) -> Option<Intent> {
    Some(Intent { firepower, ..Intent::default() })
}

#[test]
fn a_bot_that_sends_nothing_repeats_its_last_orders_firepower_and_all() {
    for (power, turns) in [(0.1, 12), (0.5, 13), (1.0, 14), (1.5, 15), (2.0, 15), (2.5, 16), (3.0, 17)] {
        let mut world = world([100.0; 2]);
        world.step([fire(power), drive(3.0)]);
        while world.shots_fired(0) < 2 {
            world.step([None; 2]);
        }
        assert_eq!((world.turn, world.bots[1].speed), (1 + turns, 3.0), "at power {power}");
    }
}

#[test]
fn a_stop_is_instant_and_a_reversal_halves_the_speed() {
    for (target, expected) in [(0.0, [0.0; 4]), (-8.0, [3.0, 0.5, -0.75, -1.75]), (1.0, [6.0, 4.0, 2.0, 1.0])]
    {
        let mut world = world([100.0; 2]);
        world.bots[0].speed = 8.0;
        let speeds = expected.map(|_| {
            world.step([drive(target), None]);
            world.bots[0].speed
        });
        assert_eq!(speeds, expected);
    }
}

#[test]
fn a_shot_needs_more_energy_than_it_asks_for_and_is_charged_in_full() {
    for (energy, request, left) in [(3.0, 3.0, 3.0), (4.0, 5.0, 4.0), (6.0, 5.0, 1.0), (6.0, 0.09, 6.0)] {
        let mut world = world([energy, 100.0]);
        world.step([fire(request), None]);
        assert_eq!(world.bots[0].energy, left);
        assert!(world.bullets().all(|bullet| bullet.power == 3.0));
    }
}

#[test]
fn a_wall_can_kill() {
    let mut world = world([1.0, 100.0]);
    world.bots[0].x = 778.0;
    world.bots[0].speed = 8.0;
    world.step([drive(8.0), None]);
    assert_eq!(world.events(), [Event::BotHitWall { bot: 1 }, Event::Death { bot: 1 }]);
    assert!(world.is_over());
}

#[test]
fn two_disabled_bots_draw_once_no_bullet_flies() {
    let mut world = world([1.0 + 1e-7, 0.0]);
    world.step([fire(1.0), None]);
    while world.bullets().next().is_some() {
        assert!(!world.is_over());
        world.step([drive(8.0), drive(8.0)]);
    }
    assert!(world.turn > 1 && world.is_over());
    assert!(world.bots.iter().all(|bot| bot.is_alive() && bot.x == 100.0));
}

#[test]
fn the_loss_for_inactivity_starts_on_turn_452() {
    let mut world = world([100.0; 2]);
    while world.bots[0].energy == 100.0 {
        world.step([None; 2]);
    }
    assert_eq!((world.turn, world.bots.map(|bot| bot.energy)), (452, [99.9; 2]));
}
