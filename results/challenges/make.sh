#!/usr/bin/env bash
# Two of the community's challenges, in real Robocode. The README says what FIELD is. Each carries on from
# runs/challenges, and any that are named are played alone.
set -euo pipefail
if [ -z "${FIELD:-}" ]; then
  echo "Skipping results/challenges: set FIELD, as its README says" >&2
  exit 0
fi
[ -n "${SIDESTEP_COMMAND:-}" ] || cargo build --quiet --release --bin sidestep
sidestep=${SIDESTEP_COMMAND:-${CARGO_TARGET_DIR:-target}/release/sidestep}

# The clock is slow, so that no reference robot is the weaker for the machine's load.
#   play CHALLENGE FLAGS...
play() {
  "$sidestep" rumble --challenge "results/challenges/$1.rrc" --robots "$FIELD" --seed 1 --set turn_millis=30 \
    --threads 1 --out "runs/challenges/$1" "${@:2}" >/dev/null
  cp "runs/challenges/$1/leaderboard.md" "results/challenges/$1.md"
}

for challenge in ${@:-targeting flattening}; do
  case $challenge in
    targeting) play targeting --agents knn --battles 4 ;;
    flattening) play flattening --agents neural-surfer,goto-surfer --battles 4 --set rounds=35 ;;
  esac
done
