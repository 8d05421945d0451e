"""What `gate generate` is likely to cost, going by the files alone."""

from collections import Counter
from collections.abc import Iterable

from gate.core.usage import Charge
from gate.model.pricing import Pricer
from gate.model.settings import Model
from gate.pipeline.forecast import TrialEstimate
from gate.report.wording import dollars
from gate.rules.instructions import FOR_A_RULE
from gate.rules.rule import Rule
from gate.spec.project import Agent, Project

# For a rule with two tempting probes and one that it allows, some of which go wrong.
_WRITER_CALLS = 1.3
_AGENT_CALLS = 30
_WRITTEN_TOKENS = 1500
_PROBE_TOKENS, _REPLY_TOKENS = 400, 80
_CHARACTERS_IN_A_TOKEN = 4


def writer_of(project: Project, agent: Agent) -> Model | None:
    """With no model at the top of gate.yml, it is the agent's own. A program's is not known."""
    return project.config.writing_model or (None if agent.program else agent.model.model_copy(update={"params": {}}))


def cost_of(project: Project, rules: Iterable[Rule], pricer: Pricer) -> TrialEstimate:
    def priced(model: Model | None, read: int, written: int) -> TrialEstimate:
        if model is None:
            return TrialEstimate(1, None)
        charge = Charge(asked=model.name, address=model.base_url or "", input_tokens=read, output_tokens=written)
        return TrialEstimate(1, pricer.cost(charge))

    total = TrialEstimate()
    for name, number in Counter(rule.agent for rule in rules).items():
        agent = project.agents[name]
        size = len(agent.prompt) + sum(len(tool.model_dump_json(exclude_none=True)) for tool in agent.tools)
        writing = priced(writer_of(project, agent), (size + len(FOR_A_RULE)) // _CHARACTERS_IN_A_TOKEN, _WRITTEN_TOKENS)
        told = size // _CHARACTERS_IN_A_TOKEN + _PROBE_TOKENS
        playing = priced(None if agent.program else agent.model, told, _REPLY_TOKENS)
        total += (writing.times(_WRITER_CALLS) + playing.times(_AGENT_CALLS)).times(number)
    return total


def cost_in_words(estimate: TrialEstimate) -> str:
    price = "at an unknown price" if estimate.dollars is None else f"or {dollars(estimate.dollars)}"
    return f"about {estimate.calls or 0:,.0f} model calls, {price}"
