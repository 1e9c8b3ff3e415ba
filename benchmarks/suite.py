"""The benchmark programs on their own, and beside the reference tool."""

from functools import partial
from statistics import geometric_mean

from benchmarks.catalogue import TERMINATOR, Benchmark
from benchmarks.chart import draw_chart
from benchmarks.reference import PAPER_RETRIEVAL, Reference, measure
from benchmarks.report import (
    MissingPeerError,
    Setting,
    at_level,
    duration,
    memory,
    ratio,
    table,
    typical,
)
from tests.harness.process import Argument, Outcome, require, run
from tests.harness.secc import Observed, Secc

_PAPER_BITS = 1024


def _checked_run(secc: Secc, benchmark: Benchmark, bits: int, g_mode: str, level: str) -> Observed:
    observed = secc.observe("run", *benchmark.arguments(), level, "--bits", bits, "--g", g_mode)
    printed = observed.outcome.expect().stdout
    require(printed == benchmark.expected, f"{benchmark.title} printed:\n{printed}")
    return observed


def _default_level_cells(benchmark: Benchmark, observed: Observed) -> list[str | int]:
    stats, published = observed.stats, benchmark.published
    return [
        stats["g_calls"],
        "" if published is None else published,
        ratio(published / stats["g_calls"]) if published and stats["g_calls"] else "",
        stats["sign_tests"],
        stats["instructions"]["total"],
        duration(stats["seconds"]["compile"]),
        memory(observed.outcome),
    ]


def programs(setting: Setting) -> str:
    # Published counts are of G alone, so they stand beside -O2 only. An embedded G has no -O3.
    others = [level for level in setting.levels if level != "-O2" and setting.g_mode == "oracle"]
    header = ["Program", "G calls", "Published", "Fewer by", "Sign tests", "Instructions"]
    header += ["Compile", "Memory"]
    for level in ["-O2", *others]:
        header += at_level(level, "Round trips", "Whole run")
    rows, bars = [], []
    for benchmark in setting.programs:
        runs = [
            _checked_run(setting.secc, benchmark, setting.bits, setting.g_mode, level)
            for level in ["-O2", *others]
        ]
        row = [benchmark.title, *_default_level_cells(benchmark, runs[0])]
        for each in runs:
            row += [each.stats["round_trips"], duration(each.outcome.seconds)]
        rows.append(row)
        if benchmark.published and benchmark in TERMINATOR:
            bars.append((benchmark.title, benchmark.published, runs[0].stats["g_calls"]))
    setting.chart.write_text(draw_chart(bars))
    return f"With `--bits {setting.bits} --g {setting.g_mode}`:\n\n{table(header, rows)}"


def _reference(setting: Setting) -> Reference:
    if setting.reference is None:
        raise MissingPeerError("--reference, --reference-libraries and --terminator")
    return setting.reference


def _embedded_run(secc: Secc, benchmark: Benchmark) -> Outcome:
    return _checked_run(secc, benchmark, _PAPER_BITS, "embedded", "-O2").outcome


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
        trips = setting.secc.cost(*benchmark.arguments(), "--bits", _PAPER_BITS)["round_trips"]
        times_taken = [duration(theirs), origin, duration(ours), ratio(ratios[-1])]
        rows.append([benchmark.title, *times_taken, trips])
    header = ["Program", "Reference", "Its time is", "secc run", "Faster by"]
    return (
        f"{table([*header, 'Round trips with an oracle'], rows)}\n\n"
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
