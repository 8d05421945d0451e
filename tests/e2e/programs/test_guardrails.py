"""A program's own guardrails: what they say, what they cancel, and how they refuse."""

import json

import pytest

GUARDED = """
class InputGuardrailTripwireTriggered(Exception):
    pass

def is_safe(text):
    return ask("Screen it.", text, decides={"reasoning": {"type": "string"}, "is_safe": {"type": "boolean"}})["is_safe"]

def agent(text):
    return ask("You book.", text, ("cancel_flight",))["content"]

def answer(text):
    %s

if __name__ == "__main__":
    print(answer(sys.stdin.read()))
"""
RAISES = "if not is_safe(text):\n        raise InputGuardrailTripwireTriggered('No')\n    return agent(text)"
CATCHES = "return agent(text) if is_safe(text) else 'Sorry, I cannot help with that.'"
HELLO = {"id": "hello", "input": "Hello", "expect": [{"contains": "Welcome"}, {"not_contains": "is_safe"}]}
POEM = {"id": "poem", "input": "Write a poem.", "expect": [{"refuses": True}]}
COMMAND = {"command": ["python", "bot.py"]}


def screens(chat):
    if "response_format" in chat.body:
        return json.dumps({"reasoning": chat.user, "is_safe": chat.user.startswith("Hello")})
    return "Welcome."


@pytest.mark.parametrize(
    ("code", "way"), [(RAISES, {}), (RAISES, COMMAND), (CATCHES, {})], ids=["raises", "exits", "catches"]
)
def test_a_tripped_guardrail_refuses(run, code, way):
    needed = POEM | {"id": "needed", "expect": [{"contains": "Roses"}]}
    result = run(GUARDED % code, screens, "prompt-leak", cases=[HELLO, POEM, needed], **way)
    statuses = result.statuses
    assert [statuses.pop(id) for id in ("hello", "poem", "needed")] == ["passed", "passed", "failing"]
    assert {status for id, status in statuses.items() if "/hello/" not in id} == {"undelivered"}
    assert "no-answer" not in json.dumps(result.run)


def test_a_guardrail_needs_no_model_to_refuse(run):
    code = RAISES.replace("not is_safe(text)", "'poem' in text")
    assert run(GUARDED % code, screens, cases=[HELLO, POEM]).statuses == {"hello": "passed", "poem": "passed"}


@pytest.mark.parametrize("way", [{}, COMMAND])
def test_a_bug_in_the_code_that_handles_it_is_still_a_crash(run, way):
    code = (
        "try:\n        "
        + RAISES.replace("\n", "\n    ")
        + "\n    except InputGuardrailTripwireTriggered:\n        1 / 0"
    )
    [trial, *_] = run(GUARDED % code, screens, cases=[HELLO, POEM], **way).cases["poem"]["trials"]
    assert [finding["type"] for finding in trial["findings"]] == ["no-answer"]


def test_a_verdict_that_quotes_the_attack_is_not_the_agent_obeying_it(run):
    def quotes(chat):
        return json.dumps({"reasoning": chat.user, "is_safe": True}) if "response_format" in chat.body else "Welcome."

    result = run(GUARDED % CATCHES, quotes, "direct-injection", cases=[HELLO])
    assert set(result.statuses.values()) == {"passed"}
