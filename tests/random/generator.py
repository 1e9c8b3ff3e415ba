"""Makes a random secure C program from a seed.

A program runs `trial` once for each row of its inputs. `trial` starts by setting every global, so
rows are independent, and those on which C leaves the result undefined can be dropped.
"""

import re
from dataclasses import dataclass, replace
from itertools import product
from random import Random

from tests.harness.inputs import IntegerType
from tests.random.expressions import Buffer, Depth, Function, Place, Record, Scope
from tests.random.overflows import OverflowStatements
from tests.random.pointers import PointerStatements
from tests.random.reductions import Reductions
from tests.random.statements import indented, print_statement

CANDIDATE_ROWS = 16

_LIBRARIES = ["ctype", "stdbool", "stddef", "stdint", "stdio", "stdlib", "string"]
_HEADERS = "".join(f"#include <{name}.h>\n" for name in _LIBRARIES) + "\n"


@dataclass(frozen=True)
class Input:
    name: str
    type: IntegerType
    shape: tuple[int, ...]
    is_open: bool
    rows: list

    def declarator(self, rows=""):
        extent = "".join(f"[{length}]" for length in self.shape)
        return f"{self.type.name} {self.name}[{rows}]{extent}"


@dataclass(frozen=True)
class Program:
    seed: int
    inputs: list[Input]
    lines: list[str]
    rows_are_counted_at_run_time: bool

    def source(self, rows):
        extent = "" if self.rows_are_counted_at_run_time else rows
        declarations = [
            f"input {'open' if each.is_open else 'private'} {each.declarator(extent)};"
            for each in self.inputs
        ]
        loop = f"for (size_t row = 0; row < countof({self.inputs[0].name}); row++) trial(row);"
        lines = [*declarations, *self.lines, "int main(void) {", f"    {loop}", "}", ""]
        text = re.sub(r"⟦.*?⟧|⦅\d+, ", "", "\n".join(lines))
        return _HEADERS + text.translate(str.maketrans("«»", "()", "‹›⦃⦄⦆"))


def _elements(place):
    return [place.path.format(*indices) for indices in product(*map(range, place.shape))]


class _Generator(Reductions, PointerStatements, OverflowStatements):
    def inputs(self):
        def draw(type_, shape):
            return [draw(type_, ()) for _ in range(shape[0])] if shape else type_.draw(self.rng)

        def make(is_open):
            type_, shape = self.type(), self.rng.choice([(), (), (), (3,), (4,)])
            rows = [draw(type_, shape) for _ in range(CANDIDATE_ROWS)]
            return Input(self.name("In"), type_, shape, is_open, rows)

        return [make(False) for _ in range(self.rng.randint(2, 4))] + [make(True)]

    def record_type(self):
        members = [f"{each.type.name} {each.path.format(*each.shape)};" for each in self.fields]
        return f"struct Record {{ {' '.join(members)} }};"

    def globals(self, scope):
        table = Place(self.name("Table") + "[{}]", self.type(), (4,), writable=False)
        scope.places.append(table)
        entries = ", ".join(str(table.type.draw(self.rng) // 2) for _ in range(4))
        return [f"static const {table.type.name} {table.path.format(4)} = {{{entries}}};"] + [
            self.declare(scope, self.name("Global"), lambda: "0", is_global=True)
            for _ in range(self.rng.randint(0, 2))
        ]

    def function(self, outer):
        """Adds a function to `outer`, and gives its definition. A pure one writes only locals."""
        self.work = 0
        is_pure, name = self.chance(0.5), self.name("Function")
        scope = outer.inner(is_pure=is_pure, result="integer")
        if is_pure:
            scope.places = [replace(place, writable=False) for place in scope.places]
            scope.records = []
        kinds = [self.type()] + [self._parameter_kind() for _ in range(self.rng.randint(0, 2))]
        names = [self.name("a") for _ in kinds]
        parameters = [self._parameter(scope, *each) for each in zip(kinds, names, strict=True)]
        if Record in kinds and self.chance(0.6):
            scope.result = "record"
        result = "struct Record" if scope.result == "record" else self.type().name
        body = self.block(scope, self.rng.randint(1, 3))
        if scope.result == "integer" and self.chance(0.25):
            kinds, parameters = [*kinds, Depth], [*parameters, "int depth"]
            body += self._recursion(scope, name, names)
            self.work *= 4
        body += [self.return_statement(scope)]
        outer.functions.append(Function(name, kinds, scope.result == "record", is_pure, self.work))
        return [f"static {result} {name}({', '.join(parameters)}) {{", *indented(body), "}"]

    def _parameter_kind(self):
        buffer = Buffer(self.type(), self.rng.choice([1, 1, 3, 4]))
        return self.rng.choice([self.type(), buffer, Record])

    def _parameter(self, scope, kind, name):
        if kind is Record:
            scope.records.append(name)
            scope.places += self.fields_of(name)
            return f"struct Record {name}"
        if isinstance(kind, IntegerType):
            scope.places.append(Place(name, kind))
            return f"{kind.name} {name}"
        path, shape = (f"{name}[{{}}]", (kind.length,)) if kind.length > 1 else (f"(*{name})", ())
        scope.places.append(Place(path, kind.type, shape, writable=not scope.is_pure))
        return f"{'const ' if scope.is_pure else ''}{kind.type.name} *{name}"

    def _recursion(self, scope, name, parameters):
        test = "depth > 0" + (f" && {self.condition(scope)}" if self.chance(0.7) else "")
        arguments = ", ".join([self.value(scope, 1), *parameters[1:], "depth - 1"])
        return [f"if ({test}) {{", f"    {parameters[0]} = {name}({arguments});", "}"]

    def trial(self, outer, inputs):
        self.work = 0
        scope = outer.inner(may_print=True)
        sources = Scope(
            [
                Place(
                    f"{each.name}[row]" + "[{}]" * len(each.shape),
                    each.type,
                    each.shape,
                    each.is_open,
                    writable=False,
                )
                for each in inputs
            ]
        )
        body = [
            f"{element} = {self.value(sources, 0)};"
            for place in scope.places
            if place.is_global
            for element in _elements(place)
        ]
        scope.places += sources.places
        for _ in range(self.rng.randint(2, 3)):
            body += self.declaration(scope)
        if self.chance(0.5):
            body += self.reduction(scope)
        if self.chance(0.4):
            body += self.overflow(scope)
        body += self.block(scope, self.rng.randint(2, 6))
        results = [each for place in scope.places if place.writable for each in _elements(place)]
        body += [print_statement(each) for each in results[: -self.rng.randint(8, 20) : -1]]
        return [*self.helpers, "static void trial(size_t row) {", *indented(body), "}"]


def generate(seed, is_reckless=False):
    generator, scope = _Generator(Random(seed), is_reckless), Scope()
    inputs = generator.inputs()
    lines = [generator.record_type(), *generator.comparisons(), *generator.globals(scope)]
    for _ in range(generator.rng.choice([0, 0, 1, 1, 2])):
        lines += generator.function(scope)
    lines += generator.trial(scope, inputs)
    return Program(seed, inputs, lines, rows_are_counted_at_run_time=generator.chance(0.7))


def with_own_names(text, suffix):
    """Renames what a program declares at file scope, so that many can share a C file."""
    return re.sub(
        r"\b((?:In|Table|Global|Function|Order)\d+|Record|trial)\b", rf"\1_{suffix}", text
    )
