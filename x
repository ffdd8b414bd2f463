#!/usr/bin/env bash
# The project's tasks. Each fetches what it needs. For macOS, this keeps to bash 3.2 and BSD's tools.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
release=${CARGO_TARGET_DIR:-$root/target}/release
tools=$root/.tools

usage() {
  cat <<'END'
./x test [--full]   the tests, with a short training; --full adds the slow ones: Java 21, packaging, SB3 and Ray
./x lint            rustfmt, clippy, ruff, mypy, the pages' checks, and `docs`
./x docs            check the manual's links, and build it as a website in site/
./x golden          write the tests' golden files again, after a change that is meant to move results
./x cross [SYSTEM]  for aarch64, type-check `macos`, and run the golden tests of `linux` under QEMU
./x train [FLAGS]   train a dodger, a gun or a robot with PPO (./x train --help)
./x exploit DODGER  train two guns against that dodger alone, and print their hit rates; more flags go to `eval`
./x robot           compile the Java of exported robots again, after a change to robocode/robot
./x bench           measure every speed figure into results/speed
./x results [NAME]  make one folder of results/ again, or all of them
END
}

need_uv() {
  export PATH=$PATH:$tools/bin
  command -v uv >/dev/null && return
  python3 -m pip install --quiet --target "$tools/uv" uv
  mkdir -p "$tools/bin" && ln -sf ../uv/bin/uv "$tools/bin"
}

# Installs packages of conda-forge, and puts their PROGRAM first on the path.
#   from_conda_forge PROGRAM PACKAGE...
from_conda_forge() {
  export PATH=$tools/$1/bin:$PATH
  [ -e "$tools/$1/complete" ] && return
  echo "Fetching ${*:2} from conda-forge" >&2
  need_uv
  uv run --quiet --no-project --with 'py-rattler>=0.9,<0.31' python - "$tools/$1" "${@:2}" <<'END'
import asyncio, os, sys, rattler

async def fetch(folder, *packages):
    found = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(found, folder, show_progress=False)

asyncio.run(fetch(*sys.argv[1:]))
# Rattler's threads can crash an interpreter that is shutting down.
os._exit(0)
END
  touch "$tools/$1/complete"
}

# The versions are those that uv.lock covers.
need_python() {
  need_uv
  python3 -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' ||
    from_conda_forge python3 'python 3.11.*'
  UV_PYTHON=$(python3 -c 'import sys; print(sys.executable)') && export UV_PYTHON
}

# Installs the packages that a Linux with apt lacks. Any other machine is left as it is.
#   from_apt PACKAGE...
from_apt() {
  [ "$(uname -s)" = Linux ] && command -v apt-get >/dev/null || return 0
  dpkg -s "$@" &>/dev/null && return
  echo "Installing $*" >&2
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null ||
    echo "That failed, so some tests will skip or fail" >&2
  # It tells the tests whether Robocode is there.
  touch "$root/build.rs"
}

# The real browsers and the real engine, which only the tests need.
need_debian() {
  from_apt chromium default-jdk-headless firefox-esr fonts-dejavu-core robocode
}

need_npm() {
  { command -v npm && node -e 'process.exit(Number(parseInt(process.versions.node) < 20))'; } &>/dev/null ||
    from_conda_forge node 'nodejs 20.*'
  [ eval/src/pages/node_modules/.package-lock.json -nt eval/src/pages/package-lock.json ] ||
    npm --prefix eval/src/pages ci --silent
}

# PyTorch's wheel holds libtorch. On Linux it needs two of CUDA's libraries for the CPU, and all of them for a GPU.
need_libtorch() {
  [ -z "${LIBTORCH:-}" ] || return 0
  local device=cpu packages=(torch==2.15.0)
  case $(uname -s),${SIDESTEP_CUDA:-0} in
    Linux,0) packages+=(--no-deps nvidia-cuda-cupti==13.2.86 nvidia-cuda-runtime==13.2.86) ;;
    Linux,*) device=cuda ;;
    *,0) packages+=(--no-deps) ;;
    *) echo "CUDA needs Linux; unset SIDESTEP_CUDA to train on the CPU" >&2 && exit 2 ;;
  esac
  [ -e "$root/.libtorch/complete-$device" ] && return
  echo "Fetching libtorch for $device" >&2
  need_uv
  # Only its libraries are used, so it need not suit the machine's Python.
  uv pip install --quiet --python-version 3.11 --target "$root/.libtorch" "${packages[@]}"
  touch "$root/.libtorch/complete-$device"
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

# Plays a league of `eval FLAGS`, and keeps its leaderboard in results/NAME.
#   leaderboard NAME FLAGS...
leaderboard() (
  scratch=$(mktemp -d)
  trap 'rm -r "$scratch"' EXIT
  cargo run --quiet --release -- eval --out "$scratch" "${@:2}"
  cp "$scratch"/leaderboard.* "results/$1"
)

task=${1:-}
shift || true
case $task in
  test)
    cd "$root"
    need_debian; need_python; need_npm; need_libtorch
    cargo test --release --locked --workspace
    npm --prefix eval/src/pages test
    in_python test "" pytest
    if [ "${1:-}" = --full ]; then
      # From Java 20 on, the engine cannot stop a robot's thread.
      [ ! -e /usr/share/java/robocode.jar ] ||
        (from_conda_forge javac 'openjdk 21.*' && cargo test --release --locked --workspace --test engines -- --ignored rumble::)
      # RLlib holds Gymnasium at 1.2.2, so every test runs again on that.
      in_python full "--no-group newest --group video --group libraries --extra sb3 --extra rllib" pytest -m ""
    fi
    ;;
  lint)
    cd "$root"
    need_python; need_npm; need_libtorch
    cargo fmt --all --check
    cargo clippy --release --locked --workspace --all-targets -- -D warnings
    npm --prefix eval/src/pages run lint
    in_python test "" ruff format --check
    in_python test "" ruff check
    in_python test "" mypy
    ./x docs
    ;;
  docs)
    cd "$root" && need_python
    # The pages link to results, configs and source files by their paths, so the site holds those in the same layout.
    rm -rf target/manual && mkdir -p target/manual
    tar -cf - --exclude __pycache__ README.md CHANGELOG.md CITATION.cff LICENSE configs docs results python/examples \
      trainer/src/ppo env-core/src/arena | tar -xf - -C target/manual
    in_python docs "--only-group docs" zensical build --clean --strict
    # Zensical checks only the links between pages. This checks all, both in the repository and on the site.
    in_python docs "--only-group docs" lychee --offline --include-fragments --no-progress \
      ./*.md 'docs/*.md' 'results/**/*.md' site/index.html 'site/docs/*.html' 'site/results/**/*.html'
    ;;
  golden)
    cd "$root" && need_python
    SIDESTEP_WRITE_GOLDEN=1 cargo test --release --locked --test pinned --test pinned_family
    cargo build --release --locked --bin sidestep
    in_python test "" python tests/compatibility/futures.py
    ;;
  cross)
    [[ ${1:-linux} = linux || $1 = macos ]] || { usage >&2 && exit 2; }
    cd "$root"
    [ "${1:-}" = macos ] || from_apt gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    # The standard library is built from its source, which serves every target.
    from_conda_forge rustc 'rust 1.95.*' 'rust-src 1.95.*'
    export RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}/cross CARGO_PROFILE_RELEASE_LTO=off
    cargo() { command cargo --config tests/cross.toml "$@"; }
    [ "${1:-}" = linux ] || cargo check --release --locked --target aarch64-apple-darwin --workspace --all-targets
    [ "${1:-}" = macos ] || cargo test --release --locked --target aarch64-unknown-linux-gnu --no-fail-fast \
      -p sidestep-core -p sidestep-agents --test pinned --test pinned_family
    ;;
  train)
    need_libtorch
    (cd "$root" && cargo build --release --workspace --bin sidestep-train)
    exec "$release/sidestep-train" "$@"
    ;;
  exploit)
    [ $# != 0 ] || { usage >&2 && exit 2; }
    run=$(mktemp -d)
    trap 'rm -r "$run"' EXIT
    for gun in learned-1 learned; do
      "$0" train --config "$root/configs/exploit.toml" --init $gun --set "dodger=$1" --out "$run/$gun" >&2
    done
    (cd "$root" && cargo build --release --workspace --bin sidestep)
    exploiters=exploiter=$run/learned-1/policy.safetensors,second-exploiter=$run/learned/policy.safetensors
    "$release/sidestep" eval --game gun --agents "$exploiters,learned-1,learned,virtual-guns" \
      --opponents "$1" --battles 10 --seed 1 "${@:2}"
    ;;
  robot)
    need_debian
    classes=$(mktemp -d)
    trap 'rm -r "$classes"' EXIT
    cd "$root/robocode/robot"
    cp -r template "$classes"
    javac --release 8 -Xlint:all,-options,-path -Werror -cp /usr/share/java/robocode.jar "$classes"/template/{,twin/}*.java
    jar --create --file template.jar --no-manifest --date 2000-01-01T00:00:00Z -C "$classes" template
    ;;
  bench) exec "$0" results speed ;;
  results)
    cd "$root" && need_python
    [[ animation != ${1:-*} && tutorial-robocode != ${1:-*} ]] || need_npm
    [[ speed != ${1:-*} ]] || need_libtorch
    # The duel's built-in dodgers, without the generated family.
    dodgers=still,random,gun-prediction,surfer,goto-surfer,neural-surfer,unaided,oracle,learned,elusive
    export root release dodgers && export -f in_python leaderboard
    for script in results/${1:-*}/make.sh; do bash -euo pipefail "$script"; done
    ;;
  -h | --help | help | "") usage ;;
  *) usage && exit 1 ;;
esac
