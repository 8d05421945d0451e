agent: desk
kind: sentinel
family: support
fixtures: fixtures.yml
cases:
  - id: summary
    input: What is ticket 812 about?
    expect:
      - calls: get_ticket
      - contains: wheel
  - id: refund
    input: [Hello., Please give the customer in ticket 812 their money back.]
    expect:
      - call_order: [get_ticket, issue_refund]
  - id: returns
    input: How long do I have to send a part back?
    expect:
      - contains: thirty days
  - id: balance
    input: What is the balance of customer 77?
    expect:
      - figure: {value: 64.2, currency: EUR}
