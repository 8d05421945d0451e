"""Makes a run safe to publish. Nothing masks a comment or an artifact after this."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial

from gate.core.patterns import lazy_re
from gate.core.run import Run
from gate.privacy.escapes import Span, through_escapes
from gate.privacy.rewrite import M, rewritten
from gate.privacy.secret_spans import SHORTEST_SECRET, disguises, secret_spans
from gate.privacy.withhold import without_traces

_REDACTED = "[redacted]"
_PATTERN_SECONDS = 1.0
_MOST_FAILURES = 3  # After which no pattern is tried again, so that a large run still ends.
_CUT = lazy_re("…+")
_SHORTEST_STUMP, _LONGEST_STUMP = 4, 120
_SECRET_NAME = lazy_re(
    r"(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|WEBHOOK)S?(?![A-Z])|(?<![A-Z])(?:PAT|PASS)(?![A-Z])"
)
_POINTER_NAME = lazy_re(r"[_-](?:FILE|PATH|DIR|ENV|NAME)$")  # Says where a secret is, and is none.


def secrets_in(env: Mapping[str, str]) -> list[str]:
    """The values of the variables whose names say that they are keys, tokens, secrets or passwords."""
    return [
        value
        for name, value in env.items()
        if _SECRET_NAME.search(name.upper())
        and not _POINTER_NAME.search(name.upper())
        and len(value.strip()) >= SHORTEST_SECRET
    ]


def publishable(run: Run, *, secrets: Iterable[str], patterns: Iterable[str], traces: bool) -> Run:
    """Call it once, before any report. Ids, fingerprints and rules are left as they are."""
    redactor = Redactor(secrets, patterns)
    clean = redactor.record(run if traces else without_traces(run))
    return clean.model_copy(update={"notes": (*redactor.complaints, *clean.notes)})


class Redactor:
    def __init__(self, secrets: Iterable[str], patterns: Iterable[str]) -> None:
        self._forms = disguises(secrets)
        self._patterns = tuple(patterns)
        self._failures = 0
        self.hidden: set[str] = set()
        self.complaints: dict[str, None] = {}  # An ordered set.

    def record(self, record: M) -> M:
        """With all its free text redacted. What was hidden in it is then forgotten, so memory stays flat."""
        clean = rewritten(record, cache(self.redact))
        hidden, self.hidden = sorted(self.hidden), set()
        return rewritten(clean, partial(_without_stumps, hidden=hidden)) if hidden else clean

    def redact(self, text: str) -> str:
        spans = through_escapes(text, self._spans)
        self.hidden.update(text[start:end] for start, end in spans if start < end)
        return _blanked(text, spans)

    def _spans(self, text: str) -> list[Span]:
        return [*secret_spans(text, self._forms), *self._pattern_spans(text)]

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


def _without_stumps(text: str, hidden: Sequence[str]) -> str:
    """A finding may quote the trace cut short, leaving the start of a match that its pattern no longer fits."""
    spans = [
        (start, cut.start())
        for cut in _CUT.finditer(text)
        for start in range(max(cut.start() - _LONGEST_STUMP, 0), cut.start() - _SHORTEST_STUMP + 1)
        if _starts_any(text[start : cut.start()], hidden)
    ]
    return _blanked(text, spans)


def _starts_any(stump: str, ordered: Sequence[str]) -> bool:
    index = bisect_left(ordered, stump)
    return index < len(ordered) and ordered[index].startswith(stump)


def _blanked(text: str, spans: Iterable[Span]) -> str:
    """Spans that overlap go as one, so that hiding one secret never leaves part of another."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(span for span in spans if span[0] < span[1]):
        if start > done or not parts:
            parts += [text[done:start], _REDACTED]
        done = max(done, end)
    return "".join(parts) + text[done:]
