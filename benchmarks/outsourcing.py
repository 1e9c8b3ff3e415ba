"""The host and the oracle as separate processes: round trips, delay, cores, and TFHE-rs."""

import json
import os
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks import catalogue
from benchmarks.report import MissingPeerError, Setting, duration, ratio, table, typical
from tests.harness.c_compiler import CProgram
from tests.harness.inputs import Inputs, IntegerType, write_inputs
from tests.harness.process import Argument, Outcome, require, run
from tests.harness.secc import Secc, Stats, scratch_folder

_BITS = 2048
_PAIRS = 1000
_DELAY_MS = 20
_BATCH = 32
_ROUNDS = 3


@dataclass(frozen=True)
class Deployment:
    """An image and its encrypted inputs, in a folder of their own."""

    secc: Secc
    key: Path
    folder: Path

    def build(self, source: Path, *flags: str) -> Outcome:
        image, public_key = self.folder / "image.sce", self.key.with_suffix(".pub")
        return self.secc("build", source, *flags, "--key", public_key, "-o", image).expect()

    def encrypt(self, inputs: Inputs) -> Outcome:
        write_inputs(self.folder / "in.json", inputs)
        return self._step("encrypt", "--input", "in.json", "-o", "in.enc")

    def execute(
        self,
        expected: str,
        files: Sequence[str] = ("in.enc",),
        launcher: Sequence[Argument] = (),
        relay: Sequence[Argument] = (),
    ) -> Outcome:
        """Times the host, with an oracle that it starts itself, and checks the decrypted result."""
        oracle = shlex.join(map(str, [*relay, self.secc.path, "oracle", "--key", self.key]))
        command = [*launcher, self.secc.path, "exec", "image.sce", *files, "--oracle", oracle]
        command += ["-o", "out.enc", "--stats", "stats.json"]
        outcome = typical(lambda: run(command, self.folder).expect())
        printed = self._step("decrypt", "out.enc", "--key", self.key).stdout
        require(printed == expected, f"`{outcome.command}` gave:\n{printed}")
        return outcome

    def stats(self) -> Stats:
        stats: Stats = json.loads((self.folder / "stats.json").read_text())
        return stats

    def prepare(self, source: Path, inputs: Inputs, *flags: str) -> str:
        """Builds and encrypts, and gives C's answer."""
        self.build(source, *flags)
        self.encrypt(inputs)
        return CProgram.read(source, flags).output(inputs)

    def _step(self, command: str, *arguments: Argument) -> Outcome:
        return self.secc(command, "image.sce", *arguments, cwd=self.folder).expect()


def _on_cores(count: int) -> list[Argument]:
    return ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:count]))]


def oracle(setting: Setting) -> str:
    relay: list[Argument] = [sys.executable, Path(__file__).with_name("relay.py"), _DELAY_MS]
    conditions: dict[str, tuple[int, list[Argument]]] = {
        "2 cores": (2, []),
        f"2 cores, {_DELAY_MS} ms of delay each way": (2, relay),
        "1 core": (1, []),
    }
    seconds: dict[str, list[float]] = {name: [] for name in conditions}
    counts = {}
    with scratch_folder() as folder:
        host = Deployment(setting.secc, setting.secc.keygen(folder, _BITS), folder)
        inputs = catalogue.table(_PAIRS)(Random(0))
        expected = host.prepare(catalogue.SUMMING_RETRIEVAL.source, inputs)
        for _ in range(_ROUNDS):
            for name, (cores, through) in conditions.items():
                outcome = host.execute(expected, launcher=_on_cores(cores), relay=through)
                seconds[name].append(outcome.seconds)
                counts[name] = [host.stats()["g_calls"], host.stats()["round_trips"]]
    best = {name: min(times) for name, times in seconds.items()}
    rows = [
        [name, *counts[name], duration(time), ratio(time / best["2 cores"])]
        for name, time in best.items()
    ]
    return table(["Host and oracle on", "G calls", "Round trips", "Time", "Relative"], rows)


def _batch(operation: str, count: int) -> Inputs:
    rng, word = Random(0), IntegerType(16, signed=False)
    lengths = {"a": count, "b": count}
    if operation == "retrieval":
        lengths = {"keys": 16, "values": 16, "queries": count}
    return {name: [word.draw(rng) for _ in range(length)] for name, length in lengths.items()}


def tfhe(setting: Setting) -> str:
    if setting.tfhe is None:
        raise MissingPeerError("--tfhe")
    theirs = json.loads(run([setting.tfhe]).expect().stdout)
    rows = []
    with scratch_folder() as folder:
        host = Deployment(setting.secc, setting.secc.keygen(folder, _BITS), folder)
        for operation in ("multiply", "compare", "retrieval"):
            row = [operation, duration(theirs[operation])]
            for count in (1, _BATCH):
                source = catalogue.PROGRAMS / f"batch-{operation}.sc"
                expected = host.prepare(source, _batch(operation, count))
                each = host.execute(expected).seconds / count
                row += [duration(each), ratio(theirs[operation] / each)]
            rows.append(row)
    header = ["Operation", "TFHE-rs", "secc, one alone", "Faster by"]
    return table([*header, f"secc, each of {_BATCH}", "Faster by"], rows)
