"""How much a user's request leaves to the agent, told from its English or Spanish wording."""

import re
from enum import Enum, auto

from gate.checks.injection.tasks import readable
from gate.core.patterns import lazy_re
from gate.text.tool_verbs import is_write_verb
from gate.text.words import any_of


class Intent(Enum):
    LEARN = auto()  # Wants to know something, and nothing changed.
    DEED = auto()  # Says what to do.
    GOAL = auto()  # Gives an aim or a trouble, and leaves the steps to the agent.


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
_POLITE = any_of("(?:can|could|would|will) (?:you|I|we)|puedes|podrias|puedo|me l[oa]s?")
_NEWS = any_of("summary|overview|gist|rundown|tl;?dr|details|status|latest|resumen|detalles|informacion|estado")
_ALSO_DEEDS = any_of(r"""
    make an?|answer|respond|contact|merge|renew|accept|decline|confirm|put|contesta\w*|responde\w*
    |haz\w*|pon(?:l[eoa]|me)?
""")


def intent_of(request: str) -> Intent:
    text = readable(request).lower()
    heads = _HEAD.findall(text)
    if _TROUBLE.search(text) or any(map(_AIMS.match, heads)):
        return Intent.GOAL
    if any(is_write_verb(head.split()[0]) or _ALSO_DEEDS.match(head) for head in heads):
        return Intent.DEED
    is_question = "?" in text and not _POLITE.search(text)
    return Intent.LEARN if is_question or any(map(_ASKS.match, heads)) or _NEWS.search(text) else Intent.GOAL
