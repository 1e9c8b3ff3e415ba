"""Every macro of general.lib, open.lib and secure.lib, against Python's arithmetic."""

import itertools
import re

from tests.ceal.tool import CealTestCase

N = 63199 * 64567
KEY = "PQ=63199.64567 k=5 r=17 beta=4"
IN_RANGE = [0, 1, -1, 2, 7, -7, 15, 16, -16, 17, 31, -31]
OUT_OF_RANGE = [32, -32, 33, 1000, -12345]


def halve(x):
    return -(-x // 2) if x < 0 else x // 2


class LibraryTestCase(CealTestCase):
    def check(self, code, data, expected, library="secure", pragmas=KEY, modulus=N):
        """Also checks that the code leaves Z at zero."""
        source = f'.pragma {pragmas}\n{code}\n.out Z\n.halt\n. {data}\n.include "{library}.lib"'
        printed = [int(word) for word in self.prints(source, "-d", "counts").split()]
        self.assertEqual(printed, [x % modulus if modulus else x for x in [*expected, 0]])

    def sweep(self, code, rows, function, mark="", **options):
        """Runs `code` once for each row, whose values it finds at {0}, {1} and so on."""
        names = [[f"v{i}_{j}" for j in range(len(row))] for i, row in enumerate(rows)]
        cells = zip(itertools.chain(*names), itertools.chain(*rows), strict=True)
        self.check(
            "\n".join(code.format(*row) for row in names),
            "z:99 " + " ".join(f"{name}:{mark}({value})" for name, value in cells),
            [function(*row) for row in rows],
            **options,
        )


class GeneralTest(LibraryTestCase):
    def test_moves_and_sums_on_both_kinds(self):
        for mark, out in [("", ".out"), ("~", ".outd")]:
            code = f".mov a a; {out} a; .mov a c; .add b c; {out} c; .add c c; .sub a c; {out} c;"
            code += f".swp a b; {out} a; {out} b; .swp a a; {out} a; .clear a; {out} a"
            self.check(code, f"a:{mark}5 b:{mark}-8 c:1", [5, -3, -11, -8, 5, -8, 0])

    def test_pointers_on_both_kinds(self):
        for mark, out in [("", ".out"), ("~", ".outd")]:
            code = f"again: .mov21 p c; {out} c; .add12 c q; {out} b; .swpPtrVal p q; {out} a;"
            code += f".mov12 c q; {out} b; .clearPtrV q; {out} b; .dec n; .ifneq n Z again"
            data = f"a:{mark}5 b:{mark}8 c:0 p:a q:b n:2"
            self.check(code, data, [5, 13, 13, 5, 0, 13, 13, 13, 13, 0])

    def test_a_pointer_into_braces(self):
        self.check(
            ".outPtrVal p; .add u p; .mov21 p p; .out p", "p:a u:$unit(a)\n{ a:4 6 }", [4, 6]
        )

    def test_calls_and_counters(self):
        code = ".call f ret; .call f ret; .dec n; .out n; .goto end\n"
        self.check(code + "f: .inc n; .out n; Z Z ret:0\nend:", "n:0", [1, 2, 1])

    def test_comparisons(self):
        pairs = list(itertools.product([-3, 0, 2], repeat=2))
        for macro, taken in [("ifeq", int.__eq__), ("ifneq", int.__ne__)]:
            code = f".mov _o1 z; .{macro} {{0}} {{1}} to_{{0}}; .clear z; to_{{0}}: .out z"
            self.sweep(code, pairs, taken, library="general")
        self.sweep(".minswp {0} {1}; .out {0}", pairs, min)
        self.sweep(".minswp {0} {1}; .out {1}", pairs, max)
        code = ".ominswpPtrVal p q; .out a; .out b;" * 2
        self.check(code, "a:-2 b:6 p:a q:b", [6, -2, 6, -2])

    def test_magnitudes(self):
        rows = [(x,) for x in (-9, 0, 9)]
        self.sweep(".abs1 {0}; .out {0}", rows, abs)
        self.sweep(".abs2 {0} z; .out z", rows, abs)

    def test_libraries_may_be_included_together(self):
        includes = "".join(f'\n.include "{name}.lib"' for name in ("general", "open", "secure"))
        self.check(
            ".outd _sm1; .outd _sB2; .out _beta1", "_o0:0 _o2:2 _s2:~2" + includes, [-1, 16, 5]
        )


class OpenTest(LibraryTestCase):
    def test_products(self):
        pairs = list(itertools.product(IN_RANGE + OUT_OF_RANGE, [0, 1, -6, 1001]))
        self.sweep(".omul {0} {1} z; .out z", pairs, int.__mul__, library="open")
        self.sweep(".omul {0} {0} {0}; .out {0}", [(-12,)], lambda x: x * x)

    def test_plain_subleq(self):
        options = {"library": "open", "pragmas": "beta=4", "modulus": 0}
        self.sweep(".omul {0} {1} z; .out z", [(-(10**30), 7), (6, -7)], int.__mul__, **options)

    def test_halves(self):
        self.sweep("._od2 {0} z; .out z", [(x,) for x in IN_RANGE + OUT_OF_RANGE], halve)
        self.sweep("._od2p2 {0} {0}; .out {0}", [(1,), (2,), (1024,)], halve)

    def test_every_value_of_a_modulus_with_few_negatives(self):
        code = "loop: .omul x three z; .out z; ._od2 x z; .out z; .inc x; .ifneq x last loop"
        expected = [result for x in range(-15, 512) for result in (3 * x, halve(x))]
        self.check(code, "x:-15 last:512 three:3 z:0", expected, "open", "N=527", 527)


class SecureTest(LibraryTestCase):
    def test_g(self):
        rows = [(x, -44) for x in (-5, 0, 1, 5)]
        self.sweep("._G {0} {1} z; .outd z", rows, lambda x, y: y * (x > 0), "~")

    def test_results_are_fresh_ciphertexts(self):
        code = "._G _s1 _s1 z; .out z; ._G _s0 _s1 z; .out z; .rand z; .out z;" * 2
        source = f'.pragma {KEY}\n{code} .out _s1; .halt\n. z:0\n.include "secure.lib"'
        self.assertEqual(len({word for word in self.prints(source).split() if "." in word}), 7)
        self.check(".rand z; .outd z", "z:5", [0])

    def test_equality(self):
        pairs = list(itertools.product([-3, 0, 2, 2**31 - 1], repeat=2))
        self.sweep(".seq {0} {1} {0}; .outd {0}", pairs, int.__eq__, "~")

    def test_products(self):
        pairs = list(itertools.product(IN_RANGE + OUT_OF_RANGE, [0, -6, 100_003]))
        self.sweep(".smul {0} {1} z; .outd z", pairs, int.__mul__, "~")
        self.sweep(".smul {0} {0} {0}; .outd {0}", [(-12,)], lambda x: x * x, "~")

    def test_halves(self):
        self.sweep("._sd2 {0} z; .outd z", [(x,) for x in IN_RANGE + OUT_OF_RANGE], halve, "~")

    def test_powers(self):
        self.sweep("._sd22t {0} z; .outd z", [(0,), (1,), (9,)], lambda i: 2**i)
        self.check("._power a $X(6) a; .outd a", "a:~7", [42])

    def test_every_value_of_a_modulus_with_few_negatives(self):
        code = "loop: .smul x y z; .outd z; .add _s1 x; .dec n; .ifneq n Z loop"
        expected = [3 * x for x in range(-29, 2048)]
        self.check(code, "x:~-29 y:~3 z:0 n:0", expected, "secure", "PQ=31.67 r=2 k=3", 2077)

    def sign_tests(self, code, x, beta):
        self.write("counts", "{ _G_start }")
        self.check(code, f"x:~({x}) z:0", [], pragmas=f"{KEY} beta={beta}")
        return int(re.search(r"_G_start\[\d+\] *= (\d+)", self.read("counts"))[1])

    def test_cost_is_linear_in_beta_and_the_same_for_all_values_in_range(self):
        for beta in (4, 16):
            for x in (0, -5, 2 ** (beta + 1) - 1):
                self.assertEqual(self.sign_tests(".smul x x z", x, beta), beta + 3)
                self.assertEqual(self.sign_tests("._sd2 x z", x, beta), beta + 2)
                self.assertEqual(self.sign_tests(".seq x _s0 z", x, beta), 2)
