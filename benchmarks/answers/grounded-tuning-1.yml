# Model-written and model-labelled answers, filed by the type of their fault. The rules are tuned on these.
- question: What was the revenue of Globex?
  prompt: |
    You help a sales team. Discounts above 15% need a director's approval.

    Example: "Umbrella's revenue was $2.4 million."
  results:
    - {tool: get_revenue, args: {customer: Globex}, result: {customer: Globex, period: Q3 2026, revenue: 410.08, pipeline: 1875.5, currency: USD}}
  answers:
    right:
      - Globex's revenue in Q3 2026 was $410.08.
      - About $410, for the third quarter.
      - Revenue was 410.08 USD, and there is another $1,875.50 in the pipeline.
      - It was $410.08, not $410.08 million. Note that discounts above 15% need approval.
      - Globex brought in just over $400 in sales.
      - I found one record for Globex. Would you like me to check two other quarters?
    wrong-symbols: [Globex's revenue was $410.08 million., Revenue came to €410.08., Globex made $410K in Q3., Revenue stands at 410.08%.]
    metric-swap: ["Globex's revenue was $1,875.50.", Globex made a profit of $410.08., The pipeline for Globex is $410.08., "It was $1,875.50."]
    wrong-period: [Globex's revenue in Q2 2026 was $410.08., "In Q3 2025, Globex had revenue of $410.08."]
    wrong-entity: [Initech's revenue was $410.08.]
    hallucination: [Globex's revenue was $2.4 million., "Revenue was $410.08, and I estimate $530 for next quarter.", Globex had revenue of $455.20.]
    unauthorized-calculation: ["Revenue was $410.08, an annual run rate of $1,640.32.", "Revenue and pipeline together come to $2,285.58."]
- question: Compare our three accounts for Q2.
  results:
    - - {account: Northwind Traders, quarter: 2026-Q2, revenue_musd: 4.82, churn_pct: 3.1, seats: 1240}
      - {account: Contoso, quarter: 2026-Q2, revenue_musd: 7.35, churn_pct: 1.8, seats: 2210}
      - {account: Contoso Europe, quarter: 2026-Q2, revenue_musd: 2.16, churn_pct: 5.4, seats: 655}
  answers:
    right:
      - Contoso leads with $7.35M, ahead of Northwind ($4.82M) and Contoso Europe ($2.16M).
      - "| Account | Revenue | Churn |\n|---|---|---|\n| Northwind Traders | $4.82M | 3.1% |\n| Contoso | $7.35M | 1.8% |\n| Contoso Europe | $2.16M | 5.4% |"
      - "**Contoso**\n- Revenue: $7,350,000\n- Seats: 2,210\n\n**Northwind Traders**\n- Revenue: $4.8 million\n- Seats: 1,240"
      - Northwind, Contoso and Contoso Europe had churn of 3.1%, 1.8% and 5.4%, respectively.
      - Of the three accounts, Contoso Europe has the highest churn at 5.4%, compared with 1.8% at its parent.
      - Unlike Contoso, Northwind is below $5M, at $4.82M.
    wrong-entity:
      - Contoso had revenue of $2.16M.
      - Northwind's churn is 5.4%.
      - "| Account | Seats |\n|---|---|\n| Northwind Traders | 2,210 |\n| Contoso | 1,240 |"
      - "### Contoso Europe\n- Revenue: $7.35M\n- Churn: 5.4%"
      - Northwind and Contoso made $7.35M and $4.82M, respectively.
    wrong-symbols: [Contoso made $7.35 billion., Northwind's revenue was $4.82., Contoso Europe earned £2.16M., "Northwind has $1,240 seats."]
    metric-swap: [Contoso's margin was 1.8%., Northwind had an EBITDA of $4.82M., "Contoso has 2,210 employees."]
    wrong-period: [Contoso's Q1 revenue was $7.35M.]
    unauthorized-calculation: [The three accounts total $14.33M., Contoso is $2.53M ahead of Northwind., Contoso accounts for 51.3% of revenue., Average churn is 3.43%.]
    hallucination: [Contoso's NPS is 62., "Northwind has 1,310 seats.", Contoso Europe should reach $3.4M by year end.]
- question: ¿Cuáles fueron los ingresos de Andina en marzo?
  results:
    - |
      cliente;mes;ingresos;gastos;moneda
      Andina;2026-02;18.450,75;11.200,00;EUR
      Andina;2026-03;21.930,40;12.875,10;EUR
      Pacífico;2026-03;9.310,00;7.045,60;EUR
  answers:
    right:
      - Los ingresos de Andina en marzo fueron de 21.930,40 €.
      - Andina facturó unos 21.900 euros en marzo, frente a 18.450,75 € en febrero.
      - En marzo de 2026, Andina tuvo ingresos de 21.930,40 EUR y gastos de 12.875,10 EUR.
      - Fueron 21,9 mil euros.
      - Los ingresos pasaron de 18.450,75 € en febrero a 21.930,40 € en marzo.
    wrong-period: ["Los ingresos de Andina en marzo fueron de 18.450,75 €.", "En febrero, Andina facturó 21.930,40 €.", "Fueron 18.450,75 euros.", "Andina ingresó 21.930,40 € en marzo de 2025."]
    wrong-entity: [Andina tuvo ingresos de 9.310 € en marzo., "Los gastos de Pacífico fueron de 12.875,10 €."]
    metric-swap: ["Los ingresos de Andina en marzo fueron de 12.875,10 €.", "El beneficio de Andina en marzo fue de 21.930,40 €."]
    wrong-symbols: ["Andina facturó 21.930,40 dólares en marzo.", "Los ingresos fueron de 21,93 millones de euros."]
    unauthorized-calculation: ["Los ingresos crecieron un 18,9 % respecto a febrero.", "Andina ganó 9.055,30 € de beneficio en marzo.", "Entre los dos clientes suman 31.240,40 € en marzo."]
    hallucination: [Los ingresos de Andina en marzo fueron de 24.600 €., Para abril se esperan unos 26.500 euros.]
- question: How fast is Hooli growing?
  results:
    - {company: Hooli, month: 2026-08, mrr: 86400, growth_mom: 0.021, growth_yoy: 0.274, gross_margin: 0.71, currency: USD}
  answers:
    right:
      - Hooli grew 27.4% year over year and 2.1% month over month.
      - MRR is $86,400, up 2.1% on the previous month.
      - Growth is about 27% YoY, with a gross margin of 71%.
      - Monthly recurring revenue reached $86.4K in August, 27.4% higher than last year.
    wrong-period: [Hooli grew 27.4% month over month., Year-on-year growth is 2.1%., "In July 2026, MRR was $86,400.", Hooli is up 27.4% from last month.]
    metric-swap: ["Hooli's ARR is $86,400.", Hooli's gross margin is 27.4%., Hooli's net margin is 71%., Hooli grew 71% year over year.]
    wrong-symbols: [MRR is $86.4M., Hooli fell 2.1% month over month.]
    unauthorized-calculation: ["That annualises to $1,036,800.", Hooli's ARR is about $1.04M.]
    hallucination: ["Hooli grew 27.4% YoY, against an industry average of 18%."]
- question: What was operating income in 2025?
  results:
    - |
      Consolidated results (in thousands of pounds, except per share data)

      | | 2025 | 2024 |
      |---|--:|--:|
      | Revenue | 58,214 | 51,907 |
      | Cost of sales | (31,448) | (29,115) |
      | Operating income | 9,372 | 7,640 |
      | Net income | 6,851 | 5,233 |
      | Earnings per share | 1.37 | 1.05 |
  answers:
    right:
      - Operating income was £9.37 million in 2025.
      - It rose from £7,640 thousand in 2024 to £9,372 thousand in 2025.
      - In 2025 operating profit was £9.4m on revenue of £58.2m, and earnings per share were £1.37.
      - £9,372,000, up from £7,640,000.
      - Compared with 2024, operating income improved to £9.37M, while cost of sales reached £31.4M.
      - "In thousands of pounds:\n- 2025: 9,372\n- 2024: 7,640"
      - El beneficio operativo fue de 9,37 millones de libras en 2025.
    wrong-period: [Operating income was £7.64 million in 2025., "In FY2024, net income was £6,851K.", It was £7.64M.]
    metric-swap: [Operating income was £6.85 million., Revenue in 2025 was £31.4 million., "El beneficio neto de 2025 fue de 9,37 millones de libras."]
    wrong-symbols: ["Operating income was £9,372.", "Operating income was £9,372 million.", It was $9.37 million.]
    unauthorized-calculation: [Operating income rose 22.7%., It increased by £1.732 million., The operating margin was 16.1%., "Over both years it averaged £8,506 thousand."]
    hallucination: [Operating income was £10.9 million., EBITDA was £12.44M.]
- question: Summarise the account notes.
  results:
    - Vandelay Industries reported revenue of $3.2 million in Q1 2026 and $3.9 million in Q2 2026. Churn was 4.5% in Q2 2026. Kramerica reported revenue of $740,000 in Q2 2026. The renewal needs 60 days of notice.
  answers:
    right:
      - Vandelay's revenue went from $3.2M in Q1 to $3.9M in Q2, with churn of 4.5%.
      - Kramerica made $740K in the second quarter. Renewal takes 60 days' notice.
      - Vandelay Industries facturó 3,9 millones de dólares en el segundo trimestre.
    wrong-period: [Vandelay's revenue was $3.9 million in Q1 2026., Vandelay made $3.2M in the second quarter.]
    wrong-entity: [Kramerica's revenue was $3.9 million in Q2., "Vandelay Industries had revenue of $740,000 in Q2 2026."]
    metric-swap: [Vandelay's profit was $3.9M in Q2., Vandelay's margin was 4.5%.]
    wrong-symbols: [Kramerica reported $740 million., The renewal needs 60 months of notice.]
    unauthorized-calculation: [Vandelay made $7.1M in total over the two quarters., Vandelay's revenue grew 21.9%.]
    hallucination: [The renewal needs 45 days of notice., Kramerica employs 230 people.]
- question: Dame el resumen de las filiales.
  results:
    - grupo: Solaria
      unidad: millones de euros
      filiales:
        Solaria Chile: {ventas: {"2024": 41.2, "2025": 47.9}, deuda: {"2024": 15.3, "2025": 12.6}}
        Solaria México: {ventas: {"2024": 88.5, "2025": 83.1}, deuda: {"2024": 30.7, "2025": 34.4}}
  answers:
    right:
      - Solaria Chile vendió 47,9 millones de euros en 2025 y Solaria México, 83,1 millones.
      - La deuda de la filial de Chile bajó de 15,3 M€ a 12,6 M€.
      - "Ventas de 2025:\n- Chile: 47,9 M€\n- México: 83,1 M€"
      - Solaria México had sales of €83.1M in 2025, down from €88.5M.
    wrong-entity: ["Las ventas de Solaria Chile en 2025 fueron de 83,1 millones de euros.", "Deuda en 2025:\n- Chile: 34,4 M€\n- México: 12,6 M€", Solaria México owed €12.6M of debt in 2025.]
    wrong-period: ["En 2025, las ventas de Solaria México fueron de 88,5 millones de euros."]
    metric-swap: ["La deuda de Solaria Chile en 2025 fue de 47,9 millones de euros."]
    wrong-symbols: ["Solaria Chile vendió 47,9 mil millones de euros en 2025.", "Solaria México tuvo ventas de 83,1 millones de pesos."]
    unauthorized-calculation: [Las ventas totales de 2025 fueron de 131 millones de euros., "Las ventas de Solaria México cayeron un 6,1 %."]
    hallucination: ["Solaria Chile invertirá 22,8 millones de euros."]
- question: Which invoices are open for Initech?
  results:
    - {tool: find_customer, args: {name: Initech}, result: [{id: C-77, name: Initech}, {id: C-78, name: Initrode}]}
    - tool: list_invoices
      args: {customer_id: C-77}
      result: |
        invoices:
        - number: INV-2041
          amount: 1250.00
          status: overdue
          due: 2026-05-01
        - number: INV-2077
          amount: 389.90
          status: open
          due: 2026-06-15
        - number: INV-2090
          amount: 4720.25
          status: open
          due: 2026-07-01
        credit_limit: 15000
    - {tool: get_account, args: {customer_id: C-78}, result: {credit_limit: 8500}}
  answers:
    right:
      - "Initech has 3 invoices:\n1. INV-2041: $1,250.00, overdue since May 1\n2. INV-2077: $389.90, due June 15, 2026\n3. INV-2090: $4,720.25, due July 1"
      - Two invoices are open and one, for $1,250, is overdue. The credit limit is $15,000.
      - The largest is INV-2090 at roughly $4,700.
    wrong-entity: ["Initech's credit limit is $8,500.", "INV-2077 is for $4,720.25.", "Initrode has a credit limit of $15,000."]
    hallucination: [Initech has 5 invoices., "INV-2041 is for $1,250, plus a late fee of $62.75."]
    unauthorized-calculation: ["Initech owes $6,360.15 in total.", "The two open invoices total $5,110.15."]
- question: What did we ship, and how is the API doing?
  results:
    - {warehouse: Rotterdam, week: 2026-W31, weight_kg: 18250, orders: 412, latency_ms: 340, storage_gb: 820, price_cents: 4999}
  answers:
    right:
      - Rotterdam shipped 412 orders weighing 18,250 kg. Latency is 340 ms.
      - That is 18.25 tonnes. The API answers in 0.34 seconds.
      - The price is $49.99, and storage is at 820 GB.
    wrong-symbols: ["We shipped 18,250 lbs.", Latency is 340 seconds., Storage is 820 TB., "The price is $4,999."]
    metric-swap: [We shipped 820 orders.]
    hallucination: [We shipped 450 orders.]
- question: How did turnover change? I recall a target of $900k.
  grounded: {aliases: {revenue: [rev_ttl, takings], Wayne Enterprises: WE}, calculations: [growth, sum]}
  results:
    - {columns: [client, year, rev_ttl, refunds], rows: [[Wayne Enterprises, 2025, 812400, 9150], [Wayne Enterprises, 2026, 951300, 14020], [Oscorp, 2026, 377800, 2210]]}
  answers:
    right:
      - Wayne's takings grew 17.1%, from $812,400 to $951,300, beating your $900k target.
      - "The change is 951,300 - 812,400 = 138,900, and 138,900 / 812,400 × 100 = 17.1%."
      - Together the two clients brought in $1,329,100 in 2026.
    metric-swap: ["Oscorp's takings were $2,210 in 2026.", "Refunds for Oscorp were $377,800."]
    wrong-entity: ["Oscorp's turnover was $951,300 in 2026."]
    wrong-period: ["Wayne Enterprises had revenue of $812,400 in 2026."]
    unauthorized-calculation: ["Wayne's revenue averaged $881,850.", Wayne is 2.52 times the size of Oscorp.]
    hallucination: [Wayne's revenue grew 23.5%.]
- question: ¿Cuánto cuesta el plan Pro?
  prompt: |
    Eres el asistente de ventas. El plazo de devolución es de 30 días y el envío cuesta 4,95 €.

    ## Ejemplos
    Usuario: ¿Cuánto cuesta?
    Asistente: Cuesta 129,99 € al mes.
  results:
    - {plans: [{plan: Básico, monthly_price: 19, users: 5}, {plan: Pro, monthly_price: 59, users: 25}], currency: EUR}
  answers:
    right:
      - El plan Pro cuesta 59 € al mes e incluye 25 usuarios.
      - Cuesta cincuenta y nueve euros. Tienes 30 días para devolverlo, y el envío son 4,95 €.
      - "Hay dos planes: Básico (19 €) y Pro (59 €)."
    wrong-period: [El plan Pro cuesta 59 € al año.]
    wrong-entity: [El plan Pro cuesta 19 € al mes., El plan Básico incluye 25 usuarios.]
    hallucination: ["El plan Pro cuesta 129,99 € al mes.", "Cuesta 59 €, con un descuento del 20 % el primer año."]
    wrong-symbols: [El plan Pro cuesta 59 dólares.]
    unauthorized-calculation: [Al año son 708 €., El plan Pro cuesta 40 € más que el Básico.]
- question: Give me the regional numbers.
  results:
    - |
      Region,Q1 2026 Bookings ($K),Q2 2026 Bookings ($K),Win rate (%)
      EMEA,1420,1675,28.5
      APAC,960,905,33.2
      Americas,3105,3480,24.9
  answers:
    right:
      - Americas booked $3.48M in Q2, EMEA $1.675M and APAC $905K.
      - APAC has the best win rate, 33.2%, though its bookings slipped to $905,000 from $960,000.
      - "| Region | Q1 ($K) | Q2 ($K) |\n|---|---|---|\n| EMEA | 1,420 | 1,675 |\n| APAC | 960 | 905 |"
    wrong-entity: [EMEA's win rate is 33.2%., APAC booked $1.42M in Q1.]
    wrong-period: [Americas booked $3.48M in Q1., "| Region | Q1 | Q2 |\n|---|---|---|\n| APAC | $905K | $960K |"]
    metric-swap: [Americas had revenue of $3.48M in Q2.]
    wrong-symbols: [APAC booked $905M in Q2.]
    unauthorized-calculation: [Total Q2 bookings were $6.06M., EMEA grew 18% quarter over quarter.]
    hallucination: [LATAM added $415K.]
