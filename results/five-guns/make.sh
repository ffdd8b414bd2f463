# The built-in dodgers in the five-guns suite. `./x results` lends `leaderboard` and `dodgers`.
leaderboard five-guns --suite five-guns --battles 20 --agents "$dodgers"
