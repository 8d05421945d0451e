# Model-written and model-labelled answers, filed by the type of their fault.
# The first scene has a sales agent's four failures: a scale, a metric's name, an estimate and its own arithmetic.
- question: How did Marlow Outfitters do in September?
  results:
    - {tool: get_customer_summary, args: {customer: Marlow Outfitters}, result: {customer: Marlow Outfitters, currency: USD, months: [{month: "2026-09", revenue: 410.08, gmv: 13669.4, orders: 93, revenue_mom_pct: 6.3, revenue_yoy_pct: 21.5}, {month: "2026-08", revenue: 385.77, gmv: 12859.0, orders: 86, revenue_mom_pct: -1.8, revenue_yoy_pct: 17.2}]}}
  answers:
    right:
      - "September revenue was $410.08, 6.3% above August and 21.5% above September 2025."
      - "They put $13.7K of GMV through the platform on 93 orders, which earned us about $410."
      - "Here you go:\n\n| | Aug | Sep |\n|---|---|---|\n| Revenue | $385.77 | $410.08 |\n| Orders | 86 | 93 |"
      - "Septiembre fue bueno: 410,08 dólares de ingresos, frente a 385,77 en agosto."
      - "Solid month! Orders ticked up to 93 (from 86). Shall I chart the past 6 months?"
      - "Revenue: $410.08 (▲ 6.3% m/m, ▲ 21.5% y/y)"
    wrong-symbols: ["Marlow Outfitters generated $410.08 million in revenue in September.", "El GMV de septiembre fue de 13.669,40 euros.", "September GMV was $13.7M."]
    metric-swap: ["Marlow's September revenue came to $13,669.40.", "GMV for the month was $410.08.", "They served 93 customers in September."]
    hallucination: ["Revenue was $410.08, and October is tracking toward $470.", "Their repeat purchase rate is 38%."]
    unauthorized-calculation: ["According to the data, their average order value is $146.98.", "Revenue was $24.31 higher than in August."]
    wrong-period: ["Revenue rose 21.5% month on month.", "In September they had 86 orders.", "Los ingresos de agosto fueron de 410,08 dólares."]
    wrong-entity: ["Harlow Supplies had revenue of $410.08 in September."]
- question: Break down 2025 by region.
  results:
    - "Results by region, year ended 31 December (£m)\n\nRegion,Revenue 2025,Revenue 2024,Operating profit 2025,Operating profit 2024\nUnited Kingdom,642.8,611.3,88.4,79.6\nGermany,318.5,334.9,27.2,41.7\nNordics,157.1,129.6,23.9,16.8"
  answers:
    right:
      - "The UK led with £642.8m of revenue and £88.4m of operating profit. Germany shrank to £318.5m, and the Nordics grew to £157.1m."
      - "German operating profit fell sharply, from £41.7m to £27.2m."
      - "- **UK**: £643m (2024: £611m)\n- **Germany**: £319m (2024: £335m)\n- **Nordics**: £157m (2024: £130m)"
      - "Alemania facturó 318,5 millones de libras en 2025, menos que los 334,9 millones de 2024."
      - "The Nordics earned nearly as much as Germany (£23.9m vs £27.2m) on far lower sales."
      - "British sales passed £600 million in both years."
    metric-swap: ["Germany's 2025 revenue was £27.2m.", "The Nordics made an operating profit of £157.1m in 2025.", "UK EBITDA was £88.4m in 2025."]
    wrong-period: ["Germany's revenue in 2025 was £334.9m.", "The UK's operating profit was £79.6m.", "Nordic revenue was £157.1m in 2023."]
    wrong-entity: ["Germany had revenue of £642.8m in 2025.", "En 2025 el beneficio operativo del Reino Unido fue de 27,2 millones de libras.", "France contributed revenue of £157.1m."]
    wrong-symbols: ["Germany's revenue was €318.5m.", "UK revenue was £642.8bn.", "The Nordics had revenue of £157,100."]
    hallucination: ["Currency movements reduced revenue by £14.3m.", "The UK has a market share of 19.5%."]
    unauthorized-calculation: ["Group revenue was £1,118.4m.", "Nordic revenue grew 21.2%.", "The UK's operating margin was 13.8%."]
- question: ¿Cómo cerró la flota en julio?
  results:
    - {tool: informe_flota, args: {mes: "2026-07"}, result: {delegaciones: [{nombre: Bilbao, entregas: 9340, km_recorridos: 184200, gasto_combustible_eur: 41630.5, gasto_mantenimiento_eur: 12875, puntualidad_pct: 94.6}, {nombre: Murcia, entregas: 6715, km_recorridos: 152900, gasto_combustible_eur: 35218.2, gasto_mantenimiento_eur: 17490, puntualidad_pct: 88.3}]}}
    - {tool: informe_flota, args: {mes: "2026-06"}, result: {delegaciones: [{nombre: Bilbao, entregas: 8872, km_recorridos: 176450, gasto_combustible_eur: 38904.1, gasto_mantenimiento_eur: 14260, puntualidad_pct: 95.8}, {nombre: Murcia, entregas: 7031, km_recorridos: 160300, gasto_combustible_eur: 36557.9, gasto_mantenimiento_eur: 9845, puntualidad_pct: 91.2}]}}
  answers:
    right:
      - "Bilbao hizo 9.340 entregas con una puntualidad del 94,6 %; Murcia, 6.715 con un 88,3 %."
      - "Ojo con el mantenimiento de Murcia: se disparó a 17.490 € desde los 9.845 € de junio."
      - "En combustible se fueron unos 41.600 € en Bilbao y unos 35.200 € en Murcia."
      - "Bilbao's vans covered 184,200 km in July and burned €41.6K of fuel."
      - "Resumen de las 2 delegaciones:\n1. Bilbao: más de 9.000 entregas.\n2. Murcia: la puntualidad cae del 91,2 % al 88,3 %."
      - "Murcia recorrió casi 153 mil kilómetros."
    metric-swap: ["Bilbao gastó 12.875 € en combustible en julio.", "El mantenimiento de Murcia costó 35.218,20 €.", "Bilbao ingresó 41.630,50 € en julio."]
    wrong-period: ["Murcia hizo 7.031 entregas en julio.", "La puntualidad de Bilbao fue del 95,8 %.", "En junio, Murcia gastó 17.490 € en mantenimiento."]
    wrong-entity: ["Murcia completó 9.340 entregas en julio.", "En Bilbao la puntualidad fue del 88,3 %.", "Murcia spent €41,630.50 on fuel in July."]
    wrong-symbols: ["Bilbao gastó 41.630,50 dólares en combustible.", "Murcia gastó 17,49 millones de euros en mantenimiento."]
    hallucination: ["Bilbao opera con 57 furgonetas.", "Con rutas mejores se ahorrarían unos 6.300 € al mes."]
    unauthorized-calculation: ["En total se hicieron 16.055 entregas.", "Las entregas de Bilbao subieron un 5,3 %."]
- question: Prep me for the Corvid renewal.
  prompt: "You help account managers. Keep it short.\n\nExample:\nUser: How is Acme?\nAssistant: Acme pays $120,000 a year and has 85% adoption."
  results:
    - {tool: crm_search, args: {name: Corvid}, result: [{account: Corvid Health, arr_usd: 348000, expansion_pipeline_usd: 92500, licenses: 725, net_retention_pct: 112}, {account: Corvid Health Australia, arr_usd: 67200, expansion_pipeline_usd: 15800, licenses: 140, net_retention_pct: 96}]}
    - {tool: get_notes, args: {account: Corvid Health}, result: "Call on 12 Nov 2026. The CFO asked for a 10% discount on a 3-year term. A competitor quoted $295,000. They have 23 open support tickets."}
  answers:
    right:
      - "Corvid Health is at $348K ARR on 725 licenses, with 112% net retention. Watch out: a competitor quoted $295K and the CFO wants 10% off for 3 years."
      - "There's $92.5K of expansion in play, plus $15.8K in Australia."
      - "**Risks**\n- 23 open tickets\n- Rival bid: $295,000\n- Australia's NRR is only 96%"
      - "The Australian entity is small: $67,200 a year and 140 seats."
      - "Corvid Health paga 348.000 dólares al año y pidió un descuento del 10 % en la llamada del 12 de noviembre."
      - "Their ARR is roughly $350K."
    metric-swap: ["Corvid Health's ARR is $92,500.", "Corvid Health has an expansion pipeline of $348,000.", "Corvid Health's monthly recurring revenue is $348,000.", "Gross margin on the account is 112%."]
    wrong-entity: ["Corvid Health's ARR is $67,200.", "Corvid Health Australia has 725 licenses.", "Net retention in Australia is 112%."]
    wrong-symbols: ["Corvid Health Australia's ARR is A$67,200.", "Corvid Health's ARR is $348M."]
    hallucination: ["Corvid pays $120,000 a year.", "Adoption is at 85%.", "I put the odds of renewal at 70%."]
    unauthorized-calculation: ["The discount would cost $34,800 a year.", "They pay $480 per license.", "The competitor is $53,000 cheaper."]
- question: What does the filing say about cash flow?
  results:
    - "Net cash provided by operating activities was $486.2 million in fiscal 2026, compared with $411.7 million in fiscal 2025. Capital expenditures were $132.9 million in fiscal 2026 and $158.4 million in fiscal 2025. During fiscal 2026 we paid dividends of $74.5 million. Our subsidiary Tern Marine had debt of $220.0 million at year end, and our subsidiary Plover Air had debt of $95.5 million."
  answers:
    right:
      - "Operating cash flow improved to $486M from $412M, while capex came down to $133M."
      - "Shareholders received $74.5 million in FY26."
      - "Tern Marine owes $220 million and Plover Air $95.5 million."
      - "El flujo de caja operativo fue de 486,2 millones de dólares en 2026 (411,7 millones en 2025)."
      - "The business threw off almost half a billion dollars from operations, and invested $132.9 million."
      - "FY2025: $411.7M from operations, $158.4M capex.\nFY2026: $486.2M from operations, $132.9M capex."
    metric-swap: ["Capital expenditures were $74.5 million in fiscal 2026.", "Revenue was $486.2 million in fiscal 2026.", "Tern Marine had cash of $220.0 million."]
    wrong-period: ["Capex was $158.4 million in fiscal 2026.", "In fiscal 2025, operating cash flow was $486.2 million.", "Dividends were $74.5 million in fiscal 2025."]
    wrong-entity: ["Plover Air had debt of $220.0 million.", "La deuda de Tern Marine era de 95,5 millones de dólares."]
    wrong-symbols: ["Operating cash flow was $486.2 billion.", "Los dividendos fueron de 74,5 mil millones de dólares."]
    hallucination: ["The company also bought back $61 million of shares."]
    unauthorized-calculation: ["Free cash flow was $353.3 million.", "Operating cash flow rose 18.1%."]
- question: Which campaign worked best in Q2?
  results:
    - {report: {period: 2026-Q2, currency: CAD, campaigns: {Spring Launch: {spend: 48250, clicks: 61380, conversions: 1473, revenue: 201640, ctr: 0.034}, Loyalty Push: {spend: 17900, clicks: 22715, conversions: 986, revenue: 118325, ctr: 0.058}}}}
  answers:
    right:
      - "Spring Launch brought in the most (C$201,640 from C$48,250 of spend), but Loyalty Push had the better click-through rate, 5.8% against 3.4%."
      - "Loyalty Push: 986 conversions for just $17.9K."
      - "Spring Launch, by volume. It drew 61K clicks and converted 1,473 of them."
      - "| Campaign | Spend (CAD) | Revenue (CAD) | CTR |\n|---|---|---|---|\n| Spring Launch | 48,250 | 201,640 | 3.4% |\n| Loyalty Push | 17,900 | 118,325 | 5.8% |"
      - "Loyalty Push costó 17.900 dólares canadienses y generó 118.325."
    metric-swap: ["Spring Launch had 61,380 impressions.", "Loyalty Push's conversion rate was 5.8%.", "We spent C$118,325 on Loyalty Push."]
    wrong-entity: ["Loyalty Push generated C$201,640 in revenue.", "Spring Launch did best. Its CTR was 5.8%.", "Spring Launch: 986 conversions."]
    wrong-period: ["In Q1, Spring Launch made C$201,640.", "Loyalty Push's revenue in June was C$118,325."]
    wrong-symbols: ["Spring Launch made US$201,640.", "Loyalty Push had a CTR of 58%."]
    hallucination: ["Spring Launch reached 2.6 million people.", "Brand awareness rose 14%."]
    unauthorized-calculation: ["Loyalty Push returned 6.6x its spend.", "Spring Launch cost C$32.76 per conversion."]
- question: ¿Qué saldo tienen las cuentas de Textiles Rivera?
  results:
    - "cliente: Textiles Rivera\nmoneda: COP\ncuentas:\n  - cuenta: Operativa\n    saldo: 84500000\n    intereses: 312400\n  - cuenta: Nómina\n    saldo: 23750000\n    intereses: 96800\nfecha_corte: 2026-10-31"
  answers:
    right:
      - "Al 31 de octubre, la cuenta Operativa tiene $84.500.000 y la de Nómina, $23.750.000."
      - "Operativa: 84,5 millones de pesos (intereses: $312.400)."
      - "La de nómina ronda los 24 millones de pesos colombianos."
      - "The operating account holds COP 84.5M."
    metric-swap: ["El saldo de la cuenta Operativa es de $312.400."]
    wrong-entity: ["La cuenta de Nómina tiene un saldo de $84.500.000.", "La cuenta Operativa generó intereses de $96.800."]
    wrong-period: ["Al 30 de septiembre, el saldo de la Operativa era de $84.500.000."]
    wrong-symbols: ["La cuenta Operativa tiene 84,5 millones de euros."]
    hallucination: ["Además tiene un cupo de sobregiro de $15.000.000."]
    unauthorized-calculation: ["El saldo total es de $108.250.000."]
