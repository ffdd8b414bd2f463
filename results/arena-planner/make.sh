#!/usr/bin/env bash
# What blur and the caps do to the planner's paths and effort.
set -euo pipefail
if [ -z "${MAPS:-}" ]; then
  echo "Skipping results/arena-planner: set MAPS, as its README says" >&2
  exit 0
fi
cargo build --quiet --release
table=$(python3 results/arena-planner/sweep.py "${CARGO_TARGET_DIR:-target}/release/sidestep" "$MAPS")
echo "$table" >results/arena-planner/sweep.md
