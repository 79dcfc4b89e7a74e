"""Time Tonguetip on small inputs and on ones ten times as large, and print the tables of
docs/evaluation.md."""

import argparse
import compileall
import os
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path

from benchmarks.inputs import BenchmarkInputs
from benchmarks.parts import PARTS, run_part
from core.runtime.result_cache import FOLDER_VARIABLE, OFF


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("parts", metavar="PART", nargs="*", help=f"default: all of {', '.join(PARTS)}")
    add("--face", metavar="VIDEO", type=Path, help="a real face that speaks; lip sync needs one")
    add("--scale", type=int, default=1, help="makes each text, list and clip this much longer")
    add("--seed", type=int, default=0, help="picks other words")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    for package in ("core", "studio"):  # Compile to bytecode first, as an installation does.
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    failed = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TONGUETIP_DATA"] = folder
        os.environ[FOLDER_VARIABLE] = OFF  # Only a part that times the cache of items turns it on.
        inputs = BenchmarkInputs(Path(folder), args.scale, args.seed, args.face)
        for name in args.parts or PARTS:
            # Each part has its own process, so that it inherits no caches, memory or Qt
            # application.
            process = get_context("spawn").Process(target=run_part, args=(name, inputs))
            process.start()
            process.join()
            failed += [name] if process.exitcode else []
    sys.exit(f"These parts failed: {', '.join(failed)}." if failed else 0)


if __name__ == "__main__":
    main()
