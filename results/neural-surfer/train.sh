#!/usr/bin/env bash
# Trains the network of `neural-surfer` again, and ships it. Run it from the repository's root.
set -euo pipefail
./x train --help >/dev/null # Fetches libtorch.
cargo run --release --package sidestep-trainer --example train-forecaster -- neural-surfer agents/weights --generations 40
