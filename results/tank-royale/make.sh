# The built-in dodgers against the five calibrated guns, under Tank Royale's rules. `./x results` lends `leaderboard` and `dodgers`.
leaderboard tank-royale --suite five-guns --set rules=tank-royale --battles 20 --agents "$dodgers"
