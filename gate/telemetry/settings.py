"""What the standard OTEL_* variables ask for. The SDK reads the rest itself: headers, timeouts, the resource."""

from collections.abc import Mapping
from dataclasses import dataclass

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_CAPTURES = ("NO_CONTENT", "SPAN_ONLY", "EVENT_ONLY", "SPAN_AND_EVENT")
_EXPORTERS = ("otlp", "console")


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
