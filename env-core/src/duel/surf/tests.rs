//! The predictor against its plain twin: one future at a time, in doubles, by the rules' own functions.

use std::collections::BTreeMap;

use super::courses::{Course, Courses, MARKS, follow};
use super::rides::{Forks, Retreat, Rides};
use super::*;
use crate::config::{Config, Settings};
use crate::duel::rules::{MAX_TURN, bullet_damage};
use crate::duel::steering::Orbit;
use crate::duel::{ActionKind, Drive, Duel, DuelConfig, Motion};
use crate::geometry::Point;
use crate::lanes::{Job, One};
use crate::random::Stream;
use crate::{Env, Game, Inspect};

/// Every seventh turn of battles under both rule sets, in which the dodger wanders, and fires to cast shadows.
fn moments(options: SurfOptions) -> Vec<(Surf, Percept)> {
    let (mut moments, mut rng) = (Vec::new(), Stream::default());
    for (rules, field) in [("classic", "[800,600]"), ("classic", "[400,900]"), ("tank-royale", "[800,600]")] {
        let keys = format!(
            "rules = '{rules}' \n field = {field} \n shooter = 'random' \n shooter_movement = 'orbit' \n \
             dodger_gun = 'random' \n power = [0.1, 3] \n episode = 'battle' \n rounds = 4"
        );
        let config = DuelConfig::from_settings(&Settings::from_toml(&keys).unwrap()).unwrap();
        let (mut env, mut models) = (Env::<Duel>::new(&config, 1), Models::new(&options));
        let (mut surf, mut action) = (Surf::new(options.clone()), 0);
        while env.end().is_none() {
            let percept = env.game().percept();
            if percept.turn == 0 {
                surf.penumbras = percept.round % 2 == 1;
                surf.start_round();
            }
            surf.update(percept, &mut models);
            if percept.turn % 7 == 0 && surf.predictor(percept).is_some_and(|predictor| predictor.waves() > 0)
            {
                moments.push((surf.clone(), percept.clone()));
            }
            action = if rng.chance(0.1) { rng.below(9) as u32 } else { action };
            env.step(&config, |duel| duel.command(crate::Action::Discrete(action)), &mut ());
        }
    }
    assert!(moments.len() > 500, "{}", moments.len());
    assert!(moments.iter().filter(|(surf, _)| !surf.threats[0].danger.shadows.is_empty()).count() > 100);
    moments
}

struct PlainFuture<'a> {
    surf: &'a Surf,
    percept: &'a Percept,
    motion: Motion,
    turn: u32,
    covered: Vec<Option<Span>>,
    held: Drive,
}

impl<'a> PlainFuture<'a> {
    fn now(surf: &'a Surf, percept: &'a Percept) -> Self {
        let covered = surf.threats.iter().map(|threat| threat.covered).collect();
        Self { surf, percept, motion: percept.me.motion, turn: percept.turn, covered, held: Drive::default() }
    }

    fn orbit(&self) -> Orbit {
        let centre = self.surf.tracker.enemy().unwrap().motion.position;
        Orbit { centre, distance: self.surf.options.distance, lean: 1.0 }
    }

    fn step(&mut self, direction: i8) {
        let setup = &self.percept.setup;
        let drive = match self.surf.pace {
            None if direction == 0 && self.motion.velocity == 0.0 => Drive::default(),
            None => self.orbit().drive(setup, &self.motion, direction.into()),
            Some(pace) if pace.action == ActionKind::Drive => {
                if pace.begins_step(self.turn) {
                    let mut then = Percept { turn: self.turn, ..self.percept.clone() };
                    then.me.motion = self.motion;
                    self.held = self.surf.predictor(&then).unwrap().drive(direction);
                }
                self.held
            }
            Some(pace) => {
                let action = crate::Action::Discrete((1 - direction) as u32);
                pace.action.drive_at(action, setup, &self.motion, Some(self.orbit().centre))
            }
        };
        let next = setup.rules.advance(&self.motion, drive);
        let position = setup.inside(next.position);
        self.motion =
            if position == next.position { next } else { Motion { position, velocity: 0.0, ..next } };
        self.turn += 1;
        for (threat, covered) in self.surf.threats.iter().zip(&mut self.covered) {
            cover(covered, threat.wave.hit_span(setup.rules, position, self.turn));
        }
    }

    fn has_passed(&self, index: usize) -> bool {
        let wave = &self.surf.threats[index].wave;
        wave.origin.distance(self.motion.position) + self.percept.setup.rules.reach()
            < wave.radius(self.turn + 1)
    }

    fn ride(&mut self, direction: i8, index: usize) {
        while !self.has_passed(index) {
            self.step(direction);
        }
    }

    fn chance(&self, index: usize, span: Option<Span>) -> f64 {
        span.map_or(0.0, |span| self.surf.threats[index].danger.within(span))
    }

    fn standing(&self, index: usize) -> Option<Span> {
        let (wave, mut covered) = (&self.surf.threats[index].wave, self.covered[index]);
        let half_angle = self.percept.setup.rules.half_angle(self.motion.position - wave.origin);
        let body = Span::around(wave.offset(self.motion.position), half_angle);
        cover(&mut covered, (!self.has_passed(index)).then_some(body));
        covered
    }
}

/// A future can hang on a last digit, as when it grazes a wall, so one in a thousand may part from its twin.
fn assert_nearly_all_below(errors: &[f64], tolerance: f64) {
    let misses = errors.iter().filter(|error| error.is_nan() || error.abs() > tolerance).count();
    assert!(misses <= errors.len() / 1000, "{misses} of {}", errors.len());
}

#[test]
fn rides_end_where_the_rules_take_them_and_cost_what_they_cover() {
    let (mut places, mut risks) = (Vec::new(), Vec::new());
    for (mut surf, percept) in moments(SurfOptions::default()) {
        for action in [None, Some(ActionKind::Orbit), Some(ActionKind::Drive)] {
            surf.pace = action.map(|action| Pace { action, frame_skip: 7 });
            let predictor = surf.predictor(&percept).unwrap();
            let mut rides = [1, -1, 0].map(|direction| Ride::new(predictor.now(), direction));
            let mut twins = [(); 3].map(|()| PlainFuture::now(&surf, &percept));
            for index in 0..predictor.waves() {
                predictor.ride(&mut rides, index);
                for (ride, twin) in rides.iter().zip(&mut twins) {
                    twin.ride(ride.direction, index);
                    let place = ride.future.bound_for(0.0) + percept.setup.field * 0.5;
                    places.push(place.distance(twin.motion.position));
                    places.push(f64::from(percept.turn + ride.future.elapsed()) - f64::from(twin.turn));
                    risks.push(ride.risk - predictor.harm(index) * twin.chance(index, twin.covered[index]));
                }
            }
        }
    }
    assert_nearly_all_below(&places, 0.01);
    assert_nearly_all_below(&risks, 1e-4);
}

#[test]
fn courses_show_what_their_plain_twins_cover() {
    let mut errors = Vec::new();
    for (surf, percept) in moments(SurfOptions { waves: 3, ..SurfOptions::default() }) {
        let predictor = surf.predictor(&percept).unwrap();
        let directions = [1, -1, 0];
        for (course, direction) in follow(&directions.map(|way| (&predictor, way))).iter().zip(directions) {
            let mut twin = PlainFuture::now(&surf, &percept);
            let mut compare = |root: f32, chance: f64| errors.push(f64::from(root * root) - chance.max(0.0));
            let added = |twin: &PlainFuture<'_>, index: usize, span| {
                twin.chance(index, span) - twin.chance(index, surf.threats[index].covered)
            };
            for (mark, turns) in MARKS.into_iter().enumerate().filter(|_| direction != 0) {
                while twin.turn < percept.turn + turns {
                    twin.step(direction);
                }
                for index in 0..predictor.waves() {
                    compare(course.waves[index].marks[mark], added(&twin, index, twin.standing(index)));
                }
            }
            for (index, threat) in predictor.threats.iter().enumerate() {
                twin.ride(0, index);
                let exposure = |span: Option<Span>| span.map_or(0.0, |span| threat.danger.exposure(span));
                compare(course.waves[index].danger, added(&twin, index, twin.covered[index]));
                compare(
                    course.waves[index].exposure,
                    exposure(twin.covered[index]) - exposure(threat.covered),
                );
            }
            if direction != 0 {
                let drive = predictor.drive(direction);
                assert_eq!(f64::from(course.speed) * 8.0, drive.speed);
                let turn = (drive.turn / (2.0 * MAX_TURN)).clamp(-1.0, 1.0);
                assert!(
                    (f64::from(course.turn.clamp(-1.0, 1.0)) - turn).abs() < 1e-4,
                    "{course:?}, {drive:?}"
                );
            }
        }
    }
    assert_nearly_all_below(&errors, 1e-4);
}

#[test]
fn a_course_has_the_same_bits_beside_other_environments_as_alone() {
    let moments = moments(SurfOptions { waves: 3, ..SurfOptions::default() });
    let mut predictors: Vec<_> =
        moments.iter().filter_map(|(surf, percept)| surf.predictor(percept)).collect();
    // This mixes the two fields.
    predictors.sort_by_key(|predictor| (predictor.rules() as u8, predictor.turn()));
    for predictors in predictors.chunk_by(|a, b| a.rules() == b.rules()) {
        let starts: Vec<_> = predictors.iter().zip([1, -1, 0].into_iter().cycle()).collect();
        let (together, alone): (_, Vec<Course>) = (follow(&starts), Courses(&starts).run::<One>());
        for ((ours, theirs), (_, direction)) in together.iter().zip(&alone).zip(&starts) {
            let crossings = |course: &Course| course.waves.map(|wave| [wave.danger, wave.exposure]);
            assert_eq!(crossings(ours), crossings(theirs));
            assert!(*direction == 0 || ours == theirs, "{ours:?} against {theirs:?}");
        }
    }
}

#[test]
fn a_search_has_the_same_bits_at_width_one() {
    let paces = [None, Some(ActionKind::Drive), Some(ActionKind::Continuous), Some(ActionKind::Orbit), None];
    for (count, (mut surf, percept)) in moments(SurfOptions::default()).into_iter().enumerate() {
        surf.pace = paces[count % 5].map(|action| Pace { action, frame_skip: 7 });
        surf.options.exact_spans = count % 4 > 0;
        let predictor = &surf.predictor(&percept).unwrap();
        assert_eq!(predictor.retreat(), Retreat(predictor).run::<One>());

        let (trunks, index) = (&[1, -1, 0].map(|way| Ride::new(predictor.now(), way)), predictor.waves() - 1);
        let mut forks = predictor.forks(trunks, index, 2);
        forks.sort_by_key(|fork| fork.trunk);
        assert_eq!(forks, Forks { predictor, trunks, index, stride: 2 }.run::<One>());

        let turns = forks.iter().zip([0, 1, -1].into_iter().cycle());
        let mut wide: Vec<_> = turns.map(|(fork, direction)| Ride::new(fork.future, direction)).collect();
        let mut narrow = wide.clone();
        predictor.ride(&mut wide, index);
        Rides { predictor, rides: &mut narrow, index }.run::<One>();
        assert_eq!(wide, narrow);
    }
}

#[test]
fn half_the_bullets_in_a_penumbra_are_shot_down_and_none_outside() {
    let keys = "shooter = 'random' \n shooter_movement = 'orbit' \n dodger_gun = 'random' \n power = [0.1, 1] \n \
                episode = 'battle' \n rounds = 60";
    let config = DuelConfig::from_settings(&Settings::from_toml(keys).unwrap()).unwrap();
    let options = SurfOptions { gun_heat_waves: false, ..SurfOptions::default() };
    let (mut env, mut models) = (Env::<Duel>::new(&config, 1), Models::new(&options));
    let mut surf = Surf { penumbras: true, ..Surf::new(options) };
    // By the most shades that a bullet has lain in: how many ended, and how many of those were shot down.
    let (mut depths, mut fates) = (BTreeMap::new(), [[0.0; 2]; 3]);
    while env.end().is_none() {
        let percept = env.game().percept();
        if percept.turn == 0 {
            surf.start_round();
            depths.clear();
        }
        surf.update(percept, &mut models);
        for ended in surf.tracker.ended() {
            if let Some(depth) = depths.remove(&ended.wave.turn) {
                let [all, shot_down]: &mut [f64; 2] = &mut fates[depth];
                *all += 1.0;
                *shot_down += f64::from(ended.found.is_some() && !ended.hit);
            }
        }
        for Threat { wave, danger, .. } in &surf.threats {
            let is_on_wave =
                |at: &Point| (wave.origin.distance(*at) - wave.radius(percept.turn)).abs() < 1e-6;
            for position in env.game().projectiles().map(|bullet| bullet.position).filter(is_on_wave) {
                let depth = danger.shades().filter(|shade| shade.contains(wave.offset(position))).count();
                let most: &mut usize = depths.entry(wave.turn).or_default();
                *most = depth.max(*most);
            }
        }
        env.step(&config, |duel| duel.command(crate::Action::Discrete(8)), &mut ());
    }
    let [outside, penumbra, shadow] = fates.map(|[all, shot_down]| shot_down / all);
    assert!(fates[1][0] > 200.0, "{fates:?}");
    assert!(outside < 0.005 && (0.4..0.6).contains(&penumbra) && shadow > 0.9, "{fates:?}");
}

#[test]
fn a_cover_foretells_the_risk_that_is_left_once_its_bullet_flies() {
    let (mut rng, mut spared) = (Stream::default(), 0);
    for (mut surf, percept) in moments(SurfOptions::default()) {
        surf.threats
            .iter_mut()
            .for_each(|threat| (threat.danger.shadows, threat.danger.penumbras) = <_>::default());
        let predictor = surf.predictor(&percept).unwrap();
        let (mut rides, mut cost) = ([Ride::new(predictor.now(), 1)], 0.0);
        for index in 0..predictor.waves() {
            predictor.ride(&mut rides, index);
            cost += rides[0].risk;
        }
        let heading = percept.scan.unwrap().bearing + rng.between(-0.4, 0.4);
        let (origin, step, fired) =
            (percept.me.motion.position, Point::along(heading) * 17.0, percept.turn + 1);
        let cover = Cover::new(predictor, [(rides[0].future, cost)].into_iter());

        let bullet = OwnBullets::only(origin, step, fired);
        let risk = |(index, Threat { wave, danger, contact, .. }): (usize, &Threat)| {
            let mut danger = danger.clone();
            danger.shadows = bullet.shadows(&percept.setup, wave, *contact);
            danger.penumbras = bullet.penumbras(&percept.setup, wave, *contact);
            predictor.harm(index) * danger.within(rides[0].future.covered[index])
        };
        let left: f64 = predictor.threats.iter().enumerate().map(risk).sum();
        let damage = left * bullet_damage(surf.threats[0].wave.power) / predictor.harm(0);
        assert!((cover.damage_behind(origin, step, fired) - damage).abs() < 1e-3);
        spared += usize::from(left < 0.9 * cost);
    }
    assert!(spared > 30, "{spared}");
}
