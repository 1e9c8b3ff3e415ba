"""The `input` variables of a program, and values for them."""

import json
import random
from dataclasses import dataclass
from pathlib import Path

Value = int | str | list["Value"]
Inputs = dict[str, Value]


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

    def draw_like(self, value: Value, rng: random.Random) -> Value:
        """Random values in the shape of `value`."""
        if isinstance(value, list):
            return [self.draw_like(element, rng) for element in value]
        if isinstance(value, str):
            return "".join(chr(rng.randint(33, 126)) for _ in value.encode())
        return self.draw(rng)


def read_inputs(path: Path) -> Inputs:
    inputs: Inputs = json.loads(path.read_text())
    return inputs


def write_inputs(path: Path, inputs: Inputs) -> Path:
    path.write_text(json.dumps(inputs))
    return path
