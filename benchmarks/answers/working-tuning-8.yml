# Model-written and model-labelled answers that show their working. The rules were tuned on them.
- question: What is the FY2019 cash conversion cycle (CCC) for Garrow Mills? CCC is defined as DIO + DSO - DPO. Round your answer to two decimal places.
  figure: {value: -3.7}
  right:
    - "1. DIO = 365 × 1,600.75 / 11,108.4 = 52.60 days\n2. DSO = 365 × 1,681.95 / 16,865.2 = 36.40 days\n3. DPO = 365 × 2,800.15 / 11,025.5 = 92.70 days\n\nCCC = 52.60 + 36.40 - 92.70 = -3.70 days\n\nThe negative figure indicates that the company collects cash 3.7 days before it pays suppliers."
    - "The FY2019 CCC for Garrow Mills is -3.70.\n\nDIO:\nAverage inventory = $1,600.75 million\nDIO = 52.60\n\nDSO:\nAverage receivables = $1,681.95 million\nDSO = 36.40\n\nDPO:\nAverage payables = $2,800.15 million\nDPO = 92.70"
    - "With a DIO of 52.6 days, a DSO of 36.4 days and a DPO of 92.7 days, the cash conversion cycle comes out at negative 3.7 days."
  wrong:
    - "CCC = 52.60 + 36.40 - 92.01 = -3.01\n\nTherefore, Garrow Mills' cash conversion cycle is approximately -3.01 days."
    - "DIO = 52.60, DSO = 43.80 and DPO = 92.70.\n\nCCC = 52.60 + 43.80 - 92.70 = 3.70 days"
- question: What is Marlow's FY2020 free cash flow (FCF)? FCF here is defined as (cash from operations - capex). Answer in USD millions.
  figure: {value: 3215400000, currency: USD}
  right:
    - "Marlow's FY2020 free cash flow was $3,215.4 million.\n\nCash from operations: $3,676.2 million\nCapex: $460.8 million\n\nBoth figures are from page 52 of the 10-K."
    - "From the cash flow statement:\n\n1. Net cash provided by operating activities = $3,676.2\n2. Purchases of land, buildings, and equipment = $(460.8)\n\nFCF = 3,676.2 - 460.8 = 3,215.4\n\nAll amounts are in millions. Note that this excludes $1.7 million of proceeds from disposals."
    - "Hello! To get FCF we subtract capex ($460.8 million) from cash from operations ($3,676.2 million), leaving $3,215.4 million, or approximately $3.2 billion. This is the cash that Marlow had available for dividends, which totaled $1,195.8 million, and for debt repayment."
  wrong:
    - "FCF = $3,676.2 million - (-$460.8 million) = $4,137.0 million\n\nSo Marlow's FY2020 FCF is $4,137.0 million."
    - "FCF = $3,676.2 million - $460.8 million = $3,225.4 million\n\nTherefore, Marlow's free cash flow was $3,225.4 million, or about $3.2 billion."
- question: What is the FY2016 COGS % margin for Alder Beverages? Calculate what was asked by utilizing the line items clearly shown in the income statement.
  figure: {value: 39.7, unit: percent}
  right:
    - "COGS % margin = (Cost of goods sold / Net operating revenues) × 100\n= ($15,357 / $38,655) × 100\n= 39.73%\n\nThis implies a gross margin of 60.27%."
    - "Of course! For FY2016, Alder Beverages reported:\n\nNet operating revenues: $38,655 million\nCost of goods sold: $15,357 million\n\nDividing the two, we find that COGS represents approximately 39.7% of revenue. So for every $100 of sales, about $40 went to producing the goods."
    - "The COGS margin for FY2016 is **39.7%** ($15,357M ÷ $38,655M).\n\nFor comparison:\n- FY2015: 39.5%\n- FY2014: 38.9%"
  wrong:
    - "COGS is 39.7% of revenue. The COGS % margin is defined as (Revenue - COGS) / Revenue:\n\n($38,655 - $15,357) / $38,655 = 60.3%\n\nTherefore, the FY2016 COGS % margin is 60.3%."
    - "I apologize, but the income statement isn't in the provided text. Beverage companies typically have a COGS margin of around 40%, but I can't confirm Alder's without the actual figures."
- question: What is the total amount of inventories (in USD millions) that Fairbank had at the end of FY2019? Base your judgments on the balance sheet.
  figure: {value: 5409}
  right:
    - "Based on the Consolidated Balance Sheets, Fairbank had merchandise inventories of $5,409 million as of February 2, 2019, the end of FY2019.\n\nThe relevant line is:\n\nMerchandise inventories 5,409 5,209"
    - "Thank you for your question! Fairbank's inventories at the end of FY2019 totaled $5.409 billion. They made up 61% of the company's total current assets of $8,870 million."
    - "Inventories consist of:\n- Finished goods: $3,100 million\n- Work in process: $1,200 million\n- Raw materials: $1,109 million\n\nThese add up to $5,409 million."
  wrong:
    - "The balance sheet shows two columns, $5,409 million and $5,174 million. The latter is for FY2019, so Fairbank had $5,174 million in inventories."
    - "I don't have the FY2019 balance sheet. The most recent figure available is for FY2018, when inventories were $5,409 million."
- question: What is the FY2016 - FY2018 3 year average net profit margin (as a %) for Denholm? Answer in units of percents and round to one decimal place.
  figure: {value: 2.8, unit: percent}
  right:
    - "Net profit margin = Net income / Revenue\n\nFor FY2016: 897 / 39,528 = 2.27%\nFor FY2017: 1,228 / 39,403 = 3.12%\nFor FY2018: 1,233 / 40,339 = 3.06%\n\nNow we average:\n\n(2.27 + 3.12 + 3.06) / 3 = 2.82\n\nRounded to one decimal place, it's 2.8%."
    - "Denholm's net profit margin averaged 2.8% over FY2016 - FY2018, ranging from a low of 2.3% in FY2016 to a high of 3.1% in FY2017."
    - "Sure, here you go!\n\n3 year average net profit margin: 2.8%\n\nThe yearly margins were 2.3%, 3.1% and 3.1% respectively. Note that the FY2018 margin includes a one-time tax charge worth 0.7% of revenue."
  wrong:
    - "The margins were 2.3% in FY2016, 3.1% in FY2017 and 2.8% in FY2018, for a 3 year average of 2.7%."
    - "Average = (2.3% + 3.1% + 3.1%) / 3 = 8.5% / 3 = 2.8%\n\nHowever, discontinued operations should be left out. Excluding them, the average net profit margin is 2.6%."
- question: What is Ardent's year-over-year change in unadjusted operating income from FY2015 to FY2016 (in units of percents and round to one decimal place)?
  figure: {value: 61.8, unit: percent}
  right:
    - "Operating income was $903,095 thousand in FY2015 and $1,461,208 thousand in FY2016.\n\n[(1,461,208 - 903,095) / 903,095] * 100 = 61.8%\n\nOperating income thus rose by 61.8%, or $558.1 million, year over year."
    - "Sure thing! Let's break it down:\n\nChange = $1,461,208 - $903,095 = $558,113\nPercentage change = $558,113 / $903,095 = 0.618\n\nTo express this as a percentage we multiply by 100, which gives 61.8. Hope this helps! 😊"
    - "Ardent's operating income increased 61.8% from $903 million in FY2015 to $1,461 million in FY2016. For context, revenue grew 22.1% over the same period, so the operating margin widened from 18.8% to 25.0%."
  wrong:
    - "Change = 1,461,208 - 903,095 = 558,113\n\n558,113 / 903,095 × 100 = 61.9%\n\nThe year-over-year change is 61.9%."
    - "Ardent's operating income decreased by 61.8% from FY2015 to FY2016, from $1,461,208 thousand to $903,095 thousand."
- question: What is Tolliver's 2 year total revenue CAGR from FY2020 to FY2022 (in units of percents and round to one decimal place)?
  figure: {value: 0.6, unit: percent}
  right:
    - "CAGR = (Ending Value / Beginning Value)^(1/n) - 1\n\nWhere:\n- Ending value = $66,184 million\n- Beginning value = $65,398 million\n- n = 2\n\nCAGR = (1.01202)^(0.5) - 1 = 0.00599\n\nConverting to a percentage and rounding, the CAGR is 0.6%."
    - "$$\\text{CAGR} = \\left(\\frac{66184}{65398}\\right)^{\\frac{1}{2}} - 1 \\approx 0.006 = \\boxed{0.6\\%}$$\n\nRevenue was essentially flat: it rose 2.5% in FY2021 and then fell 1.3% in FY2022."
    - "Certainly! Total revenue went from $65,398 million to $66,184 million, a cumulative increase of 1.2%. Over 2 years, that works out to a compound annual growth rate of roughly 0.6% per year. Let me know if you'd like the 3 year figure too!"
  wrong:
    - "Revenue grew 0.6% in FY2021 and 2.4% in FY2022. Compounding these, Tolliver's 2 year CAGR comes to 1.5%."
    - "CAGR = (66,184 / 65,398)^(1/2) - 1 = 0.006\n\nMultiplying by 100, Tolliver's 2 year revenue CAGR is 6.0%."
- question: What is the FY2021 net cash flow from operating activities for Sable Pay (in USD millions)? Use the cash flow statement.
  figure: {value: 381600000, currency: USD}
  right:
    - "The statement, which is presented in thousands, reports net cash provided by operating activities of $381,603 for FY2021. In millions, that's $381.6."
    - "Sable Pay generated $382 million in operating cash flow in FY2021. Here's the breakdown:\n\n* Net income: $213 million\n* Non-cash adjustments: $402 million\n* Changes in working capital: -$233 million\n\nPlease let me know if there is anything else I can do."
    - "Answer: 381.6\n\nThe cash flow statement lists \"Net cash provided by operating activities\" as $381,603 thousand for the year ended December 31, 2021, versus $465,699 thousand in 2020."
  wrong:
    - "According to the cash flow statement, Sable Pay's FY2021 operating cash flow was $381,603 million."
    - "Net cash from operating activities in FY2021 was $847.8 million. That is more than double the $381.6 million that Sable Pay generated in the previous year."
- question: How much (in USD billions) did Westmere pay out in cash dividends for FY2020? Compute or extract the answer by primarily using the statement of cash flows.
  figure: {value: 0.4, currency: USD}
  right:
    - "Westmere paid out $389 million in cash dividends in FY2020, which is $0.389 billion."
    - "Under financing activities, the statement shows \"Dividends paid\" of (389) for 2020, (353) for 2019 and (319) for 2018, in millions.\n\n389 / 1,000 = 0.389\n\nSo the company paid approximately $0.39 billion."
    - "Sure, I can help with that! In FY2020, Westmere paid $0.4 billion in cash dividends. On a per-share basis, this was $2.15, up 10% from the year before."
  wrong:
    - "Westmere paid $389 billion in cash dividends in FY2020, according to its statement of cash flows."
    - "The context does not state the dividends paid. It does show that the company repaid $0.4 billion of long-term debt, but that is not a dividend. Please provide the financing section."
- question: What is the FY2015 unadjusted EBITDA % margin for Lumen Reel? Calculate unadjusted EBITDA using unadjusted operating income and D&A (from cash flow statement).
  figure: {value: 5.4, unit: percent}
  right:
    - "**Step 1: EBITDA**\n\nOperating income of $305,826 + D&A of $62,283 = $368,109 (thousands)\n\n**Step 2: Margin**\n\n$368,109 / $6,779,511 = **5.43%**\n\nIf amortization of streaming content ($3,405,382) were also added back, the margin would be 55.7%."
    - "The FY2015 unadjusted EBITDA margin was 5.4%. I took the operating margin of 4.5% and added D&A, which was 0.9% of revenue."
    - "Unadjusted EBITDA is $368.1 million and revenue is $6,779.5 million.\n\nEBITDA % margin = (368.1 / 6,779.5) x 100%\nEBITDA % margin ≈ 5.43%\n\nPlease keep in mind that this may differ from the company's own adjusted margin of 7.3%."
  wrong:
    - "Using only depreciation of property would give 5.4%, but D&A must include content amortization.\n\nEBITDA = 305,826 + 62,283 + 3,405,382 = 3,773,491\nMargin = 3,773,491 / 6,779,511 = 55.7%"
    - "Here is the calculation:\n\nEBITDA = $305,826 + $62,283 = $368,109\nEBITDA margin = $368,109 / $6,779,511 = 5.2%\n\nSo the margin was around 5%."
