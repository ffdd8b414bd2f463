#!/usr/bin/env bash
# Every built-in agent against the five calibrated guns, under Tank Royale's rules.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cargo run --quiet --release -- eval --suite five-guns --set rules=tank-royale --battles 20 --seed 1 --out "$scratch"
cp "$scratch"/leaderboard.* results/tank-royale
