#!/usr/bin/env bash
# Makes states-1/ again, with the release's own code in a scratch folder.
# Run it after adding a case. What was there before comes out the same.
# It needs a Python with the package's dependencies: PYTHON=.venv-test/bin/python after ./x test.
set -euo pipefail
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
git archive "$(cat tests/compatibility/release)" | tar -x -C "$scratch"
cargo build --release --manifest-path "$scratch/Cargo.toml" --target-dir "$scratch/target" --bin sidestep
PYTHONPATH=$scratch/python SIDESTEP_COMMAND=$scratch/target/release/sidestep \
  "${PYTHON:-python3}" tests/compatibility/states.py
