"""Reading the manual."""

import re

from tests.harness import ROOT
from tests.harness.process import require

PAGES = ["README.md", *sorted(str(page.relative_to(ROOT)) for page in ROOT.glob("docs/**/*.md"))]

_FENCE = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```$")


def read(name):
    return (ROOT / name).read_text()


def languages(name):
    return {language for language, _ in _FENCE.findall(read(name))}


def blocks(name, language):
    """The page's fenced blocks of one language. There is at least one."""
    found = [text for each, text in _FENCE.findall(read(name)) if each == language]
    require(bool(found), f"{name} has no `{language}` block")
    return found


def spans(name, start):
    """The page's `code spans` that begin with `start`. There is at least one."""
    prose = _FENCE.sub("", read(name))
    found = [span for span in re.findall(r"`([^`]+)`", prose) if span.startswith(start)]
    require(bool(found), f"{name} shows no `{start}`")
    return found
