"""The wire formats. A new one is a file, and a line here."""

from collections.abc import Container

from gate.core.patterns import lazy_re
from gate.model.formats.base import OPENAI, Format, Provider
from gate.model.formats.chat import Chat
from gate.model.formats.converse import Converse
from gate.model.formats.gemini import Gemini
from gate.model.formats.invoke import InvokedMessages
from gate.model.formats.messages import Messages
from gate.model.formats.responses import Responses

FORMATS: dict[str, Format] = {
    "chat": Chat(),
    "responses": Responses(),
    "messages": Messages(),
    "converse": Converse(),
    "gemini": Gemini(),
    "invoke": InvokedMessages(),
}
PROVIDERS = tuple(dict.fromkeys(api.provider for api in FORMATS.values()))
VERSION = lazy_re(r"/v1(?:alpha|beta)?\d?(?=/|$)")


def format_at(path: str) -> Format | None:
    return next((api for api in FORMATS.values() if api.serves(path)), None)


def unversioned(path: str) -> str:
    """A path that a program asked for, without the version that its provider puts first."""
    path = f"/{path.strip('/')}"
    return (path[found.end() :] or path) if (found := VERSION.match(path)) else path


def provider_of(path: str, headers: Container[str]) -> Provider:
    """Whom a program's request is for. Some paths, such as `/models`, are the same for all."""
    by_path = (api.provider for api in FORMATS.values() if api.serves(path) or _is_below(path, api.path))
    by_header = (each for each in PROVIDERS if each.own_header and each.own_header in headers)
    return next(by_path, None) or next(by_header, OPENAI)


def _is_below(path: str, own: str) -> bool:
    return own != "/models" and path.startswith(f"{own}/")
