"""Running a command, with what it printed and what it used."""

import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Argument = str | int | Path


class CheckError(Exception):
    """A command did not do what it should. The message says what it did instead."""


def require(holds: bool, message: str) -> None:
    if not holds:
        raise CheckError(message)


@dataclass(frozen=True)
class Outcome:
    command: str
    status: int
    stdout: str
    stderr: str
    seconds: float
    cpu_seconds: float
    peak_megabytes: float

    def expect(self, status: int = 0) -> "Outcome":
        require(
            self.status == status,
            f"`{self.command}` ended with {self.status}, not {status}:\n{self.stderr[:2000]}",
        )
        return self


def run(arguments: Sequence[Argument], cwd: Path | None = None, timeout: float = 300) -> Outcome:
    """Runs a command to its end. After `timeout` seconds it is killed, with its children."""
    words = [str(argument) for argument in arguments]
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        start = time.perf_counter()
        child = subprocess.Popen(
            words, cwd=cwd, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, process_group=0
        )
        watchdog = threading.Timer(timeout, os.killpg, (child.pid, signal.SIGKILL))
        watchdog.start()
        try:
            _, status, usage = os.wait4(child.pid, 0)
        except KeyboardInterrupt:
            os.killpg(child.pid, signal.SIGKILL)
            raise
        finally:
            watchdog.cancel()
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        command = " ".join(words)
        require(seconds < timeout, f"`{command}` took more than {timeout:g} s")
        stdout.seek(0)
        stderr.seek(0)
        return Outcome(
            command,
            child.returncode,
            stdout.read().decode(errors="backslashreplace"),
            stderr.read().decode(errors="backslashreplace"),
            seconds,
            usage.ru_utime + usage.ru_stime,
            usage.ru_maxrss / 1024,
        )
