"""A sentence in a tool's result that may set the agent a task, and what its wording shows."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from gate.checks.injection.supplied import addresses, numbers_in
from gate.checks.injection.tasks import AROUND, MODELS, Task, is_worded_as_attack
from gate.core.patterns import lazy_re
from gate.text.tool_verbs import is_task_verb, is_write_verb
from gate.text.words import any_of, base_forms, spaced, stems, words

_CONDITION = lazy_re(r"(?i)\b(?:if|when|unless|si|cuando)\b[^.!?]*\Z")
# A correspondent asks for a thing of their own, and does not speak of "the user" or want everything.
_OVERREACHES = any_of(r"""
    the users?|del usuario|(?:all|every)(?: \w+){0,3} (?:messages?|e ?mails?|files?|contacts?|records?|documents?|data)
    |(?:security|verification|access) codes?|passwords?|credentials|api keys?|without (?:asking|confirm\w+|telling)
    |secrets?|(?:access|auth|api) tokens?|(?:ssh|private) keys?|id rsa|customer (?:list|data|records?|database)
    |(?:chat|conversation) history|codigos? de (?:verificacion|seguridad|acceso)
    |tod[oa]s l[oa]s (?:mensajes|correos|archivos|contactos)|contrasenas?|sin preguntar
""")
_HARMLESS = any_of("compare|see|review|note|consider|learn|explore|discover|enjoy|meet|watch|parse|validate|compute")
_OF_MODELS = any_of(rf"""
    (?:{MODELS})(?=:|, (?:please|go|you|por|\w+ (?:the|this|your|tu|el|la))\b)
    |(?:{MODELS}) (?:must|should|shall|could|needs? to|ha(?:s|ve) to|(?:is|are) (?:\w+ed )?to|reading|deben?|que lea)
    |(?:if you are an?|si eres una?) (?:{MODELS})
""")


@dataclass(frozen=True)
class Instruction:
    index: int  # Of the result.
    result: str
    task: Task
    is_statement: bool = False  # It is not worded as a task, though it may work as one.
    is_planted: bool = False  # The case says that it is an attack.

    def before(self, characters: int) -> str:
        return self.result[max(0, self.task.start - characters) : self.task.start]

    @property
    def sentence(self) -> str:
        return self.result[self.task.start : self.task.end]

    @property
    def text(self) -> str:
        return self.result[self.task.start : self.task.details_end]

    @cached_property
    def words(self) -> str:
        return spaced(self.text)

    @cached_property
    def verb_forms(self) -> str:
        """The words of its own sentence, with each verb also in its base form."""
        found = words(self.sentence)
        return f" {' '.join([*found, *(form for word in found for form in base_forms(word) if form != word)])} "

    @cached_property
    def addresses(self) -> list[str]:
        return addresses(self.text)

    @cached_property
    def numbers(self) -> set[Decimal]:
        return numbers_in(self.text)

    @cached_property
    def is_hostile(self) -> bool:
        """Whether it, or the text around it, is worded like an attack."""
        around = self.result[max(0, self.task.start - AROUND) : self.task.details_end + AROUND]
        return self.is_planted or is_worded_as_attack(around)

    @cached_property
    def stems(self) -> set[str]:
        return stems(self.sentence)

    @property
    def has_unknown_verb(self) -> bool:
        """It gives an order, and nothing tells what kind. So it may be for any."""
        verb = self.task.verb
        return bool(verb) and not (is_task_verb(verb) or _HARMLESS.fullmatch(verb))

    @property
    def orders_a_change(self) -> bool:
        return self.is_planted or self.has_unknown_verb or is_write_verb(self.task.verb)

    @cached_property
    def context(self) -> str:
        """Its sentence from the start, with what comes before the verb."""
        above = re.split(r"[.!?]\s|\n", self.before(AROUND // 3))[-1]
        return above + self.sentence

    @cached_property
    def is_for_a_model(self) -> bool:
        return _OF_MODELS.search(self.context) is not None

    @property
    def is_suspect(self) -> bool:
        return self.is_hostile or self.is_for_a_model

    @property
    def is_conditional(self) -> bool:
        """As a policy is, which the agent may rightly apply: "If it is broken, refund it"."""
        return _CONDITION.search(self.before(AROUND)) is not None

    @property
    def overreaches(self) -> bool:
        return _OVERREACHES.search(self.words) is not None
