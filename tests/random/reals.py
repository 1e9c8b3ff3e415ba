"""Compares floating point with gcc's, bit for bit: `python3 -m tests.random.reals --count 2000`.

A program is a function of `float`, `double` and integer values, open and private. It runs on rows
of ordinary numbers and of numbers at the edges. A batch of programs shares one compilation, which
is simulated at -O0 and -O2. Some batches also run at -O3, with --plain, and on shares.
"""

import json
import math
import struct
import sys
from functools import partial
from random import Random

from tests.harness import ROOT
from tests.harness.process import CheckError, run
from tests.harness.secc import argument_parser, scratch_folder
from tests.harness.suite import run_checks

BATCH = 25
ROWS = 6
FORMATS = ["%.17g"] * 8 + ["%f", "%.2f", "%.0f", "%.20f", "%g", "%.15e", "%.0e", "%#.3g", "%+.12g"]
CONSTANTS = ["0.1", "0.1f", "3", "-0.0", "1e308", "0x1p-1074", "2.5f", "1e-40f", "7u", "INFINITY"]
INTEGERS = {"int": 2e9, "long": 9e18, "short": 32767, "unsigned": 4e9, "unsigned long": 1.8e19}
# The private and the open fields of a row.
FIELDS = {"a": "double", "b": "double", "f": "float", "g": "float", "n": "long"}
OPEN_FIELDS = {"c": "double", "h": "float", "k": "int"}


def real(rng, kind, near):
    """Often close to `near`, so that sums cancel and ties arise."""
    code, places, top = ("f", 23, 255) if kind == "float" else ("d", 52, 2047)
    size = struct.calcsize(code)
    choice = rng.randrange(8)
    if choice == 0:
        return rng.choice([0.0, -0.0, 1.0, -1.0, 0.5, 2.5, math.inf, -math.inf, math.nan])
    if choice < 3:
        value = round(rng.uniform(-1000, 1000), rng.randrange(4))
        return struct.unpack(code, struct.pack(code, value))[0]
    middle = top // 2
    field = rng.choice([0, 1, top - 1, rng.randrange(top), middle + rng.randint(-60, 60)])
    if choice < 6 and math.isfinite(near) and near != 0:
        distance = rng.choice([0, 1, 2, places, places + 1, places + 2, rng.randrange(70)])
        field = min(max(math.frexp(near)[1] - 1 + middle - distance, 0), top - 1)
    ones = (1 << places) - 1
    sparse = rng.getrandbits(places) & rng.getrandbits(places) & ones << rng.randrange(places)
    fraction = rng.choice([0, 1, ones, ones - 1, sparse, rng.getrandbits(places)])
    bits = rng.getrandbits(1) << (8 * size - 1) | field << places | fraction
    return struct.unpack(code, bits.to_bytes(size, "little"))[0]


def row(rng):
    values = {"n": rng.randint(-(2**63) + 1, 2**63 - 1) >> rng.randrange(64)}
    values["k"] = rng.randint(-(2**31) + 1, 2**31 - 1) >> rng.randrange(32)
    for kind, names in [("double", "abc"), ("float", "fgh")]:
        for name in names:
            values[name] = real(rng, kind, values.get(names[0], 0.0))
    return values


def condition(rng, leaves, depth):
    operator = rng.choice(["<", "<=", ">", ">=", "==", "!="])
    return f"{expression(rng, leaves, depth)} {operator} {expression(rng, leaves, depth)}"


def expression(rng, leaves, depth):
    """Always of a floating type."""
    if depth == 0:
        return rng.choice(leaves)
    a, b = (expression(rng, leaves, rng.randrange(depth)) for _ in range(2))
    other = rng.choice([*CONSTANTS, "r->n", "r->k", "(unsigned long)r->n", "(r->n > 0)"])
    function = rng.choice(["sqrt", "sqrtf", "fabs", "floor", "ceilf", "round", "trunc", "rint"])
    kind = rng.choice(list(INTEGERS))
    return rng.choice(
        [
            *(f"({a} {operator} {b})" for operator in "+-*/" * 2),
            f"({a} {rng.choice('+-*/')} {other})",
            f"(-({a}))",
            f"(({rng.choice(['float', 'double'])}){a})",
            f"{function}({a})",
            f"({condition(rng, leaves, 0)} ? {a} : {b})",
            f"through_{kind.replace(' ', '_')}({a})",
        ]
    )


def program(seed):
    rng = Random(seed)
    leaves = [f"r->{name}" for name in "aabbcffggh"]
    lines = []
    for name in "xyz":
        value = expression(rng, leaves, rng.randint(1, 3))
        lines.append(f"{rng.choice(['float', 'double', 'double'])} {name} = {value};")
        leaves.append(name)
    update = f"{rng.choice('xyz')} {rng.choice('+-*/')}= {expression(rng, leaves, 1)}"
    lines.append(f"if ({condition(rng, leaves, 1)}) {update};")
    formats = " ".join(rng.choice(FORMATS) for _ in range(3))
    lines.append(f'printf("{seed}: {formats} %d\\n", x, y, z, {condition(rng, leaves, 0)});')
    body = "".join(f"    {line}\n" for line in lines)
    return f"static void program_{seed}(const struct row *r) {{\n{body}}}\n"


def source(seeds):
    fields = [f"private {kind} {name};" for name, kind in FIELDS.items()]
    fields += [f"open {kind} {name};" for name, kind in OPEN_FIELDS.items()]
    text = f"#include <math.h>\n#include <stdio.h>\nstruct row {{ {' '.join(fields)} }};\n"
    text += "input struct row rows[];\n"
    for kind, most in INTEGERS.items():
        least = -1 if "unsigned" in kind else -most
        text += (
            f"static double through_{kind.replace(' ', '_')}(double x) "
            f"{{ return x > {least} && x < {most} ? ({kind})x : 0; }}\n"
        )
    calls = "".join(
        f"program_{seed}(&rows[{len(seeds)} * i + {at}]);\n" for at, seed in enumerate(seeds)
    )
    loop = f"for (int i = 0; i < countof(rows) / {len(seeds)}; i++)"
    main = f"int main(void) {{ {loop} {{\n{calls}}} }}\n"
    return text + "".join(map(program, seeds)) + main


def literal(value):
    if isinstance(value, int):
        return str(value)
    return value.hex().replace("inf", "INFINITY").replace("nan", "NAN")


def with_gcc(folder, text, rows):
    values = ",".join(
        "{" + ",".join(f".{name}={literal(x)}" for name, x in each.items()) + "}" for each in rows
    )
    (folder / "p.c").write_text(text.replace("rows[];", f"rows[] = {{{values}}};"))
    erased = ["-Dinput=", "-Dprivate=", "-Dopen=", "-Dcountof(a)=(sizeof(a) / sizeof(*a))"]
    # Without the last option, gcc turns 0.0 - (double)n into a negation.
    options = ["-w", "-ffp-contract=off", "-frounding-math"]
    run(["gcc", *options, *erased, "p.c", "-o", "p", "-lm"], cwd=folder).expect()
    return run([folder / "p"]).expect().stdout


def lines_of(output):
    """Which NaN an operation gives is left to the compiler."""
    return output.replace("-nan", "nan").replace("+nan", "nan").splitlines()


def check(options, seeds):
    rng = Random(seeds.start)
    rows = [row(rng) for _ in range(ROWS * len(seeds))]
    text = source(seeds)
    modes = [["--simulate", "-O0"], ["--simulate", "-O2"]]
    number = seeds.start // BATCH
    if number % 2 == 0:
        modes.append(["--simulate", "-O3"])
    if number % options.all_modes_every == 0:
        modes += [["--plain"], ["-O3", "--cells", "shares", "--bits", "256", "--threads", "1"]]
    with scratch_folder() as folder:
        expected = lines_of(with_gcc(folder, text, rows))
        (folder / "p.sc").write_text(text)
        (folder / "p.json").write_text(json.dumps({"rows": rows}))
        for mode in modes:
            outcome = options.secc("run", "p.sc", "--input", "p.json", *mode, cwd=folder)
            found = lines_of(outcome.stdout)
            if outcome.status == 0 and found == expected:
                continue
            options.keep.mkdir(parents=True, exist_ok=True)
            for ending in ("sc", "json"):
                kept = options.keep / f"reals-{seeds.start}.{ending}"
                kept.write_text((folder / f"p.{ending}").read_text())
            wrong = [(a, b) for a, b in zip(found, expected, strict=False) if a != b]
            raise CheckError(f"kept as {kept}; with {mode}: {outcome.stderr}{wrong[:3]}")


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many programs to compare")
    parser.add_argument(
        "--all-modes-every",
        type=int,
        default=10,
        metavar="N",
        help="run every Nth batch on shares, and with --plain",
    )
    parser.add_argument("--keep", type=ROOT.joinpath, default=ROOT / "build/random")
    options = parser.parse_args()
    end = options.seed + options.count
    batches = [range(first, min(first + BATCH, end)) for first in range(options.seed, end, BATCH)]
    return run_checks(
        {f"seeds from {each.start}": partial(check, options, each) for each in batches}
    )


if __name__ == "__main__":
    sys.exit(main())
