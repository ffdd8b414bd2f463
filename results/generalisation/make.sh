#!/usr/bin/env bash
# What the number of training guns and a memory are worth. A run that runs/generalisation holds is continued.
set -euo pipefail
runs=runs/generalisation endless=2147483648

#   train NAME FLAGS...
train() {
  local resume=$([ ! -e "$runs/$1/checkpoint.msgpack" ] || echo --resume)
  ./x train --seed 1 --set test_share=0 --out "$runs/$1" $resume "${@:2}"
}

# Plays the run NAME, and keeps the result in its folder as KIND.json.
#   play NAME KIND FLAGS...
play() {
  [ ! -s "$runs/$1/$2.json" ] || return 0
  cargo run --quiet --release -- eval --agents "learner=$runs/$1/policy.safetensors" \
    --suite unseen --json "${@:3}" >"$runs/$1/$2.json"
}

for guns in 1 4 16 64 $endless; do
  train "guns-$guns" --steps 10000000 --set "gun_seeds=[0, $guns]" --set observation=waves
  play "guns-$guns" training --set "gun_seeds=[0, $guns]"
  play "guns-$guns" test
done
for observation in scan heard surf; do
  for memory in 0 64; do
    train "$observation-$memory" --steps 2000000 --set "observation=$observation" --set "memory=$memory"
    play "$observation-$memory" test
  done
done
uv run --quiet --script results/generalisation/plot.py "$runs"
