#!/usr/bin/env bash
# Makes the pinned digests and states-1/ again, with the release's own code in a scratch folder.
# Run it after adding a case. What was there before comes out the same.
# It needs a Python with the package's dependencies: PYTHON=.venv-test/bin/python after ./x test.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
git archive "$(cat tests/compatibility/release)" | tar -x -C "$scratch"
cp -r --parents {env-core,agents}/tests/pinned "$scratch"

for crate in env-core agents; do
  SIDESTEP_WRITE_PINS=$root/$crate/tests/pinned/digests.txt \
    cargo test --release --manifest-path "$scratch/$crate/Cargo.toml" --test pinned
done
cargo build --release --manifest-path "$scratch/Cargo.toml" --target-dir "$scratch/target" --bin sidestep
PYTHONPATH=$scratch/python SIDESTEP_COMMAND=$scratch/target/release/sidestep \
  "${PYTHON:-python3}" tests/compatibility/states.py
