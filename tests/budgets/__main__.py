"""Holds every benchmark to its budget of G calls, and to C's answers."""

import math
import sys
from functools import partial
from random import Random

from benchmarks.catalogue import BENCHMARKS, RETRIEVAL_WIDTHS
from tests.budgets.growth import growth_checks
from tests.harness.inputs import with_other_secrets, write_inputs
from tests.harness.process import require
from tests.harness.secc import argument_parser, scratch_folder
from tests.harness.suite import run_checks
from tests.programs.cells import CELLS, REQUESTS, factor_layers, require_alike
from tests.programs.checker import TEST_KEY_BITS, require_same_output

RANDOM_RUNS = 2
SPECK_ROUND_TRIPS = 120


def require_predicted(secc, benchmark, level, counted):
    options = [level, "--bits", TEST_KEY_BITS, "--cells", counted["cells"]]
    predicted = secc.cost(*benchmark.arguments(), *options)
    for name in (*REQUESTS, "round_trips"):
        require(
            predicted[name] == counted[name],
            f"at {level} `cost` predicts {name} {predicted[name]}, but it took {counted[name]}",
        )
    chain = sum(line["round_trips"] for line in predicted["chain"])
    require(chain <= counted["round_trips"], f"at {level} `cost` shows a chain of {chain}")


def check_both_cells(secc, key, benchmark, level):
    stats = []
    for cells in CELLS:
        run = ["run", level, "--key", key, "--cells", cells]
        observed = secc.observe(*run, *benchmark.arguments())
        require_same_output(benchmark.expected, observed.outcome.expect())
        require_predicted(secc, benchmark, level, observed.stats)
        stats.append(observed.stats)
    program = [benchmark.source, *benchmark.flags, level]
    require_alike(*stats, lambda: factor_layers(secc, key, program, benchmark.inputs))


def check_encrypted(secc, key, benchmark):
    """The published vector and the budget; then the trace for other secrets."""
    run = ["run", "--key", key, "--threads", 1]
    first = secc.observe(*run, *benchmark.arguments(), trace=True)
    require_same_output(benchmark.expected, first.outcome.expect())
    counted = first.stats["g_calls"]
    require(counted <= benchmark.budget, f"{counted} G calls; the budget is {benchmark.budget}")

    declarations = secc.inputs_of(key, benchmark.source, *benchmark.flags)
    others = with_other_secrets(declarations, benchmark.inputs, Random(benchmark.title))
    if others is None:
        require(benchmark.budget == 0, "it has no private input")
        return
    with scratch_folder() as folder:
        data = write_inputs(folder / "others.json", others)
        second = secc.observe(*run, *benchmark.arguments(data), trace=True)
    require(first.trace is not None and first.trace == second.trace, f"{others} changes the trace")


def check_random_inputs(secc, benchmark):
    rng = Random(benchmark.title)
    for level in ["-O0", "-O3"] + ["-O2"] * RANDOM_RUNS:
        inputs = benchmark.random_inputs(rng)
        with scratch_folder() as folder:
            data = write_inputs(folder / "random.json", inputs)
            outcome = secc("run", "--simulate", level, *benchmark.arguments(data))
        require_same_output(benchmark.answer_in_c(inputs), outcome.expect())


def check_bounded(secc, benchmark):
    for level in ("-O0", "-O2"):
        widest = secc.widest_bound(benchmark.source, *benchmark.flags, level)
        require(math.isfinite(widest), f"at {level} an operand has no bound")


def check_speck_round_trips(secc):
    speck = next(each for each in BENCHMARKS if each.program == "speck32")
    trips = secc.observe("cost", "-O3", *speck.arguments()).stats["round_trips"]
    require(0 < trips <= SPECK_ROUND_TRIPS, f"it takes {trips}")


def check_width_is_free(secc):
    counts = [secc.g_calls(*benchmark.arguments()) for benchmark in RETRIEVAL_WIDTHS]
    require(len(set(counts)) == 1, f"at 8, 16, 32 and 64 bits it takes {counts} G calls")


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("programs", nargs="*", help="only these, such as speck32")
    options = parser.parse_args()
    secc = options.secc
    with scratch_folder() as folder:
        key = secc.keygen(folder, TEST_KEY_BITS)
        checks = {"Retrieval at four widths": partial(check_width_is_free, secc)}
        checks["Speck's round trips at -O3"] = partial(check_speck_round_trips, secc)
        checks |= growth_checks(secc)
        for each in BENCHMARKS:
            if each.program in options.programs or not options.programs:
                checks[each.title] = partial(check_encrypted, secc, key, each)
                for level in ("-O2", "-O3"):
                    both = partial(check_both_cells, secc, key, each, level)
                    checks[f"{each.title}, at {level}"] = both
                checks[f"{each.title}, random inputs"] = partial(check_random_inputs, secc, each)
                checks[f"{each.title}, bounds"] = partial(check_bounded, secc, each)
        return run_checks(checks)


sys.exit(main())
