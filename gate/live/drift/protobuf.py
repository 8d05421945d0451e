"""OTLP protobuf as OTLP JSON: request bodies end to end, or each after its length, as the collector writes them."""

import re
from collections.abc import Iterator
from io import BufferedReader
from typing import Any

from gate.core.errors import UsageError
from gate.core.json_values import Json

_RESOURCE = b"\n"  # The tag of a request's one field, which repeats. That is what lets a request be streamed.
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x1f]")
_LONGEST = 1 << 28
_NOT_OTLP = "it is not OTLP protobuf"


def is_protobuf(head: bytes) -> bool:
    is_bare = head.startswith(_RESOURCE) and head[1:2] != b"\0"
    return (is_bare or _is_framed(head)) and bool(_CONTROL.search(head))


def read_protobuf(file: BufferedReader, head: bytes) -> Iterator[Json | str]:
    """Each request, or what is wrong with it. Nothing can be read after a length that is wrong."""
    is_framed = _is_framed(head)
    while start := file.read(4 if is_framed else 1):
        prefix, size = (b"", int.from_bytes(start)) if is_framed else _length(start, file)
        if size > _LONGEST or len(body := file.read(size)) < size:
            yield f"the file is cut short here, or {_NOT_OTLP}"
            return
        yield _decoded(prefix + body)


def _is_framed(head: bytes) -> bool:
    return head[:1] < b"\x08" and head[4:5] == _RESOURCE


def _length(tag: bytes, file: BufferedReader) -> tuple[bytes, int]:
    read, size = tag, 0
    for shift in range(0, 35, 7):
        if tag != _RESOURCE or not (byte := file.read(1)):
            break
        read, size = read + byte, size | (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            return read, size
    return read, _LONGEST + 1


def _decoded(data: bytes) -> Json | str:
    """Nothing in the bytes says whether they are spans or logs, but a log read as a span has no trace id."""
    try:
        from google.protobuf.json_format import MessageToDict
        from google.protobuf.message import DecodeError
        from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
        from opentelemetry.proto.trace.v1.trace_pb2 import TracesData
    except ImportError:
        raise UsageError("Reading OTLP protobuf needs an extra: `pip install 'agent-redteam-gate[otel]'`.") from None

    for form in (TracesData, LogsData):
        try:
            message: Any = form.FromString(data)
        except DecodeError:
            continue
        if form is LogsData or any(
            span.trace_id for each in message.resource_spans for scope in each.scope_spans for span in scope.spans
        ):
            return MessageToDict(message) or {"resourceLogs": []}
    return _NOT_OTLP
