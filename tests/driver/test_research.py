"""What a researcher does: `bench`, short keys, source lines in a trace, and edited CEAL."""

import csv
import re
from xml.etree import ElementTree

from tests.driver.case import LOOKUP, ORACLE, TABLE, CommandCase

WIDE = r"""#include <stdio.h>
input private unsigned long a, b;
private int limit = 42;
int main(void) { printf("%d %d\n", a < b, limit < 50); }
"""
WIDE_DATA = "--set a=1 --set b=18446744073709551615"

PER_ROW = r"""input private int x[];
output private int twice[countof(x)];
int main(void) { for (int i = 0; i < countof(twice); i++) twice[i] = 2 * x[i]; }
"""


class Bench(CommandCase):
    def rows(self):
        return list(csv.DictReader(self.read("study.csv").splitlines()))

    def test_its_counts_are_those_of_run(self):
        self.write("p.sc", LOOKUP)
        self.secc(f"bench p.sc {TABLE} --set query=2 --bits 512,256 -o study")
        self.secc(f"run p.sc {TABLE} --set query=2 --bits 512 --stats s.json")
        rows, stats = self.rows(), self.read_json("s.json")
        self.assertEqual(
            [(row["program"], row["key_bits"]) for row in rows], [("p", "256"), ("p", "512")]
        )
        for name in ["g_calls", "round_trips", "bytes"]:
            self.assertEqual(int(rows[1][name]), stats[name])
        for kind, count in stats["instructions"].items():
            self.assertEqual(int(rows[1][f"{kind}_instructions"]), count)

    def test_programs_are_files_or_folders_with_data_and_names_of_their_own(self):
        self.write("a&b.sc", LOOKUP)
        self.write("a&b.json", '{"keys": [1], "values": [5], "query": 1}')
        self.write("two/main.c", "extern int data; int main(void) { return data < 3; }")
        self.write("two/data.c", "int data = 4;")
        self.secc("bench 'a&b.sc' two/ --private data --private-output --bits 256 -o study")
        self.assertEqual(
            [(row["program"], row["g_calls"]) for row in self.rows()], [("a&b", "4"), ("two", "1")]
        )
        words = set(ElementTree.fromstring(self.read("study.svg")).itertext())
        self.assertLessEqual({"a&b", "two", "256"}, words)

    def test_a_program_that_fails_is_left_out(self):
        self.write("good.c", "int main(void) { return 0; }")
        self.write("bad.c", "int main(void) { return 1; }")
        self.secc("bench bad.c good.c --bits 256 -o study", 3)
        self.assertEqual([row["program"] for row in self.rows()], ["good"])
        self.refused("bench good.c --bits 256,,512 -o study", "--bits takes a whole number")
        self.refused("bench good.c --private nothing -o study", "`nothing`", 1)

    def test_short_keys_serve_where_the_values_fit(self):
        self.write("p.sc", LOOKUP)
        self.assertEqual(
            self.secc(f"run p.sc {TABLE} --set query=2 --g embedded --bits 64"), "-7\n"
        )
        self.refused(f"run p.sc {TABLE} --set query=2 --bits 128", "needs --g embedded")
        self.refused("keygen --bits 128 -o k", "from 256")
        self.write("wide.sc", WIDE)
        self.refused(f"run wide.sc {WIDE_DATA} --g embedded --bits 67", "needs 68 bits")
        self.assertEqual(self.secc(f"run wide.sc {WIDE_DATA} --g embedded --bits 68"), "1 1\n")
        self.secc(f"bench wide.sc {WIDE_DATA} --g embedded --bits 64,128 -o study")
        self.assertIn("needs 68 bits", self.stderr)
        self.assertEqual([row["key_bits"] for row in self.rows()], ["128"])


class Ceal(CommandCase):
    def places(self):
        return {line.split()[3] for line in self.read("t").splitlines()}

    def test_a_trace_names_source_lines(self):
        self.write("p.sc", LOOKUP)
        self.secc(f"run p.sc {TABLE} --set query=2 --bits 256 --g embedded --trace t")
        self.assertLessEqual({"p.sc:4", "p.sc:7", "p.sc:10"}, self.places())

    def test_edited_text_builds_and_runs(self):
        self.build(LOOKUP)
        self.secc("build p.sc --key k.pub --emit ceal -o p.ceal")
        text = self.read("p.ceal")
        self.assertRegex(text, r"\bi_t\d+_\d+\b")
        edited = re.sub(r"\(-1\) (query_t\d+_\d+)", r"(-1) \1; _m1 \1", text, count=1)
        self.write("p.ceal", edited)
        self.secc("build p.ceal -o p.sce")
        self.secc(f"encrypt p.sce {TABLE} --set query=2 -o in.enc")
        self.secc(f"exec p.sce in.enc {ORACLE} -o out.enc --trace t")
        self.assertEqual(self.decrypt(), "8\n")
        self.assertIn("p.sc:10", self.places())

    def test_mistakes_name_their_place(self):
        self.build(LOOKUP)
        self.secc("build p.sc --key k.pub --emit ceal -o p.ceal")
        self.secc("keygen --bits 256 -o other")
        self.refused("build p.ceal --key other.pub -o q.sce", "another key")
        self.write("prime.ceal", re.sub(r"N=\d+", f"N={2**521 - 1}", self.read("p.ceal")))
        self.refused("build prime.ceal -o q.sce", "is prime")
        lines = self.read("p.ceal").splitlines()
        self.write("p.ceal", "\n".join([*lines, "nowhere Z"]))
        self.refused("build p.ceal -o q.sce", f"p.ceal:{len(lines) + 1}:")
        self.write("bare.ceal", "Z Z (-1)\n. Z:0\n")
        self.refused("build bare.ceal -o q.sce", "`#secc` lines")


class Outputs(CommandCase):
    def test_an_output_has_a_row_for_each_of_an_input(self):
        self.build(PER_ROW)
        self.write("none.json", '{"x": []}')
        self.assertIn('"twice": []', self.secc("run --simulate p.sc --input none.json --json"))
        self.secc("encrypt p.sce --set x=1,2,3 -o in.enc")
        self.secc("exec p.sce in.enc -o out.enc --keep kept.enc")
        self.assertIn('"twice": [2, 4, 6]', self.secc("decrypt p.sce out.enc --key k.key --json"))
        self.build(
            "input private int twice[];\noutput private int last;\n"
            "int main(void) { last = twice[countof(twice) - 1]; }"
        )
        self.secc("exec p.sce kept.enc -o out.enc")
        self.assertIn('"last": 6', self.secc("decrypt p.sce out.enc --key k.key --json"))

    def test_only_the_key_holder_learns_a_private_status_and_stderr(self):
        source = (
            'input private int x;\nint main(void) { if (x) fputs("bad\\n", stderr); return x; }'
        )
        self.build(source, "--key k.pub --private-output")
        self.secc("encrypt p.sce --set x=5 -o in.enc")
        self.secc(f"exec p.sce in.enc {ORACLE} -o out.enc")
        self.assertNotIn("bad", self.stderr)
        self.assertEqual(self.decrypt(3), "")
        self.assertIn("bad\nsecc: the program ended with status 5", self.stderr)
