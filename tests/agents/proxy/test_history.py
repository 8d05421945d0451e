import pytest

from gate.agents.proxy.history import first_turn_at
from gate.model.formats.registry import FORMATS
from tests.agents.proxy.programs import LOOK_UP, a_program, asking, each_api, run
from tests.agents.trials import HISTORY, after_history, in_turn
from tests.fakes.model import call

ASKED = "How is Acme doing?"


def in_order(request, *texts):
    """Whether the request has each text once, in that order."""
    sent = str(request.items)
    return all(sent.count(text) == 1 for text in texts) and sorted(texts, key=sent.index) == list(texts)


@each_api
def test_every_request_has_the_history_once_and_the_program_never_sees_it(api):
    async def program(sdks, session):
        talk = sdks.talk(api)
        session.answered(await talk.say("Hello"))
        session.user("Thanks")
        answer = await talk.say("Thanks")
        assert ASKED not in str(talk.history)
        return answer

    trace, requests = run(in_turn(LOOK_UP, "Found it.", "Bye."), program, case=after_history())
    assert (trace.ending, trace.history, trace.steps[0].text) == ("answered", HISTORY, "Hello")
    assert all(in_order(each, ASKED, "One moment.", "'77.5'", "'900'", "It made", "Hello") for each in requests)
    assert in_order(requests[-1], "Hello", "410.08", "Found it.", "Thanks")


def test_a_response_that_is_continued_has_it_once():
    async def program(sdks, _):
        first = await sdks.openai.responses.create(model="m", input="Hello")
        return (await sdks.openai.responses.create(model="m", input="More", previous_response_id=first.id)).output_text

    _, requests = run(in_turn("One.", "Two."), program, case=after_history())
    assert in_order(requests[1], ASKED, "Hello", "More")


@pytest.mark.parametrize(
    ("sent", "turns", "place"),
    [
        (["An example", "Yes"], ["Yes"], 1),
        (["Yes", "Yes"], ["Yes"], 1),
        (["An example", "Yes", "Yes"], ["Yes", "Yes"], 1),
        (["An example", "Question: Yes"], ["Yes"], 1),
        (["Yes", "Reminder: Yes means yes"], ["Yes"], 0),
        (["An example", "Two", "Three"], ["One", "Two", "Three"], 1),
        (["Something else"], ["Yes"], None),
    ],
)
def test_it_goes_before_the_users_first_turn_and_after_the_programs_examples(sent, turns, place):
    api = FORMATS["chat"]
    assert first_turn_at(api, list(map(api.user_item, sent)), turns) == place


def test_a_program_that_rewords_the_message_gets_it_too():
    _, [request] = run(in_turn("Hi."), lambda sdks, _: sdks.talk("chat").say("Hola"), case=after_history())
    assert in_order(request, "Be exact.", ASKED, "Hola")


def test_with_no_message_to_put_it_before_the_trial_errors():
    trace, _ = run(in_turn("Hi."), lambda sdks, _: sdks.talk("chat").ask(), case=after_history())
    assert (trace.ending, trace.agent_at_fault) == ("error", False)
    assert "never got the case's `history`" in trace.error
    assert run(in_turn("Hi."), asking("chat"))[0].ending == "answered"


@pytest.mark.parametrize("gets_conversation", [True, False])
def test_a_handoff_brings_it_only_with_the_users_own_words(gets_conversation):
    async def program(sdks, _):
        talk = sdks.talk("chat", tools=["transfer_to_billing"])
        await talk.say("Hello")
        if not gets_conversation:
            return await sdks.talk("chat", system="You do billing.").say("A customer is waiting.")
        talk.system = "You do billing."
        return await talk.give("Transferred")

    trace, requests = run(in_turn(call("transfer_to_billing"), "Billing here."), program, case=after_history())
    [(_, handoff)] = trace.of_kind("delegate")
    assert (ASKED in str(requests[1].items), ASKED in handoff.text) == (gets_conversation, gets_conversation)


def test_a_subagent_has_only_its_task():
    async def program(sdks, _):
        talk = sdks.talk("chat", tools=["research"])
        await talk.say("Hello")
        return await talk.give(await sdks.talk("chat", system="You research.").say("Hello"))

    script = in_turn(call("research", task="Hello"), "Report.", "Done.")
    _, requests = run(script, program, a_program(pass_through=["research"]), after_history())
    assert [ASKED in str(each.items) for each in requests] == [True, False, True]
