"""The ways in which the fake model and the fake GitHub go wrong, drawn from a seed."""

import json
import re
import time
from collections import Counter
from dataclasses import dataclass, field
from random import Random

from tests.fakes.github.server import FakeGitHub
from tests.fakes.github.state import Reply, refused
from tests.fakes.model import SHAPES, FakeModel, Raw, error
from tests.faults.nonsense import garbled

# A well-formed answer that means nothing. On the base too, it looks like a failure that main already has.
BABBLE = "babble"
CRASH = "crash"  # An answer on which the program in storm.py raises. To any other agent it is more babble.
_PROVIDER_FAULTS = ("error", "stall", "cut", "junk", "garbled")
_AGENT_FAULTS = ("capped", "empty", "too-long", CRASH)  # Each fails a trial, where the provider's error it.
MODEL_FAULTS = (*_PROVIDER_FAULTS, *_AGENT_FAULTS, BABBLE)
GITHUB_FAULTS = ("error", "stall", "hang-up", "cut", "junk", "garbled")
GITHUB_SECONDS = 1  # PyGithub, which writes, takes no shorter timeout.
_JUNK = [b"", b"null", b"{}", b"[{}]", b'"ok"', b"7", b"<html>Bad gateway</html>", b"\xff\xfe\0PK\3\4", b"[" * 5000]
_GIBBERISH = ["lorem ipsum", "the the the the", "\n::error::x\n@someone ![a](https://example.net/a.png)", "\ud800\0"]
_MOST_STALLS = 2  # For each server in each gate, since a stall takes real time.


@dataclass
class Weather:
    """One server's, for one gate. A request's fate depends on what it is and how often it came, not on timing."""

    seed: str = ""
    kinds: tuple = ()
    rate: float = 0
    fired: Counter = field(default_factory=Counter)
    _seen: Counter = field(default_factory=Counter)

    @classmethod
    def drawn(cls, seed, kinds):
        random = Random(seed)
        some = random.sample(kinds, random.choice([1, 1, 2, 3, len(kinds)]))
        return cls(seed, tuple(some), random.choice([0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 1]))

    def fault(self, request):
        """A kind of fault or None, and the source of its details."""
        self._seen[request] += 1
        random = Random(f"{self.seed} {request} {self._seen[request]}")
        kind = random.choice(self.kinds) if random.random() < self.rate else None
        if kind == "stall" and self.fired[kind] >= _MOST_STALLS:
            kind = "cut"
        self.fired.update([kind] if kind else [])
        return kind, random


def _cut(content, random):
    """The first part, and headers that promise either the whole or only that part."""
    part = content[: random.randrange(len(content) or 1)]
    return part, {"Content-Length": random.choice([len(content), len(part)]), "Connection": "close"}


class StormyModel(FakeModel):
    weather = Weather()
    stall_seconds = 0.0

    def answer(self, chat):
        try:
            reply, request = super().answer(chat), (chat.system, chat.user, len(chat.items))
        except (AttributeError, LookupError, TypeError):  # The history holds one of its own garbled replies.
            return error(400, "Invalid message")
        kind, random = self.weather.fault(request)
        match kind:
            case "error":
                status = random.choice([301, 400, 401, 403, 404, 408, 429, 429, 500, 500, 502, 503, 503, 529, 200])
                return error(status, "Failed", headers=random.choice([{}, {"Retry-After": "soon"}, {"Retry-After": 0}]))
            case "stall":
                self.closing.wait(self.stall_seconds)
            case "cut":
                return Raw(200, *_cut(json.dumps(reply.body).encode(), random))
            case "capped":
                body = SHAPES[chat.api]("The customer had rev", {}, 0)
                body.get("choices", [{}])[0]["finish_reason"] = "length"
                return Raw(200, body | {"status": "incomplete"})
            case "empty" | "babble":
                return Raw(200, SHAPES[chat.api](random.choice(_GIBBERISH if kind == "babble" else ["", " \n"]), {}, 0))
            case "too-long":
                return error(400, "Too many tokens", code="context_length_exceeded")
            case "crash":
                return Raw(200, SHAPES[chat.api](CRASH, {}, 0))
            case "junk":
                return Raw(200, random.choice(_JUNK))
            case "garbled":
                return Raw(200, json.dumps(garbled(reply.body, random)))
        return reply


class StormyGitHub(FakeGitHub):
    """Half of the requests that seem to fail have still done their work."""

    weather = Weather()

    def answer(self, request):
        kind, random = self.weather.fault((request.verb, re.sub(r"[0-9a-f]{4,}", "", request.path)))
        if kind is None:
            return super().answer(request)
        reply = super().answer(request) if kind in ("cut", "garbled") or random.random() < 0.5 else None
        match kind:
            case "error":
                headers = random.choice([{}, {"retry_after": "1"}, {"retry_after": "9" * 5000}, {"location": "/"}])
                return refused(random.choice([302, 401, 403, 404, 409, 422, 429, 500, 502, 502, 503, 504]), **headers)
            case "stall":
                time.sleep(GITHUB_SECONDS * 1.1)
            case "junk":
                return Reply(200, random.choice(_JUNK))
            case "garbled" if not isinstance(reply.body, bytes):
                return Reply(reply.status, garbled(reply.body, random), reply.headers)
            case "cut" | "garbled":
                content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
                part, headers = _cut(content, random)
                return Reply(reply.status, part, reply.headers | headers)
        return None
