"""`secc check --json`."""

import json

from tests.driver.case import LOOKUP, CommandCase


class CheckJsonTest(CommandCase):
    def test_a_clean_program(self):
        self.write("p.sc", LOOKUP)
        self.assertEqual(json.loads(self.secc("check --json p.sc")), {"diagnostics": []})

    def test_it_says_what_the_text_says(self):
        self.write('é".sc', "input private int secret;\nint main(void) { open int o = secret; }")
        (leak,) = json.loads(self.secc("check --json 'é\".sc'", 1))["diagnostics"]
        self.assertEqual((self.stderr, leak["severity"]), ("", "error"))
        span = {"start": {"line": 1, "column": 19}, "end": {"line": 1, "column": 25}}
        self.assertEqual(leak["notes"][0]["range"], span)

        def line(item, label):
            start = item["range"]["start"]
            return f"{item['file']}:{start['line']}:{start['column']}: {label}: {item['message']}"

        lines = [f"{line(leak, 'error')} [{leak['code']}]"]
        lines += [line(note, "note") for note in leak["notes"]]
        self.secc("check 'é\".sc'", 1)
        self.assertEqual(self.stderr.splitlines()[::3], lines)

    def test_a_warning_of_bytes_that_are_no_utf8(self):
        self.write("p.sc", b"#warning caf\xe9\n")
        (warning,) = json.loads(self.secc("check --json p.sc"))["diagnostics"]
        self.assertEqual(warning["severity"], "warning")
