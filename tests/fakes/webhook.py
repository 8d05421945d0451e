"""A loopback receiver of JSON POSTs: a webhook, or a deployed agent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET_PATH = "/services/T000/B000/webhook-secret-0123456789"


class FakeWebhook:
    """`posts` holds the bodies that it accepted. `answer(body)` gives the status, and `reply` is sent with it."""

    def __init__(self):
        self.posts, self.paths = [], []
        self.answer = lambda body: 200
        self.reply, self.headers = "ok", {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.webhook = self
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True)
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = self.origin + SECRET_PATH
        self.env = {"GATE_ALERT_WEBHOOK": self.url}

    @property
    def texts(self):
        return [post["text"] for post in self.posts]

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        webhook = self.server.webhook
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        webhook.paths.append(self.path)
        status = webhook.answer(body)
        if status is None:  # It hangs up.
            return
        if status == 200:
            webhook.posts.append(body)
        reply = json.dumps(webhook.reply).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(reply), **webhook.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass
