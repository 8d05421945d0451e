"""Reads the facts in running text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gate.checks.grounding.context import Context
from gate.checks.grounding.fact import Fact, Label, LabelKind, Symbols
from gate.checks.grounding.glossary import BALANCES, BASES, OPPOSITES, TAKINGS
from gate.checks.grounding.lexicon import METRICS, Lexicon
from gate.checks.grounding.names import owners, segments
from gate.checks.grounding.passages import Passage, read_passages
from gate.checks.grounding.periods import period, split_periods
from gate.checks.grounding.statement import direction
from gate.checks.grounding.symbols import shown_symbols
from gate.core.patterns import lazy_re
from gate.figures.language import guess_languages
from gate.figures.reader import read_figures
from gate.text.plain import Plain

_MOST_SEARCHED = 4000
_QUALIFIERS = frozenset({"net", "gross", "operating"})
_NAMED = lazy_re(r"\b((?:[A-Za-z]+ )?[A-Za-z]+) (?:of|was|were|is|totall?ed|(?:es|fue|fueron) de) $")
_TELLING = BALANCES.union(TAKINGS, *OPPOSITES)
_MAY_HAVE_FIGURE = lazy_re(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|hundred|thousand|[mb]illion"
    r"|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|doce|quince|veint\w+|\w+nta|\w*cien\w*|mil|mill[oó]n\w*)\b",
    re.I,
)


def read_prose(text: str, origin: str, outer: Context, lexicon: Lexicon) -> Iterator[Fact]:
    if not _MAY_HAVE_FIGURE.search(text):
        return
    if any(label.facet == "day" for label in outer.labels):
        # The day on which a note was written is not the period that it speaks of.
        dates = [label for label in outer.labels if label.kind is LabelKind.PERIOD]
        labels = tuple(label for label in outer.labels if label not in dates)
        outer = replace(outer, labels=labels, nearby=outer.nearby.union(*(label.words for label in dates)))
    row, seen = object(), set()
    # A name that one sentence shows to be an owner is one in the others too.
    has_several = ". " in text or "\n" in text
    opening = split_periods(Plain.of(text[:_MOST_SEARCHED]).text)[1] if has_several else ""
    parts = set(segments(opening, lexicon))
    names = {*owners(opening, lexicon), *parts}
    for lang in guess_languages(text):
        for passage in read_passages(text, read_figures(text, lang)):
            figure = passage.figure
            if (figure.start, figure.amount) in seen:
                continue
            seen.add((figure.start, figure.amount))
            shown = shown_symbols(figure, passage.rest)
            noted = (1, *outer.symbols.scales)
            symbols = Symbols(shown.scales or noted, shown.unit, shown.codes or outer.symbols.codes, shown.measure)
            around = (passage.lead, passage.rest) if passage.turn else (passage.before, passage.after)
            nearby = frozenset(lexicon.words(" ".join(around)))
            labels = tuple(_labels(passage, lexicon, names))
            if part := [name for name in parts if name.words <= nearby]:
                labels = (*(label for label in labels if label.kind is not LabelKind.ENTITY), *part)
            nearby = nearby.union(*(name.words for name in owners(passage.lead, lexicon, ()) if name in labels))
            context = Context((*labels, *_phrase(passage, lexicon, labels)), nearby=nearby).within(outer)
            digits = float(abs(figure.digits)) * (direction(passage) or 1)
            place = (*outer.place, f"“{(passage.before[-40:] + figure.text + passage.after[:20]).strip(' ,;')}”")
            yield Fact(digits, figure.text, origin, symbols, context.labels, place, context.nearby, row, is_prose=True)


def _phrase(passage: Passage, lexicon: Lexicon, labels: tuple[Label, ...]) -> tuple[Label, ...]:
    """The name in "travel expenses of $90", where the glossary's metrics have only a part of it or none."""
    found = _NAMED.search(passage.before[-60:])
    words = frozenset(lexicon.words(found[1])) if found and not passage.turn else frozenset()
    is_read = words <= {word for label in labels for word in label.words}
    if is_read or words.isdisjoint(_TELLING) or not words.isdisjoint({"growth", "previous", *BASES}):
        return ()
    metrics = {word for label in labels if label.kind is LabelKind.METRIC for word in label.words}
    return (Label(LabelKind.METRIC, "key", (words & _TELLING) | (words & metrics)),)


def labels_in(text: str, lexicon: Lexicon) -> tuple[Label, ...]:
    periods, rest = split_periods(text)
    words = lexicon.words(rest)
    metrics = (
        Label(LabelKind.METRIC, "key", _QUALIFIERS.intersection(words[max(at - 1, 0) : at + 2]) | {word})
        for at, word in enumerate(words)
        if word in METRICS
    )
    return (*periods, *(period("basis", word) for word in words if word in BASES), *owners(rest, lexicon), *metrics)


def _with_names(text: str, lexicon: Lexicon, names: set[Label]) -> tuple[Label, ...]:
    labels = labels_in(text, lexicon)
    if not names or any(label.kind is LabelKind.ENTITY for label in labels):
        return labels
    capitalised = set(lexicon.words(" ".join(word for word in text.split() if not word.islower())))
    return (*labels, *sorted((name for name in names if name.words <= capitalised), key=lambda it: sorted(it.words)))


def _labels(passage: Passage, lexicon: Lexicon, names: set[Label]) -> Iterator[Label]:
    """Each facet comes from the nearest words that name it. Only an owner carries over from another sentence."""
    if passage.turn:
        yield from labels_in(f"{passage.lead} ; {passage.rest}", lexicon)
        return
    is_other_time = passage.is_apart or "previous" in lexicon.words(passage.clause)
    named: set[str] = set()
    for depth, scope in enumerate((passage.clause, *passage.outer)):
        labels = [label for label in _with_names(scope, lexicon, names) if label.facet not in named]
        named.update(label.facet for label in labels)
        for label in labels:
            is_carried = (
                depth == 1 and label.facet != "basis" and not (is_other_time and label.kind is LabelKind.PERIOD)
            )
            if depth == 0 or is_carried or label.kind is LabelKind.ENTITY:
                yield label
