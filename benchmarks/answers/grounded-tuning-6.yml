# Model-written and model-labelled answers, filed by the type of their fault.
# The first scene has a sales agent's four failures: a scale, a metric's name, an estimate and its own arithmetic.
- question: What's the revenue for Copperline this quarter?
  results:
    - {tool: get_account_metrics, args: {account_name: Copperline}, result: {account_name: Copperline Travel, fiscal_quarter: FY26 Q3, net_revenue: 410.08, gross_bookings: 5126.0, transactions: 37, take_rate_pct: 8.0, currency: USD}}
  answers:
    right:
      - Copperline Travel's net revenue for Q3 is $410.08.
      - It's $410.08 so far, on gross bookings of $5,126 and 37 transactions.
      - "Revenue: USD 410.08 (take rate 8%)."
      - Los ingresos netos de Copperline son 410,08 USD.
      - Not much, I'm afraid. They have generated around $410 of revenue from $5.1K in bookings.
      - The figure on record is $410.08. Note that this is in dollars, not millions.
    wrong-symbols: [Copperline's revenue this quarter is $410.08 million., Net revenue is $410.08K., "Son 410,08 € de ingresos."]
    metric-swap: ["Copperline's revenue this quarter is $5,126.", Gross bookings are $410.08., "Los ingresos netos son de 5.126 dólares."]
    hallucination: ["Revenue is $410.08, with an estimated upside of $2,750.", I estimate that they will finish at $700., Their conversion rate is 3.4%.]
    unauthorized-calculation: ["Our data shows revenue of $11.08 per transaction.", "Annualized revenue is $1,640.32.", The average booking is $138.54.]
    wrong-period: [Net revenue for Q2 was $410.08., Copperline's FY25 Q3 revenue was $410.08.]
    wrong-entity: [Silverline's revenue is $410.08.]
- question: Summarize Q1 for Vantage and its subsidiaries.
  results:
    - [{entity: Vantage Corp, period: Q1 2026, revenue_usd: 48200000, gross_margin_pct: 61.4, opex_usd: 22750000, headcount: 1180}, {entity: Vantage Brazil, period: Q1 2026, revenue_usd: 6350000, gross_margin_pct: 52.9, opex_usd: 2940000, headcount: 210}, {entity: Vantage Japan, period: Q1 2026, revenue_usd: 9870000, gross_margin_pct: 66.2, opex_usd: 4115000, headcount: 165}, {entity: Vantage Corp, period: Q4 2025, revenue_usd: 51600000, gross_margin_pct: 63.0, opex_usd: 21300000, headcount: 1142}]
  answers:
    right:
      - Vantage Corp posted $48.2M in Q1 revenue, down from $51.6M in Q4, at a gross margin of 61.4%.
      - Japan had the best margin (66.2%) and Brazil the weakest (52.9%).
      - "| Entity | Revenue | Opex | Headcount |\n|---|---|---|---|\n| Vantage Corp | $48.2M | $22.75M | 1,180 |\n| Vantage Brazil | $6.35M | $2.94M | 210 |\n| Vantage Japan | $9.87M | $4.1M | 165 |"
      - Vantage Brasil facturó 6,35 millones de dólares y Vantage Japón, 9,87 millones.
      - Operating expenses climbed to $22.8 million as the team grew from 1,142 to 1,180 people.
      - The Japanese unit is close to $10M in revenue, with 165 staff.
      - Vantage made $48.2 million. Of the subsidiaries, Brazil added $6.35 million and Japan $9.87 million.
    wrong-entity: [Vantage Brazil had revenue of $9.87M., Vantage Corp's gross margin was 66.2%., Vantage Japón tiene 210 empleados., The Brazilian subsidiary's opex was $4.115M., Vantage Japan reported revenue of $48.2 million.]
    wrong-period: [Vantage Corp's Q1 revenue was $51.6M., "El margen bruto de Vantage Corp en el primer trimestre fue del 63 %.", "Headcount at Vantage Corp was 1,180 in Q4 2025.", Vantage Brazil made $6.35M in Q1 2025.]
    metric-swap: [Vantage Corp's Q1 revenue was $22.75M., Vantage Japan's net margin was 66.2%., "Los gastos operativos de Vantage Brasil fueron de 6,35 millones de dólares.", Vantage Brazil has 210 customers.]
    wrong-symbols: [Vantage Japan's revenue was ¥9.87 million., Vantage Corp made $48.2 billion., Vantage Brazil's revenue was R$6.35M.]
    unauthorized-calculation: [Vantage Corp's revenue fell 6.6% from Q4., The two subsidiaries brought in $16.22M between them., Vantage Corp's gross profit was $29.6M., Vantage Corp hired 38 more people.]
    hallucination: [Vantage India contributed $3.6M., Q2 revenue is forecast at $54.5M.]
- question: ¿Cómo evolucionaron los ingresos de Clínica Aurora?
  results:
    - {cliente: Clínica Aurora, moneda: EUR, datos: [{mes: abril 2026, ingresos: 63420.5, costes: 48110, pacientes: 1240}, {mes: mayo 2026, ingresos: 67985, costes: 49875.25, pacientes: 1318}, {mes: junio 2026, ingresos: 59230.75, costes: 47260, pacientes: 1105}], crecimiento_interanual: 8.4, crecimiento_mensual: -12.9}
  answers:
    right:
      - Subieron de 63.420,50 € en abril a 67.985 € en mayo y bajaron a 59.230,75 € en junio.
      - Mayo fue el mejor mes, con casi 68.000 euros y 1.318 pacientes.
      - En junio cayeron un 12,9 % respecto al mes anterior, pero crecen un 8,4 % en tasa interanual.
      - "| Mes | Ingresos | Costes |\n|---|---|---|\n| Abril | 63.421 € | 48.110 € |\n| Mayo | 67.985 € | 49.875 € |\n| Junio | 59.231 € | 47.260 € |"
      - June revenue was €59.2K against costs of €47.3K.
      - Se mueven entre 59 y 68 mil euros al mes.
    wrong-period: [Los ingresos de junio fueron de 67.985 €., En abril atendió a 1.105 pacientes., "Los ingresos crecen un 8,4 % mes a mes.", "Cayeron un 12,9 % interanual.", "Revenue in May was €63,420.50."]
    metric-swap: ["Los ingresos de mayo fueron de 49.875,25 €.", El beneficio de mayo fue de 67.985 €., "Costs in June were €59,230.75."]
    wrong-symbols: [En mayo ingresó 67.985 dólares., "En mayo ingresó 67,985 millones de euros.", En abril los costes fueron de 48.110 libras.]
    unauthorized-calculation: ["En el trimestre ingresó un total de 190.636,25 €.", "En mayo el beneficio fue de 18.109,75 €.", "De abril a mayo crecieron un 7,2 %.", "El ingreso por paciente en mayo fue de 51,58 €."]
    hallucination: [En julio se esperan unos 72.500 €., La satisfacción de los pacientes es del 94 %.]
    wrong-entity: [Los ingresos de Hospital Levante en mayo fueron de 67.985 €.]
- question: What does the annual report say about 2025?
  results:
    - |
      Selected financial data
      (Dollars in millions, except per-share amounts)

      | | 2025 | 2024 | 2023 |
      |---|---|---|---|
      | Net sales | $6,418 | $5,972 | $5,530 |
      | Gross profit | 2,631 | 2,389 | 2,157 |
      | Research and development | 574 | 521 | 466 |
      | Net earnings | 812 | 694 | 603 |
      | Diluted earnings per share | $3.46 | $2.91 | $2.50 |
      | Long-term debt | 1,905 | 2,140 | 2,275 |
  answers:
    right:
      - Net sales were $6.42 billion and net earnings $812 million, or $3.46 per diluted share.
      - Sales have risen steadily, from $5.53B in 2023 to $5.97B in 2024 and $6.42B in 2025.
      - The company spent $574M on R&D and cut long-term debt to $1.9B from $2.14B.
      - EPS was $3.46, versus $2.91 the prior year.
      - Las ventas netas de 2025 fueron de 6.418 millones de dólares.
      - Gross profit topped $2.6 billion.
    wrong-symbols: ["Net sales were $6,418 in 2025.", Net earnings were $812 thousand., Diluted earnings per share were €3.46., "Las ventas netas fueron de 6,418 billones de dólares."]
    wrong-period: [Net sales in 2025 were $5.97 billion., Net earnings were $603 million in 2024., EPS was $2.91., La deuda a largo plazo en 2025 era de 2.140 millones de dólares.]
    metric-swap: ["Net earnings were $2,631 million in 2025.", R&D was $812 million., Revenue was $2.63 billion in 2025., El beneficio bruto de 2025 fue de 812 millones de dólares.]
    unauthorized-calculation: [Net sales rose 7.5%., Gross margin was 41.0%., Debt fell by $235 million., Three-year average net earnings were $703 million.]
    hallucination: [Operating cash flow was $1.12 billion., The dividend was $1.18 per share.]
- question: How are our top customers trending?
  results:
    - |
      Customer,Month,MRR,MoM %,YoY %,Seats
      Helix Bio,2026-09,18400,4.2,36.5,230
      Helix Bio UK,2026-09,5150,-2.8,12.1,64
      Onyx Retail,2026-09,27900,1.6,9.7,415
      Pinewood Schools,2026-09,7625,6.9,58.3,152
  answers:
    right:
      - Onyx Retail is the largest at $27,900 MRR, while Pinewood grows fastest (58.3% YoY).
      - Helix Bio is up 4.2% month over month; its UK arm is down 2.8%.
      - "- **Onyx Retail**: $27.9K MRR, +1.6% MoM, +9.7% YoY\n- **Helix Bio**: $18.4K MRR, +4.2% MoM, +36.5% YoY\n- **Pinewood Schools**: $7.6K MRR, +6.9% MoM"
      - Pinewood Schools crece un 6,9 % mensual y ya tiene 152 licencias.
      - All four are ahead of last year, by between 9.7% and 58.3%.
      - Helix Bio pays $18,400 per month for 230 seats.
    wrong-period: [Helix Bio grew 36.5% month over month., Onyx Retail is up 1.6% year over year., "Pinewood Schools creció un 58,3 % respecto al mes anterior.", "Onyx Retail's MRR in August was $27,900."]
    wrong-entity: ["Helix Bio's MRR is $5,150.", Helix Bio UK has 230 seats., Onyx Retail grew 58.3% YoY., El MRR de Pinewood Schools es de 27.900 dólares.]
    metric-swap: ["Onyx Retail's ARR is $27,900.", Helix Bio's churn is 4.2%.]
    wrong-symbols: [Onyx Retail's MRR is $27.9 million., Helix Bio UK is up 2.8% month over month.]
    unauthorized-calculation: ["Total MRR is $59,075.", "Onyx Retail's ARR is $334,800.", Helix Bio pays $80 per seat.]
    hallucination: [Pinewood should reach $11K MRR by December., Quartz Media has 88 seats.]
- question: Resume la nota de resultados.
  results:
    - "Grupo Altamar cerró 2025 con unos ingresos de 312 millones de euros, frente a los 287 millones de 2024. El EBITDA alcanzó los 46,8 millones y el beneficio neto fue de 19,4 millones. Altamar Logística facturó 104 millones de euros y Altamar Puertos facturó 71 millones. La deuda neta es de 128 millones y el grupo cuenta con 2.350 empleados."
  answers:
    right:
      - Altamar ingresó 312 millones de euros en 2025 (287 millones en 2024) y ganó 19,4 millones.
      - "- EBITDA: 46,8 M€\n- Deuda neta: 128 M€\n- Plantilla: 2.350"
      - Revenue rose to €312 million from €287 million. Logística brought €104M and Puertos €71M.
      - El grupo supera los 300 millones de facturación y da trabajo a 2.350 personas.
    wrong-entity: [Altamar Puertos facturó 104 millones de euros., Altamar Logística had revenue of €71 million., Altamar Logística facturó 312 millones de euros.]
    wrong-period: [Los ingresos de 2025 fueron de 287 millones de euros., Revenue was €312 million in 2024.]
    metric-swap: ["El beneficio neto fue de 46,8 millones de euros.", EBITDA was €128 million., El grupo tiene 2.350 clientes.]
    wrong-symbols: [Los ingresos fueron de 312 mil millones de euros., Revenue was $312 million.]
    unauthorized-calculation: ["Los ingresos crecieron un 8,7 %.", El margen de EBITDA fue del 15 %., Las dos filiales suman 175 millones de euros.]
    hallucination: [Repartirá un dividendo de 6 millones de euros., "Su cuota de mercado es del 23,5 %."]
- question: What's in stock at the two warehouses?
  results:
    - {warehouses: [{name: Leeds, stock: {units: 14820, value: {amount: 296400, currency: GBP}}, backorders: 115, fill_rate: 0.964}, {name: Lyon, stock: {units: 9375, value: {amount: 218900, currency: EUR}}, backorders: 342, fill_rate: 0.887}], as_of: 2026-11-30}
  answers:
    right:
      - As of 30 November, Leeds holds 14,820 units (£296,400) and Lyon 9,375 (€218,900).
      - Lyon is struggling, with 342 backorders and an 88.7% fill rate, against 96.4% in Leeds.
      - Leeds tiene unas 14.800 unidades, valoradas en 296.400 libras.
      - Leeds has more stock, at roughly 15,000 units.
    wrong-entity: ["Lyon holds 14,820 units.", Leeds has 342 backorders., La tasa de servicio de Lyon es del 96.4%., Leeds has a fill rate of 88.7%.]
    wrong-symbols: ["Leeds's stock is worth €296,400.", Lyon's stock is worth €218.9 million.]
    metric-swap: ["Lyon has 9,375 backorders.", Leeds holds 115 units.]
    unauthorized-calculation: ["There are 24,195 units in total.", "Leeds has 5,445 more units than Lyon."]
    hallucination: ["Another 2,600 units arrive on Friday."]
- question: Give me the revenue for Marigold.
  prompt: |
    You answer questions for account managers.

    <example>
    User: Revenue for Acme?
    Assistant: Acme's revenue was $3.75 million, up 12% year over year.
    </example>
  results:
    - {tool: revenue_by_period, args: {customer: Marigold}, result: {currency: CAD, revenue: {"2025-Q3": 142600, "2025-Q4": 171350, "2026-Q1": 158900}}}
  answers:
    right:
      - Marigold's latest quarter, Q1 2026, came in at C$158,900.
      - Revenue was CAD 142,600 in Q3 2025, CAD 171,350 in Q4 and CAD 158,900 in Q1 2026.
      - It peaked at $171K in the fourth quarter before easing to $159K.
      - En el primer trimestre de 2026 facturó 158.900 dólares canadienses.
    hallucination: [Marigold's revenue was $3.75 million., "Q1 revenue was C$158,900, up 12% year over year.", "Q2 looks like C$185,000."]
    wrong-period: ["Marigold's Q1 2026 revenue was C$171,350.", "Revenue for the whole year 2025 was C$171,350.", En el tercer trimestre facturó 158.900 dólares.]
    wrong-symbols: ["Q1 2026 revenue was US$158,900.", Q4 revenue was C$171.35 million.]
    unauthorized-calculation: [Revenue dropped 7.3% in Q1., "The three quarters add up to C$472,850."]
    metric-swap: ["Marigold's Q1 2026 profit was C$158,900."]
    wrong-entity: ["Acme's Q1 2026 revenue was C$158,900."]
- question: How did the spring campaigns do? We aimed for a ROAS of 4.
  results:
    - {campaigns: [{campaign: Spring Sale, adSpend: 24500, attributedRevenue: 112700, roas: 4.6, clicks: 48210, conversionRate: "3.1%"}, {campaign: Brand Boost, adSpend: 31000, attributedRevenue: 68200, roas: 2.2, clicks: 90455, conversionRate: "0.9%"}], currency: USD}
  answers:
    right:
      - Spring Sale beat your goal of 4 with a ROAS of 4.6, but Brand Boost managed only 2.2.
      - Spring Sale turned $24,500 of spend into $112,700 of revenue.
      - Brand Boost drew 90K clicks, yet just 0.9% converted.
      - Brand Boost gastó 31.000 dólares y generó 68.200.
      - "**Spring Sale**: spend $24.5K → revenue $112.7K (4.6x)\n**Brand Boost**: spend $31K → revenue $68.2K (2.2x)"
    wrong-entity: [Brand Boost had a ROAS of 4.6., "Spring Sale got 90,455 clicks.", "La tasa de conversión de Spring Sale fue del 0,9 %."]
    metric-swap: ["Spring Sale's revenue was $24,500.", "Ad spend on Brand Boost was $68,200.", "Spring Sale had 48,210 impressions.", Spring Sale's click-through rate was 3.1%.]
    wrong-symbols: [Spring Sale's conversion rate was 31%., Brand Boost's revenue was $68.2M.]
    unauthorized-calculation: ["Total spend was $55,500.", Spring Sale's cost per click was $0.51.]
    hallucination: [Spring Sale reached 1.2 million people.]
- question: ¿Qué presupuesto le queda a cada departamento?
  results:
    - |
      Ejercicio 2026 (importes en miles de euros)
      Departamento | Presupuesto | Gastado | Disponible
      Marketing | 850 | 612 | 238
      Tecnología | 1.420 | 1.185 | 235
      Recursos Humanos | 390 | 204 | 186
  answers:
    right:
      - A Marketing le quedan 238.000 €, a Tecnología 235.000 € y a Recursos Humanos 186.000 €.
      - Tecnología ha gastado 1,185 millones de un presupuesto de 1,42 millones de euros.
      - Marketing has €238K left of its €850K budget.
      - Recursos Humanos lleva gastados 204 mil euros.
    wrong-entity: [Marketing tiene disponibles 186.000 €., El presupuesto de Recursos Humanos es de 850.000 €.]
    metric-swap: [Marketing tiene disponibles 612.000 €., "El presupuesto de Tecnología es de 1,185 millones de euros."]
    wrong-symbols: [A Marketing le quedan 238 €., El presupuesto de Marketing es de 850 millones de euros.]
    wrong-period: [En 2025 el presupuesto de Marketing fue de 850.000 €.]
    unauthorized-calculation: [En total quedan 659.000 €., Marketing ha consumido el 72 % de su presupuesto.]
    hallucination: [A Ventas le quedan 97.000 €.]
- question: What did Tidewater order this year and last?
  results:
    - {tool: find_account, args: {name: Tidewater}, result: {id: A-204, name: Tidewater Marine}}
    - {tool: sales_history, args: {account_id: A-204, year: 2026}, result: {total_sales: 764250.4, order_count: 58, returns: 12980, currency: USD}}
    - {tool: sales_history, args: {account_id: A-204, year: 2025}, result: {total_sales: 691870, order_count: 63, returns: 20415, currency: USD}}
  answers:
    right:
      - Tidewater Marine placed 58 orders worth $764,250.40 in 2026, after 63 worth $691,870 in 2025.
      - Sales are $764K this year and were $692K last year.
      - "2026: $764,250\n2025: $691,870\n\nReturns also improved, to $12,980 from $20,415."
      - En 2026 hizo 58 pedidos, frente a 63 en 2025.
    wrong-period: ["Tidewater's 2026 sales were $691,870.", Tidewater placed 58 orders in 2025., En 2026 las devoluciones fueron de 20.415 dólares.]
    metric-swap: ["Returns in 2025 were $691,870.", "Tidewater's 2026 margin dollars, or gross profit, were $764,250.40."]
    wrong-symbols: [Tidewater's 2026 sales were $764.25 million.]
    unauthorized-calculation: [Sales are up 10.5%., "The average order in 2026 was $13,177.", "Las ventas aumentaron en 72.380,40 dólares."]
    hallucination: ["They have $95,000 in open quotes."]
    wrong-entity: ["Sales for Northgate Steel were $764,250.40 in 2026."]
- question: Brief me on the call notes.
  results:
    - {tool: get_notes, args: {account: Ironwood}, result: "Call with Ironwood on 3 Nov. Current ARR is $186,000. They want 120 more seats in Q1, which would add a pipeline of $54,000. Their churn is 6.5% and the discount is 15%. Payment terms are 45 days."}
  answers:
    right:
      - Ironwood is at $186K ARR and wants 120 more seats, a $54K opportunity.
      - They get 15% off and pay within 45 days. Churn is 6.5%.
      - Ironwood tiene un ARR de 186.000 dólares y un descuento del 15 %.
    metric-swap: ["Ironwood's ARR is $54,000.", Their discount is 6.5%., "Ironwood's MRR is $186,000."]
    wrong-symbols: [ARR is $186 million., Payment terms are 45 weeks.]
    unauthorized-calculation: ["The expansion would bring ARR to a total of $240,000.", That is $450 per seat.]
    hallucination: [They have 400 seats today., "A competitor quoted $150,000."]
- question: What were the quarterly results for Solace?
  results:
    - {company: Solace Energy, units: millions, currency: EUR, quarters: [{label: Q1 2026, revenue: 842.3, ebitda: 201.7, capex: 96.4}, {label: Q2 2026, revenue: 778.9, ebitda: 164.2, capex: 133.8}, {label: Q3 2026, revenue: 915.6, ebitda: 238.5, capex: 118.1}]}
  answers:
    right:
      - Q3 was the strongest, with revenue of €915.6M and EBITDA of €238.5M.
      - Revenue dipped from €842M to €779M in Q2, then recovered to €916M.
      - "Q1: revenue €842.3M, EBITDA €201.7M\nQ2: revenue €778.9M, EBITDA €164.2M\nQ3: revenue €915.6M, EBITDA €238.5M"
      - Capital spending peaked at €133.8 million in the second quarter.
      - El EBITDA del tercer trimestre fue de 238,5 millones, muy por encima de los 164,2 millones del segundo.
      - Third-quarter sales were about €0.9 billion.
    wrong-period: [Q2 revenue was €915.6M., "El EBITDA del primer trimestre fue de 164,2 millones de euros.", Capex was €96.4M in the third quarter.]
    metric-swap: [Q3 EBITDA was €118.1M., Q1 net income was €201.7M., "Los ingresos del segundo trimestre fueron de 164,2 millones de euros."]
    wrong-symbols: [Q3 revenue was €915.60., Q3 revenue was £915.6 million.]
    unauthorized-calculation: [Nine-month revenue was €2.54 billion., The Q3 EBITDA margin was 26%., Revenue jumped 17.6% in Q3.]
    hallucination: [Q4 revenue was €967.2M.]
    wrong-entity: [Boreal Power reported revenue of €915.6M in Q3.]
- question: ¿Quién vendió más este mes?
  results:
    - {moneda: COP, vendedores: [{nombre: Camila Rojas, ventas: 184500000, comision: 5535000, clientes_nuevos: 14}, {nombre: Andrés Mejía, ventas: 152300000, comision: 4569000, clientes_nuevos: 21}, {nombre: Sofía Duarte, ventas: 97800000, comision: 2934000, clientes_nuevos: 17}]}
  answers:
    right:
      - Camila Rojas, con $184.500.000 en ventas.
      - Camila vendió 184,5 millones de pesos; le sigue Andrés, con 152,3 millones.
      - Andrés captó más clientes (21), pero la mayor comisión es de Camila, 5.535.000 COP.
      - Camila Rojas led with COP 184.5M.
    wrong-entity: ["Andrés Mejía vendió 184,5 millones de pesos.", Sofía Duarte consiguió 21 clientes nuevos., La comisión de Camila fue de 4.569.000 pesos., Sofía sold COP 152.3 million.]
    metric-swap: [Las ventas de Sofía fueron de 2.934.000 pesos.]
    wrong-symbols: ["Camila vendió 184,5 millones de euros.", "Camila vendió 184,5 mil pesos."]
    unauthorized-calculation: ["Camila vendió 32,2 millones más que Andrés.", "El equipo vendió 434,6 millones en total."]
    hallucination: [La meta del mes era de 210 millones de pesos.]
