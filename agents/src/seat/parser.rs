//! Reads the specs of players, and the policies that they name by a path or as `learned`.
//!
//! A config holds no path, since another machine lacks the file. So a spec is first *resolved*:
//! `runs/a/policy.safetensors+knn` becomes `runs/a/policy.safetensors+knn=policy:sha256=…+knn`. What was
//! typed is the label, and so results show that.

use serde_json::Value;
use sidestep_core::config::{Settings, Spec, canonical, items};
use sidestep_core::duel::NamedGun;
use sidestep_core::weights::{Policies, Weights};

use super::paths::{Files, unbracketed};
use crate::policy::{Policy, PolicyError, Shipped, file};
use crate::{AgentError, GameName};

/// What a spec names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A dodger.
    Body,
    /// A gun.
    Gun,
    /// Both.
    Robot,
}

impl Role {
    /// That of the players under the config key `key`.
    pub fn of(key: &str) -> Option<Self> {
        match canonical(key, '_').as_str() {
            "dodger" | "body" => Some(Self::Body),
            "shooter" | "gun" => Some(Self::Gun),
            "opponent" => Some(Self::Robot),
            _ => None,
        }
    }

    /// The body and the gun of a robot that has both, or else the player itself.
    pub fn halves<'a>(self, player: &'a str, files: Files<'_>) -> Vec<(Self, &'a str)> {
        let masked = files.masked(player);
        // A plus may also stand within the path of a file that is missing.
        let cuts = || masked.match_indices('+').map(|(cut, _)| cut);
        let after_path = cuts().find(|&cut| Policy::is_path(&player[..cut]));
        let cut = after_path.or_else(|| cuts().find(|&cut| !player[..cut].contains('/')));
        match cut.filter(|_| self == Self::Robot) {
            Some(cut) => vec![(Self::Body, player[..cut].trim()), (Self::Gun, player[cut + 1..].trim())],
            None => vec![(self, player.trim())],
        }
    }

    /// The game that its policies are trained in.
    fn game(self) -> GameName {
        match self {
            Self::Body => GameName::Duel,
            Self::Gun => GameName::Gun,
            Self::Robot => GameName::Versus,
        }
    }
}

/// `settings`, with a digest in place of each policy's path or name, in variants too. The result carries those policies.
pub fn spell_out(settings: &Settings, files: Files<'_>) -> Result<Settings, AgentError> {
    let mut parser = SpecParser::new(files, settings.policies());
    let mut keys = serde_json::json!(settings);
    parser.resolve_keys(&mut keys)?;
    let resolved: Settings = serde_json::from_value(keys).expect("the keys are those of settings");
    Ok(resolved.with_policies(&parser.policies))
}

/// Turns specs into players, and keeps the policies that it has read on the way.
pub struct SpecParser<'a> {
    files: Files<'a>,
    policies: Policies,
}

impl<'a> SpecParser<'a> {
    /// A parser that may open `files`, and already knows `policies`.
    pub fn new(files: Files<'a>, policies: &Policies) -> Self {
        Self { files, policies: policies.clone() }
    }

    /// The parser of a command, whose paths start at the folder that it runs in.
    pub fn from_here() -> Self {
        Self { files: Files::from_here(), policies: Policies::default() }
    }

    /// The policies that it was given, and those that it has read.
    pub fn policies(&self) -> &Policies {
        &self.policies
    }

    pub(super) fn files(&self) -> Files<'a> {
        self.files
    }

    /// The specs in a list that was cut at every comma, though one may also stand within a path, or between two
    /// options of a spec that `is_player` takes.
    pub fn split_specs(&self, pieces: &[String], is_player: impl Fn(&str) -> bool) -> Vec<String> {
        let list = pieces.join(",");
        let filled = self.files.split_list(&list).into_iter().filter(|piece| !piece.trim().is_empty());
        Spec::split_list(filled, is_player)
    }

    /// The gun of `spec`.
    pub fn gun(&mut self, spec: &str) -> Result<NamedGun, AgentError> {
        NamedGun::among(&self.resolve(Role::Gun, spec)?, &self.policies).map_err(AgentError::Gun)
    }

    /// `spec`, with a digest in place of each policy's path or name.
    pub fn resolve(&mut self, role: Role, spec: &str) -> Result<String, AgentError> {
        let spec = spec.trim();
        let has_label = Spec::split_label(&self.files.masked(spec)).0.is_some();
        let (label, player) = if has_label { Spec::split_label(spec) } else { (None, spec) };
        for digest in player.split("sha256=").skip(1).filter_map(|rest| rest.split('+').next()) {
            self.look_for(digest);
        }
        let mut halves = Vec::new();
        let mut has_policy = false;
        for (role, half) in role.halves(player, self.files) {
            let weights = Shipped::named(role.game(), half).map(|shipped| Ok(shipped.weights()));
            let weights = weights.or_else(|| self.open(half)).transpose();
            let weights = weights.map_err(|problem| AgentError::Policy { agent: half.into(), problem })?;
            has_policy |= weights.is_some();
            halves.push(weights.as_ref().map_or(half.into(), Weights::to_string));
            self.policies.extend(weights);
        }
        if !has_policy {
            return Ok(spec.into());
        }
        let has_path = player.to_lowercase().contains(".safetensors");
        let typed = if has_path { player.into() } else { canonical(player, '-') };
        Ok(format!("{}={}", label.map_or(typed.replace([':', '=', ','], "_"), Into::into), halves.join("+")))
    }

    /// Resolves the players under every key that names some, at any depth of `value`.
    fn resolve_keys(&mut self, value: &mut Value) -> Result<(), AgentError> {
        match value {
            Value::Array(tables) => tables.iter_mut().try_for_each(|table| self.resolve_keys(table)),
            Value::Object(table) => table.iter_mut().try_for_each(|(key, value)| match Role::of(key) {
                Some(role) if !value.is_object() => self.resolve_list(role, value),
                _ => self.resolve_keys(value),
            }),
            _ => Ok(()),
        }
    }

    /// A `list` that names no policy stays as it was typed, for an error to quote.
    fn resolve_list(&mut self, role: Role, list: &mut Value) -> Result<(), AgentError> {
        let files = self.files;
        let cut = |text| files.split_list(unbracketed(text, |path| files.has(path))).into_iter();
        let mut players =
            list.as_str().map_or_else(|| items(list), |text| cut(text).map(Value::from).collect());
        let mut has_policy = false;
        for player in &mut players {
            if let Value::String(spec) = player {
                let resolved = self.resolve(role, spec)?;
                has_policy |= resolved != spec.trim();
                *spec = resolved;
            }
        }
        if has_policy {
            *list = players.into();
        }
        Ok(())
    }

    /// Looks for the policy of `digest` beside the config, where a training run keeps it, and among the shipped ones. It
    /// is no error yet if there is none, since other settings may bring it.
    fn look_for(&mut self, digest: &str) {
        if self.policies.find(digest).is_err() {
            let beside = self.open(&format!("{digest}.safetensors")).and_then(Result::ok);
            self.policies.extend(
                beside.or_else(|| Shipped::with_digest(&digest.to_lowercase()).map(Shipped::weights)),
            );
        }
    }

    /// The policy in the file `name`, if that is the path of one and may be opened.
    fn open(&self, name: &str) -> Option<Result<Weights, PolicyError>> {
        let Files::In(folder) = self.files else { return None };
        let read = || Policy::weights(&file::read(&folder.join(name)).map_err(PolicyError::Unreadable)?);
        Policy::is_path(name).then(read)
    }
}
