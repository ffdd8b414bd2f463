//! `sidestep bench`.

use crate::common::{json, refused};

#[test]
fn it_steps_whole_batches_of_either_game_with_either_action() {
    for flag in ["--game=duel", "--game=arena", "--set=action=continuous"] {
        let measured = json(["bench", "--envs=7", "--threads=1", "--warmup=3", "--seconds=0.01", flag]);
        let [steps, seconds, rate] =
            ["steps", "seconds", "steps_per_second"].map(|key| measured[key].as_f64().unwrap());
        assert!(steps > 0.0 && steps % 7.0 == 0.0 && seconds >= 0.01, "{measured}");
        assert_eq!(rate, steps / seconds);
    }
}

#[test]
fn what_cannot_be_measured_is_refused() {
    refused(["bench", "--seconds=nan"], &["--seconds", "above 0"]);
    refused(["bench", "--envs=4000000000"], &["--envs", "allowed"]);
}
