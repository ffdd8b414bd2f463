//! The built-in guns by name.

use serde::{Deserialize, Serialize};

use super::own::Own;
use super::policy::PolicyGun;
use super::{
    BuiltIn, Gun, Lesson, Sight, anti_surfer, backlog, generated, guess_factor, knn, pattern, simple,
    virtual_guns,
};
use crate::Aim;
use crate::config::{Config, ConfigError, KeyInfo, Settings};
use crate::cpu::vectorised;
use crate::duel::{Percept, Setup};
use crate::random::Stream;

macro_rules! registry {
    ($($(#[doc = $about:literal])+ $variant:ident = $name:literal: $gun:ty,)+) => {
        crate::names! {
            /// The guns, as the config's `shooter` and `dodger_gun` name them.
            #[non_exhaustive]
            pub enum GunName {
                $($(#[doc = $about])+ $variant = $name),+;
                /// A user's gun, or a policy. No name can ask for it: see [`NamedGun`](super::NamedGun).
                Own = "own"
            }
        }

        impl GunName {
            /// How it aims.
            pub fn about(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($($about),+).trim(),)+
                    Self::Own => "A gun of the user's own.",
                }
            }

            /// The options that may follow its name.
            pub fn options(self) -> Vec<KeyInfo> {
                match self {
                    $(Self::$variant => <$gun as BuiltIn>::Options::keys(),)+
                    Self::Own => Vec::new(),
                }
            }

            pub(super) fn check_options(self, options: &Settings) -> Result<(), ConfigError> {
                match self {
                    $(Self::$variant => <$gun as BuiltIn>::Options::from_settings(options).map(drop),)+
                    Self::Own => <()>::from_settings(options),
                }
            }

            /// An upper bound on the bytes that it keeps on the heap, under any options.
            pub fn footprint(self, setup: &Setup) -> usize {
                match self {
                    $(Self::$variant => <$gun>::footprint(setup),)+
                    Self::Own => crate::duel::Gunsight::footprint(setup),
                }
            }
        }

        /// An enum and not a boxed trait, so that a snapshot can hold it.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub(crate) enum AnyGun {
            $($variant($gun),)+
            Outside(Aim),
            /// It swings and fires itself, and so is never asked as a [`Gun`].
            Policy(Box<PolicyGun>),
            #[serde(skip)]
            Own(Own),
        }

        impl AnyGun {
            pub fn new(name: GunName, options: &Settings) -> Result<Self, ConfigError> {
                Ok(match name {
                    $(GunName::$variant => Self::$variant(<$gun as BuiltIn>::new(Config::from_settings(options)?)),)+
                    GunName::Own => Self::Outside(Aim::default()),
                })
            }

            #[inline]
            pub fn name(&self) -> GunName {
                match self {
                    $(Self::$variant(_) => GunName::$variant,)+
                    Self::Outside(_) | Self::Policy(_) | Self::Own(_) => GunName::Own,
                }
            }

            #[inline]
            pub fn searches(&self) -> bool {
                match self {
                    $(Self::$variant(_) => <$gun>::SEARCHES,)+
                    Self::Outside(_) | Self::Policy(_) | Self::Own(_) => false,
                }
            }

            #[inline]
            pub fn learns(&self) -> bool {
                match self {
                    $(Self::$variant(_) => <$gun>::LEARNS,)+
                    Self::Outside(_) | Self::Policy(_) | Self::Own(_) => false,
                }
            }

            pub fn learn(&mut self, setup: &Setup, lessons: &[Lesson]) {
                match self {
                    $(Self::$variant(gun) => gun.learn(setup, lessons),)+
                    Self::Outside(_) | Self::Policy(_) | Self::Own(_) => {}
                }
            }
        }

        impl Gun for AnyGun {
            fn start_round(&mut self, setup: &Setup) {
                match self {
                    $(Self::$variant(gun) => gun.start_round(setup),)+
                    Self::Outside(gun) => gun.start_round(setup),
                    Self::Policy(_) => {}
                    Self::Own(gun) => gun.start_round(setup),
                }
            }

            #[inline]
            fn watch(&mut self, sight: &Sight<'_>) {
                match self {
                    $(Self::$variant(gun) => gun.watch(sight),)+
                    Self::Outside(gun) => gun.watch(sight),
                    Self::Policy(_) => {}
                    Self::Own(gun) => gun.watch(sight),
                }
            }

            #[inline]
            fn aim(&mut self, sight: &Sight<'_>, dice: &mut Stream) -> f64 {
                match self {
                    $(Self::$variant(gun) => gun.aim(sight, dice),)+
                    Self::Outside(gun) => gun.aim(sight, dice),
                    Self::Policy(_) => 0.0,
                    Self::Own(gun) => gun.aim(sight, dice),
                }
            }

            #[inline]
            fn power(&mut self, percept: &Percept) -> Option<f64> {
                match self {
                    $(Self::$variant(gun) => gun.power(percept),)+
                    Self::Outside(gun) => gun.power(percept),
                    Self::Policy(_) => None,
                    Self::Own(gun) => gun.power(percept),
                }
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
    GuessFactor = "guess-factor": Box<guess_factor::GuessFactor>,
    /// Finds the dodger's recent moves in its past, and plays what followed forward.
    Pattern = "pattern": Box<pattern::Pattern>,
    /// Fires at the densest angle among the nearest past situations.
    Knn = "knn": Box<knn::Knn>,
    /// Learns from its last real shots alone, and expects the dodger to shun where it was hit.
    AntiSurfer = "anti-surfer": Box<anti_surfer::AntiSurfer>,
    /// Scores the eight other fixed guns on every shot, and fires the best.
    VirtualGuns = "virtual-guns": Box<virtual_guns::VirtualGuns>,
    /// One of an endless family of guns, by its seed.
    Generated = "generated": Box<generated::Generated>,
}

impl AnyGun {
    /// Its seed, if it is generated.
    pub fn seed(&self) -> Option<u64> {
        match self {
            Self::Generated(gun) => Some(gun.recipe.seed()),
            _ => None,
        }
    }
}

impl From<GunName> for AnyGun {
    fn from(name: GunName) -> Self {
        Self::new(name, &Settings::default()).expect("every option has a default")
    }
}

/// A gun with a memory lives on the heap, so that the simple ones do not pay for its size.
impl<G: BuiltIn> BuiltIn for Box<G> {
    type Options = G::Options;
    const SEARCHES: bool = G::SEARCHES;
    const LEARNS: bool = G::LEARNS;

    fn new(options: G::Options) -> Self {
        Box::new(G::new(options))
    }

    fn footprint(setup: &Setup) -> usize {
        size_of::<G>() + G::footprint(setup) + backlog::LONGEST * size_of::<Lesson>()
    }

    fn learn(&mut self, setup: &Setup, lessons: &[Lesson]) {
        G::learn(self, setup, lessons);
    }
}

impl<G: Gun> Gun for Box<G> {
    fn start_round(&mut self, setup: &Setup) {
        G::start_round(self, setup);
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

    #[inline]
    fn power(&mut self, percept: &Percept) -> Option<f64> {
        G::power(self, percept)
    }
}
