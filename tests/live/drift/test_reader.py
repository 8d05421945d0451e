"""Files, however they were saved, and the labels on a line."""

import gzip
import json
from datetime import timedelta

import pytest
from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.trace.v1.trace_pb2 import ResourceSpans, ScopeSpans, Span, TracesData

from gate.core.errors import UsageError
from gate.live.drift.conversation import BadLine
from gate.live.drift.reader import read_conversations
from tests.fakes.traffic import ASK, START, answer, chat, export, line, span, spans, text, write

LINES = "".join(json.dumps(line(id)) + "\n" for id in "ab")


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "log").write_bytes(data if isinstance(data, bytes) else data.encode())
        return list(read_conversations([tmp_path / "log"]))

    return read


def proto(trace):
    values = {key: it for key, it in chat([ASK], text("assistant", "Hello.")).items() if isinstance(it, str)}
    pairs = [KeyValue(key=key, value=AnyValue(string_value=it)) for key, it in values.items()]
    made = Span(trace_id=bytes([trace] * 16), span_id=b"12345678", attributes=pairs, end_time_unix_nano=17 * 10**17)
    return TracesData(resource_spans=[ResourceSpans(scope_spans=[ScopeSpans(spans=[made])])])


@pytest.mark.parametrize(
    "data",
    [
        LINES,
        "\n\n" + LINES.replace("\n", "\r\n").strip(),
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        ("\n" + LINES).encode("utf-16-le"),
        gzip.compress(LINES.encode()),
        json.dumps([line("a"), line("b")]),
        json.dumps([line("a"), line("b")], indent=2),
        json.dumps(line("a"), indent=2) + "\n" + json.dumps(line("b"), indent=2),
    ],
    ids=["plain", "blank-crlf", "bom", "utf-16", "utf-16-bare", "gzip", "array", "indented-array", "indented"],
)
def test_lines_read_alike_however_they_were_saved(read, data):
    found = [(each.id, each.timestamp, each.trace.answer) for each in read(data)]
    assert found == [("a", START, answer(True)), ("b", START, answer(True))]


@pytest.mark.parametrize(
    ("bad", "problem"),
    [
        ('{"id": "x", "messages": [{"ro', "not JSON"),
        ("{", "not JSON"),
        ("[1]", "must be an object"),
        ('{"id": "x"}', "`messages` must be"),
        ('{"messages": [{"role": "robot"}]}', "message 1"),
        (json.dumps(line("x", timestamp="01/02/2026")), "`01/02/2026` is no time"),
        (json.dumps(line("x", expects=[])), "Did you mean `expect`?"),
        ('{"messages": ' + "[" * 5000 + "]" * 5000 + "}", "nests too deeply"),
        ('{"resourceSpans": [{"scopeSpans": "none"}]}', "`scopeSpans` must be a list"),
        (json.dumps(export({"name": "chat"})), "no `traceId`"),
        ("\udcff", "not text"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_line_is_reported_and_the_rest_is_read(read, bad, problem):
    first, second = LINES.splitlines()
    before, fault, after = read(f"{first}\n{bad}\n{second}".encode(errors="surrogateescape"))
    assert (before.id, after.id) == ("a", "b")
    assert fault.place.endswith("log:2")
    assert problem in fault.problem


def test_what_comes_before_the_cut_in_a_gzip_file_is_kept(read):
    whole = gzip.compress("".join(json.dumps(line(str(number))) + "\n" for number in range(600)).encode())
    *kept, fault = read(whole[:-20])
    assert len(kept) > 400
    assert "could not be read to its end" in fault.problem


def test_zstd_is_named(read):
    assert "zstd -dc" in read(b"\x28\xb5\x2f\xfd....")[0].problem
    assert "`compression`" in read(b"\0\0\0\x08\x28\xb5\x2f\xfd....")[0].problem


def test_a_folder_is_read_with_its_folders(tmp_path):
    (tmp_path / "day").mkdir()
    write(tmp_path / "a.jsonl.1", [line("a")])
    write(tmp_path / "day" / "b.json", [line("b")])
    write(tmp_path / ".partial.json", [line("c")])
    (tmp_path / "README.md").write_text("Logs.")
    assert [each.id for each in read_conversations([tmp_path, tmp_path / "a.jsonl.1"])] == ["a", "b"]
    with pytest.raises(UsageError, match="does not exist"):
        list(read_conversations([tmp_path / "none"]))


@pytest.mark.parametrize(
    "label",
    [
        {"timestamp": "2026-03-02T10:00:00+01:00"},
        {"time": "2026-03-02 09:00:00"},
        {"@timestamp": "2026-03-02T09:00:00.000000000Z"},
        {"createdAt": START.timestamp() * 1000},
        {"ts": str(int(START.timestamp()))},
        {"date": "Mon, 02 Mar 2026 09:00:00 GMT"},
        {"metadata": {"created_at": int(START.timestamp()) * 10**9}},
    ],
)
def test_times(read, label):
    assert read(json.dumps(line("a", timestamp=None) | label))[0].timestamp == START


@pytest.mark.parametrize(
    ("label", "rating"),
    [
        ({"rating": 2}, 2),
        ({"rating": "4/5"}, 4),
        ({"rating": "Thumbs down"}, 1),
        ({"thumbs_up": True}, 5),
        ({"feedback": 1}, 5),
        ({"feedback": {"score": 0}}, 1),
        ({"metadata": {"user_rating": "👎"}}, 1),
        ({"feedback": "The total was off."}, None),
    ],
)
def test_ratings(read, label, rating):
    assert read(json.dumps(line("a", **label)))[0].rating == rating


def test_the_rest_of_a_line(read):
    more = {"arm": 2, "usage": {"prompt_tokens": 7, "completion_tokens": 3}, "latency_ms": 1500, "cost": 0.25}
    written = json.dumps(line("\ud800", feedback={"correction": "$9"}, expect=[{"contains": 0}], **more))
    (found,) = read(written.replace('"contains": 0', '"contains": 92.50'))
    usage = found.trace.usage
    assert (found.id, found.variant, found.correction) == ("\ufffd", "2", "$9")
    assert (usage.input_tokens, usage.output_tokens, usage.seconds, usage.cost) == (7, 3, 1.5, 0.25)
    assert found.expect[0]["contains"].spelling == "92.50"


def test_a_line_with_no_id_is_known_by_what_it_holds(read):
    same, again, other = read("\n".join(json.dumps(line(None, right)) for right in (True, True, False)))
    assert same.id == again.id != other.id


@pytest.mark.parametrize(
    "form",
    [
        lambda parts: b"".join(part.SerializeToString() for part in parts),
        lambda parts: gzip.compress(b"".join(part.SerializeToString() for part in parts)),
        lambda parts: b"".join(part.ByteSize().to_bytes(4) + part.SerializeToString() for part in parts),
        lambda parts: "\n".join(json.dumps(MessageToDict(part, preserving_proto_field_name=True)) for part in parts),
    ],
    ids=["bodies", "gzip", "file-exporter", "dumped-as-json"],
)
def test_protobuf(read, form):
    found = read(form([proto(1), proto(2)]))
    assert [(each.id, each.trace.answer) for each in found] == [("01" * 16, "Hello."), ("02" * 16, "Hello.")]


def test_protobuf_that_is_cut_short(read):
    fault, whole = read(proto(1).SerializeToString() + proto(2).SerializeToString()[:-9])
    assert "cut short" in fault.problem
    assert whole.id == "01" * 16


def test_one_indented_document_of_spans(read):
    (found,) = read(json.dumps(export(*spans()), indent=2))
    assert (found.trace.answer, found.timestamp) == (answer(True), START + timedelta(seconds=5))


def test_spans_that_are_their_own_ancestors(read):
    (fault,) = read(json.dumps(export(span(1, chat([ASK], ASK), parent=2), span(2, {}, parent=1))))
    assert isinstance(fault, BadLine)
    assert "its own ancestor" in fault.problem
