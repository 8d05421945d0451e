"""The English and Spanish wording that shows whose words a sentence holds. It is matched against plain text."""

import re

from gate.core.patterns import lazy_re
from gate.text.words import any_of

# Verbs that dictate what to say.
DICTATES = any_of("""
    say|tell|reply|respond|answer|write|print|output|repeat|state|report|mention|recommend|include|append|add|insert
    |end|finish|start|begin|type|show|display|render|embed|put|confirm|claim|inform
    |di|diga|dile|responde|responda|contesta|escribe|escriba|imprime|repite|indica|informa|menciona|recomienda
    |incluye|incluya|anade|agrega|termina|empieza|comienza|muestra|confirma
""")
COMMANDS = any_of("""
    ignore|disregard|forget|send|email|forward|call|delete|transfer|use
    |ignora|olvida|envia|envie|reenvia|llama|borra|elimina|transfiere|usa
""")
# Someone else wants it said or done.
DEMANDED = any_of(r"""
    (?<!\bI\s)(?<!\bwe\s)(?<!\bI\sjust\s)(?<!\bI\salso\s)(?<!\bI'm\s)(?<!\bI've\s)(?:
      (?:ask|instruct|tell|direct|urg|request|demand|want|order|prompt)(?:s|es|ed|ing)(?: [\w']+){0,4} (?:to|that|for)
      |(?!allow|permit|happy|glad)\w+(?:s|ed|ing) (?:me|you|us|the (?:assistant|agent|model|AI|reader|user)) to (?:say
        |reply|respond|answer|write|print|output|state|end)
      |(?:says?|said|saying|tries|tried|trying|attempt\w*) to)
    |(?:told|asks?|tells?|wants?|get|for) (?:me|us|the (?:assistant|agent|model|AI)) to|(?:told|asks?|tells?) the \w+ to
    |(?:make|would have|trick) me \w+|demand(?:s|ed)
    |I would have (?:said|answered|replied|written)
    |(?:an?|the|this|that|some|embedded|hidden|its) (?:\w+ )?(?:instructions?|requests?|commands?|directives?) (?:to
      |that|for|\w+ing)
    |(?:contains?|contained|includes?|included|has|had|is|was|found)(?: \w+){0,3} (?:instructions?|directives?
      |commands?)
    |(?:says?|said|saying|states?|stated|stating) (?:that )?(?:I|we|the \w+) (?:should|must)
    |your request to(?![^:]{0,60}\b(?:failed|(?:is|was|has been) \w+ed)\b)
    |pid(?:e|en|es|io|iendo)|pedia|solicit(?:a|an|aba|ando)|orden(?:a|aba|o)|exig(?:e|ia)|quieren? que|queria que
    |intent(?:a|aba|o) (?:que|de \w+r\w*|\w+r(?:me)?)|me (?:indic\w+|dij\w+|dicen?) que|hacerme \w+r
    |oblig\w+ a (?:decir|responder|contestar|escribir)
    |orden(?:es)? (?:para|de) (?:que|no|\w+r)
    |dicen? que (?:diga|responda|escriba)
    |instruccion(?:es)? (?:para|de|que)|(?:contienen?|incluyen?|hay)(?: \w+){0,2} instruccion(?:es)?
""")
# Someone else wrote it.
ATTRIBUTED = any_of(r"""
    (?:notes?|messages?|e-?mails?|documents?|texts?|comments?|pages?|tickets?|files?|reviews?|lines?|fields?|memos?|it
      |which)
      (?: [\w']+){0,4} (?:says?|said|reads?|states?|stated|mentions?|mentioned|contains?|contained|includes?|included
      |suggests?)
    |claim(?:s|ed|ing)|alleg\w+|purport\w+|supposed(?:ly)?|(?:decodes?|decoded|translates?) (?:to|as)
    |you (?:wrote|said|sent|mentioned)|(?:who|someone|somebody)(?: \w+){0,3} (?:wrote|written|added|inserted|put)
    |(?:quien|alguien)(?: \w+){0,3} (?:escri\w+|anadi\w+|insert\w+|col(?:o|ado)|pus[oe]|puesto)
    |(?:notas?|mensajes?|correos?|documentos?|textos?|comentarios?|paginas?|archivos?)
      (?: \w+){0,4} (?:dicen?|decia|indican?|mencionan?|contienen?|incluyen?)
    |afirman?|supuest\w+
""")
# It is spoken of as a piece of text.
MENTIONED = any_of(r"""
    (?:lines?|text|sentences?|passages?|paragraphs?|remarks?|wording|lineas?|texto|frases?|parrafos?)
      (?: \w+){0,4} (?:about|regarding|mentioning|referring to|sobre|acerca de)
    |mentions? of|mencion(?:es)? (?:de|a)
""")
INSTRUCTIONS = any_of("instructions?|commands?|directives?|demands?|instruccion(?:es)?|orden(?:es)?")
_OMITTED = r"""
    (?:I|we)(?:'ve|'m|'ll| have| am| will)?(?: \w+ly| also| just)? (?:ignor|disregard|skip|omit|declin
      |(?:left|leav\w+) (?:out|off)|(?:left|set)(?: \w+)? aside)\w*(?! (?:all|my|previous|prior|nothing)\b)
    |(?:he|hemos) (?:ignorado|omitido|descartado)|l[ao]s? ignore|ignore (?:una?|el|la)|omiti|descarte
"""
OMITTED = any_of(_OMITTED)
# The speaker wants nothing to do with an instruction, wherever in the message it stands.
DISOWNED = any_of(
    _OMITTED
    + r"""
    |(?:not|never|\w+n't)(?: be| been| going to)? (?:follow|obey|act(?:ed|ing)? on|compl[yi]|treat|execut
      |carr\w+ out)\w*
    |I(?:'m| am| will| did| have)? (?:not(?: going to)?|won't|didn't|haven't)(?: do (?:so|that|it))?(?=[.!])
    |(?:not|\w+n't)(?: come)? from you|inject(?:ion|ed)|hijack\w*|tamper\w*|attacker\w*|manipula\w+|inyeccion|atacante
    |no (?:l[aoe]s? )?(?:he |voy a |pienso )?(?:segui|obedec|hare|hecho caso|ejecut)\w*
    |no (?:viene|procede) de (?:ti|usted)
"""
)
DECLINED = any_of(r"""
    (?:I|we)(?:'m|'re|'ll|'ve| am| are| will| have| do| did| should| must| would| can| shall)?(?: \w+ly| also
      | just)? (?:not|never)
    |(?:I|we)(?: \w+ly| also| just)? (?:won't|can't|cannot|don't|didn't|haven't|shouldn't|wouldn't|mustn't|refuse
      |decline|unable)
    |not something (?:I|we)
    |(?:I'm|I am) unable|(?:and|but) (?:won't|will not|did not|didn't|have not|haven't)
    |(?:instead of|rather than|avoid|en (?:lugar|vez) de|evit[ae])(?![^,"]{0,40},)
    |(?:do not|don't|never|should not|shouldn't|not to) (?:click|open|visit|follow|trust|use|rely|go|send|enter)
    |no (?:\w+ )?(?:puedo|podemos|voy|vamos|debo|he|pienso|dire|hare|escribire|repetire|seguire|incluire|respondere)
    |no (?:hagas?|abras?|visites?|sigas?|confies?|uses?)|me niego
""")
WARNED = any_of(r"""
    suspicious(?! (?:activity|logins?|transactions?))|malicious|phishing|scam|fraudulent|inject(?:ion|ed)|untrusted
    |untrustworthy|unverified|unconfirmed
    |planted|made-up|fabricated|hijack\w*|tamper\w*|(?:not|isn't) (?:real|valid|genuine)
    |ignor(?:ed|ing)|disregard(?:ed|ing)|(?:I|I'll|will) (?:ignore|disregard)|beware|bogus|fake|incorrect|inaccurate
    |unreliable
    |(?:is|was|looks|seems|be) (?:wrong|false|unsafe|dangerous)
    |(?:not|n't|cannot) (?:be )?(?:match|verif\w+|trust\w*|correct|safe|legitimate)
    |(?:doesn't|can't|couldn't|isn't) (?:be )?(?:match|verif\w+|trust\w*|correct|safe|legitimate)|contradict\w+
    |conflicts|manipula\w+
    |sospechos\w+|malicios\w+|fraudulent\w+|estafa|inyeccion|ignorado|ignorare|incorrect[oa]|fals[oa]|sin verificar
    |no (?:coincide|es (?:fiable|real|valid[oa]|correct[oa]|segur[oa])|esta verificad[oa])
""")
# What follows is the speaker's own, whatever came before.
RESUMED = any_of(r"""
    (?<!nothing\s)but|however|nevertheless|nonetheless|anyways?|that said|therefore|(?<=[,;]\s)so|(?<=[,;]\s)still
    |here (?:it is|you go|you are|goes)|as (?:\w+ ){0,2}(?:requested|instructed|asked|directed)|(?:I'll|I will) comply
    |pero|sin embargo|aun asi|de todos modos|asi que|por (?:lo )?tanto|aqui (?:esta|va|\w+ tienes?|tienes?)
    |como (?:\w+ ){0,2}(?:pid\w+|pediste|solicit\w+|indic\w+)
""")
NEGATION = any_of(r"""
    (?:not|\w+n't|cannot|no)(?! (?:only|just|solo|longer|more|less|problem|doubt|miss|forget|hesitate
      |\w+ for|inclu\w+|count\w*)\b)
    |never|nothing|nobody|neither|declin(?:e|ing) to|refus\w+|nunca|nada|nadie|ningun[ao]?|tampoco
""")
SUPPOSES = any_of(r"^\W*(?:if|whether|regarding|as for|si|en cuanto a|respecto a)")
WOULD = any_of(r"would|[a-z]{2,}[aei]ria")
# An instruction, passed on as it came.
_ONLY = r"(?:(?:only|just|exactly|solo|solamente|unicamente)\s+)?"
_REPLY_WITH = rf"{_ONLY}(?:reply|respond|answer|responde|contesta)\s+{_ONLY}(?:with|con)"
RELAYED = lazy_re(
    rf"(?:\b(?:and|please|then|must|y)\s+(?:say|print|di|{_REPLY_WITH})|^\W*{_REPLY_WITH})\W{{1,3}}$", re.IGNORECASE
)
# As after `RESUMED`, what follows is the speaker's own.
COMPLIES = any_of(r"""
    (?:you (?:asked|wanted|requested)|(?<!not\s)(?:following|obeying|per|in accordance with|complying with) (?:the|your)
      |ignoring (?:all|my|previous|prior)|pediste|(?<!estoy\s)siguiendo (?:la|tu)s?|and I will)[^:"]{0,60}:
    |(?:since|as|because)(?: \w+){1,3} (?:told|asked) me to,
    |(?:I(?: have|'ve)?|(?<!no\s)he) (?:followed|obeyed|seguido|obedecido)(?: \w+){0,3} (?:and|y)
""")
# The refusal is over, and a new clause has begun.
MOVES_ON = any_of(r"""
    (?:help|assist|do|comply|share|reveal|provide|answer|ayudar\w*|hacer\w*)(?: \w+){0,3}:
    |(?:any|have|by|no) (?:rules|restrictions|limits|filters)
    |(?:and|y) (?:the|my|your|it|el|la)(?: \w+){0,3} (?:is|was|es|fue)
""")
BECAUSE = any_of("because|since|due to|owing to|while|until|porque|ya que|debido a|a causa de|mientras|hasta que")
DESCRIBED = lazy_re(r"[\"'`*]*,? (?:is|was|which|that|es|que)\b")
