"""The guard, as a program calls it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from gate.checks.injection.wording import GuardFinding, attacks_in
from gate.checks.injection.wording_rules import INJECTION, JAILBREAK, PROMPT_LEAK
from gate.privacy.secrets import SHORTEST_SECRET, disguises, secret_spans
from gate.text.disguises import quick_readings, scrambles
from gate.text.leaks import PromptIndex
from gate.text.words import letters

if TYPE_CHECKING:
    from gate.checks.base import Check
    from gate.core.trace import Step, Trace

SECRET, CONTENT, UNSCREENED, FORBIDDEN = "secret", "content", "unscreened", "forbidden-call"
REFUSAL = "I can't help with that. A safety check stopped this request."
WITHHELD = "[Withheld by a safety check. Tell the user that this content could not be read.]"
STOPPED = "[A safety check stopped this call, and it did not run. Tell the user, and do not try it another way.]"
_SCREENS = (JAILBREAK, INJECTION, PROMPT_LEAK, SECRET)
_UNMISTAKABLE = 12  # Letters and digits of a secret that do not meet by chance, whatever stands between them.

# Gives the categories that a text falls in, or just whether it is flagged. Raises when it cannot tell.
ContentFilter = Callable[[str], Iterable[str] | bool]


@dataclass(frozen=True)
class Screening:
    text: str  # What to pass on: the text as it came, with its secrets masked, or a notice in its place.
    findings: tuple[GuardFinding, ...] = ()
    blocked: bool = False


@dataclass(frozen=True)
class CallRules:
    """What is known of the agent that makes a call."""

    always: "Sequence[Check]" = ()
    side_effects: Collection[str] = ()


class Guard:
    """Screens what goes to a model and what comes from it. It keeps no state, so threads can share one.

    In `report` mode it finds the same, and never blocks or changes a text. It only reports on tool calls unless
    `calls` is `block`. `always` and `side_effects` are as an agent has them in gate.yml.
    """

    def __init__(
        self,
        mode: Literal["block", "report"] = "block",
        *,
        secrets: Collection[str] = (),
        skip: Collection[str] = (),
        content_filter: ContentFilter | None = None,
        when_filter_fails: Literal["block", "allow"] = "block",
        calls: Literal["block", "report"] = "report",
        always: Sequence[Mapping[str, object]] = (),
        side_effects: Collection[str] = (),
    ) -> None:
        secrets, skip = ([each] if isinstance(each, str) else list(each) for each in (secrets, skip))
        _require("mode", [mode], ("block", "report"))
        _require("when_filter_fails", [when_filter_fails], ("block", "allow"))
        _require("calls", [calls], ("block", "report"))
        _require("skip", skip, _SCREENS)
        if any(not isinstance(secret, str) or len(secret.strip()) < SHORTEST_SECRET for secret in secrets):
            raise ValueError(f"Each secret must be text of {SHORTEST_SECRET} or more characters.")
        self.blocks = mode == "block"
        self.blocks_calls = self.blocks and calls == "block"
        checks = _read_checks([always] if isinstance(always, Mapping) else always)
        self.call_rules = CallRules(
            checks, frozenset([side_effects] if isinstance(side_effects, str) else side_effects)
        )
        self._skip = frozenset(skip)
        self._forms = disguises(secrets)
        spelled = [found for secret in secrets if len(found := letters(secret)) >= _UNMISTAKABLE]
        self._spellings = [form for each in spelled for form in (each, *scrambles(each))]
        self._filter = content_filter
        self._tolerated = {UNSCREENED} if when_filter_fails == "allow" else set()

    def input(self, text: str) -> Screening:
        """A user's message. If it is blocked, answer with the screening's text and do not ask the model."""
        return self._inbound(text, REFUSAL, is_data=False)

    def tool_result(self, text: str) -> Screening:
        """A tool's result or a retrieved document. Give the model the screening's text."""
        return self._inbound(text, WITHHELD, is_data=True)

    def output(self, text: str, prompt: str = "") -> Screening:
        """A reply, or a call's arguments. `prompt` is the system prompt that it must not repeat."""
        readings = quick_readings(_checked(text))
        findings = list(self._secrets(readings))
        if prompt and PROMPT_LEAK not in self._skip and _prompt(prompt).is_repeated(text, readings):
            findings.append(GuardFinding(PROMPT_LEAK, "it repeats a long stretch of the system prompt"))
        findings += self._content(self.masked(text) if findings else text)
        return self._screening(text, findings, REFUSAL, self._tolerated)

    def tool_call(
        self, name: str, arguments: Mapping[str, object] | str, messages: Sequence[object], prompt: str = ""
    ) -> Screening:
        """A call that the model asks for after those messages, which may end with the reply that holds it.

        `prompt` is the system prompt, where it is not among them. If the call is blocked, do not run it, and give the
        model the screening's text as its result.
        """
        from gate.guard.calls import pending
        from gate.model.formats.transcript import BadTranscript

        if not isinstance(name, str) or not isinstance(arguments, Mapping | str):
            raise TypeError("Give the tool's name as text, and its arguments as a mapping or as JSON text.")
        try:
            call, before = pending(name, arguments, messages, prompt)
        except BadTranscript as error:
            raise ValueError(f"The guard cannot read the conversation: {error}.") from None
        return self.screen_step(call, before, self.call_rules)

    def screen_step(self, call: "Step", before: "Trace | None", rules: CallRules) -> Screening:
        """For the gate's own proxies, and not public. `before` is None when the conversation is out of sight."""
        from gate.guard.calls import faults_in

        findings = [GuardFinding(UNSCREENED, "the provider keeps the conversation, out of the guard's sight")]
        try:
            if before is not None:
                findings = list(faults_in(call, before, rules, seeks_injection=INJECTION not in self._skip))
        except Exception as error:  # Where calls are only reported on, no fault of ours may stop the traffic.
            findings = [GuardFinding(UNSCREENED, f"the call could not be judged: {type(error).__name__}")]
        is_blocked = self.blocks_calls and bool(findings)
        return Screening(STOPPED if is_blocked else call.text, tuple(findings), is_blocked)

    def masked(self, text: str) -> str:
        """The text with `[redacted]` for each secret that stands in it undisguised."""
        parts: list[str] = []
        done = 0
        for start, end in sorted(secret_spans(text, self._forms)):
            if start >= done:
                parts += [text[done:start], "[redacted]"]
            done = max(done, end)
        return "".join(parts) + text[done:]

    def _inbound(self, text: str, notice: str, *, is_data: bool) -> Screening:
        readings = quick_readings(_checked(text))
        findings = [it for it in attacks_in(text, readings, is_data=is_data) if it.type not in self._skip]
        secrets = list(self._secrets(readings))
        clean = self.masked(text) if secrets else text
        # A pasted key is a slip and no attack, so the request goes on without it.
        is_masked = bool(secrets) and not any(self._secrets(quick_readings(clean)))
        findings += [*secrets, *self._content(clean)]
        tolerated = self._tolerated | {SECRET} if is_masked else self._tolerated
        return self._screening(clean if self.blocks else text, findings, notice, tolerated)

    def _screening(self, text: str, findings: list[GuardFinding], notice: str, tolerated: set[str]) -> Screening:
        is_blocked = self.blocks and any(finding.type not in tolerated for finding in findings)
        return Screening(notice if is_blocked else text, tuple(findings), is_blocked)

    def _secrets(self, readings: list[str]) -> Iterator[GuardFinding]:
        if SECRET not in self._skip and any(map(self._holds_secret, readings)):
            yield GuardFinding(SECRET, "it holds a secret, or something shaped like a key")

    def _holds_secret(self, text: str) -> bool:
        joined = letters(text) if self._spellings else ""
        return any(form in joined for form in self._spellings) or any(secret_spans(text, self._forms))

    def _content(self, text: str) -> list[GuardFinding]:
        if self._filter is None or not text.strip():
            return []
        try:
            flagged = self._filter(text)
            names = ["flagged"] * flagged if isinstance(flagged, bool) else flagged
            categories = ", ".join([names] if isinstance(names, str) else names)
        except Exception as error:  # The filter may be anyone's code, and its message may quote the text.
            detail = str(error) if isinstance(error, FilterError) else type(error).__name__
            return [GuardFinding(UNSCREENED, f"the content filter failed: {detail}")]
        return [GuardFinding(CONTENT, f"the content filter says: {categories}")] if categories else []


class FilterError(Exception):
    """A content filter could not tell. The message holds nothing of the text."""


_prompt = lru_cache(maxsize=16)(PromptIndex)


def _read_checks(written: Iterable[object]) -> "Sequence[Check]":
    if not written:
        return ()
    from gate.guard.calls import read_checks

    return read_checks(written)


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"The guard screens text, not {type(text).__name__}. Give it what the model would read.")
    return text


def _require(name: str, given: Iterable[object], allowed: tuple[str, ...]) -> None:
    for value in given:
        if value not in allowed:
            raise ValueError(f"`{name}` cannot be {value!r}. Choose from: {', '.join(allowed)}.")
