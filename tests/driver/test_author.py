"""The commands of one person at one machine: run, check, cost, keygen and build."""

import re

from tests.driver.case import FAULTS, LOOKUP, SUM, TABLE, CommandCase

COMMANDS = ["run", "check", "cost", "keygen", "build", "encrypt", "exec", "decrypt", "oracle"]
COMMANDS += ["lsp", "inspect"]
MODES = [
    "--bits 256",
    "--bits 256 --g embedded",
    "--bits 256 -O0 --threads 1",
    "--plain",
    "--simulate",
]
LEAK = '#include <stdio.h>\ninput private int x;\nint main(void) { if (x) puts("x"); }\n'
SQUARES = """#include <stdio.h>
input private short x[40];
int main(void) {
    long sum = 0;
    for (int i = 0; i < 40; i++) sum += x[i] * x[i];
    printf("%ld", RESULT);
}
"""

MAY_DANGLE = """\
#include <stdio.h>
input private int taken;
int main(void) {
    int *p = NULL;
    for (int i = 0; i < 3; i++) {
        int local[2] = {1, 2};
        if (taken == i) p = local;
        if (taken > 0 && i == 2) local[0] = p[0];
    }
}
"""

ROUNDS = """\
#include <stdint.h>
#include <stdio.h>
input private uint32_t x[2];
int main(void) {
    uint32_t a = x[0], b = x[1];
    for (int i = 0; i < COUNT; i++) {
        uint32_t next = (a & b) ^ (a >> 7 | a << 25) ^ (b >> 3 | b << 29) ^ (a >> SHIFT);
        b = a;
        a = next + (b >> 9 | b << 23) + i;
    }
    printf("%u\\n", a);
}
"""


class Usage(CommandCase):
    def test_every_command_has_help_with_examples(self):
        for command in COMMANDS:
            self.assertIn(f"\n  {command} ", self.secc("--help"))
            self.assertRegex(self.secc(f"{command} --help"), rf"(?s)Examples:\n.*secc {command}")
        self.assertEqual(self.secc("help run"), self.secc("run -h"))
        self.assertRegex(self.secc("--version"), r"^secc \d+\.\d+\.\d+\n$")

    def test_bad_usage(self):
        self.write("p.sc", LOOKUP)
        for arguments, message in {
            "": "no command",
            "rnu p.sc": "unknown command `rnu`",
            "run": "PROG.sc is required",
            "run p.sc --fast 3": "unknown option `--fast`",
            "--fast": "unknown option `--fast`",
            "run p.sc data.JSON": "unexpected argument `data.JSON`; data follows --input",
            "keygen -o k -- q": "unexpected argument `q`; see `secc keygen --help`",
            "check p.sc p.sc": "p.sc is named twice",
            "run p.sc --bits 255": "from 256 to 8192",
            "run p.sc --threads -1": "--threads takes",
            "run p.sc --max-steps 1e9": "--max-steps takes",
            "run p.sc --g inside": "oracle|embedded",
            "run p.sc --input": "--input needs a value",
            "run p.sc --key a --key b": "--key is given twice",
            "run p.sc -O4": "-O takes 0|2|3",
            "run p.sc --plain --trace t": "excludes",
            "run none.sc": "cannot read none.sc: no such file",
            "run .": "is a directory",
            "run /dev/zero": "limit of 32 MiB",
            "run p.sce": "not a source",
            "keygen": "is required",
            "build p.sc -o p.sce": "--key NAME.pub",
            "build p.sc --key k.pub": "-o PROG.sce is required",
        }.items():
            self.refused(arguments, message)


class Run(CommandCase):
    def test_every_mode_gives_the_answer(self):
        self.write("p.sc", LOOKUP)
        for mode in MODES:
            self.assertEqual(self.secc(f"run p.sc {TABLE} --set query=2 {mode}"), "-7\n")
            self.assertEqual(self.stderr.count("warning"), "--bits" in mode)

    def test_default_key_is_silent_and_2048_bits(self):
        self.write("p.sc", LOOKUP)
        self.secc(f"run p.sc {TABLE} --set query=2 --stats s.json")
        stats = self.read_json("s.json")
        self.assertEqual(
            (self.stderr, stats["key_bits"], stats["protection"]), ("", 2048, "oracle")
        )
        self.assertEqual(
            set(stats["seconds"]), {"compile", "keygen", "encrypt", "execute", "decrypt"}
        )

    def test_data_comes_from_files_pipes_and_odd_paths(self):
        self.write("my café/p=1.sc", LOOKUP)
        self.write("my café/a=b:c.csv", "Key;Value: net\r\n1;6\r\n2;-7\r\n")
        self.write("q=2.json", '{"query": 2}')
        run = "run --plain 'my café/p=1.sc'"
        table = "--input keys={0}:key --input values={0}:'value: net'"
        from_file = table.format("'my café/a=b:c.csv'")
        self.assertEqual(self.secc(f"{run} {from_file} --input q=2.json"), "-7\n")
        self.assertEqual(self.secc(f"{run} {from_file} --input -", stdin='{"query": 1}'), "6\n")
        piped = f"{run} {table.format('-')} --set query=0x1"
        self.assertEqual(self.secc(piped, stdin="key,value: net\n1,5\n"), "5\n")

    def test_bad_data_is_refused_by_name(self):
        self.write("p.sc", LOOKUP)
        self.write("d.json", '{\n"query": 1}')
        self.write("t.csv", "1\n40000\n")
        for data, message in {
            "": "missing input `private int16_t query`",
            "--set query=1 --input d.json": "`query` is given twice: also by d.json:2",
            "--set qeury=1": "unknown input `qeury`",
            "--input query=t.csv": "t.csv:2: input `query`: `40000` is outside",
            "--input t.csv": "--input NAME=t.csv",
            "--input query=none.csv:a": "cannot read none.csv:",
        }.items():
            self.refused(f"run p.sc {TABLE} {data} --stats s.json", message)

    def test_extreme_values_survive_encryption(self):
        self.write(
            "p.sc",
            "#include <stdio.h>\n"
            "input private unsigned long a; input open unsigned long b; input private long c;\n"
            "input private char name[];\n"
            'int main(void) { printf("%lu %lx %ld [%-6s]\\n", a, b, c, name); }\n',
        )
        self.write(
            "d.json", f'{{"a": {2**64 - 1}, "b": {2**64 - 2}, "c": {-(2**63)}, "name": "né"}}'
        )
        for mode in MODES:
            self.assertEqual(
                self.secc(f"run p.sc --input d.json {mode}"),
                f"{2**64 - 1} fffffffffffffffe {-(2**63)} [né   ]\n",
            )

    def test_only_the_first_fault_is_shown(self):
        self.write("p.sc", FAULTS)
        for mode in MODES:
            run = f"run p.sc {mode} --set status=0"
            self.refused(f"{run} --set secret=1 --set divisor=0", "p.sc:6: fault: ", status=3)
            self.refused(f"{run} --set secret=0 --set divisor=0", "p.sc:5: fault: ", status=3)
            self.assertEqual(self.stderr.count("fault: "), 1)

    def test_a_null_pointer_is_not_taken_for_one_that_dangles(self):
        self.write("p.sc", MAY_DANGLE)
        for mode in MODES:
            self.refused(f"run p.sc {mode} --set taken=7", "through a null pointer", status=3)
            self.refused(f"run p.sc {mode} --set taken=1", "after its block has ended", status=3)

    def test_a_failing_main_still_prints(self):
        self.write("p.sc", FAULTS)
        for mode in MODES:
            run = f"run p.sc {mode} --set secret=1 --set divisor=2 --set status=256"
            self.assertEqual(self.secc(run, status=3), "start\n3\n")
            self.assertIn("status 256", self.stderr)

    def test_an_overflow_that_is_printed_is_a_fault(self):
        self.write(
            "p.sc",
            '#include <stdio.h>\ninput private int x;\nint main(void) { printf("%d", x + x); }',
        )
        for mode in MODES:
            self.refused(f"run p.sc {mode} --set x=2000000000", "p.sc:3: fault: ", status=3)

    def test_step_limit(self):
        self.write("p.sc", "int main(void) { for (;;) {} }")
        for mode in ["--bits 256 --trace t", "--simulate", "--plain"]:
            self.refused(f"run p.sc {mode} --max-steps 1000", "1000", status=3)

    def test_bits_must_agree_with_a_given_key(self):
        self.build(SUM)
        run = "run p.sc --set rows=1,2 --key k.key --bits 512"
        self.refused(run, "k.key has 256 bits")
        self.assertEqual(self.secc(f"{run} --bits 256"), "1 2, last 1\n")

    def test_trace_has_a_line_for_each_instruction(self):
        self.build(LOOKUP)
        self.secc(f"run p.sc --key k.key {TABLE} --set query=2 --trace t --stats s.json")
        *kinds, total = self.read_json("s.json")["instructions"].values()
        self.assertEqual(sum(kinds), total)
        self.assertEqual([len(line.split()) for line in self.read("t").splitlines()], [4] * total)


class CheckAndCost(CommandCase):
    def test_a_leak_is_refused_by_every_compiling_command(self):
        self.build(SUM)
        self.write("p.sc", LEAK)
        for command in ["check", "run", "run --plain", "cost", "build --key k.pub -o p.sce"]:
            self.refused(f"{command} p.sc", "[leak-branch]", status=1)
            self.assertRegex(self.stderr, r"^p\.sc:3:\d+: error: ")

    def test_compiler_options(self):
        self.write("include/n.h", "#define N (M + FLAG)\n")
        self.write("p.sc", '#include <n.h>\n_Static_assert(N == 3, "");\n' + LOOKUP)
        self.assertEqual(self.secc("check -Iinclude -D M=2 -DFLAG p.sc") + self.stderr, "")
        self.refused("check -I include -DM=2 -DFLAG --strict p.sc", "[private-branch]", status=1)

    def test_cost_predicts_the_counts_without_the_secrets(self):
        self.write("p.sc", LOOKUP)
        for mode in ["--g oracle", "--g embedded", "-O0"]:
            table = self.secc(f"cost p.sc {TABLE} {mode} --stats cost.json")
            self.secc(f"run p.sc {TABLE} {mode} --set query=2 --bits 256 --stats run.json")
            cost, run = self.read_json("cost.json"), self.read_json("run.json")
            for field in ["protection", "g_calls", "sign_tests", "round_trips"]:
                self.assertEqual(cost[field], run[field])
            by_line = [int(count) for count in re.findall(r"(?m)^ *(\d+) .* p\.sc:\d+: ", table)]
            self.assertEqual(by_line, sorted(by_line, reverse=True))
            self.assertEqual(sum(by_line), run["g_calls"])
            self.assertIn("if (keys[i] == query)", table)

    def test_cost_advises_level_3_and_names_the_one_line_that_needs_an_oracle(self):
        self.write("p.sc", SQUARES.replace("RESULT", "sum"))
        self.assertRegex(self.secc("cost p.sc"), "With -O3 it would .*, and need no oracle")
        self.assertNotIn("-O3", self.secc("cost p.sc --g embedded"))
        self.assertRegex(self.secc("cost -O3 p.sc"), r" 0 +40 +0 .* p\.sc:5: for ")
        self.write("p.sc", SQUARES.replace("RESULT", "sum / 40"))
        self.assertIn("Only one line needs the oracle: p.sc:6: printf", self.secc("cost -O3 p.sc"))
        self.write("p.sc", SQUARES.replace("RESULT", "sum / 40").replace("* x[i]", "% 3"))
        self.assertNotIn("Only one line", self.secc("cost -O3 p.sc"))

    def test_level_3_has_no_embedded_g(self):
        self.write("p.sc", SQUARES.replace("RESULT", "sum"))
        self.secc("keygen -o k --bits 256")
        for command in ["cost", "build --key k.key -o p.sce"]:
            self.refused(f"{command} p.sc -O3 --g embedded", "--g embedded takes -O0 or -O2")

    def test_only_weights_from_open_inputs_are_hidden(self):
        self.secc("keygen -o k --bits 256")
        for factor, is_hidden in {"3": False, "countof(rows)": False, "weight": True}.items():
            inputs = "input open short weight, rows[];\n"
            self.write("p.sc", inputs + SQUARES.replace("RESULT", f"(long)(sum * {factor})"))
            self.secc("build -O3 p.sc --key k.pub -o p.sce")
            bits = int(re.search(r'"weight_bits": (\d+)', self.read("p.sce"))[1])
            self.assertEqual(bits > 0, is_hidden, factor)

    def test_cost_stops_at_open_faults_only(self):
        self.write("p.sc", FAULTS)
        self.assertIn("total", self.secc("cost p.sc --set divisor=1 --set status=1"))
        self.assertEqual(self.stderr, "")
        self.refused("cost p.sc --set divisor=0 --set status=0", "p.sc:6: fault: ", status=3)

    def test_cost_needs_lengths_and_names_the_protection(self):
        self.write("p.sc", SUM)
        self.refused("cost p.sc", "rows[][2]`: the cost depends on its length")
        self.assertIn("protection: encryption", self.secc("cost p.sc --set rows=0,0 --stats -"))
        self.assertRegex(self.stderr, r"g_calls +0\n")


class KeygenAndBuild(CommandCase):
    def test_equal_rounds_stay_a_loop(self):
        def size(count, shift):
            self.build(ROUNDS, f"--key k.pub -O3 -DCOUNT={count} -DSHIFT={shift}")
            return len(self.read("p.sce"))

        self.assertLess(size(64, "5"), size(8, "5"))
        self.assertGreater(size(64, "i%7"), 4 * size(8, "i%7"))

    def test_keygen_writes_a_pair_and_never_overwrites(self):
        self.secc("keygen -o k --bits 257", umask=0)
        self.assertEqual(self.mode("k.key"), 0o600)
        self.assertEqual(self.read_json("k.key")["pub"], self.read_json("k.pub"))
        self.refused("keygen -o k", "k.key already exists")
        self.refused("keygen -o k.key", "error: k.key already exists")
        (self.folder / "k.key").unlink()
        self.refused("keygen -o k", "k.pub already exists")
        self.refused("keygen -o none/k", "cannot write none/k.key")

    def test_image_is_a_function_of_source_and_public_key(self):
        self.build(LOOKUP)
        self.write("elsewhere/p.sc", LOOKUP)
        again = self.secc(f"build {self.folder}/elsewhere/p.sc --key k.key -o -")
        self.assertEqual(again, self.read("p.sce"))

    def test_embedded_image_is_a_secret(self):
        self.build(LOOKUP)
        self.refused("build p.sc --g embedded --key k.pub -o p.sce", "k.pub is a public key")
        for emit in ["", "--emit ceal"]:
            self.write("e", "readable by all")
            self.secc(f"build p.sc --g embedded --key k.key {emit} -o e")
            self.assertIn("e holds the secret key", self.stderr)
            self.assertEqual(self.mode("e"), 0o600)
        self.refused("build p.sc --g embedded --key k.key --emit ceal", "never printed")
        self.refused("build p.sc --g embedded --key k.key -o /dev/stdout", "never printed")

    def test_stages_can_be_emitted(self):
        self.build(LOOKUP)
        self.assertIn("define ", self.secc("build p.sc --emit llvm"))
        self.secc("build p.sc --key k.pub --emit ceal -o p.sca")
        self.assertIn("keys[i] == query", self.read("p.sca"))

    def test_secret_key_is_never_shown(self):
        self.build(LOOKUP)
        secret = self.read_json("k.key")["p"][:8]
        for arguments in [
            "check k.key",
            "run p.sc --input k.key",
            "run p.sc --input keys=k.key",
            "exec k.key -o out",
            "exec p.sce k.key -o out",
            f"oracle --key '{self.read('k.key')}'",
        ]:
            self.refused(arguments, "error")
            self.assertNotIn(secret, self.stderr)
