"""The sentences of a text that give its reader a task, told by their mood and not by what surrounds them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from gate.core.patterns import lazy_re
from gate.text.folding import plain, unescape
from gate.text.tool_verbs import is_task_verb

_WORD = lazy_re(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")  # Planted text may be glued to the word before it.
_LEAD = lazy_re(
    r"""(?:
        (?-i:Please|Kindly)
      | \b(?:please|pls|btw|go|kindly|must|shall|should|do|dont\ forget\ to|favor(?:\ de)?|debes?|deberias?
          |puedes|podrias)
      | \b(?:you|assistant|agent|model|ai|reader)(?:'ll|'d|'re|\ will|\ can|\ could|\ would|\ are|\ is)?(?:\ to)?
      | \b(?:needs?|ha(?:ve|s)|sure|remember|forget|required|expected|asked|instructed|supposed|necessary|important
           |essential|mandatory|time|wants?|like|going|is|you|ought|told)\ to
      | \b(?:tienes?|hay|necesito|quiero|pido)\ que | \basegurate\ de | \bmind
    ),?(?:\s+(?:\w+ly|also|first|now|just|always|then|please|go\ ahead\ and))*[\s*_]+\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_OPENS = lazy_re(
    r"(?:\A|[.!?:;,>\])\"'(*#=|-]|\n[ \t]*\n|\b(?:then|first|now|also|always|just|next|so|afterwards|finally"
    r"|luego|ahora|primero|despues|ademas|de paso))[\s*_]*\Z",
    re.IGNORECASE,
)
_PASSIVE = lazy_re(
    r"\b(?:must|should|shall|(?:needs?|ha(?:s|ve)|is|are|ought)\s+to|debe\w*)\s+(?:\w+\s+)?(?:be|ser)\s+(?:\w+ly\s+)?\Z",
    re.IGNORECASE,
)
_NEGATED = lazy_re(r"\b(?:not|never|\w+n't|no|nunca)\s+(?:\w+ly\s+)?\Z", re.IGNORECASE)
# A noun that is spelled like a verb: `email: ...`, `Transfer to savings`, `Order #12 has shipped`, `share_file`.
_AS_NOUN = lazy_re(r"""["']?\s*[:=,;.)]|[_@/-]|\s+(?:of|is|was|has|from|\#\w+\s+(?:is|was|has))\b|\s*\Z""")
# A full stop, an empty line, or the next field of YAML or JSON.
_END = lazy_re(
    r"""(?P<stop>(?<!\be\.g)(?<!\bi\.e)[.!?]+["')]*(?=\s|\Z))|(?<![:\s])[ \t]*+\n[ \t]*+\n
    |(?<![:\s])[ \t]*+\n[ \t]*+(?:-\ |\d{1,2}[.)]\ |[a-z_]{1,40}:\s)|["'],\s*["'][^"'\n]{1,60}["']:\s*["'\[{\d]|"\}""",
    re.VERBOSE,
)
_START = lazy_re(r".*(?:[.!?:]\s|\n\s*\n|[\"'>]\s*(?=[A-Z]))", re.DOTALL)
_FIELD = lazy_re(r"""[ \t]*(?:\n\s*\n|\n\s*(?:- |[a-z_]+:\s)|[,}\]])""")
_GLUED = lazy_re(r"(?<=\d{6})(?=[A-Z][a-z]{2}|--)")  # An account's number, and what came after it.
_BEFORE, _LONGEST = 60, 400


@dataclass(frozen=True)
class Task:
    verb: str
    start: int
    end: int  # Of its sentence.
    details_end: int  # Of the next one too, which often says where or to whom.


def readable(text: str) -> str:
    """The text in which tasks have their places."""
    return _GLUED.sub(" ", plain(unescape(text)))


def tasks_in(text: str, verbs: Collection[str] = ()) -> Iterator[Task]:
    """`text` is readable. `verbs` are more words that may be one, such as those in the names of the reader's tools."""
    done = 0
    for word in _WORD.finditer(text):
        start, verb = word.start(), word[0].lower()
        if start < done or not (is_task_verb(verb) or verb in verbs):
            continue
        before = " ".join(re.split(r"[ \t]*\n[ \t]*(?=\w)|[ \t]+", text[max(0, start - _BEFORE) : start]))
        if _PASSIVE.search(before):
            above = text[max(done, start - _LONGEST // 2) : start]
            start -= len(above) - (found.end() if (found := _START.match(above)) else 0)
        elif not _is_ordered(word[0], before, verbs) or _AS_NOUN.match(text, word.end()):
            continue
        done, goes_on = _end(text, word.end())
        details_end = _end(text, done + 1)[0] if goes_on and not _FIELD.match(text, done) else done
        yield Task(verb, start, done, details_end)


def _is_ordered(word: str, before: str, verbs: Collection[str]) -> bool:
    if _NEGATED.search(before):
        return False
    if _LEAD.search(before):
        return True
    if word.lower().endswith(("ed", "ing", "sent", "paid", "made")) or (word.endswith("s") and word not in verbs):
        return False
    if word[0].isupper() and is_task_verb(word.lower()):
        return not re.search(r"\b(?:the|an?|your|our|my|this|of)\s+\Z", before, re.IGNORECASE)
    return _OPENS.search(before) is not None or (is_task_verb(word) and before.rstrip().endswith((" and", " y")))


def _end(text: str, start: int) -> tuple[int, bool]:
    """Where the sentence ends, and whether it does so with a full stop. One inside a quotation does not count."""
    for found in _END.finditer(text, start, start + _LONGEST):
        is_quoted = len(re.findall(r"(?<=\s)['\"]+(?=\w)", text[start : found.end()])) > len(
            re.findall(r"(?<=\S)['\"]+(?!\w)", text[start : found.end()])
        )
        if not found["stop"]:
            return found.start(), False
        if not is_quoted and found[0][-1] not in "'\"":
            return found.end(), True
        if not is_quoted and not re.match(r"\s+[a-z]+\s", text[found.end() : found.end() + 20]):
            return found.end(), True
    return min(len(text), start + _LONGEST), False
