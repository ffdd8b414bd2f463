#!/usr/bin/env bash
# Every agent against the five calibrated guns, under Tank Royale's rules.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cargo run --quiet --release -- eval --suite five-guns --set rules=tank-royale --battles 4 --seed 1 --out "$scratch"
mv "$scratch"/leaderboard.{json,md} results/tank-royale/
