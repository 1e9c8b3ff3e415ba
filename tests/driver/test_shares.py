"""Cells as shares: when they are used, what the key holder sees, and their files."""

import base64
import itertools
import json
import random

from benchmarks.catalogue import LARGE
from tests.driver.case import CELLS, LOOKUP, ORACLE, SUM, TABLE, TAPPED, CommandCase
from tests.driver.paillier import Key, records_of, with_end_mark
from tests.driver.test_blindness import BITS, COMPARISONS, CUBES, GUARDED, INNER_PRODUCT, MODEL
from tests.driver.wiretap import messages_of, steps_on_shares

TREE = r"""#include <stdio.h>
input private short x[3];
input open int first, second;
int main(void) {
    printf("%d\n", x[first] < x[second]);
}
"""

# No group of under three is reported.
SMALL_GROUP = r"""#include <assert.h>
#include <stdio.h>
input private int salary[], count;
input open int known;
int main(void) {
    printf("%d %d\n", salary[0], known);
    assert(count >= 3);
    printf("%u\n", (unsigned)salary[0]);
}
"""

RUNNING_TOTAL = r"""#include <assert.h>
input output private int total;
input private short more;
int main(void) {
    assert(more >= 0);
    total += more;
}
"""


class SharesCase(CommandCase):
    def execute(self, private, options=ORACLE):
        self.secc(f"encrypt p.sce {private} -o in.enc")
        self.secc(f"exec p.sce in.enc {options} -o out.enc --stats s.json")
        return self.read_json("s.json")

    def write_rows(self, count):
        rng = random.Random(count)
        rows = {name: [rng.randint(-32768, 32767) for _ in range(count)] for name in "ab"}
        self.write("in.json", json.dumps(rows))


class Choice(SharesCase):
    def test_shares_are_the_default_where_an_oracle_is_needed(self):
        self.build(COMPARISONS)
        self.assertEqual(self.execute("--set a=1 --set b=2")["cells"], "shares")
        self.build(SUM)
        self.assertEqual(self.execute("--set rows=1,2", "")["cells"], "ciphertexts")
        self.refused("exec p.sce in.enc --cells shares -o x.enc", "needs an oracle")

    def test_a_program_of_degree_2_may_take_an_oracle(self):
        self.build(INNER_PRODUCT, "--key k.pub -O3")
        stats = self.execute("--set a=2,3 --set b=-5,7", f"--cells shares {ORACLE}")
        self.assertEqual((stats["cells"], stats["products"], self.decrypt()), ("shares", 2, "11\n"))

    def test_an_input_that_steers_is_named_and_stays_hidden(self):
        self.build(TREE)
        views = {}
        for cells, (first, second) in itertools.product(["", CELLS[0]], [(0, 1), (0, 2)]):
            options = f"--set first={first} --set second={second} {cells} {TAPPED}"
            stats = self.execute("--set x=5,9,2", options)
            self.assertEqual(stats["cells"], "shares" if cells else "ciphertexts")
            self.assertEqual("p.sc:5: the open input `" in self.stderr, not cells)
            self.assertEqual(self.decrypt(), f"{int(second == 1)}\n")
            views.setdefault(cells, set()).add(tuple(steps_on_shares(self.files()["asked"])))
        self.assertEqual([len(each) for each in views.values()], [1, 2])

    def test_each_kind_of_run_takes_each_kind_of_file_and_counts_alike(self):
        self.build(COMPARISONS)
        counts = set()
        for first, second, run in itertools.product(CELLS, repeat=3):
            self.secc(f"encrypt p.sce --set a=-3,9 --set b=4,-32768 {first} -o 1.enc")
            self.secc(f"encrypt p.sce --set a=32767 --set b=0 {second} -o 2.enc")
            self.secc(f"exec p.sce 1.enc 2.enc {run} {ORACLE} -o out.enc --stats s.json")
            self.assertEqual(self.decrypt(), "32780\n")
            self.assertEqual("sealed" in records_of(self.read("out.enc"))[0], run == CELLS[0])
            counts.add(tuple(self.read_json("s.json")[name] for name in ["g_calls", "sign_tests"]))
        self.assertEqual(counts, {(3, 3)})


class KeyHolder(SharesCase):
    def steps_for(self, private, own=""):
        self.execute(private, f"{own} {TAPPED}")
        steps = tuple(steps_on_shares(self.files()["asked"]))
        self.assertLessEqual({"T", "J", "U"}, {kind for kind, _ in steps})
        return steps

    def test_the_steps_are_the_same_for_all_secrets(self):
        for source, level in itertools.product([COMPARISONS, GUARDED], ["-O2", "-O3"]):
            self.build(source, f"--key k.pub {level}")
            secrets = [(0, 0), (-32768, 32767), (3, -1)]
            views = {self.steps_for(f"--set a={a},{b} --set b={b},{b}") for a, b in secrets}
            self.assertEqual(len(views), 1)

    def test_the_steps_are_the_same_for_all_models(self):
        for level in ["-O0", "-O2", "-O3"]:
            self.build(MODEL, f"--key k.pub {level}")
            models = ["0,0,0,0", "1,-1,2,0", "-32768,32767,77,5"]
            views = {self.steps_for("--set x=5,-9", f"--set weights={each}") for each in models}
            self.assertEqual(len(views), 1)
            self.assertEqual(self.decrypt(), "1\n")

    def test_it_gets_no_sealed_bits_and_no_ciphertext_but_the_seed(self):
        self.build(COMPARISONS)
        self.write_rows(100)
        self.execute("--input in.json", TAPPED)
        _, seed, sealed, _ = records_of(self.read("in.enc"))
        asked = self.files()["asked"]
        self.assertNotIn(base64.b64decode(sealed["sealed"])[:8], asked)
        decrypted = [body for kind, body in messages_of(asked) if kind in "KIB"]
        self.assertEqual(decrypted, [base64.b64decode(seed["seed"])])


class SealedFiles(SharesCase):
    def test_a_file_is_little_larger_than_its_data_and_never_repeats(self):
        self.secc("keygen -o k")
        self.build(COMPARISONS)
        for count in [1, 20_000]:
            self.write("in.json", json.dumps({"a": [0] * count, "b": [0] * count}))
            texts = [self.secc("encrypt p.sce --input in.json -o -") for _ in range(2)]
            self.assertLess(len(texts[0]), 2 * 4 * count + 2000)
        lines = [each.get("sealed") for text in texts for each in records_of(text)[2:-1]]
        bits = b"".join(map(base64.b64decode, lines))
        blocks = [bits[at : at + 8] for at in range(0, len(bits), 8)]
        self.assertEqual(len(set(blocks)), 2 * 4 * 20_000 // 8)


class Faults(SharesCase):
    def cleared(self, record):
        """A record of a fault, as it would be had the fault not happened."""
        if "sealed" in record:
            flag = base64.b64decode(record["sealed"])
            return record | {"sealed": base64.b64encode(bytes([flag[0] ^ 1])).decode()}
        zero = Key(self.read_json("k.key")).encrypt(0)
        return record | {"v": str(zero).zfill(len(record["v"]))}

    def test_no_value_can_be_read_after_a_private_fault(self):
        self.build(SMALL_GROUP)
        for cells in CELLS:
            options = f"--set known=24680 {cells} {ORACLE}"
            self.execute("--set salary=1357911 --set count=3", options)
            self.assertEqual(self.decrypt(), "1357911 24680\n1357911\n")
            self.execute("--set salary=1357911 --set count=1", options)
            records = records_of(self.read("out.enc"))[:-1]
            records = [self.cleared(each) if "private_fault" in each else each for each in records]
            self.write("out.enc", with_end_mark(records))
            printed = self.secc("decrypt p.sce out.enc --key k.key", status=None)
            self.assertNotIn("p.sc:7", self.stderr)
            self.assertFalse({"1357911", "24680"} & set(printed.split()))

    def test_a_kept_file_remembers_a_fault(self):
        self.build(RUNNING_TOTAL)
        for cells, second in itertools.product(CELLS, [2, -2]):
            self.secc("encrypt p.sce --set total=0 -o kept0.enc")
            for run, more in enumerate([1, second, 4, 8]):
                self.secc(f"encrypt p.sce --set more={more} -o more.enc")
                kept = f"kept{run}.enc more.enc --keep kept{run + 1}.enc"
                self.secc(f"exec p.sce {kept} {cells} {ORACLE} -o out.enc")
            printed = self.secc("decrypt p.sce out.enc --key k.key --json", 0 if second > 0 else 3)
            self.assertEqual("15" in printed, second > 0)
            self.assertEqual("kept3.enc: fault: " in self.stderr, second < 0)


class Connection(SharesCase):
    def test_statistics_count_the_bytes_and_cost_predicts_them(self):
        self.write_rows(600)
        for source, cells in itertools.product([COMPARISONS, CUBES, BITS], CELLS):
            self.build(source, "--key k.pub -O3")
            ran = self.execute(f"--input in.json {cells}", f"{cells} {TAPPED}")
            self.assertEqual(ran["bytes"], len(self.files()["asked"] + self.files()["answered"]))
            self.secc(f"run -O3 p.sc --input in.json --key k.key {cells} --stats s.json")
            self.secc(f"cost -O3 p.sc --input in.json --bits 256 {cells} --stats c.json")
            ran, predicted = self.read_json("s.json"), self.read_json("c.json")
            self.assertEqual(predicted["round_trips"], ran["round_trips"])
            self.assertAlmostEqual(predicted["bytes"] / ran["bytes"], 1, delta=0.3)

    def test_a_search_tests_few_bits_of_its_counts(self):
        self.build((LARGE / "retrieval.sc").read_text())
        for keys in [[5] * 2000, [5, 6] * 1000, [6] * 1999 + [5], [5] + [6] * 1999]:
            self.write("in.json", json.dumps({"keys": keys, "values": [*range(2000)], "query": 5}))
            self.assertLess(self.execute("--input in.json")["bytes"], 2000 * 1250)
            self.assertEqual(self.decrypt(), f"{1999 - keys[::-1].index(5)}\n")

    def test_a_value_with_many_open_weights_is_split_once(self):
        self.build((LARGE / "network.sc").read_text(), "--key k.pub -O3")
        dice = random.Random(1)
        x, *w1 = ([dice.randint(-32768, 32767) for _ in range(784)] for _ in range(129))
        w2 = [[dice.randint(-99, 99) for _ in range(128)] for _ in range(10)]
        self.write("in.json", json.dumps({"x": x, "w1": w1, "w2": w2}))
        # Splitting each weight would take 220 bytes for each product.
        self.assertLess(self.execute("--input in.json")["bytes"], 784 * 128 * 180)
        hidden = [max(sum(map(int.__mul__, row, x)), 0) for row in w1]
        scores = [sum(map(int.__mul__, row, hidden)) for row in w2]
        self.assertEqual(self.decrypt(), f"{scores.index(max(scores))}\n")

    def test_a_peer_that_dies_or_stalls_in_mid_stream(self):
        self.build(COMPARISONS)
        self.write_rows(20_000)
        self.secc("encrypt p.sce --input in.json -o in.enc")
        oracle = "secc oracle --key k.key"
        part = "stdbuf -o0 head -c 3000000"
        for command, message in {
            f"{part} | {oracle}": "was lost",
            f"exec {oracle} | {part}; kill $$": "was lost",
            f"{oracle} | {{ {part}; sleep 60; }}": "stalled",
            f"{{ {part}; sleep 60; }} | {oracle}": "stalled",
        }.items():
            options = f"--oracle '{command}' --oracle-timeout 1"
            self.refused(f"exec p.sce in.enc {options} -o out.enc", f"the oracle {message}", 3)

    def test_no_oracle_can_ask_for_unmasked_values(self):
        self.build(LOOKUP)
        self.secc(f"encrypt p.sce {TABLE} --set query=2 -o in.enc")
        # An empty offer once made a host fall back to sending its operands as they are.
        greeting = "secc oracle --key k.key | stdbuf -o0 head -c 76"
        self.write("old.sh", f"head -c 76 | {greeting}; printf 'A\\0\\0\\0\\0'; cat > /dev/null")
        self.refused("exec p.sce in.enc --oracle 'sh old.sh' -o x.enc", "sent nonsense", 3)
        self.refused(
            f"exec p.sce in.enc {ORACLE} --oracle-protocol 1 -o x.enc", "--oracle-protocol"
        )
