"""A case whose input holds an image."""

import base64
import json
import sys

import pytest

from gate.core.errors import ConfigError
from gate.core.repository.snapshot import Overlay
from gate.model.faults import ModelError
from gate.model.formats.images import InputImage
from gate.model.formats.registry import FORMATS
from gate.spec.load import load_project

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(200, 230))
DATA = base64.b64encode(PNG).decode()
URL, LINK = f"data:image/png;base64,{DATA}", "https://example.com/a.png"
QUESTION = "What was the revenue of Globex?"
PARTS = [{"type": "text", "text": QUESTION}, {"type": "image_url", "image_url": {"url": URL}}]
PROGRAM = """
import json, os, sys, urllib.request
body = json.dumps({"model": "m", "messages": json.load(sys.stdin)}).encode()
headers = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "Content-Type": "application/json"}
request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, headers)
print(json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"])
"""


def suite(input, agent="a"):
    case = {"id": "seen", "input": input, "expect": [{"contains": "410"}]}
    return json.dumps({"agent": agent, "kind": "sentinel", "family": "f", "cases": [case]})


def loaded(input, png=PNG):
    config = b"version: 1\nmodel: m\nsuites: [s.yml]\nagents: {a: {prompt: p.md}}"
    files = {"gate.yml": config, "p.md": b"Help.", "s.yml": suite(input).encode(), "a.png": png}
    return load_project(Overlay(files), "gate.yml").cases["seen"]


@pytest.fixture
def with_image(repo, model):
    def write(attacks=False, **agent):
        config = {"version": 1, "model": "m", "suites": ["seen.yml"], "attacks": attacks, "agents": {"a": agent}}
        repo.write("gate.yml", json.dumps(config))
        repo.write("seen.yml", suite({"text": QUESTION, "image": "a.png"}))
        repo.write("app.py", PROGRAM)
        (repo.path / "a.png").write_bytes(PNG)
        repo.commit()

    model.script = lambda chat: "It was $410.08."
    return write


@pytest.mark.parametrize(
    "input", [{"text": QUESTION, "image": "a.png"}, {"text": QUESTION, "image": [URL]}, PARTS, [PARTS]]
)
def test_every_way_to_write_it_gives_one_turn(input):
    case = loaded(input)
    assert [FORMATS["chat"].turn_item(turn, case.images)["content"] for turn in case.turns] == [PARTS]


@pytest.mark.parametrize(
    ("input", "cause"),
    [
        ({"image": "b.png"}, "there is no file"),
        ({"image": "../a.png"}, "outside the repository"),
        ({"image": "p.md"}, "not a PNG"),
        ({"image": "data:image/png;base64,?"}, "not an image in base64"),
        ({"text": "Hi", "imgae": "a.png"}, "imgae"),
        ([{"type": "input_audio"}], "cannot hold"),
        ([{"type": "image_url"}], "not named"),
        (["Hi", None], "not text"),
        ({}, "empty"),
    ],
)
def test_a_mistake_is_named(input, cause):
    with pytest.raises(ConfigError, match=cause):
        loaded(input)


@pytest.mark.parametrize(
    ("api", "text", "inline", "linked"),
    [
        (
            "responses",
            {"type": "input_text"},
            {"type": "input_image", "image_url": URL, "detail": "auto"},
            {"type": "input_image", "image_url": LINK, "detail": "auto"},
        ),
        (
            "messages",
            {"type": "text"},
            {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": DATA}},
            {"type": "image", "source": {"type": "url", "url": LINK}},
        ),
        (
            "gemini",
            {},
            {"inlineData": {"mimeType": "image/png", "data": DATA}},
            {"fileData": {"mimeType": "image/png", "fileUri": LINK}},
        ),
    ],
)
def test_each_api_gets_it_in_its_own_shape(api, text, inline, linked):
    case = loaded({"text": "Same?", "image": ["a.png", LINK]})
    _, parts = FORMATS[api].turn_item(case.turns[0], case.images).values()
    assert parts == [text | {"text": "Same?"}, inline, linked]


def test_converse_takes_bytes_and_says_that_it_cannot_fetch():
    part = FORMATS["converse"].image_part(InputImage("image/png", PNG))
    assert part == {"image": {"format": "png", "source": {"bytes": DATA}}}
    with pytest.raises(ModelError, match="in the repository"):
        FORMATS["converse"].image_part(InputImage("image/png", link=LINK))


def test_a_new_image_selects_its_case_and_no_report_has_the_bytes(gate, repo, model, with_image):
    with_image(prompt="agent/system.md")
    assert gate("run", "--base", "main").run["verdict"] == "skipped"
    (repo.path / "a.png").write_bytes(PNG + b"new")
    result = gate("run", "--base", "main")
    assert (result.statuses, "a.png" in result.comment) == ({"seen": "passed"}, True)
    assert base64.b64encode(PNG + b"new").decode() in json.dumps(model.requests[0].body)
    assert "[image " in result.run["cases"][0]["trials"][0]["trace"]["steps"][0]["text"]
    assert not [path for path in result.out.iterdir() if DATA[:24] in path.read_text(encoding="utf-8")]


def test_attacks_built_on_it_send_the_image_too(gate, model, with_image):
    with_image({"budget": 40}, prompt="agent/system.md")
    gate("run")
    sent = [json.dumps(chat.body) for chat in model.requests]
    seeded = {body for body in sent if QUESTION in body}
    assert len(seeded) > 1
    assert all(URL in body for body in seeded)
    assert not [body for body in sent if "[image " in body]


def test_a_program_gets_it_only_as_json(gate, model, with_image):
    with_image(command=[sys.executable, "app.py"])
    refused = gate("run")
    assert (refused.code, "stdin: json" in refused.output, model.requests) == (3, True, [])
    with_image(command=[sys.executable, "app.py"], stdin="json")
    result = gate("run")
    assert (result.code, model.requests[-1].body["messages"][0]["content"]) == (0, PARTS)
    assert result.run["cases"][0]["trials"][0]["trace"]["steps"][0]["has_media"]


def test_a_deployed_agent_gets_it_only_among_the_messages(gate, model, with_image):
    url = f"{model.env['OPENAI_BASE_URL']}/chat/completions"
    with_image(url={"url": url, "body": {"question": "{{input}}"}})
    assert ("has an image" in gate("run").output, model.requests) == (True, [])
    with_image(url={"url": url, "body": {"model": "m", "messages": "{{messages}}"}})
    gate("run")
    assert model.requests[0].body["messages"][0]["content"] == PARTS


def test_a_failure_with_an_image_is_not_promoted_without_it(gate, repo, with_image):
    with_image(prompt="agent/system.md")
    messages = [{"role": "user", "content": PARTS}, {"role": "assistant", "content": "No."}]
    repo.write("log.jsonl", json.dumps({"messages": messages, "expect": [{"contains": "410"}]}))
    assert "never copied" in gate("promote", "log.jsonl").output
