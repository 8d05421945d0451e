"""The model and the tools of promptfoo's first provider, as gate.yml would have them."""

from dataclasses import dataclass
from typing import Any

from gate.authoring.promptfoo.reading import PromptfooFiles
from gate.core.errors import Problem, quoted
from gate.spec.loader.tools import read_tools
from gate.spec.readers.node import Node

_APIS = {"openai": "chat", "azure": "chat", "azureopenai": "chat", "anthropic": "messages"}
_APIS |= {"google": "gemini", "bedrock": "converse"}
_SERVERS = {
    "openrouter": ("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "groq": ("https://api.groq.com/openai/v1", "GROQ_API_KEY"),
    "mistral": ("https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
    "deepseek": ("https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"),
    "xai": ("https://api.x.ai/v1", "XAI_API_KEY"),
    "togetherai": ("https://api.together.xyz/v1", "TOGETHER_API_KEY"),
    "ollama": ("http://localhost:11434/v1", "OLLAMA_API_KEY"),
}
_CHAT_KINDS = ("chat", "messages", "converse", "responses")
_OTHER_KINDS = (
    *("completion", "embedding", "embeddings", "image", "assistant", "realtime", "live", "kb", "moderation"),
    *("agents", "audio", "video", "transcription", "claude-agent-sdk", "claude-code", "codex-sdk"),
)
_SHARED = ("temperature", "top_p", "tool_choice")
_PARAMS = {
    "chat": (
        *(*_SHARED, "max_tokens", "max_completion_tokens", "stop", "seed", "response_format", "reasoning_effort"),
        *("frequency_penalty", "presence_penalty", "parallel_tool_calls"),
    ),
    "responses": (*_SHARED, "max_output_tokens", "reasoning", "parallel_tool_calls"),
    "messages": (*_SHARED, "max_tokens", "top_k", "thinking", "stop_sequences"),
    "gemini": ("generationConfig", "safetySettings", "toolConfig"),
    "converse": ("inferenceConfig",),
}
# Settings that promptfoo takes at the top, and that these APIs keep together.
_GROUPED = {
    "gemini": ("generationConfig", {it: it for it in ("temperature", "topP", "topK", "maxOutputTokens")}),
    "converse": ("inferenceConfig", {"temperature": "temperature", "top_p": "topP", "max_tokens": "maxTokens"}),
}
_RENAMED = {"apiBaseUrl": "base_url", "apiKeyEnvar": "api_key_env"}


@dataclass(frozen=True)
class ImportedProvider:
    model: dict[str, Any] | None = None
    tools: tuple[str, ...] = ()
    tool_names: tuple[str, ...] = ()
    transforms: bool = False  # True when code changes each answer before it is judged.


def read_provider(files: PromptfooFiles) -> ImportedProvider:
    listed = files.root["providers"].each() or files.root["targets"].each()
    for at in listed:
        with files.trying("provider", at):
            provider = _provider(files, at)
            for other in listed[listed.index(at) + 1 :]:
                files.leave_out("provider", other, "an agent has one model, so only the first is used")
            return provider
    return ImportedProvider(transforms=any(it["transform"].value for it in listed[:1]))


def _provider(files: PromptfooFiles, at: Node) -> ImportedProvider:
    node = next(iter(files.resolved(at).each()), at)
    id = node.value if isinstance(node.value, str) else node["id"].value
    if id is None and len(node.names()) == 1:
        node = node[id := node.names()[0]]
    model, config = _model(str(id)), files.resolved(node["config"])
    api = model.get("api", "chat")
    group, grouped = _GROUPED.get(api, ("", {}))
    params: dict[str, Any] = {}
    tools, names = [], []
    for key in config.names():
        with files.trying("setting", config[key]):
            if key in ("tools", "functions"):
                is_files = all(isinstance(it.value, str) for it in config[key].each())
                for found in map(files.resolved, config[key].each() if is_files else [config[key]]):
                    names += _tool_names(found)
                    tools.append(files.source(found))
            elif key in _RENAMED and "{{" not in str(config[key].value):
                model[_RENAMED[key]] = config[key].value
            elif key in grouped:
                params[group] = {**params.get(group, {}), grouped[key]: config[key].value}
            elif key in _PARAMS[api]:
                value = files.resolved(config[key]).value
                params[key] = {**params.get(key, {}), **value} if isinstance(value, dict) else value
            else:
                raise Problem(f"the provider's {quoted(key)} has no place in `model`", "")
    model |= {"params": params} if params else {}
    return ImportedProvider(model, tuple(tools), tuple(names), bool(node["transform"].value))


def _model(id: str) -> dict[str, Any]:
    vendor, _, name = id.partition(":")
    kind, _, rest = name.partition(":")
    name = rest if kind in _CHAT_KINDS else name
    if vendor not in _APIS | _SERVERS or kind in _OTHER_KINDS or not name:
        raise Problem(f"the provider {quoted(id)} is not a chat model that the gate knows", "")
    model: dict[str, Any] = {"name": name}
    if (api := "responses" if kind == "responses" else _APIS.get(vendor, "chat")) != "chat":
        model["api"] = api
    if vendor in _SERVERS:
        model["base_url"], model["api_key_env"] = _SERVERS[vendor]
    return model


def _tool_names(node: Node) -> list[str]:
    node.mistakes.clear()
    names = [tool.name for tool, _ in read_tools(node)]
    if node.mistakes:
        raise Problem(f"the tools cannot be used: {node.mistakes[0].message}", "")
    return names
