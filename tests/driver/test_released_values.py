"""A result file holds what is printed, and no more."""

import json
import random
from fractions import Fraction
from statistics import covariance, mean, pvariance, variance

from tests.driver.case import ORACLE, CommandCase
from tests.programs.results import records_in, values_in

HEAD = "#pragma secc precision 32\n#include <stdio.h>\n"
IS_EXACT = 2

HASH = r"""#include <stdio.h>
input private char password[8];
int main(void) {
    int hash = 0;
    for (int i = 0; i < 8; i++) hash = hash * 131 + password[i];
    printf("%d\n", hash);
}
"""

SCORE = r"""input private double x[2];
input open double weights[2];
input open int divisor;
DECLARATION double score;
int main(void) { score = (weights[0] * x[0] + weights[1] * x[1]) / divisor; PRINT; }
"""
MODELS = ["--set weights=0.371,2.25 --set divisor=7", "--set weights=-0.5,4.17 --set divisor=11"]

VARIANCE = r"""input private double x[], y[];
output private double mean, spread, variance, covariance;
int main(void) {
    size_t n = countof(x);
    double mx = 0, my = 0, squares = 0, xx = 0, xy = 0;
    for (size_t i = 0; i < n; i++) mx += x[i], my += y[i], squares += x[i] * x[i];
    mx /= n, my /= n;
    for (size_t i = 0; i < n; i++) xx += (x[i] - mx) * (x[i] - mx), xy += (x[i] - mx) * (y[i] - my);
    mean = mx, spread = squares / n - mx * mx, variance = xx / (n - 1), covariance = xy / (n - 1);
}
"""


def score(declaration, statement):
    return HEAD + SCORE.replace("DECLARATION", declaration).replace("PRINT", statement)


class ReleasedValuesTest(CommandCase):
    def execute(self, inputs, options=ORACLE):
        """Gives the values in the result file, with the encrypted ones in brackets."""
        self.secc(f"encrypt p.sce {inputs} -o in.enc")
        self.secc(f"exec p.sce in.enc {options} -o out.enc")
        return values_in(self.folder / "out.enc", self.folder / "k.key")

    def formats(self):
        return [each["value"] for each in records_in(self.folder / "out.enc") if "value" in each]

    def test_an_overflowed_hash_is_not_sent_whole(self):
        for level in ["-O0", "-O2", "-O3"]:
            self.build(HASH, f"--key k.pub {level}")
            self.execute("--set password=hunter22")
            self.assertEqual([code & IS_EXACT for code in self.formats()], [0])
            self.decrypt(status=3)
            self.assertIn("signed overflow", self.stderr)

    def test_only_a_sum_that_may_overflow_is_sent_whole(self):
        self.build(
            "input private short x[4]; input private int y[2]; output private int fits, may_not;\n"
            "int main(void) { for (int i = 0; i < 4; i++) fits += x[i]; may_not = y[0] + y[1]; }\n"
        )
        self.execute("--set x=1,2,3,-9 --set y=5,6", "--keep kept.enc")
        self.assertEqual([code & IS_EXACT for code in self.formats()], [0, IS_EXACT])
        self.secc("decrypt p.sce out.enc --key k.key --json")

    def test_reals_that_print_the_same_are_sent_the_same(self):
        for conversion, printed in [("%.0f", "1"), ("%.0e", "1e+00"), ("%.1g", "1")]:
            self.build(score("", f'printf("{conversion}", score)'))
            first, second = (self.execute("--set x=0.001,3", f"{ORACLE} {each}") for each in MODELS)
            self.assertEqual(self.decrypt(), printed)
            self.assertEqual(first, second)

    def test_an_open_real_is_cut_too(self):
        self.build(HEAD + 'input open double w;\nint main(void) { printf("%.1f %.2g", w, w); }\n')
        self.assertEqual(self.execute("--set w=2.48", ""), self.execute("--set w=2.51", ""))

    def test_an_output_is_released_whole_with_no_divisor_in_clear(self):
        self.build(score("output private", ""))
        sent = self.execute("--set x=0.001,3", MODELS[0])
        self.assertEqual([each[0] for each in sent], ["["])
        outputs = json.loads(self.secc("decrypt p.sce out.enc --key k.key --json"))["outputs"]
        self.assertAlmostEqual(outputs["score"], 6.750371 / 7, places=8)

    def test_a_variance_as_an_output_needs_no_oracle(self):
        x, y = [1.5, -2.25, 7.125], [2.5, 1, -4.75]
        self.build(HEAD + VARIANCE, "--key k.pub -O3")
        self.write("xy.json", json.dumps({"x": x, "y": y}))
        self.execute("--input xy.json", "")
        outputs = json.loads(self.secc("decrypt p.sce out.enc --key k.key --json"))["outputs"]
        wanted = [mean(x), pvariance(x), variance(x), covariance(x, y)]
        for found, value in zip(outputs.values(), wanted, strict=True):
            self.assertAlmostEqual(found, value, places=8)

    def test_cost_says_where_an_output_would_save_the_oracle(self):
        for statement, says in [('printf("%f", score)', True), ('printf("%d", score > 1)', False)]:
            self.write("p.sc", score("", statement))
            self.assertEqual("`output` variable" in self.secc(f"cost p.sc {MODELS[0]}"), says)

    def test_a_cut_real_prints_as_in_c(self):
        rng = random.Random(0)
        numbers = [0, 0.5, 1.5, 2.5, -0.125, 0.375, -1 / 1024, 99.5, 999999.5, 2**48 - 1, 1000, 25]
        numbers += [rng.randint(-(2**20), 2**20) * 2.0 ** rng.randint(-32, 20) for _ in range(30)]
        conversions = ["%.0f", "%.2f", "%f", "%.10f", "%.0e", "%.2E", "%g", "%.12g", "%.*f", "%.*g"]
        calls = "".join(
            f'printf("{each}\\n", {"3, " * each.count("*")}x[i]);\n' for each in conversions
        )
        self.write("x.json", json.dumps({"x": numbers}))
        self.assertTrue(all((Fraction(each) * 2**32).denominator == 1 for each in numbers))
        wanted = [each.replace("*", "3") % x for x in numbers for each in conversions]
        for secrecy, level in [("private", "-O0"), ("private", "-O3"), ("open", "-O2")]:
            self.write(
                "p.sc",
                f"{HEAD}input {secrecy} double x[];\n"
                f"int main(void) {{ for (int i = 0; i < countof(x); i++) {{\n{calls}}} }}\n",
            )
            printed = self.secc(f"run p.sc --input x.json --simulate {level}")
            self.assertEqual(printed.split(), wanted, f"{secrecy} at {level}")

    def test_a_printed_real_that_overflowed_is_a_fault(self):
        self.write("p.sc", HEAD + 'input private double x;\nint main() { printf("%.1f", x + x); }')
        self.secc("run p.sc --set x=2e14 --simulate", 3)
        self.assertIn("p.sc:4: fault: overflow", self.stderr)

    def test_nothing_follows_the_end_of_a_text_output(self):
        self.build(
            "input output struct { private char names[2][3]; private signed char bytes[2]; } all;\n"
            "int main(void) { all.names[0][0] = 0; all.bytes[0] = 0; }\n"
        )
        self.write("all.json", json.dumps({"all": {"names": ["abc", "de"], "bytes": [1, 2]}}))
        sent = self.execute("--input all.json")
        self.assertEqual(" ".join(sent), "[0] [0] [0] [100] [101] [0] [0] [2]")
