#!/usr/bin/env bash
# Run by `./x bench`, which lends `in_python` and has fetched libtorch.
set -euo pipefail

# The first release is measured in the same run. It shares the target folder, and so the dependencies.
first=$release/../first-release
if [ ! -e "$first/sidestep-train" ]; then
  mkdir -p "$first" && git archive 0a3453d | tar -x -C "$first"
  cargo build --release --features train --bins --manifest-path "$first/Cargo.toml" --target-dir "$release/.."
  cp "$release/sidestep" "$release/sidestep-train" "$first"
fi
cargo build --release --features train --bins
# The extra brings PyTorch.
in_python bench "--group bench --extra sb3" python results/speed/measure.py "$release" "$first"
