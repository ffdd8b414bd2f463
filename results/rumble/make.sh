#!/usr/bin/env bash
# Our jars in real Robocode. The README says what FIELD, BEST, ROBOTS and NEWEST are. Each part carries on
# from runs/rumble, and any that are named are played alone.
set -euo pipefail
if [ -z "${FIELD:-}" ] || [ -z "${BEST:-}" ] || [ -z "${ROBOTS:-}" ] || [ -z "${NEWEST:-}" ]; then
  echo "Skipping results/rumble: set FIELD, BEST, ROBOTS and NEWEST, as its README says" >&2
  exit 0
fi
[ -n "${SIDESTEP_COMMAND:-}" ] || cargo build --quiet --release --bin sidestep
sidestep=${SIDESTEP_COMMAND:-${CARGO_TARGET_DIR:-target}/release/sidestep}
"$sidestep" export champion --class sidestepper.Champion --out runs/rumble >/dev/null
jar=runs/rumble/sidestepper.Champion_1.0.jar

#   play PART FLAGS...
play() {
  "$sidestep" rumble --seed 1 --out "runs/rumble/$1" "${@:2}" >/dev/null
  # The engine names its scratch folder when it refuses a robot a file.
  sed 's/: ("java.io.FilePermission".*/ to a file/' "runs/rumble/$1/leaderboard.md" >"results/rumble/$1.md"
}
# Battles that share the cores get a slow clock, so that no robot is the weaker for that.
unhurried=(--set turn_millis=30)
rivals=Pris=$ROBOTS/darkcanuck.Pris_0.92.jar,BeepBoop=$ROBOTS/kc.mega.BeepBoop_2.0.jar
timed=(--threads 1 --robots "$FIELD" --opponents cf.star.Star2_1.23,cx.mini.Nimrod_0.55,suh.Charge_1.02)

for part in ${@:-field best champions bridge newest}; do
  case $part in
    field)
      play field "${unhurried[@]}" --robots "$FIELD" --sample 66 --agents "champion=$jar,$rivals" ;;
    best)
      "$sidestep" export learned --class sidestepper.Learned --out runs/rumble >/dev/null
      play best "${unhurried[@]}" --robots "$BEST" --sample 31 \
        --agents "champion=$jar,learned=runs/rumble/sidestepper.Learned_1.0.jar,$rivals" ;;
    champions)
      play champions "${unhurried[@]}" --robots "$ROBOTS" --agents "champion=$jar" --battles 10 \
        --opponents darkcanuck.Pris,voidious.Diamond,jk.mega.DrussGT,kc.mega.BeepBoop ;;
    bridge) play bridge "${timed[@]}" --agents "jar=$jar,bridge=champion" --battles 4 ;;
    newest) play newest "${timed[@]}" --agents "jar=$jar" --battles 2 --robocode-home "$NEWEST" ;;
  esac
done
