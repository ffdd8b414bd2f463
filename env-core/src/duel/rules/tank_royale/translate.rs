//! Between the server's terms and the duel's: commands one way, percepts the other.

use std::f64::consts::PI;

use super::{Bot, Bullet, Event, Intent, World};
use crate::duel::{self, Command, Motion, Percept, Sighting, Status, rules};
use crate::geometry::{Point, wrap_bearing, wrap_heading};

/// One of the server's directions as one of the duel's headings.
#[inline]
pub fn heading(direction: f64) -> f64 {
    wrap_heading((90.0 - direction).to_radians())
}

impl From<&Command> for Intent {
    /// With all three flags on, each rate is a change of absolute direction, as in a command.
    #[inline]
    fn from(command: &Command) -> Self {
        Self {
            target_speed: command.drive.speed,
            turn_rate: -command.drive.turn.to_degrees(),
            gun_turn_rate: -command.gun_turn.to_degrees(),
            radar_turn_rate: -command.radar_turn.to_degrees(),
            firepower: command.fire,
            adjust_gun_for_body: true,
            adjust_radar_for_body: true,
            adjust_radar_for_gun: true,
            rescan: false,
            fire_assist: false,
        }
    }
}

impl From<Bullet> for Sighting {
    fn from(bullet: Bullet) -> Self {
        Self {
            id: bullet.id,
            position: bullet.position(),
            heading: heading(bullet.direction),
            power: bullet.power,
        }
    }
}

impl Bot {
    /// Its state in the duel's terms. `facing` is the unit vector along its body.
    #[inline]
    pub(crate) fn status(&self, facing: Point) -> Status {
        Status {
            motion: Motion {
                position: self.position(),
                heading: heading(self.direction),
                facing,
                velocity: self.speed,
            },
            energy: self.energy,
            gun_heading: heading(self.gun_direction),
            gun_heat: self.gun_heat,
            radar_heading: heading(self.radar_direction),
        }
    }
}

impl World {
    /// What the server would be sent for `commands`. It takes no orders for the first turn.
    #[inline]
    pub(crate) fn intents(&self, commands: &[Command; 2]) -> [Option<Intent>; 2] {
        commands.each_ref().map(|command| (self.turn > 0).then(|| command.into()))
    }

    /// The state of the bot with this index.
    #[inline]
    pub fn status(&self, index: usize) -> Status {
        self.bots[index].status(self.hidden[index].facing)
    }

    /// Tells each bot of the last turn, with the scan that a locked radar would give.
    pub fn tell(&self, percepts: &mut [Percept; 2]) {
        let statuses = [0, 1].map(|index| self.status(index));
        rules::tell(percepts, self.turn, statuses, self.hidden.map(|hidden| hidden.shown_energy));
        for (index, percept) in percepts.iter_mut().enumerate() {
            self.tell_events(index, &mut |event| percept.events.push(event));
        }
    }

    /// Hands `tell` what the last turn's events mean to the bot with this index.
    pub(crate) fn tell_events(&self, index: usize, tell: &mut impl FnMut(duel::Event)) {
        let me = self.status(index).motion;
        self.events.iter().for_each(|&event| self.translate(event, index, &me, tell));
    }

    /// Hands it what `event` means to the bot with this index.
    fn translate(&self, event: Event, index: usize, me: &Motion, tell: &mut impl FnMut(duel::Event)) {
        let (id, bearing_of) = (self.bots[index].id, |way: Point| wrap_bearing(way.bearing() - me.heading));
        match event {
            Event::Fired { bullet } if bullet.owner == id => {
                tell(duel::Event::Fired { bullet: bullet.into() })
            }
            Event::BotHitWall { bot } if bot == id => {
                if let Some(way) = self.hidden[index].wall {
                    tell(duel::Event::HitWall { bearing: bearing_of(way) });
                }
            }
            Event::BotHitBot { bot, energy, x, y, rammed, .. } if bot == id => {
                let bearing = bearing_of(Point::new(x, y) - me.position);
                tell(duel::Event::HitRobot { bearing, energy, my_fault: rammed });
            }
            Event::BulletHitWall { bullet } if bullet.owner == id => {
                tell(duel::Event::BulletMissed { bullet: bullet.into() });
            }
            Event::BulletHitBullet { bullet, other } => {
                for (mine, other) in
                    [(bullet, other), (other, bullet)].into_iter().filter(|(mine, _)| mine.owner == id)
                {
                    // Two of its own that meet tell it nothing of the enemy's: they have only missed.
                    tell(if other.owner == id {
                        duel::Event::BulletMissed { bullet: mine.into() }
                    } else {
                        duel::Event::BulletHitBullet { bullet: mine.into(), other: other.into() }
                    });
                }
            }
            Event::BulletHitBot { bullet, victim, energy, .. } => {
                let bullet = Sighting::from(bullet);
                tell(if victim == id {
                    duel::Event::HitByBullet {
                        bullet,
                        bearing: wrap_bearing(bullet.heading + PI - me.heading),
                    }
                } else {
                    duel::Event::BulletHit { bullet, energy }
                });
            }
            Event::Death { bot } if bot == id => tell(duel::Event::Death),
            _ => {}
        }
    }
}
