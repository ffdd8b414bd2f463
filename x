#!/usr/bin/env bash
# The project's tasks. Each fetches what it needs.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
release=${CARGO_TARGET_DIR:-$root/target}/release

usage() {
  cat <<'END'
./x test [--full]   the tests; --full adds the slow ones: packaging, SB3, Ray and training
./x lint            rustfmt, clippy, ruff, mypy, and the pages' checks
./x train [FLAGS]   train a dodger with PPO (./x train --help)
./x bench           measure every speed figure into results/speed
./x results [NAME]  make one folder of results/ again, or all of them
END
}

need_uv() {
  export PATH=$PATH:$root/.tools/bin
  command -v uv >/dev/null || python3 -m pip install --quiet --target "$root/.tools" uv
}

# The real browsers and the real engine, which only the tests need.
need_debian() {
  local packages=(chromium default-jdk-headless firefox-esr fonts-dejavu-core robocode) as_root=()
  command -v apt-get >/dev/null || return 0
  dpkg -s "${packages[@]}" &>/dev/null && return
  echo "Installing ${packages[*]}" >&2
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
      "${packages[@]}" >/dev/null || echo "That failed, so some tests will skip or fail" >&2
}

need_npm() {
  [ src/pages/node_modules/.package-lock.json -nt src/pages/package-lock.json ] ||
    npm --prefix src/pages ci --silent
}

need_libtorch() {
  [ -d "${LIBTORCH:-$root/.libtorch/torch}" ] && return
  rm -rf "$root/.libtorch"
  python3 -m pip install --no-deps --no-compile --target "$root/.libtorch" \
    torch==2.15.0 nvidia-cuda-cupti==13.2.86 nvidia-cuda-runtime==13.2.86
}

# Runs a command in the Python environment NAME, which `uv sync FLAGS` fills. The package is read
# from python/ and uses the binary that cargo built, so the Rust is built once.
#   in_python NAME FLAGS COMMAND...
in_python() {
  UV_PROJECT_ENVIRONMENT=.venv-$1 uv sync --quiet --locked --no-install-project $2
  # Without bytecode, Ray's processes can start too slowly for its own timeouts.
  PATH=$root/.venv-$1/bin:$PATH PYTHONPATH=$root/python SIDESTEP_COMMAND=$release/sidestep \
    PYTHONDONTWRITEBYTECODE= "${@:3}"
}

# Plays a league of `eval FLAGS` on the seed that is reported, and keeps its leaderboard in results/NAME.
#   leaderboard NAME FLAGS...
leaderboard() (
  scratch=$(mktemp -d)
  trap 'rm -r "$scratch"' EXIT
  cargo run --quiet --release -- eval --battles 20 --seed 1 --out "$scratch" "${@:2}"
  cp "$scratch"/leaderboard.* "results/$1"
)

task=${1:-}
shift || true
case $task in
  test)
    cd "$root" && need_debian && need_uv && need_npm
    cargo test --release --locked
    npm --prefix src/pages test
    in_python test "" pytest
    if [ "${1:-}" = --full ]; then
      # RLlib holds Gymnasium at 1.2.2, so every test runs again on that.
      in_python full "--no-group newest --group video --group libraries --extra sb3 --extra rllib" pytest -m ""
      need_libtorch
      cargo test --release --locked --features train --lib --test train
    fi
    ;;
  lint)
    cd "$root" && need_uv && need_npm && need_libtorch
    cargo fmt --all --check
    cargo clippy --release --locked --all-targets --features train -- -D warnings
    npm --prefix src/pages run lint
    in_python test "" ruff format --check
    in_python test "" ruff check
    in_python test "" mypy
    ;;
  train)
    need_libtorch
    (cd "$root" && cargo build --release --features train --bin sidestep-train)
    exec "$release/sidestep-train" "$@"
    ;;
  bench) exec "$0" results speed ;;
  results)
    cd "$root" && need_uv
    [[ speed != ${1:-*} ]] || need_libtorch
    export root release && export -f in_python leaderboard
    for script in results/${1:-*}/make.sh; do bash -euo pipefail "$script"; done
    ;;
  *) usage && [[ $task =~ ^(-h|--help|help|)$ ]] ;;
esac
