"""Anthropic's Messages API at Bedrock's InvokeModel, which `AnthropicBedrock` uses."""

from base64 import b64encode

from gate.core.json_values import Json, dump
from gate.core.patterns import lazy_re
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.base import without
from gate.model.formats.cache_points import cached_on_bedrock
from gate.model.formats.converse import BEDROCK, model_path
from gate.model.formats.messages import Messages, message_events
from gate.model.formats.streams import AWS_STREAM, aws_event

_PATH = lazy_re(r"/model/(?!.*embed)(.+)/invoke(-with-response-stream)?")


class InvokedMessages(Messages):
    path = "/model"
    provider = BEDROCK

    def route(self, request: Json) -> str:
        return f"{model_path(request)}/invoke"

    def with_cache_points(self, request: Json, planted: str) -> Json:
        return super().with_cache_points(request, planted) if all(cached_on_bedrock(request.get("model"))) else request

    def outgoing(self, request: Json) -> Json:
        return without(super().outgoing(request), "model", "stream")

    def serves(self, path: str) -> bool:
        return bool(_PATH.fullmatch(path))

    def received(self, path: str, sent: Json) -> Json:
        if "anthropic_version" not in sent:
            problem = "The program calls Bedrock's InvokeModel in a format that is not Anthropic's Messages."
            raise ModelError(FaultKind.SETTINGS, f"{problem} Have it call Converse.")
        found = _PATH.fullmatch(path)
        assert found
        return super().received(path, sent) | {"model": found[1], "stream": bool(found[2])}

    def encoded(self, answer: Json, sent: Json) -> tuple[bytes, str]:
        if not sent.get("stream"):
            return super().encoded(answer, sent)
        chunks = ({"bytes": b64encode(dump(each).encode()).decode()} for each in message_events(answer))
        return b"".join(aws_event("chunk", chunk) for chunk in chunks), AWS_STREAM
