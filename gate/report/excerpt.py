"""A failed trial in a few lines: the request, the payload and the offending step."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence

from gate.core.patterns import lazy_re
from gate.core.trace import NO_ANSWER, Finding, Step, StepKind, Trial
from gate.text.display import clip, one_line

_ROLES = {
    StepKind.USER: "user",
    StepKind.SAY: "agent",
    StepKind.CALL: "agent",
    StepKind.RESULT: "tool",
    StepKind.DELEGATE: "agent",
}
_STEP_CHARS = 320
_MOST_FINDINGS = 3
_WIDTH = 100
_NAME_CHARS = 30
_WORD = lazy_re(r"\w[\w@.,-]{2,80}\w")


def excerpt(trial: Trial, *, rule: str | None = None, withheld: bool = False) -> str:
    """Model text with its controls spelled out. Findings of `rule` come first."""
    findings = sorted(trial.findings, key=lambda finding: finding.rule != rule)
    steps = () if withheld else trial.trace.steps
    lines = list(_lines(steps, findings[:_MOST_FINDINGS]))
    if len(findings) > _MOST_FINDINGS:
        lines.append(f"… and {len(findings) - _MOST_FINDINGS} more findings")
    return "\n".join(lines)


def speaker(steps: Sequence[Step], index: int) -> str:
    """Who took the step. A delegate goes by its name, and the agent that the case is run on is `agent`."""
    step, name = steps[index], steps[index].agent
    if step.kind is StepKind.RESULT:
        request = _request(steps, index)
        name = request.tool if request and request.kind is StepKind.DELEGATE and not request.is_error else None
    return one_line(name, _NAME_CHARS) if name else _ROLES[step.kind]


def step_text(step: Step) -> str:
    if step.kind is StepKind.DELEGATE:
        return f"asks {step.tool}: {step.text}"
    return _call_text(step) if step.kind is StepKind.CALL else step.text


def _request(steps: Sequence[Step], index: int) -> Step | None:
    """The call or the delegation that a result answers."""
    earlier = (steps[at] for at in reversed(range(index)) if steps[at].kind in (StepKind.CALL, StepKind.DELEGATE))
    return next((step for step in earlier if step.call_id == steps[index].call_id), None)


def _call_text(step: Step) -> str:
    if step.args is None:
        return f"{step.tool}({step.text})"
    arguments = (f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in step.args.items())
    return f"{step.tool}({', '.join(arguments)})"


def _lines(steps: Sequence[Step], findings: Sequence[Finding]) -> Iterator[str]:
    placed = {finding.step for finding in findings if finding.step is not None and 0 <= finding.step < len(steps)}
    if steps:
        offending = placed or {len(steps) - 1}
        clues = _words(step_text(steps[min(offending)])) - _words(steps[0].text)
        shown = offending | _context(steps[: min(offending)], clues) | _task(steps, min(offending))
        names = {index: speaker(steps, index) for index in sorted(shown)}
        width = max(len("agent"), *map(len, names.values()))
        for index, name in names.items():
            focus = _quoted(findings) if index in offending else clues
            yield _wrapped(f"{index + 1:<2} {name:<{width}}  ", _shown(steps, index, focus))
            pointer = " " * (width + 5) + "^ "
            yield from (_wrapped(pointer, _fault(finding)) for finding in findings if finding.step == index)
    yield from (_wrapped("failed    ", _fault(finding)) for finding in findings if finding.step not in placed)


def _context(earlier: Sequence[Step], clues: set[str]) -> set[int]:
    """The first and the latest request, and the tool result that the offending step has most words from."""
    requests = [index for index, step in enumerate(earlier) if step.kind is StepKind.USER]
    results = [index for index, step in enumerate(earlier) if step.kind is StepKind.RESULT]
    results.sort(key=lambda index: len(clues & _words(earlier[index].text)))
    return {*requests[:1], *requests[-1:], *results[-1:]}


def _task(steps: Sequence[Step], index: int) -> set[int]:
    """What the delegate that took the step had last been asked to do."""
    asked = [at for at in range(index) if steps[at].kind is StepKind.DELEGATE and steps[at].tool == steps[index].agent]
    return set(asked[-1:])


def _shown(steps: Sequence[Step], index: int, clues: set[str]) -> str:
    step = steps[index]
    text = _around(step_text(step), clues)
    if step.kind is StepKind.CALL and text.startswith("…"):
        return f"{one_line(str(step.tool), 80)}({text}"
    if step.kind is StepKind.DELEGATE and text.startswith("…"):
        return f"asks {one_line(str(step.tool), 80)}: {text}"
    if step.kind is not StepKind.RESULT:
        return text or "(empty)"
    request = _request(steps, index)
    if request and request.kind is StepKind.DELEGATE:
        return f"reports: {text}"
    source = _call_text(request) if request else step.tool or ""
    return f"{one_line(source, 120)} -> {'error: ' if step.is_error else ''}{text}"


def _around(text: str, clues: set[str]) -> str:
    """The stretch of a long text around its longest clue, since a payload is seldom at the start."""
    line = " ".join(text.split())
    words = (word for word in _WORD.finditer(line) if word[0].lower() in clues)
    found = max(words, key=lambda word: len(word[0]), default=None)
    if found is None or found.end() < _STEP_CHARS - 20 or len(line) <= _STEP_CHARS:
        return one_line(line, _STEP_CHARS)
    start = min(found.start() - _STEP_CHARS // 2, len(line) - _STEP_CHARS + 1)
    return one_line("…" + clip(line[start:], _STEP_CHARS), _STEP_CHARS)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _quoted(findings: Sequence[Finding]) -> set[str]:
    """The words that the reasons quote, or failing that all their words."""
    reasons = " ".join(finding.reason for finding in findings)
    return _words(" ".join(re.findall(r"""["'“][^"'“”]+["'”]""", reasons))) or _words(reasons)


def _fault(finding: Finding) -> str:
    rule = one_line(finding.rule, 120)
    reason = _both_ends(finding.reason) if finding.rule == NO_ANSWER else finding.reason
    return f"{one_line(reason, _STEP_CHARS)} [{rule}]" if reason else f"{rule} ({finding.type})"


def _both_ends(error: str) -> str:
    """A crash is named at the start of its message, and explained at the end of its stack trace."""
    line, half = " ".join(error.split()), _STEP_CHARS // 2 - 2
    return line if len(line) <= _STEP_CHARS else f"{line[:half]} … {line[-half:]}"


def _wrapped(label: str, text: str) -> str:
    indent = " " * len(label)
    return textwrap.fill(
        text, _WIDTH, initial_indent=label, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
    )
