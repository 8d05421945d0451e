"""Reads one source of an agent's prompt, and fills in its variables."""

from collections.abc import Mapping

from gate.core.encoding import decode
from gate.core.errors import Mistake, nearest, quoted, suggest
from gate.core.patterns import lazy_re
from gate.core.run import Place
from gate.spec import bounds
from gate.spec.readers.files import DATA_SUFFIXES, Files
from gate.spec.readers.node import Node, find_key
from gate.spec.readers.python_values import Unknown, read_constants

_NAME = r"[^\W\d][\w.-]*+"
_PLACEHOLDER = lazy_re(rf"\{{\{{\s*+(?P<required>{_NAME})\s*+\}}\}}|\$?\{{(?P<optional>{_NAME})\}}")


def read_prompt(files: Files, path: str, key: str | None, variables: Mapping[str, str], at: Node) -> str:
    if path.lower().endswith(".py"):
        found = _from_python(files, path, key, at)
    elif path.lower().endswith(DATA_SUFFIXES):
        found = _from_data(files, path, key, at)
    else:
        found = _from_text(files, path, key, at)
    if found is None:
        return ""
    text = _fill(*found, variables, files.mistakes, whole_file=key is None) if variables else found[0]
    # Editors differ on a file's last newline, which must not make it another prompt.
    return text.lstrip("\n").rstrip()


def _text(_path: str, data: bytes) -> str:
    return decode(data)


def _from_text(files: Files, path: str, key: str | None, at: Node) -> tuple[str, Place] | None:
    if key is not None:
        at.report(f"{quoted(path)} has no keys", "Keys are read from .yml, .yaml, .json and .py files. Remove the key.")
        return None
    text = files.parse(path, at, _text)
    return None if text is None else (text, Place(path=path))


def _from_data(files: Files, path: str, key: str | None, at: Node) -> tuple[str, Place] | None:
    root = files.document(path, at, ours=False)
    node = root and find_key(root, key or "", at)
    if node is None:
        return None
    if isinstance(node.value, str | None):
        return node.value or "", node.place
    inner = ".".join(filter(None, [key, next(iter(node.names()), "0")]))
    remedy = f"Name the key that holds the text, such as {quoted(f'FILE#{inner}')}."
    at.report(f"{quoted(f'{path}#{key}' if key else path)} is not text", remedy)
    return None


def _from_python(files: Files, path: str, key: str | None, at: Node) -> tuple[str, Place] | None:
    constants = files.parse(path, at, read_constants)
    if constants is None:
        return None
    texts = [name for name, constant in constants.items() if isinstance(constant.value, str)]
    if key is None:
        example = quoted(f"FILE#{nearest('system_prompt', texts, 0) or 'SYSTEM_PROMPT'}")
        at.report(f"{quoted(path)} is code, not a prompt", f"Name the constant that holds the prompt: {example}.")
    elif key not in constants:
        remedy = suggest(key, texts, "Assign the prompt to a name at the top level of the file.")
        at.report(f"{quoted(path)} has no constant {quoted(key)}", remedy)
    elif isinstance(value := constants[key].value, str):
        return value, Place(path=path, line=constants[key].line)
    else:
        why = value if isinstance(value, Unknown) else Unknown("it is not a string", constants[key].line)
        message = f"the text of {quoted(key)} cannot be known without running the file: {why.reason}"
        remedy = "Keep the text in a constant that is set unconditionally, and fill what varies with `variables`."
        files.mistakes.append(Mistake(path, why.line, message, remedy))
    return None


def _fill(text: str, place: Place, variables: Mapping[str, str], mistakes: list[Mistake], *, whole_file: bool) -> str:
    length = len(text)
    missing: dict[str, int] = {}
    for match in _PLACEHOLDER.finditer(text):
        length += len(variables.get(match["required"] or match["optional"], ""))
        if match["required"] and match["required"] not in variables:
            missing.setdefault(match["required"], match.start())
    for name, start in list(missing.items())[:50]:
        line = place.line + (text.count("\n", 0, start) if whole_file else 0)
        hint = f"Did you mean {quoted(close)}? If not, add" if (close := nearest(name, variables)) else "Add"
        message = f"the variable {quoted(name)} has no value"
        mistakes.append(Mistake(place.path, line, message, f"{hint} it to the agent's `variables`."))
    if length > bounds.CHARACTERS:
        message = f"with its variables, the prompt is over {bounds.CHARACTERS:,} characters"
        mistakes.append(Mistake(place.path, place.line, message, "Shorten it."))
        return ""
    return _PLACEHOLDER.sub(lambda match: variables.get(match["required"] or match["optional"], match[0]), text)
