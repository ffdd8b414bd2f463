# The dodgers that see percepts, in the unseen-duel suite. `./x results` lends `leaderboard`.
leaderboard unseen-duel --suite unseen-duel --agents neural-surfer,unaided,unaided:turns_back=off,learned,elusive,learned-1,goto-surfer,surfer,random
