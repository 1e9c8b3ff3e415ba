"""Shrinks a failing case, by dropping statements and simplifying expressions while it fails."""

import re
from dataclasses import replace

from tests.harness.process import CheckError
from tests.random.judge import judge

# Without these lines a loop would not end, or one row would see what another left behind.
_ESSENTIAL = re.compile(r"\s*(\w+:;|i\d+\+\+;|r\d+ (>>=|/=|&=)|return )|    Global\S+.* = ")


def _closing(tokens, start, change):
    """The index of the token that closes what `tokens[start]` opens."""
    depth = 0
    for index in range(start, len(tokens)):
        depth += change(tokens[index])
        if depth == 0:
            return index
    return start


def _without_statement(lines, at):
    """The lines without the statement that starts at `at`, then with only its body."""
    if lines[at].lstrip().startswith("}") or _ESSENTIAL.match(lines[at]):
        return
    end = _closing(lines, at, lambda line: line.endswith("{") - line.lstrip().startswith("}"))
    yield lines[:at] + lines[end + 1 :]
    if end > at and lines[at].startswith(" "):
        yield lines[:at] + lines[at + 1 : end] + lines[end + 1 :]


def _simpler_expressions(lines, at):
    line = lines[at]
    spans = [
        (start, _closing(line, start, lambda letter: (letter == "«") - (letter == "»")) + 1)
        for start, letter in enumerate(line)
        if letter == "«"
    ]
    for start, end in spans:
        parts = [line[left:right] for left, right in spans if start < left < end]
        parts += re.findall(r"\b[a-z]\d+\b(?![.\[])|In\d+\[row\](?!\[)", line[start:end])
        for part in dict.fromkeys(["1", *parts]):
            yield [*lines[:at], line[:start] + part + line[end:], *lines[at + 1 :]]


def _failing_case(program, still_fails):
    try:
        return next(filter(still_fails, judge([program])), None)
    except CheckError:
        return None


def _shrink_lines(case, edits, still_fails):
    at = len(case.program.lines) - 1
    while at >= 0:
        programs = (replace(case.program, lines=each) for each in edits(case.program.lines, at))
        smaller = next(filter(None, (_failing_case(each, still_fails) for each in programs)), None)
        if smaller:
            case = smaller
        at = min(at if smaller else at - 1, len(case.program.lines) - 1)
    return case


def reduce(case, still_fails):
    for edits in (_without_statement, _simpler_expressions, _without_statement):
        case = _shrink_lines(case, edits, still_fails)
    text = "\n".join(case.program.lines)
    used = [each for each in case.program.inputs if re.search(rf"\b{each.name}\b", text)]
    program = replace(case.program, inputs=used or case.program.inputs[:1])
    return _failing_case(program, still_fails) or case
