"""Takes the text that a source names from each kind of file. What goes wrong is reported, and the answer is None."""

import ast

from gate.core.errors import Mistake, nearest, quoted, suggest
from gate.core.run import Place
from gate.spec.config import Source
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.prompts.part import PromptPart, Variables, read_text
from gate.spec.prompts.placeholders import can_be_formatted
from gate.spec.prompts.prompty import read_prompty
from gate.spec.readers.files import DATA_SUFFIXES, Files
from gate.spec.readers.node import Node, find_key
from gate.spec.readers.python_values import Unknown, read_constants
from gate.spec.readers.source_code import read_module

_CODE = (
    "astro bash c cc clj cpp cs cxx dart erl ex exs fs go groovy h hpp hs ipynb java jl kt kts lua m ml php pl ps1 "
    "pyi pyw r rb rs scala sh svelte swift vb vue zig"
)
_CODE_SUFFIXES = tuple(f".{name}" for name in _CODE.split())
# The words that CrewAI puts around the keys of an agent, and of a task.
_CREW = {
    ("role", "backstory", "goal"): "You are {}. {}\nYour personal goal is: {}",
    ("description", "expected_output"): (
        "Current Task: {}\n\nThis is the expected criteria for your final answer: {}\n"
        "you MUST return the actual complete content as the final answer, not a summary."
    ),
}


def part_of(files: Files, path: str, source: Source, variables: Variables, at: Node) -> PromptPart | None:
    name, key = path.lower(), source.key
    if name.endswith(DATA_SUFFIXES):
        return _from_data(files, path, key, at)
    if key is None and source.template:
        return read_prompty(files, path, at) if name.endswith(".prompty") else _from_text(files, path, at)
    if name.endswith(".py"):
        return _from_python(files, path, key, variables, at)
    if name.endswith(SCRIPT_SUFFIXES):
        return _from_script(files, path, key, variables, at)
    if name.endswith(_CODE_SUFFIXES):
        remedy = "Move the prompt to a file that your code reads, or run the agent with `command`."
        at.report(f"{quoted(path)} is code, in a language that the gate cannot read a prompt from", remedy)
    elif key is not None:
        remedy = "Keys are read from YAML, JSON, Python, TypeScript and JavaScript. Remove the key."
        at.report(f"{quoted(path)} has no keys", remedy)
    else:
        return read_prompty(files, path, at) if name.endswith(".prompty") else _from_text(files, path, at)
    return None


def _from_text(files: Files, path: str, at: Node) -> PromptPart | None:
    text = files.parse(path, at, read_text)
    return None if text is None else PromptPart(text, Place(path=path), has_files_lines=True)


def _from_data(files: Files, path: str, key: str | None, at: Node) -> PromptPart | None:
    root = files.document(path, at, ours=False)
    node = root and find_key(root, key or "", at)
    if node is None:
        return None
    if isinstance(node.value, str | None):
        return PromptPart(node.value or "", node.place, has_files_lines=key is None)
    for keys, words in _CREW.items():
        if all(isinstance(node[each].value, str) for each in keys):
            return PromptPart(words.format(*(node[each].value for each in keys)), node.place, template="placeholders")
    inner = ".".join(filter(None, [key, next(iter(node.names()), "0")]))
    remedy = f"Name the key that holds the text, such as {quoted(f'FILE#{inner}')}."
    at.report(f"{quoted(f'{path}#{key}' if key else path)} is not text", remedy)
    return None


def _from_python(files: Files, path: str, key: str | None, variables: Variables, at: Node) -> PromptPart | None:
    from gate.spec.python.values import PythonText, Unfilled, python_text

    constants = files.parse(path, at, read_constants)
    if constants is None:
        return None
    texts = [name for name, constant in constants.items() if isinstance(constant.value, str)]
    if key is None:
        _report_code(path, texts, at)
        return None
    try:
        if key in constants and isinstance(value := constants[key].value, str):
            found: PythonText | None = PythonText(value, Place(path=path, line=constants[key].line), ())
        else:
            found = python_text(files, path, key, at, variables)
    except Unknown as why:
        message = f"the text of {quoted(key)} cannot be known without running the file: {why.reason}"
        remedy = "Keep the text in a constant that is set unconditionally, and fill what varies with `variables`."
        if isinstance(why, Unfilled):
            remedy = f"Add {quoted(why.variable)} to the agent's `variables`."
        files.mistakes.append(Mistake(why.path, why.line, message, remedy))
        return None
    if found is None:
        remedy = suggest(key, texts, "Assign the prompt to a name at the top level of the file.")
        at.report(f"{quoted(path)} has no constant {quoted(key)}", remedy)
        return None
    is_format = "{" in found.text and key.rpartition(".")[2] in (files.parse(path, at, _formatted) or ())
    template = "format" if is_format and can_be_formatted(found.text) else None
    watched = found.files if found.has_gaps else ()
    return PromptPart(found.text, found.place, template=template, read=found.files, watched=watched)


def _from_script(files: Files, path: str, key: str | None, variables: Variables, at: Node) -> PromptPart | None:
    from gate.spec.javascript import reader, syntax, values

    if files.parse(path, at, syntax.parse) is None:
        return None
    scripts, place = reader.Scripts(files, variables), Place(path=path)
    if key is None:
        _report_code(path, [name for name in scripts.names(path) if "." not in name], at)
        return None
    try:
        value, place = scripts.named(path, key)
        text = scripts.text(value)
        return PromptPart(text, place, read=scripts.read, watched=(path, *scripts.read) if variables else ())
    except reader.NoSuchName as error:
        at.report(*error.explained(path, key))
    except values.NotKnown as why:
        files.mistakes.append(why.mistake(f"the text of {quoted(key)}", place))
    return None


def _formatted(path: str, data: bytes) -> set[str]:
    """The names whose `format` the file calls."""
    return {
        getattr(node.value, "id", None) or getattr(node.value, "attr", "")
        for node in ast.walk(read_module(path, data))
        if isinstance(node, ast.Attribute) and node.attr in ("format", "format_map")
    }


def _report_code(path: str, names: list[str], at: Node) -> None:
    example = quoted(f"FILE#{nearest('system_prompt', names, 0) or 'SYSTEM_PROMPT'}")
    at.report(f"{quoted(path)} is code, not a prompt", f"Name the constant that holds the prompt: {example}.")
