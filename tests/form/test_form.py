"""The page of `secc form`, as a data owner uses it in a browser."""

import json
import re
from pathlib import Path

from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from tests.driver.case import ORACLE, SUM
from tests.form.browser import FormCase
from tests.harness import ROOT

PRELUDE = "#pragma secc precision 8\n#include <stdbool.h>\n#include <stdint.h>\n"
MAIN = "\nint main(void) {}\n"

EVERY_KIND = f"""{PRELUDE}
struct item {{ open char name[6]; private double unit_price; private int8_t marks[2]; }};
struct person {{ open uint8_t age; private bool smokes; }};
input struct item items[];
input struct person owner;
input private uint64_t large;
input private double rates[];
input private char note[];
input open char codes[2][4];
input private int none[];
{MAIN}"""

WARD = f"""{PRELUDE}
enum ward {{
    /// Children's ward
    CHILDREN,
    SURGERY
}};
input struct {{
    private char name[24];
    /// Ward
    open enum ward ward;
    private int days;
    private double dose;
}} beds[];
{MAIN}"""

# Enters each text in a row of its own. One that is refused, as it must be, gives way to the first.
ENTER_EACH = """const [texts, areRefused] = arguments;
const cellIn = (row) => document.getElementById(`input-r-${row}-1`);
texts.forEach((text, at) => {
  cellIn(at)?.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  const cell = cellIn(at + 1);
  const enter = (value) => {
    cell.add?.(new Option(value, value));
    cell.value = value;
    for (const name of ["input", "change"]) cell.dispatchEvent(new Event(name));
  };
  enter(text);
  if ((cell.ariaInvalid === "true") !== areRefused[at]) throw new Error(`misjudged: ${text}`);
  if (areRefused[at]) enter(texts[0]);
});"""


def from_the_manual(name):
    (source,) = ROOT.glob(f"docs/examples/*/{name}")
    return source.read_text()


class Form(FormCase):
    def values(self):
        self.save("form.enc")
        return [value for _, value in self.contents("form.enc")[1]]

    def test_the_manuals_election_by_keyboard(self):
        flags = "--title 'Chair <2030>' --instructions 'Mail it to Kim.'"
        self.open_form(from_the_manual("tally.sc"), flags)
        page = self.browser.find_element(By.TAG_NAME, "main").text
        for words in ["Chair <2030>", "Mail it to Kim.", "Who should chair", "Grace Hopper"]:
            self.assertIn(words, page)
        self.assert_not_saved()
        self.assertIn("Choose exactly one", self.text("input-ballots-message"))
        for voter, keys in enumerate([Keys.DOWN, Keys.SPACE, Keys.SPACE + Keys.DOWN]):
            self.reload()
            self.press(Keys.TAB, keys, Keys.TAB, Keys.ENTER, Keys.ENTER)
            self.collect(f"box/{voter}.enc")
        self.assertRegex(self.text("done"), "host.*key holder must not get it.*\nMail it to Kim")
        self.secc("exec p.sce box -o out.enc")
        self.assertEqual(self.decrypt(), "Ada 1, Grace 2, Alan 0\n")

    def test_the_manuals_auction_takes_one_bid(self):
        self.open_form(from_the_manual("auction.sc"))
        for bid, message in {"1,500": "Write 1500", "1 500": "Give one number"}.items():
            self.reload()
            self.find("input-bids").send_keys(bid, Keys.ENTER)
            self.assertIn(message, self.text("input-bids-message"))
            self.assertEqual(self.marked(), ["input-bids"])
        self.reload()
        self.paste("input-bids", "300\n520\n")
        self.assertIn("It has 2 rows, but there is room for 1", self.text("input-bids-summary"))
        self.paste("input-bids", "1500\n")
        self.save("box/1.enc")
        self.assertEqual(self.contents("box/1.enc")[1], [(True, 1500)])

    def test_the_manuals_auction_is_sealed_unless_ciphertexts_are_asked_for(self):
        bids = [("300", ""), ("1500", "--cells ciphertexts"), ("520", ""), ("520", "")]
        for bidder, (bid, flags) in enumerate(bids):
            self.open_form(from_the_manual("auction.sc"), flags)
            self.press(Keys.TAB, bid, Keys.ENTER)
            self.collect(f"box/{bidder}.enc")
            self.assertEqual("sealed" in self.contents(f"box/{bidder}.enc")[0], not flags)
        # Equal bids share neither their seed nor their bits.
        lines = [set(self.read(f"box/{bidder}.enc").splitlines()[1:]) for bidder in (2, 3)]
        self.assertFalse(lines[0] & lines[1])
        self.secc(f"exec p.sce box {ORACLE} -o out.enc")
        self.assertEqual(self.decrypt(), "bidder 2 pays 520\n")

    def test_ten_thousand_rows_are_sealed(self):
        self.open_form(WARD, "--cells shares")
        table = "".join(f"Pat {at}\t{at % 2}\t{at * 7 % 400 - 9}\t{at}.25\n" for at in range(10000))
        self.paste("input-beds-1-1", table)
        self.assertIn("10,000 rows", self.text("input-beds-summary"))
        self.save("form.enc")
        self.write("t.tsv", table)
        self.secc("encrypt p.sce --input beds=t.tsv --header no --cells shares -o cli.enc")
        self.assertTrue(self.contents("form.enc") == self.contents("cli.enc"))
        self.secc(f"exec p.sce form.enc {ORACLE} -o out.enc")

    def test_two_clicks_save_one_file(self):
        self.open_form(from_the_manual("tally.sc"))
        self.press(Keys.TAB, Keys.SPACE)
        ActionChains(self.browser).double_click(self.find("save")).perform()
        self.collect("a.enc")
        self.assertFalse(self.find("save").is_enabled())
        first = self.text("file-name")
        self.find("download").click()
        self.collect("again.enc")
        self.assertEqual(self.read("again.enc"), self.read("a.enc"))
        self.browser.find_elements(By.CLASS_NAME, "choice")[2].click()
        self.save("b.enc")
        self.assertIn(f"If it replaces {first}", self.text("done"))

    def test_every_kind_of_value_is_saved_as_encrypt_saves_it(self):
        for cells in ["ciphertexts", "shares"]:
            with self.subTest(cells):
                self.check_every_kind(f"--cells {cells}")

    def check_every_kind(self, flags):
        self.open_form(EVERY_KIND, flags)
        table = 'Unit Price (EUR)\tID\tmarks1\tname\tmarks0\n-0,629\t7\t127\t"a""\né"\t-128\n'
        table += "1,244\t8\t0\t\t7"
        self.paste("input-items-1-1", table)
        self.paste("input-owner.age", "0x2A\tyes")
        self.find("input-large").send_keys(str(2**64 - 1))
        self.find("input-rates-1-1").send_keys("1.25", Keys.ENTER)
        self.press("-3", Keys.ENTER, "0,5")
        self.find("input-note").send_keys("Grüße, <b>")
        self.paste("input-codes-1-1", "a,b\nxy")
        self.find("input-codes-keep").click()
        self.find("input-none-none").click()
        self.save("form.enc")
        self.write("items.tsv", table)
        self.write("rest.json", '{"note": "Grüße, <b>", "codes": ["a,b", "xy"], "none": []}')
        self.secc(
            "encrypt p.sce --input items=items.tsv --input rest.json --set owner=42,1 -o cli.enc "
            f"--set large={2**64 - 1} --set rates=1.25,-3,0.5 {flags}"
        )
        self.assertEqual(self.contents("form.enc"), self.contents("cli.enc"))
        self.secc(f"exec p.sce form.enc {ORACLE} -o out.enc")

        for label in ["items partly encrypted", "age not encrypted", "large encrypted"]:
            self.assertIn(label, self.text("inputs"))
        self.assertEqual(self.text("fingerprint"), self.contents("cli.enc")[0]["key"][:16])
        self.set_size(320, 600)
        self.assertLessEqual(self.browser.execute_script("return document.body.scrollWidth"), 320)

    def test_an_owner_may_leave_inputs_to_others(self):
        self.open_form(EVERY_KIND)
        self.assert_not_saved()
        self.find("input-owner.age").send_keys("7", Keys.ENTER)
        self.assertEqual(self.marked(), ["input-owner.smokes"])
        self.find("input-owner-clear").click()
        self.find("input-large").send_keys("5")
        self.assertEqual(self.values(), [5])
        self.assertIn("It holds “large”. Left for others: “items”", self.text("done"))

    def test_the_form_and_encrypt_read_a_value_alike(self):
        vectors = json.loads(Path(__file__).with_name("values.json").read_text())
        for name, cases in vectors.items():
            declaration = name.removesuffix(" in floating point")
            prelude = PRELUDE if declaration == name else ""
            self.open_form(f"{prelude}input private struct {{ {declaration}; }} r[];{MAIN}")
            for text, value in cases:
                with self.subTest(declaration=declaration, text=text):
                    self.write("t.tsv", f"id\tx\n1\t{text}\n")
                    self.secc("encrypt p.sce --input r=t.tsv -o cli.enc", 2 * (value is None))
                    if value is not None:
                        values = [each for _, each in self.contents("cli.enc")[1]]
                        self.assertEqual(values, value if isinstance(value, list) else [value])
            self.browser.execute_script(
                ENTER_EACH,
                [text for text, _ in cases],
                [value is None for _, value in cases],
            )
            wanted = [cases[0][1] if value is None else value for _, value in cases]
            flat = [
                each for value in wanted for each in (value if isinstance(value, list) else [value])
            ]
            self.assertEqual(self.values(), flat, declaration)

    def test_a_pasted_table_shows_each_cell_as_understood(self):
        self.open_form(WARD)
        self.paste(
            "input-beds-1-1", "Week 3\nDose;Name;Ward;Days\n1,250;Ann;children;4\n2,5;Bo;1;9\n"
        )
        rows = [["Ann", "Children's ward", "4", "1.25"], ["Bo", "SURGERY", "9", "2.5"]]
        self.assertEqual((self.cells("beds"), self.marked()), (rows, []))
        self.paste("input-beds-1-1", "Cy\tward 9\t\t1.500\n\t\t\t\nDi\tsurgery\t1 200\t7\n")
        bad = ["1-2", "1-3", "1-4", "2-1", "2-2", "2-3", "2-4", "3-3"]
        self.assertEqual(self.marked(), [f"input-beds-{cell}" for cell in bad])
        scroller = self.browser.find_element(By.CLASS_NAME, "scroller")
        self.assertEqual(scroller.get_property("scrollWidth"), scroller.get_property("clientWidth"))
        self.assertIn("Ward: “ward 9” is not one of the choices", self.text("input-beds-1-message"))
        self.assert_not_saved()
        self.paste("input-beds-1-3", "1\t2\t3\n")
        self.assertIn("It has 3 columns, but there is room for 2", self.text("input-beds-summary"))

    def test_a_grid_is_filled_by_keyboard(self):
        self.open_form(WARD, "--cells shares")
        self.press(Keys.TAB, "Al", Keys.TAB, "S", Keys.TAB, "3", Keys.TAB, "0.5", Keys.TAB)
        self.press(Keys.TAB, "Bo", Keys.TAB, "C", Keys.TAB, "x", Keys.TAB, "2")
        self.find("save").send_keys(Keys.ENTER)
        self.assertEqual(self.browser.switch_to.active_element, self.find("input-beds-2-3"))
        self.with_control("a")
        self.press("4")
        self.find("save").send_keys(Keys.ENTER)
        self.collect("form.enc")
        values = [value for _, value in self.contents("form.enc")[1]]
        self.assertEqual(
            values, [*b"Al".ljust(24, b"\0"), 1, 3, 128, *b"Bo".ljust(24, b"\0"), 0, 4, 512]
        )

    def test_a_pasted_column_never_slips(self):
        self.open_form(f"{PRELUDE}input private double kwh[];{MAIN}")
        self.paste("input-kwh-1-1", "kWh\r\n1,5\r\n\r\n2,25\r\n")
        self.assertEqual(self.cells("kwh"), [["1.5"], [""], ["2.25"]])
        self.assert_not_saved()
        self.assertEqual(self.browser.switch_to.active_element, self.find("input-kwh-2-1"))
        self.find("input-kwh-2-remove").send_keys(Keys.ENTER)
        self.assertEqual(self.values(), [384, 576])

    def test_decimal_commas_never_part_two_columns(self):
        self.open_form(f"{PRELUDE}input private double pairs[][2];{MAIN}")
        self.paste("input-pairs-1-1", "1,5\n2,25\n")
        self.assertEqual(self.cells("pairs"), [["1.5", ""], ["2.25", ""]])

    def test_a_heading_or_totals_are_asked_about(self):
        self.open_form(f"input struct {{ open char name[9]; open int pay; }} staff[];{MAIN}")
        self.paste("input-staff-1-2", "15\n7\n22")
        self.assertIn("Is row 3, “22”, a row of totals?", self.text("input-staff-summary"))
        self.find("input-staff-drop").click()
        self.paste("input-staff-1-1", "Who\nAnn\nBo")
        self.assert_not_saved()
        self.assertIn("Is row 1, “Who”, a heading?", self.text("input-staff-summary"))
        self.press(Keys.TAB, Keys.ENTER)
        self.assertEqual(self.cells("staff"), [["Ann", "15"], ["Bo", "7"]])
        self.paste("input-staff-1-1", "Shell\t5\nTotal\t9")
        self.find("input-staff-keep").click()
        self.assertEqual(self.values()[9::10], [5, 9])

    def test_each_pasted_ballot_has_one_vote(self):
        self.open_form(f"#pragma secc input b one_hot\ninput private int b[][3];{MAIN}")
        self.paste("input-b-paste", "0,1,0\n0,2,0\n1,1,0")
        self.assertIn("2 problems", self.text("input-b-summary"))
        self.assert_not_saved()
        for _ in range(2):
            self.find("input-b-2-remove").send_keys(Keys.ENTER)
        self.find("input-b-2-3").click()
        self.assertEqual(self.values(), [0, 1, 0, 0, 0, 1])

    def test_a_text_leaves_room_for_its_end(self):
        self.open_form(f"input open char code[3];{MAIN}")
        self.find("input-code").send_keys("abc", Keys.ENTER)
        self.assertIn("there is room for 2 characters", self.text("input-code-message"))
        self.assertIn("Nothing was saved", self.text("status"))
        self.find("input-code-message").find_element(By.TAG_NAME, "button").click()
        self.assertEqual(self.values(), [97, 98, 99])

    def test_a_problem_far_down_is_brought_into_sight(self):
        self.open_form(SUM)
        self.set_size(360, 640)
        self.paste("input-rows-1-1", "3\t4\n" * 154 + "3\t<img src=x>\n" + "3\t4\n" * 45)
        self.assert_not_saved()
        message = self.find("input-rows-155-message")
        self.assertIn("“<img src=x>” is not", message.text)
        self.assertTrue(self.is_in_sight(message))

    def test_long_work_shows_the_time_left_and_can_be_cancelled(self):
        self.secc("keygen --bits 1024 -o k")
        self.open_form(WARD)
        self.set_size(360, 640)
        self.paste("input-beds-1-1", "Ann\t0\t1\t2\n" * 5000)
        self.find("save").click()
        self.wait_until(lambda: re.fullmatch(r"About \d+ \w+ left", self.text("time-left")))
        self.browser.execute_script("scrollTo(0, 0)")
        self.assertTrue(self.is_in_sight(self.find("progress")))
        self.find("cancel").click()
        self.assertEqual(self.text("status"), "Nothing was saved: you cancelled it.")
        self.assertTrue(self.find("save").is_enabled())

    def test_many_values_each_get_their_own_randomiser(self):
        self.open_form(SUM)
        self.paste("input-rows-1-1", "1\t0\n" * 3000)
        self.save("form.enc")
        self.assertEqual(len(set(self.read("form.enc").splitlines())), 6002)
        self.secc("exec p.sce form.enc -o out.enc")
        self.assertEqual(self.decrypt(), "3000 0, last 1\n")

    def test_the_page_keeps_what_is_typed_to_itself(self):
        self.build(SUM)
        name = "<!--<script>{{x}}é"
        self.write(f"{name}.sce", self.read("p.sce"))
        self.secc(f"form '{name}.sce' -o form.html")
        self.reload()
        self.assertEqual(self.text("title"), f"Your data for {name}")
        run = self.browser.execute_script
        self.assertEqual(run("return performance.getEntriesByType('resource')"), [])
        self.assertEqual(run("return fetch('data:,x').then(() => 'loaded', () => 'no')"), "no")
        for part in ["1-1", "1-message", "summary"]:
            self.assertFalse(self.find(f"input-rows-{part}").get_property("translate"))

    def test_refusals(self):
        self.build(from_the_manual("auction.sc"), "--g embedded --key k.key")
        self.refused("form p.sce -o form.html", "p.sce holds the secret key")
        self.build("int main(void) { return 0; }")
        self.refused("form p.sce -o form.html", "p.sce has no inputs")
        self.refused("form p.sce -o p.sce", "never overwritten")
