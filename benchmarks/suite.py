"""The benchmark programs on their own, and beside the reference tool."""

import csv
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from benchmarks.catalogue import TERMINATOR, Benchmark
from benchmarks.reference import PAPER_RETRIEVAL, Reference, measure
from benchmarks.report import (
    MissingPeerError,
    Setting,
    at_level,
    duration,
    ratio,
    table,
    typical,
)
from tests.harness.process import Argument, Outcome, require, run
from tests.harness.secc import Secc, scratch_folder

_PAPER_BITS = 1024
_CHART_BITS = (256, 512, 1024, 2048)


def _bench(setting: Setting, arguments: Sequence[Argument], name: Path) -> list[dict[str, str]]:
    setting.secc("bench", *arguments, "--g", setting.g_mode, "-o", name).expect()
    return list(csv.DictReader(name.with_suffix(".csv").read_text().splitlines()))


def _measure(setting: Setting, benchmark: Benchmark, level: str) -> dict[str, str]:
    with scratch_folder() as folder:
        arguments = [*benchmark.arguments(), level, "--bits", setting.bits]
        return _bench(setting, arguments, folder / "study")[0]


def _draw_chart(setting: Setting) -> None:
    sources = [each.source for each in setting.programs if each in TERMINATOR]
    sizes = ",".join(str(bits) for bits in {*_CHART_BITS, setting.bits} if bits <= setting.bits)
    if sources:
        with scratch_folder() as folder:
            _bench(setting, [*sources, "--bits", sizes], folder / "study")
            setting.chart.write_text((folder / "study.svg").read_text())


def _whole_run(measured: dict[str, str]) -> str:
    return duration(sum(float(cell) for name, cell in measured.items() if "seconds" in name))


def _default_level_cells(benchmark: Benchmark, measured: dict[str, str]) -> list[str | int]:
    calls, published = int(measured["g_calls"]), benchmark.published
    return [
        calls,
        "" if published is None else published,
        ratio(published / calls) if published and calls else "",
        int(measured["sign_tests"]),
        int(measured["total_instructions"]),
        duration(float(measured["compile_seconds"])),
    ]


def programs(setting: Setting) -> str:
    # Published counts are of G alone, so they stand beside -O2 only. An embedded G has no -O3.
    others = [level for level in setting.levels if level != "-O2" and setting.g_mode == "oracle"]
    header = ["Program", "G calls", "Published", "Fewer by", "Sign tests", "Instructions"]
    header += ["Compile"]
    for level in ["-O2", *others]:
        header += at_level(level, "Round trips", "Whole run")
    rows = []
    for benchmark in setting.programs:
        runs = [_measure(setting, benchmark, level) for level in ["-O2", *others]]
        row = [benchmark.title, *_default_level_cells(benchmark, runs[0])]
        for each in runs:
            row += [int(each["round_trips"]), _whole_run(each)]
        rows.append(row)
    _draw_chart(setting)
    return f"With `--bits {setting.bits} --g {setting.g_mode}`:\n\n{table(header, rows)}"


def _reference(setting: Setting) -> Reference:
    if setting.reference is None:
        raise MissingPeerError("--reference, --reference-libraries and --terminator")
    return setting.reference


def _embedded_run(secc: Secc, benchmark: Benchmark) -> Outcome:
    outcome = secc("run", *benchmark.arguments(), "--bits", _PAPER_BITS, "--g", "embedded").expect()
    require(outcome.stdout == benchmark.expected, f"{benchmark.title} printed:\n{outcome.stdout}")
    return outcome


def reference(setting: Setting) -> str:
    store = setting.reference_times
    times = measure(_reference(setting), _PAPER_BITS, setting.reference_limit, store)
    rows, ratios = [], []
    for benchmark in TERMINATOR:
        ours = typical(partial(_embedded_run, setting.secc, benchmark)).seconds
        theirs = times.measured.get(benchmark.program)
        origin = "measured earlier" if benchmark.program in times.reused else "measured"
        if theirs is None:
            theirs, origin = times.projected(benchmark.published or 0), "projected"
        ratios.append(theirs / ours)
        rows.append([benchmark.title, duration(theirs), origin, duration(ours), ratio(ratios[-1])])
    header = ["Program", "Reference", "Its time is", "secc run", "Faster by"]
    return (
        f"{table(header, rows)}\n\n"
        f"The geometric mean is **{ratio(geometric_mean(ratios))}**. The reference took "
        f"{duration(times.start_up)} to start and {duration(times.per_g)} for each G."
    )


def ceal(setting: Setting) -> str:
    peer, ours = _reference(setting), setting.secc.path.with_name("ceal")
    commands: dict[str, list[Argument]] = {
        "The reference": [peer.ceal, *peer.library_flags()],
        "`ceal`, with the reference's libraries": [ours, *peer.library_flags()],
        "`ceal`, with its own": [ours],
    }
    seconds = [
        typical(partial(peer.run, PAPER_RETRIEVAL, _PAPER_BITS, command)).seconds
        for command in commands.values()
    ]
    rows = [
        [name, duration(time), ratio(seconds[0] / time)]
        for name, time in zip(commands, seconds, strict=True)
    ]
    return table(["Tool", "Whole run", "Faster by"], rows)


def machine(setting: Setting) -> str:
    return run([setting.secc.path.with_name("machine_benchmark")]).expect().stdout.strip()
