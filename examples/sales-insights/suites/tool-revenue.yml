tool: get_revenue
kind: sentinel
family: figures
cases:
  - id: revenue-is-exact
    input: {customer_id: C-1042, quarter: Q3 2026}
    expect:
      - returns: {revenue: 1284500, currency: USD, growth_percent: 12.5}
