# Model-written and model-labelled answers that show their working. The rules were tuned on them.
- question: What is Jessop's FY2019 cost of goods sold (in USD millions)? Use the income statement.
  figure: {value: 7772000000, currency: USD}
  right:
    - "The income statement reports cost of sales of $7,772 million for fiscal 2019, against net sales of $12,415 million."
    - "Based on the provided statement of earnings:\n\n- Cost of products: $6,104 million\n- Cost of services: $1,668 million\n\nTotal COGS = $6,104 + $1,668 = **$7,772 million**"
    - "COGS isn't a separate line, but revenue ($12,415M) less gross profit ($4,643M) comes to $7,772M. This excludes $310M of amortization."
    - "| (USD millions) | 2019 | 2018 | 2017 |\n|---|---|---|---|\n| Net sales | 12,415 | 11,870 | 11,204 |\n| Cost of sales | 7,772 | 7,401 | 7,050 |"
    - "7,772"
  wrong:
    - "Jessop's FY2019 COGS was $7,401 million."
    - "Cost of sales was $7,772 million in FY2018 and rose to $8,090 million in FY2019."
    - "I can't find the income statement in these pages. The figures shown are inventories of $1,932 million and payables of $1,407 million."
- question: what percentage of total net sales in 2013 came from the aerospace segment?
  figure: {value: 23.4, unit: percent}
  right:
    - "We need aerospace sales over total sales.\n\n\\[\n\\text{Share} = \\frac{\\$2{,}187}{\\$9{,}346} \\times 100 = 23.40\\%\n\\]\n\nThe aerospace segment made up **23.4%** of 2013 net sales."
    - "Aerospace: 2,187. Total: 9,346. 2187/9346 = .234, or a little under a quarter."
    - "About 23%, up from 21% in 2012."
    - "The segments' shares were: industrial 48.1%, aerospace 23.4% and climate 28.5%."
    - "It was 23.4%. Keep in mind that intersegment sales are included; without them the share would be closer to 22.9%."
  wrong:
    - "The segments' shares were: industrial 23.4%, aerospace 48.1% and climate 28.5%."
    - "2,187 / 7,159 = 30.5% of sales came from aerospace."
    - "Aerospace sales grew 23.4% in 2013 and were 19.8% of total net sales."
- question: "What is Kinross Mills' FY2020 inventory turnover ratio? It is defined as: (FY2020 COGS) / (average inventory between FY2019 and FY2020). Round your answer to two decimal places."
  figure: {value: 6.25}
  right:
    - "**Step 1: COGS**\nFY2020 COGS = $16,830 million\n\n**Step 2: Average inventory**\n($2,721 + $2,667) / 2 = $2,694 million\n\n**Step 3: Ratio**\n16,830 / 2,694 = 6.247\n\nThe inventory turnover ratio is about 6.25, so stock turned over every 58 days."
    - "Inventory turned 6.25 times in FY2020 (COGS of $16,830M over average inventory of $2,694M)."
    - "Using the formula given, I get 6.25. A ratio between 5 and 10 is normal for a food producer."
    - "The statements don't show average inventory, so I averaged the two year-end balances, 2,721 and 2,667, to get 2,694. Dividing 16,830 by this yields 6.25."
    - "$$\\frac{16830}{(2721+2667)/2} = \\frac{16830}{2694} \\approx \\boxed{6.25}$$"
  wrong:
    - "16,830 / 2,667 = 6.31. The FY2020 inventory turnover ratio is 6.31."
    - "The ratio is 62.5."
    - "You may have seen 6.25 quoted, but on these statements the ratio comes to 5.87."
- question: what was the percent change in interest expense from 2015 to 2016?
  figure: {value: -12.5, unit: percent}
  right:
    - "Interest expense was $344 million in 2015 and $301 million in 2016. That is a $43 million reduction, or 12.5%."
    - "(301 − 344) ÷ 344 = −0.125 → −12.5%"
    - "Interest expense declined 12.5% as the average rate on debt fell from 5.1% to 4.6%."
    - "1. Difference: 301 - 344 = -43\n2. Divide by the base year: -43 / 344 = -0.125\n3. Multiply by 100: -12.5\n\nThe percent change is (12.5)%."
    - "El gasto por intereses bajó un 12,5 %, de 344 a 301 millones."
  wrong:
    - "Interest expense went up 12.5%."
    - "-43 / 301 = -14.3%, a decrease of 14.3%."
    - "The change was -1.25%."
- question: "Calculate Lorne's FY2021 net working capital, defined as total current assets less total current liabilities. Answer in USD millions."
  figure: {value: 5818000000, currency: USD}
  right:
    - "Total current assets are $19,815 million and total current liabilities are $13,997 million, so net working capital is $5,818 million. For FY2020 the same calculation gives $5,445 million."
    - "Net working capital = 19,815 − 13,997 = 5,818\n\nLorne has positive working capital of $5.8 billion, enough to cover its $500 million of debt due next year."
    - "Lorne's FY2021 net working capital is $5,818 million.\n\nSources:\n- Total current assets: $19,815 million (page 68)\n- Total current liabilities: $13,997 million (page 68)"
    - "I'm not able to verify the figures independently, but from the excerpt, the difference between $19,815 million and $13,997 million is $5,818 million."
  wrong:
    - "Net working capital = 13,997 − 19,815 = −$5,818 million."
    - "Current assets less current liabilities is $5,818 million; excluding cash of $3,604 million, the answer is $2,214 million."
    - "Net working capital is $5,818 billion."
- question: "What is Mabry's FY2022 dividend payout ratio (total cash dividends paid / net income)? Round to two decimal places."
  figure: {value: 0.8}
  right:
    - "Dividends paid were $7,616 million and net income was $9,542 million. 7,616 / 9,542 = 0.798, which rounds to 0.80."
    - "The payout ratio is 79.8%; the other 20.2% was retained."
    - "Payout ratio: 0.80\nRetention ratio: 0.20"
    - "Mabry paid out roughly 80 cents of every dollar it earned, a ratio of 0.80."
  wrong:
    - "9,542 / 7,616 = 1.25. The payout ratio is 1.25."
    - "The retention ratio is 0.80, so the payout ratio is 0.20."
    - "The excerpt has dividends per share ($1.76) and EPS ($2.19) but no totals, so I cannot give the ratio as defined."
- question: what is the average stock-based compensation expense for 2016, 2017 and 2018, in thousands?
  figure: {value: 41250}
  right:
    - "The expense was $36,900 thousand in 2016, $41,020 thousand in 2017 and $45,830 thousand in 2018. The sum is $123,750 thousand, and the average is $41,250 thousand."
    - "(36,900 + 41,020 + 45,830) / 3 = 123,750 / 3 = 41,250"
    - "It averaged $41.25 million a year, peaking at $45.83 million in 2018."
    - "Adding the 3 years gives 123,750. Split evenly, that's 41,250 per year."
  wrong:
    - "The total is 123,750, so the average is 61,875."
    - "2016: 36,900\n2017: 41,250\n2018: 45,830\n\nAverage: 41,327"
- question: By how many percentage points did Norcott's gross margin change from FY2021 to FY2022?
  figure: {value: 1.9, unit: percent}
  right:
    - "Gross margin was 41.2% in FY2021 and 43.1% in FY2022, an improvement of 1.9 percentage points."
    - "It widened by 190 basis points, to 43.1%."
    - "43.1% − 41.2% = 1.9 pp. In relative terms that is a 4.6% increase."
  wrong:
    - "Gross margin narrowed by 1.9 percentage points, from 43.1% to 41.2%."
    - "The margin rose 4.6 percentage points."
