"""The three APIs, by their paths."""

from gate.core.json_values import Json, as_text
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.api import Api
from gate.model.formats.chat_api import ChatApi
from gate.model.formats.messages_api import MessagesApi
from gate.model.formats.responses_api import ResponsesApi

CHAT, RESPONSES, MESSAGES = ChatApi(), ResponsesApi(), MessagesApi()
APIS: dict[str, Api] = {api.path: api for api in (CHAT, RESPONSES, MESSAGES)}


def history_of(api: Api, request: Json) -> list[Json]:
    history = request.get(api.history_key)
    if api is RESPONSES and not isinstance(history, list | dict):
        history = [{"role": "user", "content": history}] if as_text(history) else []
    if not isinstance(history, list) or not all(isinstance(item, dict) for item in history):
        raise ModelError(FaultKind.REQUEST, f"In the program's request, `{api.history_key}` is not a list of objects.")
    return history
