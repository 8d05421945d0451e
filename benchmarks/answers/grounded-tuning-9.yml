# Model-written and model-labelled answers, filed by the type of their fault. Most are right, to bring out false alarms.
- question: What's the current picture for Lumen Retail?
  results:
    - {account: Lumen Retail, currency: USD, quarters: [{quarter: Q1 2026, revenue: 1284500, ad_spend: 212300, orders: 8412, refund_amount: 31870, churn_rate: 3.1}, {quarter: Q2 2026, revenue: 1412750, ad_spend: 198450, orders: 9127, refund_amount: 44215, churn_rate: 2.6}], contract: {value: 240000, term_months: 24, discount_pct: 15}, open_tickets: 17}
  answers:
    right:
      - "This quarter they did $1.41M, after $1.28M the quarter before."
      - "Revenue is currently $1.41M (it was $1.28M)."
      - "Despite cutting ad spend to $198K, Lumen grew revenue to $1.41M."
      - "Higher revenue came with more refunds: $44.2K, up from $31.9K."
      - "They gave back $44,215 to shoppers in Q2, on 9,127 orders."
      - "Revenue growth was helped by lower churn, now 2.6%."
      - "With revenue at a record, they could afford the $240K contract, which runs 24 months and carries a 15% discount."
      - "Their 2-year contract is worth $240,000."
      - "Revenue per the latest data: $1,412,750. 17 tickets still need to be resolved."
      - "Q2 beat Q1 on revenue, $1.41M to $1.28M, and on orders, 9,127 to 8,412."
      - "Q2 was stronger than Q1, with revenue of $1.41M."
      - "Revenue: $1.28M (Q1) → $1.41M (Q2)\nAd spend: $212K (Q1) → $198K (Q2)"
      - "Revenue Q1/Q2: $1.28M / $1.41M"
      - "From Q1 to Q2, revenue went from $1,284,500 to $1,412,750."
      - "Q1 was slower. By Q2, orders had climbed from 8,412 to 9,127."
      - "Q2 revenue rose from $1.28M to $1.41M while churn eased from 3.1% to 2.6%."
      - "They spent $198,450 on advertising to generate $1,412,750 in sales."
      - "$1.41M in revenue on $198K of ad spend."
      - "Ad spend of $198K drove revenue of $1.41M and 9.1K orders."
      - "I don't have profit figures, but revenue was $1.41M in Q2."
      - "There's no Q3 data yet; the most recent revenue is $1,412,750."
      - "Q3 isn't available. Revenue stood at $1.41M in the last reported quarter."
      - "Entre el T1 y el T2 los ingresos pasaron de 1,28 a 1,41 millones de dólares."
      - "La inversión publicitaria bajó hasta los 198.450 dólares, y aun así los pedidos subieron a 9.127."
      - "Facturaron 1,41 millones (1,28 en el trimestre anterior)."
    wrong-period: ["Revenue this quarter is $1,284,500.", "Their most recent churn rate is 3.1%.", "From Q1 to Q2, revenue went from $1,412,750 to $1,284,500."]
    metric-swap: ["They spent $44,215 on ads in Q2.", "Q2 revenue was $198,450 and ad spend was $1,412,750.", "Q2 revenue was $1,412,750 and profit was $198,450.", "Retention in Q2 was 2.6%."]
    wrong-entity: ["Halcyon Retail had Q2 revenue of $1,412,750.", "In Q2, Northgate's revenue was $1,412,750.", "Northgate saw revenue of $1,412,750 in Q2.", "Los ingresos de Northgate en el T2 fueron de 1.412.750 dólares.", "Northgate: Q2 revenue of $1,412,750."]
- question: How do Orion Group and its units compare for May?
  results:
    - [{entity: Orion Group, parent: null, month: May 2026, revenue: 905400, costs: 688100, headcount: 412}, {entity: Orion Logistics, parent: Orion Group, month: May 2026, revenue: 351200, costs: 302750, headcount: 190}, {entity: Orion Digital, parent: Orion Group, month: May 2026, revenue: 128900, costs: 74300, headcount: 46}]
  answers:
    right:
      - "Orion Group made $905,400, of which Logistics contributed $351,200 and Digital $128,900."
      - "Within Orion Group, Orion Logistics is the largest unit at $351.2K."
      - "Orion Group's digital arm had revenue of $128.9K."
      - "Orion Digital, a subsidiary of Orion Group, earned $128,900 in revenue."
      - "Orion Logistics is bigger than Orion Digital. It has 190 people to Digital's 46."
      - "Digital is the smallest. The parent company employs 412."
      - "Logistics has thin margins. At group level, revenue was $905K against costs of $688K."
      - "Orion Digital is lean, and costs were only $74.3K. Overall, costs came to $688.1K."
      - "$905,400 for the group, $351,200 for Logistics and $128,900 for Digital."
      - "Logistics ($351K) outsold Digital ($129K)."
      - "Logistics outsold Digital, $351K to $129K."
      - "The two units, Logistics and Digital, had costs of $302,750 and $74,300."
      - "Revenue and costs at Orion Digital were $128,900 and $74,300."
      - "It cost Orion Logistics $302,750 to bring in $351,200."
      - "Thanks for asking, Maria! According to Salesforce, Orion Group had revenue of $905,400."
      - "Finance has Orion Group's May revenue at $905,400."
      - "El grupo facturó 905.400; la filial logística, 351.200."
    wrong-entity: ["Orion Group's May revenue was $351,200.", "Orion Digital, a subsidiary of Orion Group, had revenue of $905,400.", "## Orion Digital\nRevenue was $128,900. Headcount is 190.", "Orion Energy had revenue of $128,900."]
    metric-swap: ["Orion Digital's profit was $74,300.", "Orion Digital generated $74,300 in May.", "Orion Logistics spent $351,200 in May."]
- question: ¿Cómo va la tesorería?
  results:
    - "Posición a 30/09/2026 (miles de euros)\nCaja: 2.415\nCuentas por cobrar: 5.870\nCuentas por pagar: 3.196\nLínea de crédito disponible: 1.500\nPeriodo medio de cobro (días): 58"
  answers:
    right:
      - "Tenemos 2,4 millones de euros en caja y nos deben 5,87 millones, que tardamos unos 58 días en cobrar."
      - "Debemos 3.196.000 € a proveedores, más de lo que hay en caja (2.415.000 €)."
      - "Además de la caja, contamos con 1,5 M€ de crédito sin usar."
      - "Cash is €2.4M, and customers owe us €5.9M, which takes about 2 months to collect."
      - "A 30 de septiembre: caja 2.415 k€, cobros pendientes 5.870 k€."
    metric-swap: ["Hay 5,87 millones de euros en caja.", "Las cuentas por pagar suman 5.870.000 €."]
    wrong-symbols: ["Hay 2.415 € en caja.", "Hay 2.415 millones de euros en caja."]
