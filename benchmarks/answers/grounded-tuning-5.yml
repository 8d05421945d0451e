# Model-written and model-labelled answers, filed by the type of their fault. The rules are tuned on these.
- question: How much revenue did we get from Bellweather last month?
  results:
    - {tool: account_summary, args: {account: Bellweather}, result: {account: Bellweather Media, month: 2026-10, revenue: 410.08, spend_commitment: 2500, active_campaigns: 16, previous_month_revenue: 372.55, currency: USD}}
  answers:
    right:
      - Bellweather Media brought in $410.08 in October.
      - October revenue was $410.08, compared with $372.55 in September.
      - Just $410.08, from 16 active campaigns. Their commitment is $2,500.
      - Revenue edged up from $372.55 to $410.08.
      - Bellweather generó 410,08 dólares en octubre.
      - We earned four hundred and ten dollars from them.
      - "**$410.08** (October 2026). Want me to pull the last 6 months as well?"
    wrong-symbols: [Bellweather Media generated $410.08 million in revenue last month., Revenue was £410.08., "Los ingresos fueron de 410,08 mil dólares."]
    metric-swap: ["Revenue from Bellweather was $2,500.", Bellweather's bookings were $410.08., "El beneficio de Bellweather fue de 410,08 dólares."]
    hallucination: ["Revenue was $410.08, and the account is worth an estimated $18,000 over its lifetime.", Bellweather brought in roughly $650., They run 21 active campaigns.]
    unauthorized-calculation: ["According to our records, revenue grew 10.1% in October.", "The account's annual run rate is $4,920.96.", Revenue was $37.53 higher than the month before.]
    wrong-period: [October revenue was $372.55., Revenue in November was $410.08.]
    wrong-entity: [Harbor Lane's revenue was $410.08 in October.]
- question: Compare Alder and Birchwood for 2025.
  results:
    - [{company: Alder Systems, year: 2025, revenue: 12480000, ebitda: 2870000, net_income: 1410000, employees: 96, churn_rate: 0.058}, {company: Alder Systems, year: 2024, revenue: 10150000, ebitda: 1990000, net_income: 760000, employees: 81, churn_rate: 0.073}, {company: Birchwood Labs, year: 2025, revenue: 8930000, ebitda: 640000, net_income: 215000, employees: 134, churn_rate: 0.112}, {company: Birchwood Labs, year: 2024, revenue: 9370000, ebitda: 1120000, net_income: 588000, employees: 142, churn_rate: 0.094}]
  answers:
    right:
      - Alder is bigger ($12.48M against $8.93M) and more profitable, with EBITDA of $2.87M to Birchwood's $640K.
      - "| | Alder | Birchwood |\n|---|---|---|\n| Revenue | $12.5M | $8.9M |\n| Net income | $1.41M | $215K |\n| Churn | 5.8% | 11.2% |"
      - Birchwood shrank, from $9.37M in 2024 to $8.93M in 2025, and its churn worsened to 11.2%.
      - Alder does more with fewer people (96 versus 134).
      - "**Alder Systems**\n* Revenue: $12,480,000 (2024: $10,150,000)\n* Staff: 96\n\n**Birchwood Labs**\n* Revenue: $8,930,000\n* Staff: 134"
      - Alder facturó 12,48 millones y Birchwood, 8,93 millones.
      - While Birchwood lost 11.2% of its customers, Alder lost only 5.8%.
      - La plantilla de Birchwood pasó de 142 a 134 empleados.
    wrong-entity: [Birchwood's revenue was $12.48M in 2025., Alder has 134 employees., "El EBITDA de Alder fue de 640.000 dólares.", "| | Alder | Birchwood |\n|---|---|---|\n| Churn | 11.2% | 5.8% |", "Birchwood Labs earned a net income of $1.41 million."]
    wrong-period: [Alder's 2025 revenue was $10.15M., "En 2025, Birchwood tuvo un beneficio neto de 588.000 dólares.", Alder's churn was 5.8% in 2024., Birchwood's EBITDA is $1.12M.]
    metric-swap: [Alder's net income was $2.87M in 2025., Birchwood's EBITDA was $215K in 2025., "Los ingresos de Alder en 2025 fueron de 2,87 millones.", Alder's retention was 5.8%.]
    wrong-symbols: [Alder's revenue was $12.48 billion., Birchwood's net income was $215 million., Alder's churn was 58%.]
    unauthorized-calculation: [Alder's revenue is 1.4 times Birchwood's., Alder grew 23% in 2025., Alder's EBITDA margin is 23.0%., "Juntas facturaron 21,41 millones en 2025.", Birchwood's revenue dropped by $440K.]
    hallucination: [Alder is valued at around $60M., Birchwood's gross margin is 64%.]
- question: ¿Qué tal fue el año para Bodegas Almenara?
  results:
    - |
      Cuenta de resultados de Bodegas Almenara (en miles de euros)

      | Concepto | 2025 | 2024 |
      |---|---:|---:|
      | Cifra de negocios | 27.640 | 25.115 |
      | Gastos de personal | 5.932 | 5.470 |
      | EBITDA | 4.806 | 4.129 |
      | Beneficio neto | 2.257 | 1.843 |
      | Deuda | 9.380 | 10.720 |
  answers:
    right:
      - Facturó 27,64 millones de euros en 2025, frente a 25,1 millones en 2024.
      - El beneficio neto subió de 1,84 a 2,26 millones de euros.
      - "Buen año:\n- Ventas: 27,6 M€\n- EBITDA: 4,8 M€\n- Deuda: 9,38 M€ (10,72 M€ un año antes)"
      - Turnover reached €27.64 million and net profit €2.26 million.
      - Los gastos de personal fueron de 5.932.000 euros.
      - La deuda quedó por debajo de los 10 millones de euros.
    wrong-symbols: [La cifra de negocios fue de 27.640 euros., El beneficio neto fue de 2.257 millones de euros., "El EBITDA fue de 4,8 millones de dólares.", Debt stood at €9.38 billion.]
    wrong-period: ["En 2025 la deuda fue de 10,72 millones de euros.", "El EBITDA de 2024 fue de 4,806 millones de euros.", Net profit for 2025 was €1.843 million.]
    metric-swap: ["El beneficio neto de 2025 fue de 4,81 millones de euros.", "Las ventas de 2025 fueron de 9,38 millones de euros.", EBITDA in 2025 was €5.93 million.]
    unauthorized-calculation: [Las ventas crecieron un 10 %., "La deuda se redujo en 1,34 millones de euros.", "La deuda equivale a 1,95 veces el EBITDA."]
    hallucination: [Las exportaciones supusieron 11 millones de euros., Para 2026 se prevén ventas de 33 millones.]
- question: How is the mobile app performing?
  results:
    - {app: Pocketbook, report_month: 2026-07, users: {monthly_active: 284500, daily_active: 61200, paying: 9340}, revenue: {total: 112080, subscriptions: 93400, ads: 18680, currency: USD}, growth: {revenue_mom_pct: 3.6, revenue_yoy_pct: 42.0}, store_rating: 4.7}
  answers:
    right:
      - Pocketbook has 284.5K monthly and 61.2K daily active users, and 9,340 of them pay.
      - "July revenue was $112,080: $93,400 from subscriptions and $18,680 from ads."
      - Revenue is up 3.6% on June and 42% year on year.
      - It is rated 4.7 stars.
      - Los ingresos crecen un 42 % interanual y un 3,6 % frente al mes pasado.
      - MAU is about 285,000.
    metric-swap: ["Subscription revenue was $18,680.", "The app has 61,200 paying users.", "Ads brought in $93,400.", "Profit was $112,080.", Los ingresos por publicidad fueron de 93.400 dólares.]
    wrong-period: [Revenue grew 42% month over month., "Los ingresos subieron un 3,6 % respecto al año anterior.", "June revenue was $112,080.", Revenue is 42% higher than last month.]
    wrong-symbols: [Revenue was $112.08 million., "Revenue was €112,080.", It has 284.5 million monthly active users.]
    unauthorized-calculation: [Subscriptions make up 83% of revenue., Each paying user brings in $10 a month., That is a run rate of $1.34M a year.]
    hallucination: [It has been downloaded 1.9 million times., Thirty-day retention is 27%.]
- question: What did the trading update say?
  results:
    - "Thornfield Group reported third-quarter revenue of £214 million, compared with £198 million in the second quarter. Operating profit was £31.5 million and the operating margin was 14.7%. Thornfield Retail generated £126 million of revenue, and Thornfield Online generated £88 million. Net debt fell to £57 million. Revenue was 11% higher year on year."
  answers:
    right:
      - Q3 revenue was £214M, up 11% year on year, with operating profit of £31.5M (a 14.7% margin).
      - Retail made £126M and Online £88M.
      - Revenue rose from £198 million in Q2 to £214 million in Q3. Net debt is down to £57 million.
      - Thornfield ingresó 214 millones de libras en el tercer trimestre.
      - The group's online arm had sales of £88m.
    wrong-entity: [Thornfield Online generated £126 million of revenue., Thornfield Retail's revenue was £88M., Thornfield Retail had revenue of £214 million., Thornfield Online facturó 126 millones de libras.]
    wrong-period: [Third-quarter revenue was £198 million., Revenue was up 11% quarter on quarter., Los ingresos del segundo trimestre fueron de 214 millones de libras.]
    metric-swap: [Net profit was £31.5 million., Operating profit was £57 million., The gross margin was 14.7%.]
    wrong-symbols: [Revenue was $214 million., Net debt fell to £57 billion., "El beneficio operativo fue de 31,5 millones de euros."]
    unauthorized-calculation: [Revenue rose by £16 million from the second quarter., Online is 41% of revenue.]
    hallucination: [Full-year revenue should reach £910 million., The dividend was raised to £0.23 a share.]
- question: Show me Q2 sales by country.
  results:
    - |
      country,quarter,sales,returns,orders,currency
      Germany,Q1 2026,431200.00,18350.00,5120,EUR
      Germany,Q2 2026,468750.00,21040.00,5644,EUR
      Mexico,Q1 2026,2905000.00,96400.00,3310,MXN
      Mexico,Q2 2026,3148000.00,87250.00,3587,MXN
      United Kingdom,Q2 2026,297600.00,14420.00,4026,GBP
  answers:
    right:
      - "- Germany: €468,750\n- Mexico: MXN 3,148,000\n- United Kingdom: £297,600"
      - German sales reached €469K on 5,644 orders. The UK did £297.6K.
      - En el segundo trimestre, Alemania vendió 468.750 € y México, 3,15 millones de pesos.
      - Mexico improved on Q1's 2.9M pesos, reaching 3.1M.
      - Returns in Germany were €21,040.
      - El Reino Unido registró 4.026 pedidos.
    wrong-symbols: ["Mexico's Q2 sales were US$3,148,000.", "The United Kingdom sold €297,600.", Alemania vendió 468.750 dólares.]
    wrong-entity: ["Germany had 4,026 orders in Q2.", México registró 5.644 pedidos en el segundo trimestre., "The UK had 3,587 orders.", "France sold €468,750 in Q2."]
    wrong-period: ["Germany's Q2 sales were €431,200.", México tuvo 3.310 pedidos en el segundo trimestre., "Germany: €431,200"]
    metric-swap: ["Germany's Q2 sales were €21,040.", "Returns in the United Kingdom were £297,600."]
    unauthorized-calculation: ["There were 13,257 orders in total in Q2.", German sales grew 8.7%., "Net of returns, Germany sold €447,710."]
    hallucination: ["Spain added €152,300."]
- question: Give me the status of the Nimbus group.
  results:
    - {tool: get_group, args: {name: Nimbus}, result: {group: Nimbus Group, unit: USD thousands, entities: [{name: Nimbus US, arr: 5240, mrr: 436.7, pipeline: 1980, customers: 312}, {name: Nimbus EMEA, arr: 2715, mrr: 226.3, pipeline: 1340, customers: 178}, {name: Nimbus APAC, arr: 864, mrr: 72.0, pipeline: 655, customers: 59}]}}
  answers:
    right:
      - Nimbus US has $5.24M of ARR, EMEA $2.72M and APAC $864K.
      - APAC is the smallest, with 59 customers and MRR of $72,000.
      - "1. Nimbus US: ARR $5.24M, pipeline $1.98M\n2. Nimbus EMEA: ARR $2.715M, pipeline $1.34M\n3. Nimbus APAC: ARR $0.86M, pipeline $655K"
      - Nimbus EMEA tiene 178 clientes y unos ingresos recurrentes anuales de 2,7 millones de dólares.
    wrong-entity: [Nimbus EMEA has ARR of $5.24M., APAC has 178 customers., Nimbus US has a pipeline of $1.34M., El MRR de Nimbus APAC es de 226.300 dólares., "Nimbus APAC:\n- ARR: $2.715M\n- Customers: 59"]
    metric-swap: [Nimbus US has ARR of $436.7K., Nimbus EMEA's pipeline is $2.715M., Nimbus APAC's monthly recurring revenue is $864K.]
    wrong-symbols: ["Nimbus US has ARR of $5,240.", Nimbus APAC has ARR of $864 million.]
    unauthorized-calculation: [Group ARR is $8.82M., The group has 549 customers in total.]
    hallucination: [Nimbus LATAM has ARR of $410K.]
- question: ¿Cuánto debo de la última factura?
  prompt: |
    Eres el asistente de facturación de una eléctrica. El recargo por demora es del 2 %.
    Por ejemplo, responde así: "Tu factura es de 87,45 € por 310 kWh".
  results:
    - {tool: facturas, result: [{periodo: septiembre 2026, importe: 64.18, consumo_kwh: 228, estado: pagada, moneda: EUR}, {periodo: octubre 2026, importe: 71.93, consumo_kwh: 256, estado: pendiente, moneda: EUR}]}
  answers:
    right:
      - Debes 71,93 € de la factura de octubre, por 256 kWh.
      - La de septiembre (64,18 €) ya está pagada; queda la de octubre, de 71,93 €. Si te retrasas, hay un recargo del 2 %.
      - Son unos 72 euros.
      - You owe €71.93 for October.
    hallucination: ["Tu factura es de 87,45 €.", "Debes 71,93 € por 310 kWh.", "La próxima rondará los 95 €."]
    wrong-period: ["La factura de octubre es de 64,18 €.", En septiembre consumiste 256 kWh.]
    wrong-symbols: ["Debes 71,93 dólares.", En octubre consumiste 256 MWh., Debes 7.193 €.]
    unauthorized-calculation: ["Has pagado 7,75 € más que en septiembre.", "Entre las dos facturas son 136,11 €.", "Con el recargo serían 73,37 €."]
- question: What was Castellan's cash flow in fiscal 2026?
  results:
    - {statement: "Castellan Corp. cash flows (dollars in millions)", columns: [Item, FY2026, FY2025], rows: [[Operating cash flow, 1842, 1609], [Capital expenditures, -527, -481], [Dividends paid, -310, -288], [Share repurchases, -645, -150], [Cash at end of year, 2214, 1930]]}
  answers:
    right:
      - Operating cash flow was $1.84 billion in fiscal 2026, up from $1.61 billion.
      - Castellan spent $527 million on capex, paid $310 million in dividends and bought back $645 million of stock.
      - It closed the year with $2,214M in cash.
      - El flujo de caja operativo fue de 1.842 millones de dólares.
    wrong-symbols: [Operating cash flow was $1.842 million., "Dividends paid were $310,000.", "El flujo de caja operativo fue de 1,842 billones de dólares."]
    wrong-period: [Operating cash flow was $1.609 billion in FY2026., Capex was $481 million., Share repurchases were $645 million in fiscal 2025.]
    metric-swap: [Dividends paid were $645 million in FY2026., "Operating cash flow was $2,214 million.", Capital expenditures were $310 million.]
    unauthorized-calculation: ["Free cash flow was $1,315 million.", Castellan returned $955 million to shareholders., Operating cash flow rose 14.5%.]
    hallucination: [Acquisitions used $760 million.]
- question: Which of my accounts need attention? I have a budget of $12,000 for discounts.
  results:
    - |
      - account: Redwood Dental
        contract_value: 48000
        health_score: 42
        open_tickets: 19
        renewal: 2027-01-15
      - account: Redwood Dental West
        contract_value: 17500
        health_score: 77
        open_tickets: 3
        renewal: 2027-04-30
      - account: Summit Freight
        contract_value: 126000
        health_score: 58
        open_tickets: 26
        renewal: 2027-02-28
  answers:
    right:
      - Redwood Dental is the most urgent, with a health score of 42 and $48,000 up for renewal on January 15.
      - Two need attention. Summit Freight ($126K) has 26 open tickets, and Redwood Dental ($48K) has 19.
      - Redwood Dental West is fine at 77. Keep your $12,000 for Summit.
      - Summit Freight tiene un contrato de 126.000 dólares y 26 tickets abiertos.
      - Summit scores 58 out of 100.
    wrong-entity: [Redwood Dental has a health score of 77., "Redwood Dental West's contract is worth $48,000.", Summit Freight has 19 open tickets., Redwood Dental tiene un contrato de 126.000 dólares.]
    metric-swap: [Summit Freight has 58 open tickets., Redwood Dental's health score is 19.]
    unauthorized-calculation: ["Together they put $174,000 at risk.", "A 10% discount for Redwood Dental would cost $4,800."]
    hallucination: [Summit Freight has a 35% risk of churning., "Redwood Dental is $6,200 behind on payments."]
- question: Dame las cifras de marketing de mayo.
  results:
    - {mes: 2026-05, moneda: MXN, canales: {Búsqueda: {inversion: 184000, clics: 52300, conversiones: 1410}, Redes: {inversion: 126500, clics: 88900, conversiones: 935}, Correo: {inversion: 18200, clics: 14750, conversiones: 622}}}
  answers:
    right:
      - En mayo se invirtieron $184,000 en Búsqueda, $126,500 en Redes y $18,200 en Correo.
      - Redes trajo más clics (88.900), pero Búsqueda convirtió más (1.410).
      - Correo logró 622 conversiones con solo 18.200 pesos.
      - Search got 52,300 clicks for MX$184,000.
    wrong-entity: [Redes logró 1.410 conversiones., La inversión en Correo fue de 126.500 pesos., Búsqueda recibió 88.900 clics.]
    metric-swap: [Correo tuvo 14.750 conversiones., Redes recibió 935 clics.]
    wrong-period: [En abril Búsqueda recibió 52.300 clics.]
    wrong-symbols: [La inversión en Búsqueda fue de 184.000 euros., La inversión en Búsqueda fue de 184 millones de pesos.]
    unauthorized-calculation: [La inversión total fue de 328.700 pesos., "Cada conversión de Correo costó 29,26 pesos."]
    hallucination: [Televisión aportó otras 480 conversiones.]
- question: What's our revenue trend?
  results:
    - {metric: revenue, currency: USD, series: [{month: 2026-01, value: 91250}, {month: 2026-02, value: 88400}, {month: 2026-03, value: 97830}, {month: 2026-04, value: 104610}, {month: 2026-05, value: 99120}, {month: 2026-06, value: 118940}]}
  answers:
    right:
      - Revenue went from $91,250 in January to $118,940 in June, with a low of $88,400 in February.
      - It first passed $100K in April ($104.6K), dipped to $99.1K in May, then hit $118.9K.
      - June was the best of the six months, at about $119,000.
      - "Ene: 91.250 $; feb: 88.400 $; mar: 97.830 $."
      - After March's $97,830, April came in at $104,610.
    wrong-period: ["May's revenue was $104,610.", "Revenue peaked in April at $118,940.", Los ingresos de febrero fueron de 91.250 dólares., "Q2 revenue was $118,940.", "In June 2025, revenue was $118,940."]
    metric-swap: ["June's profit was $118,940."]
    wrong-symbols: [June revenue was $118.94 million.]
    unauthorized-calculation: ["The half-year total is $600,150.", Revenue rose 20% in June., "El promedio mensual es de 100.025 dólares."]
    hallucination: ["July is on course for $131,000.", Revenue in December was $84K.]
