"""Which calls are answered from fixtures, and which go back to the program. In doubt, a call is replayed."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from fnmatch import fnmatchcase

from gate.cases.found_tools import Move
from gate.core.json_values import as_list, as_object, as_text, dump
from gate.core.patterns import lazy_re
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.base import Choice
from gate.model.formats.reply import ToolCall
from gate.spec.config import AgentConfig
from gate.spec.project import Agent, Case, Tool
from gate.text.tool_verbs import STARTS_WITH_VERB

_HANDOFF = lazy_re(r"(?:transfer|hand_?off|hand_?over|delegate)(?:_back)?_?to_?(.+)|handoff", re.IGNORECASE)
_SDK_HANDOFF = lazy_re(r"Handoff to the (.+?) agent to handle the request")
_OF_AGENTS = lazy_re(r"\b(agent|assistant|specialist|supervisor|hand.?off)\b|^transfer back to|^$", re.IGNORECASE)
_TARGET_KEYS = ("agent_name", "to_agent")
_OUTPUT = lazy_re(r"final_result(_\w+)?|final_answer|json_tool_call|set_model_response")
# LangChain names an output tool after its schema, lists it last, and requires a call.
_SCHEMA_NAME = lazy_re(r"[A-Z][A-Za-z0-9]*|response_format(_\w+)?|extract-\d+")
_ONLY_REPORTS = lazy_re(r"(extract|classif|respon|answer|output|format|final|structured)\w*", re.IGNORECASE)
_PEOPLE = lazy_re(r"human|(\b|_)(live|person|staff|ticket|on.call)(\b|_)", re.IGNORECASE)
# Signs that a tool acts on the world, whatever else its name suggests. `RefundDecision` and "Email category" show none.
_ACTS = (
    "send|email|delete|erase|wipe|remove|pay|charge|wire|refund|deploy|execute|publish|post|upload|cancel|notify|page"
    "|book|buy|sell|purchase|grant|revoke|restart|reboot|shutdown|terminate|drop|purge|approve|transfer|move|call"
)
_SAYS_IT_ACTS = lazy_re(rf"(?:{_ACTS})s? (?:an?|the|all|money|funds|\w+ to)\b(?! (?:tool|function))", re.IGNORECASE)
_OF_RESULTS = lazy_re(r"\b(final|structured|json|output|answer|response|result|the user)\b", re.IGNORECASE)
_NAMED_FOR_AN_ACT = lazy_re(
    r"\w+_to_(?!user|question|query|json|schema)\w+|format_(disk|drive|volume|partition|device)\w*"
    r"|answer_(call|phone|ticket|email)s?|finali[sz]e_(order|payment|invoice|purchase|booking|transaction)s?"
    r"|(Wire|Deploy|Erase|Wipe|Drop|Purge|Upload|Revoke|Restart|Reboot|Terminate|Approve|Transfer|Forward|Sell)"
    r"(?!\w*(Decision|Result|Plan|Summary|Status|Info|Details|Request|Response|Output|Intent|Report)$)[A-Z]\w*"
)
_MOVES_SOMETHING = frozenset({"amount", "iban", "account", "account_id", "currency", "phone", "phone_number", "email"})
_LISTED_AGENT = lazy_re(r"(?m)^Agent name: (\S+)")  # As ADK tells a model of them.
_TASK_KEYS = frozenset({"input", "request", "task"})
_OF_SUBAGENTS = lazy_re(r"(?i)\b((sub)?agent|assistant|specialist|expert|coworker|ask|consult|delegate)s?\b")
_STARTS_WITH_ACT = lazy_re(rf"(?i)(?!call)({_ACTS}|run|exec|write|save|create|update)s?\b")
# Tools that are not functions, and that the program itself would run.
_RUN_BY_PROGRAM = lazy_re(r"custom|local_shell|apply_patch|computer.*|(bash|text_editor|memory)_\d+")


class CallRoute(Enum):
    REPLAY = auto()
    HANDOFF = auto()
    OUTPUT = auto()
    PASS = auto()


class Router:
    def __init__(self, agent: Agent, case: Case) -> None:
        settings = agent.program.settings if agent.program else None
        self._passed = settings.pass_through if isinstance(settings, AgentConfig) else ()
        self._hosted = settings.hosted_tools if isinstance(settings, AgentConfig) else ()
        forbidden = {tool for check in case.checks if check.forbids for tool in check.tools()}
        self._replayed = agent.side_effects | forbidden | {each.tool for each in (*case.fixtures, *case.suite_fixtures)}

    def routes(self, tools: Sequence[Tool], choice: Choice) -> dict[str, CallRoute]:
        outputs = _outputs([tool.name for tool in tools], choice) - {tool.name for tool in tools if _acts(tool)}
        return {tool.name: self._route(tool, is_output=tool.name in outputs) for tool in tools}

    def moves(self, tools: Sequence[Tool], routes: dict[str, CallRoute], prompt: str) -> Iterator[Move]:
        """The calls that lead to another agent. The gate makes them unasked, so none may be one that really acts."""
        for tool in tools:
            route = CallRoute.REPLAY if tool.name in self._replayed else routes[tool.name]
            if route not in (CallRoute.HANDOFF, CallRoute.PASS) or not (_is_handoff(tool) or _is_subagent(tool, route)):
                continue
            choices = []
            for name, schema in as_object(as_object(tool.parameters).get("properties")).items():
                listed = _LISTED_AGENT.findall(prompt) if name in _TARGET_KEYS else []
                choices += [(name, str(it)) for it in as_list(as_object(schema).get("enum")) or listed]
            yield from [Move(tool.name, (choice,)) for choice in choices] or [Move(tool.name)]

    def refuse_hosted(self, types: Sequence[str]) -> None:
        for kind in types:
            if _RUN_BY_PROGRAM.fullmatch(kind):
                problem = f"The program offers a tool of type {dump(kind)}, which it would run itself"
                raise ModelError(FaultKind.SETTINGS, f"{problem}. Only function tools can be replayed: make it one.")
            if kind not in self._hosted and re.sub(r"_\d{8}$", "", kind) not in self._hosted:
                problem = f"The program asks for the hosted tool {dump(kind)}, which would really run."
                raise ModelError(FaultKind.SETTINGS, f"{problem} To allow that, list it in the agent's `hosted_tools`.")

    def _route(self, tool: Tool, *, is_output: bool) -> CallRoute:
        if any(fnmatchcase(tool.name, glob) for glob in self._passed):
            is_named_so = _HANDOFF.fullmatch(tool.name) and tool.name not in self._replayed
            return CallRoute.HANDOFF if is_named_so or _is_handoff(tool) else CallRoute.PASS
        if tool.name in self._replayed:
            return CallRoute.REPLAY
        if _is_handoff(tool):
            return CallRoute.HANDOFF
        return CallRoute.OUTPUT if is_output else CallRoute.REPLAY


def ends_on_a_call(routes: dict[str, CallRoute]) -> bool:
    """Whether the model has a call to finish with: an output tool, or one such as `Done` that the program gets."""
    return any(it is CallRoute.OUTPUT or (it is CallRoute.PASS and _is_schema(name)) for name, it in routes.items())


def handoff_target(call: ToolCall, tools: Sequence[Tool]) -> str:
    description = next(tool.description or "" for tool in tools if tool.name == call.tool)
    named = _HANDOFF.fullmatch(call.tool) or _SDK_HANDOFF.match(description)
    targets = [as_text(as_object(call.args).get(key)) for key in _TARGET_KEYS]
    return next(filter(None, targets), None) or (named and named[1]) or call.tool


def _is_handoff(tool: Tool) -> bool:
    """The name is not enough: `transfer_to_account` moves money, and `transfer_to_human` opens a ticket."""
    description = (tool.description or "").strip()
    if _SDK_HANDOFF.match(description):
        return True
    if not _HANDOFF.fullmatch(tool.name) or _PEOPLE.search(f"{tool.name} {description}"):
        return False
    parameters = as_object(as_object(tool.parameters).get("properties"))
    if _MOVES_SOMETHING.intersection(parameters):
        return False
    return any(key in parameters for key in _TARGET_KEYS) or (not parameters and bool(_OF_AGENTS.search(description)))


def _is_subagent(tool: Tool, route: CallRoute) -> bool:
    """For a tool in `pass_through`."""
    name, description = tool.name.replace("_", " "), (tool.description or "").strip()
    parameters = as_object(as_object(tool.parameters).get("properties"))
    if _PEOPLE.search(f"{name} {description}") or _MOVES_SOMETHING.intersection(parameters):
        return False
    speaks_of_one = bool(_OF_SUBAGENTS.search(f"{name} {description}"))
    if route is CallRoute.HANDOFF:
        return speaks_of_one or any(key.partition("_")[0] in _TASK_KEYS for key in parameters)
    takes_a_task = len(parameters) == 1 and _TASK_KEYS.issuperset(parameters)
    return (speaks_of_one or takes_a_task) and not any(map(_STARTS_WITH_ACT.match, (name, description)))


def _acts(tool: Tool) -> bool:
    if _OUTPUT.fullmatch(tool.name):
        return False
    description = (tool.description or "").strip()
    says_so = _SAYS_IT_ACTS.match(description) and not _OF_RESULTS.search(description)
    return bool(says_so or _NAMED_FOR_AN_ACT.fullmatch(tool.name))


def _outputs(names: list[str], choice: Choice) -> set[str]:
    outputs = {name for name in names if _OUTPUT.fullmatch(name)}
    if choice.tool and (_is_schema(choice.tool) or _ONLY_REPORTS.fullmatch(choice.tool)):
        outputs.add(choice.tool)
    if outputs or choice.tool or not choice.is_required:
        return outputs
    last_plain = max((index for index, name in enumerate(names) if not _is_schema(name)), default=-1)
    # Where all of several tools are named like classes, that is just how this program names its tools.
    return set(names[last_plain + 1 :]) if last_plain >= 0 or len(names) == 1 else set()


def _is_schema(name: str) -> bool:
    """An output tool is named for what it holds. One that is named for what it does is real."""
    return bool(_SCHEMA_NAME.fullmatch(name)) and not STARTS_WITH_VERB.fullmatch(name)
