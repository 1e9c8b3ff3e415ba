"""What `cost` says of each line: its calls, its round trips and its time."""

import re

from tests.driver.case import CIPHERTEXTS, SUM, CommandCase

# Line 6 is wide and shallow. Lines 7 and 3 each wait for themselves, and 3 for 7.
CHAIN = r"""#include <stdio.h>
input private short x[50];
static int step(int y, int i) { return y > i ? y - 3 * i : y + i; }
int main(void) {
    int count = 0, y = x[1];
    for (int i = 0; i < 50; i++) count += x[i] > i;
    for (int i = 0; i < 20; i++) y = y > i ? y - 2 * i - 1 : y + 7;
    for (int i = 1; i <= 10; i++) y = step(y, i);
    printf("%d %d\n", count, y);
}
"""
# The write on line 6 and the reads on line 8 share their tests of k.
SHARED_TESTS = r"""#include <stdint.h>
#include <stdio.h>
input private uint8_t u, m[16][16];
int main(void) {
    int done[16] = {0}, k = u & 15;
    done[k] = 1;
    for (int v = 0; v < 16; v++)
        printf("%d %d\n", m[k][v], done[v]);
}
"""
POWERS = r"""#include <stdio.h>
input private unsigned x;
int main(void) {
    unsigned y = x;
    for (int i = 0; i < 12; i++) y = y * y + 1;
    printf("%u\n", y);
}
"""


class Cost(CommandCase):
    def cost(self, source, options=""):
        """Gives the statistics; the table is left in `self.table`."""
        self.write("p.sc", source)
        self.table = self.secc(f"cost p.sc {options} --stats cost.json")
        return self.read_json("cost.json")

    def test_the_chain_holds_the_lines_that_set_the_round_trips(self):
        for level in ["-O0", "-O2", "-O3"]:
            cost = self.cost(CHAIN, f"{level} {CIPHERTEXTS}")
            self.assertEqual(cost["round_trips"], 30)
            chain = [(link["line"], link["round_trips"]) for link in cost["chain"]]
            self.assertEqual(chain, [(7, 20), (3, 10)])
            self.assertRegex(
                self.table,
                r"round trips: 30\n.*chain.*\n"
                r"  p\.sc:7: for .*\(20 round trips\)\n  p\.sc:3: static .*\(10 round trips\)\n\n",
            )

    def test_it_tells_of_round_trips_that_no_chain_explains(self):
        cost = self.cost(CHAIN.replace("50", "20000"), CIPHERTEXTS)
        self.assertGreater(cost["round_trips"], 30)
        self.assertIn(f"That leaves {cost['round_trips'] - 30} round trip", self.table)

    def test_without_an_oracle_there_is_no_chain(self):
        for source, options in [(CHAIN, "--g embedded"), (SUM, "--set rows=1,2")]:
            cost = self.cost(source, f"{options} --latency 100000")
            self.assertEqual((cost["round_trips"], cost["chain"]), (0, []))
            self.assertLess(cost["predicted_seconds"], 100)
            self.assertIn("round trips: 0\nprotection", self.table)

    def test_latency_is_added_to_the_lines_of_the_chain(self):
        cost = self.cost(CHAIN, f"--bits 256 --latency 1000000 {CIPHERTEXTS}")
        self.assertEqual(round(cost["predicted_seconds"], -2), 30_000)
        seconds = {line["line"]: round(line["seconds"], -2) for line in cost["lines"]}
        self.assertEqual([seconds[line] for line in (7, 3, 6)], [20_000, 10_000, 0])
        self.cost(CHAIN, f"--latency 0.5 {CIPHERTEXTS}")
        self.assertRegex(self.table, r"round trips: 30, .* 15(\.0)? ms of latency")
        for bad in ["-1", "40ms", "nan", "inf", "''", "1e9"]:
            self.refused(f"cost p.sc --latency={bad}", "--latency")

    def test_lines_are_the_table_as_data(self):
        cost = self.cost(CHAIN)
        rows = re.findall(r"(?m)^ *(\d+) .* (p\.sc):(\d+): ", self.table)
        lines = [line for line in cost["lines"] if line["line"]]
        self.assertEqual(rows, [(str(x["g_calls"]), x["file"], str(x["line"])) for x in lines])
        self.assertEqual(sum(line["g_calls"] for line in cost["lines"]), cost["g_calls"])

    def test_each_call_is_charged_to_the_line_that_causes_it(self):
        cost = self.cost(SHARED_TESTS)
        calls = {line["line"]: line["g_calls"] for line in cost["lines"] if line["g_calls"]}
        self.assertEqual(calls, {5: 4, 6: 15, 8: 240})

    def test_level_3_is_advised_only_where_it_is_much_faster(self):
        trips = self.cost(POWERS, "-O3")["round_trips"]
        self.assertNotIn("With -O3", self.table)
        self.cost(POWERS)
        self.assertRegex(self.table, rf"With -O3 it would take .*, in {trips} round trips")
        self.cost(CHAIN, "--latency 40")
        self.assertNotIn("With -O3", self.table)
