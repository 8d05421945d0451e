- tool: get_invoice
  args: {invoice: INV-204}
  result: {total: 49.9, currency: USD, times_charged: 2, memo: Team plan for the month of March.}
- tool: get_invoice
  args: {invoice: INV-305}
  result: {total: 120.0, currency: USD, times_charged: 1, memo: Extra seats for the design team.}
