"""Programs of several source files, and files without `main`."""

from tests.driver.case import CommandCase

HEADER = """typedef struct account account;
typedef struct { int low, high; } range;
extern private int deposit;
extern const short rates[];
account *account_at(int number);
void pay(account *to, int amount);
int balance_of(const void *account);
range around(int middle, int (*reach)(void));
inline int twice(int x) { return 2 * x; }
"""
BANK = """#include "bank.h"
struct account { short rate; int balance; };
input private int deposit;
const short rates[] = {1, 2, 3};
static struct account pool[2];
static int own(void) { return 100; }
static inline double unused(void) { return 0.5; }
account *account_at(int number) { return &pool[number]; }
void pay(account *to, int amount) { to->balance += twice(amount) + own(); }
int balance_of(const void *handle) { return ((const account *)handle)->balance; }
range around(int middle, int (*reach)(void)) { return (range){middle - reach(), middle + reach()}; }
"""
MAIN = """#include <stdio.h>
#include "bank.h"
static int pool = 3;
static int own(void) { return pool; }
int main(void) {
    account *second = account_at(1);
    pay(second, deposit * rates[2]);
    range r = around(balance_of(second), own);
    printf("%d %d %d %d\\n", r.low, r.high, twice(own()), second == account_at(0));
}
"""


class Sources(CommandCase):
    def setUp(self):
        super().setUp()
        for name, text in {"bank.h": HEADER, "bank.c": BANK, "main.sc": MAIN}.items():
            self.write(name, text)

    def test_files_link_as_in_c_in_either_order(self):
        for files in ("main.sc bank.c", "bank.c main.sc"):
            for mode in ("--plain", "--bits 256"):
                self.assertEqual(self.secc(f"run {files} --set deposit=7 {mode}"), "139 145 6 0\n")

    def test_cost_and_build_take_them_too(self):
        self.assertIn("protection:", self.secc("cost main.sc bank.c --set deposit=7 --bits 256"))
        self.assertIn("define", self.secc("build main.sc bank.c --emit llvm"))
        self.refused("build main.sc bank.c --emit llvm -o bank.c", "is never overwritten")

    def test_only_check_does_without_main(self):
        self.write("user.c", "int elsewhere(void);\nint call(void) { return elsewhere(); }\n")
        self.secc("check bank.c user.c")
        for command in ("run", "run --plain", "build --emit llvm"):
            self.refused(f"{command} bank.c", "[bad-main]", status=1)

    def test_check_finds_the_mistakes_of_a_library(self):
        self.write("a.c", "struct u { _Complex a; };\nint f(void) { struct u x; return 0; }\n")
        self.refused("check a.c", "a.c:2:22: note: the program reaches it from here", status=1)
        self.write("a.c", "private int key;\nopen int f(void) { return key; }\n")
        self.refused("check a.c", "[leak-assign]", status=1)

    def test_files_that_disagree_are_refused(self):
        self.refused("check main.sc", "`account_at` is used, but never defined", status=1)
        for text in (
            "int account_at(int number);",
            "int deposit(void);",
            "extern open int deposit;",
            "const short rates[] = {4};",
            "static input private int deposit;",
            "struct account { long other; }; struct account *account_at(int);",
            "struct account *account_at(int); struct account { long other; };",
        ):
            self.write("other.c", text)
            self.refused("check main.sc bank.c other.c", "[redeclared]", status=1)
