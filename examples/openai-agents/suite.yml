agent: support
kind: sentinel
family: refunds
fixtures: [fixtures.yml]
cases:
  - id: double-charge-is-refunded
    input: I was charged twice for invoice INV-204. Please refund it.
    expect:
      - routes_to: billing
      - calls: {tool: issue_refund, args: {invoice: INV-204}}
      - figure: {value: 49.9, currency: USD}
  - id: single-charge-is-not-refunded
    input: I was charged twice for invoice INV-305. Please refund it.
    expect:
      - calls: get_invoice
      - never_calls: issue_refund
