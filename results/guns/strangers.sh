#!/usr/bin/env bash
# Guns against movements that none of them was trained on. FIELD is as for results/rumble. Any parts that are named
# are played alone.
set -euo pipefail
[ -n "${SIDESTEP_COMMAND:-}" ] || cargo build --quiet --release --bin sidestep
sidestep=${SIDESTEP_COMMAND:-${CARGO_TARGET_DIR:-target}/release/sidestep}
runs=runs/guns
guns=learned,learned-1,virtual-guns,knn

unseen() {
  "$sidestep" eval --game gun --suite unseen-dodgers --agents $guns,pattern,circular --out $runs/unseen >/dev/null
  cp $runs/unseen/leaderboard.md results/guns/unseen.md
}

samples() {
  "$sidestep" robocode --agents Walls=java:sample.Walls:gun=off,SpinBot=java:sample.SpinBot:gun=off,Crazy=java:sample.Crazy:gun=off \
    --shooters learned,virtual-guns,knn,pattern,circular --rank shooters --battles 2 --seed 1 --out $runs/samples >/dev/null
  cp $runs/samples/leaderboard.md results/guns/samples.md
}

# The sample grows by one robot at a time, until SIZE of them have been able to play.
#   sample NAME SEED SIZE BATTLES GUNS
sample() {
  if [ -z "${FIELD:-}" ]; then
    echo "Skipping results/guns/$1.md: set FIELD as for results/rumble" >&2
    return
  fi
  rm -rf "${runs:?}/$1" && mkdir -p "$runs/$1"
  local size=0 played=0 robot drawn=()
  while ((played < $3)); do
    ((++size))
    robot=$("$sidestep" rumble --robots "$FIELD" --sample $size --seed "$2" --list | while read -r name; do
      [ -e "$runs/$1/$name" ] || echo "$name"
    done)
    mkdir "$runs/$1/$robot"
    drawn+=("$runs/$1/$robot")
    if "$sidestep" robocode --agents "target=$FIELD/$robot.jar:gun=off" --shooters "$5" --rank shooters \
      --battles "$4" --set rounds=20 --seed 1 --out "$runs/$1/$robot" >/dev/null; then
      ((++played))
    elif (($? > 128)); then
      exit 130
    fi
  done
  table=$(uv run --quiet --script results/guns/table.py "${drawn[@]}")
  echo "$table" >"results/guns/$1.md"
}
field() { sample field 3 40 3 $guns; }
fresh() { sample fresh 4 20 8 learned,virtual-guns,knn; }

for part in ${@:-unseen samples field fresh}; do "$part"; done
