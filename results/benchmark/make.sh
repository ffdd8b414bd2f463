#!/usr/bin/env bash
# The benchmark's baselines, and the PyTorch script beside them. A run that runs/benchmark holds is continued.
set -euo pipefail
./x train --help >/dev/null
cargo build --release --workspace --bin sidestep

in_python test "" python results/benchmark/train.py runs/benchmark
in_python test "" python results/benchmark/measure.py runs/benchmark
uv run --quiet --script results/benchmark/plot.py

# The extra brings PyTorch.
for task in dodge-heard-v1 arena-v1; do
  in_python torch "--extra sb3" python python/examples/torch_ppo.py --task $task
done >results/benchmark/torch_ppo.txt
