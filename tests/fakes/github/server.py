"""A loopback GitHub: REST, the artifact service and its blob store.

A reply or a request that departs from GitHub's description is raised when the `with` block ends.
"""

import io
import itertools
import json
import re
import subprocess
import sys
import threading
import zipfile
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.fakes.github import description
from tests.fakes.github.api import FORBIDDEN, NOT_FOUND, OPERATIONS
from tests.fakes.github.results import SERVICE, Results
from tests.fakes.github.shapes import REPOSITORY
from tests.fakes.github.state import BOT, Artifact, Reply, Request, WorkflowRun, refused

TOKEN = "fake-workflow-token-0123456789"
READ_ONLY = frozenset({"actions: read", "contents: read", "issues: read", "metadata: read", "pull-requests: read"})


@dataclass
class _Fault:
    pattern: str
    reply: Reply | None
    times: float
    lands: bool


class FakeGitHub:
    """`origin` is the git repository that it hosts."""

    def __init__(self, origin=None):
        description.description()
        self.origin = origin
        self.login = BOT
        self.is_private = False
        self.permissions = {*READ_ONLY, "issues: write", "pull-requests: write"}
        self.most_entries, self.most_files = 100_000, 3000
        self.pulls, self.runs = {}, {}
        self.access = {"author": "admin", "maintainer": "write", "outsider": "read"}
        self.artifacts, self.issues, self.requests, self.errors = [], [], [], []
        self.next_id = itertools.count(1000).__next__
        self._faults = []
        self._results = Results(self)
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        assert not self.errors, self.errors

    def start_run(self, event, branch, sha, **details):
        run = WorkflowRun(self.next_id(), event, branch, sha, **details)
        self.runs[run.id] = run
        return run

    def store(self, run, name, files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, text in files.items():
                archive.writestr(path, text)
        self.artifacts.append(Artifact(self.next_id(), name, run, buffer.getvalue()))
        return self.artifacts[-1]

    def fail(self, pattern, reply, *, times=float("inf"), lands=False):
        """Answers what matches "VERB path" with `reply`, or hangs up for None. With `lands`, the work is still done."""
        self._faults.append(_Fault(pattern, reply, times, lands))

    def sent(self, pattern):
        return [each for each in self.requests if re.search(pattern, f"{each.verb} {each.path}")]

    def answer(self, request):
        self.requests.append(request)
        for fault in self._faults:
            if fault.times > 0 and re.search(fault.pattern, f"{request.verb} {request.path}"):
                fault.times -= 1
                if fault.lands:
                    self._route(request)
                return fault.reply
        return self._route(request)

    def _route(self, request):
        if request.path.startswith(SERVICE):
            return self._results.call(request)
        if request.path.startswith("/blobs/"):
            return self._results.blob(request)
        for (verb, template), (handler, permission) in OPERATIONS.items():
            if verb == request.verb and (found := re.fullmatch(_pattern(template), request.path)):
                reply = self._guarded(request, handler, permission, found.groupdict())
                self.errors += description.faults(verb, template, request.query, request.json, reply.status, reply.body)
                return reply
        raise AssertionError(f"No operation for {request.verb} {request.path}")

    def _guarded(self, request, handler, permission, arguments):
        if request.token != TOKEN:
            return refused(401, "Bad credentials")
        if permission and permission not in self.permissions:
            return FORBIDDEN
        try:
            return handler(self, request, **arguments)
        except subprocess.CalledProcessError:
            return NOT_FOUND


def files_in(artifact):
    with zipfile.ZipFile(io.BytesIO(artifact.data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def _pattern(template):
    path = template.replace("{owner}/{repo}", REPOSITORY)
    return re.sub(
        r"\{(\w+)\}", lambda name: f"(?P<{name[1]}>{'.+' if name[1] in ('path', 'basehead', 'ref') else '[^/]+'})", path
    )


class _Server(HTTPServer):
    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # A client may have given up.
            self.hub.errors.append(sys.exception())


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        address, hub = urlsplit(self.path), self.server.hub
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        try:
            reply = hub.answer(
                Request(self.command, unquote(address.path), dict(parse_qsl(address.query)), headers, content)
            )
        except Exception as error:
            hub.errors.append(error)
            reply = refused(400, "The fake failed")
        if reply is None:
            return
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def log_message(self, *_):
        pass
