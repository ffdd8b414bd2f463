//! The half of a robot that fires: any gun, and a choice of power that plays to win.

use serde::{Deserialize, Serialize};

use super::generated::Recipe;
use super::{GunName, Gunner, NamedGun};
use crate::config::{ConfigError, NamedPlayer};
use crate::duel::battlefield::Drawn;
use crate::duel::family::Seeds;
use crate::duel::rules::{MAX_POWER, MIN_POWER};
use crate::duel::{Command, Drive, Event, GunsightKind, Percept, Power, Setup};
use crate::random::{Key, Purpose, Stream};
use crate::weights::Policies;

/// A good trade of damage against the bullet's speed, and against the energy that misses cost.
const USUAL_POWER: f64 = 1.9;
/// Nearer than this, hardly a shot misses.
const POINT_BLANK: f64 = 160.0;
/// A hit gives back three times its power, so above this rate a shot pays for itself.
const BREAK_EVEN: f64 = 1.0 / 3.0;
/// As its energy runs low, it keeps enough for this many more shots.
const SHOTS_IN_HAND: f64 = 16.0;
/// With fewer turns of cooling than this, the gun has begun to aim for its power.
const SETTLED: f64 = 3.5;
const TREMOR: f64 = GunsightKind::Shots.tremor();

/// A gun or a gun's policy, with a script that chooses its power.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tactician {
    #[serde(rename = "gun")]
    spec: String,
    /// It swings and fires the gun, and keeps any policy alive.
    pub gunner: Gunner,
    /// In this battle.
    shots: u32,
    hits: u32,
    power: f64,
    #[serde(rename = "dice")]
    rng: Stream,
    /// The seed that a game has drawn for a generated gun. Without one, that gun draws from the training set.
    #[serde(default)]
    drawn_seed: Option<u64>,
}

impl Tactician {
    /// One that has learned nothing yet, with the gun of `spec`. That may name one of `policies`.
    pub fn new(spec: &str, policies: &Policies) -> Result<Self, ConfigError> {
        let (gunner, rng) = (Gunner::default(), Stream::default());
        let mut tactician =
            Self { spec: spec.into(), gunner, shots: 0, hits: 0, power: USUAL_POWER, rng, drawn_seed: None };
        tactician.start(
            NamedGun::among(spec, policies)?,
            &Setup::default(),
            Power::fixed(MAX_POWER),
            Key::default(),
        );
        Ok(tactician)
    }

    /// The spec of its gun.
    pub fn spec(&self) -> &str {
        &self.spec
    }

    /// The power that it last chose.
    pub fn power(&self) -> f64 {
        self.power
    }

    /// `drive`, with this turn's shot and gun turn added. `new_round` is the round's key, on its first turn.
    pub fn decide(&mut self, percept: &Percept, drive: Drive, new_round: Option<Key>) -> Command {
        if let Some(key) = new_round {
            self.start_gun(&percept.setup, Power::ANY, key);
            self.rng = key.stream(Purpose::Tremor);
        }
        let count = |is: fn(&Event) -> bool| percept.events.iter().filter(|event| is(event)).count() as u32;
        let fired = count(|event| matches!(event, Event::Fired { .. }));
        self.shots = self.shots.saturating_add(fired);
        self.hits = self.hits.saturating_add(count(|event| matches!(event, Event::BulletHit { .. })));

        let is_hot = percept.me.gun_heat > SETTLED * percept.setup.gun_cooling_rate;
        let may_reload =
            is_hot || fired > 0 || new_round.is_some() || !self.gunner.can_fire(percept.me.energy).any();
        if let Some(enemy) = percept.scan.filter(|_| may_reload) {
            self.power = self.choose_power(percept.me.energy, enemy.energy, enemy.distance);
            let tremor = self.rng.between(-TREMOR, TREMOR) / enemy.distance.max(POINT_BLANK);
            self.gunner.load(self.power, tremor);
        }
        self.gunner.decide(percept, drive)
    }

    /// Starts the round `key` for its gun alone, which then fires with these `powers`.
    pub fn start_gun(&mut self, setup: &Setup, powers: Power, key: Key) {
        if let Some(gun) = self.gun() {
            self.start(gun, setup, powers, key);
        }
    }

    /// Takes the seed that the battle of `key` draws from `seeds`, if its gun needs one.
    pub fn draw(&mut self, seeds: &Seeds, key: Key) {
        self.drawn_seed =
            self.generated().and_then(|gun| gun.seeded(Drawn::GunSeed, seeds.guns, key).drawn_seed);
    }

    /// The seed that it has taken so.
    pub fn drawn_seed(&self) -> Option<u64> {
        self.drawn_seed
    }

    /// Refuses `seeds` if they have no gun of the kind that it is to draw.
    pub fn check_seeds(&self, seeds: &Seeds) -> Result<(), ConfigError> {
        self.generated().map_or(Ok(()), |gun| gun.check_seeds(seeds.guns))
    }

    /// What its gun is made of, if that is generated and has its seed.
    pub fn recipe(&self) -> Option<Recipe> {
        self.drawn_seed.map(Recipe::of).or_else(|| self.generated()?.recipe())
    }

    fn gun(&self) -> Option<NamedGun> {
        NamedGun::parse(&self.spec, &self.gunner.weights().cloned().into_iter().collect()).ok()
    }

    fn generated(&self) -> Option<NamedGun> {
        (self.gunner.name() == GunName::Generated).then(|| self.gun())?
    }

    fn start(&mut self, gun: NamedGun, setup: &Setup, powers: Power, key: Key) {
        let seeds = self.drawn_seed.map_or(Seeds::TRAINING.guns, |seed| [seed, seed.saturating_add(1)]);
        let gun = gun.seeded(Drawn::GunSeed, seeds, key);
        self.gunner.start_round(gun, setup, powers, key, Purpose::Shooter);
    }

    /// An upper bound on the bytes that it keeps.
    pub fn footprint(&self, setup: &Setup) -> usize {
        size_of::<Self>() + 1024 + self.gunner.name().footprint_with(self.gunner.weights(), setup)
    }

    fn choose_power(&self, energy: f64, enemy_energy: f64, distance: f64) -> f64 {
        // The first few shots say little.
        let hit_rate = f64::from(self.hits) / (f64::from(self.shots) + 8.0);
        let wanted = if distance < POINT_BLANK || hit_rate > BREAK_EVEN {
            MAX_POWER.min(energy / 2.0)
        } else {
            USUAL_POWER.min(energy / SHOTS_IN_HAND)
        };
        wanted.min(lethal_power(enemy_energy)).max(MIN_POWER)
    }
}

/// The inverse of a bullet's damage, and a little more.
pub fn lethal_power(energy: f64) -> f64 {
    (energy / 4.0).min((energy + 2.0) / 6.0) + 0.01
}
