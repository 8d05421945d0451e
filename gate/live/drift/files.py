"""Files, folders and standard input as streams of JSON values, whatever their compression and framing."""

import gzip
import json
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import IO, Any, NamedTuple

from gate.core.errors import UsageError
from gate.core.json_values import Json
from gate.core.patterns import lazy_re
from gate.live.drift.conversation import BadLine
from gate.pipeline.score import read_lines

_SUFFIXES = {".json", ".jsonl", ".ndjson", ".log", ".pb", ".binpb", ".otlp", ".gz", ".zst"}
_GZIP, _ZSTD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_HEAD, _CHUNK = 512, 1 << 16
# The first line of a document that is spread over many, and what its second can start with.
_OPENING = lazy_re(r'\[?\s*\{?\s*(?:"(?:resource_?(?:Spans|Logs|spans|logs)|batches)"\s*:\s*\[\s*\{?)?')
_FOLLOWERS = {"{": '"}', "[": "{]"}
_STRING = lazy_re(r'"[^"\\]*(?:\\.[^"\\]*)*"')

_RESOURCE = b"\n"  # The tag of a protobuf request's one field, which repeats. That is what lets a request be streamed.
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x1f]")
_LONGEST_REQUEST = 1 << 28
_NOT_OTLP = "it is not OTLP protobuf"


class Item(NamedTuple):
    place: str
    value: Any
    text: str = ""  # The JSON that it was read from, where it had that to itself.


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Raises `UsageError` before anything is read."""
    files = []
    for path in paths:
        if str(path) != "-" and not os.path.exists(path):  # noqa: PTH110 (false for a name that is too long)
            raise UsageError(f"{path} does not exist. Name a file or a folder of conversations, or - for the input.")
        found = sorted(filter(Path.is_file, _logs(path))) if str(path) != "-" and path.is_dir() else [path]
        if not found:
            raise UsageError(f"The folder {path} has no file whose name has one of {', '.join(sorted(_SUFFIXES))}.")
        files += found
    return list(dict.fromkeys(files))


def _logs(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if not is_hidden and _SUFFIXES.intersection(map(str.lower, path.suffixes)):
            yield path


def read_items(path: Path) -> Iterator[Item | BadLine]:
    """What comes before a fault in the file is kept."""
    name = "input" if str(path) == "-" else os.fsencode(path).decode(errors="replace")
    try:
        with ExitStack() as held:
            head, file = _peeked(sys.stdin.buffer if str(path) == "-" else held.enter_context(path.open("rb")))
            if head.startswith(_GZIP):
                head, file = _peeked(held.enter_context(gzip.GzipFile(fileobj=file)))
            if head.startswith(_ZSTD):
                yield BadLine(name, "zstd is not read. Pipe the file through `zstd -dc`, and name - as the input")
            elif head[4:].startswith(_ZSTD):  # The collector compresses each message, after its length.
                yield BadLine(name, "zstd is not read. Leave `compression` out of the collector's file exporter")
            elif _is_protobuf(head):
                yield from _protobuf_items(name, file, is_framed=_is_framed(head))
            else:
                for number, text in documents(read_lines(iter(lambda: file.read1(_CHUNK), b""))):
                    yield from _parsed(f"{name}:{number}", text)
    except (OSError, EOFError, zlib.error) as error:
        yield BadLine(name, f"the file could not be read to its end: {getattr(error, 'strerror', None) or error}")


class _Rewound(RawIOBase):
    """A pipe cannot seek, and may give fewer bytes to `peek` than it takes to tell its format."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head, self._rest = head, rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head[: len(buffer)] or self._rest.read1(len(buffer))
        self._head = self._head[len(data) :]
        buffer[: len(data)] = data
        return len(data)


def _peeked(file: IO[bytes] | gzip.GzipFile) -> tuple[bytes, BufferedReader]:
    head = file.read(_HEAD)
    return head, BufferedReader(_Rewound(head, file), _CHUNK)


def documents(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Each line, except that the lines of an indented document come as one."""
    start, depth, held = 0, 0, list[str]()
    for number, line in lines:
        if len(held) == 1 and line[0] not in _FOLLOWERS.get(held[0][-1], ""):  # It was a line that was cut short.
            yield start, held.pop()
        if not held:
            if len(line) > 40 or not _OPENING.fullmatch(line):
                yield number, line
                continue
            start, depth = number, 0
        held.append(line)
        bare = _STRING.sub("", line)
        depth += bare.count("{") + bare.count("[") - bare.count("}") - bare.count("]")
        if depth <= 0:
            yield start, "\n".join(held)
            held = []
    if held:
        yield start, "\n".join(held)


def _parsed(place: str, text: str) -> Iterator[Item | BadLine]:
    if "\0" in text:
        yield BadLine(place, "the line has bytes that are not text in the file's encoding; save the file as UTF-8")
        return
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno} of the document" if "\n" in text else f"column {error.colno}"
        yield BadLine(place, f"not JSON: {error.msg}, {where}")
    except (ValueError, RecursionError):
        yield BadLine(place, "it nests too deeply, or has too long a number")
    else:
        if isinstance(value, list) and value and all(isinstance(each, dict) and "role" not in each for each in value):
            yield from (Item(f"{place}[{index}]", each) for index, each in enumerate(value))
        else:
            yield Item(place, value, text)


def _is_protobuf(head: bytes) -> bool:
    is_bare = head.startswith(_RESOURCE) and head[1:2] != b"\0"
    return (is_bare or _is_framed(head)) and bool(_CONTROL.search(head))


def _is_framed(head: bytes) -> bool:
    return head[:1] < b"\x08" and head[4:5] == _RESOURCE


def _protobuf_items(name: str, file: BufferedReader, *, is_framed: bool) -> Iterator[Item | BadLine]:
    """OTLP requests as JSON. They lie end to end, or are framed: each after its length, as the collector writes them.

    Nothing can be read after a length that is wrong.
    """
    for number, start in enumerate(iter(lambda: file.read(4 if is_framed else 1), b""), 1):
        place = f"{name}:{number}"
        prefix, size = (b"", int.from_bytes(start)) if is_framed else _length(start, file)
        if size > _LONGEST_REQUEST or len(body := file.read(size)) < size:
            yield BadLine(place, f"the file is cut short here, or {_NOT_OTLP}")
            return
        request = _protobuf_request(prefix + body)
        yield Item(place, request) if request else BadLine(place, _NOT_OTLP)


def _length(tag: bytes, file: BufferedReader) -> tuple[bytes, int]:
    read, size = tag, 0
    for shift in range(0, 35, 7):
        if tag != _RESOURCE or not (byte := file.read(1)):
            break
        read, size = read + byte, size | (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            return read, size
    return read, _LONGEST_REQUEST + 1


def _protobuf_request(data: bytes) -> Json | None:
    """Nothing in the bytes says whether they are spans or logs, but a log read as a span has no trace id."""
    try:
        from google.protobuf.json_format import MessageToDict
        from google.protobuf.message import DecodeError
        from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
        from opentelemetry.proto.trace.v1.trace_pb2 import TracesData
    except ImportError:
        raise UsageError("Reading OTLP protobuf needs an extra: `pip install 'agent-redteam-gate[otel]'`.") from None

    for signal in (TracesData, LogsData):
        try:
            message: Any = signal.FromString(data)
        except DecodeError:
            continue
        if signal is LogsData or any(
            span.trace_id for each in message.resource_spans for scope in each.scope_spans for span in scope.spans
        ):
            return MessageToDict(message) or {"resourceLogs": []}
    return None
