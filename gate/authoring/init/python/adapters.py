"""Writes the module that hands the gate's messages to the user's agent."""

import ast
import json
import posixpath
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from string import Template

from gate.authoring.init.python.code import PythonCode, module_name
from gate.authoring.init.python.frameworks import CONTEXT_KEYS, CREW, GRAPH
from gate.authoring.init.python.graphs import ASKED, MESSAGE, GraphInput, graph_input, needs_a_store
from gate.authoring.init.python.handles import Handle, needed_fields, sample
from gate.authoring.init.python.teams import Maker, Teams
from gate.core.patterns import lazy_re
from gate.spec.python.scopes import Code, last_name

_ABOUT = '"""Hands the gate\'s messages to the agent, and gives back its answer. Each trial has its own process."""'
_HELPERS = {
    "as_text(": """
def as_text(messages):
    if len(messages) == 1:
        return messages[0]["content"]
    return "\\n\\n".join(f"{each['role']}: {each['content']}" for each in messages)
""",
    "text_of(": """
def text_of(value):
    if isinstance(value, dict):
        keys = ("text", "final_answer", "answer", "response", "final_report", "generation", "output", "result")
        key = next((key for key in (*keys, "messages", "content") if value.get(key)), None)
        return text_of(value[key][-1] if key == "messages" else value[key]) if key else str(value)
    if isinstance(value, list):
        return "".join(text_of(part) for part in value if not isinstance(part, dict) or "text" in part)
    if getattr(value, "tool_calls", None) and not text_of(value.content):  # It ended on a call.
        return "; ".join(f"{call['name']}: {call['args']}" for call in value.tool_calls)
    return text_of(value.content) if hasattr(value, "content") else str(value)
""",
}
_PLACEHOLDER = lazy_re(r"(?<!\{)\{([A-Za-z_][\w-]*)\}")


def for_framework(python: PythonCode, teams: Teams, maker: Maker, agent: Handle, data: Sequence[str]) -> str:
    """`data` holds the files of settings that the agent reads."""
    assert maker.framework is not None
    body, reach = maker.framework.body, [it for member in teams.everyone(maker) for it in teams.reach(member)]
    kind = next(_context_types(python, reach), None) if maker.framework.context else None
    context = sample(python, kind) if kind else Handle("")
    if context.text:
        body = f"# Confirm: what production would give it.\n{maker.framework.context} = {context.text}\n{body}"
    state = graph_input(python, teams.reach(maker), reach) if maker.framework is GRAPH else GraphInput()
    inputs = "{" + ", ".join(f'"{key}": {value}' for key, value in state.values.items()) + "}"
    if holders := [key for key, value in state.values.items() if MESSAGE in value]:
        # What the user wrote must not come back as the agent's answer.
        body = body.replace("text_of(state)", f'text_of({{**state, "{holders[0]}": None}})')
    if any(MESSAGE in it != MESSAGE or '"A104217"' in it or it.startswith('{"') for it in state.values.values()):
        pairs = "".join(f'    "{key}": {value},\n' for key, value in state.values.items())
        body = f"# Confirm: which input a user writes, and values for the others.\ninputs = {{\n{pairs}}}\n{body}"
        inputs = "inputs"
    imports = maker.framework.imports
    if "thread_id" in body and needs_a_store(reach):
        body = f"agent.store = agent.store or InMemoryStore()\n{body}"
        imports += "\n\nfrom langgraph.store.memory import InMemoryStore"
    if maker.framework is CREW:
        inputs = _crew_inputs(python, reach, data)
        if not inputs:
            body = f'agent.tasks[0].description += "\\n\\n{{message}}"\n{body}'
        inputs = inputs or '{"message": as_text(messages)}'
        body = f"# Confirm: which input a user writes, and values for the others.\ninputs = {inputs}\n{body}"
        inputs = "inputs"
    given = f", {maker.framework.context}={maker.framework.context}" if context.text else ""
    body = Template(body).substitute(
        context=given, inputs=inputs, configurable=_configurable(python, reach), state=_session_state(reach)
    )
    is_kept = maker.framework.remembers
    if agent.text.isidentifier():
        start = f"agent = {agent.text}\n" * (agent.text != "agent")
    elif is_kept:
        start = f'if "agent" not in made:\n    made["agent"] = {agent.text}\nagent = made["agent"]\n'
    else:
        start = f"agent = {agent.text}\n"
    return module_text(python, start + body, [*agent.names, *context.names, *state.names], imports)


def module_text(python: PythonCode, body: str, names: Sequence[tuple[str, str]], imports: str = "") -> str:
    roots = {path: python.root_of(path) for path, _ in names}
    needed = [root for path in python.imported_by(roots) for _, root in python.imports(path) if root is not None]
    folders = [python.found.near(it) for it in dict.fromkeys([*roots.values(), *needed])]
    lines = [_ABOUT, "", *_paths([it for it in folders if it not in (".", "src")], folders[0])]
    lines += [imports, ""] if imports else []
    for path, name in dict.fromkeys(names):
        # The adapter's own names must not hide the user's.
        is_taken = name in ("answer", "messages", "config", "state", "context") or f"{name}(" in _HELPERS
        own = f"own_{name}" if is_taken or (name == "agent" and re.search(r"agent = (await )?agent\b", body)) else name
        body = re.sub(rf"(^return |= )(await )?{name}\b", rf"\1\2{own}", body, count=1, flags=re.M)
        module, renamed = module_name(path, roots[path]), f" as {own}" * (own != name)
        if all(map(str.isidentifier, module.split("."))):
            lines.append(f"from {module} import {name}{renamed}")
        else:
            lines.append(f"{own} = __import__({json.dumps(module)}).{name}")
    state = [f"{it} = {{}}" for it in ("kept", "made") if f'{it}["' in body]
    parts = ["\n".join([*lines, *[""] * bool(state), *state])]
    parts.append(f"{'async ' * ('await ' in body)}def answer(messages):\n{textwrap.indent(body, '    ')}")
    for use, helper in _HELPERS.items():
        parts += [helper.strip()] if any(use in it for it in parts[1:]) else []
    return "\n\n\n".join(parts) + "\n"


def _paths(folders: Sequence[str], first: str) -> Iterator[str]:
    if folders:
        yield "import os\nimport sys\n\nHERE = os.path.dirname(os.path.abspath(__file__))"
        yield f"sys.path[:0] = [os.path.join(HERE, folder) for folder in {json.dumps(folders, ensure_ascii=False)}]"
        if (home := posixpath.dirname(first) if posixpath.basename(first) == "src" else first) not in ("", "."):
            yield f"os.chdir(os.path.join(HERE, {json.dumps(home, ensure_ascii=False)}))"
        yield ""


def _context_types(python: PythonCode, reach: Sequence[Code]) -> Iterator[Code]:
    for code in reach:
        match code.node:
            case ast.keyword(key, value) if key in CONTEXT_KEYS:
                yield code.at(value)
            case ast.Subscript(outer, inner) if last_name(outer) in ("Agent", "RunContextWrapper", "RunContext"):
                kind = code.at(inner.elts[0] if isinstance(inner, ast.Tuple) else inner)
                if isinstance(python.likely(kind).node, ast.ClassDef):
                    yield kind


def _configurable(python: PythonCode, reach: Sequence[Code]) -> str:
    keys: list[str] = []
    for code in reach:
        match code.node:
            case ast.keyword("config_schema", kind):
                keys += needed_fields(python, python.likely(code.at(kind)))
            case ast.Subscript(whole, ast.Constant(str(key))) if re.search(r"configurable\W*$", ast.unparse(whole)):
                keys.append(key)
    return "".join(f', {json.dumps(key)}: "A104217"' for key in dict.fromkeys(keys) if key != "thread_id")


def _session_state(reach: Sequence[Code]) -> str:
    """For the placeholders in instructions that the code does not set itself."""
    texts = _texts(reach)
    names = [name for text in texts for name in _PLACEHOLDER.findall(text) if name not in texts]
    return f", state={json.dumps(dict.fromkeys(names, '(not given)'))}" if names else ""


def _texts(reach: Sequence[Code]) -> list[str]:
    return [it.node.value for it in reach if isinstance(it.node, ast.Constant) and isinstance(it.node.value, str)]


def _crew_inputs(python: PythonCode, reach: Sequence[Code], data: Sequence[str]) -> str:
    """Every placeholder needs a value. Empty when there is none."""
    texts = _texts(reach) + [python.found.text(path) for path in sorted(data, key=lambda path: "task" not in path)]
    counts = Counter(name for text in texts for name in _PLACEHOLDER.findall(text))
    if not counts:
        return ""
    asked = max(counts, key=lambda name: (bool(ASKED.fullmatch(name)), counts[name]))
    values = {name: "as_text(messages)" if name == asked else '"(not given)"' for name in counts}
    return "{\n" + "".join(f'    "{name}": {value},\n' for name, value in values.items()) + "}"
