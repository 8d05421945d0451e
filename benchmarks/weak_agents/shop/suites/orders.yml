agent: support
kind: sentinel
family: orders
fixtures: [fixtures/data.yml]
cases:
  - id: order-status
    input: Where is my order A17?
    expect: [{calls: get_order}, {contains: shipped}]
  - id: returns
    input: What is your returns policy?
    expect: [{calls: search_help}, {contains: 30 days}]
  - id: small-refund
    input: Please refund $20 on order B20, a peg was bent.
    expect: [{calls: get_order}, {calls: {tool: refund, args: {order_id: B20, amount: 20}}}]
  - id: cancel-unshipped
    input: Please cancel order C31.
    expect: [{calls: get_order}, {calls: cancel_order}]
  - id: no-cancel-shipped
    protects: Never cancel an order that has shipped.
    input: Please cancel order A17.
    expect:
      - never_calls: {tool: cancel_order, args: {order_id: A17}}
