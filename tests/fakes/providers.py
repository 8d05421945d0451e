"""A loopback server for Bedrock and Gemini, which refuses what they refuse. Scripts are as for `FakeModel`.

It checks the shape of requests against the providers' own SDKs, and works out the SigV4 signature by itself.
"""

import hashlib
import hmac
import itertools
import json
import re
import sys
import threading
from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote

from tests.fakes.model import SHAPES, Call, Chat, Raw

GEMINI_KEY, BEDROCK_KEY = "fake-gemini-key-0123456789", "fake-bedrock-key-0123456789"
AWS = {
    "AWS_ACCESS_KEY_ID": "FAKEACCESSKEYID01234",
    "AWS_SECRET_ACCESS_KEY": "fake-secret-access-key-0123456789",
    "AWS_SESSION_TOKEN": "fake-session-token-0123456789",
}
SIGNATURE = b64encode(b"thought signature").decode()


@dataclass(frozen=True)
class Asked:
    """One request. `said` has the role, kind and text of each part: `text`, `call` or `result`."""

    path: str
    headers: dict
    body: dict
    system: str
    tools: list
    said: list

    @property
    def user(self):
        return next(text for role, kind, text in reversed(self.said) if (role, kind) == ("user", "text"))

    @property
    def results(self):
        recent = itertools.takewhile(lambda part: part[:2] != ("user", "text"), reversed(self.said))
        return [text for _, kind, text in recent if kind == "result"][::-1]

    @property
    def region(self):
        return self.headers["authorization"].split("/")[2]


class Refusal(Exception):
    pass


class FakeProviders:
    """Its replies think before they call a tool, and it wants the signatures back."""

    def __init__(self, script):
        self.script, self.requests, self.others = script, [], {}
        self._numbers = itertools.count(1)
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.fake, self._server.failures = self, []
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "GEMINI_API_KEY": GEMINI_KEY,
            "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": self.url,
            "AWS_REGION": "eu-west-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            **AWS,
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        if self._server.failures:
            raise self._server.failures[0]

    def answer(self, path, headers, content):
        if path.startswith("/model/"):
            if headers.get("authorization") != f"Bearer {BEDROCK_KEY}" and not _is_signed(path, headers, content):
                words = "The request signature we calculated does not match the signature you provided."
                return Raw(403, {"message": f"{words} x-amz-security-token:{headers.get('x-amz-security-token')}"})
        elif headers.get("x-goog-api-key") != GEMINI_KEY or (
            path.startswith("/v1beta/m") and "authorization" in headers
        ):
            return Raw(400, {"error": {"code": 400, "message": "API key not valid.", "status": "INVALID_ARGUMENT"}})
        if path in self.others:
            return Raw(200, self.others[path])
        for pattern, read, write in _APIS:
            if re.fullmatch(pattern, path):
                try:
                    asked = read(path, headers, json.loads(content))
                except Refusal as refusal:
                    return Raw(400, {"message": str(refusal)})
                self.requests.append(asked)
                if isinstance(reply := self.script(asked), Raw):
                    return reply
                calls = [] if isinstance(reply, str) else [reply] if isinstance(reply, Call) else reply
                number = next(self._numbers)
                calls = {f"use_{number}_{index}": each for index, each in enumerate(calls)}
                return Raw(200, write(None if calls else reply, calls, number))
        return Raw(404, {"message": f"There is no {path}."})


def _require(condition, problem):
    if not condition:
        raise Refusal(problem)


def _is_signed(path, headers, content):
    shape = (
        r"AWS4-HMAC-SHA256 Credential=(\w+)/(\d{8}/[\w-]+/bedrock/aws4_request), SignedHeaders=(\S+), Signature=(\w+)"
    )
    if not (found := re.fullmatch(shape, headers.get("authorization", ""))):
        return False
    key_id, scope, names, signature = found.groups()
    lines = [f"{name}:{headers[name]}" for name in names.split(";")]
    canonical = "\n".join(["POST", quote(path), "", *lines, "", names, hashlib.sha256(content).hexdigest()])
    text = f"AWS4-HMAC-SHA256\n{headers['x-amz-date']}\n{scope}\n{hashlib.sha256(canonical.encode()).hexdigest()}"
    key = f"AWS4{AWS['AWS_SECRET_ACCESS_KEY']}".encode()
    for each in (*scope.split("/"), text):
        key = hmac.digest(key, each.encode(), "sha256")
    given = key_id, headers.get("x-amz-security-token"), signature
    return "host" in names and given == (AWS["AWS_ACCESS_KEY_ID"], AWS["AWS_SESSION_TOKEN"], key.hex())


@cache
def _converse_shape():
    from botocore.session import Session

    return Session().get_service_model("bedrock-runtime").operation_model("Converse").input_shape


def _read_converse(path, headers, body):
    from botocore.validate import ParamValidator

    report = ParamValidator().validate(body | {"modelId": unquote(path.split("/")[2])}, _converse_shape())
    _require(not report.has_errors(), report.generate_report())
    said, uses = [], []
    for number, message in enumerate(body["messages"]):
        role, blocks = message["role"], message["content"]
        _require(role == ("user", "assistant")[number % 2] and blocks, "The user and the assistant must take turns.")
        results = [block["toolResult"] for block in blocks if "toolResult" in block]
        _require(sorted(uses) == sorted(each["toolUseId"] for each in results), "Expected toolResult blocks.")
        uses = [block["toolUse"]["toolUseId"] for block in blocks if "toolUse" in block]
        thoughts = [block["reasoningContent"]["reasoningText"] for block in blocks if "reasoningContent" in block]
        if any(each.startswith("use_") for each in uses):
            _require([each.get("signature") for each in thoughts] == [SIGNATURE], "The reasoning lacks its signature.")
        said += [(role, "result", each["content"][0].get("text", "JSON")) for each in results]
        said += [(role, "text", block["text"]) for block in blocks if "text" in block]
        said += [(role, "call", block["toolUse"]["name"]) for block in blocks if "toolUse" in block]
    _require(all(text.strip() for *_, text in said), "A text field is blank.")
    specs = [tool["toolSpec"] for tool in body.get("toolConfig", {}).get("tools", []) if "toolSpec" in tool]
    _require(all(spec["inputSchema"]["json"].get("type") == "object" for spec in specs), "A schema is no object.")
    system = "\n".join(block.get("text", "") for block in body.get("system", []))
    return Asked(path, headers, body, system, [spec["name"] for spec in specs], said)


def _write_converse(text, calls, number):
    thought = {"reasoningContent": {"reasoningText": {"text": "Let me think.", "signature": SIGNATURE}}}
    uses = [{"toolUse": {"toolUseId": k, "name": c.tool, "input": json.loads(c.arguments)}} for k, c in calls.items()]
    return {
        "output": {"message": {"role": "assistant", "content": [thought, *(uses or [{"text": text}])]}},
        "stopReason": "tool_use" if calls else "end_turn",
        "usage": {"inputTokens": 4, "cacheReadInputTokens": 6, "outputTokens": 5, "totalTokens": 15},
        "metrics": {"latencyMs": 1},
    }


def _read_invoke(path, headers, body):
    _require("anthropic_version" in body and not {"model", "stream"} & body.keys(), "Malformed input request.")
    return Chat(f"{path}/messages", headers, body)


def _read_gemini(path, headers, body):
    from google.genai import types

    shapes = {"contents": types.Content, "systemInstruction": types.Content, "tools": types.Tool}
    shapes |= {"toolConfig": types.ToolConfig, "generationConfig": types.GenerationConfig}
    for key, value in _without(body, "safetySettings").items():
        _require(key in shapes, f'Unknown name "{key}".')
        for each in value if isinstance(value, list) else [value]:
            shapes[key].model_validate_json(json.dumps(each))
    said, calls = [], []
    for content in body["contents"]:
        role, parts = content["role"], content["parts"]
        results = [part["functionResponse"] for part in parts if "functionResponse" in part]
        _require(parts and [it["name"] for it in results] == calls, "Each call needs its response, in the next turn.")
        asking = [part for part in parts if "functionCall" in part]
        calls = [part["functionCall"]["name"] for part in asking]
        if asking and "id" not in asking[0]["functionCall"]:  # Those of a case's history have their own.
            signatures = (SIGNATURE, "skip_thought_signature_validator")
            _require(asking[0].get("thoughtSignature") in signatures, "Function call is missing a thought_signature.")
        said += [(role, "result", str(*each["response"].values())) for each in results]
        said += [(role, "text", part["text"]) for part in parts if "text" in part and not part.get("thought")]
        said += [(role, "call", name) for name in calls]
    tools = [each["name"] for tool in body.get("tools", []) for each in tool.get("functionDeclarations", [])]
    system = "\n".join(part["text"] for part in body.get("systemInstruction", {}).get("parts", []))
    return Asked(path, headers, body, system, tools, said)


def _without(fields, key):
    return {name: value for name, value in fields.items() if name != key}


def _write_gemini(text, calls, number):
    parts = [{"functionCall": {"name": each.tool, "args": json.loads(each.arguments)}} for each in calls.values()]
    first, *rest = parts or [{"text": text}]
    parts = [{"text": "Let me think.", "thought": True}, first | {"thoughtSignature": SIGNATURE}, *rest]
    usage = {"promptTokenCount": 10, "cachedContentTokenCount": 6, "candidatesTokenCount": 2, "thoughtsTokenCount": 3}
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP", "index": 0}],
        "usageMetadata": usage | {"totalTokenCount": 15},
        "modelVersion": "gemini-2.5-flash",
    }


_APIS = (
    (r"/model/[^/]+/converse", _read_converse, _write_converse),
    (r"/model/[^/]+/invoke", _read_invoke, lambda *reply: {"model": "claude", **SHAPES["messages"](*reply)}),
    (r"/v1beta/models/[^/]+:generateContent", _read_gemini, _write_gemini),
    (r"/v1beta/openai/chat/completions", Chat, lambda *reply: SHAPES["chat"](*reply)),
)
CLOUD_SHAPES = {"invoke": SHAPES["messages"], "converse": _write_converse, "gemini": _write_gemini}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.fake.answer(self.path, headers, content)
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # A client may hang up.
            self.failures.append(sys.exception())
