#!/usr/bin/env bash
# What each option of the better surfer is worth.
set -euo pipefail
cargo build --quiet --release
table=$(python3 results/surfer-options/table.py "${CARGO_TARGET_DIR:-target}/release/sidestep")
echo "$table" >results/surfer-options/table.md
