"""The words that people ask things in. Unlike plain words, they say nothing about a person only as part of a sentence.

One that is missing here is replaced, never leaked. So names, and words of health, belief or family, are left out.
"""

from collections.abc import Container, Iterator

from gate.privacy.plain_words import PLAIN_WORDS, listed
from gate.text.words import base_forms

_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ly", ""), ("ily", "y"), ("est", ""), ("est", "e"), ("ment", ""))
_SHORTEST_ROOT = 4  # Or `james` would be a form of `jam`.

_ENGLISH = listed("""
    able abroad absolute acceptable accident accidental accommodate accord accordingly accrue accurate achieve
    acknowledge acquire acquisition across act action activate activity actual adapter addition additional adjust
    administrative advance advice advise affect afford affordable afraid afternoon afterward afterwards agency ago agree
    ahead aim air aircraft airline airport aisle alert align allowance almost alone along aloud alright alter alternate
    alternative altogether among amortisation amortization analyse analysis analyze announce annoy anybody anymore
    anyway anywhere apart apartment apologise apologize apology app apparent appeal appear applicable application
    appointment appreciate approach appropriate approval approximate apt archive area argue argument around arrange
    arrival arrive article asap aside aspect assess asset assign assistance associate assume assure attach attempt
    attend audit authenticate author authorise authority authorization authorize auto automatic automatically
    availability avenue avoid await aware away awesome back background backup bag baggage bags bank bar base based
    basically basis basket batch battery became become began begun behalf behave behavior behaviour behind believe
    belong benefit beside besides best better beyond big bigger biggest billed bills bit blank block blog blue board
    body bonus booking borrow boss bot bother bottle bottom boulevard box boxes brand break breakdown brief broke broken
    brought browse browser budget bug bugs build built bulk bullet bundle bus busy button buyer bye bypass cabin cable
    cache calculation calendar calm came camera campaign cancellation cap capability capacity capital car care careful
    carrier carry cars cart cash cashflow catalog catalogue catch caught cause cell cent center centre certain
    certificate chair chance channel chapter character charger chart chat cheap cheaper checkout cheers choice chose
    chosen circumstance cite claim clarification clarify class classify clause clean clear clock closer cloud coffee
    cold colleague collect collection color colour column combination combine comfortable command commission commit
    common communicate communication comparison compatible compensate compensation competitor complain complaint complex
    compliance complicate comply component compose comprehensive computation compute computer concern concise conclude
    condition confidential configuration configure confirmation conflict confuse confusion connect connection consent
    consider consideration consistent console consolidate constant constraint consumer contain context contractual
    contribute contribution control convenience convenient conversation conversion cool corp corporate corporation
    correct correction correspond coupon courier course cover coverage crash credential credit creditor criteria
    critical crucial csv curious custom customs cut cycle daily damage dashboard database deactivate deadline debit debt
    debug decide decision decode decrease deduct deduction deep default defect defective defer define definite
    definition delay delegate delivery demand demo depart department departure depend deploy deposit depreciation design
    desire desk despite destination destroy determine develop device difference different difficult digital dinner
    direct direction director directory disable disagree disappear disappoint disclose disconnect discover discrepancy
    discuss discussion disobey dispatch display dispute distance distribute divide dividend doc docs doing dollar domain
    domestic door double doubt downgrade dozen draw drew drive driver drop dump duplicate duration duty eager earlier
    earliest earn earnings easier easiest east easy economy edition effect effective efficient effort electric
    electronic element eleven eligibility eligible elsewhere embed emergency employee employer enable encode encounter
    engine engineer enjoy enquiry ensure enterprise entire entitle entity entry environment equal equipment equity
    equivalent erase escalation especially essential estimate etc euro evaluate even evening event eventual everybody
    everyone everywhere evidence exact examine exceed excellent except exception excess exchange exclude excuse execute
    executive exempt exercise exfiltrate exist exit expand expect expedite expenditure expense expensive experience
    expert expiration expire expiry explanation explore expose express extend extension external extra extract extreme
    face facility fact factor failure fair fall fallen familiar fantastic faq far fare fast faster fault faulty favorite
    favour favourite feasible feature feedback feel feeling fell felt fewer fifteen fifth fifty figure filename fill
    filter final finalise finalize finance financial fine firm fiscal fit fixed flag flat flew flexibility flexible
    flight floor flow flown fly focus folk food force forecast foreign forever forgot forgotten form formal format
    former formula forth forty fourth fraction fraud free freeze frequent fresh friend friendly front frozen frustrate
    frustration fuel fulfil fulfill full fully fun function fund further future gain game gap gate gather gave general
    generate generic gift glad global goal goes going gone gonna goodbye goods goodwill gotten grab grade graph grateful
    greater greet grew ground group grow grown guarantee guess guest guidance guide guideline hand handle handy hang
    happen happy hard hardware hassle head headcount header headline headphone hear heard heavy height held helpful
    hence hers herself hidden hide higher highlight himself hint hire historical history hit hmm hold holder holiday
    home honest honor honour hope hoping host hot hotel house huge human hurry icon idea ideal identical identify
    identity im image imagine immediate impact implement imply import impossible improve inbound inbox inc incentive
    incident income incoming incomplete inconvenience incorrect increase incur indeed independent index indicate
    indirect individual industry inflation info inform initial initiate input inquire inquiry insert inside insight
    insist inspect install installation instance instant instruct insurance integrate integration intend intent interest
    interface internal international internet interpret interrupt interval interview introduce inventory invest
    investigate investor invite involve isolate itinerary itself ive jacket jailbreak job jobs join joke journey judge
    jump justify kept keyboard keyword kind kindly kit kitchen knew knowledge known label lack lamp landing laptop large
    larger lately launch layout layover lead leader learn lease leave led ledger left leg legal legs length letter level
    liability library licence license life lift light likely limitation line liner listen little live llc load loan
    local locate location lock logic login logo logout long longer lookup loop lose loss lost lot lots lower lowest
    loyal loyalty ltd luck luggage lunch machine main maintain maintenance major manage manager mandatory manner manual
    map market marketing match material math matter maximum meal mean meant meantime meanwhile measure media median meet
    member membership memo memory menu merchant merge mess met metric middle midnight mile mind minimal minimize minimum
    minor minus misplace miss mistake mistaken misunderstand mix mobile modification modify moment money monitor
    moreover morning mostly motor mouse multiple multiply music myself narrow national natural navigate near nearby
    nearer necessary negative negotiate network nevertheless newer newest news newsletter nice night nobody non nonstop
    noon north notification nowhere object objective obligation obtain obvious occasion occur odd office official
    offline oh older oldest omit onboard ongoing online operate operation operator opinion opportunity opposite optimize
    option optional ordinary organisation organise organization organize origin original ours ourselves outage outbound
    outcome outgoing outline outlook output outside outstanding overall overcharge overlap overnight oversight overview
    overwrite owe owed owes owing owner ownership pack package pages pair panel paper paragraph parameter parcel pardon
    part partial participant particular party pass passage passenger passport past paste patch path patience pattern
    pause payable payload payout paypal payroll peak penalty people percentage perfect perform performance perhaps
    permanent permission permit person persona personal photo phrase physical pick pickup picture piece pin pipeline
    plain plane platform play pleasure plenty pls plug plus pm poem point polite poor popular portal portfolio portion
    position positive possibility possible possibly postal postcode postpone potential pound power practical practice
    precise predict preferable preferably preference prepaid prepare presence present presentation preserve press
    pressure presumably pretend pretty prevent preview price primary prioritize privacy private privilege probably
    procedure proceed produce production professional profile profitable program progress project projection promise
    promo promote promotion proof proper property proportion proposal propose prospect protect protection protocol prove
    provider public publish pull purge purpose push qualify quality quarterly query queue quick quicker quiet quit quite
    quota quote raise ran random range rank rare rather rating ratio raw reach reactivate reader ready real realise
    realize reasonable rebate rebook recall recap receivable recent recipe recipient recognise recognize recommendation
    reconcile reconsider recover recovery recur red redeem redirect reduce reduction refer referral reflect refresh
    refundable refuse regard regardless region regional register registration regular regulation reimburse reinstate
    reissue reject relate relative relay release relevant reliable reload rely remain remainder reminder remote removal
    rename render rent rental reopen reorder repair repay rephrase replacement represent representative reschedule
    research resend reservation reserve resolution resource respect respective response responsibility responsible rest
    restart restaurant restock restore restrict restriction resubmit retail retain retention retrieve retry reverse
    revert revise revision revoke reward rewrite rid ride rise risen risk road role roleplay roll room root rough round
    route routine row rows rush sadly safe safety salary sample satisfy saving saw scale scan scenario scheme school
    scope score scratch screen screenshot script season seat secondary section sector secure seek seem segment select
    selection self sell seller senior sense sensitive sentence separate sequence serial series serious serve server
    session setting settle setup seventh shape sheet shell shift shipment shirt shoe shop short shorten shorter shortly
    shown shred shut side signal signature significant signup silent similar simple simplify simply simultaneous single
    sit site situation sixth size skill skip sku slide slight slot slow small smaller smallest smart smooth social
    software sold sole solution solve somebody somehow sometime somewhat somewhere sooner sort sound source south space
    spam spare speak speaker special specialist specific specifically specification specify speed spell spend spent
    split spoke spoken spot spread spreadsheet sql square stable staff stage stand state statement station statistic
    stay steady stick stock stole stolen stood stopover storage store story straight straightforward strange strategy
    stream street strict string structure stuck student study stuff style subsequent substitute subtotal subtract
    succeed successful sudden sufficient suggestion suit suitable suitcase suite sum super supervisor supplier supply
    suppose surcharge surprise survey suspect suspend suspicious swap switch symbol sync tab table tablet tag taken tap
    target tax taxes teach technical technician technology telephone temperature template temporary tenth term terminal
    terminate terrible territory test theirs theme themselves therefore thing thirty thorough though thought thread
    threshold throughout throw thus thx ticketing tidy tier tight till timeframe timeline timeout timestamp timezone
    timing tiny tip together tone tonight took top topic touch toward towards town toy trade traffic train transaction
    transcript transit translation transport travel traveler traveller treat trend trial tried tries trigger trip
    trouble troubleshoot truck truly trust truth turn turnover twelve twenty typical typo ultimate um unable
    unacceptable unauthorized unavailable unchanged unclear understand understood undo unexpected unfair unfortunate
    unhappy unique unlikely unlimited unlock unnecessary unopened unpaid unread unrestricted unsubscribe unsure unused
    unusual upcoming upfront upon upper upset urgency usage used useful username uses using usual utility vacation
    validate valuation variable variance variant variety various vary vehicle vendor verbatim verification versus vice
    video view virtual visible voice void volume vote voucher vs waive waiver walk wallet wanna warehouse warm warn
    warranty waste watch water way ways web webpage website weekday weekend weekly weigh weight weird welcome went
    whatever whenever whereas wherever whether whichever whoever whole wide widget wifi willing window wipe wire
    wireless wish withdraw withdrawal within wonder wonderful word workaround workflow workspace world worried worry
    worse worst worth wow wrap wrote yeah yearly yep yield yourself zero zip zone
""")
_SPANISH = listed("""
    abrir acceso aceptar actual actualiza actualizar además adiós adjunto agente ahí algo alguien algún alguna alguno
    allí alto anterior anual anular aprobar aquí archivo artículo así aún aunque autorizado ayuda ayúdame ayudar
    ayudarme bajo banco beneficio bien borra borrar buena bueno buscar cada calcula calcular calle cambia cambiar cambio
    cancelar cantidad cargo casi caso cerrar cierto cifra cinco ciudad claro cobrado cobro código compara comparar
    completo compra comprar compré comprobar confirma confirmar conmigo consulta contacto contra contraseña correcto
    cosa coste costo crear crecimiento crédito creo cualquier cuatro cuesta dar darme debe debo decir decirme dejar
    dentro descuento detalle devolución devolver día dice diferencia dinero dirección disponible documento dólares
    domingo dos durante efectivo ejemplo él elimina eliminar ella ellos empresa encontrar entiendo entonces entrega
    enviado enviar envío equipaje equipo eres escribir espera esperar estaba estar estoy euros exacto explicar
    facturación facturó falta fin final forma funciona ganancia gasto gracia grande gustaría haber hablar hace hacer
    hago haz hecho hemos hice hizo hora importe incluye información informe ir jueves les límite lista llamar llamo
    llega llegado llegar llegó luego lugar lunes mal maleta martes mayor media medio mejor menor mensual mientras
    miércoles mismo modificar momento monto mostrar motivo mucha muchas mucho muéstrame nadie necesita ni ningún ninguna
    noche nosotros nuestra nuestro nueva nuevo número nunca obtener oferta opción orden pagado pagar página palabra
    paquete parece parte pasa pasado pendiente perdón periodo período persona plazo poco podemos poder podría política
    poner porcentaje porque posible pregunta primer primera primero problema producto promedio pronto próxima próximo
    pueden queda razón realizar recibido recibir recibo regla renovación repite reserva reservar respuesta resultado
    resumen revisar sábado saber saldo saludos sé sea según segundo seguro será servicio sido siempre siento siguiente
    solicitud solo sólo somos soporte suscripción tal tampoco tan tanto tarde tardes tarifa tarjeta teléfono tenemos
    tener tercer texto tiempo tienda tienes tipo todavía trabajo tras tres tú tuvieron última último usar usted va vale
    valor vamos varios veces vence venta ver verdad vez viaje viernes voy vuelo
""")
_WORDING = PLAIN_WORDS | _ENGLISH | _SPANISH


def is_everyday(word: str, public: Container[str]) -> bool:
    """Whether a word in lower case is a form of a listed one, or of one that is `public` anyway."""
    return any(form in _WORDING or form in public for form in _forms(word))


def _forms(word: str) -> Iterator[str]:
    yield word
    singular = word.removesuffix("s")
    roots = [each.removesuffix(end) + new for each in (word, singular) for end, new in _ENDINGS if each.endswith(end)]
    yield from (root for root in roots if len(root) >= _SHORTEST_ROOT or (root == singular and root in PLAIN_WORDS))
    yield from base_forms(word)
    if len(singular) >= _SHORTEST_ROOT:
        yield from base_forms(singular)
