"""What C makes of generated programs. Many share one build, since starting `gcc` is the cost."""

import re
from dataclasses import dataclass

from tests.harness.c_compiler import GCC, initialiser
from tests.harness.inputs import write_inputs
from tests.harness.process import run
from tests.harness.secc import scratch_folder
from tests.random.generator import CANDIDATE_ROWS, Program, with_own_names

_SANITIZE = "-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,bounds-strict"
_PRELUDE = rf"""
#include <ctype.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define private
#define open
#define bound(n)
#define UNFOLDED(...) ({{ __auto_type kept = (__VA_ARGS__); kept; }})
#define FITTED(bits, ...) \
    ({{ __int128 all = (__VA_ARGS__); if (all != (int##bits##_t)all) puts("overflow"); all; }})

// These stand in for the sanitizer's library. A wrong index or a divisor of 0 must be a fault.
static jmp_buf escape;
static void stop(const char *why) {{ puts(why); longjmp(escape, 1); }}
#define HANDLE(what, why) \
    void __ubsan_handle_##what(void *place, void *left, void *right) {{ stop(why); }}
HANDLE(add_overflow, "undefined") HANDLE(sub_overflow, "undefined")
HANDLE(mul_overflow, "undefined") HANDLE(negate_overflow, "undefined")
HANDLE(shift_out_of_bounds, "undefined") HANDLE(out_of_bounds, "fault")
HANDLE(divrem_overflow, right ? "undefined" : "fault")

static void try_rows(void (*trial)(size_t)) {{
    for (volatile size_t row = 0; row < {CANDIDATE_ROWS}; row++) {{
        if (setjmp(escape) == 0) trial(row);
        puts("end of row");
    }}
}}
"""


@dataclass(frozen=True)
class Case:
    """A program, the rows of its inputs on which C defines it, and what it prints for them."""

    program: Program
    rows: list[int]
    output: str | None  # None if C may not define it
    faulty_row: int | None = None  # another, on which it must fault
    overflow: tuple[int, str] | None = None  # another, and what it prints unless it faults

    def write(self, folder):
        """Writes it as a test program, and gives the source's path."""
        source = folder / f"seed-{self.program.seed}.sc"
        source.write_text(self.program.source(len(self.rows)))
        source.with_suffix(".expected").write_text(self.output or "")
        inputs = {each.name: [each.rows[row] for row in self.rows] for each in self.program.inputs}
        write_inputs(source.with_suffix(".json"), inputs)
        return source


def _as_c(program, number):
    inputs = [f"{each.declarator()} = {initialiser(each.rows)};" for each in program.inputs]
    text = "\n".join([*inputs, *program.lines])
    text = re.sub(r"‹(.*?) ([-+*^|&])= (.*?)›", r"\1 = «\1 \2 \3»", text)
    text = re.sub(r"⟦(.*?)⟧", r'if (\1) stop("fault"); ', text)
    text = text.replace("ENDED", '(stop("undefined"), 1)' if "goto" in text else "1")
    text = re.sub(r"⦃.*?⦄", "__int128", text).replace("⦅", "FITTED(").replace("⦆", ")")
    return with_own_names(text.replace("«", "UNFOLDED(").replace("»", ")"), number)


def judge(programs):
    """A case for each program that C defines on some row."""
    calls = "".join(f"try_rows(trial_{number});" for number in range(len(programs)))
    parts = [_as_c(program, number) for number, program in enumerate(programs)]
    with scratch_folder() as folder:
        (folder / "all.c").write_text("\n".join([_PRELUDE, *parts, f"int main() {{{calls}}}"]))
        run([*GCC, _SANITIZE, "-c", folder / "all.c", "-o", folder / "all.o"]).expect()
        run([*GCC, folder / "all.o", "-o", folder / "all"]).expect()
        outputs = iter(run([folder / "all"], timeout=10).expect().stdout.split("end of row\n"))
    cases = []
    for program in programs:
        printed = [next(outputs) for _ in range(CANDIDATE_ROWS)]
        events = [set(re.findall("undefined|fault|overflow", text)) for text in printed]
        rows = [row for row, each in enumerate(events) if not each]
        faulty = events.index({"fault"}) if {"fault"} in events else None
        overflow = None
        if {"overflow"} in events:
            row = events.index({"overflow"})
            overflow = row, printed[row].replace("overflow\n", "")
        rows = rows[: 5 if program.rows_are_counted_at_run_time else 1]
        if rows:
            cases.append(
                Case(program, rows, "".join(printed[row] for row in rows), faulty, overflow)
            )
    return cases
