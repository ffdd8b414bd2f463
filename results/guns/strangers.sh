#!/usr/bin/env bash
# Guns against movements that none of them was trained on. FIELD is as for results/rumble. Any parts that are named
# are played alone.
set -euo pipefail
[ -n "${SIDESTEP_COMMAND:-}" ] || cargo build --quiet --release --bin sidestep
sidestep=${SIDESTEP_COMMAND:-${CARGO_TARGET_DIR:-target}/release/sidestep}
runs=runs/guns

unseen() {
  "$sidestep" eval --game gun --suite unseen-dodgers --agents learned,learned-1,virtual-guns,knn,pattern,circular \
    --out $runs/unseen >/dev/null
  cp $runs/unseen/leaderboard.md results/guns/unseen.md
}

samples() {
  "$sidestep" robocode --agents Walls=java:sample.Walls:gun=off,SpinBot=java:sample.SpinBot:gun=off,Crazy=java:sample.Crazy:gun=off \
    --shooters learned,virtual-guns,knn,pattern,circular --rank shooters --battles 2 --seed 1 --out $runs/samples >/dev/null
  cp $runs/samples/leaderboard.md results/guns/samples.md
}

# The sample grows by one robot at a time, until 20 of them have been able to play. It passes over those that were
# watched while the gun was made.
field() {
  if [ -z "${FIELD:-}" ]; then
    echo "Skipping results/guns/field.md: set FIELD as for results/rumble" >&2
    return
  fi
  rm -rf $runs/field && mkdir -p $runs/field
  local size=0 played=0 robot watched drawn=()
  watched=$(for seed in 2 3 4; do "$sidestep" rumble --robots "$FIELD" --sample 43 --seed $seed --list; done)
  while ((played < 20)); do
    ((++size))
    robot=$("$sidestep" rumble --robots "$FIELD" --sample $size --seed 5 --list | while read -r name; do
      [ -e "$runs/field/$name" ] || echo "$name"
    done)
    mkdir "$runs/field/$robot"
    ! grep -qxF "$robot" <<<"$watched" || continue
    drawn+=("$runs/field/$robot")
    if "$sidestep" robocode --agents "target=$FIELD/$robot.jar:gun=off" --shooters learned,virtual-guns,knn \
      --rank shooters --battles 8 --set rounds=20 --seed 1 --out "$runs/field/$robot" >/dev/null; then
      ((++played))
    elif (($? > 128)); then
      exit 130
    fi
  done
  table=$(uv run --quiet --script results/guns/table.py "${drawn[@]}")
  echo "$table" >results/guns/field.md
}

for part in ${@:-unseen samples field}; do "$part"; done
