"""The command line, includes, images, `-c`, `-d`, files as people save them, and the limits."""

from tests.ceal.tool import BAD_INPUT, FAULT, REFUSED, CealTestCase

KEY = "PQ=11.13 r=3"
PRINT_TWO = f".pragma {KEY}\ntop: a (-1)\nb (-1) (-1)\n. a:65 b:66\n"


class ModeTest(CealTestCase):
    def test_usage_and_version(self):
        self.assertIn("Examples:", self.ceal())
        self.assertEqual(self.ceal("--help"), self.ceal())
        self.assertRegex(self.ceal("--version"), r"^ceal \d+\.\d+\.\d+\n$")

    def test_the_extension_chooses_the_mode(self):
        self.assertEqual(self.ceal(self.write("a.sca", PRINT_TWO)), "65 66 ")
        self.assertFalse((self.folder / "a.sce").exists())
        self.assertEqual(self.ceal(self.write("a.sct", PRINT_TWO)), "")
        self.assertEqual(self.ceal("a.sce"), "65 66 ")
        self.assertEqual(self.ceal(self.write("B.SCE", self.read("a.sce"))), "65 66 ")

    def test_flags_override_the_extension(self):
        self.assertEqual(self.ceal("-a", self.write("a.sct", PRINT_TWO), "-"), "65 66 ")
        self.ceal(self.write("a.txt", PRINT_TWO), "-e")
        self.ceal("a.txt", "-e", "-o", "image")
        self.assertEqual(self.read("image"), self.read("a.txt.sce"))
        self.assertEqual(self.ceal("a.txt", "-e", "-o", "stdout"), self.read("image"))
        self.assertEqual(self.ceal("-x", "image"), "65 66 ")

    def test_source_and_image_from_standard_input(self):
        image = self.ceal("-e", stdin=PRINT_TWO)
        self.assertIn("N=143", image)
        self.assertEqual(self.ceal("-x", stdin=image), "65 66 ")

    def test_separators(self):
        self.assertEqual(self.prints(PRINT_TWO, "-p", "io=x"), "9296\n9439\n")
        self.assertEqual(self.prints(PRINT_TWO, "-b", "44"), "65,66,")
        self.assertEqual(self.prints(PRINT_TWO, "-b", "44", "-p", "io=a"), "AB")
        self.assertEqual(self.prints("(-1) (-1) (-1)", "-b", "44", stdin="7"), "7\n")

    def test_bad_usage(self):
        for message, *arguments in [
            ("unknown option `-q`", "-q"),
            ("`-o` lacks a value", "-o"),
            ("character code", "-b", "256"),
            ("expected one file", "a", "b"),
            ("missing.sca", "missing.sca"),
            ("not offered", "-E"),
            ("not offered", "-t", "0"),
            ("not offered", "-m"),
        ]:
            with self.subTest(arguments):
                self.assertEqual(self.fails(BAD_INPUT, message, *arguments).stdout, "")

    def test_no_file_is_lost(self):
        self.write("a.sct", PRINT_TWO)
        self.fails(BAD_INPUT, "would destroy", "a.sct", "-o", "./a.sct")
        self.fails(BAD_INPUT, "would destroy", "a.sct", "-d", "a.sct")
        self.assertEqual(self.read("a.sct"), PRINT_TWO)
        self.write("b.sce", "old")
        self.fails(REFUSED, "already has the address", self.write("b.sct", ". 0 0:1"))
        self.assertEqual(self.read("b.sce"), "old")

    def test_an_error_names_the_chain_of_calls(self):
        self.refuses(
            ".def inner x\n. $invN(x)\n.end\n.def outer\n  .inner 0\n.end\n.outer",
            "p.sct:2:3: this needs a modulus: set the pragma `N`\n"
            "  in macro `inner`, called at p.sct:5:3\n"
            "  in macro `outer`, called at p.sct:7:1\n",
        )


class PragmaTest(CealTestCase):
    def test_precedence(self):
        self.write("cryptoleq.pgm", "N=101 # weakest\n")
        self.assertEqual(self.cells(". (-1)"), "100")
        self.assertEqual(self.cells(".pragma N=103\n. (-1)"), "102")
        self.assertEqual(self.cells(".pragma N=103\n. (-1)", "-p", "N=107"), "106")
        self.assertEqual(self.cells(". (-1)", "-p", "N=107", "-p", "io=a"), "100")
        self.assertEqual(self.ceal(self.write("a.sce", "3 -1 -1 -1")), "-1 ")

    def test_seed(self):
        source = ".pragma PQ=11.13 r=2\n. $random"
        self.assertEqual(self.cells(source, "-r", "3", "-p", "r=5"), "66.2")
        ciphertext = self.ceal("-p", "PQ=11.13", "-r", "time", "-c", "xenc", "@9").strip()
        self.assertEqual(self.ceal("-p", KEY, "-c", "xdec", "@" + ciphertext), "9\n")

    def test_a_warning_stays_out_of_the_image(self):
        result = self.attempt("-e", stdin=".pragma colour=red\n. 1")
        self.assertIn("unknown pragma `colour`", result.stderr)
        self.assertEqual(result.stdout, "#pragma N=0 id=cryptoleq ver=0.8\n1\n")

    def test_parameters(self):
        lines = self.ceal("-s", self.write("a.sca", PRINT_TWO)).split()
        self.assertLessEqual({"N=143", "beta=3", "phi=120", "e=10440", "r=3"}, set(lines))


class IncludeTest(CealTestCase):
    def test_search_order(self):
        source = '.pragma incdir=third\n.pragma incdir=fourth\n.include "general.lib"'
        flags = ["-I", "first", "-I", "second"]
        self.assertEqual(self.cells(source, *flags), "0 0 1 -1")
        for number, folder in enumerate(["fourth", "third", "second", "first", "."]):
            self.write(f"{folder}/general.lib", f". {number}")
            self.assertEqual(self.cells(source, *flags), str(number))

    def test_not_beside_the_including_file(self):
        self.write("sub/a", '.include "b"')
        self.write("sub/b", ". 1")
        self.refuses('.include "sub/a"', "sub/a:1:10: cannot find `b`")

    def test_tokens_are_spliced(self):
        self.write("f", "2 3")
        self.assertEqual(self.cells('. 1 .include asis "f" 4'), "1 2 3 4")

    def test_once_and_other_pragmas(self):
        self.write("f", ".pragma once\n.pragma N=5\n. 7\n")
        self.assertEqual(self.cells('.include "f"\n.include "f"\n. (-1)'), "7 -1")

    def test_data_in_x_notation(self):
        self.write("f", "1 144 # comment\r\n\r\n288")
        self.assertEqual(self.cells('.pragma N=143\n. a\na:\n.include datax "f"'), "1 0 1 2.1")
        self.write("f", "1\n1,2")
        self.refuses('.pragma N=143\n.include datax "f"', "f:2:1: `1,2` is not a number")


class ImageTest(CealTestCase):
    def test_header_and_lines(self):
        source = ".pragma PQ=11.13 cqtype=x entry=2.1 io=ascii\n.def m\n. 2\n.end\n. 0; . 1\n.m\n.m"
        self.assertEqual(
            self.ceal("-e", stdin=source),
            "#pragma N=143 io=a entry=2.1 cqtype=x id=cryptoleq ver=0.8\n1 144\n287 287\n",
        )

    def test_an_image_that_spells_the_key_is_a_secret(self):
        for number, (cell, is_secret) in enumerate([("~5", False), ("$fkf", True), ("$phi", True)]):
            self.ceal(self.write(f"{number}.sct", f".pragma {KEY}\n. {cell}\n"))
            mode = (self.folder / f"{number}.sce").stat().st_mode & 0o777
            self.assertEqual(mode, 0o600 if is_secret else 0o644, cell)

    def test_no_cells(self):
        self.assertEqual(self.ceal("-e", stdin=""), "")
        self.fails(REFUSED, "no cells to run", "-a", stdin="# nothing")

    def test_loader(self):
        self.write("a.sce", "# note\r\n#pragma N=143\r\n#pragma io=x\r\n9\t-1 (-1)\r\n9:65")
        self.assertEqual(self.ceal("a.sce"), "9296\n")
        self.assertEqual(self.ceal("a.sce", "-p", "io=a"), "A")

    def test_bad_images(self):
        for image, message in [
            ("1 2\n0:3", "a.sce:2: two cells have the address `0`"),
            ("1\n# late", "a.sce:2: `#` is not a number"),
            ("#pragma N=143\n0.10", "not invertible"),
            ("1 2 7:", "is not a number"),
        ]:
            with self.subTest(image):
                self.fails(BAD_INPUT, message, self.write("a.sce", image))


class CrypterTest(CealTestCase):
    def test_values(self):
        for operation, value, result in [
            ("tsenc", "5", "81.2"),
            ("xenc", "5", "11586"),
            ("tsdec", "81.2", "5"),
            ("xdec_r", "11586", "5 (9)"),
            ("tsord", "142.141", "2"),
            ("xord", "144", "143"),
        ]:
            with self.subTest(operation):
                self.assertEqual(self.ceal("-p", KEY, "-c", operation, "@" + value), result + "\n")

    def test_files_with_the_key_of_a_source(self):
        self.write("a.sca", ".pragma PQ=11.13 r=3 k=5\n")
        self.ceal("a.sca", "-c", "xenc", self.write("data", "\ufeff7 7\r\n-3 # last"))
        self.assertEqual(len(set(self.read("data.out").split())), 3)
        self.assertEqual(self.ceal("a.sca", "-c", "xdec", "data.out", "-o", "-"), "7\n7\n140\n")

    def test_refusals(self):
        self.fails(BAD_INPUT, "needs the primes", "-p", "N=143", "-c", "tsdec", "@1")
        self.fails(BAD_INPUT, "unknown operation", "-p", KEY, "-c", "enc", "@1")
        self.fails(BAD_INPUT, "limit of 10000", "-p", "N=59989", "-c", "tsord", "@1")
        self.fails(BAD_INPUT, "data:2: `x`", "-p", KEY, "-c", "xenc", self.write("data", "1\nx"))
        self.assertFalse((self.folder / "data.out").exists())


class StatisticsTest(CealTestCase):
    SOURCE = f".pragma {KEY}\ntop: o n\nc d\no d\nz n done\nz z top\ndone: o (-1) (-1)\n"
    SOURCE += ". o:1 n:2 z:0 d:~2 c:~1"
    TOTALS = (
        "\nInstruction stat\n================\nInput/Output   = 1\nOpen           = 5\n"
        "Secure         = 2\nMixed          = 2\n----------------\nTotal          = 10\n"
    )

    def test_counters(self):
        self.write("counts", "old { top 430\nnope } { ignored }")
        result = self.attempt(self.write("a.sca", self.SOURCE), "-d", "counts")
        self.assertIn("`nope` is not defined", result.stderr)
        self.assertEqual(
            self.read("counts"),
            "IP watch list { top 430 nope }\n\nIP pass counters\n================\n"
            "top[1]              = 2\n[430]               = 2\nnope[undefined]     = 0\n"
            + self.TOTALS,
        )

    def test_without_a_list(self):
        self.prints(self.SOURCE, "-d", "counts")
        self.assertEqual(self.read("counts"), "IP watch list { }\n" + self.TOTALS)

    def test_translation_alone_gives_addresses(self):
        self.ceal(self.write("a.sct", self.SOURCE), "-d", self.write("counts", "{ done }"))
        self.assertIn("done      = [2146]\n", self.read("counts"))
        self.ceal("a.sce", "-d", "counts")
        self.assertIn("done[undefined]", self.read("counts"))

    def test_counts_up_to_a_fault(self):
        self.fails(FAULT, "99", self.write("a.sca", "z z\n99\n. z:0"), "-d", "counts")
        self.assertIn("Open           = 1\n", self.read("counts"))


class SavedFileTest(CealTestCase):
    def test_marks_line_ends_and_encodings(self):
        self.write("my café/f", b"\xef\xbb\xbf.pragma once\r\n. 2 # caf\xe9")
        source = '\ufeff.pragma N=143\r\n. (-1)\r\n.include "my café/f"\r\n. 3 # no line end'
        self.assertEqual(self.cells(source), "142 2 3")

    def test_a_line_end_in_a_string_is_one_cell(self):
        self.assertEqual(self.cells('. "a\r\nb"\r\n'), "97 10 98")

    def test_what_is_not_text(self):
        self.refuses(". 1".encode("utf-16"), "UTF-16")
        self.refuses(". 1 # one\r. 2\r", "lines end in CR alone")
        self.refuses(bytes(range(256)), "p.sct:1:1: unexpected byte 0x00")


def doubling(parameter, body, leaf):
    macros = [f".def m{i} {parameter}\n{body.format(i + 1)}\n.end\n" for i in range(40)]
    return "".join(macros) + f".def m40 {parameter}\n{leaf}\n.end\n.m0 {parameter and 1}"


class LimitTest(CealTestCase):
    def test_nesting(self):
        self.refuses(". " + "(" * 100_000, "limit of 256 nested levels")
        self.refuses(". " + "-" * 100_000, "limit of 256 nested levels")

    def test_macros_that_double(self):
        self.refuses(doubling("", ".m{0}\n.m{0}", ". 0"), "limit of 8388608 calls")
        self.refuses(doubling("x", ".m{0} x+x", ". x"), "limit of 262144 terms")
        bits = f".def bit\n.end\n.def m : bit\n._autobits {'9' * 4000} bit bit\n.end\n"
        self.refuses(bits + ".m\n" * 1000, "limit of 8388608 calls")

    def test_includes(self):
        self.refuses('.include "p.sct"', "limit of 64 levels")
        for i in range(40):
            self.write(f"f{i}", f'.include "f{i + 1}"\n' * 2)
        self.write("f40", "#" * 1000)
        self.refuses('.include "f0"', "limit of 256 MiB")

    def test_sizes(self):
        self.refuses(". [10000]\n" * 7000, "limit of 67108864 cells")
        self.refuses(". " + "9" * 20_001, "limit of 20000 digits")
        self.refuses(".pragma N=" + "9" * 5000, "limit of 16384 bits")

    def test_long_chains_have_no_limit(self):
        self.assertEqual(self.cells(". 0" + "+1" * 100_000), "100000")
        chain = "".join(f"a{i}=a{i + 1}+1\n" for i in range(100_000))
        self.assertEqual(self.cells(chain + "a100000=0\n. a0"), "100000")
