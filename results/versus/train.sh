#!/usr/bin/env bash
# Trains the robot `learned` again from the shipped dodger and gun, and ships it. Run it from the repository's root.
set -euo pipefail
./x train --config configs/learned-robot.toml --out runs/learned-robot
./x train --config configs/learned-robot-2.toml --init runs/learned-robot/policy.safetensors --out runs/learned-robot-2
cp runs/learned-robot-2/policy.safetensors agents/weights/versus-learned.safetensors
