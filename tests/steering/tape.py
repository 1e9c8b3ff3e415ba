"""Runs an image with names in place of private values, and lists what the key holder could see.

It follows support/image/port_protocol.h, and shares no code with the runtime.
"""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum

from tests.harness.process import CheckError

MOST_STEPS = 1_000_000
PORT = -1
HIDDEN = "hidden"


class Tag(IntEnum):
    PRINT = 2
    VALUE = 3
    FAULT = 4
    PRIVATE_FAULT = 5
    EXIT = 6
    SELECT = 7
    PRODUCT = 8
    SPLIT = 9
    SCALE = 10
    LIFT = 11
    SELECT_NON_ZERO = 13


@dataclass(frozen=True)
class Private:
    name: int
    sign: int = 1


def flattened(value):
    return [leaf for item in value for leaf in flattened(item)] if type(value) is list else [value]


class Image:
    def __init__(self, text):
        self.entries = defaultdict(list)
        self.cells = []
        n = int(re.match(r"#pragma N=(\d+)", text)[1])
        for line in text.splitlines():
            if line.startswith("#secc "):
                _, kind, entry = line.split(" ", 2)
                self.entries[kind].append(json.loads(entry))
            elif not line.startswith("#"):
                self.cells += [(int(word) + n // 2) % n - n // 2 for word in line.split()]

    def tape(self, inputs):
        """The records and the additions on private values, and whether the run reached its exit."""
        return _Run(self, inputs).finish()

    def factor_layers(self, inputs):
        """The most products with the host's own values on one chain of private values."""
        run = _Run(self, inputs)
        run.finish()
        return max(run.layers)


class _Run:
    def __init__(self, image, inputs):
        self._memory = defaultdict(int, enumerate(image.cells))
        self.layers = []  # of open factors, behind each name
        self._tape = []
        self._unread = []
        self._exits = False
        for declared in image.entries["input"]:
            value = inputs[declared["name"]]
            if declared.get("shape", [])[:1] == [0]:
                self._unread.append(len(value))
            self._unread += [self._new() if declared["private"] else v for v in flattened(value)]

    def finish(self):
        memory, at = self._memory, 0
        port = self._records()
        next(port)
        for _ in range(MOST_STEPS):
            if at == PORT:
                return self._tape, self._exits
            a, b, c = memory[at], memory[at + 1], memory[at + 2]
            if a == PORT:
                memory[b] = self._unread.pop(0)
            elif b == PORT:
                port.send(memory[a])
            else:
                memory[b] = 0 if a == b else self._subtract(memory[b], memory[a])
                if c != at + 3 and memory[b] > 0:
                    c = at + 3
            at = c
        raise CheckError(f"it does not halt within {MOST_STEPS} steps")

    def _new(self, operands=(), is_scaled=False):
        behind = [self.layers[each.name] for each in operands if type(each) is Private]
        self.layers.append(max(behind, default=0) + is_scaled)
        return Private(len(self.layers) - 1)

    def _subtract(self, b, a):
        """An open addend shows only by making a new value, which an open 0 does not."""
        if type(a) is int and (type(b) is int or a == 0):
            return b - a if a else b
        if b == 0:
            return Private(a.name, -a.sign)
        self._tape.append(("subtract", *(v if type(v) is Private else "open" for v in (b, a))))
        return self._new((a, b))

    def _records(self):
        while True:
            tag = Tag((yield))
            items = [(yield)]
            more, answers = 0, 0
            if tag == Tag.SELECT:
                items.append((yield))
                answers = sum(items)
                more = 2 + 2 * answers
            elif tag == Tag.SELECT_NON_ZERO:
                more, answers = 2 + 2 * items[0], items[0]
            elif tag == Tag.SPLIT:
                more, answers = 2 + items[0], items[0]
            elif tag in (Tag.PRODUCT, Tag.SCALE, Tag.LIFT):
                of_scale = 2 if items[0] == 0 else 3
                more, answers = {Tag.PRODUCT: 3, Tag.SCALE: of_scale, Tag.LIFT: 0}[tag], 1
            elif tag in (Tag.VALUE, Tag.PRIVATE_FAULT):
                more = 1
            for _ in range(more):
                items.append((yield))
            is_scaled = tag == Tag.SCALE and items[0] != 0
            self._unread += [self._new(items, is_scaled) for _ in range(answers)]
            self._note(tag, items)

    def _note(self, tag, items):
        self._exits = tag == Tag.EXIT and items == [0]
        is_open_value = tag == Tag.VALUE and items[0] % 2 == 0
        if is_open_value or tag in (Tag.PRINT, Tag.FAULT, Tag.EXIT):
            return
        if tag == Tag.SCALE and items[0] != 0:
            width, _, factor, _ = items
            least = -(1 << (-width - 1)) if width < 0 else 0
            assert least <= factor < least + (1 << abs(width)), f"{factor} exceeds width {width}"
            items[2] = HIDDEN
        if tag == Tag.LIFT or (tag == Tag.VALUE and type(items[1]) is int):
            items[-1] = HIDDEN
        self._tape.append((tag.name, *items))
