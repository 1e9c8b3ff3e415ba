"""What the `secc` program reports, as Python values and exceptions."""

import re
from dataclasses import dataclass, field
from typing import Any

_REPORT = re.compile(
    r"(?m)^(?:secc: |(?P<file>\S.*?)(?::(?P<line>\d+))?(?::(?P<column>\d+))?: )"
    r"(?P<severity>error|warning|fault|note): (?P<message>.*?)(?: \[(?P<code>[a-z-]+)\])?$"
    r"(?:\n.*\n[ \t]*\^$)?"  # The source line and its caret.
)


@dataclass(frozen=True)
class Diagnostic:
    """An `error`, `warning`, `fault` or `note`. What it does not state is None."""

    severity: str
    message: str
    code: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None
    notes: list["Diagnostic"] = field(default_factory=list)

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return (place and f"{place}: ") + self.message + (f" [{self.code}]" if self.code else "")


def read_diagnostics(report: str) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    for match in _REPORT.finditer(report):
        parts: dict[str, Any] = match.groupdict()
        parts |= {name: int(parts[name]) for name in ("line", "column") if parts[name]}
        is_note = parts["severity"] == "note" and found
        (found[-1].notes if is_note else found).append(Diagnostic(**parts))
    return found


@dataclass(frozen=True)
class Result:
    """What a program printed, its `output` variables, and the run's `--stats`."""

    text: str
    outputs: dict[str, Any]
    stats: dict[str, Any]


class Error(Exception):
    """A command failed. The message is all that it reported, and `status` its exit status."""

    def __init__(self, report: str, status: int = 0, result: Result | None = None) -> None:
        super().__init__(report)
        self.status = status
        self.diagnostics = read_diagnostics(report)
        self.result = result


class CompileError(Error):
    """The program was refused."""


class InputError(Error):
    """Bad options, data, key or file."""


class Fault(Error):
    """The run failed. If `main` only returned other than 0, `result` holds its output."""


class SeccWarning(UserWarning):
    """A warning from a command that succeeded."""
