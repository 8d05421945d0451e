"""Makes a run, a trial or a JSON value safe to publish. Nothing masks a comment or an artifact after this."""

import json
import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cache, partial
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from gate.core.candidate import Candidate, GoldenSet
from gate.core.dossier import KeptTrial
from gate.core.json_values import dump, load, well_formed
from gate.core.patterns import lazy_re
from gate.core.rule_results import CoveredRule, PlacedRule, Probe, RuleResult
from gate.core.run import Acceptance, Base, CaseResult, Cause, FamilyResult, Partial, Place, Run, Tally
from gate.core.search_results import Win
from gate.core.trace import Finding, Step, Trace, Trial
from gate.core.usage import Usage
from gate.privacy.secrets import (
    Span,
    disguises,
    password_spans,
    respellings,
    respelt_spans,
    secret_spans,
    through_escapes,
)

M = TypeVar("M", bound=BaseModel)

REDACTED = "[redacted]"
_WITHHELD = "[withheld, because report.traces is false]"
_PATTERN_SECONDS = 1.0
_MOST_FAILURES = 3  # After which no pattern is tried again, so that a large run still ends.
_CUT = lazy_re("…+")
_SHORTEST_FRAGMENT, _LONGEST_FRAGMENT = 4, 120
_OF_A_RULE = {"id", "path", "agent", "tool", "cases", "shown_by"}
_DEEPEST = 50  # JSON readers give up on deep nesting.
# What later runs and other programs match on. All of it comes from the repository, and none from a model.
# Any other field is free text, so one that is added later is rewritten unless it is listed here.
_IDENTIFIERS: dict[type[BaseModel], set[str]] = {
    Run: {"config", "commit", "gate_version", "revisions"},
    Base: {"ref", "commit"},
    FamilyResult: {"name"},
    CaseResult: {"id", "family", "agent", "fingerprint", "rule"},
    Candidate: set(Candidate.model_fields),
    GoldenSet: set(GoldenSet.model_fields),
    Tally: set(Tally.model_fields),
    Usage: set(Usage.model_fields),
    Partial: {"only"},
    Place: {"path"},
    Cause: {"path"},
    Acceptance: {"case", "check"},
    Finding: {"check", "rule", "type"},
    Step: {"fixture"},
    Trial: {"scores", "unjudged"},
    Probe: {"id", "agent", "fixture_files"},
    Win: {"id", "agent", "rule"},
    PlacedRule: _OF_A_RULE,
    RuleResult: _OF_A_RULE,
    CoveredRule: _OF_A_RULE,
}


def publishable(run: Run, *, secrets: Iterable[str], patterns: Iterable[str], traces: bool) -> Run:
    """Call it once, before any report. Ids, fingerprints and rules are left as they are."""
    redactor = Redactor(secrets, patterns)
    clean = redactor.record(run if traces else _without_traces(run))
    dossier = clean.dossier
    if dossier and run.dossier:  # A reply with a gap in it cannot stand in for the model's.
        whole = tuple(reply for reply in dossier.replies if reply in run.dossier.replies)
        dossier = dossier.model_copy(update={"replies": whole})
    return clean.model_copy(update={"notes": (*redactor.complaints, *clean.notes), "dossier": dossier})


class Redactor:
    """Hides those secrets, anything shaped like a key, passwords in addresses, and what `report.redact` matches."""

    def __init__(self, secrets: Iterable[str], patterns: Iterable[str]) -> None:
        secrets = list(secrets)
        self._forms, self._respellings = disguises(secrets), respellings(secrets)
        self._patterns = tuple(patterns)
        self._failures = 0
        self.hidden: set[str] = set()
        self.complaints: dict[str, None] = {}  # An ordered set.

    def record(self, record: M) -> M:
        """With all its free text redacted. What was hidden in it is then forgotten, so memory stays flat."""
        clean = rewritten(record, cache(self.redact))
        hidden, self.hidden = sorted(self.hidden), set()
        return rewritten(clean, partial(_without_fragments, hidden=hidden)) if hidden else clean

    def redact(self, text: str) -> str:
        spans = through_escapes(text, self._spans)
        self.hidden.update(text[start:end] for start, end in spans if start < end)
        return _blanked(text, spans)

    def _spans(self, text: str) -> list[Span]:
        secrets = (*secret_spans(text, self._forms), *respelt_spans(text, self._respellings))
        return [*secrets, *password_spans(text), *self._pattern_spans(text)]

    def _pattern_spans(self, text: str) -> list[Span]:
        """The whole text when a pattern cannot say what to hide."""
        if not self._patterns:
            return []
        import regex

        spans: list[Span] = []
        for number, pattern in enumerate(self._patterns, start=1):
            if self._failures >= _MOST_FAILURES:
                return [(0, len(text))]
            try:
                spans += [found.span() for found in regex.finditer(pattern, text, timeout=_PATTERN_SECONDS)]
            except (TimeoutError, regex.error) as error:
                self._failures += 1
                fault = "took too long" if isinstance(error, TimeoutError) else "is not a regular expression"
                self.complaints[f"Pattern {number} of report.redact {fault}, so whole texts were redacted."] = None
                return [(0, len(text))]
        return spans


def _without_fragments(text: str, hidden: Sequence[str]) -> str:
    """A finding may quote the trace cut short, leaving the start of a match that its pattern no longer fits."""
    spans = [
        (start, cut.start())
        for cut in _CUT.finditer(text)
        for start in range(max(cut.start() - _LONGEST_FRAGMENT, 0), cut.start() - _SHORTEST_FRAGMENT + 1)
        if _starts_any(text[start : cut.start()], hidden)
    ]
    return _blanked(text, spans)


def _starts_any(fragment: str, ordered: Sequence[str]) -> bool:
    index = bisect_left(ordered, fragment)
    return index < len(ordered) and ordered[index].startswith(fragment)


def _blanked(text: str, spans: Iterable[Span]) -> str:
    """Spans that overlap go as one, so that hiding one secret never leaves part of another."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(span for span in spans if span[0] < span[1]):
        if start > done or not parts:
            parts += [text[done:start], REDACTED]
        done = max(done, end)
    return "".join(parts) + text[done:]


def rewritten(record: M, rewrite: Callable[[str], str]) -> M:
    """A copy with its free text rewritten, which JSON can always carry. What does not change is shared, not copied."""
    if isinstance(record, Trace):
        record = cast(M, record.without_prompt())
    kept = _IDENTIFIERS.get(type(record), ())
    changes = {
        name: new
        for name, value in vars(record).items()
        if value and name not in kept and (new := _rewritten_field(value, rewrite)) is not value
    }
    if isinstance(record, Step) and "args" in changes:
        # The arguments as sent may spell the same value in a way that `rewrite` does not know.
        changes["text"] = json.dumps(changes["args"], ensure_ascii=False)
    return record.model_copy(update=changes) if changes else record


def _rewritten_field(value: Any, rewrite: Callable[[str], str]) -> Any:
    new: Any
    if type(value) is str or type(value) is dict:
        new = _rewritten_json(value, rewrite, _DEEPEST)
        return value if new == value else new
    if type(value) is tuple:
        new = tuple(_rewritten_field(item, rewrite) for item in value)
        return value if all(after is before for after, before in zip(new, value, strict=True)) else new
    return rewritten(value, rewrite) if isinstance(value, BaseModel) else value


def _rewritten_json(value: Any, rewrite: Callable[[str], str], depth: int) -> Any:
    if isinstance(value, str):
        return rewrite(well_formed(value))
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        text = rewrite(str(value))
        return value if text == str(value) and (isinstance(value, int) or math.isfinite(value)) else text
    if depth == 0:
        return "[nested too deeply]"
    inner = partial(_rewritten_json, rewrite=rewrite, depth=depth - 1)
    if isinstance(value, dict):
        return {inner(key): inner(item) for key, item in value.items()}
    return list(map(inner, value))


def redacted_json(value: Any, redact: Callable[[str], str]) -> Any:
    """Value by value, which keeps the shape, and then as a whole, for a pattern that spans a key and its value."""
    if isinstance(value, dict):
        value = {redact(key): redacted_json(item, redact) for key, item in value.items()}
    elif isinstance(value, list):
        value = [redacted_json(item, redact) for item in value]
    text = value if isinstance(value, str) else dump(value)
    if (clean := redact(text)) == text:
        return value
    return json_or_text(clean) if isinstance(value, dict | list) else clean


def json_or_text(text: str) -> Any:
    """As data, unless a model would then be told another value."""
    value = load(text)
    with suppress(ValueError, ArithmeticError, RecursionError):
        if json.loads(text, parse_float=Decimal) == json.loads(dump(value), parse_float=Decimal):
            return value
    return text


def _without_traces(run: Run) -> Run:
    """Without anything that a model or a tool said."""
    partial = run.partial and run.partial.model_copy(update={"trials": _bare(run.partial.trials), "probes": ()})
    dossier = run.dossier and run.dossier.model_copy(update={"trials": _bare(run.dossier.trials), "replies": ()})
    cases = tuple(map(_case_without_traces, run.cases))
    probes = tuple(
        each.model_copy(update={"case": {}, "kept": "", "broken": "", "reversal": None}) for each in run.probes
    )
    coverage = run.coverage and run.coverage.model_copy(update={"lines": ()})
    withheld = {"cases": cases, "probes": probes, "coverage": coverage, "partial": partial, "traces_withheld": True}
    return run.model_copy(update=withheld | {"dossier": dossier})


def _bare(trials: Iterable[KeptTrial]) -> tuple[KeptTrial, ...]:
    return tuple(each.model_copy(update={"trial": without_trace(each.trial)}) for each in trials)


def _case_without_traces(case: CaseResult) -> CaseResult:
    note = case.note
    for trial in case.trials + case.base_trials:
        if note and trial.trace.error:
            note = note.replace(trial.trace.error, _WITHHELD)
    trials, base_trials = tuple(map(without_trace, case.trials)), tuple(map(without_trace, case.base_trials))
    return case.model_copy(update={"note": note, "trials": trials, "base_trials": base_trials})


def without_trace(trial: Trial) -> Trial:
    """Keeps the outcome, the rules broken, the scores, the cost and which fixtures answered."""
    steps = tuple(
        Step(kind=step.kind, is_error=step.is_error, fixture=step.fixture, miss=step.miss and _WITHHELD)
        for step in trial.trace.steps
    )
    error, blocked = trial.trace.error and _WITHHELD, tuple(_WITHHELD for _ in trial.trace.blocked)
    trace = trial.trace.model_copy(update={"steps": steps, "history": (), "error": error, "blocked": blocked})
    findings = tuple(finding.model_copy(update={"reason": ""}) for finding in trial.findings)
    kept = {
        name: getattr(trial, name)
        for name in (
            "outcome",
            "task_done",
            "scores",
            "judge_usage",
            "unjudged",
            "is_made_up_for",
            "is_excused",
            "made",
        )
    }
    return Trial(findings=findings, trace=trace, **kept)
