//! What a league plays.

use sidestep_core::Game;
use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::{Duel, NamedGun};

use super::{
    Cell, Fixture, Leaderboard, LeagueError, MAX_BATTLES, Scoresheet, Suite, Timing, Variant, distinct,
    name_of, opponent_key,
};
use crate::seat::{Files, spell_out};

/// The battles that every agent is to play.
#[derive(Clone, Debug)]
pub struct League<G: Game> {
    config: Settings,
    variants: Vec<Variant>,
    fixtures: Vec<Fixture<G>>,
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
            let keys = keys.with_policies(suite.config.policies());
            let config =
                shared.with(&spell_out(&keys, Files::Closed)?).map_err(bad_variant)?.with(settings)?;
            let variant = Variant { name: name.into(), config: config.settings() };
            if variant.config.get("seats").is_some_and(|seats| seats != 1) {
                return Err(LeagueError::Seats);
            }
            for entry in distinct(variant.entries()) {
                let alone = Settings::default()
                    .and(opponent_key(&variant.config), vec![entry])
                    .and("episode", "battle");
                let shooter = name_of(entry).into();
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

    /// A sheet on which nothing has been played.
    pub fn scoresheet(&self) -> Scoresheet {
        Scoresheet::new(self.leaderboard([], Timing::default()), Vec::new())
    }
}

impl League<Duel> {
    /// This league with `guns` as the shooters of every variant. They may be one's own.
    pub fn against(mut self, guns: &[NamedGun]) -> Result<Self, LeagueError> {
        let all = serde_json::json!(NamedGun::list(guns)?);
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
                fixture.config.shooter = NamedGun::list(std::slice::from_ref(gun))?;
                fixtures.push(fixture);
            }
        }
        Ok(Self { fixtures, ..self })
    }
}
