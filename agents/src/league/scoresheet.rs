//! A league's counts while it is being played, so that it can stop and carry on.

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use sidestep_core::Game;

use super::{Cell, Fixture, Leaderboard};
use crate::record::Recording;

/// The battles of a league that have ended. Any thread may enter more, or take the result so far.
///
/// Whatever plays the battles asks which are [`missing`](Self::missing) for each agent and fixture,
/// plays those, and [`enter`](Self::enter)s them. No battle depends on another, so a league that is
/// carried on from an earlier sheet's result ends with the same counts as one that never stopped.
pub struct Scoresheet {
    start: Instant,
    state: Mutex<State>,
}

struct State {
    /// What is played, and the timing of the earlier sheet. It has no cells.
    blank: Leaderboard,
    /// By agent, variant and shooter.
    entries: BTreeMap<[String; 3], Entry>,
    players: BTreeMap<String, Player>,
    asked: usize,
}

#[derive(Default)]
struct Entry {
    /// When its battles were asked for, which is its place in the result.
    place: usize,
    cell: Option<Cell>,
    recordings: Vec<Recording>,
}

/// What is known of an agent besides its counts.
#[derive(Default)]
struct Player {
    identity: Option<String>,
    earlier_battles: usize,
    battles: usize,
    deciding: Duration,
    decisions: u64,
}

impl Scoresheet {
    /// A sheet that begins with what `earlier` holds, and the `recordings` of its cells. For a new
    /// league that is [`League::leaderboard`](super::League::leaderboard) of no cells.
    pub fn new(mut earlier: Leaderboard, recordings: Vec<Recording>) -> Self {
        let cells = mem::take(&mut earlier.cells);
        let mut state =
            State { blank: earlier, entries: BTreeMap::new(), players: BTreeMap::new(), asked: 0 };
        for cell in cells {
            state.player(&cell.agent).earlier_battles += cell.battles.len();
            state.count(cell);
        }
        for recording in recordings {
            let about = &recording.about;
            let entry = state.entry(&about.agent, &about.variant, &about.shooter);
            entry.recordings.extend(entry.cell.is_some().then_some(recording));
        }
        Self { start: Instant::now(), state: Mutex::new(state) }
    }

    /// The battles of `fixture` that `agent` has yet to play. The result has its cells in the order
    /// that they are asked for here.
    pub fn missing<G: Game>(&self, agent: &str, fixture: &Fixture<G>) -> Vec<u32> {
        let mut state = self.state();
        state.asked += 1;
        let place = state.asked;
        let entry = state.entry(agent, &fixture.variant, &fixture.shooter);
        entry.place = place;
        let is_missing = |&battle: &u32| entry.cell.as_ref().and_then(|cell| cell.tally_of(battle)).is_none();
        (0..fixture.battles).filter(is_missing).collect()
    }

    /// Takes in a `cell` of whole battles, in which so many `decisions` took the time `deciding`.
    pub fn enter(&self, cell: Cell, deciding: Duration, decisions: u64) {
        self.enter_recorded(cell, deciding, decisions, Vec::new());
    }

    /// The same, with the cell's recorded rounds.
    pub fn enter_recorded(&self, cell: Cell, deciding: Duration, decisions: u64, recordings: Vec<Recording>) {
        let mut state = self.state();
        let player = state.player(&cell.agent);
        player.battles += cell.battles.len();
        player.deciding += deciding;
        player.decisions += decisions;
        state.count(cell).recordings.extend(recordings);
    }

    /// Gives `agent` an identity in the result, as [`Leaderboard::identify`] does.
    pub fn identify(&self, agent: &str, identity: &str) {
        self.state().player(agent).identity = Some(identity.into());
    }

    /// The same for a shooter that is in no config, such as a Java robot.
    pub fn identify_shooter(&self, shooter: &str, identity: &str) {
        self.state().blank.shooter_identities.insert(shooter.into(), identity.into());
    }

    /// Says what plays the battles, if not Sidestep itself.
    pub fn name_engine(&self, engine: &str) {
        self.state().blank.engine = engine.into();
    }

    /// How many battles it holds.
    pub fn battles(&self) -> usize {
        self.state().players.values().map(|player| player.earlier_battles + player.battles).sum()
    }

    /// The result so far, and its recordings.
    pub fn result(&self) -> (Leaderboard, Vec<Recording>) {
        let state = self.state();
        let mut entries: Vec<_> = state.entries.values().collect();
        entries.sort_by_key(|entry| entry.place);
        let mut result = state.blank.clone();
        result.cells = entries.iter().filter_map(|entry| entry.cell.clone()).collect();
        result.timing.seconds += self.start.elapsed().as_secs_f64();
        for (agent, player) in &state.players {
            if let Some(identity) = &player.identity {
                result.identify(agent, identity);
            }
            let costs = &mut result.timing.microseconds_per_decision;
            costs.extend(player.cost(costs.get(agent).copied()).map(|cost| (agent.clone(), cost)));
        }
        result.identify_the_rest();
        (result, entries.iter().flat_map(|entry| entry.recordings.clone()).collect())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics while the sheet is held")
    }
}

impl State {
    fn entry(&mut self, agent: &str, variant: &str, shooter: &str) -> &mut Entry {
        self.entries.entry([agent, variant, shooter].map(String::from)).or_default()
    }

    fn player(&mut self, agent: &str) -> &mut Player {
        self.players.entry(agent.into()).or_default()
    }

    fn count(&mut self, cell: Cell) -> &mut Entry {
        let entry = self.entry(&cell.agent, &cell.variant, &cell.shooter);
        match &mut entry.cell {
            Some(known) => known.join(cell),
            None => entry.cell = Some(cell),
        }
        entry
    }
}

impl Player {
    /// The microseconds of a decision, if any was timed. The `earlier` mean counts by its battles.
    fn cost(&self, earlier: Option<f64>) -> Option<f64> {
        if self.decisions == 0 {
            return earlier;
        }
        let cost = 1e6 * self.deciding.as_secs_f64() / self.decisions as f64;
        let earlier_share = self.earlier_battles as f64 / (self.earlier_battles + self.battles) as f64;
        Some(earlier.map_or(cost, |earlier| cost + earlier_share * (earlier - cost)))
    }
}
