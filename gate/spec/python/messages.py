"""Where Python code gives a model its system message, in the ways that clients and frameworks have."""

import ast

from gate.core.patterns import lazy_re
from gate.spec.readers.python_values import dotted

_ROLES = ("system", "developer")
_KEYS = ("system", "system_instruction", "instructions")
_CLASS = lazy_re(r"(.*\.)?(SystemMessage(PromptTemplate\.from_template)?|SystemPromptPart)")


def system_text(node: ast.AST) -> ast.expr | None:
    """The expression for the text, if the node is such a message or gives one."""
    match node:
        case ast.Tuple([ast.Constant("system"), text], ast.Load()) if not _is_a_word(text):
            return text
        case ast.Call(function, [text]) if _CLASS.fullmatch(dotted(function)):
            return text
    parts = _parts(node)
    is_message = getattr(parts.get("role"), "value", "") in _ROLES
    if is_message or (isinstance(node, ast.Call) and _CLASS.fullmatch(dotted(node.func))):
        found = parts.get("content")
    else:
        found = next((parts[key] for key in _KEYS if key in parts), None)
    if isinstance(found, ast.List) and len(found.elts) == 1:  # Anthropic and Bedrock take blocks.
        found = _parts(found.elts[0]).get("text", found)
    return None if found is None or _is_a_word(found) else found


def _is_a_word(node: ast.expr) -> bool:
    """As in a list of roles."""
    return isinstance(node, ast.Constant) and str(node.value).isascii() and len(str(node.value).split()) < 2


def _parts(node: ast.AST) -> dict[object, ast.expr]:
    if isinstance(node, ast.Dict):
        return {key.value: it for key, it in zip(node.keys, node.values, strict=True) if isinstance(key, ast.Constant)}
    return {it.arg: it.value for it in node.keywords} if isinstance(node, ast.Call) else {}
