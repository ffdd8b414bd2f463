//! A leaderboard as JSON. Only the counts are read back: every figure is made from them again.

use std::collections::BTreeMap;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};
use sidestep_core::config::{Config, Settings};
use sidestep_core::{Game, Measure};

use super::{
    Battle, ByRound, Cell, Difference, Estimate, Leaderboard, LeagueError, Pool, Ranking, Side, Timing,
    Variant, opponent_key,
};
use crate::seat::Role;
use crate::{GameName, for_game};

const FORMAT: u64 = 1;
/// No league counts this far, and sums of such counts cannot overflow.
const MAX_COUNT: u64 = 1 << 40;

/// What is read first, since a later format may differ in all else.
#[derive(Deserialize)]
struct Versioned {
    #[serde(default)]
    format: Value,
}

#[derive(Deserialize)]
struct Stored {
    game: GameName,
    engine: String,
    config: Settings,
    variants: Vec<Variant>,
    cells: Vec<StoredCell>,
    #[serde(default)]
    identities: Vec<StoredIdentity>,
    #[serde(default)]
    shooter_identities: Vec<StoredShooter>,
    #[serde(default)]
    agents_with_overkill: Vec<String>,
    #[serde(default)]
    timing: Timing,
}

#[derive(Serialize, Deserialize)]
struct StoredIdentity {
    agent: String,
    run: u32,
    identity: String,
}

#[derive(Serialize, Deserialize)]
struct StoredShooter {
    shooter: String,
    identity: String,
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

/// A list that is written as it is made. The pairs of many agents would not fit in memory as JSON.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// The list of a ranking's places.
struct Places<'a>(&'a Leaderboard, Ranking<'a>);

/// An entry of `variants`.
#[derive(Serialize)]
struct RankedVariant<'a> {
    name: &'a str,
    config: &'a Settings,
    ranking: Places<'a>,
}

/// An entry of `differences`.
struct Pair<'a>(Side, &'a Difference<'a>);

impl Serialize for Leaderboard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut document = serializer.serialize_map(None)?;
        document.serialize_entry("format", &FORMAT)?;
        document.serialize_entry("version", env!("CARGO_PKG_VERSION"))?;
        document.serialize_entry("game", self.game)?;
        document.serialize_entry("engine", &self.engine)?;
        document.serialize_entry("config", &self.config)?;
        self.write_ranking(&mut document)?;
        let variants = || {
            self.variants.iter().map(|Variant { name, config }| RankedVariant {
                name,
                config,
                ranking: Places(self, self.ranking_in(name)),
            })
        };
        document.serialize_entry("variants", &Streamed(variants))?;
        document
            .serialize_entry("cells", &Streamed(|| self.pools().into_iter().map(|pool| self.cell(&pool))))?;
        if !self.identities.is_empty() {
            let stored = |((agent, run), identity)| StoredIdentity { agent, run, identity };
            document.serialize_entry(
                "identities",
                &Vec::from_iter(self.identities.clone().into_iter().map(stored)),
            )?;
        }
        if !self.shooter_identities.is_empty() {
            let stored = |(shooter, identity)| StoredShooter { shooter, identity };
            document.serialize_entry(
                "shooter_identities",
                &Vec::from_iter(self.shooter_identities.clone().into_iter().map(stored)),
            )?;
        }
        if let agents @ [_, ..] = &self.agents_with_overkill()[..] {
            document.serialize_entry("agents_with_overkill", agents)?;
        }
        document.serialize_entry("timing", &self.timing)?;
        document.end()
    }
}

impl Serialize for Places<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(leaderboard, ranking) = self;
        serializer.collect_seq((0..ranking.places.len()).map(|index| leaderboard.place(ranking, index)))
    }
}

impl Serialize for Pair<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(side, difference) = self;
        let mut entry = serializer.serialize_map(Some(6))?;
        entry.serialize_entry(side.player(), difference.agent)?;
        entry.serialize_entry("other", difference.other)?;
        entry.serialize_entry("difference", &json!(difference.estimate.value))?;
        entry.serialize_entry("difference_ci", &json!(difference.estimate.interval))?;
        entry.serialize_entry("paired", &difference.is_paired)?;
        entry.serialize_entry("tie", &difference.is_tie())?;
        entry.end()
    }
}

impl Leaderboard {
    /// Reads a document that this or an earlier release wrote.
    pub fn from_json(text: &str) -> Result<Self, LeagueError> {
        let foreign = |error: serde_json::Error| LeagueError::NotAResult(error.to_string());
        let Versioned { format } = serde_json::from_str(text).map_err(foreign)?;
        match whole(&format) {
            Some(1..=FORMAT) => {}
            Some(found @ 1..) => return Err(LeagueError::Newer { found, known: FORMAT }),
            _ => return Err(LeagueError::NotAResult("it has no `format` number".into())),
        }
        let stored: Stored = serde_json::from_str(text).map_err(foreign)?;
        for_game!(stored.game, G => stored.read::<G>())
    }

    fn write_ranking<M: SerializeMap>(&self, document: &mut M) -> Result<(), M::Error> {
        let places = Places(self, self.ranking());
        let Ranking { over, differences, .. } = &places.1;
        let opponent = self.ranked.opponents().player();
        let over = || over.iter().map(|(variant, name)| json!({ "variant": variant, opponent: name }));
        document.serialize_entry("ranked_by", self.measures[0].name)?;
        document.serialize_entry("ranked_over", &Streamed(over))?;
        document.serialize_entry("ranking", &places)?;
        document.serialize_entry(
            "differences",
            &Streamed(|| differences.iter().map(|pair| Pair(self.ranked, pair))),
        )
    }

    fn place(&self, ranking: &Ranking<'_>, index: usize) -> Value {
        let place = &ranking.places[index];
        let lead = ranking.lead(index);
        let mut entry = json!({ "rank": place.rank, self.ranked.player(): place.agent });
        write_figures(
            &mut entry,
            &self.measures_of(self.ranked),
            &place.means,
            [place.score, place.hit_rate],
        );
        entry["runs"] = json!(place.runs);
        entry["tied_with"] = json!(place.tied_with);
        entry["lead"] = json!(lead.map(|lead| lead.value));
        entry["lead_ci"] = json!(lead.map(|lead| lead.interval));
        entry
    }

    fn cell(&self, pool: &Pool<'_>) -> Value {
        let tally = pool.tally();
        let mut entry = json!({
            "agent": pool.agent, "shooter": pool.shooter, "variant": pool.variant,
            "shots": tally.shots, "hits": tally.hits,
        });
        let figures: Vec<_> =
            self.measures.iter().map(|measure| pool.figure(measure).unwrap_or(f64::NAN)).collect();
        let estimates = [self.measures[0], Measure::HIT_RATE].map(|measure| pool.estimate(&measure));
        write_figures(&mut entry, &self.measures_of(Side::Agents), &figures, estimates);
        let runs = pool.runs.iter().map(|&cell| {
            let (settings, by_round) = (cell.settings.clone(), cell.by_round.clone());
            json!(StoredRun { run: cell.run, seed: cell.seed, settings, by_round })
        });
        let battles = pool.runs.iter().flat_map(|cell| {
            cell.battles.iter().map(|&battle| json!(StoredBattle { run: cell.run, battle }))
        });
        entry["runs"] = runs.collect();
        entry["battles"] = battles.collect();
        entry
    }
}

/// A figure that is NaN, and an end that is infinite, become `null`.
fn write_figures(
    entry: &mut Value,
    measures: &[&Measure],
    figures: &[f64],
    [score, hit_rate]: [Estimate; 2],
) {
    for (index, (Measure { name, .. }, figure)) in measures.iter().zip(figures).enumerate() {
        entry[name] = json!(figure);
        if index == 0 || *name == Measure::HIT_RATE.name {
            entry[format!("{name}_ci")] = json!(if index == 0 { score } else { hit_rate }.interval);
        }
    }
}

impl Stored {
    fn read<G: Game>(mut self) -> Result<Leaderboard, LeagueError> {
        for config in self.variants.iter_mut().map(|variant| &mut variant.config).chain([&mut self.config]) {
            complete::<G>(config)?;
        }
        let mut leaderboard = Leaderboard::new::<G>(self.config, self.variants, self.timing);
        leaderboard.engine = self.engine;
        if self.cells.is_empty() {
            return Err(LeagueError::NotAResult("it has no cells".into()));
        }
        let mut cells = Vec::new();
        for stored in self.cells {
            let damaged = |problem: &str| {
                LeagueError::NotAResult(format!("`{}` against `{}` {problem}", stored.agent, stored.shooter))
            };
            if !leaderboard.variants.iter().any(|variant| variant.name == stored.variant) {
                return Err(damaged(&format!("is of the variant `{}`, which is not listed", stored.variant)));
            }
            cells.extend(stored.cells().map_err(damaged)?);
        }
        // The shooters' identities came with the release that stopped counting overkill. The arena never did.
        let is_early = self.shooter_identities.is_empty() && self.game != GameName::Arena;
        for cell in
            cells.iter_mut().filter(|cell| is_early || self.agents_with_overkill.contains(&cell.agent))
        {
            cell.battles.iter_mut().for_each(|battle| battle.has_overkill = battle.tally.deaths > 0);
        }
        leaderboard.add_all(cells);
        for StoredIdentity { agent, run, identity } in self.identities {
            leaderboard.identities.insert((agent, run), identity);
        }
        for StoredShooter { shooter, identity } in self.shooter_identities {
            leaderboard.identify_shooter(&shooter, &identity);
        }
        Ok(leaderboard)
    }
}

/// The whole number that `value` is, whether it is written as `1` or as `1.0`.
pub(super) fn whole(value: &Value) -> Option<u64> {
    value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as u64)
}

/// Checks a stored config, and gives the keys that were added since their defaults. Its players
/// stay as they are written: one may be a user's own gun or policy, which no config can make again.
fn complete<G: Game>(config: &mut Settings) -> Result<(), LeagueError> {
    let is_texts = |list: &Value| list.as_array().is_some_and(|items| items.iter().all(Value::is_string));
    let known = G::Config::default().settings();
    let (mut players, mut rest) = (Settings::default(), Settings::default());
    for (key, value) in config.iter() {
        let is_written = if key == opponent_key(&known) { is_texts(value) } else { value.is_string() };
        let is_players = is_written && Role::of(key).is_some() && known.get(key).is_some();
        if is_players { &mut players } else { &mut rest }.set(key, value.clone());
    }
    *config = G::Config::from_settings(&rest)?.settings();
    config.extend(&players);
    Ok(())
}

impl StoredCell {
    fn cells(&self) -> Result<Vec<Cell>, &'static str> {
        let mut by_run: BTreeMap<u32, Vec<Battle>> = BTreeMap::new();
        for stored in &self.battles {
            by_run.entry(stored.run).or_default().push(stored.battle);
        }
        let cell = |run: &StoredRun| Cell {
            agent: self.agent.clone(),
            shooter: self.shooter.clone(),
            variant: self.variant.clone(),
            run: run.run,
            seed: run.seed,
            settings: run.settings.clone(),
            battles: by_run.remove(&run.run).unwrap_or_default(),
            by_round: run.by_round.clone(),
        };
        let cells: Vec<_> = self.runs.iter().map(cell).collect();
        let possible = |StoredBattle { battle: Battle { tally, .. }, .. }: &StoredBattle| {
            let counts =
                [tally.rounds, tally.turns, tally.shots, tally.wall_hits, tally.goals, tally.forfeited_turns];
            tally.hits <= tally.shots
                && tally.deaths <= tally.rounds
                && tally.rounds > 0
                && tally.kills <= tally.rounds
                && [tally.damage, tally.distance, tally.points, tally.enemy_points]
                    .iter()
                    .all(|sum| (0.0..1e100).contains(sum))
                && counts.iter().all(|&count| count < MAX_COUNT)
        };
        if cells.is_empty() || cells.iter().any(|cell| cell.battles.is_empty()) {
            Err("has no battles")
        } else if !by_run.is_empty() {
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
