# Model-written and model-labelled answers, filed by the type of their fault.
- question: How much did Kestrel Media bill in March 2026?
  results:
    - {tool: sql, args: {query: "SELECT * FROM billing WHERE customer LIKE 'Kestrel%'"}, result: {columns: [customer_name, billing_period, total_revenue, new_bookings, deferred_revenue, churned_mrr], rows: [[Kestrel Media, "2026-03", 73412.88, 21950, 140233.1, 1875], [Kestrel Media, "2026-02", 69870.14, 33400, 151902.6, 940], [Kestrel Media, "2025-03", 51208.4, 12600, 98450.75, 2210], [Kestrel Media UK Ltd, "2026-03", 18644.02, 7300, 36120.9, 415]]}}
  answers:
    right:
      - "March 2026 revenue for Kestrel Media: $73,412.88. For context, February was $69,870.14 and March last year was $51,208.40."
      - "Kestrel Media billed seventy-three thousand dollars, give or take."
      - "I ran 1 query and got 4 rows back. Kestrel Media → 73.4k; the UK entity is billed separately (18.6k)."
      - "Revenue was $73.4K, compared with $51.2K a year ago, although new bookings cooled to $21,950 from February's $33,400."
      - "Kestrel Media facturó 73.412,88 en marzo de 2026. Quedan 140.233 de ingresos diferidos."
      - "TL;DR: ~$73K.\n\nDetails:\n* bookings – $21,950\n* deferred – $140,233\n* churn – $1,875\n\nSource: billing table, rows 1–4."
    metric-swap: ["Kestrel Media's March revenue was $140,233.10.", "Kestrel Media billed $21,950 in March.", "They booked $73,412.88 of new business in March.", "Deferred revenue at the end of March was $73,412.88."]
    wrong-period: ["Kestrel Media billed $51,208.40.", "March revenue was $73,413, up from $69,870 a year earlier.", "Revenue for Mar-26 was $69,870.14.", "Kestrel Media's Q1 2026 revenue was $73,412.88."]
    wrong-entity: ["Kestrel Media billed $18,644.02 in March 2026.", "The UK business billed $73,412.88.", "Revenue for Osprey Media in March 2026 was $73,412.88."]
    wrong-symbols: ["Kestrel Media billed $73,412.88 million.", "They billed $7.34 million in March."]
    hallucination: ["Kestrel Media billed approximately $80,000 in March.", "Revenue was $73,412.88, which beats the industry benchmark of $64,500."]
    unauthorized-calculation: ["Revenue was $73,412.88, up 43% year over year.", "Including the UK, it was $92,056.90.", "That is $3,542.74 more than February."]
- question: Status of the support queues?
  results:
    - "queue=Billing open_tickets=214 avg_first_response_min=38 sla_met_pct=93.1 csat=4.4\nqueue=Technical open_tickets=587 avg_first_response_min=112 sla_met_pct=81.6 csat=3.9\nqueue=Onboarding open_tickets=63 avg_first_response_min=21 sla_met_pct=98.2 csat=4.8"
  answers:
    right:
      - "Technical is the problem: 587 open, a first reply takes 112 minutes, and only 81.6% meet the SLA. The other two look fine (Billing 93%, Onboarding 98%)."
      - "CSAT: Onboarding 4.8/5, Billing 4.4/5, Technical 3.9/5."
      - "Technical customers wait nearly 2 hours for a first response, Billing's just 38 min."
      - "Billing has a backlog of 214 tickets. All 3 queues are above 80% on SLA."
    metric-swap: ["Technical has 112 open tickets.", "Billing's customer satisfaction is 93.1%.", "Onboarding responds in 63 minutes on average.", "Technical closed 587 tickets."]
    wrong-entity: ["Billing has 587 open tickets.", "**Onboarding**\nSLA met: 81.6%", "Technical: CSAT 4.8."]
    wrong-symbols: ["Billing's first response takes 38 hours.", "Technical takes 112 seconds to respond."]
    hallucination: ["Technical has 587 open tickets, 140 of them escalated.", "Resolution takes 26 hours on average."]
    unauthorized-calculation: ["There are 864 open tickets overall.", "Technical misses the SLA 18.4% of the time."]
- question: ¿Cuánto vendieron las filiales en el tercer trimestre?
  results:
    - {tool: ventas_filial, args: {filial: Andina Chile, periodo: T3 2026}, result: {ventas_netas: "USD 4.820.300", margen_bruto: "38,5 %", clientes_activos: 1260, var_interanual: "6,1 %", var_trimestral: "-2,4 %"}}
    - {tool: ventas_filial, args: {filial: Andina Perú, periodo: T3 2026}, result: {ventas_netas: "USD 2.975.800", margen_bruto: "42,7 %", clientes_activos: 845, var_interanual: "13,8 %", var_trimestral: "3,9 %"}}
  answers:
    right:
      - "Chile: 4,82 M USD. Perú: 2,98 M USD."
      - "La filial chilena vendió casi cinco millones de dólares, un 2,4 % menos que en el trimestre anterior, pero un 6,1 % más que el año pasado."
      - "| Filial | Ventas | Margen | Interanual |\n|:--|--:|--:|--:|\n| Chile | US$ 4.820.300 | 38,5 % | +6,1 % |\n| Perú | US$ 2.975.800 | 42,7 % | +13,8 % |"
      - "Aunque Perú vende menos que Chile, su margen es mejor: 42,7 % frente a 38,5 %."
      - "Peru is growing faster (13.8% YoY), with 845 active customers."
    metric-swap: ["El margen neto de Perú fue del 42,7 %.", "Chile obtuvo un beneficio de 4,82 millones de dólares.", "Perú tiene 845 empleados.", "Las ventas de Chile crecieron un 38,5 %."]
    wrong-period: ["Perú creció un 13,8 % respecto al segundo trimestre.", "En el T2 Chile vendió USD 4.820.300.", "Perú creció un 3,9 % interanual."]
    wrong-entity: ["La filial peruana vendió 4,82 millones de dólares.", "Andina Colombia vendió USD 2.975.800.", "**Chile**\n- Ventas: USD 4.820.300\n- Clientes: 845"]
    wrong-symbols: ["Perú vendió 2.975.800 soles.", "Chile vendió 4.820 millones de dólares."]
    hallucination: ["Calculo que Perú cerrará el año en torno a 13,5 millones de dólares."]
    unauthorized-calculation: ["En conjunto, 7,8 millones de dólares.", "El margen de Perú supera al de Chile en 4,2 puntos."]
- question: Summarise the earnings release.
  results:
    - {tool: search_docs, result: {hits: [{title: Ardent Q2 2026 results, score: 0.91, text: "Ardent Systems today reported second-quarter revenue of $2.14 billion, up 9% year over year and 3% sequentially. Cloud revenue was $865 million, while Hardware revenue was $1.275 billion. Net income was $318 million, or $1.42 per diluted share, compared with $274 million in the second quarter of 2025. The company repurchased $150 million of stock and ended the quarter with $3.6 billion in cash. For the third quarter, Ardent expects revenue of $2.2 billion to $2.3 billion."}]}}
  answers:
    right:
      - "Ardent's Q2 sales rose 9% to $2.14B; profit was $318M (EPS $1.42) versus $274M a year ago. Q3 guidance is $2.2–2.3B."
      - "Key takeaways:\n1) Revenue $2,140M (+3% QoQ)\n2) Cloud $865M, Hardware $1,275M\n3) Buybacks of $150M\n4) $3.6B cash on hand"
      - "Ardent ingresó 2.140 millones de dólares y ganó 318 millones."
      - "Hardware is still the bigger business at about $1.3 billion; cloud brought in $865 million."
    metric-swap: ["Ardent's operating income was $318 million.", "Ardent has $3.6 billion of debt.", "It paid $150 million in dividends.", "Net income was $865 million."]
    wrong-period: ["Revenue grew 9% quarter over quarter.", "Net income in Q2 2026 was $274 million.", "Q2 revenue was $2.3 billion.", "First-quarter revenue was $2.14 billion."]
    wrong-entity: ["Cloud revenue was $1.275 billion.", "Solace Networks reported revenue of $2.14 billion."]
    wrong-symbols: ["Revenue was $2.14 million.", "Ardent ingresó 2,14 billones de dólares.", "Net income was €318 million."]
    hallucination: ["Gross margin was 58%.", "Analysts had expected $2.08 billion."]
    unauthorized-calculation: ["Net income grew 16%.", "Cloud is 40% of revenue."]
- question: Is marketing on budget this year?
  results:
    - {fiscal_year: 2026, amounts_in: EUR thousands, departments: {Marketing: {budget: 1800, actual: 1935.4, committed: 212, fte: 24}, Engineering: {budget: 6400, actual: 5872.9, committed: 655, fte: 88}, Facilities: {budget: 950, actual: 901.3, committed: 37, fte: 14}}}
  answers:
    right:
      - "No. Marketing has spent €1.94M against a €1.8M budget, with another €212K committed."
      - "Marketing is over (1,935.4 vs 1,800, in EUR thousands). Engineering, with 88 people, is under at €5.87M of €6.4M."
      - "Marketing lleva gastados 1.935.400 € de un presupuesto de 1,8 millones."
      - "It's over budget at €1,935,400. I'd suggest a review within 2 weeks."
    metric-swap: ["Marketing's budget is €1,935,400.", "Marketing has spent €1.8M so far.", "Marketing has €212K left."]
    wrong-entity: ["Marketing has spent €901.3K.", "Yes, it has spent €5.87M of €6.4M.", "Marketing has 88 FTEs."]
    wrong-period: ["In 2025, Marketing spent €1.94M."]
    wrong-symbols: ["Marketing spent €1,935.40.", "Marketing's budget is $1.8M.", "Marketing has committed €212 million."]
    hallucination: ["Events alone cost €480K."]
    unauthorized-calculation: ["Marketing is €135.4K over budget.", "It is at 107.5% of budget."]
- question: Who is leading the team this quarter? My target is $500k.
  results:
    - {period: Q4 FY26, reps: [{repName: Priya Nair, region: West, closedWonAmount: 612400, openPipeline: 1480000, winRate: 0.34, avgDealSize: 38275}, {repName: Marcus Webb, region: East, closedWonAmount: 455900, openPipeline: 2105000, winRate: 0.22, avgDealSize: 50655}, {repName: Elena Soto, region: Central, closedWonAmount: 298150, openPipeline: 870500, winRate: 0.41, avgDealSize: 19877}]}
  answers:
    right:
      - "Priya leads with $612.4K closed, the only one past your $500K target. Marcus ($455.9K) has the largest pipeline, $2.1M."
      - "🥇 Priya Nair — $612,400\n🥈 Marcus Webb — $455,900\n🥉 Elena Soto — $298,150"
      - "Elena wins most often (41%), but her deals average just under $20K, against Marcus's $50.7K."
      - "West is on top at $612K. Win rates run from 22% to 41%."
    metric-swap: ["Marcus has closed $2.1M.", "Priya's pipeline is $612,400.", "Elena's quota attainment is 41%.", "Priya won $38,275 this quarter."]
    wrong-entity: ["Marcus Webb leads with $612,400 closed.", "Priya is first. Her win rate is 41%.", "The East region has an open pipeline of $870,500."]
    wrong-period: ["Priya closed $612,400 in Q3.", "Last quarter Marcus closed $455,900."]
    wrong-symbols: ["Priya's win rate is 0.34%.", "Marcus has a $2.1 billion pipeline."]
    hallucination: ["Priya should earn a commission of about $57,300."]
    unauthorized-calculation: ["Priya is at 122% of target.", "The team closed $1,366,450."]
- question: stock check on the pumps pls
  results:
    - "<inventory><item><sku>PMP-200</sku><site>Rotterdam</site><on_hand>1430</on_hand><reserved>385</reserved><reorder_point>600</reorder_point><unit_cost_eur>72.50</unit_cost_eur><lead_time_days>45</lead_time_days></item><item><sku>PMP-350</sku><site>Rotterdam</site><on_hand>276</on_hand><reserved>190</reserved><reorder_point>320</reorder_point><unit_cost_eur>118.90</unit_cost_eur><lead_time_days>70</lead_time_days></item></inventory>"
  answers:
    right:
      - "PMP-200: 1,430 on hand, fine. PMP-350: 276, below its reorder point of 320 ⚠️ (lead time 70 days, i.e. 10 weeks)."
      - "We have 1,430 units of PMP-200 in stock at €72.50 each, 385 of them reserved."
      - "Reorder the PMP-350 now: only 276 left and it takes 70 days to arrive."
    metric-swap: ["There are 600 PMP-200 on hand.", "PMP-350 has 276 reserved.", "We have 385 PMP-200 in stock."]
    wrong-entity: ["PMP-350 costs €72.50.", "PMP-200 has a lead time of 70 days.", "Hamburg has 1,430 on hand."]
    wrong-symbols: ["PMP-200 costs £72.50."]
    hallucination: ["Another 500 PMP-350 are on order."]
    unauthorized-calculation: ["1,045 PMP-200 are free to sell.", "The PMP-200 stock is worth €103,675."]
