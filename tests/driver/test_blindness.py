"""On ciphertexts: a key holder who studies all that it gets, and an owner who cheats."""

import statistics

from tests.driver.case import CELLS, CIPHERTEXTS, ORACLE, SUM, TAPPED
from tests.driver.paillier import ciphertexts_of, with_ciphertexts
from tests.driver.test_privacy import PrivacyCase
from tests.driver.wiretap import RequestView, ResultView, Slot
from tests.harness import ROOT
from tests.harness.c_compiler import CProgram
from tests.harness.inputs import read_inputs

ROWS = 300

COMPARISONS = r"""#include <stdio.h>
input private short a[], b[];
int main(void) {
    int total = 0;
    for (int i = 0; i < countof(a); i++) total += a[i] > b[i] ? a[i] : b[i];
    printf("%d\n", total);
}
"""

# Where the arm is switched off, its product is far outside what the guard allows.
GUARDED = r"""#include <stdio.h>
input private short a[], b[];
int main(void) {
    int total = 0;
    for (int i = 0; i < countof(a); i++)
        if (a[i] >= 0 && a[i] < 4) total += a[i] * 100000 * 1000 > b[i];
    printf("%d\n", total);
}
"""

OVERFLOWING = r"""#include <stdio.h>
input private short a[], b[];
int main(void) {
    int x = a[0], negatives = 0;
    for (int i = 0; i < countof(b); i++) x = 3 * x + b[i], negatives += x < 0;
    printf("%d\n", negatives);
}
"""

MODEL = r"""#include <stdio.h>
input private short x[2];
input open short weights[][2];
int main(void) {
    int score = 0;
    for (int i = 0; i < countof(weights); i++) {
        long sum = (long)weights[i][0] * x[0] + (long)weights[i][1] * x[1];
        score += sum > 0;
    }
    printf("%d\n", score);
}
"""

CUBES = r"""#include <stdio.h>
input private short a[], b[];
int main(void) {
    long total = 0;
    for (int i = 0; i < countof(a); i++) total += (long)a[i] * b[i] * a[i];
    printf("%ld\n", total);
}
"""

BITS = r"""#include <stdio.h>
input private short a[], b[];
int main(void) {
    int total = 0;
    for (int i = 0; i < countof(a); i++) total += (a[i] >> 9) + (b[i] >> 3 & 31);
    printf("%d\n", total);
}
"""

INNER_PRODUCT = r"""#include <stdio.h>
input private short a[], b[];
int main(void) {
    long sum = 0;
    for (int i = 0; i < countof(a); i++) sum += a[i] * b[i];
    printf("%ld\n", sum);
}
"""

WEIGHTED = "input open short weights[];\n" + INNER_PRODUCT.replace(
    "a[i] * b[i]", "(long)(a[i] * b[i]) * weights[i]"
)

# A weight on a value that is tested alone, and one on each product.
LONE_WEIGHTS = r"""#include <stdio.h>
input private short a[], b[];
input open short weights[];
int main(void) {
    long sum = 0;
    for (int i = 0; i < countof(a); i++)
        sum += (long)(a[i] * b[i]) * weights[i] + (weights[i] * a[0] > 0);
    printf("%ld\n", sum);
}
"""

RUNNING_TOTAL = r"""sum += a[i] * b[i], printf("%ld\n", (i + 1) * sum + 1);"""

KEPT = f"""#pragma secc precision 32
input private double x[{ROWS}];
input open int parts;
output private double share[{ROWS}];
input output private int same;
int main(void) {{ for (int i = 0; i < {ROWS}; i++) share[i] = x[i] / parts; }}
"""

BALLOTS = r"""#include <stdbool.h>
#include <stdio.h>
input private bool ballots[][3];
int main(void) {
    int votes[3] = {0};
    for (int i = 0; i < countof(ballots); i++)
        for (int c = 0; c < 3; c++) votes[c] += ballots[i][c];
    printf("%d %d %d\n", votes[0], votes[1], votes[2]);
}
"""


def repeated(**values):
    return " ".join(f"--set {name}={','.join([str(v)] * ROWS)}" for name, v in values.items())


def looks_masked(slots):
    """Whether the values are all different, and even over the range of a mask, in their top bits
    and in each of their low ones. The margins are over six deviations."""
    margin = 3.3 / len(slots) ** 0.5
    # A bounded value's mask fills the lower half of its slot.
    heights = [slot.value / slot.size * (1 if slot.size % 2 else 2) for slot in slots]
    shares = [
        statistics.fmean(height < part for height in heights) - part for part in (0.1, 0.5, 0.9)
    ]
    shares += [statistics.fmean(slot.value >> bit & 1 for slot in slots) - 0.5 for bit in range(40)]
    return len({slot.value for slot in slots}) == len(slots) and max(map(abs, shares)) < margin


def tell_nothing(views):
    return all(
        view.shape == views[0].shape
        and looks_masked(view.slots)
        and len(set(view.randomness)) == len(view.randomness)
        for view in views
    )


class CuriousKeyHolder(PrivacyCase):
    def view_of(self, source, private, options="", flags=""):
        self.execute(source, private, f"{TAPPED} {options}", flags)
        return RequestView(self.files()["asked"], self.key())

    def learns_nothing(self, source, secrets, options=""):
        views = [self.view_of(source, private, options) for private in secrets]
        self.assertGreaterEqual(len(views[0].slots), ROWS)
        return tell_nothing(views)

    def check(self, source, secrets):
        self.assertTrue(self.learns_nothing(source, secrets))

    def test_the_judge_sees_through_weak_masks(self):
        slots = self.view_of(COMPARISONS, repeated(a=0, b=0)).slots
        self.assertTrue(looks_masked(slots))
        for weakened in [lambda value: value >> 1, lambda value: value | 1]:
            self.assertFalse(looks_masked([Slot(weakened(s.value), s.size) for s in slots]))

    def test_sees_the_same_for_different_secrets(self):
        self.check(COMPARISONS, [repeated(a=0, b=0), repeated(a=-32768, b=32767)])

    def test_sees_the_same_for_live_and_dead_arms(self):
        self.check(GUARDED, [repeated(a=0, b=5), repeated(a=32767, b=5)])

    def test_sees_the_same_whether_or_not_a_value_overflows(self):
        self.check(OVERFLOWING, [repeated(a=0, b=0), repeated(a=7, b=1)])

    def check_level_3(self, source, secrets, letters):
        views = [self.view_of(source, private, flags="-O3") for private in secrets]
        self.assertEqual(views[0].letters, {"V", *letters})
        self.assertGreaterEqual(len(views[0].slots), ROWS)
        self.assertTrue(tell_nothing(views))

    def test_sees_the_same_for_different_factors(self):
        self.check_level_3(CUBES, [repeated(a=0, b=0), repeated(a=-32768, b=-32768)], "P")
        self.assertEqual(self.decrypt(), f"{ROWS * (-32768) ** 3}\n")

    def test_sees_the_same_for_different_bits(self):
        self.check_level_3(BITS, [repeated(a=0, b=0), repeated(a=-32768, b=32767)], "F")
        self.assertEqual(self.decrypt(), f"{ROWS * (-64 + 31)}\n")

    def test_sees_the_same_for_valid_and_invalid_inputs(self):
        self.build(SUM)
        text = self.secc(f"encrypt p.sce {repeated(rows=0)} -o -")
        shapes = []
        for value in [0, 2**100]:
            self.write("in.enc", with_ciphertexts(text, [self.key().encrypt(value)] * ROWS))
            self.secc(f"exec p.sce in.enc --validate {TAPPED} -o out.enc")
            view = RequestView(self.files()["asked"], self.key())
            self.assertTrue(looks_masked(view.slots))
            shapes.append(view.shape)
        self.assertEqual(*shapes)

    def test_sees_the_same_for_different_models(self):
        views = [
            self.view_of(MODEL, "--set x=5,-9", f"--set weights={','.join([pair] * ROWS)}")
            for pair in ["0,0", "2,3", "-32768,32767"]
        ]
        self.assertTrue(all(looks_masked(view.slots) for view in views))
        self.assertEqual(len({tuple(view.shape) for view in views}), 1)

    def test_sees_the_same_for_weights_of_0_1_and_minus_1(self):
        for level in ["-O2", "-O3"]:
            shapes = set()
            for weights in [(1, 1, 1, 1), (1, -1, -1, 1), (5, 0, 1, 300)]:
                options = f"--set weights={','.join(map(str, weights))}"
                view = self.view_of(LONE_WEIGHTS, "--set a=2,2,2,2 --set b=3,3,3,3", options, level)
                self.assertEqual(self.decrypt(), f"{sum(6 * w + (w > 0) for w in weights)}\n")
                shapes.add(tuple(view.shape))
            self.assertEqual(len(shapes), 1, level)

    def test_kept_values_are_masked_and_cannot_be_linked(self):
        views = [
            self.view_of(KEPT, f"{repeated(x=x)} --set same=7", "--set parts=24 --keep kept.enc")
            for x in [0, 2**47]
        ]
        self.assertTrue(tell_nothing(views))
        files = [ciphertexts_of(self.read(name)) for name in ["in.enc", "out.enc", "kept.enc"]]
        seen = [each % self.key().n for ciphertexts in files for each in ciphertexts]
        self.assertEqual(len(set(seen)), len(seen))


class DegreeTwo(PrivacyCase):
    """Programs whose products `decrypt` finishes."""

    def view_of(self, source, private, options=""):
        self.execute(source, private, options, "-O3")
        return ResultView(self.read("out.enc"), self.key())

    def test_a_result_file_shows_the_output_and_no_factor(self):
        views = []
        for a, b in [(0, 0), (-32768, 0), (1, 32767)]:
            other = ",".join([str(b), str(-b)] * (ROWS // 2))
            views.append(self.view_of(INNER_PRODUCT, f"{repeated(a=a)} --set b={other}"))
            self.assertEqual(self.decrypt(), "0\n")
        self.assertEqual(len(views[0].slots), 2 * ROWS)
        self.assertTrue(tell_nothing(views))
        self.assertEqual([view.values for view in views], [[0]] * 3)

    def test_a_result_file_shows_no_weight(self):
        views = []
        for weight in [0, 1, 2, -1, 77, -32768]:
            views.append(self.view_of(WEIGHTED, repeated(a=3, b=-5), repeated(weights=weight)))
            self.assertEqual(self.decrypt(), f"{-15 * ROWS * weight}\n")
        self.assertTrue(tell_nothing(views))

    def test_packs_have_fresh_randomness(self):
        views = [self.view_of(INNER_PRODUCT, repeated(a=1, b=2))]
        self.secc("exec p.sce in.enc -o out.enc")
        views.append(ResultView(self.read("out.enc"), self.key()))
        self.assertFalse(set(views[0].randomness) & set(views[1].randomness))

    def test_bits_above_the_type_of_a_product_are_masked(self):
        source = INNER_PRODUCT.replace('"%ld\\n", sum', '"%d\\n", (unsigned char)sum')
        values = [self.view_of(source, "--set a=200 --set b=100").values[0] for _ in range(3)]
        self.assertEqual({value % 256 for value in values}, {20000 % 256})
        self.assertEqual(len({value >> 192 for value in values}), 3)

    def test_every_program_agrees_with_c_with_or_without_validation(self):
        for path in sorted((ROOT / "tests/programs/level-3").glob("*.sc")):
            if "protection = encryption" not in path.read_text():
                continue
            with self.subTest(path.name):
                inputs = read_inputs(path.with_suffix(".json"))
                expected = CProgram.read(path, []).output(inputs)
                self.execute(path.read_text(), f"--input {path.with_suffix('.json')}", "", "-O3")
                self.assertEqual(self.decrypt(), expected)
                self.secc(f"exec p.sce in.enc --validate {ORACLE} -o out.enc")
                self.assertEqual(self.decrypt(), expected)

    def test_running_totals_take_no_more_room_than_their_products(self):
        source = INNER_PRODUCT.replace("sum += a[i] * b[i];", RUNNING_TOTAL)
        view = self.view_of(source, repeated(a=-7, b=3))
        totals = [-21 * count * count + 1 for count in range(1, ROWS + 1)] + [-21 * ROWS]
        self.assertEqual(self.decrypt().split(), [str(total) for total in totals])
        self.assertEqual(view.values, totals)
        self.assertLess(self.read("out.enc").count("["), 10 * ROWS)

    def test_a_sum_may_be_longer_than_a_record(self):
        self.view_of(INNER_PRODUCT, " ".join(f"--set {name}={'3,' * 2500}" for name in "ab"))
        self.assertEqual(self.read("out.enc").count("products"), 3)
        self.assertEqual(self.decrypt(), "22500\n")

    def test_an_invalid_factor_is_named_and_spoils_no_mask(self):
        self.execute(INNER_PRODUCT, repeated(a=0, b=0), "", "-O3")
        forged = [self.key().encrypt(2**100)] * (2 * ROWS)
        self.write("in.enc", with_ciphertexts(self.read("in.enc"), forged))
        self.secc(f"exec p.sce in.enc --validate {ORACLE} -o out.enc")
        self.assertTrue(looks_masked(ResultView(self.read("out.enc"), self.key()).slots))
        self.assertEqual(self.decrypt(3), "")
        self.assertIn("in.enc: fault: ", self.stderr)

    def test_a_damaged_factor_gives_no_answer(self):
        self.execute(INNER_PRODUCT, "--set a=1,2,3 --set b=4,5,6", "", "-O3")
        text = self.read("out.enc")
        first, *others = ciphertexts_of(text)
        self.write("out.enc", with_ciphertexts(text, [first ^ 2, *others]))
        self.refused("decrypt p.sce out.enc --key k.key", "a ciphertext was damaged")


class Validation(PrivacyCase):
    def forge(self, name, assignment, values):
        text = self.secc(f"encrypt p.sce --set {assignment} {CIPHERTEXTS} -o -")
        self.write(name, with_ciphertexts(text, [self.key().encrypt(value) for value in values]))

    def test_a_forged_ballot_is_named(self):
        self.build(BALLOTS)
        seen = set()
        for ballot, status in [((0, 0, 1), 0), ((3, -2, 0), 3)]:
            self.secc("encrypt p.sce --set ballots=1,0,0 -o a.enc")
            self.forge("b.enc", "ballots=0,0,0", ballot)
            self.secc(f"exec p.sce a.enc b.enc --validate {TAPPED} -o out.enc --stats s.json")
            sizes = [len(self.files()[name]) for name in ["asked", "answered", "out.enc"]]
            seen.add((self.stderr, *sizes))
            self.assertEqual(self.decrypt(status), "" if status else "1 0 1\n")
        self.assertRegex(self.stderr, r"^b\.enc: fault: .* outside its type\n$")
        self.assertEqual(len(seen), 1)
        self.assertEqual(self.read_json("s.json")["round_trips"], 1)

    def test_every_run_with_an_oracle_checks_its_ciphertexts(self):
        self.build(COMPARISONS)
        self.secc("encrypt p.sce --set a=1 -o a.enc")
        for cells in CELLS:
            for value, printed in [(32767, "32767\n"), (32768, "")]:
                self.forge("b.enc", "b=0", [value])
                self.secc(f"exec p.sce a.enc b.enc {cells} {ORACLE} -o out.enc")
                self.assertEqual(self.decrypt(0 if printed else 3), printed)
            self.assertIn("b.enc: fault: ", self.stderr)

    def test_every_type_is_checked_to_its_ends(self):
        for name, least, most in [
            ("signed char", -(2**7), 2**7 - 1),
            ("unsigned short", 0, 2**16 - 1),
            ("long", -(2**63), 2**63 - 1),
            ("unsigned long", 0, 2**64 - 1),
        ]:
            conversion = "%lu" if least == 0 else "%ld"
            self.build(
                f"#include <stdio.h>\ninput private {name} v;\n"
                f'int main(void) {{ printf("{conversion}", v + 0L); }}'
            )
            for value in [least - 1, least, most, most + 1]:
                self.forge("in.enc", "v=0", [value])
                self.secc(f"exec p.sce in.enc --validate {ORACLE} -o out.enc")
                is_inside = least <= value <= most
                self.assertEqual(self.decrypt(0 if is_inside else 3), str(value) * is_inside)

    def test_reals_are_checked_to_their_ends(self):
        source = (
            '#include <stdio.h>\ninput private double v;\nint main(void) { printf("%d", v > 0); }'
        )
        for precision in [8, 40]:
            self.build(source, f"--key k.pub --precision {precision}")
            end = 2 ** (48 + precision)
            for value in [-end - 1, 1 - end, end - 1, end, 2**200]:
                self.forge("in.enc", "v=0", [value])
                self.secc(f"exec p.sce in.enc --validate {ORACLE} -o out.enc")
                is_inside = abs(value) < end
                self.assertEqual(self.decrypt(0 if is_inside else 3), f"{value > 0:d}" * is_inside)

    def test_it_needs_an_oracle(self):
        self.execute(SUM, "--set rows=1,2", "")
        self.refused("exec p.sce in.enc --validate -o x.enc", "--validate needs an oracle")
