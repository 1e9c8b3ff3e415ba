"""A test case that runs the built `secc` in a scratch folder, with 256-bit keys."""

import json
import os
import shlex
import subprocess
import unittest
from pathlib import Path

from tests.harness import ROOT
from tests.harness.secc import scratch_folder

SECC = Path(os.environ.get("SECC", ROOT / "build/bin/secc")).resolve()
TOOLS = ROOT / ".cache/python-tools/bin"
FIXTURES = ROOT / "tests/driver/fixtures"
ENVIRONMENT = {**os.environ, "PATH": f"{SECC.parent}:{os.environ['PATH']}:{TOOLS}"}
ORACLE = "--oracle 'secc oracle --key k.key'"
TAPPED = "--oracle 'tee asked | secc oracle --key k.key | tee answered'"
CIPHERTEXTS = "--cells ciphertexts"
CELLS = ["--cells shares", CIPHERTEXTS]
TIMEOUT = 120

LOOKUP = r"""#include <stdio.h>
input open short keys[];
input private short values[];
input private short query;
int main(void) {
    int found = 0;
    for (int i = 0; i < countof(keys); i++)
        if (keys[i] == query)
            found = values[i];
    printf("%d\n", found);
}
"""
TABLE = "--set keys=1,2,3 --set values=6,-7,8"

SUM = r"""#include <stdio.h>
input private int rows[][2];
int main(void) {
    long left = 0, right = 0;
    for (int i = 0; i < countof(rows); i++) left += rows[i][0], right += rows[i][1];
    printf("%ld %ld, last %d\n", left, right, rows[countof(rows) - 1][0]);
}
"""

# Faults on line 5 if `secret` is 0, on line 6 if `divisor` is 0, and ends with `status`.
FAULTS = r"""#include <assert.h>
#include <stdio.h>
input private int secret; input open int divisor; input open int status;
int main(void) { puts("start");
    assert(secret != 0);
    printf("%d\n", 6 / divisor);
    return status;
}
"""

# Takes one G call after another for as long as a test could wait.
ENDLESS = r"""#include <stdio.h>
input private int x;
int main(void) {
    int y = x;
    for (int i = 0; i < 10000000; i++) y = y > i ? x : i;
    printf("%d\n", y);
}
"""


class CommandCase(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(scratch_folder())

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, name):
        return (self.folder / name).read_text()

    def read_json(self, name):
        return json.loads(self.read(name))

    def mode(self, name):
        return (self.folder / name).stat().st_mode & 0o777

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def start(self, arguments, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            [SECC, *shlex.split(arguments)],
            **{"cwd": self.folder, "env": ENVIRONMENT, "text": True, **pipes, **options},
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def secc(self, arguments, status=0, stdin="", **options):
        """Gives the standard output; the standard error is left in `self.stderr`.

        A status of None allows a refusal or a fault too.
        """
        process = self.start(arguments, **options)
        stdout, self.stderr = process.communicate(stdin, TIMEOUT)
        allowed = [0, 2, 3] if status is None else [status]
        self.assertIn(process.returncode, allowed, f"secc {arguments}\n{self.stderr}")
        return stdout

    def refused(self, arguments, message, status=2, **options):
        """Expects a message, no output, and no file made or changed."""
        before = self.files()
        self.assertFalse(self.secc(arguments, status, **options))
        self.assertIn(message, self.stderr)
        self.assertEqual(self.files(), before)

    def shell(self, script):
        command = ["bash", "-euo", "pipefail", "-c", script]
        done = subprocess.run(
            command, cwd=self.folder, env=ENVIRONMENT, capture_output=True, timeout=TIMEOUT
        )
        self.assertEqual(done.returncode, 0, f"{script}\n{done.stderr.decode()}")
        return done.stdout.decode()

    def build(self, source, flags="--key k.pub"):
        """Makes p.sc and p.sce, and the key pair k if there is none."""
        if not (self.folder / "k.key").exists():
            self.secc("keygen --bits 256 -o k")
        self.write("p.sc", source)
        self.secc(f"build p.sc {flags} -o p.sce")

    def decrypt(self, status=0):
        return self.secc("decrypt p.sce out.enc --key k.key", status)
