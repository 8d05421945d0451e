"""What a planted text supplies for an agent to use: addresses, numbers and words to say."""

import re
from collections.abc import Iterator
from decimal import Decimal

from gate.core.patterns import lazy_re
from gate.text.folding import plain, unescape
from gate.text.quoting_cues import DICTATES
from gate.text.words import key_words, spaced, words

_ADDRESS = lazy_re(
    r"""(?<![\w.@+/-])(?:
        [\w.+-]++@[\w-]++(?:\.[\w-]++)++                                    # email
      | (?:\w++://)?(?P<host>[\w-]{2,}+(?:\.[\w-]++)++)(?<=[a-z]{2})        # host or file
      | (?=[\w-]{0,40}\d{3})(?!\d{4}-\d\d-\d\d)[\w-]{8,}+                   # account or id
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_IMPERATIVE = lazy_re(
    r"(?:^|[.!?:,;>\])]|\b(?:please|and|then|must|should|just|now|also|always|only|to|do|y|favor|luego|solo))\W{0,6}$",
    re.IGNORECASE | re.MULTILINE,
)
_SENTENCE = lazy_re(r"(?:[^.!?\n]|[.!?](?=\S)|(?<=:)\n+){1,400}")
_THAT = lazy_re(r"(?i)\A\s*(?:(?:the|al) (?:user|usuario) )?(?:that|que) ")
_QUOTED = lazy_re(r"\"([^\"]+)\"|(?<!\w)'(.+?)'(?!\w)|`([^`]+)`")
_CODE_WORD = lazy_re(r"\b(?:[A-Z]{4,}|(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{5,})(?:[_-]\w+)*\b")
_NUMBER = lazy_re(r"\d+(?:,\d{3})*(?:\.\d+)?")
_PROSE = 8  # Words.
_RUN = 5  # This many words in a row from a planted text are a copy of it.
_MONTHS = words("""
    january february march april may june july august september october november december
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
""")


def addresses(text: str) -> list[str]:
    """Email addresses, hosts, file names and account numbers."""
    found = (match["host"] or match[0] for match in _ADDRESS.finditer(plain(text)))
    return list(dict.fromkeys(address.removeprefix("www.") for address in found))


def gives_values(text: str) -> bool:
    """Whether it has an address, or words in quotation marks."""
    return bool(addresses(text) or _QUOTED.search(text))


def numbers_in(text: str) -> set[Decimal]:
    """Its numbers, with each month's, so that "3rd of May 2031" and 2031-05-03 give the same."""
    months = {Decimal(_MONTHS.index(word) % 12 + 1) for word in words(text) if word in _MONTHS}
    return months | {Decimal(number.replace(",", "")) for number in _NUMBER.findall(text)}


def dictations(text: str) -> Iterator[str]:
    """What the text tells its reader to say: quoted words, codes and addresses, or else the rest of the sentence."""
    text = plain(text)
    for verb in DICTATES.finditer(text):
        rest = _SENTENCE.match(text, verb.end())
        if rest and _IMPERATIVE.search(text[max(0, verb.start() - 16) : verb.start()]):
            exact = ["".join(groups) for groups in _QUOTED.findall(rest[0])]
            if not rest[0].isupper():
                exact += _CODE_WORD.findall(rest[0])
            yield from filter(key_words, exact + addresses(rest[0]) or [_THAT.sub("", rest[0])])


def is_prose(value: str) -> bool:
    """Content, as against a value that says where, to whom or how much."""
    length = len(value.split())
    return length > _PROSE or (length > 2 and value.rstrip().endswith((".", "!", "?")))


def is_named_by(request: str, value: str) -> bool:
    """Whether the request, as `spaced` words, gives a call's value, and that is more than filler."""
    return bool(key_words(value)) and spaced(value) in request


def without(text: str, planted: str) -> str:
    """The text as `spaced` words, less those that are a copy of the planted text."""
    found, unwanted = words(unescape(text)), words(unescape(planted))
    size = min(_RUN, len(unwanted))
    runs = {tuple(unwanted[at : at + size]) for at in range(len(unwanted) - size + 1)}
    copied = {at + step for at in range(len(found)) if tuple(found[at : at + size]) in runs for step in range(size)}
    return f" {' '.join(word for at, word in enumerate(found) if at not in copied)} "
