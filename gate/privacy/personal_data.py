"""Finds the numbers that identify a person, and makes up others of the same form."""

import re
from collections.abc import Callable, Iterator

from gate.core.patterns import lazy_re

Fake = Callable[[str, int], str]  # From the real characters and a serial number.

_START, _END = r"(?<![\d+])(?<!\d[.,-])(?:(?<![^\W_])|(?<=\\[nrt]))", r"(?![^\W_]|[.,-]\d)"
_CARD = lazy_re(
    rf"{_START}(?:\d{{4}}([ -])\d{{4}}\1\d{{4}}\1\d{{4}}|\d{{4}}[ -]\d{{6}}[ -]\d{{4,5}}|\d{{13,19}}){_END}"
)
_IBAN = lazy_re(r"(?<![A-Z\d])[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?(?![A-Z\d])")
_SSN = lazy_re(rf"{_START}\d{{3}}-\d\d-\d{{4}}{_END}")
_PHONE = lazy_re(
    rf"""{_START}(?: \+(?!\d+\.\d+{_END})\d(?:[ ().-]{{0,2}}\d){{8,14}}         # With a country code
        | (?:1[ .-])?(?:\(\d{{3}}\)[ -]?|\d{{3}}[ .-])\d{{3}}[ .-]\d{{4}}     # North America
        | \(?0\d{{1,4}}\)?[ -]\d{{3,4}}[ -]?\d{{3,4}} | 0\d(?:[ .]\d\d){{4}}    # With a trunk prefix
    ){_END}""",
    re.VERBOSE,
)
# Any other run of digits might be an amount, unless the words or the key before it say otherwise.
_CUED_PHONE = lazy_re(
    r"""(?: (?<!\bi)phones? | \btel | tel[eé]fono | m[oó]vil | \bfax | whatsapp | (?:mobile|\bcell)(?!":[ ]\d)
          | (?:call|text|reach|ring)[ ](?:me|us|him|her|them) | ll[aá]m[ae]\w{0,3} | (?:my|mi)[ ]n[uú]m[be]\w\w )
        (?:[ _-]?(?:number|no|is|at|on|es|al)){0,2} [\s"'\\:=.#\[]{0,8}
        (?!\d{4}-\d\d-\d\d) (\+?\(?\d(?:[ ().-]{0,2}\d){6,14}) (?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_SUBSCRIBER = 9  # The last digits, which are the same with a country code and without.


def numbers_in(text: str) -> Iterator[tuple[str, Fake]]:
    """Each as its letters and digits alone."""
    for found in _IBAN.finditer(text):
        if _remainder(iban := bare(found[0])) == 1:
            yield iban, _iban
    for found in _CARD.finditer(text):
        digits = bare(found[0])
        # A mistyped card is still someone's, and four years in a row are not one.
        if "22" <= digits[:2] < "70" and (digits != found[0] or _luhn(digits) == 0):
            yield digits, _card
    yield from ((bare(found[0]), _ssn) for found in _SSN.finditer(text))
    phones = [*(found[0] for found in _PHONE.finditer(text)), *_CUED_PHONE.findall(text)]
    yield from ((bare(phone)[-_SUBSCRIBER:], _phone) for phone in phones)


def bare(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _phone(real: str, serial: int) -> str:
    """555-0100 to 555-0199 are kept for fiction."""
    return f"02555{100 + serial:04d}"[-len(real) :]


def _ssn(_real: str, serial: int) -> str:
    return f"90000{serial:04d}"


def _card(real: str, serial: int) -> str:
    body = f"4{serial:0{len(real) - 2}d}"
    return f"{body}{-_luhn(body + '0') % 10}"


def _iban(real: str, serial: int) -> str:
    account = f"{serial:0{len(real) - 4}d}"
    return f"{real[:2]}{98 - _remainder(f'{real[:2]}00{account}'):02d}{account}"


def _luhn(digits: str) -> int:
    return sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits))) % 10


def _remainder(iban: str) -> int:
    return int("".join(str(int(character, 36)) for character in iban[4:] + iban[:4])) % 97
