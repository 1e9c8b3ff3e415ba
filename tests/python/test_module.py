"""The Python module, on the built program."""

import contextlib
import json
import os
import pickle
import tempfile
import unittest
import warnings
from pathlib import Path
from unittest import mock

import numpy
import pandas
import secc

from tests.docs.pages import blocks
from tests.driver.case import FAULTS, SECC
from tests.harness import ROOT
from tests.harness.secc import scratch_folder

ITEM = "struct item { char name[8]; double price; }; struct pair { char id[2]; int m[2]; };"


def source(text, name="p.sc"):
    Path(name).write_text(text)
    return name


def echo(declaration, length, value, **options):
    """What the input `declaration` holds. `X` stands for its name and first dimension."""
    path = source(
        f"""#pragma secc precision 20
        {ITEM}
        input private {declaration.replace("X", "x[]")};
        output private {declaration.replace("X", f"y[{length}]")};
        #include <string.h>
        int main(void) {{ memcpy(y, x, sizeof y); return countof(x) - {length}; }}"""
    )
    return secc.run(path, {"x": value}, simulate=True, **options).outputs["y"]


class ModuleTest(unittest.TestCase):
    def setUp(self):
        self.enterContext(mock.patch.dict(os.environ, SECC=str(SECC)))
        self.enterContext(contextlib.chdir(self.enterContext(scratch_folder())))
        self.enterContext(warnings.catch_warnings(action="ignore", category=secc.SeccWarning))

    def test_manual(self):
        source(blocks("docs/python.md", "c")[0], "spread.sc")
        exec("".join(blocks("docs/python.md", "python")), {})
        self.assertEqual(Path("study.key").stat().st_mode & 0o777, 0o600)
        page = secc.form("spread.sce", output="form.html", title="Ward 9").read_text()
        self.assertIn('"title": "Ward 9"', page)

    def test_files_are_sealed_where_there_is_an_oracle(self):
        path = source("""input private int x[]; output private int most;
            int main(void) { for (int i = 0; i < countof(x); i++) if (x[i] > most) most = x[i];
            }""")
        public, secret = secc.keygen("k", bits=256)
        image = secc.build(path, key=public, output="p.sce")
        sealed = secc.encrypt(image, {"x": numpy.array([3, 9])}, output="a.enc")
        each = secc.encrypt(image, {"x": [7]}, output="b.enc", cells="ciphertexts")
        self.assertEqual(['"seed"' in file.read_text() for file in (sealed, each)], [True, False])
        for cells in ["shares", "ciphertexts"]:
            oracle = secc.oracle(secret)
            stats = secc.exec(image, [sealed, each], output="out.enc", oracle=oracle, cells=cells)
            self.assertEqual(stats["cells"], cells)
            self.assertEqual(secc.decrypt(image, "out.enc", key=secret).outputs, {"most": 9})

    def test_retrieval(self):
        path = ROOT / "docs/examples/retrieval.sc"
        inputs = json.loads(path.with_suffix(".json").read_text())
        with self.assertWarnsRegex(secc.SeccWarning, "256"):
            result = secc.run(path, inputs, bits=256)
        self.assertEqual(result.text, path.with_suffix(".expected").read_text())
        self.assertGreater(result.stats["g_calls"], 0)
        cost = secc.cost(path, path.with_suffix(".json"), bits=256)
        self.assertEqual(cost["g_calls"], result.stats["g_calls"])

    def test_values(self):
        items = [{"name": "NA", "price": 1.244}, {"name": 'é,"', "price": -2.0}]
        records = numpy.array([("NA", 1.244), ('é,"', -2)], [("name", "U4"), ("price", "f8")])
        dated = pandas.DataFrame(items).assign(day=pandas.Timestamp(0))
        flat = pandas.DataFrame([{"id": "a", "m0": 1, "m1": 2}] * 2)
        nested = numpy.array([(b"a", (1, 2))] * 2, [("id", "S1"), ("m", "i4", 2)])
        mixed = pandas.DataFrame({"a": [True, False], "b": [1.5, 2]})
        flagged = [items[0] | {"price": 1}, items[1] | {"price": 0}]
        Path("x.csv").write_text("1;2\n3;4\n")
        for declaration, value, expected in [
            ("unsigned long X", numpy.array([2**64 - 1, 0], numpy.uint64), [2**64 - 1, 0]),
            ("int X", [numpy.int8(-3), numpy.bool_(True) + 1], [-3, 2]),
            ("_Bool X", pandas.Series([True, False], index=[7, 3]), [True, False]),
            ("double X", pandas.DataFrame({"2020": [1.244, 0.5]}), [1.244, 0.5]),
            ("int X[2]", numpy.arange(4).reshape(2, 2).T, [[0, 2], [1, 3]]),
            ("int X[2]", pandas.DataFrame([[5, 6], [7, 8]]), [[5, 6], [7, 8]]),
            ("int X[2]", Path("x.csv"), [[1, 2], [3, 4]]),
            ("struct item X", dated, items),
            ("struct item X", records, items),
            ("struct item X", dated.assign(band=pandas.cut([1, 2], 2)), items),
            ("struct pair X", nested, [{"id": "a", "m": [1, 2]}] * 2),
            ("struct pair X", flat, [{"id": "a", "m": [1, 2]}] * 2),
            ("int X[2]", pandas.DataFrame([[5, 6], [7, 8]], columns=["#", ""]), [[5, 6], [7, 8]]),
            ("double X[2]", mixed, [[1, 1.5], [0, 2]]),
            ("struct item X", dated.assign(price=[True, False]), flagged),
            ("int X[2]", pandas.DataFrame([[50, 7], [50, 7]], columns=[2021, "a"]), [[50, 7]] * 2),
            ("char X[11]", numpy.array(["2020-01-02"] * 2, "datetime64[D]"), ["2020-01-02"] * 2),
            ("unsigned char X", b"\xff\x01", [255, 1]),
            ("char X[3]", numpy.array([b"ab", b"c"]), ["ab", "c"]),
            ("double X", numpy.array([1, 2.5], numpy.longdouble), [1, 2.5]),
        ]:
            with self.subTest(declaration=declaration, value=value):
                self.assertEqual(echo(declaration, 2, value), expected)

    def test_dates_never_become_numbers(self):
        days = pandas.Series(pandas.to_datetime(["2020-01-02", "2020-01-03"]))
        gaps = days - days[0]
        for value in [
            days,
            days.to_numpy(),
            list(days.to_numpy()),
            gaps.to_numpy(),
            days.to_frame(),
        ]:
            with self.subTest(value=value), self.assertRaisesRegex(secc.InputError, "input `"):
                echo("long X", 2, value)
        frame = pandas.DataFrame({"name": ["a", "b"], "price": days})
        for value in [frame, frame.to_records(index=False)]:
            with self.assertRaisesRegex(secc.InputError, "field `price`: `2020-01-02"):
                echo("struct item X", 2, value)

    def test_missing_values_never_vanish(self):
        frame = pandas.DataFrame({"a": [1, None], "b": pandas.array([2, None], "Int64")})
        self.assertEqual(echo("int X[2]", 2, frame, missing=-1), [[1, 2], [-1, -1]])
        self.assertEqual(echo("int X", 2, frame["b"], missing=0), [2, 0])
        with self.assertRaisesRegex(secc.InputError, "input `x`.*missing"):
            echo("int X[2]", 2, frame)
        nameless = pandas.DataFrame({"name": [numpy.nan], "price": [2]})
        self.assertEqual(echo("struct item X", 1, nameless), [{"name": "", "price": 2}])
        with self.assertRaisesRegex(secc.InputError, "no object has `price`"):
            echo("struct item X", 1, pandas.DataFrame({"name": ["a"], "cost": [2]}), missing=0)

    def test_a_frame_of_inputs_and_options(self):
        text = "input private int a[], b[]; output private int c; int main(void) { c = F; }"
        frame, defines = pandas.DataFrame({"a": [1, 2], "b": [30, 40]}), {"F": "a[I] + b[0]"}
        defines["I"] = True
        result = secc.run([source(text, "-p.sc")], frame, defines=defines, plain=True, strict=False)
        self.assertEqual(result.outputs, {"c": 32})

    def test_errors(self):
        with self.assertRaises(secc.CompileError) as caught:
            secc.check(source(blocks("README.md", "c")[1], "band.sc"))
        (leak,) = pickle.loads(pickle.dumps(caught.exception)).diagnostics
        self.assertEqual((leak.code, leak.file, leak.line), ("leak-branch", "band.sc", 4))
        self.assertIn(2, [note.line for note in leak.notes])

        def run(**inputs):
            inputs = {"secret": 1, "divisor": 2, "status": 0} | inputs
            return secc.run(source(FAULTS), inputs, simulate=True)

        with self.assertRaises(secc.Fault) as caught:
            run(secret=0)
        self.assertEqual((caught.exception.diagnostics[0].line, caught.exception.result), (5, None))
        with self.assertRaises(secc.Fault) as caught:
            run(status=4)
        self.assertEqual(caught.exception.result.text, "start\n3\n")
        with self.assertRaisesRegex(secc.InputError, "`secret`.*outside the range"):
            run(secret=2**31)
        with self.assertRaisesRegex(secc.InputError, "`secret`: `-Infinity` is not"):
            run(secret=-numpy.inf)
        with self.assertRaisesRegex(TypeError, "type set"):
            run(secret={1})
        with self.assertRaisesRegex(secc.InputError, "unknown option `--bist"):
            secc.run("p.sc", bist=256)

    def test_private_values_stay_private(self):
        """A stand-in for the program notes its arguments, and who may read its temporary folder."""
        spy = Path(source('#!/bin/sh\necho "$@" > seen\nstat -c %a temp/* > mode\n', "spy"))
        spy.chmod(0o700)
        Path("temp").mkdir()
        os.environ["SECC"] = str(spy.absolute())
        with mock.patch.object(tempfile, "tempdir", "temp"):
            inputs = {"a": 987654321, "b": pandas.DataFrame([987654321])}
            secc.encrypt("p.sce", inputs, output="in.enc")
        self.assertNotIn("987654321", Path("seen").read_text())
        self.assertEqual(Path("mode").read_text(), "700\n")
        self.assertEqual(os.listdir("temp"), [])
