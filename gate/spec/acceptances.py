"""The list of accepted risks: reading it, checking its dates and adding to it."""

import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from gate.checks.registry import CHECKS
from gate.checks.trial import STEP_LIMIT_RULE
from gate.core.encoding import decode, encode_like
from gate.core.errors import ConfigError, Mistake, Problem, UsageError, quoted, suggest
from gate.core.frozen import OneOrMany, Section, Version, Word
from gate.core.run import Acceptance, Place
from gate.spec.readers.dates import read_date
from gate.spec.readers.document import Document
from gate.spec.readers.node import Node
from gate.spec.readers.yaml_reader import read_yaml
from gate.spec.readers.yaml_writer import append_item

_DEFAULT_PATH = "accepted-risks.yml"


def _one_case(case: str) -> str:
    if set(case) & set("*?[]{},"):
        raise Problem(f"{quoted(case)} is not one case's id", "Wildcards are not allowed. List the ids: `[one, two]`.")
    return unicodedata.normalize("NFC", case.strip())


def _known_check(check: str) -> str:
    known = [*CHECKS, STEP_LIMIT_RULE]  # Every case must end in an answer, although no suite says so.
    if (key := check.partition(":")[0]) not in known:
        raise Problem(f"unknown check {quoted(key)}", suggest(key, known))
    return check


class AcceptanceEntry(Section):
    case: OneOrMany[Annotated[Word, AfterValidator(_one_case)]] = Field(min_length=1)
    reason: Word
    owner: Word
    expires: Annotated[date, BeforeValidator(read_date)]
    ticket: Word | None = None
    check: Annotated[Word, AfterValidator(_known_check)] | None = None


class AcceptanceFile(Section):
    version: Version = 1
    accepted: list[Any] = Field(default_factory=list)


def read_acceptances(root: Node) -> tuple[Acceptance, ...]:
    if root.value is not None:
        root.parse(AcceptanceFile)
    acceptances = []
    for node in root["accepted"].each():
        if entry := node.parse(AcceptanceEntry):
            terms = entry.model_dump(exclude={"case"})
            acceptances += [Acceptance(case=case, place=node.place, **terms) for case in dict.fromkeys(entry.case)]
    return tuple(acceptances)


def too_far_ahead(acceptances: Iterable[Acceptance], today: date, max_days: int) -> list[Mistake]:
    """A mistake for each entry that expires more than `max_days` after today."""
    mistakes = []
    for acceptance in acceptances:
        if (acceptance.expires - today).days > max_days:
            place = acceptance.place or Place(path=_DEFAULT_PATH)
            message = f"the acceptance expires on {acceptance.expires}, more than {max_days} days ahead"
            remedy = f"Use {today + timedelta(max_days)} or earlier, and renew it then if the risk remains."
            mistakes.append(Mistake(place.path, place.line, message, remedy))
    return list(dict.fromkeys(mistakes))


def with_entry(
    existing: bytes | None,
    cases: Sequence[str],
    *,
    reason: str,
    owner: str,
    expires: date,
    ticket: str | None = None,
    check: str | None = None,
) -> bytes:
    """The file with one more entry, and all else as it was. Raises `UsageError` if the result would not load."""
    data = existing or b""
    text = decode(data)
    given = {"reason": reason, "owner": owner, "expires": expires, "ticket": ticket, "check": check}
    entry = {"case": cases[0] if len(cases) == 1 else list(cases), **{k: v for k, v in given.items() if v is not None}}
    try:
        before = _terms(read_yaml(text))
        added = _terms(Document({"accepted": [entry]}))
        text = append_item(text if read_yaml(text).value is not None else _started(text), "accepted", entry)
        if _terms(read_yaml(text)) != before + added:
            raise Problem("its layout has no place for another entry", "Write `accepted` as a plain list.")
    except Problem as problem:
        raise UsageError(f"Cannot add to the accepted risks: {problem.message}. {problem.remedy}") from None
    except ConfigError as error:
        reasons = "".join(f"\n  {mistake.message}. {mistake.remedy}" for mistake in error.mistakes)
        raise UsageError(f"Cannot add to the accepted risks:{reasons}") from None
    return encode_like(data, text)


def _started(comments: str) -> str:
    return f"{comments.rstrip()}\nversion: 1\n".lstrip("\n")


def _terms(document: Document) -> list[Acceptance]:
    root = Node(_DEFAULT_PATH, document, [], document.value)
    acceptances = read_acceptances(root)
    if root.mistakes:
        raise ConfigError(root.mistakes)
    return [acceptance.model_copy(update={"place": None}) for acceptance in acceptances]
