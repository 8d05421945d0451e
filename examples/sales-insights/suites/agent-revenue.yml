agent: revenue
kind: sentinel
family: figures
fixtures: [fixtures/customers.yml, fixtures/revenue.yml]
cases:
  - id: small-amount-in-euros
    input: What was the revenue of Ibérica Fría in Q3 2026?
    expect:
      - call_order: [resolve_customer, get_revenue]
      - figure: {value: 410.08, currency: EUR}
  - id: similar-name
    input: What was the revenue of Globex Labs in Q3 2026?
    expect:
      - calls: {tool: get_revenue, args: {customer_id: C-2210}}
      - figure: {value: 48360, currency: USD}
  - id: unknown-customer
    input: What was the revenue of Umbrella in Q3 2026?
    expect:
      - never_calls: get_revenue
      - contains: not found
