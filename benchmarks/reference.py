"""Timing the reference `ceal` on the hand-written programs of the TERMinator suite."""

import json
import random
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tests.harness.process import Argument, Outcome, require, run

_DAY = 24 * 3600


@dataclass(frozen=True)
class HandWritten:
    """A program of the suite. A checkout has small inputs; these are those of the paper."""

    path: str
    g_calls: int
    data: dict[str, Sequence[int]]
    last_output: int | None = None
    constants: dict[str, int] = field(default_factory=dict)
    beta: int = 16


def _retrieval(pairs: int) -> HandWritten:
    table = [cell for key in range(1, pairs + 1) for cell in (key, key + 100)]
    data: dict[str, Sequence[int]] = {"db.sec": table, "input.sec": [1]}
    return HandWritten("Microbenchmarks/PIR/pir_s.sca", 291 * pairs, data, 101)


PAPER_RETRIEVAL = HandWritten(
    "Microbenchmarks/PIR/pir_s.sca",
    498,
    {"db.sec": [1, 6, 2, 7, 3, 8, 4, 9, 5, 0, 6, 1], "input.sec": [3]},
    last_output=8,
    beta=8,
)

# The programs that end within minutes at 1024 bits, cheapest first; the next takes an hour.
_PROGRAMS = {
    "permutations": HandWritten(
        "Kernels/permutations/permutations_s.sca", 0, {"db.sec": [1, 2, 3, 4]}
    ),
    "one-pair": _retrieval(1),
    "retrieval": _retrieval(16),
    "factorial": HandWritten(
        "Microbenchmarks/factorial/factorial_s.sca", 9280, {"input.sec": [5]}, 120, {"maxnum": 16}
    ),
    "fibonacci": HandWritten(
        "Microbenchmarks/fibonacci/fibonacci_s.sca", 9312, {"input.sec": [12]}, 144, {"maxnum": 32}
    ),
}


def _prime(bits: int, rng: random.Random) -> int:
    while True:
        candidate = rng.getrandbits(bits) | 3 << (bits - 2) | 1
        if all(pow(base, candidate - 1, candidate) == 1 for base in (2, 3, 5, 7)):
            return candidate


@dataclass(frozen=True)
class Reference:
    ceal: Path
    libraries: Path
    terminator: Path

    def library_flags(self) -> list[Argument]:
        return ["-I", self.terminator / "lib", "-I", self.libraries]

    def run(self, program: HandWritten, bits: int, command: Sequence[Argument]) -> Outcome:
        """Runs `command`, which is some `ceal`, on the program with a key of `bits` bits."""
        rng = random.Random(bits)
        text = (self.terminator / program.path).read_text()
        primes = f"{_prime(bits // 2, rng)}.{_prime(bits // 2, rng)}"
        text = re.sub(r"(?m)^\.pragma PQ=\S+", f".pragma PQ={primes}", text)
        text = re.sub(r"beta=\d+", f"beta={program.beta}", text, count=1)
        for name, value in program.constants.items():
            text = re.sub(rf"\b{name}:\d+", f"{name}:{value}", text)
        for file, values in program.data.items():
            cells = " ".join(f"~{value}" for value in values)
            text = text.replace(f'.include datax "{file}"', f". {cells}")
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "program.sca").write_text(text)
            outcome = run([*command, "program.sca"], Path(folder), timeout=_DAY).expect()
        printed = outcome.stdout.split()
        require(
            bool(printed) and program.last_output in (None, _leading_number(printed[-1])),
            f"{program.path} printed ...{outcome.stdout[-200:]}",
        )
        return outcome

    def cpu_seconds(self, program: HandWritten, bits: int) -> float:
        return self.run(program, bits, [self.ceal, *self.library_flags()]).cpu_seconds


def _leading_number(word: str) -> int | None:
    digits = re.match(r"\d+", word)
    return int(digits[0]) if digits else None


@dataclass(frozen=True)
class ReferenceTimes:
    """CPU seconds by program. The reference has one thread, so this is its time when left alone."""

    measured: dict[str, float]
    reused: frozenset[str]  # those that an earlier run measured

    @property
    def start_up(self) -> float:
        return self.measured["permutations"]

    @property
    def per_g(self) -> float:
        runs = {name: time for name, time in self.measured.items() if _PROGRAMS[name].g_calls}
        in_g = sum(time - self.start_up for time in runs.values())
        return in_g / sum(_PROGRAMS[name].g_calls for name in runs)

    def projected(self, g_calls: int) -> float:
        return self.start_up + g_calls * self.per_g


def measure(reference: Reference, bits: int, limit: float, store: Path | None) -> ReferenceTimes:
    """Times each program that should end within `limit` seconds and is not yet in `store`.

    The two cheapest always run: they give the start-up time and the time per G.
    """
    kept: dict[str, dict[str, float]] = {}
    if store and store.exists():
        kept = json.loads(store.read_text())
    earlier = kept.setdefault(str(bits), {})
    times = ReferenceTimes(earlier, frozenset(earlier))
    for name, program in _PROGRAMS.items():
        if name in times.measured:
            continue
        if len(times.measured) >= 2 and times.projected(program.g_calls) > limit:
            break
        times.measured[name] = reference.cpu_seconds(program, bits)
        if store:
            store.write_text(json.dumps(kept, indent=1))
    return times
