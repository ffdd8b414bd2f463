# The built-in dodgers in the ladder suite. `./x results` lends `leaderboard` and `dodgers`.
leaderboard ladder --suite ladder --battles 20 --agents "$dodgers"
