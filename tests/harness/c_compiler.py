"""The independent judge: with its four extra words erased, a program is C."""

import json
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.harness import ROOT
from tests.harness.inputs import Inputs, Value
from tests.harness.process import Argument, CheckError, Outcome, run

# In secure C, variables without an initialiser start at zero.
GCC: list[Argument] = ["gcc", "-std=gnu11", "-w", "-ftrivial-auto-var-init=zero"]

# The preprocessor leaves a mark for `input` and for `private`, by which the inputs are found.
_MARK_WORDS: list[Argument] = [
    "-Dinput=INPUT_MARK",
    "-Dprivate=PRIVATE_MARK",
    "-Dopen=",
    "-Dbound(n)=",
    "-Dcountof(a)=(sizeof(a) / sizeof((a)[0]))",
    "-idirafter",
    ROOT / "stdlib/include",
]
_INPUT_DECLARATION = re.compile(r"([\w\s]*\bINPUT_MARK\b[^;]*);")


def initialiser(value: Value) -> str:
    if isinstance(value, list):
        return "{" + ", ".join(initialiser(element) for element in value) + "}"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict):
        return (
            "{" + ", ".join(f".{name} = {initialiser(each)}" for name, each in value.items()) + "}"
        )
    return f"{value}u" if isinstance(value, int) and abs(value) >= 1 << 63 else str(value)


def _words_before_brackets(declarator: str) -> list[str]:
    return re.findall(r"\w+", declarator.split("[")[0])


@dataclass(frozen=True)
class CProgram:
    """A secure C program after a C compiler's preprocessor."""

    text: str
    flags: Sequence[str] = ()

    @staticmethod
    def read(source: Path, flags: Sequence[str] = ()) -> "CProgram":
        kept = [flag for flag in flags if not flag.startswith("--")]
        command = [*GCC, "-E", "-P", *_MARK_WORDS, *kept, "-xc", source.resolve()]
        return CProgram(run(command, cwd=source.parent).expect().stdout, kept)

    def run(self, inputs: Inputs) -> Outcome | None:
        """Builds and runs it, with the inputs as initialisers. None if it is not valid C."""

        def initialise(declaration: re.Match[str]) -> str:
            declarators = declaration[1].split(",")
            values = [inputs.get(_words_before_brackets(each)[-1], 0) for each in declarators]
            pairs = zip(declarators, values, strict=True)
            return ",".join(f"{each} = {initialiser(value)}" for each, value in pairs) + ";"

        text = re.sub(
            r"\b(INPUT|PRIVATE)_MARK\b", "", _INPUT_DECLARATION.sub(initialise, self.text)
        )
        with tempfile.TemporaryDirectory() as folder:
            source, binary = Path(folder, "program.i"), Path(folder, "program")
            source.write_text(text)
            if run([*GCC, *self.flags, source, "-o", binary, "-lm"]).status != 0:
                return None
            return run([binary])

    def output(self, inputs: Inputs) -> str:
        outcome = self.run(inputs)
        if outcome is None:
            raise CheckError("the program is not valid C")
        return outcome.expect().stdout
