//! What a player is, whatever it is called.
//!
//! A name is for people, and two players may share one. An identity is a text that tells them apart:
//!
//! | Player | Identity |
//! |---|---|
//! | Built in | Its spec, its revision and any weights: `surfer:waves=1@1`, `champion@1/ad244594` |
//! | A policy | The digest of its weights: `sha256:…` |
//! | A Java robot | Its class, and the digest of its code |
//! | The user's own code | `own`, or whatever the user gives it |

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use sha2::{Digest, Sha256};
use sidestep_core::config::Spec;

use crate::dodgers::forecast::gate::SHIPPED_FILE;
use crate::dodgers::unaided;
use crate::policy::Shipped;
use crate::{GameName, Registry, for_game};

/// The built-in players whose revision is past 1. Raise a player's number whenever it is meant to play
/// differently, and its new results are kept apart from the old ones.
const REVISIONS: &[(&str, u32)] = &[("champion", 2)];

/// The built-in players that hold the forecaster's weights.
const FORECASTING: [&str; 2] = ["neural-surfer", "champion"];
/// The mark of those weights in the release whose results have no revisions.
const FIRST_FORECASTER: &str = "ad244594";

/// The mark of the weights of `unaided`.
static UNAIDED: LazyLock<String> = LazyLock::new(|| short_digest(&unaided::SHIPPED_FILES.concat(), MARK));

/// The identity of a player that runs the user's code, which Sidestep cannot see.
pub const OWN: &str = "own";
/// Begins the identity of a player whose name was a default.
const UNNAMED: &str = "unnamed:";

/// The digits of a digest that mark some weights, or a player that shares its name.
const MARK: usize = 8;

/// An identity for whatever `bytes` are: `sha256:` and their digest.
pub fn digest(bytes: &[u8]) -> String {
    let digits: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{digits}")
}

/// The last `digits` hexadecimal digits of the digest.
pub fn short_digest(bytes: &[u8], digits: usize) -> String {
    let digest = digest(bytes);
    digest[digest.len() - digits..].into()
}

/// The identity of the player of `spec`, which has no label, and digests in place of paths.
pub fn identity_of(spec: &str) -> String {
    static FORECASTER: LazyLock<String> = LazyLock::new(|| short_digest(SHIPPED_FILE, MARK));
    with_revisions(spec, REVISIONS, || &FORECASTER)
}

/// A stored `identity` as it would be written now. A built-in player with no revision has the first.
pub fn stored_identity(identity: &str) -> String {
    with_revisions(identity, &[], || FIRST_FORECASTER)
}

/// `spec` with a revision for each built-in half that lacks one.
fn with_revisions(spec: &str, revisions: &[(&str, u32)], forecaster: fn() -> &'static str) -> String {
    let revised = |half: &str| {
        let Some(player) = built_in(half) else { return half.to_owned() };
        let revision = revisions.iter().find(|(name, _)| *name == player.name).map_or(1, |listed| listed.1);
        match player.name.as_str() {
            name if FORECASTING.contains(&name) => format!("{player}@{revision}/{}", forecaster()),
            "unaided" => format!("{player}@{revision}/{}", *UNAIDED),
            _ => format!("{player}@{revision}"),
        }
    };
    spec.split('+').map(revised).collect::<Vec<_>>().join("+")
}

/// Whether `name` is the spec of a built-in player, or of a robot with two built-in halves.
pub(super) fn is_built_in(name: &str) -> bool {
    name.split('+').all(|half| built_in(half).is_some())
}

/// The built-in player of any game that `spec` names, unless that has a revision already.
fn built_in(spec: &str) -> Option<Spec> {
    fn names<G: Registry>() -> Vec<&'static str> {
        G::roster().iter().map(|agent| agent.name).chain(G::SHOOTERS.iter().copied()).collect()
    }
    static NAMES: LazyLock<HashSet<&str>> =
        LazyLock::new(|| GameName::ALL.iter().flat_map(|&game| for_game!(game, G => names::<G>())).collect());
    let player: Spec = spec.parse().ok()?;
    (NAMES.contains(player.name.as_str()) && !spec.contains('@')).then_some(player)
}

/// The different players that bear each name.
#[derive(Default)]
pub struct Namesakes(HashMap<String, BTreeSet<String>>);

impl Namesakes {
    /// Notes that the player of `identity` is called `name`.
    pub fn add(&mut self, name: &str, identity: &str) {
        self.0.entry(given_name(name, identity).into()).or_default().insert(identity.into());
    }

    /// A name for that player alone: the one that it was given, with a suffix if another has that too.
    pub fn name(&self, name: &str, identity: &str) -> String {
        let name = given_name(name, identity);
        let is_shared = self.0.get(name).is_some_and(|identities| identities.len() > 1);
        if is_shared && !identity.is_empty() { format!("{name}{}", suffix(identity)) } else { name.into() }
    }
}

/// `name` without the suffix that an earlier merge may have added.
fn given_name<'a>(name: &'a str, identity: &str) -> &'a str {
    name.strip_suffix(&suffix(identity)).unwrap_or(name)
}

/// Whether `name` is `given`, with or without a suffix.
pub fn may_be_renamed(name: &str, given: &str) -> bool {
    let is_mark = |mark: &str| mark.len() == MARK && mark.bytes().all(|digit| digit.is_ascii_hexdigit());
    name == given || name.rsplit_once('-').is_some_and(|(stem, mark)| stem == given && is_mark(mark))
}

fn suffix(identity: &str) -> String {
    format!("-{}", short_digest(identity.strip_prefix(UNNAMED).unwrap_or(identity).as_bytes(), MARK))
}

/// What the training seeds of the agent `name` have in common: its `identity` without the weights. That
/// is empty for a policy or a callable. The shipped policies of two releases are no such seeds.
pub(super) fn without_weights(name: &str, identity: &str) -> String {
    if given_name(name, identity).split('+').any(Shipped::is_name) {
        return identity.into();
    }
    let is_learned = |half: &str| half == OWN || half.trim_start_matches("policy:").starts_with("sha256");
    identity.split('+').map(|half| if is_learned(half) { "" } else { half }).collect::<Vec<_>>().join("+")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_revised_player_is_not_the_one_of_an_old_result() {
        let revised = with_revisions("Surfer:waves=1.0+knn", &[("knn", 2)], || "");
        assert_eq!(revised, "surfer:waves=1@1+knn@2");
        assert_eq!(stored_identity(&revised), revised);
        assert_eq!(stored_identity("surfer:waves=1+knn"), "surfer:waves=1@1+knn@1");
    }
}
