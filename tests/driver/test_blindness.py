"""A key holder who studies all that it gets, and an owner who cheats."""

import statistics

from tests.driver.case import LOOKUP, ORACLE, SUM, TABLE
from tests.driver.paillier import ciphertexts_of, with_ciphertexts
from tests.driver.test_privacy import PrivacyCase
from tests.driver.wiretap import View

TAPPED = "--oracle 'tee asked | secc oracle --key k.key | tee answered'"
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


class CuriousKeyHolder(PrivacyCase):
    def view_of(self, source, private, options="", flags=""):
        self.execute(source, private, f"{TAPPED} {options}", flags)
        return View(self.files()["asked"], self.key())

    def learns_nothing(self, source, secrets, options="", flags=""):
        views = [self.view_of(source, private, options, flags) for private in secrets]
        self.assertGreaterEqual(len(views[0].slots), ROWS)
        return all(
            view.shape == views[0].shape
            and looks_masked(view.slots)
            and len(set(view.randomness)) == len(view.randomness)
            for view in views
        )

    def check(self, source, secrets):
        self.assertTrue(self.learns_nothing(source, secrets))
        self.assertFalse(self.learns_nothing(source, secrets, "--oracle-protocol 1"))

    def test_sees_the_same_for_different_secrets(self):
        self.check(COMPARISONS, [repeated(a=0, b=0), repeated(a=-32768, b=32767)])

    def test_sees_the_same_for_live_and_dead_arms(self):
        self.check(GUARDED, [repeated(a=0, b=5), repeated(a=32767, b=5)])

    def test_sees_the_same_whether_or_not_a_value_overflows(self):
        self.check(OVERFLOWING, [repeated(a=0, b=0), repeated(a=7, b=1)])

    def test_sees_the_same_for_valid_and_invalid_inputs(self):
        self.build(SUM)
        text = self.secc(f"encrypt p.sce {repeated(rows=0)} -o -")
        shapes = []
        for value in [0, 2**100]:
            self.write("in.enc", with_ciphertexts(text, [self.key().encrypt(value)] * ROWS))
            self.secc(f"exec p.sce in.enc --validate {TAPPED} -o out.enc")
            view = View(self.files()["asked"], self.key())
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


class Protocols(PrivacyCase):
    def test_statistics_tell_the_protocol_and_its_bytes(self):
        for option, is_blind in [
            ("", True),
            ("--oracle-protocol 2", True),
            ("--oracle-protocol 1", False),
        ]:
            self.execute(LOOKUP, f"{TABLE} --set query=2", f"{TAPPED} {option} --stats s.json")
            self.assertEqual(self.decrypt(), "-7\n")
            stats = self.read_json("s.json")
            self.assertEqual((stats["protection"], stats["blind"]), ("oracle", is_blind))
            self.assertEqual(stats["bytes"], len(self.files()["asked"] + self.files()["answered"]))
            self.secc(f"run p.sc {TABLE} --set query=2 --key k.key {option} --stats r.json")
            for field in ["blind", "bytes", "g_calls", "round_trips"]:
                self.assertEqual(self.read_json("r.json")[field], stats[field], field)

    def test_an_oracle_of_protocol_1_draws_a_warning_or_is_refused(self):
        # It is ours, but for the first request, which it answers as protocol 1 does.
        old = (
            "{ dd bs=1 count=76 status=none; dd bs=1 count=5 status=none >/dev/null; cat; } | "
            "secc oracle --key k.key | "
            "{ dd bs=1 count=76 status=none; printf 'A\\0\\0\\0\\0'; cat; }"
        )
        self.write("old.sh", old)
        self.execute(LOOKUP, f"{TABLE} --set query=2", "--oracle 'sh old.sh' --stats s.json")
        self.assertIn("will see every value that G tests", self.stderr)
        self.assertFalse(self.read_json("s.json")["blind"])
        self.assertEqual(self.decrypt(), "-7\n")
        for option in ["--oracle-protocol 2", "--validate"]:
            command = f"exec p.sce in.enc --oracle 'sh old.sh' {option} -o x.enc"
            self.refused(command, "speaks only protocol 1")


class Validation(PrivacyCase):
    def forge(self, name, assignment, values):
        text = self.secc(f"encrypt p.sce --set {assignment} -o -")
        self.write(name, with_ciphertexts(text, [self.key().encrypt(value) for value in values]))

    def test_a_forged_ballot_counts_as_nothing_and_is_named(self):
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
        totals = [self.key().decrypt(each) for each in ciphertexts_of(self.read("out.enc"))[:3]]
        self.assertEqual([total % 2**32 for total in totals], [1, 0, 0])
        self.assertEqual(len(seen), 1)
        self.assertEqual(self.read_json("s.json")["round_trips"], 1)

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

    def test_it_needs_a_blind_oracle(self):
        self.execute(SUM, "--set rows=1,2", "")
        self.refused("exec p.sce in.enc --validate -o x.enc", "--validate needs an oracle")
        command = f"exec p.sce in.enc --validate {ORACLE} --oracle-protocol 1 -o x.enc"
        self.refused(command, "--validate needs protocol 2")
