"""One account's or subsidiary's figure is given as another's: a neighbour's, a parent's, or a name in no source."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from gate.checks.grounding.facts.fact import Fact
from gate.checks.grounding.facts.index import FactIndex
from gate.checks.grounding.statements.naming import MOST_RIVALS, Conflict, Naming
from gate.checks.grounding.words.glossary import (
    BASES,
    GENERIC_NAMES,
    LEGAL_FORMS,
    METRICS,
    NO_NAMES,
    QUALIFIERS,
    TRADES,
)
from gate.checks.grounding.words.labels import (
    NAMED_IN_PROSE,
    Label,
    LabelKind,
    owner,
    split_periods,
    words_of,
)
from gate.checks.grounding.words.lexicon import Lexicon, places
from gate.checks.grounding.words.passages import without_references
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


def other_entity(naming: Naming, label: Label, fact: Fact) -> Conflict | None:
    """For an owner that the answer names and the fact does not have."""
    in_same_field = fact.words(LabelKind.ENTITY, label.facet)
    own = in_same_field or fact.words(LabelKind.ENTITY)
    if not own or own == label.words - LEGAL_FORMS or naming.is_also_said(own, label):
        return None
    if in_same_field and (rival := naming.rival(label, fact)):
        return Conflict(LabelKind.ENTITY, label, rival)
    is_other = _is_other_in_prose if fact.is_prose else _is_other_in_record
    return Conflict(LabelKind.ENTITY, label) if is_other(naming, label, fact, own) else None


def _is_other_in_prose(naming: Naming, label: Label, fact: Fact, own: frozenset[str]) -> bool:
    """The value's own sentence says whose it is, and the other name is a subject of the text too, or is new."""
    if not fact.is_data or label.words <= own or not own <= fact.nearby or label not in naming.own.labels:
        return False
    is_unsaid = own.isdisjoint(naming.exchange.answer_words | naming.exchange.question_words)
    return (is_unsaid and _is_new_name(label, own, naming.index)) or {own, label.words} <= naming.index.subjects


def _is_other_in_record(naming: Naming, label: Label, fact: Fact, own: frozenset[str]) -> bool:
    has_name = any(word.isalpha() and len(word) > 2 for word in own)
    if not has_name or not (own - label.words).isdisjoint(naming.exchange.answer_words):
        return False
    is_known = label.facet != NAMED_IN_PROSE and bool(fact.words(LabelKind.ENTITY, label.facet))
    return is_known or _is_new_name(label, own, naming.index)


def _is_new_name(label: Label, own: frozenset[str], index: FactIndex) -> bool:
    """A name that no source has. Seville is Sevilla, but Acme Chile is not Acme Peru."""
    telling = label.words - GENERIC_NAMES
    if own - label.words - GENERIC_NAMES - LEGAL_FORMS:
        telling -= own | LEGAL_FORMS
    if label.facet != NAMED_IN_PROSE or not telling or _may_lie_in(telling, own):
        return False
    return not any(word in index.text or get_close_matches(word, own, cutoff=0.85) for word in telling)


def whole_or_part(naming: Naming, label: Label, fact: Fact) -> Conflict | None:
    """The owner has a value of its own, and the fact is that of an unnamed part of it, or of its parent."""
    if label not in naming.own.labels or fact.is_prose:
        return None
    own = fact.named(LabelKind.ENTITY)
    for each in naming.index.labelled.get(label, [])[:MOST_RIVALS]:
        theirs = each.named(LabelKind.ENTITY)
        is_related = theirs < own if label in own else bool(own) and own < theirs
        if is_related and not each.is_prose and set(each.labels) - theirs == set(fact.labels) - own:
            telling = words_of(own - theirs or own) - label.words
            return Conflict(LabelKind.ENTITY, label, each) if telling and telling.isdisjoint(naming.own.words) else None
    return None


def parent_instead(naming: Naming, fact: Fact) -> Conflict | None:
    """The figure's clause gives a subsidiary's value as that of the parent which its record names."""
    parent = next((it for it in naming.own.labels if it in fact.labels and _PARENT.search(it.facet)), None)
    if parent is None:
        return None
    own = words_of(it for it in fact.named(LabelKind.ENTITY) if _FIRM.search(it.facet))
    telling = own - parent.words - LEGAL_FORMS
    return Conflict(LabelKind.ENTITY, parent) if telling and telling.isdisjoint(naming.exchange.answer_words) else None


def unknown_owner(naming: Naming, fact: Fact) -> Conflict | None:
    """The answer leaves out the value's owner altogether, and has in its place a name that no source gives."""
    passage, answer, fields = naming.passage, naming.exchange.answer_words, _owner_fields(fact)
    own = words_of(fields) - LEGAL_FORMS
    if not own or not fact.is_data or passage.is_apart or (own <= answer and answer.isdisjoint(places() - own)):
        return None
    is_area = all(_AREA.search(it.facet) for it in fields)
    for text in (f"{passage.lead}{_FIGURE}{passage.rest}", *passage.outer[1:]):
        for name in _names(without_references(text), own, naming.index.lexicon):
            if _replaces_owner(naming, name, own, is_area=is_area):
                return Conflict(LabelKind.ENTITY, owner(name))
    return None


def _owner_fields(fact: Fact) -> list[Label]:
    """The fact's labels that name a firm or an area, in words."""
    fields = (it for it in fact.named(LabelKind.ENTITY) if _FIRM.search(it.facet) or _AREA.search(it.facet))
    return [it for it in fields if any(word.isalpha() and len(word) > 1 for word in it.words)]


def _replaces_owner(naming: Naming, name: frozenset[str], own: frozenset[str], *, is_area: bool) -> bool:
    new, unsaid = name - own - LEGAL_FORMS - GENERIC_NAMES, own - name
    if not new or _may_lie_in(new, own):
        return False
    is_place = new <= places()
    is_other = naming.exchange.answer_words.isdisjoint(unsaid - GENERIC_NAMES) if unsaid else is_place
    # The user's name for a firm may be a nickname, but Acme Europe is none for Acme Asia.
    known = naming.index.results if name & own and unsaid else naming.index.text
    return is_other and (is_area == is_place or bool(name & own)) and _is_unknown(new, own, known, naming.index)


def _may_lie_in(place: frozenset[str], own: frozenset[str]) -> bool:
    """A customer in EMEA may well be the one in the UK."""
    return place <= places() - _WIDE and not own.isdisjoint(_WIDE)


def _is_unknown(words: frozenset[str], own: frozenset[str], known: str, index: FactIndex) -> bool:
    """Neither in a source, nor the owner's name misspelt, run together or cut to its initials."""
    initials = sorted(word[0] for word in own)
    return not any(
        re.search(rf"\b{word[:-1] if len(word) > 4 else word}", known)
        or any(index.named((word,), (word,)))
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
            is_name = _is_firm(name, before) or _stands_as_owner(kept, name, before, after, is_dated=bool(periods))
        if is_name:
            yield name


def _is_firm(name: frozenset[str], before: str) -> bool:
    """True for "Brandt Logistics", and for "the customer Brandt"."""
    return bool((len(name) > 1 and name & (LEGAL_FORMS | TRADES)) or _INTRODUCES.search(before[-12:]))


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
    return (is_dated and _is_title(written, after)) or re.match(r":? +[a-z]|, +\)", after) is not None


def _is_title(written: list[str], after: str) -> bool:
    """True for "Blue Harbor" on a line of its own, and false for "Commercial Position"."""
    return not any(map(str.isalnum, after)) and not any(map(_COMMON_ENDING.search, written))


def _may_be_name(word: str, lexicon: Lexicon) -> bool:
    meanings = lexicon.words(word)
    is_plain = any(it in METRICS or it in NO_NAMES or it in QUALIFIERS or it in BASES for it in meanings)
    return bool(meanings) and not is_plain and not (word.isupper() and is_code(word))
