"""The texts in a program's source, and whom each is for, by the names that it goes by or is passed to."""

import ast
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from gate.core.patterns import lazy_re
from gate.text.words import name_words

# These three read a name as lower-case words, with "(" after a function that is called.
_AUDIENCE = lazy_re(
    r"(?P<person>\b(?:log|s?logger|slog|logging|console|f?print\w*|warn\w*|debug|raise|throw|assert\w*|panic|help|usage"
    r"|epilog|stderr|stdout|echo|exit|errors?|errorf|exception|detail|placeholder|tooltip|caption|toast|class name"
    r"|label|button|(?:suggest\w+|starter|sample|example) prompts"
    r"|locales?|i18n|(?:privacy|cookie|retry) policy|(?:file|operating|os) system|system out|(?:json|http) response)\b"
    r"|\b(?:st|gr|ui|res|click|typer|window|inquirer|questionary) [\w ]*\($"
    r"|\b(?:input|alert|flash|jsonify|abort|prompt ask) \($|^prompt \($|^metadata$)"
    r"|prompt|instruction|\bsystem\b|\bpolic(?:y|ies)\b(?! id)|\brules\b|backstory|\bpersona\b|expected output"
)
_ONLY_FOR_A_MODEL = lazy_re(r"prompt|instruction")  # A module or a function named for rules has other texts too.
_HANDLES_ONE = lazy_re(r"^(?:send(?! prompt)|show|display|print|log|save|validate|check|parse|prompt (?:for|user))\b")
_DECLARES_A_FIELD = lazy_re(r"(?i)\bfield\($")
_A_TEST = lazy_re(r"^test\b|\bmod tests\b")
_TOKEN = lazy_re(
    r'(?s)//[^\n]*|/\*.*?\*/|(?<!\S)#[^\n]*|(?P<text>""".*?"""|`(?:\\.|\$\{(?:[^{}`]|`[^`]*+`)*+\}|[^`\\])*+`'
    r"""|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])*')(?P<is_key>:)?|(?P<opens>[(\[{])|(?P<closes>[)\]}])"""
    r"|(?P<ends>[,;]|(?<![=+:?.>|\s])[ \t\r]*\n(?!\s*[+?:.|{]))"
)
_CHOICE = lazy_re(r"""\$\{(?=[^{}]*[`"'])((?:[^{}`]|`[^`]*+`)*+)\}""")
_OPENS_A_BLOCK = lazy_re(r"(?:[\w)]|=>)\s*$")
_ATTRIBUTE = lazy_re(r"([\w-]+)=$")
OF_A_CREW = ("backstory", "expected_output")  # The `goal` or `description` beside one is a prompt too.
_LONGEST_NAME = 200
_DEEPEST = 20  # Names. Brackets in a pattern or in markup may never close.


class Audience(Enum):
    MODEL = auto()
    PERSON = auto()


class Literal(NamedTuple):
    names: tuple[str, ...]  # From the outside in.
    text: str

    @property
    def audience(self) -> Audience | None:
        """The nearest name decides, by its last telling word: `SYSTEM_ERROR` is an error, `ERROR_PROMPT` a prompt."""
        for name in reversed(self.names):
            if found := list(_AUDIENCE.finditer(_words(name))):
                return Audience.PERSON if found[-1]["person"] else Audience.MODEL
        return None


def telling(name: str) -> str:
    """What the name of a module or a function says of all the texts in it."""
    words = _words(name)
    is_telling = _ONLY_FOR_A_MODEL.search(words) and Literal((name,), "").audience is Audience.MODEL
    return "prompt" if is_telling and not _HANDLES_ONE.search(words) else ""


def _words(name: str) -> str:
    return " ".join(name_words(name)) + " (" * name.endswith("(")


def in_python(source: str) -> list[Literal]:
    with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
        assigned = (it for it in tree.body if isinstance(it, ast.Assign | ast.AnnAssign))
        constants = {_name(it): str(it.value.value) for it in assigned if isinstance(it.value, ast.Constant)}
        uses: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        found = list(_strings(tree, (), constants, uses))
        # A variable that is only ever raised, logged or shown is for a person, unless it is named as a prompt.
        shown = {name for name, places in uses.items() if all(map(_is_shown, places)) and not telling(name)}
        return [it._replace(names=("print",)) if it.names and it.names[-1] in shown else it for it in found]
    return []


def _is_shown(names: tuple[str, ...]) -> bool:
    return Literal(names[-1:], "").audience is Audience.PERSON


def _strings(
    node: ast.AST, names: tuple[str, ...], constants: Mapping[str, str], uses: dict[str, list[tuple[str, ...]]]
) -> Iterator[Literal]:
    """It notes in `uses` where each variable is read."""
    children = [(child, names) for child in ast.iter_child_nodes(node)]
    match node:
        case ast.Constant() | ast.JoinedStr():
            parts = node.values if isinstance(node, ast.JoinedStr) else [node]
            yield Literal(names, textwrap.dedent("".join(_filled(part, constants) for part in parts)))
            children = [(part, names) for part in parts if isinstance(part, ast.FormattedValue)]
        case ast.keyword(arg="description") if names[-1:] and _DECLARES_A_FIELD.search(names[-1]):
            children = [(child, ()) for child, _ in children]  # It is about the prompt that the field holds.
        case ast.Name(id=variable, ctx=ast.Load()):
            uses[variable].append(names)
        case ast.Expr(value=ast.Constant()):
            return
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            if _A_TEST.search(_words(node.name)):
                return
            if any("tool" in name_words(_dotted(each)) for each in node.decorator_list):
                yield Literal((), ast.get_docstring(node) or "")
            inside = (*names, telling(node.name))
            children = [(child, names if child in node.decorator_list else inside) for child, _ in children]
        case ast.Dict(keys=keys, values=values):
            inside = (*names, _name(node))
            labels = (str(key.value) if isinstance(key, ast.Constant) else "" for key in keys)
            children = [(value, (*inside, label)) for label, value in zip(labels, values, strict=True)]
        case _ if name := _name(node):
            children = [(child, (*names, name)) for child, _ in children]
    for child, own in children:
        yield from _strings(child, own, constants, uses)


def _name(node: ast.AST) -> str:
    match node:
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            return ast.unparse(target)
        case ast.Call(func=called, keywords=keywords):
            return "prompt" if any(it.arg in OF_A_CREW for it in keywords) else f"{_dotted(called)}("
        case ast.keyword(arg=str(name)):
            return name
        case ast.Raise() | ast.Assert():
            return "raise"
        case ast.Dict(values=items) | ast.Tuple(elts=items):
            return "system" * any(isinstance(it, ast.Constant) and it.value == "system" for it in items)
    return ""


def _dotted(node: ast.AST) -> str:
    match node:
        case ast.Attribute(value=owner, attr=name):
            return f"{_dotted(owner)}.{name}"
        case ast.Call(func=called):
            return _dotted(called)
    return node.id if isinstance(node, ast.Name) else ""


def _filled(part: ast.expr, constants: Mapping[str, str]) -> str:
    if isinstance(part, ast.FormattedValue):
        return constants.get(name := ast.unparse(part.value), f"{{{name}}}")
    return part.value if isinstance(part, ast.Constant) and isinstance(part.value, str) else ""


def in_code(source: str) -> Iterator[Literal]:
    """In languages that quote, comment and bracket as C does."""
    outer: list[tuple[str, str]] = []  # For each open bracket, the code that led up to it and the name that it gives.
    code, end = "", 0  # Since the statement or the argument began.
    for token in _TOKEN.finditer(source):
        code, end = (code + source[end : token.start()])[-_LONGEST_NAME:], token.end()
        label = code.replace("err :=", "").strip()
        if token["opens"]:
            is_block = token[0] == "{" and _OPENS_A_BLOCK.search(code) and not _A_TEST.search(_words(code))
            outer.append((code, telling(code) if is_block else label + "(" * (token[0] == "(")))
            code = ""
        elif token["closes"]:
            code = f"{outer.pop()[0]} )" if outer else ""
        elif token["ends"]:
            code = ""
        elif token["text"]:
            text = token["text"].strip(token["text"][0]).replace("\\n", "\n").replace("\\", "")
            if token["is_key"] and " " not in text:
                code += f" {text}:"
            elif text == "system" and outer:
                outer[-1] = (outer[-1][0], "system")
            elif not any(_A_TEST.search(_words(name)) for _, name in outer[-_DEEPEST:]):
                attribute = _ATTRIBUTE.search(label) if "<" in label else None  # Of markup.
                names = ("ui (", attribute[1]) if attribute else (*(name for _, name in outer[-_DEEPEST:]), label)
                yield from _template(names, text)


def _template(names: tuple[str, ...], text: str) -> Iterator[Literal]:
    """The code in its blanks is no part of it, but may choose between texts that are."""
    yield Literal(names, textwrap.dedent(_CHOICE.sub("${text}", text)))
    for choice in _CHOICE.findall(text):
        yield from (Literal(names, it.text) for it in in_code(choice))
