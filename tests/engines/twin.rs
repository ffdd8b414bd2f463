//! The Java of an exported robot against the Rust: the same percepts must bring the same commands.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command as Process;

use ndarray::ArrayD;
use sidestep_agents::gun::GunGame;
use sidestep_agents::policy::{Activation, Choice, Header, Policy};
use sidestep_agents::robots::Robot;
use sidestep_agents::seat::{Files, spell_out};
use sidestep_agents::versus::{Versus, VersusConfig};
use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::games::Order;
use sidestep_core::duel::{Command, Drive, Duel, Event, Motion, Percept, Scan, Sighting};
use sidestep_core::geometry::wrap_bearing;
use sidestep_core::random::{Key, Purpose, Stream};
use sidestep_core::{Env, Game};
use sidestep_robocode::own_robot;

use crate::common;

/// Each battle's config, and the chance that a turn loses its scan, and that it is skipped.
const BATTLES: [(&str, f64); 4] = [
    ("opponent = 'goto-surfer+virtual-guns'", 0.0),
    ("opponent = 'rammer' \n rounds = 10", 0.0),
    ("opponent = 'shielder' \n rounds = 5 \n field = [1000, 500] \n gun_cooling_rate = 0.25", 0.0),
    ("opponent = 'random+knn' \n rounds = 10", 0.03),
];

/// For a gun that fires exactly, as no robot that is built in does: its offset from head-on, and the same chance.
const SIEGES: [(f64, f64); 2] = [(0.0, 0.0), (0.015, 0.003)];

/// What a robot was told, as `Replay.java` reads it, and what it answered.
#[derive(Default)]
struct Transcript {
    percepts: String,
    commands: Vec<(String, [f64; 4])>,
    rng: Stream,
}

impl Transcript {
    fn play(&mut self, mut robot: Robot, keys: &str, mishaps: f64, seed: u64) {
        let (config, mut env) = self.start(keys, seed);
        let mut command = Command::default();
        while env.end().is_none() {
            let answer = self.tell(&mut robot, env.game().percept(), mishaps, seed);
            command = answer.unwrap_or(Command { fire: 0.0, ..command });
            env.play_turn(&config, Order::Direct { command, power: 0.0 }, &mut ());
        }
    }

    /// Fires on the game's own `champion`. Its shield uses no rng, so `robot` can follow it.
    fn besiege(&mut self, mut robot: Robot, offset: f64, mishaps: f64, seed: u64) {
        let (config, mut env) = self.start("opponent = 'champion' \n rounds = 5", seed);
        while env.end().is_none() {
            let [ours, theirs] = env.game().as_match().percepts();
            self.tell(&mut robot, theirs, mishaps, seed);
            let gun_turn = wrap_bearing(ours.scan.unwrap().bearing + offset - ours.me.gun_heading);
            let command = Command { gun_turn, fire: 2.0, ..Drive { speed: 3.0, turn: 0.12 }.into() };
            env.play_turn(&config, Order::Direct { command, power: 0.0 }, &mut ());
        }
    }

    fn start(&mut self, keys: &str, seed: u64) -> (VersusConfig, Env<Versus>) {
        let settings = spell_out(&Settings::from_toml(keys).unwrap(), Files::Closed).unwrap();
        let config = VersusConfig::from_settings(&settings.and("episode", "battle")).unwrap();
        let [width, height] = config.game.battlefield.field[0];
        writeln!(
            self.percepts,
            "battle {seed} {width} {height} {}",
            config.game.battlefield.gun_cooling_rate
        )
        .unwrap();
        let env = Env::new(&config, seed);
        (config, env)
    }

    /// The robot's answer, unless its turn is skipped.
    fn tell(&mut self, robot: &mut Robot, percept: &Percept, mishaps: f64, seed: u64) -> Option<Command> {
        let mut percept = percept.clone();
        // As in the real engine, the radar must first find the enemy.
        let is_blind = mishaps > 0.0 && (percept.turn < 3 || self.rng.chance(mishaps));
        let seen = |scan: Scan| Scan::new(percept.me.motion.position, scan.motion, scan.energy);
        percept.scan = percept.scan.filter(|_| !is_blind).map(seen);
        if percept.turn > 0 && self.rng.chance(mishaps) {
            return None;
        }
        let new_round = (percept.turn == 0).then_some(Key { seed, round: percept.round, ..Key::default() });
        let command = robot.decide(&percept, new_round);
        self.note(&percept, command, seed);
        Some(command)
    }

    fn note(&mut self, Percept { round, turn, me, scan, events, .. }: &Percept, command: Command, seed: u64) {
        let motion =
            |of: Motion| format!("{} {} {} {}", of.position.x, of.position.y, of.heading, of.velocity);
        let bullet = |of: Sighting| {
            format!("some {} {} {} {} {}", of.id, of.position.x, of.position.y, of.heading, of.power)
        };
        if *turn == 0 {
            writeln!(self.percepts, "round {round}").unwrap();
        }
        let scan = scan.map_or("none".into(), |scan| format!("some {} {}", motion(scan.motion), scan.energy));
        let mut line = format!(
            "turn {turn} {} {} {} {} {scan}",
            motion(me.motion),
            me.energy,
            me.gun_heading,
            me.gun_heat
        );
        for &event in events {
            line += &match event {
                Event::Fired { bullet: own } => format!(" FIRED {} none", bullet(own)),
                Event::BulletHit { bullet: own, .. } => format!(" BULLET_HIT {} none", bullet(own)),
                Event::BulletHitBullet { bullet: own, other } => {
                    format!(" BULLET_HIT_BULLET {} {}", bullet(own), bullet(other))
                }
                Event::HitByBullet { bullet: other, .. } => format!(" HIT_BY_BULLET none {}", bullet(other)),
                Event::HitRobot { .. } => " HIT_ROBOT none none".into(),
                Event::HitWall { .. } => " HIT_WALL none none".into(),
                _ => continue,
            };
        }
        writeln!(self.percepts, "{line}").unwrap();
        let Command { drive, gun_turn, fire, .. } = command;
        self.commands.push((
            format!("seed {seed}, round {round}, turn {turn}"),
            [drive.speed, drive.turn, gun_turn, fire],
        ));
    }
}

/// Plays `robot` in Rust, and demands each of its commands of the jar too.
fn assert_twins(robot: &str, tolerance: f64) {
    let folder = tempfile::tempdir().unwrap();
    common::json(["export", robot, "--class", "me.Bot", "--out", folder.path().to_str().unwrap()]);
    let mut rust = Transcript::default();
    for (seed, (keys, mishaps)) in (7..).zip(BATTLES) {
        rust.play(own_robot(robot).unwrap().2, keys, mishaps, seed);
    }
    for (seed, (offset, mishaps)) in (20..).zip(SIEGES).filter(|_| robot == "champion") {
        rust.besiege(own_robot(robot).unwrap().2, offset, mishaps, seed);
    }
    fs::write(folder.path().join("percepts"), &rust.percepts).unwrap();

    let run = |process: &mut Process| {
        let output = process.current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let replay = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engines/twin/Replay.java");
    run(Process::new("javac")
        .args(["-cp", "me.Bot_1.0.jar", "-Xprefer:newer", "-sourcepath", "", "-d", "."])
        .arg(replay));
    let percepts = fs::File::open(folder.path().join("percepts")).unwrap();
    let java = run(Process::new("java").args(["-cp", "me.Bot_1.0.jar:.", "me.twin.Replay"]).stdin(percepts));

    assert_eq!(java.lines().count(), rust.commands.len());
    assert!(rust.commands.iter().filter(|(_, command)| command[3] > 0.0).count() > 300);
    for (line, (when, ours)) in java.lines().zip(&rust.commands) {
        let theirs = line.split(' ').map(|word| word.parse::<f64>().unwrap());
        assert!(theirs.zip(ours).all(|(a, b)| (a - b).abs() <= tolerance), "{when}: {line} for {ours:?}");
    }
}

/// Saves a policy of `G` that samples from a network of these `layers`, each with its inputs and outputs.
fn untrained<G: Game>(
    path: &Path,
    keys: &str,
    activation: Activation,
    layers: &[(&str, usize, usize)],
) -> String {
    let config = G::Config::from_settings(&Settings::from_toml(keys).unwrap()).unwrap();
    let mut rng = Key::default().stream(Purpose::Trainer);
    let mut random = |shape: &[usize]| ArrayD::from_shape_simple_fn(shape, || rng.between(-0.3, 0.3) as f32);
    let mut tensors = BTreeMap::new();
    for &(name, inputs, outputs) in layers {
        tensors.insert(name.replace('*', "weight"), random(&[outputs, inputs]));
        tensors.insert(name.replace('*', "bias"), random(&[outputs]));
    }
    if keys.contains("continuous") {
        tensors.insert("log_std".into(), random(&[2]));
    }
    let header = Header { format: 2, choice: Choice::Sample, activation, ..Header::new::<G>(&config) };
    fs::write(path, Policy::new(header, tensors).unwrap().to_bytes()).unwrap();
    path.display().to_string()
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_robot_that_turns_its_own_radar_has_none_and_is_kept_from_the_engine() {
    let folder = tempfile::tempdir().unwrap();
    let keys = "action = 'direct' \n observation = 'scan'";
    let robot = untrained::<Versus>(
        &folder.path().join("own.safetensors"),
        keys,
        Activation::Relu,
        &[("layers.0.*", 25, 38)],
    );
    let jars = folder.path().join("robots").display().to_string();
    common::refused(["export", &robot, "--class", "me.Bot", "--out", &jars], &["`direct`"]);
    assert!(common::sidestep(["export", "learned", "--class", "me.Bot", "--out", &jars]).status.success());
    common::refused(["rumble", "--agents", &robot, "--robots", &jars], &["`direct`"]);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn champion_has_a_twin() {
    assert_twins("champion", 0.0);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn learned_has_a_twin() {
    assert_twins("learned", 0.0);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn the_shipped_halves_have_twins() {
    assert_twins("learned+learned", 0.0);
    assert_twins("neural-surfer:waves=3:turns_back=off:distance=1200+learned", 0.0);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn every_shape_of_policy_has_a_twin() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name).with_extension("safetensors");
    let gru =
        [("encoder.0.*", 162, 20), ("gru.*_ih_l0", 20, 24), ("gru.*_hh_l0", 8, 24), ("layers.0.*", 28, 2)];
    let steerer = untrained::<Duel>(
        &file("a"),
        "observation = 'surf' \n action = 'continuous' \n frame_skip = 3",
        Activation::Relu,
        &gru,
    );
    let orbiter = untrained::<Duel>(
        &file("b"),
        "observation = 'surf' \n action = 'orbit'",
        Activation::Tanh,
        &[("layers.0.*", 162, 16), ("layers.1.*", 16, 3)],
    );
    let gru = [
        ("gru.*_ih_l0", 165, 12),
        ("gru.*_hh_l0", 4, 12),
        ("gru.*_ih_l1", 4, 12),
        ("gru.*_hh_l1", 4, 12),
        ("layers.0.*", 4, 38),
    ];
    let gun = untrained::<GunGame>(&file("c"), "frame_skip = 2", Activation::Relu, &gru);
    // A continuous action shows the last digit of a power, in which the two languages' libraries differ.
    assert_twins(&format!("{steerer}+learned"), 1e-4);
    assert_twins(&format!("{orbiter}+{gun}"), 0.0);
    let keys = "observation = 'surf' \n gunsight = 'turns' \n frame_skip = 3";
    let layers = [("layers.0.*", 162 + 309, 16), ("layers.1.*", 16, 9 + 38)];
    assert_twins(&untrained::<Versus>(&file("d"), keys, Activation::Relu, &layers), 0.0);
}
