//! What a league plays.

use sidestep_core::Game;
use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::{Duel, NamedGun};
use sidestep_core::random::{Key, Purpose, spread_seed};

use super::leaderboard::{distinct, name_of, opponent_key};
use super::{Cell, Leaderboard, LeagueError, Suite, Timing, Variant};
use crate::seat::{Files, spell_out};

/// The battles of a cell, unless told otherwise.
pub const DEFAULT_BATTLES: u32 = 4;
/// The most battles that a cell may have.
pub const MAX_BATTLES: u32 = 10_000;

/// The battles that every agent is to play.
#[derive(Clone, Debug)]
pub struct League<G: Game> {
    config: Settings,
    variants: Vec<Variant>,
    fixtures: Vec<Fixture<G>>,
}

/// The battles against one shooter, under one variant of the config.
#[derive(Clone, Debug)]
pub struct Fixture<G: Game> {
    /// The variant's name.
    pub variant: String,
    /// The shooter's name.
    pub shooter: String,
    /// The variant's config, with that shooter alone and a battle to an episode.
    pub config: G::Config,
    /// The league's seed.
    pub seed: u64,
    /// How many battles.
    pub battles: u32,
}

impl<G: Game> League<G> {
    /// `battles` battles against each shooter of the config that `settings` make.
    pub fn new(settings: &Settings, battles: u32, seed: u64) -> Result<Self, LeagueError> {
        Self::of_suite(&Suite::default(), settings, battles, seed)
    }

    /// The same for each variant of `suite`, with `settings` laid over all of them.
    pub fn of_suite(
        suite: &Suite,
        settings: &Settings,
        battles: u32,
        seed: u64,
    ) -> Result<Self, LeagueError> {
        if !(1..=MAX_BATTLES).contains(&battles) {
            return Err(LeagueError::Battles(battles));
        }
        if let Some(game) = suite.game.filter(|game| game.name() != G::NAME) {
            return Err(LeagueError::OtherGame { suite: game.to_string(), game: G::NAME });
        }
        let settings = &spell_out(settings, Files::Closed)?;
        let shared = G::Config::from_settings(&spell_out(&suite.config, Files::Closed)?)?;
        let config = shared.with(settings)?.settings();
        let mut league = Self { config, variants: Vec::new(), fixtures: Vec::new() };
        for (name, keys) in suite.variants() {
            let bad_variant = |problem| LeagueError::Variant { variant: name.into(), problem };
            let config =
                shared.with(&spell_out(&keys, Files::Closed)?).map_err(bad_variant)?.with(settings)?;
            let variant = Variant { name: name.into(), config: config.settings() };
            if variant.config.get("seats").is_some_and(|seats| seats != 1) {
                return Err(LeagueError::Seats);
            }
            for spelling in distinct(variant.spellings()) {
                let alone = Settings::default()
                    .and(opponent_key(&variant.config), vec![spelling])
                    .and("episode", "battle");
                let shooter = name_of(spelling).into();
                let (variant, config) = (name.into(), config.with(&alone)?);
                league.fixtures.push(Fixture { variant, shooter, config, seed, battles });
            }
            league.variants.push(variant);
        }
        if let [only] = &league.variants[..] {
            league.config = only.config.clone();
        }
        Ok(league)
    }

    /// What each agent plays, in the leaderboard's order.
    pub fn fixtures(&self) -> &[Fixture<G>] {
        &self.fixtures
    }

    /// The leaderboard of `cells`, wherever they were played. Cells that hold different battles of
    /// one fixture are joined.
    pub fn leaderboard(&self, cells: impl IntoIterator<Item = Cell>, timing: Timing) -> Leaderboard {
        let mut leaderboard = Leaderboard::new::<G>(self.config.clone(), self.variants.clone(), timing);
        leaderboard.add_all(cells);
        leaderboard.identify_the_rest();
        leaderboard
    }
}

impl League<Duel> {
    /// This league with `guns` as the shooters of every variant. They may be one's own.
    pub fn against(mut self, guns: &[NamedGun]) -> Result<Self, LeagueError> {
        let all = serde_json::json!(NamedGun::choices(guns)?);
        for config in self.variants.iter_mut().map(|variant| &mut variant.config).chain([&mut self.config]) {
            config.set("shooter", all.clone());
        }
        let mut fixtures = Vec::new();
        for variant in self.fixtures.chunk_by(|a, b| a.variant == b.variant) {
            for (index, gun) in guns.iter().enumerate() {
                if guns[..index].contains(gun) {
                    continue;
                }
                let mut fixture = Fixture { shooter: gun.name(), ..variant[0].clone() };
                fixture.config.shooter = NamedGun::choices(std::slice::from_ref(gun))?;
                fixtures.push(fixture);
            }
        }
        Ok(Self { fixtures, ..self })
    }
}

impl<G: Game> Fixture<G> {
    /// This fixture for an agent that plays under keys of its own, such as its `observation`.
    pub fn under(&self, settings: &Settings) -> Result<Self, LeagueError> {
        Ok(Self { config: self.config.with(settings)?, ..self.clone() })
    }

    /// The seed of the environment that plays `battle`.
    pub(super) fn seed_of(&self, battle: u32) -> u64 {
        spread_seed(Purpose::League, self.seed, battle.into())
    }
}

impl Fixture<Duel> {
    /// The gun that every agent meets in `battle`. A generated one has the seed that it draws there.
    pub fn gun_in(&self, battle: u32) -> NamedGun {
        self.config.gun_in(Key { run: self.config.run, seed: self.seed_of(battle), ..Key::default() })
    }
}
