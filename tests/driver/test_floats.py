"""Floating point: <math.h> against the C library, data, printed digits and round trips."""

import json
import math
import random
import struct

from tests.driver.case import ORACLE, CommandCase
from tests.programs.results import values_in

HEAD = "#include <float.h>\n#include <math.h>\n#include <stdio.h>\n"
COPY = "input output private double x[6]; input output private float y[3]; int main(void) {}"
EDGES = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -2.5, 27.0, 5e-324, 1e-300, 1e300, math.inf, -math.inf]

# Each call, the largest ordinary argument, and its error in units of the last place.
FUNCTIONS = {
    **dict.fromkeys(["exp(x)", "expm1(x)", "sinh(x)", "cosh(x)"], (720, 2)),
    **dict.fromkeys(["log(x)", "log2(x)", "log10(x)", "log1p(x)", "cbrt(x)"], (1e9, 2)),
    **dict.fromkeys(["sin(x)", "cos(x)", "tan(x)", "atan(x)", "asinh(x)", "acosh(x)"], (1e6, 2)),
    **dict.fromkeys(["asin(x)", "acos(x)", "atanh(x)"], (1, 2)),
    **dict.fromkeys(["tanh(x)", "erf(x)", "erfc(x)", "atan2(x, y)", "hypot(x, y)"], (28, 2)),
    **dict.fromkeys(["exp2(x)", "lgamma(fabs(x))"], (1100, 2)),
    **dict.fromkeys(["pow(x, y)", "pow(1 + x / 1e4, y * 4e2)", "tgamma(x)"], (180, 2)),
    "lgamma(-fabs(x)) + 999": (99, 2),
    "fma(x, y, -x * y + 1e-30)": (99, 2),
    **dict.fromkeys(
        [
            *(
                f"{name}(x)"
                for name in ["sqrt", "floor", "ceil", "trunc", "round", "rint", "logb", "ilogb"]
            ),
            *(f"{name}(x)" for name in ["isnan", "isinf", "isfinite", "isnormal", "fpclassify"]),
            *(f"{name}(x, y)" for name in ["fmod", "remainder", "fdim", "copysign", "nextafter"]),
            *["fmin(x, y) + 1", "fmax(x, y) + 1", "isunordered(x, y)", "!!signbit(x)"],
            *["ldexp(x, -1030)", "frexp(x, &n)", "(frexp(x, &n), n)", "modf(x, &whole)"],
            *[
                "lround(fabs(x) < 1e18 ? x : 0)",
                "(remquo(x, y, &n), fabs(y) > 1e-9 && fabs(x) < 1e9 ? n % 8 : 0)",
            ],
        ],
        (1e4, 0),
    ),
}


def rank(value):
    """Neighbouring doubles differ by 1."""
    bits = struct.unpack("q", struct.pack("d", value))[0]
    return bits if bits >= 0 else -(2**63) - bits


def arguments(rng, most, count):
    pairs = [[x, rng.choice([*EDGES, math.nan])] for x in [*EDGES, math.nan]]
    while len(pairs) < count:
        scale = most * rng.choice([1, 1, 0.1, 0.01, 1e-9])
        pairs.append([rng.uniform(-scale, scale), rng.uniform(-99, 99)])
    return pairs


class FloatTest(CommandCase):
    def compare_functions(self, functions, mode, count):
        """The judge computes in `long double`, where its own error does not count."""
        rng = random.Random(count)
        rows = [row for most, _ in functions.values() for row in arguments(rng, most, count)]
        loops = [
            f"for (int i = {at} * count; i < {at + 1} * count; i++) {{ double x = p[i][0], "
            f'y = p[i][1], whole; int n = 0; printf("%.17g\\n", (double)({call})); }}\n'
            for at, call in enumerate(functions)
        ]
        source = f"{HEAD}input private double p[][2]; input open int count;\n"
        self.write("p.sc", f"{source}int main(void) {{\n{''.join(loops)}}}\n")
        self.write("p.json", json.dumps({"p": rows, "count": count}))
        values = json.dumps(rows).translate(str.maketrans("[]", "{}"))
        longer = "".join(
            f"#define {call.split('(')[0]} {call.split('(')[0]}l\n"
            for call, (_, error) in functions.items()
            if error != 0
        )
        self.write(
            "p.c",
            f"{HEAD}{longer}#define NaN NAN\n#define Infinity INFINITY\n"
            f"double p[][2] = {values}; int count = {count};\nint main(void) {{{''.join(loops)}}}",
        )
        expected = self.shell("gcc -w p.c -o p -lm && ./p").split()
        found = self.secc(f"run p.sc --input p.json {mode}").split()
        wrong = []
        calls = [call for call in functions for _ in range(count)]
        for call, row, ours, theirs in zip(calls, rows, found, expected, strict=True):
            a, b = float(ours), float(theirs)
            if math.isnan(a) or math.isnan(b) or a == b:
                is_right = ours.replace("-nan", "nan") == theirs.replace("-nan", "nan")
            else:
                is_right = abs(rank(a) - rank(b)) <= max(functions[call][1] - 1, 0)
            if not is_right:
                wrong.append(f"{call} at {row}: {ours}, not {theirs}")
        self.assertFalse(wrong, "\n".join(wrong[:40]))

    def test_each_function(self):
        self.compare_functions(FUNCTIONS, "--plain", 400)

    def test_each_function_on_private_values(self):
        for level in ["-O2", "-O3"]:
            self.compare_functions(FUNCTIONS, f"--simulate {level}", 20)

    def test_inputs_come_back_as_outputs(self):
        self.build(COPY)
        self.write("x.csv", "x\n0.1\n-inf\nnan\n4.9e-324\n-0\n1.7976931348623157e308\n")
        self.secc("encrypt p.sce --input x=x.csv --set y=0.1,1e-45,16777217 -o in.enc")
        self.secc("exec p.sce in.enc -o out.enc")
        text = self.secc("decrypt p.sce out.enc --key k.key --json")
        self.assertEqual(
            str(json.loads(text)["outputs"]),
            "{'x': [0.1, -inf, nan, 5e-324, -0.0, 1.7976931348623157e+308], "
            "'y': [0.1, 1e-45, 16777216.0]}",
        )
        self.write("again.json", json.dumps(json.loads(text)["outputs"]))
        self.assertEqual(self.secc("run p.sc --input again.json --plain --json"), text)
        self.secc("run p.sc --input x=x.csv --set y=1,2,1e39 --plain", 2)
        self.assertIn("outside the range of `float`", self.stderr)
        text = self.secc("run p.sc --input x=x.csv --set y=1,2,3 --missing 7 --plain --json")
        self.assertEqual(json.loads(text)["outputs"]["x"][2], 7)

    def test_a_file_of_fixed_point_names_its_option(self):
        self.build(COPY, "--key k.pub --precision 20")
        self.secc("encrypt p.sce --set x=1,2,3,4,5,6 --set y=1,2,3 -o in.enc")
        self.build(COPY)
        self.refused("exec p.sce in.enc -o out.enc", "--precision 20")

    def test_numbers_that_print_alike_are_sent_alike(self):
        prints = 'printf("%.2f %.2e %g\\n", x[i], x[i], x[i] * 1e200);'
        self.build(
            f"{HEAD}input private double x[];\n"
            f"int main(void) {{ for (int i = 0; i < countof(x); i++) {prints} }}",
            "--key k.pub -O3",
        )
        sent = []
        for values in ["9.9999996,-0.125,0.5000001", "10.000001,-0.12499999,0.49999999"]:
            self.secc(f"encrypt p.sce --set x={values} --cells ciphertexts -o in.enc")
            self.secc(f"exec p.sce in.enc {ORACLE} --cells ciphertexts -o out.enc")
            self.assertEqual(
                self.decrypt(),
                "10.00 1.00e+01 1e+201\n-0.12 -1.25e-01 -1.25e+199\n0.50 5.00e-01 5e+199\n",
            )
            sent.append(values_in(self.folder / "out.enc", self.folder / "k.key"))
        self.assertEqual(*sent)

    def cost(self, body, flags="-O3"):
        self.write(
            "p.sc",
            f"{HEAD}input private double x[1000], a, b; output private double y;\n"
            f"int main(void) {{\n{body}\n}}",
        )
        text = self.secc(f"cost p.sc {flags} --stats stats.json")
        return text, self.read_json("stats.json")

    def test_round_trips(self):
        each = "for (int i = 0; i < 1000; i++)"
        for body, most in [
            ("y = a + b;", 16),
            ("y = a * b;", 16),
            ("y = a / b;", 40),
            ("y = sqrt(a);", 40),
            (f"{each} y += x[i];", 200),
            (f"double s = 1; {each} if (x[i] > a) s += x[i]; y = s;", 200),
        ]:
            self.assertLessEqual(self.cost(body)[1]["round_trips"], most, body)

    def test_bytes_of_a_batch(self):
        """The time on shares follows them."""
        for operator in "+*":
            body = f"for (int i = 0; i < 1000; i++) x[i] {operator}= a; y = x[(int)b];"
            plain = self.cost(body.replace(f"{operator}= a", "= x[i]"))[1]["bytes"]
            self.assertLess(self.cost(body)[1]["bytes"] - plain, 1000 * 45_000, operator)

    def test_sums_as_trees_keep_their_terms(self):
        self.write(
            "p.sc",
            f"""{HEAD}input private double x[]; input open int n; double all = 0.5;
            int main(void) {{
                double some = 0, nested = 3, seen = 0, last = 0, kept = 0; float small = 0;
                for (int i = 0; i < countof(x); i++) {{
                    all += x[i], small += (float)x[i];
                    if (x[i] > 2) some += x[i];
                    if (i % n) some += 1;
                    for (int j = 0; j < i; j++) nested += x[j];
                    last = seen * 2, seen += x[i];
                    double next = kept + x[i];
                    if (i % n == 1) kept = next;
                }}
                printf("%g %g %g %g %g %g\\n", all, small, some, nested, last, kept);
            }}""",
        )
        for values in ["", "4", "1,2,3,4.5,-5,6,7,8,9,10,11.25"]:
            self.write("p.json", f'{{"x": [{values}], "n": 3}}')
            run = "run p.sc --input p.json"
            self.assertEqual(self.secc(f"{run} --simulate -O3"), self.secc(f"{run} --plain"))

    def test_cost_names_our_line_and_fixed_point(self):
        text, _ = self.cost("y = a + b;")
        self.assertRegex(text, r"p.sc:6: y = a \+ b;")
        self.assertNotIn("<__", text)
        self.assertRegex(text, "In fixed point, with --precision 32, .* and need no oracle")

    def test_an_open_operand_steers_nothing(self):
        self.write(
            "p.sc",
            f"{HEAD}input private double x; input open double w; input open int n;\n"
            'int main(void) { printf("%.4f\\n", x < w ? pow(x, w) : fmax(w / x - n, w) * n); }',
        )
        output = self.secc("run p.sc --set x=1.5 --set w=2.5 --set n=3 --bits 256 --stats s.json")
        self.assertEqual((output, self.read_json("s.json")["cells"]), ("2.7557\n", "shares"))
