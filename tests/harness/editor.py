"""A bare client of `secc lsp`, which can also send what no editor would."""

import json
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from tests.harness.process import require

_TIMEOUT = 120


class Editor:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.process = process
        self._to: IO[bytes] = process.stdin
        self._from: IO[bytes] = process.stdout
        self._open: set[Path] = set()
        self.diagnostics: dict[str, Any] = {}  # the latest, by URI

    def write(self, data: bytes) -> None:
        self._to.write(data)
        self._to.flush()

    def send(self, content: bytes) -> None:
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(content), content))

    def notify(self, method: str, params: object = None, **more: object) -> None:
        self.send(
            json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        )

    def receive(self) -> Any:
        header = self._from.readline()
        require(header.startswith(b"Content-Length: "), f"the server sent {header!r}")
        self._from.readline()
        message = json.loads(self._from.read(int(header.split()[1])))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        return message

    def response(self) -> Any:
        while "id" not in (message := self.receive()):
            pass
        return message

    def request(self, method: str, params: object = None) -> Any:
        self.notify(method, params, id=1)
        return self.response()

    def edit(self, path: Path, text: str) -> Any:
        """Gives a file this text, without saving it, and waits for its diagnostics."""
        uri = path.as_uri()
        if path in self._open:
            change = {"textDocument": {"uri": uri}, "contentChanges": [{"text": text}]}
            self.notify("textDocument/didChange", change)
        else:
            self.notify("textDocument/didOpen", {"textDocument": {"uri": uri, "text": text}})
        self._open.add(path)
        self.request("$/nothing")  # The server checks what has changed before it answers.
        return self.diagnostics[uri]


@contextmanager
def editor(secc: Path, *options: str, hover: str = "markdown") -> Iterator[Editor]:
    command = [str(secc), "lsp", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        watchdog = threading.Timer(_TIMEOUT, process.kill)
        watchdog.start()
        try:
            client = Editor(process)
            capabilities = {"textDocument": {"hover": {"contentFormat": [hover]}}}
            client.request("initialize", {"capabilities": capabilities})
            yield client
        finally:
            watchdog.cancel()
            process.kill()
