"""`secc-mpi exec` on one and two ranks, each held to one core together with its oracle."""

import os
import shlex
import shutil
from dataclasses import dataclass
from statistics import median

from benchmarks.catalogue import LARGE, PROGRAMS, Job, pairs
from benchmarks.deployment import Deployment
from benchmarks.report import MissingPeerError, Setting, duration, ratio, table
from tests.harness.process import run
from tests.harness.secc import Stats, scratch_folder

_COMPARISONS = 20_000
_CELLS = ["--cells", "ciphertexts"]
_ROUNDS = 5
_PROJECTED_RANKS = (8, 64)
_LINK_BYTES_A_SECOND = 10e9 / 8


@dataclass(frozen=True)
class _Run:
    seconds: float
    stats: Stats


def _jobs() -> list[Job]:
    return [
        Job("200 values with 100", PROGRAMS / "batch-pairs.sc", pairs(200, 100)),
        Job("20,000 separate pairs", LARGE / "comparisons.sc", pairs(_COMPARISONS, _COMPARISONS)),
    ]


def _run(host: Deployment, cores: list[int], expected: str) -> _Run:
    oracle = shlex.join(map(str, [host.secc.path, "oracle", "--key", host.key]))
    execute = [str(host.secc.path.with_name("secc-mpi")), "exec", "image.sce", "in.enc"]
    execute += [*_CELLS, "--oracle", oracle, "-o", "out.enc", "--stats", "stats.json"]
    command = ["mpiexec"]
    for core in cores:
        command += ["-n", "1", "taskset", "-c", str(core), *execute, ":"]
    seconds = run(command[:-1], host.folder, timeout=3600).expect().seconds
    host.decrypt(expected)
    return _Run(seconds, host.stats())


def _projected(seconds: float, unshared: float, link_bytes: float, ranks: int) -> float:
    """Amdahl's law, with rank 0's link as part of what is not shared."""
    link = link_bytes * _COMPARISONS * (ranks - 1) / ranks / _LINK_BYTES_A_SECOND
    return seconds / (seconds * (unshared + (1 - unshared) / ranks) + link)


def cluster(setting: Setting) -> str:
    cores = sorted(os.sched_getaffinity(0))[:2]
    has_mpi = shutil.which("mpiexec") and setting.secc.path.with_name("secc-mpi").exists()
    if not has_mpi or len(cores) < 2:
        raise MissingPeerError("`secc-mpi`, `mpiexec` and two cores")
    measured, projected = [], []
    for job in _jobs():
        with scratch_folder() as folder:
            host = Deployment.within(folder, "host", setting.secc, setting.bits)
            expected = host.prepare(job.source, job.inputs)
            host.encrypt(job.inputs, *_CELLS)
            rounds = [[_run(host, cores[:n], expected) for n in (1, 2)] for _ in range(_ROUNDS)]
        one, two = ([each.seconds for each in runs] for runs in zip(*rounds, strict=True))
        gains = [alone / both for alone, both in zip(one, two, strict=True)]
        times = [duration(median(one)), duration(median(two)), ratio(median(gains))]
        times += [f"{min(gains):.2f} to {max(gains):.2f}", ratio(min(one) / min(two))]
        unshared = median(both.stats["unshared_seconds"] / alone.seconds for alone, both in rounds)
        stats = rounds[-1][1].stats
        link_bytes = stats["bytes_between_ranks"] // stats["handed_requests"]
        traffic = [stats["bytes"] // _COMPARISONS, link_bytes]
        measured.append([job.title, *times, f"{unshared:.1%}", *traffic])
        outlook = [_projected(median(one), unshared, link_bytes, n) for n in _PROJECTED_RANKS]
        projected.append([job.title, *map(ratio, outlook)])
    header = ["Comparisons", "One rank", "Two ranks", "Faster by", "Range", "Best against best"]
    header += ["Stays on rank 0", "Bytes a request, to the oracle", "Between ranks"]
    columns = [f"{ranks} machines" for ranks in _PROJECTED_RANKS]
    return "\n\n".join(
        [table(header, measured), table(["**Projected** gain over one rank", *columns], projected)]
    )
