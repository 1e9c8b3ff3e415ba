"""Searches, minima and maxima as people write them take few round trips, and give what C gives.

Each program here reads the inputs of `data.h`. It is simulated on 1,000 values at both levels, and
on a few values, where its loop is unrolled.
"""

import re
import sys
from functools import partial
from pathlib import Path
from random import Random

from tests.harness.c_compiler import CProgram
from tests.harness.inputs import IntegerType, write_inputs
from tests.harness.process import require
from tests.harness.secc import argument_parser, scratch_folder
from tests.harness.suite import run_checks
from tests.programs.cells import CELLS, EXTRA_ROUND_TRIPS
from tests.programs.checker import require_same_output

MOST_ROUND_TRIPS = {"searches": 16, "extremes": 30}
COLUMNS = 25
LONG = 1000
FIXED_SHARE = 8  # a long loop of known length is slow to compile, so one program in so many has it


def inputs_for(source, length, rng):
    """Values from a small pool, so that there are ties."""
    named = re.search(r"#define T (u?)int(\d+)_t", source.read_text())
    type_ = IntegerType(int(named[2]), not named[1]) if named else IntegerType(32, signed=True)
    pool = [type_.draw(rng) for _ in range(3 + length // 8)]
    a, b, price = (rng.choices(pool, k=length) for _ in range(3))
    same = rng.randint(0, length)
    return {
        "a": a,
        "b": b,
        "twin": a[:same] + b[same:],
        "key": rng.choice(pool),
        "grid": [rng.choices(pool, k=COLUMNS) for _ in range(max(2, length // COLUMNS))],
        "price": price,
    }


def check_round_trips(secc, program, most):
    for cells in CELLS:
        trips = secc.cost(*program, "--cells", cells)["round_trips"]
        extra = EXTRA_ROUND_TRIPS if cells == "shares" else 0
        require(0 < trips <= most + extra, f"{cells} take {trips} round trips at {program[1]}")


def check(secc, source):
    rng = Random(source.name)
    is_picked = rng.randrange(FIXED_SHARE) == 0
    for level, length, is_fixed in ("-O2", LONG, is_picked), ("-O3", LONG, False), ("-O2", 7, True):
        inputs = inputs_for(source, length, rng)
        sizes = {"LENGTH": length, "ROWS": len(inputs["grid"])}
        flags = [f"-D{name}={size if is_fixed else ''}" for name, size in sizes.items()]
        with scratch_folder() as folder:
            program = [source, level, *flags, "--input", write_inputs(folder / "in.json", inputs)]
            outcome = secc("run", *program, "--simulate", "--verify-each").expect()
            require_same_output(CProgram.read(source, flags).output(inputs), outcome)
            if length == LONG:
                check_round_trips(secc, program, MOST_ROUND_TRIPS[source.parent.name])


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("programs", nargs="*", type=Path)
    options = parser.parse_args()
    sources = options.programs or sorted(Path(__file__).parent.glob("*/*.sc"))
    return run_checks({each.stem: partial(check, options.secc, each) for each in sources})


sys.exit(main())
