"""Makes a run safe to publish. Nothing masks a comment or an artifact after this."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import cache
from urllib.parse import unquote

from gate.report.rewrite import rewritten
from gate.report.secret_spans import SHORTEST_SECRET, Span, disguises, secret_spans
from gate.report.withhold import without_traces
from gate.run import Run

REDACTED = "[redacted]"
_PATTERN_SECONDS = 1.0
_MOST_TIMEOUTS = 3
_MOST_LAYERS = 3  # Of escaping, as in JSON inside JSON inside an address.
_JSON_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+')
_SECRET_NAME = re.compile(
    r"(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|WEBHOOK)S?(?![A-Z])|(?<![A-Z])(?:PAT|PASS)(?![A-Z])"
)
_POINTER_NAME = re.compile(r"[_-](?:FILE|PATH|DIR|ENV|NAME)$")  # Says where a secret is, and is none.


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
    redactor = _Redactor(secrets, patterns)
    clean = rewritten(run if traces else without_traces(run), cache(redactor.redact))
    return clean.model_copy(update={"notes": (*redactor.complaints, *clean.notes)})


class _Redactor:
    def __init__(self, secrets: Iterable[str], patterns: Iterable[str]) -> None:
        self._forms = disguises(secrets)
        self._patterns = tuple(patterns)
        self._failures = 0
        self.complaints: dict[str, None] = {}  # An ordered set.

    def redact(self, text: str, layers: int = _MOST_LAYERS) -> str:
        clean = _blanked(text, [*secret_spans(text, self._forms), *self._pattern_spans(text)])
        # Escapes can be spelled in many ways, so undo them and look again. A text that hid nothing keeps its own.
        for plain in (_json_unescaped(clean), unquote(clean)) if layers else ():
            if plain != clean and (cleaner := self.redact(plain, layers - 1)) != plain:
                return cleaner
        return clean

    def _pattern_spans(self, text: str) -> list[Span]:
        """The whole text when a pattern cannot say what to hide."""
        if not self._patterns:
            return []
        import regex

        spans: list[Span] = []
        for number, pattern in enumerate(self._patterns, start=1):
            if self._failures >= _MOST_TIMEOUTS:
                return [(0, len(text))]
            try:
                spans += [found.span() for found in regex.finditer(pattern, text, timeout=_PATTERN_SECONDS)]
            except (TimeoutError, regex.error) as error:
                self._failures += 1
                fault = "took too long" if isinstance(error, TimeoutError) else "is not a regular expression"
                self.complaints[f"Pattern {number} of report.redact {fault}, so whole texts were redacted."] = None
                return [(0, len(text))]
        return spans


def _blanked(text: str, spans: Iterable[Span]) -> str:
    """Spans that overlap go as one, so that hiding one secret never leaves part of another."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(span for span in spans if span[0] < span[1]):
        if start > done or not parts:
            parts += [text[done:start], REDACTED]
        done = max(done, end)
    return "".join(parts) + text[done:]


def _json_unescaped(text: str) -> str:
    def decode(found: re.Match[str]) -> str:
        return str(json.loads(f'"{found[0]}"')).encode(errors="replace").decode()

    return _JSON_ESCAPES.sub(decode, text)
