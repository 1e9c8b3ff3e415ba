"""What each section of the benchmark command is given, and how it reports."""

import math
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.catalogue import BENCHMARKS, Benchmark
from benchmarks.reference import Reference
from tests.harness.process import Outcome
from tests.harness.secc import Secc


@dataclass(frozen=True)
class Setting:
    secc: Secc
    bits: int
    g_mode: str
    levels: Sequence[str]
    only: Sequence[str]  # programs, by the name of their source; none means all
    peers: dict[str, Path]
    chart: Path
    reference: Reference | None
    reference_limit: float
    reference_times: Path | None
    emp_float: Path | None

    def includes(self, program: str) -> bool:
        return not self.only or program in self.only

    @property
    def programs(self) -> list[Benchmark]:
        return [each for each in BENCHMARKS if self.includes(each.program)]


class MissingPeerError(Exception):
    """A section cannot run. The message names the options that it needs."""


def table(header: Sequence[str], rows: Sequence[Sequence[str | int]]) -> str:
    """A Markdown table that also reads well in a terminal. The first column is the label."""
    cells = [[f"{c:,}" if isinstance(c, int) else c for c in row] for row in [header, *rows]]
    first, *others = (max(3, *map(len, column)) for column in zip(*cells, strict=True))
    cells.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in others)])
    lines = [[label.ljust(first), *map(str.rjust, rest, others)] for label, *rest in cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def at_level(level: str, *headings: str) -> list[str]:
    """Headings for one level's columns. Those of the default level stay bare."""
    return [each if level == "-O2" else f"{each} at `{level}`" for each in headings]


def figure(value: float) -> str:
    """Three significant digits, and no exponent."""
    places = 2 - math.floor(math.log10(value)) if value else 0
    return f"{round(value, places):,.{max(places, 0)}f}"


def duration(seconds: float) -> str:
    units = [(7200, 3600, "h"), (600, 60, "min"), (1, 1, "s"), (0, 0.001, "ms")]
    size, name = next((size, name) for least, size, name in units if seconds >= least)
    return f"{figure(seconds / size)} {name}"


def ratio(value: float) -> str:
    return f"{figure(value)}×"


def memory(outcome: Outcome) -> str:
    return f"{outcome.peak_megabytes:.0f} MB"


def typical(run: Callable[[], Outcome]) -> Outcome:
    """The median of three runs, or the first alone if it is long enough to be steady."""
    first = run()
    if first.seconds > 3:
        return first
    return sorted([first, run(), run()], key=lambda outcome: outcome.seconds)[1]


def has_ifma() -> bool:
    """Whether the processor has the fastest vector multiplier that the exponentiations use."""
    return "avx512ifma" in Path("/proc/cpuinfo").read_text()


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = len(os.sched_getaffinity(0))
    kernel = os.environ.get("SECC_KERNEL")
    return (
        f"{model[1] if model else os.uname().machine}, {cores} core{'s' * (cores > 1)}, "
        f"{'with' if has_ifma() else 'without'} AVX-512 IFMA"
    ) + (f", and `SECC_KERNEL={kernel}`" if kernel else "")


def read_section(page: str, name: str) -> str:
    """The text between the marks `<!-- NAME -->` and `<!-- end -->`."""
    return page.partition(f"<!-- {name} -->\n")[2].partition("\n<!-- end -->")[0]


def read_table(page: str, section: str) -> dict[str, dict[str, str]]:
    """The cells of a section's first table, by the row's label and the column's heading."""
    first = re.findall(r"(?m)(?:^\|.*\|$\n?)+", read_section(page, section))[0]
    lines = [line[1:-1] for line in first.splitlines()]
    header, _, *rows = ([cell.strip() for cell in line.split("|")] for line in lines)
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def replace_section(page: Path, name: str, text: str) -> None:
    """Puts `text` where `read_section` finds it, without the padding of its tables."""
    text = re.sub(r"-{4,}", "---", re.sub(r" {2,}", " ", text))
    before, mark, rest = page.read_text().partition(f"<!-- {name} -->\n")
    page.write_text(f"{before}{mark}{text}\n{rest[rest.index('<!-- end -->') :]}")
