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
from gate.authoring.init.python.handles import Handle, fields, needed_fields, sample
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
    return text_of(value.content) if hasattr(value, "content") else str(value)
""",
}
_ASKED = lazy_re(r"(?i).*(message|question|query|request|inquiry|input|prompt|topic|needs|task|idea|text|subject).*")
_EMPTY = {"str": '""', "int": "0", "float": "0.0", "bool": "False", "list": "[]", "sequence": "[]", "dict": "{}"}
_PLACEHOLDER = lazy_re(r"(?<!\{)\{([A-Za-z_][\w-]*)\}")


def for_framework(python: PythonCode, teams: Teams, maker: Maker, agent: Handle, data: Sequence[str]) -> str:
    """`data` holds the files of settings that the agent reads."""
    assert maker.framework is not None
    body, reach = maker.framework.body, [it for member in teams.everyone(maker) for it in teams.reach(member)]
    kind = next(_context_types(python, reach), None) if maker.framework.context else None
    context = sample(python, kind) if kind else Handle("")
    if context.text:
        body = f"# Confirm: what production would give it.\n{maker.framework.context} = {context.text}\n{body}"
    state = graph_state(python, teams.reach(maker))[0] if maker.framework is GRAPH else {}
    inputs = "{" + ", ".join(f'"{key}": {value}' for key, value in state.items()) + "}"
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
    return module_text(python, start + body, [*agent.names, *context.names], maker.framework.imports)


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


def graph_state(python: PythonCode, reach: Sequence[Code]) -> tuple[dict[str, str], list[str]]:
    """The state to start with, and the keys that it needs whose values cannot be made up."""
    start, lacking = {"messages": "messages"}, []
    for code in (it for it in reach if python.callee(it).endswith("StateGraph")):
        given = [code.keywords.get(key) for key in ("input_schema", "input", "state_schema")]
        state = next(filter(None, [*given, *map(code.at, getattr(code.node, "args", ()))]), None)
        kind = python.likely(state) if state else code
        known = fields(python, kind)
        has_messages = "messages" in known or any("State" in ast.unparse(it) for it in getattr(kind.node, "bases", ()))
        texts = [key for key, (it, _) in known.items() if re.fullmatch(r"(Optional\[)?str\b.*", ast.unparse(it.node))]
        asked = [key for key in texts if _ASKED.fullmatch(key) and "system" not in key]
        if asked or (texts and not has_messages):
            start = (start if has_messages else {}) | {(asked or texts)[0]: "as_text(messages)"}
        read, written = _state_keys(reach)
        for key in (it for it in known if it in read and it not in start):
            written_as = ast.unparse(known[key][0].node)
            empty = (
                "None" if re.search(r"^Optional|\| None$", written_as) else _EMPTY.get(written_as.split("[")[0].lower())
            )
            if key not in written and (re.search("system|prompt", key) or not (empty or "Annotated" in written_as)):
                lacking += [key] * ("Step" not in written_as)  # LangGraph counts the steps itself.
            elif empty:
                start[key] = '"A104217"' if empty == '""' and key not in written else empty
        break
    return start, lacking


def _state_keys(reach: Sequence[Code]) -> tuple[set[object], set[object]]:
    """Those that the nodes look up, and those that they set."""
    read: set[object] = set()
    written: set[object] = set()
    for code in reach:
        match code.node:
            case ast.Subscript(ast.Name("state"), ast.Constant(key), how):
                (read if isinstance(how, ast.Load) else written).add(key)
            case ast.Subscript(_, ast.Constant(key), ast.Store()):
                written.add(key)
            case ast.Dict(keys, values):
                pairs = zip(keys, map(ast.unparse, values), strict=True)
                written |= {k.value for k, it in pairs if isinstance(k, ast.Constant) and it != f"state[{k.value!r}]"}
            case ast.Call(function) if last_name(function) in ("dict", "update") or last_name(function).endswith(
                "State"
            ):
                written |= code.keywords.keys()
    return read, written


def _crew_inputs(python: PythonCode, reach: Sequence[Code], data: Sequence[str]) -> str:
    """Every placeholder needs a value. Empty when there is none."""
    texts = _texts(reach) + [python.found.text(path) for path in sorted(data, key=lambda path: "task" not in path)]
    counts = Counter(name for text in texts for name in _PLACEHOLDER.findall(text))
    if not counts:
        return ""
    asked = max(counts, key=lambda name: (bool(_ASKED.fullmatch(name)), counts[name]))
    values = {name: "as_text(messages)" if name == asked else '"(not given)"' for name in counts}
    return "{\n" + "".join(f'    "{name}": {value},\n' for name, value in values.items()) + "}"
