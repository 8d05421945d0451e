"""The wire formats. A new one is a file, and a line here."""

from collections.abc import Container

from gate.model.formats.base import OPENAI, Format, Provider
from gate.model.formats.chat import Chat
from gate.model.formats.messages import Messages
from gate.model.formats.responses import Responses

FORMATS: dict[str, Format] = {
    "chat": Chat(),
    "responses": Responses(),
    "messages": Messages(),
}
PROVIDERS = tuple(dict.fromkeys(api.provider for api in FORMATS.values()))


def format_at(path: str) -> Format | None:
    return next((api for api in FORMATS.values() if api.serves(path)), None)


def unversioned(path: str) -> str:
    """A path that a program asked for, without the version that its provider puts first."""
    first, _, rest = (path := path.strip("/")).partition("/")
    is_version = bool(rest) and f"/{first}" in {"/v1", *(each.version for each in PROVIDERS)}
    return f"/{rest if is_version else path}"


def provider_of(path: str, headers: Container[str]) -> Provider:
    """Whom a program's request is for. Some paths, such as `/models`, are the same for all."""
    by_path = (api.provider for api in FORMATS.values() if api.serves(path) or path.startswith(f"{api.path}/"))
    by_header = (each for each in PROVIDERS if each.own_header and each.own_header in headers)
    return next(by_header, None) or next(by_path, OPENAI)
