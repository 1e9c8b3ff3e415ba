"""Random statements that read an object as another type, and GNU C's small additions."""

from tests.harness.inputs import IntegerType
from tests.random.expressions import Place
from tests.random.memory import MemoryStatements

_BITS = (8, 16, 32, 64)


class ViewStatements(MemoryStatements):
    def __init__(self, rng, is_reckless):
        super().__init__(rng, is_reckless)
        simple = [self._union, self._view, self._bit_fields, self._packed, self._mixed_copy]
        simple += [self._wide_product, self._statement_expression]
        self._simple |= dict.fromkeys(simple, rng.choice([0, 0.2, 1]))

    def _integer(self, most=64):
        return IntegerType(self.rng.choice([n for n in _BITS if n <= most]), self.chance(0.5))

    def _two_arrays(self):
        """Two types, each with the length that fills 8 bytes."""
        return [(each, 64 // each.bits) for each in (self._integer(), self._integer())]

    def _union(self, scope):
        name, arrays = self.name("u"), self._two_arrays()
        members = " ".join(f"{each.name} m{at}[{n}];" for at, (each, n) in enumerate(arrays))
        line = f"union {{ {members} }} {name} = {{{{{self.value(scope, 1)}}}}};"
        scope.places += [
            Place(f"{name}.m{at}[{{}}]", each, (n,)) for at, (each, n) in enumerate(arrays)
        ]
        self.work += 4 * scope.passes
        return [line]

    def _view(self, scope):
        name, view = self.name("v"), self.name("p")
        (own, length), (other, count) = self._two_arrays()
        values = ", ".join(self.value(scope, 0) for _ in range(min(length, 3)))
        scope.places += [
            Place(f"{name}[{{}}]", own, (length,)),
            Place(f"{view}[{{}}]", other, (count,)),
        ]
        self.work += 4 * scope.passes
        return [
            f"_Alignas(8) {own.name} {name}[{length}] = {{{values}}};",
            f"{other.name} *{view} = ({other.name} *){name};",
        ]

    def _bit_fields(self, scope):
        """GCC computes on a field of over 32 bits in that many, so none is as wide."""
        name, types = self.name("b"), [self._integer() for _ in range(3)]
        fields = " ".join(
            f"{each.name} f{at} : {self.rng.randint(1, min(each.bits, 31))};"
            for at, each in enumerate(types)
        )
        record = f"struct {self.rng.choice(['', '__attribute__((packed)) '])}{{ {fields} }}"
        if self.chance(0.5):
            lines = [
                f"union {{ uint8_t all[24]; {record} s; }} {name} = {{{{{self.value(scope, 0)}}}}};"
            ]
        else:
            lines = [f"struct {{ {record} s; }} {name}; memset(&{name}, 0, sizeof {name});"]
        for at in range(3):
            operator = self.rng.choice(["=", "^=", "|="])
            lines += [f"{name}.s.f{at} {operator} {self.value(scope, 0)};"]
        byte = f"((uint8_t *)&{name})[{self.rng.randrange(3)} % sizeof {name}.s]"
        self.work += 6 * scope.passes
        return [*lines, self._result(scope, f"{name}.s.f0 ^ {name}.s.f2 ^ {byte}")]

    def _packed(self, scope):
        name, types = self.name("b"), [self._integer(32) for _ in range(3)]
        fields = " ".join(f"{each.name} f{at};" for at, each in enumerate(types))
        values = ", ".join(self.value(scope, 0) for _ in types)
        size = sum(each.bits for each in types) // 8
        byte = f"((uint8_t *)&{name})[{self.index(scope, size)}]"
        self.work += 10 * scope.passes
        return [
            f"struct __attribute__((packed)) {{ {fields} }} {name} = {{{values}}};",
            f"{byte} = {self.value(scope, 0)};",
            self._result(scope, f"{name}.f0 ^ {name}.f1 ^ {name}.f2"),
        ]

    def _mixed_copy(self, scope):
        (first, length), (second, count) = self._two_arrays()
        source, target = self.name("v"), self.name("v")
        values = ", ".join(self.value(scope, 0) for _ in range(min(length, 3)))
        skipped = self.rng.choice([0, 0, 1, 4])
        size = self.rng.choice([8 - skipped, 4, 3, f"«{self.open_value(scope, 0)} & 3» + 1"])
        scope.places.append(Place(f"{target}[{{}}]", second, (count,)))
        self.work += 6 * scope.passes
        return [
            f"{first.name} {source}[{length}] = {{{values}}};",
            f"{second.name} {target}[{count}] = {{0}};",
            f"memcpy({target}, (char *){source} + {skipped}, {size});",
        ]

    def _wide_product(self, scope):
        factors = " * ".join(f"(unsigned __int128)(uint64_t){self.value(scope, 0)}" for _ in "ab")
        self.work += 20 * scope.passes
        return [self._result(scope, f"({factors}) >> {self.rng.choice([0, 40, 64, 100])}")]

    def _statement_expression(self, scope):
        kept = self.name("t")
        body = f"int {kept} = {self.value(scope, 0)}; if ({self.condition(scope)}) {kept} ^= 5;"
        return [self._result(scope, f"({{ {body} {kept}; }})")]
