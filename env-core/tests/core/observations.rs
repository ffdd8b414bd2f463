//! The duel's observations mean what docs/observations.md says.

use std::collections::HashMap;

use sidestep_core::duel::{Drive, Duel, DuelConfig, Event, Motion, ObservationKind, Observer, Percept, Scan};
use sidestep_core::geometry::Point;
use sidestep_core::random::{Key, Stream};
use sidestep_core::{Action, Env, Game, Tally};

use crate::common;

/// One battle's observations, as a column for each field.
struct Battle {
    columns: HashMap<String, Vec<f32>>,
    tally: Tally,
}

impl Battle {
    fn play(settings: &str, mut steer: impl FnMut(&Duel) -> Drive) -> Self {
        let config: DuelConfig = common::config(&format!("episode=battle {settings}"));
        let (mut env, fields) = (Env::<Duel>::new(&config, 1), Duel::fields(&config));
        let (mut row, mut columns) = (vec![0.0; fields.len()], vec![Vec::new(); fields.len()]);
        let mut tally = Tally::default();
        while env.end().is_none() {
            if env.step(&config, &mut steer, &mut ()).round_ended {
                tally += *env.last_round();
            }
            env.game().observe(&mut row);
            columns.iter_mut().zip(&row).for_each(|(column, &value)| column.push(value));
        }
        Self { columns: fields.into_iter().map(|field| field.name).zip(columns).collect(), tally }
    }

    fn sum(&self, field: &str) -> f32 {
        self.columns[field].iter().sum()
    }

    fn last(&self, field: &str) -> f32 {
        *self.columns[field].last().unwrap()
    }
}

fn still(_: &Duel) -> Drive {
    Drive::default()
}

/// Circles the shooter, and turns back about once in `patience` turns.
fn orbit(patience: usize) -> impl FnMut(&Duel) -> Drive {
    let (mut rng, mut choice) = (Stream::default(), 0);
    move |duel| {
        choice = if rng.below(patience) == 0 { 2 - choice } else { choice };
        sidestep_core::duel::ActionKind::Orbit.drive(Action::Discrete(choice), duel.percept())
    }
}

#[test]
fn the_manual_has_every_field() {
    let manual = include_str!("../../../docs/observations.md");
    for kind in ObservationKind::ALL {
        let row = manual.lines().find(|line| line.starts_with(&format!("| `{kind}`"))).unwrap();
        assert!(row.contains(&format!("| {} |", kind.fields().len())), "{row}");
        for field in kind.fields() {
            let name = field.name.rsplit('.').find(|part| part.parse::<u8>().is_err()).unwrap();
            assert!(
                [format!("{name}`"), format!("`{name}.")].iter().any(|text| manual.contains(text)),
                "{name}"
            );
        }
    }
}

#[test]
fn a_wave_counts_down_to_its_hit_and_the_next_suspects_the_same_place() {
    let battle = Battle::play("shooter=head-on rounds=1", still);
    let [turns, energy, weight, suspect, found] =
        ["waves.0.turns_to_impact", "energy", "waves.0.suspect_weight", "waves.0.suspect", "waves.0.found.3"]
            .map(|field| &battle.columns[field]);
    let hit = energy.iter().position(|&energy| energy < 0.5).unwrap();
    // The bullet meets the box 18 to 25 before its centre, and flies 11 in a turn.
    assert!((1.6..3.4).contains(&(turns[hit - 1] * 48.0 - 3.0)), "{}", turns[hit - 1]);
    assert!((turns[hit - 2] - turns[hit - 1] - 1.0 / 48.0).abs() < 1e-6);
    assert_eq!((weight[hit - 1], found[hit - 1]), (0.0, 0.0));
    assert!(weight[hit + 16] > 0.9 && found[hit + 16] > 0.9 && suspect[hit + 16].abs() < 1e-3);
}

#[test]
fn found_bullets_name_the_gun() {
    for (gun, field) in
        [("head-on", "head_on"), ("linear", "linear"), ("circular", "circular"), ("random", "none")]
    {
        let battle = Battle::play(&format!("shooter={gun}"), orbit(25));
        let share = battle.sum(&format!("matches.{field}")) / battle.tally.turns as f32;
        assert!(share > 0.85, "{gun}: {share}");
    }
}

#[test]
fn exposure_adds_up_to_the_hits_of_a_random_gun_at_any_frame_skip() {
    let [every_turn, skipping] =
        [1, 5].map(|skip| Battle::play(&format!("shooter=random rounds=200 frame_skip={skip}"), orbit(25)));
    let (exposure, hits) = (every_turn.sum("exposure"), every_turn.tally.hits as f32);
    assert!((exposure / hits - 1.0).abs() < 0.12, "{exposure} against {hits}");
    assert!((skipping.sum("exposure") / exposure - 1.0).abs() < 0.01);
}

#[test]
fn a_scan_shows_every_shot_at_any_frame_skip() {
    for skip in [1, 3, 7] {
        let battle =
            Battle::play(&format!("observation=scan shooter=head-on rounds=1 frame_skip={skip}"), orbit(200));
        let spent = 3.0 * battle.tally.shots as f32 - 9.0 * battle.tally.hits as f32;
        assert!((9.0 * battle.sum("enemy_energy_change") + spent).abs() < 1e-3);
        assert!((200.0 * battle.last("enemy_energy") + spent - 100.0).abs() < 1e-3);
        assert_eq!(battle.sum("hit_by_power"), battle.tally.hits as f32);
    }
}

#[test]
fn the_oracle_adds_to_waves_and_changes_none_of_it() {
    let [waves, oracle] = ["waves", "oracle"]
        .map(|kind| Battle::play(&format!("observation={kind} shooter=head-on rounds=2"), orbit(25)));
    assert!(waves.columns.iter().all(|(field, column)| oracle.columns[field] == *column));

    // A head-on bullet is where the head-on aim says.
    let [present, truth, aim] =
        ["bullets.0.present", "bullets.0.miss", "waves.0.aims.0"].map(|field| &oracle.columns[field]);
    let agreed = truth.iter().zip(aim).filter(|(truth, aim)| **truth != 0.0 && (*truth - *aim).abs() < 0.05);
    assert!(agreed.count() as f32 > 0.8 * present.iter().sum::<f32>());
}

/// `percept`, in a field whose left and right have changed places.
fn mirrored(percept: &Percept) -> Percept {
    let point = |point: Point| Point::new(percept.setup.field.x - point.x, point.y);
    let motion = |motion: Motion| Motion::new(point(motion.position), -motion.heading, motion.velocity);
    let mut image = percept.clone();
    image.me.motion = motion(percept.me.motion);
    image.scan =
        percept.scan.map(|scan| Scan::new(image.me.motion.position, motion(scan.motion), scan.energy));
    for event in &mut image.events {
        if let Event::HitByBullet { bullet, .. } = event {
            bullet.position = point(bullet.position);
            bullet.heading = -bullet.heading;
        }
    }
    image
}

#[test]
fn a_mirror_image_differs_only_in_the_dodgers_own_right() {
    let config: DuelConfig = common::config("shooter=guess-factor");
    let fields = Duel::fields(&config);
    for seed in 0..10 {
        let (key, mut steer) = (Key { seed, ..Key::default() }, orbit(25));
        let (mut duel, mut twin) = (Duel::new(&config, key), Observer::empty(config.observation));
        let (mut seen, mut image) = (vec![0.0; fields.len()], vec![0.0; fields.len()]);
        twin.start_round(&config.setup_in(key), config.pace(), key);
        loop {
            let percept = mirrored(duel.percept());
            twin.see(&percept);
            twin.write(&percept, std::iter::empty(), &mut image);
            duel.observe(&mut seen);
            for ((field, seen), image) in fields.iter().zip(&seen).zip(&image) {
                let flips = ["right", "turn_rate", "heading_sin"].iter().any(|end| field.name.ends_with(end));
                let expected = if flips { -seen } else { *seen };
                assert!((image - expected).abs() < 1e-3, "{} on turn {}", field.name, percept.turn);
            }
            if duel.turn(steer(&duel)).over {
                break;
            }
        }
    }
}

#[test]
fn heard_tells_of_each_hit_once_whatever_the_frame_skip() {
    for frame_skip in [1, 3] {
        let words =
            format!("observation=heard shooter=linear rounds=1 frame_skip={frame_skip} max_turns=300");
        let battle = Battle::play(&words, orbit(40));
        assert!(battle.tally.hits > 0);
        assert_eq!(battle.sum("ended.hit"), battle.tally.hits as f32);
    }
}

#[test]
fn unaided_tells_how_each_wave_was_aimed_and_where_it_ended() {
    let battle = Battle::play("observation=unaided shooter=head-on rounds=3", orbit(10));
    let column = |field: &str| &battle.columns[field];
    let hits: Vec<_> =
        (0..column("ended.hit").len()).filter(|&step| column("ended.hit")[step] == 1.0).collect();
    assert!(hits.len() > 5);
    for step in hits {
        let [low, bullet, high] =
            ["covered.0", "bullet", "covered.1"].map(|field| column(&format!("ended.{field}"))[step]);
        assert!(bullet.abs() < 1e-4 && low <= bullet && bullet <= high, "{bullet} in {low} to {high}");
        for field in ["situation.0", "distance", "reach.1", "time"] {
            let [ended, coming] = ["ended", "waves.0"].map(|wave| column(&format!("{wave}.aimed.{field}")));
            assert_eq!(ended[step], coming[step - 1], "{field}");
        }
    }
}

#[test]
fn heard_remembers_nothing_of_the_last_round() {
    let config: DuelConfig = common::config("observation=heard shooter=linear episode=battle max_turns=300");
    let (mut seasoned, mut fresh) = (Env::<Duel>::new(&config, 1), Env::<Duel>::at(&config, 1, 0, 1));
    while !seasoned.step(&config, still, &mut ()).round_ended {}
    for _ in 0..100 {
        let [seasoned, fresh] = [&mut seasoned, &mut fresh].map(|env| {
            let mut row = vec![0.0; Duel::fields(&config).len()];
            env.step(&config, still, &mut ());
            env.game().observe(&mut row);
            row
        });
        assert_eq!(seasoned, fresh);
    }
}

#[test]
fn surf_predicts_the_exposure_of_standing_still() {
    let battle = Battle::play("observation=surf shooter=random rounds=1", still);
    let [predicted, came, hit] =
        ["threats.0.stop.exposure", "exposure", "ended.hit"].map(|field| &battle.columns[field]);
    let misses: Vec<_> = (10..came.len()).filter(|&turn| came[turn] > 0.0 && hit[turn] == 0.0).collect();
    assert!(misses.len() > 10);
    for turn in misses {
        assert!((predicted[turn - 10].powi(2) - came[turn]).abs() < 1e-5, "turn {turn}");
    }
}

#[test]
fn the_danger_in_surf_is_enough_to_dodge_a_simple_gun() {
    let fields = ObservationKind::Surf.fields();
    let place =
        |course| fields.iter().position(|field| field.name == format!("threats.0.{course}.danger")).unwrap();
    // In the order of the `orbit` action.
    let courses = ["on", "stop", "back"].map(place);
    let mut row = vec![0.0; fields.len()];
    let safest = |duel: &Duel| {
        duel.observe(&mut row);
        let choice = (0..3).min_by(|&a, &b| row[courses[a]].total_cmp(&row[courses[b]])).unwrap();
        duel.command(Action::Discrete(choice as u32))
    };
    let words = "observation=surf action=orbit shooter=linear rounds=6";
    let [steered, blind] = [Battle::play(words, safest).tally, Battle::play(words, orbit(30)).tally];
    assert!(4 * steered.hits < blind.hits, "{} against {}", steered.hits, blind.hits);
}

#[test]
fn shadows_lower_the_exposure_in_surf() {
    let words = "shooter=random dodger_gun=head-on rounds=3 shooter_movement=orbit";
    let [open, shaded] =
        ["heard", "surf"].map(|kind| Battle::play(&format!("observation={kind} {words}"), orbit(30)));
    assert_eq!(open.tally, shaded.tally);
    assert!(shaded.sum("exposure") < 0.995 * open.sum("exposure"));
}
