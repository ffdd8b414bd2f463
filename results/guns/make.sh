# The gun `learned` beside the scripted ones. `./x results` lends `leaderboard`.
leaderboard guns --agents still,random,gun-prediction,surfer,goto-surfer,neural-surfer,unaided,learned,elusive,learned-1 \
  --shooters learned,learned-1,virtual-guns,knn,anti-surfer --rank shooters --battles 10 --seed 1
bash results/guns/strangers.sh
bash results/guns/champions.sh
