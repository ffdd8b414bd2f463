#!/usr/bin/env bash
# Run by `./x bench`, which lends `in_python` and has fetched libtorch.
set -euo pipefail

cargo build --release --features train --bin sidestep-train
# Without `train`, as users have it: loading libtorch would add half a second to every start.
cargo build --release --bin sidestep
tables=$(in_python test "" python results/speed/measure.py)
echo "$tables" | tee results/speed/table.md
