//! Turns the policies that users name, by a path or as `learned`, into what a config holds.
//!
//! `runs/a/policy.safetensors+knn` becomes `runs/a/policy.safetensors+knn=policy:sha256=…+knn`. What was
//! typed is the label, and so results show that.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{LazyLock, Mutex, PoisonError};

use serde_json::Value;
use sidestep_core::config::{Settings, Spec, canonical, items};
use sidestep_core::weights::Weights;

use super::paths;
use crate::GameName;
use crate::league::LeagueError;
use crate::policy::{FIRST, LEARNED, Policy, PolicyError, file};

/// What a name is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A dodger.
    Body,
    /// A gun.
    Gun,
    /// Both.
    Robot,
}

/// Whether paths may be opened.
#[derive(Clone, Copy, Debug)]
pub enum Files<'a> {
    /// No, as on a server. They are left as they are, for the config to refuse.
    Closed,
    /// From this folder. What is read stays in memory until the process ends.
    In(&'a Path),
}

/// `settings`, with every policy spelt out under the keys that name players, in variants too.
pub fn spell_out(settings: &Settings, files: Files<'_>) -> Result<Settings, LeagueError> {
    let mut keys = serde_json::json!(settings);
    visit(&mut keys, files)?;
    Ok(serde_json::from_value(keys).expect("the keys are those of settings"))
}

fn visit(value: &mut Value, files: Files<'_>) -> Result<(), LeagueError> {
    match value {
        Value::Array(tables) => tables.iter_mut().try_for_each(|table| visit(table, files)),
        Value::Object(table) => table.iter_mut().try_for_each(|(key, value)| match Role::of(key) {
            Some(role) if !value.is_object() => role.spell_list(value, files),
            _ => visit(value, files),
        }),
        _ => Ok(()),
    }
}

impl Role {
    /// That of the players under the config key `key`.
    pub(crate) fn of(key: &str) -> Option<Self> {
        match canonical(key, '_').as_str() {
            "dodger" | "body" => Some(Self::Body),
            "shooter" | "gun" => Some(Self::Gun),
            "opponent" => Some(Self::Robot),
            _ => None,
        }
    }

    /// One player, with its policies spelt out. Without any, it is `text`.
    pub fn spell(self, text: &str, files: Files<'_>) -> Result<String, LeagueError> {
        let text = text.trim();
        let has_label = Spec::split_label(&files.masked(text)).0.is_some();
        let (label, player) = if has_label { Spec::split_label(text) } else { (None, text) };
        // A run keeps the policies of its config beside that. Any that is not there may be known already.
        for digest in player.split("sha256=").skip(1).filter_map(|rest| rest.split('+').next()) {
            self.weights(&format!("{digest}.safetensors"), files).ok();
            // A label may also hide that it is a shipped one.
            for role in [Self::Body, Self::Gun, Self::Robot] {
                [LEARNED, FIRST].into_iter().for_each(|name| drop(role.weights(name, Files::Closed)));
            }
        }
        let mut spelt = Vec::new();
        let mut has_policy = false;
        for (role, half) in self.halves(player, files) {
            let weights = role
                .weights(half, files)
                .map_err(|problem| LeagueError::Policy { agent: half.into(), problem })?;
            has_policy |= weights.is_some();
            spelt.push(weights.map_or(half.into(), |weights| weights.to_string()));
        }
        if !has_policy {
            return Ok(text.into());
        }
        let typed = if player.to_lowercase().contains(".safetensors") {
            player.into()
        } else {
            canonical(player, '-')
        };
        Ok(format!("{}={}", label.map_or(typed.replace([':', '=', ','], "_"), Into::into), spelt.join("+")))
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

    fn spell_list(self, list: &mut Value, files: Files<'_>) -> Result<(), LeagueError> {
        let typed = match list.as_str() {
            Some(text) => {
                let items = files.split_list(paths::unbracketed(text, |path| files.has(path)));
                items.into_iter().map(Value::from).collect()
            }
            None => items(list),
        };
        let spell = |item: &Value| {
            item.as_str().map_or(Ok(item.clone()), |text| self.spell(text, files).map(Value::from))
        };
        let spelt = typed.iter().map(spell).collect::<Result<Vec<_>, _>>()?;
        if spelt.iter().zip(&typed).any(|(spelt, typed)| spelt.as_str() != typed.as_str().map(str::trim)) {
            *list = spelt.into();
        }
        Ok(())
    }

    /// The policy that `name` is the name or the path of, if it is.
    fn weights(self, name: &str, files: Files<'_>) -> Result<Option<Weights>, PolicyError> {
        static BUILT_IN: LazyLock<Mutex<HashMap<usize, Weights>>> = LazyLock::new(Mutex::default);
        let game = match self {
            Self::Body => GameName::Duel,
            Self::Gun => GameName::Gun,
            Self::Robot => GameName::Versus,
        };
        match (Policy::built_in_file(game, name), files) {
            (Some(file), _) => {
                let mut known = BUILT_IN.lock().unwrap_or_else(PoisonError::into_inner);
                let share = || Policy::share(file).expect("the shipped policies are whole");
                Ok(Some(known.entry(file.as_ptr().addr()).or_insert_with(share).clone()))
            }
            (None, Files::In(folder)) if Policy::is_path(name) => {
                let weights =
                    Policy::share(&file::read(&folder.join(name)).map_err(PolicyError::Unreadable)?)?;
                // Only its spelling is handed on, so nothing else would keep it.
                std::mem::forget(weights.clone());
                Ok(Some(weights))
            }
            _ => Ok(None),
        }
    }
}

impl Files<'_> {
    /// The folder that the process runs in.
    pub fn from_here() -> Files<'static> {
        Files::In(Path::new(""))
    }

    /// Cuts a list of players at each comma that lies in no path.
    pub fn split_list(self, list: &str) -> Vec<&str> {
        paths::split_list(list, |path| self.has(path) || self.lacks(path))
    }

    /// Whether `text` is meant as the path of one policy that is not there, so that the error is about that.
    fn lacks(self, text: &str) -> bool {
        let starts_in_folder = || text.split(',').next().is_some_and(|start| start.contains('/'));
        let is_one = || text.to_lowercase().matches(".safetensors").count() == 1;
        let holds_no_file = || !text.split([',', '=', '+']).any(|piece| self.has(piece.trim()));
        matches!(self, Self::In(_))
            && Policy::is_path(text)
            && starts_in_folder()
            && is_one()
            && holds_no_file()
    }

    fn masked(self, text: &str) -> String {
        match self {
            Self::Closed => text.into(),
            Self::In(_) => paths::masked(text, |path| self.has(path)),
        }
    }

    /// Whether `path` is that of a policy or a jar that is there.
    fn has(self, path: &str) -> bool {
        let Self::In(folder) = self else { return false };
        let is_jar = || Path::new(path).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jar"));
        (Policy::is_path(path) || is_jar()) && folder.join(path).is_file()
    }
}
