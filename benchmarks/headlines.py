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
        f"Time against the reference tool on those {len(rows)} programs "
        f"({projected} of its times are projected)",
        f"{mean} faster, as a geometric mean",
    )


def headlines(page: str) -> str:
    retrieval = read_table(page, "oracle")["2 cores"]
    trips = retrieval["Round trips"]
    tally = read_table(page, "tally")["Tallying 10,000 ballots"]
    _, same_libraries, ours = (row["Faster by"] for row in read_table(page, "ceal").values())
    rows = [
        (
            "G calls, the dear operation, against the hand-written TERMinator programs",
            _fewer_calls(page),
        ),
        _against_reference(page),
        (
            "Retrieval from 1,000 private pairs, 2048-bit key",
            f"{retrieval['Time']}, in {trips} round trip{'s' * (trips != '1')}",
        ),
        (
            "Tally of 100,000 encrypted ballots, 1024-bit key",
            f"{tally['Time at ten times']} and {tally['Memory at ten times']}, with no G",
        ),
        (
            "An existing CEAL program on our `ceal`",
            f"{same_libraries} faster; {ours} with our libraries",
        ),
    ]
    return table(["What", "Figure"], rows)
