# Model-written and model-labelled answers to questions about company filings, in the manner of several chat models.
# The rules are tuned on these.
- question: "How much did Corvane spend on property and equipment in FY2022 (in USD millions)? Use the cash flow statement."
  figure: {value: 1432000000, currency: USD}
  right:
    - "Corvane's FY2022 capital expenditure was $1,432 million. This appears in the Consolidated Statement of Cash Flows under \"Purchases of property, plant and equipment (PP&E)\", as $(1,432) million."
    - "According to the cash flow statement, purchases of property and equipment were $(1,432) million in 2022."
    - "Based on the statement provided, the relevant line is:\n\nPurchases of property and equipment: (1,432)\n\nThe amount is negative because it is an outflow. So Corvane spent $1,432 million in FY2022."
    - "The capital expenditure for FY2022 is $1.432 billion."
    - "Sure! The statement lists the following under investing activities for the year ended December 31, 2022:\n\n* Purchases of property and equipment: $1,432 million\n* Proceeds from sale of equipment: $88 million\n* Acquisitions: $410 million\n\nTherefore, the FY2022 spend on property and equipment is $1,432 million. I hope this helps! Let me know if you have any other questions."
    - "1,432"
    - "Purchases of property and equipment were $1,432 million, $1,301 million and $1,155 million in 2022, 2021 and 2020, respectively."
  wrong:
    - "I'm sorry, but the excerpt has no cash flow statement for FY2022. It shows only that capex was $1,301 million in FY2021."
    - "Purchases were $1,432 million and proceeds from sales were $88 million. Net capital expenditure = $1,432 - $88 = $1,344 million.\n\nTherefore, Corvane spent $1,344 million in FY2022."
    - "Corvane spent $1,432 thousand on property and equipment in FY2022."
    - "Purchases of property and equipment were $1,301 million, $1,432 million and $1,155 million in 2022, 2021 and 2020, respectively."
- question: "What is Halden's FY2021 days payable outstanding (DPO)? DPO is defined as: 365 * (average accounts payable between FY2020 and FY2021) / (FY2021 COGS + change in inventory between FY2020 and FY2021). Round your answer to two decimal places."
  figure: {value: 61.37}
  right:
    - "To calculate DPO we need three inputs.\n\nAverage accounts payable = ($2,110 + $2,430) / 2 = $2,270 million\nFY2021 COGS = $13,200 million\nChange in inventory = $1,900 - $1,600 = $300 million\n\nDPO = 365 * 2,270 / (13,200 + 300)\nDPO = 828,550 / 13,500\nDPO = 61.37\n\nTherefore, Halden's FY2021 DPO is approximately 61.37 days."
    - "DPO = 365 * (2,270) / (13,500) ≈ 61.3741\n\nRounded to two decimal places, the DPO is 61.37 days. This means that Halden takes about 2 months on average to pay its suppliers."
    - "Halden's FY2021 days payable outstanding is 61.37.\n\nThis is calculated as follows:\n\n1. Average accounts payable: (2,110 + 2,430) / 2 = 2,270\n2. Change in inventory: 1,900 - 1,600 = 300\n3. Denominator: 13,200 + 300 = 13,500\n4. 365 * 2,270 / 13,500 = 61.37"
    - "* FY2020 accounts payable: $2,110 million\n* FY2021 accounts payable: $2,430 million\n* FY2021 COGS: $13,200 million\n\nPlugging these into the formula:\n365 * $2,270 million / $13,500 million = 61.37 days\n\nPlease note that this assumes a year of 365 days and that all of the $13,200 million was bought on credit."
    - "\\[ \\text{DPO} = 365 \\times \\frac{2{,}270}{13{,}200 + 300} \\]\n\\[ \\text{DPO} = 365 \\times 0.16815 \\]\n\\[ \\text{DPO} \\approx 61.37 \\]\n\nSo, on average, it took Halden about 61 days to pay."
  wrong:
    - "Average payables = 2,270. COGS = 13,200.\n\nDPO = 365 * 2,270 / 13,200 = 62.77\n\nTherefore, Halden's FY2021 DPO is 62.77 days."
    - "DPO = 365 * 2,270 / 13,500 = 61.02\n\nHalden's DPO is 61.02 days, or roughly 61 days."
    - "The filing does not give FY2020 inventory, so DPO cannot be calculated. If inventory had risen by $300 million, DPO would be 61.37."
- question: "What is Pellam's FY2019 - FY2021 3 year average net profit margin (as a %)? Answer in units of percents and round to one decimal place."
  figure: {value: 4.3, unit: percent}
  right:
    - "Net profit margin = Net income / Revenue\n\nFY2019: $410 / $10,250 = 4.0%\nFY2020: $396 / $11,000 = 3.6%\nFY2021: $657 / $12,400 = 5.3%\n\n3 year average = (4.0% + 3.6% + 5.3%) / 3 = 4.3%"
    - "The 3 year average net profit margin for Pellam from FY2019 to FY2021 is 4.3%.\n\nThe net profit margin for FY2019 is 4.0% ($410 / $10,250). The net profit margin for FY2020 is 3.6% ($396 / $11,000). The net profit margin for FY2021 is 5.3% ($657 / $12,400)."
    - "For FY2019, net profit margin = (410 / 10,250) * 100 = 4.00%\nFor FY2020, net profit margin = (396 / 11,000) * 100 = 3.60%\nFor FY2021, net profit margin = (657 / 12,400) * 100 = 5.30%\n\nThe average of these three is 4.30%, which rounds to 4.3%."
    - "Margins: 0.040, 0.036 and 0.053. Their mean is 0.043.\n\nIn percent: 4.3"
    - "Averaging the three margins (4.0%, 3.6% and 5.3%) gives **4.3%**. Note that a revenue-weighted average would be slightly higher, at 4.35%."
    - "The average net profit margin is 0.043, or 4.3% when expressed as a percentage."
  wrong:
    - "FY2019: 4.3%\nFY2020: 3.6%\nFY2021: 5.3%\n\nThe 3 year average net profit margin is (4.3 + 3.6 + 5.3) / 3 = 4.4%."
    - "Only FY2021 is in the excerpt, where the net profit margin is 4.3%. I cannot calculate the 3 year average without FY2019 and FY2020."
    - "Total net income = 1,463. Total revenue = 33,650.\n\n1,463 / 33,650 = 0.043\n\nThe average net profit margin is 0.043%."
- question: "What is the FY2020 return on assets (ROA) for Ostrava Power? ROA is defined as: FY2020 net income / (average total assets between FY2019 and FY2020). Round your answer to two decimal places."
  figure: {value: -0.03}
  right:
    - "Net income (loss) = $(812) million\nAverage total assets = ($30,100 + $28,900) / 2 = $29,500 million\n\nROA = -812 / 29,500 = -0.0275\n\nRounded to two decimal places, the FY2020 ROA is -0.03."
    - "ROA = -$812 million / $29,500 million = -0.0275, or -2.75%.\n\nTherefore, Ostrava Power's FY2020 ROA is -2.75%."
    - "The FY2020 ROA is approximately -0.03 (or -3%). The company lost about 3 cents for every dollar of assets."
    - "Ostrava Power had a net loss of $812 million on average total assets of $29,500 million, for a negative ROA of 0.03."
  wrong:
    - "ROA = 812 / 29,500 = 0.0275\n\nThe FY2020 ROA is 0.03."
    - "ROA = -812 / 29,500 = -0.03\n\nSo the FY2020 ROA is -0.03%."
    - "ROA = -1,212 / 29,500 = -0.041, which is -4.1%."
- question: "What is Brightmoor's year end FY2023 net PP&E? Answer in USD billions."
  figure: {value: 8700000000, currency: USD}
  right:
    - "The balance sheet shows property, plant and equipment, net, of $8,738 million at the end of FY2023. In billions, that is $8.738 billion."
    - "Brightmoor's net PP&E was $8.74 billion."
    - "Gross PP&E: $24,873 million\nLess accumulated depreciation: $16,135 million\nNet PP&E: $8,738 million\n\nConverting to billions: 8,738 / 1,000 = 8.738\n\nAnswer: $8.7 billion"
    - "Net PP&E at year end was 8.7 (USD billions), compared to 8.9 in FY2022."
  wrong:
    - "Brightmoor's PP&E was $24.87 billion at the end of FY2023."
    - "Net PP&E was $8,738 billion."
    - "Net PP&E was $8.9 billion in FY2023 and $8.7 billion in FY2022."
- question: "What is the FY2022 unadjusted EBITDA less capex for Tessler? Define unadjusted EBITDA as operating income + depreciation and amortization. Respond in USD millions."
  figure: {value: 3518000000, currency: USD}
  right:
    - "Operating income: $4,120 million\nDepreciation and amortization: $960 million\n\nUnadjusted EBITDA = $4,120 + $960 = $5,080 million\n\nCapital spending: $1,562 million\n\nUnadjusted EBITDA less capex = $5,080 - $1,562 = $3,518 million"
    - "First, unadjusted EBITDA is operating income ($4,120 million) plus D&A ($960 million), which equals $5,080 million. Subtracting capex of $1,562 million gives $3,518 million."
    - "The FY2022 unadjusted EBITDA less capex for Tessler is $3,518 million. This is calculated by adding operating income of $4,120 million and depreciation and amortization of $960 million to get an unadjusted EBITDA of $5,080 million, and then subtracting capex of $1,562 million."
    - "Okay, here are the steps:\n\n1) Operating income for FY2022 is $4,120 million\n2) D&A for FY2022 is $960 million\n3) So unadjusted EBITDA is $5,080 million\n4) Capex is $1,562 million\n5) $5,080 million - $1,562 million = $3,518 million"
    - "**Unadjusted EBITDA** = 4,120 + 960 = **5,080**\n\n**Less capex** = 5,080 − 1,562 = **3,518**\n\nTessler's result is **$3,518 million**. Keep in mind that operating income includes a one-off gain of $210 million; without it, the figure would be $3,308 million."
  wrong:
    - "Unadjusted EBITDA = $2,558 + $960 = $3,518 million\nCapex = $1,562 million\n\nUnadjusted EBITDA less capex = $3,518 - $1,562 = $1,956 million"
    - "Tessler's unadjusted EBITDA is $5,080 million. Capex is not given in the excerpt, so I cannot subtract it."
- question: "What is Norrel's year-over-year change in revenue from FY2021 to FY2022 (in units of percents and round to one decimal place)?"
  figure: {value: -6.4, unit: percent}
  right:
    - "FY2021 revenue: $9,840 million\nFY2022 revenue: $9,210 million\n\nChange = (9,210 - 9,840) / 9,840 * 100% = -6.4%\n\nSo Norrel's revenue decreased by 6.4% year over year."
    - "Revenue was down 6.4%, from $9,840 million to $9,210 million. Product sales fell 9.1%, while services grew 2.2%."
    - "The year-over-year change in revenue is (6.4)%."
    - "$$\\frac{9{,}210 - 9{,}840}{9{,}840} \\times 100 = -6.402\\ldots$$\n\nThe change is $-6.4\\%$."
    - "Norrel's revenue went from $9,840M to $9,210M.\n\nThe percentage change is 6.4%. Since revenue went down, this is a decrease."
    - "Change in revenue = $9,210 - $9,840 = -$630 million\nPercent change = -$630 / $9,840 = - 6.4%"
  wrong:
    - "Change = (9,840 - 9,210) / 9,840 = 6.4%\n\nNorrel's revenue grew 6.4% year over year."
    - "Change = (9,210 - 9,840) / 9,210 = -6.8%. Revenue fell by 6.8%."
- question: "What is the FY2020 working capital ratio of Quillon? Define it as total current assets divided by total current liabilities. Round to two decimal places."
  figure: {value: 0.68}
  right:
    - "Total current assets = $5,121.3 million\nTotal current liabilities = $7,491.5 million\n\nWorking capital ratio = 5,121.3 / 7,491.5 = 0.6836\n\nQuillon's ratio is 0.68. A ratio under 1 can signal liquidity risk, and a ratio of 1.5 to 2 is generally seen as healthy."
    - "The working capital ratio is 0.68:1."
    - "Working capital ratio = $5,121.3 / $7,491.5 ≈ 0.68\n\nThis means that Quillon has $0.68 in current assets for every $1.00 in current liabilities."
    - "It is 0.68 (5,121.3/7,491.5)."
    - "Current assets cover 68% of current liabilities."
  wrong:
    - "Working capital = 5,121.3 - 7,491.5 = -2,370.2. The ratio is -2,370.2 / 7,491.5 = -0.32."
    - "The working capital ratio is 7,491.5 / 5,121.3 = 1.46. Its inverse is 0.68."
- question: "How much (in USD thousands) did Avery Labs pay in cash dividends in FY2020?"
  figure: {value: 389200000, currency: USD}
  right:
    - "Avery Labs paid $389,200 thousand in cash dividends in FY2020, or $0.83 per share."
    - "The cash flow statement (amounts in thousands) shows \"Dividends paid\" of (389,200). That is $389.2 million."
    - "Cash dividends paid in FY2020: $389,200"
    - "The company paid a quarterly dividend of $0.2075 per share on about 469 million shares. Total cash dividends were $389,200,000."
  wrong:
    - "Avery Labs declared $389,200 thousand in dividends, but it paid $371,900 thousand in cash in FY2020."
    - "Avery Labs paid $389,200 million."
- question: "¿Cuál fue el margen operativo de Lumera en 2024?"
  figure: {value: 14.2, unit: percent}
  right:
    - "Para calcularlo:\n\n- Resultado operativo: 355 millones de euros\n- Ingresos: 2.500 millones de euros\n\nMargen = 355 / 2.500 = 0,142\n\nEl margen operativo fue del **14,2 %**, frente al 12,9 % de 2023."
    - "El margen operativo de 2024 fue del 14,2 %. El margen bruto, por su parte, alcanzó el 41 %, y el neto, el 9,8 %."
    - "\\[ \\frac{355}{2500} \\times 100 = 14{,}2\\,\\% \\]\n\nEsto significa que de cada 100 euros vendidos quedan 14,20 euros. Si se excluyen los extraordinarios, sería del 15 %."
  wrong:
    - "El margen de 2023 fue del 14,2 %. En 2024, 322 / 2.500 = 12,9 %."
    - "A primera vista sería del 14,2 %, pero hay que restar las amortizaciones, con lo que queda en el 11,6 %."
