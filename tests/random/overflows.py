"""Random statements whose signed arithmetic may overflow.

`secc` must then give the answer of unbounded integers, or a fault. For the C compiler a type
between `⦃` and `⦄` is `__int128`, which none of these outgrow, and `⦅bits, value⦆` notes whether
the value would have overflowed.
"""

from tests.random.expressions import COMPARISONS
from tests.random.statements import indented
from tests.random.views import ViewStatements


class OverflowStatements(ViewStatements):
    def __init__(self, rng, is_reckless):
        super().__init__(rng, is_reckless)
        self._compound[self.overflow] = rng.choice([0.3, 1, 3])

    def overflow(self, scope):
        self.work += 10 * scope.passes
        bits, wide = self.rng.choice([32, 32, 64]), self.name("g")
        lines = [f"⦃int{bits}_t⦄ {wide} = {self._start(scope, bits)};"]
        for _ in range(self.rng.randint(1, 3)):
            lines += self._step(scope, bits, wide)
        other = f"(int{bits}_t){self.value(scope, 0)}"
        use = self.rng.choice(
            [
                f"{wide} {self.rng.choice(COMPARISONS)} {other}",
                f"{wide} > 100 ? 100 : {wide} < -100 ? -100 : {wide}",
                f"{wide} % 1000",
                f"(uint8_t)({wide} / 7)",
                f"(uint8_t)({wide} >> {bits - 4})",
                f"(uint16_t){wide}",
                f'{wide} >= 0 && {wide} < 4 ? "abcd"[{wide}] : 0',
            ]
        )
        return [*lines, self._result(scope, use)]

    def _start(self, scope, bits):
        """Often near an end of its type for some rows, and small for others."""
        value = f"«{self.value(scope, 0)}»"
        if self.chance(0.2):
            return f"(int{bits}_t){value}"
        end = self.rng.choice([f"INT{bits}_MAX - ", f"INT{bits}_MIN + "])
        return f"({self.condition(scope)} ? {end}(int)({value} & 3) : (int8_t){value})"

    def _step(self, scope, bits, wide):
        """Adds at most 20 bits."""
        term, factor = (f"(int{width}_t){self.value(scope, 0)}" for width in (bits, 16))
        result = self.rng.choice(
            [f"{wide} + {term}", f"{wide} - {term}", f"{wide} * {factor}", f"-{wide}"]
        )
        if self.chance(0.2):
            i = self.name("i")
            step = f"{wide} = ⦅{bits}, {wide} + {self.rng.choice([wide, term])}⦆;"
            return [f"for (int {i} = 0; {i} < {self.rng.choice([3, 20])}; {i}++) {step}"]
        step = [f"{wide} = ⦅{bits}, {result}⦆;"]
        return (
            [f"if ({self.condition(scope)}) {{", *indented(step), "}"] if self.chance(0.4) else step
        )
