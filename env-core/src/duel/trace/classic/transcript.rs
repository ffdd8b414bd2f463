//! A round of the real engine as a spectator sees it: every turn's outcome, and none of the commands.

use serde::{Deserialize, Serialize};

use super::{Bullet, Event, Header, Results, Robot};
use crate::duel::rules::classic::{self, BulletState, World};
use crate::duel::trace::round::{Format, Line, Round, check_length};
use crate::duel::trace::{BulletView, Frame, Notes, RobotView, TraceError};
use crate::duel::{self, Belief, Percept, Setup};
use crate::geometry::Point;

/// Makes a classic trace of a round that is watched from outside, as a Java robot's must be.
#[derive(Clone, Debug)]
pub struct Transcript(Round<Observed>);

/// The header of such a trace.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(in crate::duel::trace) struct Observed(Header);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::duel::trace) struct NoInputs {}

impl Transcript {
    /// Begins with what each robot knows at the `start` of a round, in this version of the `engine`.
    pub fn new(engine: &str, start: &[Percept; 2], mut notes: Notes) -> Self {
        let mut world = World::default();
        world.start(start[0].setup, start.each_ref().map(|percept| classic::Robot::new(percept.me)));
        notes.insert(Observed::KEY.into(), true.into());
        let header = Observed(Header { engine: engine.into(), ..Header::new(&world, notes) });
        Self(Round { header, lines: Vec::new() })
    }

    /// Adds a turn: each robot's percept and belief, and the `bullets` that are in flight or have just ended.
    pub fn turn(
        &mut self,
        percepts: &[Percept; 2],
        bullets: &[(BulletView, BulletState)],
        [belief, second_belief]: [Option<Belief>; 2],
    ) {
        let robot = |percept: &Percept| Robot {
            alive: !percept.events.contains(&duel::Event::Death),
            ..Robot::from(&classic::Robot::new(percept.me))
        };
        let bullet = |&(BulletView { id, owner, position, heading, power }, state)| {
            let Point { x, y } = position;
            Bullet { id, owner, x, y, heading, power, state }
        };
        let results = Results {
            robots: percepts.each_ref().map(robot),
            bullets: bullets.iter().map(bullet).collect(),
            events: percepts.each_ref().map(|told| told.events.iter().filter_map(Event::new).collect()),
            scans: [None; 2],
        };
        let Round { header: Observed(header), lines } = &mut self.0;
        header.turns += 1;
        lines.push(Line { turn: header.turns as u32, inputs: NoInputs {}, results, belief, second_belief });
    }

    /// The text of the trace, with more `notes` in its header.
    pub fn text(&self, notes: Notes) -> String {
        let mut round = self.0.clone();
        round.header.0.notes.extend(notes);
        round.to_string()
    }
}

impl Observed {
    /// The key that is true in its header.
    pub const KEY: &str = "observed";
}

impl Format for Observed {
    type Inputs = NoInputs;
    type Results = Results;

    fn setup(&self) -> Setup {
        self.0.setup()
    }

    fn notes(&self) -> &Notes {
        self.0.notes()
    }

    fn check(&self, lines: &[Line<Self>]) -> Result<(), TraceError> {
        check_length(lines.len(), self.0.turns)
    }

    fn robots(&self) -> [RobotView; 2] {
        self.0.robots()
    }

    fn frame(results: &Results, last: &Frame) -> Frame {
        Header::frame(results, last)
    }
}
