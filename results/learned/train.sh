#!/usr/bin/env bash
# Trains `learned` again, and ships it. Run it from the repository's root.
set -euo pipefail
./x train --config configs/learned.toml --out runs/learned
./x train --config configs/learned-b.toml --init runs/learned/policy.safetensors --out runs/learned-b
cp runs/learned-b/policy.safetensors agents/weights/duel-learned.safetensors
