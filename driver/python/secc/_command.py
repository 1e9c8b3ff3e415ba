"""Runs one command of the `secc` program."""

import json
import os
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from secc._inputs import data_options
from secc.errors import (
    CompileError,
    Error,
    Fault,
    InputError,
    Result,
    SeccWarning,
    read_diagnostics,
)

File = str | os.PathLike[str]
Files = File | Iterable[File]

_SHORT_OPTIONS = {"level": "O", "defines": "D", "include": "I"}
_ERRORS = {1: CompileError, 2: InputError, 3: Fault}


def program() -> Path:
    """The program that `$SECC` names, else the one installed with this module or on the path."""
    installed = (
        str(file.locate())
        for package in metadata.distributions(name="secc")
        for file in package.files or []
        if file.name == "secc"
    )
    for name in [os.environ["SECC"]] if os.environ.get("SECC") else [*installed, "secc"]:
        if found := shutil.which(name):
            return Path(found).resolve()
    raise FileNotFoundError("the program `secc` is not found; set SECC to its path")


def _definition(name: str, value: Any) -> str:
    if value is None:
        return name
    return f"{name}={int(value) if isinstance(value, bool) else value}"


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, given in options.items():
        name = _SHORT_OPTIONS.get(name, name).replace("_", "-")
        if name in ("header", "totals") and isinstance(given, bool):
            given = "yes" if given else "no"
        if isinstance(given, Mapping):
            given = [_definition(key, value) for key, value in given.items()]
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is True:
                yield f"--{name}"
            elif value is not None and value is not False:
                yield f"-{name}{value}" if len(name) == 1 else f"--{name}={value}"


def _operands(files: Files) -> Iterator[str]:
    for file in [files] if isinstance(files, str | os.PathLike) else files:
        name = os.fspath(file)
        yield f"./{name}" if name.startswith("-") else name


def call(
    command: str,
    files: Iterable[Files],
    options: Mapping[str, Any],
    inputs: Any = None,
    *,
    has_stats: bool = False,
) -> Result:
    """Values go through a pipe or a folder of mode 0700, never on the command line."""
    with tempfile.TemporaryDirectory(prefix="secc-") as folder:
        stats_file = Path(folder, "stats.json")
        data, stdin = data_options(inputs, options, Path(folder))
        arguments = [name for each in files for name in _operands(each)] + data
        arguments += [f"--stats={stats_file}"] if has_stats else []
        done = subprocess.run(
            [program(), command, *arguments, *_flags(options)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        stats = json.loads(stats_file.read_text()) if stats_file.exists() else {}

    printed = json.loads(done.stdout) if options.get("json") and done.stdout[-2:] == "}\n" else None
    result = Result(**printed, stats=stats) if printed else Result(done.stdout, {}, stats)
    if (status := done.returncode) != 0:
        report = done.stderr.strip() or f"secc ended with status {status}"
        raise _ERRORS.get(status, Error)(report, status, result if printed else None)
    for diagnostic in read_diagnostics(done.stderr):
        warnings.warn(str(diagnostic), SeccWarning, stacklevel=3)
    return result
