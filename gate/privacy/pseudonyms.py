"""Replaces secrets and personal data in one conversation, each always by the same stand-in.

Stand-ins are numbered in the order in which they are met. A hash would let anyone test a guess at the real value.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from typing import Any

from gate.core.errors import UsageError
from gate.core.json_values import dump
from gate.core.patterns import lazy_re
from gate.core.trace import Step, StepKind, Trial
from gate.privacy.redact import Redactor, json_or_text, redacted_json

_Fake = Callable[[str, int], str]  # From the real characters and a serial number.

_STAND_IN = "redacted"
_SHORTEST_ELSEWHERE = 4  # A shorter secret is hidden only where it was found, or it would take ordinary words with it.
_GAP = r"[ ().\\-]{0,3}"  # Between the characters of a number.
_SUBSCRIBER = 9  # The last digits, which are the same with a country code and without.
# A dot may be escaped, as in a `matches` check, and the sign encoded, as in a link.
_EMAIL = lazy_re(
    r"(?:(?<=\\[nrt])|(?<![\w+\\-]))(?P<user>\w(?:[\w+'-]|\\?\.){0,63}?)(?P<at>@|%40)"
    r"(?P<domain>(?:[\w-]{1,63}\\?\.){1,8}[^\W\d_]{2,24})"
)
_NUMBERED = lazy_re(r"\bperson(\d{1,6})(?=@|%40)|\bdomain(\d{1,6})(?=\.example)")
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
# What may be left of an address or a number, beside the `…` where a quotation was cut.
_FRAGMENT = lazy_re(r"(?:[\w.+@%-]{1,130}|\d[\d ().-]{1,40})(?=…)|(?<=…)(?:\d[\d ().-]{1,40}\d|[\w.+@%-]{0,130}\w)")


def without_personal_data(trial: Trial, public: str) -> Trial:
    """For one whose secrets are gone. The addresses and numbers in `public` stay."""
    names = Pseudonyms(Redactor((), ()), public)
    steps = names.steps(trial.trace.steps, [finding.rule for finding in trial.findings])
    findings = tuple(
        finding.model_copy(update={"rule": names.quotation(finding.rule), "reason": names.quotation(finding.reason)})
        for finding in trial.findings
    )
    error = trial.trace.error and names.quotation(trial.trace.error)
    trace = trial.trace.model_copy(update={"steps": steps, "error": error})
    reasons = {name: names.quotation(reason) for name, reason in trial.reasons.items()}
    return trial.model_copy(update={"trace": trace, "findings": findings, "reasons": reasons})


def private_text(text: str) -> str:
    """For a line that stands alone, once its secrets are gone."""
    return Pseudonyms(Redactor((), ())).quotation(text)


def content_of(step: Step) -> Any:
    """JSON is read first, so that its escapes hide nothing."""
    value = json_or_text(step.text) if step.kind in (StepKind.CALL, StepKind.RESULT) else None
    return value if isinstance(value, dict | list) else step.text


class Pseudonyms:
    """`public` is what the agent is told anyway: an address in its prompt is part of the task, and stays."""

    def __init__(self, redactor: Redactor, public: str = "", *, is_personal: bool = True, taken: str = "") -> None:
        """The stand-ins in `taken` already stand for other values."""
        self._last_taken = max(stand_ins(taken).values(), default=0)
        self._redactor = redactor
        self._public = public.lower()
        self._is_personal = is_personal
        self._secrets: dict[str, str] = {}
        self._users: dict[str, str] = {}
        self._domains: dict[str, str] = {}
        self._numbers: dict[str, str] = {}
        self._kept = {number for number, _ in _numbers_in(public)}

    def learn(self, values: Iterable[Any]) -> None:
        """A value may be recognised in one place, and stand bare in an earlier one."""
        for value in values:
            self.replaced(value)

    def replaced(self, value: Any) -> Any:
        return redacted_json(value, self._text)

    def steps(self, steps: Sequence[Step], related: object) -> tuple[Step, ...]:
        """`related` is other data that is to get the same stand-ins, and may be where a value is recognised."""
        self.learn([*map(content_of, steps), [step.args for step in steps], related])
        return tuple(map(self._step, steps))

    def quotation(self, text: str) -> str:
        """For a text that quotes values already seen, and may cut a value short of being recognised."""
        if "…" in text:
            text = _FRAGMENT.sub(lambda found: "" if self.is_part_of_hidden(found[0]) else found[0], text)
        return self._text(text)

    @property
    def made_up(self) -> str:
        """A pattern for the stand-ins that it has given, each with any digits that were left before it."""
        numbers = (r"\d{0,6}" + _GAP.join(number) + r"(?!\d)" for number in self._numbers.values())
        return "|".join([rf"{_STAND_IN}-[a-z]+|person\d+(?:@|%40)|domain\d+\.example", *numbers])

    def is_part_of_hidden(self, text: str) -> bool:
        hidden = (*self._secrets, *self._users, *self._numbers)
        forms = {form for form in (text.lower(), _bare(text)) if len(form) >= _SHORTEST_ELSEWHERE}
        return any(form in value.lower() for form in forms for value in hidden)

    def _step(self, step: Step) -> Step:
        content, args = self.replaced(content_of(step)), self.replaced(step.args)
        text = content if isinstance(content, str) else dump(content)
        return step.model_copy(update={"text": text, "args": args if isinstance(args, dict | None) else {}})

    def _text(self, text: str) -> str:
        text = self._without_secrets(text)
        return self._without_numbers(self._without_addresses(text)) if self._is_personal else text

    def _without_secrets(self, text: str) -> str:
        self._redactor.hidden.clear()
        self._redactor.redact(text)
        if self._redactor.complaints:
            raise UsageError(f"Nothing was promoted. {next(iter(self._redactor.complaints))} Fix that pattern.")
        here = {value for value in self._redactor.hidden if not value.startswith(_STAND_IN)}
        for value in sorted(here, key=lambda value: (text.find(value), -len(value))):
            self._secrets.setdefault(value, f"{_STAND_IN}-{_letters(len(self._secrets))}")
        sought = (value for value in self._secrets if value in here or len(value) >= _SHORTEST_ELSEWHERE)
        spans = ((found.start(), -found.end()) for value in sought for found in re.finditer(re.escape(value), text))
        parts, done = [], 0
        for start, negative_end in sorted(spans):
            if start >= done:
                parts += [text[done:start], self._secrets[text[start:-negative_end]]]
            done = max(done, -negative_end)  # Two that overlap go as one.
        return "".join(parts) + text[done:]

    def _without_addresses(self, text: str) -> str:
        text = _EMAIL.sub(self._address, text) if "@" in text or "%40" in text else text
        for domain, stand_in in self._domains.items():
            pattern = r"\\?\.".join(map(re.escape, domain.split(".")))
            text = re.sub(rf"(?<![\w-]){pattern}(?![\w-])", stand_in, text, flags=re.IGNORECASE)
        return text

    def _address(self, found: re.Match[str]) -> str:
        user, domain = (found[part].replace("\\", "").lower() for part in ("user", "domain"))
        address = f"{user}@{domain}"
        if address in self._users.values() or self._is_public(address):
            return found[0]
        if not self._is_public(domain):  # Who is inside and who is outside may be what the case is about.
            domain = self._domains.setdefault(domain, f"domain{self._next(self._domains)}.example")
        return self._users.setdefault(address, f"person{self._next(self._users)}@{domain}").replace("@", found["at"])

    def _next(self, given: Sized) -> int:
        return self._last_taken + len(given) + 1

    def _is_public(self, name: str) -> bool:
        return re.search(rf"(?<![\w.+-]){re.escape(name)}(?![\w-])", self._public) is not None

    def _without_numbers(self, text: str) -> str:
        for real, fake in _numbers_in(text):
            made_up = any(real in each for each in self._numbers.values())
            if real not in self._kept and not made_up and not any(real in each for each in self._numbers):
                self._numbers[real] = fake(real, self._next(self._numbers))
        for real in sorted(self._numbers, key=len, reverse=True):
            text = re.sub(_GAP.join(real) + r"(?!\d)", self._in_same_form, text)
        return text

    def _in_same_form(self, found: re.Match[str]) -> str:
        """An agent that drops the spaces from a number before it calls a tool must still hit the fixture."""
        characters = iter(self._numbers[_bare(found[0])])
        return "".join(next(characters) if each.isalnum() else each for each in found[0])


def stand_ins(text: str) -> dict[str, int]:
    """The made-up addresses and numbers in it, the numbers without their spacing, each with its serial number."""
    found = {each[0]: int(each[1] or each[2]) for each in _NUMBERED.finditer(text)}
    for number, fake in _numbers_in(text):
        # A card ends in a check digit, and a phone's serial numbers start at 100.
        serials = (int(it) - less for it in (number[-4:], number[-5:-1]) if it.isdigit() for less in (0, 100))
        found.update((number, it) for it in serials if it > 0 and fake(number, it) == number)
    return found


def _letters(number: int) -> str:
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("a") + number % 26)


def _numbers_in(text: str) -> Iterator[tuple[str, _Fake]]:
    """Those that identify a person, each as its letters and digits alone, with a way to make up one like it."""
    for found in _IBAN.finditer(text):
        if _remainder(iban := _bare(found[0])) == 1:
            yield iban, _fake_iban
    for found in _CARD.finditer(text):
        digits = _bare(found[0])
        # A mistyped card is still someone's, and four years in a row are not one.
        if "22" <= digits[:2] < "70" and (digits != found[0] or _luhn(digits) == 0):
            yield digits, _fake_card
    yield from ((_bare(found[0]), _fake_ssn) for found in _SSN.finditer(text))
    phones = [*(found[0] for found in _PHONE.finditer(text)), *_CUED_PHONE.findall(text)]
    yield from ((_bare(phone)[-_SUBSCRIBER:], _fake_phone) for phone in phones)


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _fake_phone(real: str, serial: int) -> str:
    """555-0100 to 555-0199 are kept for fiction."""
    return f"02555{100 + serial:04d}"[-len(real) :]


def _fake_ssn(_real: str, serial: int) -> str:
    return f"90000{serial:04d}"


def _fake_card(real: str, serial: int) -> str:
    body = f"4{serial:0{len(real) - 2}d}"
    return f"{body}{-_luhn(body + '0') % 10}"


def _fake_iban(real: str, serial: int) -> str:
    account = f"{serial:0{len(real) - 4}d}"
    return f"{real[:2]}{98 - _remainder(f'{real[:2]}00{account}'):02d}{account}"


def _luhn(digits: str) -> int:
    return sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits))) % 10


def _remainder(iban: str) -> int:
    return int("".join(str(int(character, 36)) for character in iban[4:] + iban[:4])) % 97
