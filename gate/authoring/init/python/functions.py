"""Finds the user's own functions that take a message and give an answer."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gate.authoring.init.python.code import PythonCode, own_nodes
from gate.authoring.init.python.frameworks import ASKS_A_MODEL
from gate.authoring.init.python.handles import IDENTIFIER, Handle, named, required
from gate.authoring.init.python.teams import Maker, Teams
from gate.core.patterns import lazy_re
from gate.spec.python.scopes import Code, parameters
from gate.spec.readers.python_values import FunctionNode

_MESSAGE = lazy_re(r"((user|customer)_?)?(message|msg|question|query|input|prompt|text|request|task)")
_HISTORY = lazy_re(r"(chat_|conversation_|message_)?history|messages|conversation")
_ENTRY = lazy_re(
    r"(ask|answer|reply|respond|chat|run|handle|invoke|main|agent|process)(_\w+)?|\w+_(agent|response|answer|reply|chat)"
)
_TOOL = lazy_re(r"sql|search|shell|command|tool(?!s)|^_")
_GIVES_TEXT = lazy_re(r"str\(.*|.*\.(final_output|output|content|text|raw)(\.strip\(\))?|.*\[.(output|answer).\]")


@dataclass(frozen=True)
class OwnFunction:
    maker: Maker
    expression: Handle
    body: str  # That of its adapter.
    gives_text: bool  # Plainly.


def functions(python: PythonCode, teams: Teams, paths: Sequence[str]) -> list[OwnFunction]:
    """Without those that another one calls. A decorated function is a tool or a web route."""
    found = [it for path in paths for code in python.everything(path) for it in _function(python, teams, code)]
    agents = [*teams.makers.values(), *(it.maker for it in found)]
    tools = {python.likely(offer.code).node for maker in agents for offer in teams.offers(maker)}
    found = [it for it in found if it.maker.code.node not in tools]
    reached = {it.maker: {each.node for each in teams.reach(it.maker)} for it in found}

    def is_inner(inner: Maker) -> bool:
        own = reached[inner]
        return any(inner.code.node in nodes and outer.code.node not in own for outer, nodes in reached.items())

    return [it for it in found if not is_inner(it.maker)]


def _function(python: PythonCode, teams: Teams, code: Code) -> Iterator[OwnFunction]:
    node = code.node
    if not isinstance(node, FunctionNode) or node.decorator_list or _TOOL.search(node.name):
        return
    gives = [it for it in own_nodes(node) if isinstance(it, ast.Return | ast.Yield) and it.value]
    if not gives or (arguments := _arguments(code, node)) is None:
        return
    maker = Maker(code, None, node.name)
    calls = (it.node for it in teams.reach(maker) if isinstance(it.node, ast.Call))
    asks = teams.leads_to(maker) or any(ASKS_A_MODEL.fullmatch(ast.unparse(it.func)) for it in calls)
    if not asks or not (_ENTRY.fullmatch(node.name) or teams.lists(maker)) or not (found := named(python, code)):
        return
    is_async, start, function = isinstance(node, ast.AsyncFunctionDef), "", found.text
    if not function.isidentifier():
        start, function = f'if "ask" not in made:\n    made["ask"] = {function}\n', 'made["ask"]'
    call = f"{function}({arguments})"
    if any(isinstance(it, ast.Yield) for it in gives):
        body = f'parts = {call}\nreturn "".join([str(part) {"async " * is_async}for part in parts])'
    elif isinstance(value := gives[-1].value, ast.Tuple):
        kept = [index for index, it in enumerate(value.elts) if not _HISTORY.search(ast.unparse(it))]
        body = f"parts = {'await ' * is_async}{call}\nreturn parts[{next(iter(kept), 0)}]"
    elif value and _HISTORY.fullmatch(ast.unparse(value)):
        body = f"parts = {'await ' * is_async}{call}\nreturn text_of(parts[-1])"
    else:
        body = f"return {'await ' * is_async}{call}"
    is_text = bool(node.returns and ast.unparse(node.returns) == "str")
    is_text |= all(it.value and _GIVES_TEXT.fullmatch(ast.unparse(it.value)) for it in gives)
    yield OwnFunction(maker, found, start + body, is_text)


def _arguments(code: Code, node: FunctionNode) -> str | None:
    """None unless it takes a message or a conversation, and nothing else that matters."""
    needed = dict(required(code))
    takes = {it.arg: ast.unparse(it.annotation) if it.annotation else "" for it, _ in parameters(node)}
    message = next((it for it in needed if _MESSAGE.fullmatch(it) and takes[it] in ("", "str")), None)
    history = next((it for it in takes if _HISTORY.fullmatch(it) and (message or it in needed)), None)
    given = {it: '"A104217"' for it in needed if IDENTIFIER.fullmatch(it) and takes[it] in ("", "str")}
    if message:
        given[message] = 'messages[-1]["content"]'
    if history and not re.search(r"Message\b|tuple", takes[history], re.IGNORECASE):
        given[history] = "messages[:-1]" if message else "messages"
    if node.args.posonlyargs or needed.keys() - given.keys() or not (message or history):
        return None
    return ", ".join(f"{name}={given[name]}" for name in takes if name in given)
