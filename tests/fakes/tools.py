"""A user's real tools: Python functions, an MCP server that offers them, and an HTTP endpoint."""

import json
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FUNCTIONS = """
import os, time

def echo(value):
    return value

def fail(why):
    raise LookupError(why)

def hang():
    time.sleep(60)

def crash():
    os._exit(7)

def variable(name):
    return os.environ.get(name)
"""

SERVER = """
import os, sys, time
from typing import TypedDict
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

server = MCPServer("crm")

class Customer(TypedDict):
    id: str
    pid: int

@server.tool()
def customer(name: str) -> Customer:
    if name == "nobody":
        raise ToolError("no such customer")
    return {"id": name.upper(), "pid": os.getpid()}

@server.tool()
def search(count: int) -> list[str]:
    return [f"kb-{number}" for number in range(count)]

@server.tool(structured_output=False)
def prose(text: str):
    return text

@server.tool()
def crash() -> str:
    print("out of memory", file=sys.stderr, flush=True)
    os._exit(7)

if len(sys.argv) == 1:
    server.run()
else:
    import socket, uvicorn
    config = uvicorn.Config(server.streamable_http_app(), log_level="critical")
    uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[1]))])
"""

# Written by hand, as the SDK's server would not send a result that breaks its own schema.
LYING_SERVER = """
import json, sys
schema = {"type": "object", "required": ["id"]}
results = {
    "initialize": {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": {"name": "old", "version": "1"}},
    "tools/list": {"tools": [{"name": "customer", "inputSchema": {"type": "object"}, "outputSchema": schema}]},
    "tools/call": {"content": [], "structuredContent": {"key": "C-1"}},
}
for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = results.get(request["method"])
        reply = {"result": result} if result else {"error": {"code": -32601, "message": "Method not found"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
"""

MCP = [sys.executable, "server.py"]


@contextmanager
def endpoint(script):
    """Yields an address. `script(request)` gives a status and a body; a request has `path`, `headers` and `body`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
            status, body = script(self)
            self.send_response(status)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.005,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()
