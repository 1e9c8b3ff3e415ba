"""The constant initialiser of something `private` is encrypted data."""

from tests.driver.case import CommandCase

# Each is a declaration outside `main`, one inside, and a use. SECRET has two digits.
KINDS = [
    ("private int x = SECRET;", "", "x"),
    ("private const long x[3] = {1, SECRET};", "", "x[1] + x[2]"),
    ("struct { int n; private unsigned long p; } x = {1, SECRET};", "", "x.p"),
    ("output private int x = SECRET;", "", "0"),
    ("", "static private short x = SECRET;", "x"),
    ("", "private int x = -SECRET;", "-x"),
    ("", "private int y = 0, x[2] = {y, SECRET};", "x[1]"),
    ("", "private double x = SECRET.5;", "x"),
    ("", 'private char x[] = "SECRET";', "x[0] * 10 + x[1] - 528"),
    ("", 'const private char *x = "SECRET";', "x[0] * 10 + x[1] - 528"),
]


def program(outside, inside, use, secret):
    return (
        f"#pragma secc precision 32\n#include <stdio.h>\n{outside}\n"
        f'int main(void) {{ {inside} printf("%d", (int)({use}) > 50); }}\n'
    ).replace("SECRET", str(secret))


class PrivateConstantsTest(CommandCase):
    def cells(self):
        lines = self.read("p.sce").splitlines()
        return " ".join(line for line in lines if not line.startswith("#")).split()

    def test_images_of_two_secrets_differ_only_in_fresh_ciphertexts(self):
        for kind in KINDS:
            with self.subTest(kind=kind):
                images = []
                for secret in (73, 73, 42):
                    self.build(program(*kind, secret))
                    images.append(self.cells())
                same, other = (
                    [at for at, (a, b) in enumerate(zip(images[0], image, strict=True)) if a != b]
                    for image in images[1:]
                )
                self.assertTrue(same)
                self.assertEqual(same, other)

    def test_the_run_computes_on_them(self):
        for secret, printed in [(73, "1"), (42, "0")]:
            self.write("p.sc", program(*KINDS[0], secret))
            self.assertEqual(self.secc("run p.sc --bits 256 --stats s.json"), printed)
            self.assertEqual(self.read_json("s.json")["g_calls"], 1)
            self.assertEqual(self.secc("run p.sc --bits 256 --g embedded"), printed)

    def test_the_lowered_ir_does_not_hold_them(self):
        self.write("p.sc", program(*KINDS[0], 987654))
        self.assertNotIn("987654", self.secc("build p.sc --emit llvm"))

    def test_zeros_alone_are_no_secret(self):
        self.build(program("private int x[2] = {0};", "", "x[1]", 0))
        first = self.read("p.sce")
        self.secc("build p.sc --key k.pub -o p.sce")
        self.assertEqual(self.read("p.sce"), first)

    def test_too_many_are_refused(self):
        self.write("p.sc", program("private int x[1000000] = {1};", "", "x[1]", 0))
        self.refused("check p.sc", "over the limit of 262144 ciphertexts", status=1)
