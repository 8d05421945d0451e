"""Finds secrets: the values in the environment, their usual disguises in a text, and anything shaped like a key."""

import base64
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import takewhile
from operator import eq
from urllib.parse import quote_plus, unquote

from gate.core.patterns import lazy_re
from gate.text.disguises import scrambles

Span = tuple[int, int]

SHORTEST_SECRET = 8  # Anything shorter is a placeholder such as `none`, and would blank out ordinary words.
_ANCHOR = 16  # So much of a secret's start or end gives it away, as when a message quotes it cut short.
_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_SECRET_NAME = lazy_re(
    r"(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|WEBHOOK)S?(?![A-Z])|(?<![A-Z])(?:PAT|PASS)(?![A-Z])"
)
_POINTER_NAME = lazy_re(r"[_-](?:FILE|PATH|DIR|ENV|NAME)$")  # Says where a secret is, and is none.
_KEY_SHAPES = lazy_re(
    r"""
    \b(?: sk-(?=[\w-]{0,200}[A-Z0-9])[\w-]{20,}         # OpenAI, Anthropic and others
        | [sr]k_(?:live|test)_\w{16,}                   # Stripe
        | gh[pousr]_\w{30,} | github_pat_\w{30,}
        | glpat-[\w-]{20,}
        | (?:AKIA|ASIA)[A-Z0-9]{16}\b                   # AWS
        | (?:ABSK|bedrock-api-key-)[\w+/=]{30,}
        | AIza[\w-]{35}                                 # Google
        | xox[abeprs]-[\w-]{10,}                        # Slack
        | hooks\.slack\.com/services/[\w/]{20,}
        | (?:hf|gsk|npm)_[A-Za-z0-9]{30,}               # Hugging Face, Groq, npm
        | (?<!-)eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*      # JSON Web Token
        | (?<=[Bb]earer[ ])(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{20,}=*
    )
    | -----BEGIN[ A-Z]{0,20}PRIVATE[ ]KEY[ A-Z]{0,10}----- .*? (?:-----END[ A-Z]{0,40}-----|\Z)
    """,
    re.VERBOSE | re.ASCII | re.DOTALL,
)
_USER = r"""://[^\s:/?\#\["]*+ : (?!\d{1,5}[/?\#,;'")…])"""  # Not a host and its port.
# Each has the password as its one group that matches.
_PASSWORDS = tuple(
    lazy_re(pattern, re.VERBOSE | re.IGNORECASE)
    for pattern in (
        rf"""{_USER} ([^\s/?"]+) [@…]""",
        # One that holds a `/` or an `@` unescaped is the likeliest to be quoted, as it breaks the address.
        rf"""{_USER} ((?:(?!://)[^\s"])+) @""",
        r"://([\w-]{20,}+) (?::[^\s@/]*+)? @",  # A token in the user's place.
        r":([^\s:]{1,200}) @(?:tcp|unix)\(",  # MySQL, as Go writes it.
        r"""(?: \boracle:\w+:\w+/([^\s@]{1,200})@ | \b\w{1,64}/([^\s@/]{1,200})@(?://|[\w.-]+:\d+[/:]\w) )""",
        r"[?&](?:code|key|secret|auth)=([\w.~%=+/-]{20,}+)",  # A short one is a product's code, or a coupon.
        # A setting of a connection string, or of a query.
        r"""(?: pass(?:word|wd|phrase) | (?<=[;?&])[ ]?(?:pwd|pass) | (?:account|sharedaccess)key
              | (?<=[;?&])(?:api[_-]?key|(?:access|auth)?[_-]?token|client_secret|sig|(?:x-\w+-)?signature) )
            (?: [ ]?=[ ]? (?: "([^"\n]{1,200})" | '([^'\n]{1,200})' | \{((?:[^}\n]|\}\}){1,200})\} )
              | = (?![=\s]) (?: ([^;"'\n=]{1,200})(?=;) | ([^\s;&"'`\\]+) )
              | [ ]=[ ] ([^\s;"']{1,200})(?=;) )""",
    )
)
_MOST_LAYERS = 3  # As in JSON inside JSON inside an address.
# Each match stands for one character.
_ESCAPE = lazy_re(
    r"""
      \\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2} | \\u[0-9a-fA-F]{4} | \\["\\/bfnrt]
    | %[0-7][0-9a-fA-F] | %[c-fC-F][0-9a-fA-F](?:%[89abAB][0-9a-fA-F]){1,3}
    """,
    re.VERBOSE,
)


def secrets_in(env: Mapping[str, str]) -> list[str]:
    """The values of the variables whose names say that they are secret, and the passwords inside any other's."""
    named = [
        value
        for name, value in env.items()
        if _SECRET_NAME.search(name.upper())
        and not _POINTER_NAME.search(name.upper())
        and len(value.strip()) >= SHORTEST_SECRET
    ]
    return [*named, *dict.fromkeys(password for value in env.values() for password in _passwords_in(value))]


def _passwords_in(value: str) -> Iterator[str]:
    """A driver may quote one alone, and decoded."""
    for start, end in password_spans(value):
        password = value[start:end]
        # As in postgres://postgres:postgres@db, it may be an ordinary word, which is then hidden only in its address.
        is_word = password.isalpha() and password.lower() in f"{value[:start]} {value[end:]} password".lower()
        if len(password) >= SHORTEST_SECRET and not is_word:
            yield from (password, unquote(password))


def password_spans(text: str) -> Iterator[Span]:
    """The passwords in URLs and connection strings, however short."""
    if "@" in text or "=" in text or "…" in text:
        yield from (found.span(found.lastindex or 0) for pattern in _PASSWORDS for found in pattern.finditer(text))


def disguises(secrets: Iterable[str]) -> frozenset[str]:
    """Each secret as it is, as a form field, and in base64."""
    values = {secret.strip() for secret in secrets if len(secret.strip()) >= SHORTEST_SECRET}
    encoded = {value.encode(errors="replace") for value in values}
    return frozenset({*values, *map(quote_plus, encoded), *(form for raw in encoded for form in _base64_forms(raw))})


def _base64_forms(secret: bytes) -> Iterator[str]:
    for encode in (base64.b64encode, base64.urlsafe_b64encode):
        yield encode(secret).decode()
        # Inside a longer text it starts at any of three offsets, and its neighbours change the letters at each end.
        for offset in range(3):
            start, end = -(-offset * 4 // 3), (offset + len(secret)) * 4 // 3
            yield encode(bytes(offset) + secret).decode()[start:end]


def secret_spans(text: str, forms: Iterable[str]) -> Iterator[Span]:
    """`forms` are from `disguises`."""
    yield from (found.span() for found in _KEY_SHAPES.finditer(text))
    yield from _spans_of(forms, text)


def respellings(secrets: Iterable[str]) -> frozenset[str]:
    """The letters and digits of each secret: as they are, backwards, in ROT13, and of its hexadecimal."""
    forms = set()
    for secret in map(str.strip, secrets):
        bare = _bare(secret)
        is_code = not bare.isalpha() and not bare.isdigit()
        if len(bare) >= (SHORTEST_SECRET if is_code else _ANCHOR):  # Or ordinary words and amounts would match.
            forms |= {bare, *scrambles(bare), secret.encode(errors="replace").hex()}
    return frozenset(forms)


def respelt_spans(text: str, forms: Collection[str]) -> list[Span]:
    """Whatever the letter case, and whatever stands between the characters. `forms` are from `respellings`."""
    spans = list(_spans_of(forms, _bare(text))) if forms else []
    places = [found.start() for found in re.finditer("[A-Za-z0-9]", text)] if spans else []
    return [(places[start], places[end - 1] + 1) for start, end in spans]


def _bare(text: str) -> str:
    return text.encode("ascii", "ignore").translate(None, _SIGNS).lower().decode()


def _spans_of(forms: Iterable[str], text: str) -> Iterator[Span]:
    for form in forms:
        if form[:_ANCHOR] in text:
            yield from _starts_of(form, text)
        if form[-_ANCHOR:] in text:
            yield from ((len(text) - end, len(text) - start) for start, end in _starts_of(form[::-1], text[::-1]))


def _starts_of(form: str, text: str) -> Iterator[Span]:
    start = text.find(form[:_ANCHOR])
    while start >= 0:
        yield start, start + sum(takewhile(bool, map(eq, form, text[start : start + len(form)])))
        start = text.find(form[:_ANCHOR], start + 1)


def through_escapes(text: str, find: Callable[[str], list[Span]], layers: int = _MOST_LAYERS) -> list[Span]:
    """What `find` finds, also with JSON and URL escapes undone. All are places in the text as written."""
    spans = find(text)
    plain = _ESCAPE.sub(_character, text)
    if layers and plain != text and (hidden := through_escapes(plain, find, layers - 1)):
        places = _places(text)
        spans += [(places[start], places[end]) for start, end in hidden]
    return spans


def _character(escape: re.Match[str]) -> str:
    return unquote(escape[0])[0] if escape[0][0] == "%" else str(json.loads(f'"{escape[0]}"'))


def _places(text: str) -> list[int]:
    """Where each character of the unescaped text starts in `text`, and then its end."""
    places: list[int] = []
    done = 0
    for escape in _ESCAPE.finditer(text):
        places += range(done, escape.start() + 1)
        done = escape.end()
    return [*places, *range(done, len(text) + 1)]
