#!/usr/bin/env bash
# Trains `learned` again, and ships it. Run it from the repository's root.
set -euo pipefail
./x train --config configs/learned.toml --out runs/learned
cp runs/learned/policy.safetensors agents/weights/duel-learned.safetensors
