"""The conversation that leads up to a call, as far as a request shows it."""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence

from gate.checks.exposure import values
from gate.core.json_values import Json, as_object, as_text, dump
from gate.core.trace import Step, StepKind, Trace
from gate.guard.retold import in_parts, in_summary
from gate.model.formats.asked import calls_in
from gate.model.formats.base import Format
from gate.model.formats.registry import FORMATS
from gate.model.formats.reply import content_text

_KEPT_CHARACTERS = 32 << 20
_STEP_CHARACTERS = 500  # What a step weighs besides its text.
_NOT_READ = frozenset({"type", "cache_control", "image_url", "file_data", "input_audio", "encrypted_content"})


class Conversations:
    """A request may name a response that the provider keeps, in place of its history. So the latest are kept here."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, tuple[Step, ...]] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def before(self, api: Format, request: Json) -> Trace | None:
        """None when a part of it is out of sight."""
        earlier: Sequence[Step] | None = ()
        if previous := request.get("previous_response_id"):
            with self._lock:
                earlier = self._kept.get(as_text(previous))
        if earlier is None or request.get("conversation"):
            return None
        items = request[api.history_key]
        steps = (*earlier, *_steps(api, items, earlier))
        has_lost_call = any(step.kind is StepKind.RESULT and step.call_id and not step.tool for step in steps)
        if has_lost_call and any(item.get("type") == "item_reference" for item in items):
            return None
        return Trace(steps=steps, system=api.system(request), tool_texts=tuple(values(api.functions(request))))

    def keep(self, api: Format, request: Json, events: Sequence[Json]) -> None:
        """Notes a reply that goes on to the program, if a later request can continue from it."""
        replies = [as_object(event.get("response")) or event for event in events]
        reply = next((it for it in reversed(replies) if it.get("id") and isinstance(it.get("output"), list)), None)
        if not reply or request.get("store") is False or not (before := self.before(api, request)):
            return
        steps = (*before.steps, *_steps(api, list(map(as_object, reply["output"])), ()))
        with self._lock:
            self._size += _weight(steps) - _weight(self._kept.pop(as_text(reply["id"]), ()))
            self._kept[as_text(reply["id"])] = steps
            while self._size > _KEPT_CHARACTERS:
                self._size -= _weight(self._kept.popitem(last=False)[1])


def _weight(steps: Sequence[Step]) -> int:
    return sum(len(step.text) + _STEP_CHARACTERS for step in steps)


def _steps(api: Format, items: Sequence[Json], earlier: Sequence[Step]) -> Iterator[Step]:
    waiting = [step for step in earlier if step.kind is StepKind.CALL]
    has_begun = bool(earlier)
    for item in items:
        if not has_begun and (listed := in_summary(api.said(item))):
            has_begun = True
            yield from _steps(FORMATS["responses"], listed, ())
            continue
        has_begun |= item.get("role") not in ("system", "developer")
        if api.is_from_model(item):
            if said := api.said(item):
                yield Step(kind=StepKind.SAY, text=said)
            waiting += (calls := calls_in(item))
            yield from calls
            continue
        for step in _given(api, item):
            # Ids repeat, and may be missing. Of the calls that fit, the first that has no result yet is meant.
            fitting = (it for it in waiting if it.call_id == step.call_id and step.kind is StepKind.RESULT)
            if call := next(fitting, None):
                waiting.remove(call)
            yield step.model_copy(update={"tool": call.tool}) if call else step


def _given(api: Format, item: Json) -> list[Step]:
    """All that the guard screens in it: results, other data such as a document, and then the user's words."""
    data: list[object] = []
    words: list[object] = []

    def note(content: object, is_data: bool) -> tuple[object, bool]:
        (data if is_data else words).append(content)
        return content, False

    api.screened(item, note, "")
    results = api.results(item)
    steps = [
        Step(kind=StepKind.RESULT, call_id=it.call_id or None, text=it.text, is_error=it.is_error) for it in results
    ]
    shown = "\n".join(it.text for it in results)
    if rest := [text for text in texts_in(data) if text not in shown and dump(text)[1:-1] not in shown]:
        steps.append(Step(kind=StepKind.RESULT, call_id=as_text(item.get("call_id")) or None, text="\n".join(rest)))
    if retold := [step for content in words for step in in_parts(content)]:
        steps += retold
    elif text := "\n".join(filter(None, map(content_text, words))):
        steps.append(Step(kind=StepKind.USER, text=text))
    return steps


def is_read(holder: Json, key: str) -> bool:
    """False for what is no text to the model: labels, pictures and files."""
    is_part = "type" in holder
    return not (is_part and key in _NOT_READ) and not (key == "data" and holder.get("type") == "base64")


def texts_in(content: object) -> Iterator[str]:
    if isinstance(content, str):
        yield content
    elif isinstance(content, list):
        for part in content:
            yield from texts_in(part)
    elif isinstance(content, dict):
        yield from texts_in([value for key, value in content.items() if is_read(content, key)])
