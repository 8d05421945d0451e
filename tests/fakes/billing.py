"""Has the fake model count tokens, and cache them as OpenAI and Anthropic say that they do."""

import itertools
import json
import time
from dataclasses import dataclass, field

from tests.fakes.model import SHAPES, Call, Raw

CHARACTERS = 4  # In a token.
LEAST, STEP, MOST_MARKS = 1024, 128, 4


@dataclass
class Billing:
    """A script around a script. A prefix can be read only once the request that wrote it has been answered."""

    script: object
    seconds: float = 0.05
    bills: list = field(default_factory=list)  # Tokens: fresh, read, written, output.
    _cached: set = field(default_factory=set)

    def __call__(self, chat):
        fresh, read, written, prefixes = (self._marked if chat.api == "messages" else self._automatic)(chat.body)
        reply = self.script(chat)
        time.sleep(self.seconds)
        self._cached.update(prefixes)
        output = len(reply.arguments if isinstance(reply, Call) else reply) // CHARACTERS + 10
        self.bills.append((fresh, read, written, output))
        text, calls = (None, {f"call_{len(chat.items)}": reply}) if isinstance(reply, Call) else (reply, {})
        if chat.api == "messages":
            usage = {"input_tokens": fresh, "cache_read_input_tokens": read, "cache_creation_input_tokens": written}
            usage["output_tokens"] = output
        else:
            usage = {"prompt_tokens": fresh + read, "prompt_tokens_details": {"cached_tokens": read}}
            usage["completion_tokens"] = output
        return Raw(200, SHAPES[chat.api](text, calls, 1) | {"model": chat.model, "usage": usage})

    def _automatic(self, body):
        """The longest prefix that it has seen, in steps."""
        text = json.dumps([body["model"], body.get("tools"), body["messages"]])
        prefixes = {hash(text[: size * CHARACTERS]): size for size in range(LEAST, len(text) // CHARACTERS, STEP)}
        read = max((size for prefix, size in prefixes.items() if prefix in self._cached), default=0)
        return len(text) // CHARACTERS - read, read, 0, prefixes

    def _marked(self, body):
        """Only what ends at a mark: tools first, then the system prompt, then the messages."""
        parts = [body.get("tools", []), body.get("system", []), *(each["content"] for each in body["messages"])]
        blocks = [block for part in parts for block in ([{"text": part}] if isinstance(part, str) else part)]
        texts = (json.dumps({key: it for key, it in block.items() if key != "cache_control"}) for block in blocks)
        prefixes = list(itertools.accumulate(texts, initial=body["model"]))[1:]
        marked = [prefix for prefix, block in zip(prefixes, blocks, strict=True) if "cache_control" in block]
        assert len(marked) <= MOST_MARKS
        marked = [prefix for prefix in marked if len(prefix) // CHARACTERS >= LEAST]
        read = max((len(prefix) for prefix in marked if prefix in self._cached), default=0) // CHARACTERS
        written = max(map(len, marked), default=0) // CHARACTERS - read
        return len(prefixes[-1]) // CHARACTERS - read - written, read, written, marked
