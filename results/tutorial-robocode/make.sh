# Follows docs/tutorial-robocode.md after its installation, and takes a picture of the first profile.
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

[ -n "${SIDESTEP_COMMAND:-}" ] || cargo build --quiet --release --bin sidestep
commands=$(dirname "$(realpath "${SIDESTEP_COMMAND:-$release/sidestep}")")
blocks() { sed -n '/^## 2/,$p' docs/tutorial-robocode.md | sed -n "/^\`\`\`$1/,/^\`\`\`/{/^\`\`\`/!p}"; }

blocks java >"$work/Bot.java"
blocks sh >"$work/steps.sh"
(cd "$work" && PATH=$commands:$PATH bash -e steps.sh)

cp "$work/second/leaderboard.md" results/tutorial-robocode
node eval/src/pages/tools/picture.js "$work/first/index.html" .profile results/tutorial-robocode/profile.png
