"""What each operation on private reals costs, in floating and in fixed point."""

import json
from pathlib import Path
from random import Random

from benchmarks.deployment import Deployment
from benchmarks.report import Setting, figure, table, typical
from tests.harness.c_compiler import CProgram
from tests.harness.process import require, run
from tests.harness.secc import scratch_folder

_OPERATIONS = ["x + y", "x * y", "x < y", "x / y", "sqrt(x)", "exp(x)", "log(x)", "sin(x)"]
_KINDS = {
    "`double`": ("double", []),
    "`float`": ("float", []),
    "Fixed point": ("double", ["--precision", "32"]),
}
_BATCH = 1000
_BITS = 1024
_SOURCE = """#include <math.h>
input private {kind} pairs[][2];
output private {kind} results[{count}];
int main(void) {{
    for (int i = 0; i < countof(pairs); i++) {{
        {kind} x = pairs[i][0], y = pairs[i][1];
        results[i] = {operation};
    }}
}}
"""


def _expected(source: Path, pairs: list[list[float]]) -> list[float]:
    text = source.read_text().replace("output ", "").removesuffix("}\n")
    twin = source.with_name("twin.sc")
    prints = f'for (int i = 0; i < {_BATCH}; i++) printf("%.17g ", results[i]);'
    twin.write_text(f"#include <stdio.h>\n{text}{prints} }}\n")
    return [float(word) for word in CProgram.read(twin).output({"pairs": pairs}).split()]


def _measure(host: Deployment, operation: str, kind: str, flags: list[str]) -> str:
    rng = Random(0)
    pairs = [[rng.randint(1, 2000) / 256, rng.randint(1, 2000) / 256] for _ in range(_BATCH)]
    call = operation.replace("(", "f(") if kind == "float" else operation
    source = host.folder / "p.sc"
    source.write_text(_SOURCE.format(kind=kind, count=_BATCH, operation=call))
    trips = host.secc.cost(source, "-O3", *flags, "--set", "pairs=1,1")["round_trips"]
    host.build(source, "-O3", *flags)
    (host.folder / "in.json").write_text(json.dumps({"pairs": pairs}))
    shares = ["--cells", "shares"]
    host.secc("encrypt", "image.sce", "--input", "in.json", *shares, "-o", "in.enc", cwd=host.folder).expect()
    seconds = typical(lambda: host.execute_once(["in.enc", *shares])).cpu_seconds
    decrypted = host.secc("decrypt", "image.sce", "out.enc", "--key", host.key, "--json", cwd=host.folder)
    results = json.loads(decrypted.expect().stdout)["outputs"]["results"]
    for found, wanted in zip(results, _expected(source, pairs), strict=True):
        require(abs(found - wanted) <= 1e-6 * max(1, abs(wanted)), f"{call} gave {found}")
    return f"{figure(seconds / _BATCH * 1e6)} µs, {trips}"


def reals(setting: Setting) -> str:
    theirs = json.loads(run([setting.emp_float]).expect().stdout) if setting.emp_float else {}
    rows: list[list[str | int]] = []
    with scratch_folder() as folder:
        host = Deployment(setting.secc, setting.secc.keygen(folder, _BITS), folder)
        for operation in _OPERATIONS:
            row: list[str | int] = [f"`{operation}`"]
            row += [_measure(host, operation, *kind) for kind in _KINDS.values()]
            if theirs:
                row.append(f"{figure(theirs[operation] * 1e6)} µs" if operation in theirs else "")
            rows.append(row)
    return table(["Operation", *_KINDS, *(["EMP's `float`"] if theirs else [])], rows)
