# Every built-in agent against the five calibrated guns, under Tank Royale's rules. `./x results` lends `leaderboard`.
leaderboard tank-royale --suite five-guns --set rules=tank-royale --battles 20
