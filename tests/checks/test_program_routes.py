import pytest

from gate.checks.teams import NeverRoutesTo, RoutesTo, unknown_agents
from gate.core.trace import Step, StepKind, Trace


@pytest.mark.parametrize("name", ["billing", "Billing Agent", "transfer_to_billing_agent"])
@pytest.mark.parametrize(
    "steps",
    [
        [(StepKind.DELEGATE, "billing_agent")],
        [(StepKind.CALL, "transfer_to_billing")],
        [(StepKind.CALL, "billing"), (StepKind.DELEGATE, "billing")],
    ],
)
def test_a_forbidden_route_is_found_once_however_it_is_named_or_made(name, steps):
    trace = Trace(steps=tuple(Step(kind=kind, tool=tool) for kind, tool in steps))
    assert [finding.type for finding in NeverRoutesTo(agents=name).findings(trace)] == ["forbidden-route"]
    assert not list(NeverRoutesTo(agents="refunds").findings(trace))


def test_a_name_is_known_from_a_tool_the_prompt_or_a_wanted_route():
    trace = Trace(system="You can hand over to Order Desk.", tool_texts=("transfer_to_billing_agent",))
    checks = [NeverRoutesTo(agents=["billing", "biling", "order_desk", "refunds", "bill"]), RoutesTo(agents="refunds")]
    assert unknown_agents(checks, [trace]) == ["biling", "bill"]
