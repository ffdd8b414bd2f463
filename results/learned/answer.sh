#!/usr/bin/env bash
# Sets the suites' leaderboards side by side.
set -euo pipefail
boards=()
for suite in unseen unseen-duel ladder full-duel; do boards+=("$suite=results/$suite/leaderboard.json"); done
table=$(python3 results/learned/table.py "${boards[@]}")
echo "$table" >results/learned/answer.md
