#!/usr/bin/env bash
# Run by `./x bench`, which lends `in_python` and has fetched libtorch.
set -euo pipefail

# The first release is measured in the same run. It shares the target folder, and so the dependencies.
first=$release/../first-release
if [ ! -e "$first/sidestep-train" ]; then
  mkdir -p "$first" && git archive 0a3453d | tar -x -C "$first"
  build=(cargo build --release --manifest-path "$first/Cargo.toml" --target-dir "$release/..")
  "${build[@]}" --features train --bin sidestep-train
  "${build[@]}" --bin sidestep
  cp "$release/sidestep" "$release/sidestep-train" "$first"
fi
cargo build --release --features train --bin sidestep-train
# Without `train`, as users have it: loading libtorch would add half a second to every pass.
cargo build --release --bin sidestep
# The extra brings PyTorch.
in_python bench "--group bench --extra sb3" python results/speed/measure.py "$release" "$first"
