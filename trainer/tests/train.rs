//! The trainer, as users run it. These need libtorch, which `./x test` fetches.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use sidestep_agents::policy::{Choice, Policy};

/// So small that an update takes a few milliseconds.
const TINY: &str = "--set envs=8 --set rollout=16 --set actor=[16] --set critic=[16] --set max_turns=100";
const PUPIL: &str = "--steps 60000 --set envs=32 --set rollout=16 --set minibatch=256 --set actor=[64]";
const ONE_UPDATE: &str = "--steps 1 --set envs=8 --set rollout=4";
/// The same, with so low a rate that the policy stays as it started.
const STILL: &str = "--steps 1 --set envs=8 --set rollout=4 --set learning_rate=1e-30";
const TAUGHT: &str = "--teacher gun-prediction --set teacher_share=2";

fn train(out: &Path, flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sidestep-train"));
    command.arg("--out").arg(out).args(flags.split_whitespace());
    command
}

/// What the `sidestep` command prints with `--json`. `cargo test --workspace` builds it beside the trainer.
fn sidestep<const N: usize>(arguments: [&str; N]) -> serde_json::Value {
    let program = Path::new(env!("CARGO_BIN_EXE_sidestep-train")).with_file_name("sidestep");
    let output = Command::new(program).args(arguments).arg("--json").output().expect("`sidestep` is built");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Runs the trainer, demands the exit `code`, and a message that has each of `words`.
#[track_caller]
fn expect(out: &Path, flags: &str, code: i32, words: &[&str]) {
    let output = train(out, flags).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(code), "{message}");
    words.iter().for_each(|word| assert!(message.contains(word), "no `{word}` in: {message}"));
}

fn policy(out: &Path) -> Vec<u8> {
    fs::read(out.join("policy.safetensors")).unwrap()
}

/// The `steps` column of the metrics.
fn reported(out: &Path) -> Vec<u64> {
    let text = fs::read_to_string(out.join("metrics.csv")).unwrap_or_default();
    text.lines().filter_map(|line| line.split(',').next()?.parse().ok()).collect()
}

/// The column `name` of the metrics.
fn column(out: &Path, name: &str) -> Vec<Option<f64>> {
    let text = fs::read_to_string(out.join("metrics.csv")).unwrap();
    let place = text.lines().next().unwrap().split(',').position(|heading| heading == name).unwrap();
    text.lines().skip(1).map(|line| line.split(',').nth(place).unwrap().parse().ok()).collect()
}

/// The mean of the last tenth of the figures in that column.
fn at_the_end(out: &Path, name: &str) -> f64 {
    let figures: Vec<f64> = column(out, name).into_iter().flatten().collect();
    let last = &figures[figures.len() * 9 / 10..];
    last.iter().sum::<f64>() / last.len() as f64
}

/// What the policy in `file` makes of a few observations in a row.
fn outputs(file: &[u8]) -> Vec<f32> {
    let policy = Policy::from_bytes(file).unwrap();
    let mut memory = vec![0.0; policy.network().memory()];
    let step = |float| policy.network().step(&vec![float; policy.inputs()], &mut memory);
    [0.5, -0.25, 0.1].into_iter().flat_map(step).collect()
}

/// Flags for a run on these guns, whatever the default config has.
fn plain(folder: &Path, shooter: &str) -> String {
    let config = folder.join(format!("{shooter}.toml"));
    fs::write(&config, format!("shooter = '{shooter}'\nframe_skip = 3\nlearning_rate = 6e-3")).unwrap();
    format!("--config {}", config.display())
}

/// Starts it, and returns once it has written `rows` rows of metrics.
fn start(out: &Path, flags: &str, rows: usize) -> Child {
    let child = train(out, flags).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let clock = Instant::now();
    while reported(out).len() < rows {
        assert!(clock.elapsed() < Duration::from_secs(120), "no progress");
        std::thread::sleep(Duration::from_millis(2));
    }
    child
}

#[test]
fn a_short_run_beats_random_with_either_kind_of_action() {
    let folder = tempfile::tempdir().unwrap();
    for action in ["drive", "continuous"] {
        let out = folder.path().join(action);
        let flags = "--steps 600000 --set envs=128 --set rollout=32 --set minibatch=1024 --set actor=[64,64]";
        expect(&out, &format!("{flags} --set action={action}"), 0, &[]);
        let agents = format!("random,{}", out.join("policy.safetensors").display());
        let result = sidestep(["eval", "--agents", &agents, "--suite", "five-guns", "--battles", "2"]);
        let rate = |is_random: bool| -> f64 {
            let cells = result["cells"].as_array().unwrap().iter();
            let own = cells.filter(|cell| (cell["agent"] == "random") == is_random);
            own.map(|cell| cell["hit_rate"].as_f64().unwrap() / 5.0).sum()
        };
        println!("{action}: hit {:.3} of the time, and random {:.3}", rate(false), rate(true));
        assert!(rate(false) < 0.8 * rate(true));
    }
}

#[test]
fn one_seed_gives_one_policy_on_any_threads_and_from_the_saved_config() {
    let folder = tempfile::tempdir().unwrap();
    let [first, again, other] = ["first", "again", "other"].map(|name| folder.path().join(name));
    let flags = format!(
        "{TINY} --set envs=300 --set minibatch=2400 --set variants=[{{}},{{power=[1,2]}}] --steps 15000"
    );
    expect(&first, &format!("{flags} --seed 5 --threads 1"), 0, &[]);
    expect(&again, &format!("--config {} --threads 3", first.join("config.toml").display()), 0, &[]);
    expect(&other, &format!("{flags} --seed 6"), 0, &[]);
    assert!(policy(&first) == policy(&again));
    assert!(fs::read_to_string(first.join("index.html")).unwrap().contains("entropy against steps"));
    let weights = |out| Policy::from_bytes(&policy(out)).unwrap().network().clone();
    assert!(weights(&first) != weights(&other));
}

#[test]
fn a_run_that_is_killed_or_interrupted_ends_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, broken] = ["whole", "broken"].map(|name| folder.path().join(name));
    let flags = format!("{TINY} --steps 60000 --threads 1");
    expect(&whole, &flags, 0, &[]);

    // It saves after every update, so most kills fall in the middle of a save.
    for (flags, rows) in
        [(&*format!("{flags} --set checkpoint_seconds=0"), 3), ("--resume", 10), ("--resume", 20)]
    {
        let mut child = start(&broken, flags, rows);
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
    }
    let mut child = start(&broken, "--resume --set checkpoint_seconds=1000", 30);
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let saved = Policy::from_bytes(&policy(&broken)).unwrap();
    assert_eq!(saved.header().training["steps"], *reported(&broken).last().unwrap());

    expect(&broken, "--resume", 0, &[]);
    assert!(policy(&whole) == policy(&broken));
    assert!(reported(&broken).is_sorted_by(|earlier, later| earlier < later));
}

#[test]
fn a_run_with_a_memory_and_a_teacher_resumes_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, broken] = ["whole", "broken"].map(|name| folder.path().join(name));
    let flags = format!(
        "{} {TINY} --steps 20000 --set memory=8 --set foresight=0.5 --set rounds=3 --set test_share=0.5 \
         --teacher surfer --set teacher_share=0.5 --set checkpoint_seconds=0",
        plain(folder.path(), "generated")
    );
    expect(&whole, &format!("{flags} --threads 1"), 0, &[]);

    // Twice while it is taught, and once after.
    let taught = column(&whole, "imitation_loss").iter().flatten().count();
    assert!(taught > 10 && taught + 10 < reported(&whole).len());
    for (flags, rows) in [(&*flags, 2), ("--resume", taught * 2 / 3), ("--resume", taught + 2)] {
        let mut child = start(&broken, flags, rows);
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
    }
    expect(&broken, "--resume", 0, &[]);
    assert!(policy(&whole) == policy(&broken));
    assert_eq!(column(&whole, "test_hit_rate").last(), column(&broken, "test_hit_rate").last());

    let rows = reported(&whole).len();
    expect(&whole, "--resume --steps 50000", 0, &[]);
    assert!(column(&whole, "imitation_loss")[rows..].iter().all(Option::is_none));
}

/// A head-on shot flies to where the dodger was, and `scan` shows only where it is.
#[test]
fn a_memory_learns_to_predict_what_the_observation_does_not_show() {
    let folder = tempfile::tempdir().unwrap();
    // So that both have the same to predict.
    let moves_at_random = "--set entropy=10 --set foresight=100";
    let [without, with] = [0, 32].map(|memory| {
        let out = folder.path().join(memory.to_string());
        let flags = format!(
            "{} {moves_at_random} --steps 240000 --set observation=scan --set frame_skip=8 \
             --set memory={memory} --set envs=64 --set rollout=16 --set minibatch=512 --set actor=[32,32] \
             --set critic=[] --set learning_rate=0.02",
            plain(folder.path(), "head-on")
        );
        expect(&out, &flags, 0, &[]);
        at_the_end(&out, "foresight_loss")
    });
    println!("a loss of {with:.2} with a memory, and {without:.2} without");
    assert!(with < 0.8 * without);
}

#[test]
fn a_teacher_shortens_the_start() {
    let folder = tempfile::tempdir().unwrap();
    let [alone, taught] = ["", TAUGHT].map(|teacher| {
        // So short a run depends much on its seed.
        let hit_rates = [0, 1, 2].map(|seed| {
            let out = folder.path().join(format!("{}-{seed}", teacher.len()));
            expect(
                &out,
                &format!("{} {PUPIL} {teacher} --seed {seed}", plain(folder.path(), "linear")),
                0,
                &[],
            );
            let agent = out.join("policy.safetensors").display().to_string();
            let result = sidestep(["eval", "--agents", &agent, "--shooters", "linear", "--battles", "1"]);
            result["cells"][0]["hit_rate"].as_f64().unwrap()
        });
        hit_rates.iter().sum::<f64>() / 3.0
    });
    assert!(taught < 0.6 * alone, "hit {taught:.3} of the time if taught, and {alone:.3} if not");
}

#[test]
fn a_continuous_action_comes_nearer_to_its_teachers() {
    let folder = tempfile::tempdir().unwrap();
    let flags = format!("{} {PUPIL} {TAUGHT} --set action=continuous", plain(folder.path(), "linear"));
    let out = folder.path().join("run");
    expect(&out, &flags, 0, &[]);
    let (first, last) = (column(&out, "imitation_loss")[0].unwrap(), at_the_end(&out, "imitation_loss"));
    assert!(last < 0.7 * first, "from {first} to {last}");
}

#[test]
fn a_run_starts_as_its_init_and_moves_it_however_short_its_budget() {
    let folder = tempfile::tempdir().unwrap();
    let stored = Path::new("../tests/compatibility");
    let cases = [("policy-1", ""), ("policy-1", "--set memory=6"), ("policy-2", "")];
    for (case, (name, more)) in cases.into_iter().enumerate() {
        let (out, init) = (folder.path().join(case.to_string()), folder.path().join("first.safetensors"));
        fs::copy(stored.join(format!("{name}.safetensors")), &init).unwrap();
        let first = outputs(&fs::read(&init).unwrap());
        let flags = format!("--init {} {more}", init.display());
        expect(&out.join("still"), &format!("{flags} {STILL}"), 0, &[]);
        assert_eq!(outputs(&policy(&out.join("still"))), first);

        expect(&out, &format!("{flags} {ONE_UPDATE} --set learning_rate=1e-4"), 0, &[]);
        let later = outputs(&policy(&out));
        assert!(later != first && later.iter().zip(&first).all(|(a, b)| (a - b).abs() < 0.01), "{later:?}");
        fs::remove_file(&init).unwrap();
        expect(&out, "--resume --steps 100", 0, &[]);
    }
}

#[test]
fn a_run_resumes_only_with_the_teacher_that_it_began_with() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lr=1,a+b.safetensors");
    let teach = |name| fs::copy(format!("../agents/weights/duel-{name}.safetensors"), &file).unwrap();
    for (game, gun) in [("duel", ""), ("versus", "+learned")] {
        let (out, teacher) = (folder.path().join(game), format!("{}{gun}", file.display()));
        teach("learned");
        expect(
            &out,
            &format!("{TINY} --game {game} --steps 1 --teacher {teacher} --set teacher_share=2"),
            0,
            &[],
        );
        teach("learned-1");
        expect(&out, "--resume --steps 200", 2, &[&teacher, "has changed"]);
        teach("learned");
        expect(&out, "--resume --steps 200", 0, &[]);
    }
}

#[test]
fn test_guns_are_reported_and_never_learned_from() {
    let folder = tempfile::tempdir().unwrap();
    let run = |name: &str, shooter, more: &str| {
        let flags =
            format!("{} {TINY} --steps 6000 --set max_turns=200 {more}", plain(folder.path(), shooter));
        let output = train(&folder.path().join(name), &flags).output().unwrap();
        assert!(output.status.success());
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let rate =
        |printed: &str| serde_json::from_str::<serde_json::Value>(printed).unwrap()["test_hit_rate"].as_f64();
    let [printed, warning] = run("tested", "generated", "--set test_share=1 --json");
    assert!(rate(&printed).is_some() && warning.is_empty());
    assert!(column(&folder.path().join("tested"), "test_hit_rate").iter().flatten().any(|&rate| rate > 0.0));
    assert!(fs::read_to_string(folder.path().join("tested/index.html")).unwrap().contains("test hit rate"));

    assert_eq!(rate(&run("untested", "generated", "--set test_share=0 --json")[0]), None);
    assert!(policy(&folder.path().join("tested")) == policy(&folder.path().join("untested")));
    assert_eq!(rate(&run("other", "linear", "--json")[0]), None);

    let [printed, warning] = run("up-to", "generated", "--set test_share=1 --set gun_seeds=[0,2147483648]");
    assert!(printed.contains("on test guns") && warning.is_empty());
    let leaks = ["gun_seeds=[0,2147483649]", "variants=[{},{shooter='generated:seed=2147483648'}]"];
    for (case, leak) in leaks.iter().enumerate() {
        assert!(
            run(&case.to_string(), "generated", &format!("--set {leak}"))[1].contains("trains on test guns")
        );
    }
}

#[test]
fn the_default_config_trains_under_any_observation() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["waves", "scan", "heard"] {
        expect(&folder.path().join(name), &format!("{TINY} --steps 200 --set observation={name}"), 0, &[]);
    }
    let flags = format!("{TINY} --steps 200 --set observation=waves --set bonus={{risk=-1}}");
    expect(&folder.path().join("own"), &flags, 2, &["`risk`", "lacks"]);
}

#[test]
fn a_folder_that_holds_a_run_is_only_ever_continued() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path();
    expect(out, "--resume", 2, &["no checkpoint"]);
    let mut child = start(out, &format!("{TINY} --minutes 2 --set checkpoint_seconds=1000"), 1);
    expect(out, "--resume", 2, &["another run"]);
    child.kill().unwrap();
    child.wait().unwrap();
    expect(out, "--resume --steps 2000", 0, &[]);

    let before = policy(out);
    expect(out, TINY, 2, &["already holds a run", "--resume"]);
    expect(out, "--resume --set gamma=0.5", 2, &["`gamma`", "0.5"]);
    expect(out, "--resume", 0, &["spent its budget"]);
    assert!(policy(out) == before);
    expect(out, "--resume --set choice=best", 0, &["spent its budget"]);
    assert_eq!(Policy::from_bytes(&policy(out)).unwrap().header().choice, Choice::Best);
    let before = policy(out);
    expect(out, &format!("--resume --steps {}", reported(out).last().unwrap() + 500), 0, &[]);
    assert!(policy(out) != before);

    let mut checkpoint = fs::read(out.join("checkpoint.msgpack")).unwrap();
    checkpoint[5000] ^= 1;
    fs::write(out.join("checkpoint.msgpack"), checkpoint).unwrap();
    expect(out, "--resume", 2, &["checkpoint.msgpack", "damaged"]);
}

#[test]
fn stored_checkpoints_resume() {
    for (checkpoint, its_policy) in [
        ("checkpoint-1", "policy-1"),
        ("checkpoint-1-with-memory", "policy-2"),
        ("checkpoint-1-gun", "policy-1-gun"),
        ("checkpoint-1-self-play", "policy-1-robot"),
        ("checkpoint-1-with-rival", "policy-1-with-rival"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (out, stored) = (folder.path(), Path::new("../tests/compatibility"));
        fs::copy(stored.join(checkpoint).with_extension("msgpack"), out.join("checkpoint.msgpack")).unwrap();
        expect(out, "--resume", 0, &["spent its budget"]);
        let network = |bytes: &[u8]| Policy::from_bytes(bytes).unwrap().network().clone();
        let expected = fs::read(stored.join(its_policy).with_extension("safetensors")).unwrap();
        assert!(network(&policy(out)) == network(&expected));

        expect(out, "--resume --teacher oracle", 2, &["`teacher`", "oracle"]);
        let steps = reported(out).last().unwrap() + 1000;
        expect(out, &format!("--resume --steps {steps}"), 0, &[]);
        assert!(reported(out).last().unwrap() >= &steps);
    }
}

#[test]
fn a_run_that_began_from_an_earlier_learned_gun_resumes_from_its_own_weights() {
    let folder = tempfile::tempdir().unwrap();
    let [today, earlier] = ["today", "earlier"].map(|name| folder.path().join(name));
    expect(&today, &format!("--game gun --init learned-1 {ONE_UPDATE}"), 0, &[]);

    // That release called the same weights `learned`. A string of MessagePack begins with its length.
    let stored = fs::read(today.join("checkpoint.msgpack")).unwrap();
    let (name, former) = (b"\xa4init\xa9learned-1", b"\xa4init\xa7learned");
    let start = stored.windows(name.len()).position(|bytes| bytes == name).unwrap();
    let mut checkpoint = [&stored[..start], former, &stored[start + name.len()..stored.len() - 4]].concat();
    checkpoint.extend(crc32c::crc32c(&checkpoint).to_le_bytes());
    fs::create_dir(&earlier).unwrap();
    fs::write(earlier.join("checkpoint.msgpack"), checkpoint).unwrap();

    for out in [&today, &earlier] {
        expect(out, "--resume --steps 200", 0, &[]);
    }
    assert!(policy(&earlier) == policy(&today));
}

#[test]
fn the_config_of_an_earlier_release_starts_from_what_learned_was_then() {
    let folder = tempfile::tempdir().unwrap();
    for (index, (game, then, now)) in [
        ("gun", "learned", "learned-1"),
        ("versus", "learned", "learned-1"),
        ("versus", "learned+learned", "learned-2+learned-1"),
        ("duel", "learned", "learned-2"),
    ]
    .into_iter()
    .enumerate()
    {
        let [first, again] = ["first", "again"].map(|name| folder.path().join(format!("{name}-{index}")));
        expect(&first, &format!("--game {game} --init {now} --set self_play=0 {ONE_UPDATE}"), 0, &[]);
        let (config, init) = (first.join("config.toml"), |name| format!("init = \"{name}\""));
        let text = fs::read_to_string(&config).unwrap();
        assert!(text.contains(&init(now)));
        fs::write(&config, text.replace(&init(now), &init(then))).unwrap();
        expect(&again, &format!("--config {}", config.display()), 0, &[]);
        let network = |out| Policy::from_bytes(&policy(out)).unwrap().network().clone();
        assert!(network(&again) == network(&first), "{game} from {then}");
    }
}

#[test]
fn each_sitting_has_an_event_file_of_its_own_that_sorts_last() {
    let folder = tempfile::tempdir().unwrap();
    let event_files = || {
        let paths = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
        let mut paths: Vec<_> = paths.filter(|path| path.to_string_lossy().contains("tfevents")).collect();
        paths.sort();
        paths.iter().map(|path| fs::read(path).unwrap()).collect::<Vec<_>>()
    };
    expect(folder.path(), &format!("{TINY} --steps 1000"), 0, &[]);
    for steps in [2000, 3000] {
        let before = event_files();
        expect(folder.path(), &format!("--resume --steps {steps}"), 0, &[]);
        let mut after = event_files();
        let newest = after.pop().unwrap();
        assert!(after == before && String::from_utf8_lossy(&newest).contains("entropy"));
    }
}

#[test]
fn a_loss_that_turns_nan_stops_the_run_and_keeps_the_last_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    for action in ["drive", "continuous"] {
        let out = folder.path().join(action);
        let flags =
            format!("{TINY} --set learning_rate=1e30 --set checkpoint_seconds=0 --set action={action}");
        expect(&out, &flags, 1, &["NaN", "checkpoint"]);
        let kept = Policy::from_bytes(&policy(&out)).unwrap();
        assert!(kept.network().forward(&vec![0.5; kept.inputs()]).iter().all(|output| output.abs() < 10.0));
        expect(&out, "--resume", 1, &["NaN"]);
    }
}

#[test]
fn bad_settings_are_refused_before_anything_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("run");
    let cases: [(&str, &[&str]); _] = [
        ("--set gama=1", &["`gama`", "gamma", "shooter"]),
        ("--set gamma=2", &["`gamma`", "from 0 to 1"]),
        ("--set format=2", &["format is 2", "upgrade"]),
        ("--set bonus={luck=1}", &["`luck`"]),
        ("--set variants=[{action='continuous'}]", &["`variants`", "`action`"]),
        ("--set envs=1000000 --set rollout=60000", &["GiB"]),
        ("--set envs=4096 --set rollout=128 --set memory=2048", &["GiB"]),
        ("--teacher neural-surfer --set envs=8000", &["GiB"]),
        ("--teacher surfr", &["`teacher`", "`surfr`", "goto-surfer"]),
        ("--teacher java:a.B", &["`teacher`", "real engine"]),
        ("--teacher surfer --set teacher_share=0", &["`teacher_share`", "above 0"]),
        ("--game arena --set foresight=1", &["`foresight`", "duel"]),
        ("--init nowhere.safetensors", &["cannot start from nowhere.safetensors", "No such file"]),
        ("--game gun --set rival={}", &["`rival` is for the duel"]),
        ("--set rival=learned", &["`rival`", "a table"]),
        ("--set rival={sharpness=0}", &["in `rival`", "`sharpness`"]),
        ("--init ../agents/weights/arena-learned.safetensors", &["`arena`", "`duel`"]),
        ("--init learned-1 --set actor=[8]", &["`actor` is [192,192]", "this run's is [8]"]),
        ("--init learned-1 --set action=orbit", &["`action` is \"drive\"", "orbit"]),
        ("--init ../tests/compatibility/policy-2.safetensors --set memory=0", &["`memory` is 8"]),
        ("--minutes 0", &["above 0"]),
        ("--config nowhere.toml", &["nowhere.toml"]),
    ];
    cases.iter().for_each(|(flags, words)| expect(&out, flags, 2, words));

    let no_gpu = train(&out, "--device cuda").env("CUDA_VISIBLE_DEVICES", "").output().unwrap();
    assert!(
        no_gpu.status.code() == Some(2) && String::from_utf8_lossy(&no_gpu.stderr).contains("no CUDA GPU")
    );
    assert!(!out.exists());
}

#[test]
fn hindsight_teaches_a_gun_that_then_shoots_in_the_duel() {
    let folder = tempfile::tempdir().unwrap();
    expect(
        folder.path(),
        "--game gun --steps 30000 --set dodger=random --set envs=32 --set rollout=32",
        0,
        &[],
    );
    let guns = format!("random,{}", folder.path().join("policy.safetensors").display());
    let result = sidestep(["eval", "--agents", "random", "--shooters", &guns]);
    let [random, trained] = [0, 1].map(|cell| result["cells"][cell]["hit_rate"].as_f64().unwrap());
    assert!(trained > 1.3 * random, "{trained} against {random}");
}

#[test]
fn self_play_resumes_with_its_pool_and_its_opponents_as_if_it_had_never_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, parts, opponent] = ["whole", "parts", "opponent"].map(|name| folder.path().join(name));
    expect(&opponent, &format!("{TINY} --game versus --steps 100"), 0, &[]);
    let flags = format!(
        "{TINY} --game versus --steps 40000 --set pool=3 --set pool_every=2 --set rounds=2 --set opponent=rammer,{}",
        opponent.join("policy.safetensors").display()
    );
    expect(&whole, &flags, 0, &[]);
    assert!(column(&whole, "test_score_share").iter().any(Option::is_some));

    let mut stopped = start(&parts, &flags, 10);
    assert!(Command::new("kill").arg(stopped.id().to_string()).status().unwrap().success());
    assert_eq!(stopped.wait().unwrap().code(), Some(130));
    fs::remove_dir_all(opponent).unwrap();
    expect(&parts, "--resume", 0, &[]);
    assert!(policy(&parts) == policy(&whole));
    let config = whole.join("config.toml");
    expect(&folder.path().join("again"), &format!("--config {} --steps 100", config.display()), 0, &[]);
}

#[test]
fn a_run_with_a_rival_resumes_as_if_it_had_never_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, parts, again] = ["whole", "parts", "again"].map(|name| folder.path().join(name));
    let rival = |out: &Path| fs::read(out.join("rival.safetensors")).unwrap();
    let flags = format!(
        "{TINY} --steps 8000 --set reward=expected-hits --set variants=[{{}},{{shooter='linear'}}] \
         --set rival={{init='learned-1',envs=2,rollout=8}}"
    );
    expect(&whole, &flags, 0, &[]);

    let mut stopped = start(&parts, &flags, 5);
    assert!(Command::new("kill").arg(stopped.id().to_string()).status().unwrap().success());
    assert_eq!(stopped.wait().unwrap().code(), Some(130));
    assert!(rival(&parts) != rival(&whole));
    expect(&parts, "--resume --set rival={init='learned-1',envs=3}", 2, &["`rival` is"]);
    expect(&parts, "--resume", 0, &[]);
    expect(&again, &format!("--config {}", whole.join("config.toml").display()), 0, &[]);
    for out in [&parts, &again] {
        assert!(policy(out) == policy(&whole) && rival(out) == rival(&whole));
    }
}

#[test]
fn a_rival_learns_to_hit_its_dodger_and_fires_at_it() {
    let folder = tempfile::tempdir().unwrap();
    // The dodger stays as it starts, and so only jitters on the spot.
    let flags =
        "--steps 40000 --set envs=16 --set actor=[16] --set learning_rate=1e-30 --set observation=heard";
    expect(folder.path(), &format!("{flags} --set rival={{envs=8,minibatch=64,actor=[32]}}"), 0, &[]);
    let first = column(folder.path(), "hit_rate").into_iter().flatten().next().unwrap();
    let last = at_the_end(folder.path(), "hit_rate");
    assert!(last > 1.3 * first, "from {first} to {last}");
}

#[test]
fn a_half_that_is_trained_in_versus_is_a_policy_of_its_own_game() {
    let folder = tempfile::tempdir().unwrap();
    for (script, game) in [("gun=linear", "duel"), ("body=random", "gun")] {
        let out = folder.path().join(game);
        expect(&out, &format!("{TINY} --game versus --steps 1000 --set pool_every=1 --set {script}"), 0, &[]);
        let agent = out.join("policy.safetensors").display().to_string();
        sidestep(["eval", "--game", game, "--agents", &agent, "--battles", "1", "--set", "rounds=1"]);
    }
    let flags = format!("--game versus --set gun=linear --init learned {STILL}");
    expect(&folder.path().join("init"), &flags, 0, &[]);
    let shipped = fs::read("../agents/weights/duel-learned.safetensors").unwrap();
    assert_eq!(outputs(&policy(&folder.path().join("init"))), outputs(&shipped));
    for (flags, word) in [
        ("--game versus --set gun=linear --set body=still", "nothing to learn"),
        ("--set self_play=0.5", "`versus`"),
    ] {
        expect(&folder.path().join("refused"), flags, 2, &[word]);
    }
}

#[test]
fn a_robot_with_its_own_controls_trains_and_plays_but_teaches_no_other_kind() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "--game versus --steps 1000 --set pool_every=1 --set action=direct --set observation=scan";
    expect(folder.path(), &format!("{TINY} {flags}"), 0, &[]);
    assert_eq!(Policy::from_bytes(&policy(folder.path())).unwrap().network().outputs(), 5 + 7 + 11 + 9 + 6);

    let robot = folder.path().join("policy.safetensors").display().to_string();
    let agents = format!("{robot},rammer");
    sidestep(["eval", "--game", "versus", "--agents", &agents, "--battles", "1", "--set", "rounds=1"]);
    expect(
        &folder.path().join("learner"),
        &format!("{TINY} --game versus --steps 100 --teacher {robot}"),
        2,
        &["blind"],
    );
}

#[test]
fn a_gun_that_only_aims_starts_to_choose_its_power_with_all_powers_alike() {
    let folder = tempfile::tempdir().unwrap();
    expect(folder.path(), &format!("--game versus --set body=random --init learned-1 {STILL}"), 0, &[]);
    let aims = outputs(&fs::read("../agents/weights/gun-learned-1.safetensors").unwrap());
    let expected = aims.chunks(31).flat_map(|aims| aims.iter().chain(&[0.0; 7]));
    let found = outputs(&policy(folder.path()));
    assert!(found.len() == 3 * 38 && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4));
}

#[test]
fn a_robot_that_is_joined_from_two_policies_starts_out_as_both() {
    let folder = tempfile::tempdir().unwrap();
    expect(folder.path(), &format!("--game versus --init learned+learned {STILL}"), 0, &[]);
    let [body, gun] = ["duel", "gun"]
        .map(|game| fs::read(format!("../agents/weights/{game}-learned.safetensors")).unwrap());
    let (robot, body, gun) = (outputs(&policy(folder.path())), outputs(&body), outputs(&gun));
    let expected = body[..9].iter().chain(&gun[..31]).chain(&[0.0; 7]);
    assert!(robot.iter().zip(expected).all(|(ours, theirs)| (ours - theirs).abs() < 1e-3));
}
