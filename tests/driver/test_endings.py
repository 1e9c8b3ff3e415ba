"""Trouble around a command ends in a message, no partial file and no stray process."""

import os
import pty
import resource
import select
import signal
import time
import unittest
from pathlib import Path

from tests.driver.case import ENDLESS, ENVIRONMENT, LOOKUP, ORACLE, TABLE, TIMEOUT, CommandCase

COUNTING = r"""#include <stdio.h>
input open int last;
int main(void) { for (int i = 0; i <= last; i++) printf("%d\n", i); }
"""


class Outputs(CommandCase):
    def setUp(self):
        super().setUp()
        self.build(LOOKUP)
        self.write("d.json", '{"query": 1}')
        self.encrypt = f"encrypt p.sce {TABLE} --input d.json -o"

    def test_no_output_replaces_an_input_a_key_or_a_source(self):
        (self.folder / "link").symlink_to("d.json")
        for output in ["p.sce", "./d.json", "link", "k.key", "k.pub", "p.sc"]:
            self.refused(f"{self.encrypt} {output}", "never overwritten")
        self.refused("run p.sc --stats same --trace ./same", "two outputs")

    def test_links_devices_and_appended_streams_stay_what_they_are(self):
        (self.folder / "link").symlink_to("target")
        self.secc(f"{self.encrypt} link")
        self.assertTrue((self.folder / "link").is_symlink())
        self.assertIn("secc-enc", self.read("target"))
        self.secc(f"{self.encrypt} /dev/null")
        self.shell(f"echo first > log; secc {self.encrypt} /dev/stdout >> log")
        self.assertRegex(self.read("log"), r"^first\n.*secc-enc")

    def test_full_disk(self):
        self.write("in.enc", "an earlier file")
        self.refused(f"{self.encrypt} /dev/full", "cannot write /dev/full: no space left")
        self.refused(
            f"{self.encrypt} in.enc",
            "cannot write in.enc: file too large",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
        )

    def test_pipes_that_do_not_block(self):
        def unblock():
            for stream in (0, 1):
                os.set_blocking(stream, False)

        self.write("p.sc", COUNTING)
        process = self.start("run p.sc --plain --input -", preexec_fn=unblock)
        for text in ['{"last"', ": 99999}"]:
            time.sleep(0.2)
            process.stdin.write(text)
            process.stdin.flush()
        process.stdin.close()
        select.select([process.stdout], [], [], TIMEOUT)
        time.sleep(0.2)
        self.assertEqual(process.stdout.read().split(), [str(n) for n in range(100_000)])
        self.assertEqual(process.wait(TIMEOUT), 0)

    def test_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.refused(f"run --plain p.sc {TABLE} --input d.json", "broken pipe", stdout=writer)


@unittest.skipIf("ASAN_OPTIONS" in os.environ, "the sanitizer needs more address space")
class ScarceResources(CommandCase):
    def test_no_memory_for_native_code_is_no_bug(self):
        self.write(
            "big.sc",
            "long a[16000000], b[16000000], c[16000000]; input open int n;\n"
            "int main(void) { a[n] = b[n] = c[n] = 1; return a[3] + b[3] + c[3]; }",
        )
        self.refused(
            "run --plain big.sc --set n=1",
            "error: out of memory",
            status=3,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20)),
        )

    @unittest.skipIf(len(os.sched_getaffinity(0)) == 1, "one core needs no thread")
    def test_a_thread_that_cannot_start_is_no_bug(self):
        def make_stacks_too_large():
            resource.setrlimit(resource.RLIMIT_STACK, (8 << 30, resource.RLIM_INFINITY))
            resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

        self.write("p.sc", LOOKUP)
        self.refused(
            f"run p.sc {TABLE} --set query=1 --bits 256",
            "cannot start a thread",
            status=3,
            preexec_fn=make_stacks_too_large,
        )


class LongRuns(CommandCase):
    def setUp(self):
        super().setUp()
        self.build(ENDLESS)
        self.secc("encrypt p.sce --set x=1 -o in.enc")
        self.execute = "exec p.sce in.enc -o out.enc"

    def assert_gone(self, pid_file):
        with self.assertRaises(ProcessLookupError):
            os.kill(int(self.read(pid_file)), 0)

    def interrupt_once(self, arguments, is_ready, stop=signal.SIGINT):
        before = set(self.files())
        process = self.start(arguments)
        deadline = time.monotonic() + TIMEOUT
        while not is_ready(process) and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.02)
        process.send_signal(stop)
        _, stderr = process.communicate(timeout=TIMEOUT)
        self.assertEqual(process.returncode, -stop, stderr)
        self.assertIn("secc: error: interrupted", stderr)
        self.assertEqual(set(self.files()) - {"pid"}, before - {"pid"})

    def is_writing(self, process):
        """An unfinished file has no name, or else a hidden one."""
        opened = [os.path.realpath(each) for each in Path(f"/proc/{process.pid}/fd").glob("*")]
        return any(
            each.startswith((f"{self.folder}/#", f"{self.folder}/.secc-")) for each in opened
        )

    def test_interrupt_leaves_no_file(self):
        self.interrupt_once("run p.sc --set x=1 --key k.key --stats s.json", self.is_writing)
        self.interrupt_once("keygen --bits 8192 -o big", self.is_writing, signal.SIGTERM)

    def test_an_ignored_interrupt_stays_ignored(self):
        process = self.start(
            "run p.sc --set x=1 --key k.key --stats s.json",
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN),
        )
        while not self.is_writing(process) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(TIMEOUT), -signal.SIGTERM)

    def test_interrupt_ends_the_oracle(self):
        for command in ["secc oracle --key k.key", "sleep 600"]:
            self.write("pid", "")
            oracle = f"--oracle 'echo $$ > pid; exec {command}'"
            self.interrupt_once(f"{self.execute} {oracle}", lambda _: self.read("pid"))
            self.assert_gone("pid")

    def test_oracle_that_dies_or_talks_nonsense(self):
        for command, message in {
            "exit 7": "oracle was lost",
            "yes": "nonsense",
            "dd bs=1 count=5000 status=none | secc oracle --key k.key; kill $$": "oracle",
        }.items():
            self.refused(
                f"{self.execute} --oracle '{command}' --oracle-timeout 1", message, status=3
            )

    def test_the_oracle_s_status_is_told_though_the_parent_ignores_children(self):
        self.refused(
            f"{self.execute} --oracle 'exit 7'",
            "exited with status 7",
            status=3,
            preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
        )

    def test_the_oracle_inherits_only_the_standard_streams(self):
        with (self.folder / "p.sc").open() as file:
            oracle = f"--oracle 'test -e /dev/fd/{file.fileno()}; exit 1$?'"
            self.refused(f"{self.execute} {oracle}", "status 11", 3, pass_fds=[file.fileno()])

    def test_oracle_that_stalls(self):
        oracle = "--oracle 'echo $$ > pid; exec sleep 600' --oracle-timeout 1"
        self.secc(f"{self.execute} {oracle}", status=3)
        self.assertIn("stalled", self.stderr)
        self.assertNotIn("out.enc", self.files())
        self.assert_gone("pid")

    def on_terminal(self, arguments, until, **variables):
        """What a command shows on a terminal, up to the text `until`."""
        master, slave = pty.openpty()
        self.addCleanup(os.close, master)
        environment = {**ENVIRONMENT, "TERM": "xterm", "NO_COLOR": "", **variables}
        process = self.start(arguments, stderr=slave, env=environment)
        os.close(slave)
        shown = ""
        while until not in shown and select.select([master], [], [], TIMEOUT)[0]:
            shown += os.read(master, 4096).decode()
        process.terminate()
        process.wait(TIMEOUT)
        return shown

    def test_terminal_gets_a_progress_bar_with_an_estimate(self):
        self.build(ENDLESS.replace("10000000", "200000"))
        for command in ["run p.sc --set x=1 --bits 1024", f"{self.execute} {ORACLE}"]:
            shown = self.on_terminal(command, until=" left")
            self.assertRegex(shown, r"running \[[#.]+\] \d+ of \d+ G calls, about .* left")

    def test_terminal_gets_colour_unless_asked_not_to(self):
        self.write("bad.sc", "int main(void) { return x; }")
        self.assertIn("\033[1;31merror", self.on_terminal("check bad.sc", "error"))
        self.assertNotIn("\033", self.on_terminal("check bad.sc", "error", NO_COLOR="1"))
