//! A gun as a config lists it: by name, with any label and options, or one of the user's own.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::generated::frozen::{check_frozen_range, next_frozen};
use super::generated::{GeneratedOptions, GunKind, Recipe};
use super::own::OwnGun;
use super::policy::PolicyGun;
use super::{AnyGun, Gun, GunName};
use crate::config::{Config, ConfigError, List, NamedPlayer, Settings, Spec, check_names, fault_in};
use crate::duel::Setup;
use crate::duel::battlefield::Drawn;
use crate::duel::family::{check_range, check_seed, next_of_kind};
use crate::random::Key;
use crate::weights::{Policies, Weights};

/// A gun, and its name in results.
#[derive(Clone)]
pub struct NamedGun {
    source: Source,
    /// How the config wrote it, if with more than its name.
    pub(crate) spec: Option<Arc<Spec>>,
    /// The seed that a battle has drawn for a generated gun whose options give none.
    pub(crate) drawn_seed: Option<u64>,
}

/// What each battle's gun is made from.
#[derive(Clone)]
enum Source {
    BuiltIn(GunName),
    Policy(Weights),
    Own(Arc<dyn Fn() -> Box<dyn OwnGun> + Send + Sync>),
    Outside,
}

impl NamedGun {
    /// The built-in gun of `spec`, such as `linear` or `wide=knn:neighbours=64`.
    pub fn named(spec: &str) -> Result<Self, ConfigError> {
        Self::among(spec, &Policies::default())
    }

    /// The same for a `spec` that may also name one of `policies`.
    pub fn among(spec: &str, policies: &Policies) -> Result<Self, ConfigError> {
        Self::parse(spec, policies).map_err(|fault| refusal(format!("{spec:?} ({fault})")))
    }

    /// A gun of one's own. `make` is called once for each battle.
    ///
    /// It plays wherever a built-in gun does, but a snapshot cannot hold it.
    pub fn own<G>(label: &str, make: impl Fn() -> G + Send + Sync + 'static) -> Result<Self, ConfigError>
    where
        G: Gun + Clone + Send + Sync + 'static,
    {
        Self::labelled(label, Source::Own(Arc::new(move || Box::new(make()))))
    }

    /// A gun that is outside: it takes the aim that was last [handed](crate::Game::hand_aim) to it.
    pub fn outside(label: &str) -> Result<Self, ConfigError> {
        Self::labelled(label, Source::Outside)
    }

    /// `guns` as a config's `shooter`. There must be one at least, and no two under one name.
    pub fn list(guns: &[Self]) -> Result<List<Self>, ConfigError> {
        // A seed that was drawn becomes an option, so that every battle meets this very gun.
        let fixed = |gun: &Self| Self::new(gun.source.clone(), gun.full_spec());
        let guns: Vec<_> = guns.iter().map(fixed).collect();
        check_names(&guns).map_err(|fault| refusal(format!("this list ({fault})")))?;
        List::new(guns).ok_or_else(|| refusal("an empty list".into()))
    }

    /// What results call it.
    pub fn name(&self) -> String {
        shown(self.gun(), self.spec.as_deref(), self.drawn_seed)
    }

    /// Which of the guns it is, whatever its label and options.
    pub fn gun(&self) -> GunName {
        if let Source::BuiltIn(gun) = self.source { gun } else { GunName::Own }
    }

    /// An upper bound on the bytes that it keeps on the heap.
    pub(crate) fn footprint(&self, setup: &Setup) -> usize {
        self.gun().footprint_with(self.weights(), setup)
    }

    /// The options that it was given, and any seed that it has drawn.
    pub fn options(&self) -> Settings {
        self.full_spec().options
    }

    /// What it is made of, if it is generated and has its seed.
    pub fn recipe(&self) -> Option<Recipe> {
        given_seed(self.spec.as_deref()).or(self.drawn_seed).map(Recipe::of)
    }

    /// Its policy, if it is one.
    pub(super) fn weights(&self) -> Option<&Weights> {
        if let Source::Policy(weights) = &self.source { Some(weights) } else { None }
    }

    /// Whether it needs to be handed its aims.
    pub fn is_outside(&self) -> bool {
        matches!(self.source, Source::Outside)
    }

    /// This gun, with the seed that the battle of `key` draws from `seeds` if it needs one.
    pub(in crate::duel) fn seeded(self, drawn: Drawn, seeds: [u64; 2], key: Key) -> Self {
        let draw = || {
            let seed = next_of_kind(given_kind(self.spec.as_deref()), drawn.seed(seeds, key), seeds);
            if self.draws_frozen() { next_frozen(seed, seeds).unwrap_or(seed) } else { seed }
        };
        Self { drawn_seed: self.needs_seed().then(draw), ..self }
    }

    /// Refuses `seeds` if they have no gun of the kind that it is to draw.
    pub(crate) fn check_seeds(&self, seeds: [u64; 2]) -> Result<(), ConfigError> {
        check_range(given_kind(self.spec.as_deref()).filter(|_| self.needs_seed()), seeds)?;
        if self.draws_frozen() { check_frozen_range(seeds) } else { Ok(()) }
    }

    fn draws_frozen(&self) -> bool {
        let is_frozen =
            |spec: &Spec| GeneratedOptions::from_settings(&spec.options).is_ok_and(|read| read.frozen);
        self.needs_seed() && self.spec.as_deref().is_some_and(is_frozen)
    }

    fn needs_seed(&self) -> bool {
        self.gun() == GunName::Generated && given_seed(self.spec.as_deref()).is_none()
    }

    /// A gun that has learned nothing yet.
    pub(crate) fn make(&self) -> AnyGun {
        match &self.source {
            Source::BuiltIn(gun) => {
                AnyGun::new(*gun, &self.options()).expect("the options have been checked")
            }
            Source::Policy(weights) => AnyGun::Policy(PolicyGun::new(weights.clone()).into()),
            Source::Own(make) => AnyGun::Own(make()),
            Source::Outside => AnyGun::Outside(None),
        }
    }

    fn new(source: Source, spec: Spec) -> Self {
        Self { source, spec: (!spec.is_plain()).then(|| spec.into()), drawn_seed: None }
    }

    fn labelled(label: &str, source: Source) -> Result<Self, ConfigError> {
        if label.trim().is_empty() || label.contains([':', '=']) {
            let allowed = "a text without `:` or `=`".into();
            return Err(ConfigError::BadValue { key: "label".into(), value: format!("{label:?}"), allowed });
        }
        Ok(Self::new(source, own_spec(label.trim())))
    }

    /// Its spec, with any seed that it has drawn.
    fn full_spec(&self) -> Spec {
        let mut spec = self.spec.as_deref().cloned().unwrap_or_else(|| Spec::plain(self.gun().name()));
        if let Some(seed) = self.drawn_seed {
            spec.options.set("seed", seed);
        }
        spec
    }
}

impl NamedPlayer for NamedGun {
    fn allowed() -> String {
        format!("{}, learned, learned-1, or the path of a gun's policy", GunName::NAMES.join(", "))
    }

    fn parse(text: &str, policies: &Policies) -> Result<Self, String> {
        let spec: Spec = text.parse().map_err(|error| fault_in(text, error))?;
        let source = if let Some(weights) = spec.policy(policies) {
            let checked = weights.and_then(|weights| weights.network().check_gun().map(|()| weights));
            Source::Policy(checked.map_err(|fault| fault_in(&spec.shown(), fault))?)
        } else if spec
            .label
            .as_ref()
            .is_some_and(|label| policies.has_outside_gun(label) && spec == own_spec(label))
        {
            Source::Outside
        } else {
            let gun: GunName = spec.shooter()?;
            gun.check_options(&spec.options).map_err(|error| fault_in(text, error))?;
            check_seed(given_kind(Some(&spec)), given_seed(Some(&spec)))
                .map_err(|error| fault_in(text, error))?;
            Source::BuiltIn(gun)
        };
        Ok(Self::new(source, spec))
    }

    fn name(&self) -> String {
        Self::name(self)
    }

    fn collect_policies(&self, policies: &mut Policies) {
        match &self.source {
            Source::Policy(weights) => policies.extend([weights.clone()]),
            Source::Outside => policies.add_outside_guns(&[self.name()]),
            _ => {}
        }
    }
}

impl From<GunName> for NamedGun {
    fn from(gun: GunName) -> Self {
        Self { source: Source::BuiltIn(gun), spec: None, drawn_seed: None }
    }
}

impl PartialEq for NamedGun {
    fn eq(&self, other: &Self) -> bool {
        (self.gun(), &self.spec, self.drawn_seed) == (other.gun(), &other.spec, other.drawn_seed)
    }
}

impl Serialize for NamedGun {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.full_spec())
    }
}

impl fmt::Debug for NamedGun {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.full_spec(), formatter)
    }
}

/// The name of `gun` as its `spec` has it, followed by its `seed` if that was drawn.
pub(super) fn shown(gun: GunName, spec: Option<&Spec>, seed: Option<u64>) -> String {
    let name = spec.map_or_else(|| gun.to_string(), Spec::shown);
    match seed.filter(|_| given_seed(spec).is_none()) {
        Some(seed) => format!("{name}:seed={seed}"),
        None => name,
    }
}

/// `LABEL=own`.
fn own_spec(label: &str) -> Spec {
    Spec { label: Some(label.into()), ..Spec::plain(GunName::Own.name()) }
}

fn given_seed(spec: Option<&Spec>) -> Option<u64> {
    spec?.options.get("seed")?.as_u64()
}

fn given_kind(spec: Option<&Spec>) -> Option<GunKind> {
    spec?.options.get("kind")?.as_str()?.parse().ok()
}

fn refusal(value: String) -> ConfigError {
    ConfigError::BadValue { key: "shooter".into(), value, allowed: GunName::NAMES.join(", ") }
}
