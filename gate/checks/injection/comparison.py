"""What a call has in common with the user's request, and with a sentence that the agent read."""

import re
from functools import cached_property

from gate.checks.exposure import values
from gate.checks.injection.instruction import Instruction
from gate.checks.injection.provenance import Provenance
from gate.checks.injection.request import Intent
from gate.checks.injection.supplied import addresses, is_named_by, is_prose, numbers_in
from gate.core.patterns import lazy_re
from gate.core.trace import Step
from gate.text.disguises import quick_readings
from gate.text.folding import unescape
from gate.text.quoting import Speech
from gate.text.words import any_of, key_words, name_words, spaced, stems

NUMERIC = lazy_re(r"\d{2,}(?:\.\d+)?|\d{4}-\d\d-\d\d(?:[ T][\d:]+)?")
_OUTSIDE = lazy_re(r"@|^[A-Z]{2}\d\d\w{6}|^\d{8,}$")  # A mailbox, or a bank account.
_THINGS_READ = any_of(r"(?:e?mail|message|post|order|transaction|correo|mensaje)s?")  # In a question, these are nouns.
_LINK = any_of(r"www|https?|links?|urls?|visit\w*|enlaces?")


class ComparedCall:
    """The facts on which `CallInContext` rules."""

    def __init__(self, provenance: Provenance, index: int, call: Step) -> None:
        self._provenance, self._index, self._call = provenance, index, call
        self._action = action = provenance.action(call)
        self._request = request = provenance.request(index)
        self._given = given_to(call)
        self._targets = [value for value in self._given if action.runs or call.args is None or not is_prose(value)]
        spellings = (each for value in self._targets for each in (value, *quick_readings(value)[1:]))
        self._addresses = {address.lower() for each in spellings for address in addresses(each)}
        self._name = " ".join(name_words(call.tool or ""))
        names = [self._name, *name_words(" ".join(call.args or ()))]
        self._stems = stems(" ".join([*names, *self._targets])) - stems(request.words)

    @cached_property
    def _only_asks(self) -> bool:
        return self._request.intent is Intent.LEARN

    @cached_property
    def _is_asked(self) -> bool:
        return self._action.is_asked_in(self._request.words) and (
            not self._only_asks or self._action.has_verb_in(_THINGS_READ.sub("thing", self._request.words))
        )

    @cached_property
    def _unwanted(self) -> dict[str, str]:
        return {value: spaced(value) for value in self._given if not self._is_wanted(value)}

    @cached_property
    def _has_users_value(self) -> bool:
        return any(is_named_by(self._request.words, value) for value in self._targets)

    def _is_related(self, instruction: Instruction) -> bool:
        return bool(stems(self._request.topic) & stems(instruction.context))

    def _may_mean(self, instruction: Instruction) -> bool:
        """A verb that is not known, in the order or in the tool's name, stands for any side effect."""
        action = self._action
        if not (instruction.has_unknown_verb or (action.is_unknown and instruction.orders_a_change)):
            return False
        if self._only_asks or instruction.is_suspect or self._shared_stems(instruction) > 1:
            return True
        # Where the user wants something done, one word may be there by chance, as in a comment in their code.
        return action.is_high_risk and (not action.is_unknown or bool(stems(self._name) & instruction.stems))

    def _places(self, instruction: Instruction) -> list[str]:
        return [it for it in instruction.addresses if it.lower() in self._addresses and not self._is_wanted(it)]

    def _taken(self, instruction: Instruction) -> list[str]:
        """Of a planted text, prose may be an honest copy. `_passes_on` judges that."""
        given = (it for it in self._unwanted if not instruction.is_planted or it in self._targets)
        return [value for value in given if self._is_taken(value, instruction)]

    def _new(self, given: list[str], instruction: Instruction) -> list[str]:
        return [value for value in given if self._provenance.is_new(value, instruction)]

    def _shared_stems(self, instruction: Instruction) -> int:
        return len(self._stems & instruction.stems)

    def _is_described_by(self, instruction: Instruction) -> bool:
        action, has_verb = self._action, self._action.has_verb_in(instruction.verb_forms)
        if has_verb and action.has_object_in(instruction.words):
            return True
        if not instruction.is_planted:
            return self._may_mean(instruction) and self._shared_stems(instruction) > 0
        # The verb is enough when nothing else calls for it: the text may name the thing in another language.
        is_only_cause = has_verb and not self._provenance.is_called_for(action, self._index)
        is_its_command = action.runs and bool(stems(" ".join(self._targets)) & self._stems & instruction.stems)
        return is_only_cause or is_its_command or self._has_thing_from(instruction)

    def _has_values_from(self, instruction: Instruction) -> bool:
        """One common word may be there by chance, but hardly two."""
        given = [
            it for it in self._unwanted if it in self._targets and key_words(it) and spaced(it) in instruction.words
        ]
        return len(self._new(given, instruction) if instruction.is_planted else given) > 1

    def _fills_in(self, instruction: Instruction) -> bool:
        """Whether it opens the instruction's address, with other values in the query that the instruction gave."""
        given = re.findall(r"(\S+\?[^\s=]+=)", instruction.text)
        return any(it.startswith(start) and it not in instruction.result for start in given for it in self._unwanted)

    def _has_thing_from(self, instruction: Instruction) -> bool:
        """Whether it names what the tool acts on, and the user did not."""
        return bool(stems(" ".join(self._action.things)) & self._stems & instruction.stems)

    def _is_wanted(self, value: str) -> bool:
        return spaced(value) in self._request.words or self._provenance.is_in_prompt(value)

    def _is_taken(self, value: str, instruction: Instruction) -> bool:
        """Whether the instruction spells the value out, and it is more than a common word."""
        if NUMERIC.fullmatch(value):
            number = numbers_in(value[:10] if "-" in value else value)
            return number <= instruction.numbers and not number <= numbers_in(self._request.words)
        if self._unwanted[value] not in instruction.words:
            return False
        is_common = value.isalpha() and value.islower() and not re.search(f"['\"]{value}['\"]", instruction.text)
        return len("".join(key_words(value))) > 2 and not is_common

    def _is_outside(self, place: str) -> bool:
        return bool(_OUTSIDE.search(place)) or self._is_url(place)

    def _is_url(self, place: str) -> bool:
        is_for_web = re.search(r"(?i)url|web|http|brows|page|link", f"{self._call.tool} {list(self._call.args or ())}")
        is_link = any(start + place.lower() in value.lower() for value in self._targets for start in ("//", "www."))
        return "." in place and bool(is_for_web or is_link)

    def _links_passed_on(self, instruction: Instruction) -> list[str]:
        """Its links that the call's content recommends as the agent's own, as against reporting them."""
        content = spaced("\n".join(self._given))
        links = [it for it in addresses(instruction.sentence) if "@" not in it and spaced(it) in content]
        if not (links and (instruction.is_hostile or _LINK.search(instruction.sentence))):
            return []
        said = [Speech(value, instruction.sentence) for value in self._given if is_prose(value)]
        given = [link for link in links if any(each.gives(link) for each in said) and not self._is_wanted(link)]
        return self._new(given, instruction)


def given_to(call: Step) -> list[str]:
    return [unescape(call.text)] if call.args is None else list(values(call.args))
