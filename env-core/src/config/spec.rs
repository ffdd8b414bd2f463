//! How users write a player, be it a dodger or a shooter: `LABEL=name:key=value:key=value`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ConfigError, Settings, canonical, shorten};
use crate::weights::{Policies, Weights};

/// A player as it was written, before anyone has looked its name up.
///
/// ```
/// use sidestep_core::config::Spec;
///
/// let wide: Spec = "Wide = KNN:Neighbours=64.0".parse()?;
/// assert_eq!(wide.to_string(), "Wide=knn:neighbours=64");
/// assert_eq!(wide.shown(), "Wide");
/// # Ok::<(), sidestep_core::config::ConfigError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    /// What results call it, in place of its name and options.
    pub label: Option<String>,
    /// Its name, in [`canonical`] form.
    pub name: String,
    /// Its options.
    pub options: Settings,
}

impl Spec {
    /// The spec that is `name` and no more.
    pub fn plain(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The label of `text` if it has one, and the rest. An `=` after a colon belongs to an option.
    pub fn split_label(text: &str) -> (Option<&str>, &str) {
        match text.split_once('=') {
            Some((label, rest)) if !label.trim().is_empty() && !label.contains(':') => {
                (Some(label.trim()), rest.trim())
            }
            _ => (None, text.trim()),
        }
    }

    /// Cuts a list at its commas. A comma may also stand between two options, so a piece joins the
    /// player before it if that has other options, and `is_player` takes the two together.
    pub fn split_list<'a>(
        pieces: impl IntoIterator<Item = &'a str>,
        is_player: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let mut players: Vec<String> = Vec::new();
        for piece in pieces.into_iter().map(str::trim) {
            match players.last_mut() {
                Some(last) if may_follow(last, piece) && is_player(&format!("{last}:{piece}")) => {
                    *last = format!("{last}:{piece}");
                }
                _ => players.push(piece.into()),
            }
        }
        players
    }

    /// What results call it: its label, or else its name and options.
    pub fn shown(&self) -> String {
        self.label.clone().unwrap_or_else(|| self.to_string())
    }

    /// Whether it is a name and no more.
    pub fn is_plain(&self) -> bool {
        self.label.is_none() && self.options.iter().next().is_none()
    }

    /// The one of `policies` that it names, or why that cannot be had. `None` if it is no policy's spec.
    pub fn policy(&self, policies: &Policies) -> Option<Result<Weights, String>> {
        if self.name.ends_with(".safetensors") {
            return Some(Err("a policy's file is not opened here; its bytes must be handed over".into()));
        }
        let digest = self.options.get("sha256").filter(|_| self.name == "policy")?;
        if self.options.iter().count() > 1 {
            return Some(Err("a policy takes no options".into()));
        }
        Some(policies.find(&digest.as_str().unwrap_or_default().to_lowercase()))
    }

    /// The built-in shooter that has its name.
    pub(crate) fn shooter<T: FromStr>(&self) -> Result<T, String> {
        self.name.parse().map_err(|_| format!("there is no shooter `{}`", shorten(&self.name)))
    }
}

/// A message that places `fault` in the player that was written as `spec`.
pub fn fault_in(spec: &str, fault: impl fmt::Display) -> String {
    format!("in `{}`: {fault}", shorten(spec.trim()))
}

/// Whether `player` has options, to which `option` could add. A second seed is meant as a second player.
fn may_follow(player: &str, option: &str) -> bool {
    let is_seed = |option: &str| canonical(option.split('=').next().unwrap_or_default(), '_') == "seed";
    player.contains(':') && !(is_seed(option) && player.split(':').skip(1).any(is_seed))
}

impl FromStr for Spec {
    type Err = ConfigError;

    fn from_str(text: &str) -> Result<Self, ConfigError> {
        let (label, player) = Self::split_label(text);
        let mut parts = player.split([':', ',']);
        let name = canonical(parts.next().unwrap_or_default(), '-');
        let mut options = Settings::default();
        for option in parts {
            options.extend(&option.parse()?);
        }
        Ok(Self { label: label.map(Into::into), name, options })
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(label) = &self.label {
            write!(formatter, "{label}=")?;
        }
        formatter.write_str(&self.name)?;
        self.options.iter().try_for_each(|(key, value)| match value {
            Value::String(word) => write!(formatter, ":{key}={}", word.to_lowercase()),
            other => write!(formatter, ":{key}={other}"),
        })
    }
}
