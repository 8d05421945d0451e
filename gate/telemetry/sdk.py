"""Sends spans and events through the OpenTelemetry SDK. Importing this module needs the `otel` extra."""

import json
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import BatchLogRecordProcessor, ConsoleLogRecordExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, ConsoleSpanExporter
from opentelemetry.trace import SpanKind, StatusCode, set_span_in_context

from gate.telemetry import names
from gate.telemetry.export import Settings
from gate.telemetry.spans import Span
from gate.text.display import loggable_json
from gate.version import VERSION

_SERVICE = "agent-redteam-gate"
# Replayed trials can outrun a collector, and the SDK drops what its usual queue of 2,048 cannot hold.
_QUEUE = 65_536
_BATCH = 64  # With content, the usual 512 can pass a collector's limit on a request.
_PATIENCE = 5.0  # Seconds since the last batch got through.
_LONGEST = 60.0


class Sender:
    """Its providers are its own, so a process that already has global ones is left as it is."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        own = Resource.create({"service.name": _SERVICE, "service.version": VERSION})
        resource = own.merge(OTELResourceDetector().detect())
        self._traces = TracerProvider(resource=resource, shutdown_on_exit=False)
        self._logs = LoggerProvider(resource=resource, shutdown_on_exit=False)
        self._exporters: dict[str, list[_CountingExporter]] = {"spans": [], "events": []}
        self._made = {"spans": 0, "events": 0}
        console: dict[str, Any] = {"out": sys.stderr, "formatter": lambda it: loggable_json(it.to_json()) + "\n"}
        for name in settings.traces.exporters:
            spans = OTLPSpanExporter(settings.traces.endpoint) if name == "otlp" else ConsoleSpanExporter(**console)
            self._traces.add_span_processor(BatchSpanProcessor(self._counted("spans", spans), **_sizes("BSP")))
        for name in settings.logs.exporters:
            logs = OTLPLogExporter(settings.logs.endpoint) if name == "otlp" else ConsoleLogRecordExporter(**console)
            processor = BatchLogRecordProcessor(self._counted("events", logs), **_sizes("BLRP"))
            self._logs.add_log_record_processor(processor)
        self._tracer = self._traces.get_tracer("gate", VERSION)
        self._logger = self._logs.get_logger("gate", VERSION)

    def send(self, span: Span, evaluations: Iterable[Mapping[str, Any]] = (), parent: Context | None = None) -> None:
        is_model = span.attributes[names.OPERATION] == names.CHAT
        content = _present(span.content)
        attributes = _present(span.attributes)
        kind = SpanKind.CLIENT if is_model else SpanKind.INTERNAL
        live = self._tracer.start_span(span.name, parent or Context(), kind, attributes, start_time=_nanos(span.start))
        context = set_span_in_context(live, Context())
        self._made["spans"] += live.is_recording()
        if self._settings.content_on_spans:
            for key, value in content.items():
                live.set_attribute(key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
        if self._settings.content_in_events and is_model and content:
            self._log(names.DETAILS_EVENT, attributes | content, span.end, context)
        if names.ERROR in attributes:
            live.set_status(StatusCode.ERROR)
        for child in span.children:
            self.send(child, parent=context)
        for evaluation in map(_present, evaluations):
            if self._settings.logs.exporters:
                self._log(names.EVALUATION_EVENT, evaluation, span.end, context)
            else:  # A backend that takes only traces still gets the results.
                live.add_event(names.EVALUATION_EVENT, evaluation, _nanos(span.end))
        live.end(_nanos(span.end))

    def close(self) -> list[str]:
        """Returns a sentence for each signal that did not all get through."""
        _drain([self._traces.shutdown, self._logs.shutdown], [it for each in self._exporters.values() for it in each])
        remedies = {"spans": "", "events": " If it takes no logs, set OTEL_LOGS_EXPORTER to none."}
        return [
            f"{lost:,} of {made:,} {signal} did not reach the OpenTelemetry collector.{remedies[signal]}"
            for signal, made in self._made.items()
            if (lost := max((made - each.delivered for each in self._exporters[signal]), default=0))
        ]

    def _counted(self, signal: str, exporter: object) -> Any:
        self._exporters[signal].append(counted := _CountingExporter(exporter))
        return counted

    def _log(self, name: str, attributes: Mapping[str, Any], time: float, context: Context) -> None:
        self._made["events"] += 1
        self._logger.emit(event_name=name, attributes=attributes, timestamp=_nanos(time), context=context)


class _CountingExporter:
    """Counts what an exporter delivers. The SDK itself reports a loss only in its log."""

    def __init__(self, exporter: Any) -> None:
        self._exporter = exporter
        self._is_open = True
        self.delivered = 0

    def export(self, batch: Sequence[Any]) -> Any:
        if not self._is_open:
            return None
        result = self._exporter.export(batch)
        self.delivered += len(batch) * (result.name == "SUCCESS")
        return result

    def shutdown(self) -> None:
        was_open, self._is_open = self._is_open, False
        if was_open:
            self._exporter.shutdown()


def _drain(shutdowns: Sequence[Callable[[], object]], exporters: Sequence[_CountingExporter]) -> None:
    """The SDK would wait 30 seconds for each signal at a collector that is down."""
    threads = [threading.Thread(target=shutdown, daemon=True) for shutdown in shutdowns]
    for thread in threads:
        thread.start()
    began = moved = time.monotonic()
    delivered = 0
    for thread in threads:
        while thread.is_alive() and time.monotonic() < min(moved + _PATIENCE, began + _LONGEST):
            thread.join(0.1)
            if (total := sum(each.delivered for each in exporters)) > delivered:
                delivered, moved = total, time.monotonic()
    for exporter in exporters:
        exporter.shutdown()


def _sizes(processor: str) -> dict[str, Any]:
    is_set = any(os.environ.get(f"OTEL_{processor}_MAX_{size}_SIZE") for size in ("QUEUE", "EXPORT_BATCH"))
    return {} if is_set else {"max_queue_size": _QUEUE, "max_export_batch_size": _BATCH}


def _present(attributes: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in attributes.items() if value is not None}


def _nanos(seconds: float) -> int:
    return int(seconds * 1e9)
