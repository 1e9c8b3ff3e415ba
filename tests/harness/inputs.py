"""The `input` variables of a program, and values for them."""

import json
import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.harness.process import CheckError

Value = int | float | str | list["Value"] | dict[str, "Value"]
Inputs = dict[str, Value]
Declaration = dict[str, Any]  # of an input or a field, as `secc inspect --json` gives it

_MOST_DRAWS = 100


@dataclass(frozen=True)
class IntegerType:
    bits: int
    signed: bool

    @property
    def name(self) -> str:
        return "bool" if self.bits == 1 else f"{'' if self.signed else 'u'}int{self.bits}_t"

    @property
    def lowest(self) -> int:
        return -(1 << (self.bits - 1)) if self.signed else 0

    @property
    def highest(self) -> int:
        return (1 << (self.bits - self.signed)) - 1

    def draw(self, rng: random.Random) -> int:
        """A random value. Small ones, the type's ends and powers of two come up often."""
        power = 1 << rng.randrange(self.bits)
        value = rng.choice(
            [
                rng.randint(0, 3),
                rng.randint(-9, 9),
                rng.choice([self.lowest, self.highest]) + rng.randint(-1, 1),
                rng.choice([power, -power]) + rng.randint(-1, 1),
                rng.randint(-power, power),
                rng.randint(self.lowest, self.highest),
            ]
        )
        return (value - self.lowest) % (1 << self.bits) + self.lowest


def _redrawn(declaration: Declaration, value: Value, rng: random.Random) -> Value:
    if not declaration["private"]:
        return value
    if isinstance(value, list):
        return [_redrawn(declaration, element, rng) for element in value]
    if isinstance(value, dict):
        fields = {field["name"]: field for field in declaration["fields"]}
        return {name: _redrawn(fields[name], each, rng) for name, each in value.items()}
    if declaration.get("text") and isinstance(value, str):
        return "".join(chr(rng.randint(33, 126)) for _ in value.encode() or "?")
    if declaration["type"] == "bool":
        return rng.randint(0, 1)
    integer = re.fullmatch(r"(u?)int(\d+)_t", declaration["type"])
    type_ = IntegerType(int(integer[2]), not integer[1]) if integer else IntegerType(32, True)
    return type_.draw(rng)


def with_other_secrets(
    declarations: list[Declaration], inputs: Inputs, rng: random.Random
) -> Inputs | None:
    """The same open inputs and lengths, and other private values. None if no input is private."""
    if not any(each["private"] for each in declarations):
        return None
    for _ in range(_MOST_DRAWS):
        others = {each["name"]: _redrawn(each, inputs[each["name"]], rng) for each in declarations}
        if others != inputs:
            return others
    raise CheckError("its private inputs have no other values to compare traces with")


def read_inputs(path: Path) -> Inputs:
    inputs: Inputs = json.loads(path.read_text())
    return inputs


def write_inputs(path: Path, inputs: Inputs) -> Path:
    path.write_text(json.dumps(inputs))
    return path
