"""A program's way to the network: an HTTP proxy that stops calls to a model, and passes everything else on.

Any language finds it in HTTPS_PROXY. Python and Node, which often ignore that, also check what they send against the
same pattern, and report here: see `workers/inside`.
"""

import asyncio
import json
import os
import re
from base64 import b64encode
from collections.abc import Callable, Collection, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from urllib.parse import SplitResult, unquote, urlsplit

from gate.agents.kinds.environment import LOOPBACK_NAMES, exempt_hosts
from gate.core.patterns import lazy_re
from gate.net.server import LOOPBACK
from gate.workers.process import SCRIPTS, Launch

# These patterns are read by JavaScript too.
_PROVIDER_HOSTS = (
    r"([\w-]+\.)?api\.(openai|anthropic|groq|deepseek)\.com|api\.(mistral|x|fireworks|perplexity|cerebras|moonshot)\.ai"
    r"|api\.together\.(xyz|ai)|openrouter\.ai|ai-gateway\.vercel\.sh|gateway\.ai\.cloudflare\.com|models\.github\.ai"
    r"|[\w.-]+\.(openai|services\.ai|inference\.ai|models\.ai)\.azure\.com|router\.huggingface\.co"
    r"|(generativelanguage|([\w-]+-)?aiplatform)\.googleapis\.com|bedrock-runtime[\w.-]+\.amazonaws\.com"
)
_MODEL_PATHS = r"/chat/completions|/v1/(completions|responses)|:(stream)?GenerateContent|/converse(-stream)?"
# Other services have these paths too, so a header must show that the server is a model's.
_COMMON_PATHS = r"/messages|/chat|/generate"
_MODEL_HEADERS = r"anthropic-version:|host: (\S+:11434|api\.cohere\.\w+)\r"
_HOST = lazy_re(r"^host: *([\w.:\[\]-]+)", re.IGNORECASE | re.MULTILINE)
_FOR_ONE_HOP = lazy_re(r"\r\n(proxy-[\w-]+|connection(?!: *[^\r]*upgrade)):[^\r]*", re.IGNORECASE)
_END = "\r\n\r\n"
_REFUSAL = b"HTTP/1.1 403 The gate stops direct calls to a model\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
_CHUNK_BYTES = 2**16


class Lookout:
    """For one process and its children. `on_call` is given the host of each call that it stops."""

    def __init__(self, on_call: Callable[[str], None]) -> None:
        self._on_call = on_call
        self._pattern = ""
        self._onward: dict[str, SplitResult] = {}  # The user's own proxies, by scheme.
        self._visits: set[asyncio.Task[None]] = set()
        self._server: asyncio.Server | None = None

    async def watch(self, launch: Launch, models: Collection[str], own: Mapping[str, str]) -> Launch:
        """`models` are the configured models' addresses. Hosts in NO_PROXY of the agent's `own` variables are free."""
        self._server = await asyncio.start_server(self._accept, LOOPBACK, 0, start_serving=False)
        await self._server.start_serving()  # Apart, so that `close` finds it if the trial is cancelled here.
        port, env = self._server.sockets[0].getsockname()[1], dict(launch.env)
        addresses, proxy = _parsed(models), urlsplit(env["GATE_REPLAY_URL"])
        self._pattern = _model_calls(addresses, proxy, exempt_hosts(own))
        for scheme in ("http", "https"):
            names = (f"{scheme}_proxy", f"{scheme.upper()}_PROXY", "all_proxy", "ALL_PROXY")
            given = next(filter(None, map(env.get, names)), "")
            if found := _parsed([given if "://" in given else f"http://{given}"]):
                self._onward[scheme] = found[0]
            if not given or (found and found[0].scheme in ("http", "https")):  # It cannot pass on to SOCKS.
                env |= dict.fromkeys(names[:2], f"http://{LOOPBACK}:{port}")
                env[f"GATE_OWN_{names[1]}"] = given
        exempt = exempt_hosts(env) if self._onward else [*exempt_hosts(own), *LOOPBACK_NAMES]
        if any(it.hostname in LOOPBACK_NAMES for it in addresses) and not self._onward:
            exempt = [*exempt_hosts(own), proxy.netloc]
        env |= dict.fromkeys(("NO_PROXY", "no_proxy"), "*" if "*" in exempt else ",".join(exempt))
        paths = dict.fromkeys(filter(None, (str(SCRIPTS), *env.get("PYTHONPATH", "").split(os.pathsep))))
        hook = json.dumps(str(SCRIPTS / "gate_connections.cjs"), ensure_ascii=False)
        env |= {"PYTHONPATH": os.pathsep.join(paths), "NODE_OPTIONS": f"--require {hook} {env.get('NODE_OPTIONS', '')}"}
        return replace(launch, env=env | {"GATE_LOOKOUT": str(port), "GATE_MODEL_CALLS": self._pattern})

    def close(self) -> None:
        if self._server:
            self._server.close()
        for visit in self._visits:
            visit.cancel()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._visits.add(visit := asyncio.create_task(self._serve(reader, writer)))
        visit.add_done_callback(self._visits.discard)
        visit.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """It hangs up when a server cannot be reached, as any reply could pass for that server's."""
        with suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError):
            head = await _head(reader)
            method, target, _ = head.split(" ", 2)
            url = urlsplit(f"https://{target}" if method == "CONNECT" else target)
            place = f"{url.hostname}:{_port(url)}"
            if any(re.match(self._pattern, it, re.IGNORECASE) for it in (head, f"CONNECT {place} ")):
                named = _HOST.search(head)
                self._on_call(url.netloc.rpartition("@")[2].removesuffix(":443") or (named[1] if named else "a server"))
                writer.write(_REFUSAL)
            elif url.hostname:
                await self._pass_on(head, url, reader, writer)

    async def _pass_on(
        self, head: str, url: SplitResult, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        method, target, rest = _FOR_ONE_HOP.sub("", head).split(" ", 2)
        onward, is_tunnel = self._onward.get(url.scheme), method == "CONNECT"
        server, has_tls = onward or url, onward.scheme == "https" if onward else url.scheme == "https" and not is_tunnel
        replies, requests = await asyncio.open_connection(server.hostname, _port(server), ssl=has_tls or None)
        if onward and onward.username:
            login = unquote(f"{onward.username}:{onward.password or ''}").encode()
            rest += f"\r\nProxy-Authorization: Basic {b64encode(login).decode()}"
        if is_tunnel and not onward:
            writer.write(f"HTTP/1.1 200 Connection established{_END}".encode())
        else:
            target = target if onward else "/" + target.removeprefix(f"{url.scheme}://{url.netloc}").removeprefix("/")
            head = f"{method} {target} {rest}"
            requests.write((head + _END).encode("latin-1") if is_tunnel else _as_last(head))
        with closing(requests):
            sending = asyncio.create_task(_pipe(reader, requests))
            try:
                if not is_tunnel:
                    while (reply := await _head(replies)).partition(" ")[2].startswith(("100", "102", "103")):
                        writer.write((reply + _END).encode("latin-1"))
                    writer.write(_as_last(_FOR_ONE_HOP.sub("", reply)))
                await _pipe(replies, writer)
            finally:
                sending.cancel()


def _model_calls(models: Collection[SplitResult], proxy: SplitResult, free: Collection[str]) -> str:
    """Matches the head of a request for a model's reply, and `CONNECT host:port ` for a server of models.

    A configured model without TLS goes by its paths alone, since the same server may serve the program's retrieval.
    """
    places = [re.escape(f"{it.hostname}:{_port(it)}") for it in models if it.scheme == "https"]
    servers = "|".join((rf"({_PROVIDER_HOSTS})\.?:\d+", *places))
    end, token = r"/?(\?\S*)? ", re.escape(proxy.path.rpartition("/")[0])
    paths = rf"({_MODEL_PATHS}){end}|({_COMMON_PATHS}){end}[\s\S]*\n({_MODEL_HEADERS})"
    hosts = "|".join(re.escape(host.lstrip("*.")) for host in free if host.lstrip("*."))
    unless = rf"(?!(CONNECT |[\s\S]*\nhost: )(\S+\.)?({hosts})[:\s])" if hosts else ""
    return rf"^{unless}(CONNECT ({servers}) |POST (?!\S*{token}/)[^\s?]*({paths}))"


def _parsed(addresses: Collection[str]) -> list[SplitResult]:
    """A bad address is reported by whatever uses it."""
    found = []
    for address in addresses:
        with suppress(ValueError):
            if (url := urlsplit(address.strip())).hostname and _port(url):
                found.append(url)
    return found


def _port(url: SplitResult) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


async def _head(reader: asyncio.StreamReader) -> str:
    return (await reader.readuntil(_END.encode())).decode("latin-1").removesuffix(_END)


def _as_last(head: str) -> bytes:
    """A second request on the same connection could be for another server, and would not be checked."""
    return (head + ("" if "\r\nconnection:" in head.lower() else "\r\nConnection: close") + _END).encode("latin-1")


async def _pipe(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError, RuntimeError):
        while data := await reader.read(_CHUNK_BYTES):
            writer.write(data)
            await writer.drain()
        writer.write_eof()
