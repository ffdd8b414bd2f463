#!/usr/bin/env bash
# Trains a policy for each observation and action on one budget, and plays it against all nine guns.
# A run that runs/handed already holds is continued.
set -euo pipefail
agents=()
for observation in waves scan; do
  for action in drive orbit; do
    run=runs/handed/$observation-$action
    resume=$([ ! -e "$run/checkpoint.msgpack" ] || echo --resume)
    # `scan` has no field to pay the bonus on, so all four go without.
    ./x train --config configs/train-five-guns.toml --steps 6000000 --seed 1 --out "$run" $resume \
      --set observation=$observation --set action=$action --set 'bonus={}'
    agents+=(--agents "$observation-$action=$run/policy.safetensors")
  done
done
cargo run --quiet --release -- eval "${agents[@]}" \
  --suite results/learned/met-and-unseen.toml --battles 20 --seed 1 --json >runs/handed/result.json
table=$(python3 results/learned/table.py runs/handed/result.json)
echo "$table" >results/learned/handed.md
