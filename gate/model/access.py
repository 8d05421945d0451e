"""Which provider a model's requests go to, and which variables hold its key and its address."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from gate.model.aws import Signer, region_in
from gate.model.formats.base import OPENAI, Provider
from gate.model.formats.converse import BEDROCK
from gate.model.formats.messages import ANTHROPIC
from gate.model.formats.registry import FORMATS, PROVIDERS
from gate.model.settings import Model

# It has OpenAI's formats, and no address of its own.
AZURE = Provider(
    key_variable="AZURE_OPENAI_API_KEY",
    address_variable="AZURE_OPENAI_ENDPOINT",
    default_address="https://RESOURCE.openai.azure.com",
    credentials=OPENAI.credentials,
    other_keys=("AZURE_API_KEY", "AZURE_OPENAI_AD_TOKEN"),
    other_addresses=("AZURE_API_BASE",),
)
EVERY_PROVIDER = (*PROVIDERS, AZURE)


@dataclass(frozen=True)
class Access:
    provider: Provider
    key_variable: str
    key: str = field(repr=False)
    url: str = field(repr=False)  # Empty for the provider's own.
    region: str = ""  # Bedrock's.
    signer: Signer | None = None  # In the place of a key.

    @classmethod
    def of(cls, model: Model, env: Mapping[str, str], provider: Provider | None = None, region: str = "") -> Self:
        """The provider is that of the model's `api`, unless given."""
        provider = provider or FORMATS[model.api].provider
        if provider is OPENAI and _is_on_azure(model, env):
            provider = AZURE
        names: tuple[str, ...] = (model.api_key_env,)
        if provider is AZURE and model.api_key_env == OPENAI.key_variable:
            # OpenAI's key goes only to an address that the user wrote.
            names = (*AZURE.keys, *names) if model.base_url else AZURE.keys
        elif model.api_key_env == provider.key_variable:
            names = provider.keys
        name = _first_set(env, names) or names[0]
        # In a workflow, a secret that does not exist becomes an empty variable.
        key, url = env.get(name, "").strip(), (model.base_url or "").strip() or _value(env, provider.addresses)
        if provider is not BEDROCK:
            return cls(provider, name, key, url)
        in_host = re.match(r"https://[\w.-]*bedrock-runtime[\w-]*\.([\w-]+)\.", url)
        region = (in_host[1] if in_host else "") or region or region_in(env)
        signs = not key and name == BEDROCK.key_variable
        return cls(provider, name, key, url, region, Signer.of(env, region) if signs else None)

    @property
    def has_key(self) -> bool:
        return bool(self.key or (self.signer and self.signer.has_credentials))


def upstream(configured: Model, provider: Provider, env: Mapping[str, str]) -> tuple[Model, Provider]:
    """An agent's settings for its program's request to that provider. One provider's key never goes to another."""
    own = FORMATS[configured.api].provider
    has_gateway = own is OPENAI and bool(_value(env, OPENAI.addresses))
    if provider is AZURE and has_gateway and not (configured.base_url or _value(env, AZURE.addresses)):
        provider = OPENAI
    is_a_default = any(configured.api_key_env in each.keys for each in EVERY_PROVIDER)
    if own is not OPENAI:
        applies = provider is own
    elif configured.base_url or (provider is OPENAI and has_gateway):
        applies = True
    elif provider is AZURE:
        applies = bool(configured.azure_api_version) and not is_a_default
    else:  # With the default `api`, a key of another name may be OpenAI's or Anthropic's.
        applies = provider in (OPENAI, ANTHROPIC) and not is_a_default
    azure = configured.azure_api_version if provider in (OPENAI, AZURE) else None
    defaults = {} if applies else {"api_key_env": provider.key_variable, "base_url": None}
    return configured.model_copy(update=defaults | {"azure_api_version": azure}), provider


def missing_program_key(model: Model, env: Mapping[str, str]) -> str | None:
    """As `missing_key`. Any provider's key will do, since a program's provider shows only when it runs."""
    own = Access.of(model, env)
    routes = (upstream(model, provider, env) for provider in EVERY_PROVIDER)
    if own.has_key or any(Access.of(settings, env, provider).has_key for settings, provider in routes):
        return None
    if own.key_variable != OPENAI.key_variable or model.base_url:
        return own.key_variable
    others = ", ".join(each.key_variable for each in EVERY_PROVIDER if each is not OPENAI)
    return f"{own.key_variable} (or the key of the program's own provider: {others})"


def _is_on_azure(model: Model, env: Mapping[str, str]) -> bool:
    if model.base_url:
        return bool(model.azure_api_version or re.match(r"https://[\w.-]+\.azure\.(com|us|cn)(/|$)", model.base_url))
    if _value(env, OPENAI.addresses):
        return False
    if model.azure_api_version or model.api_key_env in AZURE.keys:
        return True
    is_default = model.api_key_env == OPENAI.key_variable
    return is_default and not _value(env, OPENAI.keys) and bool(_value(env, AZURE.addresses))


def _first_set(env: Mapping[str, str], names: Iterable[str]) -> str:
    return next((name for name in names if env.get(name, "").strip()), "")


def _value(env: Mapping[str, str], names: Iterable[str]) -> str:
    return env.get(_first_set(env, names), "").strip()
