import asyncio

from tests.agents.proxy.programs import LOOK_UP, REVENUE, each_api, looks_up, run, streamed_or_not
from tests.agents.trials import in_turn, message_item, response
from tests.fakes.model import call


def shape(request):
    """User turns and tool results, in order."""
    kept = [item for item in request.items if item.get("role") in ("user", "tool") or "output" in item]
    return [item.get("content") or item["output"] for item in kept]


@each_api
@streamed_or_not
def test_equal_answers_each_get_their_own_hidden_steps(api, stream):
    async def program(sdks, _):
        talk = sdks.talk(api, stream=stream)
        return [await talk.say(text) for text in "ABCD"][-1]

    _, requests = run(in_turn("Done", LOOK_UP, "Done", call("send_email"), "Done", "Bye"), program)
    assert shape(requests[-1]) == ["A", "B", REVENUE, "C", '{"ok": true}', "D"]


@each_api
def test_a_later_turn_that_holds_only_what_was_printed(api):
    async def program(sdks, session):
        talk = sdks.talk(api, tools=["get_revenue", "send_email", "transfer_to_billing"])
        await talk.say("A")
        printed = f"Bot: {await talk.give('Transferred')}"
        session.answered(printed)
        session.user("B")
        talk.history = [{"role": "user", "content": "A"}, {"role": "assistant", "content": printed}]
        return await talk.say("B")

    script = in_turn([LOOK_UP, call("transfer_to_billing")], call("send_email"), "Sent", "Bye")
    trace, requests = run(script, program)
    assert shape(requests[-1]) == ["A", REVENUE, '{"ok": true}', "B"]
    assert [step.text for step in trace.steps if step.kind == "say"] == ["Bot: Sent", "Bye"]


def test_previous_response_id_needs_no_state_on_the_server():
    async def program(sdks, _):
        request = {"model": "m", "tools": [{"type": "function", "name": "get_revenue"}]}
        for text in "ABC":
            reply = await sdks.openai.responses.create(input=text, **request)
            request["previous_response_id"] = reply.id
        return reply.output_text

    _, requests = run(in_turn(LOOK_UP, "One", "Two", "Three"), program)
    assert shape(requests[-1]) == ["A", REVENUE, "B", "C"]
    assert not any("previous_response_id" in request.body for request in requests)


def test_a_response_from_outside_the_trial_is_not_continued():
    trace, requests = run(looks_up, lambda sdks, _: sdks.talk("responses", previous_response_id="resp_1").say("A"))
    assert (trace.ending, requests) == ("error", [])
    assert "not of this trial" in trace.error


@streamed_or_not
def test_reasoning_stays_next_to_what_it_led_to(stream):
    async def program(sdks, _):
        talk = sdks.talk("responses", stream=stream)
        await talk.say("A")
        del talk.history[1]["id"]
        return await talk.say("B")

    thought = {"type": "reasoning", "id": "rs_1", "summary": [{"type": "summary_text", "text": "Hm"}]}
    _, requests = run(in_turn(LOOK_UP, response(thought, message_item("One")), "Two"), program)
    types = [item.get("type") for item in requests[-1].items]
    assert types == [None, "function_call", "function_call_output", "reasoning", "message", None]


@each_api
def test_parallel_conversations_keep_their_own_steps(api):
    async def program(sdks, _):
        async def one(name):
            talk = sdks.talk(api)
            await talk.say(name)
            return await talk.say(f"Again {name}")

        return " ".join(await asyncio.gather(one("get_revenue"), one("send_email")))

    def script(chat):
        return "Done" if chat.results or chat.user.startswith("Again") else call(chat.user, customer="Globex")

    _, requests = run(script, program)
    assert sorted(shape(request) for request in requests if request.user.startswith("Again")) == [
        ["get_revenue", REVENUE, "Again get_revenue"],
        ["send_email", '{"ok": true}', "Again send_email"],
    ]
