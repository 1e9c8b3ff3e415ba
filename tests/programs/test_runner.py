"""The runner must not let a test pass by leaving a check out."""

import random
import unittest

from tests.harness.inputs import with_other_secrets
from tests.harness.process import CheckError
from tests.harness.secc import scratch_folder
from tests.programs.expectations import read_expectations


def read(text):
    with scratch_folder() as folder:
        (folder / "test.sc").write_text(text)
        return read_expectations(folder / "test.sc")


class Markers(unittest.TestCase):
    def test_a_marker_without_effect_is_refused(self):
        for text in [
            "// g-call: 3",
            "// gcalls: 3",
            "// G-calls: 3",
            "// g calls: 3",
            "// g-calls 3",
            "// g-calls = 3",
            "//g-calls: 3",
            "// g-calls:3",
            "// g-calls: three",
            "// budget: 3",
            "// -03: products = 3",
            "// -O3: products < 3",
            "f();  // faults",
            "f();  // fault here",
            "f();  // eror: leak-loop",
            "f();  // Warning: fixed-point",
            "f();  // g-calls: 3",
            "// g-calls: 3\n// g-calls: 4",
            "f();  // fault\ng();  // fault",
            "// g-calls: 3\nf();  // fault",
            "// g-calls: 3\n// -O3: products = 3",
            "// ring: 32",
        ]:
            with self.subTest(text), self.assertRaises(CheckError):
                read(text)

    def test_prose_is_no_marker(self):
        self.assertEqual(
            read("// Faults are kept.\n// A sum: it is free.\n// g-calls: 3").g_calls, 3
        )


class OtherSecrets(unittest.TestCase):
    def test_they_always_differ(self):
        bit = {"name": "bit", "private": True, "type": "bool"}
        for seed in range(20):
            self.assertEqual(with_other_secrets([bit], {"bit": 1}, random.Random(seed)), {"bit": 0})

    def test_only_private_fields_change(self):
        fields = [
            {"name": "id", "private": False, "type": "int32_t"},
            {"name": "vote", "private": True, "type": "bool"},
        ]
        row = {"name": "row", "private": True, "type": "struct", "fields": fields}
        others = with_other_secrets([row], {"row": {"id": 7, "vote": 0}}, random.Random(0))
        self.assertEqual(others, {"row": {"id": 7, "vote": 1}})

    def test_having_none_is_a_failure(self):
        rows = {"name": "rows", "private": True, "type": "bool"}
        with self.assertRaises(CheckError):
            with_other_secrets([rows], {"rows": []}, random.Random(0))
