"""Measures secc, checking every result. docs/benchmarks.md explains each section."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks import cluster, outsourcing, peers, reals, scaling, suite
from benchmarks.catalogue import BENCHMARKS, LARGE
from benchmarks.headlines import headlines
from benchmarks.reference import Reference
from benchmarks.report import MissingPeerError, Setting, hardware, read_section, replace_section
from tests.harness import ROOT
from tests.harness.process import CheckError
from tests.harness.secc import argument_parser

PAGE = ROOT / "docs/benchmarks.md"
DOCUMENTED_BITS = 2048
LEVELS = ["2", "3"]
SECTIONS: dict[str, Callable[[Setting], str]] = {
    "peers": peers.peers,
    "programs": suite.programs,
    "reference": suite.reference,
    "ceal": suite.ceal,
    "machine": suite.machine,
    "oracle": outsourcing.oracle,
    "cluster": cluster.cluster,
    "reals": reals.reals,
    "input": scaling.data,
    "editor": scaling.edits,
    "source": scaling.source,
}


def existing(path: str) -> Path:
    if not Path(path).exists():
        raise argparse.ArgumentTypeError(f"{path} does not exist")
    return Path(path).resolve()


def parse_options() -> argparse.Namespace:
    parser = argument_parser(__doc__)
    add = parser.add_argument
    add("sections", nargs="*", help=f"all, or some of: {', '.join(SECTIONS)} (default: programs)")
    add("--bits", type=int, default=DOCUMENTED_BITS, help="the key size (default: %(default)s)")
    add("--levels", nargs="+", choices=["0", "2", "3"], default=LEVELS, help="of optimisation")
    add("--g", choices=["oracle", "embedded"], default="oracle", help="the G for `programs`")
    names = sorted({each.program for each in BENCHMARKS} | {each.stem for each in LARGE.iterdir()})
    add = parser.add_mutually_exclusive_group().add_argument
    add("--only", nargs="+", choices=names, default=[], metavar="NAME", help="such as speck32")
    add("--update-docs", action="store_true", help="write the figures into the docs and the README")
    add = parser.add_argument_group("peers").add_argument
    add("--emp", type=existing, metavar="PROGRAM", help="runs a job on EMP-toolkit")
    add("--spu", type=existing, metavar="PROGRAM", help="runs a job on SPU")
    add("--reference", type=existing, metavar="CEAL", help="the reference `ceal` program")
    add("--reference-libraries", type=existing, metavar="FOLDER", help="where its secure.lib is")
    add("--terminator", type=existing, metavar="FOLDER", help="a checkout of the TERMinator suite")
    add("--reference-limit", type=float, default=600, metavar="SECONDS", help="project longer runs")
    add("--reference-times", type=Path, metavar="FILE", help="keep and reuse its times here")
    add("--emp-float", type=existing, metavar="PROGRAM", help="prints EMP's float times as JSON")
    options = parser.parse_args()
    if options.sections == ["all"]:
        options.sections = list(SECTIONS)
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}")
    if options.update_docs and (options.bits, options.levels) != (DOCUMENTED_BITS, LEVELS):
        parser.error("the docs' figures are for the default --bits and --levels")
    return options


def setting_from(options: argparse.Namespace) -> Setting:
    peer = (options.reference, options.reference_libraries, options.terminator)
    chart_folder = PAGE.parent if options.update_docs else options.secc.path.parents[1]
    return Setting(
        secc=options.secc,
        bits=options.bits,
        g_mode=options.g,
        levels=[f"-O{level}" for level in options.levels],
        only=options.only,
        peers={name: path for name, path in [("EMP", options.emp), ("SPU", options.spu)] if path},
        chart=chart_folder / "benchmarks.svg",
        reference=Reference(*peer) if all(peer) else None,
        reference_limit=options.reference_limit,
        reference_times=options.reference_times,
        emp_float=options.emp_float,
    )


def main() -> int:
    options = parse_options()
    setting, status = setting_from(options), 0
    machine = f"Measured on {hardware()}."
    print(f"{machine}\n")
    if options.update_docs and options.sections == list(SECTIONS):
        replace_section(PAGE, "hardware", machine)
    for name in options.sections or ["programs"]:
        print(f"## {name}\n", flush=True)
        try:
            text = SECTIONS[name](setting)
        except MissingPeerError as options_needed:
            print(f"Left out: it needs {options_needed}.\n")
        except CheckError as error:
            print(f"FAILED: {error}\n")
            status = 1
        else:
            print(f"{text}\n", flush=True)
            if options.update_docs:
                is_named = read_section(PAGE.read_text(), "hardware") == machine
                replace_section(PAGE, name, text if is_named else f"{text}\n\n{machine}")
    if options.update_docs:
        replace_section(ROOT / "README.md", "headlines", headlines(PAGE.read_text()))
    return status


sys.exit(main())
