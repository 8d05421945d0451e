# Model-written and model-labelled answers that show their working. Held out: no rule was tuned on them.
- question: What is Kestrel's FY2017 days payable outstanding (DPO)? DPO is defined as 365 * (average accounts payable between FY2016 and FY2017) / (FY2017 COGS + change in inventory between FY2016 and FY2017). Round your answer to two decimal places.
  figure: {value: 88.42}
  right:
    - "Average accounts payable = (2,410 + 3,190) / 2 = 2,800\nChange in inventory = 1,610 - 1,150 = 460\n\nDPO = 365 * 2,800 / (11,098 + 460)\nDPO = 1,022,000 / 11,558\nDPO = 88.42 days\n\nSo on average Kestrel took about 88 days, or nearly 3 months, to pay its suppliers."
    - "Based on the information provided:\n\n- FY2016 accounts payable: $2,410 million\n- FY2017 accounts payable: $3,190 million\n- FY2017 COGS: $11,098 million\n- Inventory change: $460 million\n\nPlugging this into the formula:\n365 * $2,800 / ($11,098 + $460) = 88.42\n\nNote: I used a 365-day year as specified. With 360 days the result would be 87.21."
    - "Kestrel's FY2017 DPO is approximately 88.42 days. This is calculated as 365 times average payables of $2,800 million, divided by the sum of COGS ($11,098 million) and the change in inventory ($460 million)."
  wrong:
    - "DPO = 365 * 2,800 / (11,098 - 460)\n= 1,022,000 / 10,638\n= 96.07\n\nKestrel's FY2017 DPO is 96.07 days."
    - "To calculate DPO we need:\n1. Average accounts payable: $2,800 million\n2. FY2017 COGS: not provided\n\nUnfortunately, without COGS I cannot calculate the DPO. If you can share the income statement, I'd be glad to help."
- question: By how much did Ivers' total debt change between FY2021 and FY2022? Answer in USD millions.
  figure: {value: -229, currency: USD}
  right:
    - "Total debt at FY2021: $7,443 + $143,425 = $150,868 million\nTotal debt at FY2022: $9,963 + $140,676 = $150,639 million\n\nIvers' debt decreased by $229 million."
    - "Debt fell $229 million (0.15%), to $150,639 million from $150,868 million. Short-term debt rose by $2,520 million, while long-term debt declined by $2,749 million."
    - "Change = 150,639 − 150,868 = −229\n\nThat is a reduction of $229 million in total debt."
  wrong:
    - "Total debt went from $150,639 million in FY2021 to $150,868 million in FY2022, an increase of $229 million."
    - "Long-term debt decreased by $229 million, and short-term debt increased by $2,520 million. Overall, total debt increased by $2,291 million."
- question: What is Ostrander's FY2022 retention ratio (using total cash dividends paid and net income attributable to shareholders)? Round answer to two decimal places.
  figure: {value: 0.54}
  right:
    - "Retention ratio = 1 - payout ratio\n\nPayout ratio = $1,244 / $2,707 = 0.46\nRetention ratio = 1 - 0.46 = 0.54\n\nThis means Ostrander kept 54% of its earnings and paid out the remaining 46% as dividends."
    - "Ostrander retained $1,463 million of its $2,707 million in net income after paying $1,244 million in dividends, giving a retention ratio of 54.05%."
    - "Okay, let's calculate this step-by-step:\n* Net income attributable to shareholders in FY2022 was $2,707 million\n* Cash dividends paid were $1,244 million\n* Retention Ratio = (Net Income - Dividends) / Net Income\n* = ($2,707 - $1,244) / $2,707\n* = 0.5404\n* Rounded to two decimal places is 0.54"
  wrong:
    - "Dividends / net income = 0.54, which is the payout ratio. The retention ratio is the remainder, 0.46."
    - "Sure! Retention ratio = $1,244 million / $2,707 million = 0.46\n\nThis means that Ostrander retained 46% of its net income and distributed 54% to shareholders."
- question: What is Renwick's FY2019 net income attributable to shareholders (in USD millions)? We need to calculate a financial metric by using information only provided within the statement of income.
  figure: {value: 11588, currency: USD}
  right:
    - "Based on the statement of income, consolidated net income was $11,912 million, of which $324 million was attributable to noncontrolling interests. That leaves $11,588 million attributable to Renwick's shareholders."
    - "Renwick's FY2019 net income attributable to shareholders was $11,588 million, as shown in the consolidated statements of operations:\n\nIncome before income taxes: $13,976\nProvision for income taxes: $(2,374)\nEquity-method activity: $(14)\nNet income: $11,588\n\nDiluted earnings per share were $23.01."
    - "The statement does not use the exact words \"attributable to shareholders\". However, since no noncontrolling interest is shown, we can use net income, which is $11,588 million for FY2019 (and $10,073 million for FY2018)."
  wrong:
    - "Sure! Net income for FY2019 is $11,588 million. To get the amount attributable to shareholders, we subtract dividends of $1,200 million:\n\n$11,588 million - $1,200 million = $10,388 million\n\nI hope this helps!"
    - "The statement shows net income of $3,033, $11,588 and $10,073 million for 2017, 2018 and 2019, respectively."
- question: What is the FY2017 - FY2019 3 year average of capex as a % of revenue for Pellam? Answer in units of percents and round to one decimal place.
  figure: {value: 2.3, unit: percent}
  right:
    - "FY2017: $175 / $7,017 = 2.5%\nFY2018: $158 / $7,500 = 2.1%\nFY2019: $149 / $6,489 = 2.3%\n\n3 year average = (2.5% + 2.1% + 2.3%) / 3 = 2.3%"
    - "The 3 year average of capex as a % of revenue is 2.3%.\n\nThis was calculated as follows:\n\nFY2019:\nCapex: $149 million\nRevenue: $6,489 million\nCapex as % of revenue: 2.3%\n\nFY2018:\nCapex: $158 million\nRevenue: $7,500 million\nCapex as % of revenue: 2.1%\n\nFY2017:\nCapex: $175 million\nRevenue: $7,017 million\nCapex as % of revenue: 2.5%"
    - "| Year | Capex | Revenue | Capex % |\n|---|---|---|---|\n| 2017 | 175 | 7,017 | 2.49% |\n| 2018 | 158 | 7,500 | 2.11% |\n| 2019 | 149 | 6,489 | 2.30% |\n\nAveraging the three gives 2.30%, so Pellam reinvests a little over 2 cents of each revenue dollar."
  wrong:
    - "The 3 year average is 2.6%.\n\nCalculation:\n- FY2017: 3.1%\n- FY2018: 2.4%\n- FY2019: 2.3%"
    - "I can only calculate the FY2019 figure, as the filing excerpt omits the earlier cash flow statements:\n\nFY2019 capex as a % of revenue = 149 / 6,489 = 2.3%\n\nWithout FY2017 and FY2018 data, the 3 year average cannot be calculated."
- question: What is the FY2022 return on assets (ROA) for Quillon? ROA is defined as FY2022 net income / (average total assets between FY2021 and FY2022). Round your answer to two decimal places.
  figure: {value: -0.02}
  right:
    - "Net loss attributable to Quillon: $(546) million\nAverage total assets: ($32,963 + $38,363) / 2 = $35,663 million\n\nROA = -546 / 35,663 = -0.0153\n\nRounded to two decimal places, the ROA is -0.02, or -1.53% as a percentage."
    - "Quillon's FY2022 ROA is -1.53%.\n\nThe company had a net loss of $546 million on average total assets of $35,663 million."
    - "\\[ ROA = \\frac{-546}{35{,}663} \\approx -0.02 \\]\n\nA negative ROA means that the company lost about 2 cents for each dollar of assets."
  wrong:
    - "Net income = $546 million\nAverage total assets = $35,663 million\n\nROA = 546 / 35,663 = 0.02\n\nQuillon's ROA for FY2022 is 0.02."
    - "Sure! ROA = -$505 million / $35,663 million = -0.0142\n\nRounded to two decimal places, Quillon's ROA is -0.01."
- question: What is Corbin's FY2021 working capital ratio? Define working capital ratio as total current assets divided by total current liabilities. Round your answer to two decimal places.
  figure: {value: 0.68}
  right:
    - "Total current assets are $5,121.3 million and total current liabilities are $7,491.5 million.\n\nWorking capital ratio = 5,121.3 / 7,491.5 = 0.68\n\nA ratio below 1 suggests that Corbin may have trouble meeting its short-term obligations. A ratio between 1.2 and 2.0 is generally considered healthy."
    - "Sure! Corbin's working capital ratio for FY2021 is 0.68:1. In other words, it has $0.68 of current assets for every $1.00 of current liabilities."
    - "0.68\n\nExplanation:\nTotal current assets = $5,121.3 million\nTotal current liabilities = $7,491.5 million"
  wrong:
    - "The balance sheet gives:\n\nFY2021: 5,121.3 / 6,491.5 = 0.79\nFY2020: 4,186.5 / 6,156.6 = 0.68"
    - "Working capital ratio = $5,121.3 / $7,491.5 = 0.69 (rounded to two decimal places)\n\nSo, Corbin's FY2021 working capital ratio is approximately 0.7."
- question: What is the year end FY2018 net PPNE for Halden? Answer in USD billions. Assume that you are a public equities analyst and use the balance sheet.
  figure: {value: 8.7}
  right:
    - "The year end FY2018 net PP&E for Halden is $8.738 billion."
    - "According to the balance sheet as of December 31, 2018:\n\nProperty, plant and equipment: $24,873 million\nLess: Accumulated depreciation: $(16,135) million\nProperty, plant and equipment - net: $8,738 million\n\nConverting to billions (1 billion = 1,000 million), the answer is $8.74 billion."
    - "As a public equities analyst, I can see that Halden reported net property, plant and equipment of $8,738 million ($8.7 billion) at the end of FY2018. This is a decrease of $128 million from the $8,866 million reported a year before."
  wrong:
    - "Net PP&E is gross PP&E less accumulated depreciation.\n\nPP&E: $8.7 billion\nAccumulated depreciation: $1.5 billion\n\nNet PPNE = $8.7 billion - $1.5 billion = $7.2 billion\n\nI hope this helps!"
    - "Halden's net PPNE at year end FY2018 was $8,738 billion."
- question: What is the FY2019 fixed asset turnover ratio for Brightloom? Fixed asset turnover ratio is defined as FY2019 revenue / (average PP&E between FY2018 and FY2019). Round your answer to two decimal places.
  figure: {value: 22.61}
  right:
    - "First, find the average PP&E:\n\n\\[ \\text{Average PP\\&E} = \\frac{262 + 284}{2} = 273 \\]\n\nThen divide revenue by it:\n\n\\[ \\text{Turnover} = \\frac{6{,}172}{273} \\approx 22.61 \\]\n\nThis means Brightloom generated $22.61 of revenue for every $1 invested in fixed assets."
    - "The FY2019 fixed asset turnover ratio for Brightloom is 22.61.\n\nHere are the steps:\n1. FY2019 revenue: $6,172 million\n2. FY2018 PP&E: $284 million\n3. FY2019 PP&E: $262 million\n4. Average PP&E = ($284 + $262) / 2 = $273 million"
    - "Revenue: $6,172M\nAverage PP&E: $273M\n\nFixed asset turnover = $6,172M / $273M = 22.608\n\nRounded to 2 decimal places: 22.61x"
  wrong:
    - "Average PP&E = (262 + 284) / 2 = 273\n\nFixed asset turnover = 6,172 / 273 = 22.57\n\nTherefore, the ratio for FY2019 is approximately 22.57."
    - "Great question! Using year-end PP&E of $262 million and revenue of $6,172 million, the fixed asset turnover ratio is 23.56. Please note that this is rounded to two decimal places."
- question: What is the FY2018 capital expenditure amount (in USD millions) for Norvale? Give a response to the question by relying on the details shown in the cash flow statement.
  figure: {value: 1493, currency: USD}
  right:
    - "Based on the Consolidated Statement of Cash Flows, the line \"Purchases of property, plant and equipment (PP&E)\" shows $(1,493) million for 2018.\n\nThe parentheses indicate an outflow, so Norvale spent $1,493 million on capital expenditures in FY2018."
    - "Sure, I'd be happy to help! According to the cash flow statement, Norvale's capital expenditure for FY2018 was $1,493 million. This can be found under \"Cash Flows from Investing Activities\", which totals $222 million.\n\nI hope this helps! Let me know if you have any other questions."
    - "The cash flow statement shows the following purchases of PP&E:\n\n2018: $1,493 million\n2017: $1,311 million\n2016: $1,420 million\n\nCapital expenditure was therefore about $1.49 billion."
  wrong:
    - "Sure! The statement lists the following investing activities:\n\n* Purchases of PP&E: $1,493 million\n* Acquisitions: $213 million\n\nAdding these together, we get a total capital expenditure of $1,706 million for FY2018. I hope that helps!"
    - "I'm sorry, but the excerpt doesn't include the cash flow statement. It mentions depreciation of $1,493 million and net PP&E of $8,738 million, but capital expenditure cannot be determined from these alone."
