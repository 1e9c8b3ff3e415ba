"""Both levels beside an earlier release: the benchmark programs, and large batches."""

from collections.abc import Callable, Sequence
from statistics import geometric_mean

from benchmarks.catalogue import BATCHES, COUNTED_COMPARISONS, KERNELS
from benchmarks.contest import RELEASE, Result, contest, with_release
from benchmarks.report import MissingPeerError, Setting, duration, has_ifma, ratio, size, table

Results = dict[str, dict[str, Result]]  # by job, then by tool


def _times(results: Results, levels: Sequence[str], time: Callable[[Result], float]) -> str:
    header = ["Program", "Release"]
    for level in levels:
        header += [f"`{level}`", f"Faster by, at `{level}`"]
    rows = []
    for title, tools in results.items():
        row = [title, duration(time(tools[RELEASE]))]
        for level in levels:
            row += [duration(time(tools[level])), ratio(time(tools[RELEASE]) / time(tools[level]))]
        rows.append([*row, " / ".join(f"{each.round_trips:,}" for each in tools.values())])
    return table([*header, "Round trips"], rows)


def _slowdowns(results: Results, level: str) -> str:
    times: dict[str, Callable[[Result], float]] = {
        "`exec`": lambda each: each.execute.seconds,
        "`exec` and `decrypt`": lambda each: each.seconds,
        "all four steps": lambda each: each.whole_seconds,
    }
    slow = [
        f"{title} ({steps})"
        for title, tools in results.items()
        for steps, time in times.items()
        if time(tools[level]) > 2 * time(tools[RELEASE]) + 0.1
    ]
    return f"Over twice the release's time plus 0.1 s, at `{level}`: {', '.join(slow) or 'none'}."


def _mean(results: Results, level: str) -> str:
    chosen = [results[each.title] for each in KERNELS]
    mean = geometric_mean(tools[RELEASE].seconds / tools[level].seconds for tools in chosen)
    titles = ", ".join(each.title for each in KERNELS)
    return f"The geometric mean at `{level}` is **{ratio(mean)}** for {titles}."


def release(setting: Setting) -> str:
    if setting.release is None:
        raise MissingPeerError("--release")
    tools, levels = with_release(setting), setting.levels
    results = {each.title: contest(each.job(), tools, setting.bits) for each in setting.programs}
    notes = [_slowdowns(results, level) for level in levels]
    if all(each.title in results for each in KERNELS):
        notes += [_mean(results, level) for level in levels]
    parts = [f"Wall-clock time, with `--bits {setting.bits}`:"]
    parts += [_times(results, levels, lambda each: each.seconds), "\n".join(notes)]
    parts += ["CPU time of all parties:", _times(results, levels, lambda each: each.cpu_seconds)]
    return "\n\n".join(parts)


def _batch_row(title: str, ours: Result, earlier: Result | None) -> list[str | int]:
    times = [ours.encrypt.seconds, ours.execute.seconds, ours.decrypt.seconds, ours.whole_seconds]
    row: list[str | int] = [title, ours.round_trips, *map(duration, [*times, ours.cpu_seconds])]
    row.append(size(ours.result_bytes))
    if earlier is None or earlier is ours:
        return [*row, "", "", ""]
    row.append(ratio(earlier.execute.seconds / ours.execute.seconds))
    row += [ratio(earlier.seconds / ours.seconds), ratio(earlier.cpu_seconds / ours.cpu_seconds)]
    return row


def _encryption(tools: dict[str, Result], level: str) -> str:
    earlier, ours = tools[RELEASE].encrypt, tools[level].encrypt
    return (
        f"Encrypting the 8,000 values of the comparisons is "
        f"**{ratio(earlier.seconds / ours.seconds)}** as fast as in the release, and "
        f"{ratio(earlier.cpu_seconds / ours.cpu_seconds)} by CPU time."
    )


def batches(setting: Setting) -> str:
    rows, notes = [], []
    for job in BATCHES:
        tools = [each for each in with_release(setting) if job.only_level in (None, each.level)]
        if not tools or not setting.includes(job.source.stem):
            continue
        results = contest(job, tools, setting.bits)
        for name, result in results.items():
            tool = name if name == RELEASE else f"`{name}`"
            rows.append(_batch_row(f"{job.title}, {tool}", result, results.get(RELEASE)))
        if job is COUNTED_COMPARISONS and RELEASE in results:
            notes.append(_encryption(results, setting.levels[0]))
    header = ["Job", "Round trips", "`encrypt`", "`exec`", "`decrypt`", "Whole", "CPU", "Result"]
    header += ["`exec` faster by", "With `decrypt`", "By CPU"]
    return "\n\n".join([f"With `--bits {setting.bits}`:", table(header, rows), *notes])


def with_avx512(setting: Setting) -> str:
    if not has_ifma():
        raise MissingPeerError("a processor with AVX-512 IFMA")
    return batches(setting)
