"""What the tests and the benchmarks share: running `secc`, and a C compiler as its judge."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
