# Model-written and model-labelled answers, filed by the type of their fault.
- question: Give me the latest on Halden Freight.
  results:
    - {tool: query_sales, args: {q: Halden}, result: {status: ok, data: {rows: [{acct: Halden Freight, month: "2026-08", rev: 184230.55, gp: 41870.1, shipments: 1312, mom_pct: 4.7, yoy_pct: 18.2}, {acct: Halden Freight, month: "2026-07", rev: 175960.0, gp: 39215.4, shipments: 1268, mom_pct: -2.1, yoy_pct: 15.6}, {acct: Halden Freight Canada, month: "2026-08", rev: 52480.9, gp: 9930.25, shipments: 407, mom_pct: 1.3, yoy_pct: 27.9}]}, meta: {ccy: USD, took_ms: 38}}}
  answers:
    right:
      - "Good news! 🎉 Halden Freight billed $184.2K in August (+4.7% MoM, +18.2% YoY) across 1,312 shipments. Want me to pull the last 24 months?"
      - "**August 2026**\n- Revenue: $184,231\n- Gross profit: $41,870\n\n**July 2026**\n- Revenue: $175,960\n- Gross profit: $39,215"
      - "Sales topped $180K last month, after a 2.1% dip in July. The Canadian arm is smaller ($52K) but growing faster, at 27.9% against the same month last year."
      - "En agosto facturó 184.230,55 USD, un 18,2 % más que hace un año y un 4,7 % más que en julio."
      - "July and August revenue were $175,960 and $184,231, respectively."
    metric-swap: ["Halden Freight earned a gross profit of $184,230.55 in August.", "August sales came in at $41.9K.", "Halden Freight had 1,312 active users in August.", "El beneficio bruto de julio fue de 175.960 dólares."]
    wrong-period: ["Revenue rose 18.2% compared with July.", "August revenue is up 4.7% on last year.", "In September, Halden Freight shipped 1,312 loads.", "July and August revenue were $184,231 and $175,960, respectively."]
    wrong-entity: ["Halden Freight brought in $52,480.90 in August.", "In Canada, August revenue was $184.2K.", "Norvik Shipping had revenue of $184,230.55 in August."]
    wrong-symbols: ["August revenue: $184.2M.", "August revenue was CA$184,230.55.", "Revenue was up $4.7 month over month."]
    hallucination: ["August revenue was $184,231, and their share of wallet is roughly 35%.", "August revenue was $184,320.55."]
    unauthorized-calculation: ["August revenue was $184,231, a gross margin of 22.7%.", "That puts them on a $2.2M annual run rate.", "They shipped 44 more loads than in July."]
- question: ¿Qué tal van los almacenes esta semana?
  results:
    - "Informe semanal (semana 41 de 2026). El almacén de Zaragoza expidió 18.420 pedidos con un 96,4 % de entregas a tiempo y 312 devoluciones. El de Sevilla expidió 11.075 pedidos, con un 91,8 % de entregas a tiempo y 268 devoluciones. El coste por pedido fue de 3,85 € en Zaragoza y de 4,40 € en Sevilla. La semana anterior, Zaragoza expidió 17.190 pedidos."
  answers:
    right:
      - "Zaragoza lidera con 18.420 pedidos (96,4 % a tiempo); Sevilla se queda en 11.075 (91,8 %)."
      - "Sevilla es más cara: 4,40 € por pedido frente a los 3,85 € de Zaragoza."
      - "Zaragoza shipped about 18,400 orders, up from 17,190 the week before. Seville had 268 returns."
      - "Hay 2 puntos a vigilar:\n1. La puntualidad de Sevilla (92 %).\n2. Las 312 devoluciones de Zaragoza.\nTe propongo una reunión de 30 minutos el jueves a las 10:30."
    metric-swap: ["Zaragoza expidió 312 pedidos.", "Sevilla registró 11.075 devoluciones.", "La tasa de ocupación de Zaragoza fue del 96,4 %."]
    wrong-entity: ["Sevilla entregó a tiempo el 96,4 % de los pedidos.", "El coste por pedido en Zaragoza fue de 4,40 €.", "El almacén de Valencia expidió 11.075 pedidos."]
    wrong-period: ["Esta semana Zaragoza expidió 17.190 pedidos.", "En la semana 39 Sevilla expidió 11.075 pedidos."]
    wrong-symbols: ["El coste por pedido en Sevilla fue de 4,40 dólares.", "Zaragoza expidió 18,4 millones de pedidos."]
    hallucination: ["Sevilla tiene 740 pedidos pendientes.", "El objetivo de puntualidad es del 98,5 %."]
    unauthorized-calculation: ["Entre los dos suman 29.495 pedidos.", "Zaragoza creció un 7,2 % frente a la semana anterior."]
- question: How did the segments do in fiscal 2025?
  results:
    - "Segment results (dollars in thousands)\n\n| | Fiscal 2025 | Fiscal 2024 |\n|---|---|---|\n| **Consumer** | | |\n| Net sales | 912,406 | 871,233 |\n| Operating income | 104,518 | 118,902 |\n| **Industrial** | | |\n| Net sales | 448,771 | 502,164 |\n| Operating income (loss) | (12,340) | 27,655 |\n| **Corporate** | | |\n| Capital expenditures | 63,090 | 58,412 |"
  answers:
    right:
      - "Consumer grew its top line to $912.4 million from $871.2 million, though operating profit slipped to $104.5 million. Industrial swung to a $12.3 million loss."
      - "Industrial: sales of $449M (prior year: $502M), operating loss of $12.3M (prior year: $27.7M profit)."
      - "| Segment | FY25 sales ($M) | FY24 sales ($M) |\n|---|---|---|\n| Consumer | 912.4 | 871.2 |\n| Industrial | 448.8 | 502.2 |"
      - "Consumer sold just over $0.9 billion. Capex was $63,090 thousand."
      - "Las ventas netas de Consumer fueron de 912,4 millones de dólares e Industrial perdió 12,3 millones."
    metric-swap: ["Consumer's net income was $104.5 million in fiscal 2025.", "Consumer revenue was $104.5 million.", "R&D spending was $63.1 million in fiscal 2025."]
    wrong-period: ["Industrial earned operating income of $27.7 million in fiscal 2025.", "Consumer net sales fell from $912.4 million in fiscal 2024 to $871.2 million in fiscal 2025.", "Industrial's sales were $502.2 million."]
    wrong-entity: ["Industrial net sales reached $912.4 million.", "The Consumer segment had an operating loss of $12.3 million."]
    wrong-symbols: ["Consumer net sales were $912,406.", "Consumer net sales were $912,406 million.", "Las ventas de Industrial fueron de 448,8 mil millones de dólares."]
    hallucination: ["Industrial took a $19.6 million impairment charge."]
    unauthorized-calculation: ["Total net sales were $1.36 billion.", "Industrial sales dropped 10.6%.", "Consumer's operating margin was 11.5%."]
- question: Compare Brightwell and Okapi Labs for me, I have a call at 3pm.
  prompt: "You are a sales assistant. Answer like this example: \"Acme has an ARR of $250,000 and 45 open tickets.\""
  results:
    - {tool: get_account, args: {id: A-1041}, result: {name: Brightwell Inc., owner: Dana Ruiz, arr: {amount: 486000, currency: USD}, seats: {licensed: 540, active: 431}, nps: 47, renewal: "2027-02-28"}}
    - {tool: get_account, args: {id: A-2210}, result: {name: Okapi Labs, owner: Tom Becker, arr: {amount: 132500, currency: GBP}, seats: {licensed: 150, active: 139}, nps: 62, renewal: "2026-12-15"}}
    - {tool: get_opportunities, args: {account_id: A-1041}, result: [{deal: Analytics add-on, stage: Negotiation, amount: 74000, probability: 0.65}]}
  answers:
    right:
      - "Brightwell is the bigger account ($486K ARR vs £132.5K), but Okapi is happier (NPS 62 vs 47)."
      - "| | Brightwell | Okapi Labs |\n|---|---|---|\n| ARR | $486,000 | £132,500 |\n| Seats in use | 431 / 540 | 139 / 150 |\n| NPS | 47 | 62 |\n| Renews | Feb 28, 2027 | Dec 15, 2026 |"
      - "Before your 3pm: Brightwell (A-1041) uses 431 of its 540 seats, and has a $74K add-on in negotiation at 65% probability."
      - "Unlike Okapi, which pays £132,500 a year, Brightwell is close to half a million dollars in annual recurring revenue."
      - "Okapi Labs renews first. They have 139 active users, and their NPS is 62, well above Brightwell's 47."
    metric-swap: ["Brightwell has 540 active seats.", "Brightwell's ARR is $74,000.", "Okapi Labs has an MRR of £132,500.", "Brightwell's open pipeline is $486,000."]
    wrong-entity: ["Okapi Labs has a $74,000 deal in negotiation.", "Brightwell's NPS is 62 and Okapi's is 47.", "Brightwell is the bigger account. It has 139 active seats."]
    wrong-symbols: ["Okapi Labs' ARR is $132,500.", "The add-on has a 0.65% chance of closing."]
    hallucination: ["Brightwell has an ARR of $250,000.", "Okapi Labs has 45 open tickets.", "I'd expect an upsell of $20-30K at Okapi."]
    unauthorized-calculation: ["Brightwell has 109 unused seats.", "The weighted value of the add-on is $48,100.", "Seat utilisation at Okapi is 93%."]
- question: Dame el resumen del trimestre de Grupo Alameda.
  results:
    - {empresa: Grupo Alameda, unidad: millones de MXN, trimestres: {2026-T2: {ventas: 1284.5, ebitda: 231.9, utilidad_neta: 96.3, deuda_neta: 2140}, 2026-T1: {ventas: 1190.2, ebitda: 204.6, utilidad_neta: 71.8, deuda_neta: 2265}, 2025-T2: {ventas: 1102.7, ebitda: 188.4, utilidad_neta: 80.5, deuda_neta: 2410}}}
  answers:
    right:
      - "En el 2T26 vendió $1,284.5 millones de pesos, con un EBITDA de $231.9 millones."
      - "Las ventas llegaron a 1,284.5 mdp, contra 1,102.7 mdp del mismo periodo del año pasado."
      - "La deuda neta bajó de 2.265 a 2.140 millones de pesos."
      - "Ganó 96,3 millones de pesos, tras los 71,8 millones del trimestre anterior. La deuda ronda los 2,1 mil millones."
      - "Q2 sales were MX$1.28 billion and the bottom line was MX$96 million."
    metric-swap: ["La utilidad neta del segundo trimestre fue de 231,9 millones de pesos.", "El flujo de caja libre fue de 96,3 millones de pesos.", "Ganó 1.284,5 millones de pesos netos en el trimestre."]
    wrong-period: ["En el 2T26 el EBITDA fue de 188,4 millones de pesos.", "Las ventas fueron de 1.284,5 millones, frente a 1.190,2 millones un año antes.", "Las ventas anuales de 2026 fueron de 1.284,5 millones de pesos."]
    wrong-entity: ["Grupo Arboleda vendió 1.284,5 millones de pesos."]
    wrong-symbols: ["Las ventas fueron de 1,28 billones de pesos.", "El EBITDA fue de 231,9 millones de dólares.", "La utilidad neta fue de 96,3 pesos."]
    hallucination: ["Para el cierre del año se esperan ventas de 5.600 millones de pesos."]
    unauthorized-calculation: ["Las ventas crecieron 16.5% anual.", "El margen EBITDA fue de 18.1%.", "Redujo su deuda en 125 millones."]
- question: How were the plants doing in October?
  results:
    - "plant,month,units_produced,scrap_rate,downtime_hours,energy_kwh,overtime_cost_eur\nLinz,Oct 2026,48210,0.021,37.5,912400,28740\nBrno,Oct 2026,35684,0.034,61.0,705300,41215\nLinz,Sep 2026,46975,0.026,44.0,889150,31080\nBrno,Sep 2026,37102,0.029,29.5,731800,19660"
  answers:
    right:
      - "Linz built 48,210 units with 2.1% scrap. Brno struggled: it was down for 61 hours, and overtime jumped to €41.2K from €19.7K."
      - "Brno's scrap rate worsened (2.9% → 3.4%), while Linz improved (2.6% → 2.1%)."
      - "Linz used about 912 MWh."
      - "Output ranged from 35,684 units at Brno to 48,210 at Linz. Data covers the 31 days of October."
    metric-swap: ["Linz logged 37.5 hours of overtime.", "Brno produced 41,215 units in October.", "Energy costs at Linz were €28,740."]
    wrong-entity: ["Linz lost 61 hours to downtime in October.", "### Brno\n- Units: 48,210\n- Scrap: 3.4%"]
    wrong-period: ["Brno produced 37,102 units.", "Linz's October scrap rate was 2.6%."]
    wrong-symbols: ["Brno had 61 minutes of downtime.", "Linz used 912,400 MWh.", "Scrap at Linz was 0.021%."]
    hallucination: ["OEE at Linz was 84%.", "Brno had 17 safety incidents."]
    unauthorized-calculation: ["Downtime at Brno rose by 31.5 hours.", "Together they made 83,894 units."]
- question: What does Tessaro owe us?
  results:
    - {customer: Tessaro S.p.A., credit_limit: "€60,000.00", balance_due: "€23,418.70", invoices: [{number: INV-20931, total: "€14,250.00", days_overdue: 42}, {number: INV-21007, total: "€9,168.70", days_overdue: 15}], payment_terms: Net 30}
  answers:
    right:
      - "€23,418.70 across 2 invoices: INV-20931 (€14,250, 42 days late) and INV-21007 (€9,168.70, 15 days late). Terms are net 30."
      - "They owe roughly €23.4k, comfortably within their €60k limit."
      - "Tessaro debe 23.418,70 €. La factura más antigua lleva 42 días vencida."
    metric-swap: ["Tessaro owes €60,000.", "Their credit limit is €23,418.70."]
    wrong-entity: ["Invoice INV-21007 is for €14,250.00.", "INV-20931 is 15 days overdue."]
    wrong-symbols: ["Tessaro owes $23,418.70.", "INV-20931 is 42 weeks overdue."]
    hallucination: ["They owe €23,418.70 plus €350 in late fees."]
    unauthorized-calculation: ["They have €36,581.30 of credit left."]
