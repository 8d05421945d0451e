"""Finds agents in JavaScript and TypeScript."""

from gate.authoring.init.found import Findings, FoundAgent, name_for
from gate.authoring.init.search import AgentFiles
from gate.core.patterns import lazy_re
from gate.spec.project import Tool

_LIBRARY = lazy_re(
    r"""(?:from|require\()\s*['"](?:(@openai/agents|@langchain/|@mastra/|ai['"])|openai|@anthropic-ai/)"""
)
_STDIN = lazy_re(r"process\.stdin|readFileSync\(\s*(0|['\"]/dev/stdin)")
_TOOL = lazy_re(
    r"""(?:(?<!\.)\btool\(\s*(?:\{\s*name:\s*)?|function['"]?\s*[:,]\s*\{?\s*name:\s*)['"]([\w-]{1,64})['"]"""
)
_NO_WAY_IN = "calls a model. To test it whole, give `command` a script that reads stdin."


def find(files: AgentFiles) -> Findings:
    agents, unread = [], {}
    for path, text in files.texts(".js", ".mjs", ".cjs", ".ts", ".mts"):
        if not _LIBRARY.search(text):
            continue
        if not _STDIN.search(text):
            unread[path] = _NO_WAY_IN
            continue
        names = () if "handoffs" in text else dict.fromkeys(_TOOL.findall(text))
        agent = FoundAgent(
            name=name_for(path),
            origin=f"the program {path}",
            settings={"command": ["npx", "tsx", path] if path.endswith("ts") else ["node", path]},
            tools=tuple(Tool(name=name) for name in names),
            code=frozenset([path]),
            hides_tools="handoffs" in text or (not names and "tools" in text),
        )
        agents.append(agent)
    return Findings(agents, unread)
