"""What the files and the answers of an honest run give away."""

from tests.driver.case import CIPHERTEXTS, LOOKUP, ORACLE, SUM, TABLE, CommandCase
from tests.driver.paillier import Key, ciphertexts_of, records_of, with_ciphertexts
from tests.programs.results import values_in

# The signs of 2^i modulo a number M are the binary digits of 1/M.
DOUBLING = r"""#include <stdio.h>
input private int seed;
int main(void) {
    int x = seed;
    for (int i = 0; i < 2100; i++) {
        x = x + x;
        printf("%d", x < 0);
    }
}
"""

INVOICE = r"""#include <stdio.h>
input private short quantity;
input open short price, fee;
int main(void) {
    int net = quantity * price;
    printf("%d %d %d\n", net, net + fee, quantity);
}
"""

WRAPPING = r"""#include <stdint.h>
#include <stdio.h>
input private uint8_t a, b;
int main(void) { printf("%d\n", (uint8_t)(a + b)); }
"""

SCORE = r"""#pragma secc precision 32
#include <stdio.h>
input private double x;
input open double weight; input open int parts;
int main(void) { printf("%ld\n", (long)(100 * weight * x / parts)); }
"""

# Line 6 faults on a value above 9, and line 7 on a 0.
HISTOGRAM = r"""#include <stdio.h>
input private unsigned char v[];
int counts[10], total;
int main(void) {
    for (int i = 0; i < countof(v); i++) {
        counts[v[i]]++;
        total += 9 / v[i];
    }
    printf("%d %d\n", counts[3], total);
}
"""


class PrivacyCase(CommandCase):
    """Its cells are ciphertexts."""

    def key(self):
        return Key(self.read_json("k.key"))

    def execute(self, source, private, options=ORACLE, flags=""):
        self.build(source, f"--key k.pub {flags}")
        self.secc(f"encrypt p.sce {private} {CIPHERTEXTS} -o in.enc")
        self.secc(f"exec p.sce in.enc {options} {CIPHERTEXTS} -o out.enc")


class TheKey(PrivacyCase):
    def test_signs_of_an_overflowed_value_do_not_factor_the_modulus(self):
        self.secc("keygen --bits 512 -o k")
        self.execute(DOUBLING, "--set seed=1")
        digits = self.secc("decrypt p.sce out.enc --key k.key", status=None)
        guess = 2 ** (len(digits) + 1) // max(1, int(digits or "0", 2))
        self.assertFalse({guess - 1, guess, guess + 1} & {self.key().p, self.key().q})

    def test_every_party_is_warned_of_a_short_key(self):
        self.build(SUM)
        warnings = [self.stderr]
        for command in ["encrypt p.sce --set rows=1,2 -o in.enc", "exec p.sce in.enc -o out.enc"]:
            self.secc(command)
            warnings.append(self.stderr)
        for warning in warnings:
            self.assertIn("a 256-bit key is too short", warning)

    def test_an_owner_is_warned_of_an_image_that_holds_the_key(self):
        for flags, holds_key in [("--key k.pub", False), ("--key k.key --g embedded", True)]:
            self.build(LOOKUP, flags)
            self.secc("encrypt p.sce --set query=1 -o in.enc")
            self.assertEqual("p.sce holds the secret key" in self.stderr, holds_key)

    def test_ceal_keeps_the_image_of_an_embedded_g_secret(self):
        for flags, mode in [("--key k.pub", 0o644), ("--key k.key --g embedded", 0o600)]:
            self.build(LOOKUP)
            self.secc(f"build p.sc {flags} --emit ceal -o q.sca")
            self.shell("umask 022; ceal -e q.sca")
            self.assertEqual(self.mode("q.sce"), mode)


class Results(PrivacyCase):
    def test_results_cannot_be_linked(self):
        self.execute(INVOICE, "--set quantity=7", "--set price=1234 --set fee=77")
        self.assertEqual(self.decrypt(), "8638 8715 7\n")
        n = self.key().n
        # Ciphertexts with the same randomness agree modulo N.
        quantity = ciphertexts_of(self.read("in.enc"))[0]
        seen = [quantity, pow(quantity, 1234, n), *ciphertexts_of(self.read("out.enc"))]
        self.assertEqual(len({ciphertext % n for ciphertext in seen}), 5)

    def plaintexts(self):
        return [self.key().decrypt(each) for each in ciphertexts_of(self.read("out.enc"))]

    def test_bits_above_a_type_are_masked(self):
        seen = set()
        for _ in range(3):
            self.execute(WRAPPING, "--set a=200 --set b=100", "")
            self.assertEqual(self.decrypt(), "44\n")
            seen.update(self.plaintexts())
        self.assertEqual(len({plaintext >> 192 for plaintext in seen}), 3)

    def test_a_real_made_an_integer_shows_no_more_digits_and_no_divisor(self):
        for model in ["--set weight=0.371 --set parts=3", "--set weight=0.8702 --set parts=7"]:
            self.build(SCORE)
            self.secc("encrypt p.sce --set x=2 -o in.enc")
            self.secc(f"exec p.sce in.enc {ORACLE} {model} {CIPHERTEXTS} -o out.enc")
            self.assertEqual(values_in(self.folder / "out.enc", self.folder / "k.key"), ["[24]"])
            self.assertFalse([each for each in records_of(self.read("out.enc")) if "open" in each])

    def test_fault_records_say_only_whether_a_site_faulted(self):
        sizes = set()
        for values, printed in [("3", "1 3\n"), ("3," * 20, "20 60\n"), ("3,12,1,77", "")]:
            self.execute(HISTOGRAM, f"--set v={values}")
            self.assertEqual(self.decrypt(0 if printed else 3), printed)
            sizes.add(len(self.read("out.enc")))
        self.assertRegex(self.stderr, r"^p.sc:6: fault: [^\n]*\n$")
        self.assertEqual(len(sizes), 1)
        # Two passes faulted at the one site, and none at the other.
        flags = [each for each in records_of(self.read("out.enc")) if "private_fault" in each]
        faulted, clean = (self.key().decrypt(int(each["v"])) for each in flags)
        self.assertGreater(faulted, 2**192)
        self.assertEqual(clean, 0)

    def test_every_site_that_faulted_is_named(self):
        self.execute(HISTOGRAM, "--set v=0,12")
        self.decrypt(status=3)
        self.assertRegex(self.stderr, r"p.sc:6: fault: .*\np.sc:7: note: this happened too")

    def test_a_flipped_bit_gives_no_answer(self):
        for source in [SUM, SUM.replace("long", "unsigned long").replace("%ld", "%lu")]:
            self.execute(source, "--set rows=1,2", "")
            text = self.read("out.enc")
            first, *others = ciphertexts_of(text)
            self.write("out.enc", with_ciphertexts(text, [first ^ 2, *others]))
            self.refused("decrypt p.sce out.enc --key k.key", "out.enc: a result is far outside")

    def test_a_scaled_ciphertext_is_refused(self):
        self.execute(LOOKUP, f"{TABLE} --set query=2")
        for name, command in {
            "in.enc": f"exec p.sce in.enc {ORACLE} -o x.enc",
            "out.enc": "decrypt p.sce out.enc --key k.key",
        }.items():
            self.write(name, self.read(name).replace('"e": 0', '"e": -32', 1))
            self.refused(command, "its exponent `e` is not 0")
