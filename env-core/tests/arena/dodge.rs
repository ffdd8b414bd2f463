//! The choice among the nine options.

use proptest::prelude::*;
use sidestep_core::arena::dodge::{Choice, Prospect, Runner, Strike, Threat, draw, survey};
use sidestep_core::arena::{Move, Tile};
use sidestep_core::geometry::Point;

const CHOICES: [Choice; 3] = [Choice::Weighted, Choice::Greedy, Choice::Uniform];
const ME: Runner = Runner { position: Point::new(0.0, 0.0), speed: 16.0, radius: 15.0, horizon: 20 };

/// Missiles that pass near the runner, a wall to its west and a pit to its south.
#[derive(Clone, Debug)]
struct Plight {
    threats: Vec<Threat>,
    wall: f64,
    pit: f64,
    way: Point,
}

impl Plight {
    fn ground(&self, at: Point) -> Tile {
        match at {
            _ if at.x < -self.wall => Tile::Wall,
            _ if at.y > self.pit => Tile::Pit,
            _ => Tile::Floor,
        }
    }

    fn options(&self) -> [Prospect; Move::COUNT] {
        survey(&ME, self.way, self.threats.iter().copied(), |at| self.ground(at))
    }
}

fn point(reach: f64) -> impl Strategy<Value = Point> {
    (-reach..reach, -reach..reach).prop_map(|(x, y)| Point::new(x, y))
}

fn plight() -> impl Strategy<Value = Plight> {
    let threat =
        (point(700.0), point(150.0), 30.0..120.0, 1.0..30.0).prop_map(|(from, at, speed, lifetime)| {
            let velocity = (at - from).unit() * speed;
            Threat {
                position: from,
                velocity,
                lifetime,
                damage: 100.0,
                splash_damage: 80.0,
                splash_radius: 120.0,
            }
        });
    (prop::collection::vec(threat, 0..8), 1.0..700.0, 1.0..700.0, point(1.0))
        .prop_map(|(threats, wall, pit, way)| Plight { threats, wall, pit, way })
}

/// How often each option is drawn, over evenly spread rolls.
fn draws(choice: Choice, options: &[Prospect; Move::COUNT]) -> [u32; Move::COUNT] {
    let (chances, mut counts) = (choice.chances(options), [0; Move::COUNT]);
    (0..2000).for_each(|roll| counts[draw(&chances, f64::from(roll) / 2000.0) as usize] += 1);
    counts
}

proptest! {
    #![proptest_config(crate::cases(1000))]

    #[test]
    fn nobody_takes_a_struck_option_while_a_safe_one_exists(plight in plight(), roll in 0.0..1.0) {
        let options = plight.options();
        let any_safe = options.iter().any(|option| option.struck.is_none());
        for choice in CHOICES {
            for roll in [0.0, roll, 1.0f64.next_down()] {
                let taken = options[draw(&choice.chances(&options), roll) as usize];
                prop_assert_eq!(taken.struck.is_none(), any_safe);
            }
        }
    }

    #[test]
    fn every_safe_option_is_drawn_and_the_more_helpful_more_often(plight in plight()) {
        let options = plight.options();
        let counts = draws(Choice::Weighted, &options);
        let safe = || options.iter().zip(counts).filter(|(option, _)| option.struck.is_none());
        for (option, count) in safe() {
            prop_assert!(count > 0);
            for (_, fewer) in safe().filter(|(other, _)| other.help < option.help - 0.1) {
                prop_assert!(count > fewer);
            }
        }
    }

    #[test]
    fn greedy_takes_the_best_safe_option_and_uniform_all_alike(plight in plight()) {
        let options = plight.options();
        let safe: Vec<_> = (0..Move::COUNT).filter(|&option| options[option].struck.is_none()).collect();
        let (greedy, uniform) = (draws(Choice::Greedy, &options), draws(Choice::Uniform, &options));
        let taken = greedy.iter().position(|&count| count == 2000).unwrap();
        for &option in &safe {
            prop_assert!(options[option].help <= options[taken].help);
            prop_assert!(uniform[option].abs_diff(2000 / safe.len() as u32) <= 1);
        }
    }

    #[test]
    fn with_no_safe_option_it_takes_the_least_damage_but_no_pit(mut plight in plight(), roll in 0.0..1.0) {
        let blast = Threat { lifetime: 3.0, damage: 50.0, splash_damage: 50.0, splash_radius: 500.0, ..Threat::default() };
        plight.threats.push(Threat { position: plight.way * 100.0, ..blast });
        let options = plight.options();
        prop_assert!(options.iter().all(|option| option.struck.is_some()));
        let taken = options[draw(&Choice::Weighted.chances(&options), roll) as usize];
        prop_assert_ne!(taken.struck, Some(Strike::Pit));
        for option in options.iter().filter(|option| option.struck != Some(Strike::Pit)) {
            prop_assert!(taken.damage <= option.damage);
        }
    }

    #[test]
    fn the_survey_agrees_with_playing_each_option_in_small_steps(plight in plight()) {
        for (option, step) in plight.options().iter().zip(Move::ALL) {
            let along = |time: f64| step.direction() * (ME.speed * time);
            let obstacle = (1..=ME.horizon).map(f64::from).find(|&turn| plight.ground(along(turn)) != Tile::Floor);
            let runner = |time: f64| along(time.min(obstacle.map_or(f64::MAX, |turn| turn - 1.0)));
            // By how much the nearest missile or burst misses.
            let mut margin = f64::MAX;
            for threat in &plight.threats {
                let gap = |time| runner(time).distance(threat.position + threat.velocity * time) - ME.radius;
                let times = (0..=2000).map(|tick| (f64::from(tick) / 100.0).min(threat.lifetime));
                margin = times.map(gap).fold(margin, f64::min);
                if threat.lifetime <= 20.0 {
                    margin = margin.min(gap(threat.lifetime) - threat.splash_radius);
                }
            }
            let expected = match obstacle.map(|turn| plight.ground(along(turn))) {
                Some(Tile::Pit) => Some(Strike::Pit),
                _ if (0.0..1.0).contains(&margin) => continue,
                _ if margin < 0.0 => Some(Strike::Missile),
                wall => wall.map(|_| Strike::Wall),
            };
            prop_assert_eq!(option.struck, expected);
        }
    }
}

#[test]
fn the_example_of_its_author_puts_north_near_40_percent() {
    let mut options = survey(&ME, Move::NorthEast.direction(), [], |_| Tile::Floor);
    for step in [Move::NorthEast, Move::East, Move::SouthEast] {
        options[step as usize].struck = Some(Strike::Missile);
    }
    let chances = Choice::Weighted.chances(&options);
    assert!((0.38..0.42).contains(&chances[Move::North as usize]), "{chances:?}");
    assert!((0.05..0.07).contains(&chances[Move::SouthWest as usize]), "{chances:?}");
}
