#!/usr/bin/env bash
# Run by `./x bench`, which lends `in_python` and has fetched libtorch.
set -euo pipefail

cargo build --release --workspace --bin sidestep-train
# As users have it: beside the trainer, its libraries get other features.
cargo build --release --bin sidestep
tables=$(in_python test "" python results/speed/measure.py)
echo "$tables" | tee results/speed/table.md
