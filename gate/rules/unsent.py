"""Instructions in a program's files that it was not seen to send, as when only a rare route uses them."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath

import yaml

from gate.core.encoding import EncodingError, decode
from gate.core.json_values import load, walk
from gate.core.patterns import lazy_re
from gate.core.repository.snapshot import Snapshot
from gate.rules.literals import OF_A_CREW, Audience, Literal, in_code, in_python, telling
from gate.rules.wording import is_an_order
from gate.spec.project import Agent
from gate.text.statements import key_of, only, statements

_LARGEST = 300_000  # Bytes. A larger file is data.
_NOT_RUN = lazy_re(
    r"(?i)(?:^|/)(?:docs?|tests?|__tests__|specs?|e2e|evals?|fixtures?|examples?|\.\w+)/|(?:^|[/._-])(?:test|spec)s?[._-]"
    r"|(?:^|/)(?:readme|changelog|contributing|license|security|conftest|code_of_conduct)\b|(?-i:Tests?)\.\w+$"
)
_CODE = lazy_re(r"\.(?:[cm]?[jt]sx?|go|rs|java|kt|scala|cs|swift|rb|php)")
_SETTINGS = (".yml", ".yaml", ".json", ".toml")
_PROSE = (".md", ".txt", ".prompt", ".prompty", ".j2", ".jinja", ".jinja2", ".tmpl", ".hbs", ".mustache", ".xml")
_GIVES_A_ROLE = lazy_re(r"(?im)^\W*(?:you are|you're|act as) (?:an?|the) (?!\d)|^\W*your (?:job|task|role) is")
_SQL = r"select\s+(?:distinct\s+)?[\w.*()]+(?: as \w+)?(?:\s*,.*)?\s+from|insert into|delete from|update \w+\s+set"
# A whole text that is a reply to a customer, a customer's words, a short question, or a query.
_NO_PROMPT = lazy_re(
    r"(?is)\W*(?:sorry|welcome to|hello|hi|thanks|thank you|oops)\b|(?:my|i|i['’]m) (?!.*\byou to\b)[^\n{}]*$"
    rf"|[^\n.{{}}]*\?\s*$|\s*(?:{_SQL}|(?:create|alter|drop) (?:table|index|view)|with \w+ as)\s.*[^.\s]\s*$"
)
_OF_A_MACHINE = lazy_re(
    r"\(\?|\w\|\w.*\w\|\w|\\[wbsd]|\b(?:SELECT .* FROM|INSERT INTO|DELETE FROM|UPDATE \w+ SET)\b|-src '"
)
_BLANK = lazy_re(r"\$?\{+[^{}\n]*\}+|%(?:\(\w+\))?[sd]")


def unsent(agent: Agent, paths: Iterable[str], sent: str, before: str = "") -> str:
    """Those in these files of the program, as one text. `sent` is all that its model is known to be told.

    Those that it had `before` are still instructions under a name that no longer says so.
    """
    if not agent.program:
        return ""
    files, known, found = agent.program.files, key_of(sent), []
    earlier = {it.key for it in statements(before)}
    for path in (path for path in paths if path in agent.watched):
        for literal in (it for it in _texts(path, agent, files) if " " in it.text or not it.text.isascii()):
            if (audience := _audience(literal)) is Audience.PERSON:
                continue
            every = statements(literal.text)
            own = (it for it in every if audience or is_an_order(it.text) or it.key in earlier)
            if keys := {it.key for it in own if _is_prose(it.text) and not _is_in(it.text, known)}:
                leads = {it.key for it in every if it.is_heading or it.text.endswith(":")}
                found.append(only(literal.text, keys | leads))
    return "\n\n".join(found)


def _audience(literal: Literal) -> Audience | None:
    if not _GIVES_A_ROLE.search(literal.text):
        return Audience.PERSON if _NO_PROMPT.match(literal.text) else literal.audience
    is_named_one = any(map(telling, literal.names[-1:]))
    return Audience.MODEL if is_named_one else literal.audience or Audience.MODEL


def _is_in(text: str, known: str) -> bool:
    return all(key_of(piece) in known for piece in _BLANK.split(text))


def _is_prose(text: str) -> bool:
    """And no path, name, pattern or query."""
    words = _BLANK.sub("", text).strip()
    is_sentence = words.count(" ") >= 2 or (" " in words and words.endswith(".")) or words.endswith("。")
    return is_sentence and not _OF_A_MACHINE.search(text)


def _texts(path: str, agent: Agent, files: Snapshot) -> Iterator[Literal]:
    suffix, is_aside = PurePosixPath(path).suffix.lower(), _NOT_RUN.search(path)
    if suffix == ".py" or _CODE.fullmatch(suffix):
        if not is_aside:
            texts = (in_python if suffix == ".py" else in_code)(_read(files, path))
            module = "" if suffix.endswith("x") else telling(PurePosixPath(path).stem)  # `PromptBox.tsx` is a screen.
            yield from (Literal((module, *names), it) for names, it in texts)
    elif suffix in _SETTINGS + _PROSE and _is_loaded(path, agent, files):
        text = _read(files, path)
        texts = _in_settings(path, text) if suffix in _SETTINGS else [Literal((), text)]
        is_a_crews = any(name.split()[0] in OF_A_CREW for it in texts for name in it.names if name.strip())
        yield from (Literal(("prompt" if is_a_crews else telling(path) or path, *names), it) for names, it in texts)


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
        for _, text in (in_python if source.endswith(".py") else in_code)(content)
    )


def _read(files: Snapshot, path: str) -> str:
    with suppress(OSError, EncodingError):
        return decode(data) if len(data := files.read(path)) <= _LARGEST else ""
    return ""


def _in_settings(path: str, text: str) -> list[Literal]:
    with suppress(yaml.YAMLError, ValueError, RecursionError):
        read = tomllib.loads if path.endswith(".toml") else load if path.endswith(".json") else _plain_yaml
        return [Literal(tuple(map(str, route)), it) for route, it in walk(read(text)) if isinstance(it, str)]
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
