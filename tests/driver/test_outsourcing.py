"""Several parties: encrypt, exec, decrypt and oracle, and the files that pass between them."""

import json
import re
import resource
import shutil
from pathlib import Path

from tests.driver.case import (
    CELLS,
    CIPHERTEXTS,
    FAULTS,
    FIXTURES,
    LOOKUP,
    ORACLE,
    SUM,
    TABLE,
    TAPPED,
    CommandCase,
)
from tests.harness import ROOT


class Outsourcing(CommandCase):
    def execute_lookup(self):
        self.build(LOOKUP)
        self.secc(f"encrypt p.sce {TABLE} --set query=2 -o in.enc")
        self.secc(f"exec p.sce in.enc {ORACLE} -o out.enc")

    def test_inputs_come_from_several_owners_in_any_order(self):
        for flags, oracle in [("--key k.pub", ORACLE), ("--key k.key --g embedded", "")]:
            self.build(LOOKUP, flags)
            self.secc("encrypt p.sce --set values=6,-7,8 -o values.enc")
            query = self.secc("encrypt p.sce --set query=3 -o -")
            self.secc(f"exec p.sce - values.enc --set keys=1,2,3 {oracle} -o out.enc", stdin=query)
            self.assertEqual(self.decrypt(), "8\n")

    def test_parts_of_several_inputs_are_joined(self):
        self.build(LOOKUP)
        self.secc("encrypt p.sce --set keys=1,2 --set values=6,7 -o a.enc")
        self.secc("encrypt p.sce --set keys=-3 --set values=8 --set query=-3 -o b.enc")
        self.shell(f"secc exec p.sce <(cat a.enc) b.enc {ORACLE} -o out.enc")
        self.assertEqual(self.decrypt(), "8\n")

    def test_program_without_g_needs_no_oracle(self):
        self.build(SUM)
        self.secc("encrypt p.sce --set rows=1,2,3,4 -o a.enc")
        self.secc("encrypt p.sce --set rows=-10,20 -o b.enc")
        self.secc("exec p.sce b.enc a.enc -o out.enc --stats s.json")
        self.assertEqual(self.decrypt(), "-6 26, last 3\n")
        self.assertEqual(self.read_json("s.json")["protection"], "encryption")

    def test_more_files_than_may_be_open(self):
        self.build(SUM)
        for number in range(40):
            self.write(f"box/{number}.enc", self.secc("encrypt p.sce --set rows=1,2 -o -"))
        self.secc(
            "exec p.sce box -o out.enc",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)),
        )
        self.assertEqual(self.decrypt(), "40 80, last 1\n")

    def test_inputs_are_refused_by_name(self):
        self.execute_lookup()
        self.secc("encrypt p.sce --set query=1 -o query.enc")
        self.refused("encrypt p.sce -o x.enc", "nothing to encrypt")
        self.refused("exec p.sce in.enc -o x.enc", "needs an oracle")
        for inputs, message in {
            "query.enc --set keys=1": "missing input `private int16_t values[]`",
            "in.enc query.enc": "query.enc: input `query` is given twice: also by in.enc",
            "in.enc --set keys=1": "input `keys` is given twice",
            "--set query=1": "input `query` is private",
            "out.enc": "holds results",
        }.items():
            self.refused(f"exec p.sce {inputs} {ORACLE} -o x.enc", message)
        self.build(LOOKUP.replace("short query", "int query"))
        self.refused(
            f"exec p.sce in.enc {ORACLE} -o x.enc", "the file holds `private int16_t query`"
        )

    def test_wrong_key_or_image_is_refused(self):
        self.execute_lookup()
        self.secc("keygen --bits 256 -o other")
        self.refused("decrypt p.sce out.enc --key other.key", "other.key is the wrong key")
        self.refused("decrypt p.sce out.enc --key k.pub", "k.pub is a public key")
        self.refused("decrypt p.sce in.enc --key k.key", "holds inputs")
        self.refused("exec p.sce in.enc -o x --oracle 'secc oracle --key other.key'", "another key")
        self.build(LOOKUP.replace("%d", "%x"))
        self.refused("decrypt p.sce out.enc --key k.key", "results of another image")
        self.build(LOOKUP, "--key other.pub")
        self.refused(f"exec p.sce in.enc {ORACLE} -o x", "in.enc was encrypted for another key")

    def test_cut_off_files_are_refused(self):
        self.execute_lookup()
        for name, command in {
            "p.sce": "encrypt cut --set query=1 -o x",
            "in.enc": f"exec p.sce cut {ORACLE} -o x",
            "out.enc": "decrypt p.sce cut --key k.key",
            "k.key": "decrypt p.sce out.enc --key cut",
        }.items():
            text = self.read(name)
            for size in [0, len(text) // 2, text.rstrip().rfind("\n") + 1, len(text) - 2]:
                self.write("cut", text[:size])
                self.refused(command, "error: cut")

    def test_private_fault_is_hidden_from_the_host(self):
        self.build(FAULTS)
        seen = set()
        for secret, status in [(1, 0), (0, 3)]:
            self.secc(
                f"encrypt p.sce --set secret={secret} --set divisor=2 --set status=0 -o in.enc"
            )
            self.secc(f"exec p.sce in.enc {ORACLE} -o out.enc --trace t")
            seen.add((self.stderr, self.read("t"), len(self.read("out.enc"))))
            self.assertEqual(self.decrypt(status), "start\n3\n" if secret else "")
        self.assertIn("p.sc:5: fault: ", self.stderr)
        self.assertEqual(len(seen), 1)

    def test_open_endings_show_at_the_host(self):
        self.build(FAULTS)
        self.secc("encrypt p.sce --set secret=1 -o in.enc")
        execute = f"exec p.sce in.enc {ORACLE} -o out.enc"
        self.secc(f"{execute} --set divisor=2 --set status=1", status=3)
        self.assertEqual(self.decrypt(status=3), "start\n3\n")
        self.secc("encrypt p.sce --set secret=0 -o in.enc")
        self.secc(f"{execute} --set divisor=0 --set status=0", status=3)
        self.assertIn("p.sc:6: fault: ", self.stderr)
        self.refused("decrypt p.sce out.enc --key k.key", "p.sc:5: fault: ", status=3)
        self.build("input open int n;\nint main(void) { return 1 / n; }")
        self.refused("exec p.sce --set n=0 -o out.enc", "p.sc:2: fault: ", status=3)

    def test_host_sees_the_same_for_all_secrets(self):
        self.build(LOOKUP)
        for cells in CELLS:
            seen = set()
            for values, query in [("0,0,0", 0), ("-32768,1,32767", 3), ("5,6,7", -32768)]:
                self.secc(
                    f"encrypt p.sce --set values={values} --set query={query} {cells} -o in.enc"
                )
                self.secc(
                    f"exec p.sce in.enc --set keys=1,2,3 {cells} {TAPPED} -o out.enc --trace t"
                )
                files = [self.files()[name] for name in ["in.enc", "asked", "answered", "out.enc"]]
                seen.add((self.read("t"), *map(len, files)))
            self.assertEqual(len(seen), 1)
            self.assertTrue(all(seen.pop()))

    def test_inputs_never_repeat_a_ciphertext(self):
        self.build(SUM)
        encrypt = f"encrypt p.sce --set rows={','.join('0' * 300)} -o -"
        ciphertexts = re.findall(r'"v": "(\d+)"', self.secc(encrypt) + self.secc(encrypt))
        self.assertEqual(len(set(ciphertexts)), 600)


class StoredFormats(CommandCase):
    def test_files_of_version_1_still_run(self):
        shutil.copytree(FIXTURES / "version-1", self.folder, dirs_exist_ok=True)
        self.assertEqual(self.decrypt(), "-7\n")
        self.secc("encrypt p.sce --set query=3 -o query.enc")
        for cells in [*CELLS, ""]:
            self.secc(f"exec p.sce table.enc query.enc {cells} {ORACLE} -o out.enc")
            self.assertEqual("`keys` may steer private work" in self.stderr, not cells)
            self.assertEqual(self.decrypt(), "8\n")

    def test_files_of_version_2_still_run(self):
        shutil.copytree(FIXTURES / "version-2", self.folder, dirs_exist_ok=True)
        expected = '{"text": "fig 1.25\\n", "outputs": {"squares": 25, "dearest": 1.25}}\n'
        self.assertEqual(self.secc("decrypt p.sce out.enc --key k.key --json"), expected)
        for cells in CELLS:
            self.secc(f"exec p.sce items.enc {cells} {ORACLE} -o new.enc")
            self.assertEqual(self.secc("decrypt p.sce new.enc --key k.key --json"), expected)

        self.assertEqual(self.secc("decrypt degree-2.sce degree-2.enc --key k.key"), "25\n")
        for options in ["", f"--cells shares {ORACLE}"]:
            self.secc(f"exec degree-2.sce items.enc {options} -o new.enc")
            self.assertEqual(self.secc("decrypt degree-2.sce new.enc --key k.key"), "25\n")

    def test_files_of_version_3_still_run(self):
        shutil.copytree(FIXTURES / "version-3", self.folder, dirs_exist_ok=True)
        expected = '{"text": "fig 1.25\\n", "outputs": {"total": %d}}\n'
        for kind in ["shares", "ciphertexts"]:
            stored = self.secc(f"decrypt p.sce out-{kind}.enc --key k.key --json")
            self.assertEqual(stored, expected % 125)
            for cells in CELLS:
                inputs = f"kept-{kind}.enc items-{kind}.enc"
                self.secc(f"exec p.sce {inputs} {cells} {ORACLE} -o new.enc")
                again = self.secc("decrypt p.sce new.enc --key k.key --json")
                self.assertEqual(again, expected % 150)

    def test_newer_versions_are_refused_by_name(self):
        shutil.copytree(FIXTURES / "version-1", self.folder, dirs_exist_ok=True)
        for name in ["out.enc", "p.sce"]:
            self.write(name, self.read(name).replace('"version": 1', '"version": 9'))
            self.refused("decrypt p.sce out.enc --key k.key", "format version 9 is newer")
            self.assertIn(name, self.stderr)

    def test_keys_work_both_ways_with_pheutil(self):
        self.shell("command -v pheutil || { echo run scripts/install-python-tools >&2; exit 1; }")
        for make_key in [
            "secc keygen --bits 512 -o k",
            "rm k.key k.pub; pheutil genpkey --keysize 512 k.key; pheutil extract k.key k.pub",
        ]:
            self.shell(make_key)
            self.shell("pheutil encrypt k.pub 5 --output theirs.json")
            self.assertEqual(self.shell("pheutil decrypt k.key theirs.json"), "5.0\n")
            self.execute_with_pheutil_as_judge()

    def execute_with_pheutil_as_judge(self):
        self.build(LOOKUP)
        self.secc(f"encrypt p.sce {TABLE} --set query=2 {CIPHERTEXTS} -o in.enc")
        self.secc(f"exec p.sce in.enc {ORACLE} -o out.enc")
        self.assertEqual(self.decrypt(), "-7\n")
        self.build(SUM)
        self.secc("encrypt p.sce --set rows=-7,0 -o rows.enc")
        self.secc("exec p.sce rows.enc -o out.enc")
        for name, place, expected in [("in.enc", -1, "2\n"), ("out.enc", 0, "-7\n")]:
            records = [json.loads(line) for line in self.read(name).splitlines()]
            self.write("ours.json", json.dumps([each for each in records if "v" in each][place]))
            self.assertEqual(self.shell("pheutil decrypt k.key ours.json"), expected)


class Manual(CommandCase):
    def follow(self, page):
        """Runs a page's `sh` blocks in order. A `text` block after one is what it prints."""
        text = (ROOT / "docs" / page).read_text()
        blocks = re.findall(r"(?s)```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?", text)
        self.assertTrue(blocks)
        for script, printed in blocks:
            self.assertEqual(self.shell(script), printed)

    def test_data_page(self):
        self.follow("data.md")

    def test_research_page(self):
        shutil.copy(ROOT / "docs/examples/study/sort.c", self.folder)
        self.follow("research.md")

    def test_the_gallery(self):
        shutil.copytree(ROOT / "docs/examples", self.folder, dirs_exist_ok=True)
        for name in re.findall(r"\((\w+)/run.sh\)", self.read("README.md")):
            with self.subTest(name):
                printed = self.shell(f"cd {name} && ./run.sh")
                self.assertEqual(printed, self.read(f"{name}/expected.txt"))
        holders = {path.parent.name for path in self.folder.glob("*/*/*.key")}
        self.assertEqual(holders, {"vault", "official", "notary"})

    def test_security_page_names_tests_that_exist(self):
        pages = [ROOT / "docs" / name for name in ["security.md", "oracle.md"]]
        names = re.findall(r"`(test_\w+)`", "".join(page.read_text() for page in pages))
        tests = "".join(path.read_text() for path in Path(__file__).parent.glob("test_*.py"))
        self.assertEqual([name for name in names if f"def {name}(" not in tests], [])
