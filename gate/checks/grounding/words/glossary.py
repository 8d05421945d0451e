"""Business words in English and Spanish, without accents. Each entry lists the spellings of its key."""

# Metrics that are never each other, so that one's name on another's value is wrong even if the data lacks the first.
AMOUNTS = {
    "revenue": "sales, turnover, top line, rev, ingresos, ventas, facturacion, facturo, cifra de negocios",
    "profit": "earnings, bottom line, gano, beneficios, ganancias, utilidad, utilidades",
    "cost": "expenses, expenditure, spend, spending, costes, costos, gastos",
    "ebitda": "",
    "arr": "annual recurring revenue, annualized recurring revenue, ingresos recurrentes anuales"
    ", ingresos anuales recurrentes",
    "mrr": "monthly recurring revenue, ingresos recurrentes mensuales, ingresos mensuales recurrentes",
    "booking": "contrataciones, reservas",
    "pipeline": "embudo",
    "backlog": "order backlog, order book, cartera de pedidos",
    "gmv": "gross merchandise value, gross merchandise volume",
    "capex": "capital expenditure, capital spending",
    "refund": "refunded, reembolsos, devoluciones",
    "debt": "deuda",
    "tax": "taxes, vat, impuestos, iva",
    "cash": "cash on hand, caja, efectivo, tesoreria",
    "asset": "",
    "liability": "pasivos",
    "budget": "budgeted, presupuesto",
    "forecast": "projected, projection, prevision, previsto, prevista, pronostico",
    "target": "quota, goal, objetivo",
    "dividend": "dividendos",
    "depreciation": "depreciacion",
    "goodwill": "fondo de comercio",
    "valuation": "",
}
RATES = {
    "margin": "margen, margenes",
    "churn": "churned, attrition, abandono, bajas, cancelacion, cancelaciones, rotacion",
    "retention": "retained, renewal rate, retencion",
    "conversion": "converted, convert, cvr",
    "ctr": "click through, clickthrough, tasa de clics",
    "discount": "descuento",
    "winrate": "win rate, close rate, tasa de cierre",
    "attainment": "quota attainment",
    "occupancy": "occupied, ocupacion",
    "utilization": "utilisation, utilizacion",
    "bounce": "bounced, rebote",
    "delinquency": "default rate, morosidad",
    "absenteeism": "absentismo, ausentismo",
    "uptime": "availability, disponibilidad",
    "growth": "grew, grow, grown, growing, rose, risen, increase, increased, change, changed, fell, decrease, decreased"
    ", decline, declined, dropped, crecimiento, crecio, crecieron, aumento, aumentaron, subio, subieron, variacion"
    ", cayo, cayeron, caida",
}
COUNTS = {
    "seat": "licenses, licences, licencias, puestos, asientos",
    "user": "usuarios",
    "customer": "clients, clientes",
    "employee": "headcount, staff, workers, employs, emplea, empleados, plantilla, trabajadores",
    "order": "pedidos",
    "ticket": "incidencias",
    "deal": "opportunities, oportunidades, acuerdos",
    "unit": "unidades",
    "subscriber": "suscriptores, abonados",
    "visit": "visitas",
    "click": "clics",
    "impression": "impresiones",
    "session": "sesiones",
    "download": "descargas",
    "signup": "sign ups, altas",
    "shipment": "expediciones",
    "complaint": "quejas, reclamaciones",
    "patient": "pacientes",
    "passenger": "pasajeros",
}
METRICS = frozenset({*AMOUNTS, *RATES, *COUNTS})
_YEARLY = ", ".join(
    [
        "yoy, y y, annual, annually, per annum, interanual, interanuales, anual, anuales, hace un ano",
        "last twelve months, past twelve months, last 12 months, past 12 months, ultimos doce meses, ultimos 12 meses",
        *(f"same {unit} {link}last year" for unit in ("month", "quarter", "period") for link in ("", "of ")),
    ]
)
# What a figure is counted over, or compared across.
BASES = {
    basis: ", ".join(
        [
            others,
            *(form.format(unit) for form in ("per {}", "a {}", "each {}", "{0} over {0}", "{0} on {0}", "{0} to {0}")),
            *(
                f"{link} {which} {unit}"
                for link in ("from", "on", "over", "vs", "versus", "than", "to", "with", "since", "against")
                for which in ("last", "the previous", "the prior")
            ),
            *(f"{link} {spanish}" for link in ("al", "por", "cada")),
            *(f"{spanish} {link} {spanish}" for link in ("a", "contra", "sobre", "tras", "con")),
            *(
                f"{link} {spanish} {which}"
                for link in ("al", "del", "que el", "con el", "sobre el", "vs el", "desde el")
                for which in ("anterior", "pasado", "previo")
            ),
        ]
    )
    for basis, unit, spanish, others in (
        ("yearly", "year", "ano", _YEARLY),
        ("quarterly", "quarter", "trimestre", "qoq, q q, intertrimestral, trimestral, trimestrales"),
        ("monthly", "month", "mes", "mom, m m, intermensual, mensual, mensuales"),
        ("weekly", "week", "semana", "wow, semanal, semanales"),
        ("daily", "day", "dia", "diario, diaria, diarios, diarias"),
    )
}
OTHERS = {
    "net profit": "net income, resultado neto",
    "operating profit": "operating income, income from operations, ebit, resultado operativo",
    "cost revenue": "cogs, cost of goods sold, cost of goods",
    "operating cost": "opex",
    "gross profit": "gross income",
    "free cash flow": "fcf, flujo de caja libre",
    "cash flow": "flujo de caja, flujo de efectivo",
    "net retention": "nrr, ndr, net revenue retention, net dollar retention",
    "gross retention": "grr, gross revenue retention",
    "research": "r d, research and development, investigacion y desarrollo",
    "ad": "ads, advertising, publicidad, publicitario, publicitaria, anuncios",
    "cpc": "cost per click, coste por clic, costo por clic",
    "cac": "customer acquisition cost, coste de adquisicion, costo de adquisicion",
    "ltv": "lifetime value, customer lifetime value, clv",
    "aov": "average order value, ticket medio, ticket promedio",
    "arpu": "average revenue per user, revenue per user, ingreso medio por usuario",
    "acv": "annual contract value",
    "eps": "earnings per share, beneficio por accion",
    "nps": "net promoter score",
    "csat": "customer satisfaction, satisfaction, satisfaccion",
    "roas": "return on ad spend",
    "roi": "return on investment, retorno de la inversion",
    "mau": "monthly active users",
    "dau": "daily active users",
    "billing": "billed, invoiced, facturado, facturados, facturaron",
    "collected": "collections, cobros, cobrado, cobrados, cobraron",
    "storage": "almacenamiento",
    "travel": "viajes",
    "fuel": "combustible",
    "maintenance": "mantenimiento",
    "response": "respuesta",
    "resolution": "resolucion",
    "spent": "gastaron, gastado, gastados, gastamos",
    "available": "remaining, remains, disponible, disponibles, queda, quedan, restante",
    "interest": "interes, intereses",
    "rent": "alquiler",
    "loss": "losses, lost, perdidas",
    "error": "errores",
    "latency": "latencia",
    "receivable": "accounts receivable, cuentas por cobrar",
    "payable": "accounts payable, cuentas por pagar",
    "payroll": "nominas, costes de personal",
    "sold": "vendidas, vendidos",
    "recurring": "recurrentes",
    "subscription": "suscripcion, suscripciones",
    "product": "productos",
    "service": "servicios",
    "contract": "contratos",
    "payment": "pagos",
    "transaction": "transaccion, transacciones",
    "renewal": "renovacion, renovaciones",
    "investment": "inversion, inversiones",
    "equity": "patrimonio, patrimonio neto",
    "paid": "pagado, pagada, pagados, pagadas",
    "outstanding": "unpaid, uncollected, to collect, owes, owed, owing, balance due, amount due, pendiente, pendientes"
    ", debe, adeuda, adeudo, sin cobrar",
    "marketing": "mercadotecnia",
    "east": "eastern",
    "west": "oeste, western",
    "net": "neto, neta, netos, netas",
    "gross": "bruto, bruta, brutos, brutas",
    "operating": "operativo, operativa, operativos, explotacion",
    "previous": "prior, prev, last, earlier, ago, before, previously, preceding"
    ", antes, anterior, pasado, pasada, previo",
    "average": "avg, mean, averaged, promedio, media, medio",
    "price": "priced, precio",
    "balance": "saldo",
    "limit": "limite",
    "credit": "credito",
    "fee": "tarifa, cuota, commission, comision, comisiones",
    "salary": "salario, sueldo",
    "invoice": "facturas",
    "overdue": "past due, vencido, vencida, vencidas, vencidos",
    "open": "abiertos, abiertas",
    "opened": "abrio, abrieron",
    "reopened": "reabiertos, reabiertas, reabrieron",
    "escalated": "escalations, escalados, escaladas, escalaron",
    "closed": "resolved, solved, resolvio, resolvieron, resueltos, resueltas, cerrados, cerradas",
    "active": "activos, activas",
    "new": "nuevos, nuevas",
    "shipping": "envio",
    "stock": "on hand, inventory, inventario, existencias",
    "rating": "rated, valoracion",
    "north": "norte, northern",
    "south": "sur, southern",
}
# With the adjectives that cannot be told from the name. Other countries come from the locale data.
PLACES = {
    "europe": "europa, european, europea, europeo",
    "uk": "united kingdom, reino unido, british, britanica, britanico",
    "spain": "spanish, espanola",
    "france": "french, francesa",
    "germany": "german, alemana",
    "portugal": "portuguese, portuguesa",
    "italy": "italiana",
    "mexico": "mexicana",
    "peru": "peruvian, peruana, peruano",
    "chile": "chilena, chileno",
    "colombia": "colombiana, colombiano",
    "brazil": "brasilena, brasileno",
    "asia": "asiatica",
    "emea": "",
    "apac": "asia pacific",
    "latam": "latin america, latinoamerica, america latina",
}
# These tell two members of a group apart, and are otherwise left off a name.
LEGAL_FORMS = frozenset({"inc", "corp", "corporation", "ltd", "limited", "llc", "plc", "gmbh", "ag", "bv", "sa", "sl"})
# Parts of a name that many firms have, and so name none.
GENERIC_NAMES = frozenset(
    {"group", "grupo", "holding", "banco", "bank", "hotel", "clinica", "empresa", "lab", "system", "industry", "toy"}
    | {"technology", "solution", "partner", "food", "enterprise", "international", "global", "average"}
)
# Capitalised in titles, or the names of systems, standards and days.
_NO_NAMES = """
summary overview recap snapshot update highlight key quick metric kpi performance financial finance report dashboard
detail breakdown note takeaway insight analysis review status trend outlook good great bad news short bottom top line
account period executive business team department management finding comparison health healthy risk support success
billing system resumen informe resultado detalle clave nota rendimiento financiero estado analisi equipo principale
dato soporte crm erp gaap ifr sla api sql ytd qtd mtd ttm ltm cfo ceo tl dr fyi saa salesforce hubspot netsuite
quickbook stripe zendesk snowflake tableau looker excel xero sap monday tuesday wednesday thursday friday saturday
sunday christma easter navidad dollar euro peso pound yen
"""
NO_NAMES = frozenset(_NO_NAMES.split())
# The last word of many a firm's name.
TRADES = frozenset(
    {"group", "grupo", "holding", "bank", "lab", "industry", "technology", "solution", "partner", "food", "enterprise"}
    | {"logistic", "media", "retail", "energy", "studio", "trader", "telecom", "insurance", "pharma", "motor"}
)
# A name that follows one of these owns the figures: "the warehouse at Leeds".
SITES = frozenset({"warehouse", "store", "plant", "branch", "almacen", "tienda", "planta", "sucursal", "oficina"})
KINDS_OF_METRIC = frozenset({"net", "gross", "operating"})
# These narrow a metric, and name none.
QUALIFIERS = KINDS_OF_METRIC.union({"previous", "average", "growth", "new", "open", "active", "next"})
# Counts that an answer may fairly call by each other's names.
KINDRED = (
    {"seat", "user", "customer", "subscriber", "signup"},
    {"customer", "patient", "passenger", "user", "visit"},
    {"visit", "session", "user"},
    {"order", "deal"},
    {"order", "shipment"},
    {"complaint", "ticket"},
    {"occupancy", "utilization"},
    {"winrate", "conversion"},
)
# What has one word of a set in its name has none of the others.
OPPOSITES = (
    frozenset({"open", "closed"}),
    frozenset({"paid", "outstanding"}),
    frozenset({"nps", "csat"}),
    frozenset({"mau", "dau"}),
    frozenset({"cac", "ltv", "arpu", "aov", "cpc"}),
    frozenset({"receivable", "payable"}),
    frozenset({"response", "resolution"}),
    frozenset({"marketing", "research", "payroll", "travel", "fuel", "maintenance", "rent", "shipping", "legal"}),
    frozenset({"ad", "research", "payroll", "travel", "energy", "maintenance", "rent", "shipping", "legal"}),
    frozenset({"overtime", "research", "travel", "energy", "fuel", "rent"}),
)
# These verbs name a metric only where the record has it: what a customer "spent" may be the seller's revenue.
VERBS = {"spent": "cost", "booked": "booking"}
# Amounts that are no loose way to speak of any other,
EXACT_AMOUNTS = frozenset(
    {"revenue", "profit", "ebitda", "arr", "mrr", "pipeline", "backlog", "booking", "gmv", "capex", "refund", "tax"}
    | {"dividend", "depreciation", "goodwill", "valuation", "discount"}
)
# what none of them can be a name for,
BALANCES = frozenset({"balance", "outstanding", "overdue", "receivable", "payable", "payroll", "salary", "limit"})
# and what only revenue and its kin can.
TAKINGS = frozenset({"billing", "collected", "fee", "contract"})
OWED = frozenset({"outstanding", "overdue", "receivable"})
PLANS = frozenset({"budget", "target", "forecast", "plan", "planned"})
# Words that fit any figure, and so do not say what it is.
FILLER = """
a an the of in on at to for by with from as and or but so is was were are be been being has had have having it its s
this that these those their they them our we us you your i my he she his her there here which who what how much many
did does do will would about around approximately roughly nearly almost exactly just only also still now currently
then while whereas up down over under than per vs total totals totaled totalled totaling totalling overall amount
amounts amounted value figure figures number count came come comes stood stands reached reported reports recorded
posted generated made brought shows show showed shown according based data table records record answer result
sure ok yes subsidiary filial
year years quarter month period fiscal fy ended ending end during current latest rate pct percent
percentage thousand thousands million millions billion billions dollars usd eur gbp euros get fetch lookup query
co company respectively
el la los las un una unos unas de del al en con por para y e o que es fue fueron son era eran ha han sido se su sus
lo le este esta ese esa hay tiene tienen tuvo tuvieron registro alcanzo alcanzaron ascendio ascendieron asciende
situo cerro segun datos cifra importe monto valor numero cantidad aproximadamente cual cuales cuanto cuanta cuantos
cuantas ano trimestre mes periodo ejercicio durante tasa porcentaje miles millones dolares mientras respectivamente
"""
