"""Keeps the manual true: its examples, its figures, its links and its list of diagnostics."""

import re
import sys
from functools import partial

from tests.docs.examples import examples_in
from tests.docs.figures import figure_checks
from tests.docs.pages import PAGES, languages, read
from tests.docs.walkthroughs import walkthrough_checks
from tests.harness import ROOT
from tests.harness.process import require
from tests.harness.secc import argument_parser, scratch_folder
from tests.harness.suite import run_checks
from tests.programs.checker import TEST_KEY_BITS
from tests.programs.expectations import read_expectations

# The kinds of block that some test runs, besides C programs with their input and output.
OTHER_TESTED_BLOCKS = {
    "README.md": {"sh"},
    "docs/architecture.md": {"", "llvm"},
    "docs/benchmarks.md": {"sh"},
    "docs/formats.md": {""},
    "docs/ceal.md": {"ceal", "sce"},  # tests/ceal
    "docs/cluster.md": {"sh"},  # tests/cluster
    "docs/data.md": {"sh"},  # tests/driver
    "docs/python.md": {"python"},  # tests/python
    "docs/research.md": {"sh"},  # tests/driver
    "docs/installing.md": {"cmake"},  # tests/packaging
}


def check_blocks_are_tested(page):
    untested = languages(page) - {"c", "json", "text"} - OTHER_TESTED_BLOCKS.get(page, set())
    require(not untested, f"no test runs its blocks marked {sorted(untested)}")


def check_diagnostics_are_covered():
    declared = {
        code
        for header in ROOT.glob("*/diagnostic_kinds.h")
        for code in re.findall(r'DiagnosticKind\s+\w+\s*\{\s*"([^"]+)"', header.read_text())
    }
    require(bool(declared), "no diagnostic_kinds.h was found")
    tested = {
        code
        for source in ROOT.glob("tests/**/*.sc")
        for _, _, code in read_expectations(source).diagnostics
    }
    manual = "".join(map(read, PAGES))
    undocumented = {code for code in declared if f"`{code}`" not in manual}
    require(not declared - tested, f"no test program expects {sorted(declared - tested)}")
    require(not undocumented, f"the manual has no entry for {sorted(undocumented)}")


def anchors_of(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def check_links(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", read(page))
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)", prose):
        path = (ROOT / page).parent / target if target else ROOT / page
        is_there = path.exists() and (not anchor or anchor in anchors_of(path))
        require(is_there, f"the link to {target}#{anchor} is broken")


def main():
    secc = argument_parser(__doc__).parse_args().secc
    with scratch_folder() as folder:
        key = secc.keygen(folder, TEST_KEY_BITS)
        checks = {"diagnostics": check_diagnostics_are_covered}
        checks |= walkthrough_checks(secc, key) | figure_checks(secc)
        for page in PAGES:
            checks[f"{page}: links"] = partial(check_links, page)
            checks[f"{page}: blocks"] = partial(check_blocks_are_tested, page)
            for example in examples_in(read(page)):
                checks[f"{page}:{example.line}"] = partial(example.check, secc, key)
        return run_checks(checks)


sys.exit(main())
