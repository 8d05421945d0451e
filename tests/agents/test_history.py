from dataclasses import replace

import pytest

from tests.agents.trials import HISTORY, after_history, an_agent, completion, in_turn, kinds, run, tool_call
from tests.fakes.model import call


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_the_model_gets_the_history_before_the_input_and_the_trace_keeps_it_apart(api):
    trace, requests = run(in_turn("Yes.", "Bye."), an_agent(api=api), after_history("Sure?", "Thanks"))

    assert (kinds(trace), trace.history) == ("user say user say", HISTORY)
    sent = str(requests[1].items)
    texts = ["How is Acme", "One moment.", '{"customer": "Acme"}', "'77.5'", "'900'", "It made", "Sure?", "Thanks"]
    assert [sent.count(text) for text in texts] == [1] * len(texts)
    assert sorted(texts, key=sent.index) == texts


def test_a_new_call_does_not_take_an_id_of_the_history():
    asks = completion(tool_calls=[tool_call("send_email", "{}", "a")])
    trace, _ = run(in_turn(asks, "Sent."), case=after_history())
    assert trace.steps[1].call_id not in {step.call_id for step in HISTORY}


def test_a_delegate_is_told_only_its_task():
    lead = replace(an_agent(), delegates=(replace(an_agent(), name="clerk"),))
    _, requests = run(in_turn(call("ask_clerk", task="Count."), "Two.", "Two."), lead, after_history())
    assert ["How is Acme" in str(request.items) for request in requests] == [True, False, True]
