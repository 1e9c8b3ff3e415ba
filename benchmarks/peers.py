"""Beside other libraries. Each peer is a program that prints its own figures as JSON."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks import catalogue
from benchmarks.contest import contest, our_levels
from benchmarks.report import MissingPeerError, Setting, duration, ratio, size, table
from tests.harness.process import require, run

_TFHE_BATCH = 32


def _figures_of(peer: Path | None, option: str, names: Sequence[str]) -> dict[str, float]:
    if peer is None:
        raise MissingPeerError(option)
    figures: dict[str, float] = json.loads(run([peer]).expect().stdout)
    require(set(names) <= set(figures), f"{peer} must print the figures {', '.join(names)}")
    return figures


def tfhe(setting: Setting) -> str:
    operations = ["multiply", "compare", "retrieval"]
    theirs = _figures_of(setting.tfhe, "--tfhe", operations)
    rows = []
    for operation in operations:
        results = {
            count: contest(catalogue.batch(operation, count), our_levels(setting), setting.bits)
            for count in (1, _TFHE_BATCH)
        }
        for level in setting.levels:
            row: list[str | int] = [f"{operation}, `{level}`", duration(theirs[operation])]
            for count, levels in results.items():
                each = levels[level].seconds / count
                row += [duration(each), ratio(theirs[operation] / each)]
            rows.append([*row, results[1][level].round_trips])
    header = ["Operation", "TFHE-rs", "secc, one alone", "Faster by"]
    return table([*header, f"secc, each of {_TFHE_BATCH}", "Faster by", "Round trips"], rows)


def tno(setting: Setting) -> str:
    theirs = _figures_of(setting.tno, "--tno", ["compare"])["compare"]
    results = contest(catalogue.COUNTED_COMPARISONS, our_levels(setting), setting.bits)
    rows: list[list[str | int]] = [["TNO", "", duration(theirs), ""]]
    for level, result in results.items():
        each = result.execute.cpu_seconds / catalogue.COMPARISONS
        rows.append([f"secc, `{level}`", result.round_trips, duration(each), ratio(theirs / each)])
    return table(["Tool", "Round trips", "CPU time of a comparison", "Faster by"], rows)


def _inner_product_row(name: str, seconds: Sequence[float], result_bytes: float) -> list[str | int]:
    _, execute, decrypt = seconds
    return [name, *map(duration, [*seconds, execute + decrypt]), size(result_bytes)]


def mcl(setting: Setting) -> str:
    steps = ["encrypt", "execute", "decrypt"]
    rounds = [_figures_of(setting.mcl, "--mcl", [*steps, "result_bytes"]) for _ in range(3)]
    theirs = sorted(rounds, key=lambda each: each["execute"])[1]
    tools = [replace(each, with_oracle=each.level != "-O3") for each in our_levels(setting)]
    row = _inner_product_row("mcl", [theirs[step] for step in steps], theirs["result_bytes"])
    rows = [[*row, 0, ""]]
    for level, ours in contest(catalogue.LONG_INNER_PRODUCT, tools, setting.bits).items():
        seconds = [step.cpu_seconds for step in (ours.encrypt, ours.execute, ours.decrypt)]
        row = _inner_product_row(f"secc, `{level}`", seconds, ours.result_bytes)
        faster = (theirs["execute"] + theirs["decrypt"]) / ours.cpu_seconds
        rows.append([*row, ours.round_trips, ratio(faster)])
    header = ["Tool", "Encrypt", "Execute", "Decrypt", "Execute and decrypt", "Result"]
    return table([*header, "Round trips", "Faster by"], rows)
