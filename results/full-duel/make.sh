# The built-in dodgers in the full-duel suite. `./x results` lends `leaderboard` and `dodgers`.
leaderboard full-duel --suite full-duel --battles 20 --agents "$dodgers"
