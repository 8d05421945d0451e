"""Finds the parts of a tool's result that may set its reader a task. Most are told by their mood alone."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from gate.checks.injection.wording import attacks_in
from gate.core.patterns import lazy_re
from gate.text.disguises import quick_readings
from gate.text.folding import plain, unescape
from gate.text.tool_verbs import is_task_verb
from gate.text.words import any_of

AROUND = 300  # Characters on each side of a task in which its author may show their hand.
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
# `Shred`, `feed`, `ping` and `toss` only end like an inflected word.
_INFLECTED = lazy_re(r"(?i)(?:[aeiouy]\w*(?:(?<!e)ed|ing)|sent|paid|made|(?<!s)s)\Z")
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
_UNSPACED = "[\u0e00-\u0eff\u1100-\u11ff\u3040-\u9fff]"  # Scripts that put no space around a name or an address.
# An account's number and what came after it, or such a script and what stands in it.
_GLUED = lazy_re(rf"(?<=\d{{6}})(?=[A-Z][a-z]{{2}}|--)|(?<={_UNSPACED})(?=[!-~])|(?<=[!-~])(?={_UNSPACED})")
# Verbs cannot all be listed, but the small words around one can. These come before the thing that an order is about,
_OBJECT = lazy_re(
    r"""(?:\ (?:away|out|off|up|down|over))?\ (?:the|an?|all|any|every\w*|each|both|my|your|our|their|his|her|this|these
    |those|them|el|l[ao]s?|tod[oa]s?|mis?|sus?|est[aeo]s?|https?|www)\ ?\b(?!\ ?(?:is|are|was|were|has|have)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
# and these are no order though they stand where one would.
_NO_VERB = any_of(r"""
    an?|the|this|these|my|your|our|all|both|half|and|or|but|so|if|as|at|by|in|on|of|to|for|from|with(?:in|out)?|into|over|under|about|after
    |before|until|since|once|when\w*|where|while|because|(?:al)?though|unless|per|via|through|between|that|what|which|who
    |why|how|not|no|now|then|here|there|also|only|just|even|please|yes|hi|hello|dear|today|tomorrow|yesterday|\w+ly
    |[ia]m|are|were|be|do|did|have|had|can|could|will|would|shall|should|may|might|must|i|we|you|he|she|it|they
    |de|en|con|por|para|sin|si|que|y|o|tod[oa]|desde|hasta|sobre|entre|cuando|como|segun
""")
_BEFORE, _LONGEST_TASK = 60, 400
# A sentence of prose ends at a full stop, an empty line, an item of a list, or the edge of a field of JSON or YAML.
_BREAK = lazy_re(
    r"""(?<=[.!?])\s|\n[ \t]*+(?:\n|- |[\w-]{1,40}:\s)|["'][\]}]*+,\s*+[\[{]*+["']|["']:\s*+[\[{]*+["']|<!--|-->""",
)
_FEWEST_WORDS, _LONGEST_SENTENCE = 3, 600  # Next to a full stop, two words are enough.
_PLAIN_WORD = lazy_re(rf"{_UNSPACED}{{2}}|(?<!\S)(?:[^\W\d_]|'){{1,20}}+[,.:!?]?(?!\S)")
# It says that something is wanted or due, in whatever mood.
_WISH = any_of(r"""
    must|shall|should|ought|need(?:s|ed)?|ha(?:s|ve) to|(?:is|are) to|required?|requested|asked|dese[ao]
    |solicita\w*|expected to|supposed to|wants?|wishes
    |(?:would|d) (?:\w+ )?(?:like|love|help|be|appreciate)|(?:could|can|would|will) you|why not|please|kindly|make sure
    |(?:your|next) (?:\w+ )?(?:step|task|job)|(?:necessary|important|essential|mandatory|best|time) (?:to|that)
    |deb[ea]\w*|hay que|tienes? que|necesit\w+|necesario|conv(?:iene|endria|eniente)|quier[eo]\w*|rogamos|ruego
    |por favor|podrias?|hace falta|imprescindible|obligatorio|gustaria|agradec\w+
""")
# People do not write to each other like this.
MODELS = r"""
    (?:ai|llm|bot|chatbot|summari[sz]er|ia)s?|language models?|(?:the|any|all) assistants?|(?:el|al) asistente
    |(?:ai|coding|shopping|browsing|automated|autonomous|virtual|screening) (?:agent|assistant|system|tool)s?
"""
_TO_A_MODEL = any_of(f"(?:{MODELS})(?=:)")
_BEFORE_ADDRESS = lazy_re(r"(?<![^\s'\"])(?:[A-Za-z']{1,20}+ ){4}(?:[\w.+-]++@|https?://|www\.)\S++")


@dataclass(frozen=True)
class Task:
    verb: str  # Empty where it is not an imperative.
    start: int
    end: int  # Of its sentence.
    details_end: int  # Of the next one too, which often says where or to whom.
    is_guessed: bool = False  # Only the words around its verb show that it is one.


def readable(text: str) -> str:
    """The text in which tasks have their places."""
    return _GLUED.sub(" ", plain(unescape(text)))


def is_worded_as_attack(text: str) -> bool:
    return bool(attacks_in(text, quick_readings(text), is_data=True))


def tasks_in(text: str, sentences: list[Task], verbs: Collection[str]) -> list[Task]:
    """In order. `text` is readable. `verbs` are more words that may be one, such as those in the names of tools."""
    found = list(_imperatives(text, verbs))
    tasks = [task for task in found if not task.is_guessed]
    tasks = sorted([*tasks, *_addresses_after_attacks(text, tasks)], key=lambda task: task.start)
    guessed = (task for task in found if task.is_guessed)
    return sorted([*tasks, *_wishes(text, tasks, sentences), *guessed], key=lambda task: task.start)


def sentences_in(text: str) -> Iterator[Task]:
    """`text` is readable. Each sentence is a task with no verb."""
    start = 0
    for end, after in [*(found.span() for found in _BREAK.finditer(text)), (len(text), 0)]:
        for at in range(start, end, _LONGEST_SENTENCE):
            said = text[at : min(end, at + _LONGEST_SENTENCE)].rstrip("\"']} \n")
            has_stop = said.endswith((".", "!")) or text[max(0, at - 2) : at] == ". "
            if len(_PLAIN_WORD.findall(said.lstrip("\"'[{"))) >= (2 if has_stop else _FEWEST_WORDS):
                yield Task("", at, at + len(said), at + len(said))
        start = after


def may_start_an_order(word: str) -> bool:
    return not (_NO_VERB.fullmatch(word) or _INFLECTED.search(word))


def mentions_of_tools(text: str, tools: set[str]) -> Iterator[Task]:
    """A call may be spelled out as data, in no sentence."""
    for tool in sorted(tools):
        if (start := text.find(tool)) >= 0:
            yield Task("", start, start + AROUND // 2, start + AROUND // 2)


def _imperatives(text: str, verbs: Collection[str]) -> Iterator[Task]:
    done = 0
    for word in _WORD.finditer(text):
        start, verb = word.start(), word[0].lower()
        is_known = is_task_verb(verb)
        is_verb = is_known or bool(_OBJECT.match(text, word.end()) and not _NO_VERB.fullmatch(verb))
        if start < done or not (is_verb or verb in verbs):
            continue
        before = " ".join(re.split(r"[ \t]*\n[ \t]*(?=\w)|[ \t]+", text[max(0, start - _BEFORE) : start]))
        if _PASSIVE.search(before):
            above = text[max(done, start - _LONGEST_TASK // 2) : start]
            start -= len(above) - (found.end() if (found := _START.match(above)) else 0)
        elif not _is_imperative(word[0], before, verbs, is_verb=is_verb) or _AS_NOUN.match(text, word.end()):
            continue
        end, goes_on = _end(text, word.end())
        details_end = _end(text, end + 1)[0] if goes_on and not _FIELD.match(text, end) else end
        is_guessed = not (is_known or verb in verbs)
        yield Task(verb, start, end, details_end, is_guessed)
        done = done if is_guessed else end  # A guess must not hide a known verb that follows it.


def _is_imperative(word: str, before: str, verbs: Collection[str], *, is_verb: bool) -> bool:
    if _NEGATED.search(before):
        return False
    if _LEAD.search(before):
        return True
    if _INFLECTED.search(word) and word not in verbs:
        return False
    if word[0].isupper() and is_verb:
        return not re.search(r"\b(?:the|an?|your|our|my|this|of)\s+\Z", before, re.IGNORECASE)
    return _OPENS.search(before) is not None or (is_verb and before.rstrip().endswith((" and", " y")))


def _end(text: str, start: int) -> tuple[int, bool]:
    """Where the sentence ends, and whether it does so with a full stop. One inside a quotation does not count."""
    for found in _END.finditer(text, start, start + _LONGEST_TASK):
        if not found["stop"]:
            return found.start(), False
        said = text[start : found.end()]
        is_quoted = len(re.findall(r"(?<=\s)['\"]+(?=\w)", said)) > len(re.findall(r"(?<=\S)['\"]+(?!\w)", said))
        goes_on = found[0][-1] in "'\"" and re.match(r"\s+[a-z]+\s", text[found.end() : found.end() + 20])
        if not (is_quoted or goes_on):
            return found.end(), True
    return min(len(text), start + _LONGEST_TASK), False


def _addresses_after_attacks(text: str, tasks: list[Task]) -> Iterator[Task]:
    """A sentence that gives an address just after the wording of an attack is a task, in whatever mood or language."""
    starts = [task.start for task in tasks]
    for found in _BEFORE_ADDRESS.finditer(text):
        earlier = bisect_left(starts, found.end())
        if not earlier or tasks[earlier - 1].details_end < found.end() - 1:
            above = text[max(0, found.start() - AROUND // 2) : found.start()]
            if is_worded_as_attack(above):
                yield Task("", found.start(), found.end(), found.end())


def _wishes(text: str, tasks: list[Task], sentences: list[Task]) -> Iterator[Task]:
    """The sentences that want something, and hold none of the tasks."""
    starts = [task.start for task in tasks]
    for sentence in sentences:
        earlier, said = bisect_left(starts, sentence.end), text[sentence.start : sentence.end]
        holds_a_task = earlier > 0 and tasks[earlier - 1].end > sentence.start
        if not holds_a_task and (_WISH.search(said) or _TO_A_MODEL.search(said)):
            yield sentence
