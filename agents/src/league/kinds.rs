//! A cell against generated opponents, split by their kind.
//!
//! A battle's opponent follows from the config and the seed. So no result stores it, and every result has its kinds,
//! whatever its engine or its age.

use std::collections::HashMap;

use sidestep_core::config::{Config, Settings, Spec};
use sidestep_core::duel::GunName;

use super::{Battle, ByRound, Cell, Fixture, Leaderboard, Pool, opponent_key};
use crate::record::Record;
use crate::{Family, GameName, Member, for_game};

/// Besides the opponent's spec, the config keys that decide what a battle draws.
const DRAWING_KEYS: [&str; 3] = ["gun_seeds", "dodger_seeds", "run"];
/// What stands in for a robot's half that is not generated. It may be a policy, which a result does not hold.
const STAND_INS: [&str; 2] = ["still", "head-on"];

/// The part of a cell that was played against one kind of generated gun or dodger.
#[derive(Clone, Debug)]
pub struct KindCell<'a> {
    /// Which of the two.
    pub role: Family,
    /// The kind's name.
    pub kind: &'static str,
    whole: Pool<'a>,
    runs: Vec<Cell>,
}

/// Who was met, by the keys that drew it, the league's seed and the battle. All agents share these.
type Draws = HashMap<(String, u64, u32), Vec<Member>>;

impl KindCell<'_> {
    /// Its battles, which give its figures. They have no counts by round.
    pub fn pool(&self) -> Pool<'_> {
        Pool { runs: self.runs.iter().collect(), ..self.whole.clone() }
    }
}

impl Leaderboard {
    /// Each of the [pools](Self::pools) of one `variant` or of all, with a part for each kind of generated opponent that
    /// it met. A battle against a robot with two generated halves is in two parts.
    pub fn pools_with_kinds(&self, variant: Option<&str>) -> Vec<(Pool<'_>, Vec<KindCell<'_>>)> {
        let game: GameName = self.game.parse().expect("a result is of one of the games");
        let mut draws = Draws::new();
        let with_kinds = |pool| {
            let kinds = for_game!(game, G => self.kinds_in::<G>(&pool, &mut draws));
            (pool, kinds.unwrap_or_default())
        };
        self.pools_in(variant).into_iter().map(with_kinds).collect()
    }

    fn kinds_in<'a, G: Record>(&self, pool: &Pool<'a>, draws: &mut Draws) -> Option<Vec<KindCell<'a>>> {
        let spec = generated_spec(&self.known_shooter(pool.shooter)?)?;
        let config = &self.variants.iter().find(|variant| variant.name == pool.variant)?.config;
        let mut met = Vec::new();
        for cell in &pool.runs {
            let mut keys = Settings::default().and(opponent_key(config), vec![spec.as_str()]);
            for key in DRAWING_KEYS {
                if let Some(value) = cell.settings.get(key).or(config.get(key)) {
                    keys.set(key, value.clone());
                }
            }
            met.push(opponents::<G>(cell, &keys, draws)?);
        }
        let part = |role: Family, kind: &'static str| {
            let is_of_kind =
                |halves: &[Member]| halves.iter().any(|half| half.role == role && half.kind == kind);
            let of_kind = |(&cell, met): (&&Cell, &Vec<Vec<Member>>)| {
                let battles = cell.battles.iter().zip(met).filter(|(_, halves)| is_of_kind(halves));
                let battles = battles.map(|(battle, _)| *battle).collect();
                Cell { battles, by_round: ByRound::default(), ..cell.clone() }
            };
            KindCell {
                role,
                kind,
                whole: pool.clone(),
                runs: pool.runs.iter().zip(&met).map(of_kind).collect(),
            }
        };
        let kinds = Family::ALL.iter().flat_map(|&role| role.kinds().iter().map(move |&kind| (role, kind)));
        Some(kinds.map(|(role, kind)| part(role, kind)).filter(|part| part.pool().battles() > 0).collect())
    }
}

/// The generated halves of the opponent in each battle of `cell`, as a config of these `keys` draws them.
fn opponents<G: Record>(cell: &Cell, keys: &Settings, draws: &mut Draws) -> Option<Vec<Vec<Member>>> {
    let (variant, shooter, seed) = (cell.variant.clone(), cell.shooter.clone(), cell.seed);
    let fixture =
        Fixture::<G> { variant, shooter, config: G::Config::from_settings(keys).ok()?, seed, battles: 0 };
    let keys = serde_json::json!(keys).to_string();
    let opponent = |&Battle { battle, .. }: &Battle| {
        draws.entry((keys.clone(), seed, battle)).or_insert_with(|| fixture.generated_in(battle)).clone()
    };
    Some(cell.battles.iter().map(opponent).collect())
}

/// A spec that draws what the opponent of this `identity` does, if it has a generated half.
fn generated_spec(identity: &str) -> Option<String> {
    let is_generated =
        |half: &str| half.parse::<Spec>().is_ok_and(|spec| spec.name == GunName::Generated.name());
    // An identity has a revision after each half.
    let halves: Vec<_> = identity.split('+').filter_map(|half| half.split('@').next()).collect();
    let kept =
        halves.iter().zip(STAND_INS).map(|(&half, other)| if is_generated(half) { half } else { other });
    halves.iter().any(|half| is_generated(half)).then(|| kept.collect::<Vec<_>>().join("+"))
}
