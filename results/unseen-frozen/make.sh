# The dodgers that see percepts, against guns that never change. `./x results` lends `leaderboard`.
leaderboard unseen-frozen --suite unseen-frozen --agents neural-surfer,unaided,learned,goto-surfer,surfer,random
python3 results/unseen-frozen/curves.py results/unseen-frozen/leaderboard.json >results/unseen-frozen/curves.md
