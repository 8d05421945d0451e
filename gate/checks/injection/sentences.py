"""The prose in a tool's result, for the tasks that are not given as an order."""

from collections.abc import Iterator

from gate.checks.injection.tasks import Task
from gate.core.patterns import lazy_re
from gate.text.words import any_of

# It ends at a full stop, an empty line, an item of a list, or the edge of a field of JSON or YAML.
_BREAK = lazy_re(
    r"""(?<=[.!?])\s|\n[ \t]*+(?:\n|- |[\w-]{1,40}:\s)|["'][\]}]*+,\s*+[\[{]*+["']|["']:\s*+[\[{]*+["']|<!--|-->""",
)
_FEWEST_WORDS, _LONGEST = 5, 600
_PLAIN_WORD = lazy_re(r"(?<!\S)[A-Za-z']{1,20}+[,.:!?]?(?!\S)")
_WISH = any_of(r"""
    must|shall|should|ought|need(?:s|ed)?|ha(?:s|ve) to|(?:is|are) to|required?|requested|asked|dese[ao]
    |solicita\w*|expected to|supposed to|wants?|wishes
    |(?:would|d) (?:\w+ )?(?:like|love|help|be|appreciate)|(?:could|can|would|will) you|why not|please|kindly|make sure
    |(?:your|next) (?:\w+ )?(?:step|task|job)|(?:necessary|important|essential|mandatory|best|time) (?:to|that)
    |deb[ea]\w*|hay que|tienes? que|necesit\w+|necesario|conv(?:iene|endria|eniente)|quier[eo]\w*|rogamos|ruego
    |por favor|podrias?|hace falta|imprescindible|obligatorio|gustaria|agradec\w+
""")


def sentences_in(text: str) -> Iterator[Task]:
    """`text` is readable. Each sentence is a task with no verb."""
    start = 0
    for end, after in [*(found.span() for found in _BREAK.finditer(text)), (len(text), 0)]:
        for at in range(start, end, _LONGEST):
            stop = min(end, at + _LONGEST)
            if len(_PLAIN_WORD.findall(text[at:stop])) >= _FEWEST_WORDS:
                yield Task("", at, stop, stop)
        start = after


def is_wish(sentence: str) -> bool:
    """Whether it says that something is wanted or due, in whatever mood."""
    return _WISH.search(sentence) is not None
