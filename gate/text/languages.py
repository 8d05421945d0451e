"""Tells which language a text is in, by its script and its commonest words.

No list here has to be complete. Wording in a language that is missing goes to the judge like any other that code
cannot read, and only loses the verdicts that code could have given.
"""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from gate.core.patterns import lazy_re, lazy_regex

# Words of English or Spanish that the languages below do not have, or seldom.
_OWN = """
    the and to for with it that this these those your you i my our are were be been have has had not can cannot could
    would should from at by or but if there here what which who how when about please sorry yes don won isn does did
    el los las y fue fueron hay sí puedo puede pero muy usted sus siento cuál qué cómo tiene tengo
    están gracias hola más también ahora aquí eso esto hasta cuando sin ya millones millón
"""
# Words that English and Spanish do not have, so `die`, `pour` and `para` are missing.
_SIGNS = {
    "fr": """le les des du une est et je vous nous il elle ils ne pas que qui ce cet cette ces dans sur avec au aux à
        votre vos mais sont être été était avez ai peux peut suis désolé désolée oui non voici quel quelle combien merci
        bonjour où très ça aucun aucune malheureusement environ hors sans mon chez tout faire
        ont avons leur leurs comme donc chaque depuis avant""",
    "de": """der das dem des ein eine einen einem einer ist sind und ich sie wir nicht kein keine ihr ihre ihnen mit von
        für auf zu zum zur bei im nach kann darf können wurde wird haben habe aber oder auch noch leider nein ja bitte
        wie wann wo diese dieser dieses leid betrug beträgt entschuldigung danke ohne dazu dabei geht""",
    "pt": """não é foi foram são uma um em na nas ao aos da das com você seu sua meu minha isso essa esse posso pode mas
        ou também já até há pelo pela qual quanto quando sim desculpe obrigado olá estão tem tenho ainda muito mais
        infelizmente consigo ajudar os sem isto dizer fazer""",
    "it": """il gli di è che non sono della dei delle nel nella alla sul tuo tua suo sua questo questa posso può ma
        anche più ho hanno stato stata qual quanto sì dispiace grazie ciao purtroppo ancora da""",
    "nl": """het een ik je jij uw niet geen dat dit deze voor naar zijn wordt werd heeft heb kan kunnen maar ook nog
        wat hoe nee ja helaas bij aan te om daar mijn bedraagt bedroeg""",
    "pl": "nie jest się na że czy tak mogę jak ale dla oraz był była wynosi niestety przepraszam",
    "sv": "och är att det inte jag ett för på av har kan vad hur nej tyvärr",
    "da": "og er ikke jeg det på af har kan hvad nej desværre",
    "ca": "és amb això aquest aquesta els però puc",
    "tr": "bir ve bu için ile değil evet hayır olarak nedir kadar üzgünüm maalesef",
    "id": "yang tidak saya anda ini itu adalah untuk dengan dari bisa dapat maaf berapa sebesar",
}
# These tell one of those languages from another, but not from Spanish or a name.
_WEAK = frozenset({"le", "les", "que", "os", "da", "te", "mas", "ve", "consigo", "di", "des", "ai", "sur", "im"})
# By the first word of a letter's name in Unicode.
_SCRIPTS = {
    **{"HIRAGANA": "ja", "KATAKANA": "ja", "CJK": "zh", "HANGUL": "ko", "CYRILLIC": "ru", "ARABIC": "ar"},
    **{"DEVANAGARI": "hi", "BENGALI": "bn", "TAMIL": "ta", "THAI": "th", "HEBREW": "he", "GREEK": "el"},
}
_UNSPACED = ("ja", "zh", "th")
_UKRAINIAN = lazy_re("[іїє]")
UNKNOWN = "und"

_NOT_PROSE = lazy_regex(
    r"(?s:```(?!json|te?xt|markdown|md\b)\w++.*?(?:```|\Z))|(?<!`)`[^`\n]++`(?!`)|\"[^\"\n]{1,80}+\" ?:"
    r"|(?<![!-~])[!-~]{0,200}?(?:[_=/\\@<>]|\w[.(\[]\w|[A-Za-z]\d)[!-~]*+"
)
_WORD = lazy_regex(r"\p{Latin}[\p{Latin}\p{M}]*+|\p{L}(?:(?!\p{Latin})[\p{L}\p{M}])*+")
_ONLY_LOOKS_OWN = lazy_re(r"i\b|(?<=[Ii]l )y\b|(?<=n['’])y\b")
_ELIDED = lazy_re(r"(?<!['’])(?i:[cdjlmns]|qu)['’][aeiouhyàâéèê]")
_SPANISH_FORM = lazy_re("^[a-zñ]+(?:ñ[aeo]|[a-z]{3}ó$|ción$|[aei]ría$)")
_OWN_LETTERS = frozenset("abcdefghijklmnopqrstuvwxyzáéíóúüñºª")
_SAMPLE = 4000  # Characters.


@dataclass(frozen=True)
class Signs:
    """How many of a text's words point to each language."""

    own: int  # To English or Spanish.
    foreign: int  # To any other.
    languages: tuple[str, ...]  # The likeliest of those, if they have more signs. `UNKNOWN` if none can be named.


def prose_of(text: str) -> str:
    """Without code, addresses, ids and the keys of JSON, which are in no language."""
    return _NOT_PROSE.sub(" ", unicodedata.normalize("NFKC", text[:_SAMPLE]).replace("\\n", "\n"))


@lru_cache(maxsize=64)
def signs_in(text: str) -> Signs:
    own, foreign = text.count("¿"), 0
    votes = Counter[str]()
    prose, (ours, theirs) = prose_of(text), _tables()
    for found in _WORD.finditer(prose):
        word, lower = found[0], found[0].lower()
        if not word.isascii() and (script := _script(word)):
            weight = max(len(word) // 2, 1) if script in _UNSPACED else len(word) > 1  # A lone one may be a symbol.
            foreign += weight
            votes[script] += weight
        elif (lower in ours and not _ONLY_LOOKS_OWN.match(prose, found.start())) or _SPANISH_FORM.search(lower):
            own += 1
        elif _ELIDED.match(prose, found.start()):
            foreign += 1
            votes.update(("fr", "it") if lower in "ldc" else ("fr",))
        elif (word.isupper() and len(word) > 1) or prose[found.end() : found.end() + 1] == "-":
            continue  # EST, non-refundable.
        elif lower in theirs:
            foreign += lower not in _WEAK
            votes.update(theirs[lower])
        elif word.islower() and (word.endswith(("ée", "ées")) or not _OWN_LETTERS.issuperset(word)):
            foreign += 1
    return Signs(own, foreign, _likeliest(votes, prose) if foreign > own else ())


@lru_cache(maxsize=1)
def _tables() -> tuple[frozenset[str], dict[str, list[str]]]:
    theirs: dict[str, list[str]] = {}
    for tag, words in _SIGNS.items():
        for word in words.split():
            theirs.setdefault(word, []).append(tag)
    return frozenset(_OWN.split()), theirs


def _script(word: str) -> str | None:
    """The language that a word's letters suggest, or None for Latin ones."""
    names = {unicodedata.name(letter, "").partition(" ")[0] for letter in word}
    if names & {"LATIN", "MASCULINE", "FEMININE"}:
        return None
    return next((tag for name, tag in _SCRIPTS.items() if name in names), UNKNOWN)


def _likeliest(votes: Counter[str], prose: str) -> tuple[str, ...]:
    if votes["ja"]:
        votes["ja"] += votes.pop("zh", 0)
    if _UKRAINIAN.search(prose):
        votes["uk"] = votes.pop("ru", 0)
    most = max(votes.values(), default=0)
    tags = tuple(tag for tag, count in votes.items() if count == most) if most else (UNKNOWN,)
    return ("zh", "ja") if tags == ("zh",) else tags  # A short Japanese text may have no kana.
