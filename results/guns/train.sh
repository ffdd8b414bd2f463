#!/usr/bin/env bash
# Trains the gun `learned` again, and ships it. Run it from the repository's root.
set -euo pipefail
./x train --config configs/learned-gun.toml --out runs/learned-gun
cp runs/learned-gun/policy.safetensors agents/weights/gun-learned.safetensors
