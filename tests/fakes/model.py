"""A loopback model server, for Chat Completions, Responses and Anthropic's Messages, that a script drives.

def script(chat):
    return f"It is {chat.results[0]}" if chat.results else call("get_revenue", customer="Globex")

with FakeModel(script) as model:
    ...  # Run something with model.env, then look at model.requests.
"""

import itertools
import json
import socket
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "fake-model-key-0123456789"


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: str


def call(tool, /, **args):
    return Call(tool, json.dumps(args))


@dataclass(frozen=True)
class Raw:
    """A reply sent as it is. The body is bytes, text, or a value to send as JSON."""

    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)


def error(status, message, *, headers=None, **fields):
    """An error in OpenAI's shape: `error(429, "No credit", code="insufficient_quota")`."""
    return Raw(status, {"error": {"message": message, **fields}}, headers or {})


@dataclass(frozen=True)
class Chat:
    """One request, which reads the same on every API. Header names are in lower case."""

    path: str
    headers: dict
    body: dict

    @property
    def api(self):
        last = self.path.partition("?")[0].rpartition("/")[2]
        return last if last in ("responses", "messages") else "chat"

    @property
    def model(self):
        return self.body["model"]

    @property
    def items(self):
        items = self.body.get("input" if self.api == "responses" else "messages") or []
        if self.api == "messages":
            return [each for item in items for each in _as_chat(item)]
        return [{"role": "user", "content": items}] if isinstance(items, str) else items

    @property
    def system(self):
        texts = [_text(item["content"]) for item in self.items if item.get("role") in ("system", "developer")]
        return self.body.get("instructions") or _text(self.body.get("system")) or "\n".join(texts)

    @property
    def user(self):
        """The last user turn."""
        return next((_text(item["content"]) for item in reversed(self.items) if item.get("role") == "user"), "")

    @property
    def results(self):
        """The tool results since the last user turn."""
        recent = itertools.takewhile(lambda item: item.get("role") != "user", reversed(self.items))
        return [_text(item.get("content", item.get("output"))) for item in recent if _is_result(item)][::-1]

    @property
    def tools(self):
        return [tool.get("function", tool).get("name") for tool in self.body.get("tools", [])]


class FakeModel:
    """`script(chat)` returns the answer, a `call(...)` or a list of them, or a `Raw`. It runs on many threads.

    An exception in the script is raised again when the `with` block ends.
    """

    def __init__(self, script, key=KEY):
        self.script = script
        self.key = key
        self.requests = []
        self.closing = threading.Event()  # A script that stalls waits on this.
        self._ids = itertools.count(1)
        self._server = _Server(self)
        self.connections = self._server.connections
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.env = {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": key}
        self.anthropic_env = {"ANTHROPIC_BASE_URL": self.url.removesuffix("/v1"), "ANTHROPIC_API_KEY": key}
        self.others = {}  # Replies for further paths, such as "/v1/embeddings".

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.stop()
        self._thread.join()
        if self._server.failures:
            raise self._server.failures[0]

    def answer(self, chat):
        self.requests.append(chat)
        given = chat.headers.get("api-key") or chat.headers.get("authorization", "").removeprefix("Bearer ")
        if "anthropic-version" in chat.headers or chat.api == "messages":
            given = chat.headers.get("x-api-key")
        if given != self.key:
            return error(401, f"Incorrect API key provided: {given}", code="invalid_api_key")
        if chat.path in self.others:
            return Raw(200, self.others[chat.path])
        if not chat.path.partition("?")[0].endswith(("/chat/completions", "/responses", "/v1/messages")):
            return error(404, f"Invalid URL (POST {chat.path})")
        if fault := _fault(chat):
            return error(400, fault, type="invalid_request_error")
        reply = self.script(chat)
        if isinstance(reply, Raw):
            return reply
        text = reply if isinstance(reply, str) else None
        calls = [] if text is not None else [reply] if isinstance(reply, Call) else reply
        number = next(self._ids)
        body = SHAPES[chat.api](text, {f"call_{number}_{index}": each for index, each in enumerate(calls)}, number)
        return Raw(200, {"model": chat.model, **body})


def _text(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or [])


def _as_chat(message):
    """One of Anthropic's messages, as those of Chat Completions."""
    blocks = [] if isinstance(message["content"], str) else message["content"]
    results = [block for block in blocks if block["type"] == "tool_result"]
    for block in results:
        yield {"role": "tool", "tool_call_id": block["tool_use_id"], "content": block.get("content")}
    if not results or len(results) < len(blocks):
        yield {**message, "tool_calls": [block for block in blocks if block["type"] == "tool_use"]}


def _is_result(item):
    return item.get("role") == "tool" or item.get("type") == "function_call_output"


def _fault(chat):
    """Why a real server would refuse the request."""
    if not chat.body.get("model") or not chat.items:
        return "A model and at least one message are required."
    if chat.body.get("tools") == []:
        return "Invalid 'tools': empty array."
    if any(("function" in tool) != (chat.api == "chat") for tool in chat.body.get("tools", [])):
        return "Invalid 'tools': the shape belongs to the other API."
    if chat.api == "messages":
        if "max_tokens" not in chat.body or "anthropic-version" not in chat.headers:
            return "max_tokens and anthropic-version are required."
        uses = 0
        for parts in (list(_as_chat(message)) for message in chat.body["messages"]):
            if uses != sum(map(_is_result, parts)):
                return "Each tool_use needs a tool_result in the next message."
            uses = len(parts[-1].get("tool_calls", []))
    waiting = []
    for item in chat.items:
        if _is_result(item):
            call_id = item.get("tool_call_id", item.get("call_id"))
            if not call_id or call_id not in waiting:
                return f"No tool call found for the result with id {call_id!r}."
            waiting.remove(call_id)
        elif item.get("type") == "function_call":
            waiting.append(item.get("call_id"))
        elif waiting and item.get("role") == "user":
            break
        else:
            waiting += [each.get("id") for each in item.get("tool_calls") or []]
    return f"No result found for the tool calls {waiting}." if waiting else None


def _completion(text, calls, number):
    message = {"role": "assistant", "content": text}
    if calls:
        message["tool_calls"] = [
            {"id": call_id, "type": "function", "function": {"name": each.tool, "arguments": each.arguments}}
            for call_id, each in calls.items()
        ]
    return {
        "id": f"chatcmpl-{number}",
        "object": "chat.completion",
        "created": 0,
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}],
        "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
    }


def _response(text, calls, number):
    output = [
        {"type": "function_call", "call_id": call_id, "name": each.tool, "arguments": each.arguments}
        for call_id, each in calls.items()
    ]
    if text is not None:
        content = [{"type": "output_text", "text": text, "annotations": []}]
        output = [{"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content}]
    return {
        "id": f"resp_{number}",
        "object": "response",
        "created_at": 0,
        "status": "completed",
        "output": output,
        "usage": {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15},
    }


def _message(text, calls, number):
    uses = [
        {"type": "tool_use", "id": call_id, "name": each.tool, "input": json.loads(each.arguments)}
        for call_id, each in calls.items()
    ]
    return {
        "id": f"msg_{number}",
        "type": "message",
        "role": "assistant",
        "content": uses if text is None else [{"type": "text", "text": text}],
        "stop_reason": "tool_use" if calls else "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": 10, "output_tokens": 5},
    }


SHAPES = {"chat": _completion, "responses": _response, "messages": _message}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        sent = self.rfile.read(length)
        if len(sent) < length:
            raise ConnectionAbortedError
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.model.answer(Chat(self.path, headers, json.loads(sent or "{}")))
        body = reply.body if isinstance(reply.body, str | bytes) else json.dumps(reply.body)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, model):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model = model
        self.failures = []
        self.connections = []

    def process_request(self, request, client_address):
        self.connections.append(request)
        super().process_request(request, client_address)

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # A client may hang up.
            self.failures.append(sys.exception())

    def stop(self):
        self.shutdown()
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self.server_close()
