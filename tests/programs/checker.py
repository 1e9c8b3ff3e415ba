"""Holds one program to its expectations, in every way that `secc` can run it."""

import difflib
import random
import re
import shlex
import zlib
from pathlib import Path

from tests.harness.c_compiler import CProgram
from tests.harness.inputs import read_inputs, with_other_secrets, write_inputs
from tests.harness.process import require
from tests.harness.secc import scratch_folder
from tests.programs.cells import CELLS, REQUESTS, factor_layers, require_alike
from tests.programs.expectations import read_expectations
from tests.programs.results import values_in

TEST_KEY_BITS = 256
LEVEL_3_SHARE = 4  # one program in so many also runs encrypted at -O3

_DIAGNOSTIC = re.compile(r"(?m)^(.+?):(\d+):\d+: (error|warning): .* \[([a-z0-9-]+)\]$")
_FAULT = re.compile(r"(?m)^(.+?):(\d+): fault: ")


def require_same_output(wanted, outcome):
    difference = difflib.unified_diff(
        wanted.splitlines(), outcome.stdout.splitlines(), "wanted", "printed", lineterm="", n=1
    )
    if outcome.stdout != wanted:
        lines = "\n".join(list(difference)[:30])
        require(False, f"`{outcome.command}` printed something else:\n{lines}")


def _effort(stats):
    return stats["g_calls"], stats["instructions"]["total"]


class ProgramChecker:
    def __init__(self, secc, key, source):
        self._secc = secc
        self._key = key
        self._source = source.resolve()
        self._expected = read_expectations(self._source)
        self._output = "" if self._expected.fault_line else self._expected.output
        self._program = [self._source, *self._expected.flags, "--verify-each"]
        self._data = ["--input", self._expected.inputs] if self._expected.inputs else []

    def check(self):
        if self._expected.refused:
            self.check_diagnostics()
            for mode in ("-O2", "--plain"):
                self._require_diagnostics(self._run("run", mode).expect(1))
            return
        inputs = read_inputs(self._expected.inputs) if self._expected.inputs else {}
        as_c = CProgram.read(self._source, self._expected.flags)
        self._check_against_c(as_c, inputs)
        self._require_result(self._run("run", "--plain", *self._data))
        others = self._other_secrets(inputs)
        self._require_result(self._run("run", "--simulate", "-O3", *self._data))
        if self._expected.at_level_3:
            self._check_level_3(others)
            return
        if zlib.crc32(self._source.name.encode()) % LEVEL_3_SHARE == 0:
            self._check_both_cells("-O3", others)
        self._check_encrypted("-O0", others)
        stats = self._check_both_cells("-O2", others)
        if self._expected.status == 0:
            self._check_cost(stats["g_calls"])
        tests = stats.get("sign_tests")
        require(self._expected.sign_tests in (None, tests), f"it takes {tests} sign tests")
        self._check_needed_passes("-O2", stats)
        if self._expected.widest_bound is not None:
            self._check_bounds(others)
        if self._expected.sent:
            self._check_sent("-O0")
            self._check_sent("-O2")

    def check_diagnostics(self):
        self._require_diagnostics(self._run("check", "-O0").expect(int(self._expected.refused)))

    def _run(self, command, *options):
        return self._secc(command, *self._program, *options, cwd=self._source.parent)

    def _observe(self, command, *options, trace=False):
        arguments = [command, *self._program, *options]
        return self._secc.observe(*arguments, cwd=self._source.parent, trace=trace)

    def _other_secrets(self, inputs):
        if not inputs:
            return None
        declarations = self._secc.inputs_of(self._key, *self._program, cwd=self._source.parent)
        return with_other_secrets(declarations, inputs, random.Random(self._source.name))

    def _check_against_c(self, as_c, inputs):
        """C's output is the expectation if no file gives one, and must agree with the file."""
        if self._expected.fault_line:
            return
        outcome = as_c.run(inputs)
        if outcome is None:
            require(self._output is not None, "it is not valid C, so it needs an .expected file")
        elif self._output is None:
            self._output = outcome.stdout
        else:
            require_same_output(self._output, outcome)

    def _check_encrypted(self, level, other_inputs, *options):
        run = ["run", level, *options, "--key", self._key, "--threads", 1]
        first = self._observe(*run, *self._data, trace=other_inputs is not None)
        self._require_result(first.outcome)
        if other_inputs is not None:
            with scratch_folder() as folder:
                data = write_inputs(folder / "others.json", other_inputs)
                second = self._observe(*run, "--input", data, trace=True)
            require(second.outcome.status in (0, 3), second.outcome.stderr)
            require(first.trace is not None, "no trace was written")
            require(first.trace == second.trace, f"the {level} trace differs for {other_inputs}")
        return first.stats

    def _check_both_cells(self, level, other_inputs):
        """Gives the statistics of the run on ciphertexts."""
        default = self._check_encrypted(level, other_inputs)
        shares, ciphertexts = (
            default
            if cells == default["cells"]
            else self._check_encrypted(level, None, "--cells", cells)
            for cells in CELLS
        )
        require_alike(shares, ciphertexts, lambda: self._factor_layers(level))
        return ciphertexts

    def _factor_layers(self, level):
        inputs = read_inputs(self._expected.inputs) if self._expected.inputs else {}
        return factor_layers(self._secc, self._key, [*self._program, level], inputs)

    def _check_needed_passes(self, level, stats):
        for name in self._expected.needed_passes:
            without = self._check_encrypted(level, None, "--cells=ciphertexts", "--skip-pass", name)
            waits_more = without["round_trips"] > stats["round_trips"]
            require(
                waits_more or _effort(without) > _effort(stats),
                f"{_effort(without)} without {name}, {_effort(stats)} with it",
            )

    def _check_level_3(self, other_inputs):
        self._require_result(self._run("run", "--simulate", "-O2", *self._data))
        stats = self._check_both_cells("-O3", other_inputs)
        for name, relation, value in self._expected.at_level_3:
            holds = stats[name] <= int(value) if relation == "<=" else str(stats[name]) == value
            require(holds, f"at -O3 {name} is {stats[name]}, not {relation} {value}")
        self._check_needed_passes("-O3", stats)
        predicted = self._observe("cost", "-O3", *self._data).stats
        for name in ("protection", *REQUESTS):
            require(predicted[name] == stats[name], f"`cost` predicts {name} {predicted[name]}")

    def _check_bounds(self, other_inputs):
        """Random secrets overflow, and `--simulate` holds every request to its bound."""
        widest = max(self._secc.widest_bound(*self._program, level) for level in ("-O0", "-O2"))
        require(widest == self._expected.widest_bound, f"its widest bound has {widest} bits")
        with scratch_folder() as folder:
            data = write_inputs(folder / "others.json", other_inputs)
            for level in ("-O0", "-O2", "-O3"):
                self._require_result(self._run("run", "--simulate", level, *self._data))
                outcome = self._run("run", "--simulate", level, "--input", data)
                require(outcome.status in (0, 3), outcome.stderr)

    def _check_sent(self, level):
        with scratch_folder() as folder:
            image, inputs, results = folder / "p.sce", folder / "in.enc", folder / "out.enc"
            oracle = shlex.join([str(self._secc.path), "oracle", "--key", str(self._key)])
            self._run("build", level, "--key", self._key.with_suffix(".pub"), "-o", image).expect()
            self._secc("encrypt", image, *self._data, "-o", inputs).expect()
            for cells in CELLS:
                options = ["--cells", cells, "--oracle", oracle]
                self._secc("exec", image, inputs, *options, "-o", results).expect()
                sent = " ".join(values_in(results, self._key))
                require(sent.split() == self._expected.sent, f"at {level}, {cells} send: {sent}")

    def _check_cost(self, counted):
        cost = self._observe("cost", *self._data)
        cost.outcome.expect()
        predicted = cost.stats["g_calls"]
        require(predicted == counted, f"`cost` predicts {predicted} G calls, but it took {counted}")
        exact, budget = self._expected.g_calls, self._expected.g_budget
        require(exact in (None, counted), f"{counted} G calls, not {exact}")
        require(budget is None or counted <= budget, f"{counted} G calls; the budget is {budget}")

    def _require_result(self, outcome):
        outcome.expect(self._expected.status)
        self._require_diagnostics(outcome)
        require_same_output(self._output, outcome)
        faults = [(Path(file).name, int(line)) for file, line in _FAULT.findall(outcome.stderr)]
        line = self._expected.fault_line
        require(
            faults == ([(self._source.name, line)] if line else []),
            f"`{outcome.command}` should fault on line {line}:\n{outcome.stderr}",
        )

    def _require_diagnostics(self, outcome):
        found = sorted(
            (int(line) if Path(file).name == self._source.name else 0, severity, code)
            for file, line, severity, code in _DIAGNOSTIC.findall(outcome.stderr)
        )
        require(
            found == self._expected.diagnostics,
            f"`{outcome.command}` should report {self._expected.diagnostics}:\n{outcome.stderr}",
        )
