"""Where a model's requests go, and with which credentials."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import SplitResult, parse_qsl, quote, urlsplit

from gate.model.faults import FaultKind, ModelError
from gate.model.settings import Model

OPENAI_KEY, ANTHROPIC_KEY = "OPENAI_API_KEY", "ANTHROPIC_API_KEY"

_OPENAI = "https://api.openai.com/v1"
_ANTHROPIC = "https://api.anthropic.com"
_ACCOUNT_HEADERS = {"OPENAI_ORG_ID": "OpenAI-Organization", "OPENAI_PROJECT_ID": "OpenAI-Project"}


class AnthropicModel(Model):
    """A model behind Anthropic's own API."""

    betas: str = ""  # The `anthropic-beta` header.


def missing_key(model: Model, env: Mapping[str, str]) -> str | None:
    """The name of the key's variable, when it is unset or blank."""
    return None if env.get(model.api_key_env, "").strip() else model.api_key_env


def extra_headers(env: Mapping[str, str]) -> dict[str, str]:
    """The headers that the openai SDK's own variables ask for."""
    pairs = [line.split(":", 1) for line in env.get("OPENAI_CUSTOM_HEADERS", "").splitlines() if ":" in line]
    pairs += [[header, env[name]] for name, header in _ACCOUNT_HEADERS.items() if name in env]
    return {header.strip(): value.strip() for header, value in pairs}


@dataclass(frozen=True)
class Address:
    """Models with equal addresses can share a client."""

    url: str = field(repr=False)
    query: tuple[tuple[str, str], ...] = field(repr=False)
    key: str = field(repr=False)
    headers: tuple[tuple[str, str], ...] = field(repr=False)
    by_deployment: bool  # Azure's older style, with the deployment in the path and the key in `api-key`.
    betas: str | None = None  # None unless the API is Anthropic's.

    @classmethod
    def of(cls, model: Model, env: Mapping[str, str]) -> Self:
        if missing_key(model, env):
            raise ModelError(FaultKind.ACCOUNT, f"{model.api_key_env} is not set. Set it to the model's key.")
        key = env[model.api_key_env].strip()
        betas = model.betas if isinstance(model, AnthropicModel) else None
        headers = tuple((name, value) for name, value in extra_headers(env).items() if value and betas is None)
        if not all(text.isascii() and text.isprintable() for text in (key, *map("".join, headers))):
            problem = f"{model.api_key_env} or an extra header holds a line break or a character outside ASCII."
            raise ModelError(FaultKind.ACCOUNT, f"{problem} Copy it again.")
        parts = _base_url(model, env)
        path, query = parts.path.rstrip("/"), dict(parse_qsl(parts.query))
        by_deployment = False
        if model.azure_api_version:
            query["api-version"] = model.azure_api_version
            by_deployment = not path.endswith("/openai/v1")
        if by_deployment:
            path = re.sub(r"/openai(/deployments/.*)?$", "", path) + "/openai"
        if betas is not None:  # Anthropic's addresses are written without the version.
            path = path.removesuffix("/v1") + "/v1"
        return cls(f"{parts.scheme}://{parts.netloc}{path}", tuple(query.items()), key, headers, by_deployment, betas)

    def route(self, path: str, model_name: str) -> str:
        if self.by_deployment and model_name and path != "/responses":
            return f"/deployments/{quote(model_name, safe='', errors='replace')}{path}"
        return path

    def redact(self, text: str) -> str:
        """Servers and libraries quote what they were sent."""
        for secret in (self.key, *(value for _, value in self.headers)):
            # A placeholder such as "x" is hidden only as a whole word, so that the rest stays readable.
            pattern = re.escape(secret) if len(secret) >= 8 else rf"(?<!\w){re.escape(secret)}(?!\w)"
            text = re.sub(pattern, "[redacted]", text)
        return text


def _base_url(model: Model, env: Mapping[str, str]) -> SplitResult:
    is_anthropic = isinstance(model, AnthropicModel)
    variable, default = ("ANTHROPIC_BASE_URL", _ANTHROPIC) if is_anthropic else ("OPENAI_BASE_URL", _OPENAI)
    # In a workflow, a secret that does not exist becomes an empty variable.
    url = (model.base_url or "").strip() or env.get(variable, "").strip()
    if not url and model.azure_api_version:
        raise ModelError(FaultKind.SETTINGS, "`azure_api_version` needs an address. Set `base_url` or OPENAI_BASE_URL.")
    try:
        parts = urlsplit(url or default)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable():
            return parts
    except ValueError:
        pass
    problem = "The model's address is not an http or https URL."
    raise ModelError(FaultKind.SETTINGS, f"{problem} Write `base_url` or {variable} like {default}.")
