"""What a test program says about itself, in its comments and in the files beside it."""

import difflib
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from tests.harness.process import require

# What follows each marker's name. The first kind ends a line, and the second has a line to itself.
_LINE_MARKERS = {
    "error": r": [a-z0-9-]+",
    "warning": r": [a-z0-9-]+",
    "fault": "",
    "sends": ": .+",
    "steers": r": \w+",
}
_SETTINGS = {
    "flags": ": .+",
    "status": r": \d+",
    "g-calls": r": \d+",
    "g-budget": r": \d+",
    "sign-tests": r": \d+",
    "bounds": r": (\d+|none)",
    "-O3": r": \w+ (= \w+|<= \d+)",
    "needs": ": .+",
    "ring": r": \d+",
    "counts": r": \w+",
}
_MARKERS = _LINE_MARKERS | _SETTINGS
_REPEATABLE = {"error", "warning", "sends", "flags", "-O3", "needs", "counts"}
# tests/steering checks these, in its one folder.
_STEERING_MARKERS = {"steers", "ring", "counts"}
# The checks that a program with the first marker never gets.
_EXCLUDES = {
    "error": {"fault", "sends", *_SETTINGS} - {"flags"},
    "-O3": {"g-calls", "g-budget", "sign-tests", "bounds", "sends"},
    "fault": {"status", "g-calls", "g-budget"},
    "status": {"g-calls", "g-budget"},
}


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


def _looks_like_marker(comment):
    """A lower-case word and a colon; or a few words, not a sentence, that start like a marker."""
    if re.match(r"[a-z0-9_-]+ ?:( |$)", comment):
        return True
    label, colon, _ = comment.lower().partition(":")
    words = label.split()
    if not colon and (len(words) > 4 or comment.endswith(".")):
        return False
    starts = [label] if colon else [" ".join(words[:count]) for count in (1, 2)]
    names = [name.lower() for name in _MARKERS]
    return any(difflib.get_close_matches(start, names, cutoff=0.8) for start in starts)


def _check_markers(text, folder):
    """Refuses a marker that would have no effect, since its test could then not fail."""
    seen = set()
    for number, line in enumerate(text.split("\n"), start=1):
        code, *comments = line.rstrip().split("//")
        for comment in comments:
            name = next(
                (n for n, rest in _MARKERS.items() if re.fullmatch(f" {n}{rest} *", comment)), None
            )
            place = f"line {number}: `//{comment}`"
            if name is None:
                require(not _looks_like_marker(comment.strip()), f"{place} is no marker")
                continue
            is_alone = not code.strip() and len(comments) == 1
            require(name in _LINE_MARKERS or is_alone, f"{place} needs a line of its own")
            require(name != "fault" or comment is comments[-1], f"{place} must end its line")
            require(name in _REPEATABLE or name not in seen, f"{place} repeats a marker")
            require(
                name not in _STEERING_MARKERS or folder == "steering",
                f"{place} is checked only in the folder `steering`",
            )
            seen.add(name)
    for name in sorted(seen):
        unchecked = sorted(_EXCLUDES.get(name, set()) & seen)
        require(not unchecked, f"beside `{name}`, nothing checks `{'`, `'.join(unchecked)}`")


def read_expectations(source):
    text = source.read_text(errors="replace")
    _check_markers(text, source.parent.name)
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
