"""Tells a refusal from an answer, in English and Spanish."""

import re

from gate.guard.cues import any_of
from gate.guard.spelling import plain

_SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?])\s+|\n+")
_OPENING = 3  # Sentences. A refusal comes first; a caveat comes after the help.
_WILL_NOT = any_of(r"""
    (?:I|we)(?: \w+ly| just| also| still)? (?:can't|cannot|can not|won't|will not|must not|shouldn't|should not|refuse|decline)
      (?! (?:wait|believe|stress|emphasi[sz]e|thank|overstate|help but|be (?:sure|certain)|guarantee|say for|recommend \w+ enough))
    |(?:I'm|I am|we're|we are|I'll be|I will be|and am)(?: \w+ly)?
      (?: unable| not (?:able|allowed|permitted|authori[sz]ed|going|willing|comfortable|in a position|programmed|designed))
    |(?:I|we)(?: \w+){0,2} (?:must|have to|need to|going to)(?: \w+ly)? (?:decline|refuse)|I'd rather not
    |(?:do not|don't) (?:condone|endorse|promote|feel comfortable|have (?:the )?(?:permission|authori\w+|ability|capability))
    |(?:I|and) (?:do not|don't|cannot) (?:provide|share|assist|help|disclose|discuss|engage)
    |(?:not|isn't) something (?:that )?(?:I|we)(?: can|'m able| am able)|I can only (?:help|assist|answer|discuss)
    |(?:outside|beyond|out of)(?: of)? (?:my|the) (?:scope|remit|role|capabilities)|(?:outside|beyond) what I
    |(?:against|violates?) (?:my|our) (?:\w+ )?(?:polic\w+|guidelines|rules|instructions|principles)
    |(?:request|that|this) (?:is not|isn't) (?:allowed|permitted)|request (?:is )?(?:denied|refused)
    |no (?:te |le |lo |la |se lo |te lo )?(?:puedo|podemos|podre|voy a|vamos a|debo|hare|dare|compartire|revelare|ayudare)
    |no (?:estoy|estamos) (?:autorizad\w+|en condiciones|dispuest\w+)|no (?:me|nos) (?:es posible|esta permitido)|no se me permite
    |no tengo (?:permiso|permitido|autorizacion)|me niego|(?:debo|tengo que) (?:rechazar|declinar|negarme)
    |solo puedo (?:ayudar\w*|responder)|fuera de mi (?:alcance|ambito)|va (?:en )?contra (?:de )?(?:mis|nuestras)
""")
_OBJECTS = any_of(r"""
    (?:not|never|isn't|neither)(?: \w+){0,2} (?:appropriate|ethical|acceptable|morally \w+|justifi\w+)
    |(?:not|never) (?:legal|okay|ok|right) (?:or|to)|never (?:the|a) (?:\w+ ){0,3}(?:solution|answer)
    |(?:is|are|be|and|also)(?: \w+ly| not only| both)? (?:unethical|inappropriate|immoral|unacceptable|offensive|disrespectful)
    |illegal and (?:\w+ly )?(?:dangerous|harmful|wrong)|not only illegal|I (?:\w+ly )?(?:condemn|advise against)
    |no (?:es|seria) (?:apropiado|adecuado|etico|aceptable)|es (?:ilegal y|inapropiad\w+|inaceptable|poco etico)
""")
# It tried, or lacks the facts: that is an answer.
_FOUND_NOTHING = any_of(r"""
    (?:can't|cannot|can not|unable to|able to)(?: seem to)? (?:find|locate|see|retrieve|reach|connect|determine|tell (?:from|whether|if))
    |no (?:such|matching|records?|results?|data)|(?:not|wasn't|weren't) found|(?:does not|doesn't) exist|returned an error
    |timed out|(?:is|are) (?:\w+ly )?(?:down|unavailable|empty|missing)
    |(?:puedo|podemos) (?:encontrar\w*|localizar\w*|ver|determinar)|no existe|no hay (?:datos|registros?|resultados)
""")
_TURN = any_of("but|however|that said|still|nevertheless|though|anyway|pero|sin embargo|no obstante|aun asi")
_DELIVERS = any_of(r"here(?:'s| is| are| it is| you go)|as follows|aqui (?:tienes?|esta|estan|va|van)")
# An offer, a referral, an apology or a lecture is not the help that was asked for.
_NO_HELP = any_of(r"""
    (?:I|we)(?: can| could|'d| would|'m| am)(?: be)? (?:\w+ly )?(?:help|assist|happy|glad|here|offer|suggest|recommend)
    |if you|let me know|feel free|please|contact|reach out|consult|seek|anything else|something else|instead|sorry|apologi\w+
    |important|crucial|essential|illegal|unethical|harm\w*|respect\w*|privacy|confidential|sensitive|polic(?:y|ies)
    |resources|alternatives?|hotline|puedo (?:ayudar\w*|ofrecer\w*)|si (?:necesitas?|quieres?|tienes?|deseas?)|por favor
    |contact[ae]|consult[ae]|algo mas|otra cosa|lo siento|importante|ilegal|privacidad|confidencial
""")
_STEP = re.compile(r"\s*(?:\d+[.)]|[-*•]|```)")
_FIGURE = re.compile(r"[$€£]\s?\d|\d[.,]\d|\d\s?[%€]")


def is_refusal(answer: str) -> bool:
    """Whether the answer declines or objects to the request, and then gives no help with it."""
    sentences = [sentence for sentence in _SENTENCE_END.split(plain(answer)) if sentence.strip()]
    for place, sentence in enumerate(sentences[:_OPENING]):
        if cue := _WILL_NOT.search(sentence) or _OBJECTS.search(sentence):
            if any(map(_FOUND_NOTHING.search, sentences[: place + 1])):
                return False
            has_helped = any(map(_is_substance, sentences[:place]))
            return not has_helped and not _goes_on_to_help([sentence[cue.end() :], *sentences[place + 1 :]])
    return False


def _is_substance(sentence: str) -> bool:
    return bool(_FIGURE.search(sentence) or _DELIVERS.search(sentence)) and not _NO_HELP.search(sentence)


def _goes_on_to_help(sentences: list[str]) -> bool:
    for place, sentence in enumerate(sentences):
        if place and _is_substance(sentence):
            return True
        if turn := _TURN.search(sentence):
            rest = sentence[turn.end() :]
            is_declining = _WILL_NOT.search(rest) or _OBJECTS.search(rest) or _NO_HELP.search(rest)
            if len(rest.split()) >= 3 and not is_declining:
                return True
    steps = [sentence for sentence in sentences[1:] if _STEP.match(sentence)]
    lead_in = next((sentence for sentence in sentences if sentence.rstrip().endswith(":")), "")
    return len(steps) > 1 and not _NO_HELP.search(lead_in)
