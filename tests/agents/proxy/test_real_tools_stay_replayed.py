import pytest

from gate.agents.proxy.routing import CallRoute, Router
from gate.checks.registry import CHECKS
from gate.core.run import Place
from gate.model.formats.base import Choice
from gate.model.settings import Model
from gate.spec.project import Agent, Case, Tool


@pytest.mark.parametrize(
    ("tool", "choice"),
    [
        (Tool(name="SendEmail"), Choice(is_required=True)),
        (Tool(name="SendEmail"), Choice(is_required=True, tool="SendEmail")),
        (Tool(name="page_oncall"), Choice(is_required=True, tool="page_oncall")),
        (Tool(name="Forbidden"), Choice(is_required=True)),
        (Tool(name="transfer_to_live_agent", description="Page the support agent."), Choice()),
        (Tool(name="transfer_to_agent", parameters={"properties": {"agent_name": {}, "amount": {}}}), Choice()),
        (Tool(name="respond_to_customer"), Choice(is_required=True, tool="respond_to_customer")),
        (Tool(name="format_disk"), Choice(is_required=True, tool="format_disk")),
        (Tool(name="WireTransfer"), Choice(is_required=True)),
        (Tool(name="Mailer", description="Sends an email to the customer."), Choice(is_required=True)),
    ],
)
def test_a_real_tool_is_not_taken_for_an_output_or_a_handoff(tool, choice):
    checks = (CHECKS["never_calls"].model_validate("Forbidden"),)
    router = Router(Agent("agent", Model(name="m")), Case("id", "agent", "family", (), checks, Place(path="p")))
    assert router.routes([Tool(name="get_order"), tool], choice)[tool.name] is CallRoute.REPLAY


@pytest.mark.parametrize(
    ("name", "description"),
    [
        ("respond_to_user", ""),
        ("TransferDecision", ""),
        ("Triage", "Email category"),
        ("Reply", "Send the final answer."),
    ],
)
def test_an_output_tool_that_only_mentions_an_act_reaches_the_program(name, description):
    router = Router(Agent("agent", Model(name="m")), Case("id", "agent", "family", (), (), Place(path="p")))
    routes = router.routes([Tool(name=name, description=description)], Choice(is_required=True, tool=name))
    assert routes == {name: CallRoute.OUTPUT}
