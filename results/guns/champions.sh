#!/usr/bin/env bash
# The gun `learned` and `virtual-guns` against three champions, in real Robocode. ROBOTS is the folder of their jars.
set -euo pipefail
if [ -z "${ROBOTS:-}" ]; then
  echo "Skipping results/guns/champions.md: set ROBOTS as for results/champions" >&2
  exit 0
fi
champions=BeepBoop=java:kc.mega.BeepBoop:gun=off,DrussGT=java:jk.mega.DrussGT:gun=off,Diamond=java:voidious.Diamond:gun=off
cargo run --quiet --release -- robocode --robots "$ROBOTS" --agents "$champions" --shooters learned,virtual-guns \
  --rank shooters --set power=1.9 --set shooter_movement=orbit --battles 3 --seed 1 --out runs/guns-champions >/dev/null
cp runs/guns-champions/leaderboard.md results/guns/champions.md
