"""A slow network on one machine: `relay.py MILLISECONDS COMMAND...` delays both of its pipes."""

import os
import subprocess
import sys
import time
from queue import SimpleQueue
from threading import Thread
from typing import IO


def forward(source: int, sink: IO[bytes], delay: float) -> None:
    """Copies until the end of `source`. Chunks are in flight together, as they are on a wire."""
    in_flight: SimpleQueue[tuple[float, bytes]] = SimpleQueue()

    def receive() -> None:
        while chunk := os.read(source, 1 << 20):
            in_flight.put((time.monotonic() + delay, chunk))
        in_flight.put((0, b""))

    Thread(target=receive, daemon=True).start()
    with sink:
        for due, chunk in iter(in_flight.get, (0, b"")):
            time.sleep(max(0, due - time.monotonic()))
            sink.write(chunk)
            sink.flush()


def main() -> int:
    delay = int(sys.argv[1]) / 1000
    child = subprocess.Popen(sys.argv[2:], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert child.stdin and child.stdout
    Thread(target=forward, args=(sys.stdin.fileno(), child.stdin, delay), daemon=True).start()
    forward(child.stdout.fileno(), sys.stdout.buffer, delay)
    return child.wait()


if __name__ == "__main__":
    sys.exit(main())
