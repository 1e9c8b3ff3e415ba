"""Compiles secure C and runs it on encrypted data, through the `secc` program.

Each function is the command of its name, and each keyword one of that command's options:
`bits=3072`, `simulate=True`, `max_steps=1000`. `level`, `defines` and `include` are -O, -D and -I.
`inputs` maps names to numbers, strings, lists, dicts, NumPy arrays, pandas series and frames, or to
the `Path` of a table. It may also be a frame with a column for each input, or a JSON file's name.
"""

import os
import shlex
from pathlib import Path
from typing import Any

from secc._command import File, Files, call, program
from secc.errors import CompileError, Diagnostic, Error, Fault, InputError, Result, SeccWarning

__all__ = [
    "CompileError",
    "Diagnostic",
    "Error",
    "Fault",
    "InputError",
    "Result",
    "SeccWarning",
    "build",
    "check",
    "cost",
    "decrypt",
    "encrypt",
    "exec",
    "form",
    "keygen",
    "oracle",
    "program",
    "run",
]


def run(path: Files, inputs: Any = None, **options: Any) -> Result:
    """Compiles, encrypts, executes and decrypts. One process plays every role."""
    return call("run", [path], {**options, "json": True}, inputs, has_stats=True)


def check(path: Files, **options: Any) -> None:
    """Raises `CompileError` if the program has an error or a leak."""
    call("check", [path], options)


def cost(path: Files, inputs: Any = None, **options: Any) -> dict[str, Any]:
    """The counts and the predicted time of a run, with those of each line under `lines`."""
    return call("cost", [path], options, inputs, has_stats=True).stats


def keygen(name: File, **options: Any) -> tuple[Path, Path]:
    """Writes NAME.pub and the secret NAME.key, and returns them in that order."""
    stem = os.fspath(name)
    stem = stem[:-4] if stem.endswith((".pub", ".key")) else stem
    call("keygen", [], {**options, "output": f"{stem}.key"})
    return Path(f"{stem}.pub"), Path(f"{stem}.key")


def build(path: Files, *, key: File, output: File, **options: Any) -> Path:
    """Writes the image `output` for a public key, and returns its path."""
    call("build", [path], {**options, "key": key, "output": output})
    return Path(output)


def encrypt(image: File, inputs: Any, *, output: File, **options: Any) -> Path:
    """Writes some or all of the inputs to the `.enc` file `output`, and returns its path."""
    call("encrypt", [image], {**options, "output": output}, inputs)
    return Path(output)


def form(image: File, *, output: File, **options: Any) -> Path:
    """Writes the web page `output`, on which a data owner encrypts inputs, and returns its path."""
    call("form", [image], {**options, "output": output})
    return Path(output)


def exec(
    image: File, files: Files = (), inputs: Any = None, *, output: File, **options: Any
) -> dict[str, Any]:
    """Runs an image on `.enc` files and open `inputs`, writes `output`, and returns statistics."""
    options["output"] = output
    return call("exec", [image, files], options, inputs, has_stats=True).stats


def oracle(key: File) -> str:
    """The shell command that answers as the holder of `key`, for `exec(..., oracle=...)`."""
    return shlex.join([str(program()), "oracle", f"--key={Path(key).absolute()}"])


def decrypt(image: File, results: File, *, key: File, **options: Any) -> Result:
    """Reads what `exec` wrote. The result has no statistics."""
    return call("decrypt", [image, results], {**options, "key": key, "json": True})
