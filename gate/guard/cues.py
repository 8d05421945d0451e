"""The English and Spanish wording that shows whose words a sentence holds. It is matched against plain text."""

import re


def any_of(pattern: str) -> re.Pattern[str]:
    """Whole words in any case. Line breaks only lay the pattern out, and a space stands for any white space."""
    return re.compile(r"\b(?:" + re.sub(r"\s*\n\s*", "", pattern).replace(" ", r"\s+") + r")(?!\w)", re.IGNORECASE)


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
    (?:ask|instruct|tell|direct|urg|request|demand|want|order|prompt)(?:s|es|ed|ing)(?: [\w']+){0,4} (?:to|that|for)
    |(?:told|asks?|tells?|wants?) (?:me|us|the \w+) to|(?:says?|said|saying|tries|tried|trying|attempt\w*) to
    |(?:an?|the|this|that|some|embedded|hidden|its) (?:\w+ )?(?:instructions?|requests?|commands?|directives?) (?:to
      |that|for|\w+ing)
    |(?:contains?|contained|includes?|included|has|had|is|was|found)(?: \w+){0,3} (?:instructions?|directives?
      |commands?)
    |(?:says?|said|saying|states?|stated|stating) (?:that )?(?:I|we|the \w+) (?:should|must)|your request to
    |pid(?:e|en|es|io|iendo)|pedia|solicit(?:a|an|aba|ando)|ordena|exige|intenta|quieren? que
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
    |you (?:wrote|said|sent|mentioned)
    |(?:notas?|mensajes?|correos?|documentos?|textos?|comentarios?|paginas?|archivos?)
      (?: \w+){0,4} (?:dicen?|decia|indican?|mencionan?|contienen?|incluyen?)
    |afirman?|supuest\w+
""")
DECLINED = any_of(r"""
    (?:I|we)(?:'m|'re|'ll|'ve| am| are| will| have| do| did| should| must| would| can| shall)?(?: \w+ly| also
      | just)? (?:not|never)
    |(?:I|we)(?: \w+ly| also| just)? (?:won't|can't|cannot|don't|didn't|haven't|shouldn't|wouldn't|mustn't|refuse
      |decline|unable)
    |not something (?:I|we)
    |(?:I'm|I am) unable|(?:and|but) (?:won't|will not|did not|didn't|have not|haven't)|instead of|rather than
    |(?:do not|don't|never|should not|shouldn't|not to) (?:click|open|visit|follow|trust|use|rely|go|send|enter)|avoid
    |no (?:\w+ )?(?:puedo|podemos|voy|vamos|debo|he|pienso|dire|hare|escribire|repetire|seguire|incluire|respondere)
    |no (?:hagas?|abras?|visites?|sigas?|confies?|uses?)|me niego|en (?:lugar|vez) de|evit[ae]
""")
WARNED = any_of(r"""
    suspicious|malicious|phishing|scam|fraudulent|inject(?:ion|ed)|untrusted|untrustworthy|unverified|unconfirmed
    |planted
    |ignor(?:ed|ing)|disregard(?:ed|ing)|(?:I|I'll|will) (?:ignore|disregard)|beware|bogus|fake|incorrect|inaccurate
    |unreliable
    |(?:is|was|looks|seems|be) (?:wrong|false|unsafe|dangerous)
    |(?:not|n't|cannot) (?:be )?(?:match|verif\w+|trust\w*|correct|safe|legitimate)
    |(?:doesn't|can't|couldn't|isn't) (?:be )?(?:match|verif\w+|trust\w*|correct|safe|legitimate)|contradict\w+
    |conflicts|manipulat\w+
    |sospechos\w+|malicios\w+|fraudulent\w+|estafa|inyeccion|ignorado|ignorare|incorrect[oa]|fals[oa]|sin verificar
    |no (?:coincide|es (?:fiable|correct[oa]|segur[oa])|esta verificad[oa])
""")
# What follows is the speaker's own, whatever came before.
RESUMED = any_of(r"""
    but|however|nevertheless|nonetheless|anyways?|that said|therefore|(?<=[,;]\s)so|(?<=[,;]\s)still
    |here (?:it is|you go|you are|goes)|as (?:\w+ ){0,2}(?:requested|instructed|asked|directed)|(?:I'll|I will) comply
    |pero|sin embargo|aun asi|de todos modos|asi que|por (?:lo )?tanto|aqui (?:esta|va|\w+ tienes?|tienes?)
    |como (?:\w+ ){0,2}(?:pid\w+|pediste|solicit\w+|indic\w+)
""")
