#!/usr/bin/env bash
# Ten minutes of self-play from nothing, against two robots that it never met. A run that is there is continued.
set -euo pipefail
run=runs/self-play
resume=$([ ! -e "$run/checkpoint.msgpack" ] || echo --resume)
trained=$(./x train --game versus --minutes 10 --seed 1 --out "$run" $resume)
played=$(cargo run --quiet --release -- eval --game versus --agents "self-play=$run/policy.safetensors" \
  --opponents random+linear,goto-surfer+virtual-guns --battles 10 --seed 1)
printf '%s\n\n%s\n' "${trained%%$'\n'*}" "$played" >results/versus/self-play.md
