#!/usr/bin/env bash
# Run by `./x bench`, which lends `in_python` and has fetched libtorch.
set -euo pipefail
cargo build --release --features train --bins
in_python bench "--group bench" python results/speed/measure.py "$release"
