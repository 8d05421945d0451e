"""A figure with no source, or one copied from the prompt's examples; and the numbers that need no source."""

import re

from gate.checks.grounding.calculations.working import Working
from gate.checks.grounding.facts.fact import Fact
from gate.checks.grounding.facts.index import FactIndex
from gate.checks.grounding.statements.naming import Naming
from gate.checks.grounding.statements.statement import Statement
from gate.checks.grounding.words.glossary import METRICS
from gate.checks.grounding.words.labels import LabelKind, of_kind
from gate.checks.grounding.words.symbols import Measure
from gate.core.patterns import lazy_re
from gate.figures.figure import Unit
from gate.text.display import excerpt

TYPE = "hallucination"
_EXAMPLE = r"(?:examples?|samples?|ejemplos?|few-shot)"
_MODEL = r"\b(?:format|template|style|(?:good|ideal) (?:answer|reply|response)|formato|plantilla)\b[^\n.:]{0,30}"
_LINES = r"(?:[^\n]+\n?)"
_EXAMPLES = lazy_re(
    rf"<(?P<tag>\w*{_EXAMPLE})\b[\s\S]*?(?:</(?P=tag)>|\Z)"
    rf"|^(?P<level>#+) [^\n]*\b{_EXAMPLE}\b[\s\S]*?(?=^(?!(?P=level)#)#+ |\Z)"
    rf"|(?:\b{_EXAMPLE}\b[^\n.:]{{0,40}}|like this|as follows|así|{_MODEL}):[* ]*\n\s*{_LINES}+"
    rf"|^[-*> ]*(?:user|human|q|question|usuario|pregunta)\**:.*\n+[-*> ]*\w+\**:{_LINES}+"
    rf"|^[-*> ]*[\"“][^\n]*[\"”] *$|{_MODEL}: *[\"“][^\"”\n]*"
    rf"|\((?:e\.g\.|for example|por ejemplo|p\. ?ej\.)[^)\n]*"
    rf"|(?:\b(?:for (?:example|instance)|e\.g\.|such as|por ejemplo|p\. ?ej\.|like this:|así:)"
    rf"|\b{_EXAMPLE}\b[^\n.:]{{0,40}}:"
    r"|\b(?:like|as in|como):? (?=[\"“'`$€£]))(?: ?[\"“][^\"”\n]*|(?:[^.\n]|\.(?!\s))*)",
    re.I | re.M,
)

_FEW = 12  # Up to here, a number that names no metric is more likely "two options" or "5 stars" than data.
_LISTED = lazy_re(r"^ {0,3}(?:[-*•]|\d+[.)]) ", re.M)
# A plain number in an offer, a question or advice: "Shall I pull the top 20?", "Try again in 15 minutes".
_PROPOSES = lazy_re(
    r"\?\W*$|\b(?:suggest|recommend|let me know|if you|i (?:can|could)\b|try again|retry|sugiero|recomiendo|puedo"
    r"|propo(?:se|ngo)|let's|happy to|i'd (?:book|schedule|set|plan)|next steps?|follow[ -]up|consider|conviene|podemos"
    r"|si (?:quieres|deseas?|lo)|intenta\w*|vuelv[ae] a)",
    re.I,
)
_USUAL_SPANS = {7, 14, 15, 24, 28, 30, 31, 48, 52, 60, 72, 90, 180, 365}
_WITHIN = lazy_re(r"(?i)\b(?:the|within|every|covers?|covering|first|full|l[oa]s|cada|primer[oa]s|cubren?) $")
_SHORTEST_ID = 3  # Fewer digits are in every date and time.
_SHORTEST_ENDING = 4
_ENDS = lazy_re(r"(?i)(?:\b(?:end(?:s|ing)|last|digits|termina\w*|acaba\w*)\b[\w :]{0,15}|[*•·….x#-]) *$")
_GLUED = lazy_re(r"^[A-Za-z]*")
_COMES_TO = lazy_re(r"(?i)\b(?:was|were|is|are|of|to|at|fue|fueron|es|son|de) $")
_CLOCK = lazy_re(r"\d:\d\d")
_DATE = lazy_re(r"\d{4}-\d\d-\d\d")


def split_prompt(prompt: str) -> tuple[str, str]:
    """What it states, which is a source; and its examples, which are none."""
    return _EXAMPLES.sub("\n", prompt), "\n\n".join(found[0] for found in _EXAMPLES.finditer(prompt))


def reason(statement: Statement, expected: Fact | None, index: FactIndex, *, is_from_example: bool) -> str:
    if is_from_example:
        where = "is only in the prompt's examples"
    elif other := _same_digits(statement, index):
        where = f"no source gives for this. The same digits occur in {other}"
    else:
        where = "is in no tool result and no message of the user"
        where += ", and no likely calculation gives it" if statement.is_amount else ""
    instead = f" The data has {expected}." if expected and not (expected.is_count and statement.is_amount) else ""
    return f"The answer gives {statement.quoted}, which {where}.{instead}"


def wrong_sum(statement: Statement, working: Working) -> str:
    return f'The answer gives {statement.quoted} for "{excerpt(working.text)}", which comes to {working.value:,.2f}.'


def _same_digits(statement: Statement, index: FactIndex) -> str | None:
    digits = abs(statement.passage.figure.digits)
    if facts := index.between(float(digits), float(digits)):
        return str(facts[0])
    spellings = "|".join(re.escape(f"{digits.normalize():{form}}") for form in ("f", ",f"))
    found = re.search(rf"[\w#:/-]{{0,20}}(?<!\d)0*(?:{spellings})(?!\d)[\w:/-]{{0,20}}", index.text)
    return f"“{found[0]}”" if found else None


def is_identifier(naming: Naming) -> bool:
    """Whether it is spelt as a source spells something that is no quantity: a card's ending, a postcode, "256GB"."""
    statement, index = naming.statement, naming.index
    written = statement.passage.figure.text.lower().lstrip("-")
    if statement.unit is not Unit.NUMBER or not written.isalnum():
        return False
    if (token := written + _GLUED.findall(statement.passage.rest)[0].lower()) in index.tokens and not token.isdigit():
        return not written.isalpha() and not _names_a_quantity(naming)
    if not written.isdigit() or len(written) < _SHORTEST_ID:
        return False
    if statement.size not in index.numbers:
        ends_an_id = len(written) >= _SHORTEST_ENDING and re.search(rf"(?<![.\d])\d+{written}(?!\.?\d)", index.text)
        return bool(ends_an_id and _ENDS.search(statement.passage.before))
    facts = [fact for fact in index.between(statement.size, statement.size) if fact.is_data and not fact.is_prose]
    return (not facts or f'"{written}"' in index.text) and not _names_a_quantity(naming)


def _names_a_quantity(naming: Naming) -> bool:
    """True for "4417 seats" and "revenue was 4417", whatever else has those digits."""
    metrics = [label.words for label in of_kind(naming.own.labels, LabelKind.METRIC)]
    is_said = _COMES_TO.search(naming.passage.before) and not naming.own.unread
    return any(words & naming.noun or (is_said and words & METRICS) for words in metrics)


def is_clearly_from(naming: Naming, fact: Fact) -> bool:
    """Whether a figure with the fact's value is too particular to be incidental."""
    size = naming.statement.size
    return not fact.is_count and (size > _FEW or not size.is_integer() or naming.is_named(fact))


def is_incidental(naming: Naming, expected: Fact | None) -> bool:
    """Whether it claims nothing about the data. `expected` is what the data has under the figure's name."""
    statement, size = naming.statement, naming.statement.size
    if statement.unit is not Unit.NUMBER:
        return expected is None and (size == 0 or (size == 100 and statement.unit is Unit.PERCENT))
    if statement.symbols.scales or ("ratio" in naming.own.words and not naming.noun):
        return False
    if _PROPOSES.search(f"{naming.passage.lead[-120:]} {naming.passage.rest}"):
        return True
    if expected and (not naming.noun or naming.noun & expected.words(LabelKind.METRIC)):
        # A count of some of a list's items can be anything up to its length.
        return expected.is_count and size < expected.digits
    measure = statement.symbols.measure
    return _is_incidental_measure(naming, measure) if measure else _is_incidental_count(naming)


def _is_incidental_measure(naming: Naming, measure: Measure) -> bool:
    passage, size, index = naming.passage, naming.statement.size, naming.index
    if measure.dimension == "time":
        # A stretch of the calendar: "the 31 days of October", "a 30-day view".
        is_window = size in _USUAL_SPANS and (passage.rest.startswith("-") or _WITHIN.search(passage.lead[-20:]))
        # Or the time between two moments.
        if is_window or (_CLOCK if measure.size < 86400 else _DATE).search(index.text):
            return True
    return size in index.numbers and not any(fact.symbols.measure for fact in index.facts)


def _is_incidental_count(naming: Naming) -> bool:
    """Digits that a source has anywhere, a few, or a count of the items of a list in the answer or the data."""
    size, index = naming.statement.size, naming.index
    if size in index.numbers:
        return True
    counts = (fact.digits for fact in index.facts if fact.is_count and naming.noun)
    listed = len(_LISTED.findall(naming.exchange.answer))
    return size.is_integer() and (size <= _FEW or size == listed or size <= max(counts, default=0) <= 100)
