"""An OTLP/HTTP collector on loopback, which decodes with the official protobufs."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


def attributes(item):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in item.attributes}


class Collector:
    def __init__(self, status=200):
        self.bodies = {"/v1/traces": [], "/v1/logs": []}
        self.headers = []
        collector = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                collector.bodies[self.path].append(self.rfile.read(int(self.headers["Content-Length"])))
                collector.headers.append(self.headers)
                self.send_response(status)
                self.send_header("Content-Length", "0")
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {"OTEL_EXPORTER_OTLP_ENDPOINT": self.url}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def resources(self):
        requests = map(ExportTraceServiceRequest.FromString, self.bodies["/v1/traces"])
        return [resource for request in requests for resource in request.resource_spans]

    @property
    def spans(self):
        return [span for resource in self.resources for scope in resource.scope_spans for span in scope.spans]

    @property
    def events(self):
        requests = map(ExportLogsServiceRequest.FromString, self.bodies["/v1/logs"])
        scopes = (scope for request in requests for each in request.resource_logs for scope in each.scope_logs)
        return [record for scope in scopes for record in scope.log_records]

    @property
    def everything(self):
        return b"".join(body for bodies in self.bodies.values() for body in bodies)
