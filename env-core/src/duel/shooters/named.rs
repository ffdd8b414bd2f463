//! A gun as a config lists it: by name, with any label and options, or one of the user's own.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use super::generated::Recipe;
use super::own::{Maker, Own};
use super::policy::PolicyGun;
use super::{AnyGun, Gun, GunName};
use crate::Aim;
use crate::config::{Choices, ConfigError, Described, Detail, Settings, Shooters, Spec, check_labels};
use crate::weights::Weights;

/// The domain of the config's `shooter`.
pub(crate) const GUNS: Shooters<GunName> = Shooters(GunName::check_options, Some(GunName::Own));

/// A gun, and its name in results.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedGun {
    pub(crate) gun: GunName,
    pub(crate) detail: Option<Arc<Detail>>,
    /// The seed that a battle has drawn for a generated gun whose options give none.
    pub(crate) drawn_seed: Option<u64>,
}

impl NamedGun {
    /// The built-in gun that `text` spells, such as `linear` or `wide=knn:neighbours=64`.
    pub fn named(text: &str) -> Result<Self, ConfigError> {
        let (gun, spelling) = GUNS.one(text).map_err(|fault| refusal(format!("{text:?} ({fault})")))?;
        Ok(Self { gun, detail: Detail::of(spelling), drawn_seed: None })
    }

    /// A gun of one's own. `make` is called once for each battle.
    ///
    /// It plays wherever a built-in gun does, but a snapshot cannot hold it.
    pub fn own<G>(label: &str, make: impl Fn() -> G + Send + Sync + 'static) -> Result<Self, ConfigError>
    where
        G: Gun + Clone + Send + Sync + 'static,
    {
        let maker: Maker = Box::new(move || Own::new(make()));
        Self::unlisted(label, Some(AssertUnwindSafe(Box::new(maker))))
    }

    /// A gun that is outside: it takes the aim that was last [handed](crate::Game::hand_aim) to it.
    pub fn outside(label: &str) -> Result<Self, ConfigError> {
        Self::unlisted(label, None)
    }

    /// What results call it.
    pub fn name(&self) -> String {
        shown(self.gun, self.written(), self.drawn_seed)
    }

    /// Which of the guns it is, whatever its label and options.
    pub fn gun(&self) -> GunName {
        self.gun
    }

    /// The options that it was given, and any seed that it has drawn.
    pub fn options(&self) -> Settings {
        let given = self.written().map(|spelling| spelling.options.clone()).unwrap_or_default();
        match self.drawn_seed {
            Some(seed) => given.and("seed", seed),
            None => given,
        }
    }

    /// What it is made of, if it is generated and has its seed.
    pub fn recipe(&self) -> Option<Recipe> {
        given_seed(self.written()).or(self.drawn_seed).map(Recipe::of)
    }

    /// Whether it needs to be handed its aims.
    pub fn is_outside(&self) -> bool {
        self.gun == GunName::Own && self.maker::<Maker>().is_none() && self.maker::<Weights>().is_none()
    }

    /// `guns` as a config's `shooter`. There must be one at least, and no two under one name.
    pub fn choices(guns: &[Self]) -> Result<Choices<GunName>, ConfigError> {
        let spellings: Vec<_> = guns.iter().map(Self::spelling).collect();
        check_labels(&spellings).map_err(|fault| refusal(format!("this list ({fault})")))?;
        Choices::detailed(guns.iter().map(|named| (named.gun, named.detail())))
            .ok_or_else(|| refusal("an empty list".into()))
    }

    /// This gun, with a seed from `draw` if it needs one.
    pub(crate) fn seeded(self, draw: impl FnOnce() -> u64) -> Self {
        let needs_seed = self.gun == GunName::Generated && given_seed(self.written()).is_none();
        Self { drawn_seed: needs_seed.then(draw), ..self }
    }

    /// How the config spelt it, if with more than its name.
    pub(crate) fn written(&self) -> Option<&Spec> {
        self.detail.as_ref().map(|detail| &detail.spelling)
    }

    /// A gun that has learned nothing yet.
    pub(crate) fn make(&self) -> AnyGun {
        if let Some(weights) = self.maker::<Weights>() {
            return AnyGun::Policy(PolicyGun::new(weights.clone()).into());
        }
        match (self.gun, self.maker::<Maker>()) {
            (GunName::Own, Some(make)) => AnyGun::Own(make()),
            (GunName::Own, None) => AnyGun::Outside(Aim::default()),
            (gun, _) => AnyGun::new(gun, &self.options()).expect("the options have been checked"),
        }
    }

    fn unlisted(
        label: &str,
        maker: Option<AssertUnwindSafe<Box<dyn std::any::Any + Send + Sync>>>,
    ) -> Result<Self, ConfigError> {
        if label.trim().is_empty() || label.contains([':', '=']) {
            let allowed = "a text without `:` or `=`".into();
            return Err(ConfigError::BadValue { key: "label".into(), value: format!("{label:?}"), allowed });
        }
        let name = GunName::Own.name().into();
        let spelling = Spec { label: Some(label.trim().into()), name, options: Settings::default() };
        Ok(Self { gun: GunName::Own, detail: Some(Arc::new(Detail { spelling, maker })), drawn_seed: None })
    }

    fn maker<T: 'static>(&self) -> Option<&T> {
        self.detail.as_ref()?.maker.as_ref()?.downcast_ref()
    }

    fn spelling(&self) -> Spec {
        let label = self.written().and_then(|spelling| spelling.label.clone());
        let name = self.written().map_or(self.gun.name(), |spelling| &spelling.name).into();
        Spec { label, name, options: self.options() }
    }

    /// What a config needs beside the name to make this very gun.
    fn detail(&self) -> Option<Arc<Detail>> {
        if self.drawn_seed.is_some() { Detail::of(self.spelling()) } else { self.detail.clone() }
    }
}

/// The name of `gun` as it was `written`, followed by its `seed` if that was drawn.
pub(super) fn shown(gun: GunName, written: Option<&Spec>, seed: Option<u64>) -> String {
    let name = written.map_or_else(|| gun.to_string(), Spec::shown);
    match seed.filter(|_| given_seed(written).is_none()) {
        Some(seed) => format!("{name}:seed={seed}"),
        None => name,
    }
}

fn given_seed(written: Option<&Spec>) -> Option<u64> {
    written?.options.get("seed")?.as_u64()
}

impl From<GunName> for NamedGun {
    fn from(gun: GunName) -> Self {
        Self { gun, detail: None, drawn_seed: None }
    }
}

fn refusal(value: String) -> ConfigError {
    ConfigError::BadValue { key: "shooter".into(), value, allowed: GunName::allowed() }
}
