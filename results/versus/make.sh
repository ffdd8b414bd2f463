# The built-in robots against each other, the speed of both seats, and self-play. `./x results` lends `leaderboard`.
leaderboard versus --game versus --battles 10 --seed 1 \
  --agents champion,learned,learned+learned,goto-surfer+virtual-guns,random+linear,rammer,mirror,shielder
bash results/versus/self-play.sh
cargo build --quiet --release
table=$(python3 results/versus/speed.py "$release/sidestep")
echo "$table" >results/versus/speed.md
