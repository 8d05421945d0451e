"""Where a program's requests go. The address is the gate's to choose, and the model and parameters the program's."""

from collections.abc import Callable, Mapping

from gate.core.json_values import Json, as_text
from gate.model.address import ANTHROPIC_KEY, OPENAI_KEY, AnthropicModel
from gate.model.client import ModelClient
from gate.model.faults import PER_REQUEST
from gate.model.settings import Model

_LABELS = frozenset({"model", "metadata", "user", "safety_identifier", "prompt_cache_key"})


class Upstream:
    def __init__(self, env: Mapping[str, str], client_for: Callable[[Model], ModelClient]) -> None:
        self.env = env
        self._client_for = client_for

    def client(self, configured: Model, path: str, request: Json, betas: str | None) -> ModelClient:
        """`betas` is None for a request to OpenAI's APIs, and otherwise the `anthropic-beta` header.

        A client remembers settings that the server refused. Each set gets its own, so that a parameter which
        breaks a PR's program does not also fail the base's.
        """
        params = {key: value for key, value in request.items() if key not in PER_REQUEST | _LABELS}
        fields = {"name": as_text(request.get("model")), "params": {path: params}}
        key = configured.api_key_env
        # One provider's key never goes to the other by default.
        if betas is None:
            if key == ANTHROPIC_KEY and not (configured.base_url or self.env.get("OPENAI_BASE_URL", "").strip()):
                key = OPENAI_KEY
            return self._client_for(configured.model_copy(update=fields | {"api_key_env": key}))
        if key == OPENAI_KEY and not configured.base_url:
            key = ANTHROPIC_KEY
        model = AnthropicModel(name="-", base_url=configured.base_url, api_key_env=key, betas=betas)
        return self._client_for(model.model_copy(update=fields))
