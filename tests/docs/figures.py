"""The numbers that the manual states: G calls, and the README's headlines."""

import re
from functools import partial

from benchmarks.catalogue import BENCHMARKS
from benchmarks.headlines import headlines
from benchmarks.report import read_section, read_table
from tests.docs.pages import read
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


def check_benchmark_calls(secc):
    rows = read_table(read("docs/benchmarks.md"), "programs")
    for benchmark in BENCHMARKS:
        calls = f"{secc.g_calls(*benchmark.arguments()):,}"
        stated = rows[benchmark.title]["G calls"]
        require(stated == calls, f"{benchmark.title} takes {calls}, not {stated}; {UPDATE}")


def check_headlines():
    measured = headlines(read("docs/benchmarks.md"))
    stated = read_section(read("README.md"), "headlines")
    require(stated == measured, f"they should be:\n{measured}\n{UPDATE}")


def figure_checks(secc):
    checks = {
        "docs/benchmarks.md: G calls": partial(check_benchmark_calls, secc),
        "README.md: headlines": check_headlines,
    }
    for page in ["tutorial", "language", "library"]:
        checks |= cost_checks(secc, f"docs/{page}.md")
    return checks
