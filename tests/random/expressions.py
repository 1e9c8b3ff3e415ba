"""Random expressions without side effects.

Every compound expression stands between `«` and `»`. They are parentheses for `secc`; for the C
compiler they also stop constant folding, which would hide undefined behaviour from its sanitizer.
For the same reason a compound assignment stands between `‹` and `›`: gcc would narrow it.
"""

from dataclasses import dataclass, field, replace

from tests.harness.inputs import IntegerType

BOOL = IntegerType(1, signed=False)
INTEGERS = [IntegerType(bits, signed) for bits in (8, 16, 32, 64) for signed in (True, False)]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]

_SUFFIXES = {(32, False): "u", (64, True): "l", (64, False): "ul"}


@dataclass(frozen=True)
class Place:
    """Something that holds integers. `path` has a `{}` for each index, as in `s[{}].f[{}]`."""

    path: str
    type: IntegerType
    shape: tuple[int, ...] = ()
    is_open: bool = False  # it never holds a private value
    writable: bool = True
    is_global: bool = False


@dataclass(frozen=True)
class Function:
    name: str
    parameters: list  # IntegerType, Buffer, Record or Depth
    returns_record: bool
    is_pure: bool
    work: int


@dataclass(frozen=True)
class Buffer:
    """A parameter that points to `length` elements."""

    type: IntegerType
    length: int


class Record:
    """A parameter of the program's struct type."""


class Depth:
    """The open parameter that ends a recursion."""


@dataclass
class Scope:
    """What code at some point may use and do."""

    places: list[Place] = field(default_factory=list)
    records: list[str] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    nesting: int = 0
    passes: int = 1  # how often this point runs for one call of its function
    may_print: bool = False
    may_break: bool = False
    may_continue: bool = False
    labels: tuple[str, ...] = ()  # those ahead that a `goto` may lead to
    is_pure: bool = False
    result: str | None = None  # "integer" or "record" where `return` is allowed

    def names_only_open(self, text):
        """Such an index or divisor would end the run at once if it were wrong."""
        return not any(place.path in text for place in self.places if not place.is_open)

    def inner(self, **changes):
        copies = {"places": list(self.places), "records": list(self.records)}
        return replace(self, nesting=self.nesting + 1, **copies, **changes)


class Expressions:
    MAX_WORK = 400  # statements that one call of a function may run

    def __init__(self, rng, is_reckless):
        self.rng = rng
        self.is_reckless = is_reckless  # makes no effort to keep divisors, counts and indices valid
        self.work = 0
        # Each program has its own taste, so that some are all bits and some all sums.
        self._types = rng.sample([BOOL, *INTEGERS], rng.randint(2, 5))
        self._forms = {
            form: weight * rng.choice([0.1, 1, 1, 4])
            for form, weight in {
                self._sum: 5,
                self._product: 2,
                self._quotient: 1,
                self._bitwise: 3,
                self._shift: 2,
                self._rotation: 0.5,
                self._comparison: 2,
                self._logic: 1,
                self._unary: 1,
                self._cast: 2,
                self._choice: 1.5,
                self._extreme: 0.5,
                self._pure_call: 1,
            }.items()
        }

    def chance(self, probability):
        return self.rng.random() < probability

    def type(self):
        return self.rng.choice(self._types)

    def literal(self):
        type_ = self.type()
        if self.chance(0.6):
            return str(self.rng.choice([0, 1, 1, 2, 3, 5, 7, 8, 10, 15, 16, 100, 255]))
        value, suffix = type_.draw(self.rng), _SUFFIXES.get((type_.bits, type_.signed), "")
        if value == type_.lowest < 0:
            return f"INT{type_.bits}_MIN"
        return f"«{value}{suffix}»" if value < 0 else f"{value}{suffix}"

    def value(self, scope, depth=2):
        if depth > 0 and self.chance(0.85):
            (form,) = self.rng.choices(list(self._forms), list(self._forms.values()))
            return f"«{form(scope, depth - 1)}»"
        if not scope.places or self.chance(0.2):
            return self.literal()
        recent = scope.places[-6:] if self.chance(0.5) else scope.places
        return self.element(scope, self.rng.choice(recent))

    def open_value(self, scope, depth=1):
        return self.value(Scope([place for place in scope.places if place.is_open]), depth)

    def condition(self, scope):
        form = self.rng.choices([self._comparison, self._logic, self.value], [6, 2, 2])[0]
        return f"«{form(scope, self.rng.randint(0, 1))}»"

    def element(self, scope, place):
        return place.path.format(*(self.index(scope, length) for length in place.shape))

    def index(self, scope, length):
        scalars = Scope([place for place in scope.places if not place.shape])
        if self.chance(0.45):
            return self.rng.randrange(length)
        value = self.open_value(scalars) if self.chance(0.5) else self.value(scalars, 1)
        if self.is_reckless and self.chance(0.3) and not scalars.names_only_open(value):
            return value
        if length & (length - 1) == 0 and self.chance(0.6):
            return f"{value} & {length - 1}"
        return f"(uint8_t){value} % {length}"

    def call(self, scope, function):
        """A call, or None if it is too dear or there is nothing to pass."""
        if self.work + scope.passes * function.work > self.MAX_WORK:
            return None
        arguments = [self._argument(scope, each, function) for each in function.parameters]
        if None in arguments:
            return None
        self.work += scope.passes * function.work
        callee = f"(*&{function.name})" if self.chance(0.2) else function.name
        return f"{callee}({', '.join(arguments)})"

    def _argument(self, scope, parameter, function):
        if parameter is Depth:
            return str(self.rng.randint(0, 3))
        if parameter is Record:
            return self.rng.choice(scope.records) if scope.records else None
        if isinstance(parameter, IntegerType):
            return self.value(replace(scope, functions=[]), 1)
        wanted = (parameter.length,) if parameter.length > 1 else ()
        fitting = [
            place
            for place in scope.places
            if place.type == parameter.type
            and place.shape[-1:] == wanted
            and (not wanted or place.path.endswith("[{}]"))
            and (place.writable or not place.path.startswith("("))  # That has no address.
            and (place.writable or (function.is_pure and not place.is_open))
        ]
        if not fitting:
            return None
        place = self.rng.choice(fitting)
        indices = [self.rng.randrange(length) for length in place.shape]
        return place.path[:-4].format(*indices) if wanted else f"&{place.path}"

    def _binary(self, scope, depth, operators):
        left, right = self.value(scope, depth), self.value(scope, depth)
        if left[0].isdigit() or left.startswith("INT"):
            left = f"«{left}»"
        return f"{left} {self.rng.choice(operators)} {right}"

    def _sum(self, scope, depth):
        return self._binary(scope, depth, "+-")

    def _product(self, scope, depth):
        return self._binary(scope, depth, "*")

    def _bitwise(self, scope, depth):
        return self._binary(scope, depth, "&|^")

    def _comparison(self, scope, depth):
        return self._binary(scope, depth, COMPARISONS)

    def _logic(self, scope, depth):
        left, right = self._comparison(scope, depth), self.value(scope, depth)
        return f"«{left}» {self.rng.choice(['&&', '||'])} {right}"

    def _quotient(self, scope, depth):
        dividend, divisor = self.value(scope, depth), self.value(scope, 0)
        quotient = f"«{dividend}» {self.rng.choice('/%')} "
        if self.is_reckless and self.chance(0.4) and not divisor[0].isdigit():
            return quotient + divisor
        if self.chance(0.4):
            return quotient + str(self.rng.choice([1, 2, 3, 4, 7, 10, 256, -1, -8, 1000]))
        if self.chance(0.4):
            return f"{quotient}«{divisor} | 1»"
        return f"{divisor} != 0 ? «{quotient}{divisor}» : {self.literal()}"

    def shift_count(self, scope):
        if self.is_reckless and self.chance(0.25):
            return f"«{self.value(scope, 0)} % 50»"
        if self.chance(0.7):
            return str(self.rng.choice([0, 1, 1, 2, 3, 4, 7, 8, 15, 16, 31]))
        return f"«{self.value(scope, 0)} & {self.rng.choice([3, 7, 31])}»"

    def _shift(self, scope, depth):
        operator = self.rng.choice(["<<", ">>"])
        unsigned = operator == "<<" and self.chance(0.8)
        cast = self.rng.choice(["(uint8_t)", "(uint32_t)", "(uint64_t)"]) if unsigned else ""
        return f"«{cast}{self.value(scope, depth)}» {operator} {self.shift_count(scope)}"

    def _rotation(self, scope, _depth):
        bits = self.rng.choice([8, 16, 32, 64])
        word, count = f"(uint{bits}_t){self.value(scope, 0)}", self.rng.randint(1, bits - 1)
        high, low = f"«{word} << {count}»", f"«{word} >> {bits - count}»"
        return f"(uint{bits}_t)«{high} {self.rng.choice('|^+')} {low}»"

    def _unary(self, scope, depth):
        return f"{self.rng.choice('-~!')}«{self.value(scope, depth)}»"

    def _cast(self, scope, depth):
        return f"({self.type().name}){self.value(scope, depth)}"

    def _choice(self, scope, depth):
        return f"{self.condition(scope)} ? {self.value(scope, depth)} : {self.value(scope, depth)}"

    def _extreme(self, scope, depth):
        a, b = self.value(scope, depth), self.value(scope, 0)
        return f"{a} {self.rng.choice(COMPARISONS)} {b} ? {a} : {b}"

    def _pure_call(self, scope, depth):
        pure = [each for each in scope.functions if each.is_pure and not each.returns_record]
        return (pure and self.call(scope, self.rng.choice(pure))) or self._sum(scope, depth)
