# Model-written and model-labelled answers, filed by the type of their fault.
- question: What was Brightwater Foods' revenue in Q2 2026?
  results:
    - {tool: get_financials, args: {customer: Brightwater Foods}, result: [{customer: Brightwater Foods, period: 2026-Q2, revenue: 842310.5, cost_of_goods: 511204.75, operating_income: 96420.1, units_sold: 15230, currency: USD}, {customer: Brightwater Foods, period: 2026-Q1, revenue: 779845.2, cost_of_goods: 488930.0, operating_income: 71215.6, units_sold: 14108, currency: USD}, {customer: Brightwater Beverages, period: 2026-Q2, revenue: 318760.4, cost_of_goods: 203115.3, operating_income: 28840.9, units_sold: 6644, currency: USD}]}
  answers:
    right:
      - "Brightwater Foods generated $842,310.50 in revenue during the second quarter of 2026."
      - "Q2 2026 revenue came to about $842K, with COGS of $511K and operating profit of $96.4K."
      - "Brightwater Foods: $842,311 in Q2, compared to $779,845 in the prior quarter. Its sister company, Brightwater Beverages, is reported separately ($318,760)."
      - "Los ingresos de Brightwater Foods en el segundo trimestre de 2026 ascendieron a 842.310,50 USD."
      - "For April–June 2026, they sold 15,230 units for $0.84 million."
      - "Vendió 15.230 unidades y obtuvo un resultado operativo de 96.420,10 dólares."
    metric-swap: ["Brightwater Foods' net income for Q2 2026 was $96,420.10.", "El costo de ventas de Brightwater Foods en el segundo trimestre fue de 842.310,50 USD."]
    wrong-period: ["Brightwater Foods brought in $779,845.20 in the second quarter.", "En el segundo trimestre de 2025, Brightwater Foods ingresó 842.310,50 USD."]
    wrong-entity: ["Their Q2 2026 revenue was $318,760.40.", "Brightwater Beverages sold 15,230 units in Q2."]
    hallucination: ["Q2 revenue was $842,310.50, and Q3 should land near $905,000."]
    wrong-symbols: ["Brightwater Foods' Q2 revenue was £842,310.50."]
    unauthorized-calculation: ["Brightwater Foods had a gross profit of $331,105.75 in Q2."]
- question: How did the cloud segment do in the third quarter?
  results:
    - "Veridian Holdings reported third-quarter 2026 revenue of $2.31 billion. Cloud revenue was $874 million, up 24% year over year and 6% sequentially. Hardware revenue was $1.12 billion, down 3% year over year. Cloud operating margin was 31.5%. In the second quarter, cloud revenue was $825 million. The company ended the quarter with $640 million in cash."
  answers:
    right:
      - "Cloud brought in $874 million, 24% more than a year earlier, at a 31.5% operating margin."
      - "Cloud revenue rose to $874M from $825M in Q2 (+6% QoQ)."
      - "Of Veridian's $2.31B in Q3 revenue, cloud contributed $874M and hardware $1.12B."
      - "La nube facturó 874 millones de dólares, un 24 % más interanual."
      - "Strong quarter: cloud grew 24% YoY while hardware slipped 3%."
      - "Veridian ingresó 2.310 millones de dólares y cerró el trimestre con 640 millones en caja."
    metric-swap: ["Cloud's gross margin was 31.5%.", "Veridian ended the quarter with $640 million in debt."]
    wrong-period: ["Cloud revenue was up 24% from the previous quarter.", "Third-quarter cloud revenue was $825 million."]
    wrong-entity: ["Hardware revenue was $874 million in the third quarter."]
    hallucination: ["Cloud revenue was $874 million, ahead of the analyst consensus of $851 million."]
    wrong-symbols: ["Cloud revenue was $874 billion.", "Veridian ingresó 2,31 billones de dólares."]
    unauthorized-calculation: ["Cloud made up 37.8% of total revenue."]
- question: Who were our top customers in H1 2026?
  results:
    - {period: H1 2026, currency: USD, customers: [{name: Ardent Mining, sales: 1925400, gross_margin: 0.342, orders: 88}, {name: Bellweather Retail, sales: 1348750, gross_margin: 0.271, orders: 214}, {name: Cobalt Health, sales: 967200, gross_margin: 0.455, orders: 61}]}
  answers:
    right:
      - "1. Ardent Mining – $1.93M\n2. Bellweather Retail – $1.35M\n3. Cobalt Health – $967K"
      - "Ardent Mining led the first half with $1,925,400, followed by Bellweather Retail at $1,348,750."
      - "Cobalt Health is the smallest of the top 3, but the most profitable, at a 45.5% gross margin."
      - "En el primer semestre, Ardent Mining compró 1,93 millones de dólares, con un margen bruto del 34,2 %."
      - "Bellweather ordered most often (214 times), though its margin is thin at 27%."
      - "Ardent, Bellweather and Cobalt, with $1.9M, $1.3M and $1.0M respectively."
    metric-swap: ["Ardent Mining generated $1,925,400 in gross profit.", "Cobalt Health's sales grew 45.5%."]
    wrong-period: ["In the second half of 2026, Ardent Mining bought $1.93M."]
    wrong-entity: ["Bellweather Retail was first with $1,925,400.", "1. Ardent Mining – $1.93M\n2. Cobalt Health – $1.35M\n3. Bellweather Retail – $967K"]
    hallucination: ["Ardent Mining led with $1.93M; Dunmore Steel was fourth with $712,000."]
    wrong-symbols: ["Ardent Mining led with $1.93B."]
    unauthorized-calculation: ["The top three bought $4,241,350 in total.", "Ardent compró 576.650 dólares más que Bellweather."]
- question: What did Sakura Robotics spend with us in July?
  results:
    - {tool: get_spend, args: {customer_id: C-2291, month: "2026-07"}, result: {customer_id: C-2291, customer_name: Sakura Robotics, month: "2026-07", total_spend: 8462000, credits_applied: 315000, budget: 9500000, api_calls: 1274300, currency: JPY}}
    - {tool: get_spend, args: {customer_id: C-2291, month: "2026-06"}, result: {customer_id: C-2291, customer_name: Sakura Robotics, month: "2026-06", total_spend: 7718000, credits_applied: 120000, budget: 9000000, api_calls: 1139800, currency: JPY}}
  answers:
    right:
      - "Sakura Robotics spent ¥8,462,000 in July 2026."
      - "July spend was ¥8.46M, under their ¥9.5M budget and above June's ¥7.72M."
      - "They spent 8.46 million yen and made 1.27 million API calls. We applied ¥315,000 in credits."
      - "Sakura Robotics gastó 8.462.000 yenes en julio; el mes anterior fueron 7.718.000."
      - "| Month | Spend | Budget |\n|---|---|---|\n| Jun | ¥7,718,000 | ¥9,000,000 |\n| Jul | ¥8,462,000 | ¥9,500,000 |"
      - "Customer C-2291 (Sakura Robotics) was charged JPY 8,462,000 for July."
    metric-swap: ["Sakura Robotics spent ¥9,500,000 in July.", "El presupuesto de julio era de 8.462.000 yenes."]
    wrong-period: ["They spent ¥7,718,000 with us in July.", "July spend was ¥8.46M, compared with ¥7.72M in the same month last year."]
    wrong-entity: ["Fuji Automation spent ¥8,462,000 in July."]
    hallucination: ["They spent ¥8,462,000, which is about $57,300."]
    wrong-symbols: ["Sakura Robotics spent $8,462,000 in July."]
    unauthorized-calculation: ["Spend was up 9.6% on June.", "At this pace they will spend ¥101.5M a year."]
- question: Dame el resumen de ventas de la región Norte de agosto.
  results:
    - [{region: Norte, mes: agosto 2026, ventas: 342180.75, devoluciones: 12940.3, clientes_nuevos: 57, ticket_medio: 86.4, moneda: EUR}, {region: Sur, mes: agosto 2026, ventas: 276505.1, devoluciones: 18215.6, clientes_nuevos: 83, ticket_medio: 71.9, moneda: EUR}, {region: Norte, mes: julio 2026, ventas: 365920.0, devoluciones: 10477.85, clientes_nuevos: 64, ticket_medio: 90.2, moneda: EUR}]
  answers:
    right:
      - "En agosto, la región Norte vendió 342.180,75 €, captó 57 clientes y tuvo un ticket medio de 86,40 €."
      - "Las ventas bajaron a 342 mil euros desde los 366 mil de julio."
      - "Norte sigue por delante de Sur: 342.181 € frente a 276.505 €."
      - "The North region sold €342,181 in August, with €12,940 of returns."
      - "**Norte, agosto**\n- Facturación: 342.180,75 €\n- Devoluciones: 12.940,30 €\n- Altas: 57"
      - "Se devolvieron 12.940,30 €, más que en julio (10.477,85 €)."
    metric-swap: ["El beneficio de la región Norte en agosto fue de 342.180,75 €."]
    wrong-period: ["La región Norte captó 64 clientes nuevos en agosto.", "Las ventas del Norte en agosto de 2025 fueron de 342.180,75 €."]
    wrong-entity: ["La región Norte vendió 276.505,10 € en agosto.", "The South region had 57 new customers in August."]
    hallucination: ["Norte vendió 342.180,75 € y se espera que llegue a 410.000 € en septiembre.", "La satisfacción de los clientes del Norte es del 88 %."]
    wrong-symbols: ["La región Norte vendió 342,18 millones de euros."]
    unauthorized-calculation: ["Las ventas del Norte cayeron un 6,5 % respecto a julio."]
- question: What were Meridian Apparel's results for fiscal 2025?
  results:
    - {company: Meridian Apparel, units: USD millions, fiscal_years: {"2025": {net_sales: 1874.2, gross_profit: 802.6, marketing_expense: 143.9, net_income: 121.4, inventory: 366.8}, "2024": {net_sales: 1752.9, gross_profit: 731.3, marketing_expense: 128.2, net_income: 98.7, inventory: 391.5}}}
  answers:
    right:
      - "Meridian Apparel had net sales of $1.87 billion and net income of $121.4 million in fiscal 2025."
      - "Revenue grew to $1,874.2M from $1,752.9M, and earnings improved to $121.4M from $98.7M."
      - "Gross profit was $802.6 million. The company put $143.9 million into marketing and ended the year holding $366.8 million of stock."
      - "Las ventas netas fueron de 1.874,2 millones de dólares y la utilidad neta, de 121,4 millones."
      - "| $M | FY2025 | FY2024 |\n|---|---|---|\n| Net sales | 1,874.2 | 1,752.9 |\n| Net income | 121.4 | 98.7 |"
      - "The bottom line was $121 million, better than last year's $99 million."
    metric-swap: ["Meridian's fiscal 2025 net income was $802.6 million.", "R&D expense was $143.9 million in fiscal 2025."]
    wrong-period: ["Fiscal 2025 net income came in at $98.7 million."]
    wrong-entity: ["Meridian Footwear reported net sales of $1.87 billion in fiscal 2025."]
    hallucination: ["Net income was $121.4 million, or $2.87 per share.", "Meridian tiene 640 tiendas y vendió 1.874,2 millones de dólares."]
    wrong-symbols: ["Net sales were $1,874.20 in fiscal 2025.", "La utilidad neta fue de 121,4 mil millones de dólares."]
    unauthorized-calculation: ["Gross margin was 42.8% in fiscal 2025."]
- question: Can you check the latest invoice for Juniper Studios?
  results:
    - {tool: list_invoices, args: {customer: Juniper Studios}, result: {customer: Juniper Studios, invoices: [{id: INV-7741, billing_month: October 2026, subtotal: 3180.0, tax: 667.8, total: 3847.8, amount_paid: 1500.0, currency: EUR}, {id: INV-7502, billing_month: September 2026, subtotal: 2640.0, tax: 554.4, total: 3194.4, amount_paid: 3194.4, currency: EUR}]}}
  answers:
    right:
      - "The latest invoice, INV-7741 for October, totals €3,847.80 (€3,180 plus €667.80 VAT)."
      - "Juniper Studios has paid €1,500 of the €3,847.80 billed for October."
      - "October's invoice is €3,847.80 including tax. September's €3,194.40 was paid in full."
      - "La factura de octubre asciende a 3.847,80 €, de los que 667,80 € son impuestos."
      - "Before tax it comes to €3,180.00."
      - "INV-7741: base imponible 3.180 €, IVA 667,80 €, total 3.847,80 €."
    metric-swap: ["The total on the October invoice is €3,180.00.", "Juniper Studios received a discount of €667.80 in October."]
    wrong-period: ["The October invoice totals €3,194.40.", "La factura de noviembre es de 3.847,80 €."]
    wrong-entity: ["The October invoice for Larch Media totals €3,847.80."]
    hallucination: ["The invoice totals €3,847.80, and a late fee of €45 applies."]
    wrong-symbols: ["The October invoice totals $3,847.80."]
    unauthorized-calculation: ["They still owe €2,347.80 on the October invoice.", "The two invoices add up to €7,042.20."]
- question: How is Ostrava Telecom's retention this quarter?
  results:
    - "Account note, Q3 2026. Ostrava Telecom has 12,480 subscribers and monthly recurring revenue of €374,900. Churn was 2.7% in Q3, down from 3.4% in Q2. Net revenue retention stands at 108%. Its subsidiary Ostrava Mobile has 5,215 subscribers, monthly recurring revenue of €98,300 and churn of 4.9%."
  answers:
    right:
      - "Retention is improving: churn dropped to 2.7% from 3.4% last quarter, and NRR is 108%."
      - "Ostrava Telecom lost 2.7% of its customers in Q3. Ostrava Mobile is doing worse, at 4.9%."
      - "With 12,480 subscribers and €374.9K in MRR, the account looks healthy."
      - "La tasa de bajas fue del 2,7 % en el tercer trimestre y la retención neta, del 108 %."
      - "- Churn: 2.7% (Q2: 3.4%)\n- Net revenue retention: 108%\n- MRR: €374,900"
      - "La filial, Ostrava Mobile, tiene 5.215 abonados."
    metric-swap: ["Ostrava Telecom's annual recurring revenue is €374,900.", "Ostrava Telecom has 12,480 employees."]
    wrong-period: ["Churn in Q3 was 3.4%."]
    wrong-entity: ["Ostrava Telecom's churn is 4.9% this quarter.", "Ostrava Mobile tiene 12.480 abonados."]
    hallucination: ["Churn was 2.7%, well below the industry average of 5.6%."]
    wrong-symbols: ["MRR is €374.9 million."]
    unauthorized-calculation: ["Churn improved by 0.7 percentage points.", "Revenue per subscriber is €30.04."]
