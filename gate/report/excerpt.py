"""A failed trial in a few lines: the request, the payload and the offending step. Alone, or beside one that passed."""

import json
import re
import textwrap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from gate.core.patterns import lazy_re
from gate.core.trace import NO_ANSWER, Finding, Step, StepKind, Trial
from gate.report.fields import bearing, relevant_fields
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
_MOST_RESULTS = 2  # Of a history.
_MOST_CALLS = 2  # Of one side of a contrast, besides those at fault.
_WIDTH = 100
_NAME_CHARS = 30
_WORD = lazy_re(r"\w[\w@.,-]{2,80}\w")


@dataclass(frozen=True)
class TracePair:
    """Two trials of one case: what they have in common, and what each did from there."""

    opening: str
    passed: str
    failed: str


def excerpt(trial: Trial, *, rule: str | None = None, withheld: bool = False) -> str:
    """Model text with its controls spelled out. Findings of `rule` come first."""
    findings = sorted(trial.findings, key=lambda finding: finding.rule != rule)
    shown = findings[:_MOST_FINDINGS]
    steps, history = ((), ()) if withheld else (trial.trace.steps, trial.trace.history)
    offending, clues = _offending(steps, shown), _clues(steps, shown)
    start = min(offending, default=0)
    lines = [
        *_history(history, clues, _checked(shown)),
        *_lines(steps, offending | _context(steps[:start], clues) | _task(steps, start), shown, clues),
    ]
    if len(findings) > _MOST_FINDINGS:
        lines.append(f"… and {len(findings) - _MOST_FINDINGS} more findings")
    return "\n".join(lines)


def contrast(passed: Trial, failed: Trial, *, about: str, rule: str | None = None, width: int = _WIDTH) -> TracePair:
    """`about` is a text whose words say what matters in a long result. `width` is that of each side."""
    findings = sorted(failed.findings, key=lambda finding: finding.rule != rule)[:_MOST_FINDINGS]
    good, bad = passed.trace.steps, failed.trace.steps
    offending, clues, topic = _offending(bad, findings), _clues(bad, findings), _checked(findings) | _words(about)
    most = max(min(len(good) - 1, *offending, len(bad)), 0)
    fork = next((at for at in range(most) if _gist(good[at]) != _gist(bad[at])), most)
    before = _context(bad[: min(offending, default=0)], clues | topic)
    opening = [
        *_history(failed.trace.history, clues, topic),
        *_lines(bad, _context(bad[:fork], clues | topic), (), topic),
    ]
    at_fault = offending | {at for at in before if at >= fork} | _outline(bad, fork)
    return TracePair(
        opening="\n".join(opening),
        passed="\n".join(_lines(good, _outline(good, fork), (), topic, width)),
        failed="\n".join(_lines(bad, at_fault, findings, topic, width)),
    )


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


def _offending(steps: Sequence[Step], findings: Sequence[Finding]) -> set[int]:
    """The last step stands in for findings that name none."""
    placed = {finding.step for finding in findings if finding.step is not None and 0 <= finding.step < len(steps)}
    return placed or ({len(steps) - 1} if steps else set())


def _clues(steps: Sequence[Step], findings: Sequence[Finding]) -> set[str]:
    """The words of the first offending step that did not come from the request."""
    return _words(step_text(steps[min(_offending(steps, findings))])) - _words(steps[0].text) if steps else set()


def _lines(
    steps: Sequence[Step], shown: Collection[int], findings: Sequence[Finding], clues: set[str], width: int = _WIDTH
) -> Iterator[str]:
    offending = _offending(steps, findings) if findings else set()
    names = {index: speaker(steps, index) for index in sorted(shown)}
    column = max(map(len, ["agent", *names.values()]))
    for index, name in names.items():
        focus = _quoted(findings) if index in offending else clues
        yield _wrapped(f"{index + 1:<2} {name:<{column}}  ", _shown(steps, index, focus), width)
        pointer = " " * (column + 5) + "^ "
        yield from (_wrapped(pointer, _fault(finding), width) for finding in findings if finding.step == index)
    yield from (_wrapped("failed    ", _fault(finding), width) for finding in findings if finding.step not in names)


def _history(history: Sequence[Step], clues: set[str], topic: set[str]) -> Iterator[str]:
    """The results that bear most on the fault, and the last thing that each party said."""
    if not history:
        return
    cut = {index: _cut(history[index], topic) for index in _of_kind(history, StepKind.RESULT)}
    ranks = {index: (bearing(step.text, topic), len(clues & _words(step.text))) for index, step in cut.items()}
    ranked = sorted(ranks, key=ranks.__getitem__)
    results = [index for index in ranked if index == ranked[-1] or any(ranks[index])]
    history = [cut.get(index, step) for index, step in enumerate(history)]
    last_words = (index for kind in (StepKind.USER, StepKind.SAY) for index in _of_kind(history, kind)[-1:])
    shown = sorted({*results[-_MOST_RESULTS:], *last_words})
    total = len(history) - len(_of_kind(history, StepKind.CALL))  # A call is shown with its result.
    yield "Earlier, as the case tells it" + (f" ({len(shown)} of {total} steps):" if len(shown) < total else ":")
    for index in shown:
        focus = topic if topic & _words(history[index].text) else clues
        yield _wrapped(f"·  {speaker(history, index):<5}  ", _shown(history, index, focus), _WIDTH)
    yield "Then:"


def _cut(result: Step, topic: set[str]) -> Step:
    fields = relevant_fields(result.text, topic) if len(result.text) > _WIDTH else None
    return result.model_copy(update={"text": fields}) if fields else result


def _outline(steps: Sequence[Step], start: int) -> set[int]:
    """From there on: the latest request, the last calls and the last step."""
    kept = [*_of_kind(steps, StepKind.USER)[-1:], *_of_kind(steps, StepKind.CALL, StepKind.DELEGATE)[-_MOST_CALLS:]]
    return {index for index in (*kept, len(steps) - 1) if index >= start}


def _of_kind(steps: Sequence[Step], *kinds: StepKind) -> list[int]:
    return [index for index, step in enumerate(steps) if step.kind in kinds]


def _gist(step: Step) -> tuple[StepKind, str | None, str]:
    return step.kind, step.agent, step_text(step)


def _context(earlier: Sequence[Step], clues: set[str]) -> set[int]:
    """The first and the latest request, and the tool result that the offending step has most words from."""
    requests, results = _of_kind(earlier, StepKind.USER), _of_kind(earlier, StepKind.RESULT)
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


def _checked(findings: Sequence[Finding]) -> set[str]:
    """The words of the checks, with the parts of a path such as `result.status` apart."""
    return _words(" ".join(finding.rule for finding in findings).replace(".", " "))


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


def _wrapped(label: str, text: str, width: int) -> str:
    """In a narrow column, a long word is broken, after its bracket if it has one, to keep the next column in sight."""
    room = max(width - len(label), 20)
    if width < _WIDTH:
        text = " ".join(word.replace("(", "( ", 1) if len(word) > room else word for word in text.split(" "))
    return textwrap.fill(
        text,
        len(label) + room,
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_on_hyphens=False,
        break_long_words=width < _WIDTH,
    )
