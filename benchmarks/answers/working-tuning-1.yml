# Model-written and model-labelled answers that show their working, for the `figure` check.
# A wrong one usually has the right figure somewhere in it.
- question: What was the percentage change in inventory from 2023 to 2024?
  figure: {value: -12.5, unit: percent}
  right:
    - "To find the percentage change, I'll use the balances in the table.\n\n- Inventory in 2023: $4,800 thousand\n- Inventory in 2024: $4,200 thousand\n\nChange = 4,200 - 4,800 = -600\n\nPercentage change = -600 / 4,800 × 100 = -12.5%\n\nInventory **decreased by 12.5%**."
    - "Inventory fell 12.5% between 2023 and 2024.\n\nHere is the calculation:\n1. Difference: $4,200 − $4,800 = −$600\n2. Divide by the base year: −600 ÷ 4,800 = −0.125\n3. Multiply by 100%\n\nFor context, revenue fell only 3.1% over the same period."
    - "\\[\n\\text{Percentage change} = \\frac{4200 - 4800}{4800} \\times 100\\%\n\\]\n\\[\n= \\frac{-600}{4800} \\times 100\\% = -12.5\\%\n\\]\n\n\\[\n\\boxed{-12.5\\%}\n\\]"
    - "| Year | Inventory | Share of assets |\n|---|---|---|\n| 2023 | $4,800 | 20.1% |\n| 2024 | $4,200 | 17.6% |\n\n(4,200 − 4,800) / 4,800 = −12.5%\n\nThat is a 12.5% decrease."
    - "**Step 1: Identify the values.** The 2023 balance is 4,800 and the 2024 balance is 4,200.\n\n**Step 2: Apply the formula.** (New − Old) / Old × 100 = (4,200 − 4,800) / 4,800 × 100\n\n**Step 3: Simplify.** −0.125 × 100 = −12.5\n\n**Answer:** -12.5"
    - "The 2024 balance (4,200) is 87.5% of the 2023 balance (4,800). Subtracting 100% leaves a decline of 12.5%."
    - "Inventory went from $4.8 million to $4.2 million, a drop of $0.6 million.\n\n0.6 / 4.8 = 0.125, or 12.5%.\n\nSo the percentage change was 12.5% (a decrease)."
  wrong:
    - "Inventory was 4,800 in 2023 and 4,200 in 2024, a change of -600.\n\nDividing by 2023 would give -12.5%, but the change should be measured on the closing balance:\n\n-600 / 4,200 = -14.29%\n\nThe percentage change is **-14.29%**."
    - "Change = 4,800 − 4,200 = 600\n\n600 / 4,800 × 100 = 12.5%\n\nTherefore, inventory increased by 12.5% from 2023 to 2024."
    - "Inventory decreased by 6.25%.\n\nWorking: (4,200 − 4,800) / 4,800 = −12.5% over the two years, which is −6.25% for each."
    - "Step 1: 4,200 − 4,800 = −600\nStep 2: −600 / 4,800 = −0.125\n\nFinal answer: −0.125%"
- question: What was the average operating cash flow over the three years, in USD millions?
  figure: {value: 762000000, currency: USD}
  right:
    - "Operating cash flow was:\n\n- 2022: $526 million\n- 2023: $768 million\n- 2024: $992 million\n\nSum = 526 + 768 + 992 = $2,286 million\n\nAverage = 2,286 / 3 = $762 million"
    - "The three-year average was **$762 million**.\n\nThis is the total of $2,286 million ($526M + $768M + $992M) divided by 3. The latest year was $230 million above the average."
    - "First add the three years: 526 + 768 + 992 = 2,286.\nThen divide by the number of years: 2,286 ÷ 3 = 762.\n\nThe answer is 762."
    - "| Year | Operating cash flow ($M) |\n|---|--:|\n| 2022 | 526 |\n| 2023 | 768 |\n| 2024 | 992 |\n| **Total** | **2,286** |\n| **Average** | **762** |"
    - "Looking at the cash flow statement, net cash provided by operating activities was $992 million in 2024, $768 million in 2023 and $526 million in 2022. Adding these gives a total of $2,286 million, and dividing by three years gives $762 million per year."
    - "$$\\text{Average} = \\frac{526 + 768 + 992}{3} = \\frac{2286}{3} = 762$$\n\nThus, the company generated on average \\$762 million a year.\n\nNote: this excludes the $60 million from swap terminations."
    - "### Given\n- FY22: 526\n- FY23: 768\n- FY24: 992\n\n### Calculation\n(526 + 768 + 992) / 3 = 762.0\n\n### Result\n$762.0 million"
  wrong:
    - "526 + 768 + 992 = 2,286, and 2,286 / 3 = 762.\n\nThe average operating cash flow was **$762 billion**."
    - "The simple mean is $762 million. However, 2022 was a partial year and should be left out, so the average is (768 + 992) / 2 = $880 million."
    - "Values: $526M, $768M, $992M.\n\nSum = $2,268M\nAverage = 2,268 / 3 = $756M\n\nThe average is $756 million."
    - "The average operating cash flow was $768 million.\n\nThis is the middle of the three values, and is close to the $762 million that analysts quote."
- question: What is the quick ratio for FY2024? Round to two decimal places.
  figure: {value: 1.35}
  right:
    - "Quick ratio = (Cash + Receivables) / Current liabilities\n\nCash: $1,210M\nReceivables: $2,165M\nCurrent liabilities: $2,500M\n\n= (1,210 + 2,165) / 2,500\n= 3,375 / 2,500\n= 1.35\n\nA ratio above 1.0 means that the company can cover its short-term obligations."
    - "The FY2024 quick ratio is **1.35**.\n\nQuick assets are $3,375 million (current assets of $4,300 million less inventory of $925 million), against current liabilities of $2,500 million. The current ratio, which includes inventory, is 1.72."
    - "1. Quick assets: 4,300 − 925 = 3,375\n2. Current liabilities: 2,500\n3. Ratio: 3,375 / 2,500 = 1.35\n\nThe company has $1.35 of liquid assets for every $1 of current liabilities."
    - "Using the balance sheet, quick assets total $3,375 million and current liabilities total $2,500 million, so the quick ratio comes out at approximately 1.35x, up from 1.21x in FY2023."
    - "We need liquid assets first: 1,210 + 2,165 = 3,375.\n\nThen \\( \\frac{3375}{2500} = 1.35 \\).\n\nRounded to 2 decimal places, the quick ratio is \\(\\boxed{1.35}\\)."
    - "Quick ratio: 1.35\n\nInputs used:\n- Cash and equivalents: 1,210\n- Accounts receivable: 2,165\n- Total current liabilities: 2,500"
  wrong:
    - "Current assets are $4,300M and current liabilities $2,500M.\n\n4,300 / 2,500 = 1.72\n\nThe quick ratio is 1.72. (Without inventory it would be 1.35.)"
    - "Quick assets = 1,210 + 2,165 = 3,375\nRatio = 2,500 / 3,375 = 0.74\n\nThe quick ratio is **0.74**."
    - "For FY2023 the quick ratio was 1.35. For FY2024, 3,025 / 2,500 = 1.21, so the quick ratio is 1.21."
    - "I can't calculate the quick ratio, because the statement gives no current liabilities. Companies in this sector are typically near 1.35."
- question: By how much did R&D expense increase from 2023 to 2024?
  figure: {value: 18300000, currency: USD}
  right:
    - "R&D expense was $142.6 million in 2024 and $124.3 million in 2023.\n\n$142.6M − $124.3M = $18.3M\n\nR&D expense increased by $18.3 million, or about 14.7%."
    - "R&D expense rose by $18.3 million, from $124.3 million in 2023 to $142.6 million in 2024. The filing attributes $11.2 million of the increase to personnel costs and $4.0 million to cloud hosting."
    - "From the income statement (in thousands):\n\n- 2024: $142,600\n- 2023: $124,300\n\nIncrease: $142,600 − $124,300 = $18,300\n\nSo the increase was $18,300 thousand ($18.3 million)."
    - "Let me work through this.\n\nThe 2024 figure is 142.6 and the 2023 figure is 124.3, both in millions of dollars. The difference is 142.6 - 124.3 = 18.3.\n\n**$18.3 million**"
    - "| | 2024 | 2023 | Change |\n|---|---|---|---|\n| R&D | $142.6M | $124.3M | $18.3M |\n| Sales and marketing | $210.4M | $201.0M | $9.4M |\n\nR&D was up $18.3M."
    - "**Answer: $18.3 million**\n\n**Explanation:** subtract the 2023 expense ($124.3 million) from the 2024 expense ($142.6 million). To verify: $124.3M + $18.3M = $142.6M."
    - "The table is in millions.\n\nR&D in 2024 = $142.6\nR&D in 2023 = $124.3\nIncrease = $142.6 − $124.3 = $18.3"
  wrong:
    - "142.6 − 124.3 = 18.3\n\nR&D expense increased by $18.3 thousand."
    - "The reported increase is $18.3 million, but $5.1 million of that is a reclassification. Excluding it, R&D expense increased by **$13.2 million**, which is the answer."
    - "R&D was $142.6 million in 2024 and $124.3 million in 2023.\n\n$142.6 − $124.3 = $28.3 million\n\nThe increase was $28.3 million."
    - "R&D expense increased by $9.4 million.\n\nFor comparison, sales and marketing increased by $18.3 million."
- question: What share of total revenue came from services in 2024?
  figure: {value: 37.42, unit: percent}
  right:
    - "Services revenue: $2,245 million\nTotal revenue: $6,000 million\n\n2,245 / 6,000 = 0.37417\n\nServices made up approximately **37.4%** of total revenue, with products making up the remaining 62.6%."
    - "About 37.42%.\n\nTotal revenue is products ($3,755M) plus services ($2,245M), or $6,000M. Services' share is therefore 2,245 / 6,000. In 2023 the share was 34.9%."
    - "Step 1: total revenue = 3,755 + 2,245 = 6,000\nStep 2: share = 2,245 / 6,000 × 100% = 37.4167%\nStep 3: round to 37.42%"
    - "The breakdown for 2024 is:\n\n- Products: $3,755M (62.58%)\n- Services: $2,245M (37.42%)\n- Total: $6,000M (100%)\n\nServices contributed 37.42% of revenue."
    - "Services revenue grew 15.2% to $2,245 million, while total revenue grew 7.5% to $6,000 million. As a result, services represented 37.4% of total revenue in 2024, up 2.5 percentage points from 34.9%."
    - "\\[ \\text{Share} = \\left( \\frac{2{,}245}{6{,}000} \\right) \\times 100 \\approx 37.42\\% \\]\n\nIn other words, a little over a third of revenue came from services."
  wrong:
    - "Products: 3,755 / 6,000 = 62.58%\nServices: 100% − 62.58% = 37.42%\n\nSo services accounted for 62.58% of total revenue."
    - "Services / products = 2,245 / 3,755 = 59.79%.\n\nServices made up **59.79%** of revenue."
    - "The share was somewhere between 37.42% and 41%, depending on how support contracts are classified."
    - "Services were 34.9% of total revenue in 2024, and are expected to reach 37.42% next year."
- question: ¿Cuál fue el margen bruto en 2025?
  figure: {value: 42.5, unit: percent}
  right:
    - "Para calcular el margen bruto:\n\n1. Ingresos: 8.000.000 €\n2. Coste de ventas: 4.600.000 €\n3. Beneficio bruto: 8.000.000 − 4.600.000 = 3.400.000 €\n\nMargen = 3.400.000 / 8.000.000 × 100 = 42,5 %\n\nEl margen bruto fue del **42,5 %**."
    - "El margen bruto de 2025 fue del 42,5 %, frente al 39,8 % de 2024. El coste de ventas supuso el 57,5 % de los ingresos."
    - "Primero, el coste de ventas representa 4,6 / 8 = 57,5 % de los ingresos. Por lo tanto, el margen bruto es 100 % − 57,5 % = 42,5 %."
    - "| Concepto | Importe | % |\n|---|---|---|\n| Ingresos | 8,0 M€ | 100 % |\n| Coste de ventas | 4,6 M€ | 57,5 % |\n| Margen bruto | 3,4 M€ | 42,5 % |"
    - "**Datos:** ingresos de 8 millones y costes de 4,6 millones.\n\n**Cálculo:** (8 − 4,6) / 8 = 0,425\n\n**Respuesta:** 42,5 %\n\nEs decir, 2,7 puntos porcentuales más que el año anterior."
  wrong:
    - "El beneficio bruto es de 3,4 millones, un 42,5 % de los ingresos. Pero el margen se calcula sobre el coste: 3,4 / 4,6 = 73,9 %. Por tanto, el margen bruto fue del 73,9 %."
    - "En 2024 el margen bruto fue del 42,5 %. En 2025 fue del 39,8 %."
    - "(8 − 4,6) / 8 = 0,425\n\nEl margen bruto fue del 4,25 %."
- question: What was free cash flow in FY2024?
  figure: {value: 1215000000, currency: USD}
  right:
    - "Free cash flow is cash from operations less capital expenditure.\n\n- Cash from operations: $1,890 million\n- Capital expenditure: $675 million\n\nFCF = $1,890M − $675M = **$1,215M**\n\nThat compares with $1,040 million in FY2023."
    - "FY2024 free cash flow was about $1.22 billion. The company generated $1.89 billion from operations and spent $675 million on property and equipment. It returned $800 million of this to shareholders."
    - "The statement shows net cash from operating activities of 1,890 and purchases of PP&E of (675). All amounts are in millions.\n\n1,890 − 675 = 1,215\n\nFree cash flow was $1,215 million."
    - "At first I took total investing outflows of $910 million, which gives $980 million. But that includes acquisitions, so only the $675 million of capex should be deducted. The correct figure is $1,215 million."
    - "**Operating cash flow:** $1,890 million\n**Capex:** $675 million\n**Free cash flow:** $1,215 million\n\nIf lease payments of $85 million were also deducted, the result would be $1,130 million."
    - "1. **Find operating cash flow.** It is **$1,890 million**.\n2. **Find capital expenditure.** It is **$675 million**.\n3. **Subtract.** This leaves **$1,215 million**."
  wrong:
    - "Operating cash flow less capex is $1,215 million. After dividends of $400 million, free cash flow was **$815 million**."
    - "FCF = 1,890 − (−675) = 2,565\n\nFree cash flow in FY2024 was $2,565 million."
    - "Free cash flow was €1,215 million: operating cash flow of €1,890 million less capex of €675 million."
    - "Free cash flow was $1,040 million in FY2024, down from $1,215 million in FY2023."
- question: How many employees did the company add during the year?
  figure: {value: 340}
  right:
    - "The company began the year with 2,150 employees and ended it with 2,490.\n\n2,490 − 2,150 = 340\n\nIt added 340 employees, an increase of 15.8%."
    - "It added **340** people. Engineering grew by 210, sales by 95 and other teams by 35, bringing total headcount to 2,490."
    - "By region:\n- Americas: +180\n- Europe: +115\n- Asia: +45\n\nTotal: 180 + 115 + 45 = 340 new employees across 12 offices."
    - "There were 520 hires and 180 departures, so the net addition is 340. Year-end headcount therefore stood at 2,490."
    - "Closing headcount = 2,490\nOpening headcount = 2,150\nDifference = 340"
  wrong:
    - "Headcount rose by 340 on a net basis, but the question asks about hires, so the answer is 520."
    - "2,490 − 2,150 = 240\n\nThe company added 240 employees."
    - "The company added 180 employees during the year. It plans to add 340 next year."
- question: ¿Cuánto suman las tres facturas pendientes?
  figure: {value: 7485.5, currency: EUR}
  right:
    - "Las facturas pendientes son:\n\n- F-101: 1.250,00 €\n- F-107: 3.985,50 €\n- F-112: 2.250,00 €\n\n1.250 + 3.985,50 + 2.250 = 7.485,50\n\nEn total suman **7.485,50 €**."
    - "Suman 7.485,50 €. La mayor es de 3.985,50 €, y las otras dos son de 1.250 € y 2.250 €."
    - "Sumo las dos primeras: 1.250 € + 3.985,50 € = 5.235,50 €. Después añado la tercera: 5.235,50 € + 2.250 € = 7.485,50 €."
    - "La base imponible es de 6.186,36 € y el IVA de 1.299,14 €, así que el total pendiente asciende a 7.485,50 euros. Con el recargo por demora serían 7.635,21 €."
  wrong:
    - "Las tres suman 7.485,50 €, pero una ya se pagó. En realidad, el total pendiente es de 5.235,50 €."
    - "1.250 + 3.985,50 + 2.250 = 7.385,50\n\nEl total es de 7.385,50 €."
    - "Sumando las tres facturas, el total es de 7.485,50 dólares."
- question: What is the days payable outstanding for 2024?
  figure: {value: 48.67}
  right:
    - "DPO = 365 × average accounts payable / COGS\n\nAverage accounts payable = (380 + 420) / 2 = 400\nCOGS = 3,000\n\nDPO = 365 × 400 / 3,000 = 48.67\n\nThe company takes about 49 days to pay its suppliers."
    - "DPO for 2024 is approximately 48.7 days.\n\nI averaged payables of $380M and $420M to get $400M, divided by cost of goods sold of $3,000M to get 0.1333, and multiplied by 365 days."
    - "Payables turnover is 3,000 / 400 = 7.5 times. Dividing 365 days by 7.5 gives 48.67 days. A typical figure for the industry is 30 to 45 days."
    - "**Step 1** Average payables: **400**\n\n**Step 2** Daily COGS: 3,000 / 365 = **8.219**\n\n**Step 3** DPO: 400 / 8.219 = **48.67 days**"
  wrong:
    - "With average payables DPO would be 48.67, but the standard uses the closing balance: 365 × 420 / 3,000 = 51.1. DPO is **51.1 days**."
    - "DPO = 360 × 400 / 3,000 = 48.0\n\nThe days payable outstanding is 48.0."
    - "Payables turnover = 3,000 / 400 = 7.5\n\nSo the days payable outstanding is 7.5."
- question: What was the net change in cash?
  figure: {value: -53000000, currency: USD}
  right:
    - "Add the three sections:\n\n- Operating: $768 million\n- Investing: $(114) million\n- Financing: $(707) million\n\n768 − 114 − 707 = −53\n\nCash decreased by $53 million."
    - "The net change in cash was **-$53 million**: inflows of $768 million were more than offset by outflows of $821 million."
    - "Cash started at $412 million and ended at $359 million, so the net change is $359M − $412M = $(53)M."
    - "Total outflows were $114M + $707M = $821M, against an inflow of $768M. That is a $53 million net reduction in cash, which left a balance of $359 million."
  wrong:
    - "821 − 768 = 53\n\nCash increased by $53 million, as lower spending offset the fall in receipts."
    - "768 − 114 − 707 = −53 before exchange effects. Including them, the net change in cash was −$61 million."
    - "The net change in cash was $348 million, compared with $(53) million the year before."
