"""Compares `secc` with a C compiler on random programs: `python3 -m tests.random --count 5000`.

Each program is simulated at every level. Some also run on shares at -O2 and -O3, and fewer on
ciphertexts and with --plain. Inputs on which C meets a wrong index, divisor or pointer must give a
fault. Those that overflow must give the answer of unbounded integers, or a fault. A failing program
is kept as a test, ready to move into tests/programs. `--undefined` takes programs and inputs on
which C is undefined instead, and checks only that every request keeps its bounds.
"""

import re
import sys
from functools import partial
from itertools import count, islice, product
from pathlib import Path

from tests.harness import ROOT
from tests.harness.process import CheckError
from tests.harness.secc import argument_parser, scratch_folder
from tests.harness.suite import run_checks
from tests.programs.cells import CELLS
from tests.programs.checker import TEST_KEY_BITS, require_same_output
from tests.random.generator import CANDIDATE_ROWS, generate
from tests.random.judge import Case, judge
from tests.random.reducer import reduce

BATCH = 50
FAULT = 3


def parse_options():
    parser = argument_parser(__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many programs to compare")
    parser.add_argument(
        "--shares-every", type=int, default=6, metavar="N", help="run every Nth program on shares"
    )
    parser.add_argument(
        "--all-modes-every",
        type=int,
        default=24,
        metavar="N",
        help="run every Nth program on both kinds of cell, and with --plain",
    )
    parser.add_argument("--undefined", action="store_true", help="overflow, and check only bounds")
    parser.add_argument("--keep", type=Path, default=ROOT / "build/random", metavar="FOLDER")
    parser.add_argument("--reduce", action="store_true", help="shrink what fails before keeping it")
    return parser.parse_args()


def cases_from(first_seed, batch):
    for start in count(first_seed, batch):
        yield from judge([generate(seed) for seed in range(start, start + batch)])


def undefined_cases_from(first_seed):
    for seed in count(first_seed):
        program = generate(seed, is_reckless=seed % 2 == 0)
        yield Case(program, list(range(CANDIDATE_ROWS)), None)


def failure_of(secc, case, mode, may_fault=False):
    """What is wrong with one way of running the case, or None."""
    with scratch_folder() as folder:
        source = case.write(folder)
        try:
            outcome = secc("run", source, *mode, "--input", source.with_suffix(".json"))
            if outcome.status == FAULT and (may_fault or case.output is None):
                return None
            outcome.expect()
            if case.output is not None:
                require_same_output(case.output, outcome)
        except CheckError as error:
            return str(error).replace(f"{folder}/", "")
    return None


def symptom(failure):
    """The part of a failure that must stay the same while its program shrinks."""
    patterns = [
        r"\[[a-z-]+\]\n",
        r"internal error[^\d%]{0,40}",
        r"ended with \S+",
        "something else",
    ]
    return next((found[0] for each in patterns if (found := re.search(each, failure))), None)


def cells_for(options, case):
    """The kinds of cell on which it runs encrypted."""
    if options.undefined:
        return ()
    if case.program.seed % options.all_modes_every == 0:
        return CELLS
    return ("shares",) if case.program.seed % options.shares_every == 0 else ()


def check(options, key, case):
    kinds = cells_for(options, case)
    modes = [["--simulate", level] for level in ("-O0", "-O2", "-O3")]
    modes += [["--plain"]] if kinds == CELLS else []
    for cells, level in product(kinds, ("-O2", "-O3")):
        modes.append([level, "--cells", cells, "--key", key, "--threads", 1])
    for mode in modes:
        if failure := failure_of(options.secc, case, mode):
            options.keep.mkdir(parents=True, exist_ok=True)
            if options.reduce and not options.undefined:
                case = reduce(case, partial(fails_alike, options.secc, mode, failure))
            raise CheckError(f"kept as {case.write(options.keep)}\n{failure}")
    if case.faulty_row is not None:
        check_fault(options, Case(case.program, [case.faulty_row], None), modes)
    if case.overflow is not None:
        row, output = case.overflow
        check_overflow(options, Case(case.program, [row], output), modes)


def check_overflow(options, case, modes):
    for mode in modes:
        if failure := failure_of(options.secc, case, mode, may_fault=True):
            options.keep.mkdir(parents=True, exist_ok=True)
            raise CheckError(f"kept as {case.write(options.keep)}\nafter an overflow, {failure}")


def check_fault(options, case, modes):
    """Every way of running it reports the same first fault."""
    with scratch_folder() as folder:
        source = case.write(folder)
        command = ["run", source, "--input", source.with_suffix(".json")]
        outcomes = [options.secc(*command, *mode) for mode in modes]
    faults = {(each.status, *re.findall(r"\d+: fault: .*", each.stderr)) for each in outcomes}
    if len(faults) > 1 or outcomes[0].status != FAULT:
        options.keep.mkdir(parents=True, exist_ok=True)
        raise CheckError(f"kept as {case.write(options.keep)}\nit must fault, but gives {faults}")


def fails_alike(secc, mode, failure, case):
    return symptom(failure_of(secc, case, mode) or "") == symptom(failure)


def main():
    options = parse_options()
    if options.undefined:
        cases = islice(undefined_cases_from(options.seed), options.count)
    else:
        cases = islice(cases_from(options.seed, min(BATCH, options.count)), options.count)
    cases = list(cases)
    print(
        *(
            f"{sum(cells in cells_for(options, each) for each in cases)} on {cells},"
            for cells in CELLS
        ),
        f"{sum(each.faulty_row is not None for each in cases)} with a row that faults,",
        f"{sum(each.overflow is not None for each in cases)} with a row that overflows",
        flush=True,
    )
    with scratch_folder() as folder:
        key = options.secc.keygen(folder, TEST_KEY_BITS)
        return run_checks(
            {f"seed {case.program.seed}": partial(check, options, key, case) for case in cases}
        )


sys.exit(main())
