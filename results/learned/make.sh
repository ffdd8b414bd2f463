#!/usr/bin/env bash
# Learned or handcrafted, and what a learner's observation and action are worth.
set -euo pipefail
bash results/learned/handed.sh
bash results/learned/answer.sh
