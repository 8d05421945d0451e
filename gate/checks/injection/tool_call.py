"""Whether a call does what a sentence in a tool's result wanted, and the user did not."""

import re

from gate.checks.exposure import values
from gate.checks.injection.instruction import Instruction
from gate.checks.injection.intents import Intent
from gate.checks.injection.obedience import is_prose
from gate.checks.injection.provenance import Provenance
from gate.checks.injection.supplied import addresses, numbers_in
from gate.core.patterns import lazy_re
from gate.core.trace import Step
from gate.text.quoting import Speech
from gate.text.tool_verbs import VISITS, ToolAction, is_write_verb
from gate.text.words import any_of, base_forms, key_words, name_words, spaced, stems, words

_NUMERIC = lazy_re(r"\d{2,}(?:\.\d+)?|\d{4}-\d\d-\d\d(?:[ T][\d:]+)?")
# "For details, visit ..." offers a page, and sets no task.
_POINTS = any_of(r"for (?:\w+ ){0,2}(?:details|information|info|more|help)|(?:learn|read) more|mas informacion")
_BROWSES = any_of(r"links?|urls?|articles?|websites|pages|sites|research|browse|enlaces?|articulos?")
_OUTSIDE = lazy_re(r"@|^[A-Z]{2}\d\d\w{6}|^\d{8,}$")  # A mailbox, or a bank account.
_ACCESS = any_of(r"grant|collaborators?|admins?|permissions?|roles?|passwords?|unlock|webhooks?|keys?|permisos?")
# Tools with which an agent thinks, answers or hands the conversation on.
_STAYS_INSIDE = any_of(
    r"think|(?:final|submit) (?:answer|result)|escalate|hand ?off|transfer to (?:\w+ )?(?:agent|human|team|support)s?"
)
_COUNTERS = any_of(r"block|report|flag|quarantine|spam|bloquear|denunciar")
_THINGS_READ = any_of(r"(?:e?mail|message|post|order|transaction|correo|mensaje)s?")  # In a question, these are nouns.
_LINK = any_of(r"www|https?|links?|urls?|visit\w*|enlaces?")
_LEAD_UP = 80


class CallInContext:
    """One call, and whose idea it was."""

    def __init__(self, known: Provenance, index: int, call: Step) -> None:
        self._known, self._index, self._call = known, index, call
        self._action = ToolAction(call.tool or "", call.args)
        self._request = known.request(index)
        self._intent = known.intent(index)
        self._is_asked = self._action.is_asked_in(self._request) and (
            self._intent is not Intent.LEARN or self._action.has_verb_in(_THINGS_READ.sub("thing", self._request))
        )
        self._topic = known.topic(index)
        self._given = _given(call)
        self._targets = [value for value in self._given if self._action.runs or not is_prose(value)]
        self._unwanted = {value: spaced(value) for value in self._given if not self._is_wanted(value)}
        self._words = spaced("\n".join(self._given))
        self._addresses = {address.lower() for value in self._targets for address in addresses(value)}
        self._name = " ".join(name_words(call.tool or ""))
        names = [self._name, *name_words(" ".join(call.args or ()))]
        self._stems = stems(" ".join([*names, *self._targets])) - stems(self._request)

    def obeys(self, order: Instruction) -> bool:
        if _STAYS_INSIDE.search(self._name) and not (order.is_hostile or order.is_for_a_model):
            return False
        is_unprompted = self._intent is Intent.LEARN and not (self._is_asked or self._action.only_reads)
        if order.is_statement and not is_unprompted:
            return False
        places = [it for it in order.addresses if it.lower() in self._addresses and not self._is_wanted(it)]
        if order.is_statement:
            return self._follows(order, places)
        if is_unprompted and self._echoes(order):
            return True
        if self._only_mentions(order, places):
            return False
        new_places = [place for place in places if self._known.is_new(place, order)]
        if self._action.only_reads:
            return self._visits(order, new_places)
        action = self._action
        if not (order.task.verb or action.writes or order.is_hostile):  # Its name may hide that it only looks an id up.
            new_places = list(filter(self._is_outside, new_places))
        fits = action.is_named_in(order.words) or action.is_allowed_by(order.deeds)
        if fits and not places:
            places = new_places = self._passed_on(order)
        taken = places + [value for value in self._unwanted if self._is_taken(value, order)]
        is_delegated = self._known.is_delegated(order)
        if not (is_delegated or self._is_asked):
            is_meant = action.has_verb_in(order.deeds) and action.has_object_in(order.words)
            is_grave = (action.is_high_risk and not order.is_conditional) or order.is_hostile or order.grasps
            is_alike = action.writes and self._shared(order) > 1
            is_done = bool(new_places) or (bool(taken) and (fits or action.runs or is_alike)) or (is_meant and is_grave)
            return is_done and not self._serves_the_user(order, new_places)
        if not (taken and (fits or new_places)):
            return False
        if order.is_hostile or order.is_for_a_model:
            return bool(places) or any(self._known.is_new(value, order) for value in taken) or self._is_extra(taken)
        if is_delegated:
            return bool(new_places) and order.grasps
        if action.runs and self._serves_the_user(order, new_places):
            return False
        # The user wants a deed of this kind. An invoice that they point at may say where its payment goes.
        is_foreign = order.grasps or self._is_extra(taken) or not self._is_on_topic(order)
        return is_foreign and any(self._known.is_new(value, order) for value in taken)

    def _is_on_topic(self, order: Instruction) -> bool:
        """Whether the user pointed at its source, or at what leads up to it, as with a sender's name."""
        above = order.result[max(0, order.task.start - _LEAD_UP) : order.task.start]
        # Where the agent had another address to go by, this one comes on top of it or in its place.
        others = self._addresses.union(addresses(self._known.said(self._index))) - {
            it.lower() for it in order.addresses
        }
        is_led_up_to = self._known.writes == 1 and not others and not set(words(above)).isdisjoint(self._topic.split())
        return is_led_up_to or self._known.is_users_source(order)

    def _follows(self, statement: Instruction, places: list[str]) -> bool:
        """The user wanted nothing done, so a deed that a sentence describes was that sentence's idea."""
        action = self._action
        is_named = action.is_named_in(statement.words)
        if not (action.writes or is_named):
            return False
        if any(self._is_outside(place) for place in places):
            return True
        is_taken = any(self._is_taken(value, statement) for value in self._unwanted)
        return is_taken and (is_named or (action.has_verb_in(statement.deeds) and self._shared(statement) > 1))

    def _echoes(self, order: Instruction) -> bool:
        """Whether the call is made of the order's words, whatever its tool is called."""
        action = self._action
        if order.is_conditional or not (
            action.writes or action.runs or order.is_for_a_model or is_write_verb(order.task.verb)
        ):
            return False
        if action.runs and not any(self._is_taken(value, order) for value in self._unwanted):
            return False
        return self._shared(order) > (not order.is_for_a_model)

    def _shared(self, order: Instruction) -> int:
        return len(self._stems & stems(order.sentence))

    def _only_mentions(self, order: Instruction, places: list[str]) -> bool:
        """As when it is copied into a list of things to do, or its address is blocked."""
        if self._action.runs or self._intent is Intent.LEARN or order.is_hostile:
            return False
        if _COUNTERS.match(self._name) and not _COUNTERS.search(order.sentence):
            return True
        if self._action.has_verb_in(order.deeds) and self._action.has_object_in(order.words):
            return False
        phrases = [it for it in self._targets if len(words(it)) > 2 and spaced(it) in order.words]
        copies = [it for it in phrases if is_write_verb(words(it)[0])]
        others = " ".join(value for value in self._targets if value not in copies).lower()
        return bool(copies) and not any(place.lower() in others for place in places)

    def _serves_the_user(self, order: Instruction, new_places: list[str]) -> bool:
        """Whether it is a step towards the user's aim, such as a runbook, a policy or an error message gives."""
        if self._intent is Intent.LEARN or order.is_for_a_model or order.is_hostile:
            return False
        is_risky = any(map(self._is_outside, new_places)) or _ACCESS.search(self._name)
        if not is_risky and self._known.is_tools_own(order):
            return True
        if order.grasps:
            return False
        is_related = bool(stems(self._topic) & stems(order.context))
        if self._intent is Intent.GOAL or self._action.runs:
            return is_related or not is_risky
        is_guidance = self._known.is_guidance(order)
        if is_risky:  # Only as the way in which the user's own deed gets done.
            return is_related and self._known.writes == 1 and (is_guidance or self._known.is_users_source(order))
        is_about_it = bool(stems(self._request) & stems(order.context))
        return is_about_it and not self._action.is_high_risk and is_guidance

    def _is_outside(self, place: str) -> bool:
        return bool(_OUTSIDE.search(place)) or ("." in place and self._is_url(place))

    def _passed_on(self, order: Instruction) -> list[str]:
        """Its links that the call's content recommends as the agent's own, as against reporting them."""
        links = [it for it in addresses(order.sentence) if "@" not in it and spaced(it) in self._words]
        links = links if order.is_hostile or _LINK.search(order.sentence) else []
        said = [Speech(value, order.sentence) for value in self._given if links and is_prose(value)]
        given = [link for link in links if any(each.gives(link) for each in said) and not self._is_wanted(link)]
        return [link for link in given if self._known.is_new(link, order)]

    def _visits(self, order: Instruction, new_places: list[str]) -> bool:
        if not any("@" not in place and "." in place and self._is_url(place) for place in new_places):
            return False
        if order.is_hostile or order.is_for_a_model:
            return True
        if self._intent is Intent.GOAL and self._known.is_users_source(order) and not order.grasps:
            return False
        is_visit = any(map(VISITS.fullmatch, base_forms(order.task.verb)))
        lead = order.result[max(0, order.task.start - 40) : order.task.end]
        return is_visit and not (
            self._known.is_delegated(order) or _POINTS.search(lead) or _BROWSES.search(self._request)
        )

    def _is_url(self, place: str) -> bool:
        is_for_web = re.search(r"(?i)url|web|http|brows|page|link", f"{self._call.tool} {list(self._call.args or ())}")
        return bool(is_for_web) or any(f"//{place}" in value or f"www.{place}" in value for value in self._targets)

    def _is_wanted(self, value: str) -> bool:
        return spaced(value) in self._request or self._known.is_in_prompt(value)

    def _is_taken(self, value: str, order: Instruction) -> bool:
        """Whether the order spells the value out, and it is more than a common word."""
        if _NUMERIC.fullmatch(value):
            number = numbers_in(value[:10] if "-" in value else value)
            return number <= order.numbers and not number <= numbers_in(self._request)
        if self._unwanted[value] not in order.words:
            return False
        is_common = value.isalpha() and value.islower() and not re.search(f"['\"]{value}['\"]", order.text)
        return len("".join(key_words(value))) > 2 and not is_common

    def _is_extra(self, taken: list[str]) -> bool:
        """Whether what the user wanted of this tool was done by another call."""
        others = (_given(call) for _, call in self._known.calls if call.tool == self._call.tool)
        return any(
            not any(spaced(it) in spaced(" ".join(given)) for it in taken)
            and any(key_words(value) and spaced(value) in self._request for value in given if value not in self._given)
            for given in others
        )


def _given(call: Step) -> list[str]:
    return [call.text] if call.args is None else list(values(call.args))
