# Every built-in agent in the full-duel suite. `./x results` lends `leaderboard`.
leaderboard full-duel --suite full-duel --battles 20
