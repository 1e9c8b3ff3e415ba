"""The numbers that the manual states: G calls, and the README's headlines."""

import re
from functools import partial
from random import Random

from benchmarks.catalogue import BENCHMARKS, README_PAIRS, README_RETRIEVAL, table
from benchmarks.headlines import headlines
from benchmarks.reals import KINDS, write_program
from benchmarks.report import read_table
from tests.docs.pages import read
from tests.harness.inputs import write_inputs
from tests.harness.process import require
from tests.harness.secc import scratch_folder

UPDATE = "run `python3 -m benchmarks --update-docs`"


def check_cost(secc, declarations, use, documented):
    statement = use if use.endswith(";") else f'printf("%lld", (long long)({use}));'
    with scratch_folder() as folder:
        source = folder / "use.sc"
        source.write_text(
            f"#include <secure.h>\n#include <stdio.h>\n{declarations}\nint main(void) {{\n"
            f'{statement}\nprintf("%d %d", a, b);\n'
            'for (int i = 0; i < 16; i++) printf("%d", list[i]);\n}\n'
        )
        calls = secc.g_calls("--strict", source)
    require(calls == documented, f"it takes {calls} G calls")


def cost_checks(secc, name):
    """A check for each row of a page's tables of G calls, on the inputs that the page declares."""
    page = read(name)
    declarations = re.search(r"```c\n(input private int16_t a,[^`]*)```", page)[1]
    tables = "".join(re.findall(r"(?m)^\| Use \|.*\| G calls \|\n(?:\|.*\n)+", page))
    return {
        f"{name}: {use}": partial(check_cost, secc, declarations, use, int(calls))
        for use, calls in re.findall(r"(?m)^\| `([^`]+)` \|.*\| (\d+) \|$", tables)
    }


def check_cost_of_reals(secc, operation, cells):
    for (kind, flags), documented in zip(KINDS.values(), cells, strict=True):
        with scratch_folder() as folder:
            source = write_program(folder, operation, kind, 1)
            low, high = (secc.cost(source, level, *flags) for level in ("-O2", "-O3"))
        found = f"{low['g_calls']:,}; {high['round_trips']}"
        require(found == documented, f"it takes {found}, not {documented}")


def real_checks(secc):
    rows = re.findall(r"(?m)^\| `([^`]+)` \| ([\d,]+; .*) \|$", read("docs/reals.md"))
    require(bool(rows), "docs/reals.md has no table of costs")
    return {
        f"docs/reals.md: {operation}": partial(
            check_cost_of_reals, secc, operation, cells.split(" | ")
        )
        for operation, cells in rows
    }


def check_benchmark_calls(secc):
    rows = read_table(read("docs/benchmarks.md"), "programs")
    for benchmark in BENCHMARKS:
        calls = f"{secc.g_calls(*benchmark.arguments()):,}"
        stated = rows[benchmark.title]["G calls"]
        require(stated == calls, f"{benchmark.title} takes {calls}, not {stated}; {UPDATE}")


def check_headlines():
    measured = headlines(read("docs/benchmarks.md"))
    cells = read_table(f"<!-- headlines -->\n{measured}", "headlines")
    require(
        read_table(read("README.md"), "headlines") == cells,
        f"they should be:\n{measured}\n{UPDATE}",
    )


def check_measured_retrieval(secc):
    """The file that the headline is measured on must cost what the README's program does."""
    with scratch_folder() as folder:
        shown = folder / "shown.sc"
        shown.write_text(re.search(r"```c\n([^`]*)```", read("README.md"))[1])
        data = write_inputs(folder / "pairs.json", table(README_PAIRS)(Random(0)))
        costs = [secc.cost(source, "--input", data) for source in (shown, README_RETRIEVAL)]
    counts = [(cost["g_calls"], cost["round_trips"]) for cost in costs]
    require(counts[0] == counts[1], f"their G calls and round trips differ: {counts}")


def figure_checks(secc):
    checks = {
        "docs/benchmarks.md: G calls": partial(check_benchmark_calls, secc),
        "README.md: headlines": check_headlines,
        "README.md: the measured retrieval": partial(check_measured_retrieval, secc),
    }
    for page in ["tutorial", "language", "library"]:
        checks |= cost_checks(secc, f"docs/{page}.md")
    return checks | real_checks(secc)
