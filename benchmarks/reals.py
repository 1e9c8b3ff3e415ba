"""What each operation on private reals costs, in floating and in fixed point."""

import json
import math
from collections.abc import Callable
from pathlib import Path
from random import Random

from benchmarks.deployment import Deployment
from benchmarks.report import Setting, figure, table
from tests.harness.process import require, run
from tests.harness.secc import scratch_folder

KINDS: dict[str, tuple[str, list[str]]] = {
    "`double`": ("double", []),
    "`float`": ("float", []),
    "Fixed point": ("double", ["--precision", "32"]),
}
_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "x": lambda x, _: x,
    "x + y": lambda x, y: x + y,
    "x * y": lambda x, y: x * y,
    "x < y": lambda x, y: x < y,
    "x / y": lambda x, y: x / y,
    "sqrt(x)": lambda x, _: math.sqrt(x),
    "exp(x)": lambda x, _: math.exp(x),
    "log(x)": lambda x, _: math.log(x),
}
_BATCH = 5000
_BITS = 1024
_ROUNDS = 7
_STEADY_SECONDS = 5


def write_program(folder: Path, operation: str, kind: str, count: int) -> Path:
    """It applies the operation to `count` pairs."""
    call = operation.replace("(", "f(") if kind == "float" else operation
    source = folder / "p.sc"
    source.write_text(
        f"#include <math.h>\ninput private {kind} pairs[{count}][2];\n"
        f"output private {'int' if '<' in call else kind} results[{count}];\n"
        f"int main(void) {{\n    for (int i = 0; i < {count}; i++) {{\n"
        f"        {kind} x = pairs[i][0], y = pairs[i][1];\n"
        f"        results[i] = {call};\n    }}\n}}\n"
    )
    return source


def _seconds(host: Deployment, operation: str, kind: str, flags: list[str]) -> float:
    """The least of some runs, since other work on the machine only adds time."""
    rng = Random(0)
    pairs = [[rng.randint(1, 2000) / 256 for _ in "xy"] for _ in range(_BATCH)]
    host.build(write_program(host.folder, operation, kind, _BATCH), "-O3", *flags)
    (host.folder / "in.json").write_text(json.dumps({"pairs": pairs}))
    shares = ["--cells", "shares"]
    encrypt = ["encrypt", "image.sce", "--input", "in.json", *shares, "-o", "in.enc"]
    host.secc(*encrypt, cwd=host.folder).expect()
    times: list[float] = []
    while len(times) < _ROUNDS and sum(times) < _STEADY_SECONDS:
        times.append(host.execute_once(["in.enc", *shares]).cpu_seconds)
    decrypt = ["decrypt", "image.sce", "out.enc", "--key", host.key, "--json"]
    printed = host.secc(*map(str, decrypt), cwd=host.folder).expect().stdout
    for found, pair in zip(json.loads(printed)["outputs"]["results"], pairs, strict=True):
        wanted = _OPERATIONS[operation](*pair)
        require(abs(found - wanted) <= 1e-6 * max(1, abs(wanted)), f"{operation} gave {found}")
    return min(times) / _BATCH


def _microseconds(seconds: float) -> str:
    return f"{figure(seconds * 1e6)} µs"


def reals(setting: Setting) -> str:
    theirs = json.loads(run([setting.emp_float]).expect().stdout) if setting.emp_float else {}
    rows: list[list[str | int]] = []
    with scratch_folder() as folder:
        host = Deployment(setting.secc, setting.secc.keygen(folder, _BITS), folder)
        copying = [_seconds(host, "x", *kind) for kind in KINDS.values()]
        for operation in list(_OPERATIONS)[1:]:
            whole = [_seconds(host, operation, *kind) for kind in KINDS.values()]
            times = [max(each - copy, 0) for each, copy in zip(whole, copying, strict=True)]
            times += [theirs[operation]] if theirs else []
            rows.append([f"`{operation}`", *map(_microseconds, times)])
    rows.append(["The copy", *map(_microseconds, copying), *([""] if theirs else [])])
    return table(["Operation", *KINDS, *(["EMP's `float`"] if theirs else [])], rows)
