"""What an author says of an input, and how each owner is held to it."""

import json

from tests.driver.case import ORACLE, CommandCase

BALLOTS = """#pragma secc input ballots one_row one_hot
input private unsigned char ballots[][3];
output private int votes[3];
int main(void) {
    for (int i = 0; i < countof(ballots); i++)
        for (int j = 0; j < 3; j++) votes[j] += ballots[i][j];
}
"""

LABELLED = """/// The file's own comment.

enum ward {
    /// Children's ward
    CHILDREN = -1,
    SURGERY = 7, /// Not above anything.
    OTHER
};
/// Who is
/// in bed?
#pragma secc input beds one_row
input struct {
    /// Ward
    open enum ward ward;
    ////////
    private int plain;
    /// Größe
    private int low, high;
} beds[];
int main(void) {}
"""

NO_ROWS = r"""#include <stdio.h>
#include <stdlib.h>
input private int before, rows[];
input open struct { char name[4]; } names[];
input private int after;
static int order(const void *a, const void *b) { return *(const int *)a > *(const int *)b; }
int main(void) {
    int most = before;
    qsort(rows, countof(rows), sizeof *rows, order);
    for (int i = 0; i < countof(rows); i++) if (rows[i] > most) most = rows[i];
    if (after < countof(rows)) most += rows[after];
    printf("%d %d %d\n", most, (int)countof(names), after);
}
"""


class Rules(CommandCase):
    def outputs(self):
        return json.loads(self.secc("decrypt p.sce out.enc --key k.key --json"))["outputs"]

    def test_an_owner_gives_one_row_with_one_vote(self):
        self.build(BALLOTS)
        for values, message in {
            "0,1,0,1,0,0": "exactly one row, not 2",
            "": "exactly one row, not 0",
            "0,2,0": "`one_hot`",
            "1,1,0": "`one_hot`",
            "0,0,0": "`one_hot`",
        }.items():
            self.refused(f"encrypt p.sce --set ballots={values} -o a.enc", message)
        for name in "ab":
            self.secc(f"encrypt p.sce --set ballots=0,1,0 -o {name}.enc")
        self.secc("exec p.sce a.enc b.enc -o out.enc")
        self.assertEqual(self.outputs(), {"votes": [0, 2, 0]})

    def test_one_process_may_play_many_owners(self):
        self.write("p.sc", BALLOTS)
        self.assertIn("[1, 1, 0]", self.secc("run --plain p.sc --set ballots=0,1,0,1,0,0 --json"))
        self.refused("run --plain p.sc --set ballots=0,1,0,1,0,1", "not so in row 2")
        self.write("p.sc", BALLOTS.replace("one_row", "").replace("ballots[]", "ballots[2]"))
        self.secc("cost p.sc")

    def test_the_host_refuses_what_it_can_see(self):
        source = BALLOTS.replace("input private", "input open")
        self.build(source.split("\n", 1)[1])
        self.secc("encrypt p.sce --set ballots=0,1,0,1,0,0 -o rows.enc")
        self.secc("encrypt p.sce --set ballots=0,1,1 -o votes.enc")
        self.build(source)
        self.refused("exec p.sce rows.enc -o out.enc", "rows.enc: input `ballots` is `one_row`")
        self.refused("exec p.sce votes.enc -o out.enc", "votes.enc: input `ballots` is `one_hot`")

    def test_labels_and_choices_reach_the_image_but_not_the_file(self):
        self.build(LABELLED)
        (beds,) = json.loads(self.secc("inspect p.sce --json"))["inputs"]
        self.assertEqual((beds["label"], beds["one_row"]), ("Who is in bed?", True))
        labels = [field.get("label", "").encode("latin-1").decode() for field in beds["fields"]]
        self.assertEqual(labels, ["Ward", "", "Größe (low)", "Größe (high)"])
        self.assertEqual(
            [tuple(choice.values()) for choice in beds["fields"][0]["choices"]],
            [("CHILDREN", -1, "Children's ward"), ("SURGERY", 7, ""), ("OTHER", 8, "")],
        )
        self.secc("encrypt p.sce --set beds=7,1,2,3 -o a.enc")
        self.assertNotRegex(self.read("a.enc").splitlines()[0], "label|choices|one_row")
        self.build(LABELLED.replace("///", "//").replace("open enum ward", "open int"))
        self.secc("exec p.sce a.enc -o out.enc")


class NoRows(CommandCase):
    def test_every_kind_of_run_takes_none(self):
        self.write("p.sc", NO_ROWS)
        self.write("d.json", '{"before": 4, "rows": [], "names": [], "after": 0}')
        for flags in ["--plain", "--simulate -O3", "--bits 256", "--bits 256 -O0"]:
            self.assertEqual(self.secc(f"run p.sc --input d.json {flags}"), "4 0 0\n", flags)
        self.secc("cost p.sc --input d.json")

    def test_an_owner_may_have_none(self):
        self.build(NO_ROWS)
        self.secc("encrypt p.sce --set before=4 --set after=0 -o ends.enc")
        for name, rows in {"none": "", "neither": "", "some": "5"}.items():
            self.secc(f"encrypt p.sce --set rows={rows} -o {name}.enc")
        for files, printed in {"none.enc": "4", "none.enc some.enc neither.enc": "10"}.items():
            self.secc(f"exec p.sce ends.enc {files} --set names= {ORACLE} -o out.enc")
            self.assertEqual(self.decrypt(), f"{printed} 0 0\n")
