//! A leaderboard as JSON. Only the counts are read back: every figure is made from them again.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};
use sidestep_core::config::{Config, Settings};
use sidestep_core::{Game, Measure};

use super::{Battle, ByRound, Cell, Estimate, Leaderboard, LeagueError, Pool, Ranking, Timing, Variant};
use crate::{GameName, for_game};

const FORMAT: u64 = 1;
/// No league counts this far, and sums of such counts cannot overflow.
const MAX_COUNT: u64 = 1 << 40;

#[derive(Deserialize)]
struct Stored {
    game: GameName,
    engine: String,
    config: Settings,
    variants: Vec<Variant>,
    cells: Vec<StoredCell>,
    #[serde(default)]
    timing: Timing,
}

#[derive(Deserialize)]
struct StoredCell {
    agent: String,
    shooter: String,
    variant: String,
    runs: Vec<StoredRun>,
    battles: Vec<StoredBattle>,
}

#[derive(Serialize, Deserialize)]
struct StoredRun {
    run: u32,
    seed: u64,
    settings: Settings,
    by_round: ByRound,
}

#[derive(Serialize, Deserialize)]
struct StoredBattle {
    run: u32,
    #[serde(flatten)]
    battle: Battle,
}

impl Serialize for Leaderboard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ranking = self.ranking();
        let variant = |Variant { name, config }: &Variant| json!({ "name": name, "config": config, "ranking": self.places(&self.ranking_in(name)) });
        let over =
            ranking.over.iter().map(|(variant, shooter)| json!({ "variant": variant, "shooter": shooter }));
        let differences = ranking.differences.iter().map(|pair| {
            let Estimate { value, interval } = pair.estimate;
            json!({
                "agent": pair.agent, "other": pair.other,
                "difference": value, "difference_ci": interval, "tie": pair.is_tie(),
            })
        });
        json!({
            "format": FORMAT,
            "version": env!("CARGO_PKG_VERSION"),
            "game": self.game,
            "engine": self.engine,
            "config": self.config,
            "ranked_by": self.measures[0].name,
            "ranked_over": Value::from_iter(over),
            "ranking": self.places(&ranking),
            "differences": Value::from_iter(differences),
            "variants": Value::from_iter(self.variants.iter().map(variant)),
            "cells": Value::from_iter(self.pools().iter().map(|pool| self.cell(pool))),
            "timing": self.timing,
        })
        .serialize(serializer)
    }
}

impl Leaderboard {
    /// Reads a document that this or an earlier release wrote.
    pub fn from_json(text: &str) -> Result<Self, LeagueError> {
        let foreign = |error: serde_json::Error| LeagueError::NotAResult(error.to_string());
        let document: Value = serde_json::from_str(text).map_err(foreign)?;
        match document["format"].as_u64() {
            Some(1..=FORMAT) => {}
            Some(found @ 1..) => return Err(LeagueError::Newer { found, known: FORMAT }),
            _ => return Err(LeagueError::NotAResult("it has no `format` number".into())),
        }
        let stored: Stored = serde_json::from_value(document).map_err(foreign)?;
        for_game!(stored.game, G => stored.read::<G>())
    }

    fn places(&self, ranking: &Ranking<'_>) -> Value {
        let places = ranking.places.iter().map(|place| {
            let mut entry = json!({ "rank": place.rank, "agent": place.agent });
            self.write_figures(&mut entry, &place.means, place.score, place.hit_rate);
            (entry["runs"], entry["tied_with"]) = (json!(place.runs), json!(place.tied_with));
            entry
        });
        places.collect()
    }

    fn cell(&self, pool: &Pool<'_>) -> Value {
        let tally = pool.tally();
        let mut entry = json!({
            "agent": pool.agent, "shooter": pool.shooter, "variant": pool.variant,
            "shots": tally.shots, "hits": tally.hits,
        });
        let figures: Vec<_> = self.measures.iter().map(|measure| measure.of(&tally)).collect();
        let [score, hit_rate] = [self.measures[0], Measure::HIT_RATE].map(|measure| pool.estimate(&measure));
        self.write_figures(&mut entry, &figures, score, hit_rate);
        let runs = pool.runs.iter().map(|&cell| {
            let (settings, by_round) = (cell.settings.clone(), cell.by_round.clone());
            json!(StoredRun { run: cell.run, seed: cell.seed, settings, by_round })
        });
        let battles = pool.runs.iter().flat_map(|cell| {
            cell.battles.iter().map(|&battle| json!(StoredBattle { run: cell.run, battle }))
        });
        (entry["runs"], entry["battles"]) = (runs.collect(), battles.collect());
        entry
    }

    fn write_figures(&self, entry: &mut Value, figures: &[f64], score: Estimate, hit_rate: Estimate) {
        for (index, (Measure { name, .. }, figure)) in self.measures.iter().zip(figures).enumerate() {
            entry[name] = json!(figure);
            if index == 0 || *name == Measure::HIT_RATE.name {
                entry[format!("{name}_ci")] = json!(if index == 0 { score } else { hit_rate }.interval);
            }
        }
    }
}

impl Stored {
    fn read<G: Game>(mut self) -> Result<Leaderboard, LeagueError> {
        // Keys that were added since it was written take their defaults.
        for config in self.variants.iter_mut().map(|variant| &mut variant.config).chain([&mut self.config]) {
            *config = G::Config::from_settings(config)?.settings();
        }
        let mut leaderboard = Leaderboard::new::<G>(self.config, self.variants, self.timing);
        leaderboard.engine = self.engine;
        if self.cells.is_empty() {
            return Err(LeagueError::NotAResult("it has no cells".into()));
        }
        for stored in self.cells {
            let damaged = |problem| {
                LeagueError::NotAResult(format!("`{}` against `{}` {problem}", stored.agent, stored.shooter))
            };
            if !leaderboard.variants.iter().any(|variant| variant.name == stored.variant) {
                return Err(damaged("is of no listed variant"));
            }
            stored.cells().map_err(damaged)?.into_iter().for_each(|cell| leaderboard.add(cell));
        }
        Ok(leaderboard)
    }
}

impl StoredCell {
    fn cells(&self) -> Result<Vec<Cell>, &'static str> {
        let cell = |run: &StoredRun| Cell {
            agent: self.agent.clone(),
            shooter: self.shooter.clone(),
            variant: self.variant.clone(),
            run: run.run,
            seed: run.seed,
            settings: run.settings.clone(),
            battles: self.battles.iter().filter(|one| one.run == run.run).map(|one| one.battle).collect(),
            by_round: run.by_round.clone(),
        };
        let cells: Vec<_> = self.runs.iter().map(cell).collect();
        let possible = |StoredBattle { battle: Battle { tally, .. }, .. }: &StoredBattle| {
            let counts =
                [tally.rounds, tally.turns, tally.shots, tally.wall_hits, tally.goals, tally.forfeited_turns];
            tally.hits <= tally.shots
                && tally.deaths <= tally.rounds
                && tally.rounds > 0
                && [tally.damage, tally.distance].iter().all(|sum| (0.0..1e100).contains(sum))
                && counts.iter().all(|&count| count < MAX_COUNT)
        };
        let listed: usize = cells.iter().map(|cell| cell.battles.len()).sum();
        if cells.is_empty() || cells.iter().any(|cell| cell.battles.is_empty()) {
            Err("has no battles")
        } else if listed != self.battles.len() {
            Err("has a battle of no listed run")
        } else if !cells.iter().all(|cell| cell.battles.is_sorted_by(|a, b| a.battle < b.battle)) {
            Err("has battles out of order")
        } else if !self.battles.iter().all(possible) {
            Err("has impossible counts")
        } else {
            Ok(cells)
        }
    }
}
