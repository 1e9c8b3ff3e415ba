"""`secc inspect`."""

import json
import re

from tests.driver.case import FIXTURES, LOOKUP, ORACLE, TABLE, CommandCase


class InspectTest(CommandCase):
    def inspect(self, name, **options):
        return json.loads(self.secc(f"inspect {name} --json", **options))

    def test_each_kind_of_file(self):
        self.build("output private int found;\n" + LOOKUP.replace("int found = 0;", ""))
        self.secc(f"encrypt p.sce {TABLE} --set query=2 -o in.enc")
        self.secc(f"exec p.sce in.enc {ORACLE} -o out.enc")
        files = [self.inspect(name) for name in ["k.pub", "k.key", "p.sce", "in.enc", "out.enc"]]
        self.assertEqual(
            [(f["kind"], f["version"], f["key_bits"], f["holds_secret_key"]) for f in files],
            [
                ("public key", None, 256, False),
                ("secret key", None, 256, True),
                ("image", 3, 256, False),
                ("encrypted inputs", 3, None, False),
                ("encrypted results", 3, None, False),
            ],
        )
        header = json.loads(self.read("in.enc").splitlines()[0])
        self.assertEqual({file["fingerprint"] for file in files}, {header["key"]})
        image, inputs, results = files[2:]
        self.assertEqual((image["protection"], image["outputs"][0]["name"]), ("oracle", "found"))
        self.assertEqual((inputs["inputs"], inputs["ciphertexts"]), (header["inputs"], 1))
        self.assertEqual([file["cells"] for file in files], [None, None, *["shares"] * 3])
        self.secc(f"encrypt p.sce {TABLE} --set query=2 --cells ciphertexts -o each.enc")
        each = self.inspect("each.enc")
        self.assertEqual((each["cells"], each["ciphertexts"]), ("ciphertexts", 4))
        self.assertEqual(results["image"], image["image"])
        self.assertEqual(self.inspect("-", stdin=self.read("in.enc")), inputs)
        self.assertIn("input        `open int16_t keys[]`\n", self.secc("inspect p.sce"))
        for name, file in [("p.sce", image), ("in.enc", inputs), ("k.key", files[1])]:
            self.write("saved", "\ufeff" + self.read(name).replace("\n", "\r\n"))
            self.assertEqual(self.inspect("saved"), file)

    def test_fields_are_listed(self):
        text = self.secc(f"inspect {FIXTURES / 'version-2/p.sce'}")
        self.assertRegex(
            text, r"`struct items\[\]`\n +`open char name\[4\]`\n +`private double price`"
        )

    def test_version_1(self):
        for name in ["p.sce", "table.enc", "out.enc"]:
            path = FIXTURES / "version-1" / name
            self.assertEqual(self.inspect(path)["version"], 1)

    def test_no_secret_is_shown(self):
        self.build(LOOKUP, "--g embedded --key k.key")
        image = self.inspect("p.sce")
        self.assertEqual((image["protection"], image["holds_secret_key"]), ("embedded", True))
        shown = ""
        for name in ["k.key", "p.sce"]:
            shown += self.secc(f"inspect {name}") + self.secc(f"inspect {name} --json")
            text = self.read(name)
            for damaged in [text[:70], text[:-9], text[:60] + '"' + text[61:]]:
                self.write("damaged", damaged)
                shown += self.secc("inspect damaged", 2) + self.stderr
        shown += self.secc(f"inspect '{self.read('k.key')}'", 2) + self.stderr
        for public in [image["fingerprint"], image["image"]]:
            shown = shown.replace(public, "")
        self.assertFalse(re.findall(r"\d{8}", shown))
        for prime in "pq":
            self.assertNotIn(self.read_json("k.key")[prime][:8], shown)

    def test_refusals(self):
        self.build(LOOKUP)
        self.secc("encrypt p.sce --set query=2 -o in.enc")
        text = self.read("in.enc")
        self.write("cut.enc", text[: text.index('{"end"')])
        self.write("changed.enc", text.replace("query", "quer"))
        self.write("empty", "")
        self.refused("inspect cut.enc", "cut.enc is cut off")
        self.refused("inspect changed.enc", "checksum does not match")
        self.refused("inspect missing", "missing")
        for name in ["p.sc", "empty"]:
            self.refused(f"inspect {name}", "not a key, an image or a `.enc` file")
