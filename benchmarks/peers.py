"""Beside two-party computation. Each peer is a program that prints its own figures as JSON."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from benchmarks.catalogue import APPLICATIONS, Job, large_jobs
from benchmarks.deployment import Deployment
from benchmarks.report import Setting, duration, figure, has_ifma, table
from tests.harness.c_compiler import CProgram
from tests.harness.process import Argument, require, run
from tests.harness.secc import scratch_folder

_ROUNDS = 5
_STEADY_SECONDS = 2
_NARROW = "Without AVX-512"


@dataclass(frozen=True)
class _Run:
    cpu_seconds: float
    bytes: int | None


def _ours(host: Deployment, expected: str, launcher: list[Argument]) -> _Run:
    steps = host.execute_once(launcher=launcher), host.decrypt(expected, launcher)
    return _Run(sum(step.cpu_seconds for step in steps), host.stats()["bytes"])


def _theirs(peer: Path, job: Job, inputs: Path, expected: str) -> _Run | None:
    figures = json.loads(run([peer, job.source.stem, inputs]).expect().stdout)
    if figures is None:
        return None
    require(figures["output"] == expected, f"{peer} has a wrong answer for {job.title}")
    return _Run(figures["cpu_seconds"], figures.get("bytes"))


def _best_of(tools: dict[str, Callable[[], _Run | None]]) -> dict[str, _Run]:
    """The tools take turns, so that a busy machine slows them alike. A long run is not repeated."""
    best = {name: first for name, tool in tools.items() if (first := tool())}
    for _ in range(_ROUNDS - 1):
        for name, known in best.items():
            again = tools[name]() if known.cpu_seconds < _STEADY_SECONDS else None
            best[name] = min(known, again or known, key=lambda each: each.cpu_seconds)
    return best


def _measure(setting: Setting, job: Job) -> tuple[dict[str, str | int], dict[str, float]]:
    """The cells of a row, and each of our times as a share of the better peer's."""
    expected = CProgram.read(job.source).output(job.inputs)
    with scratch_folder() as folder:
        host = Deployment(setting.secc, setting.secc.keygen(folder, setting.bits), folder)
        host.build(job.source, "-O3")
        encrypt = min(host.encrypt(job.inputs).cpu_seconds for _ in range(_ROUNDS))
        ours = {"secc": partial(_ours, host, expected, [])}
        if has_ifma():
            ours[_NARROW] = partial(_ours, host, expected, ["env", "SECC_KERNEL=avx2"])
        theirs = {
            name: partial(_theirs, peer, job, folder / "in.json", expected)
            for name, peer in setting.peers.items()
        }
        best = _best_of({**ours, **theirs})
        cells: dict[str, str | int] = {"Program": job.title, "`encrypt`": duration(encrypt)}
        cells["Round trips"] = host.stats()["round_trips"]
    for name, each in best.items():
        cells[name] = duration(each.cpu_seconds)
        if each.bytes and name != _NARROW:
            cells[f"{name}'s MB"] = figure(each.bytes / 1e6)
    rivals = [best[name].cpu_seconds for name in theirs if name in best]
    shares = {name: best[name].cpu_seconds / min(rivals) for name in ours if rivals}
    if shares:
        cells["Share of the better peer's time"] = " / ".join(f"{s:.2f}" for s in shares.values())
    return cells, shares


def peers(setting: Setting) -> str:
    large, ciphers = (
        [_measure(setting, job) for job in jobs if setting.includes(job.source.stem)]
        for jobs in (large_jobs(), [each.job() for each in APPLICATIONS[:2]])
    )
    rows = [cells for cells, _ in large + ciphers]
    header = list(dict.fromkeys(name for cells in rows for name in cells))
    text = table(header, [[cells.get(name, "") for name in header] for cells in rows])
    if not large or not all(shares for _, shares in large):
        return text
    means = {name: geometric_mean(shares[name] for _, shares in large) for name in large[0][1]}
    text += f"\n\nThe geometric mean of the first {len(large)} shares is **{means['secc']:.2f}**"
    return text + (f", and **{means[_NARROW]:.2f}** without AVX-512." if has_ifma() else ".")
