#!/usr/bin/env bash
# Trains the networks of `unaided` again, and ships them. Run it from the repository's root, with any further flags.
set -euo pipefail
./x train --help >/dev/null # Fetches libtorch.
cargo run --release --package sidestep-trainer --example train-forecaster -- \
  unaided agents/weights --generations 54 --learning-rate 4e-3 "$@"
