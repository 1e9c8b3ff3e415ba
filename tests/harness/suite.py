"""Running named checks on every core."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

from tests.harness.process import CheckError

Checks = Mapping[str, Callable[[], None]]


def _failure(check: Callable[[], None]) -> str | None:
    try:
        check()
    except CheckError as error:
        return str(error)
    return None


def run_checks(checks: Checks) -> int:
    """Prints each failure and a count, and gives the exit status. Having no checks is a failure."""
    jobs = int(os.environ.get("SECC_TEST_JOBS", len(os.sched_getaffinity(0))))
    failed = 0
    with ThreadPoolExecutor(jobs) as pool:
        for name, failure in zip(checks, pool.map(_failure, checks.values()), strict=True):
            if failure is not None:
                failed += 1
                print(f"FAILED {name}: {failure}\n", flush=True)
    print(f"{len(checks) - failed} of {len(checks)} passed")
    return 1 if failed or not checks else 0
