work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

cargo run --release --quiet -- eval --agents surfer --shooters guess-factor --battles 1 --seed 1 \
  --set shooter_movement=orbit --set power=2 --record "$work" --keep last >/dev/null
cargo run --release --quiet -- replay "$work"/*.jsonl.gz --html "$work/round.html" >/dev/null

[ -d eval/src/pages/node_modules ] || npm --prefix eval/src/pages ci --silent
node eval/src/pages/tools/film.js "$work/round.html" "$work"

uv run --no-project --with pillow==12.0.0 python - "$work"/*.png <<'END'
import sys
from PIL import Image

frames = [Image.open(file).convert("RGB") for file in sys.argv[1:]]
# One palette for all frames, so that what stands still is stored once.
palette = frames[len(frames) // 2].quantize(64, Image.Quantize.FASTOCTREE)
first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
first.save("results/animation/duel.gif", save_all=True, append_images=rest, duration=40, loop=0)
END
