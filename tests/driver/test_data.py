"""Records on their way in, and outputs on their way out."""

import json

from tests.driver.case import ORACLE, CommandCase

STAFF = r"""#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
struct person {
    open char name[4];
    struct { private int16_t pay; open bool works; };
    private struct { uint8_t marks[2]; } school;
};
input struct person staff[];
output struct person last;
output private uint64_t wrapped = 1;
output private bool rich;
output private int8_t small;
output open int rows;
int main(void) {
    for (; rows < countof(staff); rows++) {
        last = staff[rows];
        wrapped -= staff[rows].school.marks[1];
        small += staff[rows].pay;
        rich |= staff[rows].pay > 100;
    }
    printf("caf\xc3\xa9 %s\n", last.name);
    exit(0);
}
"""
TABLE = "Pay,name,works,school.marks_1,school.marks_2\n200,Ann,true,1,2\n-7,Bo,0,3,255\n"
OUTPUTS = {
    "last": {"name": "Bo", "pay": -7, "works": False, "school": {"marks": [3, 255]}},
    "wrapped": 2**64 - 256,
    "rich": True,
    "small": -63,
    "rows": 2,
}
RESULTS = {"text": "café Bo\n", "outputs": OUTPUTS}
DECRYPT = "decrypt p.sce out.enc --key k.key --json"


class Records(CommandCase):
    def setUp(self):
        super().setUp()
        self.write("t.csv", TABLE)

    def test_every_kind_of_run_gives_the_same_json(self):
        self.write("p.sc", STAFF)
        for flags in ["--plain", "--simulate", "--simulate -O3", "--bits 256", "--bits 256 -O0"]:
            printed = self.secc(f"run p.sc --input staff=t.csv --json --verify-each {flags}")
            self.assertEqual(json.loads(printed), RESULTS, flags)

    def test_only_private_fields_are_encrypted(self):
        self.build(STAFF)
        self.secc("encrypt p.sce --input staff=t.csv --cells ciphertexts -o in.enc")
        header, *values, _ = map(json.loads, self.read("in.enc").splitlines())
        self.assertEqual(header["version"], 3)
        row = [False] * 4 + [True, False, True, True]
        self.assertEqual(["v" in value for value in values], row * 2)
        self.refused("exec p.sce --input staff=t.csv -o out.enc", "`staff` is private")
        self.secc(f"exec p.sce in.enc -o out.enc --validate {ORACLE}")
        self.assertEqual(json.loads(self.secc(DECRYPT)), RESULTS)

    def test_kept_outputs_lie_inside_their_types(self):
        self.build(STAFF)
        self.secc("encrypt p.sce --input staff=t.csv -o in.enc")
        self.secc(f"exec p.sce in.enc -o first.enc --keep kept.enc {ORACLE}")
        declarations = STAFF[: STAFF.index("int main")].replace("input struct person staff[];", "")
        declarations = declarations.replace("output", "input output").replace(" = 1", "")
        self.build(declarations + "int main(void) {}")
        self.secc(f"exec p.sce kept.enc -o out.enc --validate {ORACLE}")
        self.assertEqual(json.loads(self.secc(DECRYPT))["outputs"], OUTPUTS)

    def test_a_field_of_another_type_is_named(self):
        self.build(STAFF)
        self.secc("encrypt p.sce --input staff=t.csv -o in.enc")
        self.build(STAFF.replace("int16_t pay", "int32_t pay"))
        self.refused("exec p.sce in.enc -o out.enc", "`struct staff[2]` with `private int16_t pay`")

    def test_a_private_field_does_not_pass_for_an_open_one(self):
        self.write("p.sc", STAFF.replace("exit(0)", "rows = staff[0].pay"))
        self.refused("check p.sc", "[leak-assign]", status=1)


class Keeping(CommandCase):
    def start_with(self, declarations, body, flags=""):
        source = f"input private int x; {declarations} int main(void) {{ {body}; }}"
        self.build(source, f"--key k.pub {flags}")
        self.secc("encrypt p.sce --set x=-3 -o in.enc")

    def test_a_kept_value_is_encrypted_afresh(self):
        self.start_with("output private int y, z = 5;", "y = x")
        self.secc("exec p.sce in.enc -o out.enc --keep kept.enc")
        lines = "".join(map(self.read, ["in.enc", "out.enc", "kept.enc"])).splitlines()
        ciphertexts = [line["v"] for line in map(json.loads, lines) if "v" in line]
        self.assertEqual(len(set(ciphertexts)), 5)

    def test_wrapping_needs_the_oracle(self):
        self.start_with("output private unsigned y;", "y = x + 1u")
        self.refused("exec p.sce in.enc -o out.enc --keep kept.enc", "--keep needs an --oracle")
        self.secc(f"exec p.sce in.enc -o out.enc --keep kept.enc {ORACLE}")
        self.build("input private unsigned y; output private long z; int main(void) { z = y; }")
        self.secc("exec p.sce kept.enc -o out.enc")
        self.assertEqual(json.loads(self.secc(DECRYPT))["outputs"], {"z": 2**32 - 2})

    def test_a_large_quotient_is_kept_to_the_last_place(self):
        source = "input output private double y, z; {}"
        flags = "--key k.pub --precision 40"
        program = """input open double w;
            int main(void) { y = y / 1000003 / 1000003 * 1000003 * 1000003; z = z / w / 3000; }"""
        self.build(source.format(program), flags)
        self.secc("encrypt p.sce --set y=-281474976710.125 --set z=9e13 --set w=0.5 -o in.enc")
        self.secc(f"exec p.sce in.enc -o out.enc --keep kept.enc --stats s.json {ORACLE}")
        self.assertTrue(self.read_json("s.json")["blind"])
        self.build(source.format("int main(void) {}"), flags)
        self.secc("exec p.sce kept.enc -o out.enc")
        self.assertIn('"y": -281474976710.125, "z": 60000000000.0}', self.secc(DECRYPT))

    def test_what_cannot_be_kept(self):
        keep = "exec p.sce in.enc -o out.enc --keep kept.enc"
        self.start_with("", "")
        self.refused(keep, "no `output` variables")
        self.start_with("output private long y;", "y = (long)x * x", "-O3")
        self.refused(keep, "only `decrypt` can finish")
        self.refused("exec p.sce in.enc -o out.enc --keep in.enc", "is an input of this command")
        self.refused("exec p.sce in.enc -o - --keep -", "is named as two outputs")
        self.start_with("output private struct { int a; _Bool b; } y;", "y.b = x")
        self.refused(keep, "needs an oracle")
        self.start_with("output private int y;", "return 1")
        self.secc(keep, status=3)
        self.assertNotIn("kept.enc", self.files())
