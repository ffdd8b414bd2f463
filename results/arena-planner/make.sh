#!/usr/bin/env bash
# What blur and the caps do to the planner's paths and effort.
set -euo pipefail
cargo build --quiet --release
table=$(python3 results/arena-planner/sweep.py "${CARGO_TARGET_DIR:-target}/release/sidestep" ../shared/movingai)
echo "$table" >results/arena-planner/sweep.md
