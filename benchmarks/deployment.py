"""A program as its users run it: built, encrypted, executed and decrypted by separate processes."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.report import typical
from tests.harness.c_compiler import CProgram
from tests.harness.inputs import Inputs, write_inputs
from tests.harness.process import Argument, Outcome, require, run
from tests.harness.secc import Secc, Stats


@dataclass(frozen=True)
class Deployment:
    """An image and its encrypted inputs, in a folder of their own."""

    secc: Secc
    key: Path
    folder: Path

    @staticmethod
    def within(parent: Path, name: str, secc: Secc, bits: int) -> "Deployment":
        """With a new folder and a new key."""
        folder = parent / name
        folder.mkdir()
        return Deployment(secc, secc.keygen(folder, bits), folder)

    def build(self, source: Path, *flags: str) -> Outcome:
        image, public_key = self.folder / "image.sce", self.key.with_suffix(".pub")
        return self.secc("build", source, *flags, "--key", public_key, "-o", image).expect()

    def encrypt(self, inputs: Inputs, *options: str) -> Outcome:
        write_inputs(self.folder / "in.json", inputs)
        return self._step("encrypt", ["--input", "in.json", *options, "-o", "in.enc"])

    def execute_once(
        self,
        files: Sequence[str] = ("in.enc",),
        launcher: Sequence[Argument] = (),
        relay: Sequence[Argument] = (),
    ) -> Outcome:
        """The host starts the oracle and waits for its end, so the CPU time is that of both."""
        command = [*launcher, self.secc.path, "exec", "image.sce", *files]
        oracle = [*relay, self.secc.path, "oracle", "--key", self.key]
        command += ["--oracle", shlex.join(map(str, oracle))]
        command += ["-o", "out.enc", "--stats", "stats.json"]
        return run(command, self.folder, timeout=3600).expect()

    def decrypt(self, expected: str, launcher: Sequence[Argument] = ()) -> Outcome:
        outcome = self._step("decrypt", ["out.enc", "--key", self.key], launcher)
        require(outcome.stdout == expected, f"`{outcome.command}` gave:\n{outcome.stdout[:2000]}")
        return outcome

    def execute(
        self,
        expected: str,
        files: Sequence[str] = ("in.enc",),
        launcher: Sequence[Argument] = (),
        relay: Sequence[Argument] = (),
    ) -> Outcome:
        """A typical execution, whose result is checked."""
        outcome = typical(lambda: self.execute_once(files, launcher, relay))
        self.decrypt(expected)
        return outcome

    def stats(self) -> Stats:
        stats: Stats = json.loads((self.folder / "stats.json").read_text())
        return stats

    def prepare(self, source: Path, inputs: Inputs, *flags: str) -> str:
        """Builds and encrypts, and gives C's answer."""
        self.build(source, *flags)
        self.encrypt(inputs)
        return CProgram.read(source, flags).output(inputs)

    def _step(
        self, command: str, arguments: Sequence[Argument], launcher: Sequence[Argument] = ()
    ) -> Outcome:
        words = [*launcher, self.secc.path, command, "image.sce", *arguments]
        return run(words, self.folder).expect()
