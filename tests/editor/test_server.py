"""`secc lsp`, as an editor sees it."""

import re
import subprocess

from tests.driver.case import ENDLESS, LOOKUP, SECC, TIMEOUT, TOOLS, CommandCase
from tests.harness import ROOT
from tests.harness.editor import editor

PROGRAM = r"""#include <stdio.h>
#define ROWS 4
typedef struct Bid { open int seat; int amount; } bid_t;
enum { LIMIT = 9 };
input private short secret, list[ROWS];
static int twice(int n);
static int first(const short *p) { return *p; }
int main(void) {
    int count = 0;
    int before = count + LIMIT;
    for (int i = 0; i < ROWS; i++)
        if (list[i] > secret) count += 1;
    bid_t bid = {1, 2};
    struct Bid *at = &bid;
    at->amount = twice(secret);
    { int count = twice(3); before += count; }
    private int hidden;
    before = secret;
    printf("%d %d %d %d", count, before, bid.seat + first(list), hidden);
}
static int twice(int n) { return n + n; }
"""
LEAK = "input private int s;\nint main(void) { open int o = s; }\n"


def units(text):
    return len(text.encode("utf-16-le")) // 2


def position(text, marked):
    """Where the `|` of `marked` falls in `text`."""
    before = text[: text.index(marked.replace("|", "")) + marked.index("|")]
    lines = re.split(r"\r\n|\r|\n", before)
    return {"line": len(lines) - 1, "character": units(lines[-1])}


class ServerTest(CommandCase):
    def setUp(self):
        super().setUp()
        self.editor = self.enterContext(editor(SECC))
        self.path = self.folder / "é %41 p.sc"

    def ask(self, method, text, marked, path=None):
        document = {"uri": (path or self.path).as_uri()}
        params = {"textDocument": document, "position": position(text, marked)}
        return self.editor.request(f"textDocument/{method}", params)["result"]

    def hints(self, text):
        self.editor.edit(self.path, text)
        everything = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}
        params = {"textDocument": {"uri": self.path.as_uri()}, "range": everything}
        hints = self.editor.request("textDocument/inlayHint", params)["result"]
        return {hint["position"]["line"] + 1: hint["label"] for hint in hints}

    def test_real_client(self):
        command = [TOOLS / "python", "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
        done = subprocess.run(
            [*command, ROOT / "tests/editor/real_client.py"],
            env={"SECC": SECC},
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
        )
        self.assertIn("1 passed", done.stdout, done.stderr)

    def test_hover_says_what_is_private_and_why(self):
        self.editor.edit(self.path, PROGRAM)
        for marked, expected in {
            "= |count + LIMIT": "`count` is **open**",
            '", |count': "`count` is assigned here, under a private condition",
            "+= cou|nt;": "`count` is **open**",
            "int |before": "**private** at some assignments or calls",
            "|before = secret": "`before` is **private**:",
            "|before += count": "`before` is **open**",
            "> secret|)": "`secret` is a private input, declared here",
            "(|list[i]": "`list` is **private**",
            "list[|i]": "`i` is **open**",
            "at->|amount": "`bid.amount` is **private**",
            "bid.|seat": "`bid.seat` is **open**: it is declared `open`",
            "|twice(secret)": "the result of `twice` is **private**",
            "|twice(3)": "the result of `twice` is **open**",
            "|n + n": "a private value is passed to `twice` as `n` here",
            "return *|p": "the pointer `p` is **open**: no private value has reached it.\n\n"
            "`list` is **private**",
            ", |hidden": "`hidden` is declared `private` here",
        }.items():
            with self.subTest(marked):
                self.assertIn(expected, self.ask("hover", PROGRAM, marked)["contents"]["value"])
        self.assertIsNone(self.ask("hover", PROGRAM, "f|or ("))

    def test_hover_is_plain_for_a_client_without_markdown(self):
        self.editor = self.enterContext(editor(SECC, hover="plaintext"))
        self.editor.edit(self.path, LEAK)
        contents = self.ask("hover", LEAK, "int |s;")["contents"]
        self.assertEqual(contents["kind"], "plaintext")
        self.assertIn("`s` is private", contents["value"])

    def test_definitions(self):
        self.editor.edit(self.path, PROGRAM)
        for use, definition in {
            "+= |count": "{ int |count",
            '", |count': "int |count = 0",
            "|twice(3)": "|twice(int n) {",
            "< |ROWS": "define |ROWS",
            "+ |LIMIT": "{ |LIMIT",
            "|bid_t bid": "} |bid_t",
            "|Bid *at": "|Bid {",
            "->|amount": "int |amount",
        }.items():
            with self.subTest(use):
                found = self.ask("definition", PROGRAM, use)
                self.assertEqual(found["uri"], self.path.as_uri())
                self.assertEqual(found["range"]["start"], position(PROGRAM, definition))
        self.assertIsNone(self.ask("definition", PROGRAM, "|printf"))

    def test_positions_count_utf16(self):
        for start, line_end in [("", "\n"), ("\ufeff", "\r\n"), ("\r", "\r")]:
            text = (
                f"{start}/* é€😀 */ int g;{line_end}int f(void) {{ /* 😀😀 */ return g + gone; }}"
            )
            (error,) = self.editor.edit(self.path, text)
            span = {"start": position(text, "|gone"), "end": position(text, "gone|")}
            self.assertEqual(error["range"], span)
            found = self.ask("definition", text, "|g + ")
            self.assertEqual(found["range"]["start"], position(text, "int |g"))

    def test_included_files_saved_or_not(self):
        header = self.folder / "lib/a.h"
        self.write("lib/a.h", "open int total;\n")
        text = '#include "lib/a.h"\ninput private int s;\nint main(void) { total = s; }\n'
        self.assertEqual(self.editor.edit(self.path, text)[0]["code"], "leak-assign")
        for marked in ["|total", "lib/|a.h"]:
            self.assertEqual(self.ask("definition", text, marked)["uri"], header.as_uri())
        self.assertEqual(self.editor.edit(header, "int total;"), [])
        self.assertEqual(self.editor.diagnostics[self.path.as_uri()], [])
        hover = self.ask("hover", "int total;", "|total", header)
        self.assertIn("**private**", hover["contents"]["value"])

        self.assertEqual(len(self.editor.edit(header, "\nint total = ;")), 1)
        (error,) = self.editor.diagnostics[self.path.as_uri()]
        self.assertEqual(error["range"]["start"], position(text, '|"lib'))
        self.assertIn("in a.h:2: ", error["message"])

        self.editor.notify("textDocument/didClose", {"textDocument": {"uri": header.as_uri()}})
        self.editor.request("$/nothing")
        self.assertEqual(self.editor.diagnostics[header.as_uri()], [])
        self.assertEqual(self.editor.diagnostics[self.path.as_uri()][0]["code"], "leak-assign")

    def test_header_that_was_never_saved(self):
        self.assertTrue(self.editor.edit(self.path, '#include "new.h"\nint a[N];'))
        self.editor.edit(self.folder / "new.h", "#define N 3")
        self.assertEqual(self.editor.diagnostics[self.path.as_uri()], [])

    def test_named_sources_are_one_program(self):
        self.write("lib.sc", "input private int s;\nint get(void) { return s; }")
        text = "int get(void);\nint main(void) { open int o = get() + N; }"
        with editor(SECC, "-DN=1", str(self.path), str(self.folder / "lib.sc")) as both:
            self.assertEqual([each["code"] for each in both.edit(self.path, text)], ["leak-assign"])

    def test_hints_are_the_counts_of_cost(self):
        known = LOOKUP.replace("[];", "[5];").replace("open", "private")
        self.write("p.sc", known)
        self.secc("cost p.sc --stats cost.json")
        counts = {row["line"]: row["g_calls"] for row in self.read_json("cost.json")["lines"]}
        expected = {line: f"{count} G calls" for line, count in counts.items() if count}
        self.assertTrue(expected)
        self.assertEqual(self.hints(known), expected)
        self.assertIn("if open inputs are 0", self.hints(LOOKUP.replace("[];", "[5];"))[8])
        for unknown in [LOOKUP, LEAK, ENDLESS.replace("i < 10000000", "")]:
            self.assertEqual(self.hints(unknown), {})

    def test_half_typed_code(self):
        for cut in range(1, len(PROGRAM), 37):
            for text in [PROGRAM[:cut], PROGRAM[:cut] + PROGRAM[cut + 3 :]]:
                codes = [each["code"] for each in self.editor.edit(self.path, text)]
                self.assertNotIn("not-checked", codes, text)
                self.ask("hover", text, text[:cut] + "|")
        self.assertEqual(self.editor.edit(self.path, LEAK)[0]["code"], "leak-assign")

    def test_malformed_messages(self):
        hover = b'{"id": "a", "method": "textDocument/hover", "params": %s}'
        for content, code in {
            b"": -32700,
            b'{"id": 1,': -32700,
            b'"\xff"': -32700,
            b"[" * 100_000: -32700,
            b"[1]": -32600,
            b'{"id": {}, "method": "shutdown"}': -32600,
            b'{"id": 1, "method": "dance"}': -32601,
            hover % b"7": -32602,
            hover % b'{"textDocument": {"uri": "%"}, "position": {"line": -1}}': -32602,
        }.items():
            self.editor.send(content)
            self.assertEqual(self.editor.response()["error"]["code"], code, content[:80])
        self.editor.write(b"noise\r\nContent-Length: -4\r\n\r\n{}")
        self.assertEqual(self.editor.edit(self.path, LEAK)[0]["code"], "leak-assign")
        self.assertIsNone(self.editor.request("shutdown")["result"])
        self.editor.notify("exit")
        self.assertEqual(self.editor.process.wait(TIMEOUT), 0)

    def test_input_that_ends_early(self):
        self.assertEqual(self.secc("lsp --stdio", 1, "Content-Length: 9\r\n\r\n{"), "")
