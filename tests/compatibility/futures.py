"""Writes the golden file of each stored state's future, from the present code. `./x golden` runs this."""

import json
from contextlib import closing

from playback import future
from states import HERE, STATES

FILE = HERE / "futures.json"


def main() -> None:
    futures = {}
    for state in STATES:
        with closing(state.open()) as env:
            futures[state.file] = future(env)
    FILE.write_text(json.dumps(futures, indent=2) + "\n")


if __name__ == "__main__":
    main()
