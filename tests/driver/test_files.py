"""The host's account of its files: each owner's rows count once, and no file is lost."""

import json
import re

from tests.driver.case import ENVIRONMENT, LOOKUP, ORACLE, SUM, TABLE, CommandCase
from tests.driver.paillier import records_of

TILL = """input output private long total;
input private int sales[];
int main(void) { for (int i = 0; i < countof(sales); i++) total += sales[i]; }
"""

# Stands in for `fsync`, and notes what it was called on.
SYNC_NOTER = r"""#include <stdio.h>
#include <sys/stat.h>
int fsync(int file) {
    struct stat status;
    fstat(file, &status);
    return fprintf(stderr, "synced %lu\n", status.st_ino) < 0;
}
"""


class FilesCase(CommandCase):
    def encrypt(self, name, data):
        self.write(name, self.secc(f"encrypt p.sce {data} -o -"))


class Folders(FilesCase):
    def setUp(self):
        super().setUp()
        self.build(SUM)

    def test_files_are_known_by_content_and_sorted_by_number(self):
        names = ["2.enc", "10.enc", "b.enc (1)", "d.enc.txt"]
        for name in names:
            self.encrypt(f"box/{name}", "--set rows=1,2,3,4")
        self.write("box/._2.enc", b"\0\5\26\7")
        for number in range(100):
            self.write(f"box/note{number}.txt", "{}")
        listed = self.secc("exec p.sce box -o out.enc --list-rows -").splitlines()[1:]
        self.assertEqual(listed, [f"rows,{2 * at},2,box/{name}" for at, name in enumerate(names)])
        self.assertRegex(self.stderr, r"skipping .*box/\._2.enc, box/note0.txt.* and 81 more\n")
        self.assertIn("4 files with 8 rows of `rows`", self.stderr)
        self.write("box/empty.enc", "")
        self.refused("exec p.sce box -o out.enc", "box/empty.enc is cut off")

    def test_copies_are_refused_in_a_short_list(self):
        self.encrypt("box/0.enc", "--set rows=1,2")
        self.refused("exec p.sce box box/0.enc -o out.enc", "box/0.enc is given twice")
        self.write("box/0.enc (1)", self.read("box/0.enc").replace("\n", "\r\n"))
        self.refused("exec p.sce box -o out.enc", "box/0.enc (1) is a copy of box/0.enc")
        for number in range(1, 100):
            self.write(f"box/{number}.enc", self.read("box/0.enc"))
        self.refused("exec p.sce box -o out.enc", "100 files cannot be used")
        self.assertTrue(self.stderr.endswith("would count twice\n  and 80 more\n"))

    def test_equal_open_values_are_no_copies(self):
        self.build(SUM.replace("private", "open"))
        self.encrypt("a.enc", "--set rows=1,2")
        self.encrypt("b.enc", "--set rows=1,2")
        self.secc("exec p.sce a.enc b.enc -o out.enc")
        self.assertEqual(self.decrypt(), "2 4, last 1\n")

    def test_damaged_and_repeated_files_are_listed_at_once(self):
        for name in "abc":
            self.encrypt(f"{name}.enc", "--set rows=1,2")
        self.write("cut.enc", self.read("b.enc")[:-80])
        self.write("bad.enc", self.read("c.enc").replace('"end": "', '"end": "0'))
        self.write("a2.enc", self.read("a.enc"))
        self.write("b2.enc", self.read("b.enc"))
        self.write("none.enc", "")
        files = "a.enc cut.enc a2.enc b.enc bad.enc b2.enc"
        for more, count in [("", 4), ("none.enc", 5)]:
            self.refused(f"exec p.sce {files} {more} -o out.enc", f"{count} files cannot be used")
            for name in ["cut.enc", "bad.enc", "a2.enc", "b2.enc", more]:
                self.assertIn(name, self.stderr)

    def test_a_file_may_hold_inputs_that_the_program_does_not_use(self):
        self.build("input private int before, rows[][2], after[2]; int main(void) {}")
        self.encrypt("a.enc", "--set before=9 --set rows=1,2 --set after=8,7")
        self.encrypt("b.enc", "--set before=9")
        self.build(SUM)
        self.secc("exec p.sce a.enc b.enc -o out.enc")
        self.assertIn("does not use `after` and `before`", self.stderr)
        self.assertIn("b.enc is of no use", self.stderr)
        self.assertEqual(self.decrypt(), "1 2, last 1\n")
        self.write("a.enc", self.read("a.enc")[:-80])
        self.refused("exec p.sce a.enc -o out.enc", "cut off")

    def test_results_never_replace_encrypted_inputs(self):
        for name in "abc":
            self.encrypt(f"{name}.enc", "--set rows=1,2")
        for outputs in ["-o a.enc", "-o out.enc --stats a.enc", "-o out.enc --keep a.enc"]:
            self.refused(f"exec p.sce {outputs} b.enc c.enc", "a.enc holds encrypted inputs")
        self.refused("build p.sc --key k.pub -o a.enc", "a.enc holds encrypted inputs")
        self.secc("encrypt p.sce --set rows=5,6 -o a.enc")
        for name in "ba":
            self.secc(f"exec p.sce {name}.enc -o out.enc")
        self.assertEqual(self.decrypt(), "5 6, last 5\n")


class Owners(FilesCase):
    def test_rows_that_would_pair_up_wrongly_are_refused(self):
        self.build("input private int age[], pay[]; int main(void) {}")
        self.encrypt("a.enc", "--set age=1,2 --set pay=3")
        self.encrypt("b.enc", "--set age=4 --set pay=5,6")
        self.encrypt("c.enc", "--set age=7 --set pay=8")
        execute = "exec p.sce a.enc b.enc c.enc -o out.enc"
        self.refused(execute, "a.enc has 2 rows of `age`, but 1 of `pay` and b.enc has 1 row")
        self.assertNotIn("c.enc", self.stderr)
        self.secc(f"{execute} --unpaired")
        self.secc("exec p.sce a.enc -o out.enc")

    def test_a_file_for_each_input_must_come_in_the_same_order(self):
        self.build("input private int age[], pay[]; int main(void) {}")
        for name in ["age", "pay"]:
            self.encrypt(f"a-{name}", f"--set {name}=1,2")
            self.encrypt(f"b-{name}", f"--set {name}=3")
        self.refused("exec p.sce a-age b-age b-pay a-pay -o out.enc", "1 of `pay` are in b-pay")
        self.secc("exec p.sce a-age b-age a-pay b-pay -o out.enc")

    def test_encrypt_says_what_it_took(self):
        self.build("""input struct { open char name[4]; private int pay; } staff[];
            input open int year; input private int bonus; int main(void) {}""")
        key = re.search(r"fingerprint +(\w{8})", self.secc("inspect k.pub"))[1]
        self.encrypt("a.enc", "--set staff=Ann,1,Bo,2 --set year=2000")
        self.assertIn(f"took 2 rows of `staff` and `year` for the key {key}", self.stderr)
        self.assertRegex(self.stderr, "in clear.*: `staff.name` and `year`\n")
        self.encrypt("a.enc", "--set staff=Anna,1")
        self.assertIn("`Anna` leaves no room for a final zero", self.stderr)
        self.encrypt("a.enc", "--set bonus=1")
        self.assertIn("all values are encrypted", self.stderr)

    def test_the_last_letter_of_a_file_is_not_lost(self):
        self.write("p.sc", "input output open char names[1][8]; int main(void) {}")
        self.write("t.csv", "names\nMinh")
        printed = self.secc("run --plain p.sc --input names=t.csv --encoding CP1258 --json")
        self.assertIn('["Minh"]', printed)


class Resaved(FilesCase):
    def resave(self, name):
        records = [dict(reversed(record.items())) for record in records_of(self.read(name))]
        self.write(name, "".join(json.dumps(record) + "\r\n" for record in records))

    def test_a_json_tool_may_reorder_members_but_lines_must_end(self):
        self.build(LOOKUP)
        for cells in ["shares", "ciphertexts"]:
            self.encrypt("in.enc", f"{TABLE} --set query=2 --cells {cells}")
            self.resave("in.enc")
            self.secc(f"exec p.sce in.enc {ORACLE} --cells {cells} -o out.enc")
            self.resave("out.enc")
            self.assertEqual(self.decrypt(), "-7\n")
        self.write("in.enc", self.read("in.enc").replace("\n", "\r"))
        self.refused(f"exec p.sce in.enc {ORACLE} -o new.enc", "in.enc: lines end in CR alone")


class KeptFiles(FilesCase):
    def setUp(self):
        super().setUp()
        self.build(TILL)
        self.encrypt("0.enc", "--set total=0")
        for day, sales in {"mon": 1, "tue": 20, "wed": 300}.items():
            self.encrypt(f"{day}.enc", f"--set sales={sales}")

    def total(self):
        return self.secc("decrypt p.sce out.enc --key k.key --json")

    def test_a_file_counts_once_over_a_chain_of_runs(self):
        self.secc("exec p.sce 0.enc mon.enc -o out.enc --keep 1.enc")
        self.secc("exec p.sce 1.enc tue.enc -o out.enc --keep 2.enc")
        for files in ["2.enc mon.enc", "tue.enc 2.enc", "wed.enc 2.enc mon.enc"]:
            self.refused(
                f"exec p.sce {files} -o out.enc --keep 3.enc", "already counted into 2.enc"
            )
        self.secc("exec p.sce 2.enc wed.enc --reuse mon.enc -o out.enc --keep 1.enc")
        self.assertIn('"total": 322', self.total())
        self.refused("exec p.sce 1.enc mon.enc -o out.enc", "already counted into 1.enc")

    def test_joined_subtotals_share_no_file(self):
        self.build("input private int sales[]; output private int part[1]; int main(void) {}")
        for name, files in {"a": "mon.enc tue.enc", "b": "tue.enc", "c": "wed.enc"}.items():
            self.secc(f"exec p.sce {files} -o out.enc --keep {name}.enc")
        self.build("input private int part[]; int main(void) {}")
        self.refused("exec p.sce a.enc b.enc -o out.enc", "b.enc and a.enc have counted the same")
        self.secc("exec p.sce a.enc c.enc -o out.enc")

    def test_results_and_kept_file_are_written_both_or_neither(self):
        for outputs in ["-o /dev/full --keep 1.enc", "-o out.enc --keep /dev/full"]:
            self.refused(f"exec p.sce 0.enc mon.enc {outputs}", "no space left")

    def test_keys_and_kept_files_are_synced_with_their_folder(self):
        self.write("noter.c", SYNC_NOTER)
        self.shell("gcc -shared -fPIC noter.c -o noter.so")
        noting = {**ENVIRONMENT, "LD_PRELOAD": str(self.folder / "noter.so")}
        noting["ASAN_OPTIONS"] = noting.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        for command, names in {
            "keygen --bits 256 -o new": ["new.key", "new.pub", "."],
            "exec p.sce 0.enc mon.enc -o out.enc --keep 1.enc": ["1.enc", "out.enc", "."],
        }.items():
            self.secc(command, env=noting)
            for name in names:
                self.assertIn(f"synced {(self.folder / name).stat().st_ino}\n", self.stderr)
