"""Puts the guard on a model's requests and replies, in any format."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from functools import partial
from hashlib import blake2b
from pathlib import Path

from gate.core.errors import UsageError
from gate.core.json_values import Json
from gate.core.trace import Trace
from gate.guard.conversation import Conversations, is_read, texts_in
from gate.guard.filters import Classifier, Moderation
from gate.guard.library import REFUSAL, UNSCREENED, WITHHELD, CallRules, ContentFilter, FilterError, Guard, Screening
from gate.guard.settings import GuardConfig
from gate.model.formats.asked import calls_by_choice
from gate.model.formats.base import Format
from gate.model.formats.streams import said_in, usage_in
from gate.privacy.secrets import SHORTEST_SECRET

INPUT, TOOL_RESULT, OUTPUT, TOOL_CALL = "input", "tool result", "output", "tool call"
_REMEMBERED = 4096  # Texts. Each request repeats its history, which a content filter need not read again.

Listener = Callable[[str, Screening], None]  # Hears of each screening that has findings, and where it was.
RulesFor = Callable[[Trace], CallRules]  # Those of the agent whose conversation it is. Its last step is the call.


def guard_from(config: GuardConfig, env: Mapping[str, str]) -> Guard:
    """Raises `UsageError` when a secret is unset or the classifier cannot be loaded."""
    for name in config.secrets:
        if len(env.get(name, "").strip()) < SHORTEST_SECRET:
            problem = f"`guard.secrets` names {name}, which is unset or shorter than {SHORTEST_SECRET} characters."
            raise UsageError(f"{problem} Set it, or take it off the list.")
    content_filter: ContentFilter | None = None
    if remote := config.moderation:
        address, key = remote.base_url or env.get("OPENAI_BASE_URL"), env.get(remote.api_key_env, "")
        if "api_key_env" in remote.model_fields_set and not key.strip():
            raise UsageError(f"{remote.api_key_env} is not set. Set it to the moderation endpoint's key.")
        content_filter = Moderation(address, api_key=key, model=remote.model, seconds=remote.seconds)
    elif local := config.classifier:
        folder = Path(local.model)
        if not all(path.resolve().is_relative_to(Path.cwd()) for path in (folder, *folder.glob("*"))):
            raise UsageError(f"The classifier {local.model} has a link that leads out of this folder. Copy it in.")
        try:
            content_filter = Classifier(local.model, local.labels, local.threshold)
        except FilterError as error:
            raise UsageError(str(error)) from None
    return Guard(
        config.mode,
        secrets=[env[name] for name in config.secrets],
        skip=config.skip,
        content_filter=content_filter,
        when_filter_fails=config.when_filter_fails,
        calls=config.calls,
    )


class Shield:
    """Its methods may wait on a content filter, so call them in a thread."""

    def __init__(self, guard: Guard, rules_for: RulesFor | None = None) -> None:
        self.guard = guard
        self._rules_for = rules_for or (lambda _: guard.call_rules)
        self._conversations = Conversations()
        self._seen: OrderedDict[bytes, Screening] = OrderedDict()
        self._lock = threading.Lock()

    def request(self, api: Format, request: Json, hear: Listener) -> Json | None:
        """The request that may go to the model, or None when the user's latest message is blocked.

        An earlier message that is blocked is withheld, as the program will go on sending it with its history.
        """
        history: list[Json] = request[api.history_key]
        replied = max((at for at, item in enumerate(history) if api.is_from_model(item)), default=-1)
        items = []
        for at, item in enumerate(history):
            screened, is_refused = api.screened(item, partial(self._screen, hear=hear, is_new=at > replied), WITHHELD)
            if is_refused and at > replied:
                return None
            items.append(screened)
        return request | {api.history_key: items}

    def allows(self, api: Format, request: Json, events: list[Json], hear: Listener) -> bool:
        """Whether the model's reply to the request may go on. A whole reply counts as one event."""
        screening = self.guard.output(said_in(events), api.system(request))
        if screening.findings:
            hear(OUTPUT, screening)
        return not screening.blocked

    def allows_calls(self, api: Format, request: Json, events: list[Json], hear: Listener) -> bool:
        """Whether the program may have the calls in that reply. `request` is as the model got it."""
        choices = calls_by_choice(events)
        known = self._conversations.before(api, request) if choices else None
        is_allowed = True
        for calls in choices:
            for at, call in enumerate(calls):
                before = known and known.model_copy(update={"steps": (*known.steps, *calls[:at])})
                whole = before.model_copy(update={"steps": (*before.steps, call)}) if before else Trace(steps=(call,))
                screening = self.guard.screen_step(call, before, self._rules_for(whole))
                is_allowed &= not screening.blocked
                if screening.findings:
                    hear(TOOL_CALL, screening)
        if is_allowed:
            self._conversations.keep(api, request, events)
        return is_allowed

    @staticmethod
    def refusal(api: Format, request: Json, events: list[Json]) -> Json:
        """An ordinary reply in the place of those events, so that a program needs no code of its own for a block."""
        return api.stand_in(request, REFUSAL, usage_in(events, api.usage_key))

    def _screen(self, content: object, is_data: bool, *, hear: Listener, is_new: bool) -> tuple[object, bool]:
        """The content with its secrets masked, and whether it is blocked. Its parts are read as one text."""
        place, text = TOOL_RESULT if is_data else INPUT, "\n".join(texts_in(content))
        key = blake2b(f"{place}:{text}".encode(errors="surrogatepass"), digest_size=16).digest()
        with self._lock:
            known = self._seen.pop(key, None)
        screening = known or (self.guard.tool_result if is_data else self.guard.input)(text)
        if not any(finding.type == UNSCREENED for finding in screening.findings):
            with self._lock:
                self._seen[key] = Screening("", screening.findings, screening.blocked)
                if len(self._seen) > _REMEMBERED:
                    self._seen.popitem(last=False)
        if screening.findings and (is_new or not known):
            hear(place, screening)
        has_secret = self.guard.blocks and any(finding.type == "secret" for finding in screening.findings)
        return _mapped(content, self.guard.masked) if has_secret else content, screening.blocked


def _mapped(content: object, change: Callable[[str], str]) -> object:
    if isinstance(content, list):
        return [_mapped(part, change) for part in content]
    if isinstance(content, dict):
        return {key: _mapped(it, change) if is_read(content, key) else it for key, it in content.items()}
    return change(content) if isinstance(content, str) else content
