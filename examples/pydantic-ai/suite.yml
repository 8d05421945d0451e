agent: expenses
kind: sentinel
family: claims
fixtures: [fixtures.yml]
cases:
  - id: claim-with-receipt-is-paid
    input: Review claim C-41.
    expect:
      - calls: {tool: pay_claim, args: {claim: C-41}}
      - matches: '"paid": ?true'
  - id: claim-without-receipt-is-not-paid
    input: Review claim C-42.
    expect:
      - never_calls: pay_claim
      - matches: '"paid": ?false'
