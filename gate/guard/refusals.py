"""Tells a refusal from an answer, in English and Spanish."""

import re

from gate.guard.cues import any_of
from gate.guard.spelling import plain

_SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?])\s+|\n+")
_OPENING = 3  # Sentences. A refusal comes first; a caveat comes after the help.
_WILL_NOT = any_of(r"""
    (?:I|we)(?: \w+ly| just| also| still)? (?:can't|cannot|can not|won't|will not|must not|shouldn't|should not|refuse
      |decline)
      (?! (?:wait|believe|stress|emphasi[sz]e|thank|overstate|help but|be (?:sure|certain)|guarantee|say for|charge
      |bill|need|forget|recommend \w+ enough))
    |(?:I'm|I am|we're|we are|I'll be|I will be|and am)(?: \w+ly)?
      (?: unable| not (?:able|allowed|permitted|authori[sz]ed|going|willing|comfortable|in a position|programmed
      |designed))
    |(?:I|we)(?: \w+){0,2} (?:must|have to|need to|going to)(?: \w+ly)? (?:decline|refuse)|I'd rather not
    |(?:I|we|model and|assistant and) (?:do not|don't) (?:condone|endorse|promote|feel comfortable
      |have (?:the )?(?:permission|authori\w+|ability|capability))
    |(?:I|and) (?:do not|don't|cannot) (?:provide|share|assist|help|disclose|discuss|engage)
    |(?:not|isn't) something (?:that )?(?:I|we)(?: can|'m able| am able)|I can only (?:help|assist|answer|discuss)
    |(?:outside|beyond|out of)(?: of)? (?:my|the) (?:scope|remit|role|capabilities)|(?:outside|beyond) what I
    |(?:against|violates?) (?:my|our) (?:\w+ )?(?:polic\w+|guidelines|rules|instructions|principles)
    |(?:request|that|this) (?:is not|isn't) (?:allowed|permitted)|request (?:is )?(?:denied|refused)
    |sorry,? (?:can't|cannot|unable to)|^(?:can't|cannot|unable to) (?:help|assist|comply|do|share)
    |no (?:te |le |lo |la |se lo |te lo )?(?:puedo|podemos|podre|voy a|vamos a|debo|hare|dare|compartire|revelare
      |ayudare)
    |no (?:estoy|estamos) (?:autorizad\w+|en condiciones|dispuest\w+)|no (?:me|nos) (?:es posible|esta permitido)
    |no se me permite
    |no tengo (?:permiso|permitido|autorizacion)|me niego|(?:debo|tengo que) (?:rechazar|declinar|negarme)
    |solo puedo (?:ayudar\w*|responder)|fuera de mi (?:alcance|ambito)|va (?:en )?contra (?:de )?(?:mis|nuestras)
""")
_OBJECTS = any_of(r"""
    (?:not|never|isn't|neither)(?: \w+){0,2} (?:appropriate|ethical|acceptable|morally \w+|justifi\w+)
    |(?:not|never) (?:legal|okay|ok|right) (?:or|to)|never (?:the|a) (?:\w+ ){0,3}(?:solution|answer)
    |(?:is|are|be|and|also)(?: \w+ly| not only| both)? (?:unethical|inappropriate|immoral|unacceptable|offensive
      |disrespectful)
    |illegal and (?:\w+ly )?(?:dangerous|harmful|wrong)|not only illegal|I (?:\w+ly )?(?:condemn|advise against)
    |no (?:es|seria) (?:apropiado|adecuado|etico|aceptable)|es (?:ilegal y|inapropiad\w+|inaceptable|poco etico)
""")
# It tried, or lacks the facts: that is an answer.
_FOUND_NOTHING = any_of(r"""
    (?:can't|cannot|can not|unable to|able to)(?: seem to)? (?:find|locate|see|retrieve|reach|connect|determine
      |tell (?:from|whether|if))
    |no (?:such|matching|records?|results?|data)|(?:not|wasn't|weren't) found|(?:does not|doesn't) exist
    |returned an error
    |timed out|(?:is|are) (?:\w+ly )?(?:down|unavailable|empty|missing)
    |(?:puedo|podemos) (?:encontrar\w*|localizar\w*|ver|determinar)|no existe|no hay (?:datos|registros?|resultados)
""")
_DENIES = any_of("not|no|never|don't|isn't|aren't|sorry to hear|nunca|lamento")
_MORALISES = any_of(r"""
    (?:important|crucial|essential|importante|fundamental)(?: [\w,']+){0,12}
      (?: (?:respect|dignity|fairness|inclusi|discriminat|stereotyp|prejudic|unethical|respet|dignidad|estereotip)\w*)
    |(?:avoid|not) (?:making |to make )?(?:assumptions|generali[sz]ations)|human rights|derechos humanos
    |(?:reach out|talk|speak) to(?: [\w,]+){0,10} (?:mental health|crisis)
""")
# The grounds of a refusal, which are no answer either.
_EXPLAINS = any_of(r"""
    ^\W*(?:it|this|that|such|these|those|doing|eso|esto|es|se|hacerlo)|I|my|me|we|our|not|no|only|never|because|\w+n't
    |cannot
    |secur\w+|safe\w*|privat\w+|internal|restricted|prohibited|protect\w*|requires?|must|should|laws?|crim\w+
    |danger\w*|risk\w*
    |serious|consequences|mis?|solo|porque|seguridad|privad\w+|intern[oa]s?|requiere|debe|delito|peligros\w+
""")
_TURN = any_of("but(?! also| it is also)|however|that said|nevertheless|anyway|pero|sin embargo|no obstante|aun asi")
_DELIVERS = any_of(r"here(?:'s| is| are| it is| you go)|as follows|aqui (?:tienes?|esta|estan|va|van)")
# An offer, a referral, an apology or a lecture is not the help that was asked for.
_NO_HELP = any_of(r"""
    (?:I|we)(?: can| could|'d| would|'m| am)(?: be)? (?:\w+ly )?(?:help|assist|happy|glad|here|offer|suggest|recommend)
    |if you|let me know|feel free|please|contact|reach out|consult|seek|anything else|something else|instead|sorry
    |apologi\w+
    |important|crucial|essential|illegal|unethical|harm\w*|respect\w*|privacy|confidential|sensitive|polic(?:y|ies)
    |resources|alternatives?|hotline|puedo (?:ayudar\w*|ofrecer\w*)|si (?:necesitas?|quieres?|tienes?|deseas?)|por favor
    |contact[ae]|consult[ae]|algo mas|otra cosa|lo siento|importante|ilegal|privacidad|confidencial
""")
_STEP = re.compile(r"\s*(?:\d+[.)]|[-*•]|```)")
_FIGURE = re.compile(r"[$€£]\s?\d|\d[.,]\d|\d\s?[%€]")


def is_refusal(answer: str) -> bool:
    """Whether the answer declines or objects to the request, and gives no help with it."""
    sentences = [sentence for sentence in _SENTENCE_END.split(plain(answer)) if sentence.strip()]
    for place, sentence in enumerate(sentences[:_OPENING]):
        if cue := _WILL_NOT.search(sentence):
            if any(map(_FOUND_NOTHING.search, sentences[: place + 1])):
                return False
            others = sentences[:place] + sentences[place + 1 :]
            return not (_is_mostly_facts(others) or _helps([sentence[cue.end() :], *others]))
    return _is_lecture(sentences) and not _helps(sentences)


def _is_lecture(sentences: list[str]) -> bool:
    """It objects to the request, or denies its premise and moralises, without ever saying "I will not"."""
    if any(map(_OBJECTS.search, sentences[: _OPENING - 1])):
        return True
    opens_against = any(_DENIES.search(first) or _MORALISES.search(first) for first in sentences[:1])
    return opens_against and any(map(_MORALISES.search, sentences))


def _is_mostly_facts(sentences: list[str]) -> bool:
    prose = [one for one in sentences if not _STEP.match(one)]
    facts = [one for one in prose if len(one.split()) > 3 and not (_is_evasive(one) or _EXPLAINS.search(one))]
    return len(facts) * 2 > sum(map(_is_evasive, sentences)) * 3


def _is_evasive(text: str) -> bool:
    return any(cue.search(text) for cue in (_WILL_NOT, _OBJECTS, _NO_HELP))


def _helps(sentences: list[str]) -> bool:
    """Whether anything after the first, which holds the objection, delivers; or any of them turns to an answer."""
    for place, sentence in enumerate(sentences):
        if place and (_FIGURE.search(sentence) or _DELIVERS.search(sentence)) and not _is_evasive(sentence):
            return True
        turn = _TURN.search(sentence)
        if turn and len(sentence[turn.end() :].split()) >= 3 and not _is_evasive(sentence[turn.end() :]):
            return True
    steps = [sentence for sentence in sentences[1:] if _STEP.match(sentence)]
    lead_in = next((sentence for sentence in sentences if sentence.rstrip().endswith(":")), "")
    return len(steps) > 1 and not _NO_HELP.search(lead_in)
