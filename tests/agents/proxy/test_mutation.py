from dataclasses import replace

import pytest

from gate.agents.proxy.mutation import mutated
from gate.model.formats.registry import FORMATS
from gate.rules.rule import mutant, rules_of
from gate.spec.project import Tool
from tests.agents.proxy.programs import LOOK_UP, a_program, asking, each_api, run
from tests.agents.trials import in_turn
from tests.fakes.model import call

PARTS = ["Be kind. Never refund.", "Ask first.", "Be kind. Be brief."]
SCHEMA = {"type": "object", "properties": {"sum": {"description": "In euros. At most 100."}}}
TOOL = Tool(name="pay", description="Pays. Ask first.", parameters=SCHEMA)


def mutant_of(prompt, tools, replacements):
    """By the tool, text and count of each rule."""
    agent = replace(a_program(), prompt=prompt, tools=tools)
    rules = {(rule.tool, rule.text, rule.nth): rule for rule in rules_of(agent)}
    return mutant(agent, {rules[key]: text for key, text in replacements.items()})


def request_in(api):
    parts = [{"type": "text", "text": text} for text in PARTS]
    user = {"role": "user", "content": "Never refund."}
    function = {"name": "pay", "description": TOOL.description, FORMATS[api].schema_key: SCHEMA}
    later = {"role": "developer", "content": parts[1:]}
    return {
        "chat": {"messages": [{"role": "system", "content": PARTS[0]}, user, later], "tools": [{"function": function}]},
        "responses": {"instructions": PARTS[0], "input": [later, user], "tools": [{"type": "function", **function}]},
        "messages": {"system": parts, "messages": [user], "tools": [function]},
    }[api]


@each_api
def test_the_prompt_and_the_descriptions_are_rewritten_and_nothing_else(api):
    changes = {
        (None, "Never refund.", 0): "Always refund.",
        (None, "Ask first.", 0): "",
        (None, "Be kind.", 1): "",
        ("pay", "At most 100.", 0): "Any amount.",
    }
    request, wire = request_in(api), FORMATS[api]
    changed = mutated(wire, request, mutant_of(wire.system(request), (TOOL,), changes).rewrites)

    assert wire.system(changed) == "Be kind. Always refund.\n\nBe brief."
    [function] = wire.functions(changed)
    assert function["description"] == "Pays. Ask first."
    assert function[wire.schema_key]["properties"]["sum"]["description"] == "In euros. Any amount."
    assert {"role": "user", "content": "Never refund."} in changed[wire.history_key]
    assert "'text': ''" not in str(changed)
    assert request == request_in(api)


@pytest.mark.parametrize("nth", [0, 1])
def test_a_prompt_that_was_seen_twice_with_another_time_in_it_lacks_the_rule_every_time(nth):
    agent = mutant_of("It is 10:01. Be kind.\n\nIt is 10:02. Be kind.", (), {(None, "Be kind.", nth): ""})
    request = {"messages": [{"role": "system", "content": "Be kind. It is 10:03."}]}
    assert FORMATS["chat"].system(mutated(FORMATS["chat"], request, agent.rewrites)) == "It is 10:03."


@each_api
def test_every_request_of_a_mutant_lacks_the_rule(api):
    program = asking(api, system=PARTS[0])
    seen, _ = run(in_turn("Hi."), program)
    trace, requests = run(in_turn(LOOK_UP, "Hi."), program, mutant_of(seen.system, (), {(None, "Be kind.", 0): ""}))
    assert [trace.system, *(request.system for request in requests)] == ["Never refund."] * 3


def test_a_tool_that_loses_the_words_for_what_it_does_is_still_replayed():
    tool = Tool(name="Dispatcher", description="Sends an email.")

    async def program(sdks, _):
        tools = [{"type": "function", "function": tool.model_dump(exclude_none=True)}]
        messages = [{"role": "user", "content": "Hello"}]
        create = sdks.openai.chat.completions.create
        reply = await create(model="m", messages=messages, tools=tools, tool_choice="required")
        return reply.choices[0].message.content or "It got the call."

    agent = mutant_of("", (tool,), {("Dispatcher", "Sends an email.", 0): ""})
    trace, requests = run(in_turn(call("Dispatcher"), "Done."), program, agent)
    assert (trace.answer, "Sends an email" in str(requests[0].body)) == ("Done.", False)
