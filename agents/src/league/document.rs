//! A leaderboard as JSON. Only the counts are read back: every figure is made from them again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};
use sidestep_core::config::{Config, Settings};
use sidestep_core::{Game, Measure};

use super::{
    Battle, ByRound, Cell, Difference, Estimate, KindCell, Leaderboard, LeagueError, Pool, Ranking, Side,
    Timing, Variant, check_format, opponent_key,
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

#[derive(Serialize, Deserialize)]
struct Document<'a> {
    format: Value,
    #[serde(skip_deserializing)]
    version: &'a str,
    game: Value,
    engine: String,
    config: Settings,
    #[serde(skip_deserializing)]
    ranked_by: &'a str,
    #[serde(skip_deserializing)]
    ranked_over: Vec<Value>,
    #[serde(skip_deserializing)]
    ranking: Vec<Value>,
    #[serde(skip_deserializing)]
    differences: Vec<Pair<'a>>,
    variants: Vec<StoredVariant>,
    cells: Vec<StoredCell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    identities: Vec<StoredIdentity>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shooter_identities: Vec<StoredShooter>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    agents_with_overkill: Vec<String>,
    #[serde(default)]
    timing: Timing,
}

/// An entry of `differences`. There can be half a million, so it is no `Value`.
#[derive(Serialize)]
struct Pair<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shooter: Option<&'a str>,
    other: &'a str,
    difference: f64,
    difference_ci: [f64; 2],
    paired: bool,
    tie: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredVariant {
    name: String,
    config: Settings,
    #[serde(skip_deserializing)]
    ranking: Vec<Value>,
}

#[derive(Serialize, Deserialize)]
struct StoredCell {
    agent: String,
    shooter: String,
    variant: String,
    #[serde(flatten, skip_deserializing)]
    figures: Value,
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    kinds: Vec<Value>,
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

impl Serialize for Leaderboard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (ranking, opponent) = (self.ranking(), self.ranked.opponents().player());
        let met = |(variant, name): &(&str, &str)| json!({ "variant": variant, opponent: name });
        let variant = |Variant { name, config }| StoredVariant {
            ranking: self.places(&self.ranking_in(&name)),
            name,
            config,
        };
        let agent = |((agent, run), identity)| StoredIdentity { agent, run, identity };
        let shooter = |(shooter, identity)| StoredShooter { shooter, identity };
        let document = Document {
            format: FORMAT.into(),
            version: env!("CARGO_PKG_VERSION"),
            game: self.game.into(),
            engine: self.engine.clone(),
            config: self.config.clone(),
            ranked_by: self.measures[0].name,
            ranked_over: ranking.over.iter().map(met).collect(),
            ranking: self.places(&ranking),
            differences: ranking.differences.iter().map(|pair| Pair::new(self.ranked, pair)).collect(),
            variants: self.variants.iter().cloned().map(variant).collect(),
            cells: self
                .pools_with_kinds(None)
                .iter()
                .map(|(pool, kinds)| self.stored_cell(pool, kinds))
                .collect(),
            identities: self.identities.clone().into_iter().map(agent).collect(),
            shooter_identities: self.shooter_identities.clone().into_iter().map(shooter).collect(),
            agents_with_overkill: self.agents_with_overkill().into_iter().map(String::from).collect(),
            timing: self.timing.clone(),
        };
        document.serialize(serializer)
    }
}

impl<'a> Pair<'a> {
    fn new(ranked: Side, &Difference { agent, other, estimate, is_paired, is_tie }: &Difference<'a>) -> Self {
        Self {
            agent: (ranked == Side::Agents).then_some(agent),
            shooter: (ranked == Side::Shooters).then_some(agent),
            other,
            difference: estimate.value,
            difference_ci: estimate.interval,
            paired: is_paired,
            tie: is_tie,
        }
    }
}

impl Leaderboard {
    /// Reads a document that this or an earlier release wrote.
    pub fn from_json(text: &str) -> Result<Self, LeagueError> {
        let foreign = |error: serde_json::Error| LeagueError::NotAResult(error.to_string());
        let Versioned { format } = serde_json::from_str(text).map_err(foreign)?;
        check_format(&format, FORMAT, LeagueError::NotAResult("it has no `format` number".into()))?;
        let document: Document<'_> = serde_json::from_str(text).map_err(foreign)?;
        let game = GameName::deserialize(&document.game).map_err(foreign)?;
        for_game!(game, G => document.read::<G>())
    }

    fn places(&self, ranking: &Ranking<'_>) -> Vec<Value> {
        let (measures, mut entries) = (self.measures_of(self.ranked), Vec::new());
        for (index, place) in ranking.places.iter().enumerate() {
            let lead = ranking.lead(index);
            let mut entry = json!({ "rank": place.rank, self.ranked.player(): place.agent });
            write_figures(&mut entry, &measures, &place.means, [place.score, place.hit_rate]);
            entry["runs"] = json!(place.runs);
            entry["tied_with"] = json!(place.tied_with);
            entry["lead"] = json!(lead.map(|lead| lead.value));
            entry["lead_ci"] = json!(lead.map(|lead| lead.interval));
            entries.push(entry);
        }
        entries
    }

    /// The object `figures`, with those of `pool` added.
    fn with_figures(&self, mut figures: Value, pool: &Pool<'_>) -> Value {
        let tally = pool.tally();
        (figures["shots"], figures["hits"]) = (tally.shots.into(), tally.hits.into());
        let values: Vec<_> =
            self.measures.iter().map(|measure| pool.figure(measure).unwrap_or(f64::NAN)).collect();
        let estimates = [self.measures[0], Measure::HIT_RATE].map(|measure| pool.estimate(&measure));
        write_figures(&mut figures, &self.measures_of(Side::Agents), &values, estimates);
        figures
    }

    fn stored_cell(&self, pool: &Pool<'_>, kinds: &[KindCell<'_>]) -> StoredCell {
        let figures = self.with_figures(json!({}), pool);
        let kind = |part: &KindCell<'_>| {
            let pool = part.pool();
            self.with_figures(
                json!({ "role": part.role, "kind": part.kind, "battles": pool.battles() }),
                &pool,
            )
        };
        let kinds = kinds.iter().map(kind).collect();
        let (mut runs, mut battles) = (Vec::new(), Vec::new());
        for &cell in &pool.runs {
            let Cell { run, seed, settings, by_round, battles: own, .. } = cell.clone();
            runs.push(StoredRun { run, seed, settings, by_round });
            battles.extend(own.into_iter().map(|battle| StoredBattle { run, battle }));
        }
        let [agent, shooter, variant] = [pool.agent, pool.shooter, pool.variant].map(String::from);
        StoredCell { agent, shooter, variant, figures, kinds, runs, battles }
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

impl Document<'_> {
    fn read<G: Game>(self) -> Result<Leaderboard, LeagueError> {
        let mut variants = Vec::new();
        for StoredVariant { name, config, .. } in self.variants {
            variants.push(Variant { name, config: completed::<G>(&config)? });
        }
        let mut leaderboard = Leaderboard::new::<G>(completed::<G>(&self.config)?, variants, self.timing);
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
        let is_early = self.shooter_identities.is_empty() && G::NAME != GameName::Arena.name();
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

/// Checks a stored config, and gives the keys that were added since their defaults. Its players
/// stay as they are written: one may be a user's own gun or policy, which no config can make again.
fn completed<G: Game>(config: &Settings) -> Result<Settings, LeagueError> {
    let is_texts = |list: &Value| list.as_array().is_some_and(|items| items.iter().all(Value::is_string));
    let known = G::Config::default().settings();
    let (mut players, mut rest) = (Settings::default(), Settings::default());
    for (key, value) in config.iter() {
        let is_written = if key == opponent_key(&known) { is_texts(value) } else { value.is_string() };
        let is_players = is_written && Role::of(key).is_some() && known.get(key).is_some();
        if is_players { &mut players } else { &mut rest }.set(key, value.clone());
    }
    let mut config = G::Config::from_settings(&rest)?.settings();
    config.extend(&players);
    Ok(config)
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
