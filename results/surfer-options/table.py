"""Prints what switching each option does to `goto-surfer`, against its defaults on the same starts."""

import json
import subprocess
import sys

AGENT = "goto-surfer"
OPTIONS = [
    "waves=1",
    "waves=3",
    "exact_spans=off",
    "gun_heat_waves=off",
    "weighted_models=off",
    "flattener=off",
    "distance=500",
]
# Gun-heat waves matter only at close range, and shadows only to a dodger that fires.
CLOSE = ["--shooters=random,guess-factor", "--set=shooter_movement=orbit", "--set=field=[400,400]"]
FIRING = ["--shooters=random,guess-factor", "--set=shooter_movement=orbit", "--set=dodger_gun=guess-factor"]
TRIALS = [
    ("still shooter", ["--shooters=linear,random,guess-factor,knn"], OPTIONS),
    ("small field", CLOSE, ["gun_heat_waves=off"]),
    ("firing back", FIRING, ["shadows=off"]),
]

print("| Trial | Option | Hit rate, % | Change | 95% interval | Distance | µs a decision |")
print("|---|---|--:|--:|--:|--:|--:|")
for trial, flags, options in TRIALS:
    agents = [AGENT, *(f"{AGENT}:{option}" for option in options)]
    command = [sys.argv[1], "eval", *(f"--agents={agent}" for agent in agents), *flags]
    command += ["--battles=20", "--seed=1", "--json"]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    places = {place["agent"]: place for place in result["ranking"]}
    for agent, option in zip(agents, ["defaults", *options], strict=True):
        change = " | "
        for pair in result["differences"]:
            if {pair["agent"], pair["other"]} == {agent, AGENT}:
                scale = 100 if pair["agent"] == agent else -100
                low, high = sorted(scale * end for end in pair["difference_ci"])
                change = f"{scale * pair['difference']:+.2f} | {low:+.2f} to {high:+.2f}"
        place, cost = places[agent], result["timing"]["microseconds_per_decision"][agent]
        figures = f"{100 * place['hit_rate']:.2f} | {change} | {place['mean_distance']:.0f} | {cost:.1f}"
        print(f"| {trial} | `{option}` | {figures} |")
