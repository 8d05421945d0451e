"""What the frameworks and clients for JavaScript look like, and how each one's agent is asked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gate.authoring.init.javascript.code import ScriptCode
from gate.core.patterns import lazy_re
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.javascript.reader import Expression
from gate.spec.javascript.syntax import callee


@dataclass(frozen=True)
class ScriptFramework:
    packages: str  # A pattern.
    calls: str  # One for the end of what is called.
    asks: str = ""  # For one that makes an agent: the adapter's expression for what `agent` says to `messages`.


_LANGCHAIN = r"langchain(/.*)?|@langchain/.*|deepagents"
GRAPH = ScriptFramework(
    _LANGCHAIN,
    r"create(React|Deep)?Agent|compile",
    "agent.invoke({ messages }, { configurable: { thread_id: randomUUID() } })",
)
CHAT_MODEL = ScriptFramework(_LANGCHAIN, r"(Azure)?Chat(?!Prompt|Message)[A-Z]\w+|initChatModel")
MASTRA = ScriptFramework(r"@mastra/core(/.*)?", "Agent", "agent.generate(messages)")
AI_SDK = ScriptFramework(r"ai(/rsc)?|@ai-sdk/rsc", r"(stream|generate)(Text|Object)|streamUI")
AI_AGENT = ScriptFramework("ai", r"(Experimental_|ToolLoop)?Agent", "agent.generate({ messages })")
OPENAI_AGENTS = ScriptFramework(r"@openai/agents(-core)?", r"Agent(\.create)?", "sdk.run(agent, items)")
_FRAMEWORKS = (
    *(GRAPH, CHAT_MODEL, MASTRA, AI_SDK, AI_AGENT, OPENAI_AGENTS),
    ScriptFramework(_LANGCHAIN, r"AgentExecutor", "agent.invoke({ input: asText(messages), chat_history: [] })"),
    ScriptFramework(r"openai(/.*)?|groq-sdk|together-ai", r"(completions|responses)\.(create|parse|stream|runTools)"),
    ScriptFramework(r"@anthropic-ai/(\w+-)?sdk", r"(?<!threads\.)messages\.(create|parse|stream|toolRunner)"),
    ScriptFramework(r"@google/genai", r"models\.generateContent(Stream)?|chats\.create"),
    ScriptFramework(r"@google/generative-ai|@google-cloud/vertexai", r"getGenerativeModel"),
    ScriptFramework(r"@aws-sdk/client-bedrock-runtime", r"(Converse|InvokeModel)\w*Command|converse(Stream)?"),
)
_ANY_CALL = lazy_re(rf"\b(?:{'|'.join(it.calls for it in _FRAMEWORKS)})\b")


@dataclass(frozen=True)
class ModelCall:
    """Where the code asks a model, or makes an agent."""

    code: Expression
    framework: ScriptFramework


def model_calls(scripts: ScriptCode) -> Iterator[ModelCall]:
    for near, text in scripts.found.texts(*SCRIPT_SUFFIXES):
        if not _ANY_CALL.search(re.sub(r"\s+\.", ".", text)) or near.rpartition("/")[2].startswith("gate_agent"):
            continue
        path = scripts.found.whole(near)
        for code in scripts.everything(path):
            if _ANY_CALL.search(name := callee(code.node)[-100:]) and (found := _framework(scripts, code, name)):
                yield ModelCall(code, found)


def _framework(scripts: ScriptCode, code: Expression, name: str) -> ScriptFramework | None:
    origin = scripts.origin(code)
    for framework in (it for it in _FRAMEWORKS if re.search(rf"(^|\.)({it.calls})$", name)):
        if origin or "." not in name:
            packages = [origin.target] if origin else []
        elif name.endswith("compile"):
            packages = [it.target for each in scripts.reach(code) if callee(each.node) and (it := scripts.origin(each))]
        else:  # The client may be made in any file that this one imports, or be handed in with only its type named.
            text = scripts.found.text(scripts.found.near(code.path))
            packages = [*scripts.packages(scripts.loaded_by(code.path)), *re.findall(r"""from ["'](.+)["']""", text)]
        if any(re.fullmatch(framework.packages, it) for it in packages):
            return framework
    return None
