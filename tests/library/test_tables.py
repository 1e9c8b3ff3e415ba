"""The joins, groups and ranks of <secure.h>, against plain loops and at their stated costs."""

import json
import re
import shlex
from random import Random

from tests.docs.pages import read
from tests.driver.case import CommandCase
from tests.harness import ROOT
from tests.harness.c_compiler import CProgram

TABLES = ROOT / "tests/library/tables.sc"
ROWS = 21
LENGTHS = [(0, 0), (0, 3), (3, 0), (1, 1), (2, 1), (4, 4), (5, 12), (16, 16), (17, 2), (21, 20)]
NUMBER = 'printf("%lld,", (long long)(key))'
TEXT = 'printf("%s,", key)'
BYTES = 'printf("%d.%d.%d.%d.%d,", key[0], key[1], key[2], key[3], key[4])'
WORDS = ["", "a", "ab", "abcd", "abcde", "abcdf", "b", "é", "aé", "zzzzz"]


def integers(bits, is_signed):
    least = -(1 << bits - 1) * is_signed
    most = least + (1 << bits) - 1
    near = [-(1 << 32), -2, -1, 0, 1, 2, 3, (1 << 32) - 1, 1 << 32, (1 << 32) + 1, 1 << 63]
    return [least, least + 1, most - 1, most, *(each for each in near if least < each < most)]


def strings_of_bytes():
    return [[a, 0, 0, b, c] for a in (0, 200) for b in (0, 255) for c in (0, 1, 128)]


class Tables(CommandCase):
    """The keys come from a small pool with the ends of their type, so most tables have repeats."""

    def check(self, left, right, show, *modes):
        """Each side is a type, its dimensions and a pool of keys."""
        random = Random(self.id())
        data = {
            "left": random.choices(left[2], k=ROWS),
            "right": random.choices(right[2], k=ROWS),
            "amounts": random.choices([-32768, 32767, *range(-3, 4)], k=ROWS),
            "names": [f"{row}" for row in range(ROWS)],
        }
        flags = [
            f"-DLEFT_TYPE={left[0]}",
            f"-DLEFT_SHAPE={left[1]}",
            f"-DRIGHT_TYPE={right[0]}",
            f"-DRIGHT_SHAPE={right[1]}",
            f"-DSHOW(key)={show}",
            f"-DROWS={ROWS}",
            "-DLENGTHS=" + ",".join(f"{{{n},{m}}}" for n, m in LENGTHS),
        ]
        wanted = CProgram.read(TABLES, [*flags, "-DNAIVE"]).output(data)
        self.assertEqual(CProgram.read(TABLES, flags).output(data), wanted)
        self.write("data.json", json.dumps(data))
        for mode in ("--plain", "--simulate", *modes):
            with self.subTest(mode):
                run = f"run {TABLES} --strict {shlex.join(flags)} --input data.json {mode}"
                self.assertEqual(self.secc(run), wanted)

    def test_unsigned_keys(self):
        side = ("uint32_t", "", integers(32, False))
        self.check(side, side, NUMBER, "--bits 256", "--bits 256 -O0", "--bits 256 -O3")

    def test_narrow_keys_of_two_signs(self):
        left, right = ("int8_t", "", integers(8, True)), ("uint32_t", "", integers(32, False))
        self.check(left, right, NUMBER, "--bits 256 --cells ciphertexts")

    def test_wide_keys(self):
        left, right = ("int64_t", "", integers(64, True)), ("int", "", integers(32, True))
        self.check(left, right, NUMBER, "--bits 256")

    def test_wide_keys_of_two_signs(self):
        left, right = ("uint64_t", "", integers(64, False)), ("int64_t", "", integers(64, True))
        self.check(left, right, NUMBER, "--simulate -O3")

    def test_texts_of_two_lengths(self):
        right = ("char", "[10]", [*WORDS, "abcdefghi"])
        self.check(("char", "[6]", WORDS), right, TEXT, "--bits 256")

    def test_bytes_count_past_a_zero(self):
        side = ("uint8_t", "[5]", strings_of_bytes())
        self.check(side, side, BYTES)


class Uses(CommandCase):
    def program(self, declarations, body):
        self.write(
            "p.sc",
            f"#include <secure.h>\n#include <stdio.h>\n{declarations}\n"
            f"int main(void) {{\n{body}\n}}\n",
        )

    def test_compaction_keeps_every_subset(self):
        self.program(
            "",
            """for (int n = 0; n <= 11; n++)
                 for (int starts = 0; starts < 1 << n; starts++) {
                   int keys[12], count;
                   for (int i = 0, key = 1; i < n; i++) keys[i] = key += i > 0 && (starts >> i & 1);
                   const int last = n > 0 ? keys[n - 1] : 0;
                   SECURE_UNIQUE(keys, n, count);
                   for (int i = 0; i < n; i++)
                     if (count != last || keys[i] != (i < count ? i + 1 : 0)) return 1;
                 }
               puts("all");""",
        )
        self.assertEqual(self.secc("run --plain p.sc"), "all\n")

    def test_a_text_ends_at_its_zero(self):
        self.program(
            "input private char a[1][6], b[1][6];",
            r"""int count; a[0][2] = b[0][2] = 0;
                SECURE_INTERSECTION_SIZE(a, 1, b, 1, count); printf("%d", count);""",
        )
        self.write("d.json", '{"a": ["abcde"], "b": ["abxyz"]}')
        self.assertEqual(self.secc("run --simulate p.sc --input d.json"), "1")

    def test_inputs_with_no_rows_and_values_that_are_texts(self):
        self.program(
            "input private int ids[], asked[]; input private char names[][4];",
            r"""char results[countof(asked)][4]; int found[countof(asked)];
                SECURE_LOOKUP(ids, names, countof(ids), asked, countof(asked), results, found);
                for (int i = 0; i < countof(asked); i++) printf("%d%s,", found[i], results[i]);""",
        )
        for ids, names, asked, printed in [
            ([7, 5], ["ann", "bo"], [5, 0, 7], "1bo,0,1ann,"),
            ([], [], [0], "0,"),
            ([7], ["ann"], [], ""),
        ]:
            self.write("d.json", json.dumps({"ids": ids, "names": names, "asked": asked}))
            self.assertEqual(self.secc("run --bits 256 p.sc --input d.json"), printed)

    def test_reals_keep_their_fractions(self):
        self.program(
            "#pragma secc precision 16\ninput private double x[3]; input private int k;",
            r"""double kth; SECURE_KTH_SMALLEST(x, 3, k, kth); SECURE_SORT(x, 3);
                printf("%.2f %.2f", kth, x[0]);""",
        )
        run = "run --bits 256 p.sc --set x=1.75,1.25,1.5"
        self.assertEqual(self.secc(f"{run} --set k=1"), "1.50 1.25")
        self.refused(f"{run} --set k=3", "p.sc:6: fault: `SECURE_KTH_SMALLEST` needs a k", 3)

    def test_quantiles_of_nothing_are_a_fault(self):
        self.program("input private int x[];", "int q[3]; SECURE_QUANTILES(x, countof(x), 2, q);")
        self.write("d.json", '{"x": []}')
        message = "p.sc:5: fault: `SECURE_QUANTILES` needs at least one number"
        self.refused("run --simulate p.sc --input d.json", message, 3)

    def test_keys_that_would_lose_something_are_refused(self):
        for keys, message in [
            ("int a[2]; char b[2][4];", "keys must all be integers, all texts or all arrays"),
            ("double a[2], b[2];", "does not apply to `double`"),
            ("int a[2][2], b[2][2];", "a key that is an array holds bytes"),
        ]:
            self.program(keys, "int count; SECURE_INTERSECTION_SIZE(a, 2, b, 2, count);")
            self.refused("check p.sc", message, 1)

    def test_costs_on_long_tables(self):
        """The manual's figures, which must stay within the budgets here."""
        budgets = {"SECURE_INTERSECTION(": (1_500_000, 400), "SECURE_LOOKUP(": (400_000, 400)}
        page = read("docs/library.md")
        declarations = re.search(r"```c\n(input private uint32_t left[^`]*)```", page)[1]
        rows = re.findall(r"(?m)^\| `(.*)` \| ([\d,]+) \| ([\d,]+) \| ([\d,]+) \| (\d+) \|$", page)
        for use, *figures in rows:
            n, m, calls, trips = (int(each.replace(",", "")) for each in figures)
            self.program(declarations, f"size_t n = countof(left), m = countof(right);\n{use}")
            self.write("d.json", json.dumps({"left": [0] * n, "values": [0] * n, "right": [0] * m}))
            self.secc("cost p.sc --input d.json --stats s.json")
            stats = self.read_json("s.json")
            self.assertEqual((stats["g_calls"], stats["round_trips"]), (calls, trips), use)
            most_calls, most_trips = budgets.pop(use[: use.index("(") + 1])
            self.assertTrue(calls <= most_calls and trips <= most_trips, use)
        self.assertFalse(budgets)

    def test_cost_points_to_the_library_for_every_pair(self):
        declarations = """#include <string.h>
            input private int a[3], b[3]; input open int c[3]; input private char s[3][4], t[3][4];
            input private struct { int id; } rows[3];
            static int holds(const int *list, int x) {
                int any = 0;
                for (int k = 0; k < 3; k++) any |= list[k] == x;
                return any;
            }"""
        for test, is_advised in {
            "a[i] == b[j]": True,
            "rows[i].id != rows[j].id": True,
            "!strcmp(s[i], t[j])": True,
            "holds(b, a[i])": True,
            "a[i] == b[i]": False,
            "a[i] == j": False,
            "a[i] == c[j]": False,
            "holds(b, a[0])": False,
        }.items():
            self.program(
                declarations,
                "int hits = 0; for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++)\n"
                f'hits += {test};\nprintf("%d", hits);',
            )
            report = self.secc("cost p.sc --set c=1,2,3")
            self.assertEqual("SECURE_LOOKUP" in report, is_advised, f"{test}\n{report}")
