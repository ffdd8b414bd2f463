#!/usr/bin/env bash
# Every built-in agent in the five-guns suite.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cargo run --quiet --release -- eval --suite five-guns --battles 20 --seed 1 --out "$scratch"
cp "$scratch"/leaderboard.* results/five-guns
