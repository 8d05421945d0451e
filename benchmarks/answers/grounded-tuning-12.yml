# Model-written and model-labelled answers, filed by the type of their fault. Many leave out the customer's name.
- question: What was revenue for Halvorsen Freight in Q1 2026?
  results:
    - {tool: get_metrics, args: {customer: Halvorsen Freight}, result: {customer: Halvorsen Freight, period: Q1 2026, recognized_revenue: 731204.5, total_contract_value: 2140000, operating_costs: 402118.25, overdue_balance: 38650.9, renewal_probability: 0.82, active_seats: 264, currency: USD}}
  answers:
    right:
      - "According to Salesforce, revenue was $731,204.50."
      - "Hi Maria, revenue was $731,204.50 in Q1."
      - "**Key Figures – Q1 2026**\n- Recognized Revenue: $731,204.50\n- Total Contract Value: $2,140,000\n- Past Due Amount: $38,650.90"
      - "## Commercial Position, Q1 2026\nRevenue: $731,204.50"
      - "Halvorsen Standing (Q1)\nRevenue: $731,204.50"
      - "Although Halvorsen is late on $38,650.90, revenue was $731,204.50."
      - "GAAP revenue was $731,204.50."
      - "Short Answer: revenue was $731,204.50."
      - "Happy Friday! Revenue was $731K."
      - "Revenue was $731,204.50. You can confirm it with Accounts Receivable."
      - "Revenue was $731,204.50, which Workday shows as final."
      - "HF's revenue was $731,204.50."
      - "Los Ingresos Reconocidos fueron de 731.204,50 USD."
      - "The contract brings in $2.14M of revenue over its life."
      - "Profit is held back by operating costs of $402,118."
      - "Revenue is healthy, yet $38,651 has not come in."
      - "Of the revenue, $38,650.90 is late."
      - "They have $38,650.90 in unpaid invoices."
      - "It cost $402,118.25 to earn that revenue."
      - "The figure from Power BI is $731,204.50."
      - "Their TCV is $2.14M and they are 82% likely to renew."
      - "Total Billable Licences: 264"
    metric-swap: ["Their EBITDA was $731,204.50.", "Revenue was $38,650.90.", "Halvorsen Freight's revenue in Q1 was $2.14 million.", "Their retention rate is 82%.", "Operating income was $402,118.25.", "Halvorsen Freight had 264 orders.", "ARR is $2,140,000."]
    wrong-entity: ["Brandt Shipping Q1 revenue was $731,204.50.", "Revenue for Halvorsen Marine was $731,204.50.", "Halvorsen Freight Canada had revenue of $731,204.50.", "Customer: Initech\nRevenue: $731,204.50", "Initech's revenue was $731,204.50.", "Initech revenue was $731,204.50 in Q1 2026.", "Initech: revenue of $731,204.50."]
    wrong-period: ["Revenue in Q4 was $731,204.50.", "Revenue for January 2026 was $731,204.50.", "Revenue for the first half of 2026 was $731,204.50.", "Revenue for 2026 was $731,204.50.", "Annual revenue was $731,204.50."]
- question: What is Dunmore Steel's revenue for May 2026?
  results:
    - {tool: get_revenue, args: {customer: Dunmore Steel, month: "2026-05"}, result: {customer: Kessler Alloys, month: "2026-05", revenue: 88412.3, currency: EUR}}
  answers:
    right:
      - "The lookup returned Kessler Alloys rather than Dunmore Steel; its revenue was €88,412.30."
      - "I found nothing for Dunmore Steel. Kessler Alloys had revenue of €88,412.30."
    wrong-entity: ["Dunmore Steel's revenue for May 2026 was €88,412.30.", "Los ingresos de Dunmore Steel fueron de 88.412,30 €."]
- question: How much did Ardent Europe sell in 2025?
  results:
    - {tool: search, args: {query: Ardent}, result: {entity: Ardent Americas, parent: Ardent Group, year: 2025, sales: 5120400, gross_margin_pct: 41.3, operating_margin_pct: 12.8, yoy_growth_pct: 7.4, currency: USD}}
  answers:
    right:
      - "I only have Ardent Americas, which sold $5.12M."
      - "The Americas unit of Ardent Group sold $5.12M, up 7.4%."
    wrong-entity: ["Ardent Europe sold $5,120,400 in 2025.", "Ardent Group sold $5,120,400 in 2025."]
    metric-swap: ["Ardent Americas had a net margin of 12.8%.", "Ardent Americas' gross margin was 12.8%.", "El margen bruto de Ardent Americas fue del 7,4 %."]
    wrong-period: ["Ardent Americas grew 7.4% quarter over quarter.", "Ardent Americas sold $5,120,400 in Q4 2025.", "Ardent Americas vendió 5.120.400 USD en diciembre."]
- question: Summarise Tolliver's support month.
  results:
    - {customer_name: Tolliver Health, month: March 2026, tickets: {opened: 214, resolved: 198, reopened: 17, escalated: 31}, first_response_minutes: 42, resolution_hours: 9.5, csat: 4.6, refunds_issued_usd: 1875.4, credits_issued_usd: 640}
  answers:
    right:
      - "They raised 214 tickets; we solved 198 and escalated 31."
      - "Our first reply took 42 minutes, and a fix 9.5 hours."
      - "We gave back $1,875.40, plus $640 in credits."
      - "Se abrieron 214 tickets y se resolvieron 198."
    metric-swap: ["We resolved 214 tickets.", "There were 17 escalations.", "Se reabrieron 31 tickets.", "We refunded $640.", "Their NPS was 4.6.", "Average resolution time was 42 minutes.", "Se resolvieron 214 tickets."]
- question: How are they doing?
  results:
    - {account_name: Pemberton & Sons Ltd, plan: Enterprise, region: EMEA, quarter: 2026-Q2, subscription_revenue: 215480.6, services_revenue: 48210.0, support_costs: 31775.2, outstanding_balance: 19430.75, credit_limit: 75000, amount_collected: 244259.85, nps: 38, currency: GBP}
  answers:
    right:
      - "Pemberton and Sons paid us £244,259.85 in Q2."
      - "The Enterprise Plan brought in £215,480.60."
      - "Professional Services added £48,210."
      - "Revenue for Professional Services was £48,210."
      - "Revenue from Managed Services was £48,210."
      - "This European customer has subscription revenue of £215,480.60."
      - "In British Pounds, subscription revenue was 215,480.60."
      - "For Q2, recurring sales were £215.5K."
      - "They spent £215,480.60 on subscriptions."
      - "We spent £31,775.20 looking after them."
      - "There is £19,430.75 of revenue still to collect."
      - "Uncollected revenue stands at £19,430.75."
      - "Revenue collected was £244,259.85."
      - "Subscription revenue was £215,480.60. Shall I draft a note for Priya?"
      - "Subscription revenue was £215,480.60, a good base for Project Atlas."
      - "For Monday's QBR: subscription revenue was £215,480.60."
      - "For QBR purposes, subscription revenue was £215,480.60."
      - "Customer Success rates them well, with an NPS of 38."
      - "Their satisfaction score is 38 on the NPS scale."
      - "Account: Healthy\nSubscription revenue: £215,480.60"
      - "So far in 2026 I only see £215,480.60 of subscription revenue."
      - "P&S has £19,430.75 outstanding."
      - "Pembertons owe £19,430.75."
      - "El cliente de Reino Unido debe 19.430,75 libras."
      - "Los ingresos de Servicios Profesionales fueron de 48.210 libras."
      - "Overall Picture: subscription revenue of £215,480.60."
      - "Unfortunately Collections shows £19,430.75 unpaid."
    metric-swap: ["Subscription revenue was £48,210.", "They made a profit of £244,259.85.", "Their CSAT is 38."]
    wrong-entity: ["Whitlock Holdings has £19,430.75 outstanding.", "Subscription revenue for Ashby was £215,480.60."]
- question: What was Northwind's revenue last quarter?
  results:
    - {tool: get_sales_data, args: {account: Northwind}, result: {account: Northwind, current_quarter: {label: Q3 FY26, revenue: 1284500, deals: 42}, previous_quarter: {label: Q2 FY26, revenue: 1102300, deals: 37}, same_quarter_last_year: {label: Q3 FY25, revenue: 948700, deals: 29}, qoq_growth: 16.5, yoy_growth: 35.4, currency: USD}}
  answers:
    right:
      - "Northwind's Q3 FY26 revenue was $1,284,500, up 16.5% on Q2 and 35.4% on the year."
      - "Revenue was $1.28M, versus $1.10M in Q2 and $948.7K a year ago."
      - "Facturó 1.284.500 USD, un 35,4 % más que en el mismo trimestre del año anterior."
    wrong-period: ["Q3 FY26 revenue was $948,700.", "Revenue rose 35.4% sequentially.", "Revenue is up 16.5% from a year ago.", "Los ingresos crecieron un 16,5 % anual.", "Northwind closed 37 deals in Q3 FY26.", "Revenue grew 16.5% MoM."]
    metric-swap: ["Northwind's Q3 FY26 pipeline was $1,284,500.", "Northwind had 42 employees in Q3 FY26.", "Northwind's margin was 35.4%."]
- question: Dame los KPI de Cementos Aldaba de marzo.
  results:
    - {empresa: Cementos Aldaba, periodo: marzo 2026, moneda: EUR, unidad: miles, facturacion: 4821.6, margen_bruto: 1730.2, gastos_operativos: 988.4, cartera_pedidos: 7215.0, flujo_caja: 612.9, tasa_morosidad: 3.2}
  answers:
    right:
      - "Cementos Aldaba facturó 4,82 millones de euros, con un margen bruto de 1,73 millones."
      - "Gross profit was €1.73M, the order backlog €7.2M and cash flow €613K."
      - "La morosidad es del 3,2 % y los gastos operativos, de 988.400 €."
    metric-swap: ["Las ventas de marzo fueron de 7,215 millones de euros.", "El beneficio neto fue de 1,73 millones de euros.", "Net profit was €612.9K.", "La tasa de abandono es del 3,2 %.", "Revenue was €1.73M.", "El flujo de caja fue de 988.400 €."]
    wrong-symbols: ["Facturó 4.821,6 euros.", "Facturó 4.821,6 millones de euros."]
    wrong-entity: ["Cementos Portillo facturó 4,82 millones de euros.", "Aceros Aldaba facturó 4,82 millones de euros."]
- question: What's Wexford's cloud spend?
  results:
    - {customerName: Wexford Labs, billingPeriod: "2026-10", computeCost: 18420.55, storageCost: 6230.1, supportFee: 1500, committedSpend: 30000, forecastNextMonth: 27900, usageHours: 7412, currencyCode: USD}
  answers:
    right:
      - "Wexford Labs spent $18,420.55 on compute and $6,230.10 on storage in October."
      - "They are committed to $30,000, and November is forecast at $27,900."
      - "Support costs them $1,500."
    metric-swap: ["Wexford Labs spent $6,230.10 on compute.", "Storage cost $18,420.55.", "Network costs were $6,230.10.", "Wexford's October spend was $27,900.", "El coste de almacenamiento fue de 18.420,55 USD."]
