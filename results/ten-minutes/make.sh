#!/usr/bin/env bash
# What ten minutes on the five calibrated guns come to, for each seed given (default: 1 2 3). It needs a quiet machine.
# A run that runs/ten-minutes already holds is continued, and the table covers all that have finished.
set -euo pipefail
minutes=${MINUTES:-10} runs=${RUNS:-runs/ten-minutes}
for seed in ${@:-1 2 3}; do
  run=$runs/seed-$seed
  resume=$([ ! -e "$run/checkpoint.msgpack" ] || echo --resume)
  summary=$(./x train --config configs/train-five-guns.toml --minutes "$minutes" --seed "$seed" \
    --threads 2 --out "$run" $resume --json)
  echo "$summary" >"$run/summary.json"
  cargo run --quiet --release --features train -- eval --agents "seed-$seed=$run/policy.safetensors" \
    --suite results/learned/met-and-unseen.toml --battles 20 --seed 1 --out "$run/league" >/dev/null
  table=$(python3 results/ten-minutes/table.py "$runs")
  echo "$table" >results/ten-minutes/table.md
done
