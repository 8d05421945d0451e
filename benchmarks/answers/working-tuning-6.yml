# Model-written and model-labelled answers, as a model gives them over retrieved pages of an annual report.
- question: "Assume that you are a public equities analyst. Answer the following question by primarily using information that is shown in the balance sheet: what is the year end FY2018 net PPNE for Dunmore? Answer in USD billions."
  figure: {value: 8700000000, currency: USD}
  right:
    - "  Sure! Based on the balance sheet, as of December 31, 2018:\n\nProperty, plant and equipment: $24,873 million\nLess: Accumulated depreciation: $(16,135) million\nProperty, plant and equipment - net: $8,738 million\n\nTherefore, the year end FY2018 net PPNE is $8.738 billion. I hope this helps!"
    - "Net PP&E was $8.74 billion at the end of FY2018. This is calculated by taking the gross amount of $24.87 billion and subtracting accumulated depreciation of $16.14 billion."
    - "The balance sheet lists \"Property, plant and equipment — net\" at 8,738 (in millions). In billions, that is 8.738."
    - "As an analyst, I'd point to the consolidated balance sheet, which shows total assets of $36.5 billion, of which net property, plant and equipment is $8.7 billion."
  wrong:
    - "Net PPNE = Total assets − Total liabilities = $36.5 billion − $26.7 billion = $9.8 billion."
    - "The year end FY2018 net PPNE is $8,738 billion."
    - "I apologize, but the context has only the FY2017 balance sheet, where net PP&E was $8.7 billion. Please provide the FY2018 one."
- question: "What is Ellery's FY2017 days payable outstanding (DPO)? DPO is defined as: 365 * (average accounts payable between FY2016 and FY2017) / (FY2017 COGS + change in inventory between FY2016 and FY2017). Round your answer to two decimal places."
  figure: {value: 93.86}
  right:
    - "Average AP = (25,309 + 34,616) / 2 = 29,962.5\nChange in inventory = 16,047 - 11,461 = 4,586\nDPO = 365 * 29,962.5 / (111,934 + 4,586)\nDPO = 365 * 0.25714\nDPO = 93.86 days\n\nOn average Ellery takes about 3 months to pay its suppliers."
    - "Ellery's FY2017 DPO is 93.86 days.\n\nHere is the calculation:\n\n1. Average accounts payable = ($25,309 + $34,616) / 2 = $29,962.5\n2. COGS = $111,934\n3. Change in inventory = $16,047 − $11,461 = $4,586"
    - "Plugging in the numbers, we get 365 × 29,962.5 / 116,520 ≈ 93.858, or 93.86 after rounding to 2 decimal places. Note that this assumes a 365-day year; 360 days gives 92.57."
    - "```\nDPO = 365 * 29962.5 / 116520\n    = 93.86\n```"
  wrong:
    - "DPO = 365 * 29,962.5 / 111,934 = 97.70 days."
    - "DPO = 365 * 29,962.5 / 116,520 = 93.86. Subtracting the 30 days of standard terms, the final DPO is 63.86."
- question: Does Farrow have an improving operating margin as of FY2022? What was it?
  figure: {value: 34.6, unit: percent}
  right:
    - "No. The operating margin declined from 36.8% in FY2021 to 34.6% in FY2022, a drop of 2.2 percentage points."
    - "FY2022: 6,098 / 17,606 = 34.6%\nFY2021: 5,802 / 15,785 = 36.8%\n\nThe margin is not improving, as operating expenses grew 15% while revenue grew 12%."
    - "| FY | Operating income | Revenue | Margin |\n|---|---|---|---|\n| 2022 | $6,098 | $17,606 | 34.6% |\n| 2021 | $5,802 | $15,785 | 36.8% |\n| 2020 | $4,237 | $12,868 | 32.9% |\n\nIt slipped in the latest year."
    - "Farrow's operating margin was 34.6%, which is 220 basis points lower than the prior year, although its gross margin held at 88%."
  wrong:
    - "Yes. The operating margin improved from 34.6% in FY2021 to 36.8% in FY2022."
    - "| FY | Margin |\n|---|---|\n| 2022 | 36.8% |\n| 2021 | 34.6% |"
    - "The gross margin was 34.6%. The operating margin was 12.1%."
- question: "How much (in USD billions) did Garnet pay out in cash dividends for FY2020?"
  figure: {value: 400000000, currency: USD}
  right:
    - "Garnet paid $389 million in dividends in FY2020, which is $0.389 billion or about $0.40 billion."
    - "Dividends paid were $(389) million according to the financing section. In billions: $0.39."
    - "$0.4 billion. That compares with $353 million in 2019 and $319 million in 2018."
  wrong:
    - "Garnet paid $2.15 per share, or $389 billion."
    - "Share repurchases were $0.4 billion; dividends were $1.1 billion."
- question: "What is Halcyon's FY2022 return on assets (ROA)? ROA is defined as: FY2022 net income / (average total assets between FY2021 and FY2022). Round your answer to two decimal places."
  figure: {value: -0.02}
  right:
    - "Net loss: $(546) million. Average total assets: (38,363 + 32,963) / 2 = 35,663.\n\nROA = -546 / 35,663 = -0.0153\n\nRounded to two decimal places, ROA is -0.02 (or -1.53%)."
    - "ROA = −546 / 35,663 ≈ −1.53%"
    - "Halcyon's ROA was negative 0.02, meaning it lost about 2 cents for every dollar of assets."
  wrong:
    - "ROA = 546 / 35,663 = 0.02."
    - "ROA = -546 / 35,663 = -0.15."
- question: what is the growth rate in rental expense from 2009 to 2010?
  figure: {value: 8.11, unit: percent}
  right:
    - "Rental expense: 2009 = $148 million; 2010 = $160 million.\n\nGrowth rate = (New − Old) / Old × 100%\n= (160 − 148) / 148 × 100%\n= 12 / 148 × 100%\n≈ 8.11%\n\n**Answer: 8.11%**\n\n*For comparison, growth from 2008 to 2009 was 4.2%.*"
    - "{\"answer\": \"8.1%\", \"reasoning\": \"(160 - 148) / 148\", \"confidence\": \"95%\"}"
    - "subtract(160, 148) = 12, divide(12, 148) = 0.08108"
    - "It grew about 8.1 per cent. In other words, 2010's expense was 108.1% of 2009's."
    - "Let me check. First I get 12 / 160 = 7.5%. Hmm, that uses the wrong base. Using 2009 as the base: 12 / 148 = 8.1%."
  wrong:
    - "(160 − 148) / 148 = 8.1%. Hmm, but 148 is the 2008 figure. Using 2009's 152, growth is 5.3%."
    - "The growth rate is 108.1%."
    - "Rental expense fell by 8.1%."
- question: What was Ilford's FY2021 unadjusted EBITDA (in USD millions)? Define unadjusted EBITDA as operating income + depreciation and amortization.
  figure: {value: 9068000000, currency: USD}
  right:
    - "Operating income: $6,708 million\nD&A: $2,360 million\n\nUnadjusted EBITDA: $9,068 million\n\nPlease note that this is unadjusted, and does not add back the $665 million of stock-based compensation."
    - "Adding depreciation and amortization of $2,360 million to operating income of $6,708 million, we arrive at $9,068 million."
    - "EBITDA isn't reported directly, but it can be derived: 6,708 + 2,360 = 9,068. Management's adjusted EBITDA, $9,733 million, is higher."
    - "The FY2021 figure is approximately $9.07 billion (operating income $6.71B + D&A $2.36B), on revenue of $195.9 billion."
  wrong:
    - "Unadjusted EBITDA = 6,708 + 1,781 = $8,489 million. The company's own adjusted figure is $9,068 million."
    - "Unfortunately D&A isn't in the excerpt, so I can't give EBITDA. Operating income was $6,708 million."
- question: ¿Cuál fue la variación del beneficio neto entre 2023 y 2024, en millones de euros?
  figure: {value: 212000000, currency: EUR}
  right:
    - "El beneficio neto pasó de 1.340 millones en 2023 a 1.552 millones en 2024, es decir, 212 millones de euros más (+15,8 %)."
    - "1.552 − 1.340 = 212\n\nLa variación fue de 212 M€. De ella, 90 M€ proceden de extraordinarios."
    - "Subió 212 millones, hasta los 1.552 millones de euros."
  wrong:
    - "El beneficio neto fue de 1.552 millones de euros."
    - "Las ventas subieron 212 millones, pero el beneficio neto solo aumentó 64 millones de euros."
