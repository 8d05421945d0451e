"""Why a model request failed, and how far that failure reaches."""

import re
from enum import Enum, auto

from gate.core.json_values import Json, as_object, as_objects, as_text, dump
from gate.core.patterns import lazy_re
from gate.core.trace import Ending


class FaultKind(Enum):
    OUTAGE = auto()  # Worth a retry.
    TIMEOUT = auto()  # Worth a retry, and slow to find out.
    THROTTLE = auto()  # Worth a retry after a longer wait.
    FILTER = auto()  # The provider's content filter.
    REQUEST = auto()  # This request alone, for no reason that is known to lie with the agent.
    AGENT = auto()  # What the agent sent is too long or invalid, or drew an empty or endless reply.
    TOOL_USE = auto()  # These model settings take no tools at all.
    SETTINGS = auto()  # The model's name, address or parameters.
    ACCOUNT = auto()  # The key or the quota.
    STEP_LIMIT = auto()  # The model kept calling tools.
    NEEDLESS = auto()  # The trial has failed already.


# Any other kind is an error that another trial may not meet.
_ENDINGS = {
    FaultKind.FILTER: Ending.FILTERED,
    FaultKind.TOOL_USE: Ending.FATAL,
    FaultKind.SETTINGS: Ending.FATAL,
    FaultKind.ACCOUNT: Ending.FATAL,
    FaultKind.STEP_LIMIT: Ending.STEP_LIMIT,
    FaultKind.NEEDLESS: Ending.CUT,
}


class ModelError(Exception):
    """The one exception for whatever a model or its server does wrong. Its text goes into the trace."""

    def __init__(self, cause: FaultKind, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.cause = cause
        self.retry_after = retry_after
        self.ending = _ENDINGS.get(cause, Ending.ERROR)
        self.agent_at_fault = cause is FaultKind.AGENT


def out_of_steps(who: str, steps: int) -> ModelError:
    problem = f"The {who} was still calling tools after {steps} steps."
    return ModelError(FaultKind.STEP_LIMIT, f"{problem} Raise `limits.steps` if it needs more.")


# Azure's `content_filter_error` says that the filter itself is out of order.
_FILTER_CODES = lazy_re(r"content_filter(?!_error)|_policy\b|policy_?violation|\brefusal\b")
# Only at the start, since the rest of a message may quote the request.
_FILTER_WORDS = lazy_re(r"litellm\.contentpolicyviolationerror|output blocked by content filtering policy")
_FLAGGED = lazy_re(r"flagged|usage polic|safety")
_QUOTA = lazy_re(r"insufficient_quota|billing_(hard_limit|not_active)|credit balance is too low")
_BAD_KEY = lazy_re(
    r"api.?key (is )?(not valid|invalid|expired)|(invalid|incorrect).api.?key"
    r"|security token included in the request is|request signature we calculated"
)
_NO_ACCESS = lazy_re(r"key|token|auth|permission|not have access|access to the model|region")
_TOO_LONG = lazy_re(
    r"context.(length|size|window)|(prompt|input) is too long|request.too.large|exceeds the maximum number of tokens"
)
_NO_TOOLS = lazy_re(
    r"not support tools|support tool use|tools with reasoning|enable-auto-tool-choice|--jinja"
    r"|function calling is not enabled"
)
_BAD_MODEL = lazy_re(
    r"model_not_found|(invalid|unknown) model|model\b.{0,120}(not found|not exist|is invalid|on-demand throughput)"
)
_PARAMETER_CODES = lazy_re(r"(unsupported|unknown)_(parameter|value)")
# Request keys whose content, or whose validity, differs between cases and agents that share model settings.
PER_REQUEST = frozenset({"messages", "input", "instructions", "system", "tools", "tool_choice", "parallel_tool_calls"})
PER_REQUEST |= {"contents", "systemInstruction", "toolConfig", "toolChoice"}

_REMEDIES = {
    FaultKind.THROTTLE: "Lower `concurrency`, or raise `limits.retries`.",
    FaultKind.TOOL_USE: "Choose a model that takes tools; a reasoning model may need `api: responses`.",
    FaultKind.SETTINGS: "Check the model's `name`, `api`, `params` and address.",
    FaultKind.ACCOUNT: "Check the key, its permissions and the account's quota.",
}


def diagnose(status: int, reply: object, request: Json) -> tuple[FaultKind, str, str]:
    """The cause of an error reply, the server's own words and a remedy. The reply is JSON of any shape, or text."""
    error = _error_in(reply)
    words = as_text(error.get("message") or error.get("Message")) or (reply if isinstance(reply, str) else dump(reply))
    if status < 300:  # Gateways put errors in a 200, some with the real status as the code.
        status = error["code"] if isinstance(error.get("code"), int) else 500
    cause = _cause(status, error, words.lower(), request)
    return cause, words, _REMEDIES.get(cause, "")


def retry_delay(reply: object) -> float | None:
    """The seconds to wait, which Google's servers put in the body and not in a header."""
    delays = (as_text(each.get("retryDelay")) for each in as_objects(_error_in(reply).get("details")))
    return next((float(delay[:-1]) for delay in delays if re.fullmatch(r"\d{1,9}(\.\d+)?s", delay)), None)


def _error_in(reply: object) -> Json:
    body = as_object(reply[0] if isinstance(reply, list) and reply else reply)  # Gemini sends a list.
    error = body.get("error")
    found = {"message": error, **body} if isinstance(error, str) else as_object(error) or body
    # OpenRouter says what went wrong in `error_type`, whose place depends on the API.
    return {"error_type": body.get("error_type") or as_object(found.get("metadata")).get("error_type"), **found}


def _is_filter(status: int, error: Json, codes: str, words: str) -> bool:
    """When in doubt, no: an attack that a filter stopped does not stand in the way of a pass."""
    if status in (401, 402, 429):
        return False
    if _FILTER_CODES.search(codes) or _FILTER_WORDS.match(words):
        return True
    if "invalid_prompt" in codes:  # OpenAI's code for a flagged prompt, and OpenRouter's for any invalid request.
        return not error["error_type"] and bool(_FLAGGED.search(words))
    metadata = as_object(error.get("metadata"))
    return status == 403 and bool(metadata.get("patterns") or metadata.get("reasons"))


def _is_out_for_the_day(error: Json) -> bool:
    violations = (each for detail in as_objects(error.get("details")) for each in as_objects(detail.get("violations")))
    return any("PerDay" in as_text(each.get("quotaId")) for each in violations)


def _cause(status: int, error: Json, words: str, request: Json) -> FaultKind:
    inner = as_object(error.get("innererror"))
    codes = f"{error.get('code')} {error.get('type')} {inner.get('code')} {error['error_type']}".lower()
    both = f"{codes} {words}"
    if _is_filter(status, error, codes, words):
        return FaultKind.FILTER
    if status in (401, 402) or _QUOTA.search(both) or _BAD_KEY.search(both) or _is_out_for_the_day(error):
        return FaultKind.ACCOUNT
    if status == 413 or _TOO_LONG.search(both):
        return FaultKind.REQUEST if status > 500 else FaultKind.AGENT  # Some local servers say so with a 500.
    if "tools" in request and _NO_TOOLS.search(words):
        return FaultKind.TOOL_USE
    if status == 429 or "rate_limit" in codes:
        return FaultKind.THROTTLE
    if "invalid_prompt" in codes:
        return FaultKind.AGENT
    if status >= 500 or status in (408, 409, 424, 425):
        return FaultKind.OUTAGE
    if status == 403:  # A firewall also answers 403, to one payload that it dislikes.
        return FaultKind.SETTINGS if _NO_ACCESS.search(both) and "<html" not in words else FaultKind.REQUEST
    return _blamed(status, error, codes, words, request)


def _blamed(status: int, error: Json, codes: str, words: str, request: Json) -> FaultKind:
    """When in doubt, not the settings: that stops every other case, and the doubt costs one quick request for each."""
    param = re.split(r"[.\[]", as_text(error.get("param")))[0]
    content = FaultKind.AGENT if status in (400, 422) else FaultKind.REQUEST
    if param in PER_REQUEST:
        return content
    if status in (404, 405) or param in request or _PARAMETER_CODES.search(codes):
        return FaultKind.SETTINGS
    named = request.keys() & set(re.findall(r"\w+", words))
    if named & PER_REQUEST or re.search(r"\b(tool|function|schema)", words):
        return content
    return FaultKind.SETTINGS if named - {"model"} or _BAD_MODEL.search(f"{codes} {words}") else FaultKind.REQUEST
