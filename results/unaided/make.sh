#!/usr/bin/env bash
# The paired leads of `unaided`, from the leaderboards that results/unseen and results/unseen-duel hold.
set -euo pipefail
table=$(python3 results/unaided/leads.py unseen unseen-duel)
echo "$table" >results/unaided/leads.md
