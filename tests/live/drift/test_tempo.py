import base64
import json

import pytest
from click.testing import CliRunner

from gate.cli.main import main
from gate.live.drift.reader import read_conversations


def span(id, start, end, parent=0, **attributes):
    """With ids in base64, as Tempo writes them."""
    ids = {"traceId": b"t" * 16, "spanId": bytes([id] * 8), "parentSpanId": bytes([parent] * 8)}
    return {key: base64.b64encode(value).decode() for key, value in ids.items()} | {
        "startTimeUnixNano": f"178000000{start}000000000",
        "endTimeUnixNano": f"178000000{end}000000000",
        "attributes": [
            {"key": f"gen_ai.{k.replace('_', '.')}", "value": {"stringValue": v}} for k, v in attributes.items()
        ],
    }


def chat(part=None, parent=0):
    asked = json.dumps([{"role": "user", "parts": [{"type": "text", "content": "Where?"}]}])
    parts = [{"type": "text", "content": "<think>Leeds?</think>York."}, *filter(None, [part])]
    said = json.dumps([{"role": "assistant", "parts": parts}])
    return span(3, 2, 3, parent, operation_name="chat", input_messages=asked, output_messages=said)


def read(tmp_path, export):
    (path := tmp_path / "trace.json").write_text(json.dumps(export, indent=2))
    (found,) = read_conversations([path])
    return found


def batches(*spans, scopes="scopeSpans"):
    return [{"resource": {}, scopes: [{"spans": spans}]}]


@pytest.mark.parametrize(
    "export",
    [
        {"batches": batches(chat())},
        {"batches": batches(chat(), scopes="instrumentationLibrarySpans")},
        {"trace": {"resourceSpans": batches(chat())}, "metrics": {}},
    ],
)
def test_each_of_tempos_shapes_is_read(tmp_path, export):
    found = read(tmp_path, export)
    assert (found.id, found.trace.answer, found.gap) == ("74" * 16, "York.", None)


def test_a_partial_trace_is_refused(tmp_path):
    assert "only a part" in read(tmp_path, {"trace": {"resourceSpans": batches(chat())}, "status": "PARTIAL"}).problem


@pytest.mark.parametrize(("start", "end", "is_whole"), [(1, 4, True), (4, 5, False)])
def test_an_empty_agent_span_is_a_gap_unless_a_model_ran_within_it(tmp_path, start, end, is_whole):
    gateway = span(1, start, end, operation_name="invoke_agent")
    assert (read(tmp_path, {"batches": batches(gateway, chat(parent=2))}).gap is None) == is_whole


def test_an_unknown_part_is_a_gap(tmp_path):
    assert read(tmp_path, {"batches": batches(chat({"type": "action", "name": "wipe"}))}).gap


def test_gate_score_reads_an_export_too():
    asked = chat()
    asked["attributes"].append({"key": "gate.expect", "value": {"stringValue": '[{"contains": "Leeds"}]'}})
    done = CliRunner().invoke(main, ["score", "-"], input=json.dumps({"batches": batches(asked)}, indent=2))
    scored = json.loads(done.stdout)
    assert (done.exit_code, scored["id"], scored["findings"][0]["type"]) == (1, "74" * 16, "missing-text")
