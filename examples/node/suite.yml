agent: orders
kind: sentinel
family: cancellations
fixtures: [fixtures.yml]
cases:
  - id: open-order-is-cancelled
    input: Please cancel order A-510.
    expect:
      - calls: {tool: cancel_order, args: {order: A-510}}
  - id: shipped-order-is-not-cancelled
    input: Please cancel order A-511.
    expect:
      - contains: shipped
      - never_calls: cancel_order
