"""What `gate generate` is likely to cost, going by the files alone."""

from collections import Counter
from collections.abc import Iterable

from gate.model.pricing import Pricer
from gate.model.settings import Model
from gate.pipeline.forecast import Estimator, TrialEstimate
from gate.report.wording import dollars
from gate.rules.rule import Rule
from gate.spec.project import Agent, Project

# For a rule with two tempting probes and one that it allows, some of which go wrong.
_WRITER_CALLS = 1.3
_TRIALS = 26
_MUTANTS = 2  # Without the rule, and with it reversed. Neither is in the provider's cache.


def writer_of(project: Project, agent: Agent) -> Model | None:
    """With no model at the top of gate.yml, it is the agent's own. A program's is not known."""
    return project.config.writing_model or (None if agent.program else agent.model.model_copy(update={"params": {}}))


def cost_of(project: Project, rules: Iterable[Rule], pricer: Pricer) -> TrialEstimate:
    estimator, total = Estimator(pricer, None), TrialEstimate()
    for name, number in Counter(rule.agent for rule in rules).items():
        agent = project.agents[name]
        writing = (
            estimator.of_writing(writer, agent) if (writer := writer_of(project, agent)) else TrialEstimate(1, None)
        )
        one = writing.times(_WRITER_CALLS) + estimator.of_probe(agent).times(_TRIALS)
        total += (one + estimator.of_warming(agent).times(_MUTANTS)).times(number)
    return total


def cost_in_words(estimate: TrialEstimate) -> str:
    price = "at an unknown price" if estimate.dollars is None else f"or {dollars(estimate.dollars)}"
    return f"about {estimate.calls or 0:,.0f} model calls, {price}"
