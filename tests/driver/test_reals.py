"""Fixed-point reals against gcc's `double`, within the errors that docs/reals.md states."""

import json
import math
import random
from dataclasses import dataclass
from itertools import product

from tests.driver.case import ORACLE, CommandCase

MODES = ["--plain", "--simulate -O0", "--simulate -O2", "--simulate -O3"]
ERASED = "-Dinput= -Dprivate= -Dopen="
HEAD = "#include <math.h>\n#include <stdio.h>\n"


@dataclass(frozen=True)
class Term:
    """An expression, its value, and its error if each operation is off by one unit."""

    text: str
    value: float
    error: float = 0


def combine(op, a, b, unit):
    text = f"({a.text} {op} {b.text})"
    if op in "+-":
        return Term(text, a.value + (b.value if op == "+" else -b.value), a.error + b.error + unit)
    if op == "*":
        error = abs(a.value) * b.error + abs(b.value) * a.error + a.error * b.error
        return Term(text, a.value * b.value, error + unit)
    if op == "?":
        text = f"(p[0] < p[1] ? {a.text} : {b.text})"
        return Term(text, a.value, a.error + unit)
    if abs(b.value) < 0.05 + 2 * b.error:
        return a
    value = a.value / b.value
    return Term(text, value, 2 * (a.error + abs(value) * b.error) / abs(b.value) + unit)


def random_term(rng, leaves, depth, unit):
    if depth == 0:
        return rng.choice(leaves)
    a, b = (random_term(rng, leaves, rng.randrange(depth), unit) for _ in range(2))
    if a.text[0] in "nk" and b.text[0] in "nk":
        return a  # Two integers would make an integer.
    term = combine(rng.choice("++--***//?"), a, b, unit)
    return term if abs(term.value) + term.error < 2**30 else a


def exactly(value):
    """With 8 bits after the point, which every precision holds."""
    return round(value * 256) / 256


# Each function, the range of its samples, and its error in units times max(1, |result|).
FUNCTIONS = {
    "fabs(x)": (-99, 99, 0),
    "fmin(x, 1.5)": (-9, 9, 0),
    "fmaxf(x, -2)": (-9, 9, 0),
    "floor(x)": (-9, 9, 0),
    "ceil(x)": (-9, 9, 0),
    "round(x)": (-9, 9, 0),
    "trunc(x)": (-9, 9, 0),
    "sqrt(x)": (0, 2**40, 1),
    "exp(x)": (-40, 33, 4),
    "log(x)": (1 / 256, 2**40, 4),
    "tanh(x)": (-20, 20, 4),
    "sin(x)": (-1000, 1000, 8),
    "cos(x)": (-1000, 1000, 8),
    "pow(x, 3)": (-99, 99, 8 * 3),
    "pow(x, -1.5)": (0.25, 99, 8 * 1.5),
    "pow(1.25, x)": (-9, 9, 8 * 9),
    "rint(x) + lround(x)": (-9, 9, 0),
    "fmod(x, 1.75) + remainder(x, 0.5)": (-99, 99, 0),
    "copysign(2.5, x) + isnan(x)": (-9, 9, 0),
    "atan2(x, -3)": (-9, 9, 1),
    "log10(x)": (1 / 256, 2**40, 1),
    "erf(x)": (-4, 4, 1),
    "ldexp(x, 7)": (-99, 99, 1),
}


class RealTest(CommandCase):
    def with_gcc(self, source, inputs):
        for name, value in inputs.items():
            head = next(line for line in source.split("\n") if f" {name}[" in line)
            source = source.replace(head, f"{head[:-1]} = {{{str(value)[1:-1]}}};")
        self.write("p.c", source)
        output = self.shell(f"gcc -w {ERASED} p.c -o p -lm && ./p")
        return [float(word) for word in output.split()]

    def compare(self, source, inputs, precision, tolerances, modes=MODES):
        self.write("p.sc", source)
        self.write("p.json", json.dumps(inputs))
        expected = self.with_gcc(source, inputs)
        for mode in modes:
            output = self.secc(f"run p.sc --input p.json --precision {precision} {mode}")
            rows = zip(output.split(), expected, tolerances, strict=True)
            for found, wanted, (label, tolerance) in rows:
                slack = tolerance(wanted) + abs(wanted) * 2**-50 + 1e-15
                message = f"{label} with {mode} at precision {precision}"
                self.assertAlmostEqual(float(found), wanted, delta=slack, msg=message)

    def test_random_expressions(self):
        for seed, precision in enumerate([32, 8, 40]):
            rng, unit = random.Random(seed), 2.0**-precision
            inputs = {
                "p": sorted(exactly(rng.uniform(-50, 50)) for _ in range(4)),
                "o": [exactly(rng.uniform(-9, 9)) for _ in range(3)],
                "n": [7, -3],
                "k": [-11, 5],
            }
            leaves = [
                Term(f"{name}[{at}]", value)
                for name, values in inputs.items()
                for at, value in enumerate(values)
            ]
            leaves += [Term(str(value), value, unit) for value in (0.1, 3.0, 0.5, 1234.567)]
            terms = [random_term(rng, leaves, 5, unit) for _ in range(16)]
            prints = "".join(f'printf("%.15f\\n", 1.0 * {term.text});\n' for term in terms)
            source = (
                f"{HEAD}input private double p[4];\ninput open double o[3];\n"
                + "input open int n[2];\ninput private short k[2];\n"
                + f"int main(void) {{\n{prints}}}\n"
            )
            tolerances = [(t.text, lambda _, t=t, unit=unit: t.error + unit) for t in terms]
            self.compare(source, inputs, precision, tolerances)

    def test_each_function(self):
        count = 12  # An input, so that no loop is unrolled.
        for precision, modes in [(32, MODES), (8, MODES[::3]), (40, MODES[::3])]:
            rng, unit = random.Random(precision), 2.0**-precision
            samples, tolerances, loops = [], [], ""
            for call, (low, high, units) in FUNCTIONS.items():
                first = len(samples)
                samples += [low, high, max(low, 0), 1]
                while len(samples) < first + count:
                    value = rng.uniform(low, high) / rng.choice([1, 1, math.sqrt(high), high])
                    samples.append(max(low, exactly(value)))
                error = units * unit
                tolerances += [
                    (f"{call} at {x}", lambda y, error=error: error * max(1, abs(y)))
                    for x in samples[first:]
                ]
                loops += (
                    f"for (int i = {first}; i < {first} + n[0]; i++) "
                    f'{{ double x = p[i]; printf("%.15f\\n", {call}); }}\n'
                )
            source = (
                f"{HEAD}input private double p[{len(samples)}];\n"
                f"input open int n[1];\nint main(void) {{\n{loops}}}\n"
            )
            self.compare(source, {"p": samples, "n": [count]}, precision, tolerances, modes)

    def test_a_mean_is_kept_rounded(self):
        self.build(
            "input private double x[];\noutput private double mean, half;\n"
            "int main(void) { for (int i = 0; i < countof(x); i++) half += 0.5 * x[i];\n"
            "    mean = 2 * half / countof(x); }\n",
            "--key k.pub --precision 32",
        )
        self.secc("encrypt p.sce --set x=1.5,-9,0.75 -o in.enc")
        self.secc(f"exec p.sce in.enc {ORACLE} --keep kept.enc -o out.enc")
        outputs = json.loads(self.secc("decrypt p.sce out.enc --key k.key --json"))["outputs"]
        self.assertEqual(outputs, {"mean": -2.25, "half": -3.375})
        self.build(
            "#include <stdio.h>\ninput private double mean, half;\n"
            'int main(void) { printf("%.12f %.12f\\n", mean, half); }\n',
            "--key k.pub --precision 32",
        )
        self.secc("exec p.sce kept.enc -o out.enc")
        self.assertEqual(self.decrypt(), "-2.250000000000 -3.375000000000\n")

    def test_leaving_the_range_is_a_fault(self):
        for secrecy, expression in [
            *product(["private", "open"], ["x * x", "x / 0.00000001", "x * 1e7 + x * 1e7"]),
            *product(["private", "open"], ["exp(x)", "sinh(x)", "(double)((long)x * 100000000)"]),
            ("private", "sqrt(x * x * x) / 1e9"),
            ("private", "(x * x) * (x * x) > 0 ? 1.0 : 2.0"),
            ("private", "x / (1 / x) / x"),
            ("private", "power(x, 9) / 1e9"),
        ]:
            self.write(
                "p.sc",
                f"{HEAD}input {secrecy} double x; input open int one;\n"
                "double power(double b, int n) { "
                "double y = 1; while (n--) y *= b * one; return y; } "
                f'int main(void) {{ printf("%f", x < 3e7 ? {expression} : 0); }}',
            )
            for mode in ["--plain", "--simulate", "--simulate -O3"]:
                run = f"run p.sc --precision 32 --set one=1 {mode}"
                with self.subTest(secrecy=secrecy, expression=expression, mode=mode):
                    self.assertEqual(self.secc(f"{run} --set x=4e7"), "0.000000")
                    self.secc(f"{run} --set x=2e7", 3)
                    self.assertRegex(self.stderr, "p.sc:4.*overflow")

    def test_a_checked_conversion_must_fit(self):
        self.write(
            "p.sc", f'{HEAD}input private double x; int main() {{ printf("%d", (short)x); }}'
        )
        for mode in ["--plain", "--simulate --checked"]:
            self.assertEqual(self.secc(f"run p.sc --precision 32 --set x=2 {mode}"), "2")
            self.secc(f"run p.sc --precision 32 --set x=2e7 {mode}", 3)

    def test_plain_reports_what_floating_point_would_print(self):
        self.write(
            "p.sc",
            f"#pragma secc precision 32\n{HEAD}input private double x, y;\n"
            'int main(void) { printf("%.1f\\n", sqrt(x * x)); '
            'printf("y %.4f\\n", sqrt(y * y) / y); }',
        )
        report = "in line 2 of the output, fixed point gives `0.0000` and floating point `1.0000`"
        self.secc("run p.sc --plain --input -", stdin='{"x": 2, "y": 0.5}')
        self.assertEqual(self.stderr, "")
        self.secc("run p.sc --plain --input -", stdin='{"x": 2, "y": 1e-6}')
        self.assertIn(report, self.stderr)
        self.secc("run p.sc --plain --set x=1e9 --set y=1e-6", 3)
        self.assertIn(report, self.stderr)
