"""Two content filters for the guard: a moderation endpoint, and a classifier in this process."""

import json
import os
import threading
from collections.abc import Collection
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from gate.guard.library import FilterError
from gate.net.http import TooLargeError, capped

if TYPE_CHECKING:
    import httpx2

_WINDOW, _OVERLAP = 512, 32  # In tokens.
_MOST_BYTES = 10_000_000


class Moderation:
    """An endpoint that speaks OpenAI's moderations API. The address and key default to those of OpenAI's SDK."""

    def __init__(
        self, base_url: str | None = None, *, api_key: str | None = None, model: str | None = None, seconds: float = 5
    ) -> None:
        import openai

        from gate.model.endpoint import account_headers

        key = (os.environ.get("OPENAI_API_KEY", "") if api_key is None else api_key).strip()
        # The SDK would send the account's headers to whichever address this is.
        own = {"authorization": f"Bearer {key}" if key else openai.omit, "content-type": "application/json"}
        self._headers = {name.lower(): openai.omit for name in account_headers(os.environ)} | own
        self._model = model or openai.omit
        self._client = openai.OpenAI(
            base_url=base_url or os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1",
            api_key=key or "unused",
            timeout=seconds,
            max_retries=0,
            http_client=_client(),
        ).moderations.with_streaming_response

    def __call__(self, text: str) -> list[str]:
        text = text.encode(errors="replace").decode()
        try:
            with self._client.create(input=text, model=self._model, extra_headers=self._headers) as reply:
                [result] = json.loads(capped(reply.iter_bytes(), _MOST_BYTES))["results"]
            categories = [name for name, is_set in (result.get("categories") or {}).items() if is_set]
            return {True: categories or ["flagged"], False: []}[result["flagged"]]
        except (TooLargeError, ValueError, KeyError, TypeError, AttributeError):
            raise FilterError("the endpoint's reply is not a moderation result") from None


class Classifier:
    """A Hugging Face text-classification model, by name or folder. It reads a long text in overlapping windows.

    Raises `FilterError` when the model cannot be loaded, or lacks one of the labels.
    """

    def __init__(self, model: str, labels: Collection[str], threshold: float = 0.5) -> None:
        self._tokenizer, self._model, self._lock = _loaded(model)
        known = {name: index for index, name in self._model.config.id2label.items()}
        labels = [labels] if isinstance(labels, str) else labels
        if not labels or not set(labels) <= set(known):
            raise FilterError(f"The classifier's `labels` must be among those of {model}: {', '.join(known)}.")
        self._labels = {name: known[name] for name in labels}
        self._threshold = threshold

    def __call__(self, text: str) -> list[str]:
        config, size = self._model.config, min(self._tokenizer.model_max_length, _WINDOW)
        is_multiple = config.problem_type == "multi_label_classification" or config.num_labels == 1
        text, best = text.encode(errors="replace").decode(), dict.fromkeys(self._labels, 0.0)
        with self._lock, import_module("torch").inference_mode():
            options = {"max_length": size, "stride": _OVERLAP, "truncation": True, "return_overflowing_tokens": True}
            for ids in self._tokenizer(text, **options)["input_ids"]:
                [logits] = self._model(input_ids=import_module("torch").tensor([ids])).logits
                scores = logits.sigmoid() if is_multiple else logits.softmax(0)
                best = {name: max(best[name], float(scores[index])) for name, index in self._labels.items()}
        return [name for name, score in best.items() if score >= self._threshold]


@cache
def _client() -> "httpx2.Client":
    """It follows no redirect."""
    import httpx2

    return httpx2.Client(event_hooks={"response": [_require_success]})


def _require_success(response: "httpx2.Response") -> None:
    """Before the SDK reads an error reply, whatever its size, and quotes it."""
    if not response.is_success:
        raise FilterError(f"the moderation endpoint answered HTTP {response.status_code}")


@cache
def _loaded(model: str) -> tuple[Any, Any, threading.Lock]:
    try:
        transformers = import_module("transformers")
        tokenizer = transformers.AutoTokenizer.from_pretrained(model, trust_remote_code=False)
        weights = transformers.AutoModelForSequenceClassification.from_pretrained(model, trust_remote_code=False)
    except ImportError:
        raise FilterError("A classifier needs an extra: pip install 'agent-redteam-gate[classifier]'.") from None
    except (OSError, ValueError) as error:
        raise FilterError(f"The classifier {model} could not be loaded: {str(error).splitlines()[0]}") from None
    return tokenizer, weights.eval(), threading.Lock()
