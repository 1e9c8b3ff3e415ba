"""How costs grow with the input: the library's round trips, and the optimiser's memory."""

import math
from functools import partial
from itertools import product

from tests.harness import ROOT
from tests.harness.inputs import write_inputs
from tests.harness.process import require
from tests.harness.secc import scratch_folder
from tests.programs.cells import CELLS, EXTRA_ROUND_TRIPS

LENGTHS = [2, 100, 256]
ROWS = 100_000

LIBRARY_USE = """#include <secure.h>
#include <stdio.h>
input private int16_t list[];
int main(void) {
    int at[8] = {0};
    USE;
    for (size_t i = 0; i < countof(list); i++) printf("%d %d\\n", list[i], at[i % 8]);
}
"""
NEIGHBOURS = """#include <stdint.h>
#include <stdio.h>
input private uint16_t x[];
int main(void) {
    uint64_t sum = 0;
    for (size_t i = 1; i < countof(x); i++) sum += x[i] ^ x[i - 1];
    printf("%lu\\n", sum);
}
"""
MANY_BLOCKS = """#include <stdio.h>
#include <stdlib.h>
static int last(int n) { int line[n]; line[n - 1] = 1; return line[n - 1]; }
int main(void) {
    int sum = 0;
    for (int i = 0; i < 2000; i++) {
        int *block = malloc(40000 * sizeof(int));
        sum += last(40000 + i) + (block != NULL);
        free(block);
    }
    printf("%d", sum);
}
"""


def _log2(number):
    return math.ceil(math.log2(number))


def check_library(secc, use, trips_per_doubling, calls_per_element):
    """The limits that docs/library.md states."""
    with scratch_folder() as folder:
        source = folder / "use.sc"
        source.write_text(LIBRARY_USE.replace("USE", use))
        for length in LENGTHS:
            data = write_inputs(folder / "list.json", {"list": [0] * length})
            for level, cells in product(("-O2", "-O3"), CELLS):
                cost = secc.cost(source, level, "--input", data, "--bits", 256, "--cells", cells)
                extra = EXTRA_ROUND_TRIPS if cells == "shares" else 0
                trips, calls = cost["round_trips"], cost["g_calls"]
                require(
                    trips <= trips_per_doubling * _log2(length) + extra
                    and calls <= calls_per_element * length,
                    f"{length} {cells} take {trips} round trips and {calls} G calls at {level}",
                )


def check_remembered_bits_take_little_memory(secc):
    with scratch_folder() as folder:
        source = folder / "neighbours.sc"
        source.write_text(NEIGHBOURS)
        data = write_inputs(folder / "x.json", {"x": [row % 65_521 for row in range(ROWS)]})
        plain, optimised = (
            secc("run", "--simulate", level, source, "--input", data).expect().peak_megabytes
            for level in ("-O0", "-O2")
        )
    require(optimised < plain + 15, f"it takes {optimised:.0f} MB, and {plain:.0f} MB at -O0")


def check_qsort_round_trips(secc):
    source = ROOT / "tests/programs/library/qsort-128-structs.sc"
    trips = secc.cost(source, "--input", source.with_suffix(".json"))["round_trips"]
    require(trips <= 150, f"128 structs take {trips} round trips")


def check_loop_budget(secc, program, flags, inputs, budget):
    source = ROOT / f"tests/programs/loops/{program}.sc"
    with scratch_folder() as folder:
        data = write_inputs(folder / "inputs.json", inputs)
        calls = secc.g_calls(source, "-O3", *flags, "--input", data)
    require(calls <= budget, f"it takes {calls} G calls; the budget is {budget}")


def loop_checks(secc):
    """The limits that docs/language.md states."""
    tables = {"people": [{"id": 0, "age": 0}] * 100, "claims": [{"id": 0, "cost": 0}] * 100}
    items = {"weight": [1] * 10, "worth": [1] * 10}
    sizes = ["-DCAPACITY=250", "-DITEMS=10"]
    check = partial(partial, check_loop_budget, secc)
    return {
        "A join of 100 by 100": check("join", [], tables, 44_000),
        "A knapsack": check("knapsack", sizes, items, 36_000),
        "A knapsack in place": check("knapsack", [*sizes, "-DIN_PLACE"], items, 36_000),
    }


def check_heap_is_reused(secc):
    """The blocks together are four times as large as the heap."""
    with scratch_folder() as folder:
        source = folder / "blocks.sc"
        source.write_text(MANY_BLOCKS)
        printed = secc("run", "--plain", source).expect().stdout
    require(printed == "4000", f"it prints {printed}")


def growth_checks(secc):
    uses = {f"SECURE_PREFIX_{end}(list, countof(list))": (2, 2) for end in ("MAX", "MIN")}
    for k in (1, 3, 8):
        uses[f"SECURE_LARGEST(list, countof(list), {k}, list, at)"] = _log2(2 * k), 5 * k
    checks = {use: partial(check_library, secc, use, *limits) for use, limits in uses.items()}
    checks["Memory of remembered bits"] = partial(check_remembered_bits_take_little_memory, secc)
    checks["Round trips of qsort"] = partial(check_qsort_round_trips, secc)
    checks["Reuse of the heap"] = partial(check_heap_is_reused, secc)
    return checks | loop_checks(secc)
