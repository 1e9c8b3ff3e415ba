"""The commands, listings and sample files that the manual shows beside its programs."""

import re
import shlex
import shutil
import sys
from functools import partial

from tests.docs.pages import blocks, read, spans
from tests.harness import ROOT
from tests.harness.process import require, run
from tests.harness.secc import scratch_folder
from tests.programs.checker import require_same_output
from tests.programs.expectations import read_expectations


def _words(command):
    return shlex.split(command, comments=True)


def _save_lookup(folder, page="docs/tutorial.md"):
    (folder / "lookup.sc").write_text(blocks(page, "c")[0])
    (folder / "lookup.json").write_text(blocks(page, "json")[0])


def check_readme_commands(secc):
    """Runs the demo on the `secc` that is built. The other command is the one running this test."""
    demo, test = (_words(line) for line in blocks("README.md", "sh")[0].splitlines())
    require(shlex.join(test) in read(".ci/run"), f".ci/run does not call {test}")
    with scratch_folder() as root:
        for folder in ["scripts", "docs/examples"]:
            shutil.copytree(ROOT / folder, root / folder)
        (root / "scripts/build").write_text(
            f"#!/bin/sh\nmkdir build && ln -s {shlex.quote(str(secc.path.parent))} build/bin\n"
        )
        outcome = run(demo, root).expect()
        _save_lookup(root, "README.md")
        first_run = secc(*_words(spans("README.md", "secc run ")[0])[1:], cwd=root).expect()
    require_same_output(blocks("README.md", "text")[0], first_run)
    answer = read("docs/examples/retrieval.expected")
    require(f"--stats -\n{answer}" in outcome.stdout, outcome.stdout)
    require("[leak-branch]" in outcome.stderr, outcome.stderr)


def check_tutorial_commands(secc):
    (run_it,), (cost_it,) = (spans("docs/tutorial.md", f"secc {verb} ") for verb in ["run", "cost"])
    with scratch_folder() as folder:
        _save_lookup(folder)
        for command in [run_it, f"{run_it} --plain"]:
            outcome = secc(*_words(command)[1:], cwd=folder).expect()
            require_same_output(blocks("docs/tutorial.md", "text")[0], outcome)
        table = secc(*_words(cost_it)[1:], cwd=folder).expect().stdout
    require("keys[i] == query" in table, table)


def check_architecture_listing(secc, key):
    page = "docs/architecture.md"
    with scratch_folder() as folder:
        (folder / "p.sc").write_text(blocks(page, "c")[0])
        command = ["build", "p.sc", "--key", key.with_suffix(".pub"), "--emit", "ceal"]
        emitted = secc(*command, cwd=folder).expect().stdout

    def statements(text):
        pieces = re.split(r"[;\n]", re.sub(r"#.*", "", text))
        return "\n".join(piece.strip() for piece in pieces if piece.strip())

    require(statements(blocks(page, "")[1]) in statements(emitted), emitted)


def check_linearisation(secc):
    page = read("docs/architecture.md").split("## A worked linearisation")[1].split("\n## ")[0]
    source, *listings = re.findall(r"(?ms)^```(?:c|llvm)\n(.*?)^```$", page)
    passes = re.findall(r"`--dump-after ([a-z-]+)`", page)
    with scratch_folder() as folder:
        (folder / "p.sc").write_text(source)
        for name, listing in zip(passes, listings, strict=True):
            command = ["build", "p.sc", "--emit", "llvm", "--dump-after", name]
            dump = secc(*command, cwd=folder).expect().stderr
            bare = re.sub(r", align \d+|,? ![\w.]+ !\d+| #\d+| *;.*", "", dump).replace(
                "\n\n", "\n"
            )
            require(listing in bare, bare)


def check_table_of_passes(secc):
    """It lists the passes that run, and each that may be skipped has a program that needs it."""
    rows = dict(
        re.findall(
            r"(?m)^\| `([a-z-]+)` \|.*\| (always|unless skipped|from `-O2`) \|$",
            read("docs/architecture.md"),
        )
    )
    build = ["build", ROOT / "docs/examples/retrieval.sc", "--emit", "llvm"]
    for level, absent in [("-O2", None), ("-O0", "from `-O2`")]:
        times = secc(*build, level, "--time-passes").expect().stderr
        ran = list(dict.fromkeys(re.findall(r"(?m)^ *[\d.]+ [mu]?s  (.*)", times)))
        listed = [name for name in rows if rows[name] != absent and name != "canonicalise-loops"]
        require(ran == listed, f"{level} runs {ran}")
    programs = ROOT.glob("tests/programs/*/*.sc")
    needed = {name for each in programs for name in read_expectations(each).needed_passes}
    for name, runs in rows.items():
        secc(*build, "--skip-pass", name).expect(2 if runs == "always" else 0)
        require(runs == "always" or name in needed, f"no program says `// needs: {name}`")
    refusal = secc(*build, "--dump-after", "inline").expect(2).stderr
    names = ", ".join(dict.fromkeys(["clean-up", *rows]))
    require(f"no pass `inline`; the passes are {names}\n" in refusal, refusal)


def check_format_samples(secc):
    """Each line of a sample, where `…` stands for anything, is in a file made for the tutorial."""
    with scratch_folder() as folder:
        _save_lookup(folder)
        for command in [
            "keygen --bits 256 -o k",
            "build lookup.sc --key k.pub -o lookup.sce",
            "encrypt lookup.sce --set query=20 --cells ciphertexts -o query.enc",
        ]:
            secc(*_words(command), cwd=folder).expect()
        made = "".join(path.read_text() for path in folder.iterdir())
    for line in "".join(blocks("docs/formats.md", "")).splitlines():
        sample = re.sub(r"^NAME\.\w+ +", "", line)
        pattern = ".*".join(map(re.escape, sample.split("…")))
        require(bool(re.search(f"(?m)^{pattern}$", made)), f"no file has the line {sample}")


def check_python_command(secc, command, expected):
    words = _words(command)
    outcome = run([sys.executable, "-B", *words[1:], "--secc", secc.path], ROOT).expect()
    require(expected in outcome.stdout, outcome.stdout)


def walkthrough_checks(secc, key):
    checks = {
        "README.md: commands": partial(check_readme_commands, secc),
        "docs/tutorial.md: commands": partial(check_tutorial_commands, secc),
        "docs/architecture.md: listing": partial(check_architecture_listing, secc, key),
        "docs/architecture.md: linearisation": partial(check_linearisation, secc),
        "docs/architecture.md: passes": partial(check_table_of_passes, secc),
        "docs/formats.md: samples": partial(check_format_samples, secc),
    }
    for command in blocks("docs/benchmarks.md", "sh")[0].splitlines():
        checks[command] = partial(check_python_command, secc, command, "Measured on")
    for command in spans("docs/contributing.md", "python3 -m tests.random"):
        checks[command] = partial(check_python_command, secc, f"{command} --count 2", "2 of 2")
    return checks
