"""Random statements that leak nothing, always end, and do not depend on evaluation order.

A statement is a list of lines. A line ends in `{` or starts with `}` wherever a block does, which
is what the reducer relies on.
"""

from dataclasses import replace
from itertools import count

from tests.harness.inputs import IntegerType
from tests.random.expressions import Expressions, Place

INT = IntegerType(32, signed=True)
MAX_NESTING = 4


def indented(lines):
    return [f"    {line}" for line in lines]


def print_statement(value):
    return f'printf("%lld\\n", (long long){value});'


class Statements(Expressions):
    def __init__(self, rng, is_reckless):
        super().__init__(rng, is_reckless)
        self._numbers = count()
        self.fields = [
            Place(f"m{i}[{{}}]", self.type(), (rng.randint(2, 3),))
            if self.chance(0.25)
            else Place(f"m{i}", self.type())
            for i in range(rng.randint(1, 3))
        ]
        self._simple = {
            self._assignment: 10,
            self.declaration: 3,
            self._open_declaration: 1,
            self._pointer: 0.7,
            self._cast_pointer: 0.7,
            self._swap: 1,
            self._guarded_effect: 1,
            self._guarded_access: 1,
            self._call_statement: 4,
            self._record_copy: 0.7,
            self._exit: 3,
            self._print: 1,
        }
        self._compound = {
            self._private_if: 6,
            self._open_if: 1.5,
            self._switch: 1,
            self._counted_loop: 3,
            self._run_time_loop: 1.5,
            self._long_loop: 0.5,
            self._while_loop: 1,
            self._bounded_loop: 1,
            self._goto_ahead: 1.5,
            self._goto_loop: 0.7,
            self._guarded_garbage: 4 if is_reckless else 1,
        }

    def name(self, prefix):
        return f"{prefix}{next(self._numbers)}"

    def block(self, scope, length):
        lines = []
        while length > 0:
            may_nest = scope.nesting < MAX_NESTING and self.work < self.MAX_WORK
            kinds = self._simple | (self._compound if may_nest else {})
            statement = self.rng.choices(list(kinds), list(kinds.values()))[0](scope)
            if statement:
                self.work += scope.passes
                lines += statement
                length -= 1
        return lines

    def _body(self, scope):
        return indented(self.block(scope, self.rng.randint(1, 2)))

    def declare(self, scope, name, value, is_global=False):
        """Adds a scalar, array, struct or array of structs to `scope`; gives its declaration."""
        shape = self.rng.choice([(), (), (), (2,), (3,), (4,), (4,), (2, 3)])
        path, extent = name + "[{}]" * len(shape), "".join(f"[{length}]" for length in shape)
        if len(shape) < 2 and self.chance(0.25):
            scope.records += [path.format(*(length - 1 for length in shape))]
            scope.places += self.fields_of(path, shape, is_global)
            return f"struct Record {name}{extent} = {{{value()}}};"
        type_ = self.type()
        scope.places.append(Place(path, type_, shape, is_global=is_global))
        qualifier = "private " if self.chance(0.15) else ""
        values = [value() for _ in range(self.rng.randint(1, shape[-1]) if shape else 1)]
        initialiser = "{" * len(shape) + ", ".join(values) + "}" * len(shape)
        return f"{qualifier}{type_.name} {name}{extent} = {initialiser};"

    def fields_of(self, path, shape=(), is_global=False):
        return [
            Place(f"{path}.{each.path}", each.type, shape + each.shape, is_global=is_global)
            for each in self.fields
        ]

    def declaration(self, scope):
        before = scope.inner()
        return [self.declare(scope, self.name("v"), lambda: self.value(before, 1))]

    def _open_declaration(self, scope):
        value, place = self.open_value(scope), self._open_place("k", self.type())
        scope.places.append(place)
        return [f"open {place.type.name} {place.path} = {value};"]

    def _open_place(self, prefix, type_=INT):
        return Place(self.name(prefix), type_, is_open=True, writable=False)

    def _writable(self, scope):
        places = [place for place in scope.places if place.writable]
        return self.rng.choice(places[-5:] if self.chance(0.4) else places)

    def _target(self, scope):
        return self.element(scope, self._writable(scope))

    def _effect(self, scope, target):
        operator = self.rng.choice(["=", "=", "=", "+=", "+=", "-=", "*=", "^=", "|=", "&=", ""])
        if operator:
            effect = f"{target} {operator} {self.value(scope, self.rng.choice([0, 1, 1, 2, 3]))}"
            return effect if operator == "=" else f"‹{effect}›"
        return self.rng.choice(
            [
                f"{target}++",
                f"--{target}",
                f"{target} >>= {self.shift_count(scope)}",
                f"{target} {self.rng.choice('/%')}= {self.rng.randint(2, 11)}",
            ]
        )

    def _assignment(self, scope):
        return [f"{self._effect(scope, self._target(scope))};"]

    def _pointer(self, scope):
        place, name = self._writable(scope), self.name("p")
        element = place.path.format(*(self.rng.randrange(length) for length in place.shape))
        scope.places.append(Place(f"(*{name})", place.type))
        return [f"{place.type.name} *{name} = &{element};"]

    def _cast_pointer(self, scope):
        """A view through `void *`, in either sign, and in rows of two if the array has room."""
        place, erased, name = self._writable(scope), self.name("e"), self.name("p")
        indices = [self.rng.randrange(length) for length in place.shape]
        type_ = place.type
        if type_.bits > 1 and self.chance(0.3):
            type_ = replace(type_, signed=not type_.signed)
        erasure = f"void *{erased} = &{place.path.format(*indices)};"
        if place.path.endswith("[{}]") and indices[-1] + 2 <= place.shape[-1]:
            scope.places.append(Place(f"(*{name})[{{}}]", type_, (2,)))
            return [erasure, f"{type_.name} (*{name})[2] = {erased};"]
        scope.places.append(Place(f"(*{name})", type_))
        return [erasure, f"{type_.name} *{name} = {erased};"]

    def _swap(self, scope):
        place = self._writable(scope)
        a, b = self.element(scope, place), self._target(scope)
        swap = [f"{place.type.name} t = {a};", f"{a} = {b};", f"{b} = t;"]
        return [f"if ({a} > {b}) {{", *indented(swap), "}"]

    def _guarded_effect(self, scope):
        first, second = (self._effect(scope, self._target(scope)) for _ in range(2))
        rest = self.rng.choice([f"&& ({first})", f"|| ({first})", f"? ({first}) : ({second})"])
        return [f"(void)({self.condition(scope)} {rest});"]

    def _guarded_access(self, scope):
        """An index that is out of range whenever the arm is switched off."""
        arrays = [place for place in scope.places if place.writable and len(place.shape) == 1]
        if not arrays:
            return None
        array, index = self.rng.choice(arrays), self.value(scope, 0)
        test = f"if ({index} >= 0 && {index} < {array.shape[0]}) {{"
        return [test, f"    {self._effect(scope, array.path.format(index))};", "}"]

    def _guarded_garbage(self, scope):
        """A value that C leaves undefined whenever the arm is switched off; or, if reckless, on."""
        seed, name, i = self.name("s"), self.name("g"), self.name("i")
        passes = self.rng.choice([40, 70, 300])
        if scope.passes * passes > self.MAX_WORK:
            return None
        self.work += scope.passes * passes // 10
        start, step = self.rng.choice(
            [
                (seed, f"{name} += {name};"),
                (f"{seed} * 1000000007", f"{name} += {seed};"),
                (f"{seed} * {seed} * 65599", None),
                (f"INT32_MAX % ({seed} - 1) / ({seed} | {seed} == 0)", None),
                (f"3 << {seed}", None),
            ]
        )
        loop = [f"for (int {i} = 0; {i} < {passes}; {i}++) {{", f"    {step}", "}"] if step else []
        first = f"int {seed} = {self.value(scope, 0)};"
        inner = scope.inner(may_print=False)
        inner.places += [Place(name, INT)] * 3
        test = self.condition(scope) if self.is_reckless else f"{seed} == 0"
        body = [f"int {name} = {start};", *loop, *self.block(inner, 2)]
        return [first, f"if ({test}) {{", *indented(body), "}"]

    def _call_statement(self, scope):
        allowed = [each for each in scope.functions if each.is_pure or not scope.is_pure]
        function = self.rng.choice(allowed) if allowed else None
        call = function and self.call(scope, function)
        if not call:
            return None
        name = self.name("v")
        if function.returns_record:
            scope.records.append(name)
            scope.places += self.fields_of(name)
            return [f"struct Record {name} = {call};"]
        type_ = self.type()
        scope.places.append(Place(name, type_))
        return [f"{type_.name} {name} = {call};"]

    def _record_copy(self, scope):
        if len(scope.records) < 2:
            return None
        return ["{} = {};".format(*self.rng.sample(scope.records, 2))]

    def return_statement(self, scope):
        value = self.rng.choice(scope.records) if scope.result == "record" else self.value(scope)
        return f"return {value};"

    def _exit(self, scope):
        exits = ["break;"] * scope.may_break + ["continue;"] * scope.may_continue
        exits += [f"goto {label};" for label in scope.labels]
        exits += [self.return_statement(scope)] if scope.result else []
        if not exits:
            return None
        condition = self.open_value(scope) if self.chance(0.15) else self.condition(scope)
        effect = self._assignment(scope) if self.chance(0.4) else []
        return [f"if ({condition}) {{", *indented([*effect, self.rng.choice(exits)]), "}"]

    def _print(self, scope):
        return [print_statement(self.value(scope))] if scope.may_print else None

    def _if(self, scope, condition, **changes):
        lines = [f"if ({condition}) {{", *self._body(scope.inner(**changes))]
        if self.chance(0.4):
            lines += ["} else {", *self._body(scope.inner(**changes))]
        return [*lines, "}"]

    def _private_if(self, scope):
        return self._if(scope, self.condition(scope), may_print=False)

    def _open_if(self, scope):
        return self._if(scope, self.open_value(scope, 2))

    def _switch(self, scope):
        labels = [f"case {value}" for value in self.rng.sample(range(-1, 5), 2)] + ["default"]
        lines = [f"switch ({self.value(scope, 1)} {self.rng.choice(['& 3', '% 5', ''])}) {{"]
        for label in self.rng.sample(labels, self.rng.randint(2, 3)):
            body = self._body(scope.inner(may_print=False, may_break=True))
            lines += [f"{label}: {{", *body, *["    break;"] * self.chance(0.7), "}"]
        return [*lines, "}"]

    def _loop_scope(self, scope, passes, counter=None):
        """A loop either prints or may be left on a private condition, never both."""
        prints = scope.may_print and self.chance(0.3)
        inner = scope.inner(
            passes=scope.passes * passes,
            may_print=prints,
            may_break=not prints,
            may_continue=not prints,
        )
        inner.places += [counter] if counter else []
        return inner

    def _for(self, scope, limit, passes):
        if scope.passes * passes > self.MAX_WORK:
            return None
        counter = self._open_place("i", self.rng.choice([INT, INT, IntegerType(64, signed=False)]))
        i, inner = counter.path, self._loop_scope(scope, passes, counter)
        header = self.rng.choice(
            [f"{i} = 0; {i} < {limit}; {i}++"] * 3 + [f"{i} = {limit}; {i} > 0; --{i}"]
        )
        return [f"for ({counter.type.name} {header}) {{", *self._body(inner), "}"]

    def _counted_loop(self, scope):
        passes = self.rng.randint(1, 5)
        return self._for(scope, passes, passes)

    def _run_time_loop(self, scope):
        return self._for(scope, f"«{self.open_value(scope, 0)} & 3»", 3)

    def _long_loop(self, scope):
        passes = self.rng.choice([20, 70, 300])
        return self._for(replace(scope, nesting=MAX_NESTING), passes, passes)

    def _while_loop(self, scope):
        counter, passes = self._open_place("i"), self.rng.randint(1, 4)
        i, inner = counter.path, self._loop_scope(replace(scope, may_print=False), passes, counter)
        test = " && ".join(self.rng.sample([f"{i} < {passes}", self.condition(inner)], 2))
        body = [f"    {i}++;", *self._body(inner)]
        loop = [f"while ({test}) {{", *body, "}"]
        if self.chance(0.3):
            loop = ["do {", *body, f"}} while ({test});"]
        return [f"int {i} = 0;", *loop]

    def _goto_ahead(self, scope):
        label = self.name("ahead")
        inner = scope.inner(may_print=False, labels=(*scope.labels, label))
        jump = [f"if ({self.condition(scope)}) {{", f"    goto {label};", "}"]
        return [*jump, "{", *indented(self.block(inner, 3)), "}", f"{label}:;"]

    def _goto_loop(self, scope):
        counter, label, passes = self._open_place("i"), self.name("again"), self.rng.randint(1, 4)
        i, inner = counter.path, scope.inner(passes=scope.passes * passes, may_print=False)
        inner.places.append(counter)
        test = f"if ({i} < {passes} && {self.condition(inner)}) {{"
        body = [f"    {i}++;", *self._body(inner)]
        return [f"int {i} = 0;", f"{label}:;", "{", *body, "}", test, f"    goto {label};", "}"]

    def _bounded_loop(self, scope):
        bits, rest = self.rng.randint(1, 4), self.name("r")
        start = f"uint8_t {rest} = {self.value(scope, 1)} & {(1 << bits) - 1};"
        scope.places.append(Place(rest, IntegerType(8, signed=False), writable=False))
        inner = self._loop_scope(replace(scope, may_print=False), bits)
        body = [f"    {rest} {self.rng.choice(['>>= 1', '/= 2', f'&= {rest} - 1'])};"]
        body += self._body(inner)
        if self.chance(0.3):
            return [start, f"do bound({bits}) {{", *body, f"}} while ({rest} != 0);"]
        return [start, f"while ({rest} != 0) bound({bits}) {{", *body, "}"]
