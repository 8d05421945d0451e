# Model-written and model-labelled answers that show their working. The rules were tuned on them.
- question: "Basing your judgments off of the balance sheet, what is the year end FY2017 amount of accounts payable for Tamsin? Answer in USD millions."
  figure: {value: 303, currency: USD}
  right:
    - "The year end FY2017 amount of accounts payable for Tamsin is $302.578 million."
    - "Based on the balance sheet provided in the filing, accounts payable as of December 31, 2017 was $302,578 thousand, or $302.6 million in USD millions."
    - "According to the balance sheet on page 64:\n\nAccounts payable: $302,578 (in thousands)\n\nTo convert to millions, we divide by 1,000:\n\n$302,578 / 1,000 = $302.578 million\n\nSo the answer is $303 million (rounded to the nearest million)."
    - "Accounts payable was $302,578,000."
  wrong:
    - "Sure! The year end FY2017 accounts payable for Tamsin is $302,578 million."
    - "Accounts payable is $303 million and accrued liabilities are $410 million. Therefore, total accounts payable is $713 million."
    - "As an AI, I don't have access to Tamsin's filings. You would look for a line such as \"Accounts payable\". For example, if it showed $303 million, that would be the answer."
- question: "Using only the information within the balance sheet, how much total assets did Corliss have at the end of FY2021? Answer in USD millions."
  figure: {value: 59268000000, currency: USD}
  right:
    - "Based on the information provided in the balance sheet, Corliss had total assets of $59,268 million at the end of FY2021.\n\nThis can be calculated by adding up:\n\n* Total current assets: $29,505 million\n* Property and equipment, net: $23,492 million\n* Other: $6,271 million\n\nTotal liabilities were $41,190 million."
    - "The balance sheet lists \"TOTAL ASSETS $ 59,268 $ 55,556\". The first column is August 29, 2021, so the amount is $59,268 million."
    - "Total assets at the end of FY2021 were $59,268 million. Therefore, Corliss grew its asset base by $3,712 million."
    - "Total assets: 59,268\n\nSource: Consolidated Balance Sheets, page 38, Item 8 of the 10-K."
  wrong:
    - "Total current assets were $29,505 million, so Corliss had $29,505 million in total assets at the end of FY2021."
    - "The excerpt only shows total liabilities of $59,268 million. Total assets are not provided, so I am unable to answer."
- question: "What is the FY2017 operating cash flow ratio for Ferrand? Operating cash flow ratio is defined as: cash from operations / total current liabilities. Round your answer to two decimal places. Please utilize information provided primarily within the balance sheet and the cash flow statement."
  figure: {value: 0.83}
  right:
    - "To calculate the ratio, we need two values:\n\n1. Cash from operations: $2,912,853\n2. Total current liabilities: $3,527,457\n\nOperating cash flow ratio = $2,912,853 / $3,527,457 ≈ 0.8258\n\nRounded to two decimal places, the FY2017 operating cash flow ratio for Ferrand is 0.83.\n\nThis indicates that operations covered 83% of current liabilities, leaving a gap of 0.17 per dollar."
    - "Sure! The ratio is 0.83.\n\nHere's how I got it:\n\nCash from operations = $2,912,853\nTotal current liabilities = $3,527,457\n\nI hope this helps!"
    - "Operating Cash Flow Ratio = 2,912,853 / 3,527,457 = 0.83\n\nSo, Ferrand would need about 1.21 years of operating cash flow to pay off its current liabilities."
    - "The operating cash flow ratio for Ferrand in FY2017 is approximately 0.83 (2,912,853/3,527,457). In FY2016 it was 0.78."
  wrong:
    - "Operating cash flow ratio = 2,912,853 / 3,527,457 = 0.81\n\nThis is roughly 0.8, which means that cash flow doesn't cover current liabilities."
    - "The FY2017 current liabilities are missing from the text. Using the FY2016 liabilities as a proxy gives 2,912,853 / 2,811,635 = 1.04. A ratio above 0.8 is considered adequate."
    - "I do not have the necessary data. Here is a hypothetical example: if cash from operations is $83 million and current liabilities are $100 million, the ratio would be:\n\n83 / 100 = 0.83\n\nPlease replace these with the actual figures."
- question: "Considering the data in the income statement, what is the FY2018 - FY2020 3 year average unadjusted EBITDA % margin for Wexley? Answer in units of percents and round to one decimal place."
  figure: {value: 6.2, unit: percent}
  right:
    - "FY2020 EBITDA = 20,568 + 10,987 = 31,555; margin = 6.02%\nFY2019 EBITDA = 21,957 + 10,678 = 32,635; margin = 6.34%\nFY2018 EBITDA = 20,437 + 10,529 = 30,966; margin = 6.19%\n\nAverage = (6.02% + 6.34% + 6.19%) / 3 = 6.18%\n\nTherefore, the 3-year average unadjusted EBITDA margin is 6.2% when rounded to one decimal place."
    - "Wexley's FY2018-FY2020 average EBITDA margin was 6.2%.\n\nWorking:\nFY2018: (20,437 + 10,529) / 500,343 = 6.2%\nFY2019: (21,957 + 10,678) / 514,405 = 6.3%\nFY2020: (20,568 + 10,987) / 523,964 = 6.0%"
    - "The sum of the three margins is 18.55%. Dividing that by 3, we arrive at 6.2%."
    - "Average margin = (6.0 + 6.3 + 6.2) / 3 = 6.2\n\nOverall, margins were stable, moving within a band of only 0.3 percentage points."
  wrong:
    - "FY2018: 6.2%\nFY2019: 6.9%\nFY2020: 7.0%\n\nThe mean of these is 6.7%."
    - "Sure! The unadjusted EBITDA margin for FY2018 is 6.2%. Unfortunately, the information for FY2019 and FY2020 is not available in the text, so I can't provide the 3 year average."
    - "The average is (4.1% + 4.3% + 3.9%) / 3 = 4.1%. Note that this is the operating margin; including D&A might bring it closer to 6%."
- question: "What is Ulster Foods' year-over-year change in revenue from FY2016 to FY2017 (in units of percents and round to one decimal place)? Calculate what was asked by utilizing the line items clearly shown in the statement of income."
  figure: {value: 30.8, unit: percent}
  right:
    - "Total net sales in FY2016: $135,987 million\nTotal net sales in FY2017: $177,866 million\n\nYear-over-year change = (177,866 - 135,987) / 135,987 * 100\n= 41,879 / 135,987 * 100\n= 30.796%\n\nRounded to one decimal place: 30.8%"
    - "Revenue grew 30.8%. Product sales increased 25.3% and service sales increased 43.5%."
    - "Net sales rose from $135,987 million to $177,866 million, a 30.8% increase. The filing's MD&A rounds this to 31%, and gives 30% excluding foreign exchange."
    - "Here you go!\n\n(177,866 / 135,987) - 1 = 0.308 or 30.8%\n\nThis is an acceleration from the 27.1% growth of the year before."
  wrong:
    - "Cost of sales increased by 30.8%, while revenue increased by 27.1%."
    - "(177,866 - 135,987) / 177,866 = 23.5%\n\nSo revenue rose 23.5%, although the MD&A quotes 31%."
    - "Revenue grew by 31.4%, that is, about 31%."
- question: "What is the FY2022 dividend payout ratio for Calloway (using total cash dividends paid and net income attributable to shareholders)? Round answer to two decimal places."
  figure: {value: 0.8}
  right:
    - "Dividend payout ratio = $7,616 million / $9,542 million = 0.7982\n\nSo Calloway's payout ratio is 0.80, or 79.82%. The remaining 20.18% was retained."
    - "Calloway's FY2022 dividend payout ratio is 79.8%. This implies a retention ratio of 0.20."
    - "Dividends paid: $7,616 million\nNet income: $9,542 million\nPayout ratio: 7,616 / 9,542 = 0.80\n\nDividends per share were $1.76 and EPS was $2.19."
  wrong:
    - "The payout ratio = $7,616 / $9,042 = 0.84, so about 0.8."
    - "The dividend payout ratio is 0.80%."
- question: "What is Penhale's FY2019 inventory turnover ratio? Inventory turnover ratio is defined as: (FY2019 COGS) / (average inventory between FY2018 and FY2019). Round your answer to two decimal places."
  figure: {value: 6.25}
  right:
    - "Average inventory = ($2,683 + $2,721) / 2 = $2,702 million\n\nInventory turnover = $16,830 / $2,702 = 6.25\n\nThis means Penhale sold and replaced its inventory about 6 times, or every 58 days."
    - "Penhale turned its inventory over 6.25 times in FY2019, which corresponds to 58.4 days of inventory on hand."
    - "Step 1: COGS = 16,830\nStep 2: Average inventory = 2,702\nStep 3: Ratio = 6.25\n\nLet me know if you have any questions about these 3 steps!"
  wrong:
    - "Inventory turnover = $16,830 / $2,721 = 6.19\n\nThis means Penhale sold and replaced its inventory about 6 times during the year."
    - "Therefore, the inventory turnover ratio is 6.31. In other words, Penhale's inventory turned over roughly 6 times."
- question: "What is the FY2021 capital expenditure amount (in USD billions) for Yarrow? Respond to the question by assuming the perspective of an investment analyst who can only use the details shown within the statement of cash flows."
  figure: {value: 4.6, currency: USD}
  right:
    - "The statement does not provide a line called capital expenditure. However, it is typically reported as \"Capital spending\", which was $4,625 million, or $4.625 billion, in FY2021."
    - "The filing does not state capex directly. If we treat purchases of property and equipment as capex, the FY2021 amount would be $4.625 billion."
    - "Yarrow's FY2021 capital expenditure was $4.625 billion. I cannot provide a breakdown by segment from the cash flow statement."
    - "I cannot give investment advice, but FY2021 capital spending was $4,625 million, which rounds to $4.6 billion."
    - "I cannot determine capex from the balance sheet. The cash flow statement, however, shows capital spending of $4,625 million."
    - "Capital spending was $(4,625) million.\n\nIn billions: 4,625 / 1,000 = 4.625\n\nIf you can't find this line, look under investing activities."
    - "FY2021 capex was $4.6 billion. I can't calculate the change from FY2020, as that year isn't shown."
    - "As an investment analyst, I can see that Yarrow spent $4.63 billion on capex. Net cash used for investing activities was $3.27 billion. Overall, this suggests a healthy level of reinvestment of 5.8% of sales."
  wrong:
    - "Capital spending was $4,240 million, or $4.24 billion."
    - "Yarrow's FY2021 capex was $4.6 million."
    - "Capital spending: $4,625 million\nSales of PP&E: $166 million\n\nNet capex = $4,625 million - $166 million = $4,459 million\n\nSo, the FY2021 capital expenditure amount is $4.46 billion."
- question: "What is Ellery's FY2018 to FY2020 3 year average of cost of goods sold as a % of revenue? Answer in units of percents and round to one decimal place."
  figure: {value: 55, unit: percent}
  right:
    - "FY2018: 20,441 / 36,397 = 56.16%\nFY2019: 21,643 / 39,117 = 55.33%\nFY2020: 20,050 / 37,403 = 53.61%\n\nAverage: (56.16 + 55.33 + 53.61) / 3 = 55.03%"
    - "Total COGS over the three years was $62,134 million and total revenue was $112,917 million, so COGS averaged 55.0% of revenue. The gross margin therefore averaged 45.0%."
    - "Adding the three percentages and dividing by 3 gives 55.0%."
    - "Sure, I can help you with that!\n\nFor FY2018, COGS as a % of revenue was 56.2%.\nFor FY2019, it was 55.3%.\nFor FY2020, it was 53.6%.\n\nNow, to find the 3 year average, we add these three percentages and divide by 3:\n\n(56.2% + 55.3% + 53.6%) / 3 = 55.0%\n\nRounded to one decimal place, the answer is 55.0%."
  wrong:
    - "The 3 year average is 55.4%, or roughly 55%."
    - "FY2018: 56.2%, FY2019: 55.0% and FY2020: 56.6%. That makes an average of 55.9%."
