"""Random searches, minima and maxima: loops that the compiler regroups, and ones that it must not.

The values come from a few bits, so that there are ties, and a loop may have no pass at all. An
index or a divisor in a loop may be wrong in some pass, which C may or may not reach.
"""

from tests.harness.inputs import IntegerType
from tests.random.expressions import BOOL, COMPARISONS, Place
from tests.random.statements import INT, Statements, indented, print_statement

LENGTH = 8
ORDERINGS = ["<", "<=", ">", ">="]
_PLACE_TYPES = [INT, INT, IntegerType(64, signed=True), IntegerType(8, signed=True)]
_COUNT_TYPES = [INT, INT, IntegerType(64, signed=False), IntegerType(8, signed=False)]


class Reductions(Statements):
    def __init__(self, rng, is_reckless):
        super().__init__(rng, is_reckless)
        self._compound[self.reduction] = 2

    def reduction(self, scope):
        if scope.passes * LENGTH > self.MAX_WORK:
            return None
        self.work += scope.passes * LENGTH
        loop = _Loop(self, scope)
        for _ in range(self.rng.choice([1, 1, 2, 3])):
            self.rng.choice(loop.parts)()
        lines = loop.lines()
        scope.places += loop.results
        if scope.may_print:
            lines += [print_statement(each.path) for each in loop.results]
        return lines


class _Loop:
    """One loop over two new arrays, put together from parts."""

    def __init__(self, generator, scope):
        self._make, self._rng, self._chance = generator, generator.rng, generator.chance
        self._scope, self._type = scope, generator.type()
        self._before, self._body, self._tests, self.results = [], [], [], []
        self._i = generator.name("i")
        self._keys, self._others = self._array(), self._array()
        self._wanted = self._variable(self._type, self._few_bits())
        self.parts = [self._extreme] * 4 + [self._extreme_by_place, self._match] * 2
        self.parts += [self._any_or_all, self._exit, self._exit, self._sum, self._fault]
        self.parts += [self._real_extreme, self._nearest, self._by_pointer, self._by_pointer]

    def _few_bits(self):
        value = self._make.value(self._scope, 0)
        return value if self._chance(0.25) else f"«{value} >> {self._rng.randint(0, 3)} & 3» - 1"

    def _array(self):
        name = self._make.name("l")
        values = ", ".join(self._few_bits() for _ in range(LENGTH))
        self._before.append(f"private {self._type.name} {name}[{LENGTH}] = {{{values}}};")
        return name

    def _variable(self, type_, initial):
        name = self._make.name("r")
        if self._chance(0.15):
            self._before.append(f"{type_.name} {name}[2] = {{0, {initial}}};")
            name += "[1]"
        else:
            self._before.append(f"{type_.name} {name} = {initial};")
        self.results.append(Place(name, type_))
        return name

    def _flag(self, initial):
        return self._variable(self._rng.choice([BOOL, INT, self._type]), initial)

    def _element(self):
        return f"{self._rng.choice([self._keys, self._others])}[{self._i}]"

    def _hit(self):
        if self._chance(0.1):
            return f"{self._i} % 3 == {self._rng.randrange(3)}"
        sides = [self._wanted, self._element(), "0"]
        if self._chance(0.15):
            sides = [each.path for each in self.results]
        return f"{self._element()} {self._rng.choice(COMPARISONS)} {self._rng.choice(sides)}"

    def _fields(self):
        """Assignments of what goes with a choice."""
        offers = self._rng.sample([self._i, self._element(), "1"], self._rng.randint(0, 2))
        starts = ["-1", "0", self._wanted]
        return [(self._variable(self._make.type(), self._rng.choice(starts)), x) for x in offers]

    def _copy(self):
        """An array that goes with a choice, as a name does."""
        to, k = self._make.name("r"), self._make.name("i")
        self._before.append(f"{self._type.name} {to}[2] = {{0, {self._wanted}}};")
        self.results += [Place(f"{to}[{each}]", self._type) for each in range(2)]
        cell = f"{self._others}[{self._i} / 2 + {k}]"
        return [f"for (int {k} = 0; {k} < 2; {k}++) {{", f"    {to}[{k}] = {cell};", "}"]

    def _choose(self, test, assignments, may_leave=True):
        statements = [f"{target} = {value};" for target, value in assignments]
        statements = (self._copy() if self._chance(0.1) else []) + statements
        style = self._rng.random()
        if style < 0.2:
            taken = self._make.name("t")
            self._body.append(f"bool {taken} = {test};")
            self._body += [f"{x} = {taken} ? {value} : {x};" for x, value in assignments]
        elif style < 0.3:
            self._body += [f"if (!({test})) {{", "    continue;", "}", *statements]
        else:
            statements += ["break;"] * (may_leave and self._chance(0.2))
            follows = self._body[-1:] == ["}"] and self._chance(0.3)
            opening = f"{self._body.pop()} else " if follows else ""
            self._body += [f"{opening}if ({test}) {{", *indented(statements), "}"]

    def _filtered(self, test):
        if self._chance(0.35):
            operator = self._rng.choice([" && ", " && ", " || "])
            return operator.join(self._rng.sample([f"({test})", self._hit()], 2))
        return test

    def _better(self, pairs):
        (offer, held), *rest = pairs
        test = f" {self._rng.choice(ORDERINGS)} ".join(self._rng.sample([offer, held], 2))
        return f"{test} || ({offer} == {held} && ({self._better(rest)}))" if rest else test

    def _extreme(self):
        arrays = [self._keys, self._others][: self._rng.choice([1, 1, 1, 2])]
        pairs = []
        for array in arrays:
            limit = f"{self._rng.choice([self._type.lowest + 1, self._type.highest // 2])}"
            start = self._rng.choice([f"{array}[0]", f"{array}[0]", limit, self._wanted])
            type_ = self._type if self._chance(0.8) else self._make.type()
            pairs.append((f"{array}[{self._i}]", self._variable(type_, start)))
        test, assignments = self._better(pairs), [(held, offer) for offer, held in pairs]
        if self._chance(0.2):
            have = self._flag(0)
            test, assignments = f"!{have} || {test}", [*assignments, (have, 1)]
        elif self._chance(0.15):
            test = f"{self._i} == 0 || {test}"
        ties = self._chance(0.3) and self._variable(self._rng.choice(_COUNT_TYPES), 0)
        self._choose(self._filtered(test), assignments + self._fields() + [(ties, 1)] * bool(ties))
        if ties:
            tie = " && ".join(f"{offer} == {held}" for offer, held in pairs)
            opening = f"{self._body.pop()} else " if self._body[-1] == "}" else ""
            self._body += [f"{opening}if ({tie}) {{", f"    {ties}++;", "}"]

    def _real_extreme(self):
        held, offer = self._make.name("r"), f"(int8_t){self._element()} * 0.25"
        self._before.append(f"double {held} = {self._rng.choice(['1e9', '-1e9', '0.25'])};")
        self.results.append(Place(f"((int)({held} * 2))", INT, writable=False))
        pairs = [(offer, held)]
        if self._chance(0.3):
            pairs.append((self._element(), self._variable(self._type, self._wanted)))
        test, assignments = self._better(pairs), [(held, offer) for offer, held in pairs]
        if self._chance(0.3):
            have = self._flag(self._rng.choice([0, self._wanted]))
            test, assignments = f"!{have} || {test}", [*assignments, (have, 1)]
        self._choose(self._filtered(test), assignments + self._fields())

    def _nearest(self):
        """A sentinel in the value itself, which an offer may or may not be able to equal."""
        held, gap = self._variable(INT, self._rng.choice([-1, 0])), self._make.name("t")
        self._body.append(f"int {gap} = (int8_t){self._element()} - (int8_t){self._wanted};")
        forms = [gap, f"({gap} * {gap})", f"({gap} < 0 ? -{gap} : {gap})"]
        offer = self._rng.choice([*forms, f"({gap} > 0 ? -{gap} : {gap})"])
        sentinel = self._rng.choice(["< 0", "== -1", "== 0"])
        test = f"{held} {sentinel} || {self._better([(offer, held)])}"
        if self._chance(0.5):
            test = f"{offer} {self._rng.choice(COMPARISONS)} 0 && ({test})"
        self._choose(test, [(held, offer), *self._fields()])

    def _by_pointer(self):
        best, start = self._make.name("p"), self._rng.choice(["0", "0", self._keys])
        self._before.append(f"const {self._type.name} *{best} = {start};")
        self.results.append(
            Place(f"({best} ? (int)({best} - {self._keys}) : -1)", INT, writable=False)
        )
        test = self._better([(f"{self._keys}[{self._i}]", f"*{best}")])
        if start == "0":
            test = self._rng.choice([f"!{best} || {test}", f"{best} == 0 || {test}", self._hit()])
        self._choose(self._filtered(test), [(best, f"&{self._keys}[{self._i}]"), *self._fields()])

    def _extreme_by_place(self):
        start = self._rng.choice([0, 0, -1, LENGTH - 1, LENGTH if self._chance(0.3) else 2])
        best = self._variable(self._rng.choice(_PLACE_TYPES), start)
        self._before[-1] = "private " + self._before[-1]
        arrays = [self._keys, self._others][: self._rng.choice([1, 1, 2])]
        test = self._better([(f"{each}[{self._i}]", f"«{each}[{best}]»") for each in arrays])
        if start == -1:
            test = f"{best} {self._rng.choice(['< 0', '== -1'])} || {test}"
        offer = f"{self._i} + 1" if self._chance(0.1) else self._i
        self._choose(self._filtered(test), [(best, offer), *self._fields()])

    def _match(self):
        """The last, or the first by a flag or a sentinel."""
        test, assignments = self._filtered(self._hit()), self._fields()
        style = self._rng.choice(["last", "flag", "sentinel"])
        if style == "last":
            assignments.append((self._variable(self._type, "0"), self._element()))
            return self._choose(test, assignments)
        if style == "flag":
            start = self._rng.choice([0, 1])
            marker, value = self._flag(start), 1 - start
            waits = marker if start else f"!{marker}"
        else:
            marker = self._variable(self._rng.choice(_PLACE_TYPES), -1)
            value = self._rng.choice([self._i, self._element()])
            waits = f"{marker} {self._rng.choice(['< 0', '== -1'])}"
        if self._chance(0.4):
            self._tests.append(waits)
        else:
            test = " && ".join(self._rng.sample([waits, f"({test})"], 2))
        return self._choose(test, [(marker, value), *assignments])

    def _any_or_all(self):
        flag, hit = self._flag(self._rng.choice([0, 1, self._wanted])), f"({self._hit()})"
        forms = [f"{flag} {each} {hit}" for each in ("||", "&&", "|", "&")]
        forms += [f"{hit} && {flag}", f"{flag} | ({self._element()} ^ {self._wanted})"]
        self._body.append(f"{flag} = {self._rng.choice(forms)};")
        if self._chance(0.3):
            self.results[-1] = Place(f"(!{flag})", BOOL, writable=False)

    def _exit(self):
        if self._chance(0.3):
            self._tests.append(f"{self._wanted} != {self._rng.choice(self.results).path} + 1u")
            return
        exits = ["break;", "break;", "continue;"]
        exits += [self._make.return_statement(self._scope)] if self._scope.result else []
        statements = [f"{target} = {value};" for target, value in self._fields()]
        self._body += [f"if ({self._hit()}) {{", *indented([*statements, self._rng.choice(exits)])]
        self._body.append("}")

    def _sum(self):
        term = self._rng.choice([self._element(), self._rng.choice(self.results).path])
        total = self._variable(IntegerType(64, signed=True), 0)
        self._body.append(f"{total} = {total} + (int8_t){term};")

    def _fault(self):
        risk = self._rng.choice(
            [f"«100 / «{self._element()} + 1u»»", f"«{self._keys}[{self._i} + 1]»"]
        )
        test = f"{self._element()} > {self._wanted} && {risk} > 0"
        self._choose(test, [(self._flag(0), 1), *self._fields()], may_leave=False)

    def lines(self):
        i, count = self._i, self._rng.choice([0, 1, 2, 3, 5, LENGTH, LENGTH, LENGTH])
        if self._chance(0.5):
            count = f"(int)«{self._make.open_value(self._scope, 0)} & {LENGTH - 1}»"
        type_ = self._rng.choice(["int", "int", "long"])

        def header(start, test, step):
            tests = " && ".join([test, *self._tests])
            return f"for ({type_} {start}; {tests}; {step}) {{"

        if self._chance(0.25):
            row, width = self._make.name("i"), self._rng.choice([2, 4])
            inner = header(f"{i} = {row}", f"{i} < {row} + {width}", f"{i}++")
            outer = header(f"{row} = 0", f"{row} < {count}", f"{row} += {width}")
            return [*self._before, outer, *indented([inner, *indented(self._body), "}"]), "}"]
        first = header(f"{i} = {self._rng.choice([0, 0, 1])}", f"{i} < {count}", f"{i}++")
        if self._chance(0.25):
            first = header(f"{i} = {count} - 1", f"{i} >= 0", f"{i}--")
        return [*self._before, first, *indented(self._body), "}"]
