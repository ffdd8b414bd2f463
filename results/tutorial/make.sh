# The run of docs/tutorial.md, and a picture of its report.
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

./x train --steps 3000000 --seed 1 --out "$work/first"
cargo run --quiet --release -- eval --agents "mine=$work/first/policy.safetensors,random,surfer,goto-surfer" \
  --suite unseen --battles 20 --record "$work/rounds" --out "$work/league"

cp "$work/league/leaderboard.md" results/tutorial
# The page is our own, and Chromium's sandbox does not start in a container.
chromium --headless --no-sandbox --hide-scrollbars --window-size=1280,865 --user-data-dir="$work/browser" \
  --screenshot=results/tutorial/report.png "file://$work/league/index.html"
