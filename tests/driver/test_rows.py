"""A fault that only a private offset can have, so that `--plain` does not show it."""

from tests.driver.case import CommandCase

ROWS = r"""#include <stdio.h>
input private int k; input open int n;
int main(void) {
    int cells[6] = {10, 11, 12, 13, 14, 15};
    int (*row)[n] = (void *)(cells + k);
    printf("%d\n", row[0][1]);
}
"""


class VariableRows(CommandCase):
    def test_a_private_offset_must_lead_to_the_start_of_a_row(self):
        self.write("p.sc", ROWS)
        self.assertEqual(self.secc("run --simulate p.sc --set n=2 --set k=2"), "13\n")
        self.refused("run --simulate p.sc --set n=2 --set k=3", "p.sc:5: fault: a pointer", 3)
