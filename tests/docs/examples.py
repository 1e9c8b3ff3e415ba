"""The programs that the manual shows.

A fenced `c` block with a `main` is a test program, with the markers of tests/programs. A `json`
block right after it is its input. A `text` block after that is its output or, for a program that is
refused or faults, lines of what `secc` says.
"""

import re
from dataclasses import dataclass

from tests.harness.process import require
from tests.harness.secc import scratch_folder
from tests.programs.checker import ProgramChecker
from tests.programs.expectations import read_expectations

_BODY = r"(?:(?!```).*\n)*"
_EXAMPLE = re.compile(
    rf"(?m)^```c\n(?P<source>{_BODY})```\n"
    rf"(?:\s*```json\n(?P<inputs>{_BODY})```\n)?"
    rf"(?:\s*```text\n(?P<text>{_BODY})```$)?"
)


@dataclass(frozen=True)
class Example:
    line: int
    source: str
    inputs: str | None
    text: str | None

    def check(self, secc, key):
        named = re.search(r"([\w-]+\.sc):\d", self.text or "")
        with scratch_folder() as folder:
            source = folder / (named[1] if named else "example.sc")
            source.write_text(self.source)
            if self.inputs is not None:
                source.with_suffix(".json").write_text(self.inputs)
            expected = read_expectations(source)
            if self.text is not None and (expected.diagnostics or expected.fault_line):
                self._check_messages(secc, source, expected)
            elif self.text is not None:
                source.with_suffix(".expected").write_text(self.text)
            if expected.refused or self.inputs is not None or not _has_inputs(self.source):
                ProgramChecker(secc, key, source).check()
            else:
                ProgramChecker(secc, key, source).check_diagnostics()

    def _check_messages(self, secc, source, expected):
        data = ["--input", expected.inputs] if expected.inputs else []
        outcome = secc("run", "--plain", source.name, *expected.flags, *data, cwd=source.parent)
        said = outcome.stderr + outcome.stdout
        remaining = iter(said.splitlines())
        for line in re.sub(r"[\w./-]*/(?=[\w-]+\.sc:)", "", self.text).splitlines():
            require(line == "..." or line in remaining, f"no line `{line}` in:\n{said}")


def _has_inputs(source):
    return re.search(r"(?m)^\s*input\b", source) is not None


def examples_in(text):
    return [
        Example(text.count("\n", 0, found.start()) + 1, **found.groupdict())
        for found in _EXAMPLE.finditer(text)
        if re.search(r"\bmain\s*\(", found["source"])
    ]
