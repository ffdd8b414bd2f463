# The dodgers that see percepts, in the unseen suite. `./x results` lends `leaderboard`.
leaderboard unseen --suite unseen --agents neural-surfer,unaided,unaided:turns_back=off,learned,elusive,learned-1,goto-surfer,surfer,random
