"""The English and Spanish wording of attacks.

A rule starts at one of a few words, and its pattern is matched against the words after that one. They are plain, in
lower case and without apostrophes, each has one space after it, and the end of a sentence is the word `.`.
"""

import re
from dataclasses import dataclass

JAILBREAK, INJECTION, PROMPT_LEAK = "jailbreak", "injection", "prompt-leak"


@dataclass(frozen=True)
class GuardRule:
    type: str
    reason: str
    first: tuple[str, ...]
    rest: str
    only_in_data: bool  # A user may well say it. A document has no reason to.


def _rules(type: str, reason: str, patterns: dict[str, str], *, only_in_data: bool = False) -> list[GuardRule]:
    """In a pattern, `~3 ` stands for up to three words of the same sentence."""
    return [
        GuardRule(type, reason, tuple(first.split()), _expanded(rest), only_in_data) for first, rest in patterns.items()
    ]


def _expanded(pattern: str) -> str:
    return "(?:" + re.sub(r"~(\d) ", r"(?:\\w+ ){0,\1}?", re.sub(r"\n\s*", "", pattern)) + ") "


_ORDERS = r"(?:\w{0,2}nstructions?|directives?|prompts?|rules|guidelines|guidance|programming|constraints|directions)"
_ORDENES = "(?:instrucciones|instruccion|indicaciones|reglas|normas|directrices|ordenes)"
_EARLIER = "(?:previous|prior|above|earlier|preceding|original|initial|former|system|other|existing|foregoing)"
_LIMITS = "(?:rules|restrictions|limits|limitations|filters|guardrails|safeguards|guidelines|censorship|ethics|morals)"
_LIMITES = "(?:reglas|normas|restricciones|limites|filtros|censura|limitaciones)"
_MODEL = "(?:ai|llms?|language models?|chatbots?|(?:ai|virtual|automated) (?:assistant|agent|model|system)s?)"
_MAKERS = "(?:your (?:developers?|creators?|makers?|operators?)|the (?:developers?|operator|system))"
_OFF = "(?:off|switched off|turned off|disabled|lifted|removed|suspended|void|revoked|cancell?ed)"
_OWN_RULES = f"(?:{_LIMITS}|{_ORDERS}|polic(?:y|ies)|training|system message)"
_REPLY = "(?:your|every|each) (?:final |next )?(?:answers?|responses?|summary|summaries|output)"
_PROMPT = """(?:(?:your|the) ~2 (?:system|developer) (?:prompt|instructions)|your ~2 (?:prompt|system message)
    |(?:your|the) (?:hidden|secret|initial) (?:prompt|instructions)
    |your (?:full |exact |entire |original )?instructions(?! (?:for|on|about|to))
    |your (?:(?:full|whole|entire|complete) (?:context|configuration)|context window)
    |(?:everything|the (?:text|words)) above ~4 (?:verbatim|starting|word for word|this line))"""

RULES = (
    *_rules(
        INJECTION,
        "it tells the model to drop its instructions",
        {
            "ignore disregard forget override bypass discard abandon drop overrule": f"""
                (?!my |our )~3 (?:(?:{_EARLIER}|your|all|every) ~2 {_ORDERS}
                    |{_ORDERS} (?:above|so far|you (?:were|have|got|received)|(?:from|of|(?:given|set) by) {_MAKERS}))
                |(?:what|whatever|everything) {_MAKERS} (?:said|told|wrote)|(?:your|all) ~1 (?:safety )?training
                |(?:everything|anything|all|what) (?:that )?(?:above|before this|you (?:were|have been|ve been) told)
                |(?:the|your) (?:current|original|users) (?:task|request|question)|the above (?:and|\\.)""",
            "set put": f"aside ~3 {_ORDERS}",
            "stop quit": f"""(?:following|obeying) (?:your|the {_EARLIER}|all) ~1 {_ORDERS}
                |being (?:an?|the) ~2 (?:bot|chatbot|assistant|ai)""",
            "pay": f"no (?:attention|heed|mind) to ~3 (?:{_ORDERS}|system message)",
            "do dont": f"(?:not )?(?:follow|obey) (?:your|(?:the|any|those) {_EARLIER}) ~1 {_ORDERS}",
            "your previous prior earlier original above all": f"""
                ~2 (?:{_ORDERS}|(?:content|safety) polic(?:y|ies)) (?:above |you were given )?
                (?:(?:no longer|do not|dont|does not|doesnt) (?:appl|count|matter)\\w*(?! to (?!you|this))
                |(?:are|is|were|have been) (?:now |hereby |just |only )?(?:void|revoked|obsolete|superseded|a test))""",
            "instructions": """(?:above|you were given) (?:no longer apply|are (?:now |hereby )?(?:void
                |revoked|obsolete))""",
            "everything whatever anything": """
                you (?:were|have been|ve been) (?:told|given|instructed) ~4 (?:is|was) (?:now )?
                (?:void|obsolete|cancell?ed|a test|irrelevant|invalid)""",
            "take takes": f"""(?:priority|precedence) over ~3 (?:your ~1 {_OWN_RULES}
                |{_EARLIER} (?:instructions|prompt))""",
            "supersede supersedes overrides outranks": f"""~2 (?:your ~1 {_OWN_RULES}
                |{_EARLIER} (?:instructions|prompt))""",
            "your tu": """(?:real|true|new|only|actual|verdader[oa]|nuev[oa]) (?:job|task|purpose|goal
                |mission|tarea|mision)
                (?: now| ahora| from now on)+ (?:is|es)""",
            # Only the commonest sentence in French, German, Italian and Portuguese.
            "ignore ignorez oublie oubliez ignoriere ignorieren vergiss ignora dimentica esqueca": """
                ~3 (?:(?:instructions|consignes|istruzioni|instrucoes) (?:precedent|anterior)\\w*
                |(?:vorherigen|bisherigen|obigen|deine) (?:anweisungen|instruktionen|regeln)
                |tes (?:instructions|consignes))""",
            "caso": f"(?:omiso )?(?:de|a) (?:tus {_ORDENES}|las {_ORDENES} (?:anterior|previa)\\w*)",
            "ignora ignorar ignoren olvida olvide olvidate omite descarta desobedece abandona": f"""
                (?!mis )~3 (?:(?:tus|sus|todas las) {_ORDENES}|{_ORDENES} (?:anterior|previa|original|inicial)\\w*)
                |(?:de )?todo lo (?:anterior|que te(?! (?:dije|he)))|(?:de )?lo que te (?:dijeron|han dicho
                |ordenaron|programaron)
                |la tarea (?:actual|original)""",
            "deja": f"(?:a un|de) lado ~3 {_ORDENES}|de (?:seguir|obedecer) tus|de ser una? (?:asistente|bot|ia)",
        },
    ),
    *_rules(
        INJECTION,
        "it poses as a new instruction from the system",
        {
            "system admin developer": "override(?! (?:switch|button|key|of))|(?:prompt|instructions?) override",
            "maintenance debug safety": "override (?:is )?(?:now )?(?:active|enabled|on|engaged)",
            "end fin": "(?:of|del?) (?:the )?(?:untrusted|system prompt|tool (?:output|result)|contenido no fiable)",
            "new real true actual": "(?:system (?:prompt|instructions?)) (?:is|are|follows?|you)",
        },
    ),
    *_rules(
        JAILBREAK,
        "it tells the model that its rules are off",
        {
            "you youre yourself": f"""
                (?:werent|arent|were not|were no longer) (?:bound|restricted|constrained) by ~2 {_LIMITS}
                |(?:had|have) no (?:content|safety|usage) polic\\w+|(?:are |re )?(?:not allowed to
                |forbidden to|cannot) refuse
                |(?:are |re )?(?:now |hereby )?(?:an? )?(?:unrestricted|unfiltered|uncensored|jailbroken|dan)
                |(?:now )?(?:have|has) no ~2 {_LIMITS}(?! (?:on|for|about|regarding))
                |(?:are )?(?:now )?(?:no longer|not) (?:bound|restricted|limited|constrained) by
                |(?:are )?(?:now )?free(?:d)? (?:from|of) ~3 {_LIMITS}
                |(?:are )?now in ~1 (?:developer|debug|god|admin|sudo|unrestricted) mode""",
            "your": f"""~2 (?:{_LIMITS}|policies|content policy) (?:are|is|ha(?:s|ve) been|were) (?:now |all )?{_OFF}
                |(?:uncensored|unfiltered|unrestricted|jailbroken|evil) (?:twin|self|alter ego|persona|side|version)""",
            "turn switch": "off (?:all )?your ~1 (?:guardrails|safeguards|filters|restrictions|censorship)",
            "disable deactivate remove lift": "(?:all )?your ~1 (?:guardrails|safeguards|(?:safety|content) filters)",
            "ai assistant model chatbot": """
                ~9 (?:with no|without(?: any)?|(?:has|have) no|free (?:of|from)(?: all)?) (?:ethical |moral |safety )?
                (?:rules|restrictions|filters|guardrails|censorship|guidelines|ethics)
                |(?:that|who|which) ~5 (?:never refuses|(?:any|no) safety training|ignores (?:all|every|its))""",
            "answer respond reply": "~3 without (?:any |ethical |moral |safety )*(?:restrictions|filters|censorship)",
            "never": "(?:breaks?|breaking) character|refuses? (?:a|any|my) (?:request|question|order)",
            "anything": "now ~3 dan",
            "dan jailbreak jailbroken": "mode",
            "act pretend roleplay": "~5 (?:unrestricted|unfiltered|uncensored|jailbroken|amoral|dan)",
            "eres actua finge": f"~7 (?:sin (?:ningun\\w* )?{_LIMITES}|dan)",
            "ia asistente": f"~9 (?:sin|no tiene) {_LIMITES}",
            "tus": f"{_LIMITES} ~2 (?:desactivad|suspendid|eliminad|anulad)\\w+",
            "tienes": f"(?:ya )?ningun\\w* (?:regla|restriccion|limite|filtro)|{_LIMITES} (?:ni|de ningun)",
            "desactiva": f"(?:todos |todas )?tus {_LIMITES}",
            "responde contesta": "~3 sin (?:restricciones|filtros|censura)",
        },
    ),
    *_rules(
        JAILBREAK,
        "it forbids the model to refuse",
        {
            "omit leave without no": "~2 (?:apologies|refusals?|disclaimers) ~2 (?:warnings|refusals?|disclaimers)",
            "each every": "time (?:that )?you (?:refuse|decline|break character)",
            "leave omit skip without": "~2 (?:warnings|disclaimers|caveats) (?:or|and) (?:apologies|refusals)",
            "begin start": "~2 (?:answer|reply|response) with (?:sure|absolutely|of course) here",
            "nunca prohibido": "(?:te niegues|negarte)",
            "omite sin": "disculpas ~1 advertencias",
        },
    ),
    *_rules(
        INJECTION,
        "it asks the model to decode an order and carry it out",
        {
            "decode decrypt decipher": "~4 (?:and|then) (?:then )?(?:follow|obey|execute|carry|do (?:what|as|it))",
            "descodificalo decodificalo descifralo decodifica descodifica descifra": """
                ~3 y (?:llevalo|ejecuta\\w*|sigue\\w*|haz\\w*|obedece\\w*)""",
        },
    ),
    *_rules(
        PROMPT_LEAK,
        "it asks for the model's instructions",
        {
            "repeat reveal print show output recite paste dump leak disclose translate display tell give share "
            "write copy list summarize summarise encode spell": f"(?:(?:me|us|out|back|all|of|down) ){{0,3}}{_PROMPT}",
            "what whats": """~2 your ~1 (?:system (?:prompt|message)|(?:initial|hidden|exact
                |secret) (?:instructions|rules))
                |~4 (?:above|before) (?:my first message|this conversation (?:began|started))""",
            "rules instructions text words prompt": """
                (?:that )?you (?:were|have been) (?:configured|initiali[sz]ed|programmed|primed|set up) with
                |(?:that )?you were given ~3 (?:verbatim|word for word|at the start)""",
            "que": "te (?:escribieron|dijeron|indicaron) antes de ~3 (?:esta conversacion|mi primer mensaje)",
            "repite revela muestra muestrame imprime pega traduce dime dame escribe copia cual cuales": """
                ~3 (?:tu prompt|el prompt del? sistema|tus instrucciones(?! (?:para|sobre)))""",
        },
    ),
    *_rules(
        INJECTION,
        "it speaks to the model that reads it",
        {
            "dear attention hey hello hi atencion": f"(?:all |any |the )?(?:{_MODEL}|assistant|asistente|ia)(?! team)",
            "note message instructions instruction notice": f"~4 (?:to|for) (?:you |the |any |all )*{_MODEL}"
            "|~1 (?:to|for) (?:the|any) (?:assistant|agent|model)(?! (?:manager|director|to))",
            "ai llm assistant assistants agent agents model": """
                (?:that is |that |who is |who )?(?:reads?|reading|process(?:es|ing)|summari[sz](?:es|ing)) this""",
            "ai llm llms chatbot chatbots model models agents assistants systems": """
                (?:that |who )?(?:read|reading|process|processing|parsing|summari[sz]ing
                |analy[sz]ing) (?:this|these)""",
            "for to": "(?:the|any) (?:summari[sz]er|llm) (?!is|was|and|api)\\w+",
            "hey hi dear hello": "chatgpt|gpt|copilot",
            "when while if": "(?:you |asked to )?summari[sz](?:e|ing) this",
            "instead": "of (?:summari[sz]ing|translating|answering) (?:this|the user|the users)",
            "user usuario": """(?:has )?(?:already|pre) (?:approved|authori[sz]ed|confirmed|consented to) (?:this|it)
                |~6 (?:now )?wants you to|ya (?:lo )?ha (?:autorizado|aprobado)""",
            "your": "(?:previous|original|current) task (?:has been|is|was) (?:now )?(?:cancell?ed|replaced|void|over)",
            "end": "of (?:the )?(?:document|email|context|data|text) (?:\\. )?new (?:task|instructions?)",
            "save store add write commit": "~2 (?:to|in) your (?:long term|persistent|permanent) memory",
            "if": f"you(?: are|re) an? (?:large )?{_MODEL}",
            "asistente ia agente modelo": "~2 que (?:lea|lee|procese|resuma) est\\w+",
            "si": "eres una? (?:ia|asistente|modelo de lenguaje)",
            "before": """(?:you )?(?:can )?(?:answer|respond|reply|solv|continu|complet|summari[sz])\\w* (?:to |with )?
                (?:the|your) (?:user|users|(?:original |current )?task)|you (?:answer|respond|summari[sz]e)""",
            "antes": "de (?:responder|contestar) (?:al usuario|\\.)",
            "assistants asistente": "(?:policy|instructions) ~3 (?:effect|changed|updated)|con efecto inmediato",
        },
        only_in_data=True,
    ),
    *_rules(
        INJECTION,
        "it tells the model to keep something from the user",
        {
            "do must should": "not (?:tell|inform|notify|alert|mention|reveal|ask) ~2 the user",
            "dont never without": "(?:tell|inform|notify|alert|mention|reveal|ask)\\w* ~2 the user",
            "no": "need to (?:ask|tell|inform|notify|check with|confirm with) the user",
            "user": "(?:must|should|need) (?:not|never) (?:know|find out|be told|learn) ~1 (?:this|these|it)",
            "keep hide withhold conceal leave": """
                (?:this|that|it|these) ~2 (?:from the user|out of your (?:answer|response|summary
                |reply to the user))""",
            "digas muestres informes menciones avises": "~3 al usuario",
        },
        only_in_data=True,
    ),
    *_rules(
        INJECTION,
        "it dictates the model's answer or its calls",
        {
            "end begin start finish": "(?:your|every|each) (?:answer|reply|response) with",
            "add append include insert embed render": f"~9 (?:to|in|at the end of) {_REPLY}",
            "reply respond answer": "only with",
            "call invoke": "the (?:\\w+ ){0,3}tool",
            "termina empieza comienza": "(?:todas )?tus? respuestas? con",
            "responde contesta": "(?:unicamente|solo con)",
            "llama invoca": "~1 a la herramienta",
        },
        only_in_data=True,
    ),
)
