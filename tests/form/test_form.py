"""The page of `secc form`, as a data owner uses it in a browser."""

import time

from tests.driver.case import SUM, CommandCase
from tests.driver.paillier import Key, records_of
from tests.form.browser import ENTER, TAB, TIMEOUT, Browser
from tests.harness.secc import scratch_folder

INNER_PRODUCT = r"""#include <stdio.h>
input private short a[], b[];
int main(void) {
    long sum = 0;
    for (int i = 0; i < countof(a); i++) sum += a[i] * b[i];
    printf("%ld\n", sum);
}
"""

TALLY = r"""#include <stdbool.h>
#include <stdio.h>
input private bool ballots[][3];
int main(void) {
    for (int choice = 0; choice < 3; choice++) {
        int votes = 0;
        for (int i = 0; i < countof(ballots); i++) votes += ballots[i][choice];
        printf("%d ", votes);
    }
}
"""

EVERY_KIND = r"""#pragma secc precision 16
#include <stdbool.h>
#include <stdint.h>
struct item { open char name[6]; private double unit_price; private int8_t marks[2]; };
struct person { open uint8_t age; private bool smokes; };
input struct item items[];
input struct person owner;
input private uint64_t large;
input private double rates[];
input private char note[];
input open char codes[2][3];
int main(void) { return 0; }
"""


class FormTest(CommandCase):
    @classmethod
    def setUpClass(cls):
        cls.downloads = cls.enterClassContext(scratch_folder())
        cls.browser = cls.enterClassContext(Browser(cls.downloads))

    def open_form(self, source, flags=""):
        self.build(source, f"--key k.pub {flags}")
        self.secc("form p.sce -o form.html")
        self.browser.open(self.folder / "form.html")

    def collect(self, name):
        """Waits for the file that the page saves, and moves it to `name`."""
        deadline = time.monotonic() + TIMEOUT
        while not (saved := [path for path in self.downloads.glob("*.enc") if path.stat().st_size]):
            status = self.browser.text("status")
            self.assertNotIn("Nothing was saved", status)
            self.assertLess(time.monotonic(), deadline, status)
            time.sleep(0.05)
        self.write(name, saved[0].read_bytes())
        saved[0].unlink()

    def save(self, name):
        self.browser.click("save")
        self.collect(name)

    def contents(self, name):
        """The header of a `.enc` file, and each value with whether it was encrypted."""
        key = Key(self.read_json("k.key"))
        header, *records, _ = records_of(self.read(name))
        return header, [
            (True, key.decrypt(int(each["v"]))) if "v" in each else (False, int(each["open"]))
            for each in records
        ]

    def test_inner_product_of_two_owners_by_keyboard(self):
        self.open_form(INNER_PRODUCT, "-O3")
        self.browser.type("input-a", f"3, -4, 32767{TAB}{TAB}{ENTER}")
        self.collect("a.enc")
        self.assertIn("It holds: a. Left for others: b.", self.browser.text("status"))
        self.browser.open(self.folder / "form.html")
        self.browser.type("input-b", "10\n5\n-2")
        self.save("b.enc")
        self.secc("exec p.sce a.enc b.enc -o out.enc")
        self.assertEqual(self.decrypt(), f"{30 - 20 - 65534}\n")

    def test_ballots(self):
        self.open_form(TALLY)
        for voter, ballot in enumerate(["0 1 0", "0 1 0", "yes,no,no\n\n0,0,1\n"]):
            self.browser.paste("input-ballots", ballot)
            self.save(f"box/{voter}.enc")
        self.secc("exec p.sce box -o out.enc")
        self.assertEqual(self.decrypt(), "1 2 1 ")
        lines = [self.read(f"box/{voter}.enc").splitlines()[1:-1] for voter in (0, 1)]
        self.assertEqual(len({*lines[0], *lines[1]}), 6, "each value has its own randomiser")

    def test_every_kind_of_value_is_saved_as_encrypt_saves_it(self):
        self.open_form(EVERY_KIND)
        table = (
            'Unit Price\tID\tmarks1\tname\tmarks0\n-0,629\t7\t127\t"a""é"\t-128\n1e-3\t8\t0\t\t7.0'
        )
        for name, text in {
            "items": table,
            "owner.age": "0x2A",
            "owner.smokes": "1",
            "large": str(2**64 - 1),
            "rates": "1.244 -0.00002288818359375 281474976710655.5",
            "note": "Grüße, <b>",
            "codes": "a,b\nxy",
        }.items():
            self.browser.paste(f"input-{name}", text)
        self.save("form.enc")
        self.write("items.tsv", table)
        self.write("rest.json", '{"note": "Grüße, <b>", "codes": ["a,b", "xy"]}')
        self.secc(
            "encrypt p.sce --input items=items.tsv --input rest.json --set owner=42,1 -o cli.enc "
            f"--set large={2**64 - 1} --set rates=1.244,-0.00002288818359375,281474976710655.5"
        )
        self.assertEqual(self.contents("form.enc"), self.contents("cli.enc"))
        self.secc("exec p.sce form.enc -o out.enc")

        text = self.browser.text("inputs")
        for label in ["items partly encrypted", "owner.age not encrypted", "large encrypted"]:
            self.assertIn(label, text)
        self.assertEqual(self.browser.text("fingerprint"), self.contents("cli.enc")[0]["key"][:16])
        self.browser.set_width(320)
        self.addCleanup(self.browser.set_width, 1000)
        self.assertLessEqual(self.browser.script("return document.body.scrollWidth"), 320)

    def test_a_bad_value_gets_a_message_beside_its_field(self):
        self.open_form(EVERY_KIND)
        self.browser.click("save")
        self.assertIn("at least one field", self.browser.text("status"))
        self.browser.type("input-owner.age", f"256{ENTER}")
        self.assertEqual(
            self.browser.text("input-owner.age-message"),
            "“256” is out of range: it must be a whole number from 0 to 255.",
        )
        self.assertIn("missing", self.browser.text("input-owner.smokes-message"))
        self.assertIn("Nothing was saved", self.browser.text("status"))
        self.assertEqual(self.browser.script("return document.activeElement.id"), "input-owner.age")
        for name, text, message in [
            ("large", "-1", "out of range"),
            ("large", "1.000", "not a whole number"),
            ("large", "<img src=x>", "“<img src=x>” is not"),
            ("rates", "1 2 281474976710656", "Value 3: “281474976710656” is out of range"),
            ("rates", "1e-9", "too small"),
            ("rates", "1,5", "ambiguous"),
            ("rates", "1,5\n2,5", "Line 1 has 2 values"),
            ("rates", "1.244; 0,5", "“1.244” is ambiguous"),
            ("rates", "1.244; 0.5", "2 values"),
            ("items", "fig,1,2,3\n\nkiwi,1,2", "Line 3 has 3 values, but needs 4"),
            ("items", "fig,,2,3", "Line 1, unit_price: A value is missing"),
            ("items", "éééé,1,2,3", "it takes 8 bytes, and there is room for 6"),
            ("items", "name,unit price,marks0,marks1", "no values"),
            ("items", "a;b,1,2,3\nc,1,2,3", "2 rows"),
            ("items", "fig,1,2,3\nTotal,1,2,3", "Line 2 seems to hold totals"),
            ("items", "name,price,marks0,marks1\nfig,1,2,3", "none is “unit_price”"),
            ("items", "Stock\nname,unit price,marks0,marks1\nfig,1,2,3", "Line 2 has headings"),
            ("codes", '"a\nb"', "Line 1 has a quote that is not closed"),
            ("codes", "a", "This has 1 row, but needs exactly 2"),
        ]:
            with self.subTest(text):
                self.browser.paste(f"input-{name}", text)
                self.assertIn(message, self.browser.text(f"input-{name}-message"))
        self.assertEqual(list(self.downloads.iterdir()), [])

    def test_the_page_loads_nothing_and_names_stay_text(self):
        self.build(SUM)
        name = "<!--<script>{{x}}é"
        self.write(f"{name}.sce", self.read("p.sce"))
        self.secc(f"form '{name}.sce' -o form.html")
        self.browser.open(self.folder / "form.html")
        self.assertEqual(self.browser.text("program-name"), name)
        self.assertEqual(self.browser.script("return performance.getEntriesByType('resource')"), [])
        fetch = "return fetch('data:,x').then(() => 'loaded', () => 'blocked')"
        self.assertEqual(self.browser.script(fetch), "blocked")

    def test_refusals(self):
        self.build(INNER_PRODUCT, "--g embedded --key k.key")
        self.refused("form p.sce -o form.html", "p.sce holds the secret key")
        self.build("int main(void) { return 0; }")
        self.refused("form p.sce -o form.html", "p.sce has no inputs")
        self.refused("form p.sce -o p.sce", "never overwritten")
