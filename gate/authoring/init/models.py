"""The model, the provider and the variables that an agent's code names, in any language."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from gate.authoring.init.search import AgentFiles
from gate.core.patterns import lazy_re
from gate.model.access import AZURE, EVERY_PROVIDER
from gate.model.formats.registry import FORMATS

_BEDROCK_ID = r"((us|eu|apac|global)\.)?(anthropic|amazon|meta|mistral|cohere|deepseek|openai)\.[a-z][\w.]*-"


@dataclass(frozen=True)
class _Service:
    prefixes: str  # A pattern for how frameworks name it before a model, as in `openai:gpt-4.1`.
    clients: str  # One for the code that uses it.
    names: str = "(?!)"  # One for how its models' names start.
    usual_model: str = "gpt-4.1-mini"
    api: str = "chat"
    key: str = ""  # Where that is not its API's own.
    base_url: str = ""  # For a service that programs do not reach through the proxy.


def _compatible(name: str, url: str, model: str, clients: str = "", key: str = "") -> _Service:
    pattern = clients or rf"(?i:Chat{name}|import {name}\b|from {name}\b|sdk/{name})"
    return _Service(rf"{name}\w*", pattern, usual_model=model, key=key or f"{name.upper()}_API_KEY", base_url=url)


_AZURE = _Service(r"azure\w*", r"Azure\w*OpenAI|AZURE_OPENAI|sdk/azure", key=AZURE.key_variable)
_OPENAI = _Service(r"openai[\w-]*", r"(?i:openai)|from (agents|crewai)\b", r"gpt-|o[134](-|$)")
_BEDROCK = _Service(
    r"bedrock\w*", r"(?i:bedrock)|from strands\b", _BEDROCK_ID, "us.anthropic.claude-sonnet-4-20250514-v1:0", "converse"
)
_SERVICES = (
    _Service(r"anthropic", r"(?i:anthropic)", r"claude-", "claude-sonnet-4-5", "messages"),
    _Service(
        r"gemini|google[\w-]*|vertex\w*|models", r"google\W\W?(adk|genai)", r"gemini-", "gemini-2.5-flash", "gemini"
    ),
    _OPENAI,
    _BEDROCK,
    _AZURE,
    _compatible("groq", "https://api.groq.com/openai/v1", "llama-3.3-70b-versatile"),
    _compatible("openrouter", "https://openrouter.ai/api/v1", "openai/gpt-4.1-mini"),
    _compatible("deepseek", "https://api.deepseek.com/v1", "deepseek-chat"),
    _compatible("mistral", "https://api.mistral.ai/v1", "mistral-small-latest", r"ChatMistral|mistralai\b(?!/)"),
    _compatible("together", "https://api.together.xyz/v1", "meta-llama/Llama-3.3-70B-Instruct-Turbo"),
    _compatible("xai", "https://api.x.ai/v1", "grok-3-mini"),
    _compatible("ollama", "http://localhost:11434/v1", "llama3.2"),
    _compatible(
        "huggingface",
        "https://router.huggingface.co/v1",
        "Qwen/Qwen2.5-72B-Instruct",
        r"(InferenceClient|HfApi)Model\(|ChatHuggingFace",
        "HF_TOKEN",
    ),
)
_KNOWN_NAME = lazy_re(
    rf"""["'`]((?:[\w-]+[:/])*(?:gpt-\w|o[134](?=[-"'`])|claude-\w|gemini-\d|{_BEDROCK_ID})[\w.:/-]*)["'`]"""
)
_ANY_NAME = lazy_re(
    r"""(?i)(?:model(?:_?name|_?id)?|llm|deployment(?:_name)?)(?:["'],|["']?(?:: str)? *[:=]) *"""
    r"""(?:["']([\w.:/-]*[\d-][\w.:/-]*)["']|([a-z][\w.:/]*-[\w.:/-]+)(?: +#.*| *)$)"""
)
_NOT_FOR_CHAT = lazy_re(r"(?i)embed|whisper|tts|image|transcri|audio|realtime|rerank|minilm|bge-")
OTHER_JOB = lazy_re(r"(?i)guard|judge|eval|user_|summar|fallback|title")
_COMMENT = lazy_re(r"(?m)^[ \t]*(#|//).*")
_READ = r"""(?:os\.environ\[|os\.environ\.get\(|(?:os\.)?getenv\(|process\.env[.\[])\s*["']?([A-Z][A-Z0-9_]+)"""
_CLIENT = (
    r"(?:OpenAI\w*|Anthropic|Chat[A-Z]\w+|\w+Model|LLM|LiteLlm|genai\.Client|\w+CompletionClient)"
    r"\((?:[^()]|\([^()]*\)){0,400}?"
)
_OWN_KEY = lazy_re(rf"{_CLIENT}api_?[kK]ey\s*[=:]\s*{_READ}")
_KEY_NAME = lazy_re(rf"{_CLIENT}api_?[kK]ey\s*[=:]\s*(?:\w+\.)*(\w+)\s*[,)}}]")
_FIXED_ADDRESS = lazy_re(
    r"""(?i)(?:base_?url|api_base)\s*[=:]\s*["'](https?://(?!api\.openai\.)[^"'\s{$]+/(?:v1|openai|inference))/?["']"""
)
_OWN_ADDRESS = lazy_re(rf"{_CLIENT}(?:base_?(?:url|URL)|api_base)\s*[=:]\s*{_READ}")
_VARIABLE = lazy_re(rf"""{_READ}["']?\s*(,|\|\||\?\?)?""")
_SETTINGS = lazy_re(r"class \w+\((?:\w+\.)?BaseSettings\):\n((?:[ \t].*\n|\n)+)")
_SECRET = lazy_re(r"\w*(KEY|TOKEN|SECRET|PASSWORD)")
_MODEL_VARIABLE = lazy_re(r"\w*(MODEL|DEPLOYMENT)(_NAME|_ID)?")
_ENV_EXAMPLES = (".env.example", ".env.sample", ".env.template", ".env-example", "env.example", "example.env")
# Libraries' tools that want a key as they are made.
_TOOL_KEYS = {"Tavily": "TAVILY_API_KEY", "Serper": "SERPER_API_KEY", "SerpAPI": "SERPAPI_API_KEY"}


@dataclass(frozen=True)
class FoundModel:
    settings: dict[str, str]  # As gate.yml has them.
    secrets: tuple[str, ...]  # Its own first, and then those of the other models in the code.
    is_named: bool  # Rather than the provider's usual one.
    region: str = ""
    references: Mapping[str, object] = field(default_factory=dict)  # What gate.yml has in place of copies.


def model_in(files: AgentFiles, paths: Iterable[str], given: str | None = None) -> FoundModel:
    """`given` is the user's own choice."""
    paths = sorted(paths)
    code, examples = _code(files, paths), _examples(files, paths)
    written = [given] if given else list(_names(code)) or list(_names(examples))
    service, name = _service(next(iter(written), ""), "" if given else code)
    key = service.key or FORMATS[service.api].provider.key_variable
    known = {it for provider in EVERY_PROVIDER for it in provider.keys}
    if not given and (own := _own_key(code)) and (service.base_url or own not in known):
        key = own
    usual = FORMATS[service.api].provider
    settings = {
        "name": name or service.usual_model,
        "api": service.api,
        "base_url": service.base_url,
        "api_key_env": key,
    }
    defaults = {"api": "chat", "base_url": "", "api_key_env": usual.key_variable}
    # Of a provider's names for its key, the one that the user has already.
    secrets = [next((it for it in usual.keys if key in usual.keys and it in code + examples), key)]
    others = [_service(it, code)[0] for it in written[1:]] + [_OPENAI] * ("OpenAIEmbedding" in code and not service.key)
    secrets += [FORMATS[it.api].provider.key_variable for it in others if it != service and not (it.key or it.base_url)]
    region = re.search(r"\b(us|eu|ap|ca|sa)-(east|west|central|north|south)(east|west)?-\d\b", code + examples)
    return FoundModel(
        {key: value for key, value in settings.items() if value != defaults.get(key)},
        tuple(dict.fromkeys(secrets)),
        bool(name),
        region[0] if region else "",
    )


def _own_key(code: str) -> str:
    """The variable that a client's key is read from, there or into a name of the code's."""
    found = _OWN_KEY.search(code)
    if not found and (name := _KEY_NAME.search(code)):
        found = re.search(rf"\b{name[1]}(?:: *\w+)? *= *{_READ}", code)
    return found[1] if found else ""


def names_a_model(text: str) -> bool:
    return any(_names(_COMMENT.sub("", text)))


def unserved(files: AgentFiles, paths: list[str]) -> str:
    """The address of the code's provider, if nothing that the gate can set would send it to the proxy instead."""
    code = _code(files, paths)
    can_be_moved = _OWN_ADDRESS.search(code) or "OPENAI_BASE_URL" in code
    return "" if can_be_moved else model_in(files, paths).settings.get("base_url", "")


def environment(files: AgentFiles, paths: Iterable[str], model: FoundModel) -> dict[str, str]:
    """What a program needs in order to start. Its tools are replayed, so their secrets can be placeholders."""
    paths = sorted(paths)
    code = _code(files, paths)
    examples = dict(re.findall(r"""(?m)^(?:export )?(\w+) *= *["']?([^\s"'#$]*)""", _examples(files, paths)))
    needed = [name for name, default in _VARIABLE.findall(code) if not default and _is_checked(name, code)]
    needed += [key for word, key in _TOOL_KEYS.items() if word in code]
    for body in _SETTINGS.findall(code):
        prefix = re.search(r"""env_prefix *= *["'](\w+)""", body)
        required = re.findall(r"(?m)^    (\w+): (?:Secret)?[sS]tr(?: = Field\(\.\.\..*)?$", body)
        needed += [f"{prefix[1] if prefix else ''}{name}".upper() for name in required]
    found = dict.fromkeys(_OWN_ADDRESS.findall(code), "${OPENAI_BASE_URL}")
    for name in needed:
        if _MODEL_VARIABLE.fullmatch(name):
            found.setdefault(name, examples.get(name) or model.settings["name"])
        else:
            made_up = "http://localhost" if name.endswith(("URL", "ENDPOINT")) else "placeholder"
            found.setdefault(name, made_up if _SECRET.fullmatch(name) else examples.get(name) or made_up)
    given = {it for provider in EVERY_PROVIDER for it in (*provider.keys, *provider.addresses)} | {*model.secrets}
    return {
        name: it for name, it in found.items() if name not in given and not name.startswith(("AWS_", "HOME", "PATH"))
    }


def _is_checked(name: str, code: str) -> bool:
    """Whether the code plainly needs it. A value for a mere option could switch something on."""
    is_indexed = re.search(rf"""environ\[["']{name}["']\](?! *=[^=])""", code)
    is_set = re.search(rf"""environ\[["']{name}["']\] *= *["']""", code)
    is_tracing = re.search(r"LANG(SMITH|CHAIN|FUSE)|LOGFIRE|AGENTOPS|OTEL|SENTRY|WANDB", name)
    is_wanted = (_SECRET.fullmatch(name) and not is_tracing) or _MODEL_VARIABLE.fullmatch(name)
    return not is_set and bool(is_indexed or is_wanted)


def _code(files: AgentFiles, paths: Iterable[str]) -> str:
    return _COMMENT.sub("", "\n".join(files.text(it) for it in paths if not it.endswith((".md", ".txt"))))


def _examples(files: AgentFiles, paths: list[str]) -> str:
    found = dict.fromkeys(it for path in (*paths, "gate.yml") for it in files.above(path, _ENV_EXAMPLES))
    return _code(files, found)


def _names(code: str) -> Iterator[str]:
    """The likeliest first."""
    counts: Counter[str] = Counter()
    for line in (it for it in code.split("\n") if len(it) < 500):
        names = [it[1] for it in _KNOWN_NAME.finditer(line)] or [it[1] or it[2] for it in _ANY_NAME.finditer(line)]
        for name in (it for it in names[:1] if not _NOT_FOR_CHAT.search(it)):
            counts[name] += 0 if OTHER_JOB.search(line) else 2 if re.search(r"(?i)model|llm", line) else 1
    return (name for name, _ in counts.most_common())


@lru_cache(maxsize=8)  # It is asked again for each model that the code names.
def _used_in(code: str) -> list[_Service]:
    return [it for it in _SERVICES if re.search(it.clients, code)]


def _service(written: str, code: str) -> tuple[_Service, str]:
    """With the model's name as that service has it."""
    # Code may offer many services, and the others have these models under other names.
    is_makers = re.match(r"gpt-\d|claude-", written) and len(set(re.findall(r"Chat[A-Z]\w+(?=\()", code))) > 2
    for service in (it for it in _SERVICES if it.base_url and not is_makers):
        if re.search(rf"""["']https?://{re.escape(service.base_url.split("/")[2])}""", code):
            return service, re.sub(rf"^({service.prefixes})[:/]", "", written)
    if not is_makers and (fixed := _FIXED_ADDRESS.search(code)) and re.search(_OPENAI.clients, code):
        return replace(_OPENAI, base_url=fixed[1]), written
    used = _used_in(code)
    # OpenAI's own client sends `deepseek/deepseek-chat` as it is, to whichever gateway its variable names.
    is_sent_whole = re.search(r"OpenAI\w*\(", code) and not re.search(r"(?i)litellm|crewai|chat_model", code)
    for service in (it for it in _SERVICES if not (is_sent_whole and it.base_url and "/" in written)):
        if prefix := re.match(rf"({service.prefixes})[:/]", written):
            return service, written[prefix.end() :]
    named = next((it for it in _SERVICES if re.match(it.names, written)), None)
    if _AZURE in used and not is_makers and named in (None, _OPENAI):
        return _AZURE, written
    # Other services' models come through OpenAI's client too, and Strands names no provider unless it is another.
    return named or next((it for it in used if it.base_url), next(iter(used), _OPENAI)), written
