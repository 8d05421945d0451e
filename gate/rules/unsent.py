"""Instructions in a program's files that it was not seen to send, as when only a rare route uses them."""

import ast
import re
import textwrap
import tomllib
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

import yaml

from gate.core.encoding import EncodingError, decode
from gate.core.json_values import load, walk
from gate.core.patterns import lazy_re
from gate.core.snapshot import Snapshot
from gate.rules.wording import is_an_order
from gate.spec.project import Agent
from gate.text.statements import key_of, only, statements

_LARGEST = 300_000  # Bytes. A larger file is data.
_NOT_RUN = lazy_re(
    r"(?i)(?:^|/)(?:docs?|tests?|__tests__|specs?|evals?|fixtures?|examples?|\.\w+)/|(?:^|[/._-])(?:test|spec)s?[._-]"
    r"|(?:^|/)(?:readme|changelog|contributing|license|security|conftest|code_of_conduct)\b"
)
_CODE = lazy_re(r"\.(?:[cm]?[jt]sx?|go|rs|java|kt|scala|cs|swift|rb|php)")
_SETTINGS = (".yml", ".yaml", ".json", ".toml")
_PROSE = (".md", ".txt", ".prompt", ".prompty", ".j2", ".jinja", ".jinja2", ".tmpl", ".hbs", ".mustache", ".xml")
# The names that a text goes by, or that it is passed to.
_FOR_A_MODEL = lazy_re(r"(?i)prompt|instruction|system|polic(?:y|ies)|rules\b|backstory|persona\b|expected_output")
_FOR_A_PERSON = lazy_re(
    r"(?i)(?<![a-z])(?:log|logger|logging|console|print\w*|warn\w*|raise|throw|assert|panic|help|usage|epilog|stderr"
    r"|input|echo|exit|err|errors?|errorf|exception)(?![a-z])|(?-i:Error|Exception)"
)
_GIVES_A_ROLE = lazy_re(r"(?im)^\W*(?:you are|you're|act as) (?:an?|the) |^\W*your (?:job|task|role) is")
_ONLY_FOR_A_MODEL = lazy_re(r"(?i)prompt|instruction")  # A module or a function named for rules has other texts too.
_OF_A_MACHINE = lazy_re(
    r"\(\?|\w\|\w.*\w\|\w|\\[wbsd]|\b(?:SELECT .* FROM|INSERT INTO|DELETE FROM|UPDATE \w+ SET)\b|-src '"
)
_BLANK = lazy_re(r"\$?\{+[^{}\n]*\}+|%(?:\(\w+\))?[sd]")
_LITERAL = lazy_re(
    r'(?s)//[^\n]*|/\*.*?\*/|(?<!\S)#[^\n]*|(?P<text>""".*?"""|`(?:\\.|[^`\\])*`'
    r"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
)
_GLUE = lazy_re(r"[\s+,]*")

_Named = tuple[str, str]  # What a text goes by, and the text.


def unsent(agent: Agent, paths: Iterable[str], sent: str) -> str:
    """Those in these files of the program, as one text. `sent` is all that its model is known to be told."""
    if not agent.program:
        return ""
    files, known, found = agent.program.files, key_of(sent), []
    for path in (path for path in paths if path in agent.watched):
        for name, text in _texts(path, agent, files):
            is_prompt = bool(_FOR_A_MODEL.search(name) or _GIVES_A_ROLE.search(text))
            every = statements(text)
            own = (it for it in every if (is_prompt or is_an_order(it.text)) and _is_prose(it.text))
            if keys := {it.key for it in own if not _is_in(it.text, known)}:
                leads = {it.key for it in every if it.is_heading or it.text.endswith(":")}
                found.append(only(text, keys | leads))
    return "\n\n".join(found)


def _is_in(text: str, known: str) -> bool:
    return all(key_of(piece) in known for piece in _BLANK.split(text))


def _is_prose(text: str) -> bool:
    """And no path, name, pattern or query."""
    words = _BLANK.sub("", text).strip()
    is_sentence = words.count(" ") >= 2 or (" " in words and words.endswith(".")) or words.endswith("。")
    return is_sentence and not _OF_A_MACHINE.search(text)


def _texts(path: str, agent: Agent, files: Snapshot) -> Iterator[_Named]:
    suffix, is_aside = PurePosixPath(path).suffix.lower(), _NOT_RUN.search(path)
    if suffix == ".py" or _CODE.fullmatch(suffix):
        if not is_aside:
            texts = (_in_python if suffix == ".py" else _in_code)(_read(files, path))
            yield from ((f"{_telling(PurePosixPath(path).stem)} {name}", it) for name, it in texts)
    elif suffix in _SETTINGS + _PROSE and _is_loaded(path, agent, files):
        text = _read(files, path)
        yield from _in_settings(path, text) if suffix in _SETTINGS else [(path, text)]


def _is_loaded(path: str, agent: Agent, files: Snapshot) -> bool:
    """Whether the program's code names the file or its folder. Otherwise it is documentation."""
    file = PurePosixPath(path)
    sources = (it for it in agent.watched if it.endswith(".py") or _CODE.fullmatch(PurePosixPath(it).suffix))
    code = ((it, _read(files, it)) for it in sources if not _NOT_RUN.search(it))
    folder = file.parent.name if not _NOT_RUN.search(path) else ""
    names = "|".join(map(re.escape, filter(None, (file.name, folder))))
    named = re.compile(rf"(?:^|/)(?:{names})(?:/\W*[{{*%]|/?$)")
    return any(
        named.search(text)
        for source, content in code
        if file.name in content or (folder and folder in content)
        for _, text in (_in_python if source.endswith(".py") else _in_code)(content)
    )


def _read(files: Snapshot, path: str) -> str:
    with suppress(OSError, EncodingError):
        return decode(data) if len(data := files.read(path)) <= _LARGEST else ""
    return ""


def _in_python(source: str) -> list[_Named]:
    with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
        assigned = (it for it in tree.body if isinstance(it, ast.Assign | ast.AnnAssign))
        constants = {_name(it): str(it.value.value) for it in assigned if isinstance(it.value, ast.Constant)}
        return list(_strings(tree, "", constants))
    return []


def _strings(node: ast.AST, name: str, constants: Mapping[str, str]) -> Iterator[_Named]:
    if isinstance(node, ast.Constant | ast.JoinedStr):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        yield name, textwrap.dedent("".join(_filled(part, constants) for part in parts))
        return
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and "tool" in str(
        [ast.unparse(each) for each in node.decorator_list]
    ):
        yield "", ast.get_docstring(node) or ""
    is_comment = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    own = _name(node)
    if is_comment or isinstance(node, ast.Raise | ast.Assert):
        return
    if _FOR_A_PERSON.search(own) and not _FOR_A_MODEL.search(own):
        # What is printed may be the reply to a prompt that is written in the same line.
        inner = (it for it in ast.walk(node) if isinstance(it, ast.keyword | ast.Dict) and it is not node)
        for each in (it for it in inner if _FOR_A_MODEL.search(_name(it))):
            yield from _strings(each, "", constants)
        return
    for child in ast.iter_child_nodes(node):
        yield from _strings(child, f"{name} {own}", constants)


def _name(node: ast.AST) -> str:
    match node:
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            return ast.unparse(target)
        case ast.Call(func=ast.Name() | ast.Attribute(value=ast.Name() | ast.Attribute()) as called):
            return ast.unparse(called)
        case ast.keyword(arg=str(name)):
            return name
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
            return _telling(name)
        case ast.Dict(values=values) if any(isinstance(it, ast.Constant) and it.value == "system" for it in values):
            return "system"
    return ""


def _telling(name: str) -> str:
    return name if _ONLY_FOR_A_MODEL.search(name) else ""


def _filled(part: ast.expr, constants: Mapping[str, str]) -> str:
    if isinstance(part, ast.FormattedValue):
        return constants.get(name := ast.unparse(part.value), f"{{{name}}}")
    return part.value if isinstance(part, ast.Constant) and isinstance(part.value, str) else ""


def _in_code(source: str) -> Iterator[_Named]:
    """In languages that quote and comment as C does. A text goes by the code before it, back to the line's start."""
    name, end = "", 0
    for each in _LITERAL.finditer(source):
        between, end = source[end : each.start()], each.end()
        if not _GLUE.fullmatch(between):
            before = source[max(0, each.start() - 200) : each.start()].rstrip()
            name = before.rpartition("\n")[2]
        if each["text"] and not _FOR_A_PERSON.search(name):
            yield name, textwrap.dedent(each["text"].strip(each["text"][0]).replace("\\n", "\n").replace("\\", ""))


def _in_settings(path: str, text: str) -> list[_Named]:
    with suppress(yaml.YAMLError, ValueError, RecursionError):
        read = tomllib.loads if path.endswith(".toml") else load if path.endswith(".json") else _plain_yaml
        texts = ((" ".join(map(str, route)), it) for route, it in walk(read(text)) if isinstance(it, str))
        return [(f"{path} {name}", it) for name, it in texts if not _FOR_A_PERSON.search(name)]
    return []


def _plain_yaml(text: str) -> dict[str, str]:
    """Each text under the one before it, which is its key. Aliases are not followed, as they can be endless."""
    found, key = {}, ""
    for at, token in enumerate(tokens := list(yaml.scan(text))):
        if isinstance(token, yaml.ScalarToken):
            if isinstance(tokens[at - 1], yaml.KeyToken):
                key = token.value
            else:
                found[f"{key} {at}"] = token.value
    return found
