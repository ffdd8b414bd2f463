//! The two sides of a league, either of which can be ranked.

use sidestep_core::Measure;

use super::Pool;

/// What stands for a measure in a shooter's row, where the agent's figure would be taken for its own.
static FOR_SHOOTERS: [(&str, Measure); 3] = [
    (
        "score_share",
        Measure {
            name: "score_share",
            ratio: |t| (t.enemy_points, t.points + t.enemy_points),
            higher_is_better: false,
        },
    ),
    ("survival", Measure { name: "target_survival", ..Measure::SURVIVAL }),
    (
        "wall_hits_per_round",
        Measure {
            name: "target_wall_hits_per_round",
            ratio: |t| (t.wall_hits as f64, t.rounds as f64),
            higher_is_better: false,
        },
    ),
];

sidestep_core::names! {
    /// Whom a ranking ranks.
    pub enum Side {
        /// The agents, by how well they do against the shooters.
        Agents = "agents",
        /// The shooters, by how badly the agents do against them.
        Shooters = "shooters",
    }
}

impl Side {
    /// The word for one of its players: `agent` or `shooter`.
    pub fn player(self) -> &'static str {
        match self {
            Self::Agents => "agent",
            Self::Shooters => "shooter",
        }
    }

    /// The side that it plays against.
    pub fn opponents(self) -> Self {
        match self {
            Self::Agents => Self::Shooters,
            Self::Shooters => Self::Agents,
        }
    }

    /// Whether it wants more of `measure`.
    pub fn wants_more(self, measure: &Measure) -> bool {
        measure.higher_is_better == (self == Self::Agents)
    }

    /// What its players' rows show of the agents' `measure`.
    pub fn view(self, measure: &'static Measure) -> &'static Measure {
        let turned = FOR_SHOOTERS.iter().find(|(name, _)| self == Self::Shooters && *name == measure.name);
        turned.map_or(measure, |(_, turned)| turned)
    }

    /// Its player in `pool`.
    pub fn of<'a>(self, pool: &Pool<'a>) -> &'a str {
        match self {
            Self::Agents => pool.agent,
            Self::Shooters => pool.shooter,
        }
    }
}
