#!/usr/bin/env bash
# Sets the three suites' leaderboards side by side.
set -euo pipefail
boards=()
for suite in five-guns ladder full-duel; do boards+=("$suite=results/$suite/leaderboard.json"); done
table=$(python3 results/learned/table.py "${boards[@]}")
echo "$table" >results/learned/answer.md
