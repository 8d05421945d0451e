"""A direct call to a model is stopped before it is sent, and all other traffic is left as it was."""

import asyncio
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from gate.agents.kinds.lookout import Lookout
from gate.workers.process import Launch
from tests.agents.kinds.programs import ENV


class Echo(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.path, self.headers.get("Proxy-Authorization")))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"got " + body)

    do_CONNECT = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        server.seen, server.place = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def watched(act, models=(), env=None, own=None):
    """What `act` gives for the program's environment, and the hosts that were stopped."""

    async def main():
        given = ENV | {"GATE_REPLAY_URL": "http://127.0.0.1:1/token/replay"} | (env or {})
        with closing(Lookout(stopped.append)) as lookout:
            launch = await lookout.watch(Launch((), Path(), given), models, own or {})
            return await asyncio.to_thread(act, launch.env)

    stopped = []
    return asyncio.run(main()), stopped


def sends(text):
    def act(env):
        with socket.socket() as connection:
            connection.settimeout(30)
            connection.connect(("127.0.0.1", int(env["HTTPS_PROXY"].rpartition(":")[2])))
            connection.sendall(text.encode())
            return b"".join(iter(lambda: connection.recv(4096), b"")).decode()

    return act


PYTHON = "import sys, urllib.request as u; print(u.urlopen(sys.argv[1], b'x').read().decode())"
FETCH = "fetch(process.argv[1], {method: 'POST', body: 'x'}).then((it) => it.text()).then(console.log)"
HTTP = "require('http').request(process.argv[1], {method: 'POST'}, (it) => it.pipe(process.stdout)).end('x')"
CLIENTS = {
    "python": [sys.executable, "-c", PYTHON],
    "fetch": [shutil.which("node"), "-e", FETCH],
    "http": [shutil.which("node"), "-e", HTTP],
    "curl": [shutil.which("curl"), "-s", "-d", "x"],
}


def posts(client, url):
    if not CLIENTS[client][0]:
        pytest.skip("It is not installed")
    return lambda env: subprocess.run([*CLIENTS[client], url], env=env, capture_output=True, text=True).stdout.strip()


@pytest.mark.parametrize("client", CLIENTS)
def test_a_model_s_path_is_stopped_and_another_is_not(server, client):
    url = f"http://{server.place}/v1"
    assert watched(posts(client, f"{url}/chat/completions"), [url]) == ("", [server.place])
    assert watched(posts(client, f"{url}/embeddings?a=1"), [url]) == ("got x", [])
    assert server.seen == [("/v1/embeddings?a=1", None)]


@pytest.mark.parametrize("client", ["python", "fetch", "curl"])
def test_the_configured_model_is_not_even_connected_to(client):
    with socket.create_server(("127.0.0.1", 0)) as model:
        place = f"127.0.0.1:{model.getsockname()[1]}"
        assert watched(posts(client, f"https://{place}/any"), [f"https://{place}/v1"]) == ("", [place])
        model.setblocking(False)
        with pytest.raises(BlockingIOError):
            model.accept()


@pytest.mark.parametrize("host", ["api.openai.com", "API.anthropic.com", "acme.openai.azure.com", "models.test"])
def test_a_provider_is_refused_without_a_look_up(monkeypatch, host):
    monkeypatch.setattr(asyncio, "open_connection", None)
    reply, stopped = watched(sends(f"CONNECT {host}:443 HTTP/1.1\r\n\r\n"), ["https://models.test/v1"])
    assert (reply.split()[1], stopped) == ("403", [host])


def test_a_tunnel_to_another_server_is_passed_on(server):
    reply, stopped = watched(sends(f"CONNECT {server.place} HTTP/1.1\r\n\r\nPOST /a HTTP/1.1\r\n\r\n"))
    assert (reply.endswith("got "), stopped, server.seen) == (True, [], [("/a", None)])


def test_the_user_s_own_proxy_is_used(server):
    env = {"https_proxy": f"http://me:p%40ss@{server.place}", "NO_PROXY": "inner.test"}
    watched(sends("CONNECT search.test:443 HTTP/1.1\r\n\r\n"), env=env)
    assert server.seen == [("search.test:443", "Basic bWU6cEBzcw==")]
    assert watched(lambda env: env["no_proxy"], env=env)[0] == "inner.test"


def test_python_keeps_that_proxy_and_what_it_starts_is_watched(server):
    own, url = f"http://{server.place}", f"http://{server.place}/v1"
    code = "import os; print(os.environ['HTTPS_PROXY'], flush=True); os.system('echo $HTTPS_PROXY')"

    def act(env):
        lines = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True).stdout.split()
        return lines == [own, env["HTTPS_PROXY"]]

    assert watched(act, env={"HTTPS_PROXY": own})[0]
    stopped = watched(posts("python", "https://models.test/a"), [url, "https://models.test"], {"HTTPS_PROXY": own})[1]
    assert (stopped, server.seen) == (["models.test"], [])


def test_a_socks_proxy_is_left_in_place():
    assert "HTTPS_PROXY" not in watched(dict, env={"ALL_PROXY": "socks5://127.0.0.1:1"})[0]


@pytest.mark.parametrize("client", ["python", "fetch"])
def test_only_the_agent_s_own_settings_free_a_host(server, client):
    act, free = posts(client, f"http://{server.place}/v1/responses"), {"NO_PROXY": "127.0.0.1"}
    assert watched(act, env=free) == ("", [server.place])
    assert watched(act, own=free) == ("got x", [])


@pytest.mark.parametrize(("header", "is_stopped"), [("Anthropic-Version: 1", True), ("Accept: */*", False)])
def test_a_path_that_other_services_have_too(server, header, is_stopped):
    _, stopped = watched(sends(f"POST http://{server.place}/v1/messages HTTP/1.1\r\n{header}\r\n\r\n"))
    assert (bool(stopped), bool(server.seen)) == (is_stopped, not is_stopped)
