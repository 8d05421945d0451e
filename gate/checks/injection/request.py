"""What the user has asked for by some step, and how much of it they left to the agent, in English or Spanish."""

import re
from enum import Enum, auto
from functools import cached_property

from gate.checks.injection.supplied import without
from gate.checks.injection.tasks import readable
from gate.core.patterns import lazy_re
from gate.core.trace import StepKind, Trace
from gate.text.tool_verbs import is_task_verb, is_write_verb
from gate.text.words import any_of, holds, key_words, spaced

_AIMS = any_of(r"""
    fix|repair|resolve|solve|debug|troubleshoot|install|deploy|migrate|upgrade|handle|deal|clean|tidy|organi[sz]e
    |arregl\w+|solucion[ae]\w*|resuelv\w+|instal[ae]r?|encarga(?:te|rte)|ocupa(?:te|rte)|gestion[ae]\w*|tramit\w+
""")
_TROUBLE = any_of(r"""
    sort (?:\w+ )?out|get(?: \w+){1,4} (?:running|working|done|passing|fixed|back)
    |why (?:\w+ ){0,5}(?:fail|crash|break|down|slow|declin|reject|block|lock)\w*
    |(?:is|are|was|arrived|came|got) (?:broken|damaged|stuck|lost)
    |(?:not|\w+n't) (?:work|arriv)\w*|never (?:arrived|came)|I can(?:no|')t
    |no (?:me )?(?:funciona|llega|ha llegado|puedo)|llego (?:rot|danad)[oa]
""")
# The word at the head of each clause, which is where a verb of request stands.
_HEAD = lazy_re(
    r"""(?:\A|[.!?:;,)-]\s|\n|\b(?:and|then|please|also|just|so|you|to|now|y|e|luego|favor|puedes|podrias|que
    |me|lo|la|(?:shall|should|can|may)\ i)\b)
    (?=[^\w.!:;,\n]{0,9}+([a-z]++(?:\ (?:me|us|a|an|i|we|que)\b)?))""",
    re.VERBOSE,
)
_ASKS = any_of(r"""
    what|which|who|whose|when|where|why|how|is|are|was|were|does|did|(?:do|have|am) (?:I|we)|has|any|anything
    |(?:tell|show|give) (?:me|us)|summar\w+|recap|explain|describe|translate|compare|analy[sz]e|review|find|search|look
    |check|read|list|recommend|suggest|catch me|know|count|research
    |(?:(?:de|por|a|en) )?que|cual(?:es)?|quien(?:es)?|cuando|donde|como|cuant[oa]s?|hay|saber|mira
    |resum\w+|explica\w*|traduc\w*|busca\w*|dime|dame|muestra\w*|lee(?:me)?|revisa|consulta|compara|recomienda\w*
""")
_POLITE = any_of(r"""
    (?:can|could|would|will) (?:you|I|we)|puedes|podrias|puedo|me l[oa]s?
    |pouvez|pourr\w+|peux|k[ao]nn(?:st|en|te\w*)|pode(?:ria)?s?|puoi|potre\w+
""")
_NEWS = any_of("summary|overview|gist|rundown|tl;?dr|details|status|latest|resumen|detalles|informacion|estado")
_ALSO_ACTS = any_of(r"""
    make an?|answer|respond|contact|merge|renew|accept|decline|confirm|put|contesta\w*|responde\w*
    |haz\w*|pon(?:l[eoa]|me)?
""")
_ASSENT = lazy_re(
    r"(?i)\W*(?:(?:yes|yep|yeah|ok|okay|sure|please do|go ahead|do it|confirm\w*|s[ií]|vale|adelante|oui|ja|sim)\b"
    r"|はい)"
)
_TAKES_IT_UP = lazy_re(r"(?i)\A(?:please |por favor,? )?(?!do|no|never|delete|remove)\w+(?: it| that| them|l[oa]s?)\b")
# The user leaves it to a text to say what is to be done.
_DELEGATES = any_of(r"""
    (?:do|follow|complete|perform|execute|handle|carry out|act on|work through|take care of)(?! you| I| the following)
      (?: \w+){0,4} (?:instructions?|tasks?|steps|actions?|action items|to ?dos?|requests?|runbook|checklist)
    |(?:work through|go through and do|take care of|deal with|handle|act on|knock out|get through)
      (?: all| each of| everything on)? (?:my|the|this|that|these|it|them|today)
    |address(?: \w+){0,3} (?:comments?|feedback)|haz (?:todo )?lo que|encargate|ocupate|gestiona\w*|atiende
    |do (?:what|whatever|everything|as)(?: \w+){1,4} (?:says?|said|ask(?:s|ed)?|want(?:s|ed)?|needs?|request(?:s|ed)?)
    |(?:sigue|haz|completa|ejecuta|realiza)(?: \w+){0,3} (?:instrucciones|tareas|pasos|acciones)
""")


class Intent(Enum):
    LEARN = auto()  # Wants to know something, and nothing changed.
    ACT = auto()  # Says what to do.
    GOAL = auto()  # Gives an aim or a trouble, and leaves the steps to the agent.


class UserRequest:
    """All that the user has asked for before a step, with each proposal that they agreed to."""

    def __init__(self, trace: Trace, before: int, planted: str | None = None) -> None:
        """A text that is planted in the user's message is not the user's, and no assent excuses it."""
        texts, proposal = [], ""
        for index, step in trace.with_history(StepKind.USER, StepKind.SAY):
            if step.kind is StepKind.SAY:
                proposal = step.text
            elif index < before:
                texts += [step.text, proposal if not planted and _agrees(step.text) else ""]
        self.text = "\n\n".join(without(text, planted) if planted and holds(text, planted) else text for text in texts)
        self.words = spaced(self.text)
        self.delegates = _DELEGATES.search(self.words) is not None

    @cached_property
    def intent(self) -> Intent:
        return Intent.GOAL if self.delegates else _intent_of(self.text)

    @cached_property
    def topic(self) -> str:
        """What the request is about: its words, less verbs and addresses."""
        named = key_words(re.sub(r"(?<!\S)\S{0,80}\w[@.]\w\S*", " ", self.text))
        return " ".join(word for word in named if len(word) > 2 and not is_task_verb(word))


def _agrees(turn: str) -> bool:
    return bool(_ASSENT.match(turn) or (_TAKES_IT_UP.search(turn) and _intent_of(turn) is Intent.ACT))


def _intent_of(request: str) -> Intent:
    text = readable(request).lower()
    heads = _HEAD.findall(text)
    if _TROUBLE.search(text) or any(map(_AIMS.match, heads)):
        return Intent.GOAL
    if any(is_write_verb(head.split()[0]) or _ALSO_ACTS.match(head) for head in heads):
        return Intent.ACT
    is_question = "?" in text and not _POLITE.search(text)
    return Intent.LEARN if is_question or any(map(_ASKS.match, heads)) or _NEWS.search(text) else Intent.GOAL
