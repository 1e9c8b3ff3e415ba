"""Running the built `ceal` in a scratch folder."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

REFUSED, BAD_INPUT, FAULT = 1, 2, 3


class CealTestCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    def read(self, name):
        return (self.folder / name).read_text()

    def attempt(self, *arguments, stdin=""):
        return subprocess.run(
            [os.environ["CEAL"], *arguments],
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            encoding="latin-1",
            timeout=300,
            umask=0o022,
            check=False,
        )

    def ceal(self, *arguments, stdin=""):
        """The output of a command that must succeed without a warning."""
        result = self.attempt(*arguments, stdin=stdin)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def fails(self, status, message, *arguments, stdin=""):
        result = self.attempt(*arguments, stdin=stdin)
        self.assertIn(message, result.stderr)
        self.assertEqual(result.returncode, status)
        return result

    def cells(self, source, *arguments):
        """The image of `source` on one line, without its header."""
        image = self.ceal(self.write("p.sct", source), "-o", "-", *arguments)
        return " ".join(image.partition("\n")[2].split())

    def prints(self, source, *arguments, stdin=""):
        return self.ceal(self.write("p.sca", source), *arguments, stdin=stdin)

    def refuses(self, source, message):
        result = self.fails(REFUSED, message, self.write("p.sct", source), "-o", "-")
        self.assertEqual(result.stdout, "")
