"""What a test program says about itself, in its comments and in the files beside it."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Expectations:
    diagnostics: list[tuple[int, str, str]]  # line, severity, code
    fault_line: int | None
    flags: list[str]
    status: int
    g_calls: int | None
    g_budget: int | None
    sign_tests: int | None
    widest_bound: float | None
    at_level_3: list[tuple[str, str, str]]  # a name in `--stats`, `=` or `<=`, and a value
    needed_passes: list[str]
    sent: list[str]
    inputs: Path | None
    output: str | None

    @property
    def refused(self):
        return any(severity == "error" for _, severity, _ in self.diagnostics)


def read_expectations(source):
    text = source.read_text(errors="replace")
    diagnostics, fault_line = [], None
    for number, line in enumerate(text.split("\n"), start=1):
        for severity, code in re.findall(r"// (error|warning): ([a-z0-9-]+)(?=\s*(?://|$))", line):
            diagnostics.append((number, severity, code))
        if re.search(r"// fault\s*$", line):
            fault_line = number

    def settings(name):
        return re.findall(rf"(?m)^\s*// {name}: (.*)", text)

    def number_of(name):
        return next((int(value) for value in settings(name)), None)

    inputs, output = source.with_suffix(".json"), source.with_suffix(".expected")
    return Expectations(
        diagnostics=sorted(diagnostics),
        fault_line=fault_line,
        flags=shlex.split(" ".join(settings("flags"))),
        status=3 if fault_line else number_of("status") or 0,
        g_calls=number_of("g-calls"),
        g_budget=number_of("g-budget"),
        sign_tests=number_of("sign-tests"),
        widest_bound=next((float(v.replace("none", "inf")) for v in settings("bounds")), None),
        at_level_3=[tuple(setting.split()) for setting in settings("-O3")],
        needed_passes=" ".join(settings("needs")).split(),
        sent=" ".join(re.findall(r"// sends: (.*)", text)).split(),
        inputs=inputs if inputs.exists() else None,
        output=output.read_bytes().decode(errors="backslashreplace") if output.exists() else None,
    )
