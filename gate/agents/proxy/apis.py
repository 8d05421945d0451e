"""The three APIs, by their paths."""

from gate.agents.faults import Cause, ModelError
from gate.agents.proxy.api import Api
from gate.agents.proxy.chat_api import ChatApi
from gate.agents.proxy.messages_api import MessagesApi
from gate.agents.proxy.responses_api import ResponsesApi
from gate.agents.wire import Json, as_text

CHAT, RESPONSES, MESSAGES = ChatApi(), ResponsesApi(), MessagesApi()
APIS: dict[str, Api] = {api.path: api for api in (CHAT, RESPONSES, MESSAGES)}


def history_of(api: Api, request: Json) -> list[Json]:
    history = request.get(api.history_key)
    if api is RESPONSES and not isinstance(history, list | dict):
        history = [{"role": "user", "content": history}] if as_text(history) else []
    if not isinstance(history, list) or not all(isinstance(item, dict) for item in history):
        raise ModelError(Cause.REQUEST, f"In the program's request, `{api.history_key}` is not a list of objects.")
    return history
