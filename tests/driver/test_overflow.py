"""A signed overflow gives the answer of unbounded integers, or a fault."""

import random

from tests.driver.case import CommandCase

LEVELS = ["-O0", "-O2", "-O3"]
HIGHEST = 2**31 - 1

PROGRAM = r"""#include <limits.h>
#include <stdio.h>
input SECRECY int a, b, c; input open int n;
int table[4] = {5, 6, 7, 8};
int main(void) { long r = 0; BODY; printf("%ld\n", r); }
"""

SMALL = {"a": 1, "b": 2, "c": 3, "n": 3}
LARGE = {"a": HIGHEST, "b": HIGHEST - 5, "c": 9, "n": 300}
SUM = LARGE["a"] + LARGE["b"]

# Each with its answer for LARGE, in which a + b overflows.
BODIES = {
    "r = (a + b) / 7": SUM // 7,
    "r = (a + b) % n": SUM % 300,
    "r = (a + b) >> 4": SUM >> 4,
    "r = (a + b) ^ c": SUM ^ 9,
    "r = (a + b) * c": SUM * 9,
    "r = (short)(a + b) > 0": 0,
    "r = (a + b + 0u) / 2": SUM % 2**32 // 2,
    "r = a + b > INT_MAX": 1,
    "r = (long)(a + b) > 3000000000": 1,
    "r = a + b - INT_MAX > 0": 1,
    "r = table[a + b]": None,
    "r = (int)(a + 0u * n + 1u - 1u) + b": SUM,
    "r = (a ^ 1) * 2 >> 1": HIGHEST - 1,
    "r = (-a - 1) / (c - 10) / 2": 2**30,
    "r = (a > 1 ? INT_MAX : 0) + (c > 0) * (b > 2)": 2**31,
    "int s = a + b; if (c < 5) r = s / 3; else r = s / 3 + 1": SUM // 3 + 1,
    "int x = c; for (int i = 0; i < n; i++) x += x; r = x > 0": 1,
    "int x = c; for (int i = 0; i < n; i++) x *= 2; r = x": 9 * 2**300,
    "int x = 1; for (int i = 0; i < 40; i++) if (i < n) x *= 3; r = x % 1000": 3**40 % 1000,
    "int v[3] = {c, a + b, c}, w[3] = {1, 2, 3}, at = 0, best = 0, tie = 0;"
    "for (int i = 0; i < 3; i++) if (w[i] < c && (v[i] + c < best || !at)) best = v[i] + c,"
    "at = i + 1, tie = w[i]; r = at + tie": 2,
    "int low = INT_MAX; for (int i = 0; i < n; i++) if (i < c && a + b - i < low) low = i;"
    "r = low": HIGHEST,
}


def settings(values):
    return " ".join(f"--set {name}={value}" for name, value in values.items())


def truncated(x, y):
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


OPERATORS = {
    "({} + {})": lambda x, y: x + y,
    "({} - {})": lambda x, y: x - y,
    "({} * 3 + {})": lambda x, y: x * 3 + y,
    "({} * {})": lambda x, y: x * y,
    "({} / 5 + {})": lambda x, y: truncated(x, 5) + y,
    "(({} >> 3) - {})": lambda x, y: (x >> 3) - y,
    "({} & {})": lambda x, y: x & y,
    "({} < {})": lambda x, y: int(x < y),
    "({} == {})": lambda x, y: int(x == y),
    "({0} > {1} ? {0} : {1})": max,
}


def random_expression(rng, values, depth):
    """The text, its unbounded value, and whether any part of it overflows."""
    if depth == 0:
        return *rng.choice(list(values.items())), False
    form, compute = rng.choice(list(OPERATORS.items()))
    left = random_expression(rng, values, depth - 1)
    right = random_expression(rng, values, rng.randrange(depth))
    value = compute(left[1], right[1])
    steps = [value, left[1] * 3 if "* 3" in form else 0]
    overflows = left[2] or right[2] or not all(-HIGHEST - 1 <= x <= HIGHEST for x in steps)
    return form.format(left[0], right[0]), value, overflows


class OverflowTest(CommandCase):
    def program(self, body, secrecy="private"):
        self.write("p.sc", PROGRAM.replace("BODY", body).replace("SECRECY", secrecy))

    def outcome(self, values, options):
        """What it prints, or None after a fault."""
        process = self.start(f"run p.sc {settings(values)} {options}")
        stdout, stderr = process.communicate()
        self.assertIn(process.returncode, (0, 3), stderr)
        return int(stdout) if process.returncode == 0 else None

    def test_each_use_of_an_overflowed_value(self):
        for body, answer in BODIES.items():
            for secrecy, levels in [("private", LEVELS), ("open", ["-O2"])]:
                self.program(body, secrecy)
                plain = self.outcome(SMALL, "--plain")
                for level in levels:
                    with self.subTest(body=body, secrecy=secrecy, level=level):
                        self.assertIn(self.outcome(LARGE, f"--simulate {level}"), (answer, None))
                        self.assertEqual(self.outcome(SMALL, f"--simulate {level}"), plain)

    def test_each_use_on_shares(self):
        self.secc("keygen --bits 256 -o k")
        for number, (body, answer) in enumerate(BODIES.items()):
            with self.subTest(body=body):
                self.program(body)
                found = self.outcome(LARGE, f"--key k.key --cells shares {LEVELS[1 + number % 2]}")
                self.assertIn(found, (answer, None))

    def test_a_sum_that_doubles_does_not_vanish_in_the_ring(self):
        self.program("int x = a > b; for (int i = 0; i < n; i++) x += x; r = x")
        for level in LEVELS:
            self.assertIsNone(self.outcome(LARGE, f"--bits 256 {level}"))
            self.assertEqual(self.outcome(LARGE | {"n": 30}, f"--bits 256 {level}"), 2**30)

    def test_sums_with_no_bound_need_no_oracle(self):
        self.program("long x = a; for (int i = 0; i < n; i++) r += x, x += r")
        self.assertEqual(self.outcome(SMALL, "--bits 256 --stats s.json"), 8)
        self.assertEqual(self.read_json("s.json")["protection"], "encryption")
        self.assertIsNone(self.outcome(LARGE, "--bits 256"))

    def test_random_expressions(self):
        for seed in range(60):
            rng = random.Random(seed)
            sizes = [9, 50_000, HIGHEST, HIGHEST]
            values = {name: rng.choice([1, -1]) * (rng.choice(sizes) - seed) for name in "abcn"}
            text, value, overflows = random_expression(rng, values, 3)
            self.program(f"r = {text}")
            found = self.outcome(values, f"--simulate {LEVELS[seed % 3]}")
            self.assertIn(found, (value, None) if overflows else (value,), f"{text} on {values}")

    def test_checked_faults_where_the_default_answers(self):
        self.program("r = a + b > c")
        self.assertEqual(self.outcome(LARGE, "--simulate"), 1)
        self.assertIsNone(self.outcome(LARGE, "--simulate --checked"))
        self.assertEqual(self.outcome(LARGE, "--simulate --checked -fwrapv"), 0)

    def test_a_plain_sum_needs_no_oracle_and_reports_its_overflow(self):
        body = "int s = 0; for (int i = 0; i < n; i++) s += a * i + b; r = s"
        self.build(PROGRAM.replace("BODY", body).replace("SECRECY", "private"))
        self.secc(f"encrypt p.sce {settings(LARGE)} -o in.enc")
        self.secc("exec p.sce in.enc -o out.enc")
        self.decrypt(status=3)
        self.assertIn("signed overflow", self.stderr)
