import httpx
import pytest

from gate.model.formats.chat import Chat
from gate.model.formats.registry import FORMATS
from tests.agents.proxy.programs import run


class NamedInPath(Chat):
    def serves(self, path):
        return path.startswith("/named/")

    def received(self, path, sent):
        return super().received(path, sent | {"model": path.removeprefix("/named/")})

    def route(self, request):
        return f"/named/{request['model']}"


@pytest.fixture
def registered(monkeypatch):
    monkeypatch.setitem(FORMATS, "named", NamedInPath())


@pytest.mark.usefixtures("registered")
def test_one_entry_makes_the_proxy_serve_a_format_with_the_model_in_its_path():
    async def program(sdks, _):
        async with httpx.AsyncClient(trust_env=False) as http:
            reply = await http.post(sdks.env["OPENAI_BASE_URL"] + "/named/big", json={"messages": []})
        return reply.json()["choices"][0]["message"]["content"]

    reply = {"choices": [{"message": {"content": "Hi"}}], "usage": {"prompt_tokens": 7}}
    trace, _ = run(lambda _: "Unused", program, others={"/v1/named/big": reply})
    assert (trace.answer, trace.usage.input_tokens, trace.usage.charges[0].asked) == ("Hi", 7, "big")
