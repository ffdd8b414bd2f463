#!/usr/bin/env bash
# Every built-in agent in the full-duel suite.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cargo run --quiet --release -- eval --suite full-duel --battles 20 --seed 1 --out "$scratch"
cp "$scratch"/leaderboard.* results/full-duel
