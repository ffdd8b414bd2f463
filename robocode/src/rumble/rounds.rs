//! A rumble's recorded rounds. Each battle keeps its own in the cache, and a pairing's are picked from those.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use rayon::prelude::*;
use sidestep_agents::league::may_be_renamed;
use sidestep_agents::record::{About, Pick, Recording};
use sidestep_agents::store;
use sidestep_core::{Measure, Tally};

use super::{Battle, BattleCache, Counts, Results, Rumble};

/// What a pairing's worst round is judged by.
pub(super) const MEASURE: Measure = Measure::SCORE_SHARE;

/// Where the battle whose counts are in `file` has the round `pick`.
pub(super) fn file_of(file: &Path, pick: Pick) -> PathBuf {
    file.with_extension(format!("{pick}{}", Recording::ENDING))
}

/// Saves the `recordings` of the battle whose counts go into `file`.
pub(super) fn save(file: &Path, recordings: &[Recording]) -> std::io::Result<()> {
    recordings.iter().try_for_each(|round| store::save(&file_of(file, round.about.pick), &round.bytes))
}

impl Rumble {
    /// The first, the last and the worst round of each pairing in the `results` that it has played, if it is recorded.
    pub fn recordings(&self, cache: &BattleCache, results: &Results) -> anyhow::Result<Vec<Recording>> {
        let mut pairings = BTreeMap::<_, Vec<_>>::new();
        for ((_, planned), file) in self.planned_battles().zip(&cache.files).filter(|_| self.is_recorded) {
            if results.unplayable.iter().all(|listed| listed.robot != planned.opponent) {
                pairings.entry((&planned.agent.name, planned.opponent)).or_default().push(file);
            }
        }
        let picks =
            pairings.par_iter().flat_map(|pairing| Pick::ALL.par_iter().map(move |&pick| (pairing, pick)));
        let best = picks.map(|(((agent, _), files), pick)| {
            let parts = files.iter().map(|file| read(file, pick, agent)).collect::<Result<Vec<_>, _>>()?;
            Ok(pick.among(&MEASURE, &parts)?)
        });
        best.filter_map(Result::transpose).collect()
    }
}

/// The round `pick` of the battle in `file`, for an `agent` that may have played it under another name.
fn read(file: &Path, pick: Pick, agent: &str) -> anyhow::Result<Recording> {
    let path = file_of(file, pick);
    let open = || {
        let kept = Recording::open(fs::read(&path)?)?.context("it is no recording")?;
        anyhow::Ok(kept.with_about(About { agent: agent.into(), ..kept.about.clone() })?)
    };
    open().with_context(|| {
        format!("cannot read {}; remove {} to play that battle again", path.display(), file.display())
    })
}

impl Counts {
    /// Enough of them to tie a recording to its battle.
    pub(super) fn tally(&self) -> Tally {
        let (turns, [points, enemy_points]) = (self.turns, self.points);
        Tally { turns, points, enemy_points, damage: self.damage[1], ..Tally::default() }
    }
}

impl Results {
    /// The battle that a recorded round was counted in, and which of its pairing's seeds that has, from 0.
    /// A merge may have added suffixes to the names.
    pub fn battle_of(&self, about: &About) -> Option<(&Battle, u32)> {
        let played = |one: &&Battle| {
            (one.seed, one.battle, one.counts.tally()) == (about.seed, about.battle, about.battle_tally)
                && may_be_renamed(&one.agent, &about.agent)
                && may_be_renamed(&one.opponent, &about.shooter)
        };
        let battle = self.battles.iter().find(played)?;
        let pairing = self
            .battles
            .iter()
            .filter(|other| other.agent == battle.agent && other.opponent == battle.opponent);
        let lower_seeds: BTreeSet<_> =
            pairing.map(|other| other.seed).filter(|&seed| seed < battle.seed).collect();
        Some((battle, lower_seeds.len() as u32))
    }
}
