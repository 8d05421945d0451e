"""Stops a Python program's direct calls to a model, whichever library makes them, and tells the gate's lookout."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

_SENDERS = (
    ("socket", "socket", ("send", "sendall")),
    ("ssl", "SSLSocket", ("send", "write")),
    ("ssl", "SSLObject", ("write",)),
)
_HEAD_BYTES = 8192


class Watch:
    def __init__(self) -> None:
        self._pattern, self._lookout = os.environ["GATE_MODEL_CALLS"], int(os.environ["GATE_LOOKOUT"])
        self._proxy = urlsplit(os.environ.get("GATE_REPLAY_URL", "")).port
        self._mark = os.environ.get("GATE_CONNECTED")  # A file to make on connecting to any server but the proxy.
        self._wrapped: set[str] = set()

    def start(self) -> None:
        sys.addaudithook(self._hear)
        # Python is watched from here, and httpx is slow to start with a proxy. Other processes still get the lookout.
        for name, value in list(os.environ.items()):
            if name.upper() in ("HTTP_PROXY", "HTTPS_PROXY") and value == f"http://127.0.0.1:{self._lookout}":
                del os.environ[name]
                if own := os.environ.get(f"GATE_OWN_{name.upper()}"):
                    os.environ[name] = own
                os.putenv(name, value)

    def _hear(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "socket.getaddrinfo":
            self._check_place(*args[:2])
        elif event == "socket.connect" and isinstance(args[1], tuple) and args[1][1] != self._proxy:
            self._check_place(*args[1][:2])
            self._wrap_senders()
            if self._mark:
                with suppress(OSError):
                    Path(self._mark).touch()

    def _check_place(self, host: object, port: object) -> None:
        if port not in (self._proxy, self._lookout):
            self._check(f"CONNECT {host.decode('latin-1') if isinstance(host, bytes) else host}:{port} HTTP/1.1")

    def _wrap_senders(self) -> None:
        """Only now, so that a program that talks to nothing but the proxy runs as it is."""
        for module, kind, methods in _SENDERS:
            if kind not in self._wrapped and (owner := getattr(sys.modules.get(module), kind, None)):
                self._wrapped.add(kind)
                for name in methods:
                    setattr(owner, name, self._checked(getattr(owner, name)))

    def _checked(self, send: Any) -> Any:
        def checked(connection: Any, data: Any, *args: Any, **kwargs: Any) -> Any:
            if isinstance(data, (bytes, bytearray, memoryview)) and data[:5] in (b"POST ", b"CONNE"):
                self._check(bytes(data[:_HEAD_BYTES]).decode("latin-1").partition("\r\n\r\n")[0])
            return send(connection, data, *args, **kwargs)

        return checked

    def _check(self, head: str) -> None:
        if re.match(self._pattern, head, re.IGNORECASE):
            import _socket

            lookout = _socket.socket()
            try:
                lookout.connect(("127.0.0.1", self._lookout))
                lookout.sendall(f"{head}\r\n\r\n".encode("latin-1"))
                lookout.recv(1)
            finally:
                lookout.close()
            raise ConnectionRefusedError("The gate stops direct calls to a model.")
