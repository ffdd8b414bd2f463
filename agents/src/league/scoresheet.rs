//! A league's counts while it is being played, so that it can stop and carry on.

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

use sidestep_core::Game;

use super::{Cell, CellLog, Cost, Fixture, Leaderboard};
use crate::record::Recording;

/// Is told whenever so many more rounds have ended.
pub type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// The battles of a league that have ended. Any thread may enter more, or take the result so far.
///
/// Whatever plays the battles has the sheet [`expect`](Self::expect) each agent in each fixture, plays
/// those that are missing, and [`enter`](Self::enter)s them. No battle depends on another, so a league that is
/// carried on from an earlier sheet's result ends with the same counts as one that never stopped.
pub struct Scoresheet {
    start: Instant,
    state: Mutex<State>,
}

struct State {
    /// What is played, and the timing of the earlier sheet. It has no cells.
    blank: Leaderboard,
    /// By run, agent, variant and shooter.
    entries: BTreeMap<(u32, [String; 3]), Entry>,
    players: BTreeMap<String, Player>,
    expected: usize,
}

#[derive(Default)]
struct Entry {
    /// Its place in the result.
    place: usize,
    cell: Option<Cell>,
    recordings: Vec<Recording>,
    /// How many battles it is to have.
    battles: usize,
    /// What those of a recorded cell have come to, until all have ended.
    waiting: Option<(CellLog, Cost)>,
}

/// What is known of an agent besides its counts.
#[derive(Default)]
struct Player {
    /// By run.
    identities: BTreeMap<u32, String>,
    earlier_battles: usize,
    battles: usize,
    cost: Cost,
}

impl Scoresheet {
    /// A sheet that begins with what `earlier` holds, and the `recordings` of its cells. For a new
    /// league that is [`League::leaderboard`](super::League::leaderboard) of no cells.
    pub fn new(mut earlier: Leaderboard, recordings: Vec<Recording>) -> Self {
        let cells = mem::take(&mut earlier.cells);
        let mut state =
            State { blank: earlier, entries: BTreeMap::new(), players: BTreeMap::new(), expected: 0 };
        for cell in cells {
            state.player(&cell.agent).earlier_battles += cell.battles.len();
            state.count(cell);
        }
        for recording in recordings {
            let about = &recording.about;
            let entry = state.entry(&about.agent, about.run, &about.variant, &about.shooter);
            entry.recordings.extend(entry.cell.is_some().then_some(recording));
        }
        Self { start: Instant::now(), state: Mutex::new(state) }
    }

    /// Gives a `run` of `agent` its next cell in the result, and any [identity](Leaderboard::identify). Returns the battles
    /// of `fixture` that it has yet to play, and tells `progress` of the rounds of the others.
    pub fn expect<G: Game>(
        &self,
        agent: &str,
        run: u32,
        identity: Option<&str>,
        fixture: &Fixture<G>,
        progress: Progress<'_>,
    ) -> Vec<u32> {
        let mut state = self.state();
        state.player(agent).identities.extend(identity.map(|identity| (run, identity.into())));
        state.expected += 1;
        let place = state.expected;
        let entry = state.entry(agent, run, &fixture.variant, &fixture.shooter);
        (entry.place, entry.battles) = (place, fixture.battles as usize);
        let is_missing = |&battle: &u32| entry.cell.as_ref().and_then(|cell| cell.battle(battle)).is_none();
        let missing: Vec<_> = (0..fixture.battles).filter(is_missing).collect();
        drop(state);
        if let kept @ 1.. = fixture.battles as usize - missing.len() {
            progress(fixture.rounds_in(kept));
        }
        missing
    }

    /// Takes in a `log` of whole battles, with the `cost` of its decisions. A cell's worst round is known only at
    /// its end, so recorded battles wait for the last of their cell's.
    pub fn enter(&self, mut log: CellLog, mut cost: Cost) {
        if !log.picks.is_empty() {
            let mut state = self.state();
            let entry = state.entry(&log.cell.agent, log.cell.run, &log.cell.variant, &log.cell.shooter);
            if let Some((earlier, earlier_cost)) = entry.waiting.take() {
                log.join(earlier);
                cost += earlier_cost;
            }
            if log.cell.battles.len() < entry.battles {
                entry.waiting = Some((log, cost));
                return;
            }
        }
        let (recordings, cell) = (log.recordings(), log.cell);
        let mut state = self.state();
        let player = state.player(&cell.agent);
        player.battles += cell.battles.len();
        player.cost += cost;
        state.count(cell).recordings.extend(recordings);
    }

    /// Gives an identity to a shooter that is in no config, such as a Java robot.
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
        for Cell { agent, run, .. } in &result.cells {
            if let Some(identity) = state.players[agent].identities.get(run) {
                result.identities.insert((agent.clone(), *run), identity.clone());
            }
        }
        for (agent, player) in &state.players {
            let costs = &mut result.timing.microseconds_per_decision;
            costs.extend(player.microseconds(costs.get(agent).copied()).map(|cost| (agent.clone(), cost)));
        }
        result.identify_the_rest();
        (result, entries.iter().flat_map(|entry| entry.recordings.clone()).collect())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics while the sheet is held")
    }
}

impl State {
    fn entry(&mut self, agent: &str, run: u32, variant: &str, shooter: &str) -> &mut Entry {
        self.entries.entry((run, [agent, variant, shooter].map(String::from))).or_default()
    }

    fn player(&mut self, agent: &str) -> &mut Player {
        self.players.entry(agent.into()).or_default()
    }

    fn count(&mut self, cell: Cell) -> &mut Entry {
        let entry = self.entry(&cell.agent, cell.run, &cell.variant, &cell.shooter);
        match &mut entry.cell {
            Some(known) => known.join(cell),
            None => entry.cell = Some(cell),
        }
        entry
    }
}

impl Player {
    /// The microseconds of a decision, if any was timed. The `earlier` mean counts by its battles.
    fn microseconds(&self, earlier: Option<f64>) -> Option<f64> {
        if self.cost.decisions == 0 {
            return earlier;
        }
        let cost = 1e6 * self.cost.time.as_secs_f64() / self.cost.decisions as f64;
        let earlier_share = self.earlier_battles as f64 / (self.earlier_battles + self.battles) as f64;
        Some(earlier.map_or(cost, |earlier| cost + earlier_share * (earlier - cost)))
    }
}
