"""Runs test programs: `python3 -m tests.programs [FILE or FOLDER]...`. See README.md here."""

import os
import sys
from functools import partial
from pathlib import Path

from tests.harness.secc import argument_parser, scratch_folder
from tests.harness.suite import run_checks
from tests.programs.checker import TEST_KEY_BITS, ProgramChecker


def check(secc, key, source):
    ProgramChecker(secc, key, source).check()


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[Path(__file__).parent])
    options = parser.parse_args()
    sources = [
        source
        for path in options.paths
        for source in (sorted(path.rglob("*.sc")) if path.is_dir() else [path])
    ]
    with scratch_folder() as folder:
        key = options.secc.keygen(folder, TEST_KEY_BITS)
        return run_checks(
            {os.path.relpath(each): partial(check, options.secc, key, each) for each in sources}
        )


sys.exit(main())
