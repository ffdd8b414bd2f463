#!/usr/bin/env bash
# Builds the release in a scratch folder, and has it write the snapshots and records that are missing.
# Run it after adding a case to states.py. It never replaces a file, since later code must answer to those.
# It needs a Python with the package's dependencies: PYTHON=.venv-test/bin/python after ./x test.
set -euo pipefail
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
git archive "$(cat tests/compatibility/release)" | tar -x -C "$scratch"
cargo build --release --manifest-path "$scratch/Cargo.toml" --target-dir "$scratch/target" --bin sidestep
PYTHONPATH=$scratch/python SIDESTEP_COMMAND=$scratch/target/release/sidestep \
  "${PYTHON:-python3}" tests/compatibility/make.py
