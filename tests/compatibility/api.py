"""Holds the Rust API to that of the release, with cargo-semver-checks. `./x lint` runs this.

Left to itself, that tool would compile ZeroMQ and libtorch's wrappers for each crate and version. So
it is handed the documentation, which needs neither.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import tomllib

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
RELEASE = (HERE / "release").read_text().strip()
WORK = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "api"
CRATES = ["sidestep-core", "sidestep-agents", "sidestep-server"]
FAILURE = re.compile(r"^--- failure (\w+):.*?^Failed in:\n((?:  [^\n]*\n)+)", re.MULTILINE | re.DOTALL)
#: Where an item lies, which changes with every edit.
PLACE = re.compile(r",? (previously )?(in|at) (file )?\S+:\d+")
#: A lint's name, and the item that it found.
Finding = tuple[str, str]


def released_source() -> Path:
    folder = WORK / RELEASE
    folder.mkdir(parents=True, exist_ok=True)
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    return folder


def document(source: Path, out: Path) -> None:
    """Has rustdoc describe the crates in `source` as JSON, in the folder `out`."""
    target = WORK / "target"
    crates = ["--quiet", "--locked", f"--target-dir={target}", *(f"--package={crate}" for crate in CRATES)]
    # Both versions share their dependencies, and cargo cannot tell their own crates apart.
    subprocess.run(["cargo", "clean", *crates], cwd=source, check=True)

    host = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
    unbuilt = [f"--config=target.{host}.{library}.rustc-link-lib=[]" for library in ("zmq", "tch")]
    command = ["cargo", "doc", "--no-deps", "--lib", "--features=sidestep-agents/train", *crates, *unbuilt]
    flags = "-Zunstable-options --output-format=json --document-private-items --document-hidden-items"
    unstable = {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": f"{flags} --cap-lints=allow"}
    subprocess.run(command, cwd=source, env=os.environ | unstable, check=True)
    shutil.copytree(target / "doc", out, dirs_exist_ok=True)


def breaks(released: Path, current: Path) -> set[Finding]:
    command = ["cargo", "semver-checks", "--release-type=minor", "--color=never"]
    command += [f"--baseline-rustdoc={released}", f"--current-rustdoc={current}"]
    done = subprocess.run(command, capture_output=True, text=True)
    failures = FAILURE.findall(done.stdout)
    found = {(lint, PLACE.sub("", item).strip()) for lint, items in failures for item in items.splitlines()}
    if done.returncode and not found:
        sys.exit(done.stdout + done.stderr)
    return found


def main() -> None:
    released, current = WORK / "released", WORK / "current"
    document(released_source(), released)
    document(ROOT, current)
    files = [f"{crate.replace('-', '_')}.json" for crate in CRATES]
    found = set().union(*(breaks(released / file, current / file) for file in files))
    listed = tomllib.loads((HERE / "api.toml").read_text())
    allowed = {(lint, item) for lint, items in listed.items() for item in items}
    for lint, item in sorted(found - allowed):
        print(f"This breaks the release's API: {item} (cargo semver-checks --explain {lint})")
    for lint, item in sorted(allowed - found):
        print(f"api.toml lists what is no longer found: {item} ({lint})")
    sys.exit(found != allowed)


if __name__ == "__main__":
    main()
