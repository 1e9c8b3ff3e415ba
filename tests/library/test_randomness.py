"""Private random numbers: their distributions, who decides them, and where they are refused."""

import itertools
import json
import math
import re
from collections import Counter
from decimal import Decimal, localcontext

from tests.driver.case import ORACLE, CommandCase
from tests.harness import ROOT
from tests.harness.c_compiler import CProgram

SEEDED = [
    "--plain --seed 1",
    "--simulate --seed 2",
    "--simulate -O0 --seed 3",
    "--simulate -O3 --seed 4",
]
ENCRYPTED = ["--bits 256 --cells shares", "--bits 256 --cells ciphertexts"]

# Stands in for the system's randomness, and gives the same bytes every time.
FIXED_RANDOMNESS = """#include <stddef.h>
void randombytes_buf(unsigned char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) bytes[i] = 37 * i + 11;
}
"""


def laplace(rate, reach):
    """The chances from -reach to reach; each end also has all that lies beyond it."""
    ratio = math.exp(-rate)
    return {
        x: ratio ** abs(x) / (1 + ratio) * (1 if abs(x) == reach else 1 - ratio)
        for x in range(-reach, reach + 1)
    }


def uniform(outcomes):
    return dict.fromkeys(outcomes, 1 / len(outcomes))


class RandomCase(CommandCase):
    def program(self, body, declarations=""):
        self.write(
            "p.sc",
            f"#include <secure.h>\n#include <stdio.h>\n{declarations}\n"
            f"int main(void) {{\n{body}\nreturn 0;\n}}\n",
        )

    def repeat(self, times, statement, declarations=""):
        self.program(f"for (int pass = 0; pass < {times}; pass++) {{ {statement} }}", declarations)

    def numbers(self, options):
        return [int(word) for word in self.secc(f"run --strict p.sc {options}").split()]

    def assert_follows(self, draws, chances):
        """Pearson's test. By Laurent and Massart's bound, right draws fail about once in e^20."""
        seen = Counter(draws)
        self.assertEqual(set(seen) - set(chances), set())
        wanted = {outcome: chance * len(draws) for outcome, chance in chances.items()}
        statistic = sum((seen[each] - wanted[each]) ** 2 / wanted[each] for each in wanted)
        freedom = len(chances) - 1
        self.assertLess(statistic, freedom + 2 * math.sqrt(20 * freedom) + 40, seen)


class Distributions(RandomCase):
    def test_numbers_are_uniform(self):
        # A remainder of one word would favour the first third of the two large ones.
        for limit in [1, 2, 7, 3 << 30, 3 << 62]:
            parts = min(limit, 7 if limit == 7 else 6)
            literal = f"{limit}u" if limit > 7 else limit
            self.repeat(6000, f'printf("%lu ", (uint64_t)secure_random({literal}));')
            for mode in SEEDED:
                with self.subTest(limit=limit, mode=mode):
                    draws = self.numbers(mode)
                    self.assert_follows([x * parts // limit for x in draws], uniform(range(parts)))
                    self.assert_follows([x % parts for x in draws], uniform(range(parts)))

    def test_encrypted_numbers_are_uniform_below_an_open_input(self):
        self.repeat(300, 'printf("%d ", secure_random(limit));', "input open int limit;")
        self.assert_follows(self.numbers("--bits 256 --set limit=5 --stats s"), uniform(range(5)))
        self.assertEqual(self.read_json("s")["cells"], "shares")
        ciphertexts = self.numbers("--bits 256 --set limit=3 -O3 --cells ciphertexts")
        self.assert_follows(ciphertexts, uniform(range(3)))

    def test_every_bit_varies_and_no_other_is_set(self):
        for bits in (1, 31, 64):
            self.repeat(200, f'printf("%lu ", secure_random_bits({bits}));')
            for mode in [*SEEDED[:2], *ENCRYPTED]:
                draws = self.numbers(mode)
                self.assertLess(max(draws), 1 << bits)
                for bit in range(bits):
                    self.assert_follows([x >> bit & 1 for x in draws], uniform([0, 1]))

    def test_every_order_is_as_likely(self):
        self.repeat(
            "PASSES",
            """int x[] = {1, 2, 3, 4}; SECURE_SHUFFLE(x, 4);
               printf("%d%d%d%d ", x[0], x[1], x[2], x[3]);""",
        )
        orders = uniform([int("".join(order)) for order in itertools.permutations("1234")])
        for mode in [*SEEDED, ENCRYPTED[0]]:
            self.assert_follows(self.numbers(f"-DPASSES=4800 {mode}"), orders)
        as_c = CProgram.read(self.folder / "p.sc", ["-DPASSES=4800"]).output({})
        self.assert_follows([int(word) for word in as_c.split()], orders)

    def test_a_shuffle_moves_whole_rows(self):
        self.program(
            """SECURE_SHUFFLE(rows, countof(rows));
               for (int i = 0; i < countof(rows); i++)
                 printf("%d%s ", rows[i].id, rows[i].name);""",
            "input private struct { int id; char name[4]; } rows[];",
        )
        for count, mode in itertools.product([0, 1, 20], ENCRYPTED):
            rows = [{"id": row, "name": f"n{row}"} for row in range(count)]
            self.write("d.json", json.dumps({"rows": rows}))
            shuffled = self.secc(f"run p.sc --input d.json {mode}").split()
            ordered = [f"{row}n{row}" for row in range(count)]
            self.assertCountEqual(shuffled, ordered)
            self.assertEqual(shuffled == ordered, count < 2)

    def test_noise_is_discrete_laplace(self):
        for arguments, rate, reach in [
            ("1, 1, 1", 1, 4),
            ("3, 1, 2", 1 / 6, 15),
            ("2, 5, 1", 2.5, 2),
        ]:
            self.program(
                f"""static long x[8000]; SECURE_ADD_NOISE(x, 8000, {arguments});
                    for (int i = 0; i < 8000; i++) printf("%ld ", x[i]);"""
            )
            for mode in [*SEEDED[:2], ENCRYPTED[0]]:
                draws = [max(-reach, min(x, reach)) for x in self.numbers(mode)]
                self.assert_follows(draws, laplace(rate, reach))

    def test_noise_by_open_inputs_on_both_kinds_of_cell(self):
        self.program(
            """long x[400] = {0}; SECURE_ADD_NOISE(x, 399, 1, 1, parts);
               x[399] = secure_laplace(1, 1, parts);
               for (int i = 0; i < 400; i++) printf("%ld ", x[i]);""",
            "input open int parts;",
        )
        for mode in ENCRYPTED:
            draws = [max(-2, min(x, 2)) for x in self.numbers(f"{mode} --set parts=2")]
            self.assert_follows(draws, laplace(0.5, 2))

    def test_noise_is_within_its_stated_distance(self):
        """No sample could show 2^-52, so the coins are held to their exact chances."""
        most = 2**31 - 1
        cases = [
            (1, 1, 1),
            (1, most, 1),
            (1, 43, 1),
            (1, 44, 1),
            (65536, 1, 65536),
            (most, most, most),
        ]
        cases += [(s, n, d) for s in (1, 7, 999_983) for n in (1, 3, 1000) for d in (1, 10, 4093)]
        self.program(
            """for (int i = 0; i < countof(cases); i++) {
                 struct secure_coins coins = SECURE_COINS_(cases[i][0], cases[i][1], cases[i][2]);
                 for (int k = 0; k < coins.count; k++) printf("%lu ", coins.chances[k]);
                 puts("");
               }""",
            "input open int cases[][3];",
        )
        self.write("d.json", json.dumps({"cases": cases}))
        lines = self.secc("run --plain p.sc --input d.json").splitlines()
        for (sensitivity, numerator, denominator), line in zip(cases, lines, strict=True):
            with localcontext(prec=60):
                rate = Decimal(numerator) / denominator / sensitivity
                ratios = [(-min(rate * 2**k, Decimal(1000))).exp() for k in range(64)]
                coins = itertools.zip_longest(map(int, line.split()), ratios, fillvalue=0)
                errors = [abs(chance - q / (1 + q) * 2**62) for chance, q in coins]
                self.assertLess(max(errors), 10)
                self.assertLess(2 * sum(errors), 2**10)


class Draws(RandomCase):
    def test_no_two_draws_are_made_one(self):
        self.program(
            """uint64_t most = 0, last = 0, same = 0, sum = 0;
               same += secure_random_bits(60) == secure_random_bits(60);
               same += draw() - draw() == 0;
               for (int i = 0; i < 5; i++) sum += secure_random_bits(50);
               for (int i = 0; i < n; i++) {
                 uint64_t x = draw();
                 same += x == last;
                 last = x;
                 if (secret > 0) same += draw() == x;
               }
               for (int i = 0; i < n; i++) {
                 uint64_t x = secure_random_bits(3);
                 if (x > most) most = x;
               }
               printf("%lu %lu %lu", same, most, sum);""",
            """input open int n; input private int secret;
               static uint64_t draw(void) { return secure_random_bits(60); }""",
        )
        remainders = set()
        for mode in [*SEEDED, *ENCRYPTED, "--bits 256 -O3"]:
            printed = self.secc(f"run p.sc --set n=200 --set secret=1 {mode}").split()
            self.assertEqual(printed[:2], ["0", "7"], mode)
            remainders.add(int(printed[2]) % 5)
        self.assertNotEqual(remainders, {0})

    def test_a_seed_repeats_a_run_and_no_seed_does_not(self):
        self.program('printf("%lu", secure_random(UINT64_MAX));')
        for mode in ("--plain", "--simulate"):
            runs = [self.numbers(f"{mode} {seed}")[0] for seed in ["--seed 7", "--seed 8", "", ""]]
            self.assertEqual(len(set(runs)), 4)
            self.assertEqual(self.numbers(f"{mode} --seed 7"), runs[:1])

    def test_neither_party_alone_decides_a_number(self):
        self.write("fixed.c", FIXED_RANDOMNESS)
        self.shell("gcc -shared -fPIC fixed.c -o fixed.so")
        self.program('printf("%lu", secure_random_bits(64));')
        self.build(self.read("p.sc"))
        randomness = {
            True: "env LD_PRELOAD=$PWD/fixed.so "
            'ASAN_OPTIONS="${ASAN_OPTIONS-}:verify_asan_link_order=0"',
            False: "env -u LD_PRELOAD",
        }
        for cells in ("shares", "ciphertexts"):
            for host, key_holder in [(True, True), (True, False), (False, True)]:
                oracle = ORACLE.replace("secc", f"{randomness[key_holder]} secc")
                run = f"{randomness[host]} secc exec p.sce --cells {cells} {oracle} -o out.enc"
                draws = {
                    self.shell(f"{run}\nsecc decrypt p.sce out.enc --key k.key") for _ in range(3)
                }
                self.assertEqual(
                    len(draws), 1 if host and key_holder else 3, (cells, host, key_holder)
                )

    def test_cost_counts_the_round_trips_of_draws(self):
        self.repeat(3, 'printf("%d ", secure_random(6));')
        for mode in ENCRYPTED:
            self.secc(f"run p.sc {mode} --stats ran.json")
            self.secc(f"cost p.sc {mode} --stats cost.json")
            for name in ("protection", "g_calls", "round_trips"):
                self.assertEqual(
                    self.read_json("cost.json")[name], self.read_json("ran.json")[name]
                )


class Refusals(RandomCase):
    def test_an_encrypted_run_takes_no_seed(self):
        self.program('printf("%d", secure_random(6));')
        self.refused("run p.sc --seed 1", "--seed needs --plain or --simulate")

    def test_a_draw_needs_an_oracle(self):
        self.program('printf("%lu", secure_random_bits(8));')
        self.build(self.read("p.sc"))
        self.refused("exec p.sce -o out.enc", "--oracle")
        self.program('printf("%d", secure_random(6));')
        for command in ["run --bits 256", "run --simulate", "cost", "build --key k.key -o e.sce"]:
            self.refused(f"{command} p.sc --g embedded", "p.sc:5: a private random number needs")

    def test_bad_arguments_are_faults(self):
        for use, message in {
            "secure_random(0)": "`secure_random` needs a limit of at least 1",
            "secure_random(-1)": "`secure_random` needs a limit of at least 1",
            "secure_random(-1L)": "`secure_random` needs a limit of at least 1",
            "secure_laplace(1, 0, 1)": "the sensitivity and both parts of epsilon must be",
            "secure_laplace(1L << 31, 1, 1)": "the sensitivity and both parts of epsilon must be",
            "secure_laplace(65537, 1, 65536)": "sensitivity / epsilon must be at most 2^32",
        }.items():
            self.program(f'printf("%ld", (long){use});')
            for mode in ("--plain", "--bits 256"):
                self.refused(f"run p.sc {mode}", f"p.sc:5: fault: {message}", 3)

    def test_mistakes_do_not_compile(self):
        for statement, message in {
            "rand();": "`secure_random(limit)` of <secure.h>",
            "secure_random(secret);": "[leak-assign]",
            'if (secure_random(2)) puts("heads");': "this random number is private",
            "secure_random(2.5);": "does not apply to `double`",
            "secure_laplace(1, 1.5, 1);": "does not apply to `double`",
            "secure_random_bits(65);": "must be a constant from 1 to 64",
        }.items():
            self.program(statement, "input private int secret;")
            self.refused("check p.sc", message, 1)


class WalkThrough(CommandCase):
    def test_the_join_of_the_gallery(self):
        """The seeded run and the encrypted one show the same groups, with counts near the truth."""
        shown = self.shell(f"cp '{ROOT}'/docs/examples/join/* . && ./run.sh")
        true_counts = Counter(
            self.shell("""
            awk -F, 'NR == FNR { paid[$1] = $2; next } FNR > 1 && paid[$1] >= 1000 { print $2 }' \
                insurer.csv clinic.csv""").split()
        )
        large = {name: count for name, count in true_counts.items() if count >= 10}
        self.assertTrue({9, 10} <= set(true_counts.values()))
        for printed in (shown, self.read("results.txt")):
            counts = dict(re.findall(r"(?m)^(\w+) +(-?\d+)$", printed))
            self.assertEqual(set(counts), set(large))
            for name, count in large.items():
                self.assertLess(abs(int(counts[name]) - count), 25)
