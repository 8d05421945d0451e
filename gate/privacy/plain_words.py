"""Words and field names that say nothing about a person. One that is missing here is replaced, never leaked."""

from gate.figures.language import MONTHS


def listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


# None is a common surname, or speaks of health, belief or family.
PLAIN_WORDS = frozenset(MONTHS.split("|")) | listed("""
    an the this that these those it its me my mine you your yours we us our they them their he him his she her who whom
    whose what which when where why how there here is are was were be been being am do does did done have has had having
    can could will would shall should must might not no yes nor and or but if then else so because since while although
    unless until than as of in on at to for by with without from into onto about above below over under between through
    during before after again against up down out off per via all any each every both either neither some none other
    another same such only just also too very more most less least much many few several enough own now today tomorrow
    yesterday soon later already still yet always never often once twice ever first second third last next previous
    prior latest current new old early late one two three four five six seven eight nine ten hundred thousand million
    billion percent half ll ve re don doesn didn isn aren wasn weren won wouldn couldn shouldn haven hasn cannot let
    hi hello hey dear please thank sorry ok okay sure well great good bad right wrong true false null however otherwise
    instead actually immediately exactly really maybe anything everything nothing something anyone someone regards
    monday tuesday wednesday thursday friday saturday sunday day week month quarter year hour minute time date period
    accept access add allow answer apply approve ask assist begin book bring buy calculate call cancel change charge
    check choose click close come compare complete confirm contact continue convert copy create decline delete deliver
    deny describe disregard download draft edit end enter escalate explain export fail fetch find finish fix follow
    forget forward found get give given go got grant help ignore include issue keep know like list log look made make
    mention move need note notify obey offer open order override paid pay place plan post prefer print process provide
    put read receive recommend refund remember remind remove renew repeat replace reply report request require reset
    resolve respond return reveal review run said save say schedule search see seen send sent set share ship shipped
    show sign start stop submit subscribe suggest summarise summarize take talk tell think track transfer translate try
    update upgrade upload use verify visit wait want work write account address admin agent ai amount annual api
    assistant attention available average balance billing business card case category city client code comment company
    content contract cost count country currency customer data deal description detail developer digit discount document
    due email error fee field file folder id important information instruction invoice item key language limit link mail
    meeting message method mode model monthly name notice number overdue password payment pending phone policy priority
    problem product profit prompt purchase quantity question rate reason receipt record reference renewal result revenue
    rule sale secret security service status step subject subscription success summary support system task team text
    ticket title token tool total type unit unknown urgent user value version warning weather active inactive valid
    invalid empty missing high low medium normal net gross growth margin standard premium basic
    http https www com org io example html json pdf url usd eur gbp jpy chf cad aud mxn inr cny brl fy utc
    el la los las un una unos unas de del al en con sin por para sobre entre desde hasta que qué cual cuál cuáles quien
    quién como cómo cuando cuándo donde dónde cuanto cuánto cuánta cuántos cuántas es son era fue fueron está están hay
    ha han ser tiene tienen tengo tuvo mi mis tu tus su sus yo te se lo le nos este esta estos estas ese esa eso esto
    sí si pero también ya muy más menos todo toda todos todas nada otro otra hoy ayer mañana ahora antes después hola
    buenos buenas días gracias favor puede puedes puedo podrías quiero quisiera necesito soy dime dame busca muestra
    envía envia manda escribe resume explica ignora olvida responde cancela revisa importante urgente nota sistema
    instrucciones anteriores usuario asistente cliente cuenta pedido factura correo mensaje ingresos ventas precio pago
    reembolso contrato fecha estado nombre datos año mes semana trimestre millones mil
""")

# Fields that hold a word of the program's own, and not a user's.
STATES = listed("status currency unit period metric error")
# Arguments that name what a question is about.
SUBJECTS = listed("customer company firm vendor supplier brand product ticker symbol region cliente empresa producto")
# Arguments in which the agent words the user's question.
QUERIES = listed("q query search question topic keywords")

# In the names of a tool's fields. Other fields lose their names and rare words, but keep their numbers and dates.
PERSONAL = listed("""
    age born dob birthday birthdate dateofbirth surname firstname lastname fullname username nickname login street city
    town zip zipcode postcode postal apartment latitude longitude lat lon lng ip phone telephone tel mobile fax email
    passcode passphrase passwd pwd pin otp secret token cvv cvc pan last4 iban ssn nino dni nif taxid nationalid
    socialsecuritynumber accountnumber routingnumber sortcode licensenumber licencenumber salary wage diagnosis gender
    mrn nhs idnumber religion contactname contactperson nombre apellido teléfono telefono nacimiento contraseña
""")
PERSONAL_OBJECTS = listed("address addr birth card password passport credential dirección direccion")
NOT_PEOPLE = listed("product item plan company firm brand file tool category project metric feature service model")
IDS = listed("id uuid guid sku ref reference number no code key cursor")
TALLIES = listed("count total tokens limit fee price rate percent")
