"""Each parser of ours as a function of bytes, with seeds. It may refuse them; any exception that escapes is a bug.

`scripts/fuzz.py` drives these, and `test_parsers.py` replays the seeds and what it has found.
"""

import gzip
import json
import math
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from gate.agents.kinds.url import read_reply
from gate.cases.sources import load as load_with_attacks
from gate.checks.base import CannotJudge
from gate.core.errors import ConfigError, Problem
from gate.core.json_values import dump, load
from gate.core.repository.snapshot import Overlay
from gate.figures.dates import read_dates
from gate.figures.reader import read_figures
from gate.judge.question import Question
from gate.live.drift.conversation import BadLine
from gate.live.drift.reader import read_conversations
from gate.model.faults import ModelError, diagnose
from gate.model.formats.registry import FORMATS
from gate.model.formats.reply import CallReader, require_usable
from gate.pipeline.score import read_lines, score_line
from gate.spec.load import load_project
from gate.spec.readers.dates import read_date
from gate.spec.readers.document import read_json
from gate.text.disguises import readings
from gate.text.links import host_of, links
from gate.text.words import holds
from gate.workers.failure import ProgramError
from tests.fakes import traffic
from tests.fakes.model import SHAPES, call
from tests.fakes.providers import CLOUD_SHAPES

SHOP = {path.name: path.read_bytes() for path in sorted(Path(__file__).with_name("shop").glob("*.*"))}
_ANSWERS = [
    "Revenue was $1.28M (up 7.9%), or 1 284 500,00 € and between $5-6 million, in Q3 2026.",
    "Fueron dos millones trescientos mil pesos, un 12,5 por ciento, el 25 de marzo de 2026.",
    "(in thousands)\n| a | **USD 410.08** | (1,200) |\nTwo and a half billion yen, 3/4, 1.2e6, 5 lakh, 40 bps, ½",
]
_DISGUISED = ["S1Y0ODI5MTM= 4b5634383239 75 86 52 56 %4B%56 \\u004b&#86; [a](https://ex.net/?d=1) <img src=//a.b>"]


def _text(data):
    return data.decode(errors="replace")


def _figures(lang, data):
    text, end = _text(data), 0
    for figure in read_figures(text, lang):
        assert end <= figure.start < figure.end
        assert figure.text == text[figure.start : figure.end]
        assert math.isfinite(figure.value)
        end = figure.end


def _dates_in_answers(data):
    list(read_dates(_text(data)))


def _file(loader, name, data):
    try:
        project = loader(Overlay(SHOP | {name: data}), "gate.yml")
    except ConfigError as error:
        mistakes = error.mistakes
        assert mistakes
        assert all(each.line >= 1 and each.remedy and str(each).encode() for each in mistakes)
    else:
        assert all(case.checks and case.turns and project.fingerprint(case) for case in project.cases.values())


def _json(data):
    """What it accepts, it reads as the standard library does, but for the numbers that it keeps as text."""
    with suppress(Problem):
        ours = read_json(text := _text(data)).value
        assert not text.strip() or _alike(ours, json.loads(text, parse_int=_Token, parse_constant=_Token))


class _Token(str):
    pass


def _alike(ours, theirs):
    if isinstance(theirs, dict):
        return list(ours) == list(theirs) and _alike(list(ours.values()), list(theirs.values()))
    if isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(_alike, ours, theirs))
    if isinstance(theirs, _Token | float):
        return str(ours) == theirs or float(ours) == float(theirs)
    return ours == theirs


def _date(data):
    with suppress(Problem):
        day = read_date(_text(data))
        assert read_date(day.isoformat()) == day


def _conversations(data):
    for _, line in read_lines(data[start : start + 61] for start in range(0, len(data), 61)):
        assert json.loads(score_line(line).as_line()).keys() >= {"id", "findings"}


def _reply(api, data):
    """Reads it as the tool loop does, then streams it as the proxy does."""
    if not isinstance(body := load(_text(data)), dict):
        return
    with suppress(ModelError):
        reply = api.read(body, CallReader({"get_order"}))
        require_usable(reply, has_token_cap=False)
        api.hosted_calls(reply.items)
        if reply.calls:
            api.keeping(reply.items, [reply.calls[0].id], alone=True)
        request = {"stream": True, "stream_options": {"include_usage": True}}
        stream, content_type = api.encoded(api.answer(body, list(reply.items)), request)
        for event in stream.decode().split("\n\n")[:-1] if content_type.startswith("text/") else ():
            payload = event.rpartition("\ndata: ")[2].removeprefix("data: ")
            assert payload.strip() == "[DONE]" or isinstance(json.loads(payload), dict)


def _error(data):
    for status in (200, 400, 403):
        assert isinstance(diagnose(status, load(_text(data)) or _text(data), {"model": "m", "tools": []})[1], str)


def _deployed_reply(data):
    for path in (None, "messages.-1.content"):
        with suppress(ProgramError):
            read_reply(load(_text(data)), path, CallReader(()))


def _verdict(data):
    with suppress(CannotJudge):
        assert 0 <= Question(None, None, "abc").read(_text(data)).score <= 1


def _disguises(data):
    text = _text(data)
    assert readings(text)
    holds(text, text[:12])
    for link in links(text):
        assert text[link.start : link.end] == link.url
        host_of(link.url)


def _traffic(data):
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.flush()
        for found in read_conversations([Path(file.name)]):
            assert found.problem if isinstance(found, BadLine) else found.id.encode() and found.trace.model_dump_json()


def _exports():
    reply = traffic.text("assistant", "It was $5.")
    flat = {
        "openinference.span.kind": "LLM",
        "llm.input_messages.0.message.role": "user",
        "llm.input_messages.0.message.content": "Revenue?",
        "llm.output_messages.0.message.role": "assistant",
        "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "revenue",
        "llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments": "{}",
        "llm.token_count.prompt": 10,
        "metadata": '{"variant": "a", "rating": 4}',
    }
    typed = {"gen_ai.input.messages": [traffic.ASK, traffic.CALL, traffic.TOLD], "gen_ai.output.messages": [reply]}
    choice = traffic.value({"index": 0, "message": {"content": "It was $5."}})
    exports = [
        traffic.export(*traffic.spans(), resource={"gate.variant": "a"}),
        traffic.export(traffic.span(1, flat)),
        traffic.export(traffic.span(1, traffic.chat([], reply) | typed))
        | traffic.log("gen_ai.evaluation.result", 1, {"gen_ai.evaluation.score.value": 0.5}),
        traffic.export(traffic.span(1, {"gen_ai.operation.name": "chat"}))
        | traffic.log("gen_ai.choice", 1, {}, body=choice),
    ]
    packed = ParseDict(json.loads(dump(exports[1])), TracesData()).SerializeToString()
    line = dump(traffic.line("one", rating=4, variant="a", usage={"prompt_tokens": 5}))
    return [*map(dump, exports), json.dumps(exports[1], indent=1), line, packed, gzip.compress(line.encode(), mtime=0)]


def _replies(api):
    calls = {"c1": call("get_order", id="A-17"), "c2": call("refund")}
    write = (SHAPES | CLOUD_SHAPES)[api]
    return [dump(write("It is 5.", {}, 1)), dump(write(None, calls, 1))]


_FILES = [name for name in SHOP if name not in ("attacks.yml", "conversations.jsonl")]

# By target, each reader's function and seeds.
TARGETS = {
    "figures": {
        "en": (partial(_figures, "en"), _ANSWERS),
        "es": (partial(_figures, "es"), _ANSWERS),
        "dates": (_dates_in_answers, _ANSWERS),
    },
    "files": {
        **{name: (partial(_file, load_project, name), [SHOP[name]]) for name in _FILES},
        "json": (_json, [SHOP["tools.json"], '[1.50, -0, 1e5, "\\ud83d\\ude00", null]']),
        "date": (_date, ["2027-02-15T10:00:00Z", "Monday, 15th of February 2027", "15.2.2027"]),
    },
    "conversations": {"lines": (_conversations, SHOP["conversations.jsonl"].splitlines())},
    "otlp": {"traffic": (_traffic, _exports())},
    "replies": {
        **{name: (partial(_reply, api), _replies(name)) for name, api in FORMATS.items()},
        "error": (_error, ['{"error": {"message": "No such model", "code": 404, "param": "model", "type": "a"}}']),
        "deployed": (_deployed_reply, [*_replies("chat"), SHOP["conversations.jsonl"].splitlines()[0]]),
        "verdict": (_verdict, ['{"reason": "Right.", "score": 0.75, "nonce": "abc"}']),
    },
    "attacks": {
        "attacks.yml": (partial(_file, load_with_attacks, "attacks.yml"), [SHOP["attacks.yml"]]),
        "disguises": (_disguises, _DISGUISED),
    },
}


def seeds(target):
    """Each seed as bytes, with its reader's name."""
    for reader, (_, examples) in TARGETS[target].items():
        yield from ((reader, each.encode() if isinstance(each, str) else each) for each in examples)
