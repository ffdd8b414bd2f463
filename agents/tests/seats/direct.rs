//! The `direct` action: a robot's own controls, and its own radar.

use sidestep_agents::versus::{Versus, VersusConfig};
use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::games::Order;
use sidestep_core::duel::{Command, DuelConfig, Event, direct};
use sidestep_core::geometry::wrap_bearing;
use sidestep_core::{Action, Env, Game};

use crate::common::config;

/// The middle choice of each part, but no shot.
const IDLE: [u32; 5] = [2, 3, 5, 4, 0];

struct Bout {
    config: VersusConfig,
    env: Env<Versus>,
}

impl Bout {
    fn new(words: &str, seed: u64) -> Self {
        let config = config(&format!("action=direct opponent=still+head-on {words}"));
        Self { env: Env::new(&config, seed), config }
    }

    fn step(&mut self, parts: [u32; 5]) {
        let choice = parts.iter().zip(direct::PARTS).rfold(0, |choice, (part, count)| choice * count + part);
        self.env.step(&self.config, |game| game.command(Action::Discrete(choice)), &mut ());
    }

    fn field(&self, name: &str) -> f32 {
        let fields = Versus::fields(&self.config);
        let mut observation = vec![0.0; fields.len()];
        self.env.game().observe(&mut observation);
        observation[fields.iter().position(|field| field.name == name).unwrap()]
    }
}

#[test]
fn each_part_works_its_own_control_and_no_other() {
    let turned = |parts| {
        let mut bout = Bout::new("", 1);
        let before = bout.env.game().percept().me;
        bout.step(parts);
        let me = bout.env.game().percept().me;
        let angles = [me.motion.heading, me.gun_heading, me.radar_heading];
        let degrees =
            angles.map(|angle| (wrap_bearing(angle - before.motion.heading).to_degrees() * 10.0).round());
        (me.motion.velocity, degrees.map(|tenths| tenths / 10.0))
    };
    assert_eq!(turned(IDLE), (0.0, [0.0; 3]));
    assert_eq!(turned([0, 3, 5, 4, 0]), (-1.0, [0.0; 3]));
    assert_eq!(turned([2, 6, 5, 4, 0]), (0.0, [10.0, 0.0, 0.0]));
    assert_eq!(turned([2, 3, 4, 4, 0]), (0.0, [0.0, -0.5, 0.0]));
    assert_eq!(turned([2, 3, 5, 8, 0]), (0.0, [0.0, 0.0, 45.0]));
}

#[test]
fn a_shot_waits_for_a_cold_gun_and_has_the_chosen_power() {
    let mut bout = Bout::new("", 1);
    let fired = (1..=50).filter_map(|turn| {
        bout.step([2, 3, 5, 4, 3]);
        let events = &bout.env.game().percept().events;
        events.iter().find_map(|event| {
            if let Event::Fired { bullet } = event { Some((turn, bullet.power)) } else { None }
        })
    });
    assert_eq!(fired.collect::<Vec<_>>(), [(31, 1.0), (44, 1.0)]);
}

#[test]
fn nothing_is_seen_of_an_enemy_that_the_radar_has_not_found() {
    for observation in ["scan", "waves", "heard", "surf", "unaided"] {
        for seed in 0..10 {
            let mut bout = Bout::new(&format!("observation={observation}"), seed);
            for _ in 0..60 {
                assert!(bout.env.game().percept().scan.is_none());
                assert_eq!(
                    ["controls.scanned", "distance", "enemy_energy"].map(|name| bout.field(name)),
                    [0.0; 3]
                );
                bout.step(IDLE);
            }
        }
    }
}

#[test]
fn a_spinning_radar_finds_the_enemy_once_or_twice_in_each_circle() {
    for seed in 0..20 {
        let mut bout = Bout::new("observation=scan", seed);
        let mut scans = 0;
        for _ in 0..8 {
            bout.step([2, 3, 5, 8, 0]);
            assert_eq!(bout.field("controls.scanned") == 1.0, bout.field("distance") > 0.0);
            scans += bout.field("controls.scanned") as u32;
        }
        assert!((1..=2).contains(&scans), "{scans} with seed {seed}");
    }
}

#[test]
fn a_frame_skip_hides_no_scan() {
    for seed in 0..20 {
        let mut bout = Bout::new("observation=scan frame_skip=8", seed);
        bout.step([2, 3, 5, 8, 0]);
        let distance = bout.env.game().as_match().percepts()[1].scan.unwrap().distance;
        assert!((f64::from(bout.field("distance")) - distance / 1000.0).abs() < 1e-6);
    }
}

#[test]
fn it_is_refused_wherever_a_script_would_share_the_controls() {
    let direct = || Settings::default().and("action", "direct");
    for (half, script) in [("body", "random"), ("gun", "linear")] {
        let error = VersusConfig::from_settings(&direct().and(half, script)).unwrap_err().to_string();
        assert!(error.contains(&format!("{half}=none")), "{error}");
    }
    assert!(
        DuelConfig::from_settings(&direct()).unwrap_err().to_string().contains("drive, orbit, continuous")
    );
}

#[test]
fn the_radar_is_that_of_whoever_gave_the_order_whatever_the_config_says() {
    for action in ["drive", "direct"] {
        let config = config(&format!("action={action} opponent=still+head-on"));
        let mut env = Env::<Versus>::new(&config, 1);
        let command = Command::default();
        for (order, sees) in
            [(Order::Controls(command), false), (Order::Direct { command, power: 1.0 }, true)]
        {
            env.step(&config, |_| order, &mut ());
            assert_eq!(env.game().percept().scan.is_some(), sees, "{order:?} under {action}");
        }
    }
}

#[test]
fn a_robot_with_its_own_controls_advises_exactly_what_it_would_do() {
    let bout = Bout::new("", 1);
    for choice in 0..direct::PARTS.iter().product() {
        assert_eq!(
            bout.env.game().action(Order::Controls(direct::command(choice))),
            Action::Discrete(choice)
        );
    }
}
