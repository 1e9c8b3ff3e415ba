"""The benchmark programs: their published G calls, our budgets, and inputs for them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from tests.harness import ROOT
from tests.harness.c_compiler import CProgram
from tests.harness.inputs import Inputs, IntegerType, Value, read_inputs
from tests.harness.process import Argument

PROGRAMS = Path(__file__).parent / "programs"
LARGE = PROGRAMS / "large"
README_RETRIEVAL = ROOT / "docs/examples/retrieval.sc"
README_PAIRS = 1000

_INT16 = IntegerType(16, signed=True)
_UINT8 = IntegerType(8, signed=False)


@dataclass(frozen=True)
class Job:
    """A program with its inputs."""

    title: str
    source: Path
    inputs: Inputs
    flags: Sequence[str] = ()


@dataclass(frozen=True)
class Benchmark:
    title: str
    program: str
    published: int | None  # the G calls of the hand-written CEAL program
    budget: int
    random_inputs: Callable[[Random], Inputs]
    flags: Sequence[str] = ()
    vector: str | None = None  # the .json and .expected files, if not named as the program is

    @property
    def source(self) -> Path:
        return PROGRAMS / f"{self.program}.sc"

    @property
    def inputs_file(self) -> Path:
        return PROGRAMS / f"{self.vector or self.program}.json"

    @property
    def inputs(self) -> Inputs:
        return read_inputs(self.inputs_file)

    @property
    def expected(self) -> str:
        return self.inputs_file.with_suffix(".expected").read_text()

    def arguments(self, inputs_file: Path | None = None) -> list[Argument]:
        """What follows `secc run` or `secc cost`, by default for the published vector."""
        return [self.source, *self.flags, "--input", inputs_file or self.inputs_file]

    def job(self) -> Job:
        return Job(self.title, self.source, self.inputs, self.flags)

    def answer_in_c(self, inputs: Inputs) -> str:
        return CProgram.read(self.source, self.flags).output(inputs)


def _values(rng: Random, count: int, type_: IntegerType = _INT16) -> list[Value]:
    return [type_.draw(rng) for _ in range(count)]


def _one_hot_rows(rng: Random, rows: int) -> list[Value]:
    marks = [rng.randrange(4) for _ in range(rows)]
    return [[int(column == mark) for column in range(4)] for mark in marks]


def _cipher(bits: int, rounds: int) -> Callable[[Random], Inputs]:
    word = IntegerType(bits, signed=False)
    return lambda rng: {"block": _values(rng, 2, word), "round_keys": _values(rng, rounds, word)}


def _triples(rng: Random) -> Inputs:
    return {"triples": [[rng.randint(0, 3) for _ in range(3)] for _ in range(64)]}


def _bytes(**lengths: int) -> Callable[[Random], Inputs]:
    return lambda rng: {name: _values(rng, length, _UINT8) for name, length in lengths.items()}


def _message(rng: Random) -> Inputs:
    return _bytes(message=rng.choice([1, 55, 56, 64, 100]))(rng)  # either side of a second block


def _sequences(rng: Random) -> Inputs:
    return {
        name: [rng.choice(b"ACGT") for _ in range(rng.randint(1, 32))]
        for name in ("first", "second")
    }


def _bids(rng: Random) -> Inputs:
    return {"bids": _values(rng, rng.randint(1, 100), IntegerType(16, signed=False))}


def _network(rng: Random) -> Inputs:
    weight = IntegerType(8, signed=True)
    return {
        "pixels": _values(rng, 64, _UINT8),
        "hidden_weights": [_values(rng, 64, weight) for _ in range(16)],
        "class_weights": [_values(rng, 16, weight) for _ in range(10)],
        "hidden_biases": _values(rng, 16),
        "class_biases": _values(rng, 10),
    }


def _vectors(length: int, *names: str) -> Callable[[Random], Inputs]:
    return lambda rng: {name: _values(rng, length) for name in names}


def _matrices(rng: Random) -> Inputs:
    return {name: [_values(rng, 8) for _ in range(8)] for name in "ab"}


def _flags(rng: Random) -> Inputs:
    return {"flags": [rng.randint(0, 1) for _ in range(256)]}


def table(pairs: int, bits: int = 16) -> Callable[[Random], Inputs]:
    def draw(rng: Random) -> Inputs:
        word = IntegerType(bits, signed=True)
        keys = _values(rng, pairs, word)
        query = rng.choice([*keys, word.draw(rng)])
        return {"keys": keys, "values": _values(rng, pairs, word), "query": query}

    return draw


def ballots(count: int) -> Callable[[Random], Inputs]:
    return lambda rng: {"ballots": _one_hot_rows(rng, count)}


RETRIEVAL = Benchmark("Retrieval, 16 pairs", "retrieval", 4_656, 48, table(16))
TALLY = Benchmark("Ballot tally", "tally", None, 0, ballots(10))
_SUMMING_RETRIEVAL = Benchmark(
    "Paper's retrieval, as a sum", "retrieval-sum", 1_746, 18, table(6), vector="paper-table"
)

# Published counts: Table I of "TERMinator Suite" (Mouris, Tsoutsos and Maniatakos, 2018).
TERMINATOR = [
    Benchmark("N-Queens", "nqueens", 2_988_500, 30_000, lambda r: {"start": _one_hot_rows(r, 4)}),
    Benchmark("Tak", "tak", 260_544, 4_000, _triples),
    Benchmark("Speck32/64", "speck32", 466_752, 1_500, _cipher(16, 22)),
    Benchmark("Simon32/64", "simon32", 1_204_736, 2_600, _cipher(16, 32)),
    Benchmark("Jenkins hash", "jenkins", 400_448, 400, _bytes(message=4)),
    Benchmark("Insertion sort", "insertion-sort", 146_320, 1_000, _vectors(32, "values")),
    Benchmark("Set intersection", "set-intersection", 61_416, 800, _vectors(16, "first", "second")),
    Benchmark("Deduplication", "deduplication", 288_260, 1_500, _vectors(32, "values")),
    Benchmark("Permutations", "permutations", 0, 0, _vectors(4, "values")),
    Benchmark("Sieve of Eratosthenes", "sieve", 73_984, 0, _flags),
    Benchmark("Matrix product", "matrix-product", 93_312, 9_300, _matrices),
    RETRIEVAL,
    Benchmark("Factorial", "factorial", 9_280, 48, lambda r: {"n": r.randint(0, 16)}),
    Benchmark("Fibonacci", "fibonacci", 9_312, 96, lambda r: {"n": r.randint(0, 32)}),
]

# Published counts: "Cryptoleq" (Mazonka, Tsoutsos and Maniatakos, 2016), on its table of six pairs.
RETRIEVAL_WIDTHS = [
    Benchmark(
        f"Paper's retrieval, {bits} bits",
        "retrieval",
        published,
        18,
        table(6, bits),
        flags=[f"-DWORD=int{bits}_t"],
        vector="paper-table",
    )
    for bits, published in {8: 498, 16: 1_746, 32: 6_546, 64: 25_362}.items()
]
_CHEAPER_RETRIEVALS = [
    Benchmark(
        f"Paper's retrieval, {form.replace('-', ' ')}",
        f"retrieval-{form}",
        published,
        0,
        table(6),
        vector="paper-table",
    )
    for form, published in {"open-keys": 486, "open-branch": 81, "all-open": 0}.items()
]

# Vectors: FIPS 197, appendix C.1; "abc" of FIPS 180-2; Wikipedia's example of Smith-Waterman.
APPLICATIONS = [
    Benchmark("AES-128", "aes128", None, 20_000, _bytes(key=16, block=16)),
    Benchmark("SHA-256, one block", "sha256", None, 28_000, _message),
    Benchmark("Smith-Waterman, 9 by 8", "smith-waterman", None, 600, _sequences),
    Benchmark("Second-price auction, 100 bids", "auction", None, 800, _bids),
    Benchmark("Neural network, 64-16-10", "neural-network", None, 50, _network),
]

BENCHMARKS = [
    *TERMINATOR,
    Benchmark("SIMON64/128", "simon64", None, 7_100, _cipher(32, 44)),
    Benchmark("Inner product", "inner-product", None, 2_000, _vectors(64, "a", "b")),
    TALLY,
    *APPLICATIONS,
    *RETRIEVAL_WIDTHS,
    _SUMMING_RETRIEVAL,
    *_CHEAPER_RETRIEVALS,
]


def pairs(first: int, second: int) -> Inputs:
    """Two arrays of uniform 16-bit values, of these lengths."""
    rng = Random(0)
    return {
        name: [rng.randint(_INT16.lowest, _INT16.highest) for _ in range(length)]
        for name, length in {"a": first, "b": second}.items()
    }


def large_jobs() -> list[Job]:
    """Private computations of a useful size, on uniform 16-bit values."""
    rng = Random(0)

    def row(length: int) -> list[Value]:
        return [rng.randint(_INT16.lowest, _INT16.highest) for _ in range(length)]

    def rows(count: int, length: int) -> list[Value]:
        return [row(length) for _ in range(count)]

    # The wanted key and the least value are there once, so that any order of work finds them.
    others: list[Value] = [rng.randint(_INT16.lowest + 1, _INT16.highest) for _ in range(100_000)]
    others[rng.randrange(len(others))] = _INT16.lowest
    jobs: dict[str, tuple[str, Inputs]] = {
        "comparisons": ("100,000 comparisons", pairs(100_000, 100_000)),
        "retrieval": (
            "Retrieval from 100,000 pairs",
            {"keys": others, "values": row(100_000), "query": _INT16.lowest},
        ),
        "sort": ("Sorting 1,024", {"a": row(1024)}),
        "matrix": ("64 by 64 matrix product", {"a": rows(64, 64), "b": rows(64, 64)}),
        "products": ("10,000 products", pairs(10_000, 10_000)),
        "minimum": ("Minimum of 100,000", {"a": others}),
        "network": (
            "Neural network, 784-128-10",
            {"x": row(784), "w1": rows(128, 784), "w2": rows(10, 128)},
        ),
    }
    return [Job(title, LARGE / f"{name}.sc", data) for name, (title, data) in jobs.items()]
