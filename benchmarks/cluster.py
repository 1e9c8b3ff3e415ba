"""`secc-mpi exec` on one and two ranks, each held to one core together with its oracle."""

import os
import shlex
import shutil
from dataclasses import dataclass, replace
from statistics import median

from benchmarks.catalogue import PROGRAMS, Job, batch
from benchmarks.deployment import Deployment
from benchmarks.report import MissingPeerError, Setting, duration, ratio, table
from tests.harness.process import run
from tests.harness.secc import Stats, scratch_folder

_COMPARISONS = 20_000
_ROUNDS = 5
_PROJECTED_RANKS = (8, 64)
_LINK_BYTES_A_SECOND = 10e9 / 8
_TIMED = 'TIMEFORMAT="%U %S"; { time "$@" 2>&3; } 3>&2 2>"cpu.$0"'


@dataclass(frozen=True)
class _Run:
    seconds: float
    # Each rank's CPU time, with its oracle's. The unit is the oracle's, since all oracles do the
    # same work and cores differ in speed.
    work: list[float]
    stats: Stats

    @property
    def on_rank_0(self) -> float:
        """The part of the work that is not shared: what rank 0 does more than its equal, rank 1."""
        return (self.work[0] - self.work[1]) / sum(self.work)


def _jobs() -> list[Job]:
    pairs = {"a": batch("count", 200).inputs["a"], "b": batch("count", 100).inputs["b"]}
    return [
        Job("200 values with 100", PROGRAMS / "batch-pairs.sc", pairs),
        replace(batch("count", _COMPARISONS), title="20,000 separate pairs"),
    ]


def _run(host: Deployment, cores: list[int], expected: str) -> _Run:
    oracle = shlex.join(map(str, [host.secc.path, "oracle", "--key", host.key]))
    oracle = f"bash -c {shlex.quote(_TIMED)} oracle$SECC_RANK {oracle}"
    execute = [str(host.secc.path.with_name("secc-mpi")), "exec", "image.sce", "in.enc"]
    execute += ["--oracle", oracle, "-o", "out.enc", "--stats", "stats.json"]
    command = ["mpiexec"]
    for rank, core in enumerate(cores):
        command += ["-n", "1", "taskset", "-c", str(core), "bash", "-c", _TIMED, str(rank)]
        command += [*execute, ":"]
    seconds = run(command[:-1], host.folder, timeout=3600).expect().seconds
    host.decrypt(expected)

    def cpu_seconds(name: str) -> float:
        return sum(map(float, (host.folder / f"cpu.{name}").read_text().split()))

    work = [cpu_seconds(f"{rank}") / cpu_seconds(f"oracle{rank}") for rank in range(len(cores))]
    return _Run(seconds, work, host.stats())


def _projected(one: _Run, two: _Run, unshared: float, ranks: int) -> float:
    """Amdahl's law, with rank 0's link as part of what is not shared."""
    others = (ranks - 1) / ranks
    link: float = 2 * two.stats["bytes_between_ranks"] * others / _LINK_BYTES_A_SECOND
    return one.seconds / (one.seconds * (unshared + (1 - unshared) / ranks) + link)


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
            rounds = [[_run(host, cores[:n], expected) for n in (1, 2)] for _ in range(_ROUNDS)]
        one, two = (min(runs, key=lambda each: each.seconds) for runs in zip(*rounds, strict=True))
        times = [duration(one.seconds), duration(two.seconds), ratio(one.seconds / two.seconds)]
        traffic = [two.stats["bytes"], 2 * two.stats["bytes_between_ranks"]]
        unshared = median(runs[1].on_rank_0 for runs in rounds)
        share = f"{unshared:.1%}"
        measured.append([job.title, *times, share, *(each // _COMPARISONS for each in traffic)])
        projected.append(
            [job.title, *(ratio(_projected(one, two, unshared, n)) for n in _PROJECTED_RANKS)]
        )
    header = ["Comparisons", "One rank", "Two ranks", "Faster by", "Stays on rank 0"]
    header += ["Bytes a request, to the oracle", "Between ranks"]
    columns = [f"{ranks} machines" for ranks in _PROJECTED_RANKS]
    return "\n\n".join(
        [table(header, measured), table(["**Projected** gain over one rank", *columns], projected)]
    )
