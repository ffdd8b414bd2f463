//! The scripted shooters: a gun that aims, a gunner that fires it, and a way of moving.
//!
//! A new gun is a file that implements `Gun`, and a line at the end of the registry below.

pub mod simple;

mod anti_surfer;
mod contest;
mod guess_factor;
mod gunner;
mod habits;
mod knn;
mod movement;
mod pattern;
mod trail;
mod virtual_guns;
mod votes;

use serde::{Deserialize, Serialize};

pub use gunner::Gunner;
pub use movement::Movement;

use self::movement::Mover;
use super::{Command, DuelConfig, Event, Percept, Setup, Target};
use crate::cpu::{prefetch, vectorised};
use crate::random::{Key, Purpose, Stream};

/// The enemy of the dodger: percept in, command out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shooter {
    gunner: Gunner,
    mover: Mover,
}

impl Shooter {
    /// Starts the round `key`, with the gun that its battle draws. At round 0 it forgets all.
    pub fn start_round(&mut self, config: &DuelConfig, key: Key) {
        let gun = *config.shooter.draw(&mut key.battle_stream(Purpose::Battle));
        self.gunner.start_round(gun, config, key, Purpose::Shooter);
        self.mover.start_round(config.shooter_movement, key);
    }

    /// The command for the turn after `percept`.
    #[inline(always)]
    pub fn decide(&mut self, percept: &Percept) -> Command {
        self.gunner.decide(percept, self.mover.decide(percept))
    }

    #[inline]
    pub(super) fn prefetch(&self, hops: usize) {
        self.gunner.prefetch(hops);
    }

    /// Its gun.
    pub fn name(&self) -> GunName {
        self.gunner.name()
    }

    /// Whether it will fire again with `energy`.
    #[inline]
    pub fn can_fire(&self, energy: f64) -> bool {
        self.gunner.can_fire(energy)
    }

    /// The most shots that `energy` is good for.
    pub(crate) fn shots_left(&self, energy: f64) -> f64 {
        self.gunner.shots_left(energy)
    }
}

/// All that a gun is shown in a turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight<'a> {
    /// The rules and the field.
    pub setup: &'a Setup,
    /// The turn of the round.
    pub turn: u32,
    /// The enemy.
    pub target: &'a Target,
    /// The speed of the next bullet.
    pub speed: f64,
    /// The turns until the gun is cold.
    pub cooling: f64,
    /// Whether the next shot will fly along this turn's aim, if the gun can swing that far.
    pub decisive: bool,
    /// Whether the gun fires now, along the last turn's aim.
    pub firing: bool,
    /// This turn's events.
    pub events: &'a [Event],
}

/// A way to aim. A gun lasts for a battle.
pub(crate) trait Gun: Default {
    /// Whether aiming is dear enough to do only when it decides a shot.
    const SEARCHES: bool = false;

    /// An upper bound on the bytes that it keeps on the heap.
    fn footprint(_setup: &Setup) -> usize {
        0
    }

    /// Called as each round starts.
    fn start_round(&mut self, _setup: &Setup) {}

    /// As [`Game::prefetch`](crate::Game::prefetch).
    fn prefetch(&self, _hops: usize) {}

    /// Called at every scan, before any aiming.
    fn watch(&mut self, _sight: &Sight<'_>) {}

    /// The clockwise offset from head-on to fire at.
    fn aim(&mut self, sight: &Sight<'_>, dice: &mut Stream) -> f64;
}

macro_rules! registry {
    ($($(#[$doc:meta])* $variant:ident = $name:literal: $gun:ty,)+) => {
        crate::names! {
            /// The guns, as the config's `shooter` and `dodger_gun` name them.
            #[non_exhaustive]
            pub enum GunName { $($(#[$doc])* $variant = $name),+ }
        }

        impl GunName {
            pub(crate) fn footprint(self, setup: &Setup) -> usize {
                match self { $(Self::$variant => <$gun>::footprint(setup)),+ }
            }

            fn searches(self) -> bool {
                match self { $(Self::$variant => <$gun>::SEARCHES),+ }
            }
        }

        /// An enum and not a boxed trait, so that a snapshot can hold it.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        enum AnyGun { $($variant($gun)),+ }

        impl AnyGun {
            fn new(name: GunName) -> Self {
                match name { $(GunName::$variant => Self::$variant(Default::default())),+ }
            }

            #[inline]
            fn name(&self) -> GunName {
                match self { $(Self::$variant(_) => GunName::$variant),+ }
            }

            fn start_round(&mut self, setup: &Setup) {
                match self { $(Self::$variant(gun) => gun.start_round(setup)),+ }
            }

            #[inline(always)]
            fn prefetch(&self, hops: usize) {
                match self { $(Self::$variant(gun) => gun.prefetch(hops)),+ }
            }

            #[inline]
            fn watch(&mut self, sight: &Sight<'_>) {
                match self { $(Self::$variant(gun) => gun.watch(sight)),+ }
            }

            #[inline]
            fn aim(&mut self, sight: &Sight<'_>, dice: &mut Stream) -> f64 {
                match self { $(Self::$variant(gun) => gun.aim(sight, dice)),+ }
            }
        }
    };
}

registry! {
    /// Fires at where the dodger is.
    HeadOn = "head-on": simple::HeadOn,
    /// Supposes that it keeps its velocity.
    Linear = "linear": simple::Linear,
    /// Supposes that it keeps turning as well.
    Circular = "circular": simple::Circular,
    /// Fires anywhere within the escape angle.
    Random = "random": simple::Random,
    /// Fires where the dodger has most often ended up, by its distance and speed.
    GuessFactor = "guess-factor": guess_factor::GuessFactor,
    /// Finds the dodger's recent moves in its past, and plays what followed forward.
    Pattern = "pattern": Box<pattern::Pattern>,
    /// Fires at the densest angle among the nearest past situations.
    Knn = "knn": Box<knn::Knn>,
    /// Learns from its last real shots alone, and expects the dodger to shun where it was hit.
    AntiSurfer = "anti-surfer": Box<anti_surfer::AntiSurfer>,
    /// Scores all the other guns on every shot, and fires the best.
    VirtualGuns = "virtual-guns": Box<virtual_guns::VirtualGuns>,
}

/// A gun with a memory lives on the heap, so that the simple ones do not pay for its size.
impl<G: Gun> Gun for Box<G> {
    const SEARCHES: bool = G::SEARCHES;

    fn footprint(setup: &Setup) -> usize {
        size_of::<G>() + G::footprint(setup)
    }

    fn start_round(&mut self, setup: &Setup) {
        G::start_round(self, setup);
    }

    #[inline]
    fn prefetch(&self, hops: usize) {
        if hops == 1 { prefetch::<G>(self) } else { G::prefetch(self, hops - 1) }
    }

    fn watch(&mut self, sight: &Sight<'_>) {
        G::watch(self, sight);
    }

    fn aim(&mut self, sight: &Sight<'_>, dice: &mut Stream) -> f64 {
        vectorised(
            #[inline(always)]
            || G::aim(self, sight, dice),
        )
    }
}
