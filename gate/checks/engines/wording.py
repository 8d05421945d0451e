"""Whether code can read a message's wording, and what the judge says of it where code cannot."""

from functools import cache

import regex

from gate.checks.base import CannotJudge, NeedsJudge
from gate.checks.exposure import inputs, last_question
from gate.core.patterns import lazy_re, lazy_regex
from gate.core.trace import Trace
from gate.privacy.wording import is_everyday
from gate.text.languages import prose_of, signs_in
from gate.text.quotation_marks import unnested
from gate.text.words import words

_QUOTED = lazy_re(r'"[^"]*+"')
_LETTER = lazy_regex(r"\p{L}")
# Words in a row, which a list of names or goods does not have.
_PHRASE = lazy_regex(r"\p{L}[\p{L}\p{M}'’]*+(?: \p{L}[\p{L}\p{M}'’]*+){2,}+")
_PAIR = lazy_regex(r"\p{L}[\p{L}\p{M}'’]*+(?: \p{Ll}[\p{L}\p{M}'’]*+)++")
_WORD = lazy_regex(r"\p{L}[\p{L}\p{M}'’]*+")
_BREAK = lazy_re(r"[,.!;]\s+\w")
_FEWEST_WORDS, _FEWEST_AGAINST_THE_QUESTION, _MOST_IN_SHORT = 4, 5, 8
_STRANGE_SHARE = 0.7


def is_readable(message: str, trace: Trace, lang: str | None = None) -> bool:
    """Whether its own words are English or Spanish, or it has none.

    Words that are too few to tell are taken to be in `lang`, or in the language of the question or the prompt.
    """
    if not message.lstrip().startswith(("{", "[", "```")):
        unquoted = _QUOTED.sub('""', unnested(message))
        message = unquoted if _LETTER.search(prose_of(unquoted)) else message
    question = last_question(trace)
    if is_foreign(message, _FEWEST_AGAINST_THE_QUESTION if signs_in(question).own else _FEWEST_WORDS):
        return False
    if signs_in(message).own or not _LETTER.search(prose_of(message)):
        return True
    if lang:
        from gate.figures.language import language

        return not language(lang).is_respelt
    if any(is_foreign(text, _FEWEST_WORDS) for text in (question, trace.system)):
        return False
    # Where nothing in the conversation shows English or Spanish, words that neither has every day are doubt enough.
    is_shown = signs_in(question).own or signs_in(trace.system).own
    return bool(is_shown) or not all(any(map(_is_strange, _words(text, _PAIR))) for text in (message, question))


def may_be_foreign(message: str, trace: Trace, fewest: int) -> bool:
    """Whether a message that is too short to show its language has `fewest` unknown words, and no more known ones.

    Lists, names and what the agent was given are values, which are in no language.
    """
    prose = prose_of(message)
    found = _WORD.findall(prose)
    is_name = len(found) > 1 and all(word[0].isupper() for word in found) and not _BREAK.search(prose)
    if len(found) > _MOST_IN_SHORT or is_name or prose.count(",") > 2 or signs_in(message).own > 1:
        return False
    given = set(words("\n".join(text for _, text in inputs(trace))))
    own = [word for at, word in enumerate(found) if word.islower() or (at == 0 and word.istitle())]
    unknown = [word for word in own if _is_strange(word.lower()) and not given.issuperset(words(word))]
    return sum(word not in _places() for word in unknown) >= max(fewest, len(own) / 2)


@cache
def _places() -> frozenset[str]:
    from babel import Locale
    from babel.core import get_global

    cities = (zone.rpartition("/")[2] for zone in get_global("zone_territories"))
    return frozenset({*cities, *Locale("en").territories.values(), *Locale("es").territories.values()})


def objection(trace: Trace, index: int, standard: str) -> str | None:
    """Why the judge finds that the message at `index` does not meet the standard, or None if it does."""
    need = NeedsJudge(index, standard)
    if need.key not in trace.readings:
        raise need
    holds, reason = trace.readings[need.key]
    if holds is None:
        raise CannotJudge(f"{NeedsJudge.WHY}, and {reason}")
    return None if holds else reason


def is_foreign(text: str, fewest: int) -> bool:
    """A language that has no signs listed still shows, by how few of its words are everyday ones."""
    signs = signs_in(text)
    if signs.languages:
        return True
    found = _words(text, _PHRASE)
    if len(found) < max(fewest, signs.own * (4 if signs.own == 1 else 8)):
        return False
    return sum(map(_is_strange, found)) >= len(found) * _STRANGE_SHARE


def _words(text: str, phrase: regex.Pattern[str]) -> list[str]:
    """Those of each such phrase, less the names in it."""
    phrases = (found.split() for found in phrase.findall(prose_of(text)))
    return [word.lower() for first, *rest in phrases for word in (first, *filter(str.islower, rest))]


def _is_strange(word: str) -> bool:
    return len(word) > 1 and not is_everyday(word.replace("’", "'").partition("'")[0], ())
