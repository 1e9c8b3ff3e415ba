"""Keeps the manual true: its examples, its costs, its links and its list of diagnostics."""

import re
import sys
from functools import partial

from scripts.harness import ROOT
from scripts.harness.process import require
from scripts.harness.secc import argument_parser, scratch_folder
from scripts.harness.suite import run_checks
from tests.docs.examples import examples_in
from tests.programs.checker import TEST_KEY_BITS
from tests.programs.expectations import read_expectations

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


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
    manual = "".join(page.read_text() for page in PAGES)
    undocumented = {code for code in declared if f"`{code}`" not in manual}
    require(not declared - tested, f"no test program expects {sorted(declared - tested)}")
    require(not undocumented, f"the manual has no entry for {sorted(undocumented)}")


def check_links(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for target in re.findall(r"\]\((?!\w+:)([^)#]+)", prose):
        require((page.parent / target).exists(), f"the link to {target} is broken")


def check_cost(secc, declarations, use, documented):
    statement = use if use.endswith(";") else f'printf("%lld", (long long)({use}));'
    with scratch_folder() as folder:
        source = folder / "use.sc"
        source.write_text(
            f"#include <secure.h>\n#include <stdio.h>\n{declarations}\nint main(void) {{\n"
            f'{statement}\nprintf("%d %d", a, b);\n'
            'for (int i = 0; i < 16; i++) printf("%d", list[i]);\n}\n'
        )
        cost = secc.observe("cost", "--strict", source)
    cost.outcome.expect()
    require(cost.stats["g_calls"] == documented, f"it takes {cost.stats['g_calls']} G calls")


def cost_checks(secc, name):
    """A check for each row of a page's tables of G calls, on the inputs that the page declares."""
    page = (ROOT / name).read_text()
    declarations = re.search(r"```c\n(input private int16_t a,[^`]*)```", page)[1]
    tables = "".join(re.findall(r"(?m)^\| Use \|.*\| G calls \|\n(?:\|.*\n)+", page))
    return {
        f"{name}: {use}": partial(check_cost, secc, declarations, use, int(calls))
        for use, calls in re.findall(r"(?m)^\| `([^`]+)` \|.*\| (\d+) \|$", tables)
    }


def main():
    secc = argument_parser(__doc__).parse_args().secc
    with scratch_folder() as folder:
        key = secc.keygen(folder, TEST_KEY_BITS)
        checks = {"diagnostics": check_diagnostics_are_covered}
        checks |= cost_checks(secc, "docs/library.md") | cost_checks(secc, "docs/language.md")
        for page in PAGES:
            name = page.relative_to(ROOT)
            checks[f"{name}: links"] = partial(check_links, page)
            for example in examples_in(page):
                checks[f"{name}:{example.line}"] = partial(example.check, secc, key)
        return run_checks(checks)


sys.exit(main())
