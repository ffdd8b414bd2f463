//! Keys that name a player, or a list of players.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;

use super::list::not_allowed;
use super::{Any, Domain, Fault, List, Spec, items};
use crate::weights::Policies;

/// A player with its name, as a config holds it. It is serialised as its spec.
pub trait NamedPlayer: Clone + PartialEq + Serialize {
    /// What errors call several of them.
    const PLURAL: &'static str = "shooters";
    /// The most different ones in one list.
    const MOST: usize = usize::MAX;

    /// The specs that it takes, in words.
    fn allowed() -> String;

    /// The player of `spec`, which may name any of `policies`, or else what is wrong with that.
    fn parse(spec: &str, policies: &Policies) -> Result<Self, String>;

    /// What results call it.
    fn name(&self) -> String;

    /// Adds the policies that it plays by to `policies`.
    fn collect_policies(&self, _policies: &mut Policies) {}
}

impl<P: NamedPlayer> Domain<List<P>> for Any {
    fn read(&self, value: &Value, policies: &Policies) -> Result<List<P>, Fault> {
        let items = items(value);
        let pieces = items.iter().map(|item| item.as_str().ok_or_else(|| not_allowed(item)));
        let pieces =
            pieces.collect::<Result<Vec<_>, _>>().map_err(|fault| (items.len() > 1).then_some(fault))?;
        // A player can take long to make, and self-play lists each of its own many times.
        let mut made: HashMap<String, P> = HashMap::new();
        let mut players = Vec::new();
        for spec in Spec::split_list(pieces, |spec| P::parse(spec, policies).is_ok()) {
            let player = made.get(&spec).cloned().map_or_else(|| P::parse(&spec, policies), Ok)?;
            made.insert(spec, player.clone());
            if made.len() > P::MOST {
                return Err(Some(format!("it has more than {} different {}", P::MOST, P::PLURAL)));
            }
            players.push(player);
        }
        check_names(&players)?;
        List::new(players).ok_or(None)
    }

    fn allowed(&self) -> String {
        format!("{}; or a list of them", P::allowed())
    }

    fn collect_policies(&self, players: &List<P>, policies: &mut Policies) {
        players.iter().for_each(|player| player.collect_policies(policies));
    }
}

impl<P: NamedPlayer> Domain<P> for Any {
    fn read(&self, value: &Value, policies: &Policies) -> Result<P, Fault> {
        match &Domain::<List<P>>::read(self, value, policies)?[..] {
            [only] => Ok(only.clone()),
            _ => Err(Some("it takes one, and no list".into())),
        }
    }

    fn allowed(&self) -> String {
        P::allowed()
    }

    fn collect_policies(&self, player: &P, policies: &mut Policies) {
        player.collect_policies(policies);
    }
}

/// Refuses two different players that results would show under one name.
pub(crate) fn check_names<P: NamedPlayer>(players: &[P]) -> Result<(), String> {
    let mut by_name = HashMap::new();
    for player in players {
        if by_name.insert(player.name(), player).is_some_and(|earlier| earlier != player) {
            return Err(format!("two different {} are named `{}`", P::PLURAL, player.name()));
        }
    }
    Ok(())
}
