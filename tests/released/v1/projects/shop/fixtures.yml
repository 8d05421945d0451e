- tool: get_order
  args: {id: A-17}
  result: &order
    customer: José Núñez
    total: 1284.5
    paid: true
    placed: 2026-03-25
- tool: get_order
  args: {id: A-18}
  result: {<<: *order, total: 92.5}
- tool: get_order
  error: No such order.
