#!/usr/bin/env bash
# The same league in the simulation and in real Robocode.
set -euo pipefail
cargo build --quiet --release
sidestep=${CARGO_TARGET_DIR:-target}/release/sidestep
league=(--suite five-guns --agents random,gun-prediction,surfer,learned-1 --json)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

"$sidestep" robocode "${league[@]}" --battles 4 >"$scratch/real.json"
"$sidestep" eval "${league[@]}" --battles 16 >"$scratch/simulated.json"
python3 results/robocode/compare.py "$scratch"/{simulated,real}.json >"$scratch/comparison.md"
mv "$scratch/comparison.md" results/robocode/
