//! Recording a round from the engine's snapshots, which are all that can be seen of a Java robot.

use std::collections::{BTreeMap, HashMap};
use std::f64::consts::{FRAC_PI_2, PI};
use std::mem;

use sidestep_agents::record::{Film, GAME, Profiler};
use sidestep_core::duel::rules::classic::BulletState;
use sidestep_core::duel::trace::{BulletView, Notes, Transcript};
use sidestep_core::duel::{Belief, DODGER, Event, Motion, Percept, Scan, Setup, Sighting, Status, Tracker};
use sidestep_core::geometry::wrap_bearing;

use crate::messages::{self, Bullet, Robot, RobotState, Snapshot};

/// Films one round after another.
pub struct Camera {
    engine_version: String,
    setup: Setup,
    /// Whether both robots dodge, as in a rumble.
    is_versus: bool,
    /// The seat whose dodging is counted.
    profiled: usize,
    /// Of this round: its start, and then each turn.
    snapshots: Vec<Snapshot>,
    /// By turn.
    beliefs: BTreeMap<u32, Belief>,
}

impl Camera {
    pub fn new(engine_version: &str, setup: Setup) -> Self {
        let (snapshots, beliefs) = Default::default();
        Self {
            engine_version: engine_version.into(),
            setup,
            is_versus: false,
            profiled: DODGER,
            snapshots,
            beliefs,
        }
    }

    /// The same for a round in which both robots dodge, with a profile of the one in the seat `profiled`.
    pub fn of_versus(self, profiled: usize) -> Self {
        Self { is_versus: true, profiled, ..self }
    }

    /// Takes in the start of a round, or its next turn.
    pub fn see(&mut self, snapshot: Snapshot) {
        self.snapshots.push(snapshot);
    }

    /// Notes what our player in the first seat believed once it was told of `turn`.
    pub fn believe(&mut self, turn: u32, belief: Option<Belief>) {
        self.beliefs.extend(belief.map(|belief| (turn, belief)));
    }

    /// The round that it has seen. A robot that told no belief is shown with the waves that it could have heard.
    pub fn end_round(&mut self) -> Film {
        let (snapshots, mut beliefs) = (mem::take(&mut self.snapshots), mem::take(&mut self.beliefs));
        let notes = Notes::from_iter(self.is_versus.then(|| (GAME.into(), "versus".into())));
        let start = percepts(self.setup, 0, &snapshots[0], &[]);
        let mut transcript = Transcript::new(&self.engine_version, &start, notes);
        let (mut profiler, mut trackers) = (Profiler::default(), <[Tracker; 2]>::default());
        let mut states = HashMap::new();
        for (turn, snapshot) in (0..).zip(&snapshots) {
            let bullets = live_bullets(snapshot, &mut states);
            let percepts = percepts(self.setup, turn, snapshot, &bullets);
            profiler.hear(&percepts[self.profiled]);
            trackers.iter_mut().zip(&percepts).for_each(|(tracker, percept)| tracker.update(percept));
            if turn > 0 {
                let first = beliefs.remove(&turn).unwrap_or_else(|| trackers[0].belief());
                let second = self.is_versus.then(|| trackers[1].belief());
                let bullets: Vec<_> = bullets.iter().map(|bullet| (bullet.view, bullet.state)).collect();
                transcript.turn(&percepts, &bullets, [Some(first), second]);
            }
        }
        Film::new(Box::new(transcript), &mut profiler)
    }
}

/// A bullet that is in flight, or has ended in this turn.
struct LiveBullet {
    view: BulletView,
    state: BulletState,
    is_new: bool,
}

impl LiveBullet {
    fn sighting(&self) -> Sighting {
        let BulletView { id, position, heading, power, .. } = self.view;
        Sighting { id, position, heading, power }
    }
}

/// Leaves out the bullets that the engine keeps only to draw their explosions. `states` has each one's last state.
fn live_bullets(snapshot: &Snapshot, states: &mut HashMap<u32, BulletState>) -> Vec<LiveBullet> {
    let live = |&Bullet { id, owner, ref state, position, heading, power }| {
        let id = id.wrapping_mul(2) + owner as u32;
        let state = match state {
            messages::BulletState::Moving => BulletState::Moving,
            messages::BulletState::HitVictim => BulletState::HitRobot,
            messages::BulletState::HitBullet => BulletState::HitBullet,
            messages::BulletState::HitWall => BulletState::HitWall,
        };
        let (before, view) = (states.insert(id, state), BulletView { id, owner, position, heading, power });
        let was_flying = before.is_none_or(|before| before == BulletState::Moving);
        was_flying.then_some(LiveBullet { view, state, is_new: before.is_none() })
    };
    snapshot.bullets.iter().filter_map(live).collect()
}

/// What each robot would be told of this turn, if its radar were locked on the other.
fn percepts(setup: Setup, turn: u32, snapshot: &Snapshot, bullets: &[LiveBullet]) -> [Percept; 2] {
    let motion = |robot: &Robot| Motion::new(robot.position, robot.heading, robot.velocity);
    [0, 1].map(|seat| {
        let (own, enemy) = (&snapshot.robots[seat], &snapshot.robots[1 - seat]);
        let &Robot { energy, gun_heading, gun_heat, radar_heading, .. } = own;
        let me = Status { motion: motion(own), energy, gun_heading, gun_heat, radar_heading };
        let scan = Some(Scan::new(own.position, motion(enemy), enemy.energy));
        let mut events = bullet_events(seat, own, enemy, bullets);
        events.extend(body_events(&setup, own, enemy));
        Percept { setup, round: snapshot.round, turn, me, scan, events }
    })
}

/// What `bullets` tell the robot `own`, which sits in `seat`.
fn bullet_events(seat: usize, own: &Robot, enemy: &Robot, bullets: &[LiveBullet]) -> Vec<Event> {
    let mut events = Vec::new();
    for live in bullets {
        let (bullet, is_own) = (live.sighting(), live.view.owner == seat);
        events.extend((is_own && live.is_new).then_some(Event::Fired { bullet }));
        events.extend(match live.state {
            BulletState::HitRobot if is_own => Some(Event::BulletHit { bullet, energy: enemy.energy }),
            BulletState::HitRobot => {
                Some(Event::HitByBullet { bullet, bearing: wrap_bearing(bullet.heading + PI - own.heading) })
            }
            BulletState::HitWall if is_own => Some(Event::BulletMissed { bullet }),
            BulletState::HitBullet if is_own => {
                let gap = |other: &Sighting| other.position.distance(bullet.position);
                let met =
                    bullets.iter().filter(|other| other.view.owner != seat && other.state == live.state);
                let nearest = met.map(LiveBullet::sighting).min_by(|a, b| gap(a).total_cmp(&gap(b)));
                nearest.map(|other| Event::BulletHitBullet { bullet, other })
            }
            _ => None,
        });
    }
    events
}

/// The collisions and the death of `own`. A snapshot marks only the robot that drove into the other.
fn body_events(setup: &Setup, own: &Robot, enemy: &Robot) -> Vec<Event> {
    let bearing = |direction: f64| wrap_bearing(direction - own.heading);
    let mut events = Vec::new();
    for (robot, my_fault) in [(own, true), (enemy, false)] {
        if robot.state == RobotState::HitRobot {
            let bearing = bearing((enemy.position - own.position).bearing());
            events.push(Event::HitRobot { bearing, energy: enemy.energy, my_fault });
        }
    }
    if own.state == RobotState::HitWall {
        let (place, field) = (own.position, setup.field);
        let walls =
            [(field.y - place.y, 0.0), (field.x - place.x, FRAC_PI_2), (place.y, PI), (place.x, -FRAC_PI_2)];
        let nearest = walls.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        events.extend(nearest.map(|(_, direction)| Event::HitWall { bearing: bearing(direction) }));
    }
    events.extend((own.state == RobotState::Dead).then_some(Event::Death));
    events
}
