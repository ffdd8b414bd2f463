#!/usr/bin/env bash
# The jar of `champion` in real Robocode. FIELD is a folder of the ladder's jars, and ROBOTS one with those
# that the README names. Each part carries on from runs/rumble, and any that are named are played alone.
set -euo pipefail
if [ -z "${FIELD:-}" ] || [ -z "${ROBOTS:-}" ]; then
  echo "Skipping results/rumble: set FIELD and ROBOTS to folders of jars, as its README says" >&2
  exit 0
fi
[ -n "${SIDESTEP_COMMAND:-}" ] || cargo build --quiet --release --bin sidestep
sidestep=${SIDESTEP_COMMAND:-${CARGO_TARGET_DIR:-target}/release/sidestep}
"$sidestep" export champion --class sidestepper.Champion --out runs/rumble >/dev/null
jar=runs/rumble/sidestepper.Champion_1.0.jar

#   play PART FLAGS...
play() {
  "$sidestep" rumble --seed 1 --out "runs/rumble/$1" "${@:2}" >/dev/null
  cp "runs/rumble/$1/leaderboard.md" "results/rumble/$1.md"
}

for part in ${@:-field champions bridge}; do
  case $part in
    field)
      play field --robots "$FIELD" --sample 66 \
        --agents "champion=$jar,Pris=$ROBOTS/darkcanuck.Pris_0.92.jar,BeepBoop=$ROBOTS/kc.mega.BeepBoop_2.0.jar" ;;
    champions)
      play champions --robots "$ROBOTS" --agents "champion=$jar" --battles 10 \
        --opponents darkcanuck.Pris,voidious.Diamond,jk.mega.DrussGT,kc.mega.BeepBoop ;;
    bridge)
      play bridge --robots "$FIELD" --agents "jar=$jar,bridge=champion" --battles 4 --threads 1 \
        --opponents apv.MicroAspid_1.8,suh.Charge_1.02,rz.Apollon_0.23 ;;
  esac
done
