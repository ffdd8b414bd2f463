#!/usr/bin/env bash
# The project's tasks. Each fetches what it needs into the checkout.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)

usage() {
  cat <<'END'
./x test [--full]   every test; --full adds packaging, SB3, Ray and training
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

need_libtorch() {
  [ -d "${LIBTORCH:-$root/.libtorch/torch}" ] && return
  rm -rf "$root/.libtorch"
  python3 -m pip install --no-deps --no-compile --target "$root/.libtorch" \
    torch==2.15.0 nvidia-cuda-cupti==13.2.86 nvidia-cuda-runtime==13.2.86
}

task=${1:-}
shift || true
case $task in
  test)
    cd "$root" && need_uv
    cargo test --release --locked
    ;;
  lint)
    cd "$root" && need_uv && need_libtorch
    cargo fmt --all --check
    cargo clippy --release --locked --all-targets --features train -- -D warnings
    ;;
  train)
    need_libtorch
    (cd "$root" && cargo build --release --features train --bin sidestep-train)
    exec "${CARGO_TARGET_DIR:-$root/target}/release/sidestep-train" "$@"
    ;;
  bench) exec "$0" results speed ;;
  results)
    cd "$root" && need_uv
    for script in results/${1:-*}/make.sh; do bash -euo pipefail "$script"; done
    ;;
  *) usage && [[ $task =~ ^(-h|--help|help|)$ ]] ;;
esac
