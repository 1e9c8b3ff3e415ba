"""Every private operator on every pair of 8-bit operands, against a C compiler.

The whole sweep runs on the simulator, and the operands at the types' edges on both kinds of cell.
"""

import sys
from functools import partial
from itertools import product

from tests.harness.c_compiler import CProgram
from tests.harness.inputs import IntegerType, write_inputs
from tests.harness.secc import argument_parser, scratch_folder
from tests.harness.suite import run_checks
from tests.programs.cells import CELLS
from tests.programs.checker import TEST_KEY_BITS, require_same_output
from tests.random.expressions import COMPARISONS

BYTES = [IntegerType(8, signed=True), IntegerType(8, signed=False)]
SECRECIES = [("private", "private"), ("private", "open"), ("open", "private")]

# Each is defined for all operands; the guards are as private as what they guard.
RESULTS = [
    *(f"a {operator} b" for operator in [*"+-*&|^", "&&", "||", *COMPARISONS]),
    *(f"b != 0 ? a {operator} b : 0" for operator in "/%"),
    "b >= 0 && b < 32 ? a >> b : 0",
    "b >= 0 && b < 32 ? (int)((unsigned)a << b) : 0",
    *(f"a {operator} {divisor}" for operator in "/%" for divisor in (7, -4)),
    "(a & b) ^ (a & a >> 1) ^ (b & a >> 1)",
    "(int8_t)(a + b)",
    "(uint8_t)(a - b) > b",
    "a ? b : -b",
    "~a + !b",
]


def sweep_program(left, right):
    return f"""
#include <stdint.h>
#include <stdio.h>
input {left} as[];
input {right} bs[];
int main(void) {{
    for (size_t i = 0; i < countof(as); i++)
        for (size_t j = 0; j < countof(bs); j++) {{
            {left} a = as[i];
            {right} b = bs[j];
            printf("%d %d:{" %d" * len(RESULTS)}\\n", a, b, {", ".join(RESULTS)});
        }}
}}
"""


def every_value(type_):
    return list(range(type_.lowest, type_.highest + 1))


def edge_values(type_):
    return sorted({type_.lowest, type_.lowest + 1, 0, 7, type_.highest})


def check(secc, mode, operands, values):
    (_, left), (_, right) = operands
    inputs = {"as": values(left), "bs": values(right)}
    with scratch_folder() as folder:
        source = folder / "sweep.sc"
        source.write_text(sweep_program(*(f"{word} {type_.name}" for word, type_ in operands)))
        outcome = secc("run", source, *mode, "--input", write_inputs(folder / "in.json", inputs))
        require_same_output(CProgram.read(source).output(inputs), outcome.expect())


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--level", choices=["0", "2", "3"], default="2", help="of optimisation")
    options = parser.parse_args()
    secc, level = options.secc, f"-O{options.level}"
    with scratch_folder() as folder:
        key = secc.keygen(folder, TEST_KEY_BITS)
        checks = {}
        for secrecy, types in product(SECRECIES, product(BYTES, BYTES)):
            operands = list(zip(secrecy, types, strict=True))
            name = " with ".join(f"{word} {type_.name}" for word, type_ in operands)
            checks[name] = partial(check, secc, [level, "--simulate"], operands, every_value)
            for cells in CELLS:
                mode = [level, "--cells", cells, "--key", key, "--threads", 1]
                checks[f"{name}, on {cells}"] = partial(check, secc, mode, operands, edge_values)
        return run_checks(checks)


sys.exit(main())
