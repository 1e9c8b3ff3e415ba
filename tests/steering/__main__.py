"""Holds the programs of tests/programs/steering to what they say of the host's own values.

`// steers: NAME` ends the line that the manifest must blame. Such a program must show two tapes for
two values of its open inputs. Any other must show one tape for all, but `// counts: NAME` keeps an
input as it is, and a run may stop early. `// ring: N` is the least ring at `-O3`.
"""

import re
import sys
from functools import partial
from random import Random

from tests.harness import ROOT
from tests.harness.inputs import IntegerType, read_inputs
from tests.harness.process import require
from tests.harness.secc import argument_parser, scratch_folder
from tests.harness.suite import run_checks
from tests.programs.checker import TEST_KEY_BITS
from tests.steering.tape import Image

SPECIAL_VALUES = (0, 1, -1, 2, 0x0F, 0x55, 0x80)
RANDOM_RUNS = 4


def filled(value, draw):
    return [filled(item, draw) for item in value] if isinstance(value, list) else draw()


def drawn(declared, special, rng):
    match = re.fullmatch(r"(u?)int(\d+)_t|bool", declared["type"])
    kind = IntegerType(int(match[2] or 1), match[1] == "") if match else IntegerType(24, True)
    if special is None:
        return kind.draw(rng)
    return (special - kind.lowest) % (1 << kind.bits) + kind.lowest


def other_inputs(image, inputs, counts):
    rng = Random(1)
    own = [d for d in image.entries["input"] if not d["private"] and d["name"] not in counts]
    for special in SPECIAL_VALUES + (None,) * RANDOM_RUNS:
        yield inputs | {
            d["name"]: filled(inputs[d["name"]], partial(drawn, d, special, rng)) for d in own
        }


def check(secc, key, source, level):
    text = source.read_text()
    with scratch_folder() as folder:
        secc("build", level, source, "--key", key, "-o", folder / "p.sce").expect()
        image = Image((folder / "p.sce").read_text())

    ring = image.entries["requests"][0]["ring_bits"]
    for wanted in re.findall(r"// ring: (\d+)", text) if level == "-O3" else []:
        require(ring == int(wanted), f"its ring has {ring} bits")

    marked = [
        (name, number)
        for number, line in enumerate(text.split("\n"), start=1)
        for name in re.findall(r"// steers: (\w+)$", line)
    ]
    found = [(entry["text"], entry["line"]) for entry in image.entries["steering"]]
    require(found == marked, f"the manifest blames {found}")

    inputs = read_inputs(source.with_suffix(".json"))
    inputs |= {
        d["name"]: filled(inputs[d["name"]], lambda: 3 << 20)
        for d in image.entries["input"]
        if d["type"] in ("float", "double")
    }
    first, exits = image.tape(inputs)
    require(exits and first != [], "it does no private work, or does not reach its exit")
    differing = []
    for others in other_inputs(image, inputs, re.findall(r"// counts: (\w+)", text)):
        tape, exits = image.tape(others)
        if tape != (first if exits else first[: len(tape)]):
            differing.append(others)
    if marked:
        require(differing != [], "no input changes its tape")
    else:
        require(not differing, f"the tape differs for {differing[:1]}")


def main():
    secc = argument_parser(__doc__).parse_args().secc
    with scratch_folder() as folder:
        key = secc.keygen(folder, TEST_KEY_BITS).with_suffix(".pub")
        return run_checks(
            {
                f"{source.name} {level}": partial(check, secc, key, source, level)
                for source in sorted((ROOT / "tests/programs/steering").glob("*.sc"))
                for level in ("-O0", "-O2", "-O3")
            }
        )


if __name__ == "__main__":
    sys.exit(main())
