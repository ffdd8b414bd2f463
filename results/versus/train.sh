#!/usr/bin/env bash
# Trains the robot `learned` again from a shipped dodger and gun, and ships it. Run it from the repository's root.
set -euo pipefail
runs=runs/learned-robot
./x train --config configs/learned-robot-body.toml --out $runs/body
./x train --config configs/learned-robot-gun.toml --out $runs/gun
./x train --config configs/learned-robot-whole.toml --init $runs/body/policy.safetensors+$runs/gun/policy.safetensors --out $runs/whole
cp $runs/whole/policy.safetensors agents/weights/versus-learned.safetensors
