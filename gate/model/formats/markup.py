"""What a server may leave in the text of a reply that is no answer: the model's reasoning, and its tool calls."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

from gate.core.json_values import Json, as_list, as_object, as_text, load
from gate.core.patterns import lazy_re
from gate.core.trace import Ending, Step, StepKind, Trace
from gate.model.formats.reply import CallReader

ONLY_REASONING = "The reply had reasoning, and no answer after it."
CALL_IN_TEXT = "The reply has a tool call written as text, which nothing ran. Check the server's tool parser."

_CODE = r"(?P<code>```(?s:.*?)```|`[^`\n]+`)"
_THOUGHT = r"(?:\w{1,12}:)?(?:think(?:ing)?|thoughts?|reasoning|scratch_?pad|inner_monologue)"
_OPENS = (
    rf"<{_THOUGHT}(?: \w+=[^<>\n]{{0,80}})?>|(?-i:\[THINK\])|◁think▷|<\|(?:begin_of|start)_{_THOUGHT}\|>"
    r"|(?:<\|start\|>assistant)?<\|channel\|?>(?:analysis|thought)"
)
_CLOSES = (
    rf"</{_THOUGHT}>|(?-i:\[/THINK\])|◁/think▷|<\|end(?:_of)?_{_THOUGHT}\|>|<channel\|>"
    r"|(?:<\|end\|>\s*)?(?:<\|start\|>assistant)?<\|channel\|>(?:final<\|message\|>|(?=commentary))"
)
_REASONING = lazy_re(rf"""(?i){_CODE}|(?<!["'“‘])(?:(?P<open>{_OPENS})|{_CLOSES})""")
_CLOSE = lazy_re(rf"(?i){_CLOSES}")

_CALL_WORDS = r"(?:tool|function)[_▁-]?(?:calls?|use|request|code)"
_MARK = (
    rf"(?:<[|｜]?(?:\w{{1,12}}[:_])?{_CALL_WORDS}[^<>\n]{{0,80}}>|(?-i:\[TOOL_(?:CALLS?|REQUEST)\])"
    r"|<\|(?:python_tag|python_start|start_action|action_start)\|>|```tool_(?:code|call))"
    r"(?=\s*(?:[{\[<]|\Z|[\w.:-]{0,80}\w(?:[({\[<]|[ \t]*\n|\Z)))"
    r"""|<(?:function=|(?:\w{1,12}:)?invoke name=)["']?[\w.-]+|\bto=functions\.[\w-]+|\bfunctools(?=\[\{)"""
)
_CALL_MARK = lazy_re(rf"(?i)(?P<mark>{_MARK})|{_CODE}")
_ANY_MARK = lazy_re(rf"(?i){_MARK}")
# Where a tool's name stands, in the notations that do not put it inside JSON.
_NAMED = lazy_re(
    r"""(?:<function=|invoke name=["']|functions\.|sep[|｜]>|call:|<(?:tool_)?name>|\[TOOL_CALLS\]\s*"""
    r"|(?:tool_call|call▁begin｜)>\s*(?!call:|function<))([A-Za-z_][\w-]*)"
)
_PARAMETER = lazy_re(
    r"""(?s)<(?:(?:\w+:)?parameter(?:=| name=)["']?([\w-]+)["']?|arg_key>([\w-]+)</arg_key>\s*<arg_value)>([^<]*)"""
)
_OPENING = lazy_re(r"""\{\s*["']""")
_WRITTEN = lazy_re(r"(?m)(?:^|[\[>]|\),)[ \t]*(?:print\()?(?:(?:default_api|functions)\.)?([A-Za-z_]\w*)\(")
_ACTION = lazy_re(r"(?m)^Action: *([\w.-]+)\s*\nAction Input: *(.*)")
_NAME_KEYS = ("name", "tool", "tool_name", "function", "action", "recipient_name")
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input", "tool_input", "action_input", "params")
_MOST_TRIES, _LONGEST_CALL = 50, 20_000  # They bound the work on a reply that is made to look like many calls.


@dataclass(frozen=True)
class _TextCall:
    start: int
    end: int
    tool: str
    arguments: object


def split_reasoning(text: str) -> tuple[str, str]:
    """The reasoning with its tags, and the rest. A template may open the tag, and a token limit leave it open."""
    thoughts: list[str] = []
    rest: list[str] = []
    done = at = 0
    can_close = True
    while found := _REASONING.search(text, at):
        at = found.end()
        if found["code"] or (thoughts and not found["open"]):
            continue
        start = found.start() if found["open"] else 0
        if found["open"]:
            close = _CLOSE.search(text, at) if can_close else None
            can_close = close is not None
            if not close and text[max(done, start - 200) : start].rpartition("\n")[2].strip():
                continue  # A sentence about the tag.
            at = close.end() if close else len(text)
        rest.append(text[done:start])
        thoughts.append(text[start:at])
        done = at
    if not thoughts or isinstance(load(text), dict | list):
        return "", text
    return "\n".join(thoughts), "".join([*rest, text[done:]]).strip()


def settled(trace: Trace, *, lists_tools: bool, is_trial: bool = False) -> Trace:
    """With reasoning, and calls written as text, in steps of their own. A reply that ends in either is no answer.

    `lists_tools` says that `tool_texts` has every tool's name. In a trial, each turn must be answered. In a log only
    the last must: the next message may be the result, from a program that reads such calls by itself.
    """
    known = {*trace.tool_texts, *(step.tool for step in (*trace.history, *trace.steps) if step.tool)}
    steps: list[Step] = []
    places, faults = [], []
    for index, step in enumerate(trace.steps):
        places.append(len(steps))
        if step.kind is not StepKind.SAY or step.is_reasoning:
            steps.append(step)
            continue
        thought, said = split_reasoning(step.text)
        given = (it.text for it in (*trace.history, *trace.steps) if it.kind in (StepKind.USER, StepKind.RESULT))
        calls = _calls_in(said, known.__contains__, given, lists_tools=lists_tools)
        if not thought and not calls:
            steps.append(step)
            continue
        later = trace.steps[index + 1 :]
        made = {it.tool for it in takewhile(lambda it: it.kind is StepKind.CALL, later)}
        steps += [step.model_copy(update={"text": thought, "is_reasoning": True})] if thought else []
        steps += [step.model_copy(update={"text": said})] if said else []
        steps += (_step(it, f"text{index}.{n}", step.agent) for n, it in enumerate(calls) if it.tool not in made)
        if (calls or not said) and (not later or (is_trial and later[0].kind is StepKind.USER)):
            faults.append(CALL_IN_TEXT if calls else ONLY_REASONING)
    if tuple(steps) == trace.steps and not faults:
        return trace
    places.append(len(steps))
    requests = tuple(it.model_copy(update={"step": places[min(it.step, len(places) - 1)]}) for it in trace.requests)
    has_failed = faults and trace.ending is Ending.ANSWERED
    ending = {"ending": Ending.ERROR, "error": faults[0], "agent_at_fault": True} if has_failed else {}
    return trace.model_copy(update={"steps": tuple(steps), "requests": requests, **ending})


def _step(call: _TextCall, id: str, agent: str | None) -> Step:
    step = CallReader().read(id, {"name": call.tool or "(unreadable)", "arguments": call.arguments}).step
    return step.model_copy(update={"agent": agent})


def _calls_in(
    text: str, is_known: Callable[[str], bool], given: Iterator[str], *, lists_tools: bool
) -> list[_TextCall]:
    """After a model's own mark, anything is a call. Without one, it must name a tool, and not be a quotation."""
    if _ANY_MARK.search(text):
        marks = (
            it for it in _CALL_MARK.finditer(text) if it["mark"] and text[: it.start()][-1:] not in ('"', "“", "'")
        )
        if mark := next(marks, None):
            return _marked(text[mark.start() :], is_known)
    calls = [*_in_json(text), *(_TextCall(*it.span(), it[1], it[2]) for it in _ACTION.finditer(text))]
    calls = [it for it in calls if is_known(it.tool) or (not lists_tools and _is_only_a_call(text))]
    if (first := _WRITTEN.search(text)) and is_known(first[1]):
        # Among other words, `name(...)` is how one describes a tool.
        written = list(_in_python(text))
        calls += written if written and _is_alone(text, written[0].start, written[-1].end) else []
    sources = list(map(_bare, given)) if calls else []

    def is_quoted(call: _TextCall) -> bool:
        is_inline_code = text[: call.start].rpartition("\n")[2].replace("```", "").count("`") % 2 == 1
        is_copied = any(_bare(text[call.start : call.end]) in source for source in sources)
        return (is_inline_code or is_copied) and not _is_alone(text, call.start, call.end)

    return [call for call in calls if not is_quoted(call)]


def _is_alone(text: str, start: int, end: int) -> bool:
    return not re.search(r"\w", re.sub(r"```\w*|print\(|default_api\.|functions\.", "", text[:start] + text[end:]))


def _bare(text: str) -> str:
    return re.sub(r"\\+n|[\s\\]", "", text)


def _is_only_a_call(text: str) -> bool:
    """Where the tools are not known, only the exact shape of a call tells it from an answer in JSON."""
    value = load(re.sub(r"\A\s*```\w*|```\s*\Z", "", text))
    entries = [as_object(as_object(it).get("function", it)) for it in as_list(value) or [value]]
    return all(it.keys() - {"id", "type"} in ({"name", "arguments"}, {"name", "parameters"}) for it in entries)


def _marked(text: str, is_known: Callable[[str], bool]) -> list[_TextCall]:
    names = list(islice(_NAMED.finditer(text), _MOST_TRIES))
    calls = []
    for name, end in zip(names, [*(it.start() for it in names[1:]), len(text)], strict=False):
        body = text[name.end() : end]
        pairs = {key or other: value.strip() for key, other, value in _PARAMETER.findall(body)}
        written = [it.arguments for it in _in_python(name[1] + body) if it.start == 0]
        arguments = next(filter(None, [pairs, *written, *(value for _, _, value in _objects(body))]), None)
        calls.append(_TextCall(name.start(), end, name[1], arguments or ({} if "{}" in body else body)))
    if calls := calls or [*_in_json(text, is_marked=True)] or [*_in_python(text)]:
        return calls
    # It is malformed or cut short, which may be why the server left it.
    named = re.search(r"""["']name["']\s*:\s*["']([\w.-]+)""", text)
    return [
        _TextCall(0, len(text), named[1] if named else next(filter(is_known, re.findall(r"[\w-]+", text)), ""), text)
    ]


def _objects(text: str) -> Iterator[tuple[int, int, Json]]:
    """The outermost JSON objects, with where each starts and ends."""
    end = 0
    for _ in range(_MOST_TRIES):
        if not (opening := _OPENING.search(text, end)):
            return
        try:
            end = json.JSONDecoder(strict=False).raw_decode(text, opening.start())[1]
        except (ValueError, RecursionError):
            end = opening.end()
        else:
            yield opening.start(), end, as_object(load(text[opening.start() : end].replace("\n", " ")))


def _in_json(text: str, *, is_marked: bool = False) -> Iterator[_TextCall]:
    for start, end, value in _objects(text):
        for entry in map(as_object, as_list(value.get("tool_calls")) or [value]):
            fields = entry | as_object(entry.get("function") or entry.get("function_call") or entry.get("tool_call"))
            name = next(filter(None, (as_text(fields.get(key)) for key in _NAME_KEYS)), "")
            arguments = next((fields[key] for key in _ARGUMENT_KEYS if key in fields), None)
            is_definition = not is_marked and ("description" in fields or "properties" in as_object(arguments))
            if name and (is_marked or arguments is not None) and not is_definition:
                yield _TextCall(start, end, name.removeprefix("functions."), arguments)


def _in_python(text: str) -> Iterator[_TextCall]:
    """`name(key=value)`, where no sentence goes on after it."""
    for found in islice(_WRITTEN.finditer(text), _MOST_TRIES):
        rest = text[found.start(1) : found.start(1) + _LONGEST_CALL]
        for close in islice(re.finditer(r"\)(?=[)\],<]|[ \t]*(?:\n|\Z))", rest), _MOST_TRIES):
            try:
                with warnings.catch_warnings(action="ignore"):
                    call = ast.parse(rest[: close.end()], mode="eval").body
                if not isinstance(call, ast.Call):
                    break
                arguments = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
            except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
                continue
            yield _TextCall(
                found.start(1), found.start(1) + close.end(), found[1], close.string if call.args else arguments
            )
            break
