"""Random statements on private pointer offsets, memory of run-time size, and the C library."""

from dataclasses import replace

from tests.random.expressions import Place
from tests.random.statements import INT, Statements, indented


def _order_name(type_):
    return f"Order{type_.bits}{int(type_.signed)}"


class MemoryStatements(Statements):
    def __init__(self, rng, is_reckless):
        super().__init__(rng, is_reckless)
        weight = rng.choice([0.1, 0.5, 1.5])
        simple = [self._offset_pointer, self._row_pointer, self._chosen_pointer, self._string]
        simple += [self._variable_array, self._sort, self._move, self._chosen_literal]
        compound = [
            self._maybe_null,
            self._heap_block,
            self._counter_in_memory,
            self._dead_overflow,
        ]
        self._simple |= dict.fromkeys(simple, weight)
        self._compound |= dict.fromkeys(compound, weight)

    def comparisons(self):
        """For `qsort`, on each type of the program."""
        return [
            f"static int {_order_name(each)}(const void *a, const void *b) "
            f"{{ const {each.name} *x = a, *y = b; return (*x > *y) - (*x < *y); }}"
            for each in self._types
        ]

    def _row(self, scope):
        """A writable place whose last subscript is its own, and the text of one of its rows."""
        arrays = [each for each in scope.places if each.writable and each.path.endswith("[{}]")]
        if not arrays:
            return None, None
        place = self.rng.choice(arrays)
        return place, self.element(
            scope, replace(place, path=place.path[:-4], shape=place.shape[:-1])
        )

    def _offset_pointer(self, scope):
        place, name = self._writable(scope), self.name("p")
        line = f"{place.type.name} *{name} = &{self.element(scope, place)};"
        scope.places.append(Place(f"(*{name})", place.type))
        return [line]

    def _row_pointer(self, scope):
        (place, row), name = self._row(scope), self.name("p")
        if not place:
            return None
        scope.places.append(Place(f"{name}[{{}}]", place.type, place.shape[-1:]))
        return [f"{place.type.name} *{name} = {row};"]

    def _chosen_pointer(self, scope):
        place, name = self._writable(scope), self.name("p")
        if scope.result and not place.is_global:  # each call of a recursion has its own locals
            return None
        first, second = (self.element(scope, place) for _ in range(2))
        choice = f"if ({self.condition(scope)}) {name} = &{second};"
        scope.places.append(Place(f"(*{name})", place.type))
        return [f"{place.type.name} *{name} = &{first};", choice]

    def _maybe_null(self, scope):
        place, name, kept = self._writable(scope), self.name("p"), self.name("p")
        lines = [
            f"{place.type.name} *{kept} = &{self.element(scope, place)};",
            f"{place.type.name} *{name} = {self.condition(scope)} ? {kept} : NULL;",
        ]
        effect = self._effect(scope, f"(*{name})")
        return [*lines, f"if ({name}) {{", f"    {effect};", "}"]

    def _result(self, scope, value):
        name = self.name("v")
        scope.places.append(Place(name, INT))
        return f"int {name} = {value};"

    def _chosen_literal(self, scope):
        choice = f'({self.condition(scope)} ? "no" : "maybe")'
        value = self.rng.choice([f"{choice}[{self.index(scope, 3)}]", f"strlen({choice})"])
        return [self._result(scope, value)]

    def _string(self, scope):
        text, room = self.name("s"), self.name("s")
        letters = ", ".join(f'"\\0aB,"[{self.value(scope, 0)} & 3]' for _ in range(3))
        count = f"{self.value(scope, 0)} & 3"
        value = self.rng.choice(
            [
                f'strcmp({text}, "aB") < 0',
                f'strncmp("a,a", {text}, {count}) > 0',
                f"strlen(strncat(strcpy({room}, {text}), {text}, {count}))",
                f"strncpy({room}, {text}, {count})[1]",
                f"strchr({text}, ',') ? strrchr({text}, ',') - {text} : -1",
                f'strstr({text}, "B") != NULL',
                f"toupper({text}[0]) + !isalpha({text}[1])",
            ]
        )
        return [f"char {text}[4] = {{{letters}}}, {room}[7] = {{0}};", self._result(scope, value)]

    def _length(self, scope):
        return f"«{self.open_value(scope, 0)} & 3» + 2"

    def _variable_array(self, scope):
        name, type_, shape = self.name("v"), self.type(), self.rng.choice([(2,), (2, 2)])
        extent = "".join(f"[{self._length(scope)}]" for _ in shape)
        scope.places.append(Place(name + "[{}]" * len(shape), type_, shape))
        return [f"{type_.name} {name}{extent}; memset({name}, 0, sizeof {name});"]

    def _heap_block(self, scope):
        name, type_, inner = self.name("h"), self.type(), scope.inner()
        inner.places += [Place(f"{name}[{{}}]", type_, (2,))] * 2
        take = f"{type_.name} *{name} = calloc({self._length(scope)}, sizeof *{name});"
        return ["{", *indented([take, *self.block(inner, 3), f"free({name});"]), "}"]

    def _sort(self, scope):
        place, row = self._row(scope)
        if not place or place.type not in self._types:
            return None
        self.work += 5 * scope.passes
        order = _order_name(place.type)
        return [f"qsort({row}, {place.shape[-1]}, sizeof({place.type.name}), {order});"]

    def _move(self, scope):
        place, row = self._row(scope)
        if not place:
            return None
        to, start = (f"{row} + ({self.index(scope, 2)})" for _ in range(2))
        return [f"memmove({to}, {start}, {place.shape[-1] - 1} * sizeof({place.type.name}));"]

    def _counter_in_memory(self, scope):
        counter, alias = self._open_place("i"), self.name("p")
        i, inner = counter.path, self._loop_scope(replace(scope, may_print=False), 3, counter)
        header = f"for ({i} = 0; {i} < 3 && {self.condition(scope)}; {i}++) {{"
        loop = [f"int {i}, *{alias} = &{i};", header, *self._body(inner), "}"]
        return [*loop, self._result(scope, f"*{alias}")]

    def _dead_overflow(self, scope):
        """The inner loop would not end on the values of passes that are switched off."""
        if scope.passes > 1:
            return None
        self.work += 100
        i, p, q, limit = (self.name(each) for each in "ipqn")
        lines = [f"int {limit} = {self.value(scope, 0)} & 63;", self._result(scope, "0")]
        step = self.rng.choice([f"{p} *= 16", f"{p} *= 200"])
        outer = f"for (int {i} = 0, {p} = 8; {i} < 9 && {p} < {limit}; {i}++, {step}) {{"
        inner = f"for (int {q} = {p}; {q} != 0; {q} >>= 8) {scope.places[-1].path}++;"
        return [*lines, outer, f"    {inner}", "}"]
