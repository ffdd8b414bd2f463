//! What a leaderboard was played under, in a few words.

use std::collections::BTreeSet;

use sidestep_agents::league::{Leaderboard, League, Suite, Timing, Variant};
use sidestep_agents::record::PLAIN;
use sidestep_core::config::Settings;
use sidestep_core::duel::Duel;

/// Its suite and its rule sets, where it has any.
pub fn setting(leaderboard: &Leaderboard) -> Vec<String> {
    let rules: BTreeSet<_> = leaderboard.variants.iter().filter_map(rules).collect();
    let rules = (!rules.is_empty()).then(|| format!("{} rules", Vec::from_iter(rules).join(" and ")));
    suite(leaderboard).into_iter().chain(rules).collect()
}

/// The rule set of a variant of the duel.
pub fn rules(variant: &Variant) -> Option<&str> {
    variant.config.get("rules")?.as_str()
}

/// A result holds its suite's variants and not its name, so a shipped suite is known by those.
fn suite(leaderboard: &Leaderboard) -> Option<String> {
    let shipped = Suite::built_in().find_map(|(name, suite)| {
        let league = League::<Duel>::of_suite(&suite, &Settings::default(), 1, 0).ok()?;
        let plain = league.leaderboard([], Timing::default());
        let is_alike = plain.game == leaderboard.game && names(&plain) == names(leaderboard);
        is_alike.then(|| match changed_keys(&plain.variants, &leaderboard.variants) {
            keys if keys.is_empty() => format!("suite {name}"),
            keys => format!("suite {name}, with changes to {}", keys.join(", ")),
        })
    });
    shipped.or_else(|| match names(leaderboard)[..] {
        [] | [PLAIN] => None,
        [name] => Some(format!("suite {name}")),
        ref names => Some(format!("a suite of the variants {}", names.join(", "))),
    })
}

fn names(leaderboard: &Leaderboard) -> Vec<&str> {
    leaderboard.variants.iter().map(|variant| variant.name.as_str()).collect()
}

fn changed_keys(shipped: &[Variant], played: &[Variant]) -> Vec<String> {
    let mut keys = BTreeSet::new();
    for (shipped, played) in shipped.iter().zip(played) {
        let changed = played.config.iter().filter(|&(key, value)| shipped.config.get(key) != Some(value));
        keys.extend(changed.map(|(key, _)| key.to_string()));
    }
    keys.into_iter().collect()
}
