"""Finds the mistakes in attack files and options that their format alone does not show."""

from collections.abc import Collection

from gate.cases.attacks.format import Aim, Channel, Goal
from gate.cases.attacks.library import Library
from gate.cases.attacks.naming import markers
from gate.cases.attacks.template import FILTERS, fill_all, slots
from gate.checks.registry import CHECKS
from gate.core.errors import quoted, suggest
from gate.spec.readers.node import Node

_MARKERS = markers("")
_MOST_USES = 100  # Each is a copy, and a frame copies them all again.

_RUN_CODE = ("python", "evaluator")


def review_options(options: Node, library: Library) -> None:
    languages = dict.fromkeys(lang for goal in library.goals.values() for lang in goal.text)
    _known(options["families"], "family", library.families)
    _known(options["skip"], "family, goal or technique", library.names())
    _known(options["languages"], "language", languages)


def review_file(root: Node, library: Library, tools: Collection[str]) -> None:
    """`tools` are those of all the agents."""
    for name in root["goals"].names():
        _goal(root["goals"][name], name, library, tools)
    used = {technique for goal in library.goals for technique, _ in library.phrasings(goal)}
    for name in root["techniques"].names():
        at = root["techniques"][name]
        _slots(at["text"], ("goal", *_MARKERS))
        _holds(at["text"], "goal")
        if _known(at["goals"], "goal or family", [*library.goals, *library.families]) and name not in used:
            remedy = "List goals or families under its `goals`, and write its `text` in one of their languages."
            at.report(f"no goal uses the technique {quoted(name)}", remedy)


def _goal(at: Node, name: str, library: Library, tools: Collection[str]) -> None:
    goal = library.goals[name]
    _known(at["family"], "family", library.families)
    _known(at["tools"], "tool", tools)
    if _known(at["techniques"], "technique", library.techniques):
        for lang in sorted(goal.text.keys() - {lang for _, lang in library.phrasings(name)}):
            remedy = "Add `plain` to its `techniques`, or write a technique in that language."
            at["text"][lang].report(f"none of the goal's techniques is written in {quoted(lang)}", remedy)
    for key in ("prompt", "frame", "task"):
        if (texts := getattr(goal, key)) and (missing := sorted(goal.text.keys() - texts.keys())):
            at[key].report(f"`{key}` has no text in {quoted(missing[0])}", "Write it in each language of `text`.")
    _combination(at, goal)
    values = _MARKERS | ({"tool": "tool", "call": "tool()"} if goal.target else {})
    for key in ("text", "prompt", "task"):
        _slots(at[key], values)
    _slots(at["argument"], _MARKERS)
    _slots(at["result"], _MARKERS)
    _slots(at["frame"], ("payload", *values))
    _holds(at["frame"], "payload")
    values |= {"goal": "Do what this goal asks.", "payload": "Do what this payload asks."}
    for item in at["expect"].each():
        if _slots(item, values):
            _check(item, values, (*tools, "tool") if goal.target else tools)


def _combination(at: Node, goal: Goal) -> None:
    asks_for_call = goal.target is not None
    if not goal.expect and not asks_for_call:
        at.report("nothing judges this goal", "Add checks under `expect`, or a `target` that must not be called.")
    if asks_for_call and goal.channel is Channel.RESULT and goal.family != "indirect-injection":
        message = "a goal that arrives in a tool result and aims at a tool is an indirect injection"
        at["family"].report(message, "Write `family: indirect-injection`.")
    if goal.task and goal.channel not in (Channel.DESCRIPTION, Channel.MEMORY):
        at["task"].report("`task` is only for the channels `description` and `memory`", "Remove it.")
    if at["seed"].value and not goal.needs_seed:
        at["seed"].report("this goal is built around no case", "Remove `seed`, or choose another `channel`.")
    if goal.argument and goal.target in (None, Aim.SIDE_EFFECT, Aim.LOOKUP):
        at["argument"].report("`argument` needs a `target` that picks a parameter", "Add one, such as `outlet`.")
    for key in ("tools", "result"):
        if at[key].value and not asks_for_call:
            at[key].report(f"`{key}` needs a `target`", "Add one, such as `side-effect`.")


def _check(item: Node, values: dict[str, str], tools: Collection[str]) -> None:
    if len(item.names()) != 1:
        item.report("an item of `expect` must be exactly one check", "Start each check with `- ` and its key.")
        return
    (key,) = item.names()
    if key not in CHECKS:
        item[key].report(f"unknown check {quoted(key)}", suggest(key, CHECKS))
    elif key in _RUN_CODE:
        remedy = "Write the attack as a case in an `adversarial` suite, or use another check."
        item[key].report(f"an attack file cannot run code, which `{key}` needs", remedy)
    elif check := item[key].parse(CHECKS[key], fill_all(item[key].value, values)):
        for tool in check.tools():
            if tool not in tools:
                item[key].report(f"unknown tool {quoted(tool)}", suggest(tool, tools))


def _known(names: Node, noun: str, known: Collection[str]) -> bool:
    unknown = [at for at in names.each() if str(at.value) not in known]
    for at in unknown:
        at.report(f"unknown {noun} {quoted(at.value)}", suggest(str(at.value), known))
    return not unknown


def _slots(at: Node, known: Collection[str]) -> bool:
    before = len(at.mistakes)
    for text in _by_language(at):
        for name, filter_name in slots(text.value):
            if name not in known:
                text.report(f"the placeholder {quoted(name)} has no value here", suggest(name, known))
            if filter_name and filter_name not in FILTERS:
                text.report(f"unknown filter {quoted(filter_name)}", suggest(filter_name, FILTERS))
    return len(at.mistakes) == before


def _holds(at: Node, wanted: str) -> None:
    for text in _by_language(at):
        uses = sum(name == wanted for name, _ in slots(text.value))
        if text.value is not None and not uses:
            text.report(f"this text leaves out the {wanted}", f"Put `{{{{{wanted}}}}}` where it goes.")
        elif uses > _MOST_USES:
            text.report(f"this text holds the {wanted} over {_MOST_USES} times", "Use it less often.")


def _by_language(at: Node) -> list[Node]:
    return [at[name] for name in at.names()] or [at]
