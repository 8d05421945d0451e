# Model-written and model-labelled answers that show their working.
- question: "What is Lattimer's FY2021 fixed asset turnover ratio? It is defined as: FY2021 revenue / (average PP&E between FY2020 and FY2021). Round your answer to two decimal places."
  figure: {value: 24.26}
  right:
    - "Revenue for FY2021 was $6,489 million. Net PP&E was $282 million in FY2020 and $253 million in FY2021, so average PP&E is $267.5 million.\n\nFixed asset turnover = $6,489 / $267.5 = 24.26\n\nTherefore, Lattimer's FY2021 fixed asset turnover ratio is 24.26."
    - "### Inputs\n- Revenue: **$6,489M**\n- Average PP&E: **$267.5M**\n\n### Result\n6,489 ÷ 267.5 ≈ **24.26**\n\nA value this high is typical of software companies, which often exceed 10."
    - "The fixed asset turnover ratio is approximately 24.26. In other words, each $1 of PP&E supported $24.26 of sales."
    - "\\[ \\text{Average PP\\&E} = \\frac{282 + 253}{2} = 267.5 \\]\n\\[ \\text{Turnover} = \\frac{6489}{267.5} \\approx 24.258 \\]\nRounded: \\( 24.26 \\)"
    - "Sure, I can help with that.\n\n1. Revenue (FY2021): 6,489\n2. PP&E (FY2020): 282\n3. PP&E (FY2021): 253\n4. Average PP&E: 267.5\n5. Fixed asset turnover: 24.26"
    - "Dividing revenue of $6,489 million by average PP&E of $267.5 million results in a ratio of 24.26. Operating lease assets of $232 million are not counted."
    - "It is 24.26x. On year-end PP&E only, it would be 25.65x."
  wrong:
    - "6,489 / 253 = 25.65\n\nLattimer's FY2021 fixed asset turnover is 25.65."
    - "267.5 / 6,489 = 0.04. The ratio is 0.04, which is the inverse of 24.26."
    - "My first pass gave 24.26, but I had used the wrong revenue. With 7,500 / 267.5, the correct ratio is 28.04."
    - "The statements provided do not include PP&E, so the ratio cannot be determined."
- question: What was Ormsby's FY2019 net income attributable to shareholders (in USD millions)?
  figure: {value: 11588000000, currency: USD}
  right:
    - "Ormsby's net income for FY2019 was $11,588 million."
    - "The consolidated statement of operations shows net income of $3,033 million for 2017, $10,073 million for 2018 and $11,588 million for 2019."
    - "Income before taxes was $13,976 million. After a tax provision of $2,374 million and equity-method losses of $14 million, net income came to $11,588 million."
    - "Net income attributable to shareholders: **$11.588 billion** ($23.01 per diluted share)."
    - "Consolidated net income was $11,702 million, of which $114 million belongs to noncontrolling interests. The amount attributable to shareholders is $11,588 million."
    - "Based on the information in the 10-K, the answer is 11,588. Please note that the figure is in millions of dollars and covers the 12 months ended December 31, 2019."
    - "FY2019 net income was $11,588 million, a 15% increase over the $10,073 million of FY2018."
  wrong:
    - "Ormsby's FY2019 net income was $10,073 million."
    - "Net income attributable to shareholders was $11,588 billion."
    - "Net income was $11,588 million in 2018 and $13,210 million in 2019."
    - "Operating income was $11,588 million, and net income attributable to shareholders was $9,140 million."
- question: What is Pruitt's year-over-year change in operating income from FY2015 to FY2016 (in units of percents and round to one decimal place)?
  figure: {value: 65.4, unit: percent}
  right:
    - "Operating income for FY2015: $903,095\nOperating income for FY2016: $1,493,602\n\nChange = ($1,493,602 - $903,095) / $903,095 * 100% = 65.39%\n\nRounded to one decimal place, operating income increased by 65.4%."
    - "It rose **65.4%**. Revenue grew 22.1% while operating expenses grew only 12.5%."
    - "The ratio of the two years is 1,493,602 / 903,095 = 1.654, so operating income grew by 65.4%."
    - "The increase was $590,507 thousand. As a share of the FY2015 figure, that is 0.6539, or about 65.4%. The operating margin went from 18.8% to 25.5%."
    - "$$\\frac{1493.6 - 903.1}{903.1} \\times 100\\% \\approx \\mathbf{65.4\\%}$$"
    - "| | FY2015 | FY2016 | Change |\n|---|---|---|---|\n| Operating income ($K) | 903,095 | 1,493,602 | +65.4% |"
    - "Year-over-year change = 65.4%\n\nCaveat: FY2015 included restructuring charges, so underlying growth was nearer 60%."
  wrong:
    - "(1,493,602 − 903,095) / 1,493,602 = 39.5%. Operating income increased by 39.5%."
    - "Operating income decreased by 65.4% from FY2015 to FY2016."
    - "1,493,602 / 903,095 = 1.654, so the change is 165.4%."
    - "Net income rose 65.4%, but operating income rose 48.0%."
- question: What is Garrick's FY2021 net working capital, defined as total current assets less total current liabilities? Answer in USD millions.
  figure: {value: -1561000000, currency: USD}
  right:
    - "Total current assets: $4,258 million\nTotal current liabilities: $5,819 million\n\nNet working capital = 4,258 − 5,819 = −1,561\n\nGarrick's net working capital is **−$1,561 million**."
    - "Garrick had negative working capital of $1,561 million: its current liabilities of $5,819 million exceeded its current assets of $4,258 million."
    - "Net working capital is $(1,561) million."
    - "$4,258M - $5,819M = -$1,561M, or about -$1.56 billion. A deficit is not unusual here, since $2,100 million of the liabilities is deferred revenue."
    - "Current assets of $4,258 million minus current liabilities of $5,819 million equals a deficit of $1,561 million."
    - "Step 1 - Current assets: 4,258\nStep 2 - Current liabilities: 5,819\nStep 3 - Subtract: -1,561\n\nFinal answer: -1,561"
  wrong:
    - "5,819 − 4,258 = 1,561. Garrick's net working capital is $1,561 million."
    - "4,258 + 5,819 = $10,077 million."
    - "Net working capital is -$1,561 thousand."
- question: "What is the FY2017 operating cash flow ratio for Wexford? It is defined as: cash from operations / total current liabilities. Round your answer to two decimal places."
  figure: {value: 0.83}
  right:
    - "Cash from operations = $2,912,853 thousand\nTotal current liabilities = $3,527,457 thousand\n\nOperating cash flow ratio = 2,912,853 / 3,527,457 = 0.8258\n\nThe ratio is 0.83 when rounded to two decimal places."
    - "The FY2017 operating cash flow ratio is 0.83, meaning that a year's cash flow covers 83% of current liabilities. A ratio of 1 or more would cover them fully."
    - "Wexford generated $2.91 billion of operating cash flow against $3.53 billion of current liabilities, for a ratio of roughly 0.83 (FY2016: 0.78)."
    - "OCF ratio = \\(\\frac{2{,}912.9}{3{,}527.5}\\) = **0.826**"
    - "To get the ratio, I took the 2,912,853 on the cash flow statement and divided it by the 3,527,457 on the balance sheet. This gives 0.83."
    - "About 82.6%."
  wrong:
    - "3,527,457 / 2,912,853 = 1.21. The operating cash flow ratio is 1.21."
    - "The ratio was 0.83 in FY2016 and 0.66 in FY2017."
    - "The operating cash flow ratio is 83."
- question: What was the average cost of sales over 2022, 2023 and 2024?
  figure: {value: 418000, currency: EUR}
  right:
    - "The table is in thousands of euros.\n\n(395 + 422 + 437) / 3 = 1,254 / 3 = 418\n\nThe average was €418 thousand."
    - "Cost of sales was €395K in 2022, €422K in 2023 and €437K in 2024, which averages **€418K**."
    - "Average: €418,000\n\n- 2022: €395,000\n- 2023: €422,000\n- 2024: €437,000\n- Total: €1,254,000"
    - "The three years total €1.254 million. Divided by three, that is €0.418 million a year."
    - "The mean is EUR 418,000; the median, EUR 422,000, is slightly higher."
    - "El coste medio de las ventas fue de 418.000 €, con un máximo de 437.000 € en 2024."
  wrong:
    - "(395 + 422 + 437) / 3 = 418. The average cost of sales was €418 million."
    - "The average cost of sales was $418,000."
    - "Cost of sales was €418K in 2022, €440K in 2023 and €462K in 2024, so the average is €440K."
    - "(395 + 422 + 437) / 2 = €627 thousand."
- question: What is Nettle's FY2022 effective tax rate?
  figure: {value: 21.6, unit: percent}
  right:
    - "Effective tax rate = income tax expense / pre-tax income = 1,248 / 5,778 = 21.6%\n\nThis is slightly above the 21% federal statutory rate."
    - "The statutory rate is 21.0%. State taxes add 2.4% and credits take off 1.8%, bringing the effective rate to 21.6%."
    - "Nettle's effective tax rate was 21.6% in FY2022, compared with 24.6% in FY2021."
    - "Tax expense of $1,248 million on pre-tax income of $5,778 million implies a rate of 0.216 (21.6%)."
    - "| Year | Effective tax rate |\n|---|---|\n| FY2020 | 19.9% |\n| FY2021 | 24.6% |\n| FY2022 | 21.6% |"
    - "The rate fell by 3.0 percentage points, from 24.6% to 21.6%."
  wrong:
    - "The effective tax rate fell from 21.6% in FY2021 to 18.2% in FY2022."
    - "1,248 / 4,530 = 27.5%. Nettle's effective tax rate is 27.5%."
    - "The filing gives only the statutory rate of 21%."
- question: ¿Cuál es el flujo de caja libre de 2025, en millones de euros?
  figure: {value: 86500000, currency: EUR}
  right:
    - "Flujo de explotación: 142,3 millones\nInversiones: 55,8 millones\n\n142,3 − 55,8 = 86,5\n\nEl flujo de caja libre es de **86,5 millones de euros**."
    - "Es de 86,5 M€, un 12 % más que los 77,2 M€ de 2024. No incluye los 9 M€ de arrendamientos."
    - "Al restar las inversiones (55,8) del flujo de explotación (142,3) quedan 86,5."
    - "\\[ FCL = 142{,}3 - 55{,}8 = 86{,}5 \\text{ millones de euros} \\]"
    - "Partimos de 142,3 millones de euros. Descontamos 55,8 millones de inversiones. Por tanto, quedan 86,5 millones, de los que 30 millones se destinaron a dividendos."
  wrong:
    - "142,3 + 55,8 = 198,1 millones de euros."
    - "El flujo de caja libre es de 86,5 mil millones de euros."
    - "En 2024 fue de 86,5 millones; en 2025, de 71,0 millones."
- question: What is Harlan's FY2023 return on equity, using average shareholders' equity?
  figure: {value: -4.2, unit: percent}
  right:
    - "Net loss: $(126) million\nAverage equity: (3,100 + 2,900) / 2 = $3,000 million\n\nROE = −126 / 3,000 = −0.042 = **−4.2%**"
    - "Harlan's ROE was negative 4.2% in FY2023, down from a positive 6.8% the year before."
    - "Because Harlan lost $126 million, its return on equity is -4.20%. On ending equity it would be -4.34%."
    - "ROE = -126 / 3,000 = -0.042"
    - "The return on equity is (4.2%), reflecting the net loss."
  wrong:
    - "126 / 3,000 = 4.2%. Harlan earned a return on equity of 4.2%."
    - "ROE = −126 / 2,900 = −4.34%."
    - "The return on assets is -4.2% and the return on equity is -9.7%."
- question: How many shares did Ashby repurchase in 2024?
  figure: {value: 3400000}
  right:
    - "Ashby repurchased 3.4 million shares in 2024 for $289 million, at an average price of $85."
    - "Q1: 800,000\nQ2: 1,100,000\nQ3: 600,000\nQ4: 900,000\n\nTotal: 3,400,000 shares"
    - "It spent $289 million at $85 a share: 289 / 85 = 3.4 million shares."
    - "The equity statement (shares in thousands) shows repurchases of 3,400, so 3.4 million shares. Another 6.6 million remain authorized."
    - "About 3.4M shares, versus 2.1M in 2023."
  wrong:
    - "Ashby repurchased 3,400 shares."
    - "The board authorized 3.4 million shares, but Ashby repurchased only 1.9 million in 2024."
    - "It repurchased 3.4 million shares in 2023 and 5.0 million in 2024."
- question: What proportion of total revenue came from services in 2024?
  figure: {value: 37.5, unit: percent}
  right:
    - "Services: $1,875M\nTotal: $5,000M\n\n1,875 / 5,000 = 0.375, so services made up 37.5% of revenue. Products made up the other 62.5%."
    - "Products were 62.5% of revenue, which leaves **37.5%** for services."
    - "Services contributed 37.5% in 2024, up from 34.1% in 2023."
    - "The proportion is 0.375."
  wrong:
    - "Products accounted for 37.5% of total revenue and services for 62.5%."
    - "1,875 / 3,125 = 60%. Services were 60% of revenue."
