"""Quotients and roots by Newton's method, at -O3."""

import json
import math
import random

from tests.driver.case import CommandCase

HEAD = "#include <math.h>\n#include <stdio.h>\n"


def samples(rng, bits, count):
    """Of every length, and often next to a power of two."""
    for _ in range(count):
        length = rng.randint(1, bits)
        yield rng.choice([1 << length - 1, (1 << length) - 1, rng.getrandbits(length) | 1])


class QuotientTest(CommandCase):
    def test_integers(self):
        rng = random.Random(1)
        for kind, bits in [("unsigned long", 64), ("long", 63), ("unsigned", 32), ("int", 31)]:
            rows = []
            for x, d in zip(samples(rng, bits, 3000), samples(rng, bits, 3000), strict=True):
                near = rng.choice([x, x // d * d, max(x // d * d - 1, 0)])
                rows.append([near if "unsigned" in kind else rng.choice([near, -near]), d])
            self.write(
                "p.sc",
                f"{HEAD}input private {kind} p[][2];\n"
                "int main(void) { for (int i = 0; i < countof(p); i++) {\n"
                f"{kind} x = p[i][0], d = p[i][1];\n"
                'printf("%lu %lu\\n", (unsigned long)(x / d), (unsigned long)(x % d)); } }',
            )
            self.write("p.json", json.dumps({"p": rows}))
            run = "run p.sc --input p.json"
            self.assertEqual(self.secc(f"{run} --simulate -O3"), self.secc(f"{run} --plain"))
            self.secc("cost p.sc -O3 --set p=1,1 --stats stats.json")
            self.assertLessEqual(self.read_json("stats.json")["round_trips"], 25)

    def test_fixed_point_is_rounded_towards_zero(self):
        rng = random.Random(2)
        # With 8 bits after the point, each number of units is a short decimal.
        rows = [list(pair) for pair in zip(*(samples(rng, 48, 1500) for _ in "xd"), strict=True)]
        self.write(
            "p.sc",
            f"#pragma secc precision 8\n{HEAD}input private double p[][2];\n"
            "int main(void) { for (int i = 0; i < countof(p); i++)\n"
            'printf("%.8f %.8f\\n", p[i][0] / p[i][1], sqrt(p[i][0])); }',
        )
        self.write("p.json", json.dumps({"p": [[f"{x * 390625}e-8" for x in row] for row in rows]}))
        expected = [units for x, d in rows for units in (x * 256 // d, math.isqrt(x * 256))]
        for level in ["-O2", "-O3"]:
            found = self.secc(f"run p.sc --input p.json --simulate {level}").split()
            self.assertEqual([int(word.replace(".", "")) // 390625 for word in found], expected)

    def test_fixed_point_takes_few_steps(self):
        loop = "y = a; for (int i = 0; i < n; i++) y = y / n + b;"
        for body, key, most in [
            ("y = a / b;", "round_trips", 25),
            ("y = sqrt(a);", "round_trips", 25),
            ("y = 1 / (1 + exp(-a));", "g_calls", 35),
            (loop, "round_trips", 200),
        ]:
            self.write(
                "p.sc",
                f"#pragma secc precision 32\n{HEAD}input private double a, b; input open int n;\n"
                f"output private double y; int main(void) {{ {body} }}",
            )
            self.secc("cost p.sc -O3 --set n=60 --stats stats.json")
            self.assertLessEqual(self.read_json("stats.json")[key], most, body)
