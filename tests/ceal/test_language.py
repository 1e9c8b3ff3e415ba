"""The programs under cases/, and those in the manual.

A line `## TITLE` starts a case. Its comments say what must happen:

    #= cells: the image, without its header
    #= prints: the output of a run, which reads `#= input:`
    #= fault: part of the message that ends a run
    #= refused: part of the message that ends the translation
"""

import re
from pathlib import Path

from tests.ceal.tool import FAULT, CealTestCase

HERE = Path(__file__).parent
MANUAL = HERE.parents[1] / "docs/ceal.md"


class LanguageTest(CealTestCase):
    def check(self, source):
        expected = dict(re.findall(r"(?m)^#= (\w+): ?(.*)$", source))
        stdin = expected.pop("input", "")
        self.assertTrue(expected, "the case expects nothing")
        for kind, text in expected.items():
            if kind == "cells":
                self.assertEqual(self.cells(source), text)
            elif kind == "prints":
                self.assertEqual(self.prints(source, stdin=stdin).split(), text.split())
            elif kind == "fault":
                self.fails(FAULT, text, self.write("p.sca", source), stdin=stdin)
            else:
                self.assertEqual(kind, "refused")
                self.refuses(source, text)

    def test_cases(self):
        paths = sorted(HERE.glob("cases/*.cases"))
        self.assertTrue(paths)
        for path in paths:
            for case in re.split(r"(?m)^## ", path.read_text())[1:]:
                title, _, source = case.partition("\n")
                with self.subTest(f"{path.name}: {title}"):
                    self.check(source)

    def test_manual(self):
        """Each `ceal` block is followed by what it prints, its cells or its error."""
        page = MANUAL.read_text()
        examples = re.findall(r"(?s)```ceal\n(.*?)```\s*```(text|sce)\n(.*?)\n```", page)
        self.assertEqual(len(examples), page.count("```ceal"))
        for source, kind, text in examples:
            with self.subTest(source):
                if kind == "sce":
                    self.assertEqual(self.cells(source).split(), text.split())
                else:
                    result = self.attempt(self.write("example.sca", source))
                    self.assertEqual((result.stdout + result.stderr).strip(), text)
