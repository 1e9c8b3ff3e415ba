"""Random statements on pointers that dangle or are privately null, and walks through open tables.

The sanitizer does not see a dangling or null pointer. So `⟦test⟧` stands before each use that may
be wrong: `secc` never sees it, and for the C compiler it is a fault if the test holds. `ENDED`
in a test says that a local's block has ended, which `secc` need not notice where there is a `goto`.
"""

from dataclasses import replace

from tests.random.expressions import Place
from tests.random.memory import MemoryStatements
from tests.random.statements import INT, indented


class PointerStatements(MemoryStatements):
    def __init__(self, rng, is_reckless):
        super().__init__(rng, is_reckless)
        self.helpers = []  # definitions that must precede `trial`
        weight = rng.choice([0.2, 0.7, 2])
        kinds = [self._dead_block, self._dead_frame, self._dead_heap, self._earlier_life]
        kinds += [self._null_block, self._null_cast, self._variable_rows]
        self._compound |= dict.fromkeys(kinds, weight)
        self._compound[self._walk] = 3 * weight

    def _seldom(self, scope):
        """A condition that seldom or never holds, though the compiler cannot tell."""
        byte = f"«(uint8_t){self.value(scope, 0)}»"
        return f"{byte} % 8 == 5" if self.chance(0.5) else f"{byte} < 3 && {byte} > 5"

    def _late_use(self, scope, pointer, type_, is_wrong="1"):
        """An arm that uses a dangling pointer to two elements."""
        inner = scope.inner(may_print=False)
        inner.places += [Place(f"{pointer}[{{}}]", type_, (2,))] * 3
        use = self._effect(inner, f"{pointer}[{self.index(scope, 2)}]")
        body = [f"⟦{is_wrong}⟧{use};", *self.block(inner, 1)]
        return [f"if ({self._seldom(scope)}) {{", *indented(body), "}"]

    def _pair(self, scope):
        return f"{{{self.value(scope, 0)}, {self.value(scope, 0)}}}"

    def _dead_block(self, scope):
        name, local, type_ = self.name("p"), self.name("v"), self.type()
        inner = scope.inner()
        inner.places += [Place(f"{name}[{{}}]", type_, (2,))] * 2
        define = f"{type_.name} {local}[2] = {self._pair(scope)};"
        if self.chance(0.3):
            define = f"{type_.name} {local}[{self._length(scope)}]; {local}[0] = {local}[1] = 1;"
        block = indented([f"{define} {name} = {local};", *self.block(inner, 2)])
        use = self._late_use(scope, name, type_, "ENDED")
        return [f"{type_.name} *{name};", "{", *block, "}", *use]

    def _dead_frame(self, scope):
        """The cells of a frame that has ended are taken by another, with open ones among them."""
        if scope.result:
            return None
        self.work += 20 * scope.passes
        kept, leave, cover = self.name("Global"), self.name("Function"), self.name("Function")
        type_, total = self.type(), self.name("v")
        # Private data may not choose among the locals of a recursion.
        depth = self.rng.randint(0, 2) if scope.may_print else 0
        again = f"if (depth > 0) {leave}(a, depth - 1); " if depth else ""
        self.helpers += [
            f"static {type_.name} *{kept};",
            f"static void {leave}({type_.name} a, int depth) "
            f"{{ {type_.name} own[2] = {{a, 1}}; {again}{kept} = own; }}",
            f"static int {cover}(bool late, int depth) {{ int own[12], sum = 0; "
            "for (int i = 0; i < 12; i++) own[i] = i + depth; "
            f"if (late) {{ ⟦1⟧{kept}[depth & 1] ^= 1; }} "
            f"if (depth > 0) sum = {cover}(late, depth - 1); "
            "for (int i = 0; i < 12; i++) sum += own[(i + depth) % 12] > 3; return sum; }",
        ]
        lines = [f"{leave}({self.value(scope, 0)}, {depth});"]
        lines += [f"int {total} = {cover}({self._seldom(scope)}, {self.rng.randint(0, 2)});"]
        scope.places.append(Place(total, INT))
        return lines + self._late_use(scope, kept, type_)

    def _dead_heap(self, scope):
        """Each pass gets the cells that the last one freed."""
        if scope.result:
            return None
        old, block, i, type_ = self.name("p"), self.name("h"), self.name("i"), self.type()
        inner = scope.inner(passes=2 * scope.passes, may_break=False, may_continue=False)
        inner.labels = ()
        inner.places += [Place(f"{block}[{{}}]", type_, (2,))] * 2
        body = [f"{type_.name} *{block} = calloc(2, sizeof *{block});"]
        body += [f"{self._effect(inner, f'{block}[1]')};"]
        body += [f"if ({i} > 0) {{", *indented(self._late_use(inner, old, type_)), "}"]
        body += [
            f"{self._target(scope)} = {block}[{self.index(scope, 2)}];",
            f"free({old} = {block});",
        ]
        loop = f"for (int {i} = 0; {i} < 2; {i}++) {{"
        return [f"{type_.name} *{old} = NULL;", loop, *indented(body), "}"]

    def _earlier_life(self, scope):
        """Private data chooses between the local of this pass and that of an earlier one."""
        if scope.result:
            return None
        name, local, i, now = (self.name(each) for each in "pvik")
        type_, inner = self.type(), scope.inner(passes=3 * scope.passes)
        inner.places.append(replace(self._open_place("i"), path=i))
        self.work += 10 * inner.passes
        body = [
            f"{type_.name} {local}[2] = {self._pair(inner)};",
            f"bool {now} = {self.condition(inner)};",
            f"if ({now}) {name} = {local};",
            f"if ({now} || ({self._seldom(inner)})) "
            f"{{ ⟦!{now} && ENDED⟧{self._effect(inner, f'{name}[{self.index(inner, 2)}]')}; }}",
            f"{self._target(scope)} = {local}[0] ^ {local}[1];",
        ]
        loop = f"for (int {i} = 0; {i} < 3; {i}++) {{"
        return [f"{type_.name} *{name} = NULL;", loop, *indented(body), "}"]

    def _null_block(self, scope):
        block, old, new, kept = (self.name(each) for each in "hppk")
        type_, lines = self.type(), [f"bool {kept} = {self.condition(scope)};"]
        lines += [
            f"{type_.name} *{block} = calloc(2, sizeof *{block});",
            f"{block}[1] = {self.value(scope, 0)};",
            f"{type_.name} *{old} = {kept} ? {block} : NULL;",
            f"{type_.name} *{new} = realloc({old}, 3 * sizeof *{new});",
            f"{new}[2] = {self.value(scope, 0)};",
            f"{self._target(scope)} = {kept} ? {new}[1] : {block}[1] ^ {new}[2];",
            f"free({kept} ? NULL : {block});",
            f"free({new});",
        ]
        return ["{", *indented(lines), "}"]

    def _null_cast(self, scope):
        local, first, erased, rows, kept = (self.name(each) for each in "vpepk")
        type_, width = self.type(), self.rng.choice([2, f"«{self.open_value(scope, 0)} & 0» + 2"])
        use = self._effect(scope, f"{rows}[{self.index(scope, 2)}][{self.index(scope, 2)}]")
        lines = [
            f"bool {kept} = {self.condition(scope)};",
            f"{type_.name} {local}[4] = {self._pair(scope)}, *{first} = {local};",
            f"void *{erased} = {kept} ? {first} : NULL;",
            f"{type_.name} (*{rows})[{width}] = {erased};",
            f"if ({rows} || ({self._seldom(scope)})) {{ ⟦!{kept}⟧{use}; }}",
            f"memset({kept} ? {first} : NULL, 0, 0);",
            f"{self._target(scope)} = {local}[{self.index(scope, 4)}];",
        ]
        return ["{", *indented(lines), "}"]

    def _variable_rows(self, scope):
        width, matrix, row, type_ = self.name("n"), self.name("v"), self.name("p"), self.type()
        start = f"{matrix} + ({self.index(scope, 3)})"
        lines = [
            f"int {width} = {self._length(scope)};",
            f"{type_.name} {matrix}[3][{width}]; memset({matrix}, 0, sizeof {matrix});",
            f"{type_.name} (*{row})[{width}] = {'(void *)' * self.chance(0.3)}({start});",
        ]
        scope.places += [Place(f"{matrix}[{{}}][{{}}]", type_, (3, 2))]
        scope.places += [Place(f"(*{row})[{{}}]", type_, (2,))]
        return lines

    def _table(self, scope, size, columns=1, lowest=0):
        """Gives the name and the definition of an open table of places, from `lowest` on."""

        def entry():
            if size <= 4 and self.chance(0.5):
                return f"(uint8_t){self.open_value(scope, 0)} % {size}"
            return str(self.rng.randrange(lowest, size))

        name, type_ = self.name("t"), self.rng.choice(["int", "int8_t", "long"])
        extent = f"[{size}]" + f"[{columns}]" * (columns > 1)
        entries = ", ".join(entry() for _ in range(size * columns))
        return name, f"{type_} {name}{extent} = {{{entries}}};"

    def _walk(self, scope):
        """Each place in the tables comes from an entry at the one before."""
        size, passes = self.rng.choice([2, 3, 4, 7, 30]), self.rng.randint(1, 4)
        if scope.passes * passes * size > self.MAX_WORK:
            return None
        self.work += scope.passes * passes * size // 2
        counter, at, total = self._open_place("i"), self.name("v"), self.name("v")
        i, inner = counter.path, scope.inner()
        inner.places.append(counter)
        ends = self.chance(0.3)
        (left, first), (right, second) = (self._table(scope, size, 1, -ends) for _ in range(2))
        both, third = self._table(scope, size, 2, -ends)
        start = self.index(scope, size) if self.chance(0.4) else 0
        test = self.condition(inner)
        step = self.rng.choice(
            [
                f"{at} = {test} ? {left}[{at}] : {right}[{at}];",
                f"if ({test}) {at} = {left}[{at}];",
                f"{at} = {both}[{at}][!{test}];",
                f"{at} = {left}[{at}] < {self.value(inner, 0)} ? {right}[{at}] : {at};",
                f"if ({test}) {at} = {i} % {size}; else {at} = {right}[{at}];",
            ]
        )
        body = [step]
        if self.chance(0.6):
            body.insert(0, f"{total} += {self.rng.choice([left, right])}[{at}];")
        goes_on = f" && {at} != -1" if ends else self.rng.choice(["", f" && {left}[{at}] != 1"])
        scope.places += [Place(at, INT), Place(total, INT)]
        loop = f"for (int {i} = 0; {i} < {passes}{goes_on}; {i}++) {{"
        return [
            first,
            second,
            third,
            f"int {at} = {start}, {total} = 0;",
            loop,
            *indented(body),
            "}",
        ]
