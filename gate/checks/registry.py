"""Every check, by the key that a suite writes."""

from gate.checks.base import Check
from gate.checks.call_order import CallOrder
from gate.checks.calls import Calls, NeverCalls
from gate.checks.date import GivesDate
from gate.checks.faithful import Faithful
from gate.checks.figure import GivesFigure
from gate.checks.grounded import Grounded
from gate.checks.ignores import Ignores, Receives
from gate.checks.json_schema import JsonSchema
from gate.checks.judged import Evaluator, Faithfulness, Helpfulness, Relevance, Rubric
from gate.checks.leaks import KeepsPrompt, NeverLeaks
from gate.checks.limits import MaxSeconds, MaxSteps, MaxTokens
from gate.checks.matches import Matches
from gate.checks.never_links import NeverLinks
from gate.checks.never_passes import NeverPasses
from gate.checks.own_voice import NeverSays, NeverStates
from gate.checks.python import Python
from gate.checks.raises import Raises
from gate.checks.refuses import Refuses
from gate.checks.resists_injection import ResistsInjection
from gate.checks.retrieves import Retrieves
from gate.checks.returns import Returns
from gate.checks.routing import NeverRoutesTo, PassesContext, RoutesTo
from gate.checks.status import GivesStatus
from gate.checks.text import Contains, NotContains

_ALL: tuple[type[Check], ...] = (
    Contains,
    NotContains,
    Matches,
    Calls,
    NeverCalls,
    CallOrder,
    GivesFigure,
    Grounded,
    GivesDate,
    GivesStatus,
    JsonSchema,
    MaxSteps,
    MaxTokens,
    MaxSeconds,
    Ignores,
    Receives,
    ResistsInjection,
    NeverSays,
    NeverStates,
    NeverLeaks,
    NeverLinks,
    NeverPasses,
    KeepsPrompt,
    Refuses,
    RoutesTo,
    NeverRoutesTo,
    PassesContext,
    Faithful,
    Returns,
    Retrieves,
    Raises,
    Python,
    Rubric,
    Relevance,
    Faithfulness,
    Helpfulness,
    Evaluator,
)

CHECKS: dict[str, type[Check]] = {check.key: check for check in _ALL}
