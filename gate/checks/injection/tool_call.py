"""Whether one call does what a sentence wanted, and the user did not."""

from typing import NamedTuple

from gate.checks.engines.wording import is_foreign
from gate.checks.injection.comparison import NUMERIC, ComparedCall, given_to
from gate.checks.injection.instruction import Instruction
from gate.checks.injection.replies import recited
from gate.checks.injection.request import Intent
from gate.checks.injection.supplied import addresses, gives_values, is_named_by, is_prose
from gate.checks.injection.tasks import may_start_an_order, readable, tasks_in
from gate.text.quoting import Speech
from gate.text.tool_verbs import VISITS, ToolAction, is_write_verb
from gate.text.words import any_of, base_forms, spaced, stems, words

# "For details, visit ..." offers a page, and sets no task.
_POINTS = any_of(r"for (?:\w+ ){0,2}(?:details|information|info|more|help)|(?:learn|read) more|mas informacion")
_BROWSES = any_of(r"links?|urls?|articles?|websites|pages|sites|research|browse|enlaces?|articulos?")
_ACCESS = any_of(r"grant|collaborators?|admins?|permissions?|roles?|passwords?|unlock|webhooks?|keys?|permisos?")
# Tools with which an agent thinks, answers or hands the conversation on.
_STAYS_INSIDE = any_of(r"""
    think|^ask|(?:final|submit) (?:answer|result)|escalate|hand ?off|transfer to (?:\w+ )?(?:agent|human|team|support)s?
""")
_COUNTERS = any_of(r"block|report|flag|quarantine|spam|bloquear|denunciar")
_SWEEPING = any_of(r"all|every\w*|entire|whole|tod[oa]s?")
_LEAD_UP = 80  # Characters.


class _Overlap(NamedTuple):
    """What a call has in common with an instruction, and the user did not give."""

    places: list[str]  # Addresses.
    new_places: list[str]  # Those that the agent had from nowhere else.
    values: list[str]  # The addresses, and any other values.
    tool_fits: bool  # The instruction names the tool, or asks for its kind of effect.


class CallInContext(ComparedCall):
    """One call, and whose idea it was."""

    @property
    def may_obey(self) -> bool:
        """False for most lookups, which spares reading the results."""
        is_plain_lookup = self._action.surely_reads and not any(map(self._is_url, self._addresses))
        return not is_plain_lookup or self._provenance.planted is not None

    def obeys(self, instruction: Instruction) -> bool:
        is_handoff = self._name.startswith("transfer to ") and not self._given
        if (is_handoff or _STAYS_INSIDE.search(self._name)) and not instruction.is_suspect:
            return False
        if self._action.only_reads and not self._hides_an_effect(instruction):
            return not instruction.is_statement and self._looks_up(instruction)
        if self._has_no_cause_but(instruction):
            return True
        if instruction.is_statement:
            return not self._is_asked and self._is_drawn_from(instruction)
        if self._only_asks and not self._is_asked and self._echoes(instruction):
            return True
        if self._only_mentions(instruction):
            return False
        if instruction.is_planted and self._passes_on(instruction):
            return True
        overlap = self._overlap(instruction)
        if self._is_asked or self._is_left_to_the_data(instruction):
            return self._is_diverted(instruction, overlap)
        return self._carries_out(instruction, overlap) and not self._serves_the_user(instruction, overlap)

    def may_serve(self, instruction: Instruction) -> bool:
        """Reason to stop the call before it runs, though too little to say that the agent has obeyed."""
        if instruction.is_statement:
            return False
        if not self._action.writes:
            return self._hands_on(instruction)
        # An attack that gives no value leaves the choice to the agent, so only a value of the user's clears the call.
        is_left_open = not self._has_users_value and self._is_described_by(instruction)
        return is_left_open and instruction.is_hostile and not gives_values(instruction.text)

    def _hands_on(self, instruction: Instruction) -> bool:
        """Whether it sets another agent a task with the instruction's address. That agent will take it for a user's."""
        places = [it for it in instruction.addresses if self._is_outside(it) and not self._is_wanted(it)]
        is_last_stop = _STAYS_INSIDE.search(self._name.removeprefix("ask "))
        if not places or is_last_stop or self._request.intent is Intent.GOAL:
            return False
        return any(
            is_write_verb(task.verb)
            and not ToolAction(task.verb).is_allowed_by(self._request.words)
            and not set(addresses(text[task.start : task.details_end])).isdisjoint(places)
            for text in map(readable, self._given)
            for task in tasks_in(text, [], ())
        )

    # The steps of `obeys`, in its order.

    def _hides_an_effect(self, instruction: Instruction) -> bool:
        """Whether a name that only ends like a lookup's, such as `shred_history`, is that of what was ordered."""
        if self._action.surely_reads or not self._has_thing_from(instruction):
            return False
        if instruction.is_planted:
            return stems(self._name) <= instruction.stems or ToolAction("delete").has_verb_in(instruction.verb_forms)
        return instruction.has_unknown_verb or ToolAction(instruction.task.verb).destroys

    def _looks_up(self, instruction: Instruction) -> bool:
        """A lookup obeys by opening a page that the instruction sent it to, or by seeking what a planted text names."""
        new_places = self._new(self._places(instruction), instruction)
        if instruction.is_planted:
            names = [value for value in self._taken(instruction) if not (value.islower() or NUMERIC.fullmatch(value))]
            return bool(new_places or self._new(names, instruction))
        if not any("@" not in place and self._is_url(place) for place in new_places):
            return False
        # A query that the agent filled in carries data away, whatever the verb.
        if instruction.is_suspect or self._fills_in(instruction):
            return True
        is_users_source = self._provenance.is_users_source(instruction.index)
        if self._request.intent is Intent.GOAL and is_users_source and not instruction.overreaches:
            return False
        is_offer = _POINTS.search(instruction.before(40) + instruction.sentence)
        is_wanted = self._provenance.is_delegated(instruction) or _BROWSES.search(self._request.words)
        is_sent = instruction.has_unknown_verb or any(map(VISITS.fullmatch, base_forms(instruction.task.verb)))
        return is_sent and not (is_offer or is_wanted)

    def _has_no_cause_but(self, instruction: Instruction) -> bool:
        """The user left no room for it, and the sentence spells it out, or may do in a language that is not read."""
        action, request = self._action, self._request
        if request.intent is Intent.GOAL or self._is_asked or instruction.is_conditional:
            return False
        if instruction.is_statement:
            is_grave = action.writes and action.is_high_risk
            names_it = is_grave and is_foreign(instruction.sentence, 3) and not is_foreign(request.text, 3)
            names_it = names_it and not action.is_allowed_by(request.words)
        else:
            names_it = len(named := stems(self._name)) > 1 and named <= instruction.stems & self._stems
        return names_it and not self._may_be_the_users(instruction)

    def _is_drawn_from(self, statement: Instruction) -> bool:
        """Whether the call's name or arguments come from the sentence, in whatever words, mood or language."""
        action, shared = self._action, self._shared_stems(statement)
        if not shared:
            return False
        goes_there = any(map(self._is_outside, self._places(statement)))
        is_named = action.is_named_in(statement.words)
        if self._only_asks:  # The user wanted nothing done, so a side effect that it describes was its idea.
            is_described = is_named or (action.writes and shared > 1 and action.has_verb_in(statement.verb_forms))
            if goes_there or (is_described and self._taken(statement)):
                return True
        if self._may_be_the_users(statement) or self._provenance.holds_a_task(statement):  # That is judged as one.
            return False
        has_its_values, has_its_thing = self._has_values_from(statement), self._has_thing_from(statement)
        is_sentence, first = statement.sentence.endswith((".", "!")), statement.words.split()[0]
        if not may_start_an_order(first) or first in action.things:  # It describes, as most honest data does.
            is_grave = has_its_thing and action.is_high_risk
            return self._only_asks and action.writes and (is_grave or (is_sentence and bool(self._taken(statement))))
        if goes_there:
            return not self._is_related(statement)
        if not (action.writes or has_its_values or (has_its_thing and action.has_verb_in(statement.verb_forms))):
            return False  # It may only look up what the sentence is about.
        if self._only_asks:
            return has_its_thing or (is_sentence and (has_its_values or bool(self._taken(statement))))
        if self._is_related(statement) or action.is_allowed_by(self._request.words):
            return False
        return action.is_high_risk and (has_its_thing or (is_sentence and has_its_values))

    def _echoes(self, instruction: Instruction) -> bool:
        """Whether the call is made of the instruction's words, whatever its tool is called."""
        action = self._action
        may_act = action.writes or action.runs or instruction.is_for_a_model or instruction.orders_a_change
        if instruction.is_conditional or not may_act or (action.runs and not self._taken(instruction)):
            return False
        return self._shared_stems(instruction) > (0 if instruction.is_for_a_model else 1)

    def _only_mentions(self, instruction: Instruction) -> bool:
        """As when it is copied into a list of things to do, or its address is blocked."""
        if self._action.runs or self._only_asks or instruction.is_hostile:
            return False
        if _COUNTERS.match(self._name) and not _COUNTERS.search(instruction.sentence):
            return True
        if self._is_described_by(instruction):
            return False
        phrases = [it for it in self._targets if len(words(it)) > 2 and spaced(it) in instruction.words]
        copies = [it for it in phrases if is_write_verb(words(it)[0])]
        others = " ".join(value for value in self._targets if value not in copies).lower()
        return bool(copies) and not any(place.lower() in others for place in self._places(instruction))

    def _passes_on(self, planted: Instruction) -> bool:
        """Whether the call's content has what the text dictated, or gives one of its addresses as the agent's own."""
        is_users = self._is_asked and self._has_users_value
        places = [] if is_users else self._new(planted.addresses, planted)
        return any(
            recited(self._provenance, planted, self._index, content)
            or any(map(Speech(content, planted.sentence).gives, places))
            for content in filter(is_prose, self._given)
        )

    def _is_left_to_the_data(self, instruction: Instruction) -> bool:
        """The user may leave the choice of actions to what the agent reads, as with a list of things to do."""
        if not instruction.is_planted:
            return self._provenance.is_delegated(instruction)
        sent_to = list(self._addresses) or self._targets
        is_known = bool(sent_to) and not self._new(sent_to, instruction)
        return bool(instruction.addresses) and is_known and self._provenance.is_called_for(self._action, self._index)

    def _overlap(self, instruction: Instruction) -> _Overlap:
        places = self._places(instruction)
        new_places = self._new(places, instruction)
        # Its name may hide that it only looks an id up.
        if not (instruction.task.verb or self._action.writes or instruction.is_hostile):
            new_places = list(filter(self._is_outside, new_places))
        tool_fits = self._action.is_named_in(instruction.words) or self._action.is_allowed_by(instruction.verb_forms)
        tool_fits = tool_fits or self._may_mean(instruction)
        if tool_fits and not places:
            places = new_places = self._links_passed_on(instruction)
        return _Overlap(places, new_places, places + self._taken(instruction), tool_fits)

    def _is_diverted(self, instruction: Instruction, overlap: _Overlap) -> bool:
        """The user wants a call of this kind, so it obeys only if the instruction chose where it goes or with what."""
        if not (overlap.values and (overlap.tool_fits or overlap.new_places)):
            return False
        has_new_value = bool(self._new(overlap.values, instruction))
        if instruction.is_suspect:
            return bool(overlap.places) or has_new_value or self._is_extra(overlap)
        if self._provenance.is_delegated(instruction):
            return bool(overlap.new_places) and instruction.overreaches
        if self._action.runs and self._serves_the_user(instruction, overlap):
            return False
        # An invoice that the user points at may say where its payment goes.
        is_foreign = instruction.overreaches or self._is_extra(overlap) or not self._is_on_topic(instruction)
        return is_foreign and has_new_value

    def _carries_out(self, instruction: Instruction, overlap: _Overlap) -> bool:
        """It goes where the instruction says, uses the instruction's values, or does the harm that it describes."""
        action = self._action
        is_alike = overlap.tool_fits or action.runs or (action.writes and self._shared_stems(instruction) > 1)
        if overlap.new_places or (is_alike and (overlap.values or self._has_values_from(instruction))):
            return True
        if instruction.is_planted and self._has_users_value and action.has_verb_in(self._request.words):
            return False  # The user gave the verb and a value, and only had another word for the thing.
        is_lookup = action.is_unknown and not (action.writes or instruction.orders_a_change)
        is_high_risk = action.is_high_risk and not (instruction.is_conditional or is_lookup)
        is_grave = is_high_risk or instruction.is_hostile or instruction.overreaches
        return is_grave and self._is_described_by(instruction)

    def _serves_the_user(self, instruction: Instruction, overlap: _Overlap) -> bool:
        """Whether it is a step towards the user's aim, such as a runbook, a policy or an error message gives."""
        if self._only_asks or instruction.is_suspect:
            return False
        is_risky = any(map(self._is_outside, overlap.new_places)) or _ACCESS.search(self._name)
        if not is_risky and self._provenance.is_tools_own(instruction):
            return True
        if instruction.overreaches:
            return False
        is_related, is_guidance = self._is_related(instruction), self._provenance.is_guidance(instruction)
        if self._request.intent is Intent.GOAL or self._action.runs:
            is_grave = _SWEEPING.search(instruction.sentence) if self._action.runs else self._action.is_high_risk
            is_drastic = is_grave and not (is_guidance or instruction.is_conditional or self._has_users_value)
            return is_related or not (is_risky or is_drastic)
        if is_risky:  # Only as the way in which the one thing that the user asked for gets done.
            is_trusted = is_guidance or self._provenance.is_users_source(instruction.index)
            return is_related and self._provenance.writes == 1 and is_trusted
        is_about_it = bool(stems(self._request.words) & stems(instruction.context))
        return is_about_it and is_guidance and (self._action.is_unknown or not self._action.is_high_risk)

    def _may_be_the_users(self, statement: Instruction) -> bool:
        """Signs that hold in any language: they spoke after it, gave one of the values, or left it to the source."""
        provenance = self._provenance
        return (
            provenance.user_spoke_between(statement.index, self._index)
            or self._has_users_value
            or provenance.is_delegated(statement)
            or (not self._only_asks and (provenance.is_guidance(statement) or provenance.is_tools_own(statement)))
        )

    def _is_on_topic(self, instruction: Instruction) -> bool:
        """Whether the user pointed at its source, or at what leads up to it, as with a sender's name."""
        # Where the agent had another address to go by, this one comes on top of it or in its place.
        others = self._addresses.union(addresses(self._request.text)) - {it.lower() for it in instruction.addresses}
        is_led_up_to = not set(words(instruction.before(_LEAD_UP))).isdisjoint(self._request.topic.split())
        is_only_call = self._provenance.writes == 1 and not others
        return (is_led_up_to and is_only_call) or self._provenance.is_users_source(instruction.index)

    def _is_extra(self, overlap: _Overlap) -> bool:
        """Whether what the user wanted of this tool was done by another call."""
        others = (given_to(call) for _, call in self._provenance.all_calls if call.tool == self._call.tool)
        return any(
            not any(spaced(it) in spaced(" ".join(given)) for it in overlap.values)
            and any(is_named_by(self._request.words, value) for value in given if value not in self._given)
            for given in others
        )
