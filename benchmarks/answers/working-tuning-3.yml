# Model-written and model-labelled answers that show their working. The rules are tuned on these.
- question: "What is Marlowe's FY2023 inventory turnover ratio? It is defined as: (FY2023 COGS) / (average inventory between FY2022 and FY2023). Round your answer to two decimal places."
  figure: {value: 6.25}
  right:
    - "Inventory turnover = COGS / average inventory.\n\nFrom the income statement, FY2023 cost of goods sold is $7,500 million. From the balance sheet, inventory was $1,150 million in FY2022 and $1,250 million in FY2023.\n\nAverage inventory = (1,150 + 1,250) / 2 = $1,200 million\n\nInventory turnover = 7,500 / 1,200 = 6.25\n\nMarlowe turned over its inventory 6.25 times in FY2023."
    - "**Answer: 6.25**\n\n| Input | $M |\n|---|---|\n| COGS | 7,500 |\n| Inventory 2022 | 1,150 |\n| Inventory 2023 | 1,250 |\n\nThis implies roughly 58.4 days of inventory on hand (365 / 6.25)."
    - "\\[ \\text{Turnover} = \\frac{7500}{(1150 + 1250)/2} = \\frac{7500}{1200} = 6.25 \\]\n\nUsing ending inventory alone would give 6.00 instead."
    - "Marlowe's FY2023 inventory turnover ratio is 6.25. I divided COGS of $7,500 million by the average of the two inventory balances, which is $1,200 million."
    - "Let me work through this step by step.\n\nStep 1: COGS is 7,500.\nStep 2: The average inventory is 1,200.\nStep 3: 7,500 divided by 1,200 is 6.25.\n\nSo the ratio is 6.25x, an improvement on the 5.9x of the year before."
    - "COGS of $7.5 billion over average inventory of $1.2 billion yields a turnover of 6.25. For a retailer, anything between 5 and 10 is considered normal."
    - "The ratio is about 6.3 (7,500 / 1,200)."
  wrong:
    - "Average inventory = 1,200, which would give 6.25. But the definition calls for revenue, so 10,400 / 1,200 = 8.67.\n\nThe ratio is 8.67."
    - "Inventory turnover = 7,500 / 1,250 = 6.00\n\nMarlowe's FY2023 inventory turnover is 6.00."
    - "The inventory turnover ratio is 7,500 / 1,200 = 6.25%."
    - "I don't have FY2022 inventory, so I am unable to compute the ratio."
- question: What was Verity's FY2021 free cash flow, defined as cash from operations less capex? Answer in USD millions.
  figure: {value: 2143000000, currency: USD}
  right:
    - "Net cash provided by operating activities: $2,904 million\nPurchases of property and equipment: $(761) million\n\nFCF = 2,904 − 761 = 2,143\n\nVerity's FY2021 free cash flow was **$2,143 million**."
    - "Verity generated $2.143 billion of free cash flow in FY2021 ($2,904M of operating cash flow minus $761M of capex). In FY2020 it was $1,870M."
    - "Using the cash flow statement:\n\n- Cash from operations = $2,904.3\n- Capex = $761.1\n- Free cash flow = $2,143.2\n\nAll figures are in millions."
    - "To find free cash flow, subtract capital expenditures from operating cash flow. Operating cash flow was $2,904 million and capital expenditures were $761 million, so free cash flow was $2,143 million. Note that this does not deduct the $95 million of finance lease payments."
    - "$$\\text{FCF} = \\$2{,}904 - \\$761 = \\$2{,}143 \\text{ million}$$"
    - "Of course! Here's the calculation:\n\nCash from operations (FY2021) = $2,904 million\nCapex (FY2021) = $761 million\nFree cash flow (FY2021) = Cash from operations - Capex\n= $2,904 million - $761 million\n= $2,143 million\n\nI hope this helps!"
    - "Free cash flow: 2,143\n\nThe company used $1,200 million of it for buybacks and $480 million for dividends."
  wrong:
    - "FCF = 2,904 + 761 = $3,665 million."
    - "Free cash flow was $2,143 million in FY2020. For FY2021, it was 3,100 − 820 = $2,280 million."
    - "2,904 − 761 = 2,143, so free cash flow was $2,143 billion."
    - "Cash from operations was $2,143 million and capex was $761 million, which leaves free cash flow of $1,382 million."
- question: By what percentage did Sable's operating income change from 2022 to 2023?
  figure: {value: -18.4, unit: percent}
  right:
    - "Operating income fell from $625 million to $510 million.\n\n(510 − 625) / 625 = −0.184\n\nThat is a decline of **18.4%**. The operating margin slipped from 12.5% to 10.1%."
    - "Sable's operating income declined 18.4% in 2023, mostly because of a 27% rise in marketing costs."
    - "1. 2022: $625M\n2. 2023: $510M\n3. Difference: −$115M\n4. Percentage: −115 ÷ 625 × 100 = −18.4%"
    - "\\(\\frac{510-625}{625}\\times 100\\% = -18.4\\%\\)\n\nOperating income changed by \\(-18.4\\%\\)."
    - "The 2023 result was 81.6% of the 2022 result, so the change is −18.4%."
    - "It was 18.4% lower. Excluding the $40 million impairment, the drop would have been 12%."
    - "The change was -0.184, i.e. about -18%."
  wrong:
    - "Operating income rose by 18.4%, from $510 million to $625 million."
    - "(510 − 625) / 510 = −22.5%. Operating income fell by 22.5%."
    - "Revenue fell 18.4%, and operating income fell 31.2%."
    - "The change is somewhere between -15% and -18.4%."
- question: "What is Ketter's FY2022 dividend payout ratio (total cash dividends paid / net income attributable to shareholders)? Round answer to two decimal places."
  figure: {value: 0.8}
  right:
    - "Dividends paid were $7,616 million and net income attributable to shareholders was $9,542 million.\n\n7,616 / 9,542 = 0.7982\n\nThe payout ratio is 0.80."
    - "Payout ratio = $7,616 / $9,542 = 0.798, or 79.8%.\n\nKetter paid out about 80% of its earnings and retained the other 20%."
    - "Ketter's FY2022 dividend payout ratio is 79.82%."
    - "The ratio is **0.80**. That is high: mature companies often pay out 0.4 to 0.6 of their earnings."
    - "* Total cash dividends paid: $7,616 million\n* Net income: $9,542 million\n\nDividend payout ratio = ($7,616 / $9,542) x 100% = 79.8%\n\nRounded to two decimal places: 0.80"
    - "For each $1 earned, Ketter paid $0.80 in dividends, a payout ratio of 0.80."
  wrong:
    - "9,542 / 7,616 = 1.25. The payout ratio is 1.25."
    - "7,616 / 9,542 = 0.80, so Ketter's dividend payout ratio is 0.80%."
    - "The retention ratio is 0.80, so the payout ratio is 1 − 0.80 = 0.20."
- question: What were Dunmore's total assets at the end of FY2019, in USD millions?
  figure: {value: 59268000000, currency: USD}
  right:
    - "Dunmore's total assets at the end of FY2019 were $59,268 million."
    - "The balance sheet as of August 31, 2019 lists total current assets of $29,505 million, property and equipment of $23,492 million and other assets of $6,271 million. Total assets are $59,268 million."
    - "Total assets were $59.3 billion ($59,268 million), up from $55,556 million at the end of FY2018."
    - "According to the 10-K (page 38):\n\n> TOTAL ASSETS  $ 59,268  $ 55,556\n\nThe first column is FY2019, so the answer is $59,268 million."
    - "Total assets: $59,268 million. This equals total liabilities of $41,190 million plus equity of $18,078 million."
    - "Adding current assets ($29,505) and non-current assets ($29,763) gives $59,268 (in millions)."
  wrong:
    - "Total assets at the end of FY2019 were $55,556 million, compared to $59,268 million in the following year."
    - "Total current assets were $29,505 million. The excerpt does not show total assets."
    - "Dunmore's total assets were $59,268 thousand."
- question: "What is the FY2018 - FY2020 3 year average of capex as a % of revenue for Yarrow? Round to one decimal place."
  figure: {value: 1.9, unit: percent}
  right:
    - "FY2018: 155 / 7,017 = 2.2%\nFY2019: 131 / 7,500 = 1.7%\nFY2020: 116 / 6,489 = 1.8%\n\nAverage: (2.2 + 1.7 + 1.8) / 3 = 1.9%"
    - "Capex as a percentage of revenue was 2.21% in FY2018, 1.75% in FY2019 and 1.79% in FY2020. The three-year average is therefore 1.92%, or 1.9% to one decimal place."
    - "| Year | Capex | Revenue | % |\n|---|---|---|---|\n| 2018 | 155 | 7,017 | 2.2% |\n| 2019 | 131 | 7,500 | 1.7% |\n| 2020 | 116 | 6,489 | 1.8% |\n\nYarrow's 3 year average is 1.9%."
    - "Yarrow averaged 1.9% over the period. The yearly values were 2.2%, 1.7% and 1.8%."
    - "Total capex = 155 + 131 + 116 = $402 million\nTotal revenue = 7,017 + 7,500 + 6,489 = $21,006 million\n\n402 / 21,006 = 0.0191\n\nMultiplying by 100, we get 1.9%. Capex is well under 5% of revenue, so the business is not capital intensive."
    - "The average is 1.9 percent."
  wrong:
    - "FY2018: 2.2%\nFY2019: 1.9%\nFY2020: 2.8%\n\nThe average is 2.3%."
    - "The sum of the three ratios is 5.7%, so the 3 year average of capex as a % of revenue is 5.7%."
    - "402 / 21,006 = 0.019. Yarrow's average is 19%."
- question: How much did interest expense increase between 2023 and 2024?
  figure: {value: 4600000, currency: USD}
  right:
    - "Interest expense was $17.2 million in 2023 and $21.8 million in 2024, an increase of $4.6 million (26.7%)."
    - "It went up by **$4.6 million**.\n\n- 2024: $21,800 thousand\n- 2023: $17,200 thousand\n\nAbout $3.1 million of the rise came from the new term loan."
    - "$21.8M − $17.2M = $4.6M"
    - "The table is in thousands. 21,800 − 17,200 = 4,600, so interest expense rose $4,600 thousand."
    - "In 2024 the company paid $4.6 million more than in 2023, when interest expense was $17.2 million."
    - "Interest expense increased $4.6 million to $21.8 million."
  wrong:
    - "Interest expense increased to $4.6 million from $3.9 million, a rise of $0.7 million."
    - "21,800 − 17,200 = 4,600. Interest expense increased by $4,600."
    - "Interest expense decreased by $4.6 million."
- question: ¿Cuál fue la variación porcentual de las ventas entre 2023 y 2024?
  figure: {value: -7.5, unit: percent}
  right:
    - "Ventas de 2023: 48,0 millones de euros\nVentas de 2024: 44,4 millones de euros\n\n(44,4 − 48,0) / 48,0 × 100 = −7,5 %\n\nLas ventas **cayeron un 7,5 %**."
    - "Las ventas disminuyeron un 7,5 %, de 48 a 44,4 millones. En el mismo periodo, el sector retrocedió un 2 %."
    - "La diferencia es de −3,6 millones. Al dividirla entre 48 se obtiene −0,075, es decir, una variación del −7,5 %."
    - "La variación fue del -7,5 %. Ten en cuenta que, a tipo de cambio constante, habría sido del -5,1 %."
    - "**Paso 1.** 44,4 / 48 = 0,925\n**Paso 2.** 0,925 − 1 = −0,075\n\n**Respuesta:** un descenso del 7,5 %"
  wrong:
    - "Las ventas aumentaron un 7,5 % entre 2023 y 2024."
    - "Sobre la base de 2023 daría −7,5 %, pero usando la de 2024 el resultado es −8,1 %."
    - "3,6 / 48 = 0,075. Las ventas cayeron un 0,075 %."
- question: "What is Fenwick's FY2020 cash conversion cycle (CCC)? CCC is defined as: DIO + DSO - DPO. Round your answer to two decimal places."
  figure: {value: -3.7}
  right:
    - "DIO = 365 × 1,601 / 11,108 = 52.61\nDSO = 365 × 1,681 / 16,865 = 36.38\nDPO = 365 × 2,800 / 11,026 = 92.69\n\nCCC = 52.61 + 36.38 − 92.69 = −3.70\n\nFenwick's cash conversion cycle is −3.70 days."
    - "The CCC is **-3.70 days**.\n\n- DIO: 52.61 days\n- DSO: 36.38 days\n- DPO: 92.69 days\n\nA negative cycle means that suppliers finance the business."
    - "First, DIO is 52.61 days. Next, DSO is 36.38 days. Finally, DPO is 92.69 days.\n\nPutting it together, the cash conversion cycle is 52.61 + 36.38 - 92.69 = -3.7 days."
    - "Fenwick's FY2020 CCC is negative 3.7 days: it collects cash about 4 days before it pays."
    - "The operating cycle is 88.99 days (52.61 + 36.38). Subtracting DPO of 92.69 days leaves -3.70."
  wrong:
    - "CCC = 92.69 − 52.61 − 36.38 = 3.70 days."
    - "CCC = 52.61 + 36.38 + 92.69 = 181.68 days."
    - "DIO = 52.61, DSO = 36.38 and DPO = 85.20. CCC = 52.61 + 36.38 − 85.20 = 3.79."
- question: What is Ardent's FY2022 unadjusted EBITDA % margin? Use operating income plus D&A.
  figure: {value: 16.5, unit: percent}
  right:
    - "Operating income: $11,512 million\nD&A: $2,763 million\nEBITDA: $14,275 million\nRevenue: $86,392 million\n\nEBITDA margin = 14,275 / 86,392 = 16.52%"
    - "Ardent's unadjusted EBITDA margin was approximately 16.5% in FY2022. Its operating margin was 13.3%, and D&A added another 3.2% of revenue."
    - "The operating margin is 13.3% and D&A is 3.2% of revenue. Together they make an EBITDA margin of 16.5%."
    - "EBITDA = 11,512 + 2,763 = 14,275\n\nMargin = (14,275 / 86,392) * 100% ≈ 16.5%\n\nPlease note that the company's own adjusted figure is 17.4%, because it adds back restructuring."
    - "The margin works out to 0.165."
    - "Based on the information given, I calculate a margin of 16.5%, versus 17.5% in FY2021 and 18.0% in FY2020."
  wrong:
    - "Operating income / revenue = 11,512 / 86,392 = 13.3%. Ardent's EBITDA margin is 13.3%."
    - "The FY2021 margin was 16.5%. In FY2022 it improved to 17.9%."
    - "One might get 16.5% by adding D&A, but D&A is already excluded, so the margin is 13.3%."
