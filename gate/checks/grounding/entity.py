"""Tells when an answer leaves out a value's owner, and has in its place a parent or a name that no source gives."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from gate.checks.grounding.evidence import FactIndex
from gate.checks.grounding.fact import Fact, Label, LabelKind
from gate.checks.grounding.glossary import BASES, GENERIC_NAMES, LEGAL_FORMS, QUALIFIERS
from gate.checks.grounding.lexicon import METRICS, Lexicon, places
from gate.checks.grounding.names import NAMED_IN_PROSE, NO_NAMES, TRADES
from gate.checks.grounding.passages import Passage, without_references
from gate.checks.grounding.periods import split_periods
from gate.core.patterns import lazy_re
from gate.figures.currencies import is_code

_FIRM = lazy_re(r"custom|client|account|cuenta|compan|empresa|entit|entidad|subsid|filial|vendor|\borg|name|nombre")
_AREA = lazy_re(r"region|country|pais|market|mercado")
_CAPITALISED = lazy_re(r"(?<![\w&'-])[A-Z][A-Za-z&-]+(?: [A-Z][A-Za-z&-]+)*(?![\w-])")
# What follows these is a source, a cause, a place or a person who is spoken to.
_NO_OWNER_AFTER = lazy_re(
    r"(?i)\b(?:to|in|on|by|via|per|with|through|during|under|using|as|like|and|or|thanks|hi|hello|dear|source:?"
    r"|(?<!revenue )(?<!sales )(?<!profit )(?<!bookings )(?<!income )from"
    r"|datos de|fuente:?|en|segun|con|por|durante|a|y|hola)"
    r" (?:(?:the|our|your|el|la) )?$"
)
_INTRODUCES = lazy_re(r"(?i)\b(?:customer|client|account|company|cliente|empresa|cuenta)(?:: | de | )$")
_OWNS_WHAT_FOLLOWS = lazy_re(r"'s\b| (?:account|had|has|reported|tuvo|tiene|registro)\b")
_FOR = lazy_re(r"(?i)\b(?:for|de|para|checked|looked up|from) +$")
_COMMON_ENDING = lazy_re(r"(?:ion|[ae]nce|ment|ing|al|ity|ure|ive|ly|ed|dad|ado|ia|[^r]s)$")
_NAME_ENDS = lazy_re(r" *(?:[^\w ]|$)| +(?:in|for|was|were|is|are|came|during|en|fue|fueron|es|son)\b")
_WIDE = frozenset({"emea", "europe", "apac", "asia", "latam"})
_PARENT = lazy_re(r"parent|matriz")
_FIGURE = "\0"  # Stands for it in its sentence.
_ACTS = lazy_re(r" (?:is|was|are|[a-z]{2,}(?:ed|o|s|ta))\b")


def stranger(passage: Passage, fact: Fact, answer: frozenset[str], evidence: FactIndex) -> Label | None:
    """`answer` has all of the answer's words: one that names the real owner anywhere is not at fault here."""
    owners = [it for it in fact.named(LabelKind.ENTITY) if _FIRM.search(it.facet) or _AREA.search(it.facet)]
    owners = [it for it in owners if any(word.isalpha() and len(word) > 1 for word in it.words)]
    own = frozenset().union(*(it.words for it in owners)) - LEGAL_FORMS
    if not own or not fact.is_data or passage.is_apart or (own <= answer and answer.isdisjoint(places() - own)):
        return None
    is_area = all(_AREA.search(it.facet) for it in owners)
    for text in (f"{passage.lead}{_FIGURE}{passage.rest}", *passage.outer[1:]):
        for name in _names(without_references(text), own, evidence.lexicon):
            new, unsaid = name - own - LEGAL_FORMS - GENERIC_NAMES, own - name
            is_place = bool(new) and new <= places()
            if is_place and may_lie_in(new, own):
                continue
            is_other = answer.isdisjoint(unsaid - GENERIC_NAMES) if unsaid else is_place
            # The user's name for a firm may be a nickname, but Acme Europe is none for Acme Asia.
            known = evidence.results if name & own and unsaid else evidence.text
            if new and is_other and (is_area == is_place or name & own) and _is_unknown(new, own, known, evidence):
                return Label(LabelKind.ENTITY, NAMED_IN_PROSE, name)
    return None


def may_lie_in(place: frozenset[str], own: frozenset[str]) -> bool:
    """A customer in EMEA may well be the one in the UK."""
    return place <= places() - _WIDE and not own.isdisjoint(_WIDE)


def parent_instead(named: Sequence[Label], fact: Fact, answer: frozenset[str]) -> Label | None:
    """The parent that a subsidiary's record names, if the figure's clause gives the value as the parent's."""
    parent = next((it for it in named if it in fact.labels and _PARENT.search(it.facet)), None)
    if parent is None:
        return None
    own = frozenset[str]().union(*(it.words for it in fact.named(LabelKind.ENTITY) if _FIRM.search(it.facet)))
    telling = own - parent.words - LEGAL_FORMS
    return parent if telling and telling.isdisjoint(answer) else None


def _is_unknown(words: frozenset[str], own: frozenset[str], known: str, evidence: FactIndex) -> bool:
    """Neither in a source, nor the owner's name misspelt, run together or cut to its initials."""
    initials = sorted(word[0] for word in own)
    return not any(
        re.search(rf"\b{word[:-1] if len(word) > 4 else word}", known)
        or any(evidence.named((word,), (word,)))
        or get_close_matches(word, own, cutoff=0.8)
        or any(len(part) > 3 and part in word for part in own)
        or (len(initials) > 1 and len(word) <= len(own) + 1 and set(initials) <= set(word))
        for word in words - TRADES or words
    )


def _names(text: str, own: frozenset[str], lexicon: Lexicon) -> Iterator[frozenset[str]]:
    """A capital also starts a sentence or each word of a title, so a name needs a second sign."""
    periods, rest = split_periods(text)
    for found in _CAPITALISED.finditer(rest):
        written = found[0].split()
        kept = [word for word in written if _may_be_name(word, lexicon)]
        if all(map(lexicon.has, kept)):
            continue
        start = found.start() + found[0].index(kept[0])
        before, after = rest[:start], rest[found.start() + found[0].rindex(kept[-1]) + len(kept[-1]) :]
        name = frozenset(lexicon.words(" ".join(kept)))
        if _NO_OWNER_AFTER.search(before[-30:]):
            continue
        if name & own:
            # Not "Although Lumen", nor a title such as "Lumen Standing".
            is_running = re.match(r"'s|:? [a-z]", after) or _FOR.search(before[-20:])
            is_name = not own.isdisjoint(lexicon.words(kept[0])) and (is_running or name - own <= TRADES | places())
        else:
            is_firm = (len(name) > 1 and name & (LEGAL_FORMS | TRADES)) or _INTRODUCES.search(before[-12:])
            is_name = bool(is_firm) or _stands_as_owner(kept, name, before, after, is_dated=bool(periods))
        if is_name:
            yield name


def _stands_as_owner(written: list[str], name: frozenset[str], before: str, after: str, *, is_dated: bool) -> bool:
    if re.match(r" [A-Z][a-z]", after):
        return False  # The first word of "Weighted Pipeline".
    is_inside = re.search(r"[A-Za-z,] +$", before) is not None
    if _FIGURE in before:
        is_attached = _FOR.search(before[-20:]) and not re.search(r"[,;]|\ban? ", before.partition(_FIGURE)[2])
        return bool(is_attached) and len(written[0]) > 3
    if _OWNS_WHAT_FOLLOWS.match(after):
        return is_inside or len(written) > 1 or written[0].isupper()
    if _FOR.search(before[-20:]):
        return len(written) > 1 or (len(written[0]) > 2 and _NAME_ENDS.match(after) is not None)
    if len(written) == 1:
        return (is_inside or name <= places()) and len(written[0]) > 3 and _ACTS.match(after) is not None
    is_title = is_dated and not any(map(str.isalnum, after)) and not any(map(_COMMON_ENDING.search, written))
    return is_title or re.match(r":? +[a-z]|, +\)", after) is not None


def _may_be_name(word: str, lexicon: Lexicon) -> bool:
    meanings = lexicon.words(word)
    is_plain = any(it in METRICS or it in NO_NAMES or it in QUALIFIERS or it in BASES for it in meanings)
    return bool(meanings) and not is_plain and not (word.isupper() and is_code(word))
