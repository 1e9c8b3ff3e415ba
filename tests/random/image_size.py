"""A long loop stays a loop: a million passes make an image no larger than ten thousand do."""

import sys
from functools import partial

from tests.harness.process import require
from tests.harness.secc import argument_parser, scratch_folder
from tests.harness.suite import run_checks
from tests.programs.checker import TEST_KEY_BITS

LOOPS = {
    "a sum": "for (int i = 0; i < PASSES; i++) total += x;",
    "a private branch": "for (int i = 0; i < PASSES; i++) if (x > i) total++;",
    "a private break": "for (int i = 0; i < PASSES; i++) { if (total > x) break; total += 3; }",
    "a bound": "while (total < x) bound(PASSES) { total += 2; }",
    "a hash": "for (int i = 0; i < PASSES; i++) total = (uint16_t)(total * 31) ^ x;",
    "a nest": "for (int i = 0; i < PASSES; i += 100) for (int j = 0; j < 100; j++) total += x > j;",
}


def check(secc, key, loop):
    with scratch_folder() as folder:
        source, image = folder / "loop.sc", folder / "loop.sce"
        source.write_text(
            "#include <stdint.h>\n#include <stdio.h>\ninput private int16_t x;\n"
            f'int main(void) {{\nlong total = 0;\n{loop}\nprintf("%ld", total);\n}}\n'
        )
        sizes = []
        for passes in (10_000, 1_000_000):
            secc("build", source, f"-DPASSES={passes}", "--key", key, "-o", image).expect()
            sizes.append(image.stat().st_size)
    # The slack is for longer constants, and for the wider values that more passes can reach.
    require(sizes[1] <= 1.25 * sizes[0], f"the image grows from {sizes[0]} to {sizes[1]} bytes")


def main():
    secc = argument_parser(__doc__).parse_args().secc
    with scratch_folder() as folder:
        key = secc.keygen(folder, TEST_KEY_BITS).with_suffix(".pub")
        return run_checks({name: partial(check, secc, key, loop) for name, loop in LOOPS.items()})


sys.exit(main())
