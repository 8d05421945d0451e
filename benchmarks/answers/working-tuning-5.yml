# Model-written and model-labelled answers that show their working.
- question: What is the FY2018 capital expenditure amount (in USD millions) for Corvane? Give a response by relying on the cash flow statement.
  figure: {value: 1577000000, currency: USD}
  right:
    - "According to the Consolidated Statement of Cash Flows, the line item \"Purchases of property, plant and equipment (PP&E)\" shows $(1,577) million for 2018. Capital expenditure was therefore $1,577 million."
    - "Looking at the investing section:\n\n| Year | Purchases of PP&E |\n|---|---|\n| 2018 | (1,577) |\n| 2017 | (1,373) |\n| 2016 | (1,420) |\n\nFY2018 capex: **1,577**"
    - "The FY2018 capital expenditure for Corvane was $1,577 million USD.\n\nThis comes from the cash flow statement on page 60. Proceeds from the sale of PP&E, $262 million, are reported separately, and net capex would be $1,315 million."
    - "Purchases of property, plant and equipment: $(1,577) million"
    - "Corvane spent about $1.58 billion on capital expenditures in FY2018, up from $1.37 billion."
  wrong:
    - "I'm sorry, but the excerpt does not contain the FY2018 cash flow statement. It mentions amounts of $1,577 million and $1,488 million, but I cannot tell which, if either, is capital expenditure."
    - "Purchases of PP&E were $1,577 million and disposals brought in $262 million, so capital expenditure was $1,315 million."
    - "FY2018 capital expenditure was $1,373 million (FY2017: $1,577 million)."
    - "The capital expenditure was $1,577 thousand."
- question: what was the percentage change in net revenue from 2007 to 2008?
  figure: {value: -3.2, unit: percent}
  right:
    - "Net revenue was $991.1 million in 2007 and $959.2 million in 2008.\n\n$$\\text{Change} = \\frac{959.2 - 991.1}{991.1} \\times 100\\% = \\frac{-31.9}{991.1} \\times 100\\% \\approx -3.22\\%$$\n\nNet revenue **decreased by about 3.2%**."
    - "Step 1: 959.2 − 991.1 = −31.9\nStep 2: −31.9 / 991.1 = −0.0322\nStep 3: −0.0322 × 100 = −3.22\n\nAnswer: −3.22%"
    - "Net revenue fell $31.9 million, or 3.2%, mainly because of an $18.9 million rider revenue variance."
    - "The change is (959.2 - 991.1) / 991.1 = -0.03219, i.e. a 3.2% decline. Had I used 2008 as the base, it would be 3.3%."
    - "\\boxed{-3.2\\%}"
    - "There was a drop of roughly 3.22 percent.\n\nBreakdown of the drivers:\n- Volume/weather: -1.2%\n- Rider revenue: -1.9%\n- Other: -0.1%"
  wrong:
    - "(991.1 − 959.2) / 991.1 = 3.2%. Net revenue increased by 3.2%."
    - "The change is -31.9 / 959.2 = -3.33%."
    - "Net revenue changed by -$31.9 million."
    - "Retail prices fell 3.2%, while net revenue fell by 5.8%."
- question: "What is Belmar's FY2022 quick ratio? Round to two decimal places."
  figure: {value: 0.96}
  right:
    - "Quick ratio = (Cash + Marketable securities + Receivables) / Current liabilities\n= (3,655 + 238 + 5,260) / 9,523\n= 9,153 / 9,523\n= 0.9611\n\nThe quick ratio is 0.96, which is slightly below the 1.0 usually considered healthy."
    - "No. At 0.96x, Belmar's quick ratio falls short of 1x."
    - "**Quick ratio ≈ 0.96**\n\n**How I got there:**\n1. Quick assets = $9,153M\n2. Current liabilities = $9,523M\n\n**Note:** if prepaid expenses of $435M are included, the ratio rises to 1.01."
    - "Belmar's quick ratio was 0.96:1 in FY2022, versus 1.12:1 in FY2021."
    - "The current ratio is 1.54. Excluding inventories of $5,372 million and prepaids gives the quick ratio, 0.96."
  wrong:
    - "The quick ratio is 1.54. (In FY2021 it was 0.96.)"
    - "9,153 / 9,523 = 0.96, but this omits prepaids. Including them, the quick ratio is 1.01."
    - "Without the receivables balance I can't compute it. As an illustration, a company with $96 of quick assets and $100 of liabilities would have a ratio of 0.96."
- question: what portion of total future minimum lease payments is due after 5 years?
  figure: {value: 41.7, unit: percent}
  right:
    - "Payments due thereafter are $1,250 million out of a total of $2,998 million.\n\n1,250 / 2,998 = 0.4169\n\nSo about 41.7% is due after 5 years, and the remaining 58.3% is due within 5 years."
    - "The portion is 1250 / 2998 = 0.417."
    - "To find the portion:\n\\[\n\\frac{1{,}250}{2{,}998} \\approx 0.41694\n\\]\nConverting to a percentage:\n\\[\n0.41694 \\times 100 \\approx 41.69\\%\n\\]\nThus, approximately \\(\\mathbf{41.69\\%}\\) of the payments fall due after 5 years."
    - "Roughly 42% ($1,250M of $2,998M)."
  wrong:
    - "1,748 / 2,998 = 58.3%, so 58.3% is due after five years and 41.7% before."
    - "The portion is 0.417%."
    - "It could be 41.7% or 37.2%, depending on whether sublease income is netted. I can't say which."
- question: "What is Tarrow's FY2020 free cash flow? FCF is defined as (cash from operations - capex). Answer in USD billions."
  figure: {value: 3215000000, currency: USD}
  right:
    - "Cash from operations: $3,676.2 million\nCapex: $460.8 million\n\nFCF = 3,676.2 - 460.8 = 3,215.4 million\n\nConverting to billions: 3,215.4 / 1,000 = 3.2154\n\nFY2020 FCF is 3.22."
    - "Tarrow generated free cash flow of $3.2 billion: $3.68 billion from operations less $0.46 billion of capex."
    - "FCF = $3.676B − $0.461B = $3.215B\n\nThis means that after reinvesting, Tarrow had enough to cover its $1.2 billion dividend."
    - "I don't have the full cash flow statement, but the MD&A gives operating cash flow of $3,676 million and purchases of equipment of $461 million, which implies about $3.215 billion."
  wrong:
    - "FCF = 3,676.2 + 460.8 = $4.137 billion."
    - "Free cash flow was $3.215 million."
    - "Operating cash flow was $3.215 billion and capex $0.461 billion, leaving $2.754 billion."
    - "The text gives no FY2020 figure. For FY2019, free cash flow was $3.215 billion."
- question: "What is Nerida's 3 year average net profit margin for FY2015 - FY2017 (as a %)? Answer in units of percents and round to one decimal place."
  figure: {value: 2.8, unit: percent}
  right:
    - "FY2015: 1,233 / 40,339 = 3.1%\nFY2016: 897 / 39,528 = 2.3%\nFY2017: 1,228 / 39,403 = 3.1%\n\nAverage = (3.1% + 2.3% + 3.1%) / 3 = 2.8%"
    - "The three-year average is 2.8%.\n\nFY2015 net margin = 3.1%\nFY2016 net margin = 2.3%\nFY2017 net margin = 3.1%"
    - "Margins were 3.06%, 2.27% and 3.12%, which average out to 2.82%. Rounded to one decimal place, that's 2.8."
    - "2.8"
  wrong:
    - "FY2015: 2.8%\nFY2016: 2.3%\nFY2017: 2.1%\n\nThe 3 year average net profit margin is 2.4%."
    - "The average is 3.1%.\n\nFY2015 = 3.3%\nFY2016 = 3.2%\nFY2017 = 2.8%"
    - "I only have FY2017, when the margin was 2.8%, so a three-year average cannot be calculated."
- question: what was the change in the allowance for doubtful accounts between 2011 and 2012, in millions?
  figure: {value: -14.6}
  right:
    - "The allowance went from $82.3 million to $67.7 million, a decrease of $14.6 million."
    - "67.7 - 82.3 = -14.6\n\nIt fell by $14.6 million (17.7%)."
    - "Change = $(14.6) million. The balance at the end of 2012 stood at $67.7 million."
  wrong:
    - "The allowance rose by $14.6 million."
    - "Write-offs were $14.6 million, and the allowance decreased by $9.2 million."
