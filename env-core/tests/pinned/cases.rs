//! The cases: a game's name, how long and under which autoreset it is played, and config keys.

const RULES: [&str; 2] = ["classic", "tank-royale"];
const SIMPLE_GUNS: [&str; 4] = ["head-on", "linear", "circular", "random"];
const LEARNING_GUNS: [&str; 5] = ["guess-factor", "pattern", "knn", "anti-surfer", "virtual-guns"];
const OBSERVATIONS: [&str; 3] = ["waves", "scan", "oracle"];
const ACTIONS: [&str; 3] = ["drive", "orbit", "continuous"];
const REWARDS: [&str; 3] = ["energy", "hits", "near-miss"];
const MOVEMENTS: [&str; 4] = ["still", "orbit", "random", "ram"];
const AUTORESETS: [&str; 3] = ["next-step", "same-step", "disabled"];
const AIMS: [&str; 4] = ["direct", "leading", "anticipating", "herder"];
const MAPS: [&str; 5] = ["open", "pillars", "rooms", "ledges", "generated"];

pub fn all() -> Vec<String> {
    let duels = RULES.iter().flat_map(|rules| {
        let cases = [
            guns(),
            spaces(),
            other_observations(),
            full_duels(),
            odd_duels(),
            episodes("shooter=knn power=[1,3]"),
        ];
        cases.concat().into_iter().map(move |case| format!("duel {case} rules={rules}"))
    });
    let arenas = [hunters(), odd_arenas(), episodes("hunters=2 health=60")].concat();
    duels.chain(arenas.iter().map(|case| format!("arena {case}"))).collect()
}

fn guns() -> Vec<String> {
    let mut cases = Vec::new();
    for gun in SIMPLE_GUNS.iter().chain(&LEARNING_GUNS) {
        cases.push(format!("steps=3000 shooter={gun}"));
        cases
            .push(format!("steps=1500 shooter=linear dodger_gun={gun} shooter_movement=orbit power=[0.1,3]"));
    }
    // Over 1,216 shots in one battle, after which the largest memory forgets its oldest.
    for gun in LEARNING_GUNS {
        cases.push(format!(
            "steps=4000 frame_skip=3 shooter={gun} power=[0.1,1] gun_cooling_rate=0.25 rounds=99"
        ));
    }
    cases
}

fn spaces() -> Vec<String> {
    let mut cases = Vec::new();
    for (row, observation) in OBSERVATIONS.iter().enumerate() {
        for (column, action) in ACTIONS.iter().enumerate() {
            // A Latin square: each reward meets each observation and each action.
            let reward = REWARDS[(row + column) % REWARDS.len()];
            let frame_skip = [1, 2, 5][(row + 2 * column) % 3];
            cases.push(format!(
                "steps=1000 envs=3 observation={observation} action={action} reward={reward} \
                 frame_skip={frame_skip} rounds=2"
            ));
        }
    }
    // One long battle, over which the observation's own memories fill.
    cases.push("steps=12000 shooter=guess-factor action=orbit rounds=99 power=[0.1,2]".into());
    cases
}

fn other_observations() -> Vec<String> {
    let of = |observation| {
        [
            "steps=1000 envs=3 shooter=generated action=orbit frame_skip=3 episode=battle",
            "steps=600 shooter=circular shooter_movement=orbit power=[0.1,3] field=[400,400] rounds=2",
            "steps=600 shooter=linear shooter_movement=random dodger_gun=linear power=[0.5,3] rounds=2",
            // More environments than a vector has lanes, which restart at different times.
            "steps=120 envs=19 autoreset=same-step frame_skip=2 power=3 gun_cooling_rate=0.5 field=[400,400]",
        ]
        .map(|case| format!("{case} observation={observation}"))
    };
    ["heard", "surf", "percept", "unaided"].map(of).concat()
}

fn full_duels() -> Vec<String> {
    let mut cases = Vec::new();
    for movement in MOVEMENTS {
        cases.push(format!("steps=1000 envs=2 shooter_movement={movement}"));
        for (observation, reward) in OBSERVATIONS.iter().zip(REWARDS) {
            cases.push(format!(
                "steps=1500 shooter_movement={movement} dodger_gun=circular power=[0.5,3] field=[400,400] \
                 observation={observation} reward={reward} rounds=2"
            ));
        }
    }
    cases
}

fn odd_duels() -> Vec<String> {
    let cases = [
        "steps=2000 field=[5000,5000] shooter=circular power=1.5",
        "steps=2000 field=[400,2000] shooter=pattern shooter_movement=random",
        "steps=2000 field=[1000,1000] shooter=virtual-guns gun_cooling_rate=1 power=0.1 dodger_gun=head-on",
        "steps=2000 gun_cooling_rate=0.01 shooter=anti-surfer",
        "steps=2000 wall_damage=false run=7",
        "steps=100 frame_skip=100 shooter=[\"random\",\"knn\"] rounds=2",
        // Enough rows for the batch to share them among threads.
        "steps=80 envs=130 max_turns=60 rounds=1",
    ];
    cases.map(String::from).into()
}

fn episodes(keys: &str) -> Vec<String> {
    let mut cases = Vec::new();
    for autoreset in AUTORESETS {
        for episode in ["round", "battle"] {
            cases.push(format!(
                "steps=500 envs=2 autoreset={autoreset} episode={episode} rounds=2 max_turns=250 frame_skip=3 {keys}"
            ));
        }
    }
    cases
}

fn hunters() -> Vec<String> {
    let pair =
        |aim| MAPS.map(|map| format!("steps=600 shooter={aim} map={map} hunters=2 max_turns=250 rounds=2"));
    AIMS.map(pair).concat()
}

fn odd_arenas() -> Vec<String> {
    let cases = [
        "steps=1500 envs=4",
        "steps=500 hunters=0 reward=goals",
        "steps=500 hunters=8 health=1000",
        "steps=1000 weapon=rocket health=30 reward=goals",
        "steps=1000 weapon=plasma frame_skip=4 run=7",
        "steps=1000 hunters=3 blur=0 max_iterations=0 max_expansions=0",
        "steps=1000 hunters=3 max_iterations=2 max_expansions=20",
    ];
    cases.map(String::from).into()
}
