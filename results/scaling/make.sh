#!/usr/bin/env bash
# How speed grows with threads and with a GPU. It needs a quiet machine.
set -euo pipefail
if [ "${SIDESTEP_CUDA:-0}" = 0 ]; then
  echo "Skipping results/scaling: set SIDESTEP_CUDA=1 on a machine with a GPU" >&2
  exit 0
fi
./x train --help >/dev/null # Fetches libtorch, and builds the trainer.
cargo build --release --bin sidestep
tables=$(PATH=$release:$PATH python3 results/scaling/measure.py)
echo "$tables" >results/scaling/table.md
