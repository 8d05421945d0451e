# Model-written and model-labelled answers, filed by the type of their fault.
# Held out: no rule is tuned on these.
- question: How is the Tessellate account doing?
  results:
    - {tool: crm_account, args: {name: Tessellate}, result: {name: Tessellate Inc., owner: Dana Whitcombe, as_of: "2026-09-30", arr: 486000, open_pipeline: 132500, seats_purchased: 450, seats_active: 371, nps: 42, currency: USD}}
    - {tool: billing_summary, args: {account: Tessellate Inc., month: "2026-09"}, result: {invoiced: 43870.25, collected: 39120.0, overdue_balance: 11640.8, currency: USD}}
  answers:
    right:
      - "Tessellate is at $486K in annual recurring revenue, with another $132.5K of open opportunities."
      - "They use 371 of their 450 seats, and NPS is 42. One concern: $11,640.80 is past due."
      - "In September we billed them $43,870.25 and received $39,120."
      - "Tessellate tiene un ARR de 486.000 USD y un saldo vencido de 11.640,80 USD."
      - "**Tessellate Inc.** (owner: Dana Whitcombe)\n\n| Metric | Value |\n|---|---|\n| ARR | $486,000 |\n| Pipeline | $132,500 |\n| Active seats | 371 |\n| Overdue | $11,641 |"
      - "En septiembre se facturaron 43.870,25 dólares y se cobraron 39.120."
    metric-swap: ["Tessellate's MRR is $486,000.", "We collected $43,870.25 from Tessellate in September."]
    wrong-period: ["In August we invoiced Tessellate $43,870.25."]
    wrong-entity: ["Mosaic Partners has an ARR of $486,000.", "La cuenta de Orbital tiene un saldo vencido de 11.640,80 USD."]
    hallucination: ["ARR is $486K and there is a 72% chance that they renew."]
    wrong-symbols: ["Tessellate's ARR is $486 million.", "El saldo vencido es de 11.640,80 pesos."]
    unauthorized-calculation: ["Seat utilization is 82.4%."]
- question: ¿Cuáles fueron las ventas de Grupo Almenara en 2025?
  results:
    - "Grupo Almenara: cuenta de resultados (en miles de euros)\n\n| Concepto | 2025 | 2024 |\n|---|---|---|\n| Ventas netas | 58.420 | 53.115 |\n| Gastos de personal | 14.870 | 13.960 |\n| EBITDA | 9.315 | 8.042 |\n| Beneficio neto | 4.186 | 3.527 |\n| Deuda financiera | 21.640 | 24.380 |"
  answers:
    right:
      - "Grupo Almenara vendió 58,4 millones de euros en 2025, frente a los 53,1 millones del ejercicio anterior."
      - "Las ventas netas fueron de 58.420 miles de euros."
      - "La cifra de negocio alcanzó los 58,42 M€ y el grupo ganó 4,19 M€."
      - "Net sales were €58.42 million in 2025; debt fell from €24.4 million to €21.6 million."
      - "En 2025:\n- Ventas: 58.420.000 €\n- EBITDA: 9.315.000 €\n- Plantilla (coste): 14.870.000 €"
      - "El EBITDA mejoró hasta 9,3 millones (8,0 millones en 2024)."
    metric-swap: ["El beneficio neto de 2025 fue de 9,3 millones de euros.", "Grupo Almenara's 2025 free cash flow was €4.19 million."]
    wrong-period: ["Grupo Almenara vendió 53,1 millones de euros en 2025.", "En 2023 el EBITDA fue de 8,04 millones de euros."]
    wrong-entity: ["Grupo Torrealta tuvo unas ventas de 58,4 millones de euros en 2025."]
    hallucination: ["Las ventas fueron de 58,4 millones de euros, de los que 17,7 millones proceden de exportaciones."]
    wrong-symbols: ["Las ventas de 2025 fueron de 58.420 euros."]
    unauthorized-calculation: ["Las ventas crecieron un 10 % en 2025.", "El margen EBITDA fue del 15,9 %."]
- question: Give me November's numbers for Pinecrest Dental.
  results:
    - {customer: Pinecrest Dental, period: November 2026, currency: CAD, metrics: {revenue: 27415.6, ad_spend: 6120.35, clicks: 9843, conversions: 412, revenue_growth_mom_pct: 3.8, revenue_growth_yoy_pct: 21.5}}
  answers:
    right:
      - "Pinecrest Dental made CA$27,415.60 in November, up 3.8% from October and 21.5% from last November."
      - "November: revenue 27,415.60 CAD, advertising cost 6,120.35 CAD, 9,843 clicks, 412 conversions."
      - "They spent about $6.1K on ads, which brought 9,843 clicks and 412 conversions."
      - "Los ingresos de noviembre fueron de 27.415,60 dólares canadienses, un 21,5 % más en términos interanuales."
      - "Revenue is growing: 3.8% month on month and 21.5% year on year."
      - "Here you go! Revenue for the month was C$27.4K. Let me know if you'd like a 12-month trend."
    metric-swap: ["Pinecrest Dental's ads got 9,843 impressions in November.", "Pinecrest Dental made a profit of CA$27,415.60 in November."]
    wrong-period: ["Revenue grew 21.5% month over month.", "Los ingresos subieron un 3,8 % respecto a noviembre del año pasado."]
    wrong-entity: ["For Oakridge Dental, November revenue was CA$27,415.60."]
    hallucination: ["Revenue was CA$27,415.60, and the average patient is worth CA$1,150."]
    wrong-symbols: ["November revenue was US$27,415.60.", "Ad spend was CA$6.12 million."]
    unauthorized-calculation: ["Their cost per conversion was CA$14.86."]
- question: Compare support load for Norland Bank and Quayside Insurance last month.
  results:
    - {tool: ticket_stats, args: {customer: Norland Bank, month: "2026-10"}, result: {tickets_opened: 348, tickets_resolved: 321, escalations: 19, avg_resolution_hours: 14.6, csat_pct: 91.2}}
    - {tool: ticket_stats, args: {customer: Quayside Insurance, month: "2026-10"}, result: {tickets_opened: 127, tickets_resolved: 133, escalations: 26, avg_resolution_hours: 22.3, csat_pct: 84.7}}
  answers:
    right:
      - "Norland Bank raised more tickets (348 vs 127), but Quayside had more escalations (26 vs 19)."
      - "We closed 321 tickets for Norland and 133 for Quayside in October."
      - "Quayside waits longer than Norland: 22.3 hours on average against 14.6."
      - "Norland Bank abrió 348 incidencias, con una satisfacción del 91,2 %. Quayside abrió 127, con un 84,7 %."
      - "### Norland Bank\n- New tickets: 348\n- Satisfaction: 91.2%\n\n### Quayside Insurance\n- New tickets: 127\n- Satisfaction: 84.7%"
      - "Unlike Norland, Quayside is unhappy, with a CSAT of just 84.7%."
    metric-swap: ["Norland Bank opened 321 tickets in October.", "Quayside's average first response time was 22.3 hours."]
    wrong-period: ["In September, Norland Bank opened 348 tickets."]
    wrong-entity: ["Norland Bank had 26 escalations and Quayside had 19.", "La satisfacción de Quayside fue del 91,2 %."]
    hallucination: ["Norland opened 348 tickets, 58 of them about login problems."]
    wrong-symbols: ["Quayside's tickets take 22.3 days to resolve on average."]
    unauthorized-calculation: ["Together they opened 475 tickets.", "Norland's resolution rate was 92.2%."]
- question: ¿Cuánto nos debe Ferretería Olmos?
  results:
    - {tool: consultar_cliente, args: {nombre: Ferretería Olmos}, result: {cliente: Ferretería Olmos, moneda: MXN, saldo_pendiente: 184650.4, limite_credito: 300000, compras: [{mes: "2026-09", importe: 96210.0, pedidos: 14}, {mes: "2026-10", importe: 121875.5, pedidos: 23}], dias_de_atraso: 37}}
  answers:
    right:
      - "Ferretería Olmos nos debe $184,650.40 MXN y lleva 37 días de atraso."
      - "Su adeudo es de 184,650.40 pesos, dentro de una línea de crédito de 300,000."
      - "Debe unos 185 mil pesos. En octubre compró $121,875.50 en 23 pedidos."
      - "They owe MX$184,650.40 and are 37 days late."
      - "Saldo: $184,650.40\nCompras de septiembre: $96,210.00\nCompras de octubre: $121,875.50"
      - "Sus compras subieron de 96,210 a 121,875.50 pesos entre septiembre y octubre."
    metric-swap: ["Ferretería Olmos nos debe $300,000 MXN.", "Su límite de crédito es de 184,650.40 pesos."]
    wrong-period: ["En octubre compró 96,210 pesos."]
    wrong-entity: ["Ferretería Robles nos debe $184,650.40 MXN.", "El saldo pendiente de Aceros del Bajío es de 184,650.40 pesos."]
    hallucination: ["Debe $184,650.40 MXN, más $7,930 de intereses moratorios."]
    wrong-symbols: ["Nos debe 184,650.40 dólares estadounidenses."]
    unauthorized-calculation: ["Le quedan 115,349.60 pesos de crédito disponible.", "Sus compras aumentaron 26.7% en octubre."]
- question: What was operating profit for Harlow Group's UK business in FY2025?
  results:
    - "Harlow Group plc, results by subsidiary (£m)\nsubsidiary,fiscal_year,turnover,operating_profit,capex\nHarlow UK,FY2025,412.6,58.3,21.9\nHarlow UK,FY2024,389.1,49.7,26.4\nHarlow Ireland,FY2025,96.8,11.2,4.5\nHarlow Ireland,FY2024,88.5,9.6,3.7"
  answers:
    right:
      - "Harlow UK made an operating profit of £58.3m in FY2025, on turnover of £412.6m."
      - "£58.3 million, up from £49.7 million the year before."
      - "The UK business earned £58.3m at the operating level; the Irish one earned £11.2m."
      - "El beneficio de explotación de Harlow UK fue de 58,3 millones de libras en 2025."
      - "FY25 operating profit was £58.3m (FY24: £49.7m), while capital expenditure eased to £21.9m."
      - "UK revenue reached roughly £413 million and operating income £58 million."
    metric-swap: ["Harlow UK's FY2025 operating profit was £21.9m."]
    wrong-period: ["Harlow UK's operating profit was £49.7m.", "Operating profit fell from £58.3m in FY2024 to £49.7m in FY2025."]
    wrong-entity: ["The UK business made an operating profit of £11.2m in FY2025.", "La filial irlandesa facturó 412,6 millones de libras en 2025."]
    hallucination: ["Harlow UK's operating profit for FY2025 was £63.9m."]
    wrong-symbols: ["Harlow UK's operating profit was £58.3 thousand.", "FY2025 operating profit was $58.3 million."]
    unauthorized-calculation: ["Harlow UK's operating profit rose by £8.6m."]
- question: Show me bookings for Calloway Logistics for March.
  results:
    - {tool: query_metrics, args: {account: Calloway Logistics, period: "2026-03"}, result: {account: Calloway Logistics, period: "2026-03", data: [{metric: bookings, value: 215400, unit: EUR}, {metric: recognized_revenue, value: 163780.45, unit: EUR}, {metric: refunds, value: 4310.2, unit: EUR}, {metric: win_rate, value: 28.4, unit: percent}, {metric: deals_closed, value: 17, unit: count}]}}
  answers:
    right:
      - "Calloway Logistics booked €215,400 in March 2026, across 17 closed deals."
      - "March bookings: €215.4K. Revenue recognised in the month was lower, at €163.8K."
      - "Bookings were EUR 215,400 with a 28.4% win rate; €4,310.20 was refunded."
      - "Las reservas de marzo suman 215.400 € y los reembolsos, 4.310,20 €."
      - "I found the March data for Calloway. The team won 17 deals worth €215,400."
      - "Calloway cerró 17 operaciones en marzo, con una tasa de éxito del 28,4 %."
    metric-swap: ["Calloway Logistics' March bookings were €163,780.45.", "Calloway's churn rate in March was 28.4%."]
    wrong-period: ["Calloway Logistics booked €215,400 in the first quarter.", "Year to date, bookings stand at €215,400."]
    wrong-entity: ["March bookings for Galloway Shipping were €215,400."]
    hallucination: ["Bookings were €215,400 against a target of €250,000.", "Las reservas de marzo fueron de 231.900 €."]
    wrong-symbols: ["Calloway booked $215,400 in March."]
    unauthorized-calculation: ["The average deal was worth €12,671."]
- question: What's the revenue for Lindqvist Marine in Q4 2025?
  results:
    - {tool: get_customer_metrics, args: {customer: Lindqvist Marine, quarter: Q4 2025}, result: {customer: Lindqvist Marine, quarter: Q4 2025, revenue: 592.37, billings: 1840.15, gross_profit: 233.9, active_users: 46, currency: USD}}
    - {tool: get_customer_metrics, args: {customer: Lindqvist Offshore, quarter: Q4 2025}, result: {customer: Lindqvist Offshore, quarter: Q4 2025, revenue: 7315.8, billings: 9022.6, gross_profit: 2954.45, active_users: 310, currency: USD}}
  answers:
    right:
      - "Lindqvist Marine's revenue in Q4 2025 was $592.37."
      - "It was $592.37. Don't confuse it with Lindqvist Offshore, which had $7,315.80."
      - "In the last quarter of 2025, Lindqvist Marine had revenue of about $590 and 46 active users."
      - "Lindqvist Marine tuvo ingresos de US$592,37 y una ganancia bruta de US$233,90."
      - "Revenue was $592.37, although billings were much higher, at $1,840.15."
      - "For the quarter ended December 31, 2025, revenue totaled 592.37 US dollars."
    metric-swap: ["Lindqvist Marine's Q4 2025 revenue was $1,840.15.", "Lindqvist Marine tuvo un EBITDA de US$233,90."]
    wrong-period: ["Lindqvist Marine's revenue for full-year 2025 was $592.37."]
    wrong-entity: ["Lindqvist Marine's revenue in Q4 2025 was $7,315.80.", "Lindqvist Offshore tiene 46 usuarios activos."]
    hallucination: ["Revenue was $592.37, with an estimated $1,400 of upsell potential."]
    wrong-symbols: ["Lindqvist Marine's revenue was $592.37 million.", "Revenue was 592.37 SEK."]
    unauthorized-calculation: ["The two Lindqvist companies had revenue of $7,908.17."]
