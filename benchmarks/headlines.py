"""The README's figures, taken from the tables of docs/benchmarks.md."""

import re

from benchmarks.catalogue import TERMINATOR
from benchmarks.report import read_section, read_table, table


def _number(cell: str) -> float:
    return float(cell.rstrip("×").replace(",", ""))


def _fewer_calls(page: str) -> str:
    rows = read_table(page, "programs")
    savings = [rows[each.title]["Fewer by"] for each in TERMINATOR]
    least, *_, most = sorted(filter(None, savings), key=_number)
    return f"{least} to {most} fewer"


def _against_reference(page: str) -> tuple[str, str]:
    rows = read_table(page, "reference").values()
    projected = sum(row["Its time is"] == "projected" for row in rows)
    mean = re.findall(r"\*\*(.+)\*\*", read_section(page, "reference"))[0]
    return (
        f"Those {len(rows)} programs with an embedded G, against the reference tool "
        f"({projected} of its times are projected)",
        f"{mean} faster, as a geometric mean",
    )


def _against_peers(page: str) -> list[tuple[str, str]]:
    rows = read_table(page, "peers")
    mean = re.findall(r"\*\*(.+?)\*\*", read_section(page, "peers"))[0]
    shares = {name: row["Share of the better peer's time"].split()[0] for name, row in rows.items()}
    behind = [f"{name}: {share}" for name, share in shares.items() if float(share) > 1]
    comparisons = rows["100,000 comparisons"]
    return [
        (
            "CPU time of seven large programs, as a share of the better of EMP-toolkit and SPU",
            f"{mean}, as a geometric mean",
        ),
        ("Where we are behind", "; ".join(behind) or "nowhere"),
        ("100,000 private comparisons", f"{comparisons['secc']}; EMP takes {comparisons['EMP']}"),
    ]


def headlines(page: str) -> str:
    retrieval = read_table(page, "oracle")["2 cores"]
    rows = [
        *_against_peers(page),
        (
            "Retrieval from 1,000 private pairs",
            f"{retrieval['Time']}, in {retrieval['Round trips']} round trips",
        ),
        ("G calls, against the hand-written TERMinator programs", _fewer_calls(page)),
        _against_reference(page),
    ]
    return table(["What", "Figure"], rows)
