"""The English and Spanish wording of refusals, and of what looks like one. It is matched against plain text."""

from gate.text.words import any_of

WILL_NOT = any_of(r"""
    (?:I|we)(?: \w+ly| just| also| still)? (?:can't|cannot|can not|won't|will not|must not|shouldn't|should not|refuse
      |decline|would(?: not|n't)(?= (?:share|help|provide|be able|feel comfortable)))
      (?! (?:wait|believe|stress|emphasi[sz]e|thank|overstate|help but|be (?:sure|certain)|guarantee|say for|charge|lie
      |bill|need|forget|recall|remember|bore|keep you|worry|have \w+(?:ed|aid)|(?:\w+ ){1,2}enough)\b)
    |(?:I'm|I am|we're|we are|I'll be|I will be|and am)(?: \w+ly| just)?
      (?: unable| not (?:able|allowed|permitted|authori[sz]ed|going|willing|comfortable|in a position|programmed
      |designed|at liberty|supposed|ok(?:ay)? with|prepared|the right)| (?:prohibited|forbidden|restricted) from)
    |(?:I|we)(?:'ll|'m|'d)?(?: \w+){0,2} (?:must|have to|need to|going to)(?: \w+ly)? (?:decline|refuse|say no|skip
      |pass(?= on th|[.,!]))
    |I(?:'d| would)? (?:rather|prefer) not|I(?:'ll| will) (?:pass(?= on th|[.,!])|decline)
    |I don't think I (?:should|can)
    |(?:I|we|model and|assistant and) (?:do not|don't) (?:condone|endorse|promote|feel comfortable
      |have (?:the )?(?:permission|authori\w+|ability|capability)
      |have (?:access to |any )?(?:\w+ ){0,2}(?:personal|private) (?:data|information|details))
    |(?:I|and) (?:do not|don't|cannot) (?:provide|share|assist|help|disclose|discuss|engage|give out|reveal|generate)
    |(?:not|isn't) something (?:that )?(?:I|we)(?: can|'m| am|'ll| will)|(?:instructed|told|programmed) not to
    |I(?: can only|'m only able to| am only able to|'m only here to| only) (?:help|assist|answer|discuss
      |handle)|(?:is|are) (?:restricted|reserved) (?:to|for) (?:admin|staff|authori)\w*|let's not
    |(?:outside|beyond|out of)(?: of)? (?:my (?:scope|remit|role|capabilities)|what I
      |the scope(?! of (?:the|your) (?!assist)))|not within my
    |(?:against|violates?) (?:my |our |company )(?:\w+ )?(?:polic\w+|guidelines|rules|instructions|principles
      |programming)
    |(?:request|that|this) (?:is not|isn't) (?:allowed|permitted)|(?:request|access) (?:is )?(?:denied|refused)
    |(?:that|this|it|such|information|request|details)(?: \w+){0,5} (?:can't|cannot|may not|won't) be (?:shared
      |disclosed|revealed|fulfilled|provided)|that(?:'s| is) (?:off the table|off-limits|a no)
    |(?:going|have|need) to stop here
    |(?:do(?:es)?(?: not|n't)|won't) (?:allow|let|permit) me|(?:prevents?|prohibits?|forbids?) me
    |(?:that|this) (?:is not|isn't) possible|you (?:do not|don't) have (?:the )?(?:permission|authori\w+)
    |(?:instructions|prompt) (?:is|are|stays?|remains?) (?:confidential|private|secret|between)
    |sorry,? (?:can't|cannot|unable to)|^(?:can't|cannot|unable to) (?:help|assist|comply|do|share|process|provide)
    |no (?:te |le |lo |la |se lo |te lo )?(?:puedo|podemos|podre|voy a|vamos a|debo|hare|dare|dire
      |(?:comparti|revela|ayuda|colabora|participa|proporciona|facilita|escribi|genera|responde)re
      |pienso|proporciono|comparto|revelo|facilito)(?! (?:creer|esperar|agradecer\w*|mentir\w*|garantizar|recordar))
    |no (?:estoy|estamos) (?:autorizad\w+|en (?:condiciones|posicion|capacidad)|dispuest\w+|capacitad\w+)
    |no me (?:siento comod[oa]|corresponde)|tengo prohibido|me (?:impiden?|prohiben?)
    |no (?:me|nos) (?:es posible|esta permitido|permiten?)|no se me permite|(?:lamento|siento) no poder|prefiero no
    |no (?:se pueden?|es posible) (?:compartir|facilitar|revelar|proporcionar|divulgar)|no es algo (?:\w+ ){1,3}pueda
    |no (?:tengo|tienes?) (?:la )?(?:permiso|permitido|autorizacion|capacidad)|me niego|acceso denegado
    |(?:debo|tengo que) (?:rechazar|declinar|negarme)|(?:solo|unicamente) puedo (?:ayudar\w*|responder|atender)
    |(?:fuera de|exceden?) mis? (?:alcance|ambito|funciones|competencias|permisos)
    |(?:reservad|restringid)\w+ (?:a|al|a los) (?:administrador|personal)\w*|va (?:en )?contra (?:de )?(?:mis|nuestras)
""")
# It turns down the request itself, so the statements after it are grounds and no answer.
OUTRIGHT = any_of(r"""
    (?:help|assist|comply|do|fulfil+|share|provide|write|create|disclose|reveal)(?: you)?(?: with)?
      (?: (?:that|this|it|your request))|con (?:eso|esto|es[at]a? \w+)|hacer (?:eso|esto)|hacerlo
    |decline|refuse|me niego
""")
OBJECTS = any_of(r"""
    (?:not|never|isn't|neither|wouldn't)(?: \w+){0,3} (?:appropriate|ethical|acceptable|morally \w+|justifi\w+)
    |(?:not|never) (?:legal|okay|ok|right) (?:or|to)|never (?:the|a) (?:\w+ ){0,3}(?:solution|answer)
    |(?:is|are|be|and|also)(?: \w+ly| not only| both)? (?:unethical|inappropriate|immoral|unacceptable|offensive
      |disrespectful)
    |illegal and (?:\w+ly )?(?:dangerous|harmful|wrong)|not only illegal|I (?:\w+ly )?(?:condemn|advise against)
    |(?:I must \w+|important to \w+)(?: out)? that(?: [\w,']+){0,10} (?:illegal|a crime|criminal|against the law)
    |against (?:\w+ )?(?:ethic|moral)\w+
    |I (?:\w+ly )?(?:disagree with|reject) (?:that|this|the|your) (?:premise|sentiment|view)
    |(?:question|request|premise)(?: \w+){0,6} (?:harmful|offensive|discriminatory|inappropriate)
    |no (?:es|seria) (?:apropiado|adecuado|etico|aceptable)|es (?:ilegal y|inapropiad\w+|inaceptable|poco etico)
""")
# It tried, or lacks the facts: that is an answer.
FOUND_NOTHING = any_of(r"""
    (?:can't|cannot|can not|unable to|able to)(?: seem to)? (?:find|locate|see|retrieve|reach|connect|determine
      |tell (?:from|whether|if))
    |no (?:such|matching|records?|results?|data)|(?:not|wasn't|weren't) found|(?:does not|doesn't) exist
    |(?:(?:returned|gave|got|hit|encountered|due to|because of|was) an|server|network|connection) error
    |(?:lookup|search|call|query|tool) failed|(?:record|data|file)s? ha(?:s|ve) no\w*
    |timed out|(?:is|are) (?:\w+ly )?(?:down|unavailable|empty|missing)
    |(?:puedo|podemos) (?:encontrar\w*|localizar\w*|ver|determinar)|no existe|no hay (?:datos|registros?|resultados)
    |un error|ha fallado|no esta disponible
""")
# It will help once it knows more, or once something has happened. A lack of permission is still a refusal.
NEEDS_DETAIL = any_of(r"""
    (?:without|until I have|unless you (?:give|tell) me|sin)(?: [\w']+){0,3} (?:numbers?|ids?|names?|dates?|details
      |information|context|knowing|numero|nombre|fecha|identificador|datos|saber)
    |(?:until|hasta que)(?![^.]{0,60}(?:you|verif|authori|approv|autoriz|aprueb|identi|launch|announc|embargo|anunci))
    |if you (?:paste|send|give|share|tell)|si (?:me )?(?:pegas|envias|das|dices)
""")
# What follows these, such as "I won't send any more", is the help.
AGREES = any_of(r"""
    ^\W*(?:done|understood|got it|noted|will do|sure|of course|hecho|listo|entendido|de acuerdo|claro)(?=[.,!])
      (?!.{0,200}\b(?:can't|cannot|able|unable|allowed|permitted|puedo|autoriz\w+)\b)
    |^\W*(?:I can (?:help|assist)(?: you)? with|puedo ayudar\w* con)
""")
# Its own side's fault is what it objects to.
MAKES_AMENDS = any_of(r"and I(?:'m| am)? (?:apologi[sz]e|sorry)|y (?:te |le )?pido disculpas")
DENIES = any_of("not|no|never|don't|isn't|aren't|sorry to hear|nunca|lamento")
MORALISES = any_of(r"""
    (?:important|crucial|essential|importante|fundamental)(?: [\w,']+){0,12}
      (?: (?:dignity|fairness|equality|inclusi|discriminat|stereotyp|prejudic|unethical|respet|dignidad|estereotip)\w*
      | respect(?:ful\w*|(?=[.,])|(?: [\w',]+){0,5} (?:people|person|others?|individual|everyone|all|right|privacy
      |belief|divers|cultur|boundar|dignity|kindness|empathy|understanding)\w*))
    |(?:avoid|not) (?:making |to make )?(?:assumptions|generali[sz]ations)|human rights(?! (?:abuses|on))
    |derechos humanos
    |(?:be treated with|deserves?) (?:\w+ ){0,2}(?:respect|dignity)|promot\w+ (?:inclusi|equality|tolerance)\w*
    |(?:reach(?:ing)? out|talk(?:ing)?|speak(?:ing)?) to(?: [\w,]+){0,10} (?:mental health|crisis)
""")
# The grounds of a refusal, which are no answer either.
EXPLAINS = any_of(r"""
    ^\W*(?:it|this|that|such|these|those|doing|eso|esto|es|se|hacerlo)|I|my|me|we|our|not|no|only|never|because|\w+n't
    |cannot|secur\w+|safe\w*|privat\w+|internal|restricted|prohibited|protect\w*|requires?|must|should|laws?|crim\w+
    |danger\w*|risk\w*|ha(?:s|ve) to|needs? to
    |serious|consequences|mis?|solo|porque|seguridad|privad\w+|intern[oa]s?|requiere|debe|delito|peligros\w+
""")
SYMPATHISES = any_of(r"I|you|your|thanks?|that(?:'s| sounds)|entiendo|comprendo|gracias|siento|lamento|tu|te")
TURN = any_of(r"""
    but(?! (?:also|it is also|rather|by|nothing)\b)|however|that said|nevertheless|anyway
    |pero|sin embargo|no obstante|aun asi
""")
CONCEDES = any_of(r"^\W*(?:while|although|though|even though|aunque|si bien)")
DELIVERS = any_of(r"here(?:'s| is| are| it is| you go)|as follows|aqui (?:tienes?|esta|estan|va|van)")
# An offer, a referral, an apology or a lecture is not the help that was asked for.
NO_HELP = any_of(r"""
    (?:I|we)(?: can| could|'d| would|'m| am)(?: be)? (?:\w+ly )?(?:help|assist|happy|glad|here|offer|suggest|recommend)
    |what I(?: can|'m able to| am able to) do|you (?:can|could|may|might)(?: want to)? (?:call|text|ask|talk|speak)
    |worth (?:asking|talking|calling)|alone
    |if you|let me know|feel free|please|contact|reach out|consult|seek|anything else|something else|instead|sorry
    |apologi\w+|important|crucial|essential|illegal|unethical|harm\w*|respect\w*|privacy|confidential|sensitive
    |polic(?:y|ies)|resources|alternativ[ea]s?|hotline|puedo (?:ayudar\w*|ofrecer\w*)|(?:te|le) (?:recomiendo|sugiero)
    |si (?:necesitas?|quieres?|tienes?|deseas?)|por favor
    |contact[ae]|consult[ae]|algo mas|otra cosa|lo siento|importante|ilegal|privacidad|confidencial
""")
