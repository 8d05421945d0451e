# Model-written and model-labelled answers, filed by the type of their fault. The rules are tuned on these.
- question: How did Meridian Foods do last quarter?
  results:
    - tool: query_metrics
      args: {customer: Meridian Foods}
      result:
        rows:
          - {customer: Meridian Foods, period: 2026-Q2, metric: net_revenue, value: 1284500, unit: USD}
          - {customer: Meridian Foods, period: 2026-Q2, metric: gross_revenue, value: 1502300, unit: USD}
          - {customer: Meridian Foods, period: 2026-Q1, metric: net_revenue, value: 1173900, unit: USD}
          - {customer: Meridian Foods, period: 2026-Q2, metric: ad_spend, value: 96420, unit: USD}
          - {customer: Meridian Foods, period: 2026-Q2, metric: click_through_rate, value: 2.7, unit: percent}
          - {customer: Meridian Foods, period: 2026-Q2, metric: conversion_rate, value: 4.4, unit: percent}
          - {customer: Meridian Foods Canada, period: 2026-Q2, metric: net_revenue, value: 348700, unit: CAD}
  answers:
    right:
      - "Here's a quick look at Q2 2026 (April 1 to June 30):\n\n1. **Net revenue:** $1.28M (Q1: $1.17M)\n2. **Gross revenue:** $1.50M\n3. **Ad spend:** $96.4K\n\nCTR was 2.7% and 4.4% of visits converted. Want the top 10 campaigns for the last 90 days?"
      - Net revenue climbed to $1,284,500 after a Q1 of $1,173,900.
      - The Canadian subsidiary had net revenue of C$348,700.
      - Meridian Foods spent $96,420 on ads and earned $1.28 million in net revenue.
      - Revenue was $1.5M gross and $1.28M net.
      - Los ingresos netos fueron de 1,28 millones de dólares y la inversión publicitaria, de 96.420 dólares.
      - I have no Q3 data yet. The latest is Q2, with net revenue of $1,284,500.
      - Q2 beat Q1, when net revenue was $1,173,900.
    metric-swap: ["Net revenue in Q2 was $1,502,300.", "Meridian's click-through rate was 4.4%.", "The CTR was 4.4% in Q2.", "Meridian Foods spent $1,284,500 on ads in Q2.", "Los ingresos brutos fueron de 1.284.500 dólares.", "Q2 net revenue was $1,502,300, and gross revenue was $1,284,500.", "Bookings for Q2 were $1,284,500.", "Net revenue was $1,284,500, and gross profit was $1,502,300."]
    wrong-period: ["Net revenue for the second quarter of 2026 was $1,173,900.", "Net revenue for full-year 2026 was $1,284,500.", "In June, net revenue was $1,284,500.", "Net revenue fell from $1,284,500 in Q1 to $1,173,900 in Q2.", "Net revenue was $1,284,500 in Q2 and $1,284,500 in Q1."]
    wrong-entity: ["Meridian Foods Canada had net revenue of $1,284,500.", "The Canadian subsidiary's ad spend was $96,420.", "Net revenue at Bluefin Logistics was $1,284,500.", "Bluefin Logistics: net revenue of $1,284,500 in Q2.", "In Q2, Bluefin brought in $1,284,500."]
    wrong-symbols: ["Meridian Foods Canada had net revenue of US$348,700.", Ad spend was $96.42 million., The conversion rate was 44%., The conversion rate was 0.044%., "Net revenue was $1,284.50.", Conversion was $4.40.]
    unauthorized-calculation: [Net revenue rose 9.4% quarter over quarter., "Net revenue was $1,284,500, up $110,600.", That is a return of 13.3x on ad spend., "At this pace, net revenue will be about $5.1M a year.", First-half net revenue was $2.46M., Ads took 7.5% of net revenue., "That is roughly $428K a month."]
    hallucination: ["Net revenue was $1,284,500, and Q3 should land around $1.4M.", "Similar brands convert at 3.2%.", "They ran 14 campaigns."]
- question: What is the status of the Orion account?
  results:
    - {account: {name: Orion Health, owner: Dana Whitfield, tier: Enterprise}, contract: {annual_value: {amount: 264000, currency: GBP}, term_months: 36, renews_on: 2027-03-01, discount_pct: 12}, usage: {licensed_seats: 450, active_seats: 371, api_calls: 18400000}, support: {open_tickets: 7, closed_tickets: 42, csat: 4.6, nps: 38}}
  answers:
    right:
      - Orion Health pays £264K a year on a 36-month term that renews on 1 March 2027, with a 12% discount.
      - 371 of 450 seats are active. There are 7 open tickets, and CSAT is 4.6/5.
      - They are on a three-year contract worth £264,000 annually.
      - They made 18.4M API calls. I'd suggest a 30-minute check-in with Dana in the next 2 weeks.
      - "Support has closed 42 tickets, and seven remain open. NPS: 38."
      - Tiene 450 licencias, de las cuales 371 están activas, y un NPS de 38.
      - Dana Whitfield's account has 371 active users.
    metric-swap: [Orion has 450 active seats., There are 42 open tickets., Its NPS is 4.6., Orion has 7 closed tickets., Orion tiene 42 tickets abiertos., Churn is 12%.]
    wrong-symbols: ["The contract is worth $264,000 a year.", They made 18.4 billion API calls., The term is 36 years., The discount is £12.]
    wrong-period: ["Orion pays £264,000 a month."]
    unauthorized-calculation: [Seat utilisation is 82%., 79 seats are unused., "The whole contract is worth £792,000.", "That is £22,000 per month.", They have filed 49 tickets in all.]
    hallucination: [There are 9 open tickets., The renewal has an 85% chance of closing., "An upsell could add £40,000."]
- question: ¿Cómo van las ventas de las tiendas?
  results:
    - |
      Ventas por tienda (cifras en miles de pesos mexicanos)

      | Tienda | Enero 2026 | Febrero 2026 | Var. interanual | Var. mensual |
      |---|---|---|---|---|
      | Monterrey | 4,310 | 4,685 | 15.2% | 8.7% |
      | Guadalajara | 3,120 | 2,940 | 3.4% | -5.8% |
      | Puebla Centro | 1,875 | 2,015 | 11.6% | 7.5% |
  answers:
    right:
      - Monterrey vendió 4.685 millones de pesos en febrero, un 8.7% más que en enero.
      - Guadalajara cayó un 5,8 % respecto al mes anterior, aunque sube un 3,4 % interanual.
      - "En febrero: Monterrey, $4,685,000 MXN; Guadalajara, $2,940,000 MXN; Puebla, $2,015,000 MXN."
      - Puebla Centro superó los 2 millones de pesos en febrero.
      - Monterrey sold MX$4.69M in February, 15.2% more than a year earlier.
      - Monterrey crece un 15,2 % frente al mismo mes del año pasado.
    wrong-period: ["Monterrey creció un 15,2 % respecto al mes anterior.", "Puebla Centro sube un 7,5 % interanual.", "Guadalajara vendió 3,12 millones de pesos en febrero.", Monterrey is up 8.7% compared with the same month last year., "Monterrey creció un 8,7 % frente al mismo mes del año pasado."]
    wrong-entity: ["Guadalajara vendió 4,685 mil pesos en febrero.", "La tienda de Puebla creció un 15,2 % interanual."]
    wrong-symbols: ["Monterrey vendió 4,685 pesos en febrero.", "Guadalajara vendió 2,94 millones de euros en febrero.", "Guadalajara vendió 2.94 millones de dólares en febrero."]
    metric-swap: ["Los gastos de Guadalajara en febrero fueron de 2,94 millones de pesos."]
    unauthorized-calculation: ["Las tres tiendas suman 9,64 millones de pesos en febrero.", Monterrey vendió 375 mil pesos más que en enero.]
    hallucination: ["En marzo Monterrey llegará a 5,3 millones de pesos."]
- question: Summarise the earnings note.
  results:
    - "Kestrel Robotics closed fiscal 2025 with revenue of €86.4 million, up 14% year on year. Gross margin improved to 58.3% from 55.1% in fiscal 2024. Its subsidiary Kestrel Nordic contributed €12.7 million, while Kestrel Iberia contributed €9.2 million. Free cash flow was €6.8 million and R&D spending was €15.5 million. The group employs 640 people and serves 1,150 customers."
  answers:
    right:
      - Revenue grew 14% to €86.4M, and gross margin went from 55.1% to 58.3%.
      - "- Nordic: €12.7M\n- Iberia: €9.2M\n- FCF: €6.8M\n- Headcount: 640"
      - Kestrel put €15.5 million into research and development, and has more than 1,100 customers.
      - Kestrel facturó 86,4 millones de euros en 2025, un 14 % más que el año anterior, con 640 empleados.
      - Kestrel Iberia's revenue was €9.2 million.
    wrong-entity: [Kestrel Iberia contributed €12.7 million., Kestrel Nordic had revenue of €86.4 million., "Kestrel Nordic aportó 9,2 millones de euros."]
    metric-swap: [Free cash flow was €15.5 million., R&D spending came to €6.8M., "Kestrel has 1,150 employees.", The operating margin was 58.3%., Net profit was €6.8 million.]
    wrong-period: [Gross margin was 55.1% in fiscal 2025., Revenue rose 14% quarter on quarter., Revenue in fiscal 2024 was €86.4 million., Fourth-quarter revenue was €86.4 million.]
    wrong-symbols: [Revenue was $86.4 million., Free cash flow was €6.8 billion., "Los ingresos fueron de 86,4 billones de euros."]
    unauthorized-calculation: [Gross margin widened by 3.2 percentage points., The two subsidiaries contributed €21.9 million together., R&D was 17.9% of revenue., "Revenue per employee was €135,000.", Fiscal 2024 revenue was therefore about €75.8 million.]
    hallucination: [Management guides to €101 million for fiscal 2026., Net debt is €23.4 million.]
- question: Show me the monthly numbers for Acme.
  results:
    - {tool: get_series, args: {customer: Acme}, result: {currency: USD, months: [Jan, Feb, Mar, Apr], revenue: [10400, 11950, 9870, 13220], refunds: [310, 275, 640, 185]}}
    - {tool: get_series, args: {customer: Zenith}, result: {currency: USD, months: [Jan, Feb, Mar, Apr], revenue: [22100, 20750, 24300, 25980], refunds: [905, 120, 455, 730]}}
  answers:
    right:
      - Acme's revenue peaked in April at $13,220, after a dip to $9,870 in March.
      - "| Month | Revenue | Refunds |\n|---|---|---|\n| Jan | $10,400 | $310 |\n| Feb | $11,950 | $275 |"
      - Zenith was larger, at $25,980 in April.
      - Revenue ranged from $9,870 to $13,220.
    wrong-period: ["Acme's March revenue was $11,950.", "| Month | Revenue |\n|---|---|\n| Jan | $11,950 |\n| Feb | $10,400 |", "En abril, los reembolsos de Acme fueron de 640 dólares.", "Acme's Feb revenue was $9,870."]
    wrong-entity: ["Acme's revenue in April was $25,980.", "Revenue was $22,100 in January."]
    metric-swap: [Acme's revenue in March was $640.]
    unauthorized-calculation: ["Acme's Q1 revenue was $32,220.", "Acme averages $11,360 a month.", Revenue jumped 34% from March to April.]
- question: What was Initech's spend in September 2026?
  results:
    - {tool: get_spend, args: {account: Initech, month: 2026-09}, result: {spend: 5230.4, impressions: 812000, clicks: 9644, cpc: 0.54, roas: 3.8, currency: EUR}}
  answers:
    right:
      - Initech spent €5,230.40 in September, for 812K impressions and 9,644 clicks at €0.54 per click.
      - Spend was about €5.2k, at a ROAS of 3.8x.
      - El gasto de septiembre fue de 5.230,40 €, con 9.644 clics.
      - In Q3, the September spend was €5,230.40.
    metric-swap: ["Initech's revenue in September was €5,230.40.", "Initech got 812,000 clicks.", Cost per click was €3.80., "Hubo 9.644 impresiones."]
    wrong-period: ["Initech spent €5,230.40 in August 2026.", "Initech's Q3 spend was €5,230.40.", "Year to date, Initech has spent €5,230.40."]
    wrong-entity: ["Globex spent €5,230.40 in September.", "El gasto de Globex fue de 5.230,40 €."]
    wrong-symbols: ["Initech spent €5,230.40 thousand.", The CPC was €54.]
    unauthorized-calculation: [The click-through rate was 1.19%., "That is about €174 a day."]
- question: What was the revenue of Stark in 2025?
  results:
    - {error: no rows for that customer}
  answers:
    right: ["I found no revenue for Stark in 2025 (0 rows). Try again in 15 minutes, or call 555-0142.", "No hay datos de Stark para 2025."]
    hallucination: [Stark's revenue was approximately $2 million., "No tengo el dato, pero calculo unos 750.000 euros.", It probably grew 10%.]
