# Every built-in agent in the five-guns suite. `./x results` lends `leaderboard`.
leaderboard five-guns --suite five-guns --battles 20
