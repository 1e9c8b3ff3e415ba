"""The host and the oracle as separate processes: round trips, delay and cores."""

import os
import sys
from pathlib import Path
from random import Random

from benchmarks import catalogue
from benchmarks.deployment import Deployment
from benchmarks.report import Setting, at_level, duration, ratio, table
from tests.harness.process import Argument
from tests.harness.secc import scratch_folder

_DELAY_MS = 20
_ROUNDS = 3


def _on_cores(count: int) -> list[Argument]:
    return ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:count]))]


def _cells_at(setting: Setting, level: str) -> dict[str, list[str | int]]:
    relay: list[Argument] = [sys.executable, Path(__file__).with_name("relay.py"), _DELAY_MS]
    conditions: dict[str, tuple[int, list[Argument]]] = {
        "2 cores": (2, []),
        f"2 cores, {_DELAY_MS} ms of delay each way": (2, relay),
        "1 core": (1, []),
    }
    seconds: dict[str, list[float]] = {name: [] for name in conditions}
    counts = {}
    with scratch_folder() as folder:
        host = Deployment(setting.secc, setting.secc.keygen(folder, setting.bits), folder)
        inputs = catalogue.table(catalogue.README_PAIRS)(Random(0))
        expected = host.prepare(catalogue.README_RETRIEVAL, inputs, level)
        for _ in range(_ROUNDS):
            for name, (cores, through) in conditions.items():
                outcome = host.execute(expected, launcher=_on_cores(cores), relay=through)
                seconds[name].append(outcome.seconds)
                counts[name] = [host.stats()["g_calls"], host.stats()["round_trips"]]
    best = {name: min(times) for name, times in seconds.items()}
    return {
        name: [*counts[name], duration(time), ratio(time / best["2 cores"])]
        for name, time in best.items()
    }


def oracle(setting: Setting) -> str:
    header = ["Host and oracle on"]
    rows: dict[str, list[str | int]] = {}
    for level in setting.levels:
        header += at_level(level, "G calls", "Round trips", "Time", "Relative")
        for name, cells in _cells_at(setting, level).items():
            rows.setdefault(name, [name]).extend(cells)
    return table(header, list(rows.values()))
