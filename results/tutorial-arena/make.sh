# The league of docs/tutorial-arena.md, and a picture of its weapons.
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

sed -n '/^```toml/,/^```$/{/^```/!p}' docs/tutorial-arena.md >"$work/weapons.toml"
cargo run --quiet --release -- eval --game arena --config "$work/weapons.toml" \
  --agents straight,brainworks,learned --battles 10 --out "$work/league"
cp "$work/league/leaderboard.md" results/tutorial-arena
in_python test "" python results/tutorial-arena/picture.py "$work/weapons.toml" results/tutorial-arena/arena.png
