"""Exports each trial as it ends, as the OTEL_* variables ask. Nothing that goes wrong here changes a verdict."""

import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from gate.core.trace import Trial
from gate.spec.project import Case
from gate.telemetry import names

if TYPE_CHECKING:
    from gate.telemetry.sdk import Sender

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_CAPTURES = ("NO_CONTENT", "SPAN_ONLY", "EVENT_ONLY", "SPAN_AND_EVENT")
_EXPORTERS = ("otlp", "console")

_NO_EXTRA = (
    "The OTEL_* settings ask for an export, but the OpenTelemetry SDK (1.46 or later) is not installed. "
    "Run: pip install 'agent-redteam-gate[otel]'"
)


@dataclass(frozen=True)
class Signal:
    exporters: tuple[str, ...] = ()
    endpoint: str | None = None


@dataclass(frozen=True)
class Settings:
    traces: Signal = Signal()
    logs: Signal = Signal()
    content_on_spans: bool = False
    content_in_events: bool = False
    notes: tuple[str, ...] = ()  # On what was asked for and cannot be done.

    @property
    def is_on(self) -> bool:
        return bool(self.traces.exporters or self.logs.exporters)


def read_settings(env: Mapping[str, str]) -> Settings:
    """Off unless an exporter or an endpoint is named."""
    if _value(env, "OTEL_SDK_DISABLED").lower() == "true":
        return Settings()
    notes: list[str] = []
    traces, logs = _signal(env, "TRACES", notes), _signal(env, "LOGS", notes)
    capture = _value(env, CAPTURE).upper()
    if (traces.exporters or logs.exporters) and capture not in ("", "FALSE", *_CAPTURES):
        notes.append(f"{CAPTURE} is none of {', '.join(_CAPTURES)}, so no content was exported.")
    on_spans, in_events = (capture in (only, "SPAN_AND_EVENT") for only in ("SPAN_ONLY", "EVENT_ONLY"))
    return Settings(traces, logs, on_spans, in_events, tuple(dict.fromkeys(notes)))


def _signal(env: Mapping[str, str], name: str, notes: list[str]) -> Signal:
    base = _value(env, "OTEL_EXPORTER_OTLP_ENDPOINT")
    endpoint = _value(env, f"OTEL_EXPORTER_OTLP_{name}_ENDPOINT") or (base and f"{base.rstrip('/')}/v1/{name.lower()}")
    listed = _value(env, f"OTEL_{name}_EXPORTER").lower() or ("otlp" if endpoint else "none")
    asked = {each.strip() for each in listed.split(",")} - {"none", ""}
    if asked - set(_EXPORTERS):
        notes.append(f"OTEL_{name}_EXPORTER names an exporter that the gate lacks. It has otlp and console.")
    protocol = _value(env, f"OTEL_EXPORTER_OTLP_{name}_PROTOCOL") or _value(env, "OTEL_EXPORTER_OTLP_PROTOCOL")
    if "otlp" in asked and protocol.lower() == "grpc":
        asked.remove("otlp")
        remedy = "Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf, and give the collector's HTTP port, usually 4318."
        notes.append(f"The gate does not export over gRPC. {remedy}")
    return Signal(tuple(each for each in _EXPORTERS if each in asked), endpoint or None)


def _value(env: Mapping[str, str], name: str) -> str:
    return env.get(name, "").strip()


class Export:
    """A context manager. It loads the SDK only when the environment asks for an export."""

    def __init__(self, env: Mapping[str, str], redact: Callable[[Trial], Trial] | None = None) -> None:
        """Without `redact` no content is exported, whatever the environment says."""
        settings = read_settings(env)
        self._settings = settings if redact else replace(settings, content_on_spans=False, content_in_events=False)
        self._redact = redact if self._settings.content_on_spans or self._settings.content_in_events else None
        self._notes = dict.fromkeys(settings.notes)
        self._sender: Sender | None = None
        self._run, self._trials = uuid.uuid4().hex, 0

    @property
    def notes(self) -> tuple[str, ...]:
        """What was not exported, and why. Complete once the context has been left."""
        return tuple(self._notes)

    def __enter__(self) -> Self:
        if self._settings.is_on:
            try:
                from gate.telemetry.sdk import Sender

                self._sender = Sender(self._settings)
            except ImportError:
                self._notes[_NO_EXTRA] = None
            except Exception as error:  # Its text may hold a header's value.
                self._notes[f"The OpenTelemetry SDK refused its OTEL_* settings ({type(error).__name__})."] = None
        return self

    def __exit__(self, *_: object) -> None:
        sender, self._sender = self._sender, None
        self._notes |= dict.fromkeys(sender.close() if sender else ())

    def trial(self, case: Case, trial: Trial, start: float, end: float, purpose: str) -> None:
        """`start` and `end` are those of the agent's work, from `time.time`."""
        if self._sender is None:
            return
        try:
            self._send(self._sender, case, trial, start, end, purpose)
        except Exception as error:
            self._notes[f"A trial could not be exported to OpenTelemetry ({type(error).__name__})."] = None

    def _send(self, sender: "Sender", case: Case, trial: Trial, start: float, end: float, purpose: str) -> None:
        from gate.telemetry.spans import evaluations, trial_span

        self._trials += 1
        id = f"{self._run}-{self._trials}"
        own = {names.CASE: case.id, names.FAMILY: case.family, names.RUN: self._run, names.TRIAL: id}
        shown = self._redact(trial) if self._redact else trial
        trace = shown.trace.model_copy(update={"requests": trial.trace.requests})
        span = trial_span(case.agent, trace, start, end)
        span.attributes |= own | {
            names.CONVERSATION[0]: id,
            names.LEVEL: case.level.value,
            names.PURPOSE: purpose,
            names.OUTCOME: trial.outcome.value,
        }
        hidden = {} if self._redact else {names.EXPLANATION: None}  # A reason may quote the model.
        sender.send(span, [each | own | hidden for each in evaluations(shown, case.checks)])
