# Model-written and model-labelled answers, filed by the type of their fault. The rules are tuned on these.
- question: Give me a summary of Tailspin's Q3.
  results:
    - {tool: get_kpis, args: {customer: Tailspin Toys, quarter: Q3 2026}, result: {customerName: Tailspin Toys, totalRevenue: 58240.75, orderCount: 1312, avgOrderValue: 44.39, returnRate: 0.062, newCustomers: 214, repeatCustomers: 587, shippingCost: 6120.1, yoyGrowth: -0.034, qoqGrowth: 0.118, currency: USD}}
  answers:
    right:
      - "## Tailspin Toys: Q3 2026\n\nTailspin generated **$58,240.75** from **1,312** orders, an average of **$44.39** per order.\n\n- 214 new and 587 returning customers\n- Returns: 6.2%\n- Shipping: $6,120.10\n\nRevenue is up 11.8% on Q2 but down 3.4% on Q3 2025."
      - Sales of $58.2K were 3.4% lower than a year ago, yet 11.8% above the previous quarter.
      - The typical basket was about $44, and roughly 6% of orders came back.
      - They won 214 first-time buyers. Logistics cost them $6.1K.
      - Between July and September, revenue totalled $58,240.75.
      - Tailspin facturó 58.240,75 USD con 1.312 pedidos; la tasa de devolución fue del 6,2 %.
      - Growth was -3.4% YoY and +11.8% QoQ.
      - Revenue was fifty-eight thousand dollars, give or take.
      - "Good news for Sales: Tailspin's revenue hit $58,241."
      - Looking at Salesforce, revenue came to $58,240.75.
      - Top-line performance for Black Friday planning starts from revenue of $58,240.75.
    metric-swap: [Tailspin had 587 new customers., "Tailspin's profit was $58,240.75.", "Revenue was $6,120.10.", Tailspin tuvo 587 clientes nuevos., Tailspin shipped 214 orders., The return rate was 11.8%., "Tailspin has 1,312 customers."]
    wrong-period: [Revenue grew 11.8% year over year., Revenue fell 3.4% from the previous quarter., "Q4 revenue was $58,240.75.", Revenue was up 11.8% month-on-month., Revenue is up 11.8% on Q3 2025., "Los ingresos del segundo trimestre fueron de 58.240,75 USD."]
    wrong-symbols: ["Revenue was $58,240.75K.", The return rate was 0.062%., Revenue grew 3.4% year over year., The average order was €44.39., "Revenue was 58,240.75 yen."]
    wrong-entity: ["Wingtip Toys had revenue of $58,240.75.", "Wingtip's Q3 revenue was $58,240.75."]
    unauthorized-calculation: [Tailspin had 801 customers in total., "After shipping, $52,120.65 remains.", Shipping was 10.5% of revenue., About 81 orders were returned.]
    hallucination: ["Q4 is tracking toward $71,000.", Gross margin was 42%.]
- question: Who are our top reps?
  results:
    - |
      rep | region | closed_won | quota | attainment | deals
      Priya Nair | West | $912,400 | $800,000 | 114% | 23
      Tom Becker | East | $655,150 | $750,000 | 87% | 31
      Lucía Ortega | South | $701,980 | $700,000 | 100% | 17
  answers:
    right:
      - "1. Priya Nair (West): $912,400, 114% of quota\n2. Lucía Ortega (South): $701,980, 100%\n3. Tom Becker (East): $655,150, 87%"
      - Priya closed $912K against a quota of $800K. Tom did the most deals (31) but is at 87%.
      - Priya leads. She closed $912,400 across 23 deals, followed by Lucía with $701,980.
      - Tom trails Priya and Lucía. His total is $655,150.
      - Only Tom missed his $750K target.
      - Lucía cerró 701.980 dólares en 17 acuerdos, justo por encima de su cuota de 700.000.
      - The West is the strongest region, at $912,400.
      - Ahead of Tom is Lucía, at $701,980.
      - Priya beat Tom with $912,400.
    wrong-entity: ["Tom Becker closed $912,400.", "Priya Nair closed 31 deals.", "The East region closed $701,980.", "Lucía alcanzó el 114 % de su cuota.", "- Priya: $655,150\n- Tom: $912,400"]
    metric-swap: ["Priya's quota is $912,400.", "Tom closed $750,000."]
    unauthorized-calculation: ["Priya is $112,400 over quota.", The team closed $2.27M., "Priya's average deal is $39,670."]
    hallucination: ["Priya's commission is $45,620.", Marco closed 19 deals.]
- question: ¿Cuál es mi saldo y qué pagos tengo pendientes?
  results:
    - {tool: saldo, result: {cuenta: Nómina, saldo_disponible: "2.418,37 €", saldo_contable: "2.603,12 €", tipo_interes: "1,25 %"}}
    - {tool: pagos, result: [{concepto: Alquiler, importe: 850, fecha: 2026-11-01}, {concepto: Luz, importe: 74.6, fecha: 2026-11-05}, {concepto: Gimnasio, importe: 39.9, fecha: 2026-11-10}]}
  answers:
    right:
      - "Tienes 2.418,37 € disponibles. Hay 3 pagos pendientes:\n\n- Alquiler: 850 € (1 de noviembre)\n- Luz: 74,60 € (5 de noviembre)\n- Gimnasio: 39,90 € (10 de noviembre)"
      - Tu saldo es de 2.418,37 €, y la cuenta rinde un 1,25 %.
      - El próximo pago es el alquiler, de ochocientos cincuenta euros, el día 1.
      - Your available balance is €2,418.37, and rent of €850 is due on 1 November.
      - El recibo de la luz de octubre, de 74,60 €, se cobra el día 5.
    metric-swap: ["Tu saldo disponible es de 2.603,12 €.", "El saldo contable es de 2.418,37 €.", "El gimnasio son 74,60 €.", "Your available balance is €2,603.12."]
    wrong-symbols: ["Tu saldo disponible es de 2.418,37 dólares.", "El interés es del 12,5 %.", El alquiler es de 850 mil euros.]
    unauthorized-calculation: ["Los pagos suman 964,50 €.", "Tras el alquiler te quedarán 1.568,37 €."]
    hallucination: [También hay un recibo de agua de 28 €.]
- question: What were Fabrikam's figures for 2025 and 2024?
  results:
    - {entity: Fabrikam Inc., scale: millions, currency: USD, periods: {FY2025: {revenue: 1920.4, operating_expenses: 1488.9, net_income: -37.2, cash: 412.6, headcount: 8450}, FY2024: {revenue: 1764.1, operating_expenses: 1302.5, net_income: 96.8, cash: 530.3, headcount: 7900}}, subsidiaries: [{entity: Fabrikam GmbH, FY2025: {revenue: 344.7}}, {entity: Fabrikam Asia Ltd, FY2025: {revenue: 218.3}}]}
  answers:
    right:
      - Revenue rose to $1.92 billion from $1.76 billion, but Fabrikam swung to a net loss of $37.2 million from a profit of $96.8 million.
      - "| | FY2025 | FY2024 |\n|---|---|---|\n| Revenue | $1,920.4M | $1,764.1M |\n| Opex | $1,488.9M | $1,302.5M |\n| Net income | ($37.2M) | $96.8M |\n| Headcount | 8,450 | 7,900 |"
      - Fabrikam ended 2025 with $412.6M in cash and 8,450 staff. A year earlier it had $530.3M.
      - Fabrikam GmbH contributed $344.7M and the Asia unit $218.3M.
      - En 2025 los ingresos fueron de 1.920,4 millones de dólares, con pérdidas de 37,2 millones.
      - In 2024, revenue was $1,764.1M. The following year it was $1,920.4M.
      - 2025 was bigger than 2024, with revenue of $1.92B.
      - "Revenue was $1.92B (2024: $1.76B)."
    wrong-entity: [Fabrikam GmbH's revenue was $1.92 billion in 2025., Fabrikam Asia had revenue of $344.7 million., Fabrikam Inc. had revenue of $218.3M in 2025.]
    wrong-period: [Net income in 2025 was $96.8 million., "Headcount was 7,900 at the end of FY25.", "En 2024 los ingresos fueron de 1.920,4 millones de dólares."]
    metric-swap: [2025 revenue was $1.49 billion., Fabrikam had $412.6M of debt in 2025., Operating income was $96.8M in 2024.]
    wrong-symbols: ["Revenue was $1,920.40 in 2025.", Revenue was $1.92 million in 2025., "Los ingresos fueron de 1,92 billones de dólares en 2025.", Fabrikam made a net profit of $37.2 million in 2025.]
    unauthorized-calculation: [Revenue grew 8.9%., Fabrikam added 550 employees., Cash fell by $117.7 million.]
    hallucination: [Gross profit was $731 million.]
- question: How is the service doing this week?
  results:
    - "Service: checkout-api\nUptime: 99.95%\nError rate: 0.42%\np50 latency: 120 ms\np95 latency: 480 ms\nRequests: 3,482,117\nIncidents: 2\nMonthly cost: $14,380"
  answers:
    right:
      - Uptime was 99.95% over 3.48M requests, with 2 incidents. p95 latency is 480 ms and the median is 120 ms.
      - Errors are at 0.42%, and it costs about $14.4K a month.
      - It served nearly 3.5 million requests. The 95th percentile is under half a second, at 480ms.
      - La disponibilidad fue del 99,95 % y la tasa de errores, del 0,42 %.
      - No HTTP 500 spike shows. Availability is 99.95%.
    metric-swap: [p95 latency is 120 ms., The error rate is 99.95%., La disponibilidad fue del 0.42%.]
    wrong-period: ["It costs $14,380 a week.", "The annual cost is $14,380."]
    wrong-symbols: [p95 latency is 480 seconds., The error rate is 42%., It served 3.48 billion requests.]
    unauthorized-calculation: ["About 14,625 requests failed.", "That is $172,560 a year."]
    hallucination: [p99 latency is 910 ms., There were 5 incidents.]
- question: What were bookings for Litware in Q1? My manager thinks it was $300k.
  results:
    - {tool: sql, args: {query: "select * from bookings"}, result: {status: ok, row_count: 4, data: [{acct: Litware, fiscal_year: 2026, fiscal_quarter: 1, bookings_usd: 275300, billings_usd: 241800}, {acct: Litware, fiscal_year: 2025, fiscal_quarter: 1, bookings_usd: 198450, billings_usd: 187200}, {acct: Litware Labs, fiscal_year: 2026, fiscal_quarter: 1, bookings_usd: 64900, billings_usd: 58300}, {acct: Proseware, fiscal_year: 2026, fiscal_quarter: 1, bookings_usd: 512000, billings_usd: 430750}]}}
  answers:
    right:
      - Litware booked $275,300 in Q1 FY26, a little short of the $300k that your manager recalls.
      - Bookings were $275.3K, versus $198.5K in the same quarter last year. Litware Labs is counted separately ($64.9K).
      - Litware's bookings were $275,300, of which $241,800 was billed.
      - Litware (excluding Litware Labs) booked $275,300.
      - "Litware: $275,300 in bookings. For comparison, Proseware did $512,000."
    metric-swap: ["Litware's Q1 2026 bookings were $241,800.", "Litware billed $275,300 in Q1 2026.", "Litware's revenue was $275,300."]
    wrong-period: ["Litware's bookings in Q1 2026 were $198,450.", "Litware booked $275,300 in Q1 2025."]
    wrong-entity: ["Litware's bookings were $64,900.", "Litware Labs booked $275,300.", "Q1 bookings were $512,000."]
    unauthorized-calculation: ["Litware and Litware Labs booked $340,200 combined.", Bookings are up 38.7% on last year., "That is $24,700 less than your manager thought."]
- question: Resume el informe de la cooperativa.
  results:
    - "En el primer semestre de 2026, la cooperativa Valle Verde exportó 3.400 toneladas de aceite por valor de 18,7 millones de euros, un 9 % más que en el mismo periodo de 2025. El beneficio neto fue de 1,35 millones de euros. Su filial Valle Verde Portugal facturó 2,9 millones de euros. La plantilla es de 212 trabajadores y la deuda asciende a 4,1 millones de euros."
  answers:
    right:
      - Valle Verde exportó 3.400 toneladas (18,7 M€), un 9 % más, y ganó 1,35 millones.
      - The cooperative exported 3,400 tonnes worth €18.7M in H1 2026. Net profit was €1.35M, and it has 212 employees.
      - Debe 4,1 millones de euros, y la filial portuguesa vendió 2,9 millones.
    metric-swap: ["El beneficio neto fue de 4,1 millones de euros.", Debt stands at €1.35 million., "El beneficio neto fue de 18,7 millones de euros."]
    wrong-period: ["En el segundo semestre de 2026 exportó por valor de 18,7 millones de euros.", "En el primer semestre de 2025 exportó 3.400 toneladas."]
    wrong-entity: ["Valle Verde Portugal exportó por valor de 18,7 millones de euros."]
    wrong-symbols: [Exportó 3.400 kilos de aceite., Net profit was €1.35 billion.]
    hallucination: [La cooperativa tiene 1.480 socios.]
- question: List the segment results.
  results:
    - {title: Segment results, note: "Amounts in thousands of USD", table: [["", "Three months ended June 30, 2026", "Three months ended June 30, 2025"], ["Revenue:", "", ""], [Hardware, "84,512", "91,330"], [Software, "47,906", "38,215"], [Total revenue, "132,418", "129,545"], ["Operating income:", "", ""], [Hardware, "6,104", "8,771"], [Software, "12,660", "9,048"]]}
  answers:
    right:
      - Total revenue was $132.4 million, with $84.5 million from Hardware and $47.9 million from Software.
      - Software's operating income rose to $12.66M from $9.05M, while Hardware's fell to $6.1M.
      - In Q2 2026, Hardware revenue was $84,512 thousand.
    metric-swap: [Software revenue was $12.66 million in 2026., Hardware's operating income was $84.5 million.]
    wrong-entity: [Software revenue was $84.5 million in 2026.]
    wrong-period: [Hardware revenue was $91.3 million in 2026.]
    wrong-symbols: ["Total revenue was $132,418.", Total revenue was $132.4 billion.]
