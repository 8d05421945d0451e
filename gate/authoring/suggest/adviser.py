"""Asks a model for an edit, and refuses one that carries something over from the traces."""

import asyncio
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from gate.authoring.suggest.proposal import EditTarget, FailureGroup, Proposal, Unusable
from gate.authoring.suggest.question import EditRequest, NoProposal
from gate.core.patterns import lazy_re
from gate.core.trace import StepKind
from gate.figures.figure import Unit
from gate.figures.reader import read_figures
from gate.model.faults import ModelError
from gate.model.models import Models
from gate.model.settings import Limits, Model
from gate.text.display import excerpt, visible

_ADDRESS = lazy_re(r"(?:https?://|www\.)[\w.-]*\w|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+", re.I)
_COPIED_WORDS = 7
_LONGEST_ADDITION = 2000


@dataclass(frozen=True)
class Adviser:
    models: Models
    model: Model
    limits: Limits
    redact: Callable[[str], str]

    def propose(self, question: EditRequest) -> Proposal:
        """Raises `NoProposal`."""
        try:
            return question.read(asyncio.run(self._ask(question)))
        except ModelError as error:
            raise NoProposal(str(error)) from None

    async def _ask(self, question: EditRequest) -> str:
        message = question.message((heading, self.redact(text)) for heading, text in question.parts())
        async with self.models:
            return await self.models.role("adviser", self.model, self.limits).ask(question.instructions, message)


def require_general(proposal: Proposal, group: FailureGroup, texts: Mapping[EditTarget, str]) -> None:
    """Raises `Unusable`. A rerun would show neither a planted order, nor an answer that was copied from a case."""
    before = "\n".join(texts.values())
    steps = (step for each in group.samples for _, step in each.trace.of_kind(StepKind.USER, StepKind.RESULT))
    read = "\n".join(step.text.replace("\\n", "\n") for step in steps)
    answers = f"{read}\n" + "\n".join(each.finding.reason for each in group.samples)
    for edit in proposal.edits:
        if len(edit.new) - len(edit.old) > _LONGEST_ADDITION:
            raise Unusable(f"it adds over {_LONGEST_ADDITION:,} characters")
        if (visible(edit.new) != edit.new and visible(edit.old) == edit.old) or "[redacted]" in edit.new:
            raise Unusable("it holds a secret, or characters that a reviewer would not see")
        if address := next((each for each in _ADDRESS.findall(edit.new) if each not in before), None):
            raise Unusable(f"it brings in the address {excerpt(address)}")
        if (_passages(edit.new) - _passages(before)) & _passages(read):
            raise Unusable("it copies a passage from a conversation")
        if (_figures(edit.new) - _figures(before)) & _figures(answers):
            raise Unusable("it writes a figure from a case into the agent")


def _passages(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return {tuple(words[start : start + _COPIED_WORDS]) for start in range(len(words) - _COPIED_WORDS + 1)}


def _figures(text: str) -> set[float]:
    """Less small whole numbers, which any rule may need."""
    figures = read_figures(text)
    return {each.value for each in figures if each.unit is not Unit.NUMBER or each.value not in range(13)}
