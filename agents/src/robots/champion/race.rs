//! The choice of power.
//!
//! A round is a race to drain the other's energy. For each power, this works out how the race would go if both
//! kept hitting as they have, and takes the one that does the most for its share of the points. A gun that hits
//! under one shot in seven loses more energy than it takes, so against a good dodger the best may be to fire
//! only for the shadows, or not at all.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use sidestep_core::duel::rules::{
    HALF_WIDTH, MAX_POWER, MIN_POWER, bullet_bonus, bullet_damage, bullet_speed, escape_angle, shot_heat,
};
use sidestep_core::duel::shooters::lethal_power;
use sidestep_core::duel::{Event, Percept, Scan, Setup, Tracker};
use sidestep_core::lanes::Real;
use sidestep_core::validate;

/// Each lies just under a step of the gun's heat, but for the last, which holds fire.
const POWERS: [f64; 8] = [0.15, 0.45, 0.95, 1.45, 1.95, 2.45, 2.95, 0.0];
/// An enemy whose gun has been cool for so many turns is taken to hold its fire too.
const SILENCE: u32 = 30;
/// How many times as often the enemy hits while no bullets of ours cast shadows.
const UNSHADED: f64 = 1.6;
/// It keeps the energy for this many more shots.
const SHOTS_IN_HAND: f64 = 4.0;
/// The points for outliving the enemy, and the share of the damage that a kill adds.
const SURVIVAL: f64 = 60.0;
const KILL: f64 = 0.2;
/// The share of a record that outlasts a shot, since both sides learn.
const KEPT: f64 = 0.995;
/// What a stored count may be.
const COUNT: RangeInclusive<f64> = 0.0..=1e9;

/// Both robots' shooting in this battle.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Race {
    own: Record,
    enemy: Record,
    enemy_power: f64,
    /// The turns for which its gun has been cool.
    silence: u32,
}

validate!(Race: enemy_power in 0.0..=MAX_POWER, silence in 0..=SILENCE);

/// How well one robot hits. It starts as if some shots had been fired.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
struct Record {
    shots: f64,
    hits: f64,
    /// The hits that shots at random would have scored.
    flukes: f64,
}

validate!(Record: shots in COUNT, hits in COUNT, flukes in COUNT);

/// What a gun does in a mean turn.
struct Rates {
    damage: f64,
    /// The energy that it costs its owner.
    cost: f64,
    /// The variance of its effect on the lead in energy.
    variance: f64,
}

impl Default for Race {
    fn default() -> Self {
        Self {
            own: Record { shots: 30.0, hits: 4.5, flukes: 2.0 },
            enemy: Record { shots: 30.0, hits: 1.5, flukes: 2.0 },
            enemy_power: 2.0,
            silence: 0,
        }
    }
}

impl Race {
    /// Takes in a percept, with the tracker up to date.
    pub fn count(&mut self, percept: &Percept, tracker: &Tracker) {
        let distance = tracker.me_as_target().distance;
        for event in &percept.events {
            match event {
                Event::Fired { bullet } => self.own.fire(bullet.power, distance),
                Event::BulletHit { .. } => self.own.hits += 1.0,
                Event::HitByBullet { .. } => self.enemy.hits += 1.0,
                _ => {}
            }
        }
        if let Some(wave) = tracker.new_wave() {
            self.enemy.fire(wave.power, distance);
            self.enemy_power = wave.power;
        }
        let is_busy = tracker.enemy_gun_heat() > 0.0 || tracker.new_wave().is_some();
        self.silence = if is_busy { 0 } else { (self.silence + 1).min(SILENCE) };
    }

    /// 0 is to hold fire.
    pub fn best_power(&self, percept: &Percept, enemy: &Scan) -> f64 {
        let lethal = lethal_power(enemy.energy);
        let most = lethal.min(percept.me.energy / SHOTS_IN_HAND).max(MIN_POWER);
        let enemy_power = if self.silence < SILENCE { self.enemy_power } else { 0.0 };
        let [shaded, unshaded] = [1.0, UNSHADED].map(|times| {
            let enemy_record = Record { hits: self.enemy.hits * times, ..self.enemy };
            enemy_record.rates(&percept.setup, enemy_power, enemy.distance)
        });
        let points = POWERS.map(|power| {
            let ours = self.own.rates(&percept.setup, power.min(most), enemy.distance);
            let theirs = if power == 0.0 { &unshaded } else { &shaded };
            outcome([&ours, theirs], [percept.me.energy, enemy.energy])
        });
        // A point of one's own raises a share by the other's share, and the other way round.
        let share = (self.own.skill() / (self.own.skill() + self.enemy.skill())).bounded(0.5, 0.95);
        let worth = points.map(|[ours, theirs]| ours * (1.0 - share) - theirs * share);
        let best =
            (1..POWERS.len()).fold(0, |best, index| if worth[index] > worth[best] { index } else { best });
        POWERS[best].min(most)
    }
}

impl Record {
    fn fire(&mut self, power: f64, distance: f64) {
        self.shots = KEPT * self.shots + 1.0;
        self.hits *= KEPT;
        self.flukes = KEPT * self.flukes + fluke(power, distance);
    }

    /// Its odds of a hit, over those of a gun that fires at random.
    fn skill(self) -> f64 {
        odds(self.hits / self.shots) / odds(self.flukes / self.shots)
    }

    fn rates(self, setup: &Setup, power: f64, distance: f64) -> Rates {
        let chance = chance(self.skill() * odds(fluke(power, distance)));
        let rate = 1.0 / (shot_heat(power) / setup.gun_cooling_rate).ceil();
        let swing = bullet_damage(power) + bullet_bonus(power);
        Rates {
            damage: rate * chance * bullet_damage(power),
            cost: rate * (power - chance * bullet_bonus(power)),
            variance: rate * chance * (1.0 - chance) * swing * swing,
        }
    }
}

/// The chance that a shot at random hits.
fn fluke(power: f64, distance: f64) -> f64 {
    1.2 * HALF_WIDTH / (distance.max(1.0) * escape_angle(bullet_speed(power)))
}

/// Nothing is taken for certain.
fn odds(chance: f64) -> f64 {
    let chance = chance.bounded(0.002, 0.95);
    chance / (1.0 - chance)
}

fn chance(odds: f64) -> f64 {
    odds / (1.0 + odds)
}

/// The points that each robot can expect of the rest of the round.
fn outcome([ours, theirs]: [&Rates; 2], [energy, enemy_energy]: [f64; 2]) -> [f64; 2] {
    let (drain, enemy_drain) = (ours.cost + theirs.damage, theirs.cost + ours.damage);
    let turns = (energy / drain.max(1e-3)).min(enemy_energy / enemy_drain.max(1e-3));
    let lead = (energy - turns * drain) - (enemy_energy - turns * enemy_drain);
    let deviation = (turns * (ours.variance + theirs.variance) + 1.0).sqrt();
    // These odds are exp(8 asinh x), which in arithmetic alone comes close to the normal distribution's.
    let x = lead / (4.7 * deviation);
    let wins = chance((0..3).fold(x + (1.0 + x * x).sqrt(), |odds, _| odds * odds));
    let points = |rates: &Rates, wins: f64| turns * rates.damage * (1.0 + KILL * wins) + SURVIVAL * wins;
    [points(ours, wins), points(theirs, 1.0 - wins)]
}

#[cfg(test)]
mod tests {
    use sidestep_core::Env;
    use sidestep_core::duel::{Duel, DuelConfig};

    use super::*;

    /// The power against an enemy with the weakest shots, at 500 units and with equal energies.
    fn power(own_hits: f64, enemy_hits: f64, silence: u32) -> f64 {
        let record = |hits| Record { shots: 100.0, hits, flukes: 10.0 };
        let race = Race { own: record(own_hits), enemy: record(enemy_hits), enemy_power: MIN_POWER, silence };
        let env = Env::<Duel>::new(&DuelConfig::default(), 0);
        let percept = &env.game().percepts()[0];
        race.best_power(percept, &Scan { distance: 500.0, ..percept.scan.unwrap() })
    }

    #[test]
    fn it_holds_its_fire_only_while_the_better_gun_drains_itself() {
        assert_eq!(power(5.0, 7.0, 0), 0.0);
        // Without shadows to meet, this one would hit often enough to gain energy.
        assert!(power(8.0, 10.0, 0) > 0.0);
        assert!(power(30.0, 10.0, 0) > 0.0);
        assert!(power(14.0, 10.0, SILENCE) > 0.0);
    }
}
