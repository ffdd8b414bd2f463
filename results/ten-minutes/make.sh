#!/usr/bin/env bash
# What `./x train --minutes 10` comes to, for each seed given (default: 1 2 3). It needs a quiet machine.
# A run that runs/ten-minutes already holds is continued, and the table covers all that have finished.
set -euo pipefail
minutes=${MINUTES:-10} runs=${RUNS:-runs/ten-minutes}
for seed in ${@:-1 2 3}; do
  run=$runs/seed-$seed
  resume=$([ ! -e "$run/checkpoint.msgpack" ] || echo --resume)
  summary=$(./x train --minutes "$minutes" --seed "$seed" --threads 2 --out "$run" $resume --json)
  echo "$summary" >"$run/summary.json"
  play=(cargo run --quiet --release -- eval --agents "$run/policy.safetensors" --seed 1 --json)
  "${play[@]}" --suite unseen >"$run/unseen.json"
  nine=$("${play[@]}" --battles 8)
  echo "$nine" >"$run/nine.json"
  table=$(python3 results/ten-minutes/table.py "$runs")
  echo "$table" >results/ten-minutes/table.md
done
