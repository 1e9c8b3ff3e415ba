"""`secc-mpi exec` under MPICH's launcher, with all ranks on this machine."""

import json
import os
import random
import shlex
import signal
import subprocess
import time
from pathlib import Path

from tests.docs.pages import blocks
from tests.driver.case import CIPHERTEXTS, ENVIRONMENT, ORACLE, TIMEOUT, CommandCase
from tests.driver.paillier import Key, ciphertexts_of, with_ciphertexts

MIXED = r"""#include <stdio.h>
input private short a[], b[];
int main(void) {
    long above = 0, inner = 0, low = 0;
    for (int i = 0; i < countof(a); i++) {
        above += a[i] > b[i] ? a[i] : 1;
        inner += a[i] * b[i];
        low += a[i] & 5;
    }
    printf("%ld %ld %ld %d\n", above, inner, low, inner > 0);
}
"""

COMPARISONS = r"""#include <stdio.h>
input private short x;
input open int rows;
int main(void) {
    int count = 0;
    for (int i = 0; i < rows; i++) count += x > i;
    printf("%d\n", count);
}
"""

# Its answers are added, subtracted, and kept by themselves.
RANKING = r"""#include <stdio.h>
input private short x;
int main(void) {
    int balance = 0, above = 0, rest = 0;
    for (int i = 1; i < 2100; i++) above += x > i;
    for (int i = 2100; i < 4200; i++) balance -= x <= i, rest++;
    int first = x > 0;
    printf("%d %d %d\n", above + first + rest + balance, balance, first);
}
"""

HANDSHAKE_BYTES = 39025
COUNTS = ["g_calls", "sign_tests", "products", "splits", "instructions", "blind"]
RECORDING = "--oracle 'tee heard.$SECC_RANK | secc oracle --key k.key'"
TELLING = "--oracle 'echo $$ $PPID > pids.$SECC_RANK; exec secc oracle --key k.key'"


def is_alive(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def ticks_used(process_id):
    return sum(map(int, Path(f"/proc/{process_id}/stat").read_text().split()[13:15]))


class ClusterCase(CommandCase):
    def launch(self, ranks, arguments):
        command = ["mpiexec.mpich", "-n", str(ranks), "secc-mpi", *shlex.split(arguments)]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        job = subprocess.Popen(command, cwd=self.folder, env=ENVIRONMENT, text=True, **pipes)
        self.enterContext(job)
        self.addCleanup(job.terminate)
        return job

    def spread(self, ranks, arguments, status=0, cells=CIPHERTEXTS):
        job = self.launch(
            ranks, f"exec p.sce in.enc -o out.enc --stats stats.json {cells} {arguments}"
        )
        _, self.stderr = job.communicate(timeout=TIMEOUT)
        self.assertEqual(job.returncode, status, self.stderr)

    def prepare_comparisons(self):
        self.build(COMPARISONS)
        self.secc(f"encrypt p.sce --set x=77 {CIPHERTEXTS} -o in.enc")

    def heard(self, ranks):
        return [(self.folder / f"heard.{rank}").stat().st_size for rank in range(ranks)]

    def await_that(self, condition):
        deadline = time.monotonic() + TIMEOUT
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)


class Results(ClusterCase):
    def test_results_and_counts_are_those_of_one_host_and_the_work_is_shared(self):
        generator = random.Random(1)
        a, b = ([generator.randint(-32768, 32767) for _ in range(135)] for _ in range(2))
        inner = sum(x * y for x, y in zip(a, b, strict=True))
        above = sum(x if x > y else 1 for x, y in zip(a, b, strict=True))
        expected = f"{above} {inner} {sum(x & 5 for x in a)} {int(inner > 0)}\n"
        self.write("in.json", json.dumps({"a": a, "b": b}))
        for level in ("-O2", "-O3"):
            self.build(MIXED, f"--key k.pub {level}")
            self.secc(f"encrypt p.sce --input in.json {CIPHERTEXTS} -o in.enc")
            self.secc(f"exec p.sce in.enc -o out.enc --stats alone.json {CIPHERTEXTS} {ORACLE}")
            alone = self.read_json("alone.json")
            for ranks in (1, 2, 3):
                with self.subTest(level=level, ranks=ranks):
                    self.spread(ranks, RECORDING)
                    self.assertEqual(self.decrypt(), expected)
                    stats = self.read_json("stats.json")
                    self.assertEqual([stats[key] for key in COUNTS], [alone[key] for key in COUNTS])
                    self.assertEqual(stats["round_trips"], alone["round_trips"])
                    heard = self.heard(ranks)
                    self.assertLess(max(heard), 1.5 * min(heard), heard)

    def test_one_long_sum_of_products_is_shared(self):
        source = MIXED.replace("above +=", "//").replace("low +=", "//")
        self.build(source, "--key k.pub -O3")
        self.write("in.json", json.dumps({"a": list(range(600)), "b": [-3] * 600}))
        self.secc(f"encrypt p.sce --input in.json {CIPHERTEXTS} -o in.enc")
        self.spread(2, RECORDING)
        self.assertEqual(self.decrypt(), f"0 {-3 * sum(range(600))} 0 0\n")
        self.assertLess(max(self.heard(2)), 1.5 * min(self.heard(2)))

    def test_the_manual_s_command(self):
        self.build(COMPARISONS)
        self.secc(f"encrypt p.sce --set x=77 --set rows=500 {CIPHERTEXTS} -o values.enc")
        self.shell(f"cp p.sce count.sce; cp k.key owner.key; {blocks('docs/cluster.md', 'sh')[0]}")
        self.assertEqual(self.secc("decrypt p.sce count.enc --key k.key"), "77\n")

    def test_shares_stay_on_rank_0(self):
        self.build(COMPARISONS)
        self.secc("encrypt p.sce --set x=77 -o in.enc")
        self.spread(2, f"--set rows=5000 {RECORDING}", cells="")
        self.assertEqual(
            (self.read_json("stats.json")["cells"], self.decrypt()), ("shares", "77\n")
        )
        self.assertEqual([name for name in self.files() if "heard" in name], ["heard.0"])

    def test_a_small_batch_stays_on_rank_0(self):
        self.prepare_comparisons()
        self.spread(2, f"--set rows=10 {RECORDING}")
        self.assertEqual(self.decrypt(), "10\n")
        self.assertLess(self.heard(2)[1], HANDSHAKE_BYTES + 20)

    def test_the_window_grows_with_the_ranks(self):
        self.prepare_comparisons()
        for ranks, round_trips in ((1, 3), (2, 2)):
            self.spread(ranks, f"--set rows=10000 {ORACLE}")
            self.assertEqual(self.read_json("stats.json")["round_trips"], round_trips)
            self.assertEqual(self.decrypt(), "77\n")

    def test_inputs_are_validated_on_all_ranks(self):
        self.build(MIXED, "--key k.pub -O3")
        self.write("in.json", json.dumps({"a": [1] * 100, "b": [1] * 100}))
        self.secc(f"encrypt p.sce --input in.json {CIPHERTEXTS} -o in.enc")
        *others, last = ciphertexts_of(self.read("in.enc"))
        too_large = pow(last, 70_000, Key(self.read_json("k.key")).n ** 2)
        self.write("in.enc", with_ciphertexts(self.read("in.enc"), [*others, too_large]))
        self.spread(2, f"--validate {RECORDING}")
        self.decrypt(status=3)
        self.assertIn("in.enc", self.stderr)
        self.assertLess(max(self.heard(2)), 1.5 * min(self.heard(2)))


class Dealing(ClusterCase):
    """With a full-size key, 4,200 comparisons make six parts, and four of them are dealt."""

    def setUp(self):
        super().setUp()
        self.secc("keygen --bits 2048 -o big")
        self.write("p.sc", RANKING)
        self.secc("build p.sc --key big.pub -o p.sce")
        self.secc(f"encrypt p.sce --set x=3000 {CIPHERTEXTS} -o in.enc")

    def start_job(self, oracle):
        self.write("oracle.sh", oracle)
        files = f"p.sce in.enc {CIPHERTEXTS} -o out.enc --stats stats.json"
        return self.launch(2, f"exec {files} --threads 1 --oracle 'sh oracle.sh'")

    def expect_others_to_take_over_from(self, slow):
        # It stops in its first part, after the handshake and the validation of the input.
        job = self.start_job(
            f"""{{ dd bs=1 count={HANDSHAKE_BYTES + 25_000} 2>/dev/null
            until [ $SECC_RANK != {slow} -o -e go ]; do sleep 0.05; done
            cat; }} | tee heard.$SECC_RANK | secc oracle --key big.key"""
        )
        # A comparison sends some 104 bytes, and the last part begins at five eighths.
        fast, late = self.folder / f"heard.{1 - slow}", HANDSHAKE_BYTES + 0.66 * 4200 * 104
        self.await_that(lambda: fast.exists() and fast.stat().st_size > late)
        self.write("go", "")
        _, stderr = job.communicate(timeout=TIMEOUT)
        self.assertEqual(job.returncode, 0, stderr)
        self.assertEqual(self.secc("decrypt p.sce out.enc --key big.key"), "3000 -1200 1\n")
        stats = self.read_json("stats.json")
        self.assertEqual([stats[key] for key in ("g_calls", "round_trips", "parts")], [4200, 2, 7])
        self.assertEqual(stats["handed_requests"], 1050 if slow else 3150)
        heard = [size - HANDSHAKE_BYTES for size in self.heard(2)]
        self.assertAlmostEqual(heard[slow] / sum(heard), 1 / 4, delta=0.02)

    def test_rank_0_takes_over_from_a_slow_rank(self):
        self.expect_others_to_take_over_from(1)

    def test_another_rank_takes_over_from_a_slow_rank_0(self):
        self.expect_others_to_take_over_from(0)

    def test_rank_0_s_time_alone_leaves_out_the_wait_for_oracles(self):
        job = self.start_job(
            f"{{ dd bs=1 count={HANDSHAKE_BYTES} 2>/dev/null; sleep 2; cat; }} |"
            "secc oracle --key big.key"
        )
        job.communicate(timeout=TIMEOUT)
        stats = self.read_json("stats.json")
        self.assertLess(0, stats["unshared_seconds"])
        self.assertLess(stats["unshared_seconds"], stats["seconds"]["execute"] - 1)

    def test_an_oracle_is_lost_while_parts_are_dealt(self):
        for rank in (0, 1):
            job = self.start_job(
                f"""if [ $SECC_RANK = {rank} ]; then dd bs=1 count=8000; else cat; fi 2>/dev/null |
                secc oracle --key big.key"""
            )
            _, stderr = job.communicate(timeout=TIMEOUT)
            self.assertEqual(job.returncode, 3, stderr)
            self.assertIn(f"rank {rank}: the oracle was lost", stderr)
            self.assertNotIn("out.enc", self.files())


class Failures(ClusterCase):
    def setUp(self):
        super().setUp()
        self.prepare_comparisons()
        self.before = set(self.files())

    def start_long_job(self, options=""):
        """Gives the job, and for each rank the process ids of its oracle and of itself."""
        job = self.launch(
            3, f"exec p.sce in.enc --set rows=90000000 -o out.enc {CIPHERTEXTS} {TELLING} {options}"
        )
        paths = [self.folder / f"pids.{rank}" for rank in range(3)]
        self.await_that(lambda: all(path.exists() and path.read_text() for path in paths))
        ids = [[int(word) for word in path.read_text().split()] for path in paths]
        self.await_that(lambda: all(ticks_used(oracle) > 10 for oracle, _ in ids))
        return job, ids

    def expect_end(self, job, ids, message):
        _, stderr = job.communicate(timeout=TIMEOUT)
        self.assertNotEqual(job.returncode, 0)
        self.assertIn(message, stderr)
        self.assertEqual({name for name in self.files() if "pids" not in name}, self.before)
        self.await_that(lambda: not any(is_alive(each) for pair in ids for each in pair))
        return stderr

    def test_an_oracle_dies_in_mid_run(self):
        for rank in (0, 2):
            job, ids = self.start_long_job()
            os.kill(ids[rank][0], signal.SIGKILL)
            self.expect_end(job, ids, f"rank {rank}: the oracle was lost")
            self.assertEqual(job.returncode, 3)
            for path in self.folder.glob("pids.*"):
                path.unlink()

    def test_a_rank_dies_in_mid_run(self):
        job, ids = self.start_long_job()
        os.kill(ids[1][1], signal.SIGKILL)
        self.expect_end(job, ids, "rank 1 was lost")

    def test_a_rank_stalls_and_the_others_do_not_spin(self):
        job, ids = self.start_long_job("--oracle-timeout 1")
        os.kill(ids[1][1], signal.SIGSTOP)
        waiting = [ids[0][1], ids[2][1]]

        def are_idle():
            before = sum(map(ticks_used, waiting))
            time.sleep(0.5)
            return sum(map(ticks_used, waiting)) - before < 5

        self.await_that(are_idle)
        self.expect_end(job, ids, "rank 1 stalled")

    def test_an_interrupt_ends_every_process(self):
        job, ids = self.start_long_job()
        job.send_signal(signal.SIGINT)
        self.expect_end(job, ids, "interrupted")

    def test_an_oracle_with_another_key_is_named(self):
        self.secc("keygen --bits 256 -o k1")
        self.spread(2, "--set rows=5 --oracle 'secc oracle --key k${SECC_RANK#0}.key'", status=2)
        self.assertIn("rank 1: the oracle has another key", self.stderr)

    def test_bad_usage_is_reported_once(self):
        for arguments, message in (
            ("run p.sc", "secc-mpi has one command"),
            ("exec p.sce - -o out.enc", "cannot read standard input"),
            ("exec p.sce in.enc -o out.enc", "missing input"),
        ):
            job = self.launch(2, arguments)
            _, stderr = job.communicate(timeout=TIMEOUT)
            self.assertEqual((job.returncode, stderr.count(message)), (2, 1), stderr)
