# Every built-in agent in the ladder suite. `./x results` lends `leaderboard`.
leaderboard ladder --suite ladder --battles 20
