"""How time and memory grow with the source, the image and the input; the time of an edit."""

import statistics
import time
from collections.abc import Callable, Sequence
from random import Random

from benchmarks import catalogue
from benchmarks.deployment import Deployment
from benchmarks.report import Setting, duration, memory, ratio, table, typical
from tests.harness.c_compiler import CProgram
from tests.harness.editor import editor
from tests.harness.inputs import Inputs
from tests.harness.process import Outcome, require
from tests.harness.secc import scratch_folder

_BITS = 1024
_BALLOTS = 10_000
_PAIRS = 100_000
_LINES = 2_000
_EDITS = 10
_HEADER = ["Job", "Time", "Time at ten times", "Time grows"]
_HEADER += ["Memory", "Memory at ten times", "Memory grows", "Round trips"]

# With its call in `main`, each of these is ten lines.
_FUNCTION = """\
static int step{n}(int total, int x) {{
    int change = 0;
    for (int i = 0; i < 2; i++)
        change += x + i * {n};
    if (change > 3 * {n})
        change -= 7 * {n};
    else
        change += 3;
    return total + change; }}
"""


def _many_functions(lines: int) -> str:
    steps = range(lines // 10)
    return (
        "#include <stdint.h>\n#include <stdio.h>\ninput private int16_t x;\n"
        + "".join(_FUNCTION.format(n=n) for n in steps)
        + "int main(void) {\n    int total = 0;\n"
        + "".join(f"    total = step{n}(total, x);\n" for n in steps)
        + '    printf("%d\\n", total);\n}\n'
    )


def _many_variables(lines: int) -> str:
    steps = range(lines // 2)
    return (
        "#include <stdint.h>\n#include <stdio.h>\ninput private int16_t x; input open int n;\n"
        + "int main(void) {\n    int total = 0;\n"
        + "".join(f"    int v{n} = 0; if (n > {n}) v{n} = x;\n" for n in steps)
        + "".join(f"    total += v{n};\n" for n in steps)
        + '    printf("%d\\n", total);\n}\n'
    )


def _row(job: str, usual: Outcome, tenfold: Outcome, round_trips: Sequence[int] = ()) -> list[str]:
    return [
        job,
        duration(usual.seconds),
        duration(tenfold.seconds),
        ratio(tenfold.seconds / usual.seconds),
        memory(usual),
        memory(tenfold),
        ratio(tenfold.peak_megabytes / usual.peak_megabytes),
        ", then ".join(f"{count:,}" for count in round_trips),
    ]


def _source_rows(
    host: Deployment, shape: str, write: Callable[[int], str], inputs: Inputs
) -> list[list[str]]:
    builds, runs, sizes, trips = [], [], [], []
    program = host.folder / "long.sc"
    for lines in (_LINES, 10 * _LINES):
        program.write_text(write(lines))
        builds.append(typical(lambda: host.build(program)))
        host.encrypt(inputs)
        runs.append(host.execute(CProgram.read(program).output(inputs)))
        trips.append(host.stats()["round_trips"])
        sizes.append((host.folder / "image.sce").stat().st_size // 1024)
    return [
        _row(f"Building {_LINES:,} lines of {shape}", builds[0], builds[1]),
        _row(
            f"Running their image ({sizes[0]:,} kB, then {sizes[1]:,} kB)", runs[0], runs[1], trips
        ),
    ]


def source(setting: Setting) -> str:
    with scratch_folder() as folder:
        host = Deployment(setting.secc, setting.secc.keygen(folder, _BITS), folder)
        rows = _source_rows(host, "functions", _many_functions, {"x": 100})
        rows += _source_rows(host, "variables", _many_variables, {"x": 100, "n": 500})
    return table(_HEADER, rows)


def edits(setting: Setting) -> str:
    rows = []
    for shape, write in [("functions", _many_functions), ("variables", _many_variables)]:
        clean = write(_LINES)
        leaky = clean.replace("    printf(", "    open int shown = total; printf(")
        times = []
        with scratch_folder() as folder, editor(setting.secc.path) as client:
            client.edit(folder / "long.sc", clean)
            for text in [leaky, clean] * (_EDITS // 2):
                start = time.perf_counter()
                codes = [each["code"] for each in client.edit(folder / "long.sc", text)]
                times.append(time.perf_counter() - start)
                require(codes == ["leak-assign"] * (text == leaky), f"the server said {codes}")
        title = f"{_LINES:,} lines of {shape}"
        rows.append([title, duration(statistics.median(times)), duration(max(times))])
    return table(["File", f"Median of {_EDITS} edits", "Slowest"], rows)


def _tally_rows(host: Deployment) -> list[list[str]]:
    host.build(catalogue.TALLY.source)
    encrypted, tallied = [], []
    for count in (_BALLOTS // 10, _BALLOTS):
        ballots = catalogue.ballots(count)(Random(0))
        encrypted.append(host.encrypt(ballots))
        tallied.append(host.execute(catalogue.TALLY.answer_in_c(ballots)))
        require(host.stats()["g_calls"] == 0, "the tally called G")
    return [
        _row(f"Encrypting {_BALLOTS // 10:,} ballots", encrypted[0], encrypted[1]),
        _row("Tallying them", tallied[0], tallied[1], [0, 0]),
    ]


def _comparison_row(host: Deployment) -> list[str]:
    """Each file holds a tenth of the smaller job, so that this process stays small."""
    source, pairs = catalogue.LARGE / "comparisons.sc", catalogue.pairs(_PAIRS, _PAIRS)
    answer = int(host.prepare(source, pairs, "-O3"))
    files = [f"{n}.enc" for n in range(100)]
    for name in files:
        host.secc(
            "encrypt", "image.sce", "--input", "in.json", "-o", name, cwd=host.folder
        ).expect()
    runs, trips = [], []
    for count in (10, 100):
        runs.append(host.execute(f"{count * answer}\n", files[:count]))
        trips.append(host.stats()["round_trips"])
    return _row(f"{10 * _PAIRS:,} comparisons", runs[0], runs[1], trips)


def data(setting: Setting) -> str:
    with scratch_folder() as folder:
        host = Deployment(setting.secc, setting.secc.keygen(folder, setting.bits), folder)
        return table(_HEADER, [_comparison_row(host), *_tally_rows(host)])
