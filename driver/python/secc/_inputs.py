"""Python values as the data options of a command. The program checks them."""

import datetime
import decimal
import json
import numbers
import os
import uuid
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

# How frames are written. These options hold for every table of a command.
_FRAME_LAYOUT = {"header": "yes", "delimiter": ",", "decimal": ".", "encoding": "UTF-8"}
_SENT_AS_TEXT = decimal.Decimal | datetime.date | datetime.time | datetime.timedelta | uuid.UUID


def _is_frame(value: Any) -> bool:
    return hasattr(value, "columns") and hasattr(value, "to_csv")


def _with_bools_as_numbers(frame: Any) -> Any:
    """1 and 0 suit a `bool` and a number alike."""
    frame = frame.copy(deep=False)
    for place, dtype in enumerate(frame.dtypes):
        if dtype.kind == "b":
            frame.isetitem(place, frame.iloc[:, place].astype("Int8"))
    return frame


def _records(names: Iterable[Any], columns: Iterable[Any]) -> list[dict[Any, Any]]:
    """Whole columns become lists many times faster than their cells do one by one."""
    keys = list(names)
    return [dict(zip(keys, row, strict=True)) for row in zip(*map(_plain, columns), strict=True)]


def _plain(value: Any) -> Any:
    """What JSON lacks, without importing NumPy or pandas."""
    if _is_frame(value):
        if not value.columns.is_unique:
            raise ValueError("two columns of a frame have the same name")
        return _records(
            value.columns, (cells for _, cells in _with_bools_as_numbers(value).items())
        )
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if names := getattr(getattr(value, "dtype", None), "names", None):
        if value.ndim == 1:
            return _records(names, (value[name] for name in names))
        return list(value) if value.ndim else {name: value[name] for name in names}
    if getattr(getattr(value, "dtype", None), "kind", None) == "S":
        return list(value) if value.ndim else value.item().decode()
    if getattr(getattr(value, "dtype", None), "kind", None) in ("M", "m"):
        # `tolist` would give a date or a duration as its count of nanoseconds.
        return list(value) if value.ndim else None if str(value) == "NaT" else str(value)
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        return float(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, range | bytes | bytearray | Iterator):
        return list(value)
    if isinstance(value, _SENT_AS_TEXT) or type(value).__module__.startswith("pandas"):
        return str(value)
    raise TypeError(f"an input cannot hold a value of type {type(value).__name__}")


def _write_table(frame: Any, path: Path) -> None:
    """No line may look blank, or like a comment."""
    headings = [str(name).lstrip("# ").strip() or "unnamed" for name in frame.columns]
    gap = "NaN" if frame.isna().all(axis=1).any() else ""
    _with_bools_as_numbers(frame).to_csv(path, index=False, na_rep=gap, header=headings)


def data_options(inputs: Any, options: Mapping[str, Any], folder: Path) -> tuple[list[str], str]:
    """The arguments and the standard input that give `inputs`. Files go to the private `folder`."""
    if inputs is None:
        return [], ""
    if isinstance(inputs, str | os.PathLike):
        return [f"--input={os.fspath(inputs)}"], ""
    if not hasattr(inputs, "items"):
        raise TypeError('inputs are a dict from names to values, such as {"x": [1, 2]}')
    files: list[str] = []
    frames: list[str] = []
    values = {}
    for name, value in inputs.items():
        if isinstance(value, os.PathLike):
            files.append(f"--input={name}={os.fspath(value)}")
        elif _is_frame(value) and all(dtype.kind in "biuf" for dtype in value.dtypes):
            # A table of numbers fills an array of structs, a matrix or a list alike.
            path = folder / f"frame{len(frames)}.csv"
            _write_table(value, path)
            frames.append(f"--input={name}={path}")
        elif name in values:
            raise ValueError(f"input `{name}` is given twice")
        else:
            values[name] = value
    if frames:
        if files or options.keys() & {"input", *_FRAME_LAYOUT}:
            raise ValueError("give tables either as frames, or as files with their options")
        frames += [f"--{name}={value}" for name, value in _FRAME_LAYOUT.items()]
        frames += [] if "totals" in options else ["--totals=no"]
    if not values:
        return files + frames, ""
    # The byte-order mark keeps `encoding=` to the tables.
    return [*files, *frames, "--input=-"], "\ufeff" + json.dumps(values, default=_plain)
