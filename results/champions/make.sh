#!/usr/bin/env bash
# Our dodgers and BeepBoop's movement against three champions, in real Robocode. ROBOTS, or the first
# argument, is the folder of their jars. Setting AGENTS, BATTLES, ROUNDS or SEED makes it a trial.
set -euo pipefail
robots=${1:-${ROBOTS:-}}
if [ -z "$robots" ]; then
  echo "Skipping results/champions: set ROBOTS to a folder with the jars that its README names" >&2
  exit 0
fi

agents=neural-surfer,learned,goto-surfer,java:kc.mega.BeepBoop:gun=off
champions=BeepBoop=java:kc.mega.BeepBoop,DrussGT=java:jk.mega.DrussGT,Diamond=java:voidious.Diamond
trial=${AGENTS:-}${BATTLES:-}${ROUNDS:-}${SEED:-}
# Trials keep off the seed that is reported.
if [ -n "$trial" ]; then
  seed=${SEED:-0} run=runs/champions-trial
else
  seed=1 run=runs/champions
fi

[ -n "${SIDESTEP_COMMAND:-}" ] || cargo build --quiet --release --bin sidestep
sidestep=${SIDESTEP_COMMAND:-${CARGO_TARGET_DIR:-target}/release/sidestep}
"$sidestep" robocode --robots "$robots" --agents "${AGENTS:-$agents}" --shooters "$champions" \
  --battles "${BATTLES:-4}" --set "rounds=${ROUNDS:-35}" --seed "$seed" --out "$run" >/dev/null

uv run --quiet --script results/champions/table.py "$run/leaderboard.json" | tee "$run/table.md"
[ -n "$trial" ] || cp "$run"/{table.md,leaderboard.json} results/champions/
