"""Running the built `secc`."""

import argparse
import hashlib
import json
import math
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.harness import ROOT
from tests.harness.inputs import Declaration
from tests.harness.process import Argument, Outcome, run

Stats = dict[str, Any]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="secc-") as folder:
        yield Path(folder)


@dataclass(frozen=True)
class Observed:
    """A run, with its `--stats` (empty if it wrote none) and a digest of its `--trace`."""

    outcome: Outcome
    stats: Stats
    trace: str | None


@dataclass(frozen=True)
class Secc:
    path: Path

    def __call__(self, *arguments: Argument, cwd: Path | None = None) -> Outcome:
        return run([self.path, *arguments], cwd)

    def observe(
        self, *arguments: Argument, cwd: Path | None = None, trace: bool = False
    ) -> Observed:
        with scratch_folder() as folder:
            stats_file, trace_file = folder / "stats.json", folder / "trace"
            tracing: list[Argument] = ["--trace", trace_file] if trace else []
            outcome = self(*arguments, "--stats", stats_file, *tracing, cwd=cwd)
            stats = json.loads(stats_file.read_text()) if stats_file.exists() else {}
            return Observed(outcome, stats, _digest(trace_file) if trace_file.exists() else None)

    def cost(self, *arguments: Argument) -> Stats:
        """What `secc cost` predicts."""
        cost = self.observe("cost", *arguments)
        cost.outcome.expect()
        return cost.stats

    def g_calls(self, *arguments: Argument) -> int:
        return int(self.cost(*arguments)["g_calls"])

    def widest_bound(self, *arguments: Argument) -> float:
        """The most bits that an operand of a request may have; infinite if one has no bound."""
        with scratch_folder() as folder:
            self("build", *arguments, "--emit", "llvm", "-o", folder / "lowered.ll").expect()
            text = (folder / "lowered.ll").read_text()
        lists = dict(re.findall(r"(?m)^(!\d+) = !\{(.*)\}", text))
        used = set(re.findall(r"@secc\.(?:select|product|split).*!secc\.bounds (!\d+)", text))
        codes = [int(code) for name in used for code in re.findall(r"i32 (-?\d+)", lists[name])]
        return math.inf if -1 in codes else max([0, *codes])

    def inputs_of(
        self, key: Path, *arguments: Argument, cwd: Path | None = None
    ) -> list[Declaration]:
        """The inputs that a program declares. `key` is the secret half of any pair."""
        with scratch_folder() as folder:
            build: list[Argument] = ["build", "--key", key.with_suffix(".pub"), "-O0"]
            self(*build, *arguments, "-o", folder / "image.sce", cwd=cwd).expect()
            described = json.loads(self("inspect", "--json", folder / "image.sce").expect().stdout)
        return list(described["inputs"])

    def keygen(self, folder: Path, bits: int) -> Path:
        """Makes a key pair and gives the secret half; the public half ends in `.pub`."""
        self("keygen", "--bits", bits, "-o", folder / f"key{bits}").expect()
        return folder / f"key{bits}.key"


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest()


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    """A parser with the options that every suite and the benchmark command take."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--secc",
        type=lambda path: Secc(Path(path).resolve()),
        default=os.environ.get("SECC", str(ROOT / "build/bin/secc")),
        help="the program to run (default: $SECC, or build/bin/secc)",
    )
    return parser
