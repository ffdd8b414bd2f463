//! Makes the enums [`GunName`] and [`AnyGun`] of the list of guns in `mod.rs`, and plays any gun through them.

use super::{AnyGun, BuiltIn, Gun, GunName, Lesson, Sight, backlog, dispatch};
use crate::config::Settings;
use crate::cpu::vectorised;
use crate::duel::{Percept, Setup};
use crate::random::Stream;

macro_rules! registry {
    ($($(#[doc = $about:literal])+ $variant:ident = $name:literal: $gun:ty,)+) => {
        crate::names! {
            /// The guns, as the config's `shooter` and `dodger_gun` name them.
            pub enum GunName {
                $($(#[doc = $about])+ $variant = $name),+;
                /// A user's gun, or a policy. No name can ask for it: see [`NamedGun`].
                Own = "own"
            }
        }

        /// An enum and not a boxed trait, so that a snapshot can hold it.
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        pub(crate) enum AnyGun {
            $($variant($gun),)+
            /// The aim that it was last handed, if it has had one in this battle.
            Outside(Option<crate::Aim>),
            /// It swings and fires itself, and so is never asked as a [`Gun`].
            Policy(Box<policy::PolicyGun>),
            #[serde(skip)]
            Own(Box<dyn own::OwnGun>),
        }

        /// A `match` on an [`AnyGun`], whose first arm stands for every built-in gun.
        macro_rules! dispatch {
            ($any:expr, $built_in:ident => $first:expr, $other:pat => $second:expr) => {
                match $any {
                    $(AnyGun::$variant($built_in) => $first,)+
                    $other => $second,
                }
            };
        }
        use dispatch;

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

            fn check_options(self, options: &Settings) -> Result<(), ConfigError> {
                match self {
                    $(Self::$variant => <$gun as BuiltIn>::Options::from_settings(options).map(drop),)+
                    Self::Own => <()>::from_settings(options),
                }
            }

            /// Whether it keeps what it has learned from round to round.
            pub fn adapts(self) -> bool {
                match self {
                    $(Self::$variant => <$gun>::ADAPTS,)+
                    Self::Own => true,
                }
            }

            /// An upper bound on the bytes that it keeps on the heap, under any options.
            pub fn footprint(self, setup: &Setup) -> usize {
                match self {
                    $(Self::$variant => <$gun>::footprint(setup),)+
                    Self::Own => crate::duel::GunsightKind::default().footprint(setup),
                }
            }

            /// The same, for a gun that may be the policy of these `weights`.
            pub(crate) fn footprint_with(self, weights: Option<&crate::weights::Weights>, setup: &Setup) -> usize {
                weights.map_or_else(|| self.footprint(setup), |policy| policy.network().gunsight().footprint(setup))
            }
        }

        impl AnyGun {
            pub fn new(name: GunName, options: &Settings) -> Result<Self, ConfigError> {
                Ok(match name {
                    $(GunName::$variant => Self::$variant(<$gun as BuiltIn>::new(Config::from_settings(options)?)),)+
                    GunName::Own => Self::Outside(None),
                })
            }

            #[inline]
            pub fn name(&self) -> GunName {
                match self {
                    $(Self::$variant(_) => GunName::$variant,)+
                    _ => GunName::Own,
                }
            }

            #[inline]
            pub fn searches(&self) -> bool {
                match self {
                    $(Self::$variant(_) => <$gun>::SEARCHES,)+
                    _ => false,
                }
            }

            #[inline]
            pub fn learns(&self) -> bool {
                match self {
                    $(Self::$variant(_) => <$gun>::LEARNS,)+
                    _ => false,
                }
            }
        }
    };
}
pub(super) use registry;

impl AnyGun {
    /// Its seed, if it is generated.
    pub fn seed(&self) -> Option<u64> {
        match self {
            Self::Generated(gun) => Some(gun.recipe.seed()),
            _ => None,
        }
    }

    pub fn learn(&mut self, setup: &Setup, lessons: &[Lesson]) {
        dispatch!(self, gun => gun.learn(setup, lessons), _ => ());
    }

    /// What `ask` gives for a gun that is outside or the user's own. Any other gives the default.
    fn ask_unlisted<T: Default>(&mut self, ask: impl FnOnce(&mut dyn Gun) -> T) -> T {
        match self {
            Self::Outside(Some(aim)) => ask(aim),
            Self::Own(gun) => ask(&mut **gun),
            _ => T::default(),
        }
    }
}

impl Gun for AnyGun {
    fn start_round(&mut self, setup: &Setup) {
        dispatch!(self, gun => gun.start_round(setup), other => other.ask_unlisted(|gun| gun.start_round(setup)));
    }

    #[inline]
    fn watch(&mut self, sight: &Sight<'_>) {
        dispatch!(self, gun => gun.watch(sight), other => other.ask_unlisted(|gun| gun.watch(sight)));
    }

    #[inline]
    fn aim(&mut self, sight: &Sight<'_>, rng: &mut Stream) -> f64 {
        dispatch!(self, gun => gun.aim(sight, rng), other => {
            // An aim that is no number would stay in the gun's heading for good, so it counts as head-on.
            let offset = other.ask_unlisted(|gun| gun.aim(sight, rng));
            if offset.is_finite() { offset } else { 0.0 }
        })
    }

    #[inline]
    fn power(&mut self, percept: &Percept) -> Option<f64> {
        dispatch!(self, gun => gun.power(percept), other => other.ask_unlisted(|gun| gun.power(percept)))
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
    const ADAPTS: bool = G::ADAPTS;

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

    fn aim(&mut self, sight: &Sight<'_>, rng: &mut Stream) -> f64 {
        vectorised(
            #[inline(always)]
            || G::aim(self, sight, rng),
        )
    }

    #[inline]
    fn power(&mut self, percept: &Percept) -> Option<f64> {
        G::power(self, percept)
    }
}
