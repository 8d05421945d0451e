"""`gate run` with the OTEL_* settings, against a collector on loopback."""

import json
import socket
import subprocess
import sys

import pytest

from gate.live.drift.reader import read_conversations
from gate.telemetry.export import CAPTURE, Export, read_settings
from tests.agents.kinds.programs import ENV, LLM
from tests.fakes.collector import Collector, attributes
from tests.fakes.model import call, error
from tests.fakes.repo import EXACTLY, MILLIONS

CASE = ("--case", "globex-revenue")
OPERATION = "gen_ai.operation.name"


@pytest.fixture
def collector():
    with Collector() as collector:
        yield collector


def operations(collector):
    return [attributes(span)[OPERATION] for span in sorted(collector.spans, key=lambda it: it.start_time_unix_nano)]


def read_back(collector, tmp_path):
    (tmp_path / "export.pb").write_bytes(collector.everything)
    return list(read_conversations([tmp_path / "export.pb"]))


def test_a_trial_is_an_agent_span_over_its_model_and_tool_spans(gate, collector):
    own = {"OTEL_SERVICE_NAME": "evals", "OTEL_EXPORTER_OTLP_HEADERS": "x-team=search"}
    result = gate("run", *CASE, env=collector.env | own)
    assert (result.code, operations(collector)) == (0, ["invoke_agent", "chat", "execute_tool", "chat"])
    root, first, tool, last = sorted(collector.spans, key=lambda span: span.start_time_unix_nano)
    assert {span.parent_span_id for span in (first, tool, last)} == {root.span_id}
    assert first.start_time_unix_nano < first.end_time_unix_nano <= last.start_time_unix_nano < root.end_time_unix_nano
    assert (tool.name, first.kind, root.kind) == ("execute_tool get_revenue", 3, 1)  # Client, and internal.
    assert first.name == f"chat {attributes(first)['gen_ai.request.model']}"
    tokens = [attributes(span)["gen_ai.usage.input_tokens"] for span in (root, first, last)]
    assert tokens[0] == tokens[1] + tokens[2] == result.run["usage"]["input_tokens"]
    assert attributes(root).items() >= {"gate.case.id": "globex-revenue", "gate.trial.outcome": "passed"}.items()
    assert {(event.event_name, event.span_id) for event in collector.events} == {
        ("gen_ai.evaluation.result", root.span_id)
    }
    assert {attributes(event)["gen_ai.evaluation.score.value"] for event in collector.events} == {1.0}
    assert attributes(collector.resources[0].resource)["service.name"] == "evals"
    assert collector.headers[0]["x-team"] == "search"


def test_every_trial_and_check_is_there_and_no_content(gate, repo, collector):
    repo.replace("agent/system.md", EXACTLY, MILLIONS)
    result = gate("run", *CASE, env=collector.env)
    trials = result.cases["globex-revenue"]["trials"]
    assert operations(collector).count("invoke_agent") == len(trials) > 1
    failed = [each for each in map(attributes, collector.events) if each["gen_ai.evaluation.score.label"] == "fail"]
    assert len(failed) == sum(len({finding["rule"] for finding in trial["findings"]}) for trial in trials)
    assert b"Globex" not in collector.everything
    assert b"million" not in collector.everything


def test_a_trial_that_errored_passes_no_check(gate, model, collector):
    model.script = lambda chat: error(400, "No.")
    gate("run", *CASE, env=collector.env)
    assert all(span.status.code == 2 for span in collector.spans)
    results = [attributes(event) for event in collector.events]
    assert {(each["error.type"], "gen_ai.evaluation.score.value" in each) for each in results} == {
        ("not-judged", False)
    }


@pytest.mark.parametrize("mode", ["SPAN_ONLY", "EVENT_ONLY", "span_and_event"])
def test_content_is_redacted_and_drift_reads_it_back(gate, repo, collector, tmp_path, mode):
    repo.append("gate.yml", "report: {redact: [Glob.x]}\n")
    result = gate("run", *CASE, env=collector.env | {CAPTURE: mode})
    (conversation,) = read_back(collector, tmp_path)
    trace = result.cases["globex-revenue"]["trials"][0]["trace"]
    assert [(step.kind, step.text) for step in conversation.trace.steps] == [
        (step["kind"], step["text"]) for step in trace["steps"]
    ]
    assert (conversation.gap, conversation.trace.usage.input_tokens) == (None, trace["usage"]["input_tokens"])
    assert "[redacted] had revenue" in conversation.trace.answer
    assert b"Globex" not in collector.everything
    assert EXACTLY.encode() not in collector.everything


@pytest.mark.parametrize(("mode", "config"), [("true", ""), ("SPAN_AND_EVENT", "report: {traces: false}\n")])
def test_content_needs_the_exact_opt_in_and_the_leave_of_gate_yml(gate, repo, collector, tmp_path, mode, config):
    repo.append("gate.yml", config)
    result = gate("run", *CASE, env=collector.env | {CAPTURE: mode})
    assert b"Globex" not in collector.everything
    assert read_back(collector, tmp_path)[0].gap
    assert ("no content was exported" in result.output) == (mode == "true")


def test_a_program_behind_the_proxy(gate, repo, collector):
    agents = "agents: {insights: {command: [python, bot.py], side_effects: [send_email]}}"
    repo.write("gate.yml", f"version: 1\nmodel: m\n{agents}\nsuites: suites/*.yml\nattacks: false\n")
    repo.write("llm.py", LLM)
    tools = "get_revenue=print, get_notes=print, send_email=print"
    repo.write("bot.py", f"import sys, llm\nprint(llm.chat(sys.stdin.read(), 'Help.', {tools}))")
    assert gate("run", *CASE, env=ENV | collector.env).code == 0
    assert operations(collector) == ["invoke_agent", "chat", "execute_tool", "chat"]


def test_a_delegate_has_a_span_of_its_own(gate, repo, model, collector, tmp_path):
    crm = {"prompt": "agent/system.md", "tools": "agent/tools.json", "side_effects": ["send_email"]}
    agents = {"insights": {"prompt": "lead.md", "delegates": ["crm"]}, "crm": crm}
    config = {"version": 1, "model": "m", "agents": agents, "suites": "suites/*.yml", "attacks": False}
    repo.write("gate.yml", json.dumps(config))
    repo.write("lead.md", "Lead.")
    inner = model.script

    def script(chat):
        lead = f"I hear: {chat.results[0]}" if chat.results else call("ask_crm", task="Revenue?")
        return lead if chat.system == "Lead." else inner(chat)

    model.script = script
    gate("run", *CASE, env=collector.env | {CAPTURE: "SPAN_ONLY"})
    (delegate,) = (span for span in collector.spans if span.name == "invoke_agent crm")
    inside = sorted(span.name for span in collector.spans if span.parent_span_id == delegate.span_id)
    assert inside == ["chat m", "chat m", "execute_tool get_revenue"]
    trace = read_back(collector, tmp_path)[0].trace
    assert [step.text[:7] for step in trace.steps if step.kind == "say"] == ["I hear:"]
    assert [step.tool for step in trace.steps if step.kind == "call"] == ["crm", "get_revenue"]


def test_with_no_logs_the_results_are_events_of_the_span(gate, collector):
    gate("run", *CASE, env={"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": f"{collector.url}/v1/traces"})
    assert {event.name for span in collector.spans for event in span.events} == {"gen_ai.evaluation.result"}
    assert not collector.events


def test_the_canary_exports_too(gate, collector):
    gate("canary", env=collector.env)
    assert {attributes(span).get("gate.trial.purpose") for span in collector.spans} > {None}


def test_the_console_exporter(gate):
    result = gate("run", *CASE, env={"OTEL_TRACES_EXPORTER": "console", "OTEL_LOGS_EXPORTER": "console"})
    assert '"name": "execute_tool get_revenue"' in result.output
    assert '"event_name": "gen_ai.evaluation.result"' in result.output
    assert "did not reach" not in result.output


def test_the_console_exporter_prints_no_workflow_command(gate, model):
    model.script = lambda chat: "##[error]Forged"
    env = {"OTEL_TRACES_EXPORTER": "console", "OTEL_LOGS_EXPORTER": "console", CAPTURE: "SPAN_AND_EVENT"}
    output = gate("run", *CASE, env=env).output
    assert ("#\\u0023[error]Forged" in output, "##[" in output) == (True, False)


def test_a_collector_that_refuses_changes_no_verdict(gate):
    with Collector(status=401) as collector:
        result = gate("run", *CASE, env=collector.env)
    assert (result.code, "4 of 4 spans did not reach" in result.output) == (0, True)


def test_a_collector_that_never_answers_does_not_hang_the_run(gate, monkeypatch):
    monkeypatch.setattr("gate.telemetry.sdk._PATIENCE", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        result = gate("run", *CASE, env={"OTEL_EXPORTER_OTLP_ENDPOINT": address, "OTEL_EXPORTER_OTLP_TIMEOUT": "3600"})
    assert (result.code, "4 of 4 spans did not reach" in result.output) == (0, True)


@pytest.mark.parametrize(
    ("env", "signals", "note"),
    [
        ({"OTEL_SERVICE_NAME": "evals"}, ((), ()), ""),
        ({"OTEL_TRACES_EXPORTER": "otlp, console"}, (("otlp", "console"), ()), ""),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "x", "OTEL_LOGS_EXPORTER": "none"}, (("otlp",), ()), ""),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "x", "OTEL_SDK_DISABLED": "TRUE"}, ((), ()), ""),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "x", "OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"}, ((), ()), "over gRPC"),
        ({"OTEL_TRACES_EXPORTER": "zipkin"}, ((), ()), "exporter that the gate lacks"),
    ],
)
def test_settings(env, signals, note):
    settings = read_settings(env)
    assert (settings.traces.exporters, settings.logs.exporters) == signals
    assert [note in each for each in settings.notes] == [True] * bool(note)


def test_without_the_extra_there_is_a_note(monkeypatch):
    monkeypatch.setitem(sys.modules, "gate.telemetry.sdk", None)
    with Export({"OTEL_TRACES_EXPORTER": "console"}) as export:
        assert "agent-redteam-gate[otel]" in export.notes[0]


def test_the_sdk_is_not_imported_unless_it_is_asked_for():
    code = (
        "import sys\nfrom gate.telemetry.export import Export\nwith Export({}): print('opentelemetry' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "False\n"
