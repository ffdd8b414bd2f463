#!/usr/bin/env bash
# The arena's leaderboard, BrainWorks' claims, and `learned` on maps that it never trained on.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

league() { cargo run --quiet --release -- eval --game arena --seed 1 "$@"; }
unseen() { league --agents learned,brainworks --battles 40 --set "map=$2" --json >"$scratch/$1.json"; }

league --battles 100 --out "$scratch/shipped"
cp "$scratch"/shipped/leaderboard.* results/arena

if [ -z "${MAPS:-}" ]; then
  echo "Skipping results/arena/claims.md: set MAPS, as its README says" >&2
  exit 0
fi
unseen generated generated
for map in maze-32-32-2 random-32-32-20 room-32-32-4; do unseen $map "$MAPS/$map.map"; done
python3 results/arena/compare.py results/arena/leaderboard.json "$scratch"/*.json >results/arena/claims.md
