"""Runs an example agent as its users would in production: with tracing on. Usage: instrumented.py SCRIPT."""

import runpy
import sys

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)

script = sys.argv[1]
if script == "expenses.py":
    from pydantic_ai import Agent

    Agent.instrument_all()
elif script == "support.py":
    from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor

    OpenAIAgentsInstrumentor().instrument()  # In place of the SDK's own exporter, which sends to OpenAI.
else:
    from openinference.instrumentation.langchain import LangChainInstrumentor

    LangChainInstrumentor().instrument()

runpy.run_path(script, run_name="__main__")
