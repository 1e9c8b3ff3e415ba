"""Several tools take turns at one job, so that a busy machine slows them alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.catalogue import Job
from benchmarks.deployment import Deployment
from benchmarks.report import Setting
from tests.harness.c_compiler import CProgram
from tests.harness.process import Outcome
from tests.harness.secc import Secc, scratch_folder

RELEASE = "release"

_ROUNDS = 3
_STEADY_SECONDS = 10


@dataclass(frozen=True)
class Tool:
    name: str
    secc: Secc
    level: str
    with_oracle: bool = True


@dataclass(frozen=True)
class Result:
    build: Outcome
    encrypt: Outcome
    execute: Outcome
    decrypt: Outcome
    round_trips: int
    result_bytes: int

    # Where there is no oracle, `decrypt` finishes the products, so the two count together.
    @property
    def seconds(self) -> float:
        return self.execute.seconds + self.decrypt.seconds

    @property
    def cpu_seconds(self) -> float:
        return self.execute.cpu_seconds + self.decrypt.cpu_seconds

    @property
    def whole_seconds(self) -> float:
        return self.build.seconds + self.encrypt.seconds + self.seconds


def our_levels(setting: Setting) -> list[Tool]:
    return [Tool(level, setting.secc, level) for level in setting.levels]


def with_release(setting: Setting) -> list[Tool]:
    """The earlier release, if one is given, and then each of our levels."""
    earlier = [Tool(RELEASE, setting.release, "-O2")] if setting.release else []
    return earlier + our_levels(setting)


def contest(job: Job, tools: Sequence[Tool], bits: int) -> dict[str, Result]:
    """Each tool's median round, by its name. One round is enough if it is long."""
    expected = CProgram.read(job.source, job.flags).output(job.inputs)
    rounds: dict[Tool, list[Result]] = {tool: [] for tool in tools}
    with scratch_folder() as folder:
        hosts = {tool: Deployment.within(folder, tool.name, tool.secc, bits) for tool in tools}
        prepared = {
            tool: (host.build(job.source, *job.flags, tool.level), host.encrypt(job.inputs))
            for tool, host in hosts.items()
        }
        for _ in range(_ROUNDS):
            for tool, host in hosts.items():
                if rounds[tool] and rounds[tool][0].seconds > _STEADY_SECONDS:
                    continue
                steps = host.execute_once(with_oracle=tool.with_oracle), host.decrypt(expected)
                counts = host.stats()["round_trips"], host.result_bytes()
                rounds[tool].append(Result(*prepared[tool], *steps, *counts))
    return {
        tool.name: sorted(results, key=lambda each: each.seconds)[len(results) // 2]
        for tool, results in rounds.items()
    }
